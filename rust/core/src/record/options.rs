//! The properties that say which records are rows, and for text how they are spelt.

use super::syntax::Syntax;
use super::template::Template;
use crate::charset::{Charset, UTF8_BOM};
use crate::check::Promises;
use crate::error::{Error, Result};
use crate::host::Charsets;
use crate::property::catalog::{
    CHARSET, CHARSET_CHECK, COMMENT, DECIMAL_MARK, END, FOOTER_COUNT, HEADER_COUNT, MEMORY_LIMIT, RECORD_END,
    RECORD_LENGTH, RECORD_LIMIT, RECORDS, TRAILER, WRITE_TITLE, WRITE_TRAILER,
};
use crate::property::{Properties, RecordFilter};
use regex::bytes::Regex;
use std::sync::Arc;

/// What may end a text without being a part of it.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum EndMarks {
    None,
    /// DOS ends a file with 0x1A.
    Dos,
    /// Also the NUL with which a C program ends its last string.
    DosAndNul,
}

#[derive(Clone)]
pub struct RecordOptions {
    /// As declared. A member's BOM overrides it.
    pub charset: Charset,
    pub checks_charset: bool,
    /// `None`: LF, CRLF or CR.
    pub record_end: Option<Vec<u8>>,
    lone_cr_is_data: bool,
    pub comment: Vec<u8>,
    /// Only the data records that this takes are rows.
    pub records: Option<RecordFilter>,
    /// The first record in which this is found, below a data record, ends the table.
    pub end: Option<Regex>,
    pub trailer: Option<Regex>,
    /// Where it is set, `trailer` is its expression.
    pub written_trailer: Option<Template>,
    pub title: Option<String>,
    pub promises: Promises,
    pub charsets: Arc<dyn Charsets>,
    /// With the title.
    pub header_count: usize,
    /// With the trailer.
    pub footer_count: usize,
    pub max_record: usize,
    max_memory: usize,
    /// What is invalid in the charset becomes U+FFFD, and makes no bad row.
    pub replaces_invalid: bool,
    pub end_marks: EndMarks,
    /// Turns off every fast path, so that a test can hold them to the general one.
    pub forces_general_path: bool,
}

impl RecordOptions {
    pub fn new(properties: &Properties, charsets: &Arc<dyn Charsets>, promises: Promises) -> Result<Self> {
        let unknown =
            || properties.refuse(&CHARSET.key, "give a charset that Java knows, such as UTF-8 or windows-1252");
        let charset = Charset::named(&properties.get(&CHARSET)?, charsets)?.ok_or_else(unknown)?;
        let declared_end = charset.delimiter(&properties.get(&RECORD_END)?);
        let title = properties.given(&WRITE_TITLE)?.filter(|title| !title.is_empty());
        let written_trailer = written_trailer(properties)?;
        let trailer = written_trailer.as_ref().map(|own| own.expression.clone()).or(properties.given(&TRAILER)?);
        let record_end = match &declared_end[..] {
            b"" => return Err(properties.refuse(&RECORD_END.key, "give at least one character")),
            b"\n" if properties.dialect.lines.keep_cr => Some(declared_end.clone()),
            b"\n" | b"LF" => None,
            end => Some(end.into()),
        };
        let nul_is_data = properties.dialect.values.empty_text == Some(0) || properties.is_given(&RECORD_LENGTH.key);
        Ok(Self {
            charset,
            checks_charset: properties.get(&CHARSET_CHECK)?,
            record_end,
            lone_cr_is_data: declared_end == b"LF",
            comment: properties.get(&COMMENT)?.into(),
            records: properties.given(&RECORDS)?,
            end: properties.given(&END)?,
            promises,
            charsets: charsets.clone(),
            header_count: properties.get(&HEADER_COUNT)? as usize + usize::from(title.is_some()),
            footer_count: properties.get(&FOOTER_COUNT)?.max(trailer.is_some().into()) as usize,
            trailer,
            written_trailer,
            title,
            max_record: properties.limit(&RECORD_LIMIT)? as usize,
            max_memory: properties.limit(&MEMORY_LIMIT)? as usize,
            replaces_invalid: false,
            end_marks: if nul_is_data { EndMarks::Dos } else { EndMarks::DosAndNul },
            forces_general_path: false,
        })
    }

    /// Whether the count drops more than the title.
    pub fn counts_header(&self) -> bool {
        self.header_count > usize::from(self.title.is_some())
    }

    /// Whether `decant.records` lets a record with this text be a row.
    pub fn takes(&self, record: &[u8]) -> bool {
        self.records.as_ref().is_none_or(|wanted| wanted.takes(record.strip_prefix(UTF8_BOM).unwrap_or(record)))
    }

    /// Whether `decant.end` is found in a record with this text.
    pub fn ends_at(&self, record: &[u8], is_empty_row: bool) -> bool {
        self.end.as_ref().is_some_and(|end| end.is_match(if is_empty_row { b"" } else { record }))
    }

    /// The bytes in which a record end can finish.
    pub(super) fn line_end_bytes(&self) -> [u8; 2] {
        match self.record_end.as_deref() {
            Some([.., last]) => [*last; 2],
            _ if self.lone_cr_is_data => *b"\n\n",
            _ => *b"\r\n",
        }
    }

    /// The syntax of lines that have no fields, for a format to build on.
    pub fn line_syntax(&self) -> Syntax {
        let mut syntax = Syntax::of_lines(self.record_end.as_deref());
        syntax.lone_cr_is_data = self.lone_cr_is_data;
        syntax.comment.clone_from(&self.comment);
        syntax.forces_general_path = self.forces_general_path;
        syntax
    }

    /// Refuses to hold more of a header or a footer, given its text and its index together. Either may yet double.
    pub fn check_held(&self, bytes: usize, what: &str) -> Result<()> {
        let allowed = (self.max_memory / 4).max(4 * self.max_record).max(8 << 20);
        if bytes > allowed { Err(Error::needs_memory(what)) } else { Ok(()) }
    }
}

fn written_trailer(properties: &Properties) -> Result<Option<Template>> {
    let Some(text) = properties.given(&WRITE_TRAILER)?.filter(|text| !text.is_empty()) else { return Ok(None) };
    let template = if properties.is_given(&TRAILER.key) {
        Err("the table reads this trailer too, so remove decant.trailer")
    } else {
        Template::parse(&text, &properties.get(&DECIMAL_MARK)?)
    };
    template.map(Some).map_err(|why| properties.refuse(&WRITE_TRAILER.key, why))
}
