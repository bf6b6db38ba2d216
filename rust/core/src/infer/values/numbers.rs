//! What a column's numbers have in common, and the type that loses nothing of them.

use super::readings::Readings;
use super::value::{Stored, Value, currencies_in};
use crate::schema::Type;
use crate::values::number::{Marks, Number};
use crate::values::{datetime, without_currency};
use std::collections::BTreeSet;

/// Room for the decimals of later rows.
const SPARE_SCALE: usize = 2;
/// So many digits, with so many decimals, come from a binary fraction such as 0.30000000000000004.
const DIGITS_OF_A_DOUBLE: std::ops::RangeInclusive<usize> = 14..=17;
const DECIMALS_OF_A_DOUBLE: usize = 7;
const MOST_DIGITS: usize = 38;
/// Each leaves room for numbers a thousand times as large.
const DIGITS_FOR_INT: usize = 6;
const DIGITS_FOR_NARROW_DECIMAL: usize = 15;
const DIGITS_OF_BIGINT: usize = 18;

/// The largest of the numbers, as some marks read them.
#[derive(Clone, Copy, Default)]
struct Size {
    whole_digits: u8,
    scale: u8,
    is_float: bool,
    /// One has more digits than a double keeps.
    is_exact: bool,
}

#[derive(Clone, Default)]
pub struct NumberFacts {
    pub count: u64,
    /// For each of the open marks, a bit that is set if some value cannot be read with them.
    pub contradicted: u8,
    sizes: [Size; Marks::USUAL.len()],
    /// The first text with a point or a comma, and how many have one.
    pub example: Option<String>,
    pub marked: u64,
    pub currencies: BTreeSet<String>,
    /// `(5)` or `5-`.
    pub has_accountants_signs: bool,
    pub has_negatives: bool,
    has_plus: bool,
    has_bare_point: bool,
    has_codes: bool,
    pub has_other_than_zero: bool,
    /// Not all are eight digits that make a date.
    pub has_other_than_dates: bool,
    /// While all could be versions, those such as `1.1` and `1.10`.
    versions: BTreeSet<String>,
    has_other_than_versions: bool,
}

impl NumberFacts {
    /// False if no marks make a number of it.
    pub fn see(&mut self, value: &Value, readings: &Readings) -> bool {
        let is_stored = value.stored == Stored::Number;
        let currencies = readings.currencies.as_deref().unwrap_or(currencies_in(&value.text));
        let Ok(bare) = without_currency(value.text.as_bytes(), currencies) else { return false };
        // Most numbers have no mark, and then all marks read them alike.
        let is_alike = is_stored || bare.iter().all(|byte| byte.is_ascii_digit() || *byte == b'-');
        let read = |marks| {
            Number::parse(&bare, if is_stored { Marks::PLAIN } else { marks }).ok().map(|number| Self::size_of(&number))
        };
        let first = read(readings.marks[0]);
        let mut sizes = [None; Marks::USUAL.len()];
        for (size, &marks) in sizes.iter_mut().zip(&readings.marks) {
            *size = if is_alike { first } else { read(marks) };
        }
        if sizes.iter().all(Option::is_none) {
            return false;
        }
        for (number, size) in sizes.into_iter().enumerate() {
            self.contradicted |= u8::from(size.is_none()) << number;
            self.sizes[number].widen(size.unwrap_or_default());
        }
        self.count += 1;
        self.has_negatives |= bare.starts_with(b"-");
        self.has_other_than_zero |= bare != b"0";
        self.has_other_than_dates |= bare.len() != 8 || datetime::parse(&bare).is_none();
        self.has_codes |= is_code(&bare);
        self.see_version(value);
        if !is_stored {
            self.see_spelling(&value.text, &bare, currencies);
        }
        true
    }

    fn size_of(number: &Number) -> Size {
        let (whole, fraction) = (&number.whole[..], number.fraction.unwrap_or_default());
        let digits = whole.iter().chain(fraction).skip_while(|&&digit| digit == b'0').count();
        Size {
            whole_digits: whole.len() as u8,
            scale: fraction.len() as u8,
            is_float: number.exponent.is_some()
                || DIGITS_OF_A_DOUBLE.contains(&digits) && fraction.len() >= DECIMALS_OF_A_DOUBLE,
            is_exact: number.exponent.is_none() && digits > *DIGITS_OF_A_DOUBLE.end(),
        }
    }

    fn see_spelling(&mut self, text: &str, bare: &[u8], currencies: &[String]) {
        if bare.iter().any(|byte| b".,".contains(byte)) {
            self.marked += 1;
            self.example.get_or_insert_with(|| String::from_utf8_lossy(bare).into());
        }
        self.currencies.extend(currencies.iter().filter(|currency| text.contains(*currency)).cloned());
        self.has_plus |= text.starts_with('+');
        self.has_bare_point |= bare.ends_with(b".");
        self.has_accountants_signs |= text.trim_start_matches('+').as_bytes() != bare;
    }

