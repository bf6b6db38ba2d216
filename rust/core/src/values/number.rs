//! Numbers in any spelling that cannot be misread.

use crate::schema::Type;
use std::borrow::Cow;

/// The marks in a number.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Marks {
    pub decimal: char,
    pub group: Option<char>,
}

impl Marks {
    pub const PLAIN: Self = Self { decimal: '.', group: None };

    /// The likeliest first.
    pub const USUAL: [Self; 7] = [
        Self::PLAIN,
        Self { decimal: ',', group: None },
        Self { decimal: '.', group: Some(',') },
        Self { decimal: ',', group: Some('.') },
        Self { decimal: ',', group: Some(' ') },
        Self { decimal: '.', group: Some(' ') },
        Self { decimal: '.', group: Some('\'') },
    ];
}

/// A FLOAT travels as a double, but is rounded and printed as what it is.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum FloatSize {
    Single,
    Double,
}

impl FloatSize {
    pub fn of(kind: &Type) -> Self {
        if matches!(kind, Type::Float) { Self::Single } else { Self::Double }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum NumberFlaw {
    Spelling,
    /// It would be a number with other decimal or group marks.
    Marks,
    Fraction,
    Range,
    /// It has more than digits, although its decimals are implied.
    NotImplied,
}

/// A number taken apart.
pub struct Number<'a> {
    pub negative: bool,
    pub whole: Cow<'a, [u8]>,
    /// `None` if there is no decimal mark.
    pub fraction: Option<&'a [u8]>,
    pub exponent: Option<i64>,
}

pub fn split_digits(text: &[u8]) -> (&[u8], &[u8]) {
    text.split_at(text.iter().take_while(|byte| byte.is_ascii_digit()).count())
}

pub fn split_sign(text: &[u8]) -> (bool, &[u8]) {
    match text {
        [sign @ (b'+' | b'-'), rest @ ..] => (*sign == b'-', rest),
        _ => (false, text),
    }
}

fn strip_mark(text: &[u8], mark: char) -> Option<&[u8]> {
    let strip = |mark: char| text.strip_prefix(mark.encode_utf8(&mut [0; 4]).as_bytes());
    match mark {
        // Spreadsheets group with no-break spaces, which nobody can tell from spaces.
        ' ' => [' ', '\u{a0}', '\u{202f}'].into_iter().find_map(strip),
        _ => strip(mark),
    }
}

/// Whether other marks could make a number of this text. A date such as `2024-03` is no such text.
fn has_only_digits_and_marks(text: &[u8]) -> bool {
    let is_mark_or_digit = |c: char| c.is_ascii_digit() || ".,' \u{a0}\u{202f}+".contains(c);
    let unsigned = split_sign(text).1;
    String::from_utf8_lossy(unsigned).chars().all(is_mark_or_digit) && text.iter().any(u8::is_ascii_digit)
}

/// The exponent in what follows an `e`. One that no type can hold is cut to a size that still fits the arithmetic.
fn exponent(text: &[u8]) -> Option<i64> {
    let (negative, unsigned) = split_sign(text);
    let (digits @ [_, ..], []) = split_digits(unsigned) else { return None };
    let size = digits.iter().fold(0i64, |size, digit| (size * 10 + i64::from(digit - b'0')).min(1 << 40));
    Some(if negative { -size } else { size })
}

impl<'a> Number<'a> {
    pub fn parse(text: &'a [u8], marks: Marks) -> Result<Self, NumberFlaw> {
        let flaw = || if has_only_digits_and_marks(text) { NumberFlaw::Marks } else { NumberFlaw::Spelling };
        Self::take_apart(text, marks).ok_or_else(flaw)
    }

    fn take_apart(text: &'a [u8], marks: Marks) -> Option<Self> {
        let (negative, unsigned) = split_sign(text);
        let (first_group, mut rest) = split_digits(unsigned);
        let mut number = Self { negative, whole: first_group.into(), fraction: None, exponent: None };
        let can_lead_groups = matches!(first_group, [b'1'..=b'9', more @ ..] if more.len() < 3);
        while let Some(after_mark) = marks.group.and_then(|mark| strip_mark(rest, mark)) {
            let (group, after) = split_digits(after_mark);
            if group.len() != 3 || !can_lead_groups {
                return None;
            }
            number.whole.to_mut().extend_from_slice(group);
            rest = after;
        }
        if !rest.is_empty()
            && let Some(after_mark) = strip_mark(rest, marks.decimal)
        {
            let (fraction, after) = split_digits(after_mark);
            number.fraction = Some(fraction);
            rest = after;
        }
        match rest {
            [] => {}
            [b'e' | b'E', signed @ ..] => number.exponent = Some(exponent(signed)?),
            _ => return None,
        }
        let has_digits = number.digits().next().is_some();
        has_digits.then_some(number)
    }

