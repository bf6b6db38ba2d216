//! Java date patterns, such as `dd.MM.yyyy HH:mm`, for reading and writing.

use super::calendar::Calendar;
use super::datetime::{self, Cursor, HalfOfDay, MONTHS, Moment, civil_from_days, days_from_civil, second_of_day};
use super::epoch::{DAYS_TO_1904, Epoch};
use super::number::split_digits;
use super::print::{push_padded, push_time};
use crate::schema::Type;
use chrono::Datelike;
use std::sync::Arc;

const DEEPEST_OPTIONAL: usize = 8;
const WEEKDAYS: [&str; 7] = ["Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday"];

#[derive(Clone, Debug, PartialEq)]
enum Token {
    Literal(String),
    /// A pattern letter and how often it is repeated.
    Field(u8, usize),
    Optional(Vec<Token>),
    Epoch(Epoch),
}

#[derive(Clone, Debug)]
pub struct Pattern {
    tokens: Vec<Token>,
    /// The first of the hundred years that two digits stand for.
    century_start: Option<i64>,
    /// From `timestamp.formats`, which Hive does not apply to dates.
    timestamps_only: bool,
    calendar: Option<Arc<Calendar>>,
}

/// What a text has given so far.
#[derive(Clone, Copy, Default)]
struct Fields {
    year: i64,
    /// In place of `year`, if it had two digits.
    year_of_century: Option<i64>,
    month: i64,
    day: i64,
    hour: i64,
    /// In place of `hour`, with `half_of_day`.
    clock_hour: Option<i64>,
    half_of_day: Option<HalfOfDay>,
    minute: i64,
    second: i64,
    nanos: i64,
    offset: i64,
}

impl Token {
    fn is_digits(&self) -> bool {
        matches!(self, Self::Field(b'y' | b'd' | b'H' | b'h' | b'm' | b's' | b'S', _) | Self::Field(b'M', 1 | 2))
    }

    fn has(&self, letters: &[u8]) -> bool {
        match self {
            Self::Field(letter, _) => letters.contains(letter),
            Self::Optional(tokens) => tokens.iter().any(|token| token.has(letters)),
            Self::Literal(_) => false,
            Self::Epoch(_) => true,
        }
    }
}

impl Pattern {
    pub fn new(text: &str, century_start: Option<i64>) -> Result<Self, String> {
        let tokens = Epoch::named(text).map_or_else(|| tokens_of(text), |epoch| Ok(vec![Token::Epoch(epoch)]))?;
        let pattern = Self { tokens, century_start, timestamps_only: false, calendar: None };
        pattern.mistake().map_or(Ok(pattern), |mistake| Err(mistake.into()))
    }

    pub(super) fn in_language(self, calendar: Option<Arc<Calendar>>) -> Self {
        Self { calendar, ..self }
    }

    pub fn for_timestamps_only(self) -> Self {
        Self { timestamps_only: true, ..self }
    }

    pub fn suits(&self, kind: &Type) -> bool {
        !self.timestamps_only || matches!(kind, Type::Timestamp)
    }

    /// Java would accept these, and read every value wrongly.
    fn mistake(&self) -> Option<&'static str> {
        let count =
            |letter| self.tokens.iter().filter(|token| matches!(token, Token::Field(of, _) if *of == letter)).count();
        if !(self.has(b"y") && self.has(b"M")) {
            Some("it needs a year and a month, as in dd.MM.yyyy (MM is the month, mm the minute)")
        } else if b"yMdms".iter().any(|&letter| count(letter) > 1) {
            Some("it has a field twice (MM is the month, mm the minute)")
        } else if self.has(b"S") && !self.has(b"s") {
            Some("ss, not SS, is the second")
        } else if self.has(b"h") != self.has(b"a") {
            Some("hh, the hour from 1 to 12, goes with a for AM or PM; HH is the hour from 0 to 23")
        } else {
            None
        }
    }

    fn has(&self, letters: &[u8]) -> bool {
        self.tokens.iter().any(|token| token.has(letters))
    }

    /// Whether `text`, in one of the usual spellings, could be a damaged value of this pattern.
    fn could_mean(&self, text: &[u8]) -> bool {
        let order =
            self.tokens.iter().filter_map(|token| [b'y', b'M', b'd'].into_iter().find(|&letter| token.has(&[letter])));
        let order: Vec<_> = order.collect();
        match split_digits(text).0.len() {
            8 => order != b"yMd" && self.tokens.windows(2).any(|pair| pair.iter().all(Token::is_digits)),
            4 => order == b"ydM",
            _ => false,
        }
    }

    /// A pattern without a time still allows one after the date.
    pub fn parse(&self, text: &[u8]) -> Option<Moment> {
        self.parse_in_century(text, self.century_start)
    }

    /// The same pattern in a workbook with the 1904 date system.
    pub fn counting_from_1904(&self) -> Self {
        let mut pattern = self.clone();
        if let [Token::Epoch(Epoch::Excel { days_ahead })] = &mut pattern.tokens[..] {
            *days_ahead = DAYS_TO_1904;
        }
        pattern
    }

    /// Whether only `decant.century.start` is missing for this text to be read.
    pub fn lacks_only_a_century(&self, text: &[u8]) -> bool {
        self.century_start.is_none() && self.parse_in_century(text, Some(1950)).is_some()
    }

    fn parse_in_century(&self, text: &[u8], century_start: Option<i64>) -> Option<Moment> {
        if let [Token::Epoch(epoch)] = self.tokens[..] {
            return epoch.parse(text);
        }
        let mut cursor = Cursor(text);
        let mut fields = Fields { year: 1970, month: 1, day: 1, ..Fields::default() };
        read(&self.tokens, self.calendar.as_deref(), &mut cursor, &mut fields)?;
        let year = fields.year_of_century.map_or(Some(fields.year), |digits| full_year(digits, century_start))?;
        let days = days_from_civil(year as i32, fields.month as u32, fields.day as u32)?;
        if !cursor.0.is_empty() {
            return if self.has(b"Hh") { None } else { cursor.time_after(days) };
        }
        let hour = fields.clock_hour.map_or(Some(fields.hour), |hour| fields.half_of_day?.hour_of_day(hour))?;
        let seconds = second_of_day(hour, fields.minute, fields.second)?;
        Some(Moment { days, seconds, nanos: fields.nanos, offset: fields.offset })
    }

    /// `None` for a year that no pattern can spell. A timestamp keeps its time even if the pattern has none.
    pub fn write(&self, moment: Moment, kind: &Type, out: &mut Vec<u8>) -> Option<()> {
        write(&self.tokens, moment, out)?;
        if matches!(kind, Type::Timestamp) && !self.has(b"Hh") {
            push_time(moment, out);
        }
        Some(())
    }
}

