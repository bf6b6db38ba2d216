//! Whole numbers as a mainframe stores them. -1234 is `01 23 4D` when packed in three bytes, and `FB 2E` in binary.

use crate::property::catalog::Usage;

const PLUS: u8 = 0xc;
const MINUS: u8 = 0xd;

/// `None` for a packed field with a bad digit or sign.
#[inline]
pub fn read(usage: Usage, bytes: &[u8]) -> Option<i128> {
    if usage != Usage::Packed {
        let first = i128::from(*bytes.first()? as i8);
        return Some(bytes[1..].iter().fold(first, |number, &byte| number << 8 | i128::from(byte)));
    }
    let (last, pairs) = bytes.split_last()?;
    let mut digits = pairs.iter().flat_map(|pair| [pair >> 4, pair & 15]).chain([last >> 4]);
    let append =
        |number: i128, digit: u8| (digit < 10 && number < i128::MAX / 100 * 9).then(|| number * 10 + i128::from(digit));
    let number = digits.try_fold(0, append)?;
    match last & 15 {
        0xb | MINUS => Some(-number),
        0xa | PLUS | 0xe | 0xf => Some(number),
        _ => None,
    }
}

/// `None` if the number does not fit in so many bytes.
pub fn write(usage: Usage, number: i128, width: usize) -> Option<Vec<u8>> {
    let bytes: Vec<u8> = if usage == Usage::Packed {
        let digits = format!("{:01$}", number.unsigned_abs(), 2 * width - 1).into_bytes();
        let sign = if number < 0 { MINUS } else { PLUS };
        let halves: Vec<_> = digits.iter().map(|digit| digit - b'0').chain([sign]).collect();
        halves.as_chunks().0.iter().map(|[high, low]| high << 4 | low).collect()
    } else {
        number.to_be_bytes()[size_of::<i128>() - width..].into()
    };
    (bytes.len() == width && read(usage, &bytes) == Some(number)).then_some(bytes)
}
