//! The stream in which a sheet's cells go from their reader to the format `sheet`.
//!
//! Its marks are bytes that UTF-8 never uses, so a text cell needs no quote and no escape, and is used where it lies.
//! Any other cell starts with the tag of its kind. The row `1`, nothing, `a,b` is
//! `NUMBER 1 CELL_END CELL_END a,b ROW_END`.

use super::failure::damaged;
use super::value::Value;
use crate::error::{Error, Result};
use std::io::{self, Read};

pub use super::value::{BOOLEAN, EMPTY_TEXT, ERROR, LONG_FRACTION, MOMENT, NUMBER, TIME, as_shown};

/// Between two cells.
pub const CELL_END: u8 = 0xff;
pub const ROW_END: u8 = 0xfe;

/// In Excel.
const MOST_ROWS: u32 = 1 << 20;
pub(super) const MOST_COLUMNS: u32 = 1 << 14;
/// About how many bytes are made at a time.
const PIECE: usize = 64 << 10;

/// A row and a column, from 0.
pub type Place = (u32, u32);

/// Takes a sheet's cells in their order.
#[derive(Default)]
pub(super) struct Cells {
    pub stream: Vec<u8>,
    /// The first place that is still free.
    next: Place,
}

/// A state of [`Cells`] to go back to.
pub(super) struct Bookmark(usize, Place);

impl Cells {
    #[inline(always)]
    pub fn put(&mut self, place: Place, value: Value) -> Result<()> {
        self.move_to(place)?;
        value.push(&mut self.stream);
        Ok(())
    }

    /// For the formats that have no more rows than Excel.
    #[inline(always)]
    pub fn put_within_excel(&mut self, place @ (row, _): Place, value: Value) -> Result<()> {
        if row >= MOST_ROWS {
            return Err(beyond_the_sheet());
        }
        self.put(place, value)
    }

    /// The cell's bytes are to follow.
    #[inline(always)]
    pub fn move_to(&mut self, (row, column): Place) -> Result<()> {
        if column >= MOST_COLUMNS {
            return Err(beyond_the_sheet());
        }
        if (row, column) < self.next {
            return Err(damaged("its cells are out of order"));
        }
        self.end_rows_before(row);
        match column - self.next.1.saturating_sub(1) {
            1 => self.stream.push(CELL_END),
            count => self.stream.resize(self.stream.len() + count as usize, CELL_END),
        }
        self.next.1 = column + 1;
        Ok(())
    }

    #[inline(always)]
    pub fn end_rows_before(&mut self, row: u32) {
        if self.next.0 < row {
            self.stream.resize(self.stream.len() + (row - self.next.0) as usize, ROW_END);
            self.next = (row, 0);
        }
    }

    /// Crosses a gap of millions of rows a piece at a time. True once a cell can be put in this row.
    pub fn approach(&mut self, row: u32) -> bool {
        let near = row.min(self.next.0.saturating_add(PIECE as u32));
        self.end_rows_before(near);
        near == row
    }

    pub fn end(&mut self) {
        if self.next.1 > 0 {
            self.stream.push(ROW_END);
            self.next.1 = 0;
        }
    }

    pub fn bookmark(&self) -> Bookmark {
        Bookmark(self.stream.len(), self.next)
    }

    pub fn go_back(&mut self, Bookmark(length, next): Bookmark) {
        self.stream.truncate(length);
        self.next = next;
    }
}

pub(super) fn beyond_the_sheet() -> Error {
    damaged("a cell lies beyond the largest sheet")
}

/// A sheet's stream. `next_cell` puts a cell or a few, and gives false at the sheet's end.
pub(super) fn stream_of(next_cell: impl FnMut(&mut Cells) -> Result<bool>) -> impl Read {
    CellStream { next_cell, cells: Cells::default(), given: 0, has_ended: false }
}

struct CellStream<F> {
    next_cell: F,
    cells: Cells,
    given: usize,
    has_ended: bool,
}

impl<F: FnMut(&mut Cells) -> Result<bool>> Read for CellStream<F> {
    fn read(&mut self, out: &mut [u8]) -> io::Result<usize> {
        if self.given == self.cells.stream.len() {
            self.cells.stream.clear();
            self.given = 0;
            while self.cells.stream.len() < PIECE && !self.has_ended {
                self.has_ended = !(self.next_cell)(&mut self.cells)?;
                if self.has_ended {
                    self.cells.end();
                }
            }
        }
        let count = (&self.cells.stream[self.given..]).read(out)?;
        self.given += count;
        Ok(count)
    }
}