/// `17-MAY-85` is a birthday or the end of a lease, so it needs the table's word. Look-alike: `17-MAY-24` does not.
fn full_year(digits: i64, century_start: Option<i64>) -> Option<i64> {
    match century_start {
        Some(start) => Some(start + (digits - start).rem_euclid(100)),
        None => (digits < 50).then_some(2000 + digits),
    }
}

fn tokens_of(mut text: &str) -> Result<Vec<Token>, String> {
    let mut tokens = Vec::new();
    // The tokens before each `[` that is still open.
    let mut outer = Vec::new();
    while let Some(first) = text.chars().next() {
        let mut length = first.len_utf8();
        match first {
            '\'' => {
                let literal = text[1..].split_once('\'').ok_or("a quote in it never closes")?.0;
                tokens.push(Token::Literal(if literal.is_empty() { "'" } else { literal }.into()));
                length += literal.len() + 1;
            }
            '[' if outer.len() < DEEPEST_OPTIONAL => outer.push(std::mem::take(&mut tokens)),
            ']' => {
                let optional = std::mem::replace(&mut tokens, outer.pop().ok_or("a ] in it has no [")?);
                tokens.push(Token::Optional(optional));
            }
            letter if letter.is_ascii_alphabetic() => {
                length = text.len() - text.trim_start_matches(letter).len();
                tokens.push(Token::Field(field_letter(letter)?, length.min(9)));
            }
            other => tokens.push(Token::Literal(other.into())),
        }
        text = &text[length..];
    }
    if outer.is_empty() { Ok(tokens) } else { Err("a [ in it never closes".into()) }
}

/// Tries the patterns, then the usual spellings where those cannot be mistaken for a pattern's.
pub fn parse_with<'a>(mut patterns: impl Iterator<Item = &'a Pattern> + Clone, text: &[u8]) -> Option<Moment> {
    let by_pattern = patterns.clone().find_map(|pattern| pattern.parse(text));
    if by_pattern.is_some() || patterns.any(|pattern| pattern.could_mean(text)) {
        by_pattern
    } else {
        datetime::parse(text)
    }
}

/// Whether `03/04/2024` meets both `dd/MM/yyyy` and `MM/dd/yyyy`. Of Hive's `timestamp.formats`, the first wins.
pub fn disagree<'a>(patterns: impl Iterator<Item = &'a Pattern>, text: &[u8]) -> bool {
    let mut readings = patterns.filter(|pattern| !pattern.timestamps_only).filter_map(|pattern| pattern.parse(text));
    readings.next().is_some_and(|first| readings.any(|other| other.timestamp() != first.timestamp()))
}

fn field_letter(letter: char) -> Result<u8, String> {
    match letter {
        'y' | 'u' | 'Y' => Ok(b'y'),
        'M' | 'L' => Ok(b'M'),
        'X' | 'x' | 'Z' | 'z' => Ok(letter as u8),
        'd' | 'E' | 'H' | 'h' | 'a' | 'm' | 's' | 'S' => Ok(letter as u8),
        'D' => Err("dd, not DD, is the day of the month".into()),
        _ => {
            Err(format!("{letter} is not one of the letters y M d E H h a m s S X Z. Put other text in single quotes"))
        }
    }
}

