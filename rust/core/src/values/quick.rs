//! The usual spelling of each type, read eight bytes at a time.
//!
//! Each function takes the text from the field's start on, since it may look past the field's `length`.
//! `None` only means that the general parser must decide.

use super::datetime::{SECONDS_A_DAY, days_from_civil};
use crate::schema::Type;

const ONES: u64 = 0x0101_0101_0101_0101;
const ZEROS: u64 = 0x30 * ONES;

const POWERS_OF_TEN: [u64; 20] = {
    let mut powers = [1; 20];
    let mut at = 1;
    while at < 20 {
        powers[at] = powers[at - 1] * 10;
        at += 1;
    }
    powers
};

/// Every byte that these parsers can accept, besides letters, digits and the decimal mark.
pub const PUNCTUATION: &[u8] = b"-:. ";

#[inline(always)]
fn word(text: &[u8], at: usize) -> Option<u64> {
    Some(u64::from_le_bytes(*text.get(at..)?.first_chunk()?))
}

/// Given bytes less `0`, sets the top bit of the first that is not a digit, and maybe of later ones.
#[inline(always)]
fn non_digits(values: u64) -> u64 {
    (values.wrapping_add(0x76 * ONES) | values) & (0x80 * ONES)
}

/// Joins the eight digit values in a word.
#[inline(always)]
fn join(values: u64) -> u64 {
    let pairs = (values.wrapping_mul(10 << 8 | 1) >> 8) & 0x00ff_00ff_00ff_00ff;
    let quads = (pairs.wrapping_mul(100 << 16 | 1) >> 16) & 0x0000_ffff_0000_ffff;
    quads.wrapping_mul(10_000 << 32 | 1) >> 32
}

#[inline(always)]
fn up_to_eight(text: &[u8], at: usize, count: usize) -> Option<u64> {
    let values = (word(text, at)? ^ ZEROS) << (64 - 8 * count);
    (non_digits(values) == 0).then(|| join(values))
}

#[inline(always)]
fn digits(text: &[u8], at: usize, count: usize) -> Option<u64> {
    match count {
        1..=8 => up_to_eight(text, at, count),
        9..=16 => Some(up_to_eight(text, at, count - 8)? * POWERS_OF_TEN[8] + up_to_eight(text, at + count - 8, 8)?),
        _ => None,
    }
}

#[inline(always)]
fn sign(text: &[u8]) -> usize {
    usize::from(text.first() == Some(&b'-'))
}

#[inline(always)]
pub fn integer(text: &[u8], length: usize) -> Option<i64> {
    let sign = sign(text);
    let value = digits(text, sign, length.wrapping_sub(sign))? as i64;
    Some(if sign == 1 { -value } else { value })
}

/// Whether it is an integer of at most `most_digits` digits. Checking alone needs no arithmetic.
#[inline(always)]
pub fn is_short_integer(text: &[u8], length: usize, most_digits: usize) -> bool {
    let sign = sign(text);
    let count = length.wrapping_sub(sign);
    count <= most_digits && digits(text, sign, count).is_some()
}

/// `-12.50` is negative, 1250, and 2 places.
pub struct FixedPoint {
    negative: bool,
    number: u64,
    places: usize,
}

#[inline(always)]
pub fn fixed_point(text: &[u8], length: usize, mark: u8) -> Option<FixedPoint> {
    let sign = sign(text);
    let length = length.wrapping_sub(sign);
    let values = word(text, sign)? ^ ZEROS;
    let mut whole = non_digits(values).trailing_zeros() as usize / 8;
    if whole == 8 {
        whole += non_digits(word(text, sign + 8)? ^ ZEROS).trailing_zeros() as usize / 8;
    }
    if whole >= length {
        return Some(FixedPoint { negative: sign == 1, number: digits(text, sign, length)?, places: 0 });
    }
    let fraction = length - whole - 1;
    if text.get(sign + whole) != Some(&mark) || whole == 0 || fraction == 0 || length > 19 {
        return None;
    }
    let number = if length <= 8 {
        // Moves the whole digits up over the mark, so that one join does all.
        let below = (1 << (8 * whole)) - 1;
        let closed = ((values & below) << 8 | values & (!below << 8)) << (64 - 8 * length);
        (non_digits(closed) == 0).then(|| join(closed))?
    } else {
        digits(text, sign, whole)? * POWERS_OF_TEN[fraction] + digits(text, sign + whole + 1, fraction)?
    };
    Some(FixedPoint { negative: sign == 1, number, places: fraction })
}

