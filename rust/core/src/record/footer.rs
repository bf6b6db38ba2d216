//! Holds back the records that may turn out to be a member's footer.
//!
//! A footer is known only once the member's end is in sight. Until then a record is released when enough others
//! follow it. With a count of 1 and `1,a⏎2,b⏎⏎` in hand, `1,a` is released, and `2,b` waits.

use super::index::Block;
use crate::property::Closing;
use regex::bytes::Regex;

/// What ends a member and is no row.
#[derive(Clone, Default)]
pub struct Footer {
    /// So many last records, whatever they hold.
    pub count: usize,
    pub counts_empty_rows: bool,
    /// It is dropped if the member has it. With a count, it is one of those.
    pub closing: Option<ClosingRecord>,
}

/// A dialect's own trailer, ready for use.
#[derive(Clone)]
pub struct ClosingRecord {
    expression: Regex,
    pub first_byte: u8,
    is_set_apart: bool,
}

impl ClosingRecord {
    pub fn new(&Closing { expression, first_byte, is_set_apart }: &Closing) -> Self {
        Self { expression: Regex::new(expression).expect("a dialect's own expression"), first_byte, is_set_apart }
    }

    pub fn is(&self, record: &[u8]) -> bool {
        record.trim_ascii_start().first() == Some(&self.first_byte) && self.expression.is_match(record)
    }

    pub fn counts_rows(&self) -> bool {
        self.expression.captures_len() > 1
    }

    fn claimed_rows(&self, record: &[u8]) -> Option<u64> {
        let digits = self.expression.captures(record)?.name("rows")?.as_bytes();
        Some(String::from_utf8_lossy(digits).parse().unwrap_or(u64::MAX))
    }
}

/// The records that are surely above the footer.
pub struct Released {
    pub text_length: usize,
    /// How many rows the footer says that there are.
    pub claimed_rows: Option<u64>,
}

impl Footer {
    pub fn counted(count: usize) -> Self {
        Self { count, ..Self::default() }
    }

    pub fn is_none(&self) -> bool {
        self.count == 0 && self.closing.is_none()
    }

    pub fn is_closing(&self, record: &[u8]) -> bool {
        self.closing.as_ref().is_some_and(|closing| closing.is(record))
    }

    /// For records that more text follows.
    pub(super) fn release_some(&self, block: Block) -> Released {
        let first_held = match &self.closing {
            // The empty line above it may go with it, so the record above that line waits too.
            Some(closing) if closing.is_set_apart && self.count == 0 => last_filled(block, 2),
            _ => self.first_dropped(block),
        };
        Released { text_length: block.index.start_of(first_held), claimed_rows: None }
    }

    /// For records that reach to the member's end.
    pub(super) fn release_last(&self, block: Block) -> Released {
        let mut last = block.filled().rev().take(self.count.max(1));
        let claimed_rows = last.find_map(|(_, record)| self.closing.as_ref()?.claimed_rows(block.text_of(record)));
        Released { text_length: block.index.start_of(self.first_dropped(block)), claimed_rows }
    }

    /// The number of the first record that would be dropped if the member ended here.
    fn first_dropped(&self, block: Block) -> usize {
        let records = block.index.records.len();
        match (self.count, &self.closing, block.filled().next_back()) {
            (0, Some(closing), Some((number, last))) if closing.is(block.text_of(last)) => {
                if closing.is_set_apart {
                    with_empty_line_above(block, number)
                } else {
                    number
                }
            }
            (0, ..) => records,
            (count, ..) if self.counts_empty_rows => records.saturating_sub(count),
            (count, ..) => last_filled(block, count),
        }
    }
}

/// The number of the `count`th record from the end, empty rows aside. Zero if there are fewer.
fn last_filled(block: Block, count: usize) -> usize {
    block.filled().rev().nth(count - 1).map_or(0, |(number, _)| number)
}

/// In a table of one column an empty line is a row, so only the exporter's own must go.
fn with_empty_line_above(block: Block, number: usize) -> usize {
    match number.checked_sub(1) {
        Some(above) if block.text_of(block.index.records[above]).is_empty() => above,
        _ => number,
    }
}
