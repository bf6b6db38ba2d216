//! The notation of text whose fields may be marked with quotes and escapes.

use super::formula::{is_guarded_type, needs_formula_guard};
use super::notation::{Notation, QuickText, QuickValues, Wrap};
use super::rules::{ColumnRules, is_typed};
use crate::batch::{Cell, Store};
use crate::check::list::INVALID_BYTES;
use crate::property::EscapeStyle;
use crate::record::{Escapes, Syntax};
use crate::schema::Type;
use crate::values::Flaw;

pub struct Marked(pub Syntax);

impl Marked {
    fn may_spell_bytes(&self, column: &ColumnRules) -> bool {
        self.0.escape_style == EscapeStyle::LikeC && *column.kind != Type::Binary
    }
}

fn without_formula_guard<'t>(column: &ColumnRules, text: &'t [u8]) -> &'t [u8] {
    let guard = column.table.dialect.values.formula_guard;
    match text {
        [first, rest @ ..] if Some(*first) == guard && is_guarded_type(column.kind) && needs_formula_guard(rest) => {
            rest
        }
        // Senders keep Excel from dropping a code's zeros by making it a formula.
        [b'=', b'"', code @ .., b'"'] if guard.is_some() && !code.contains(&b'"') => code,
        _ => text,
    }
}

impl Notation for Marked {
    fn syntax(&self) -> &Syntax {
        &self.0
    }

    /// A field whose quotes are wrong is NULL, and its record is malformed.
    fn read(&self, column: &ColumnRules, raw: &[u8], store: &mut Store, scratch: &mut Vec<u8>) -> Result<Cell, Flaw> {
        let Self(syntax) = self;
        let is_quoted = syntax.is_quoted(&raw[syntax.quote_padding(raw)..]);
        let Some(mut text) = (if is_quoted { Some(raw) } else { column.unless_null(syntax, raw) }) else {
            return Ok(None);
        };
        if is_quoted || syntax.escape().is_some_and(|escape| text.contains(&escape)) {
            scratch.clear();
            if !syntax.unquote(text, if column.kind.is_nested() { Escapes::Keep } else { Escapes::Drop }, scratch) {
                return Ok(None);
            }
            // Around a number or a date, padding means nothing even inside quotes.
            text = if syntax.pads_with_tabs && is_typed(column.kind) { syntax.unpadded(scratch) } else { scratch };
            if self.may_spell_bytes(column) && std::str::from_utf8(text).is_err() {
                let why = "its escapes spell bytes that are no UTF-8, which only a BINARY column takes";
                return Err(Flaw::Other(&INVALID_BYTES, why));
            }
        } else if column.table.dialect.values.empty_text.is_some_and(|mark| raw == [mark]) {
            text = b"";
        }
        column.parser.read(column.kind, without_formula_guard(column, text), store)
    }

    fn can_fail(&self, column: &ColumnRules) -> bool {
        *column.kind != Type::String || self.may_spell_bytes(column)
    }

    /// Exporters that quote one number quote them all.
    fn quick_values(&self, column: &ColumnRules, example: &[u8]) -> Option<QuickValues> {
        let wrap = match self.0.quote[..] {
            [quote] if example.first() == Some(&quote) => Wrap::Quotes(quote),
            _ => Wrap::Nothing,
        };
        Some(QuickValues { mark: column.quick_mark(&self.0, column.parser.marks)?, wrap })
    }

    fn quick_text(&self, column: &ColumnRules) -> Option<QuickText> {
        let values = &column.table.dialect.values;
        let special = [
            self.0.quote.first().copied(),
            values.formula_guard,
            values.formula_guard.map(|_| b'='),
            values.empty_text,
        ];
        QuickText::new(column, special.into_iter().flatten(), false)
    }
}
