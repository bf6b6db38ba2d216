//! Works out from a member's head its separator, its header, and which field goes to which column.
//!
//! For the table `(id INT, v STRING)` and the text `Report⏎v;id⏎a,b;1⏎`, the comma and the semicolon are tried. Only
//! the semicolon gives a record that names columns, so it is the separator and that record is the header. `Report`
//! could be no row, so it is a title. `id` comes from the second field.

use super::documents::Document;
use super::head::{Head, Header, NeedsMore, is_spaced, separator_line};
use super::head_guards::{
    count_includes_separator_line, refuse_data_above_header, refuse_half_a_header, refuse_longer_separator,
    refuse_other_quotes,
};
use super::header_changes::Changes;
use super::mapping::Mapping;
use super::options::Delimited;
use super::promises::check_header;
use super::record_guards::Guards;
use crate::error::{Error, printable, shown};
use crate::format::fields::Source;
use crate::schema::field_columns;
use crate::text::{Excerpt, Syntax};
use crate::values::trim_spaces;

pub const SEPARATORS: [&[u8]; 5] = [b",", b"\t", b";", b"|", b"\x01"];

pub struct Found<'a> {
    pub head: Head<'a>,
    pub mapping: Mapping,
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

pub fn search<'a>(table: &Delimited, text: Excerpt<'a>) -> Result<Found<'a>, Halt> {
    let announced = if table.text.is_literal || table.rules.are_cells { None } else { separator_line(text.bytes) };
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
    Ok(Found { mapping: search.map_fields(&head)?, head, separator_line })
}

struct Search<'t, 'a> {
    table: &'t Delimited,
    text: Excerpt<'a>,
}