/// Whether it is a number with at most `most` digits before its mark.
#[inline(always)]
pub fn has_few_whole_digits(text: &[u8], length: usize, mark: u8, most: usize) -> bool {
    fixed_point(text, length, mark)
        .is_some_and(|number| length - number.places - usize::from(number.places > 0) <= most)
}

#[inline(always)]
pub fn decimal(text: &[u8], length: usize, mark: u8, precision: usize, scale: usize) -> Option<i64> {
    let FixedPoint { negative, number, places } = fixed_point(text, length, mark)?;
    let unscaled = number.checked_mul(*POWERS_OF_TEN.get(scale.checked_sub(places)?)?)?;
    (unscaled < POWERS_OF_TEN[precision]).then(|| if negative { -(unscaled as i64) } else { unscaled as i64 })
}

/// Both operands are exact as doubles, so their quotient is rounded correctly.
#[inline(always)]
pub fn double(text: &[u8], length: usize, mark: u8) -> Option<f64> {
    let FixedPoint { negative, number, places } = fixed_point(text, length, mark)?;
    if number >= 1 << f64::MANTISSA_DIGITS {
        return None;
    }
    let value = number as i64 as f64 / POWERS_OF_TEN[places] as i64 as f64;
    Some(if negative { -value } else { value })
}

#[inline(always)]
pub fn float(text: &[u8], length: usize, mark: u8) -> Option<f64> {
    let FixedPoint { negative, number, places } = fixed_point(text, length, mark)?;
    if number >= 1 << f32::MANTISSA_DIGITS || places > 10 {
        return None;
    }
    let value = number as i64 as f32 / POWERS_OF_TEN[places] as i64 as f32;
    Some(f64::from(if negative { -value } else { value }))
}

#[inline(always)]
pub fn boolean(text: &[u8], length: usize) -> Option<i64> {
    let letters = (word(text, 0)? | (0x20 * ONES)) << (64 - 8 * length.clamp(1, 8));
    let is_true = (letters == u64::from_le_bytes(*b"\0\0\0\0true")) & (length == 4);
    (is_true | (letters == u64::from_le_bytes(*b"\0\0\0false")) & (length == 5)).then_some(is_true.into())
}

/// Eight bytes like `template`, where each `0` stands for a digit. Each byte of the result holds the number that
/// its digit forms with the next.
#[inline(always)]
fn pairs(text: &[u8], at: usize, template: &[u8; 8]) -> Option<[u8; 8]> {
    let marks = u64::from_le_bytes(template.map(|byte| if byte == b'0' { 0 } else { 0xff }));
    let values = word(text, at)? ^ u64::from_le_bytes(*template);
    (non_digits(values) | values & marks == 0).then(|| (values * 10 + (values >> 8)).to_le_bytes())
}

#[inline(always)]
pub fn date(text: &[u8], length: usize) -> Option<i64> {
    if length != 10 {
        return None;
    }
    let [century, _, year, _, _, month, ..] = pairs(text, 0, b"0000-00-")?;
    let [.., day, _] = pairs(text, 2, b"00-00-00")?;
    days_from_civil(i32::from(century) * 100 + i32::from(year), month.into(), day.into())
}

#[inline(always)]
pub fn timestamp(text: &[u8], length: usize) -> Option<[i64; 2]> {
    if length < 19 || !matches!(text.get(10), Some(b' ' | b'T')) {
        return None;
    }
    let days = date(text, 10)?;
    let [hour, _, _, minute, _, _, second, _] = pairs(text, 11, b"00:00:00")?;
    let nanos = match length {
        19 => 0,
        21..=29 if text[19] == b'.' => digits(text, 20, length - 20)? * POWERS_OF_TEN[29 - length],
        _ => return None,
    };
    let seconds = i64::from(hour) * 3600 + i64::from(minute) * 60 + i64::from(second);
    (hour < 24 && minute < 60 && second < 60).then_some([days * SECONDS_A_DAY + seconds, nanos as i64])
}

/// Whether the parser for this type might take the text.
pub fn reads(kind: &Type, text: &[u8], mark: u8) -> bool {
    // The parsers look beyond a value's end.
    let padded = [text, &[b'\n'; 64]].concat();
    match kind {
        Type::Boolean => boolean(&padded, text.len()).is_some(),
        Type::Date => date(&padded, text.len()).is_some(),
        Type::Timestamp => timestamp(&padded, text.len()).is_some(),
        _ => text.iter().any(u8::is_ascii_digit) && text[1..].iter().all(|&byte| byte.is_ascii_digit() || byte == mark),
    }
}
