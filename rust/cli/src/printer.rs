//! Prints rows for people.

use crate::terminal::Grid;
use decant_core::batch::View;
use decant_core::error::printable;
use decant_core::scan::Query;
use std::io::{self, Write};

/// A row's selected values as Hive would print them.
pub fn printed_row(query: &Query, view: &View, row: usize) -> Vec<Option<String>> {
    let text = |value: Vec<u8>| {
        String::from_utf8(value).unwrap_or_else(|invalid| String::from_utf8_lossy(invalid.as_bytes()).into())
    };
    query.printed_row(view, row).into_iter().map(|value| value.map(text)).collect()
}

pub fn printable_cell(value: &Option<String>) -> String {
    value.as_deref().map_or_else(|| "NULL".into(), printable)
}

/// The first batch sets the widths, and other columns start a new table.
#[derive(Default)]
pub struct Printer {
    names: Vec<String>,
    grid: Option<Grid>,
}

impl Printer {
    pub fn write(&mut self, query: &Query, view: &View, most_rows: usize, out: &mut dyn Write) -> io::Result<()> {
        let rows: Vec<Vec<_>> = (0..view.rows.min(most_rows))
            .map(|row| printed_row(query, view, row).iter().map(printable_cell).collect())
            .collect();
        let columns = &query.table.columns;
        let names: Vec<_> = columns.iter().map(|column| printable(&column.name)).collect();
        match &self.grid {
            Some(grid) if self.names == names => return rows.iter().try_for_each(|row| grid.write_row(row, out)),
            Some(_) => writeln!(out)?,
            None => {}
        }
        self.grid =
            Some(Grid::write(&names, &rows, columns.iter().map(|column| column.kind.is_number()).collect(), out)?);
        self.names = names;
        Ok(())
    }
}
