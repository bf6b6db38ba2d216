//! The stream in which a sheet's cells go from their reader to the format `sheet`.
//!
//! Its marks are bytes that UTF-8 never uses, so a text cell needs no quote and no escape, and is used where it lies.
//! Any other cell starts with the tag of its kind. The row `1`, nothing, `a,b` is `NUMBER 1 CELL_END CELL_END a,b ROW_END`.

use crate::error::{Error, Result};
use crate::values::epoch::of_serial;
use crate::values::print::{push_date, push_time};
use std::fmt::Display;
use std::io::{self, Read};

/// Between two cells.
pub const CELL_END: u8 = 0xff;
pub const ROW_END: u8 = 0xfe;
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

const MOST_ROWS: u32 = 1 << 24;
const MOST_COLUMNS: u32 = 1 << 14;
/// About how many bytes are made at a time.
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

/// Takes a sheet's cells in their order.
#[derive(Default)]
pub struct Cells {
    stream: Vec<u8>,
    row: u32,
    /// Of the next cell in this row.
    next_column: u32,
}

impl Cells {
    /// Both count from 0.
    #[inline(always)]
    pub fn put(&mut self, (row, column): (u32, u32), value: Value) -> Result<()> {
        if row >= MOST_ROWS || column >= MOST_COLUMNS {
            return Err(damaged("a cell lies beyond the largest sheet"));
        }
        if (row, column) < (self.row, self.next_column) {
            return Err(damaged("its cells are out of order"));
        }
        while self.row < row {
            self.end_row();
        }
        (self.next_column.saturating_sub(1)..column).for_each(|_| self.stream.push(CELL_END));
        self.next_column = column + 1;
        push_value(value, &mut self.stream);
        Ok(())
    }

    fn end_row(&mut self) {
        self.stream.push(ROW_END);
        self.next_column = 0;
        self.row += 1;
    }
}

#[inline(always)]
fn push_value(value: Value, out: &mut Vec<u8>) {
    match value {
        Value::Text("") => out.push(EMPTY_TEXT),
        Value::Text(text) => out.extend_from_slice(text.as_bytes()),
        Value::Number(number) => push_number(number, out),
        Value::Boolean(value) => push_tagged(BOOLEAN, if value { "true" } else { "false" }, out),
        Value::Serial { days: days @ 0.0..1.0, .. } | Value::Duration { days } => push_duration(days, out),
        Value::Serial { days, counts_from_1904 } => {
            match of_serial(days + if counts_from_1904 { DAYS_TO_1904 } else { 0.0 }) {
                Some(moment) => {
                    out.push(MOMENT);
                    push_date(moment.days, out);
                    if !moment.is_midnight() {
                        push_time(moment, out);
                    }
                }
                None => push_tagged(ERROR, "#NO-SUCH-DATE", out),
            }
        }
        Value::Iso(text) => {
            let text = text.strip_suffix("T00:00:00").unwrap_or(text).replace('T', " ");
            push_tagged(MOMENT, &text, out);
        }
        Value::Error(name) => push_tagged(ERROR, &format!("#{}", name.trim_start_matches('#')), out),
    }
}

fn push_tagged(tag: u8, text: &str, out: &mut Vec<u8>) {
    out.push(tag);
    out.extend_from_slice(text.as_bytes());
}

/// The shortest digits that read back the same, and never an exponent.
fn push_number(number: f64, out: &mut Vec<u8>) {
    out.push(NUMBER);
    match number.abs() {
        ..1e15 if number as i64 as f64 == number => {
            out.extend_from_slice(itoa::Buffer::new().format(number as i64).as_bytes());
        }
        // Here `ryu` writes what the standard library would, only faster.
        1e-4..1e15 => out.extend_from_slice(ryu::Buffer::new().format_finite(number).as_bytes()),
        _ => out.extend_from_slice(number.to_string().as_bytes()),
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
    push_tagged(TIME, text.trim_end_matches('0').trim_end_matches('.'), out);
}

/// A sheet's stream. `next_cell` puts a cell or a few, and gives false at the sheet's end.
pub fn stream_of(next_cell: impl FnMut(&mut Cells) -> Result<bool>) -> impl Read {
    CellStream { next_cell, cells: Cells::default(), given: 0, has_ended: false }
}

struct CellStream<F> {
    next_cell: F,
    cells: Cells,
    given: usize,
    has_ended: bool,
}

impl<F: FnMut(&mut Cells) -> Result<bool>> Read for CellStream<F> {
    fn read(&mut self, out: &mut [u8]) -> io::Result<usize> {
        if self.given == self.cells.stream.len() {
            self.cells.stream.clear();
            self.given = 0;
            while self.cells.stream.len() < PIECE && !self.has_ended {
                self.has_ended = !(self.next_cell)(&mut self.cells)?;
                if self.has_ended && self.cells.next_column > 0 {
                    self.cells.end_row();
                }
            }
        }
        let count = (&self.cells.stream[self.given..]).read(out)?;
        self.given += count;
        Ok(count)
    }
}
