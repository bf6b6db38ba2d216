//! What a bad row's message says, and the two columns that show it.

use super::carrying::Carrying;
use super::query::Query;
use crate::batch::Batch;
use crate::check::cures::{COUNT_ABOVE, COUNT_BELOW, MATCH_TRAILER};
use crate::check::list::NOTHING_ABOVE;
use crate::check::{Breach, Severity, fit};
use crate::error::{Error, printable};
use crate::format::{Explanation, Layout, Picked, Problem};
use crate::property::catalog::OnError;
use crate::record::{Locator, Record, RecordStream};
use crate::schema::{Role, Type};

pub struct BadRows<'a> {
    pub query: &'a Query,
    pub layout: &'a dyn Layout,
    pub records: &'a RecordStream,
    pub carrying: &'a [Carrying],
    pub locator: Locator<'a>,
}

impl BadRows<'_> {
    /// Rows must be asked about in their order.
    pub fn error(&mut self, record: Record, problem: &Problem) -> Error {
        let table = &self.query.table;
        let block = self.records.block();
        let start = block.index.span(record).start;
        let Explanation { mut breach, column, field } = self.explain(record, problem);
        let mut place = self.locator.place(start);
        if let Some(name) =
            field.zip(self.locator.line(start)).and_then(|(field, line)| self.layout.name_of_field(field, line))
        {
            place = format!("{place}, {name}");
        }
        if let Some(column) = column.map(|column| &table.columns[column]) {
            place = format!("{place}, column {}", printable(&column.name));
            breach = breach.in_column(&column.name);
        }
        if breach.check.severity == Severity::BadRow {
            if *breach.check != NOTHING_ABOVE {
                breach = self.with_edge_cures(breach, record);
            }
            if table.on_error == OnError::Fail {
                breach = breach.remark("To keep or skip bad rows, set decant.on.error.");
            }
        }
        fit(breach.into(), &table.properties).at(place)
    }

    fn explain(&self, record: Record, problem: &Problem) -> Explanation {
        let block = self.records.block();
        if let Problem::Value { column, flaw } = problem
            && let Some(carrying) = self.carrying.iter().find(|carrying| carrying.of.column == *column)
            && let Some(breach) = carrying.explain(&self.query.table, self.layout, block, record, flaw)
        {
            return Explanation { breach, column: Some(*column), field: None };
        }
        self.layout.explain(block, record, problem)
    }

    /// A member's first or last row may be no row. A count drops whatever stands there, so it is not offered for a
    /// record that starts like a row or spans lines.
    fn with_edge_cures(&self, breach: Breach, record: Record) -> Breach {
        let (block, options, framing) = (self.records.block(), &self.query.table.options, self.layout.framing());
        let span = block.index.span(record);
        let spans_lines =
            framing.syntax.find_end(block.text_of(record)).is_some() && framing.syntax.record_length.is_none();
        if spans_lines || record.is_malformed {
            return breach;
        }
        let may_count = || !self.layout.starts_like_row(block, record);
        if span.start == 0 && self.records.is_first_block() {
            return breach.offer_each(&COUNT_ABOVE, may_count().then(|| [(framing.header_count + 1).to_string()]));
        }
        if !self.records.is_end(span.end) {
            return breach;
        }
        let text = String::from_utf8_lossy(&self.layout.text_of(block, record)).into_owned();
        let label =
            text.split(|character: char| !character.is_alphabetic() && character != ' ').next().unwrap_or_default();
        let may_match = options.footer_count == 0 && !label.trim().is_empty();
        breach
            .offer_each(&MATCH_TRAILER, may_match.then(|| [format!("^{}", label.trim_end())]))
            .offer_each(&COUNT_BELOW, may_count().then(|| [(options.footer_count + 1).to_string()]))
    }

    /// Fills `decant_error` and `decant_raw` for the rows that are kept.
    pub fn mark(&mut self, picked: &Picked, batch: &mut Batch) {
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
        for (row, problem) in picked.problems.iter() {
            let record = picked.rows[row];
            if !error_lanes.is_empty() {
                put(&error_lanes, row, &self.error(record, problem).to_string());
            }
            if !raw_lanes.is_empty() {
                put(&raw_lanes, row, &String::from_utf8_lossy(&self.layout.text_of(block, record)));
            }
        }
    }
}
