//! Which patterns make dates of a column's values.

use crate::schema::Type;
use crate::values::pattern::{Pattern, parse_with};

/// Only for showing a choice: a year of two digits is never settled without asking.
pub const LIKELY_CENTURY_START: i64 = 1950;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Hint {
    None,
    /// The user has given a pattern, so a time zone is no reason to keep the text.
    AreDates,
}

pub struct Reading {
    pub kind: Type,
    pub pattern: String,
}

/// DATE or TIMESTAMP, if all values are one. Bare digits are no date without a pattern for them.
pub fn moment_type(values: &[&[u8]], pattern: Option<&Pattern>, hint: Hint) -> Option<Type> {
    let mut has_time = false;
    for value in values {
        let moment = parse_with(pattern.into_iter(), value)?;
        let is_number =
            value.iter().all(u8::is_ascii_digit) && pattern.is_none_or(|pattern| pattern.parse(value).is_none());
        if is_number || moment.offset != 0 && hint == Hint::None {
            return None;
        }
        has_time |= !moment.is_midnight() || value.contains(&b':');
    }
    Some(if has_time { Type::Timestamp } else { Type::Date })
}

/// The patterns with the year last that read all the values.
pub fn readings(values: &[&[u8]]) -> Vec<Reading> {
    let Some(mark) = values[0].iter().find(|byte| b"/.-".contains(byte)).map(|&byte| char::from(byte)) else {
        return Vec::new();
    };
    let patterns = ["yyyy", "yy"].map(|year| [format!("dd{mark}MM{mark}{year}"), format!("MM{mark}dd{mark}{year}")]);
    let reading =
        |text: String| Some(Reading { kind: moment_type(values, Some(&compiled(&text)?), Hint::None)?, pattern: text });
    patterns.into_iter().flatten().filter_map(reading).collect()
}

fn compiled(pattern: &str) -> Option<Pattern> {
    Pattern::new(pattern, Some(LIKELY_CENTURY_START)).ok()
}

impl Reading {
    pub fn tells_century(&self) -> bool {
        self.pattern.ends_with("yyyy")
    }

    /// The value as nobody could misread it.
    pub fn spelt_out(&self, value: &[u8]) -> Option<String> {
        let mut text = Vec::new();
        compiled("d MMMM yyyy")?.write(compiled(&self.pattern)?.parse(value)?, &Type::Date, &mut text)?;
        String::from_utf8(text).ok()
    }
}
