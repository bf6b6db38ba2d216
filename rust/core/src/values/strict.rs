//! Decant's own grammar: what is not surely a value of its type is a flaw.

use super::flaw::Flaw;
use super::parser::{Grammar, Parser};
use super::{nested, scalar};
use crate::batch::{Cell, Store};
use crate::check::list::BAD_NESTING;
use crate::schema::Type;

pub struct Strict;

impl Grammar for Strict {
    /// Only a nested value still has its escapes.
    fn field(&self, parser: &Parser, kind: &Type, text: &[u8], store: &mut Store) -> Result<Cell, Flaw> {
        if kind.is_nested() { nested::read(parser, kind, text, store) } else { scalar::read(parser, kind, text, store) }
    }

    fn item(&self, parser: &Parser, kind: &Type, text: &[u8], store: &mut Store) -> Result<Cell, Flaw> {
        scalar::read(parser, kind, &parser.unescape(text, |byte| byte), store)
    }

    fn misshapen(&self, why: &'static str) -> Result<(), Flaw> {
        Err(Flaw::Other(&BAD_NESTING, why))
    }
}
