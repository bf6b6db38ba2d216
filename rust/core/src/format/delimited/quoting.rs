//! When a text needs quotes or a guard. The writer follows this, and the reader knows it.

use super::options::Delimited;
use crate::charset::UTF8_BOM;
use crate::schema::Type;
use crate::text::Syntax;
use crate::values::is_blank;

/// The first characters that make a spreadsheet run a cell as a formula.
pub const FORMULA_STARTS: &[u8] = b"=+-@\t\r";

/// Whether a dialect with a formula guard writes this text with one more `'` in front.
pub fn needs_formula_guard(text: &[u8]) -> bool {
    text.iter().find(|&&byte| byte != b'\'').is_some_and(|first| FORMULA_STARTS.contains(first))
}

/// The types whose text could start like a formula without being a number.
pub fn is_guarded_type(kind: &Type) -> bool {
    kind.is_text() || kind.is_nested() || *kind == Type::Binary
}

pub struct Quoting {
    /// The bytes that are part of a delimiter, the quote or the escape, or that a recipient may take for a line end.
    delicate: [bool; 256],
    null: Vec<u8>,
    trims: bool,
}

impl Quoting {
    pub fn new(table: &Delimited, syntax: &Syntax) -> Self {
        let replaced: &[u8] = if table.spelling.delims_replacement.is_some() { b"\x01" } else { b"" };
        let escape = syntax.escape();
        let tokens =
            [syntax.separator(), syntax.end().unwrap_or_default(), &syntax.quote, escape.as_slice(), b"\r\n", replaced];
        let mut delicate = [false; 256];
        tokens.concat().into_iter().for_each(|byte| delicate[usize::from(byte)] = true);
        Self { delicate, null: table.spelling.null.clone(), trims: table.trims }
    }

    pub fn is_delicate(&self, text: &[u8]) -> bool {
        text.iter().fold(false, |found, &byte| found | self.delicate[usize::from(byte)])
    }

    /// As `is_delicate`, but faster for all of a batch's text at once.
    pub fn any_is_delicate(&self, text: &[u8]) -> bool {
        (0..=255).any(|byte| self.delicate[usize::from(byte)] && memchr::memchr(byte, text).is_some())
    }

    /// Whether the text could be read as anything else without quotes.
    pub fn is_needed(&self, text: &[u8]) -> bool {
        let would_be_trimmed = self.trims && (text.starts_with(b" ") || text.ends_with(b" "));
        let could_be_dropped = is_blank(text) || text.starts_with(UTF8_BOM) || text == b"\0";
        self.is_delicate(text) || would_be_trimmed || could_be_dropped || text == self.null
    }
}
