//! Turns rows into fixed-width records: text is padded on the right, and numbers on the left.
//!
//! Padding is not told from a value's own spaces, and fields may overlap, so each batch is read back and compared.

use super::options::{Fixed, FixedField};
use super::{bytes, numbers, text};
use crate::batch::{Batch, Lanes, Tape, View};
use crate::charset::{Encoder, Unicode};
use crate::error::{Error, Result, shown};
use crate::format::layout::{Layout, Picked};
use crate::format::output::{Speller, TextRows, cannot_write};
use crate::format::rows::Rows;
use crate::format::seam::{ReadBack, RowSink};
use crate::property::catalog::{Sign, Usage};
use crate::record::{Block, Excerpt, Index, scan};
use crate::schema::Type;
use crate::values::print::printed;
use crate::values::{OVERPUNCHED, punched_place};
use std::cell::RefCell;
use std::sync::Arc;

pub struct FixedRows {
    table: Arc<Fixed>,
    lanes: Lanes,
    /// Set where records are no text, so that each text field is encoded by itself.
    encoder: Option<RefCell<Encoder>>,
    space: Vec<u8>,
    end: Vec<u8>,
    length: usize,
    reading: Box<dyn Layout>,
}

impl TextRows for FixedRows {
    fn separator(&self) -> &[u8] {
        b""
    }

    /// A line of names, if the table counts one.
    fn header(&self) -> Result<Vec<u8>> {
        let name = |field: &FixedField| {
            let name = self.table.rules.columns[field.column].name.bytes().filter(u8::is_ascii);
            self.encoded(field, name.take(field.units.len() / self.units_in(&self.space)).collect())
        };
        let mut header = Vec::new();
        if self.table.options.counts_header() {
            self.push_record(name, &mut header)?;
        }
        Ok(header)
    }

    fn push_rows(&mut self, view: &View, out: &mut Vec<u8>) -> Result<()> {
        let start = out.len();
        for row in 0..view.rows {
            self.push_record(|field| self.spell(field, view, row), out)?;
        }
        self.compare(view, &out[start..])
    }

    /// It is padded to a row's length.
    fn record_of(&self, text: &str) -> Result<Vec<u8>> {
        let mut record = Vec::new();
        let is_encoded = match &self.encoder {
            Some(encoder) => encoder.borrow_mut().encode(text, &mut record)?,
            None => {
                record.extend(text.bytes());
                true
            }
        };
        let units = self.units_in(&record);
        if !is_encoded || self.end.is_empty() && units > self.length {
            let why = "does not fit decant.record.length or serialization.encoding. Change it, or them";
            return Err(Error::usage(format!("the title or trailer {} {why}", shown(text))));
        }
        Ok([record, self.spaces(self.length.saturating_sub(units)), self.end.clone()].concat())
    }

    fn lost_rows(&self) -> Option<u64> {
        Some(0)
    }
}

/// Records with packed or binary fields go to the file as they are.
impl RowSink for FixedRows {
    fn extension(&self) -> &'static str {
        ".dat"
    }

    fn start(&mut self, title: Option<&str>, out: &mut Vec<u8>) -> Result<()> {
        out.extend(title.map_or(Ok(Vec::new()), |title| self.record_of(title))?);
        self.header().map(|header| out.extend(header))
    }

    fn end(&mut self, trailer: Option<&str>, out: &mut Vec<u8>) -> Result<()> {
        trailer.map_or(Ok(()), |trailer| self.record_of(trailer).map(|record| out.extend(record)))
    }

    fn push_rows(&mut self, rows: &View, out: &mut Vec<u8>) -> Result<()> {
        TextRows::push_rows(self, rows, out)
    }

    fn read_back(&self) -> Option<ReadBack> {
        Some(ReadBack::default())
    }
}

impl FixedRows {
    pub fn new(table: &Arc<Fixed>, lanes: &Lanes) -> Result<Self> {
        let syntax = &table.notation.0;
        let nothing = Excerpt::whole(b"");
        let mut space = Vec::new();
        let (encoder, reading) = if table.is_text() {
            space.push(b' ');
            (None, text::lay_out(table, nothing, &Unicode::Utf8.into())?)
        } else {
            let mut encoder = Encoder::new(&table.options.charset)?;
            encoder.encode(" ", &mut space)?;
            (Some(encoder.into()), bytes::lay_out(table, nothing)?)
        };
        Ok(Self {
            end: if syntax.record_length.is_some() { Vec::new() } else { syntax.end().unwrap_or(b"\n").into() },
            length: syntax.record_length.as_ref().map_or(table.length(), |length| length.units),
            reading: reading.expect("the text is whole"),
            table: table.clone(),
            lanes: lanes.clone(),
            encoder,
            space,
        })
    }

    fn units_in(&self, text: &[u8]) -> usize {
        self.table.ruler.length(text)
    }

    fn spaces(&self, units: usize) -> Vec<u8> {
        self.space.repeat(units / self.units_in(&self.space))
    }

