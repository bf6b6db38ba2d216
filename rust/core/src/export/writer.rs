//! One file: its format makes its bytes, they are read back, and they are packed.

use super::package::{self, Package};
use super::read_back::{SheetReview, read_text};
use crate::batch::{Lanes, View};
use crate::error::{Error, Result, shown};
use crate::format::RowSink;
use crate::property::catalog::{COMPRESSION, Compression, PASSWORD_ALIAS, WRITE_TRAILER};
use crate::scan::Trailer;
use crate::schema::Role;
use crate::table::Table;

/// The start of a file decides how it is read, so this much is held back and read before it is let go.
const HEAD_BYTES: usize = 64 << 10;

pub struct Writer {
    table: Table,
    /// Those that `write` expects.
    pub lanes: Lanes,
    sink: Box<dyn RowSink>,
    sheet_review: Option<SheetReview>,
    /// Each packs what the one before it gives.
    packages: Vec<Package>,
    extension: String,
    unpacked: Vec<u8>,
    /// `unpacked` still holds the file's start.
    has_head: bool,
    rows: u64,
    sums: Option<Trailer>,
}

impl Writer {
    /// If the file is a zip, its member is called `name` and the format's extension.
    pub fn new(table: Table, name: &str) -> Result<Self> {
        Self::with_member(table, |extension| format!("{name}{extension}"))
    }

    pub fn with_member(table: Table, name_of: impl FnOnce(&str) -> String) -> Result<Self> {
        let compression = table.properties.given(&COMPRESSION)?.unwrap_or(Compression::None);
        let lanes = Lanes::new(&table.columns, |column| table.columns[column].role == Role::Field);
        let mut sink = table.formats.written(&table.properties).writer(&table.properties, &lanes)?;
        refuse_unreadable(&table)?;
        refuse_unprotected(&table, compression)?;
        let member = name_of(sink.extension());
        if compression == Compression::Zip && !table.unwrapping.selects(&member) {
            let member = shown(&member);
            return Err(Error::usage(format!("decant.members would not match the written member {member}. Remove it")));
        }
        let mut unpacked = Vec::new();
        sink.start(table.options.title.as_deref(), &mut unpacked)?;
        let is_workbook = table.properties.writes_workbooks();
        let outer = Package::new(compression, &member, table.unwrapping.password.as_deref())?;
        Ok(Self {
            sheet_review: is_workbook.then(|| SheetReview::new(&table, &lanes, &unpacked)).transpose()?,
            packages: is_workbook.then(Package::of_sheet).transpose()?.into_iter().chain([outer]).collect(),
            extension: package::extension(compression, sink.extension()),
            has_head: true,
            rows: 0,
            sums: Trailer::of(&table, 0)?,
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
        let start = self.unpacked.len();
        self.sink.push_rows(rows, &mut self.unpacked)?;
        self.rows += rows.rows as u64;
        self.sums.iter_mut().for_each(|sums| sums.add_written(rows, &self.lanes));
        if let Some(review) = self.sheet_review.as_ref().filter(|_| rows.rows > 0) {
            let length = self.unpacked.len();
            self.sink.end(None, &mut self.unpacked)?;
            review.review(rows, &self.unpacked[start..])?;
            self.unpacked.truncate(length);
        }
        if self.has_head && self.unpacked.len() < HEAD_BYTES {
            return Ok(Vec::new());
        }
        self.read_head_back()?;
        let capacity = self.unpacked.len();
        let bytes = std::mem::replace(&mut self.unpacked, Vec::with_capacity(capacity));
        self.packages.iter_mut().try_fold(bytes, |bytes, package| package.write(bytes))
    }

    /// Gives the last bytes of the file.
    pub fn finish(&mut self) -> Result<Vec<u8>> {
        self.read_head_back()?;
        let bytes = [std::mem::take(&mut self.unpacked), self.end()?].concat();
        self.sink.finish()?;
        self.packages
            .iter_mut()
            .try_fold(bytes, |bytes, package| Ok([package.write(bytes)?, package.finish()?].concat()))
    }

    fn read_head_back(&mut self) -> Result<()> {
        let had_head = std::mem::take(&mut self.has_head);
        let Some(expected) = self.sink.read_back().filter(|_| had_head) else { return Ok(()) };
        let end = self.end()?;
        read_text(&self.table, &[&self.unpacked[..], &end].concat(), self.rows, expected)
    }

    /// What follows the rows so far, if they are all.
    fn end(&mut self) -> Result<Vec<u8>> {
        let Table { options, properties, .. } = &self.table;
        let sums = self.sums.as_ref().map_or(Ok(Vec::new()), |sums| sums.spelt_sums(&self.table))?;
        let figure = |name: &str| {
            sums.iter().find(|(group, _)| *group == name).map_or_else(|| self.rows.to_string(), |(_, sum)| sum.clone())
        };
        let trailer = options.written_trailer.as_ref().map(|template| template.filled(figure)).transpose();
        let trailer = trailer.map_err(|why| Error::data(properties.refuse(&WRITE_TRAILER.key, why).cause()))?;
        let mut end = Vec::new();
        self.sink.end(trailer.as_deref(), &mut end).map(|()| end)
    }
}

fn refuse_unreadable(table: &Table) -> Result<()> {
    let options = &table.options;
    let has_high_header = table.formats.own.named_columns().is_some_and(|columns| columns.header_rows > 1);
    let why = if options.trailer.is_some() && options.written_trailer.is_none() {
        "reading would miss the trailer in each file. Give decant.write.trailer in place of decant.trailer"
    } else if options.footer_count > usize::from(options.written_trailer.is_some()) {
        "reading would drop the last rows of each file. Write to a table without skip.footer.line.count"
    } else if options.header_count > 1 + usize::from(options.title.is_some()) {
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
