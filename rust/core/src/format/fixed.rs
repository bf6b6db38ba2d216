//! Fixed-width text: each column takes a stretch of every record.
//!
//! With `decant.fields` as `3,5,11-16`, the line `  1Köln   12.50` gives `1`, `Köln` and `12.50`. Positions are
//! counted in characters, so the fields of this line lie one byte further on than those of an ASCII line.

use super::counted;
use super::fields::{FieldRules, Source, check, fill};
use super::layout::{Cuts, Edge, Explanation, Format, Heading, Layout, Sorted};
use super::problems::{Problem, Problems};
use super::rows::Rows;
use crate::batch::Sink;
use crate::charset::{Charset, UTF8_BOM};
use crate::error::{Error, Result, shown};
use crate::property::Properties;
use crate::property::catalog::{
    EMPTY_ROWS, EmptyRows, FIELD_UNIT, FIELDS, Promise, RECORD_END, RECORD_LENGTH, REQUIRE,
};
use crate::schema::{Column, field_columns};
use crate::text::{Block, Excerpt, Framing, Index, Mark, Record, RecordLength, Refusal, Ruler, Syntax, TextOptions};
use crate::values::is_blank;
use std::ops::Range;
use std::sync::Arc;

const LAST_POSITION: usize = 1 << 26;

pub struct Field {
    pub column: usize,
    /// From 0.
    pub units: Range<usize>,
    keeps_leading_spaces: bool,
}

pub struct Fixed {
    pub rules: FieldRules,
    pub fields: Vec<Field>,
    pub ruler: Arc<Ruler>,
    pub syntax: Syntax,
    text: Arc<TextOptions>,
    /// Where any field starts or ends, in order.
    edges: Vec<usize>,
    /// Each field's start and end among the edges.
    edges_of_fields: Vec<[usize; 2]>,
    /// A shorter record is a bad row.
    least_length: usize,
    keeps_empty_rows: bool,
}

/// `10` is a width after the last field, and `21-30` positions from 1.
pub fn stretches(entries: &[String]) -> Option<Vec<Range<usize>>> {
    let mut end = 0;
    let number = |text: &str| text.trim().parse().ok().filter(|number| (1..=LAST_POSITION).contains(number));
    let stretch = |entry: &String| {
        let stretch = match entry.split_once('-') {
            Some((first, last)) => number(first)? - 1..number(last)?,
            None => end..end + number(entry)?,
        };
        end = stretch.end;
        Some(stretch).filter(|stretch| !stretch.is_empty() && end <= LAST_POSITION)
    };
    entries.iter().map(stretch).collect()
}

impl Fixed {
    pub fn new(columns: &[Column], properties: &Properties, text: Arc<TextOptions>) -> Result<Self> {
        let rules = FieldRules::new(columns, properties, &text)?;
        let count = field_columns(columns).count();
        let expected = || {
            properties.refuse(&FIELDS.key, format!("give one entry for each of the {count} columns: a width such as 10, or positions from 1 such as 21-30"))
        };
        let stretches =
            stretches(&properties.get(&FIELDS)?).filter(|stretches| stretches.len() == count).ok_or_else(expected)?;
        let field = |((column, own), units): ((usize, &Column), _)| Field {
            column,
            units,
            keeps_leading_spaces: own.kind.is_text() && !rules.trims,
        };
        let fields: Vec<_> = field_columns(columns).zip(stretches).map(field).collect();
        let mut edges: Vec<_> = fields.iter().flat_map(|field| [field.units.start, field.units.end]).collect();
        edges.sort_unstable();
        edges.dedup();
        let length = edges[edges.len() - 1];
        let may_be_cut_off = |field: &&Field| field.units.end == length && columns[field.column].kind.is_text();
        let ruler = Arc::new(Ruler::new(properties.get(&FIELD_UNIT)?, &text.charset)?);
        let mut syntax = text.line_syntax();
        syntax.record_length =
            record_length(properties, &text, length)?.map(|units| RecordLength { units, ruler: ruler.clone() });
        if text.promises.requires(Promise::Header) {
            return Err(properties.refuse(&REQUIRE.key, "fixed-width text has no header of names. Take header out"));
        }
        Ok(Self {
            least_length: fields
                .iter()
                .filter(|field| !may_be_cut_off(field))
                .map(|field| field.units.end)
                .max()
                .unwrap_or(0),
            edges_of_fields: fields
                .iter()
                .map(|field| {
                    [field.units.start, field.units.end].map(|edge| edges.partition_point(|&other| other < edge))
                })
                .collect(),
            keeps_empty_rows: properties.get(&EMPTY_ROWS)? == EmptyRows::Keep,
            rules,
            fields,
            ruler,
            syntax,
            text,
            edges,
        })
    }

