//! Protects a value's text from being read as anything else: with quotes, escapes, or a guard against formulas.

use crate::charset::UTF8_BOM;
use crate::format::delimited::quoting::Quoting;
use crate::format::fields::{FORMULA_STARTS, Marked, is_guarded_type, needs_formula_guard};
use crate::format::header::NamedColumns;
use crate::property::EscapeStyle;
use crate::property::catalog::Quotes;
use crate::record::{Syntax, escape_letters};
use crate::schema::Type;

struct ByteSet([bool; 256]);

impl ByteSet {
    fn of(bytes: impl IntoIterator<Item = u8>) -> Self {
        let mut set = [false; 256];
        bytes.into_iter().for_each(|byte| set[usize::from(byte)] = true);
        Self(set)
    }

    fn has(&self, byte: u8) -> bool {
        self.0[usize::from(byte)]
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Protection {
    /// Nothing in the text needed any.
    Needless,
    /// The field reads back, but its record may look like something else.
    Quoted,
    /// Only reading it back can tell.
    Unsure,
}

pub struct Fields {
    pub table: NamedColumns,
    pub syntax: Syntax,
    /// By which a field is read back.
    pub notation: Marked,
    pub quoting: Quoting,
    pub quotes: Quotes,
    /// The first bytes that can make text a formula, a BOM, NULL or padding.
    misleads_first: ByteSet,
    /// The bytes that get an escape where there are no quotes.
    escaped: ByteSet,
    escaped_in_items: ByteSet,
}

impl Fields {
    pub fn new(table: NamedColumns, syntax: Syntax, quotes: Quotes) -> Self {
        let spelling = &table.rules.spelling;
        let escape = syntax.escape();
        let delimiters = [syntax.separator(), syntax.end().unwrap_or_default(), &syntax.quote, escape.as_slice()];
        let in_fields = || delimiters.iter().filter_map(|delimiter| delimiter.first()).chain(b"\r\n").copied();
        let in_items = || in_fields().chain(spelling.nesting.iter().map(|separator| separator[0]));
        let misleading = [
            FORMULA_STARTS,
            b" '\0",
            &UTF8_BOM[..1],
            spelling.null.get(..1).unwrap_or_default(),
            syntax.comment.get(..1).unwrap_or_default(),
        ];
        Self {
            quoting: Quoting::new(&table.rules, &syntax),
            misleads_first: ByteSet::of(misleading.concat()),
            escaped: ByteSet::of(in_fields()),
            escaped_in_items: ByteSet::of(in_items()),
            notation: Marked(syntax.clone()),
            syntax,
            quotes,
            table,
        }
    }

    /// Whether text without a delicate byte needs no protection either. False may be too careful.
    #[inline(always)]
    pub fn is_plain(&self, text: &[u8]) -> bool {
        matches!(text, [first, .., last] if !self.misleads_first.has(*first) && !self.syntax.is_padding(*last))
    }

    /// Appends `text` as a field. A nested value has its escapes already.
    pub fn push(&self, text: &[u8], kind: &Type, out: &mut Vec<u8>) -> Protection {
        let table = &self.table;
        let guard =
            table.rules.dialect.values.formula_guard.filter(|_| is_guarded_type(kind) && needs_formula_guard(text));
        let guard = guard.as_slice();
        let guard_misleads =
            !guard.is_empty() && (self.quoting.is_delicate(guard) || table.rules.spelling.null.starts_with(guard));
        let needs_quotes = self.quoting.is_needed(text) || guard_misleads;
        let gets_quotes_anyway = self.quotes == Quotes::All || self.quotes == Quotes::Text && kind.is_text();
        if !needs_quotes && !gets_quotes_anyway {
            out.extend_from_slice(guard);
            out.extend_from_slice(text);
            return Protection::Needless;
        }
        if self.syntax.quote.is_empty() {
            self.push_without_quotes(guard, text, kind, out);
            return Protection::Unsure;
        }
        out.extend_from_slice(&self.syntax.quote);
        self.push_inside_quotes(guard, kind, out);
        self.push_inside_quotes(text, kind, out);
        out.extend_from_slice(&self.syntax.quote);
        match (needs_quotes, &table.rules.spelling.delims_replacement) {
            (false, _) => Protection::Needless,
            (true, None) if !self.syntax.has_bare_quotes => Protection::Quoted,
            (true, _) => Protection::Unsure,
        }
    }

    /// Escapes the item of a nested value that `out` holds from `start` on.
    pub fn escape_item(&self, start: usize, out: &mut Vec<u8>) {
        if self.syntax.escape().is_some() && out[start..].iter().any(|&byte| self.escaped_in_items.has(byte)) {
            let text = out.split_off(start);
            self.push_escaped(&text, self.syntax.escape(), &self.escaped_in_items, out);
        }
    }

    fn push_without_quotes(&self, guard: &[u8], text: &[u8], kind: &Type, out: &mut Vec<u8>) {
        let escape = self.syntax.escape().filter(|_| !kind.is_nested());
        let spells_null =
            text == self.table.rules.spelling.null && text.first().is_some_and(|&first| !self.escaped.has(first));
        if text.is_empty() {
            out.extend(self.table.rules.dialect.values.empty_text);
        } else if spells_null {
            out.extend(escape);
        }
        out.extend_from_slice(guard);
        self.push_escaped(text, escape, &self.escaped, out);
    }

    /// Protects each quote and each escape.
    fn push_inside_quotes(&self, mut text: &[u8], kind: &Type, out: &mut Vec<u8>) {
        let quote = &self.syntax.quote[..];
        let escape = self.syntax.escape();
        if kind.is_nested() && escape.is_some() {
            return out.extend_from_slice(text);
        }
        while let Some(at) = memchr::memchr2(quote[0], escape.unwrap_or(quote[0]), text) {
            out.extend_from_slice(&text[..at]);
            match escape {
                Some(escape) if text[at] == escape || self.syntax.escape_style == EscapeStyle::OnlyQuotes => {
                    out.push(escape)
                }
                _ if text[at..].starts_with(quote) && !self.syntax.has_bare_quotes => out.extend_from_slice(quote),
                _ => {}
            }
            out.push(text[at]);
            text = &text[at + 1..];
        }
        out.extend_from_slice(text);
    }

    fn push_escaped(&self, text: &[u8], escape: Option<u8>, escaped: &ByteSet, out: &mut Vec<u8>) {
        let Some(escape) = escape else { return out.extend_from_slice(text) };
        let letters = escape_letters(self.syntax.escape_style);
        for &byte in text {
            if escaped.has(byte) {
                out.extend([
                    escape,
                    letters.iter().find(|(_, meant)| *meant == byte).map_or(byte, |(letter, _)| *letter),
                ]);
            } else {
                out.push(byte);
            }
        }
    }
}
