//! ARRAY, MAP, STRUCT and UNIONTYPE, split by one separator for each level as in Hive.
//!
//! With `;` and `=` as the first two separators, `a=1;b=\N` as a `MAP<STRING,INT>` puts this on the tape: the size 2,
//! then 1 and the cell of `a`, 1 and 1, 1 and the cell of `b`, and 0 for the NULL.

use super::braces::{self, Braces, Item};
use super::flaw::Flaw;
use super::parser::Parser;
use super::scalar;
use crate::batch::{Cell, Store};
use crate::check::list::BAD_NESTING;
use crate::schema::Type;
use hashbrown::hash_table::Entry;
use hashbrown::{DefaultHashBuilder, HashTable};
use std::hash::BuildHasher;

/// Up to this many keys, comparing each with the others is faster than hashing them.
const FEW_KEYS: usize = 8;

const NO_BRACED_ARRAY: Flaw = Flaw::Other(&BAD_NESTING, "its braces do not match its type");

/// Reads an ARRAY, MAP, STRUCT or UNIONTYPE that still has its escapes.
pub fn read(parser: &Parser, kind: &Type, text: &[u8], store: &mut Store) -> Result<Cell, Flaw> {
    let mut splitter = Splitter { parser, store };
    if parser.spelling.has_braced_arrays { splitter.of_postgres(kind, text) } else { splitter.nested(kind, text, 0) }
}

struct Splitter<'a, 's> {
    parser: &'a Parser<'a>,
    store: &'a mut Store<'s>,
}

/// Splits at the first separator of this level that is not escaped.
#[inline(always)]
fn split_once<'t>(parser: &Parser, text: &'t [u8], level: usize) -> (&'t [u8], Option<&'t [u8]>) {
    let separator = &parser.spelling.nesting[level][..];
    let escape = parser.escape.unwrap_or(separator[0]);
    let mut at = 0;
    while let Some(plain) = text.get(at..).and_then(|rest| find_either(rest, separator[0], escape)) {
        at += plain;
        if text[at] == separator[0] && (separator.len() == 1 || text[at..].starts_with(separator)) {
            return (&text[..at], Some(&text[at + separator.len()..]));
        }
        at += if Some(text[at]) == parser.escape { 2 } else { 1 };
    }
    (text, None)
}

/// Most items are too short for `memchr` to pay for its call.
#[inline(always)]
fn find_either(text: &[u8], one: u8, other: u8) -> Option<usize> {
    text.iter().position(|&byte| byte == one || byte == other)
}

/// The items of an ARRAY or MAP. Empty text has none.
fn items<'t>(parser: &Parser, text: &'t [u8], level: usize) -> impl Iterator<Item = &'t [u8]> {
    let mut rest = (!text.is_empty()).then_some(text);
    std::iter::from_fn(move || {
        let (item, after) = split_once(parser, rest?, level);
        rest = after;
        Some(item)
    })
}

impl Splitter<'_, '_> {
    fn tape(&mut self) -> &mut Vec<i64> {
        &mut self.store.overflow.tape
    }

    fn item(&mut self, kind: &Type, text: &[u8], level: usize) -> Result<Cell, Flaw> {
        let parser = self.parser;
        if text == parser.spelling.null {
            Ok(None)
        } else if kind.is_nested() {
            self.nested(kind, text, level)
        } else {
            parser.grammar.item(parser, kind, text, self.store).map_err(|flaw| Flaw::in_item(kind, text, flaw))
        }
    }

    /// The cell of a string or an integer that means just what it says, as most items do.
    #[inline(always)]
    fn plain_item(&mut self, kind: &Type, text: &[u8]) -> Option<i64> {
        let Parser { spelling, column, escape, .. } = *self.parser;
        let may_be_null = text.first() == spelling.null.first();
        if may_be_null || spelling.forces_general_path || escape.is_some_and(|escape| text.contains(&escape)) {
            return None;
        }
        match kind {
            Type::String if spelling.delims_replacement.is_none() => Some(self.store.bytes(text)?[0]),
            Type::Int | Type::BigInt if !column.is_zoned() && matches!(text.len(), 1..=9) => {
                text.iter().try_fold(0, |value, byte| Some(value * 10 + i64::from(char::from(*byte).to_digit(10)?)))
            }
            _ => None,
        }
    }

