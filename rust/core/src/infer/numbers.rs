//! Which type and which marks make numbers of a column's values, and lose nothing of them.

use crate::schema::Type;
use crate::values::number::{self, FloatSize, Marks, Number};

/// Room for the decimals of later rows.
const SPARE_SCALE: usize = 2;
/// So many decimals come from a binary fraction, such as 0.30000000000000004.
const DIGITS_OF_BINARY_NOISE: usize = 13;
const MOST_DIGITS: usize = 38;
/// Each leaves room for numbers a thousand times as large.
const DIGITS_FOR_INT: usize = 6;
const DIGITS_FOR_NARROW_DECIMAL: usize = 15;
const DIGITS_OF_BIGINT: usize = 18;

pub fn are_numbers(values: &[&[u8]], marks: Marks) -> bool {
    number_type(values, marks, true).is_some()
}

/// `is_whole` says that these are all the values.
pub fn number_type(values: &[&[u8]], marks: Marks, is_whole: bool) -> Option<Type> {
    let mut digits = 0;
    let mut scale = None;
    let mut has_exponent = false;
    for value in values {
        let number = Number::parse(value, marks).ok().filter(|number| !is_code(value, number))?;
        digits = digits.max(number.whole.len());
        scale = scale.max(Some(number.fraction.map_or(0, <[u8]>::len)));
        has_exponent |= number.exponent.is_some();
    }
    let mut scale = scale?;
    if has_exponent {
        return values.iter().all(|value| survives_as_double(value, marks)).then_some(Type::Double);
    }
    if scale == 0 {
        return (digits <= DIGITS_OF_BIGINT).then_some(if digits <= DIGITS_FOR_INT && is_whole {
            Type::Int
        } else {
            Type::BigInt
        });
    }
    if scale >= DIGITS_OF_BINARY_NOISE && values.iter().all(|value| survives_as_double(value, marks)) {
        return Some(Type::Double);
    }
    scale += SPARE_SCALE.min(MOST_DIGITS.saturating_sub(digits + scale));
    let precision = if digits + scale <= DIGITS_FOR_NARROW_DECIMAL { 18 } else { 38 };
    (digits + scale <= MOST_DIGITS).then_some(Type::Decimal { precision, scale: scale as u8 })
}

/// Leading zeros and plus signs belong to codes and phone numbers. `12E3` and `1.` are more likely codes too.
fn is_code(text: &[u8], number: &Number) -> bool {
    let has_bare_exponent =
        number.exponent.is_some() && number.fraction.is_none() && !text[1..].iter().any(|byte| b"+-".contains(byte));
    has_bare_exponent
        || text[0] == b'+' && number.fraction.is_none()
        || matches!(number.whole[..], [b'0', _, ..])
        || number.fraction == Some(b"")
}

pub fn as_double(value: &[u8], marks: Marks) -> Option<f64> {
    number::float(value, marks, FloatSize::of(&Type::Double)).ok()
}

fn survives_as_double(value: &[u8], marks: Marks) -> bool {
    let significant = |text: &[u8]| {
        let digits = text.iter().take_while(|byte| !b"eE".contains(byte)).filter(|byte| byte.is_ascii_digit());
        digits.map(|&digit| char::from(digit)).collect::<String>().trim_matches('0').to_owned()
    };
    as_double(value, marks).is_some_and(|double| significant(format!("{double:e}").as_bytes()) == significant(value))
}
