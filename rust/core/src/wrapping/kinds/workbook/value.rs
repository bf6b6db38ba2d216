//! A cell's value, and how it is spelt in the stream of `cells`: a text as it is, and any other after its tag.

use super::failure::damaged;
use super::shape::Shape;
use crate::error::{Error, Result};
use crate::values::datetime::Moment;
use crate::values::epoch::{DAYS_TO_1904, MILLIS_A_DAY, of_serial};
use crate::values::print::{push_date, push_padded, push_time};

/// The shortest decimal that gives the number, without an exponent.
pub const NUMBER: u8 = 0xfd;
/// `2024-03-05`, with ` 01:02:03.45` unless that is midnight.
pub const MOMENT: u8 = 0xfc;
/// A time of day or a duration, such as `255:10:10`.
pub const TIME: u8 = 0xfb;
pub const BOOLEAN: u8 = 0xfa;
/// What the spreadsheet shows, such as `#DIV/0!`.
pub const ERROR: u8 = 0xf9;
/// A text of no characters, which is not the same as no cell.
pub const EMPTY_TEXT: u8 = 0xf8;
/// As `NUMBER`, for a fraction with more digits than Excel shows.
pub const LONG_FRACTION: u8 = 0xf7;

const SHOWN_DIGITS: usize = 15;
/// A time above ten years is a moment of which only the time is shown.
const LONGEST_TIME: f64 = 3653.0;

