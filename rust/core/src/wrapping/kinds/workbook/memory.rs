//! Counts what a workbook makes us hold, before it is allocated.

use crate::budget::{Need, Reservation};
use crate::error::Result;
use crate::wrapping::row::Allowance;
use std::cell::{Cell, RefCell};

/// An entry of a map, or a string's own allocation, besides the text.
const ITEM_BYTES: usize = 160;
/// The budget has a lock, so it is asked in steps.
const STEP: u64 = 64 << 10;
/// A piece of text stands in the parser, in the cell's value, and twice in a stream that has just doubled.
const COPIES_OF_A_PIECE: usize = 6;

/// One share of the budget for all of a workbook, which is given back at its end.
pub struct Memory<'a> {
    pub allowance: &'a Allowance<'a>,
    share: RefCell<Reservation>,
    held: Cell<u64>,
    expected: Cell<u64>,
    longest_piece: Cell<usize>,
}

impl<'a> Memory<'a> {
    pub fn new(allowance: &'a Allowance<'a>) -> Self {
        let (held, expected, longest_piece) = Default::default();
        Self { allowance, share: RefCell::default(), held, expected, longest_piece }
    }

    /// Runs a step that takes up to about so many bytes. If it must wait for the budget, it waits once, for all.
    pub fn expecting<T>(&self, bytes: u64, step: impl FnOnce() -> Result<T>) -> Result<T> {
        self.expected.set(self.held.get().saturating_add(bytes));
        let outcome = step();
        self.expected.set(0);
        self.share.borrow_mut().shrink_to(self.held.get().next_multiple_of(STEP));
        outcome
    }

    pub fn add(&self, bytes: usize) -> Result<()> {
        self.held.update(|held| held.saturating_add(bytes as u64));
        let now = self.held.get().checked_next_multiple_of(STEP).unwrap_or(u64::MAX);
        self.allowance.grow(&mut self.share.borrow_mut(), Need { now, expected: self.expected.get() }, "workbook")
    }

    /// Counts an item of a list or a map, with these texts.
    pub fn add_item(&self, texts: &[&str]) -> Result<()> {
        self.add(texts.iter().map(|text| ITEM_BYTES + text.len()).sum())
    }

    /// Makes room for a tag, a record or a cell's text of this length, which is held only for a moment.
    #[inline]
    pub fn fit_piece(&self, length: usize) -> Result<()> {
        if length <= self.longest_piece.get() {
            return Ok(());
        }
        let more = length - self.longest_piece.replace(length);
        self.add(more.saturating_mul(COPIES_OF_A_PIECE))
    }

    #[inline]
    pub fn extend<T: Copy>(&self, list: &mut Vec<T>, items: &[T]) -> Result<()> {
        if list.capacity() - list.len() < items.len() {
            // Doubling would count up to twice what is used.
            let more = items.len().max(list.len() / 16).max(64);
            self.add((list.len() + more - list.capacity()) * size_of::<T>())?;
            list.reserve_exact(more);
        }
        list.extend_from_slice(items);
        Ok(())
    }

    /// Drops a list that `extend` has made.
    pub fn release<T>(&self, list: Vec<T>) {
        self.held.update(|held| held.saturating_sub((list.capacity() * size_of::<T>()) as u64));
    }

    /// Counts bytes that have been read or made, and heeds a cancel.
    pub fn count_work(&self, bytes: usize) -> Result<()> {
        self.allowance.work.count(bytes)
    }
}
