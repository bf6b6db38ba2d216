//! Turns rows into fixed-width records: text is padded on the right, and numbers on the left.
//!
//! Padding is not told from a value's own spaces, and fields may overlap, so each batch is read back and compared.

use super::spell::Speller;
use crate::batch::{Lanes, Tape, View};
use crate::charset::Unicode;
use crate::error::{Error, Result, printable, shown};
use crate::format::fixed::{Field, Fixed};
use crate::promise::Promises;
use crate::property::catalog::{OnError, Sign};
use crate::scan::{Query, Reader};
use crate::schema::{Role, Type};
use crate::table::Table;
use crate::values::OVERPUNCHED;
use crate::values::print::printed;
use crate::wrapping::{Member, OneMember};
use std::sync::Arc;

pub struct FixedRecords {
    table: Fixed,
    lanes: Lanes,
    end: Vec<u8>,
    length: usize,
    /// Reads records as they are before they are encoded.
    reading: Arc<Query>,
}

impl FixedRecords {
    /// Appends a line of names to `out`, if the table counts one.
    pub fn new(table: &Table, lanes: &Lanes, out: &mut Vec<u8>) -> Result<Self> {
        let mut text = (*table.text).clone();
        text.header_count = 0;
        text.promises = Promises::default();
        let fixed = Fixed::new(&table.columns, &table.properties, text.clone().into())?;
        let format = Arc::new(Fixed::new(&table.columns, &table.properties, text.clone().into())?);
        text.charset = Unicode::Utf8.into();
        let reading = Table { format, text: text.into(), on_error: OnError::Fail, ..table.clone() };
        let record_length = fixed.syntax.record_length.as_ref().map(|length| length.units);
        let records = Self {
            end: if record_length.is_some() {
                Vec::new()
            } else {
                fixed.syntax.end().unwrap_or(table.properties.dialect.written_line_end).into()
            },
            length: record_length.unwrap_or(fixed.length()),
            reading: Query::new(reading, |column| table.columns[column].role == Role::Field),
            lanes: lanes.clone(),
            table: fixed,
        };
        if table.text.header_count > 0 {
            let name = |field: &Field| {
                Ok(table.columns[field.column]
                    .name
                    .bytes()
                    .filter(u8::is_ascii)
                    .take(field.units.len() / records.units_in(b"a"))
                    .collect())
            };
            records.push_record(name, out)?;
        }
        Ok(records)
    }

    pub fn push_rows(&mut self, view: &View, out: &mut Vec<u8>) -> Result<()> {
        let start = out.len();
        for row in 0..view.rows {
            self.push_record(|field| self.spell(field, view, row), out)?;
        }
        self.read_back(view, &out[start..])
    }

    fn units_in(&self, text: &[u8]) -> usize {
        self.table.ruler.length(text)
    }

    fn spaces(&self, units: usize) -> impl Iterator<Item = u8> {
        std::iter::repeat_n(b' ', units / self.units_in(b" "))
    }

    /// Of fields that overlap, the one that starts first is written.
    fn push_record(&self, text_of: impl Fn(&Field) -> Result<Vec<u8>>, out: &mut Vec<u8>) -> Result<()> {
        let mut fields: Vec<_> = self.table.fields.iter().collect();
        fields.sort_by_key(|field| (field.units.start, std::cmp::Reverse(field.units.end)));
        let mut written = 0;
        for field in fields {
            if field.units.start >= written {
                let text = text_of(field)?;
                out.extend(self.spaces(field.units.start - written));
                out.extend(&text);
                out.extend(self.spaces(field.units.len() - self.units_in(&text)));
                written = field.units.end;
            }
        }
        out.extend(self.spaces(self.length - written));
        out.extend(&self.end);
        Ok(())
    }

