//! What a text means as a value of a type that is not nested.

use super::amount::{with_implied_decimals, without_currency, without_overpunch};
use super::datetime::Moment;
use super::flaw::Flaw;
use super::number::{self, FloatSize, Number};
use super::parser::{Parser, decimal_cell};
use super::pattern::{Pattern, disagree, parse_with};
use super::spaces::trim_spaces;
use crate::batch::{Cell, Store};
use crate::property::BinarySpelling;
use crate::property::catalog::Sign;
use crate::schema::Type;
use base64::Engine;
use base64::engine::general_purpose::{STANDARD, STANDARD_NO_PAD};
use std::borrow::Cow;

/// Reads text that is free of quotes and escapes.
pub fn read(parser: &Parser, kind: &Type, text: &[u8], store: &mut Store) -> Result<Cell, Flaw> {
    if kind.is_text() {
        let (cell, is_cut) = parser.text(kind, text, store);
        return if is_cut { Err(Flaw::TooLong) } else { Ok(cell) };
    }
    let is_raw = *kind == Type::Binary && parser.spelling.binary == BinarySpelling::Raw;
    let text = if is_raw { text } else { trim_spaces(text) };
    if text.is_empty() && *kind != Type::Binary {
        return Ok(None);
    }
    let marks = parser.marks;
    let text = &if kind.is_number() { usual_number(parser, text)? } else { text.into() };
    let cell = match *kind {
        Type::Boolean => boolean(text).ok_or(Flaw::Boolean)?.into(),
        Type::Float | Type::Double => number::float(text, marks, FloatSize::of(kind))?.to_bits() as i64,
        Type::Decimal { precision, scale } => {
            let number = Number::parse(text, marks)?;
            parser.check_scale(&number, kind, text)?;
            let unscaled = number.unscaled(precision, scale)?;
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

fn usual_number<'t>(parser: &Parser, text: &'t [u8]) -> Result<Cow<'t, [u8]>, Flaw> {
    let mut text = Cow::from(text);
    if let Some(currencies) = &parser.spelling.currencies {
        text = without_currency(&text, currencies)?.into();
    }
    if parser.column.sign != Sign::Separate {
        text = without_overpunch(&text, parser.column.sign).into();
    }
    if let Some(places) = parser.column.implied_decimals {
        text = with_implied_decimals(&text, places)?.into();
    }
    Ok(text)
}

fn moment<'a>(mut patterns: impl Iterator<Item = &'a Pattern> + Clone, text: &[u8]) -> Result<Moment, Flaw> {
    if patterns.clone().nth(1).is_some() && disagree(patterns.clone(), text) {
        return Err(Flaw::TwoDates);
    }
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
        BinarySpelling::Raw => Some(text.into()),
        BinarySpelling::Bytea => binary(text.strip_prefix(b"\\x")?, BinarySpelling::Hexadecimal),
        BinarySpelling::Hexadecimal => {
            let digit = |byte: u8| char::from(byte).to_digit(16).map(|digit| digit as u8);
            let pairs = text.strip_prefix(b"0x").unwrap_or(text).chunks(2);
            pairs.map(|pair| Some(digit(pair[0])? << 4 | digit(*pair.get(1)?)?)).collect()
        }
    }
}
