//! Under `decant.on.error=reject`: proves a file whole, or makes the one row that stands for it.

use super::part::Part;
use super::query::Query;
use super::reader::Reader;
use crate::batch::Batch;
use crate::error::{Error, ErrorKind, Result};
use crate::host::{SharedSource, Source};
use crate::schema::Role;
use crate::table::Table;

/// The first fault of the file itself. It depends neither on the query nor on the part, so all tasks find the same.
pub fn fault_of(table: &Table, source: SharedSource, path: &str) -> Result<Option<Error>> {
    let read_all = || {
        let query = Query::new(table.clone(), |_| false);
        let mut reader = Reader::open(query, Box::new(AllMembers(source.clone())), path, Part::default())?;
        while reader.next_batch()?.is_some() {}
        Ok(())
    };
    match read_all() {
        Ok(()) => Ok(None),
        Err(error @ Error { kind: ErrorKind::Usage | ErrorKind::Host | ErrorKind::Internal, .. }) => Err(error),
        Err(fault) => Ok(Some(fault)),
    }
}

pub fn row_of(fault: &Error, query: &Query, path: &str) -> Batch {
    let mut batch = Batch::default();
    batch.start(1, query.lanes.count);
    for (column, lane) in query.table.columns.iter().zip(&query.lanes.of_column) {
        let Some(lane) = *lane else { continue };
        let text = match column.role {
            Role::File => Some(path.to_owned()),
            Role::Error => Some(fault.to_string()),
            _ => None,
        };
        let mut sink = batch.sink(b"", lane, &column.kind);
        sink.lane.fill(text.and_then(|text| sink.store.bytes(text.as_bytes())));
    }
    batch
}

/// A file without the query's condition on its members.
struct AllMembers(SharedSource);

impl Source for AllMembers {
    fn size(&self) -> u64 {
        self.0.size()
    }

    fn read_at(&mut self, offset: u64, buffer: &mut [u8]) -> Result<()> {
        self.0.read_at(offset, buffer)
    }

    fn confirm_unchanged(&mut self) -> Result<()> {
        self.0.confirm_unchanged()
    }

    fn heed_cancel(&mut self) -> Result<()> {
        self.0.heed_cancel()
    }
}
