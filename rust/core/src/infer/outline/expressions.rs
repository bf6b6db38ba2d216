//! Regular expressions that tell records apart. Each is tried on the held records before it is used.

use super::held::Held;
use crate::property::catalog::RECORDS;
use crate::property::{Kind, RecordFilter};
use regex::bytes::Regex;
use std::collections::BTreeSet;

const LONGEST_START: usize = 24;
/// Whatever stands between fields, in any member.
const BETWEEN: &str = r"[,;\t|]";

fn matches_any(expression: &Regex, records: &[&Held]) -> bool {
    records.iter().any(|record| expression.is_match(&record.text))
}

/// What the record starts with, before any figure that may differ next month: `^Total,` for `Total,965`.
pub fn start_of(record: &Held) -> String {
    let text = String::from_utf8_lossy(&record.text);
    let first_word = text.find(char::is_alphabetic).unwrap_or(0);
    let figure =
        text[first_word..].find(|character: char| character.is_ascii_digit()).map_or(text.len(), |at| first_word + at);
    let start = text[..text.floor_char_boundary(figure.min(LONGEST_START))].trim_end_matches(['-', '+', '(']);
    format!(
        "^{}",
        regex::escape(if start.is_empty() {
            &text[..text.ceil_char_boundary(LONGEST_START.min(text.len()))]
        } else {
            start
        })
    )
}

/// The same with its figures, where the words do not tell it from a row.
fn whole_start(record: &Held) -> String {
    const LONGEST: usize = 60;
    let text = String::from_utf8_lossy(&record.text);
    let end = text.floor_char_boundary(LONGEST);
    format!("^{}{}", regex::escape(&text[..end]), if end == text.len() { "$" } else { "" })
}

/// One that is found in the record and in none of the rows.
pub fn end_at(record: &Held, rows: &[&Held]) -> Option<String> {
    let tells =
        |text: &String| Regex::new(text).is_ok_and(|found| found.is_match(&record.text) && !matches_any(&found, rows));
    [start_of(record), whole_start(record)].into_iter().find(tells)
}

/// One that is found in every row and in none of the others.
pub fn records_of_rows(rows: &[&Held], others: &[&Held]) -> Option<String> {
    let first = rows.first()?;
    // Files with several types of record start each with its type.
    let constant = (0..2).take_while(|&field| rows.iter().all(|row| row.text_of(field) == first.text_of(field)));
    let by_type = constant.scan("^".to_owned(), |start, field| {
        *start += &format!("\"?{}\"?{BETWEEN}", regex::escape(first.text_of(field)));
        Some(start.clone())
    });
    let by_look = [
        r#"^[\s"]*-?[0-9]"#.to_owned(),
        format!(r#"(^|{BETWEEN})[\s"]*[-+]?[0-9][-0-9.,:/ ]*"?({BETWEEN}|$)"#),
        format!(r#"[^,;\s|"]"?\s*{BETWEEN}+[\s"]*[^,;\s|"]"#),
    ];
    let tells = |text: &String| {
        let takes = |filter: &RecordFilter, record: &&Held| filter.takes(&record.text);
        RECORDS.kind.read(text).is_ok_and(|filter| {
            rows.iter().all(|row| takes(&filter, row)) && !others.iter().any(|other| takes(&filter, other))
        })
    };
    by_type.chain(by_look).chain(without(others)).find(tells)
}

/// What leaves these out by a word that they share, or else one by one.
fn without(others: &[&Held]) -> Vec<String> {
    const MOST_LISTED: usize = 60;
    let has_word = |other: &&Held, word: &str| memchr::memmem::find(&other.text, word.as_bytes()).is_some();
    let first = others.first().map(|first| String::from_utf8_lossy(&first.text)).unwrap_or_default();
    let shared = first
        .split(|character: char| !character.is_alphabetic())
        .filter(|word| word.len() > 2 && others.iter().all(|other| has_word(other, word)));
    let by_word = shared.take(3).map(|word| format!(r"^(?!.*\b{word}\b)"));
    let listing = |start: fn(&Held) -> String| {
        let starts = Vec::from_iter(others.iter().map(|other| start(other)[1..].to_owned()).collect::<BTreeSet<_>>());
        (starts.len() <= MOST_LISTED).then(|| format!("^(?!{})", starts.join("|")))
    };
    by_word.chain(listing(start_of)).chain(listing(whole_start)).collect()
}
