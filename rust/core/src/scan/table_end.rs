//! `decant.end`: where the table stops and a report's notes begin.

use crate::check::Breach;
use crate::check::cures::NO_END;
use crate::check::list::ROW_BELOW_END;
use crate::error::shown;
use crate::format::Layout;
use crate::record::{Block, Record, RecordOptions, Refusal};

/// Where a member's reading stands.
#[derive(Clone, Copy, Default, PartialEq)]
pub enum TableEnd {
    /// A gap below the header ends nothing.
    #[default]
    BeforeData,
    Ahead,
    Passed,
}

impl TableEnd {
    /// Whether the next record is outside the table. Look-alike of a row below the end: a note with the table's width.
    pub fn leaves_out(
        &mut self,
        options: &RecordOptions,
        layout: &dyn Layout,
        block: Block,
        record: Record,
    ) -> Result<bool, Refusal> {
        let (text, is_empty) = (layout.text_of(block, record), block.is_empty_row(record));
        match self {
            Self::BeforeData if !is_empty && options.takes(&text) => *self = Self::Ahead,
            Self::Ahead if options.ends_at(&text, is_empty) => *self = Self::Passed,
            Self::Passed if options.takes(&text) && layout.is_surely_row(block, record) => {
                let cause =
                    format!("{} stands below the record that decant.end finds, but would be a good row", shown(text));
                return Err(Refusal::of(block, record, Breach::new(&ROW_BELOW_END, cause).offer(&NO_END)));
            }
            _ => {}
        }
        Ok(*self == Self::Passed)
    }
}
