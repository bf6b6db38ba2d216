//! Values as Hive 3.1's `LazySimpleSerDe` reads them: what it cannot read is NULL.

use crate::batch::{Cell, Store};
use crate::property::catalog::Promise;
use crate::schema::Type;
use crate::values::datetime::{Cursor, DAYS_IN_400_YEARS, Moment, SECONDS_A_DAY, days_from_civil, second_of_day};
use crate::values::number::{FloatSize, Marks, Number, plain_float, split_digits, split_sign};
use crate::values::{Flaw, Grammar, Parser, decimal_cell, nested};

/// Hive takes shorter text for no date without looking.
const SHORTEST_DATE: usize = 8;

pub struct Lenient;

impl Grammar for Lenient {
    fn field(&self, parser: &Parser, kind: &Type, text: &[u8], store: &mut Store) -> Result<Cell, Flaw> {
        match kind {
            _ if text == parser.spelling.null => Ok(None),
            _ if kind.is_nested() => nested::read(parser, kind, text, store),
            _ => self.item(parser, kind, text, store),
        }
    }

    /// Only a broken promise is a flaw here.
    fn item(&self, parser: &Parser, kind: &Type, text: &[u8], store: &mut Store) -> Result<Cell, Flaw> {
        if let Type::Decimal { .. } = kind
            && parser.spelling.promises.watches(Promise::Scale)
            && let Ok(number) = Number::parse(text, Marks::PLAIN)
        {
            parser.check_scale(&number, kind, text)?;
        }
        Ok(value(parser, kind, text, store))
    }

    fn misshapen(&self, _: &'static str) -> Result<(), Flaw> {
        Ok(())
    }
}

fn value(parser: &Parser, kind: &Type, text: &[u8], store: &mut Store) -> Cell {
    let cell = match *kind {
        Type::String | Type::Varchar(_) | Type::Char(_) => return string(parser, kind, text, store),
        Type::Binary => return store.bytes(base64(text).as_deref().unwrap_or(text)),
        Type::Boolean => [&b"false"[..], b"true"].iter().position(|word| word.eq_ignore_ascii_case(text))? as i64,
        Type::Decimal { precision, scale } => {
            return decimal_cell(decimal(text, precision, scale)?, precision, scale, store);
        }
        Type::Date | Type::Timestamp if text.len() < SHORTEST_DATE => return None,
        Type::Date => date(text)?,
        Type::Timestamp => return timestamp(parser, text),
        _ if !may_be_number(text) => return None,
        Type::Float | Type::Double => float(text, FloatSize::of(kind))?.to_bits() as i64,
        _ => integer(text, kind.integer_range()?)?,
    };
    Some([cell, 0])
}

fn string(parser: &Parser, kind: &Type, text: &[u8], store: &mut Store) -> Cell {
    let line_breaks = |byte| match byte {
        b'r' => b'\r',
        b'n' => b'\n',
        other => other,
    };
    let text = parser.unescape(text, line_breaks);
    // Hive keeps a STRING's bytes, but decodes the others to count their characters.
    match kind {
        Type::String => parser.text(kind, &text, store).0,
        _ => parser.text(kind, String::from_utf8_lossy(&text).as_bytes(), store).0,
    }
}

/// Whatever follows a space is ignored.
fn date(text: &[u8]) -> Option<i64> {
    let mut cursor = Cursor(java_trim(text).split(|&byte| byte == b' ').next()?);
    let days = lenient_date(&mut cursor)?;
    cursor.0.is_empty().then_some(days)
}

fn timestamp(parser: &Parser, text: &[u8]) -> Cell {
    let by_pattern = parser.patterns.iter().find_map(|pattern| pattern.parse(text)).map(Moment::timestamp);
    by_pattern.or_else(|| lenient_timestamp(java_trim(text))).or_else(|| iso_timestamp(java_trim(text)))
}

/// Hive's shortcut, which also keeps it from reading a few real numbers.
fn may_be_number(text: &[u8]) -> bool {
    match text {
        [] | [_] | [_, _] => text.iter().any(u8::is_ascii_digit),
        [b'N' | b'n', _, _, _] => false,
        _ => true,
    }
}

fn java_trim(text: &[u8]) -> &[u8] {
    let text = &text[text.iter().take_while(|&&byte| byte <= b' ').count()..];
    &text[..text.len() - text.iter().rev().take_while(|&&byte| byte <= b' ').count()]
}

/// A fraction is cut off.
fn integer(text: &[u8], range: (i64, i64)) -> Option<i64> {
    let (negative, unsigned) = split_sign(text);
    let (whole, rest) = split_digits(unsigned);
    let ends_soundly = match rest {
        [b'.', fraction @ ..] => fraction.iter().all(u8::is_ascii_digit),
        _ => rest.is_empty(),
    };
    if unsigned.is_empty() || !ends_soundly {
        return None;
    }
    let whole = if whole.is_empty() { b"0" } else { whole };
    Number { negative, whole: whole.into(), fraction: None, exponent: None }.integer(range).ok()
}

/// Java's `parseDouble`.
fn float(text: &[u8], size: FloatSize) -> Option<f64> {
    let text = java_trim(text);
    let (negative, unsigned) = split_sign(text);
    let sign = if negative { -1.0 } else { 1.0 };
    match unsigned {
        b"NaN" => return Some(f64::NAN),
        b"Infinity" => return Some(sign * f64::INFINITY),
        _ => {}
    }
    let text = if matches!(text.last()?, b'f' | b'F' | b'd' | b'D') { &text[..text.len() - 1] } else { text };
    if let [b'0', b'x' | b'X', hexadecimal @ ..] = split_sign(text).1 {
        let value = sign * hexadecimal_float(std::str::from_utf8(hexadecimal).ok()?)?;
        return Some(if size == FloatSize::Single { f64::from(value as f32) } else { value });
    }
    Number::parse(text, Marks::PLAIN).ok().and_then(|_| plain_float(text, size))
}