    #[inline(always)]
    fn check_room(&mut self) -> Result<(), Flaw> {
        let is_full = self.tape().len() > self.parser.spelling.most_tape_cells;
        if is_full { Err(Flaw::Other(&BAD_NESTING, "it has too many items")) } else { Ok(()) }
    }

    /// Puts an item on the tape. Without text it is NULL.
    #[inline(always)]
    fn push(&mut self, kind: &Type, text: Option<&[u8]>, level: usize) -> Result<Cell, Flaw> {
        self.check_room()?;
        let Some(cell) = text.and_then(|text| self.plain_item(kind, text)) else {
            return self.push_in_general(kind, text, level);
        };
        self.tape().extend([1, cell]);
        Ok(Some([cell, 0]))
    }

    fn push_in_general(&mut self, kind: &Type, text: Option<&[u8]>, level: usize) -> Result<Cell, Flaw> {
        let start = self.tape().len();
        // A nested item's own items follow its flag, so the flag comes before we know that it is not NULL.
        if kind.is_nested() {
            self.tape().push(1);
        }
        let cell = text.map_or(Ok(None), |text| self.item(kind, text, level))?;
        if cell.is_none() || !kind.is_nested() {
            self.tape().truncate(start);
            self.store.push_item(kind, cell);
        }
        Ok(cell)
    }

    fn nested(&mut self, kind: &Type, text: &[u8], level: usize) -> Result<Cell, Flaw> {
        let start = self.tape().len();
        match kind {
            Type::Array(element) => self.array(element, text, level)?,
            Type::Map(key, value) => self.map(key, value, text, level)?,
            Type::Struct(fields) => self.structure(fields, text, level)?,
            Type::Union(choices) => return self.union(choices, text, level),
            _ => unreachable!("{kind} is not nested"),
        }
        Ok(Some([start as i64, 0]))
    }

    /// PostgreSQL has no spelling for a MAP, so Hive's is good too, where nobody could take it for the other.
    fn of_postgres(&mut self, kind: &Type, text: &[u8]) -> Result<Cell, Flaw> {
        let start = self.tape().len();
        let unescaped = self.parser.unescape(text, |byte| byte);
        let is_split = split_once(self.parser, text, 0).1.is_some();
        match (kind, braces::find(&unescaped)) {
            (Type::Array(_), Some(array)) if braces::can_spell(kind) => {
                let mut braces = Braces(array);
                self.braced_array(kind, &mut braces)?;
                if braces.0.trim_ascii().is_empty() { Ok(Some([start as i64, 0])) } else { Err(NO_BRACED_ARRAY) }
            }
            (Type::Array(_), Some(_)) if !is_split => Err(NO_BRACED_ARRAY),
            (Type::Struct(_), _) if !is_split && matches!(text, [b'(', .., b')']) => {
                Err(Flaw::Other(&BAD_NESTING, "it is a composite value, whose fields must be exported one by one"))
            }
            _ => self.nested(kind, text, 0),
        }
    }

    fn braced_array(&mut self, kind: &Type, braces: &mut Braces) -> Result<(), Flaw> {
        let (Type::Array(element), true) = (kind, braces.take(b'{')) else { return Err(NO_BRACED_ARRAY) };
        let size_at = self.tape().len();
        self.tape().push(0);
        while !braces.take(b'}') {
            if self.tape()[size_at] > 0 && !braces.take(b',') {
                return Err(NO_BRACED_ARRAY);
            }
            self.check_room()?;
            self.braced_item(element, braces)?;
            self.tape()[size_at] += 1;
        }
        Ok(())
    }

    fn braced_item(&mut self, kind: &Type, braces: &mut Braces) -> Result<(), Flaw> {
        if braces.0.trim_ascii_start().starts_with(b"{") {
            self.tape().push(1);
            return self.braced_array(kind, braces);
        }
        let cell = match braces.item() {
            Some(Item::Null) => None,
            Some(Item::Text(text)) if !kind.is_nested() => {
                scalar::read(self.parser, kind, &text, self.store).map_err(|flaw| Flaw::in_item(kind, &text, flaw))?
            }
            _ => return Err(NO_BRACED_ARRAY),
        };
        self.store.push_item(kind, cell);
        Ok(())
    }

