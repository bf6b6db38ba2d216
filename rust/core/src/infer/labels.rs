//! Guesses which record holds the columns' names. The reader knows a table's names and looks for them. Here there are
//! none yet, so a record must give itself away by differing from those below it.

use crate::format::fields::Notation;
use crate::format::header::{HEADER_SEARCH, is_underline};
use crate::record::{Block, Record};
use crate::values::{datetime, is_blank, is_null_spelling, trim_spaces};
use std::borrow::Cow;
use std::collections::HashSet;

/// An instrument can list its settings at length above its data.
pub const TITLE_SEARCH: usize = 500;
const ROWS_JUDGED: usize = 200;
const LONGEST_LABEL: usize = 64;

/// A sample's records, most of which have `width` fields.
#[derive(Clone, Copy)]
pub struct SampleRecords<'a> {
    pub block: Block<'a>,
    pub notation: &'a dyn Notation,
    pub width: usize,
    /// A record of two or more fields may have fewer than that.
    pub is_ragged: bool,
}

#[derive(Clone, Copy)]
pub struct Guess {
    pub number: usize,
    pub is_header: bool,
    /// The data below it leaves no doubt.
    pub is_sure: bool,
}

/// How the fields of one record compare with their columns.
#[derive(Default)]
struct Evidence {
    /// Text above numbers or dates.
    labels: usize,
    /// Those of them that are years, as in a pivot table.
    years: usize,
    /// Numbers or dates.
    values: usize,
    /// Text that recurs below, or is too long or odd for a name.
    data_texts: usize,
    names: HashSet<Vec<u8>>,
}

pub fn is_missing(value: &[u8]) -> bool {
    value.is_empty() || is_null_spelling(value)
}

pub fn looks_typed(value: &[u8]) -> bool {
    let is_figure = value.iter().any(u8::is_ascii_digit)
        && value.iter().all(|byte| byte.is_ascii_digit() || b"+-.,:/ %$eETZ".contains(byte));
    is_figure
        || datetime::parse(value).is_some()
        || value.eq_ignore_ascii_case(b"true")
        || value.eq_ignore_ascii_case(b"false")
}

fn is_year(value: &[u8]) -> bool {
    matches!(value, [b'1', b'9', _, _] | [b'2', b'0', _, _]) && looks_typed(value)
}

impl<'a> SampleRecords<'a> {
    pub fn all(&self) -> &'a [Record] {
        &self.block.index.records
    }

    pub fn value(&self, record: Record, field: usize) -> Cow<'a, [u8]> {
        self.notation.text_of(self.block.field_if_any(record, field).unwrap_or_default())
    }

    pub fn is_regular(&self, record: Record) -> bool {
        let fields = record.fields as usize;
        (fields == self.width || self.is_ragged && fields > 1 && fields < self.width)
            && !record.is_malformed
            && !self.block.is_empty_row(record)
    }

    /// Look-alike: a row of lone dashes for missing values.
    pub fn is_sqlcmd_rule(&self, number: usize) -> bool {
        self.all().get(number).is_some_and(|&record| {
            self.block.text_of(record).len() > 2 * self.width && is_underline(self.block, record, b'-')
        })
    }

    /// Judges the first record that is no title.
    pub fn guess_header(&self) -> Option<Guess> {
        let records = self.all();
        let filled =
            |number: usize| (0..self.width).filter(|&field| !is_blank(&self.value(records[number], field))).count();
        let regular = || {
            self.block
                .filled()
                .take(TITLE_SEARCH)
                .filter(|&(_, record)| self.is_regular(record))
                .take(HEADER_SEARCH)
                .map(|(number, _)| number)
        };
        // A title that a spreadsheet has padded with separators is as wide as the data, but emptier.
        let follows_title = |&number: &usize| {
            number > 0
                && (self.block.is_empty_row(records[number - 1])
                    || (0..number).all(|above| filled(above) < filled(number)))
        };
        let fullest = regular().map(filled).max()?;
        let is_clear_header = |&number: &usize| {
            filled(number) == fullest && matches!(self.judge(number), Guess { is_header: true, is_sure: true, .. })
        };
        let below_title = regular().find(is_clear_header).filter(follows_title);
        let mostly_filled = || regular().find(|&number| 2 * filled(number) > self.width);
        below_title.or_else(mostly_filled).or(regular().next()).map(|number| self.judge(number))
    }

    /// Another record that looks like a header and follows an empty row, as below an instrument's list of settings.
    pub fn later_header(&self, first: usize) -> Option<usize> {
        let records = self.all();
        let is_other = |number: usize| self.block.text_of(records[number]) != self.block.text_of(records[first]);
        let candidates = (first + 1..records.len().min(TITLE_SEARCH)).filter(|&number| {
            self.block.is_empty_row(records[number - 1]) && self.is_regular(records[number]) && is_other(number)
        });
        candidates.take(HEADER_SEARCH).find(|&number| {
            let Evidence { labels, values, .. } = self.evidence(number);
            values == 0 && 2 * labels > self.width
        })
    }

    fn judge(&self, number: usize) -> Guess {
        let Evidence { labels, years, values, data_texts, names } = self.evidence(number);
        let (is_header, is_sure) = match (labels, values) {
            _ if self.is_sqlcmd_rule(number + 1) => (true, true),
            (0, 0) => (data_texts == 0 && 2 * names.len() > self.width, false),
            // A row can hold one year by chance.
            _ if labels == years => (years > 1 && values == 0, false),
            _ => (labels >= values, values == 0),
        };
        Guess { number, is_header, is_sure }
    }

    fn evidence(&self, number: usize) -> Evidence {
        let records = self.all();
        let below: Vec<_> =
            records[number + 1..].iter().filter(|&&row| self.is_regular(row)).take(ROWS_JUDGED).collect();
        let mut evidence = Evidence::default();
        for field in 0..self.width {
            let name = self.value(records[number], field);
            let column: Vec<_> = below.iter().map(|&&row| self.value(row, field)).collect();
            let column: Vec<_> =
                column.iter().map(|value| trim_spaces(value)).filter(|value| !is_missing(value)).collect();
            evidence.add(trim_spaces(&name), &column);
        }
        evidence
    }
}

impl Evidence {
    fn add(&mut self, name: &[u8], column: &[&[u8]]) {
        if is_missing(name) {
            return;
        }
        let column_is_typed = 2 * column.iter().filter(|value| looks_typed(value)).count() > column.len();
        let is_year_label = is_year(name) && column_is_typed && !column.iter().any(|value| is_year(value));
        let is_value = looks_typed(name) && !is_year_label;
        let is_odd = name.len() > LONGEST_LABEL || name.contains(&b'@') || name.contains(&b'\n');
        self.values += usize::from(is_value);
        self.labels += usize::from(column_is_typed && !is_value);
        self.years += usize::from(is_year_label);
        self.data_texts += usize::from(column.contains(&name) || is_odd);
        self.names.insert(name.into());
    }
}
