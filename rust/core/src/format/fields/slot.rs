//! Which of a record's text a column takes.

use crate::record::{Block, Record};

/// Where a column's text stands in a record. The fast path and the general one both ask this.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Slot {
    Field(usize),
    /// From this field to the record's end, separators and all.
    Rest(usize),
}

impl Slot {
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
