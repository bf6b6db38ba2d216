//! A table, and which of its columns are wanted.

use crate::batch::{Lanes, View};
use crate::table::Table;
use crate::values::print;
use std::sync::Arc;

/// The size of Hive's own batches.
const MOST_ROWS: usize = 1024;
/// A wide table gets fewer rows, so that a batch stays in the processor's cache.
const MOST_CELLS: usize = 128 << 10;
const LEAST_ROWS: usize = 16;

pub struct Query {
    pub table: Table,
    pub lanes: Lanes,
    /// The most rows in a batch.
    pub capacity: usize,
}

impl Query {
    pub fn new(table: Table, is_selected: impl Fn(usize) -> bool) -> Arc<Self> {
        Self::in_batches_of(MOST_ROWS, table, is_selected)
    }

    pub fn in_batches_of(most_rows: usize, table: Table, is_selected: impl Fn(usize) -> bool) -> Arc<Self> {
        let lanes = Lanes::new(&table.columns, is_selected);
        let capacity = (MOST_CELLS / table.columns.len().max(lanes.count)).max(LEAST_ROWS).min(most_rows);
        Arc::new(Self { table, lanes, capacity })
    }

    /// A row's selected values as Hive would print them.
    pub fn printed_row(&self, view: &View, row: usize) -> Vec<Option<Vec<u8>>> {
        let selected = self
            .table
            .columns
            .iter()
            .zip(&self.lanes.of_column)
            .filter_map(|(column, lane)| Some((&column.kind, (*lane)?)));
        selected.map(|(kind, lane)| view.cell(kind, lane, row).map(|cell| print::printed(kind, cell, view))).collect()
    }
}
