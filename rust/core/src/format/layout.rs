//! What a format has learnt of one member, and what `scan` asks of that for each block of records.

use super::fields::{Field, FieldReader};
use super::problems::{Problem, Problems};
use super::rows::Rows;
use crate::batch::Sink;
use crate::check::Breach;
use crate::record::{Block, Framing, Index, Record, Refusal};
use serde::{Deserialize, Serialize};
use std::borrow::Cow;

pub trait Layout: Send {
    fn framing(&self) -> &Framing;

    /// `None` if the member is empty, or need not agree with others.
    fn heading(&self) -> Option<Heading> {
        None
    }

    /// Picks the records that are rows, good or bad, and notes those that have the wrong shape.
    fn pick_rows(&mut self, text: &[u8], index: &mut Index, picked: &mut Picked) -> Result<(), Refusal>;

    /// Fills a column, and notes the rows whose values are bad.
    fn fill(&self, rows: Rows, column: usize, sink: Sink, problems: &mut Problems);

    /// Notes the same rows as `fill`, but makes no values.
    fn check(&self, rows: Rows, column: usize, problems: &mut Problems);

    /// Fills `decant_extra`.
    fn fill_extra(&self, _: Rows, mut sink: Sink) {
        sink.lane.fill(None);
    }

    /// A record as its user sees it, for regular expressions and `decant_raw`.
    fn text_of<'t>(&self, block: Block<'t>, record: Record) -> Cow<'t, [u8]> {
        block.text_of(record).into()
    }

    /// The fields of any record, be it a row or not.
    fn fields_of<'t>(&self, block: Block<'t>, record: Record) -> Vec<Field<'t>> {
        vec![Field::Text(self.text_of(block, record))]
    }

    /// Whether a bad row's first number, date or boolean is good, as that of a header or a footer would not be.
    fn starts_like_row(&self, block: Block, record: Record) -> bool;

    /// Whether a record would be a good row that no note could pass for.
    fn is_surely_row(&self, block: Block, record: Record) -> bool {
        self.starts_like_row(block, record)
    }

    /// A row's field for this column, as it stands there, unless it is empty.
    fn filled_field<'t>(&self, _: Block<'t>, _: Record, _column: usize) -> Option<&'t [u8]> {
        None
    }

    /// What reads the fields that `filled_field` gives.
    fn field_reader(&self, _column: usize) -> Option<FieldReader<'_>> {
        None
    }

    /// Whether a bad row is no row after all, and is dropped without a word.
    fn is_no_row(&self, _: Block, _: Record) -> Result<bool, Refusal> {
        Ok(false)
    }

    /// Refuses a record that `decant.records` leaves out, if it seems to hold rows.
    fn check_other_record(&self, _: Block, _: Record) -> Result<(), Refusal> {
        Ok(())
    }

    /// Refuses a footer that seems to hold rows.
    fn check_footer(&self, _footer: Block) -> Result<(), Refusal> {
        Ok(())
    }

    fn explain(&self, block: Block, record: Record, problem: &Problem) -> Explanation;

    /// What its user calls a field of this line, if more than the column's name.
    fn name_of_field(&self, _field: usize, _line: u64) -> Option<String> {
        None
    }
}

/// The columns that a member's header names, in the table's order. None, if it has no header.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Heading(pub Vec<usize>);

#[derive(Default)]
pub struct Picked {
    pub rows: Vec<Record>,
    pub problems: Problems,
    pub empty_rows: u64,
}

impl Picked {
    pub(super) fn push(&mut self, row: Record, problem: Option<Problem>) {
        if let Some(problem) = problem {
            self.problems.add(self.rows.len(), problem);
        }
        self.rows.push(row);
    }
}

/// Why a row is bad, and where in it.
pub struct Explanation {
    pub breach: Breach,
    pub column: Option<usize>,
    pub field: Option<usize>,
}

impl From<Breach> for Explanation {
    fn from(breach: Breach) -> Self {
        Self { breach, column: None, field: None }
    }
}
