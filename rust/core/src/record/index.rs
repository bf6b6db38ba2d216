//! Where the records of a text and their fields lie.
//!
//! For `a,bc⏎d⏎`, `starts` is 0, 2, 5, 7. The first record has the entries 0 and 2, and the 5 tells where its last
//! field ends: each field ends one `gap` before the next start.

use super::syntax::{Syntax, leading_repeats};
use std::ops::Range;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Record {
    /// Where its fields' starts begin in [`Index::starts`]. One more entry follows its last field.
    pub first: u32,
    pub fields: u32,
    /// A field's quotes do not enclose all of it.
    pub is_malformed: bool,
    /// It may hold a line break, an escape or a quote in an odd place. Other records surely do not.
    pub is_unusual: bool,
    /// It is made of later lines of a malformed record, and goes wherever that record's first line goes.
    pub is_reread: bool,
    pub is_comment: bool,
}

/// Why a scan stopped.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Stop {
    /// The text ran out, at a record's end or inside one.
    #[default]
    Exhausted,
    Limit,
    /// The member ends inside quotes.
    OpenQuote,
}

#[derive(Default)]
pub struct Index {
    /// Only the first `used` count; the rest is room for the SIMD scanner to write into.
    pub starts: Vec<u32>,
    pub(super) used: usize,
    /// The SIMD scanner's notes on where in `starts` records end.
    pub(super) line_ends: Vec<u32>,
    /// Its notes on where line breaks stand inside quotes.
    pub(super) quoted_breaks: Vec<u32>,
    pub records: Vec<Record>,
    /// Where the text after the last record starts.
    pub consumed: usize,
    pub stop: Stop,
    /// How far a field's end is from the next one's start.
    pub gap: u32,
    is_spaced: bool,
    /// The bytes of which a blank field is made.
    padding: [Option<u8>; 3],
    /// The separator, if a field may start with the rest of a run of them.
    run_of: Vec<u8>,
    /// Whether any record may be unusual.
    pub has_unusual: bool,
}

/// The `COUNT` entries from `at` on, for which the vector grows if it must.
#[inline(always)]
pub(super) fn room<const COUNT: usize>(entries: &mut Vec<u32>, at: usize) -> &mut [u32; COUNT] {
    if entries.len() < at + COUNT {
        grow(entries, at + COUNT);
    }
    entries[at..].first_chunk_mut().expect("it has just grown")
}

#[cold]
fn grow(entries: &mut Vec<u32>, least: usize) {
    entries.resize(least + least / 2, 0);
}

impl Index {
    pub(super) fn reset(&mut self, syntax: &Syntax) {
        self.records.clear();
        self.used = 0;
        self.consumed = 0;
        self.has_unusual = false;
        self.gap = syntax.separator().len().max(1) as u32;
        self.is_spaced = syntax.is_spaced;
        self.padding =
            [syntax.has_padding().then_some(b' '), syntax.pads_with_tabs.then_some(b'\t'), syntax.blank_mark];
        self.run_of = if syntax.has_runs { syntax.separator().into() } else { Vec::new() };
    }

    pub(super) fn push_start(&mut self, start: usize) {
        *room(&mut self.starts, self.used) = [start as u32];
        self.used += 1;
    }

    /// Forgets the starts of an unfinished record.
    pub(super) fn drop_unfinished(&mut self) {
        self.used = self.records.last().map_or(0, |last| (last.first + last.fields + 1) as usize);
    }

    /// The bytes that it takes up.
    pub fn memory(&self) -> usize {
        size_of_val(&self.starts[..]) + size_of_val(&self.line_ends[..]) + size_of_val(&self.records[..])
    }

    #[inline(always)]
    pub fn field(&self, record: Record, field: usize) -> Range<usize> {
        let at = record.first as usize + field;
        self.starts[at] as usize..(self.starts[at + 1] - self.gap) as usize
    }

    /// The record's text, without its end.
    #[inline(always)]
    pub fn span(&self, record: Record) -> Range<usize> {
        let start = self.starts[record.first as usize];
        let end = self.starts[(record.first + record.fields) as usize] - self.gap;
        start as usize..end as usize
    }

    /// Where the record with this number starts, or the text after the last one.
    pub fn start_of(&self, number: usize) -> usize {
        self.records.get(number).map_or(self.consumed, |&record| self.span(record).start)
    }

