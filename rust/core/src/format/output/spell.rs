//! Spells the values of one column, before any protection.

use crate::batch::{Tape, View};
use crate::format::fields::FieldRules;
use crate::property::{BinarySpelling, BooleanSpelling};
use crate::schema::Type;
use crate::values::braces;
use crate::values::datetime::Moment;
use crate::values::pattern::Pattern;
use crate::values::print::{push_date, push_scalar, push_time};
use base64::Engine;
use base64::engine::general_purpose::STANDARD;

/// Escapes the item of this type that the text holds from an offset on.
pub type EscapeItem<'a> = &'a dyn Fn(&Type, usize, &mut Vec<u8>);

pub struct Speller<'a> {
    pub rules: &'a FieldRules,
    pub escape_item: Option<EscapeItem<'a>>,
    pub patterns: &'a [Pattern],
    pub view: &'a View<'a>,
}

impl Speller<'_> {
    /// False for a date that has no spelling which the reader takes.
    #[inline(always)]
    pub fn push_scalar(&self, kind: &Type, cell: [i64; 2], out: &mut Vec<u8>) -> bool {
        let FieldRules { spelling, dialect, .. } = self.rules;
        match kind {
            Type::Boolean if dialect.values.booleans == BooleanSpelling::Bits => out.push(b"01"[cell[0] as usize]),
            Type::Boolean if dialect.values.booleans == BooleanSpelling::Letters => out.push(b"ft"[cell[0] as usize]),
            Type::Date | Type::Timestamp => return self.push_moment(kind, cell, out),
            Type::Binary => push_binary(self.view.bytes(cell[0]), spelling.binary, out),
            Type::Float | Type::Double | Type::Decimal { .. } if spelling.marks.decimal != '.' => {
                let start = out.len();
                push_scalar(kind, cell, self.view, out);
                if let Some(point) = memchr::memchr(b'.', &out[start..]).map(|at| start + at) {
                    out.splice(point..=point, spelling.marks.decimal.encode_utf8(&mut [0; 4]).bytes());
                }
            }
            _ => push_scalar(kind, cell, self.view, out),
        }
        true
    }

    #[inline(always)]
    fn push_moment(&self, kind: &Type, cell: [i64; 2], out: &mut Vec<u8>) -> bool {
        let has_time = matches!(kind, Type::Timestamp);
        let moment = if has_time { Moment::of_timestamp(cell) } else { Moment { days: cell[0], ..Moment::default() } };
        let pattern = self.patterns.iter().find(|pattern| pattern.suits(kind));
        if let Some(pattern) = pattern {
            return pattern.write(moment, kind, out).is_some();
        }
        let is_usual = push_date(moment.days, out);
        if has_time {
            push_time(moment, out);
        }
        is_usual
    }

    /// A whole nested value, with the escapes that it needs.
    pub fn push_whole(&self, kind: &Type, tape: &mut Tape, out: &mut Vec<u8>) {
        if !(self.rules.spelling.has_braced_arrays && braces::can_spell(kind)) {
            return self.push_nested(kind, tape, 0, out);
        }
        let start = out.len();
        self.push_braced(kind, tape, out);
        if let Some(escape_item) = self.escape_item {
            escape_item(kind, start, out);
        }
    }

    fn push_braced(&self, kind: &Type, tape: &mut Tape, out: &mut Vec<u8>) {
        let Type::Array(element) = kind else { unreachable!("{kind} is no ARRAY") };
        out.push(b'{');
        for number in 0..tape.number() {
            out.extend((number > 0).then_some(b','));
            match tape.item(element) {
                None => out.extend(b"NULL"),
                Some(_) if element.is_nested() => self.push_braced(element, tape, out),
                Some(cell) => {
                    let mut text = Vec::new();
                    self.push_scalar(element, cell, &mut text);
                    braces::push_item(&text, out);
                }
            }
        }
        out.push(b'}');
    }

    /// `level` counts the separators that enclosing values have used up.
    fn push_nested(&self, kind: &Type, tape: &mut Tape, level: usize, out: &mut Vec<u8>) {
        let separators = &self.rules.spelling.nesting[level..];
        let count = match kind {
            Type::Struct(fields) => fields.len(),
            Type::Union(_) => 1,
            _ => tape.number(),
        };
        for number in 0..count {
            if number > 0 {
                out.extend(&separators[0]);
            }
            match kind {
                Type::Array(element) => self.push_item(element, tape, level + 1, out),
                Type::Struct(fields) => self.push_item(&fields[number].1, tape, level + 1, out),
                Type::Map(key, value) => {
                    self.push_item(key, tape, level + 2, out);
                    out.extend(&separators[1]);
                    self.push_item(value, tape, level + 2, out);
                }
                Type::Union(choices) => {
                    let tag = tape.number();
                    out.extend(tag.to_string().bytes());
                    out.extend(&separators[0]);
                    self.push_item(&choices[tag], tape, level + 1, out);
                }
                _ => unreachable!("{kind} is not nested"),
            }
        }
    }

    fn push_item(&self, kind: &Type, tape: &mut Tape, level: usize, out: &mut Vec<u8>) {
        match tape.item(kind) {
            None => out.extend(&self.rules.spelling.null),
            Some(_) if kind.is_nested() => self.push_nested(kind, tape, level, out),
            Some(cell) => {
                let start = out.len();
                self.push_scalar(kind, cell, out);
                if let Some(escape_item) = self.escape_item {
                    escape_item(kind, start, out);
                }
            }
        }
    }
}

fn push_binary(bytes: &[u8], spelling: BinarySpelling, out: &mut Vec<u8>) {
    let digit = |value: u8| b"0123456789ABCDEF"[usize::from(value)];
    match spelling {
        BinarySpelling::Base64 => out.extend(STANDARD.encode(bytes).bytes()),
        BinarySpelling::Raw => out.extend(bytes),
        BinarySpelling::Bytea => {
            out.extend(b"\\x");
            push_binary(bytes, BinarySpelling::Hexadecimal, out);
        }
        BinarySpelling::Hexadecimal => out.extend(bytes.iter().flat_map(|byte| [digit(byte >> 4), digit(byte & 15)])),
    }
}