impl<'a> Search<'_, 'a> {
    fn head(&self, syntax: Syntax) -> Result<Head<'a>, NeedsMore> {
        Head::read(self.table, self.text, syntax, self.table.text.header_count)
    }

    /// Look-alikes: a line of JSON above a header or among the counted records, and a table of one column.
    fn refuse_document(&self, head: Option<&Head>) -> Result<(), Halt> {
        let table = self.table;
        let first_line = self.text.bytes.split(|byte| b"\r\n".contains(byte)).next().unwrap_or_default();
        let is_left_out = table.text.line_syntax().is_comment(first_line) || !table.text.takes(first_line);
        if table.width == 1 || table.text.is_literal || is_left_out {
            return Ok(());
        }
        let is_titled = |header: &Header| header.is_found_by_name && header.number > 0;
        let has_title =
            table.text.header_count > 0 || head.and_then(|head| head.header.as_ref()).is_some_and(is_titled);
        match Document::of(self.text).map_err(|_| NeedsMore(0))? {
            None => Ok(()),
            Some(Document::JsonLines) if has_title => Ok(()),
            Some(document) => Err(document.refusal().into()),
        }
    }

    fn head_after_separator_line(&self, separator: &[u8]) -> Result<Head<'a>, NeedsMore> {
        let head = self.head(self.table.syntax(separator))?;
        if count_includes_separator_line(self.table, &head) {
            return Head::read(self.table, self.text, head.syntax, self.table.text.header_count - 1);
        }
        Ok(head)
    }

    /// Takes a space for part of the separator if the header has one each time, as in `id, v`.
    fn head_of_candidate(&self, separator: &[u8]) -> Result<Head<'a>, NeedsMore> {
        let mut head = self.head(self.table.syntax(separator))?;
        // Padded columns start with spaces only by chance.
        if head.header.as_ref().is_some_and(|header| is_spaced(head.block(), header.record))
            && !self.table.rules.dialect.ruled_header
        {
            head.syntax.is_spaced = true;
            return self.head(head.syntax);
        }
        Ok(head)
    }

    fn head_of_best_separator(&self) -> Result<Head<'a>, Halt> {
        let unseparated = self.head(self.table.syntax(b""))?;
        let seen = &self.text.bytes[..unseparated.extent];
        let present = SEPARATORS.into_iter().filter(|separator| memchr::memchr(separator[0], seen).is_some());
        let mut heads = present.map(|separator| self.head_of_candidate(separator)).collect::<Result<Vec<_>, _>>()?;
        let most_named = heads.iter().map(named_columns).max().unwrap_or(0);
        let head = if most_named > 0 {
            heads.retain(|head| named_columns(head) == most_named);
            if heads.len() == 1 { heads.swap_remove(0) } else { self.only_fitting(heads, unseparated)? }
        } else if self.table.width == 1 || named_columns(&unseparated) > 0 {
            unseparated
        } else {
            self.only_fitting(heads, unseparated)?
        };
        if let Some(header) = head.header.as_ref().filter(|header| !header.naming.field_of.is_empty()) {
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
                head.has_spare_separator(self.table, record) || record.fields as usize == self.table.width
            };
            head.sample.first().is_some_and(has_width)
        };
        let (mut fitting, others): (Vec<_>, Vec<_>) = heads.into_iter().partition(fits);
        if fitting.len() == 1 {
            return Ok(fitting.swap_remove(0));
        }
        let record = unseparated.sample.first().map_or(self.text.bytes, |&record| unseparated.block().text_of(record));
        let refusal = unknown_separator(record, &fitting, self.table.width);
        // With no data record to judge by, reading on finds no row, or an error of its own.
        match others.into_iter().chain([unseparated]).find(|head| head.sample.is_empty()) {
            Some(head) if fitting.is_empty() => Ok(head),
            _ => Err(refusal),
        }
    }

    fn map_fields(&self, head: &Head) -> Result<Mapping, Error> {
        let table = self.table;
        refuse_half_a_header(table, head)?;
        let mut mapping = head.mapping_by_position(table);
        if let Some(header) = &head.header {
            if !header.naming.field_of.is_empty() {
                refuse_other_quotes(table, head, header)?;
            }
            mapping = self.map_by_header(head, header, mapping)?;
            if header.is_found_by_name {
                refuse_data_above_header(table, head, header, &mapping)?;
            }
        }
        let guards = Guards { table, syntax: &head.syntax, mapping: &mapping, quoting: None };
        for &dropped in head.block().index.records.iter().take(head.first_data) {
            guards.refuse_swallowed_rows(head.block(), dropped).map_err(|refusal| Error::data(refusal.cause))?;
        }
        check_header(table, head, &mapping)?;
        Ok(mapping)
    }

    fn map_by_header(&self, head: &Head, header: &Header, by_position: Mapping) -> Result<Mapping, Error> {
        let naming = &header.naming;
        if let Some(column) = naming.ambiguous {
            return Err(self.refuse_header(
                head,
                header,
                format!("names the column {} twice or ambiguously. Set", self.name(column)),
            ));
        }
        let width = header.record.fields as usize;
        let is_label = |field: &[u8]| !trim_spaces(&head.syntax.text_of(field)).is_empty();
        // A spreadsheet pads its header with separators.
        let labelled =
            (0..width).rfind(|&field| is_label(head.block().field(header.record, field))).map_or(0, |last| last + 1);
        let has_only_names =
            labelled > 0 && naming.is_name.get(..labelled).is_some_and(|fields| !fields.contains(&false));
        let is_in_place = head.counted > 0
            && naming.field_of.iter().all(|(&column, &field)| by_position.field_of(column) == Some(field));
        let by_name = |spare_from| {
            let sources = (0..self.table.rules.columns.len())
                .map(|column| naming.field_of.get(&column).copied().map(Source::Field));
            Ok(Mapping { sources: sources.collect(), width, spare_from, takes_any_width: self.table.rules.are_cells })
        };
        match field_columns(&self.table.rules.columns).all(|(column, _)| naming.field_of.contains_key(&column)) {
            // Fields that name no column are ignored.
            true => by_name(width),
            // Columns that no field names are NULL.
            false if has_only_names && (labelled == width || !is_in_place) => by_name(labelled),
            false if is_in_place => Ok(by_position),
            false => {
                let changes = Changes::of(self.table, head, header);
                let renamed = changes.renamed().unwrap_or_default();
                let why = format!(
                    "{changes}.{renamed} Give a column's header text in decant.column.{}.header, or set",
                    changes.lacked[0]
                );
                Err(self.refuse_header(head, header, why))
            }
        }
    }

    fn name(&self, column: usize) -> String {
        printable(&self.table.rules.columns[column].name)
    }

    /// `why` leads up to the cure that always works.
    fn refuse_header(&self, head: &Head, header: &Header, why: String) -> Error {
        let text = shown(head.block().text_of(header.record));
        let count = header.number + 1;
        Error::data(format!("the header {text} {why} decant.header to position and skip.header.line.count to {count}"))
    }
}

/// A header of one field says nothing for a separator that it does not hold.
fn named_columns(head: &Head) -> usize {
    match &head.header {
        Some(header) if header.record.fields > 1 || head.syntax.separator().is_empty() => header.naming.field_of.len(),
        _ => 0,
    }
}

fn unknown_separator(record: &[u8], fitting: &[Head], width: usize) -> Error {
    let has_backslash = record.contains(&b'\\');
    let record = shown(record);
    if fitting.is_empty() {
        let escape = if has_backslash { "; if a backslash protects separators, escapeChar" } else { "" };
        return Error::data(format!(
            "no usual separator gives the record {record} the table's {width} fields. Set field.delim{escape}; if that \
             is a title, skip.header.line.count; if a header with other names, decant.column.<name>.header; if it is \
             several records, line.delim"
        ));
    }
    let separators: Vec<_> = fitting.iter().map(|head| shown(head.syntax.separator())).collect();
    Error::data(format!(
        "{} each give the record {record} the table's {width} fields. Set field.delim",
        separators.join(" and ")
    ))
}