#[derive(Clone, Copy)]
pub enum Value<'a> {
    /// In UTF-8.
    Text(&'a [u8]),
    Number(f64),
    /// A number that is already spelt as the stream has it.
    Digits(&'a [u8]),
    Padded {
        number: i64,
        width: u8,
    },
    Boolean(bool),
    Moment(Moment),
    /// Or a time of day.
    Duration {
        days: f64,
    },
    /// With the name that the spreadsheet shows.
    Error(&'a str),
}

pub const NO_RESULT: Value = Value::Error("#NO-RESULT");

impl<'a> Value<'a> {
    #[inline(always)]
    pub fn of_number(number: f64, shape: Shape, counts_from_1904: bool) -> Self {
        match shape {
            _ if !number.is_finite() => Self::Error("#NUM!"),
            Shape::Zeros(width) if (0.0..1e15).contains(&number) && number.fract() == 0.0 => {
                Self::Padded { number: number as i64, width }
            }
            Shape::Plain | Shape::Zeros(_) => Self::Number(number),
            Shape::Duration => Self::Duration { days: number },
            Shape::Time if number < LONGEST_TIME => Self::Duration { days: number },
            Shape::Date if (0.0..1.0).contains(&number) => Self::Duration { days: number },
            Shape::Date | Shape::Time => of_serial(number + if counts_from_1904 { DAYS_TO_1904 } else { 0.0 })
                .map_or(Self::Error("#NO-SUCH-DATE"), Self::Moment),
        }
    }

    /// A number in XML. Most are spelt as the stream has them, and are spared the way through a float.
    #[inline(always)]
    pub fn of_digits(text: &'a [u8], shape: Shape, counts_from_1904: bool) -> Result<Self> {
        if shape == Shape::Plain && is_shortest(text) {
            return Ok(Self::Digits(text));
        }
        let number = fast_float2::parse(text.trim_ascii()).map_err(|_| not_of_its_type())?;
        Ok(Self::of_number(number, shape, counts_from_1904))
    }

    /// The binary formats' code for an error.
    pub fn of_error_code(code: u8) -> Self {
        Self::Error(match code {
            0x00 => "#NULL!",
            0x07 => "#DIV/0!",
            0x0f => "#VALUE!",
            0x17 => "#REF!",
            0x1d => "#NAME?",
            0x24 => "#NUM!",
            0x2a => "#N/A",
            0x2b => "#GETTING_DATA",
            _ => "#ERROR",
        })
    }

    pub fn of_word(word: &[u8]) -> Result<Self> {
        match &word.trim_ascii().to_ascii_lowercase()[..] {
            b"1" | b"true" => Ok(Self::Boolean(true)),
            b"0" | b"false" => Ok(Self::Boolean(false)),
            _ => Err(not_of_its_type()),
        }
    }

    #[inline(always)]
    pub fn push(self, out: &mut Vec<u8>) {
        match self {
            Self::Text([]) => out.push(EMPTY_TEXT),
            Self::Text(text) => out.extend_from_slice(text),
            Self::Number(number) => push_number(number, out),
            Self::Digits(digits) => push_tagged(NUMBER, digits, out),
            Self::Padded { number, width } => {
                out.push(NUMBER);
                push_padded(number, width.into(), out);
            }
            Self::Boolean(value) => push_tagged(BOOLEAN, if value { b"true" } else { b"false" }, out),
            Self::Moment(moment) => {
                out.push(MOMENT);
                push_date(moment.days, out);
                if !moment.is_midnight() {
                    push_time(moment, out);
                }
            }
            Self::Duration { days } => push_duration(days, out),
            Self::Error(name) => push_tagged(ERROR, format!("#{}", name.trim_start_matches('#')).as_bytes(), out),
        }
    }
}

pub fn not_of_its_type() -> Error {
    damaged("a cell's value is not of its type")
}

/// No two decimals of up to 15 digits are the same float.
#[inline(always)]
fn is_shortest(text: &[u8]) -> bool {
    let digits = text.strip_prefix(b"-").unwrap_or(text);
    let whole = digits.iter().take_while(|byte| byte.is_ascii_digit()).count();
    let is_fraction_short = match digits[whole..] {
        [] => text != b"-0",
        [b'.', ref middle @ .., b'1'..=b'9'] => middle.iter().all(u8::is_ascii_digit),
        _ => false,
    };
    is_fraction_short && digits.len() <= SHOWN_DIGITS && (whole == 1 || whole > 1 && digits[0] != b'0')
}

#[inline(always)]
fn push_tagged(tag: u8, text: &[u8], out: &mut Vec<u8>) {
    out.push(tag);
    out.extend_from_slice(text);
}

/// The shortest digits that read back the same, and never an exponent.
fn push_number(number: f64, out: &mut Vec<u8>) {
    let (mut quick, slow) = (ryu::Buffer::new(), std::cell::OnceCell::new());
    let text = match number.abs() {
        ..1e15 if number as i64 as f64 == number => {
            return push_tagged(NUMBER, itoa::Buffer::new().format(number as i64).as_bytes(), out);
        }
        // Here `ryu` writes what the standard library would, only faster.
        1e-4..1e15 => quick.format_finite(number),
        _ => slow.get_or_init(|| number.to_string()),
    };
    let digits = || text.trim_start_matches(['-', '0', '.']).bytes().filter(u8::is_ascii_digit).count();
    let is_long = text.len() > SHOWN_DIGITS && text.contains('.') && digits() > SHOWN_DIGITS;
    push_tagged(if is_long { LONG_FRACTION } else { NUMBER }, text.as_bytes(), out);
}

/// A `LONG_FRACTION` with the digits that Excel shows, so that `110.00000000000001` is 110.
pub fn as_shown(fraction: &[u8]) -> Vec<u8> {
    let rounded = format!("{:.*e}", SHOWN_DIGITS - 1, fast_float2::parse(fraction).unwrap_or(f64::NAN));
    rounded.parse().unwrap_or(f64::NAN).to_string().into()
}

fn push_duration(days: f64, out: &mut Vec<u8>) {
    let millis = (days.abs() * MILLIS_A_DAY as f64).round() as i64;
    push_tagged(TIME, if days < 0.0 && millis > 0 { b"-" } else { b"" }, out);
    for (count, width, mark) in
        [(millis / 3_600_000, 2, b':'), (millis / 60_000 % 60, 2, b':'), (millis / 1000 % 60, 2, b'.')]
    {
        push_padded(count, width, out);
        out.push(mark);
    }
    push_padded(millis % 1000, 3, out);
    while out.pop_if(|digit| *digit == b'0').is_some() {}
    out.pop_if(|mark| *mark == b'.');
}
