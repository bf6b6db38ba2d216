//! Which field goes to which column in one member, and what a good row of it is.

use super::options::Delimited;
use crate::format::fields::Source;
use crate::schema::{Type, field_columns};
use crate::text::{Block, Record, Syntax};
use crate::values::is_blank;

#[derive(Clone)]
pub struct Mapping {
    /// For each of the table's columns. One that has none is NULL, or is Decant's own.
    pub(super) sources: Vec<Option<Source>>,
    /// The number of fields in a good record.
    pub(super) width: usize,
    /// The fields from this one on only come from spare separators, and must be empty.
    pub(super) spare_from: usize,
    /// A sheet's row ends where it likes, and the cells beyond it are empty.
    pub(super) takes_any_width: bool,
}

impl Mapping {
    pub fn by_position(table: &Delimited) -> Self {
        let mut sources = vec![None; table.rules.columns.len()];
        for (field, (column, _)) in field_columns(&table.rules.columns).enumerate() {
            let takes_rest = table.rules.spelling.last_takes_rest && field + 1 == table.width;
            sources[column] = Some(if takes_rest { Source::Rest(field) } else { Source::Field(field) });
        }
        Self { sources, width: table.width, spare_from: table.width, takes_any_width: table.rules.are_cells }
    }

    pub(super) fn field_of(&self, column: usize) -> Option<usize> {
        self.sources[column].map(Source::first_field)
    }

    pub(super) fn column_of(&self, field: usize) -> Option<usize> {
        (0..self.sources.len()).find(|&column| self.field_of(column) == Some(field))
    }

    /// Of those that a good record has.
    pub(super) fn unread_fields(&self) -> Vec<usize> {
        let mut is_read = vec![false; self.width];
        self.sources.iter().flatten().for_each(|source| is_read[source.first_field()] = true);
        (0..self.width).filter(|&field| !is_read[field]).collect()
    }

    #[inline]
    pub(super) fn fits(&self, block: Block, record: Record) -> bool {
        let fields = record.fields as usize;
        (fields == self.width || self.takes_any_width)
            && (self.spare_from..fields).all(|field| is_blank(block.field(record, field)))
    }

    /// Whether the record would be a good row that no title, header or footer could pass for.
    pub(super) fn is_surely_row(&self, table: &Delimited, syntax: &Syntax, block: Block, record: Record) -> bool {
        self.fits(block, record) && self.try_values(table, syntax, block, record).is_surely_data()
    }

    /// What the record's values would be, whatever its width.
    pub(super) fn try_values(&self, table: &Delimited, syntax: &Syntax, block: Block, record: Record) -> Trial {
        let mut trial = Trial { all_are_good: !record.is_malformed, has_typed_value: false };
        for (column, source) in self.sources.iter().enumerate() {
            let Some(field) = source.and_then(|source| source.text(block, record)) else { continue };
            let reader = table.rules.reader(syntax, column);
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
