//! One file: its records are encoded, its start is read back, and its bytes are packed.

use super::fixed::FixedRecords;
use super::package::{self, Package};
use super::record::Records;
use crate::batch::{Lanes, View};
use crate::charset::{Charset, Encoder, UTF8_BOM, Unicode, Utf8Watch};
use crate::error::{Error, Result, printable, shown};
use crate::property::FormatName;
use crate::property::catalog::{CHARSET, COMPRESSION, Compression, OnError, PASSWORD_ALIAS};
use crate::scan::{Query, Reader};
use crate::schema::{Role, Type};
use crate::table::Table;
use crate::text::TextOptions;
use crate::values::print::printed;
use crate::wrapping::{Member, OneMember, is_text};

/// The start of a file decides how it is read, so this much is held back and read before it is let go.
const HEAD_BYTES: usize = 64 << 10;

enum Formatter {
    Delimited(Box<Records>),
    Fixed(Box<FixedRecords>),
}

impl Formatter {
    fn delimited(&self) -> Option<&Records> {
        if let Self::Delimited(records) = self { Some(records) } else { None }
    }
}

pub struct Writer {
    table: Table,
    /// Those that `write` expects.
    pub lanes: Lanes,
    records: Formatter,
    charset: Charset,
    encoder: Encoder,
    /// Set where reading would refuse bytes that happen to be valid UTF-8.
    watch: Option<Utf8Watch>,
    package: Package,
    extension: String,
    text: Vec<u8>,
    encoded: Vec<u8>,
    has_bom: bool,
    /// The rows in `encoded`, for as long as it holds the file's start.
    head_rows: Option<u64>,
}

impl Writer {
    /// `name` names the member if the file is a zip.
    pub fn new(table: Table, name: &str) -> Result<Self> {
        let compression = table.properties.given(&COMPRESSION)?.unwrap_or(Compression::None);
        refuse_unreadable(&table)?;
        refuse_unprotected(&table, compression)?;
        let dialect = table.properties.dialect;
        let is_utf16 = dialect.writes_utf16 && !table.properties.is_given(&CHARSET.key);
        let charset = if is_utf16 { Unicode::Utf16Le.into() } else { table.text.charset.clone() };
        let has_bom = charset.is_wide() || charset.is_utf8() && dialect.writes_utf8_bom;
        let mut text = if has_bom { UTF8_BOM.into() } else { Vec::new() };
        let lanes = Lanes::new(&table.columns, |column| table.columns[column].role == Role::Field);
        let records = match table.properties.format {
            FormatName::Fixed => Formatter::Fixed(FixedRecords::new(&table, &lanes, &mut text)?.into()),
            _ => Formatter::Delimited(Records::new(&table, &lanes, &mut text)?.into()),
        };
        let text_extension = records.delimited().map_or(".txt", Records::extension);
        let member = format!("{name}{text_extension}");
        if compression == Compression::Zip && !table.unwrapping.selects(&member) {
            return Err(Error::usage(format!(
                "decant.members would not match the written member {}. Remove it",
                shown(&member)
            )));
        }
        let mut writer = Self {
            encoder: Encoder::new(&charset)?,
            watch: (charset.is_legacy() && table.text.checks_charset).then(Utf8Watch::default),
            package: Package::new(compression, &member, table.unwrapping.password.as_deref())?,
            extension: package::extension(compression, text_extension),
            encoded: Vec::new(),
            head_rows: Some(0),
            table,
            lanes,
            records,
            charset,
            text,
            has_bom,
        };
        if !writer.encode()? {
            let name = &writer.charset.name;
            return Err(Error::usage(format!("{name} cannot hold the header. Set serialization.encoding to UTF-8")));
        }
        Ok(writer)
    }

    /// The file name's extension, such as `.csv.gz`.
    pub fn extension(&self) -> &str {
        &self.extension
    }

    /// Gives the next bytes of the file, which may be none yet.
    pub fn write(&mut self, rows: &View) -> Result<Vec<u8>> {
        self.text.clear();
        match &mut self.records {
            Formatter::Delimited(records) => records.push_rows(rows, &mut self.text),
            Formatter::Fixed(records) => records.push_rows(rows, &mut self.text),
        }?;
        if !self.encode()? {
            return Err(self.blame_value(rows));
        }
        if let Some(head_rows) = &mut self.head_rows {
            *head_rows += rows.rows as u64;
            if self.encoded.len() < HEAD_BYTES {
                return Ok(Vec::new());
            }
        }
        self.flush()
    }