    /// A value's text, with the padding that goes before it.
    fn spell(&self, field: &Field, view: &View, row: usize) -> Result<Vec<u8>> {
        let rules = &self.table.rules;
        let kind = &rules.columns[field.column].kind;
        let own = &rules.spelling.columns[field.column];
        let speller = Speller { rules, items: None, patterns: &own.patterns, view };
        let mut text = Vec::new();
        match view.cell(kind, self.lanes.of_column[field.column].unwrap_or_default(), row) {
            // Blank text is the empty string.
            None if kind.is_text() => {
                text.extend(own.null_values.first().map_or(&rules.spelling.null[..], |null| null.as_bytes()))
            }
            None => {}
            Some(cell) if kind.is_nested() => speller.push_whole(kind, &mut Tape::new(view, cell[0]), &mut text),
            Some(cell) if own.is_zoned() => {
                text = zoned(
                    &printed(kind, cell, view),
                    own.implied_decimals,
                    own.sign,
                    field.units.len() / self.units_in(b"0"),
                )
            }
            Some(cell) => drop(speller.push_scalar(kind, cell, &mut text)),
        }
        if matches!(kind, Type::Char(_)) {
            text.truncate(text.trim_ascii_end().len());
        }
        let Some(room) = field.units.len().checked_sub(self.units_in(&text)) else {
            return Err(self.refusal(
                field,
                Some(text),
                &format!("it does not fit in {} positions. Widen its entry in decant.fields", field.units.len()),
            ));
        };
        Ok(self.spaces(if kind.is_number() { room } else { 0 }).chain(text).collect())
    }

    fn read_back(&self, written: &View, text: &[u8]) -> Result<()> {
        let name = "the new file";
        let mut reader = Reader::of_members(self.reading.clone(), OneMember::new(Member::of_file(name), text), name);
        let mut row = 0;
        let refuse = |why| {
            Error::data(format!(
                "cannot write rows that the table would not read back: {why}. Change decant.fields, or the values"
            ))
        };
        while let Some(view) = reader.next_batch().map_err(|error| refuse(error.to_string()))? {
            for read in (0..view.rows.min(written.rows - row)).map(|row| self.reading.printed_row(&view, row)) {
                let mut pairs = self.reading.printed_row(written, row).into_iter().zip(read).zip(&self.table.fields);
                if let Some(((value, _), field)) = pairs.find(|((value, read), _)| value != read) {
                    let why = "it would be read back as another value, or its row not at all. Remove its outer spaces and line \
                               breaks, or check the column's properties and decant.empty.rows";
                    return Err(self.refusal(field, value, why));
                }
                row += 1;
            }
        }
        if reader.counts().rows != written.rows as u64 {
            return Err(refuse(
                "one is blank, holds a line break, or is left out by decant.records or decant.comment".into(),
            ));
        }
        Ok(())
    }

    fn refusal(&self, field: &Field, value: Option<Vec<u8>>, why: &str) -> Error {
        let name = printable(&self.table.rules.columns[field.column].name);
        Error::data(format!("cannot write {} to the column {name}: {why}", value.map_or("NULL".into(), shown)))
    }
}

/// `-12.35` with two implied decimals and an overpunch is `0123N` in five positions.
fn zoned(number: &[u8], implied_decimals: Option<u8>, sign: Sign, width: usize) -> Vec<u8> {
    let number = String::from_utf8_lossy(number);
    let is_negative = number.starts_with('-');
    let mut digits = number.trim_start_matches('-').to_owned();
    if let Some(places) = implied_decimals.map(usize::from) {
        let (whole, fraction) = digits.split_once('.').unwrap_or((&digits, ""));
        digits = format!("{whole}{fraction:0<places$.places$}").trim_start_matches('0').into();
    }
    let minus = if is_negative && sign == Sign::Separate { "-" } else { "" };
    let mut text = format!("{minus}{digits:0>width$}", width = width.saturating_sub(minus.len())).into_bytes();
    if let Some(last @ b'0'..=b'9') = text.last_mut().filter(|_| sign == Sign::Overpunch) {
        *last = OVERPUNCHED[usize::from(is_negative)][usize::from(*last - b'0')];
    }
    text
}
