//! What a table says about the values of its fields.

use crate::error::Result;
use crate::property::catalog::TRIM;
use crate::property::{BinarySpelling, Dialect, Properties};
use crate::record::{RecordOptions, Syntax};
use crate::schema::{Column, Type};
use crate::values::number::Marks;
use crate::values::{Grammar, Parser, Spelling, Strict, quick};

pub struct FieldRules {
    pub columns: Vec<Column>,
    pub spelling: Spelling,
    grammar: &'static dyn Grammar,
    pub dialect: &'static Dialect,
    pub trims: bool,
}

impl FieldRules {
    pub fn new(columns: &[Column], properties: &Properties, options: &RecordOptions) -> Result<Self> {
        Self::with_grammar(columns, properties, options, &Strict, &|text| options.charset.delimiter(text))
    }

    /// `delimiter` gives the bytes that a property's text stands for.
    pub fn with_grammar(
        columns: &[Column],
        properties: &Properties,
        options: &RecordOptions,
        grammar: &'static dyn Grammar,
        delimiter: &dyn Fn(&str) -> Vec<u8>,
    ) -> Result<Self> {
        let mut spelling = Spelling::new(columns, properties, delimiter, &*options.charsets, options.promises.clone())?;
        spelling.forces_general_path = options.forces_general_path;
        let trims = properties.get(&TRIM)?;
        Ok(Self { columns: columns.into(), spelling, grammar, dialect: properties.dialect, trims })
    }

    /// Where a tab separates items, one at a field's end stands beside an empty item.
    pub fn trims_tabs(&self) -> bool {
        self.trims && !self.spelling.nesting.iter().any(|separator| separator.contains(&b'\t'))
    }

    pub fn of_column(&self, number: usize, escape: Option<u8>) -> ColumnRules<'_> {
        let parser = Parser::new(self.grammar, &self.spelling, number, escape);
        ColumnRules { table: self, number, kind: &self.columns[number].kind, parser }
    }
}

/// The one description of a column, which the general path and the fast one both ask.
#[derive(Clone, Copy)]
pub struct ColumnRules<'a> {
    pub table: &'a FieldRules,
    pub number: usize,
    pub kind: &'a Type,
    pub parser: Parser<'a>,
}

impl ColumnRules<'_> {
    /// The text of a field that has no quotes, unless that is NULL.
    pub fn unless_null<'t>(&self, syntax: &Syntax, field: &'t [u8]) -> Option<&'t [u8]> {
        let is_raw = *self.kind == Type::Binary && self.table.spelling.binary == BinarySpelling::Raw;
        let keeps_spaces = is_raw || !self.table.trims && (self.kind.is_text() || self.kind.is_nested());
        let text = if keeps_spaces { field } else { syntax.unpadded(field) };
        let null = &self.table.spelling.null[..];
        let is_null = text.is_empty() && !self.kind.is_text() && !is_raw || field == null || text == null;
        (!is_null).then_some(text)
    }

    /// The decimal mark, if the quick parsers give what the general path does. They know nothing of NULL, quotes and
    /// escapes, so none of those may look like a part of a value.
    pub fn quick_mark(&self, syntax: &Syntax, marks: Marks) -> Option<u8> {
        let spelling = &self.table.spelling;
        let mark = u8::try_from(marks.decimal).ok().filter(u8::is_ascii)?;
        let is_in_values =
            |byte: &u8| byte.is_ascii_alphanumeric() || quick::PUNCTUATION.contains(byte) || *byte == mark;
        let null_could_be_value = spelling.null.iter().any(u8::is_ascii_digit)
            || [&b"true"[..], b"false"].iter().any(|word| word.eq_ignore_ascii_case(&spelling.null));
        let syntax_could_be_value = syntax.quote.iter().chain(&syntax.escape()).any(is_in_values);
        let is_value = |text: &String| quick::reads(self.kind, text.as_bytes(), mark);
        let column = self.parser.column;
        let has_own_spelling =
            !column.patterns.is_empty() || column.is_zoned() || column.null_values.iter().any(is_value);
        (!null_could_be_value && !syntax_could_be_value && !has_own_spelling).then_some(mark)
    }
}

/// Whether a label is no value of this type. Any word can pass for Base64, and any text for an ARRAY of one string.
pub fn is_typed(kind: &Type) -> bool {
    kind.is_number() || kind.is_moment() || *kind == Type::Boolean
}
