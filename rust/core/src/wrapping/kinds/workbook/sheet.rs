//! Turns a sheet's cells into text, a row to a line, so that headers, counts and bad rows work as for any text.
//!
//! ```text
//! "id","note","due"       a text cell stands in quotes, with \n for a line break
//! 1,,2024-03-05           a stored value has its usual spelling, and an empty cell none
//! 2,"a \"b\"",#DIV/0!     a cell without a value starts with #
//! ```

use crate::error::{Error, Result};
use crate::values::epoch::of_serial;
use crate::values::print::{push_date, push_time};
use std::fmt::Display;
use std::io::{self, Read};

const MOST_ROWS: u32 = 1 << 24;
const MOST_COLUMNS: u32 = 1 << 14;
/// About how much text is made at a time.
const PIECE: usize = 64 << 10;
const MILLIS_A_DAY: f64 = 86_400_000.0;
/// From the start of the 1900 date system to that of the 1904 one.
const DAYS_TO_1904: f64 = 1462.0;

#[derive(Clone, Copy)]
pub enum Value<'a> {
    Text(&'a str),
    Number(f64),
    Boolean(bool),
    /// A date, or below one a time of day.
    Serial {
        days: f64,
        counts_from_1904: bool,
    },
    Duration {
        days: f64,
    },
    Iso(&'a str),
    /// With the name that the spreadsheet shows.
    Error(&'a str),
}

pub const NO_RESULT: Value = Value::Error("#NO-RESULT");

pub fn damaged(detail: impl Display) -> Error {
    Error::damaged("workbook", detail)
}

pub fn encrypted() -> Error {
    Error::foreign("an encrypted workbook", "Ask for it without its password, in an encrypted zip if need be")
}

#[derive(Default)]
pub struct Lines {
    text: Vec<u8>,
    row: u32,
    /// Of the next cell in this row, if the row has any yet.
    next_column: Option<u32>,
    /// Rows are padded to the widest so far, since even rows convert fastest.
    widest: u32,
}

impl Lines {
    /// Both count from 0.
    #[inline(always)]
    pub fn put(&mut self, (row, column): (u32, u32), value: Value) -> Result<()> {
        if row >= MOST_ROWS || column >= MOST_COLUMNS {
            return Err(damaged("a cell lies beyond the largest sheet"));
        }
        if (row, column) < (self.row, self.next_column.unwrap_or(0)) {
            return Err(damaged("its cells are out of order"));
        }
        while self.row < row {
            self.end_row();
        }
        self.move_to(column);
        self.next_column = Some(column + 1);
        self.widest = self.widest.max(column + 1);
        push_value(value, &mut self.text);
        Ok(())
    }

    fn move_to(&mut self, column: u32) {
        let commas = column - self.next_column.map_or(0, |next| next - 1);
        (0..commas).for_each(|_| self.text.push(b','));
    }

    fn end_row(&mut self) {
        if self.next_column.is_some() {
            self.move_to(self.widest - 1);
        }
        self.text.push(b'\n');
        self.next_column = None;
        self.row += 1;
    }
}

#[inline(always)]
fn push_value(value: Value, out: &mut Vec<u8>) {
    match value {
        Value::Text(text) => push_text(text, out),
        Value::Number(number) => push_number(number, out),
        Value::Boolean(value) => out.extend_from_slice(if value { b"true" } else { b"false" }),
        Value::Serial { days: days @ 0.0..1.0, .. } | Value::Duration { days } => push_duration(days, out),
        Value::Serial { days, counts_from_1904 } => {
            match of_serial(days + if counts_from_1904 { DAYS_TO_1904 } else { 0.0 }) {
                Some(moment) => {
                    push_date(moment.days, out);
                    if !moment.is_midnight() {
                        push_time(moment, out);
                    }
                }
                None => out.extend(b"#NO-SUCH-DATE"),
            }
        }
        Value::Iso(text) => {
            let text = text.strip_suffix("T00:00:00").unwrap_or(text).replace('T', " ");
            out.extend(text.bytes().filter(|byte| byte.is_ascii_alphanumeric() || b"-+:. ".contains(byte)));
        }
        Value::Error(name) => {
            out.push(b'#');
            out.extend(name.bytes().filter(|byte| byte.is_ascii_alphanumeric() || b"/!?_-".contains(byte)));
        }
    }
}

/// The shortest digits that read back the same, and never an exponent.
fn push_number(number: f64, out: &mut Vec<u8>) {
    match number.abs() {
        ..1e15 if number as i64 as f64 == number => {
            out.extend_from_slice(itoa::Buffer::new().format(number as i64).as_bytes());
        }
        // Here `ryu` writes what the standard library would, only faster.
        1e-4..1e15 => out.extend_from_slice(ryu::Buffer::new().format_finite(number).as_bytes()),
        _ => out.extend_from_slice(number.to_string().as_bytes()),
    }
}

fn push_text(text: &str, out: &mut Vec<u8>) {
    let is_escaped = |byte: u8| matches!(byte, b'"' | b'\\' | b'\n' | b'\r');
    out.push(b'"');
    // A fold has no early exit, and so compiles to SIMD.
    if text.bytes().fold(false, |found, byte| found | is_escaped(byte)) {
        push_escaped(text, out);
    } else {
        out.extend_from_slice(text.as_bytes());
    }
    out.push(b'"');
}

fn push_escaped(text: &str, out: &mut Vec<u8>) {
    for byte in text.bytes() {
        match byte {
            b'"' | b'\\' => out.extend([b'\\', byte]),
            b'\n' => out.extend(b"\\n"),
            b'\r' => out.extend(b"\\r"),
            _ => out.push(byte),
        }
    }
}

fn push_duration(days: f64, out: &mut Vec<u8>) {
    let millis = (days.abs() * MILLIS_A_DAY).round() as u64;
    let sign = if days < 0.0 { "-" } else { "" };
    let text = format!(
        "{sign}{:02}:{:02}:{:02}.{:03}",
        millis / 3_600_000,
        millis / 60_000 % 60,
        millis / 1000 % 60,
        millis % 1000
    );
    out.extend(text.trim_end_matches('0').trim_end_matches('.').bytes());
}

/// A sheet's text. `next_cell` puts a cell or a few, and gives false at the sheet's end.
pub fn text_of(next_cell: impl FnMut(&mut Lines) -> Result<bool>) -> impl Read {
    SheetText { next_cell, lines: Lines::default(), given: 0, has_ended: false }
}

struct SheetText<F> {
    next_cell: F,
    lines: Lines,
    given: usize,
    has_ended: bool,
}

impl<F: FnMut(&mut Lines) -> Result<bool>> Read for SheetText<F> {
    fn read(&mut self, out: &mut [u8]) -> io::Result<usize> {
        if self.given == self.lines.text.len() {
            self.lines.text.clear();
            self.given = 0;
            while self.lines.text.len() < PIECE && !self.has_ended {
                self.has_ended = !(self.next_cell)(&mut self.lines)?;
                if self.has_ended && self.lines.next_column.is_some() {
                    self.lines.end_row();
                }
            }
        }
        let count = (&self.lines.text[self.given..]).read(out)?;
        self.given += count;
        Ok(count)
    }
}
