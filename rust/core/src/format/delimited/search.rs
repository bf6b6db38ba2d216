//! Works out from a member's head its separator, and with that its header.
//!
//! For the table `(id INT, v STRING)` and the text `Report⏎v;id⏎a,b;1⏎`, the comma and the semicolon are tried. Only
//! the semicolon gives a record that names columns, so it is the separator and that record is the header. `Report`
//! could be no row, so it is a title. `id` comes from the second field.

use super::documents::Document;
use super::head_guards::{
    count_includes_separator_line, delimiter_found, refuse_longer_separator, refuse_other_quotes,
};
use super::options::Delimited;
use super::separator_line::separator_line;
use crate::check::Breach;
use crate::check::cures::{BACKSLASH, COUNT_ABOVE, OTHER_SEPARATOR};
use crate::check::list::{NO_SEPARATOR, TWO_SEPARATORS};
use crate::error::{Error, listed, shown};
use crate::format::fields::Marked;
use crate::format::header::{Head, Header, NeedsMore};
use crate::record::{Block, Excerpt, Record, Syntax, scan_record};
use std::sync::Arc;

pub const SEPARATORS: [&[u8]; 5] = [b",", b"\t", b";", b"|", b"\x01"];
/// These are only ever offered, since they are common in values.
const RARER_SEPARATORS: [&[u8]; 5] = [b"~", b"^", b":", b"#", b" "];

pub struct Separated<'a> {
    pub head: Head<'a>,
    /// The length of a `sep=` line before the head, or zero.
    pub separator_line: usize,
}

/// Why the search has no answer.
pub enum Halt {
    NeedsMore(NeedsMore),
    Refused(Error),
}

impl From<NeedsMore> for Halt {
    fn from(needs: NeedsMore) -> Self {
        Self::NeedsMore(needs)
    }
}

impl From<Error> for Halt {
    fn from(error: Error) -> Self {
        Self::Refused(error)
    }
}

pub fn search<'a>(table: &Delimited, text: Excerpt<'a>) -> Result<Separated<'a>, Halt> {
    let announced = separator_line(text.bytes);
    let separator_line = announced.as_ref().map_or(0, |line| line.length);
    let search = Search { table, text: Excerpt { bytes: &text.bytes[separator_line..], ..text } };
    let head = match (announced, &table.separator) {
        (Some(line), _) => search.head_after_separator_line(line.separator).map_err(Halt::from),
        (None, Some(separator)) => search.head(table.syntax(separator)).map_err(Halt::from),
        (None, None) => search.head_of_best_separator(),
    };
    if !matches!(head, Err(Halt::NeedsMore(_))) {
        search.refuse_document(head.as_ref().ok())?;
    }
    let head = head?;
    head.header_with_names().map_or(Ok(()), |header| refuse_other_quotes(table, &head, header))?;
    Ok(Separated { head, separator_line })
}

/// Whether a space follows each separator.
pub fn is_spaced(block: Block, header: Record) -> bool {
    header.fields > 1 && block.fields(header).skip(1).all(|field| field.starts_with(b" "))
}

struct Search<'t, 'a> {
    table: &'t Delimited,
    text: Excerpt<'a>,
}

