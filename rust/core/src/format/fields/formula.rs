//! The `'` that keeps a spreadsheet from running text as a formula.

use crate::schema::Type;

/// The first characters that make a spreadsheet run a cell as a formula.
pub const FORMULA_STARTS: &[u8] = b"=+-@\t\r";

/// Whether a dialect with a formula guard writes this text with one more `'` in front.
pub fn needs_formula_guard(text: &[u8]) -> bool {
    text.iter().find(|&&byte| byte != b'\'').is_some_and(|first| FORMULA_STARTS.contains(first))
}

/// The types whose text could start like a formula without being a number.
pub fn is_guarded_type(kind: &Type) -> bool {
    kind.is_text() || kind.is_nested() || *kind == Type::Binary
}
