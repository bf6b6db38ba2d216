//! When a text needs quotes. The writer follows this, and the reader knows it.

use crate::charset::UTF8_BOM;
use crate::format::fields::FieldRules;
use crate::record::Syntax;
use crate::values::is_blank;

pub struct Quoting {
    /// The bytes that are part of a delimiter, the quote or the escape, or that a recipient may take for a line end.
    delicate: [bool; 256],
    null: Vec<u8>,
    trims: bool,
    trims_tabs: bool,
    comment: Vec<u8>,
}

impl Quoting {
    pub fn new(rules: &FieldRules, syntax: &Syntax) -> Self {
        let replaced: &[u8] = if rules.spelling.delims_replacement.is_some() { b"\x01" } else { b"" };
        let escape = syntax.escape();
        let tokens =
            [syntax.separator(), syntax.end().unwrap_or_default(), &syntax.quote, escape.as_slice(), b"\r\n", replaced];
        let mut delicate = [false; 256];
        tokens.concat().into_iter().for_each(|byte| delicate[usize::from(byte)] = true);
        Self {
            delicate,
            null: rules.spelling.null.clone(),
            trims: rules.trims,
            trims_tabs: syntax.pads_with_tabs,
            comment: syntax.comment.clone(),
        }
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
        let is_padding = |&byte: &u8| byte == b' ' || self.trims_tabs && byte == b'\t';
        let would_be_trimmed =
            self.trims && (text.first().is_some_and(is_padding) || text.last().is_some_and(is_padding));
        let could_be_dropped = is_blank(text)
            || text.starts_with(UTF8_BOM)
            || text == b"\0"
            || !self.comment.is_empty() && text.starts_with(&self.comment);
        self.is_delicate(text) || would_be_trimmed || could_be_dropped || text == self.null
    }
}