    fn array(&mut self, element: &Type, text: &[u8], level: usize) -> Result<(), Flaw> {
        let size_at = self.tape().len();
        self.tape().push(0);
        for item in items(self.parser, text, level) {
            self.push(element, Some(item), level + 1)?;
            self.tape()[size_at] += 1;
        }
        Ok(())
    }

    fn map(&mut self, key_kind: &Type, value_kind: &Type, text: &[u8], level: usize) -> Result<(), Flaw> {
        let size_at = self.tape().len();
        self.tape().push(0);
        let mut keys = Keys::default();
        for entry in items(self.parser, text, level) {
            let entry_at = self.tape().len();
            let (key, value) = split_once(self.parser, entry, level + 1);
            let key = self.push(key_kind, Some(key), level + 2)?;
            if !key.is_some_and(|key| keys.insert(key_kind, key, self.store)) {
                self.parser.grammar.misshapen("a key is NULL or repeated")?;
                self.tape().truncate(entry_at);
                continue;
            }
            if value.is_none() {
                self.parser.grammar.misshapen("an entry has no value")?;
            }
            self.push(value_kind, value, level + 2)?;
            self.tape()[size_at] += 1;
        }
        Ok(())
    }

    fn structure(&mut self, fields: &[(String, Type)], text: &[u8], level: usize) -> Result<(), Flaw> {
        let spelling = self.parser.spelling;
        if !spelling.is_ragged && items(self.parser, text, level).count().max(1) != fields.len() {
            self.parser.grammar.misshapen("it has another number of fields")?;
        }
        let mut rest = Some(text);
        for (at, (_, kind)) in fields.iter().enumerate() {
            let mut field = rest.take();
            let takes_rest = spelling.last_takes_rest && at + 1 == fields.len();
            if !takes_rest && let Some(text) = field {
                let (first, after) = split_once(self.parser, text, level);
                field = Some(first);
                rest = after;
            }
            self.push(kind, field, level + 1)?;
        }
        Ok(())
    }

    fn union(&mut self, choices: &[Type], text: &[u8], level: usize) -> Result<Cell, Flaw> {
        let start = self.tape().len();
        let (tag, value) = split_once(self.parser, text, level);
        let tag = self.parser.grammar.item(self.parser, &Type::TinyInt, tag, self.store).ok().flatten();
        let tag = tag.map(|[tag, _]| tag).filter(|tag| (0..choices.len() as i64).contains(tag));
        let (Some(tag), Some(_)) = (tag, value) else {
            return self.parser.grammar.misshapen("it does not start with a tag").map(|()| None);
        };
        self.tape().push(tag);
        self.push(&choices[tag as usize], value, level + 1)?;
        Ok(Some([start as i64, 0]))
    }
}

/// The keys of one MAP so far, as values: `1` and `01` are one INT.
#[derive(Default)]
struct Keys {
    first: [[i64; 2]; FEW_KEYS],
    count: usize,
    /// Once there are more, all of them.
    hashed: Option<(HashTable<[i64; 2]>, DefaultHashBuilder)>,
}

impl Keys {
    /// False if the key is not new.
    #[inline]
    fn insert(&mut self, kind: &Type, key: [i64; 2], store: &Store) -> bool {
        let view = store.overflow.view(store.text);
        let is_same = |other: &[i64; 2]| view.scalar(kind, *other) == view.scalar(kind, key);
        if self.count < FEW_KEYS {
            let is_new = !self.first[..self.count].iter().any(is_same);
            self.first[self.count] = key;
            self.count += usize::from(is_new);
            return is_new;
        }
        let (table, hasher) = self.hashed.get_or_insert_default();
        let hash = |cell: &[i64; 2]| hasher.hash_one(view.scalar(kind, *cell));
        if table.is_empty() {
            for first in self.first {
                table.insert_unique(hash(&first), first, hash);
            }
        }
        let Entry::Vacant(place) = table.entry(hash(&key), is_same, hash) else { return false };
        place.insert(key);
        true
    }
}
