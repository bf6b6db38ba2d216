//! Dates and times in the spellings that cannot be misread. No time zone but the value's own plays a part.

use super::number::split_digits;
use chrono::{Datelike, NaiveDate};

pub const DAYS_IN_400_YEARS: i64 = 146_097;
pub const SECONDS_A_DAY: i64 = 86_400;
const DAYS_BEFORE_1970: i64 = 719_163;

pub const MONTHS: [&str; 12] = [
    "January",
    "February",
    "March",
    "April",
    "May",
    "June",
    "July",
    "August",
    "September",
    "October",
    "November",
    "December",
];

#[inline(always)]
pub fn days_from_civil(year: i32, month: u32, day: u32) -> Option<i64> {
    NaiveDate::from_ymd_opt(year, month, day).map(|date| i64::from(date.num_days_from_ce()) - DAYS_BEFORE_1970)
}

pub fn civil_from_days(days: i64) -> Option<NaiveDate> {
    NaiveDate::from_num_days_from_ce_opt(days.checked_add(DAYS_BEFORE_1970)?.try_into().ok()?)
}

/// A date and time as it was written.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Moment {
    pub days: i64,
    /// Since midnight.
    pub seconds: i64,
    pub nanos: i64,
    /// Seconds ahead of UTC.
    pub offset: i64,
}

impl Moment {
    pub fn of_timestamp([seconds, nanos]: [i64; 2]) -> Self {
        Self { days: seconds.div_euclid(SECONDS_A_DAY), seconds: seconds.rem_euclid(SECONDS_A_DAY), nanos, offset: 0 }
    }

    pub fn timestamp(self) -> [i64; 2] {
        [self.days * SECONDS_A_DAY + self.seconds - self.offset, self.nanos]
    }

    pub fn is_midnight(self) -> bool {
        self.seconds == 0 && self.nanos == 0
    }
}

/// The unread rest of a value. A method that fails may have consumed some of it.
#[derive(Clone, Copy)]
pub struct Cursor<'a>(pub &'a [u8]);

