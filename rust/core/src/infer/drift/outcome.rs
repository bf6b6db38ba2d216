//! What a table has become on its way through a feed, and what is still open.

use crate::error::Error;
use crate::host::FileInfo;
use crate::infer::finding::Question;
use crate::property::Pairs;
use crate::table::Definition;
use crate::wrapping::Member;
use std::collections::BTreeMap;

#[derive(Clone)]
pub struct Drift {
    pub table: Definition,
    /// For each partition's folders, such as `year=2024/month=01`, what it sets in place of the table's.
    pub partitions: BTreeMap<String, Pairs>,
    /// While any is open, the rest is made as if its first choice were right.
    pub questions: Vec<Question>,
    pub faults: Vec<Unmended>,
    /// The columns that are known or assumed to have no further name.
    pub(super) gone: Vec<String>,
}

/// A file that the changed table does not read.
#[derive(Clone)]
pub struct Unmended {
    pub fault: Error,
    /// There is a change that reads it, but earlier files would then fail.
    pub would_break_others: bool,
}

impl Drift {
    /// The first file that raises a question speaks for all.
    pub(super) fn ask(&mut self, question: Question, file: &FileInfo) {
        let subject = |question: &Question| Some(question.choices.last()?.settings.first()?.0.clone());
        let is_same = |asked: &Question| subject(asked) == subject(&question);
        if !self.questions.iter().any(is_same) {
            self.questions.push(Question { member: Some(Member::of_file(&file.path)), ..question });
        }
    }
}
