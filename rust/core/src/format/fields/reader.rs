//! What one field means as a value of its column: the general path, and what the fast one may assume of it.

use super::formula::{is_guarded_type, needs_formula_guard};
use crate::batch::{Cell, Overflow, Store};
use crate::error::Result as Checked;
use crate::property::catalog::{Promise, TRIM};
use crate::property::{BinarySpelling, Dialect, EscapeStyle, Properties};
use crate::schema::{Column, Type};
use crate::text::{Escapes, Syntax, TextOptions};
use crate::values::number::Marks;
use crate::values::{Flaw, Parser, Spelling, quick, read_value};

/// In a sheet's text, this starts a cell that has no value to give.
const CELL_ERROR: u8 = b'#';

/// What a table says about the text of its fields.
pub struct FieldRules {
    pub columns: Vec<Column>,
    pub spelling: Spelling,
    pub dialect: &'static Dialect,
    pub trims: bool,
    /// The fields are a sheet's cells: text stands in quotes, and a stored value without, in the usual spelling.
    pub are_cells: bool,
}

impl FieldRules {
    pub fn new(columns: &[Column], properties: &Properties, text: &TextOptions) -> Checked<Self> {
        let mut spelling = Spelling::new(columns, properties, &text.charset, &*text.charsets, text.promises.clone())?;
        spelling.forces_general_path = text.forces_general_path;
        let trims = properties.get(&TRIM)?;
        Ok(Self { columns: columns.into(), spelling, dialect: properties.dialect, trims, are_cells: false })
    }

    /// Where a tab separates items, one at a field's end stands beside an empty item.
    pub fn trims_tabs(&self) -> bool {
        self.trims && !self.spelling.nesting.iter().any(|separator| separator.contains(&b'\t'))
    }

    pub fn reader<'a>(&'a self, syntax: &'a Syntax, column: usize) -> FieldReader<'a> {
        let parser = Parser::new(&self.spelling, column, syntax.escape().filter(|_| !self.are_cells));
        FieldReader { table: self, syntax, column, kind: &self.columns[column].kind, parser }
    }
}

#[derive(Clone, Copy)]
pub struct FieldReader<'a> {
    pub(super) table: &'a FieldRules,
    pub(super) syntax: &'a Syntax,
    pub(super) column: usize,
    pub kind: &'a Type,
    pub parser: Parser<'a>,
}

impl FieldReader<'_> {
    /// Converts a field as the scanner found it, quotes and all. One whose quotes are wrong is NULL, and its record
    /// is malformed.
    pub fn read(&self, field: &[u8], store: &mut Store, scratch: &mut Vec<u8>) -> Result<Cell, Flaw> {
        if self.table.are_cells {
            return self.read_cell(field, store);
        }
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
            if self.may_spell_bytes() && std::str::from_utf8(text).is_err() {
                return Err(Flaw::Structure(
                    "Its escapes spell bytes that are no text. Export it as UTF-8, or make the column BINARY",
                ));
            }
        }
        read_value(&self.parser, self.kind, self.without_formula_guard(text), store)
    }

    fn read_cell(&self, field: &[u8], store: &mut Store) -> Result<Cell, Flaw> {
        match field {
            [] => Ok(None),
            [CELL_ERROR, ..] if self.parser.is_null_value(field) || field == self.table.spelling.null => Ok(None),
            [CELL_ERROR, ..] => Err(Flaw::Structure(
                "The cell holds an error, or a formula without its result. Mend it and save the workbook again",
            )),
            _ if self.syntax.is_quoted(field) => match self.unless_null(&self.syntax.text_of(field)) {
                Some(text) => read_value(&self.parser, self.kind, text, store),
                None => Ok(None),
            },
            _ => {
                // A stored date needs no pattern, but a stored number can stand for a date.
                let patterns = if field.get(4) == Some(&b'-') { &[] } else { self.parser.patterns };
                read_value(&Parser { marks: Marks::PLAIN, patterns, ..self.parser }, self.kind, field, store)
            }
        }
    }

    fn may_spell_bytes(&self) -> bool {
        self.syntax.escape_style == EscapeStyle::LikeC && *self.kind != Type::Binary
    }

    /// Whether a field in quotes means what its text would without them.
    pub(super) fn may_ignore_quotes(&self) -> bool {
        !self.table.are_cells
    }

    /// An unquoted field's text.
    fn unless_null<'t>(&self, field: &'t [u8]) -> Option<&'t [u8]> {
        let is_raw = *self.kind == Type::Binary && self.table.spelling.binary == BinarySpelling::Raw;
        let keeps_spaces = is_raw || !self.table.trims && (self.kind.is_text() || self.kind.is_nested());
        let text = if keeps_spaces { field } else { self.syntax.unpadded(field) };
        let null = &self.table.spelling.null[..];
        if text.is_empty() && !self.kind.is_text() && !is_raw || field == null || text == null {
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
    pub fn try_read(&self, field: &[u8]) -> Result<Cell, Flaw> {
        self.read(field, &mut Store { text: field, overflow: &mut Overflow::default() }, &mut Vec::new())
    }

    /// Whether any field can fail to be a value of this column.
    pub(super) fn can_fail(&self) -> bool {
        let spelling = &self.table.spelling;
        let is_judged = !spelling.is_lenient || spelling.promises.watches(Promise::Scale);
        self.kind.is_nested() || self.may_spell_bytes() || is_judged && *self.kind != Type::String
    }

    /// The decimal mark, if the quick parsers give what `read` does. They know nothing of NULL, quotes and escapes,
    /// so none of those may look like a part of a value.
    pub(super) fn quick_mark(&self) -> Option<u8> {
        let spelling = &self.table.spelling;
        let marks = if self.table.are_cells { Marks::PLAIN } else { spelling.marks };
        let mark = u8::try_from(marks.decimal).ok().filter(u8::is_ascii)?;
        let is_in_values =
            |byte: &u8| byte.is_ascii_alphanumeric() || quick::PUNCTUATION.contains(byte) || *byte == mark;
        let null_could_be_value = spelling.null.iter().any(u8::is_ascii_digit)
            || [&b"true"[..], b"false"].iter().any(|word| word.eq_ignore_ascii_case(&spelling.null));
        let syntax_could_be_value = self.syntax.quote.iter().chain(&self.syntax.escape()).any(is_in_values);
        let is_value = |text: &String| quick::reads(self.kind, text.as_bytes(), mark);
        let column = self.parser.column;
        let has_own_spelling =
            !column.patterns.is_empty() || column.is_zoned() || column.null_values.iter().any(is_value);
        (!null_could_be_value && !syntax_could_be_value && !has_own_spelling).then_some(mark)
    }

    /// The first bytes with which a text field may mean something else than it says: a quote, NULL, a formula guard
    /// or a lone NUL. `None` if any field may.
    pub(super) fn special_first_bytes(&self) -> Option<[bool; 256]> {
        let spelling = &self.table.spelling;
        let is_decoded = spelling.is_lenient && *self.kind != Type::String;
        if spelling.delims_replacement.is_some() || is_decoded || !self.parser.column.null_values.is_empty() {
            return None;
        }
        let mut is_special = [false; 256];
        for &byte in self.syntax.quote.first().into_iter().chain(spelling.null.first()).chain(b"'\0") {
            is_special[usize::from(byte)] = true;
        }
        is_special[usize::from(CELL_ERROR)] |= self.table.are_cells;
        Some(is_special)
    }
}
