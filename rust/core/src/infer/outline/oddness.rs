//! Whether a first record stands out from the rows below it, where kinds of values cannot tell.
//!
//! `name,city` stands out above `Ann,Rome` and `Bo,Oslo`: no row starts in lower case. `Cy,Bern` would not.

use super::held::Held;
use std::collections::HashMap;

/// A record is a header if a row would be this unlikely to look like it.
const UNLIKELY: f64 = 0.12;
const ROWS_JUDGED: usize = 200;
/// Words that end many a column's name and hardly any value.
const NAMING_WORDS: &str = "id name names code type date description title category status value key label text url \
    email address city country state region source comment notes group number amount year month column field word";

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum FirstRecord {
    Header,
    Row,
    Either,
}

pub fn judge(first: &Held, rows: &[&Held]) -> FirstRecord {
    let rows: Vec<_> = rows.iter().filter(|row| !row.has_same_values(first)).take(ROWS_JUDGED).collect();
    let (mut chance, mut recurring) = (1.0, 0);
    for (field, value) in first.filled_values() {
        let below: Vec<_> = rows.iter().map(|row| row.text_of(field)).filter(|text| !text.is_empty()).collect();
        let shapes: Vec<_> = below.iter().map(|text| shape(text)).collect();
        recurring += usize::from(below.contains(&&*value.text));
        let as_value = chance_of(&&*value.text, &below).min(chance_of(&shape(&value.text), &shapes));
        let is_lone_year = value.is_year() && !below.iter().any(|text| text.len() == 4 && text.parse::<u16>().is_ok());
        chance *= as_value * if is_lone_year { 0.5 } else { 1.0 };
        chance *= if is_naming(&value.text) && !below.iter().any(|text| is_naming(text)) { 0.1 } else { 1.0 };
    }
    match (chance < UNLIKELY, recurring) {
        _ if rows.is_empty() => {
            if first.figures() == 0 {
                FirstRecord::Header
            } else {
                FirstRecord::Row
            }
        }
        (true, _) if 3 * recurring < first.filled => FirstRecord::Header,
        (false, 1..) => FirstRecord::Row,
        _ => FirstRecord::Either,
    }
}

/// How likely a row is to have this, if no other row has it: about as likely as any of them is to be the only one with
/// its own.
fn chance_of<T: std::hash::Hash + Eq>(own: &T, others: &[T]) -> f64 {
    let mut counts = HashMap::new();
    others.iter().for_each(|other| *counts.entry(other).or_insert(0) += 1);
    let singles = counts.values().filter(|&&count| count == 1).count();
    if counts.contains_key(own) { 1.0 } else { (singles + 1) as f64 / (others.len() + 1) as f64 }
}

/// `Ann Lee` gives `Aa Aa`, and `X-204` gives `A-9`. Only the start counts, or each long text would have its own.
fn shape(text: &str) -> String {
    const LONGEST: usize = 4;
    let class = |character: char| match character {
        _ if character.is_numeric() => '9',
        _ if character.is_uppercase() => 'A',
        _ if character.is_alphabetic() => 'a',
        _ => character,
    };
    let mut classes: Vec<_> = text.chars().take(60).map(class).collect();
    classes.dedup();
    classes.into_iter().take(LONGEST).collect()
}

fn is_naming(text: &str) -> bool {
    let last_word = text.rsplit([' ', '_', '.', '-']).next().unwrap_or_default();
    text.len() < 30 && NAMING_WORDS.split(' ').any(|word| word.eq_ignore_ascii_case(last_word))
}
