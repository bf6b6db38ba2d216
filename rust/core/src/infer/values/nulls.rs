//! Settles which texts stand for NULL.
//!
//! `NA` among numbers does. In a column of text it may be North America, and `decant.null.values` leaves it alone there.

use super::sampled::{SampledColumn, or_text};
use super::value::surely_means_null;
use crate::error::{listed, shown};
use crate::infer::finding::{Findings, Question, Topic, list_of, setting};
use crate::infer::given::Given;
use crate::property::catalog::{COLUMN_NULL_VALUES, DIALECT, NULL, NULL_VALUES};
use std::collections::BTreeSet;

/// `typed` are the columns that would not be STRING. Gives those that must be while the question is open.
pub fn settle<'a>(
    given: &Given,
    all: &[SampledColumn],
    typed: &[&'a SampledColumn],
    findings: &mut Findings,
) -> Vec<&'a SampledColumn> {
    let marks = typed.iter().flat_map(|column| &column.facts.marks);
    // A formula without its result is no NULL, and the reader says what to do about it.
    let errors = all.iter().flat_map(|column| &column.facts.errors).filter(|error| !error.starts_with("#NO-"));
    let (mut sure, mut doubtful): (BTreeSet<_>, BTreeSet<_>) = marks.partition(|mark| surely_means_null(mark));
    // A formula that has failed may hide a value. Only `#N/A` says that there is none.
    errors.for_each(|error| _ = if error == "#N/A" { &mut sure } else { &mut doubtful }.insert(error));
    let own = &given.delimited.columns.rules.spelling.null_values;
    if !given.has(&NULL_VALUES.key) && !sure.is_empty() {
        findings.set(&NULL_VALUES.key, list_of(sure.iter().copied()));
    }
    // The user's list stays as it is, so a column that needs more gets one of its own.
    for column in typed.iter().filter(|column| given.has(&NULL_VALUES.key) && !column.facts.marks.is_empty()) {
        let marks = column.facts.marks.iter().filter(|mark| surely_means_null(mark));
        findings.settings.push((COLUMN_NULL_VALUES.key.name_for(&column.name), list_of(own.iter().chain(marks))));
    }
    // A database's export has this word in its columns of text too.
    if sure.contains(&"NULL".to_owned()) && given.leaves_open(&NULL.key) && !given.has(&DIALECT.key) {
        findings.set(&NULL.key, "NULL");
    }
    let holds = |marks: &BTreeSet<String>| marks.iter().any(|mark| doubtful.contains(mark));
    let holders: Vec<_> = typed.iter().copied().filter(|column| holds(&column.facts.marks)).collect();
    let Some(first) = all.iter().find(|column| holds(&column.facts.errors)).or(holders.first().copied()) else {
        return holders;
    };
    let evidence = format!(
        "{} among the figures, as in the column {}, may stand for NULL",
        listed(doubtful.iter().map(shown)),
        first.name
    );
    let every_mark = own.iter().chain(sure).chain(doubtful.iter().copied());
    let question =
        Question::new(Topic::Spelling, evidence).offer("it is NULL", [setting(&NULL_VALUES.key, list_of(every_mark))]);
    // Not even a STRING takes an error.
    findings.questions.push(if holds(&first.facts.errors) {
        question
    } else {
        or_text(question, holders.iter().copied())
    });
    holders
}
