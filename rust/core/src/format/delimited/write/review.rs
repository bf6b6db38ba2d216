//! Lets the reader's own code judge a field or a record that was just written.

use super::field::Fields;
use crate::batch::{Overflow, Store, Tape, View};
use crate::charset::Unicode;
use crate::error::{Error, Result, shown};
use crate::format::delimited::member::lay_out;
use crate::format::delimited::options::Delimited;
use crate::format::delimited::separator_line::separator_line;
use crate::format::fields::FieldReader;
use crate::format::layout::{Layout, Picked};
use crate::record::{Block, Excerpt, Index, Syntax, scan};
use crate::schema::Type;

/// Whether the field gives the same value again.
pub fn field_reads_back(fields: &Fields, column: usize, field: &[u8], cell: [i64; 2], view: &View) -> bool {
    let kind = &fields.table.rules.columns[column].kind;
    // Growing the tape would take longer than reading the field.
    let tape = Vec::with_capacity(if kind.is_nested() { field.len() } else { 0 });
    let mut overflow = Overflow { tape, ..Overflow::default() };
    let mut store = Store { text: field, overflow: &mut overflow };
    let read = FieldReader::new(&fields.table.rules, &fields.notation, column).read(field, &mut store, &mut Vec::new());
    let Ok(Some(read)) = read else { return false };
    let read_view = overflow.view(field);
    if !kind.is_nested() {
        return read_view.scalar(kind, read) == view.scalar(kind, cell);
    }
    have_same_items(kind, &mut Tape::new(&read_view, read[0]), &mut Tape::new(view, cell[0]))
}

fn have_same_items(kind: &Type, one: &mut Tape, other: &mut Tape) -> bool {
    if let Type::Struct(fields) = kind {
        return fields.iter().all(|(_, field)| is_same_item(field, one, other));
    }
    let number = one.number();
    number == other.number()
        && match kind {
            Type::Array(element) => (0..number).all(|_| is_same_item(element, one, other)),
            Type::Map(key, value) => {
                (0..number).all(|_| is_same_item(key, one, other) && is_same_item(value, one, other))
            }
            Type::Union(choices) => is_same_item(&choices[number], one, other),
            _ => unreachable!("{kind} is not nested"),
        }
}

#[inline(always)]
fn is_same_item(kind: &Type, one: &mut Tape, other: &mut Tape) -> bool {
    match (one.item(kind), other.item(kind)) {
        (Some(_), Some(_)) if kind.is_nested() => have_same_items(kind, one, other),
        (Some(cell), Some(other_cell)) => one.view.scalar(kind, cell) == other.view.scalar(kind, other_cell),
        (cell, other_cell) => cell == other_cell,
    }
}

/// A record as it was written.
#[derive(Clone, Copy)]
pub struct Written<'a> {
    /// With its end.
    pub text: &'a [u8],
    /// Without its end.
    pub length: usize,
    pub starts: &'a [usize],
}

impl Written<'_> {
    /// The first field that the scanner does not find where it was written. It leaves the record in `index`.
    pub fn first_lost_field(&self, syntax: &Syntax, index: &mut Index) -> Option<usize> {
        scan(syntax, Excerpt::whole(self.text), 1, index);
        let Some(&found) = index.records.first() else { return Some(0) };
        let written = self.starts.len();
        let end_of =
            |field: usize| self.starts.get(field + 1).map_or(self.length, |next| next - syntax.separator().len());
        (0..written).find(|&field| {
            let is_last = field + 1 == written || field + 1 == found.fields as usize;
            is_last && found.fields as usize != written || index.field(found, field).end != end_of(field)
        })
    }
}

pub enum Verdict {
    Row,
    EmptyRow,
    LostField(usize),
}

pub struct Reviewer {
    layout: Box<dyn Layout>,
    index: Index,
    picked: Picked,
    has_header: bool,
}

impl Reviewer {
    /// `header` is all that the file has before its rows.
    pub fn new(table: &Delimited, header: &[u8]) -> Result<Self> {
        let layout = lay_out(table, Excerpt::whole(header), &Unicode::Utf8.into());
        let layout = layout.map_err(|why| Error::usage(format!("the table could not read its own header: {why}")))?;
        Ok(Self {
            layout: layout.expect("the text is whole"),
            index: Index::default(),
            picked: Picked::default(),
            has_header: !header.is_empty(),
        })
    }

    pub fn review(&mut self, fields: &Fields, written: Written) -> Result<Verdict> {
        let text = written.text;
        let refuse = |why: &str| Error::data(format!("cannot write the row {}: {why}", shown(&text[..written.length])));
        if written.length > fields.table.options.max_record {
            return Err(refuse("it is too long. Raise decant.max.record.bytes"));
        }
        if let Some(field) = written.first_lost_field(&fields.syntax, &mut self.index) {
            return Ok(Verdict::LostField(field));
        }
        if !self.has_header && separator_line(text).is_some() {
            return Err(refuse(
                "at a file's start it would name the separator. Set skip.header.line.count to 1, which writes a header",
            ));
        }
        let record = self.index.records[0];
        if record.is_comment || !fields.table.options.takes(&text[..written.length]) {
            return Err(refuse(
                "reading would leave it out. Change decant.comment or decant.records, or write to another table",
            ));
        }
        self.picked.rows.clear();
        self.picked.empty_rows = 0;
        let picking = self.layout.pick_rows(text, &mut self.index, &mut self.picked);
        picking.map_err(|refusal| refuse(&format!("reading it would fail, because {}", refusal.error)))?;
        let block = Block { text, index: &self.index };
        if let Some((_, problem)) = self.picked.problems.iter().next() {
            let cause = Error::from(self.layout.explain(block, record, problem).breach);
            return Err(refuse(&format!("reading it would fail, because {cause}")));
        }
        match self.picked.rows[..] {
            [row] if row == record => Ok(Verdict::Row),
            [_] => {
                Err(refuse("reading would drop the byte order mark at its start. Set quoteChar, or remove the mark"))
            }
            _ if self.picked.empty_rows > 0 => Ok(Verdict::EmptyRow),
            _ => Err(refuse(
                "it equals the header, so reading would drop it. Set decant.header to position and \
                 skip.header.line.count to 1",
            )),
        }
    }
}
