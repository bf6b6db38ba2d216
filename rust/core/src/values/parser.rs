//! All that decides the values of one column.

use super::flaw::Flaw;
use super::number::{Marks, Number};
use super::pattern::Pattern;
use super::print::push_decimal;
use super::spaces::is_blank;
use super::spaces::trim_spaces;
use super::spelling::{ColumnSpelling, Spelling};
use crate::batch::{Cell, NARROW_DECIMAL_DIGITS, Store};
use crate::check::Breach;
use crate::check::list::ROUNDED;
use crate::error::shown;
use crate::property::catalog::Promise;
use crate::schema::Type;
use std::borrow::Cow;

/// What texts mean as values. Decant's own grammar is `Strict`, and a format may bring another.
pub trait Grammar: Send + Sync {
    /// A whole field of any type, which is no listed NULL.
    fn field(&self, parser: &Parser, kind: &Type, text: &[u8], store: &mut Store) -> Result<Cell, Flaw>;

    /// An item that is not nested itself, with its escapes still in it.
    fn item(&self, parser: &Parser, kind: &Type, text: &[u8], store: &mut Store) -> Result<Cell, Flaw>;

    /// A nested value does not have the shape of its type. `Ok` takes what there is of it.
    fn misshapen(&self, why: &'static str) -> Result<(), Flaw>;
}

#[derive(Clone, Copy)]
pub struct Parser<'a> {
    pub grammar: &'static dyn Grammar,
    pub spelling: &'a Spelling,
    pub column: &'a ColumnSpelling,
    pub patterns: &'a [Pattern],
    pub marks: Marks,
    /// Protects the separators inside nested values.
    pub escape: Option<u8>,
}

impl<'a> Parser<'a> {
    pub fn new(grammar: &'static dyn Grammar, spelling: &'a Spelling, column: usize, escape: Option<u8>) -> Self {
        let column = &spelling.columns[column];
        Self { grammar, spelling, column, patterns: &column.patterns, marks: spelling.marks, escape }
    }

    pub fn read(&self, kind: &Type, text: &[u8], store: &mut Store) -> Result<Cell, Flaw> {
        if self.is_null_value(text) { Ok(None) } else { self.grammar.field(self, kind, text, store) }
    }

    pub fn is_null_value(&self, text: &[u8]) -> bool {
        self.column.null_values.iter().any(|null| null.as_bytes() == trim_spaces(text))
    }

    /// Holds a DECIMAL to the promise that none is rounded.
    pub fn check_scale(&self, number: &Number, kind: &Type, text: &[u8]) -> Result<(), Flaw> {
        let promises = &self.spelling.promises;
        let is_rounded = |scale| number.is_rounded_at(scale) && !number.is_noise_beyond(scale);
        match *kind {
            Type::Decimal { scale, .. } if promises.watches(Promise::Scale) && is_rounded(scale) => promises
                .report(&ROUNDED, |check| Breach::new(check, format!("{} is rounded to fit {kind}", shown(text))))
                .map_err(|_| Flaw::Rounded),
            _ => Ok(()),
        }
    }

    /// A STRING, VARCHAR or CHAR, cut to its length. True if that has lost more than a CHAR's padding.
    pub fn text(&self, kind: &Type, text: &[u8], store: &mut Store) -> (Cell, bool) {
        let text = self.with_delims_replaced(text);
        let (Type::Varchar(most) | Type::Char(most)) = *kind else { return (store.bytes(&text), false) };
        let mut character_starts = (0..text.len()).filter(|&at| text[at] & 0xc0 != 0x80);
        let (kept, excess) = text.split_at(character_starts.nth(most).unwrap_or(text.len()));
        let is_padding = matches!(kind, Type::Char(_)) && is_blank(excess);
        (store.bytes(kept), !excess.is_empty() && !is_padding)
    }

    fn with_delims_replaced<'t>(&self, text: &'t [u8]) -> Cow<'t, [u8]> {
        let is_delim = |byte: &u8| matches!(byte, b'\n' | b'\r' | 1);
        match &self.spelling.delims_replacement {
            Some(replacement) if text.iter().any(is_delim) => {
                text.split(is_delim).collect::<Vec<_>>().join(replacement.as_bytes()).into()
            }
            _ => text.into(),
        }
    }

    /// The text without its escapes. `meaning` gives what each escaped byte stands for.
    pub fn unescape<'t>(&self, text: &'t [u8], meaning: fn(u8) -> u8) -> Cow<'t, [u8]> {
        let Some(escape) = self.escape.filter(|escape| text.contains(escape)) else { return text.into() };
        let mut plain = Vec::with_capacity(text.len());
        let mut bytes = text.iter().copied();
        while let Some(byte) = bytes.next() {
            plain.push(if byte == escape { bytes.next().map_or(escape, meaning) } else { byte });
        }
        plain.into()
    }
}

pub fn decimal_cell(unscaled: i128, precision: u8, scale: u8, store: &mut Store) -> Cell {
    if precision <= NARROW_DECIMAL_DIGITS {
        Some([unscaled as i64, 0])
    } else {
        store.written(|out| push_decimal(unscaled, scale, out))
    }
}
