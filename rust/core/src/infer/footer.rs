//! Guesses whether a member's last records are a footer.
//!
//! `TRAILER 2 rows` below two rows is one, and so is `Source: ONS` below a column of numbers. `Total,,30` could be a
//! row, so only the user can tell.

use super::labels::{Sheet, looks_typed};
use crate::text::{Record, rows_affected};
use crate::values::trim_spaces;

const FOOTER_WORDS: [&str; 6] = ["total", "trailer", "end of", "eof", "record count", "row count"];
const MOST_FOOTNOTES: usize = 20;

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
    /// With the last record's text.
    Doubtful(String),
    Footer(Trailer),
}

/// `below` are the records below the header, empty rows aside, and `rows` those of them that could be rows.
pub fn guess(sheet: Sheet, below: &[Record], rows: &[Record]) -> Guess {
    let Some(&last) = below.last() else { return Guess::NoFooter };
    let line = String::from_utf8_lossy(sheet.block.text_of(last));
    // sqlcmd's dialect knows its own.
    if rows_affected(line.as_bytes()).is_some() {
        return Guess::NoFooter;
    }
    let (start, rest) = line.split_at(line.find(|character: char| character.is_ascii_digit()).unwrap_or(line.len()));
    let rows_above = rows.strip_suffix(&[last]).unwrap_or(rows);
    let counts_rows = !start.is_empty() && leading_number(rest) == Some(rows_above.len());
    let footnotes = count_footnotes(sheet, below);
    let has_word = starts_with_footer_word(&sheet.value(last, 0));
    let could_be_row = sheet.is_regular(last) && last.fields as usize == sheet.width;
    if could_be_row {
        return if has_word { Guess::Doubtful(line.into()) } else { Guess::NoFooter };
    }
    if !has_word && !counts_rows && footnotes == 0 {
        return Guess::NoFooter;
    }
    Guess::Footer(Trailer { start: format!("^{}", regex::escape(start)), counts_rows, records: footnotes.max(1) })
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
fn count_footnotes(sheet: Sheet, below: &[Record]) -> usize {
    let starts_typed = |record: Record| looks_typed(trim_spaces(&sheet.value(record, 0)));
    let is_prose = |record: &&Record| record.fields == 1 && !starts_typed(**record);
    let count = below.iter().rev().take_while(is_prose).count();
    let (above @ [.., _], [first_note, ..]) = below.split_at(below.len() - count) else { return 0 };
    let before = sheet.records().iter().take_while(|&record| record != first_note).last();
    let is_set_apart = before.is_some_and(|&before| sheet.block.is_empty_row(before));
    let is_below_values = above.iter().all(|&record| starts_typed(record));
    if count <= MOST_FOOTNOTES && sheet.width > 1 && (is_set_apart || is_below_values) { count } else { 0 }
}
