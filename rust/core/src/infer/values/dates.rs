//! What a column's dates have in common.

use super::readings::Readings;
use super::value::{Stored, Value};
use crate::schema::Type;
use crate::values::datetime::{self, Moment};
use crate::values::pattern::{Pattern, parse_with};
use std::sync::LazyLock;

/// Only for showing a choice: a year of two digits is never settled without asking.
pub const LIKELY_CENTURY_START: i64 = 1950;

/// The spellings that need a pattern. Each with the day first is followed by its twin.
pub const SPELLINGS: [&str; 12] = [
    "dd/MM/yyyy",
    "MM/dd/yyyy",
    "dd.MM.yyyy",
    "MM.dd.yyyy",
    "dd-MM-yyyy",
    "MM-dd-yyyy",
    "dd/MM/yy",
    "MM/dd/yy",
    "dd.MM.yy",
    "MM.dd.yy",
    "dd-MM-yy",
    "MM-dd-yy",
];
static PATTERNS: LazyLock<[Pattern; 12]> = LazyLock::new(|| SPELLINGS.map(compiled));

#[derive(Clone, Default)]
pub struct DateFacts {
    pub count: u64,
    /// A bit for each of `SPELLINGS` that some value does not have.
    contradicted: u16,
    /// The first value that needs one of them.
    pub example: Option<String>,
    has_time: bool,
    /// A TIMESTAMP would lose it.
    has_offset: bool,
    /// `1.2.10`. Those who shorten the year of a date with points write `01.02.10`.
    has_versions: bool,
}

/// Whether the user's own patterns read the column.
#[derive(Clone, Default)]
pub struct OwnPatternFacts {
    count: u64,
    is_contradicted: bool,
    has_time: bool,
}

fn compiled(spelling: &str) -> Pattern {
    Pattern::new(spelling, Some(LIKELY_CENTURY_START)).expect("a valid pattern")
}

/// Bare digits are no date without a pattern for them.
fn in_usual_spelling(text: &[u8]) -> Option<Moment> {
    datetime::parse(text).filter(|_| !text.iter().all(u8::is_ascii_digit))
}

fn has_time(moment: Moment, text: &[u8]) -> bool {
    !moment.is_midnight() || text.contains(&b':')
}

fn kind(has_time: bool) -> Type {
    if has_time { Type::Timestamp } else { Type::Date }
}

impl DateFacts {
    /// False if it is no date in any spelling.
    pub fn see(&mut self, value: &Value) -> bool {
        let text = value.text.as_bytes();
        let Some(moment) = in_usual_spelling(text).or_else(|| self.see_by_pattern(text)) else { return false };
        self.count += 1;
        self.has_time |= has_time(moment, text);
        self.has_offset |= moment.offset != 0;
        true
    }

    fn see_by_pattern(&mut self, text: &[u8]) -> Option<Moment> {
        let mark = char::from(*text.iter().take(3).find(|byte| b"/.-".contains(byte))?);
        let read = |number: usize| SPELLINGS[number].contains(mark).then(|| PATTERNS[number].parse(text)).flatten();
        let readings: [_; SPELLINGS.len()] = std::array::from_fn(read);
        let moment = readings.into_iter().flatten().next()?;
        for (number, reading) in readings.iter().enumerate() {
            self.contradicted |= u16::from(reading.is_none()) << number;
        }
        self.example.get_or_insert_with(|| String::from_utf8_lossy(text).into());
        self.has_versions |= matches!(text, [_, b'.', ..] | [_, _, b'.', _, b'.', ..]);
        Some(moment)
    }

    /// Whether this text would change no fact.
    pub fn hold_for(&self, text: &[u8]) -> bool {
        let is_known =
            |moment: Moment| (self.has_time || !has_time(moment, text)) && (self.has_offset || moment.offset == 0);
        match self.example {
            None => in_usual_spelling(text).is_some_and(is_known),
            Some(_) => self.possible().all(|number| PATTERNS[number].parse(text).is_some_and(is_known)),
        }
    }

    pub fn merge(&mut self, other: &Self) {
        self.count += other.count;
        self.contradicted |= other.contradicted;
        self.example = self.example.take().or(other.example.clone());
        self.has_time |= other.has_time;
        self.has_offset |= other.has_offset;
        self.has_versions |= other.has_versions;
    }

    /// The numbers of the spellings that read every value.
    pub fn possible(&self) -> impl Iterator<Item = usize> + Clone {
        let is_version = |number: usize| self.has_versions && !tells_century(number);
        (0..SPELLINGS.len()).filter(move |&number| self.contradicted >> number & 1 == 0 && !is_version(number))
    }

    pub fn kind(&self) -> Option<Type> {
        (!self.has_offset).then(|| kind(self.has_time))
    }
}

pub fn tells_century(spelling: usize) -> bool {
    SPELLINGS[spelling].ends_with("yyyy")
}

/// The value as nobody could misread it.
pub fn spelt_out(text: &str, spelling: usize) -> String {
    let mut words = Vec::new();
    let moment = PATTERNS[spelling].parse(text.as_bytes());
    moment.and_then(|moment| compiled("d MMMM yyyy").write(moment, &Type::Date, &mut words));
    String::from_utf8_lossy(&words).into()
}

impl OwnPatternFacts {
    fn read(text: &[u8], readings: &Readings) -> Option<Moment> {
        let is_bare_number =
            || text.iter().all(u8::is_ascii_digit) && readings.patterns.iter().all(|own| own.parse(text).is_none());
        parse_with(readings.patterns.iter(), text).filter(|_| !is_bare_number())
    }

    pub fn see(&mut self, value: &Value, readings: &Readings) {
        let text = value.text.as_bytes();
        let moment = match value.stored {
            _ if !self.are_open(readings) => None,
            Stored::Moment => datetime::parse(text),
            _ => Self::read(text, readings),
        };
        self.count += 1;
        self.is_contradicted |= moment.is_none();
        self.has_time |= moment.is_some_and(|moment| has_time(moment, text));
    }

    pub fn are_open(&self, readings: &Readings) -> bool {
        !self.is_contradicted && !readings.patterns.is_empty()
    }

    pub fn hold_for(&self, text: &[u8], readings: &Readings) -> bool {
        self.count > 0 && Self::read(text, readings).is_some_and(|moment| self.has_time || !has_time(moment, text))
    }

    pub fn merge(&mut self, other: &Self) {
        self.count += other.count;
        self.is_contradicted |= other.is_contradicted;
        self.has_time |= other.has_time;
    }

    pub fn kind(&self) -> Option<Type> {
        (self.count > 0 && !self.is_contradicted).then(|| kind(self.has_time))
    }
}