    /// Gives the last bytes of the file.
    pub fn finish(&mut self) -> Result<Vec<u8>> {
        let mut bytes = self.flush()?;
        if self.watch.as_ref().is_some_and(Utf8Watch::is_suspect) {
            let refusal = Utf8Watch::refusal(&self.charset.name);
            return Err(Error::data(format!("the table could not read its own output: {refusal}")));
        }
        bytes.extend(self.package.finish()?);
        Ok(bytes)
    }

    fn flush(&mut self) -> Result<Vec<u8>> {
        if let Some(rows) = self.head_rows.take().filter(|_| !self.table.text.is_literal) {
            self.read_back(rows - self.records.delimited().map_or(0, |records| records.lost_rows)).map_err(|why| {
                Error::data(format!(
                    "the table could not read its own output, which starts {}: {why}. Set field.delim, write a header, \
                     or use a dialect with quotes",
                    shown(&self.encoded)
                ))
            })?;
        }
        self.watch.iter_mut().for_each(|watch| watch.see(&self.encoded));
        let capacity = self.encoded.len();
        self.package.write(std::mem::replace(&mut self.encoded, Vec::with_capacity(capacity)))
    }

    fn read_back(&self, rows: u64) -> Result<()> {
        if !is_text(&self.encoded) || Unicode::of_bom(&self.encoded).is_some() != self.has_bom {
            return Err(Error::data("it looks like another format or charset"));
        }
        // Only all of the file can tell whether it is valid UTF-8.
        let mut text = TextOptions::clone(&self.table.text);
        text.checks_charset = false;
        let query = Query::new(Table { on_error: OnError::Fail, text: text.into(), ..self.table.clone() }, |_| false);
        let name = "the new file";
        let mut reader = Reader::of_members(query, OneMember::new(Member::of_file(name), &self.encoded), name);
        while reader.next_batch()?.is_some() {}
        if reader.counts().rows != rows {
            return Err(Error::data("its first row would be taken for something else"));
        }
        Ok(())
    }

    /// False if the text is not valid, or the charset cannot hold it.
    fn encode(&mut self) -> Result<bool> {
        match simdutf8::basic::from_utf8(&self.text) {
            Ok(text) => self.encoder.encode(text, &mut self.encoded),
            Err(_) if self.charset.is_utf8() && self.records.delimited().is_some_and(Records::may_be_invalid) => {
                self.encoded.extend_from_slice(&self.text);
                Ok(true)
            }
            Err(_) => Ok(false),
        }
    }

    fn blame_value(&mut self, rows: &View) -> Error {
        let charset = &self.charset.name;
        let written =
            self.table.columns.iter().zip(&self.lanes.of_column).filter_map(|(column, lane)| Some((column, (*lane)?)));
        for (column, lane) in written.filter(|(column, _)| column.kind != Type::Binary) {
            for cell in (0..rows.rows).filter_map(|row| rows.cell(&column.kind, lane, row)) {
                let value = printed(&column.kind, cell, rows);
                let cause = match std::str::from_utf8(&value) {
                    Err(_) => "it is not valid text. Make the column BINARY, or mend it with decode()".into(),
                    Ok(text) if matches!(self.encoder.encode(text, &mut Vec::new()), Ok(true)) => continue,
                    Ok(_) => format!(
                        "{charset} cannot hold it. Set serialization.encoding to UTF-8, or replace the character"
                    ),
                };
                return Error::data(format!(
                    "cannot write {} to the column {}: {cause}",
                    shown(value),
                    printable(&column.name)
                ));
            }
        }
        Error::usage(format!(
            "{charset} cannot hold a delimiter or the text for NULL. Change it or serialization.encoding"
        ))
    }
}

fn refuse_unreadable(table: &Table) -> Result<()> {
    let dialect = table.properties.dialect;
    let text = &table.text;
    let ends_in_line_break = text.record_end.as_ref().is_none_or(|end| end == b"\r\n" || end == b"\r");
    let why = if !dialect.is_writable {
        &format!("the {} dialect is read only. Set decant.dialect to bcp or csv", dialect.name)
    } else if dialect.needs_plain_lines && !text.charset.is_utf8() {
        "SQL Server's PolyBase reads only UTF-8. Remove serialization.encoding"
    } else if dialect.needs_plain_lines && !ends_in_line_break {
        "PolyBase reads only records that end in a line break. Remove line.delim"
    } else if text.trailer.is_some() {
        "reading would miss the trailer in each file. Write to a table without decant.trailer"
    } else if text.footer_count > 0 {
        "reading would drop the last rows of each file. Write to a table without skip.footer.line.count"
    } else if text.header_count > 1 {
        "reading would drop the first rows of each file. Write to a table whose skip.header.line.count is 0 or 1"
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
