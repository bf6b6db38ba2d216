//! Regular expressions that tell records apart. Each is tried on the held records before it is used.

use super::held::Held;
use regex::bytes::Regex;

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

/// One that is found in the record and in none of the rows.
pub fn end_at(record: &Held, rows: &[&Held]) -> Option<String> {
    let whole = format!("^{}$", regex::escape(&String::from_utf8_lossy(&record.text[..record.text.len().min(200)])));
    let tells =
        |text: &String| Regex::new(text).is_ok_and(|found| found.is_match(&record.text) && !matches_any(&found, rows));
    [start_of(record), whole].into_iter().find(tells)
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
        Regex::new(text)
            .is_ok_and(|found| rows.iter().all(|row| found.is_match(&row.text)) && !matches_any(&found, others))
    };
    by_type.chain(by_look).chain(without_start_of(others)).find(tells)
}

/// What all but the records with one start have. Expressions cannot look ahead, so `^([^T]|T[^o])` stands for "not `To`".
fn without_start_of(others: &[&Held]) -> Option<String> {
    const LONGEST: usize = 8;
    let first = others.first()?;
    let is_shared = |&(at, byte): &(usize, &u8)| {
        byte.is_ascii_graphic() && others.iter().all(|other| other.text.get(at) == Some(byte))
    };
    let start: Vec<_> = first
        .text
        .iter()
        .enumerate()
        .take(LONGEST)
        .take_while(is_shared)
        .map(|(_, &byte)| regex::escape(&char::from(byte).to_string()))
        .collect();
    let departures: Vec<_> =
        (0..start.len()).map(|length| format!("{}[^{}]", start[..length].concat(), start[length])).collect();
    (start.len() > 2).then(|| format!("^({})", departures.join("|")))
}
