//! What a bad row's message says, and the two columns that show it.

use super::query::Query;
use crate::batch::Batch;
use crate::error::{Error, printable};
use crate::format::{Edge, Layout, Problem, Sorted};
use crate::property::catalog::OnError;
use crate::schema::{Role, Type};
use crate::text::{Locator, Record, Records};

pub struct BadRows<'a> {
    pub query: &'a Query,
    pub layout: &'a dyn Layout,
    pub records: &'a Records,
    pub locator: Locator<'a>,
}

/// A, B and so on to Z, and then AA.
fn column_letters(number: usize) -> String {
    let before = if number < 26 { String::new() } else { column_letters(number / 26 - 1) };
    format!("{before}{}", char::from(b'A' + (number % 26) as u8))
}

impl BadRows<'_> {
    /// Rows must be asked about in their order.
    pub fn error(&mut self, record: Record, problem: &Problem) -> Error {
        let table = &self.query.table;
        let block = self.records.block();
        let span = block.index.span(record);
        let edge = if span.start == 0 && self.records.is_first_block() {
            Edge::First
        } else if self.records.is_end(span.end) {
            Edge::Last
        } else {
            Edge::Inner
        };
        let explanation = self.layout.explain(block, record, problem, edge, self.records.charset());
        let mut place = self.locator.place(span.start);
        if let Some((cell, row)) = explanation.cell.zip(self.locator.line(span.start)) {
            place += &format!(", cell {}{row}", column_letters(cell));
        }
        if let Some(column) = explanation.column {
            place += ", column ";
            place += &printable(&table.columns[column].name);
        }
        let policy =
            if table.on_error == OnError::Fail { " To keep or skip bad rows, set decant.on.error." } else { "" };
        Error::data(explanation.cause + "." + policy).at(place)
    }

    /// Fills `decant_error` and `decant_raw` for the rows that are kept.
    pub fn mark(&mut self, sorted: &Sorted, batch: &mut Batch) {
        let query = self.query;
        let block = self.records.block();
        let lanes_of = |role| {
            let columns = query.table.columns.iter().zip(&query.lanes.of_column);
            columns.filter(|(column, _)| column.role == role).filter_map(|(_, lane)| *lane).collect::<Vec<_>>()
        };
        let error_lanes = lanes_of(Role::Error);
        let raw_lanes = lanes_of(Role::Raw);
        let mut put = |lanes: &[usize], row, text: &str| {
            for &lane in lanes {
                let mut sink = batch.sink(block.text, lane, &Type::String);
                sink.lane.put(row, sink.store.bytes(text.as_bytes()));
            }
        };
        for (row, problem) in sorted.problems.iter() {
            let record = sorted.rows[row];
            if !error_lanes.is_empty() {
                put(&error_lanes, row, &self.error(record, problem).to_string());
            }
            if !raw_lanes.is_empty() {
                put(&raw_lanes, row, &String::from_utf8_lossy(&self.layout.text_of(block, record)));
            }
        }
    }
}
