//! Guesses whether a member's last records are a footer.
//!
//! `TRAILER 2 rows` below two rows is one, and so is `Source: ONS` below a column of numbers. `Total,,30` could be a
//! row, so only the user can tell.

use super::labels::{SampleRecords, looks_typed};
use crate::property::ROW_COUNT;
use crate::record::{ClosingRecord, Record};
use crate::values::{is_blank, trim_spaces};

const FOOTER_WORDS: [&str; 6] = ["total", "trailer", "end of", "eof", "record count", "row count"];
const MOST_FOOTNOTES: usize = 20;
/// Among how many last records a row of totals is looked for.
const TOTAL_SEARCH: usize = 6;

#[derive(Clone, PartialEq)]
pub struct Trailer {
    /// What the last record starts with, as a regular expression.
    pub start: String,
    /// The number of rows follows that.
    pub counts_rows: bool,
    /// With the footnotes above the last.
    pub records: usize,
}

pub enum Guess {
    NoFooter,
    /// So many last records could be a footer, or rows.
    Doubtful {
        records: usize,
    },
    Footer(Trailer),
}

/// `below` are the records below the header, empty rows aside, and `rows` those of them that could be rows.
pub fn guess(sample: SampleRecords, below: &[Record], rows: &[Record]) -> Guess {
    let Some(&last) = below.last() else { return Guess::NoFooter };
    let line = String::from_utf8_lossy(&sample.notation.record_text(sample.block, last)).into_owned();
    // sqlcmd's dialect knows its own.
    if ClosingRecord::new(&ROW_COUNT).is(line.as_bytes()) {
        return Guess::NoFooter;
    }
    let (start, rest) = line.split_at(line.find(|character: char| character.is_ascii_digit()).unwrap_or(line.len()));
    let rows_above = rows.strip_suffix(&[last]).unwrap_or(rows);
    let counts_rows = !start.is_empty() && leading_number(rest) == Some(rows_above.len());
    let footnotes = count_footnotes(sample, below);
    let has_word = starts_with_footer_word(&sample.value(last, 0));
    let could_be_row = sample.is_regular(last) && last.fields as usize == sample.width;
    if could_be_row {
        let records = records_from_total(sample, below).or(has_word.then_some(1));
        return records.map_or(Guess::NoFooter, |records| Guess::Doubtful { records });
    }
    if !has_word && !counts_rows && footnotes == 0 {
        return Guess::NoFooter;
    }
    if let Some(records) = records_from_total(sample, below).filter(|&records| records > footnotes.max(1)) {
        return Guess::Doubtful { records };
    }
    Guess::Footer(Trailer { start: format!("^{}", regex::escape(start)), counts_rows, records: footnotes.max(1) })
}

/// How many records there are from a row of totals on. Such a row leaves a field blank that no row above it does, and
/// has a word such as `Total` or the sum of a column. Look-alike: the last of the ids 1, 2 and 3.
fn records_from_total(sample: SampleRecords, below: &[Record]) -> Option<usize> {
    let is_total = |&number: &usize| {
        let (above, record) = (&below[..number], below[number]);
        let is_blank_in = |record: Record, field| is_blank(&sample.value(record, field));
        let is_only_gap = |field| is_blank_in(record, field) && !above.iter().any(|&row| is_blank_in(row, field));
        let tells =
            |field| starts_with_footer_word(&sample.value(record, field)) || is_sum(sample, above, record, field);
        (0..sample.width).any(is_only_gap) && (0..sample.width).any(tells)
    };
    let first_candidate = below.len().saturating_sub(TOTAL_SEARCH).max(1);
    (first_candidate..below.len()).find(is_total).map(|number| below.len() - number)
}

/// By digits alone, which serves for any marks as long as all amounts have equally many decimals.
fn is_sum(sample: SampleRecords, above: &[Record], record: Record, field: usize) -> bool {
    let amount = |&record: &Record| {
        let value = sample.value(record, field);
        let digits = value.iter().filter(|byte| byte.is_ascii_digit() || **byte == b'-');
        digits.map(|&byte| char::from(byte)).collect::<String>().parse::<i64>().ok().map(i128::from)
    };
    let is_their_sum = |total| above.iter().map(amount).sum::<Option<i128>>() == Some(total);
    above.len() > 1 && amount(&record).is_some_and(|total| total != 0 && is_their_sum(total))
}

fn leading_number(text: &str) -> Option<usize> {
    text.split(|character: char| !character.is_ascii_digit()).next()?.parse().ok()
}

fn starts_with_footer_word(field: &[u8]) -> bool {
    let text = String::from_utf8_lossy(field).trim().to_lowercase();
    FOOTER_WORDS.iter().filter_map(|word| text.strip_prefix(word)).any(|rest| !rest.starts_with(char::is_alphabetic))
}

/// The last lines of prose, if they are set apart by an empty row or stand below numbers or dates.
/// Look-alike: `Oslo` below `Rome,1`, which may be a row that was cut short.
fn count_footnotes(sample: SampleRecords, below: &[Record]) -> usize {
    let starts_typed = |record: Record| looks_typed(trim_spaces(&sample.value(record, 0)));
    let is_prose = |record: &&Record| record.fields == 1 && !starts_typed(**record);
    let count = below.iter().rev().take_while(is_prose).count();
    let (above @ [.., _], [first_note, ..]) = below.split_at(below.len() - count) else { return 0 };
    let before = sample.all().iter().take_while(|&record| record != first_note).last();
    let is_set_apart = before.is_some_and(|&before| sample.block.is_empty_row(before));
    let is_below_values = above.iter().all(|&record| starts_typed(record));
    if count <= MOST_FOOTNOTES && sample.width > 1 && (is_set_apart || is_below_values) { count } else { 0 }
}
