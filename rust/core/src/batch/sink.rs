//! A batch as it is filled, a column at a time.

use super::lanes::{Cell, cells_in, span};
use super::view::View;
use crate::schema::Type;

#[derive(Default)]
pub struct Batch {
    rows: usize,
    cells: Vec<i64>,
    nulls: Vec<u8>,
    pub overflow: Overflow,
}

/// What does not fit in a cell.
#[derive(Default)]
pub struct Overflow {
    /// Bytes that the text does not hold as they are. Their offsets continue after the text's.
    pub bytes: Vec<u8>,
    pub tape: Vec<i64>,
}

/// Where one column's values go.
pub struct Sink<'a> {
    pub lane: Lane<'a>,
    pub store: Store<'a>,
}

pub struct Lane<'a> {
    /// A cell for each row, and for a timestamp then one more for each.
    pub cells: &'a mut [i64],
    nulls: &'a mut [u8],
}

/// Makes cells that point into the text that the rows were read from, or into the overflow.
pub struct Store<'a> {
    pub text: &'a [u8],
    pub overflow: &'a mut Overflow,
}

impl Batch {
    /// Makes room for these rows. No cell is NULL yet, and each must be filled.
    pub fn start(&mut self, rows: usize, lanes: usize) {
        self.rows = rows;
        self.cells.resize(lanes * rows, 0);
        self.nulls.clear();
        self.nulls.resize(lanes * rows, 0);
        self.overflow.clear();
    }

    pub fn rows(&self) -> usize {
        self.rows
    }

    pub fn sink<'a>(&'a mut self, text: &'a [u8], lane: usize, kind: &Type) -> Sink<'a> {
        let start = lane * self.rows;
        let cells = &mut self.cells[start..][..cells_in(kind) * self.rows];
        let nulls = &mut self.nulls[start..][..self.rows];
        Sink { lane: Lane { cells, nulls }, store: Store { text, overflow: &mut self.overflow } }
    }

    pub fn view<'a>(&'a self, text: &'a [u8]) -> View<'a> {
        View { rows: self.rows, stride: self.rows, cells: &self.cells, nulls: &self.nulls, ..self.overflow.view(text) }
    }
}

impl Overflow {
    pub fn clear(&mut self) {
        self.bytes.clear();
        self.tape.clear();
    }

    /// A view without rows, to resolve single cells by.
    pub fn view<'a>(&'a self, text: &'a [u8]) -> View<'a> {
        View { rows: 0, stride: 0, cells: &[], nulls: &[], text, extra: &self.bytes, tape: &self.tape }
    }
}

impl Lane<'_> {
    #[inline]
    pub fn put(&mut self, row: usize, cell: Cell) {
        let [first, second] = cell.unwrap_or_default();
        self.cells[row] = first;
        self.nulls[row] = cell.is_none().into();
        if let Some(nanos) = self.cells.get_mut(self.nulls.len() + row) {
            *nanos = second;
        }
    }

    pub fn fill(&mut self, cell: Cell) {
        (0..self.nulls.len()).for_each(|row| self.put(row, cell));
    }
}

impl Store<'_> {
    /// A cell for these bytes, which are copied only if they are not part of the text.
    #[inline]
    pub fn bytes(&mut self, bytes: &[u8]) -> Cell {
        if self.text.as_ptr_range().contains(&bytes.as_ptr()) {
            return Some([span(bytes.as_ptr().addr() - self.text.as_ptr().addr(), bytes.len()), 0]);
        }
        self.written(|out| out.extend_from_slice(bytes))
    }

    /// A cell for whatever `write` appends.
    pub fn written(&mut self, write: impl FnOnce(&mut Vec<u8>)) -> Cell {
        let start = self.overflow.bytes.len();
        write(&mut self.overflow.bytes);
        Some([span(self.text.len() + start, self.overflow.bytes.len() - start), 0])
    }

    /// Puts an item that is not nested on the tape.
    pub fn push_item(&mut self, kind: &Type, cell: Cell) {
        let tape = &mut self.overflow.tape;
        tape.push(cell.is_some().into());
        if let Some(cells) = cell {
            tape.extend_from_slice(&cells[..cells_in(kind)]);
        }
    }
}
