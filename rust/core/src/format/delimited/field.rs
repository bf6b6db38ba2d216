//! What one field means as a value of its column: the general path, and what the fast one may assume of it.

use super::options::Delimited;
use super::quoting::{is_guarded_type, needs_formula_guard};
use crate::batch::{Cell, Overflow, Store};
use crate::schema::Type;
use crate::text::{Escapes, Syntax};
use crate::values::{Flaw, Parser, quick, read_value, trim_spaces};

#[derive(Clone, Copy)]
pub struct FieldReader<'a> {
    pub(super) table: &'a Delimited,
    pub(super) syntax: &'a Syntax,
    pub(super) kind: &'a Type,
    pub(super) parser: Parser<'a>,
}

impl<'a> FieldReader<'a> {
    pub fn new(table: &'a Delimited, syntax: &'a Syntax, column: usize) -> Self {
        let parser = Parser::new(&table.spelling, column, syntax.escape());
        Self { table, syntax, kind: &table.columns[column].kind, parser }
    }

    /// Converts a field as the scanner found it, quotes and all. One whose quotes are wrong is NULL, and its record
    /// is malformed.
    pub fn read(&self, field: &[u8], store: &mut Store, scratch: &mut Vec<u8>) -> Result<Cell, Flaw> {
        if self.table.spelling.is_lenient {
            return read_value(&self.parser, self.kind, field, store);
        }
        let is_quoted = self.syntax.is_quoted(&field[self.syntax.quote_padding(field)..]);
        let Some(mut text) = (if is_quoted { Some(field) } else { self.unless_null(field) }) else { return Ok(None) };
        if is_quoted || self.syntax.escape().is_some_and(|escape| text.contains(&escape)) {
            scratch.clear();
            if !self.syntax.unquote(text, if self.kind.is_nested() { Escapes::Keep } else { Escapes::Drop }, scratch) {
                return Ok(None);
            }
            text = scratch;
        }
        read_value(&self.parser, self.kind, self.without_formula_guard(text), store)
    }

    /// An unquoted field's text.
    fn unless_null<'t>(&self, field: &'t [u8]) -> Option<&'t [u8]> {
        let keeps_spaces = !self.table.trims && (self.kind.is_text() || self.kind.is_nested());
        let text = if keeps_spaces { field } else { trim_spaces(field) };
        let null = &self.table.spelling.null[..];
        if text.is_empty() && !self.kind.is_text() || field == null || text == null {
            return None;
        }
        Some(if self.table.dialect.nul_is_empty && field == b"\0" { b"" } else { text })
    }

    fn without_formula_guard<'t>(&self, text: &'t [u8]) -> &'t [u8] {
        match text {
            [b'\'', rest @ ..]
                if self.table.dialect.formula_guard && is_guarded_type(self.kind) && needs_formula_guard(rest) =>
            {
                rest
            }
            _ => text,
        }
    }

    /// Converts a field by itself, for the guards.
    pub(super) fn try_read(&self, field: &[u8]) -> Result<Cell, Flaw> {
        self.read(field, &mut Store { text: field, overflow: &mut Overflow::default() }, &mut Vec::new())
    }

    /// Whether any field can fail to be a value of this column.
    pub(super) fn can_fail(&self) -> bool {
        self.kind.is_nested() || !self.table.spelling.is_lenient && *self.kind != Type::String
    }

    /// The decimal mark, if the quick parsers give what `read` does. They know nothing of NULL, quotes and escapes,
    /// so none of those may look like a part of a value.
    pub(super) fn quick_mark(&self) -> Option<u8> {
        let spelling = &self.table.spelling;
        let mark = u8::try_from(spelling.marks.decimal).ok().filter(u8::is_ascii)?;
        let is_in_values =
            |byte: &u8| byte.is_ascii_alphanumeric() || quick::PUNCTUATION.contains(byte) || *byte == mark;
        let null_could_be_value = spelling.null.iter().any(u8::is_ascii_digit)
            || [&b"true"[..], b"false"].iter().any(|word| word.eq_ignore_ascii_case(&spelling.null));
        let syntax_could_be_value = self.syntax.quote.iter().chain(&self.syntax.escape()).any(is_in_values);
        (!null_could_be_value && !syntax_could_be_value && self.parser.patterns.is_empty()).then_some(mark)
    }

    /// The first bytes with which a text field may mean something else than it says: a quote, NULL, a formula guard
    /// or a lone NUL. `None` if any field may.
    pub(super) fn special_first_bytes(&self) -> Option<[bool; 256]> {
        let spelling = &self.table.spelling;
        let is_decoded = spelling.is_lenient && *self.kind != Type::String;
        if spelling.delims_replacement.is_some() || is_decoded {
            return None;
        }
        let mut is_special = [false; 256];
        for &byte in self.syntax.quote.first().into_iter().chain(spelling.null.first()).chain(b"'\0") {
            is_special[usize::from(byte)] = true;
        }
        Some(is_special)
    }
}
