//! What a text means as a value of a type that is not nested.

use super::datetime::Moment;
use super::flaw::Flaw;
use super::number::{self, FloatSize, Number};
use super::parser::{Parser, decimal_cell};
use super::pattern::{Pattern, parse_with};
use super::spaces::trim_spaces;
use crate::batch::{Cell, Store};
use crate::property::BinarySpelling;
use crate::schema::Type;
use base64::Engine;
use base64::engine::general_purpose::{STANDARD, STANDARD_NO_PAD};

/// Reads text that is free of quotes and escapes.
pub fn read(parser: &Parser, kind: &Type, text: &[u8], store: &mut Store) -> Result<Cell, Flaw> {
    if kind.is_text() {
        return parser.text(kind, text, store);
    }
    let text = trim_spaces(text);
    if text.is_empty() && *kind != Type::Binary {
        return Ok(None);
    }
    let marks = parser.spelling.marks;
    let cell = match *kind {
        Type::Boolean => boolean(text).ok_or(Flaw::Boolean)?.into(),
        Type::Float | Type::Double => number::float(text, marks, FloatSize::of(kind))?.to_bits() as i64,
        Type::Decimal { precision, scale } => {
            let unscaled = Number::parse(text, marks)?.unscaled(precision, scale)?;
            return Ok(decimal_cell(unscaled, precision, scale, store));
        }
        Type::Date => {
            let moment = moment(parser.patterns.iter().filter(|pattern| pattern.suits(kind)), text)?;
            moment.is_midnight().then_some(moment.days).ok_or(Flaw::TimeInDate)?
        }
        Type::Timestamp => return Ok(Some(moment(parser.patterns.iter(), text)?.timestamp())),
        Type::Binary => {
            let spelling = parser.spelling.binary;
            return Ok(store.bytes(&binary(text, spelling).ok_or(Flaw::Binary(spelling))?));
        }
        _ => Number::parse(text, marks)?.integer(kind.integer_range().unwrap_or_default())?,
    };
    Ok(Some([cell, 0]))
}

fn moment<'a>(mut patterns: impl Iterator<Item = &'a Pattern> + Clone, text: &[u8]) -> Result<Moment, Flaw> {
    parse_with(patterns.clone(), text).ok_or_else(|| {
        if patterns.any(|pattern| pattern.lacks_only_a_century(text)) { Flaw::Century } else { Flaw::Date }
    })
}

fn boolean(text: &[u8]) -> Option<bool> {
    let is_one_of = |words: [&str; 5]| words.iter().any(|word| word.as_bytes().eq_ignore_ascii_case(text));
    let is_true = is_one_of(["true", "t", "yes", "y", "1"]);
    (is_true || is_one_of(["false", "f", "no", "n", "0"])).then_some(is_true)
}

fn binary(text: &[u8], spelling: BinarySpelling) -> Option<Vec<u8>> {
    match spelling {
        BinarySpelling::Base64 => STANDARD.decode(text).or_else(|_| STANDARD_NO_PAD.decode(text)).ok(),
        BinarySpelling::Hexadecimal => {
            let digit = |byte: u8| char::from(byte).to_digit(16).map(|digit| digit as u8);
            let pairs = text.strip_prefix(b"0x").unwrap_or(text).chunks(2);
            pairs.map(|pair| Some(digit(pair[0])? << 4 | digit(*pair.get(1)?)?)).collect()
        }
    }
}
