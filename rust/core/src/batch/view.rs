//! A filled batch, to read from.

use super::lanes::{Cell, cells_in};
use crate::schema::Type;

#[derive(Clone, Copy)]
pub struct View<'a> {
    pub rows: usize,
    /// The length of a lane.
    pub stride: usize,
    pub cells: &'a [i64],
    pub nulls: &'a [u8],
    /// The batch's bytes are `text` and then `extra`.
    pub text: &'a [u8],
    pub extra: &'a [u8],
    pub tape: &'a [i64],
}

impl<'a> View<'a> {
    #[inline(always)]
    pub fn cell(&self, kind: &Type, lane: usize, row: usize) -> Cell {
        let at = lane * self.stride + row;
        let second = || if cells_in(kind) > 1 { self.cells[at + self.stride] } else { 0 };
        (self.nulls[at] == 0).then(|| [self.cells[at], second()])
    }

    #[inline(always)]
    pub fn bytes(&self, cell: i64) -> &'a [u8] {
        let start = (cell >> 32) as usize;
        let length = cell as u32 as usize;
        match start.checked_sub(self.text.len()) {
            Some(start) => &self.extra[start..][..length],
            None => &self.text[start..][..length],
        }
    }
}

/// Walks a nested value on the tape.
pub struct Tape<'a> {
    cells: &'a [i64],
    at: usize,
}

impl<'a> Tape<'a> {
    pub fn new(view: &View<'a>, cell: i64) -> Self {
        Self { cells: view.tape, at: cell as usize }
    }

    /// A size or a tag.
    pub fn number(&mut self) -> usize {
        self.at += 1;
        self.cells[self.at - 1] as usize
    }

    /// The next item. A nested one has no cells: its own items come next.
    pub fn item(&mut self, kind: &Type) -> Cell {
        if self.number() == 0 {
            return None;
        }
        let mut cells = [0; 2];
        if !kind.is_nested() {
            cells[..cells_in(kind)].fill_with(|| self.number() as i64);
        }
        Some(cells)
    }
}
