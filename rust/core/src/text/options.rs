//! The properties that all text formats follow.

use super::syntax::Syntax;
use crate::charset::Charset;
use crate::error::{Error, Result};
use crate::host::Charsets;
use crate::property::Properties;
use crate::property::catalog::{
    CHARSET, CHARSET_CHECK, FOOTER_COUNT, HEADER_COUNT, MEMORY_LIMIT, RECORD_END, RECORD_LIMIT,
};
use std::sync::Arc;

#[derive(Clone)]
pub struct TextOptions {
    /// As declared. A member's BOM overrides it.
    pub charset: Charset,
    pub checks_charset: bool,
    /// `None`: LF, CRLF or CR.
    pub record_end: Option<Vec<u8>>,
    pub header_count: usize,
    pub footer_count: usize,
    pub max_record: usize,
    max_memory: usize,
    /// Every byte is data, as in stock Hive.
    pub is_literal: bool,
    pub nul_is_data: bool,
    /// Turns off every fast path, so that a test can hold them to the general one.
    pub forces_general_path: bool,
}

impl TextOptions {
    pub fn new(properties: &Properties, charsets: &Arc<dyn Charsets>) -> Result<Self> {
        let unknown =
            || properties.refuse(&CHARSET.key, "give a charset that Java knows, such as UTF-8 or windows-1252");
        let charset = Charset::named(&properties.get(&CHARSET)?, charsets)?.ok_or_else(unknown)?;
        let record_end = match &charset.delimiter(&properties.get(&RECORD_END)?)[..] {
            b"" => return Err(properties.refuse(&RECORD_END.key, "give at least one character")),
            b"\n" => None,
            end => Some(end.into()),
        };
        Ok(Self {
            charset,
            checks_charset: properties.get(&CHARSET_CHECK)?,
            record_end,
            header_count: properties.get(&HEADER_COUNT)? as usize,
            footer_count: properties.get(&FOOTER_COUNT)? as usize,
            max_record: properties.limit(&RECORD_LIMIT)? as usize,
            max_memory: properties.limit(&MEMORY_LIMIT)? as usize,
            is_literal: properties.dialect.literal_records,
            nul_is_data: properties.dialect.nul_is_empty,
            forces_general_path: false,
        })
    }

    /// The syntax of lines that have no fields, for a format to build on.
    pub fn line_syntax(&self) -> Syntax {
        let mut syntax = Syntax::of_lines(self.record_end.as_deref());
        syntax.is_literal = self.is_literal;
        syntax.forces_general_path = self.forces_general_path;
        syntax
    }

    /// Refuses to hold more of a header or a footer, given its text and its index together. Either may yet double.
    pub fn check_held(&self, bytes: usize, what: &str) -> Result<()> {
        let allowed = (self.max_memory / 4).max(4 * self.max_record).max(8 << 20);
        if bytes > allowed { Err(Error::needs_memory(what)) } else { Ok(()) }
    }
}