    /// The same record without its first bytes. Its first start may be the previous record's end too, so it gets
    /// entries of its own.
    pub fn without_prefix(&mut self, record: Record, length: usize) -> Record {
        let first = self.used as u32;
        self.push_start(self.span(record).start + length);
        (1..=record.fields).for_each(|field| self.push_start(self.starts[(record.first + field) as usize] as usize));
        Record { first, ..record }
    }

    /// The same record with these stretches as its odd fields: 1, 3, 5 and so on. They may lie in any order.
    #[inline]
    pub fn with_stretches(&mut self, record: Record, stretches: impl ExactSizeIterator<Item = Range<usize>>) -> Record {
        let span = self.span(record);
        let first = self.used;
        let fields = 2 * stretches.len() + 1;
        self.used += fields + 1;
        if self.starts.len() < self.used {
            grow(&mut self.starts, self.used);
        }
        let entries = &mut self.starts[first..self.used];
        entries[0] = span.start as u32;
        entries[fields] = span.end as u32 + self.gap;
        for (pair, stretch) in entries[1..].as_chunks_mut().0.iter_mut().zip(stretches) {
            *pair = [stretch.start as u32, stretch.end as u32 + self.gap];
        }
        Record { first: first as u32, fields: fields as u32, ..record }
    }

    /// Afterwards the index no longer covers its text, so lines cannot be counted by it.
    pub fn drop_comments(&mut self) {
        if self.has_unusual {
            self.records.retain(|record| !record.is_comment);
        }
    }

    /// Where the first record above this length starts.
    pub fn first_longer_than(&self, most: usize) -> Option<usize> {
        if self.consumed <= most {
            return None;
        }
        self.records.iter().map(|&record| self.span(record)).find(|span| span.len() > most).map(|span| span.start)
    }

    pub fn keep_first(&mut self, count: usize) {
        self.consumed = self.start_of(count);
        self.records.truncate(count);
    }

    /// Drops the records that start at or after `offset`.
    pub fn keep_before(&mut self, offset: u64) {
        let before = self.records.partition_point(|&record| (self.span(record).start as u64) < offset);
        self.keep_first(before + self.records[before..].iter().take_while(|record| record.is_reread).count());
    }
}

/// Whole records, with their text.
#[derive(Clone, Copy)]
pub struct Block<'a> {
    pub text: &'a [u8],
    pub index: &'a Index,
}

impl<'a> Block<'a> {
    /// A field as it stands in the text, quotes and all.
    #[inline(always)]
    pub fn field(&self, record: Record, field: usize) -> &'a [u8] {
        match &self.text[self.index.field(record, field)] {
            [b' ', rest @ ..] if self.index.is_spaced && field > 0 => rest,
            value => &value[leading_repeats(value, &self.index.run_of)..],
        }
    }

    /// As `field`, for a record that may be too short to have it.
    pub fn field_if_any(&self, record: Record, field: usize) -> Option<&'a [u8]> {
        (field < record.fields as usize).then(|| self.field(record, field))
    }

    pub fn fields(self, record: Record) -> impl Iterator<Item = &'a [u8]> + Clone {
        (0..record.fields as usize).map(move |field| self.field(record, field))
    }

    pub fn text_of(&self, record: Record) -> &'a [u8] {
        &self.text[self.index.span(record)]
    }

    /// Whether the record has only padding and separators, or is a comment.
    pub fn is_empty_row(&self, record: Record) -> bool {
        record.is_comment || self.fields(record).all(|field| self.is_blank(field))
    }

    #[inline]
    pub fn is_blank(&self, field: &[u8]) -> bool {
        field.iter().all(|&byte| self.index.padding.contains(&Some(byte)))
    }

    /// The records that are not empty rows, with their numbers.
    pub fn filled(self) -> impl DoubleEndedIterator<Item = (usize, Record)> + Clone {
        self.index.records.iter().copied().enumerate().filter(move |(_, record)| !self.is_empty_row(*record))
    }

    /// The lines that the records take up.
    pub fn count_lines(&self, syntax: &Syntax) -> u64 {
        let index = self.index;
        let lines = |(number, record): (usize, &Record)| match record.is_unusual {
            true => syntax.count_lines(&self.text[index.start_of(number)..index.start_of(number + 1)]),
            false => 1,
        };
        if index.has_unusual { index.records.iter().enumerate().map(lines).sum() } else { index.records.len() as u64 }
    }
}
