//! What makes the rows of a batch bad.

use crate::check::Severity;
use crate::values::Flaw;

#[derive(Clone)]
pub enum Problem {
    /// Its bytes are not valid in the member's charset.
    Encoding,
    /// It does not have the shape of a row. Its format can say why.
    Shape,
    Value {
        column: usize,
        flaw: Flaw,
    },
}

impl Problem {
    /// Whether it fails the query, whatever becomes of other bad rows.
    pub fn is_fatal(&self) -> bool {
        matches!(self, Self::Value { flaw, .. } if flaw.check().severity != Severity::BadRow)
    }
}

/// Each bad row's first problem. It costs nothing while there is none.
#[derive(Default)]
pub struct Problems {
    of_row: Vec<Option<Problem>>,
}

impl Problems {
    pub fn clear(&mut self) {
        self.of_row.clear();
    }

    pub fn is_empty(&self) -> bool {
        self.of_row.is_empty()
    }

    pub fn add(&mut self, row: usize, problem: Problem) {
        if self.of_row.len() <= row {
            self.of_row.resize(row + 1, None);
        }
        let known = &mut self.of_row[row];
        // A bad value in an earlier column must not hide a broken promise.
        let is_worse =
            |known: &Problem| matches!(known, Problem::Value { .. }) && !known.is_fatal() && problem.is_fatal();
        if known.as_ref().is_none_or(is_worse) {
            *known = Some(problem);
        }
    }

    pub fn take(&mut self, row: usize) -> Option<Problem> {
        self.of_row.get_mut(row)?.take()
    }

    /// The bad rows in order.
    pub fn iter(&self) -> impl Iterator<Item = (usize, &Problem)> {
        self.of_row.iter().enumerate().filter_map(|(row, problem)| Some((row, problem.as_ref()?)))
    }
}