    fn see_version(&mut self, value: &Value) {
        const MOST_KEPT: usize = 200;
        let is_part = |part: &str| part.len() <= 2 && part.parse::<u8>().is_ok_and(|number| number.to_string() == part);
        let is_version = value.text.split_once('.').is_some_and(|(major, minor)| is_part(major) && is_part(minor));
        self.has_other_than_versions |= !is_version || value.stored != Stored::Text;
        if !self.has_other_than_versions && self.versions.len() < MOST_KEPT {
            self.versions.insert(value.text.to_string());
        }
    }

    pub fn merge(&mut self, other: &Self) {
        self.count += other.count;
        self.contradicted |= other.contradicted;
        self.sizes.iter_mut().zip(other.sizes).for_each(|(size, other)| size.widen(other));
        self.example = self.example.take().or(other.example.clone());
        self.marked += other.marked;
        self.currencies.extend(other.currencies.iter().cloned());
        self.has_accountants_signs |= other.has_accountants_signs;
        self.has_negatives |= other.has_negatives;
        self.has_plus |= other.has_plus;
        self.has_bare_point |= other.has_bare_point;
        self.has_codes |= other.has_codes;
        self.has_other_than_zero |= other.has_other_than_zero;
        self.has_other_than_dates |= other.has_other_than_dates;
        self.has_other_than_versions |= other.has_other_than_versions;
        self.versions.extend(other.versions.iter().cloned());
    }

    /// Whether other digits in the same places could change these facts in a way that matters.
    pub fn depend_on_digits(&self) -> bool {
        const ENOUGH: u64 = 200;
        !self.has_other_than_versions && self.count < ENOUGH
    }

    /// Two values that differ as texts and would be one number: `1.1` and `1.10`.
    pub fn twin_versions(&self) -> Option<[String; 2]> {
        let twins = self.versions.iter().map(|short| [short.clone(), format!("{short}0")]);
        twins.filter(|_| !self.has_other_than_versions).find(|[_, long]| self.versions.contains(long))
    }

    /// Whether a type of numbers would lose what a sender meant: a code's zeros, a phone number's plus, the point of
    /// `1.`, the brackets of `(030)`, or which of two currencies an amount is in.
    pub fn are_no_quantities(&self) -> bool {
        let has_decimals = self.sizes.iter().any(|size| size.scale > 0);
        let has_odd_marks = (self.has_plus || self.has_bare_point) && !has_decimals && !self.has_negatives;
        let has_odd_brackets = self.has_accountants_signs && self.currencies.is_empty() && self.marked == 0;
        self.has_codes || has_odd_marks || has_odd_brackets || self.currencies.len() > 1
    }

    pub fn scale(&self, marks: usize) -> usize {
        self.sizes[marks].scale.into()
    }

    /// Under the open marks with this number. `is_whole` says that no value is unseen.
    pub fn kind(&self, marks: usize, is_whole: bool) -> Option<Type> {
        let size = Some(self.sizes[marks]).filter(|_| self.contradicted >> marks & 1 == 0)?;
        let (digits, scale) = (usize::from(size.whole_digits), usize::from(size.scale));
        if size.is_float && !size.is_exact {
            return Some(Type::Double);
        }
        if scale == 0 && !size.is_float && !self.has_bare_point && self.currencies.is_empty() {
            let is_small = digits <= DIGITS_FOR_INT && is_whole;
            return (digits <= DIGITS_OF_BIGINT).then_some(if is_small { Type::Int } else { Type::BigInt });
        }
        decimal(digits, scale)
    }
}

pub fn decimal(whole_digits: usize, scale: usize) -> Option<Type> {
    let scale = scale + SPARE_SCALE.min(MOST_DIGITS.saturating_sub(whole_digits + scale));
    let precision = if whole_digits + scale <= DIGITS_FOR_NARROW_DECIMAL { 18 } else { 38 };
    (whole_digits + scale <= MOST_DIGITS).then_some(Type::Decimal { precision, scale: scale as u8 })
}

impl Size {
    fn widen(&mut self, other: Self) {
        self.whole_digits = self.whole_digits.max(other.whole_digits);
        self.scale = self.scale.max(other.scale);
        self.is_float |= other.is_float;
        self.is_exact |= other.is_exact;
    }
}

/// `007`, `01.02` and `12E3` are likelier to be codes than numbers. Look-alikes: `-007.50`, `0012.50` and `1e-7`.
fn is_code(bare: &[u8]) -> bool {
    let whole = bare.iter().take_while(|byte| byte.is_ascii_digit()).count();
    let is_padded = bare.starts_with(b"0") && whole > 1 && (whole == 2 || whole == bare.len());
    is_padded || matches!(&bare[whole..], [b'e' | b'E', b'0'..=b'9', ..])
}
