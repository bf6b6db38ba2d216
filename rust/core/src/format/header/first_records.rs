//! The records at a member's start among which its header is looked for.
//!
//! Each split of a member reads them for itself, with however much text happens to be in hand. They must all come to
//! the same answer, so where these records end depends only on what they hold.

use super::columns::NamedColumns;
use crate::error::Result as Checked;
use crate::format::fields::Notation;
use crate::record::{Block, Excerpt, Index, Stop, scan};
use std::sync::Arc;

/// How many records a header may be among, empty rows aside.
pub const HEADER_SEARCH: usize = 20;
/// How many data records vote on the width.
pub const WIDTH_SAMPLE: usize = 20;
/// Past this, a head takes only the records that it cannot do without.
const LONGEST_HEAD: usize = 4 << 20;
/// Spreadsheets can save a million empty rows.
const MOST_EMPTY_ROWS: usize = 1 << 16;

pub struct FirstRecords<'a> {
    pub notation: Arc<dyn Notation>,
    text: &'a [u8],
    index: Index,
    /// How much of the text was looked at.
    pub extent: usize,
}

/// The text ends too early to tell. It holds the bytes of the index so far.
pub struct NeedsMore(pub usize);

impl NeedsMore {
    /// Asks for more, unless the head has grown too large.
    pub fn ask<T>(&self, table: &NamedColumns, held: Excerpt) -> Checked<Option<T>> {
        table.options.check_held(held.bytes.len() + self.0, "header").map(|()| None)
    }
}

impl<'a> FirstRecords<'a> {
    /// `counted` records are dropped whatever they hold, so the search goes on past them.
    pub fn read(
        table: &NamedColumns,
        text: Excerpt<'a>,
        notation: Arc<dyn Notation>,
        counted: usize,
    ) -> Result<Self, NeedsMore> {
        let (index, extent) = index_head(table, text, &*notation, counted)?;
        Ok(Self { notation, text: text.bytes, index, extent })
    }

    pub fn block(&self) -> Block<'_> {
        Block { text: self.text, index: &self.index }
    }

    /// After a flood of empty rows the footer is out of sight.
    pub fn may_hold_footer(&self, counted: usize) -> bool {
        self.index.records.len() < MOST_EMPTY_ROWS + counted
    }
}

/// Indexes the head, and tells how much of the text decided where it ends.
fn index_head(
    table: &NamedColumns,
    text: Excerpt,
    notation: &dyn Notation,
    counted: usize,
) -> Result<(Index, usize), NeedsMore> {
    let syntax = notation.syntax();
    let max_record = table.options.max_record;
    let mut index = Index::default();
    let mut limit = counted + HEADER_SEARCH + WIDTH_SAMPLE + table.options.footer_count;
    loop {
        scan(syntax, text, limit, &mut index);
        index.drop_comments();
        let end = find_end(table, notation, Block { text: text.bytes, index: &index }, counted);
        let may_end_soon = text.bytes.len() - index.consumed <= max_record + syntax.lookahead();
        match (end, index.stop) {
            (Some(End::Enough(count)), _) => {
                index.keep_first(count);
                let extent = index.consumed;
                return Ok((index, extent));
            }
            // The reader refuses that record, if this separator turns out to be the one.
            (Some(End::TooLong(number)), _) => index.keep_first(number),
            (None, Stop::Limit) => {
                limit *= 4;
                continue;
            }
            (None, Stop::Exhausted) if !text.reaches_end && may_end_soon => return Err(NeedsMore(index.memory())),
            (None, _) => {}
        }
        let extent = text.bytes.len().min(index.consumed + max_record);
        return Ok((index, extent));
    }
}

enum End {
    /// After so many records.
    Enough(usize),
    /// Before the record with this number.
    TooLong(usize),
}

fn find_end(table: &NamedColumns, notation: &dyn Notation, block: Block, counted: usize) -> Option<End> {
    let footer = table.options.footer_count;
    let mut filled = 0;
    let mut wanted = 0;
    for (number, &record) in block.index.records.iter().enumerate() {
        let span = block.index.span(record);
        if span.len() > table.options.max_record {
            return Some(End::TooLong(number));
        }
        let Some(before) = number.checked_sub(counted) else { continue };
        filled += usize::from(!block.is_empty_row(record));
        wanted += usize::from(!block.is_empty_row(record) && table.takes(notation, block, record));
        // A header and one data record that is not the footer.
        let is_long_enough = span.end > LONGEST_HEAD && filled >= 2 + footer;
        if wanted == HEADER_SEARCH + WIDTH_SAMPLE + footer || is_long_enough || before + 1 - filled == MOST_EMPTY_ROWS {
            return Some(End::Enough(number + 1));
        }
    }
    None
}
