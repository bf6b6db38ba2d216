//! How a format's fields stand in its records. Header search, guards and conversion see them only through this.

use super::rules::{ColumnRules, FieldRules};
use crate::batch::{Cell, Overflow, Store};
use crate::check::Breach;
use crate::record::{Block, Record, Syntax};
use crate::values::{Flaw, diagnose};
use std::borrow::Cow;

/// A field before any column has said what it should be. Only a format that stores types has the last four.
#[derive(Clone, Debug, PartialEq)]
pub enum Field<'t> {
    Empty,
    Text(Cow<'t, [u8]>),
    /// In the plain spelling, whatever the table's marks are.
    Number(Cow<'t, [u8]>),
    /// A date in ISO's spelling, with or without a time.
    Moment(&'t [u8]),
    /// A boolean, a time of day or a duration.
    Other(&'t [u8]),
    Error(&'t [u8]),
}

impl<'t> Field<'t> {
    pub fn into_text(self) -> Cow<'t, [u8]> {
        match self {
            Self::Empty => Cow::default(),
            Self::Text(text) | Self::Number(text) => text,
            Self::Moment(text) | Self::Other(text) | Self::Error(text) => text.into(),
        }
    }
}

/// Its methods take a field as the scanner found it.
pub trait Notation: Send + Sync {
    /// How records and fields are found.
    fn syntax(&self) -> &Syntax;

    fn field<'t>(&self, raw: &'t [u8]) -> Field<'t> {
        if raw.is_empty() { Field::Empty } else { Field::Text(self.syntax().text_of(raw)) }
    }

    fn text_of<'t>(&self, raw: &'t [u8]) -> Cow<'t, [u8]> {
        self.field(raw).into_text()
    }

    /// A record as its user sees it.
    fn record_text<'t>(&self, block: Block<'t>, record: Record) -> Cow<'t, [u8]> {
        block.text_of(record).into()
    }

    /// The general path, which defines what a field means.
    fn read(&self, column: &ColumnRules, raw: &[u8], store: &mut Store, scratch: &mut Vec<u8>) -> Result<Cell, Flaw>;

    /// Whether any field can fail to be a value of this column.
    fn can_fail(&self, column: &ColumnRules) -> bool;

    /// Set if the quick parsers give what `read` does, for fields that are written as this one is.
    fn quick_values(&self, column: &ColumnRules, example: &[u8]) -> Option<QuickValues>;

    /// Set if most fields of this text column mean just what they say.
    fn quick_text(&self, column: &ColumnRules) -> Option<QuickText>;
}

#[derive(Clone, Copy)]
pub struct QuickValues {
    pub mark: u8,
    pub wrap: Wrap,
}

/// What stands around a value.
#[derive(Clone, Copy)]
pub enum Wrap {
    Nothing,
    Quotes(u8),
    /// One byte before it.
    Tag(u8),
}

pub struct QuickText {
    /// The first bytes with which a field may mean something else than it says.
    pub(super) is_special: [bool; 256],
    pub(super) empty_is_null: bool,
}

impl QuickText {
    /// `special` are the notation's own first bytes.
    pub fn new(column: &ColumnRules, special: impl IntoIterator<Item = u8>, empty_is_null: bool) -> Option<Self> {
        let spelling = &column.table.spelling;
        if spelling.delims_replacement.is_some() || !column.parser.column.null_values.is_empty() {
            return None;
        }
        let mut is_special = [false; 256];
        special.into_iter().chain(spelling.null.first().copied()).for_each(|byte| is_special[usize::from(byte)] = true);
        Some(Self { is_special, empty_is_null: empty_is_null || spelling.null.is_empty() })
    }
}

/// Reads one column's fields.
#[derive(Clone, Copy)]
pub struct FieldReader<'a> {
    pub column: ColumnRules<'a>,
    pub(super) notation: &'a dyn Notation,
}

impl<'a> FieldReader<'a> {
    pub fn new(rules: &'a FieldRules, notation: &'a dyn Notation, column: usize) -> Self {
        Self { column: rules.of_column(column, notation.syntax().escape()), notation }
    }

    pub fn read(&self, raw: &[u8], store: &mut Store, scratch: &mut Vec<u8>) -> Result<Cell, Flaw> {
        self.notation.read(&self.column, raw, store, scratch)
    }

    /// Converts a field by itself, for the guards.
    pub fn try_read(&self, raw: &[u8]) -> Result<Cell, Flaw> {
        self.read(raw, &mut Store { text: raw, overflow: &mut Overflow::default() }, &mut Vec::new())
    }

    pub fn explain(&self, raw: &[u8], flaw: &Flaw) -> Breach {
        diagnose(&self.column.parser, self.column.kind, &self.notation.text_of(raw), flaw)
    }
}