    fn digits(&self) -> impl Iterator<Item = u8> {
        self.whole.iter().chain(self.fraction.unwrap_or_default()).map(|digit| digit - b'0')
    }

    pub fn integer(&self, (min, max): (i64, i64)) -> Result<i64, NumberFlaw> {
        if self.exponent.is_some() || self.whole.is_empty() || !matches!(self.fraction, None | Some(b"0" | b"00")) {
            return Err(NumberFlaw::Fraction);
        }
        let sign = if self.negative { -1 } else { 1 };
        let append = |value: i64, digit: &u8| value.checked_mul(10)?.checked_add(sign * i64::from(digit - b'0'));
        self.whole.iter().try_fold(0, append).filter(|value| (min..=max).contains(value)).ok_or(NumberFlaw::Range)
    }

    /// How many decimals it is written with.
    pub fn places(&self) -> u64 {
        (self.fraction.map_or(0, <[u8]>::len) as i64 - self.exponent.unwrap_or(0)).max(0) as u64
    }

    /// Whether a digit other than zero stands beyond the scale.
    pub fn is_rounded_at(&self, scale: u8) -> bool {
        let kept = self.whole.len() as i64 + self.exponent.unwrap_or(0) + i64::from(scale);
        self.digits().skip(kept.max(0) as usize).any(|digit| digit != 0)
    }

    /// Whether it is a number of this scale that has gone through a double, as 28.446 gives 28.445999999999998. Then it
    /// has 16 or 17 digits, with nothing but zeros or nines between the scale and the last few.
    pub fn is_noise_beyond(&self, scale: u8) -> bool {
        const SURE_DIGITS: usize = 15;
        const LEAST_RUN: usize = 4;
        let zeros = self.digits().take_while(|&digit| digit == 0).count();
        let kept = (self.whole.len() as i64 + self.exponent.unwrap_or(0) + i64::from(scale)).max(0) as usize;
        let run = || self.digits().take(zeros + SURE_DIGITS - 1).skip(kept);
        let has_digits_of_a_double = matches!(self.digits().count() - zeros, 16 | 17);
        has_digits_of_a_double
            && run().count() >= LEAST_RUN
            && [0, 9].iter().any(|&filler| run().all(|digit| digit == filler))
    }

    /// The value times ten to the `scale`, rounded half up.
    pub fn unscaled(&self, precision: u8, scale: u8) -> Result<i128, NumberFlaw> {
        let limit = 10u128.pow(precision.into());
        let kept = self.whole.len() as i64 + self.exponent.unwrap_or(0) + i64::from(scale);
        let mut digits = self.digits();
        let mut value = 0u128;
        for _ in 0..kept {
            let digit = digits.next();
            if digit.is_none() && value == 0 {
                break;
            }
            value = value.saturating_mul(10).saturating_add(digit.unwrap_or(0).into());
            if value >= limit {
                return Err(NumberFlaw::Range);
            }
        }
        value += u128::from(kept >= 0 && digits.next() >= Some(5));
        if value >= limit {
            Err(NumberFlaw::Range)
        } else {
            Ok(if self.negative { -(value as i128) } else { value as i128 })
        }
    }
}

/// A double, or a float widened to one, from text that Rust's own grammar accepts.
pub fn plain_float(text: &[u8], size: FloatSize) -> Option<f64> {
    match size {
        FloatSize::Single => fast_float2::parse::<f32, _>(text).ok().map(f64::from),
        FloatSize::Double => fast_float2::parse(text).ok(),
    }
}

pub fn float(text: &[u8], marks: Marks, size: FloatSize) -> Result<f64, NumberFlaw> {
    let (negative, name) = split_sign(text);
    if name.eq_ignore_ascii_case(b"nan") {
        return Ok(f64::NAN);
    }
    if name.eq_ignore_ascii_case(b"infinity") || name.eq_ignore_ascii_case(b"inf") {
        return Ok(if negative { f64::NEG_INFINITY } else { f64::INFINITY });
    }
    let number = Number::parse(text, marks)?;
    let value = if marks == Marks::PLAIN {
        plain_float(text, size)
    } else {
        let sign: &[u8] = if negative { b"-" } else { b"" };
        let exponent = format!("e{}", number.exponent.unwrap_or(0));
        plain_float(
            &[sign, &number.whole, b".", number.fraction.unwrap_or_default(), exponent.as_bytes()].concat(),
            size,
        )
    };
    value.filter(|value| value.is_finite()).ok_or(NumberFlaw::Range)
}
