//! The sink of any format whose records are text: the charset, the BOM, and the value to blame if they fail.

use crate::batch::{Lanes, View};
use crate::charset::{Charset, Encoder, UTF8_BOM, Unicode, Utf8Watch};
use crate::error::{Error, Result, printable, shown};
use crate::format::fields::FieldRules;
use crate::format::seam::{ReadBack, RowSink};
use crate::property::catalog::CHARSET;
use crate::property::{Properties, Signature};
use crate::record::RecordOptions;
use crate::schema::{Column, Type};
use crate::values::print::printed;
use std::sync::Arc;

/// Turns rows into records of UTF-8.
pub trait TextRows: Send {
    /// Empty if records have no fields to separate.
    fn separator(&self) -> &[u8];

    fn header(&self) -> Result<Vec<u8>>;

    fn push_rows(&mut self, rows: &View, out: &mut Vec<u8>) -> Result<()>;

    /// A title or a trailer as it is, with its end.
    fn record_of(&self, text: &str) -> Result<Vec<u8>>;

    /// Whether sound output need not be UTF-8, as where the separator is any byte.
    fn may_be_invalid(&self) -> bool {
        std::str::from_utf8(self.separator()).is_err()
    }

    /// As [`ReadBack::lost_rows`]. `None` if the format does not promise to read back what it writes.
    fn lost_rows(&self) -> Option<u64>;
}

pub fn cannot_write(value: Option<&[u8]>, column: &Column, why: &str) -> Error {
    let value = value.map_or("NULL".into(), shown);
    Error::data(format!("cannot write {value} to the column {}: {why}", printable(&column.name)))
}

pub struct EncodedText<T> {
    records: T,
    rules: Arc<FieldRules>,
    lanes: Lanes,
    charset: Charset,
    encoder: Encoder,
    has_bom: bool,
    /// Set where reading would refuse bytes that happen to be valid UTF-8.
    watch: Option<Utf8Watch>,
    text: Vec<u8>,
}

impl<T: TextRows> RowSink for EncodedText<T> {
    fn extension(&self) -> &'static str {
        match self.records.separator() {
            b"," | b";" => ".csv",
            b"\t" => ".tsv",
            _ => ".txt",
        }
    }

    fn start(&mut self, title: Option<&str>, out: &mut Vec<u8>) -> Result<()> {
        let title = title.map_or(Ok(Vec::new()), |title| self.records.record_of(title))?;
        self.text = [if self.has_bom { UTF8_BOM } else { b"" }, &title, &self.records.header()?].concat();
        self.encode_own(if title.is_empty() { "header" } else { "title or the header" }, out)
    }

    fn end(&mut self, trailer: Option<&str>, out: &mut Vec<u8>) -> Result<()> {
        let Some(trailer) = trailer else { return Ok(()) };
        self.text = self.records.record_of(trailer)?;
        self.encode_own("trailer", out)
    }

    fn push_rows(&mut self, rows: &View, out: &mut Vec<u8>) -> Result<()> {
        self.text.clear();
        self.records.push_rows(rows, &mut self.text)?;
        if self.encode(out)? { Ok(()) } else { Err(self.blame_value(rows)) }
    }

    fn finish(&mut self) -> Result<()> {
        if self.watch.as_ref().is_some_and(Utf8Watch::is_suspect) {
            let refusal = Utf8Watch::refusal(&self.charset.name);
            return Err(Error::data(format!("the table could not read its own output: {refusal}")));
        }
        Ok(())
    }

    fn read_back(&self) -> Option<ReadBack> {
        Some(ReadBack { has_bom: self.has_bom, lost_rows: self.records.lost_rows()? })
    }
}

impl<T: TextRows> EncodedText<T> {
    pub fn new(
        records: T,
        rules: Arc<FieldRules>,
        options: &RecordOptions,
        properties: &Properties,
        lanes: &Lanes,
    ) -> Result<Self> {
        let signature = rules.dialect.output.as_ref().map_or(Signature::None, |output| output.signature);
        let is_utf16 = signature == Signature::Utf16 && !properties.is_given(&CHARSET.key);
        let charset = if is_utf16 { Unicode::Utf16Le.into() } else { options.charset.clone() };
        Ok(Self {
            encoder: Encoder::new(&charset)?,
            has_bom: charset.is_wide() || charset.is_utf8() && signature != Signature::None,
            watch: (charset.is_legacy() && options.checks_charset).then(Utf8Watch::default),
            lanes: lanes.clone(),
            text: Vec::new(),
            records,
            rules,
            charset,
        })
    }

    /// For text that comes from the table, and not from its rows.
    fn encode_own(&mut self, what: &str, out: &mut Vec<u8>) -> Result<()> {
        if !self.encode(out)? {
            let name = &self.charset.name;
            return Err(Error::usage(format!("{name} cannot hold the {what}. Set serialization.encoding to UTF-8")));
        }
        Ok(())
    }

    /// False if the text is not valid, or the charset cannot hold it.
    fn encode(&mut self, out: &mut Vec<u8>) -> Result<bool> {
        let start = out.len();
        let is_encoded = match simdutf8::basic::from_utf8(&self.text) {
            Ok(text) => self.encoder.encode(text, out)?,
            Err(_) if self.charset.is_utf8() && self.records.may_be_invalid() => {
                out.extend_from_slice(&self.text);
                true
            }
            Err(_) => false,
        };
        self.watch.iter_mut().for_each(|watch| watch.see(&out[start..]));
        Ok(is_encoded)
    }

    fn blame_value(&mut self, rows: &View) -> Error {
        let charset = &self.charset.name;
        let written =
            self.rules.columns.iter().zip(&self.lanes.of_column).filter_map(|(column, lane)| Some((column, (*lane)?)));
        for (column, lane) in written.filter(|(column, _)| column.kind != Type::Binary) {
            for cell in (0..rows.rows).filter_map(|row| rows.cell(&column.kind, lane, row)) {
                let value = printed(&column.kind, cell, rows);
                let cause: String = match std::str::from_utf8(&value) {
                    Err(_) => "it is not valid text. Make the column BINARY, or mend it with decode()".into(),
                    Ok(text) if matches!(self.encoder.encode(text, &mut Vec::new()), Ok(true)) => continue,
                    Ok(_) => format!(
                        "{charset} cannot hold it. Set serialization.encoding to UTF-8, or replace the character"
                    ),
                };
                return cannot_write(Some(&value), column, &cause);
            }
        }
        Error::usage(format!(
            "{charset} cannot hold a delimiter or the text for NULL. Change it or serialization.encoding"
        ))
    }
}
