//! Signs that a record sums up the rows above it, though its values have their kinds.

use super::held::Held;
use super::profile::{ColumnProfile, Profile};
use crate::infer::values::Kind;
use std::collections::BTreeSet;
use std::sync::LazyLock;

const DECIMAL_MARKS: [char; 2] = ['.', ','];
const FIELDS_SUMMED: usize = 12;
static WORDS: LazyLock<BTreeSet<&str>> = LazyLock::new(|| SUMMING_WORDS.split_whitespace().collect());
const SUMMING_WORDS: &str = "total totals totale totali totaal totalt totales subtotal sum summe summa suma soma gesamt \
    gesamtsumme insgesamt zusammen razem celkem yhteensä ensemble итого всего 合计 合計 总计 總計 計 합계 average mean median overall \
    durchschnitt mittelwert moyenne saldo endsaldo schlusssaldo kontostand solde balance trailer eof";

/// `Total`, `Grand total:` or `Closing balance`, in a column where hardly any row has such a word.
pub fn has_word(record: &Held, rows: &[&Held]) -> bool {
    const MOST_WORDS: usize = 4;
    let is_summary = |text: &str| {
        let lower = text.to_lowercase();
        let words: Vec<_> =
            lower.split(|character: char| !character.is_alphabetic()).filter(|word| !word.is_empty()).collect();
        words.len() <= MOST_WORDS && words.iter().take(2).any(|word| WORDS.contains(word))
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
    DECIMAL_MARKS.into_iter().any(|mark| {
        let mut sums = Sums::default();
        rows.iter().for_each(|row| sums.add(&amounts(row, mark)));
        sums.are(&amounts(record, mark))
    })
}

/// The places of the rows that add up their group, all the rows above them, or as the first row all those below it.
pub fn sums_among(rows: &[&Held]) -> BTreeSet<usize> {
    let mut found = BTreeSet::new();
    for mark in DECIMAL_MARKS {
        let (mut group, mut all, mut below_first) = (Sums::default(), Sums::default(), Sums::default());
        for (at, row) in rows.iter().enumerate() {
            let amounts = amounts(row, mark);
            let is_sum = group.are(&amounts) || all.are(&amounts);
            if is_sum || row.is_after_gap || row.figures() == 0 {
                group = Sums::default();
            }
            if is_sum {
                found.insert(at);
                continue;
            }
            group.add(&amounts);
            all.add(&amounts);
            below_first.add(if at > 0 { &amounts } else { &[] });
        }
        found.extend(rows.first().is_some_and(|first| below_first.are(&amounts(first, mark))).then_some(0));
    }
    found
}

/// For each of the first fields, the sum and the number of its terms.
#[derive(Default)]
struct Sums([(f64, usize); FIELDS_SUMMED]);

impl Sums {
    fn add(&mut self, amounts: &[(usize, f64)]) {
        for &(field, amount) in amounts {
            self.0[field] = (self.0[field].0 + amount, self.0[field].1 + 1);
        }
    }

    /// One number must be the exact sum of many. Several may be rounded, since chance hardly gives them all.
    fn are(&self, amounts: &[(usize, f64)]) -> bool {
        let count = |tolerance: f64, least: f64, least_terms: usize| {
            let is_sum = |&&(field, total): &&(usize, f64)| {
                let (sum, terms) = self.0[field];
                terms >= least_terms && total.abs() >= least && (sum - total).abs() <= total.abs() * tolerance
            };
            amounts.iter().filter(is_sum).count()
        };
        let (exact, rounded) = (count(1e-9, 10.0, 3), count(1e-4, 100.0, 2));
        exact > 0 && 2 * exact >= amounts.len() || rounded > 1 && 4 * rounded >= amounts.len()
    }
}

/// Its numbers other than zero, each with its field.
fn amounts(record: &Held, decimal_mark: char) -> Vec<(usize, f64)> {
    let amount = |text: &str| {
        let kept = text
            .chars()
            .filter(|&character| character.is_ascii_digit() || character == '-' || character == decimal_mark);
        kept.map(|character| if character == decimal_mark { '.' } else { character })
            .collect::<String>()
            .parse::<f64>()
            .ok()
    };
    let numbers = record.values.iter().take(FIELDS_SUMMED).enumerate().filter(|(_, value)| value.kind == Kind::Number);
    numbers.filter_map(|(field, value)| Some((field, amount(&value.text).filter(|&amount| amount != 0.0)?))).collect()
}
