//! Which lanes a query's columns have. Java is told the answer and works out none of it.

use crate::schema::{Column, Type};

/// A value's cells, or `None` for NULL. Only a timestamp uses the second.
pub type Cell = Option<[i64; 2]>;

pub const NARROW_DECIMAL_DIGITS: u8 = 18;

/// The cell that points to some of the batch's bytes.
#[inline(always)]
pub fn span(start: usize, length: usize) -> i64 {
    (start << 32 | length) as i64
}

pub(super) fn cells_in(kind: &Type) -> usize {
    if matches!(kind, Type::Timestamp) { 2 } else { 1 }
}

pub(super) fn points_to_bytes(kind: &Type) -> bool {
    let is_wide = matches!(kind, Type::Decimal { precision, .. } if *precision > NARROW_DECIMAL_DIGITS);
    is_wide || kind.is_text() || kind.is_nested() || *kind == Type::Binary
}

#[derive(Clone)]
pub struct Lanes {
    /// Each column's first lane, if it is selected.
    pub of_column: Vec<Option<usize>>,
    pub count: usize,
    /// Without such a cell, the batch's bytes need not be copied anywhere.
    pub point_to_bytes: bool,
}

impl Lanes {
    pub fn new(columns: &[Column], is_selected: impl Fn(usize) -> bool) -> Self {
        let mut lanes = Self { of_column: vec![None; columns.len()], count: 0, point_to_bytes: false };
        for (number, column) in columns.iter().enumerate().filter(|(number, _)| is_selected(*number)) {
            lanes.of_column[number] = Some(lanes.count);
            lanes.count += cells_in(&column.kind);
            lanes.point_to_bytes |= points_to_bytes(&column.kind);
        }
        lanes
    }
}