    /// Where the last field ends.
    pub fn length(&self) -> usize {
        self.edges[self.edges.len() - 1]
    }

    /// Finds each edge's offset in a record. Those beyond its end lie at its end.
    fn measure(&self, record: &[u8], is_one_byte_a_unit: bool, offsets: &mut [usize]) -> Option<Fault> {
        let mut mark = Mark::default();
        let mut fault = None;
        if is_one_byte_a_unit {
            offsets.iter_mut().zip(&self.edges).for_each(|(offset, &edge)| *offset = edge.min(record.len()));
            mark.units = record.len();
        } else {
            let mut ascii_end = 0;
            for (offset, &edge) in offsets.iter_mut().zip(&self.edges) {
                if ascii_end <= mark.offset {
                    ascii_end = mark.offset + self.ruler.plain_length(&record[mark.offset..]);
                }
                let plain = edge.saturating_sub(mark.units).min(ascii_end - mark.offset);
                mark = Mark { offset: mark.offset + plain, units: mark.units + plain };
                if mark.units < edge && mark.offset < record.len() {
                    mark = self.ruler.advance(record, mark, edge);
                }
                *offset = mark.offset;
                fault = fault.or((mark.units > edge).then_some(Fault::SplitCharacter(edge)));
            }
        }
        fault.or((mark.units < self.least_length && !self.rules.spelling.is_ragged).then_some(Fault::Short(mark.units)))
    }
}

fn record_length(properties: &Properties, text: &TextOptions, least: usize) -> Result<Option<usize>> {
    let refuse = |why: &str| Err(properties.refuse(&RECORD_LENGTH.key, why));
    match properties.given(&RECORD_LENGTH)?.map(|length| length as usize) {
        Some(length) if length < least => refuse(&format!("decant.fields reaches to {least}")),
        Some(_) if properties.is_given(&RECORD_END.key) || text.promises.requires(Promise::LineEnd) => {
            Err(Error::usage(
                "with decant.record.length there are no line ends. Remove line.delim, and line.end from decant.require",
            ))
        }
        length => Ok(length),
    }
}

#[derive(Clone, Copy)]
enum Fault {
    /// With the record's length.
    Short(usize),
    /// With the position that lies inside a character.
    SplitCharacter(usize),
}

impl Format for Fixed {
    fn lay_out(self: Arc<Self>, head: Excerpt, _: &Charset) -> Result<Option<Box<dyn Layout>>> {
        let framing = counted::framing(&self.text, self.syntax.clone(), head)?;
        Ok(framing
            .map(|framing| Box::new(FixedLayout { offsets: vec![0; self.edges.len()], table: self, framing }) as _))
    }

    fn cuts(&self) -> Cuts {
        if self.syntax.record_length.is_some() { Cuts::FromStart } else { Cuts::Anywhere }
    }

    fn rules(&self) -> Option<&FieldRules> {
        Some(&self.rules)
    }

    fn has_headings(&self) -> bool {
        false
    }

    fn quote(&self) -> Option<&[u8]> {
        None
    }
}

struct FixedLayout {
    table: Arc<Fixed>,
    framing: Framing,
    /// Of the edges in the current record.
    offsets: Vec<usize>,
}

/// The stretch without the spaces that pad it. They are counted eight at a time, since a loop over padding of
/// uneven length would end where the processor cannot foresee.
#[inline(always)]
fn unpadded(text: &[u8], Range { mut start, mut end }: Range<usize>, keeps_leading_spaces: bool) -> Range<usize> {
    let spaces_at_top = |word: u64| (word ^ u64::from_ne_bytes([b' '; 8])).leading_zeros() as usize / 8;
    if let Some(&last) = text[..end].last_chunk() {
        end -= spaces_at_top(u64::from_le_bytes(last)).min(end - start);
    }
    while end > start && text[end - 1] == b' ' {
        end -= 1;
    }
    if !keeps_leading_spaces && end > start && text[start] == b' ' {
        if let Some(&first) = text[start..].first_chunk() {
            start += spaces_at_top(u64::from_be_bytes(first));
        }
        start += text[start..end].iter().take_while(|&&byte| byte == b' ').count();
    }
    start..end
}

impl FixedLayout {
    fn source_of(&self, column: usize) -> Source {
        Source::Field(2 * self.table.fields.partition_point(|field| field.column < column) + 1)
    }

