//! Lets the reader judge what is being written: the start of a text, and each batch of a sheet.

use super::workbook::around_sheet;
use crate::batch::{Lanes, View};
use crate::charset::Unicode;
use crate::error::{Error, ErrorKind, Result, shown};
use crate::format::{ReadBack, cannot_write};
use crate::property::catalog::OnError;
use crate::scan::{Part, Query, Reader};
use crate::schema::{Type, field_columns};
use crate::table::Table;
use crate::values::print::printed;
use crate::wrapping::{Member, OneMember, is_text};
use std::io::Cursor;
use std::sync::Arc;

const NAME: &str = "the new file";

/// `file` is the start of a text, with the end that it would have after these rows.
pub fn read_text(table: &Table, file: &[u8], rows: u64, expected: ReadBack) -> Result<()> {
    let read = || {
        let is_decoded = table.formats.own.charset().is_some();
        if !is_text(file) || is_decoded && Unicode::of_bom(file).is_some() != expected.has_bom {
            return Err(Error::data("it looks like another format or charset"));
        }
        // Only all of the file can tell whether it is valid UTF-8.
        let table = table.with_options(|options| options.checks_charset = false)?;
        let query = Query::new(Table { on_error: OnError::Fail, ..table }, |_| false);
        let mut reader = Reader::of_members(query, OneMember::new(Member::of_file(NAME), file), NAME);
        while reader.next_batch()?.is_some() {}
        if reader.counts().rows != rows - expected.lost_rows {
            return Err(Error::data("its first row would be taken for something else"));
        }
        Ok(())
    };
    read().map_err(|why| {
        Error::data(format!(
            "the table could not read its own output, which starts {}: {why}. Set field.delim, write a header, or use \
             a dialect with quotes",
            shown(file)
        ))
    })
}

/// A cell has no quotes to protect its text, so each batch is read from a small workbook of its own.
pub struct SheetReview {
    query: Arc<Query>,
    /// The XML above the rows.
    start: Vec<u8>,
}

impl SheetReview {
    pub fn new(table: &Table, lanes: &Lanes, start: &[u8]) -> Result<Self> {
        let mut table = table.with_options(|options| (options.trailer, options.footer_count) = (None, 0))?;
        table.on_error = OnError::Fail;
        // Whether the table picks the file is a matter of its real name.
        table.unwrapping.pick_any_file();
        Ok(Self { query: Query::new(table, |column| lanes.of_column[column].is_some()), start: start.into() })
    }

    /// `rest` is the XML of the rows and of the sheet's end.
    pub fn review(&self, written: &View, rest: &[u8]) -> Result<()> {
        let mut zip = around_sheet(flate2::Compression::none(), Vec::new())?;
        zip.write_all(&self.start).and_then(|()| zip.write_all(rest))?;
        let workbook = Box::new(Cursor::new(zip.finish()?));
        let mut reader = Reader::open(self.query.clone(), workbook, NAME, Part::default()).map_err(unreadable)?;
        let (mut rows, mut difference) = (0, None);
        while let Some(read) = reader.next_batch().map_err(unreadable)? {
            difference = difference.or_else(|| self.first_difference(written, rows, &read));
            rows += read.rows;
        }
        if rows != written.rows {
            return Err(Error::data(
                "cannot write a row that reading would leave out, as it does one of nothing but NULLs or blanks, or a \
                 copy of the header. Filter it out, or add a column that is never empty",
            ));
        }
        difference.map_or(Ok(()), Err)
    }

    fn first_difference(&self, written: &View, from: usize, read: &View) -> Option<Error> {
        let rows = read.rows.min(written.rows.saturating_sub(from));
        field_columns(&self.query.table.columns).find_map(|(number, column)| {
            let (kind, lane) = (&column.kind, self.query.lanes.of_column[number]?);
            let differs = |&row: &usize| match (written.cell(kind, lane, from + row), read.cell(kind, lane, row)) {
                (Some(one), Some(other)) if kind.is_nested() => {
                    printed(kind, one, written) != printed(kind, other, read)
                }
                // A sheet has no zero with a sign.
                (Some([i64::MIN, _]), Some([0, _])) if matches!(kind, Type::Float | Type::Double) => false,
                (Some(one), Some(other)) => written.scalar(kind, one) != read.scalar(kind, other),
                (one, other) => one.is_some() != other.is_some(),
            };
            let value =
                written.cell(kind, lane, from + (0..rows).find(differs)?).map(|cell| printed(kind, cell, written));
            let why = "from a workbook it would read back as NULL or as another value. Change it, or the property that \
                       changes it, such as serialization.null.format or collection.delim";
            Some(cannot_write(value.as_deref(), column, why))
        })
    }
}

fn unreadable(why: Error) -> Error {
    if why.kind == ErrorKind::Host {
        return why;
    }
    Error::data(format!("the table could not read its own workbook: {why}"))
}