fn read(tokens: &[Token], calendar: Option<&Calendar>, cursor: &mut Cursor, fields: &mut Fields) -> Option<()> {
    for (at, token) in tokens.iter().enumerate() {
        // Numbers that touch can only be told apart by their widths.
        let touches = tokens.get(at + 1).is_some_and(Token::is_digits) || at > 0 && tokens[at - 1].is_digits();
        let mut two_digits = || cursor.number(if touches { 2 } else { 1 }, 2);
        match *token {
            Token::Literal(ref text) if text == " " => {
                cursor.take(b" ")?;
                while cursor.take(b" ").is_some() {}
            }
            Token::Literal(ref text) => cursor.word(text)?,
            Token::Optional(ref tokens) => {
                let mut ahead = *cursor;
                let mut found = *fields;
                if read(tokens, calendar, &mut ahead, &mut found).is_some() {
                    *cursor = ahead;
                    *fields = found;
                }
            }
            Token::Field(b'M', 1 | 2) => fields.month = two_digits()?,
            Token::Field(b'd', _) => fields.day = two_digits()?,
            Token::Field(b'H', _) => fields.hour = two_digits()?,
            Token::Field(b'h', _) => fields.clock_hour = Some(two_digits()?),
            Token::Field(b'm', _) => fields.minute = two_digits()?,
            Token::Field(b's', _) => fields.second = two_digits()?,
            Token::Field(b'y', 2) => fields.year_of_century = Some(cursor.number(2, 2)?),
            Token::Field(b'y', _) => fields.year = cursor.number(4, 4)?,
            Token::Field(b'M', _) => {
                let local = calendar.and_then(|calendar| calendar.month(cursor));
                fields.month = local.or_else(|| cursor.name(&MONTHS))? as i64 + 1;
                skip_abbreviation_dot(cursor, tokens.get(at + 1));
            }
            Token::Field(b'E', _) => {
                calendar.and_then(|calendar| calendar.day(cursor)).or_else(|| cursor.name(&WEEKDAYS))?;
                skip_abbreviation_dot(cursor, tokens.get(at + 1));
            }
            Token::Field(b'a', _) => fields.half_of_day = Some(cursor.half_of_day()?),
            Token::Field(b'S', _) => fields.nanos = cursor.nanos(1, 9)?,
            Token::Field(..) => fields.offset = cursor.offset()?,
            Token::Epoch(_) => return None,
        }
    }
    Some(())
}

/// `Okt.` is `Okt`, unless the dot is the pattern's own.
fn skip_abbreviation_dot(cursor: &mut Cursor, next: Option<&Token>) {
    if !matches!(next, Some(Token::Literal(text)) if text.starts_with('.')) {
        cursor.take(b".");
    }
}

fn write(tokens: &[Token], moment: Moment, out: &mut Vec<u8>) -> Option<()> {
    let date = civil_from_days(moment.days).filter(|date| (0..=9999).contains(&date.year()))?;
    let hour = moment.seconds / 3600;
    for token in tokens {
        let name = |name: &'static str, count: usize| &name.as_bytes()[..if count > 3 { name.len() } else { 3 }];
        match *token {
            Token::Literal(ref text) => out.extend(text.as_bytes()),
            Token::Optional(ref tokens) => write(tokens, moment, out)?,
            Token::Epoch(epoch) => epoch.write(moment, out),
            Token::Field(b'y', 2) => push_padded(i64::from(date.year()) % 100, 2, out),
            Token::Field(b'y', _) => push_padded(date.year().into(), 4, out),
            Token::Field(b'M', count @ (1 | 2)) => push_padded(date.month().into(), count, out),
            Token::Field(b'M', count) => out.extend(name(MONTHS[date.month0() as usize], count)),
            Token::Field(b'E', count) => {
                out.extend(name(WEEKDAYS[date.weekday().num_days_from_monday() as usize], count))
            }
            Token::Field(b'd', count) => push_padded(date.day().into(), count, out),
            Token::Field(b'H', count) => push_padded(hour, count, out),
            Token::Field(b'h', count) => push_padded((hour + 11) % 12 + 1, count, out),
            Token::Field(b'a', _) => out.extend(if hour < 12 { b"AM" } else { b"PM" }),
            Token::Field(b'm', count) => push_padded(moment.seconds / 60 % 60, count, out),
            Token::Field(b's', count) => push_padded(moment.seconds % 60, count, out),
            Token::Field(b'S', count) => push_padded(moment.nanos / 10i64.pow(9 - count as u32), count, out),
            Token::Field(b'X', _) => out.push(b'Z'),
            Token::Field(b'z', _) => out.extend(b"UTC"),
            Token::Field(b'x', 3..) => out.extend(b"+00:00"),
            Token::Field(..) => out.extend(b"+0000"),
        }
    }
    Some(())
}
