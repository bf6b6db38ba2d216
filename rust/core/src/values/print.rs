//! Values as Hive prints them.

use super::datetime::{DAYS_IN_400_YEARS, Moment, civil_from_days};
use super::number::FloatSize;
use crate::batch::{NARROW_DECIMAL_DIGITS, Tape, View};
use crate::schema::Type;
use chrono::Datelike;

pub fn push_padded(number: i64, width: usize, out: &mut Vec<u8>) {
    let mut buffer = itoa::Buffer::new();
    let digits = buffer.format(number);
    out.extend(std::iter::repeat_n(b'0', width.saturating_sub(digits.len())));
    out.extend_from_slice(digits.as_bytes());
}

#[inline(always)]
fn two_digits(number: u32) -> [u8; 2] {
    [b'0' + (number / 10) as u8, b'0' + (number % 10) as u8]
}

pub fn push_decimal(unscaled: i128, scale: u8, out: &mut Vec<u8>) {
    let mut buffer = itoa::Buffer::new();
    let digits = match u64::try_from(unscaled.unsigned_abs()) {
        Ok(narrow) => buffer.format(narrow),
        Err(_) => buffer.format(unscaled.unsigned_abs()),
    };
    let (whole, fraction) = digits.as_bytes().split_at(digits.len().saturating_sub(scale.into()));
    if unscaled < 0 {
        out.push(b'-');
    }
    out.extend_from_slice(if whole.is_empty() { b"0" } else { whole });
    if scale > 0 {
        out.push(b'.');
        out.extend(std::iter::repeat_n(b'0', usize::from(scale) - fraction.len()));
        out.extend_from_slice(fraction);
    }
}

/// The shortest digits that read back the same, laid out as Java does.
pub fn push_float(value: f64, size: FloatSize, out: &mut Vec<u8>) {
    let single = size == FloatSize::Single;
    let mut buffer = ryu::Buffer::new();
    if value.is_nan() {
        out.extend(b"NaN");
    } else if value.is_infinite() {
        out.extend(if value < 0.0 { "-Infinity" } else { "Infinity" }.bytes());
    } else if value == 0.0 || (1e-3..1e7).contains(&value.abs()) {
        out.extend_from_slice(
            if single { buffer.format_finite(value as f32) } else { buffer.format_finite(value) }.as_bytes(),
        );
    } else {
        let text = if single { format!("{:E}", value as f32) } else { format!("{value:E}") };
        out.extend(if text.contains('.') { text } else { text.replace('E', ".0E") }.bytes());
    }
}

/// False, after printing it, for a year outside 0000 to 9999.
pub fn push_date(days: i64, out: &mut Vec<u8>) -> bool {
    let Some(date) = civil_from_days(days.rem_euclid(DAYS_IN_400_YEARS)) else { return false };
    let year = i64::from(date.year()) + 400 * days.div_euclid(DAYS_IN_400_YEARS);
    let is_usual = (0..=9999).contains(&year);
    if is_usual {
        out.extend_from_slice([two_digits(year as u32 / 100), two_digits(year as u32 % 100)].as_flattened());
    } else {
        out.extend(itoa::Buffer::new().format(year).bytes());
    }
    let [m0, m1] = two_digits(date.month());
    let [d0, d1] = two_digits(date.day());
    out.extend_from_slice(&[b'-', m0, m1, b'-', d0, d1]);
    is_usual
}

/// A space and the time of day.
pub fn push_time(moment: Moment, out: &mut Vec<u8>) {
    let seconds = moment.seconds as u32;
    let [h0, h1] = two_digits(seconds / 3600);
    let [m0, m1] = two_digits(seconds / 60 % 60);
    let [s0, s1] = two_digits(seconds % 60);
    out.extend_from_slice(&[b' ', h0, h1, b':', m0, m1, b':', s0, s1]);
    if moment.nanos > 0 {
        out.push(b'.');
        push_padded(moment.nanos, 9, out);
        while out.pop_if(|digit| *digit == b'0').is_some() {}
    }
}

#[inline(always)]
pub fn push_scalar(kind: &Type, [cell, nanos]: [i64; 2], view: &View, out: &mut Vec<u8>) {
    match *kind {
        Type::Boolean => out.extend_from_slice(if cell == 0 { b"false" } else { b"true" }),
        Type::TinyInt | Type::SmallInt | Type::Int | Type::BigInt => {
            out.extend_from_slice(itoa::Buffer::new().format(cell).as_bytes())
        }
        Type::Float | Type::Double => push_float(f64::from_bits(cell as u64), FloatSize::of(kind), out),
        Type::Decimal { precision: ..=NARROW_DECIMAL_DIGITS, scale } => push_decimal(cell.into(), scale, out),
        Type::Date => drop(push_date(cell, out)),
        Type::Timestamp => {
            let moment = Moment::of_timestamp([cell, nanos]);
            push_date(moment.days, out);
            push_time(moment, out);
        }
        Type::Char(length) => {
            let text = view.bytes(cell);
            out.extend_from_slice(text);
            let characters = text.iter().filter(|&byte| byte & 0xc0 != 0x80).count();
            out.extend(std::iter::repeat_n(b' ', length.saturating_sub(characters)));
        }
        _ => out.extend_from_slice(view.bytes(cell)),
    }
}

pub fn printed(kind: &Type, cell: [i64; 2], view: &View) -> Vec<u8> {
    let mut out = Vec::new();
    if kind.is_nested() {
        push_json(kind, &mut Tape::new(view, cell[0]), &mut out);
    } else {
        push_scalar(kind, cell, view, &mut out);
    }
    out
}

fn push_json(kind: &Type, tape: &mut Tape, out: &mut Vec<u8>) {
    let (brackets, count) = match kind {
        Type::Array(_) => (b"[]", tape.number()),
        Type::Map(..) => (b"{}", tape.number()),
        Type::Struct(fields) => (b"{}", fields.len()),
        _ => (b"{}", 1),
    };
    out.push(brackets[0]);
    for at in 0..count {
        if at > 0 {
            out.push(b',');
        }
        let item = match kind {
            Type::Array(element) => element,
            Type::Map(key, value) => {
                push_json_item(key, tape, out);
                out.push(b':');
                value
            }
            Type::Struct(fields) => {
                push_json_string(fields[at].0.to_lowercase().as_bytes(), out);
                out.push(b':');
                &fields[at].1
            }
            Type::Union(choices) => {
                let tag = tape.number();
                out.extend(format!("{tag}:").bytes());
                &choices[tag]
            }
            _ => unreachable!("{kind} is not nested"),
        };
        push_json_item(item, tape, out);
    }
    out.push(brackets[1]);
}

fn push_json_item(kind: &Type, tape: &mut Tape, out: &mut Vec<u8>) {
    match tape.item(kind) {
        None => out.extend(b"null"),
        Some(_) if kind.is_nested() => push_json(kind, tape, out),
        Some(cell) if kind.is_text() || kind.is_moment() => push_json_string(&printed(kind, cell, &tape.view), out),
        Some(cell) => push_scalar(kind, cell, &tape.view, out),
    }
}

fn push_json_string(text: &[u8], out: &mut Vec<u8>) {
    out.push(b'"');
    for &byte in text {
        match byte {
            b'"' | b'\\' | b'\n' | b'\r' | b'\t' => out.extend(byte.escape_ascii()),
            ..0x20 => out.extend(format!("\\u{byte:04x}").bytes()),
            _ => out.push(byte),
        }
    }
    out.push(b'"');
}
