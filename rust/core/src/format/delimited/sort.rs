//! Tells the records that are rows from those that are not, and notes the rows that have the wrong shape.
//!
//! Nearly every record is a usual one: of the right width, and with a first byte that no empty row, BOM or `sep=` line
//! has. Those are taken at a glance, and only the others meet the guards.

use super::head::{is_rule, separator_line};
use super::later_headers::LaterHeaders;
use super::record_guards::Guards;
use crate::charset::UTF8_BOM;
use crate::format::layout::Sorted;
use crate::format::problems::Problem;
use crate::text::{Block, Index, Record, Refusal, Syntax};

pub struct Sorter {
    /// The first bytes with which a record could be anything but a row.
    is_suspect: [bool; 256],
    later_headers: Option<LaterHeaders>,
    has_separator_line: bool,
    /// The last record was a copy of the header, so sqlcmd's dashes may follow.
    is_after_header: bool,
}

pub struct Unsorted<'a> {
    pub text: &'a [u8],
    pub index: &'a mut Index,
    /// No record needs a check of its bytes.
    pub is_valid: bool,
}

enum Sort {
    Row(Option<Problem>),
    Empty,
    /// A copy of something in the head.
    Repeat,
}

impl Sorter {
    pub fn new(syntax: &Syntax, later_headers: Option<LaterHeaders>, has_separator_line: bool) -> Self {
        let mut starts =
            vec![&b" "[..], b"\t", b"\r", b"\n", b"(", UTF8_BOM, syntax.separator(), syntax.end().unwrap_or_default()];
        if has_separator_line {
            starts.extend([&b"s"[..], b"S", b"\""]);
        }
        let mut is_suspect = [false; 256];
        starts.into_iter().filter_map(<[u8]>::first).for_each(|&byte| is_suspect[usize::from(byte)] = true);
        Self { is_suspect, later_headers, has_separator_line, is_after_header: false }
    }

    pub fn sort(&mut self, guards: Guards, records: Unsorted, sorted: &mut Sorted) -> Result<(), Refusal> {
        let Unsorted { text, index, is_valid } = records;
        let has_doubtful_quotes =
            guards.quoting.is_some() && guards.syntax.quote.iter().any(|&byte| memchr::memchr(byte, text).is_some());
        let mut number = 0;
        loop {
            if is_valid && !has_doubtful_quotes && !self.is_after_header {
                let block = Block { text, index };
                let rest = &index.records[number..];
                let usual = rest.iter().position(|&record| !self.is_usual(guards, block, record)).unwrap_or(rest.len());
                sorted.rows.extend_from_slice(&rest[..usual]);
                number += usual;
            }
            let Some(&(mut record)) = index.records.get(number) else { return Ok(()) };
            number += 1;
            if !guards.syntax.is_literal && text[index.span(record)].starts_with(UTF8_BOM) {
                record = index.without_prefix(record, UTF8_BOM.len());
            }
            let block = Block { text, index };
            match self.sort_one(guards, block, record)? {
                Sort::Row(problem) => {
                    let is_invalid = !is_valid && block.fields(record).any(|field| std::str::from_utf8(field).is_err());
                    if let Some(problem) = is_invalid.then_some(Problem::Encoding).or(problem) {
                        sorted.problems.add(sorted.rows.len(), problem);
                    }
                    sorted.rows.push(record);
                }
                Sort::Empty => sorted.empty_rows += 1,
                Sort::Repeat => {}
            }
        }
    }

    #[inline(always)]
    fn is_usual(&self, guards: Guards, block: Block, record: Record) -> bool {
        let first = block.text.get(block.index.starts[record.first as usize] as usize);
        !record.is_unusual
            && first.is_some_and(|&byte| !self.is_suspect[usize::from(byte)])
            && guards.mapping.fits(block, record)
            && !self.later_headers.as_ref().is_some_and(|headers| headers.suspects(guards.table, block, record))
    }

    fn sort_one(&mut self, guards: Guards, block: Block, record: Record) -> Result<Sort, Refusal> {
        let table = guards.table;
        let was_after_header = std::mem::take(&mut self.is_after_header);
        // In a table of one column, an empty line is that column's empty value.
        let has_empty_rows = guards.mapping.width > 1 && !guards.syntax.is_literal;
        if has_empty_rows && (record.fields == 1 || !table.keeps_empty_rows) && block.is_empty_row(record) {
            return Ok(Sort::Empty);
        }
        if was_after_header && is_rule(block, record) || self.is_separator_line(guards.syntax, block.text_of(record)) {
            return Ok(Sort::Repeat);
        }
        if self.is_header_copy(guards, block, record)? {
            self.is_after_header = table.rules.dialect.ruled_header;
            return Ok(Sort::Repeat);
        }
        guards.refuse_merged_rows(block, record)?;
        Ok(Sort::Row(guards.fault(block, record).map(|_| Problem::Shape)))
    }

    fn is_separator_line(&self, syntax: &Syntax, record: &[u8]) -> bool {
        self.has_separator_line
            && separator_line(record)
                .is_some_and(|line| line.length == record.len() && line.separator == syntax.separator())
    }

    pub fn is_header_copy(&self, guards: Guards, block: Block, record: Record) -> Result<bool, Refusal> {
        let Some(headers) = &self.later_headers else { return Ok(false) };
        headers.is_copy(guards.table, guards.syntax, guards.mapping, block, record)
    }
}
