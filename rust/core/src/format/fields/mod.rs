//! From fields to values, for every format that has found where its fields are.

mod convert;
mod formula;
mod reader;
mod source;

pub use convert::{check, fill};
pub use formula::{FORMULA_STARTS, is_guarded_type, needs_formula_guard};
pub use reader::{FieldReader, FieldRules};
pub use source::Source;
