//! Settles whether the day or the month comes first.
//!
//! `03/04/2024` alone can be either. Beside `25/04/2024`, in any column of the same exporter, it cannot.

use super::dates::{DateFacts, LIKELY_CENTURY_START, SPELLINGS, spelt_out, tells_century};
use super::sampled::{SampledColumn, or_text};
use crate::error::shown;
use crate::infer::finding::{Question, Topic, setting};
use crate::infer::given::Given;
use crate::property::catalog::{CENTURY_START, COLUMN_FORMAT, DATE_FORMAT};

/// The spellings that can still be a column's. One is a proof, if it has the century.
pub fn open_spellings(column: &SampledColumn, all: &[&SampledColumn]) -> Vec<usize> {
    let of_exporter = |exporter: usize| {
        let own = &column.of_exporters[exporter].dates;
        narrowed(own, all.iter().map(|other| &other.of_exporters[exporter].dates))
    };
    let exporters =
        (0..column.of_exporters.len()).filter(|&exporter| column.of_exporters[exporter].dates.example.is_some());
    let open: Vec<_> = exporters.map(of_exporter).collect();
    let for_all: Vec<_> =
        column.facts.dates.possible().filter(|spelling| open.iter().all(|own| own.contains(spelling))).collect();
    if for_all.is_empty() { for_all } else { open.into_iter().max_by_key(Vec::len).unwrap_or_default() }
}

fn narrowed<'a>(own: &DateFacts, others: impl Iterator<Item = &'a DateFacts>) -> Vec<usize> {
    let is_day_first = |spelling: &usize| SPELLINGS[*spelling].starts_with('d');
    let possible: Vec<_> = own.possible().collect();
    let &[day_first, month_first] = &possible[..] else { return possible };
    let proofs = others.filter(|other| other.example.is_some() && other.possible().count() == 1);
    let proofs: Vec<_> = proofs.flat_map(DateFacts::possible).collect();
    match (proofs.iter().any(is_day_first), !proofs.iter().all(is_day_first)) {
        (true, false) => vec![day_first],
        (false, true) => vec![month_first],
        // Those who write points put the day first.
        (false, false) if SPELLINGS[day_first].contains('.') => vec![day_first],
        _ => possible,
    }
}

/// One answer serves all the columns that are spelt alike. `is_first` lets it use the table's own property.
pub fn ask_for_order(given: &Given, columns: &[&SampledColumn], open: &[usize], is_first: bool) -> Question {
    let example = columns[0].facts.dates.example.clone().unwrap_or_default();
    let evidence = format!("{} in the column {} does not tell which date it is", shown(&example), columns[0].name);
    let mut question = Question::new(Topic::Spelling, evidence);
    let reads_all =
        |spelling: &usize| columns.iter().all(|column| column.facts.dates.possible().any(|own| own == *spelling));
    for spelling in open.iter().copied().filter(reads_all) {
        let pattern = SPELLINGS[spelling];
        let mut settings = match is_first && !given.has(&DATE_FORMAT.key) {
            true => vec![setting(&DATE_FORMAT.key, pattern)],
            false => columns.iter().map(|column| (COLUMN_FORMAT.key.name_for(&column.name), pattern.into())).collect(),
        };
        if !tells_century(spelling) && !given.has(&CENTURY_START.key) {
            settings.push(setting(&CENTURY_START.key, LIKELY_CENTURY_START));
        }
        question = question.offer(format!("it is {}", spelt_out(&example, spelling)), settings);
    }
    or_text(question, columns.iter().copied())
}