/// `1.8p1` is 3.
fn hexadecimal_float(text: &str) -> Option<f64> {
    let (digits, exponent) = text.split_once(['p', 'P'])?;
    if digits.contains('+') {
        return None;
    }
    let (whole, fraction) = digits.split_once('.').unwrap_or((digits, ""));
    let number = u128::from_str_radix(&[whole, fraction].concat(), 16).ok()?;
    let exponent = exponent.parse::<i32>().ok()?.saturating_sub(4 * fraction.len() as i32);
    Some(number as f64 * 2f64.powi(exponent))
}

fn decimal(text: &[u8], precision: u8, scale: u8) -> Option<i128> {
    let number = Number::parse(text, Marks::PLAIN).ok()?;
    if number.exponent.is_some_and(|exponent| exponent.abs() >= 100 || number.whole.is_empty()) {
        return None;
    }
    let exponent = number.exponent.unwrap_or(0);
    // Hive rounds to 38 digits before it applies the exponent and rounds to the column's scale.
    let whole_digits = number.whole.iter().skip_while(|&&digit| digit == b'0').count();
    let kept_scale = 38u8.checked_sub(whole_digits.try_into().ok()?)?;
    let kept = Number { exponent: None, ..number }.unscaled(38, kept_scale).ok()?;
    let rounded = Number {
        negative: kept < 0,
        whole: kept.unsigned_abs().to_string().into_bytes().into(),
        fraction: None,
        exponent: Some(exponent - i64::from(kept_scale)),
    };
    rounded.unscaled(precision, scale).ok()
}

/// Each field of a date or time may be negative.
fn signed(cursor: &mut Cursor, most_digits: usize) -> Option<i64> {
    let negative = cursor.take(b"-").is_some();
    cursor
        .number(1, most_digits)
        .filter(|&number| number > 0 || !negative)
        .map(|number| if negative { -number } else { number })
}

/// Fields that are out of range roll over.
fn lenient_date(cursor: &mut Cursor) -> Option<i64> {
    let months = signed(cursor, 10)? * 12 + cursor.take(b"-").and_then(|_| signed(cursor, 2))? - 1;
    let day = cursor.take(b"-").and_then(|_| signed(cursor, 2))?;
    Some(days_in_any_year(months.div_euclid(12), months.rem_euclid(12) + 1, 1)? + day - 1)
}

/// Java's years have up to nine digits, and the calendar repeats every 400.
fn days_in_any_year(year: i64, month: i64, day: i64) -> Option<i64> {
    let days = days_from_civil(year.rem_euclid(400) as i32, month as u32, day as u32)?;
    (year.abs() < 1_000_000_000).then_some(days + year.div_euclid(400) * DAYS_IN_400_YEARS)
}

fn lenient_timestamp(text: &[u8]) -> Option<[i64; 2]> {
    let mut cursor = Cursor(text);
    let days = lenient_date(&mut cursor)?;
    let mut after = |mark: &[u8]| cursor.take(mark).and_then(|_| signed(&mut cursor, 2));
    let seconds = after(b" ")? * 3600 + after(b":")? * 60 + after(b":")?;
    let nanos = if cursor.take(b".").is_some() { cursor.nanos(1, 9)? } else { 0 };
    cursor.0.is_empty().then_some([days * SECONDS_A_DAY + seconds, nanos])
}

fn iso_timestamp(text: &[u8]) -> Option<[i64; 2]> {
    let mut cursor = Cursor(text);
    let year = match text.first()? {
        b'+' => cursor.take(b"+").and_then(|_| cursor.number(5, 10))?,
        b'-' => -cursor.take(b"-").and_then(|_| cursor.number(4, 10)).filter(|&year| year > 0)?,
        _ => cursor.number(4, 4)?,
    };
    let mut after = |marks: &[u8]| cursor.take(marks).and_then(|_| cursor.number(2, 2));
    let days = days_in_any_year(year, after(b"-")?, after(b"-")?)?;
    let hour = after(b"Tt")?;
    let minute = after(b":")?;
    let mut second = 0;
    let mut nanos = 0;
    if cursor.take(b":").is_some() {
        second = cursor.number(2, 2)?;
        nanos = if cursor.take(b".").is_some() { cursor.nanos(0, 9)? } else { 0 };
    }
    cursor.0.is_empty().then_some([days * SECONDS_A_DAY + second_of_day(hour, minute, second)?, nanos])
}

/// Commons Codec's reading: either alphabet, white space ignored, and an end at the first `=`.
fn base64(text: &[u8]) -> Option<Vec<u8>> {
    let value = |byte: &u8| match byte {
        b'A'..=b'Z' => Some(byte - b'A'),
        b'a'..=b'z' => Some(byte - b'a' + 26),
        b'0'..=b'9' => Some(byte - b'0' + 52),
        b'+' | b'-' => Some(62),
        b'/' | b'_' => Some(63),
        _ => None,
    };
    if !text.iter().all(|byte| value(byte).is_some() || b"= \t\r\n".contains(byte)) {
        return None;
    }
    let values: Vec<_> = text.iter().take_while(|&&byte| byte != b'=').filter_map(value).collect();
    let join = |group: &[u8]| {
        let bits = group.iter().fold(0u32, |bits, &value| bits << 6 | u32::from(value)) << (32 - 6 * group.len());
        bits.to_be_bytes().into_iter().take(group.len() - 1)
    };
    Some(values.chunks(4).flat_map(join).collect::<Vec<_>>()).filter(|bytes| !bytes.is_empty())
}
