//! What a format converts at a time.

use crate::record::{Block, Record};

/// The records that become a batch's rows.
#[derive(Clone, Copy)]
pub struct Rows<'a> {
    pub block: Block<'a>,
    pub records: &'a [Record],
    /// The fewest fields that any of them has.
    pub narrowest: usize,
}

impl<'a> Rows<'a> {
    pub fn new(block: Block<'a>, records: &'a [Record]) -> Self {
        Self { block, records, narrowest: records.iter().map(|record| record.fields).min().unwrap_or(0) as usize }
    }
}
