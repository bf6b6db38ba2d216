//! Takes a member's records in flat memory. The first, the last and a few odd ones are held for `outline`. The others
//! are rows, and are folded into each column's facts.
//!
//! Nearly all of those are no news: once `12.50` has been seen, `34.75` is known by its shape, without being parsed.

use super::identifiers::column_names;
use super::outline::{Held, MOST_HEADER_ROWS, Start};
use super::records::Stretch;
use super::syntax::Cutter;
use super::values::{Facts, Kind, Readings, Value, kind_of};
use crate::error::{Error, Result};
use crate::format::header::is_underline;
use crate::record::{Block, Record};
use hashbrown::HashSet;

/// As many as a sheet has. Hive's metastore struggles long before that.
const MOST_COLUMNS: usize = 1 << 14;
/// An instrument can list its settings at length above its data.
const FIRST_RECORDS: usize = 600;
const MOST_ODD_RECORDS: usize = 200;
/// Wide records are held in smaller numbers, down to this.
const MOST_VALUES: usize = 100_000;
const LEAST_RECORDS: usize = 8;
const MOST_SHAPES: usize = 1 << 17;
const BYTES_FOR_A_VALUE: usize = 64;
const BYTES_FOR_A_COLUMN: usize = 2 << 10;

pub struct Folding<'c> {
    cutter: &'c Cutter,
    pub held: Vec<Held>,
    /// Set once the first records are in.
    pub start: Option<Start>,
    pub labels: Vec<String>,
    columns: Vec<FoldedColumn>,
    /// Of the next record.
    number: usize,
    pub line: Option<u64>,
    is_after_gap: bool,
    /// Those that were folded since the last record that is held.
    rows_above: u64,
    pub folded_rows: u64,
    pub holds_all: bool,
    pub has_gaps: bool,
    /// `decant.end` has been found.
    pub is_past_end: bool,
    odd_records: usize,
    held_values: usize,
    held_bytes: usize,
}

struct FoldedColumn {
    facts: Facts,
    readings: Readings,
    known_shapes: HashSet<u64>,
    /// Flags and ratings have little else, and then even a lookup takes too long.
    knows_one_digit: bool,
    is_surely_text: bool,
}

/// The same for texts that differ only in their digits. A number's first digit counts if it is a zero.
#[inline(always)]
fn shape_of(raw: &[u8]) -> u64 {
    let mut is_in_digits = false;
    raw.iter().fold(0, |shape: u64, &byte| {
        let class = if byte.is_ascii_digit() && (is_in_digits || byte != b'0') { b'1' } else { byte };
        is_in_digits = byte.is_ascii_digit();
        (shape.rotate_left(5) ^ u64::from(class)).wrapping_mul(0x517c_c1b7_2722_0a95)
    })
}

impl<'c> Folding<'c> {
    pub fn new(cutter: &'c Cutter) -> Self {
        Self {
            cutter,
            held: Vec::new(),
            start: None,
            labels: Vec::new(),
            columns: Vec::new(),
            number: 0,
            line: Some(1 + u64::from(cutter.start > 0)),
            is_after_gap: false,
            rows_above: 0,
            folded_rows: 0,
            holds_all: true,
            has_gaps: false,
            is_past_end: false,
            odd_records: 0,
            held_values: 0,
            held_bytes: 0,
        }
    }

    pub fn memory(&self) -> u64 {
        let shapes: usize = self.columns.iter().map(|column| column.known_shapes.allocation_size()).sum();
        (self.held_bytes + BYTES_FOR_A_VALUE * self.held_values + BYTES_FOR_A_COLUMN * self.columns.len() + shapes)
            as u64
    }

