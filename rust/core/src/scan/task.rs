//! What one task gives of one file: the rows of its part, unless the table rejects the file.

use super::counts::Counts;
use super::part::Part;
use super::query::Query;
use super::reader::Reader;
use super::rejection::{fault_of, row_of};
use crate::batch::{Batch, View};
use crate::error::Result;
use crate::host::{SharedSource, Source};
use crate::property::catalog::OnError;
use std::sync::Arc;

pub struct TaskReader {
    pub query: Arc<Query>,
    rows: Rows,
}

enum Rows {
    OfPart(Box<Reader>),
    Rejected { row: Batch, is_due: bool, counts: Counts },
}

impl TaskReader {
    pub fn open(query: Arc<Query>, mut source: Box<dyn Source>, path: &str, part: Part) -> Result<Self> {
        if query.table.on_error == OnError::Reject {
            let shared = SharedSource::new(source);
            if let Some(fault) = fault_of(&query.table, shared.clone(), path)? {
                let is_due = !part.follows_another;
                let counts = Counts { rows: is_due.into(), bad_rows: is_due.into(), ..Counts::default() };
                return Ok(Self { rows: Rows::Rejected { row: row_of(&fault, &query, path), is_due, counts }, query });
            }
            source = Box::new(shared);
        }
        Ok(Self { rows: Rows::OfPart(Reader::open(query.clone(), source, path, part)?.into()), query })
    }

    /// `None` at the end.
    pub fn next_batch(&mut self) -> Result<Option<View<'_>>> {
        match &mut self.rows {
            Rows::OfPart(reader) => reader.next_batch(),
            Rows::Rejected { row, is_due, .. } => Ok(std::mem::take(is_due).then(|| row.view(b""))),
        }
    }

    pub fn counts(&self) -> Counts {
        match &self.rows {
            Rows::OfPart(reader) => reader.counts(),
            Rows::Rejected { counts, .. } => *counts,
        }
    }
}
