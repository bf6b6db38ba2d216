//! Holds back the records that may turn out to be a member's footer.
//!
//! A footer is known only once the member's end is in sight. Until then a record is released when enough others
//! follow it. With a count of 1 and `1,a⏎2,b⏎⏎` in hand, `1,a` is released, and `2,b` waits.

use super::index::Block;
use crate::values::trim_spaces;

/// The line with which PostgreSQL ends its data.
pub const END_MARK: &[u8] = b"\\.";

/// What ends a member and is no row.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Footer {
    None,
    /// `skip.footer.line.count`: the last records that are not empty rows, whatever they hold.
    Counted(usize),
    /// The same as stock Hive counts it, with the empty rows.
    CountedLines(usize),
    /// A last record `(2 rows affected)` with an empty line above it, if the member has one.
    RowCount,
    /// Counted records, of which one may be `(2 rows affected)`.
    CountedWithRowCount(usize),
    /// A last line `\.`, if the member has one.
    EndMark,
}

/// The records that are surely above the footer.
pub struct Released {
    pub text_length: usize,
    /// How many rows the footer says that there are.
    pub claimed_rows: Option<u64>,
}

impl Footer {
    /// For records that more text follows.
    pub fn release_some(self, block: Block) -> Released {
        let first_held = match self {
            // The empty line above a row count goes with it, so the record above that line waits too.
            Self::RowCount => last_filled(block, 2),
            _ => self.first_counted(block),
        };
        Released { text_length: block.index.start_of(first_held), claimed_rows: None }
    }

    /// For records that reach to the member's end.
    pub fn release_last(self, block: Block) -> Released {
        let row_count = match self {
            Self::RowCount => find_row_count(block, 1),
            Self::CountedWithRowCount(count) => find_row_count(block, count),
            _ => None,
        };
        let first_dropped = match &row_count {
            Some(row_count) if self == Self::RowCount => with_empty_line_above(block, row_count.record),
            _ => self.first_counted(block),
        };
        Released { text_length: block.index.start_of(first_dropped), claimed_rows: row_count.map(|found| found.rows) }
    }

    /// The number of the first record that a count would drop if the member ended here.
    fn first_counted(self, block: Block) -> usize {
        let records = block.index.records.len();
        match self {
            Self::None | Self::RowCount => records,
            Self::EndMark => end_mark(block).unwrap_or(records),
            Self::Counted(count) | Self::CountedWithRowCount(count) => last_filled(block, count),
            Self::CountedLines(count) => records.saturating_sub(count),
        }
    }
}

/// The number of the `count`th record from the end, empty rows aside. Zero if there are fewer.
fn last_filled(block: Block, count: usize) -> usize {
    block.filled().rev().nth(count - 1).map_or(0, |(number, _)| number)
}

fn end_mark(block: Block) -> Option<usize> {
    block.filled().next_back().filter(|&(_, last)| block.text_of(last) == END_MARK).map(|(number, _)| number)
}

struct RowCount {
    record: usize,
    rows: u64,
}

fn find_row_count(block: Block, among_last: usize) -> Option<RowCount> {
    let mut last = block.filled().rev().take(among_last);
    last.find_map(|(number, record)| Some(RowCount { record: number, rows: rows_affected(block.text_of(record))? }))
}

/// In a table of one column an empty line is a row, so sqlcmd's own must go, and only that one.
fn with_empty_line_above(block: Block, number: usize) -> usize {
    match number.checked_sub(1) {
        Some(above) if block.text_of(block.index.records[above]).is_empty() => above,
        _ => number,
    }
}

/// The number in a line such as `(2 rows affected)`.
pub fn rows_affected(line: &[u8]) -> Option<u64> {
    let line = std::str::from_utf8(trim_spaces(line)).ok()?;
    match line.strip_prefix('(')?.strip_suffix(" affected)")?.split_once(' ')? {
        (count, "row" | "rows" | "row(s)") => count.parse().ok(),
        _ => None,
    }
}
