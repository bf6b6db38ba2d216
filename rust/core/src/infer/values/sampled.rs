//! A column of the table, with what all its members have shown.

use super::facts::Facts;
use crate::infer::finding::Question;
use crate::property::catalog::COLUMN_TYPE;

pub struct SampledColumn {
    pub name: String,
    pub facts: Facts,
    /// The same for each exporter, as far as separators and charsets tell them apart. What one exporter's files prove
    /// does not hold for another's.
    pub of_exporters: Vec<Facts>,
}

impl SampledColumn {
    pub fn new(name: String, of_exporters: Vec<Facts>) -> Self {
        let mut facts = Facts::default();
        of_exporters.iter().for_each(|own| facts.merge(own));
        Self { name, facts, of_exporters }
    }
}

/// The choice that every question on a spelling has.
pub fn or_text<'a>(question: Question, columns: impl IntoIterator<Item = &'a SampledColumn>) -> Question {
    let as_string = |column: &SampledColumn| (COLUMN_TYPE.key.name_for(&column.name), "STRING".into());
    question.offer("it is text", columns.into_iter().map(as_string))
}
