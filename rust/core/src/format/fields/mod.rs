//! From fields to values, for every format that has found where its fields are.

mod convert;
mod formula;
mod marked;
mod notation;
mod rules;
mod slot;

pub use convert::{check, fill};
pub use formula::{FORMULA_STARTS, is_guarded_type, needs_formula_guard};
pub use marked::Marked;
pub use notation::{Field, FieldReader, Notation, QuickText, QuickValues, Wrap};
pub use rules::{ColumnRules, FieldRules, is_typed};
pub use slot::Slot;
