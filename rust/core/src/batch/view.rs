//! A filled batch, to read from.

use super::lanes::{Cell, cells_in, points_to_bytes};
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

/// A value that is not nested, apart from where its batch keeps it. Two are equal if they print alike.
#[derive(PartialEq, Eq, Hash)]
pub enum Scalar<'a> {
    Bytes(&'a [u8]),
    Cells([i64; 2]),
}

impl<'a> View<'a> {
    #[inline]
    pub fn scalar(&self, kind: &Type, cell: [i64; 2]) -> Scalar<'a> {
        match kind {
            Type::Char(_) => {
                let text = self.bytes(cell[0]);
                Scalar::Bytes(&text[..text.iter().rposition(|&byte| byte != b' ').map_or(0, |last| last + 1)])
            }
            Type::Float | Type::Double if f64::from_bits(cell[0] as u64).is_nan() => Scalar::Bytes(b"NaN"),
            _ if points_to_bytes(kind) => Scalar::Bytes(self.bytes(cell[0])),
            _ => Scalar::Cells(cell),
        }
    }
}

/// Walks a nested value on the tape.
pub struct Tape<'a> {
    pub view: View<'a>,
    at: usize,
}

impl<'a> Tape<'a> {
    pub fn new(view: &View<'a>, cell: i64) -> Self {
        Self { view: *view, at: cell as usize }
    }

    /// A size or a tag.
    #[inline]
    pub fn number(&mut self) -> usize {
        self.at += 1;
        self.view.tape[self.at - 1] as usize
    }

    /// The next item. A nested one has no cells: its own items come next.
    #[inline]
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