impl Cursor<'_> {
    /// Takes one of these bytes.
    pub fn take(&mut self, any_of: &[u8]) -> Option<u8> {
        let (&first, rest) = self.0.split_first().filter(|(first, _)| any_of.contains(first))?;
        self.0 = rest;
        Some(first)
    }

    pub fn word(&mut self, word: &str) -> Option<()> {
        let (_, rest) =
            self.0.split_at_checked(word.len()).filter(|(start, _)| start.eq_ignore_ascii_case(word.as_bytes()))?;
        self.0 = rest;
        Some(())
    }

    /// Takes as many digits as there are, up to `most`.
    pub fn number(&mut self, least: usize, most: usize) -> Option<i64> {
        let (digits, rest) = self.0.split_at(split_digits(self.0).0.len().min(most));
        self.0 = rest;
        (digits.len() >= least).then(|| digits.iter().fold(0, |number, digit| number * 10 + i64::from(digit - b'0')))
    }

    pub fn nanos(&mut self, least: usize, most: usize) -> Option<i64> {
        let before = self.0.len();
        let number = self.number(least, most)?;
        Some(number * 10i64.pow((9 - (before - self.0.len())) as u32))
    }

    /// The position in `names` of a name given whole or by its first three letters.
    pub fn name(&mut self, names: &[&str]) -> Option<usize> {
        names.iter().position(|name| {
            let september = name.get(..4).filter(|start| *start == "Sept");
            [Some(*name), september, Some(&name[..3])].into_iter().flatten().any(|form| self.word(form).is_some())
        })
    }

    fn month_name(&mut self) -> Option<i64> {
        let month = self.name(&MONTHS)?;
        Some(month as i64 + 1)
    }

    fn skip(&mut self, any_of: &[u8]) {
        while self.take(any_of).is_some() {}
    }

    pub fn half_of_day(&mut self) -> Option<HalfOfDay> {
        self.word("am").map(|()| HalfOfDay::Morning).or_else(|| self.word("pm").map(|()| HalfOfDay::Afternoon))
    }

    pub fn offset(&mut self) -> Option<i64> {
        let is_utc = self.word("z").or_else(|| self.word("utc")).or_else(|| self.word("gmt")).is_some();
        let Some(sign) = self.take(b"+-") else { return is_utc.then_some(0) };
        let hours = self.number(2, 2).filter(|&hours| hours <= 18)?;
        let has_minutes = self.take(b":").is_some() || self.0.first().is_some_and(u8::is_ascii_digit);
        let minutes = if has_minutes { self.number(2, 2).filter(|&minutes| minutes < 60)? } else { 0 };
        Some((hours * 3600 + minutes * 60) * if sign == b'-' { -1 } else { 1 })
    }

    fn date(&mut self) -> Option<i64> {
        const GAPS: &[u8] = b" -/.,";
        let [year, month, day] = match split_digits(self.0).0.len() {
            // 20240305
            8 => [self.number(4, 4)?, self.number(2, 2)?, self.number(2, 2)?],
            // 2024-03-05 or 2024 Mar 5
            4 => {
                let year = self.number(4, 4)?;
                let mark = self.take(b"-/. ")?;
                let month =
                    if mark == b' ' { self.month_name() } else { self.number(1, 2).or_else(|| self.month_name()) }?;
                self.take(&[mark])?;
                [year, month, self.number(1, 2)?]
            }
            // 5 Mar 2024
            1 | 2 => {
                let day = self.number(1, 2)?;
                self.skip(GAPS);
                let month = self.month_name()?;
                self.skip(GAPS);
                [self.number(4, 4)?, month, day]
            }
            // Mar 5, 2024
            _ => {
                let month = self.month_name()?;
                self.skip(GAPS);
                let day = self.number(1, 2)?;
                self.take(GAPS)?;
                self.skip(GAPS);
                [self.number(4, 4)?, month, day]
            }
        };
        days_from_civil(year as i32, month as u32, day as u32)
    }

    /// Reads what may follow a date to the end of the text: nothing, or a space or `T` and a time.
    pub fn time_after(mut self, days: i64) -> Option<Moment> {
        let mut moment = Moment { days, ..Moment::default() };
        if self.0.is_empty() {
            return Some(moment);
        }
        self.take(b",");
        self.take(b" Tt")?;
        self.skip(b" ");
        let is_compact = split_digits(self.0).0.len() == 6;
        let colon = |cursor: &mut Self| is_compact || cursor.take(b":").is_some();
        let mut hour = self.number(1, 2)?;
        let minute = colon(&mut self).then(|| self.number(2, 2))??;
        let mut second = 0;
        if colon(&mut self) {
            second = self.number(2, 2)?;
            moment.nanos = match self.take(b".,:") {
                // SQL Server puts milliseconds after a third colon.
                Some(b':') => self.nanos(3, 3)?,
                Some(_) => self.nanos(1, 9)?,
                None => 0,
            };
        }
        self.skip(b" ");
        if let Some(half) = self.half_of_day() {
            hour = half.hour_of_day(hour)?;
            self.skip(b" ");
        }
        if !self.0.is_empty() {
            moment.offset = self.offset()?;
        }
        moment.seconds = second_of_day(hour, minute, second)?;
        self.0.is_empty().then_some(moment)
    }
}

/// Each has the number of its first hour.
#[derive(Clone, Copy)]
pub enum HalfOfDay {
    Morning = 0,
    Afternoon = 12,
}

impl HalfOfDay {
    pub fn hour_of_day(self, clock_hour: i64) -> Option<i64> {
        (1..=12).contains(&clock_hour).then_some(clock_hour % 12 + self as i64)
    }
}

pub fn second_of_day(hour: i64, minute: i64, second: i64) -> Option<i64> {
    (hour < 24 && minute < 60 && second < 60).then_some(hour * 3600 + minute * 60 + second)
}

/// A date that is year first or names its month, with or without a time.
pub fn parse(text: &[u8]) -> Option<Moment> {
    let mut cursor = Cursor(text);
    let days = cursor.date()?;
    cursor.time_after(days)
}
