//! Dates, times and durations that XML spells out in ISO 8601, where Excel's own formats have serial numbers.

use super::shape::Shape;
use super::value::Value;
use crate::values::datetime::{self, Moment, SECONDS_A_DAY};
use crate::values::epoch::{SERIAL_OF_1970, SERIAL_OF_NO_DAY};

const DAY: f64 = SECONDS_A_DAY as f64;

/// What the serial number of the same moment gives.
pub fn value(text: &str, shape: Shape) -> Option<Value<'static>> {
    let text = text.trim();
    if text.trim_start_matches('-').starts_with('P') {
        return Some(Value::Duration { days: seconds_of_duration(text)? / DAY });
    }
    let (date, time) = match text.split_once(['T', ' ']) {
        Some(both) => both,
        None if text.contains(':') => ("", text),
        None => (text.trim_end_matches('Z'), "00:00"),
    };
    let seconds = seconds_of_time(time)?;
    if date.is_empty() {
        return Some(Value::Duration { days: seconds / DAY });
    }
    let day = datetime::parse(date.as_bytes())?.days;
    // Writers differ on which of the last two days of 1899 a time without a date falls.
    let serial = match day + SERIAL_OF_1970 {
        0 => 0,
        early @ 1..=SERIAL_OF_NO_DAY => early - 1,
        other => other,
    };
    let shape = if shape == Shape::Plain && serial == 0 { Shape::Time } else { shape };
    match Value::of_number(serial as f64 + seconds / DAY, shape, false) {
        duration @ Value::Duration { .. } if shape != Shape::Date && serial >= 0 => Some(duration),
        _ => {
            let millis = day * SECONDS_A_DAY * 1000 + (seconds * 1000.0).round() as i64;
            Some(Value::Moment(Moment::of_timestamp([millis.div_euclid(1000), millis.rem_euclid(1000) * 1_000_000])))
        }
    }
}

/// `10:59:59.99`, less its offset from UTC.
fn seconds_of_time(time: &str) -> Option<f64> {
    let (clock, zone) = time.split_at(time.find(['Z', '+', '-']).unwrap_or(time.len()));
    let seconds = |text: &str| -> Option<f64> {
        let mut units = [3600.0, 60.0, 1.0].into_iter();
        text.split(':').map(|part| Some(amount(part).filter(|amount| *amount < 1e6)? * units.next()?)).sum()
    };
    let offset = match zone.split_at_checked(1) {
        None | Some(("Z", "")) => 0.0,
        Some(("+", offset)) => seconds(offset)?,
        Some(("-", offset)) => -seconds(offset)?,
        Some(_) => return None,
    };
    Some(seconds(clock)? - offset)
}

/// `-P1DT2H30.5S`. A year has 365 days here and a month 30, as neither has a length of its own.
fn seconds_of_duration(text: &str) -> Option<f64> {
    let (sign, text) = text.strip_prefix('-').map_or((1.0, text), |text| (-1.0, text));
    let text = text.strip_prefix('P').filter(|text| !text.is_empty())?;
    let (date, time) = text.split_once('T').unwrap_or((text, ""));
    let sum = |mut rest: &str, units: &[(char, f64)]| {
        let mut seconds = 0.0;
        for &(letter, length) in units {
            if let Some((count, after)) = rest.split_once(letter) {
                (seconds, rest) = (seconds + amount(count)? * length, after);
            }
        }
        rest.is_empty().then_some(seconds)
    };
    let of_date = sum(date, &[('Y', 365.0 * DAY), ('M', 30.0 * DAY), ('W', 7.0 * DAY), ('D', DAY)])?;
    Some(sign * (of_date + sum(time, &[('H', 3600.0), ('M', 60.0), ('S', 1.0)])?))
}

fn amount(digits: &str) -> Option<f64> {
    digits.parse().ok().filter(|_| digits.bytes().all(|byte| byte.is_ascii_digit() || byte == b'.'))
}