    /// `is_sampled` is false for the records that are only passed on the way to the member's end.
    pub fn take(&mut self, Stretch { block, last_from }: Stretch, is_sampled: bool) -> Result<()> {
        let mut fields = Vec::new();
        for (at, &record) in block.index.records.iter().enumerate() {
            if self.is_past_end {
                break;
            }
            if block.is_empty_row(record) {
                self.number += usize::from(!record.is_comment);
                self.is_after_gap |= !record.is_comment;
            } else {
                if record.fields as usize > MOST_COLUMNS {
                    return Err(Error::data(format!(
                        "it has a record of {} fields, and a table can have {MOST_COLUMNS}",
                        record.fields
                    )));
                }
                self.cutter.cut(block, record, &mut fields);
                match self.start {
                    None => self.take_first(block, record, &fields)?,
                    Some(_) if at >= last_from => self.hold(self.held_of(block, record, &fields)),
                    Some(_) if is_sampled => self.take_middle(block, record, &fields)?,
                    Some(_) => self.count_row(),
                }
                self.number += 1;
                self.is_after_gap = false;
            }
            let lines = || {
                self.cutter.syntax().count_lines(&block.text[block.index.start_of(at)..block.index.start_of(at + 1)])
            };
            self.line = self.line.map(|line| line + if record.is_unusual { lines() } else { 1 });
        }
        Ok(())
    }

    fn take_first(&mut self, block: Block, record: Record, fields: &[&[u8]]) -> Result<()> {
        // A long count is no reason to hold all that it covers.
        if self.number + FIRST_RECORDS / 2 + MOST_HEADER_ROWS >= self.cutter.given.table.options.header_count {
            self.hold(self.held_of(block, record, fields));
        }
        if self.held.len() >= FIRST_RECORDS || !self.has_room() && self.held.len() >= LEAST_RECORDS {
            self.settle_start()?;
        }
        Ok(())
    }

    fn has_room(&self) -> bool {
        self.held_values < MOST_VALUES && self.held_bytes < 16 * MOST_VALUES
    }

    /// Finds the header among the records that are held so far.
    pub fn settle_start(&mut self) -> Result<()> {
        let Cutter { given, names, has_any_width, .. } = self.cutter;
        if self.start.is_some() {
            return Ok(());
        }
        let Some(start) = Start::find(given, &self.held, *has_any_width) else {
            // All of them are of other types than `decant.records` wants, so the rows are yet to come.
            self.held.drain(..self.held.len().saturating_sub(MOST_HEADER_ROWS));
            (self.held_values, self.held_bytes) = (0, 0);
            return Ok(());
        };
        let are_names = Some(names.len()) == start.width && names.iter().all(|name| !kind_of(name).is_figure());
        self.labels = match &start.top.header {
            _ if !given.columns.is_empty() => given.columns.iter().map(|column| column.name.clone()).collect(),
            Some(header) => start.lacks_first_name.then(String::new).into_iter().chain(header.labels.clone()).collect(),
            None if are_names && names.len() > 1 => names.clone(),
            None => Vec::new(),
        };
        self.is_past_end = start.ends_among(given, &self.held);
        self.widen_to(start.width.unwrap_or(0).max(self.labels.len()))?;
        self.start = Some(start);
        Ok(())
    }

    fn widen_to(&mut self, width: usize) -> Result<()> {
        if width <= self.columns.len() {
            return Ok(());
        }
        let given = &self.cutter.given;
        self.labels.resize(width, String::new());
        for name in &column_names(&self.labels, &given.partition_keys)[self.columns.len()..] {
            let readings = Readings::of(given, name)?;
            self.columns.push(FoldedColumn {
                facts: Facts::default(),
                readings,
                known_shapes: HashSet::new(),
                knows_one_digit: false,
                is_surely_text: false,
            });
        }
        Ok(())
    }

