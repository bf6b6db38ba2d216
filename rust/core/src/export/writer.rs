//! One file: its format makes its bytes, its start is read back, and it is packed.

use super::package::{self, Package};
use crate::batch::{Lanes, View};
use crate::charset::Unicode;
use crate::error::{Error, Result, shown};
use crate::format::{ReadBack, RowSink};
use crate::property::catalog::{COMPRESSION, Compression, OnError, PASSWORD_ALIAS};
use crate::scan::{Query, Reader};
use crate::schema::Role;
use crate::table::Table;
use crate::wrapping::{Member, OneMember, is_text};

/// The start of a file decides how it is read, so this much is held back and read before it is let go.
const HEAD_BYTES: usize = 64 << 10;

pub struct Writer {
    table: Table,
    /// Those that `write` expects.
    pub lanes: Lanes,
    sink: Box<dyn RowSink>,
    package: Package,
    extension: String,
    unpacked: Vec<u8>,
    /// The rows in `unpacked`, for as long as it holds the file's start.
    head_rows: Option<u64>,
}

impl Writer {
    /// `name` names the member if the file is a zip.
    pub fn new(table: Table, name: &str) -> Result<Self> {
        let compression = table.properties.given(&COMPRESSION)?.unwrap_or(Compression::None);
        let lanes = Lanes::new(&table.columns, |column| table.columns[column].role == Role::Field);
        let mut sink = table.formats.own.clone().writer(&table.properties, &lanes)?;
        refuse_unreadable(&table)?;
        refuse_unprotected(&table, compression)?;
        let member = format!("{name}{}", sink.extension());
        if compression == Compression::Zip && !table.unwrapping.selects(&member) {
            let member = shown(&member);
            return Err(Error::usage(format!("decant.members would not match the written member {member}. Remove it")));
        }
        let mut unpacked = Vec::new();
        sink.start(&mut unpacked)?;
        Ok(Self {
            package: Package::new(compression, &member, table.unwrapping.password.as_deref())?,
            extension: package::extension(compression, sink.extension()),
            head_rows: Some(0),
            table,
            lanes,
            sink,
            unpacked,
        })
    }

    /// The file name's extension, such as `.csv.gz`.
    pub fn extension(&self) -> &str {
        &self.extension
    }

    /// Gives the next bytes of the file, which may be none yet.
    pub fn write(&mut self, rows: &View) -> Result<Vec<u8>> {
        self.sink.push_rows(rows, &mut self.unpacked)?;
        if let Some(head_rows) = &mut self.head_rows {
            *head_rows += rows.rows as u64;
            if self.unpacked.len() < HEAD_BYTES {
                return Ok(Vec::new());
            }
        }
        self.flush()
    }

    /// Gives the last bytes of the file.
    pub fn finish(&mut self) -> Result<Vec<u8>> {
        let mut bytes = self.flush()?;
        self.sink.finish()?;
        bytes.extend(self.package.finish()?);
        Ok(bytes)
    }

    fn flush(&mut self) -> Result<Vec<u8>> {
        if let Some((rows, expected)) = self.head_rows.take().zip(self.sink.read_back()) {
            self.read_back(rows, expected).map_err(|why| {
                Error::data(format!(
                    "the table could not read its own output, which starts {}: {why}. Set field.delim, write a header, \
                     or use a dialect with quotes",
                    shown(&self.unpacked)
                ))
            })?;
        }
        let capacity = self.unpacked.len();
        self.package.write(std::mem::replace(&mut self.unpacked, Vec::with_capacity(capacity)))
    }

    fn read_back(&self, rows: u64, expected: ReadBack) -> Result<()> {
        let is_decoded = self.table.formats.own.charset().is_some();
        if !is_text(&self.unpacked) || is_decoded && Unicode::of_bom(&self.unpacked).is_some() != expected.has_bom {
            return Err(Error::data("it looks like another format or charset"));
        }
        // Only all of the file can tell whether it is valid UTF-8.
        let table = self.table.with_options(|options| options.checks_charset = false)?;
        let query = Query::new(Table { on_error: OnError::Fail, ..table }, |_| false);
        let name = "the new file";
        let mut reader = Reader::of_members(query, OneMember::new(Member::of_file(name), &self.unpacked), name);
        while reader.next_batch()?.is_some() {}
        if reader.counts().rows != rows - expected.lost_rows {
            return Err(Error::data("its first row would be taken for something else"));
        }
        Ok(())
    }
}

fn refuse_unreadable(table: &Table) -> Result<()> {
    let options = &table.options;
    let has_high_header = table.formats.own.named_columns().is_some_and(|columns| columns.header_rows > 1);
    let why = if options.trailer.is_some() {
        "reading would miss the trailer in each file. Write to a table without decant.trailer"
    } else if options.footer_count > 0 {
        "reading would drop the last rows of each file. Write to a table without skip.footer.line.count"
    } else if options.header_count > 1 {
        "reading would drop the first rows of each file. Write to a table whose skip.header.line.count is 0 or 1"
    } else if options.end.is_some() || !table.carried.is_empty() || has_high_header {
        "it reads a report. Write to a table without decant.end, decant.header.rows, and a column's fill or above"
    } else {
        return Ok(());
    };
    Err(Error::usage(format!("this table cannot be written: {why}")))
}

/// Whoever gives a table a password expects that nothing leaves it in the open.
fn refuse_unprotected(table: &Table, compression: Compression) -> Result<()> {
    let why = match table.properties.given(&PASSWORD_ALIAS)? {
        None => return Ok(()),
        Some(_) if compression != Compression::Zip || table.unwrapping.password.is_none() => {
            "it has a decant.password.alias, and only a zip can carry a password. Set decant.compression to zip, or \
             write to a table without the alias"
        }
        // Whoever has the zip can guess at its password at leisure, and Hive's stores hold its own secrets too.
        Some(alias) if !alias.starts_with("decant.") => {
            "its decant.password.alias does not start with 'decant.'. Store a password for exports under an alias \
             that does, and name that"
        }
        Some(_) => return Ok(()),
    };
    Err(Error::usage(format!("this table cannot be written: {why}")))
}
