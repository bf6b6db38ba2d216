//! Signs that a record sums up the rows above it, though its values have their kinds.

use super::held::Held;
use super::profile::{ColumnProfile, Profile};
use crate::infer::values::Kind;

const WORDS: &str = "total totals totale totali totaal totalt totales subtotal sum summe summa suma soma gesamt \
    gesamtsumme insgesamt zusammen razem celkem yhteensä ensemble итого всего 合计 合計 总计 總計 計 합계 average mean overall \
    saldo endsaldo schlusssaldo kontostand solde balance trailer eof";

/// `Total`, `Grand total:` or `Closing balance`, in a column where hardly any row has such a word.
pub fn has_word(record: &Held, rows: &[&Held]) -> bool {
    const MOST_WORDS: usize = 4;
    let is_summary = |text: &str| {
        let lower = text.to_lowercase();
        let words: Vec<_> =
            lower.split(|character: char| !character.is_alphabetic()).filter(|word| !word.is_empty()).collect();
        words.len() <= MOST_WORDS
            && words.iter().take(2).any(|word| WORDS.split_whitespace().any(|known| known == *word))
    };
    let Some((field, first_text)) = record.filled_values().find(|(_, value)| value.kind == Kind::Text) else {
        return false;
    };
    is_summary(&first_text.text) && 4 * rows.iter().filter(|row| is_summary(row.text_of(field))).count() <= rows.len()
}

/// Among the rows, a word is not enough: a row may be about the total. A subtotal also leaves out what they all have.
pub fn is_subtotal(record: &Held, rows: &[&Held], profile: &Profile) -> bool {
    let is_left_out = |(field, column): (usize, &ColumnProfile)| {
        column.kind != Some(Kind::Number) && 10 * column.filled >= 8 * profile.rows && record.kind(field) == Kind::Blank
    };
    record.figures() > 0
        && (profile.columns.iter().enumerate().any(is_left_out) || profile.compare(record).conflicts > 0)
        && has_word(record, rows)
}

/// Whether it leaves the rows' first column blank, which none of them does.
pub fn lacks_key(record: &Held, rows: &[&Held], profile: &Profile) -> bool {
    let key = profile.columns.iter().position(|column| column.filled > 0).unwrap_or(0);
    record.kind(key) == Kind::Blank && rows.len() > 1 && rows.iter().all(|row| row.kind(key) != Kind::Blank)
}

/// Whether most of its numbers are their columns' sums. Look-alike: the last of the ids 1, 2 and 3.
pub fn has_sums(record: &Held, rows: &[&Held]) -> bool {
    const LEAST_ROWS: usize = 3;
    let numbers: Vec<_> = record.filled_values().filter(|(_, value)| value.kind == Kind::Number).collect();
    let is_sum = |field: usize, text: &str| {
        ['.', ','].into_iter().any(|mark| {
            let terms: Vec<_> =
                rows.iter().filter_map(|row| amount(row.text_of(field), mark)).filter(|&term| term != 0.0).collect();
            let is_near = |total: f64| (terms.iter().sum::<f64>() - total).abs() <= total.abs() * 1e-9;
            terms.len() >= LEAST_ROWS && amount(text, mark).is_some_and(|total| total.abs() >= 10.0 && is_near(total))
        })
    };
    let sums = numbers.iter().filter(|(field, value)| is_sum(*field, &value.text)).count();
    sums > 0 && 2 * sums >= numbers.len()
}

fn amount(text: &str, decimal_mark: char) -> Option<f64> {
    let kept =
        text.chars().filter(|&character| character.is_ascii_digit() || character == '-' || character == decimal_mark);
    kept.map(|character| if character == decimal_mark { '.' } else { character }).collect::<String>().parse().ok()
}