    fn take_middle(&mut self, block: Block, record: Record, fields: &[&[u8]]) -> Result<()> {
        self.holds_all = false;
        let options = &self.cutter.given.table.options;
        if options.end.is_some() || options.records.is_some() {
            let text = self.cutter.notation.record_text(block, record);
            self.is_past_end = self.is_after_gap && options.ends_at(b"", true) || options.ends_at(&text, false);
            if self.is_past_end || !options.takes(&text) {
                return Ok(());
            }
        }
        let start = self.start.as_ref().expect("the first records are in");
        let has_width = start.width.map_or(fields.len() <= self.columns.len(), |width| width == fields.len());
        if has_width
            && !record.is_malformed
            && self.columns.iter().zip(fields).all(|(column, raw)| column.knows(self.cutter, raw))
        {
            self.count_row();
            return Ok(());
        }
        let held = self.held_of(block, record, fields);
        if !start.doubts(&held) {
            self.count_row();
            self.fold(&held)?;
            self.remember(&held, fields);
        } else if self.odd_records < MOST_ODD_RECORDS
            && self.held_values < 2 * MOST_VALUES
            && self.held_bytes < 32 * MOST_VALUES
        {
            self.odd_records += 1;
            self.hold(held);
        } else if start.profile.agrees_with(&held) || has_width {
            // So many are no accident. If they are no rows, the question on those that are held will say so.
            self.fold(&held)?;
            self.remember(&held, fields);
        }
        Ok(())
    }

    fn count_row(&mut self) {
        self.rows_above += 1;
        self.folded_rows += 1;
        self.has_gaps |= self.is_after_gap;
    }

    fn held_of(&self, block: Block, record: Record, fields: &[&[u8]]) -> Held {
        let Cutter { given, notation, .. } = self.cutter;
        let mut values: Vec<_> = fields.iter().map(|raw| Value::of(notation.field(raw))).collect();
        while values.pop_if(|last| last.is_blank()).is_some() {}
        values.shrink_to_fit();
        let text = notation.record_text(block, record).into_owned();
        let columns = &given.delimited.columns;
        let is_of_dialect =
            columns.footer.is_closing(&text) || columns.underline.is_some_and(|mark| is_underline(block, record, mark));
        Held {
            number: self.number,
            line: self.line,
            width: fields.len(),
            filled: values.iter().filter(|value| !value.text.trim().is_empty()).count(),
            is_malformed: record.is_malformed,
            is_after_gap: self.is_after_gap,
            rows_above: self.rows_above,
            may_be_row: given.table.options.takes(&text) && !is_of_dialect,
            values,
            text,
        }
    }

    fn hold(&mut self, record: Held) {
        self.held_values += record.values.len();
        self.held_bytes += 2 * record.text.len();
        self.rows_above = 0;
        self.held.push(record);
    }

    pub fn fold(&mut self, row: &Held) -> Result<()> {
        self.widen_to(row.values.len())?;
        for (column, value) in self.columns.iter_mut().zip(&row.values) {
            column.facts.see(value, &column.readings);
        }
        Ok(())
    }

    fn remember(&mut self, row: &Held, fields: &[&[u8]]) {
        let most_shapes = (MOST_SHAPES / self.columns.len().max(1)).min(1 << 10);
        for (field, (column, raw)) in self.columns.iter_mut().zip(fields).enumerate() {
            let is_covered =
                row.values.get(field).is_none_or(|value| column.facts.cover_the_shape_of(value, &column.readings));
            // A word among figures is news each time, since its record may be no row.
            let is_word_among_figures = row.kind(field) == Kind::Text && column.facts.has_figures();
            if is_covered && !is_word_among_figures && column.known_shapes.len() < most_shapes {
                column.known_shapes.insert(shape_of(raw));
                column.knows_one_digit |= matches!(raw, [b'1'..=b'9']);
            }
            column.is_surely_text = column.facts.is_surely_text(&column.readings);
        }
    }

    pub fn into_facts(self) -> (Vec<String>, Vec<Facts>) {
        (self.labels, self.columns.into_iter().map(|column| column.facts).collect())
    }
}

impl FoldedColumn {
    #[inline(always)]
    fn knows(&self, cutter: &Cutter, raw: &[u8]) -> bool {
        let is_known_date = || {
            self.facts.has_dates(&self.readings)
                && self.facts.cover_the_date(&cutter.notation.text_of(raw), &self.readings)
        };
        let is_known_digit = matches!(raw, [b'1'..=b'9']) && self.knows_one_digit;
        self.is_surely_text
            || raw.is_empty()
            || is_known_digit
            || is_known_date()
            || self.known_shapes.contains(&shape_of(raw))
    }
}
