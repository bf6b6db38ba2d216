//! Which field goes to which column in one member, and what a good row of it is.

use super::field::FieldReader;
use super::options::Delimited;
use crate::schema::{Type, field_columns};
use crate::text::{Block, Record, Syntax};
use crate::values::is_blank;

/// Where a column's text stands in a record. The fast path and the general one both ask this.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Source {
    Field(usize),
    /// From this field to the record's end, separators and all.
    Rest(usize),
}

impl Source {
    pub fn first_field(self) -> usize {
        let (Self::Field(field) | Self::Rest(field)) = self;
        field
    }

    /// `None` if the record is too short to have it.
    #[inline]
    pub fn text<'t>(self, block: Block<'t>, record: Record) -> Option<&'t [u8]> {
        let first = block.field_if_any(record, self.first_field())?;
        Some(match self {
            Self::Field(_) => first,
            Self::Rest(field) => &block.text[block.index.field(record, field).start..block.index.span(record).end],
        })
    }
}

#[derive(Clone)]
pub struct Mapping {
    /// For each of the table's columns. One that has none is NULL, or is Decant's own.
    pub(super) sources: Vec<Option<Source>>,
    /// The number of fields in a good record.
    pub(super) width: usize,
    /// The fields from this one on only come from spare separators, and must be empty.
    pub(super) spare_from: usize,
}

impl Mapping {
    pub fn by_position(table: &Delimited) -> Self {
        let mut sources = vec![None; table.columns.len()];
        for (field, (column, _)) in field_columns(&table.columns).enumerate() {
            let takes_rest = table.spelling.last_takes_rest && field + 1 == table.width;
            sources[column] = Some(if takes_rest { Source::Rest(field) } else { Source::Field(field) });
        }
        Self { sources, width: table.width, spare_from: table.width }
    }

    pub(super) fn field_of(&self, column: usize) -> Option<usize> {
        self.sources[column].map(Source::first_field)
    }

    pub(super) fn column_of(&self, field: usize) -> Option<usize> {
        (0..self.sources.len()).find(|&column| self.field_of(column) == Some(field))
    }

    #[inline]
    pub(super) fn fits(&self, block: Block, record: Record) -> bool {
        record.fields as usize == self.width
            && (self.spare_from..self.width).all(|field| is_blank(block.field(record, field)))
    }

    /// What the record's values would be, whatever its width.
    pub(super) fn try_values(&self, table: &Delimited, syntax: &Syntax, block: Block, record: Record) -> Trial {
        let mut trial = Trial { all_are_good: !record.is_malformed, has_typed_value: false };
        for (column, source) in self.sources.iter().enumerate() {
            let Some(field) = source.and_then(|source| source.text(block, record)) else { continue };
            let reader = FieldReader::new(table, syntax, column);
            let value = reader.try_read(field);
            trial.all_are_good &= value.is_ok();

            trial.has_typed_value |= is_typed(reader.kind) && matches!(value, Ok(Some(_)));
        }
        trial
    }
}

pub struct Trial {
    pub all_are_good: bool,
    /// One of its fields is a good number, date or boolean, which a title or a header would hardly have.
    pub has_typed_value: bool,
}

impl Trial {
    pub fn is_surely_data(&self) -> bool {
        self.all_are_good && self.has_typed_value
    }
}

/// Whether a label is no value of this type. Any word can pass for Base64, and any text for an ARRAY of one string.
pub fn is_typed(kind: &Type) -> bool {
    kind.is_number() || kind.is_moment() || *kind == Type::Boolean
}