    /// Of fields that overlap, the one that starts first is written.
    fn push_record(&self, text_of: impl Fn(&FixedField) -> Result<Vec<u8>>, out: &mut Vec<u8>) -> Result<()> {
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

    fn lane_of(&self, field: &FixedField) -> usize {
        self.lanes.of_column[field.column].unwrap_or_default()
    }

    /// A value as the record has it, with the padding that goes before it.
    fn spell(&self, field: &FixedField, view: &View, row: usize) -> Result<Vec<u8>> {
        let kind = &self.table.rules.columns[field.column].kind;
        let cell = view.cell(kind, self.lane_of(field), row);
        let text = self.text_of(field, cell, view);
        let too_wide = || {
            let why = format!("it does not fit in {} positions. Widen its entry in decant.fields", field.units.len());
            self.refusal(field, Some(&text), &why)
        };
        match (field.usage, cell) {
            (Usage::Packed, None) => Ok(Vec::new()),
            (Usage::Binary, None) => Err(self.refusal(field, None, "a binary field is always a number. Use coalesce")),
            (Usage::Packed | Usage::Binary, Some(_)) => {
                let no_number =
                    || self.refusal(field, Some(&text), "it is no whole number. Set implied.decimals or its format");
                let number = String::from_utf8_lossy(&text).parse().map_err(|_| no_number())?;
                numbers::write(field.usage, number, field.units.len()).ok_or_else(too_wide)
            }
            (Usage::Text, _) => {
                let stored = self.encoded(field, text.clone())?;
                let room = field.units.len().checked_sub(self.units_in(&stored)).ok_or_else(too_wide)?;
                Ok([self.spaces(if kind.is_number() { room } else { 0 }), stored].concat())
            }
        }
    }

    fn text_of(&self, field: &FixedField, cell: Option<[i64; 2]>, view: &View) -> Vec<u8> {
        let rules = &self.table.rules;
        let kind = &rules.columns[field.column].kind;
        let own = &rules.spelling.columns[field.column];
        let speller = Speller { rules, escape_item: None, patterns: &own.patterns, view };
        let mut text = Vec::new();
        match cell {
            // Blank text is the empty string.
            None if kind.is_text() => {
                text.extend(own.null_values.first().map_or(&rules.spelling.null[..], |null| null.as_bytes()))
            }
            None => {}
            Some(cell) if kind.is_nested() => speller.push_whole(kind, &mut Tape::new(view, cell[0]), &mut text),
            Some(cell) if own.is_zoned() => {
                let digits =
                    if field.usage == Usage::Text { field.units.len() / self.units_in(&self.space) } else { 1 };
                text = zoned(&printed(kind, cell, view), own.implied_decimals, own.sign, digits);
            }
            Some(cell) => drop(speller.push_scalar(kind, cell, &mut text)),
        }
        if matches!(kind, Type::Char(_)) {
            text.truncate(text.trim_ascii_end().len());
        }
        text
    }

    fn encoded(&self, field: &FixedField, text: Vec<u8>) -> Result<Vec<u8>> {
        let Some(encoder) = &self.encoder else { return Ok(text) };
        let mut stored = Vec::new();
        match std::str::from_utf8(&text) {
            Ok(valid) if encoder.borrow_mut().encode(valid, &mut stored)? => Ok(stored),
            _ => Err(self.refusal(field, Some(&text), "the charset cannot hold it. Replace the character")),
        }
    }

    /// Reads the records back with the reader's own code.
    fn compare(&mut self, written: &View, text: &[u8]) -> Result<()> {
        let refuse = |why: &dyn std::fmt::Display| {
            Error::data(format!(
                "cannot write rows that the table would not read back: {why}. Change decant.fields, or the values"
            ))
        };
        let mut index = Index::default();
        scan(&self.table.notation.0, Excerpt::whole(text), usize::MAX, &mut index);
        index.drop_comments();
        let mut picked = Picked::default();
        self.reading.pick_rows(text, &mut index, &mut picked).map_err(|refusal| refuse(&refusal.error))?;
        let rows = Rows::new(Block { text, index: &index }, &picked.rows);
        let is_taken = |&record| self.table.options.takes(&self.reading.text_of(rows.block, record));
        if rows.records.len() != written.rows || !picked.problems.is_empty() || !rows.records.iter().all(is_taken) {
            return Err(refuse(
                &"one is blank, holds a line break, or is left out by decant.records or decant.comment",
            ));
        }
        let mut batch = Batch::default();
        for field in &self.table.fields {
            let kind = &self.table.rules.columns[field.column].kind;
            batch.start(written.rows, 2);
            self.reading.fill(rows, field.column, batch.sink(text, 0, kind), &mut picked.problems);
            let value = |view: &View, lane, row| view.cell(kind, lane, row).map(|cell| printed(kind, cell, view));
            let meant = |row| value(written, self.lane_of(field), row);
            let bad = picked.problems.iter().map(|(row, _)| row);
            let changed = (0..written.rows).filter(|&row| meant(row) != value(&batch.view(text), 0, row));
            if let Some(row) = bad.chain(changed).next() {
                let why =
                    "it would be read back as another value. Remove its outer spaces, or check the column's properties";
                return Err(self.refusal(field, meant(row).as_deref(), why));
            }
        }
        Ok(())
    }

    fn refusal(&self, field: &FixedField, value: Option<&[u8]>, why: &str) -> Error {
        cannot_write(value, &self.table.rules.columns[field.column], why)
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
    if let Some(digit @ b'0'..=b'9') = punched_place(&text, sign).map(|place| &mut text[place]) {
        *digit = OVERPUNCHED[usize::from(is_negative)][usize::from(*digit - b'0')];
    }
    text
}