impl<'a> Search<'_, 'a> {
    fn head(&self, syntax: Syntax) -> Result<Head<'a>, NeedsMore> {
        let columns = &self.table.columns;
        Head::read(columns, self.text, Arc::new(Marked(syntax)), columns.options.header_count)
    }

    /// Look-alikes: a line of JSON above a header or among the counted records, and a table of one column.
    fn refuse_document(&self, head: Option<&Head>) -> Result<(), Halt> {
        let table = &self.table.columns;
        let first_line = self.text.bytes.split(|byte| b"\r\n".contains(byte)).next().unwrap_or_default();
        let is_left_out = table.options.line_syntax().is_comment(first_line) || !table.options.takes(first_line);
        if table.width == 1 || is_left_out {
            return Ok(());
        }
        let is_titled = |header: &Header| header.is_found_by_name && header.number > 0;
        let has_title =
            table.options.header_count > 0 || head.and_then(|head| head.header.as_ref()).is_some_and(is_titled);
        match Document::of(self.text).map_err(|_| NeedsMore(0))? {
            None => Ok(()),
            Some(Document::JsonLines) if has_title => Ok(()),
            Some(document) => Err(document.refusal().into()),
        }
    }

    fn head_after_separator_line(&self, separator: &[u8]) -> Result<Head<'a>, NeedsMore> {
        let head = self.head(self.table.syntax(separator))?;
        if count_includes_separator_line(self.table, &head) {
            return Head::read(&self.table.columns, self.text, head.notation().clone(), head.counted - 1);
        }
        Ok(head)
    }

    /// Takes a space for part of the separator if the header has one each time, as in `id, v`.
    fn head_of_candidate(&self, separator: &[u8]) -> Result<Head<'a>, NeedsMore> {
        let mut syntax = self.table.syntax(separator);
        let head = self.head(syntax.clone())?;
        // Padded columns start with spaces only by chance.
        if head.header.as_ref().is_some_and(|header| is_spaced(head.block(), header.record))
            && self.table.columns.underline.is_none()
        {
            syntax.is_spaced = true;
            return self.head(syntax);
        }
        Ok(head)
    }

    fn head_of_best_separator(&self) -> Result<Head<'a>, Halt> {
        let unseparated = self.head(self.table.syntax(b""))?;
        let seen = &self.text.bytes[..unseparated.extent()];
        let present = SEPARATORS.into_iter().filter(|separator| memchr::memchr(separator[0], seen).is_some());
        let mut heads = present.map(|separator| self.head_of_candidate(separator)).collect::<Result<Vec<_>, _>>()?;
        let most_named = heads.iter().map(named_columns).max().unwrap_or(0);
        let head = if most_named > 0 {
            heads.retain(|head| named_columns(head) == most_named);
            if heads.len() == 1 { heads.swap_remove(0) } else { self.only_fitting(heads, unseparated)? }
        } else if self.table.columns.width == 1 || named_columns(&unseparated) > 0 {
            unseparated
        } else {
            self.only_fitting(heads, unseparated)?
        };
        if let Some(header) = head.header_with_names() {
            // Quotes stand beside each separator too, and are the likelier cause.
            refuse_other_quotes(self.table, &head, header)?;
            refuse_longer_separator(&head, header)?;
        }
        Ok(head)
    }

    /// The one head whose first data record has the table's width.
    fn only_fitting(&self, heads: Vec<Head<'a>>, unseparated: Head<'a>) -> Result<Head<'a>, Error> {
        let fits = |head: &Head| {
            let has_width = |&record: &_| {
                head.has_spare_separator(&self.table.columns, record)
                    || record.fields as usize == self.table.columns.width
            };
            head.sample.first().is_some_and(has_width)
        };
        let (mut fitting, others): (Vec<_>, Vec<_>) = heads.into_iter().partition(fits);
        if fitting.len() == 1 {
            return Ok(fitting.swap_remove(0));
        }
        let refusal = self.unknown_separator(&unseparated, &fitting, &others).into();
        // With no data record to judge by, reading on finds no row, or an error of its own.
        match others.into_iter().chain([unseparated]).find(|head| head.sample.is_empty()) {
            Some(head) if fitting.is_empty() => Ok(head),
            _ => Err(refusal),
        }
    }

    fn unknown_separator(&self, unseparated: &Head, fitting: &[Head], others: &[Head]) -> Breach {
        let width = self.table.columns.width;
        let record = unseparated.sample.first().map_or(self.text.bytes, |&record| unseparated.block().text_of(record));
        let gives = format!("the record {} the table's {width} fields", shown(record));
        if !fitting.is_empty() {
            let separators = fitting.iter().map(|head| head.syntax().separator());
            let cause = format!("{} each give {gives}", listed(separators.clone().map(shown)));
            return Breach::new(&TWO_SEPARATORS, cause).offer_each(&OTHER_SEPARATOR, separators.map(delimiter_found));
        }
        let has_width = |syntax: Syntax| scan_record(&syntax, record, |_, found| found.fields as usize) == Some(width);
        let rarer = RARER_SEPARATORS.into_iter().filter(|separator| has_width(self.table.syntax(separator)));
        let has_escapes =
            SEPARATORS.into_iter().any(|own| has_width(self.table.syntax(own).with_fields(own, Some(b'\\'))));
        // A title is known by the record below it that has the right width.
        let below_title = others.iter().filter_map(|head| {
            head.block().filled().find(|(number, below)| *number > head.first_data && below.fields as usize == width)
        });
        Breach::new(&NO_SEPARATOR, format!("no usual separator gives {gives}"))
            .offer_each(&OTHER_SEPARATOR, rarer.map(delimiter_found))
            .offer_if(has_escapes, &BACKSLASH)
            .offer_each(&COUNT_ABOVE, below_title.map(|(number, _)| number).min().map(|count| [count.to_string()]))
    }
}

/// A header of one field says nothing for a separator that it does not hold.
fn named_columns(head: &Head) -> usize {
    match &head.header {
        Some(header) if header.record.fields > 1 || head.syntax().separator().is_empty() => {
            header.naming.field_of.len()
        }
        _ => 0,
    }
}
