//! Moments that are given as a number.

use super::datetime::{Cursor, Moment, SECONDS_A_DAY};
use super::number::{FloatSize, plain_float, split_sign};
use super::print::push_padded;

pub const MILLIS_A_DAY: i64 = 1000 * SECONDS_A_DAY;
/// The serial number of 1970-01-01.
pub const SERIAL_OF_1970: i64 = 25_569;
/// Lotus 1-2-3 took 1900 for a leap year, and spreadsheets still count its 29 February.
pub const SERIAL_OF_NO_DAY: i64 = 60;
const SERIAL_OF_10000: i64 = 2_958_466;
/// From the start of the 1900 date system to that of the 1904 one.
pub const DAYS_TO_1904: f64 = 1462.0;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Epoch {
    /// Since 1970.
    Seconds,
    Millis,
    /// A spreadsheet's serial number: days since 1900, and a fraction for the time.
    Excel {
        /// By how much later than 1900 its date system starts.
        days_ahead: f64,
    },
}

impl Epoch {
    pub fn named(name: &str) -> Option<Self> {
        let names = [("seconds", Self::Seconds), ("millis", Self::Millis), ("excel", Self::Excel { days_ahead: 0.0 })];
        names.into_iter().find(|(known, _)| name.eq_ignore_ascii_case(known)).map(|(_, epoch)| epoch)
    }

    pub fn parse(self, text: &[u8]) -> Option<Moment> {
        let (negative, digits) = split_sign(text);
        let mut cursor = Cursor(digits);
        let whole = cursor.number(1, if self == Self::Millis { 15 } else { 12 })?;
        let mut billionths = 0;
        if cursor.take(b".").is_some() {
            billionths = cursor.nanos(1, 9)?;
            cursor.number(0, 12);
        }
        let nanos = match self {
            _ if !cursor.0.is_empty() => return None,
            Self::Excel { days_ahead } => return of_serial(plain_float(text, FloatSize::Double)? + days_ahead),
            // As in Hive, a fraction of a millisecond is ignored.
            Self::Millis => i128::from(whole) * 1_000_000,
            Self::Seconds => i128::from(whole) * 1_000_000_000 + i128::from(billionths),
        };
        let nanos = if negative { -nanos } else { nanos };
        Some(Moment::of_timestamp([nanos.div_euclid(1_000_000_000) as i64, nanos.rem_euclid(1_000_000_000) as i64]))
    }

    /// Whether it has lost anything, reading it back shows.
    pub fn write(self, moment: Moment, out: &mut Vec<u8>) {
        let [seconds, nanos] = moment.timestamp();
        let millis = seconds * 1000 + nanos / 1_000_000;
        match self {
            Self::Millis => out.extend(millis.to_string().bytes()),
            Self::Excel { .. } => {
                out.extend((millis as f64 / MILLIS_A_DAY as f64 + SERIAL_OF_1970 as f64).to_string().bytes())
            }
            Self::Seconds => {
                out.extend(seconds.to_string().bytes());
                if nanos > 0 {
                    out.push(b'.');
                    push_padded(nanos, 9, out);
                }
            }
        }
    }
}

/// The moment of a serial number, to the millisecond.
pub fn of_serial(serial: f64) -> Option<Moment> {
    let millis = (serial * MILLIS_A_DAY as f64).round() as i64;
    let days = match millis.div_euclid(MILLIS_A_DAY) {
        ..=0 | SERIAL_OF_NO_DAY | SERIAL_OF_10000.. => return None,
        early @ ..SERIAL_OF_NO_DAY => early + 1,
        later => later,
    };
    let of_day = millis % MILLIS_A_DAY;
    Some(Moment { days: days - SERIAL_OF_1970, seconds: of_day / 1000, nanos: of_day % 1000 * 1_000_000, offset: 0 })
}
