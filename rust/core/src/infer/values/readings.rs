//! The ways of reading one column's values that the user has left open.

use crate::error::Result;
use crate::infer::given::Given;
use crate::property::catalog::{COLUMN_NULL_VALUES, DECIMAL_MARK, GROUP_MARK};
use crate::values::number::Marks;
use crate::values::pattern::Pattern;
use crate::values::patterns_of;

pub struct Readings {
    pub marks: Vec<Marks>,
    /// `None`: any that is known.
    pub currencies: Option<Vec<String>>,
    /// The user's own.
    pub patterns: Vec<Pattern>,
    /// The texts that are NULL already.
    pub nulls: Vec<String>,
}

impl Readings {
    pub fn of(given: &Given, column: &str) -> Result<Self> {
        let spelling = &given.delimited.columns.rules.spelling;
        let mut nulls =
            given.properties.given_for(&COLUMN_NULL_VALUES, column)?.unwrap_or(spelling.null_values.clone());
        nulls.push(String::from_utf8_lossy(&spelling.null).into());
        Ok(Self {
            marks: open_marks(given),
            currencies: spelling.currencies.clone(),
            patterns: patterns_of(column, &given.properties, &*given.definition.charsets)?,
            nulls,
        })
    }
}

/// The likeliest first.
pub fn open_marks(given: &Given) -> Vec<Marks> {
    let in_force = given.delimited.columns.rules.spelling.marks;
    let is_open = |marks: &Marks| {
        given.leaves_open(&GROUP_MARK.key) && (!given.has(&DECIMAL_MARK.key) || marks.decimal == in_force.decimal)
    };
    let open: Vec<_> = Marks::USUAL.into_iter().filter(is_open).collect();
    if open.is_empty() { vec![in_force] } else { open }
}
