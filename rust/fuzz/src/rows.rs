//! Reads and writes tables in memory.

use crate::host::{Latin1, source};
use decant_core::batch::View;
use decant_core::error::Result;
use decant_core::export::Writer;
use decant_core::scan::{self, Part, Query, Reader};
use decant_core::schema::parse_columns;
use decant_core::table::{Definition, Table};
use std::sync::Arc;

pub type Rows = Vec<Vec<Option<Vec<u8>>>>;

/// That of the encrypted seeds.
const PASSWORD: &str = "open-sesame";

pub fn table(columns: &str, properties: &[(&str, &str)]) -> Result<Table> {
    let properties = properties.iter().map(|&(key, value)| (key.to_owned(), value.to_owned())).collect();
    let mut table = Table::new(&Definition::new(parse_columns(columns)?, properties, Arc::new(Latin1)))?;
    table.unwrapping.password = Some(PASSWORD.into());
    Ok(table)
}

/// Gives the number of rows.
fn scan(query: &Arc<Query>, file: &[u8], part: Part, mut take: impl FnMut(&View) -> Result<()>) -> Result<u64> {
    let mut reader = Reader::open(query.clone(), source(file), "data", part)?;
    while let Some(view) = reader.next_batch()? {
        take(&view)?;
    }
    Ok(reader.counts().rows)
}

pub fn count(table: &Table, file: &[u8]) -> Result<u64> {
    scan(&Query::new(table.clone(), |_| false), file, Part::default(), |_| Ok(()))
}

pub fn read(table: &Table, file: &[u8], parts: impl IntoIterator<Item = Part>) -> Result<Rows> {
    let query = Query::new(table.clone(), |_| true);
    let mut rows = Rows::new();
    for part in parts {
        scan(&query, file, part, |view| {
            rows.extend((0..view.rows).map(|row| query.printed_row(view, row)));
            Ok(())
        })?;
    }
    Ok(rows)
}

pub fn plan(table: &Table, file: &[u8], size: u64) -> Result<Vec<Part>> {
    Ok(scan::plan(source(file), "data", table, size)?.into_iter().map(|split| split.part).collect())
}

/// What `INSERT INTO table SELECT * FROM table` writes.
pub fn copy(table: &Table, file: &[u8]) -> Result<Vec<u8>> {
    let mut writer = Writer::new(table.clone(), "part")?;
    let mut written = Vec::new();
    let query = Query::new(table.clone(), |column| writer.lanes.of_column[column].is_some());
    scan(&query, file, Part::default(), |view| writer.write(view).map(|bytes| written.extend(bytes)))?;
    Ok([written, writer.finish()?].concat())
}