    /// What no setting of `decant.on.error` lets pass.
    fn refusal(&self, record: &[u8], is_cut_wrongly: bool) -> Option<String> {
        if is_cut_wrongly {
            return Some(format!(
                "the record {} does not have the length that decant.record.length gives. The file may be cut short. If \
                 its records end in line breaks, remove that property",
                shown(record)
            ));
        }
        let rest = &record[self.offsets[self.offsets.len() - 1]..];
        let promises = &self.table.text.promises;
        let is_lost = promises.watches(Promise::AllFields) && !is_blank(rest);
        is_lost
            .then(|| {
                promises
                    .broken(Promise::AllFields, || format!("no column takes {} at a record's end", shown(rest)))
                    .err()
            })?
            .map(|error| error.to_string())
    }
}

impl Layout for FixedLayout {
    fn framing(&self) -> &Framing {
        &self.framing
    }

    fn heading(&self) -> Option<Heading> {
        None
    }

    fn sort(&mut self, text: &[u8], index: &mut Index, sorted: &mut Sorted) -> std::result::Result<(), Refusal> {
        let table = self.table.clone();
        let is_valid = simdutf8::basic::from_utf8(text).is_ok();
        let may_skip_counting = table.ruler.counts_ascii_as_one() && !table.syntax.forces_general_path;
        for number in 0..index.records.len() {
            let mut record = index.records[number];
            if text[index.span(record)].starts_with(UTF8_BOM) && table.syntax.record_length.is_none() {
                record = index.without_prefix(record, UTF8_BOM.len());
            }
            let span = index.span(record);
            let line = &text[span.clone()];
            let fault = table.measure(line, may_skip_counting && line.is_ascii(), &mut self.offsets);
            if let Some(cause) = self.refusal(line, record.is_malformed) {
                return Err(Refusal { offset: span.start, cause });
            }
            if is_blank(line) && (line.is_empty() || !table.keeps_empty_rows) {
                sorted.empty_rows += 1;
                continue;
            }
            if !is_valid && std::str::from_utf8(line).is_err() {
                sorted.problems.add(sorted.rows.len(), Problem::Encoding);
            } else if fault.is_some() {
                sorted.problems.add(sorted.rows.len(), Problem::Shape);
            }
            let stretches = table.fields.iter().zip(&table.edges_of_fields).map(|(field, &[start, end])| {
                let stretch = span.start + self.offsets[start]..span.start + self.offsets[end];
                unpadded(text, stretch, field.keeps_leading_spaces)
            });
            sorted.rows.push(index.with_stretches(record, stretches));
        }
        Ok(())
    }

    fn fill(&self, rows: Rows, column: usize, sink: Sink, problems: &mut Problems) {
        fill(self.table.rules.reader(&self.framing.syntax, column), self.source_of(column), rows, sink, problems);
    }

    fn check(&self, rows: Rows, column: usize, problems: &mut Problems) {
        check(self.table.rules.reader(&self.framing.syntax, column), self.source_of(column), rows, problems);
    }

    fn explain(&self, block: Block, record: Record, problem: &Problem, edge: Edge, charset: &Charset) -> Explanation {
        let line = block.text_of(record);
        let (column, mut cause) = match (problem, self.table.measure(line, false, &mut self.offsets.clone())) {
            (Problem::Value { column, flaw }, _) => {
                let text = self.source_of(*column).text(block, record).unwrap_or_default();
                (
                    Some(*column),
                    flaw.explain(&self.table.rules.columns[*column].kind, text)
                        + ". If it is not the whole value, check decant.fields",
                )
            }
            (Problem::Shape, Some(Fault::SplitCharacter(edge))) => (
                None,
                format!(
                    "in {}, a field ends inside a character, after byte {edge}. Check decant.fields and decant.fields.unit",
                    shown(line)
                ),
            ),
            (Problem::Shape, Some(Fault::Short(length))) => (
                None,
                format!(
                    "the record {} ends after {length} of {} positions. Check decant.fields and decant.fields.unit. Pick one \
                     kind of record with decant.records, or set decant.ragged to true to take short ones as they are",
                    shown(line),
                    self.table.length()
                ),
            ),
            _ => (None, format!("in {}, {}", shown(line), charset.explain_invalid())),
        };
        cause += match edge {
            Edge::First => ". If this first row is a header, set skip.header.line.count",
            Edge::Last => ". If this last row is a footer that every member has, set decant.trailer to match it",
            Edge::Inner => "",
        };
        Explanation { column, cell: None, cause }
    }
}
