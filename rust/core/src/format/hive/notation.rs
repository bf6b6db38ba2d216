//! A field of Hive's text is its value as it stands, escapes and all.

use crate::batch::{Cell, Store};
use crate::format::fields::{ColumnRules, Notation, QuickText, QuickValues, Wrap};
use crate::property::catalog::Promise;
use crate::record::Syntax;
use crate::schema::Type;
use crate::values::Flaw;

pub struct Unmarked(pub Syntax);

impl Notation for Unmarked {
    fn syntax(&self) -> &Syntax {
        &self.0
    }

    fn read(&self, column: &ColumnRules, raw: &[u8], store: &mut Store, _: &mut Vec<u8>) -> Result<Cell, Flaw> {
        column.parser.read(column.kind, raw, store)
    }

    /// Only by a broken promise, or by having too many items.
    fn can_fail(&self, column: &ColumnRules) -> bool {
        let is_decimal = matches!(column.kind, Type::Decimal { .. });
        column.kind.is_nested() || is_decimal && column.table.spelling.promises.watches(Promise::Scale)
    }

    fn quick_values(&self, column: &ColumnRules, _: &[u8]) -> Option<QuickValues> {
        Some(QuickValues { mark: column.quick_mark(&self.0, column.parser.marks)?, wrap: Wrap::Nothing })
    }

    /// Hive keeps a STRING's bytes, but decodes a VARCHAR or a CHAR.
    fn quick_text(&self, column: &ColumnRules) -> Option<QuickText> {
        QuickText::new(column, [], false).filter(|_| *column.kind == Type::String)
    }
}
