//! Which field goes to which column in one member, and what a good row of it is.

use super::columns::{NamedColumns, Widths};
use crate::format::fields::{FieldReader, Notation, Slot, is_typed};
use crate::record::{Block, Record};
use crate::schema::field_columns;

#[derive(Clone)]
pub struct Mapping {
    /// For each of the table's columns. One that has none is NULL, or is Decant's own.
    pub slots: Vec<Option<Slot>>,
    /// The number of fields in a good record.
    pub width: usize,
    /// The fields from this one on only come from spare separators, and must be empty.
    pub spare_from: usize,
    /// As [`Widths::Any`].
    pub takes_any_width: bool,
}

impl Mapping {
    pub fn by_position(table: &NamedColumns) -> Self {
        let mut slots = vec![None; table.rules.columns.len()];
        for (field, (column, _)) in field_columns(&table.rules.columns).enumerate() {
            let takes_rest = table.rules.spelling.last_takes_rest && field + 1 == table.width;
            slots[column] = Some(if takes_rest { Slot::Rest(field) } else { Slot::Field(field) });
        }
        Self { slots, width: table.width, spare_from: table.width, takes_any_width: table.widths == Widths::Any }
    }

    pub fn field_of(&self, column: usize) -> Option<usize> {
        self.slots[column].map(Slot::first_field)
    }

    pub fn column_of(&self, field: usize) -> Option<usize> {
        (0..self.slots.len()).find(|&column| self.field_of(column) == Some(field))
    }

    /// Of those that a good record has.
    pub fn unread_fields(&self) -> Vec<usize> {
        let mut is_read = vec![false; self.width];
        self.slots.iter().flatten().for_each(|slot| is_read[slot.first_field()] = true);
        (0..self.width).filter(|&field| !is_read[field]).collect()
    }

    #[inline]
    pub fn fits(&self, block: Block, record: Record) -> bool {
        let fields = record.fields as usize;
        (fields == self.width || self.takes_any_width)
            && (self.spare_from..fields).all(|field| block.is_blank(block.field(record, field)))
    }

    /// Whether the record would be a good row that no title, header or footer could pass for.
    pub fn is_surely_row(&self, table: &NamedColumns, notation: &dyn Notation, block: Block, record: Record) -> bool {
        self.fits(block, record) && self.try_values(table, notation, block, record).is_surely_data()
    }

    /// Whether the first field that should be a number, a date or a boolean is a good one.
    pub fn starts_like_row(&self, table: &NamedColumns, notation: &dyn Notation, block: Block, record: Record) -> bool {
        let typed = (0..self.slots.len()).filter(|&column| is_typed(&table.rules.columns[column].kind));
        let Some((field, column)) = typed.filter_map(|column| Some((self.field_of(column)?, column))).min() else {
            return false;
        };
        let reader = FieldReader::new(&table.rules, notation, column);
        block.field_if_any(record, field).is_some_and(|raw| matches!(reader.try_read(raw), Ok(Some(_))))
    }

    /// What the record's values would be, whatever its width.
    pub fn try_values(
        &self,
        table: &NamedColumns,
        notation: &dyn Notation,
        block: Block,
        record: Record,
    ) -> ValueCheck {
        let mut check = ValueCheck { all_are_good: !record.is_malformed, has_typed_value: false };
        for (column, slot) in self.slots.iter().enumerate() {
            let Some(field) = slot.and_then(|slot| slot.text(block, record)) else { continue };
            let reader = FieldReader::new(&table.rules, notation, column);
            let value = reader.try_read(field);
            check.all_are_good &= value.is_ok();
            check.has_typed_value |= is_typed(reader.column.kind) && matches!(value, Ok(Some(_)));
        }
        check
    }
}

pub struct ValueCheck {
    pub all_are_good: bool,
    /// One of its fields is a good number, date or boolean, which a title or a header would hardly have.
    pub has_typed_value: bool,
}

impl ValueCheck {
    pub fn is_surely_data(&self) -> bool {
        self.all_are_good && self.has_typed_value
    }
}
