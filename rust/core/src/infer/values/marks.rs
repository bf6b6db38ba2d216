//! Settles the decimal and group marks, which hold for a whole table.
//!
//! `566,216` alone can be read in two ways. Beside `1,130,345`, in any column, it cannot.

use super::numbers::NumberFacts;
use super::sampled::{SampledColumn, or_text};
use crate::error::shown;
use crate::infer::finding::{Question, Topic, setting};
use crate::property::Pairs;
use crate::property::catalog::{DECIMAL_MARK, GROUP_MARK};
use crate::values::number::{self, FloatSize, Marks};

pub struct MarkSearch<'a> {
    pub open: &'a [Marks],
    /// Those of numbers.
    pub columns: Vec<&'a SampledColumn>,
    pub separator: &'a [u8],
}

impl<'a> MarkSearch<'a> {
    /// The number of the proven marks among the open ones.
    pub fn settle(&self) -> Result<usize, Box<Question>> {
        let possible = self.possible(self.columns.iter().map(|column| &column.facts.numbers));
        let Some(&first) = possible.first() else { return self.settle_conflict() };
        if self.marked().next().is_none() || self.open.len() == 1 {
            // Whole numbers do not tell which decimal mark is to come.
            let usual = if self.separator == b";" && first > 0 { ',' } else { self.open[0].decimal };
            return Ok(possible.into_iter().find(|&marks| self.open[marks].decimal == usual).unwrap_or(first));
        }
        let exporters = self.columns[0].of_exporters.len();
        for exporter in 0..exporters {
            let own = self.columns.iter().map(|column| &column.of_exporters[exporter].numbers);
            let readings = self.readings(&self.possible(own.clone()));
            if own.clone().any(|numbers| numbers.marked > 0) && readings.len() > 1 && !self.is_default(first) {
                let proven_elsewhere = self.readings(&possible);
                return Err(self.ask("can be read in two ways", &proven_elsewhere));
            }
        }
        if self.marked().all(|column| self.may_be_lists(column, first)) {
            return Err(self.ask("may be a number or a list", &[first]));
        }
        Ok(first)
    }

    fn possible<'n>(&self, columns: impl Iterator<Item = &'n NumberFacts>) -> Vec<usize> {
        let contradicted = columns.fold(0, |all, numbers| all | numbers.contradicted);
        (0..self.open.len()).filter(|marks| contradicted >> marks & 1 == 0).collect()
    }

    /// The first of the possible marks for each decimal mark. The others differ in nothing that the values have.
    fn readings(&self, possible: &[usize]) -> Vec<usize> {
        let first_with = |decimal| possible.iter().copied().find(|&marks| self.open[marks].decimal == decimal);
        ['.', ','].into_iter().filter_map(first_with).collect()
    }

    /// `1.234` is what it is to Hive, except among semicolons, with which spreadsheets write decimal commas.
    fn is_default(&self, marks: usize) -> bool {
        self.open[marks] == Marks::PLAIN && self.separator != b";"
    }

    fn marked(&self) -> impl Iterator<Item = &'a SampledColumn> + Clone {
        self.columns.iter().copied().filter(|column| column.facts.numbers.marked > 0)
    }

    /// `"2,4"` in a file of commas. Look-alikes: `"-2,4"`, `"2,40"` in most rows, and `2,4` among semicolons.
    fn may_be_lists(&self, column: &SampledColumn, marks: usize) -> bool {
        let numbers = &column.facts.numbers;
        let are_amounts = numbers.has_negatives
            || !numbers.currencies.is_empty()
            || numbers.scale(marks) > 1 && 2 * numbers.marked > numbers.count;
        self.open[marks] == (Marks { decimal: ',', group: None })
            && self.separator != b";"
            && self.separator != b"\t"
            && !are_amounts
    }

    /// No marks read every column, so some must stay text.
    fn settle_conflict(&self) -> Result<usize, Box<Question>> {
        let read_by = |marks: usize| -> Vec<_> {
            self.marked()
                .map(|column| column.facts.numbers.contradicted >> marks & 1 == 0 && !self.may_be_lists(column, marks))
                .collect()
        };
        let covers = |wider: usize, narrower: usize| {
            read_by(wider).iter().zip(read_by(narrower)).all(|(&wide, narrow)| wide || !narrow)
        };
        let mut useful: Vec<usize> = Vec::new();
        for marks in (0..self.open.len()).filter(|&marks| read_by(marks).contains(&true)) {
            if !useful.iter().any(|&known| covers(known, marks)) {
                useful.push(marks);
            }
        }
        match useful[..] {
            [] | [0] => Ok(0),
            _ => Err(self.ask("stands beside numbers that have other marks, which will stay text", &useful)),
        }
    }

    fn ask(&self, doubt: &str, choices: &[usize]) -> Box<Question> {
        let example_for = |marks: usize| {
            let mut readable = self.marked().filter(|column| column.facts.numbers.contradicted >> marks & 1 == 0);
            readable.next().map(|column| (column, column.facts.numbers.example.clone().unwrap_or_default()))
        };
        let first = choices.iter().find_map(|&marks| example_for(marks));
        let evidence =
            first.map(|(column, example)| format!("{} in the column {} {doubt}", shown(example), column.name));
        let mut question = Question::new(Topic::Spelling, evidence.unwrap_or_default());
        for (marks, (_, example)) in choices.iter().filter_map(|&marks| Some((self.open[marks], example_for(marks)?))) {
            let meaning = number::float(example.as_bytes(), marks, FloatSize::Double).unwrap_or_default();
            question = question.offer(format!("{} is {meaning}", shown(&example)), settings_for(marks));
        }
        or_text(question, self.marked()).into()
    }
}

pub fn settings_for(Marks { decimal, group }: Marks) -> Pairs {
    vec![setting(&DECIMAL_MARK.key, decimal), setting(&GROUP_MARK.key, String::from_iter(group))]
}
