//! Indexes a text's records, with the SIMD scanner where it is sure and the plain one elsewhere.
//!
//! One stray quote can swallow the lines after it:
//!
//! ```text
//! 1,"5""
//! 2,"x"
//! ```
//!
//! This is one malformed record, whose quoted field ends at the quote before the `x`. Skipping it would lose a good
//! row. So a scan for rows takes only its first line for the bad row, and reads its other lines again.

use super::index::{Block, Index, Record, Stop};
use super::plain::{State, Step, next_record};
use super::simd::{self, Needles};
use super::syntax::{Excerpt, RecordLength, Syntax};

/// Finds up to `limit` records.
pub fn scan(syntax: &Syntax, text: Excerpt, limit: usize, index: &mut Index) {
    Scanner { syntax, text, index, rereading: &mut Rereading::up_to(0) }.run(Needles::of(syntax), limit);
}

/// As `scan`, but takes malformed records apart. The next text must start where the index ends.
pub fn scan_rows(syntax: &Syntax, text: Excerpt, limit: usize, index: &mut Index, rereading: &mut Rereading) {
    Scanner { syntax, text, index, rereading }.run(Needles::of(syntax), limit);
}

/// Looks at the record that `text` starts with, if there is one.
pub fn scan_record<T>(syntax: &Syntax, text: &[u8], look: impl FnOnce(Block, Record) -> T) -> Option<T> {
    let mut index = Index::default();
    scan(syntax, Excerpt::whole(text), 1, &mut index);
    index.records.first().map(|&record| look(Block { text, index: &index }, record))
}

/// How far the scanner is in reading a malformed record again. Both offsets are zero outside one.
pub struct Rereading {
    /// A longer record stays whole, so that it is refused for its length.
    longest: usize,
    end: usize,
    /// Lines that went wrong a second time are taken singly. Trying from each again would take quadratic time.
    singly_until: usize,
}

impl Rereading {
    pub fn up_to(longest: usize) -> Self {
        Self { longest, end: 0, singly_until: 0 }
    }

    pub fn is_under_way(&self) -> bool {
        self.end > 0
    }

    /// The text has lost this much from its start.
    pub fn shift(&mut self, length: usize) {
        self.end = self.end.saturating_sub(length);
        self.singly_until = self.singly_until.saturating_sub(length);
    }

    pub fn abandon(&mut self) {
        self.shift(usize::MAX);
    }
}

struct Scanner<'a> {
    syntax: &'a Syntax,
    text: Excerpt<'a>,
    index: &'a mut Index,
    rereading: &'a mut Rereading,
}

impl Scanner<'_> {
    fn run(&mut self, needles: Option<Needles>, limit: usize) {
        self.index.reset(self.syntax);
        self.index.stop = loop {
            if let Some(needles) = &needles
                && self.index.consumed >= self.rereading.end
            {
                simd::scan(needles, self.text.bytes, limit, self.index);
            }
            if self.index.records.len() >= limit {
                break Stop::Limit;
            }
            if self.index.consumed == self.text.bytes.len() {
                break Stop::Exhausted;
            }
            if self.index.consumed < self.rereading.end {
                self.reread();
            } else if let Some(length) = &self.syntax.record_length {
                if !self.add_of_length(length) {
                    break Stop::Exhausted;
                }
            } else if let Some(stop) = self.read() {
                break stop;
            }
        };
    }

    /// Adds the next record, or says why there is none.
    fn read(&mut self) -> Option<Stop> {
        match self.step(self.text) {
            Step::Record { end, next, is_malformed: true } if self.can_be_reread(end) => {
                self.rereading.end = next;
                self.add_line(Record { is_malformed: true, ..Record::default() });
            }
            Step::Record { end, next, is_malformed } => {
                self.add(end, next, Record { is_malformed, ..Record::default() })
            }
            Step::Incomplete => return Some(Stop::Exhausted),
            Step::OpenQuote => return Some(Stop::OpenQuote),
        }
        None
    }

    /// False if the text ends too early. A member's last rest is a malformed record, unless it is only a line end.
    fn add_of_length(&mut self, length: &RecordLength) -> bool {
        let start = self.index.consumed;
        let rest = &self.text.bytes[start..];
        let end = length.end(rest);
        // The last character in hand may be incomplete.
        if end.offset == rest.len() && !self.text.reaches_end {
            return false;
        }
        let is_comment = end.units < length.units && matches!(rest, b"\n" | b"\r\n");
        self.index.drop_unfinished();
        self.index.push_start(start);
        let flags = Record { is_malformed: end.units != length.units, is_comment, ..Record::default() };
        self.add(start + end.offset, start + end.offset, flags);
        true
    }

    fn reread(&mut self) {
        let reread = Record { is_reread: true, ..Record::default() };
        if self.index.consumed >= self.rereading.singly_until {
            match self.step(Excerpt::whole(&self.text.bytes[..self.rereading.end])) {
                Step::Record { end, next, is_malformed: true } if self.can_be_reread(end) => {
                    self.rereading.singly_until = next
                }
                Step::Record { end, next, is_malformed } => {
                    return self.add(end, next, Record { is_malformed, ..reread });
                }
                Step::Incomplete | Step::OpenQuote => self.rereading.singly_until = self.rereading.end,
            }
        }
        self.add_line(reread);
    }

    fn can_be_reread(&self, end: usize) -> bool {
        let record = &self.text.bytes[self.index.consumed..end];
        record.len() <= self.rereading.longest && self.syntax.find_end(record).is_some()
    }

    /// Adds the next line as a record by itself. A quote that stays open makes it malformed.
    fn add_line(&mut self, mut record: Record) {
        let start = self.index.consumed;
        let text = &self.text.bytes[..self.rereading.end];
        let end = self.syntax.find_end(&text[start..]).map_or(text.len(), |length| start + length);
        record.is_malformed |=
            !matches!(self.step(Excerpt::whole(&text[..end])), Step::Record { is_malformed: false, .. });
        self.add(end, end + self.syntax.end_length(&text[end..]), record);
    }

    /// Runs the plain scanner over the next record, and notes its fields' starts in place of any earlier try's.
    fn step(&mut self, text: Excerpt) -> Step {
        let start = self.index.consumed;
        self.index.drop_unfinished();
        self.index.push_start(start);
        next_record(self.syntax, text, start, State::RecordStart, |field| self.index.push_start(field))
    }

    /// Makes a record of the last step's fields.
    fn add(&mut self, end: usize, next: usize, flags: Record) {
        let index = &mut *self.index;
        let first = index.records.last().map_or(0, |last| last.first + last.fields + 1);
        let is_comment = flags.is_comment || self.syntax.is_comment(&self.text.bytes[index.consumed..end]);
        index.records.push(Record { first, fields: index.used as u32 - first, is_unusual: true, is_comment, ..flags });
        index.push_start(end + index.gap as usize);
        index.consumed = next;
        index.has_unusual = true;
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use std::ops::Range;

    type Scanned = (Vec<(Vec<Range<usize>>, bool)>, usize, Stop);

    fn scanned(syntax: &Syntax, needles: Option<Needles>, text: Excerpt, limit: usize) -> Scanned {
        let mut index = Index::default();
        Scanner { syntax, text, index: &mut index, rereading: &mut Rereading::up_to(0) }.run(needles, limit);
        let block = Block { text: text.bytes, index: &index };
        assert_eq!(block.count_lines(syntax), syntax.count_lines(&text.bytes[..index.consumed]));
        let fields = |record: Record| (0..record.fields as usize).map(|field| index.field(record, field)).collect();
        (
            index.records.iter().map(|&record| (fields(record), record.is_malformed)).collect(),
            index.consumed,
            index.stop,
        )
    }

    #[test]
    fn the_simd_scanners_agree_with_the_plain_one_at_every_cut() {
        let tidy: &[&[u8]] =
            &[b"abc,", b",", b"\"x,\n\"\"y\",", b"\"\",", b"z\r\n", b"\"q\"\n", b"\r", b"0123456789012345,"];
        let wild: &[&[u8]] =
            &[b"a", b"bcdefg", b",", b"\"", b"\"\"", b"\n", b"\r", b"\r\n", b"\\", b" ", b"#", b"\xef\xbb\xbf"];
        for seed in 0..600 {
            let mut random = fastrand::Rng::with_seed(seed);
            let wildness = [0, 5, 100][seed as usize % 3];
            let mut text = Vec::new();
            for _ in 0..60 {
                let pieces = if random.u8(..100) < wildness { wild } else { tidy };
                text.extend(pieces[random.usize(..pieces.len())]);
            }
            let separator: &[u8] = if random.u8(..8) == 0 { b"" } else { b"," };
            let end = [Some(&b"\r\n"[..]), Some(b"\n"), Some(b"z"), None, None, None][random.usize(..6)];
            let mut syntax = Syntax::of_lines(end).with_fields(separator, random.bool().then_some(b'\\'));
            syntax.quote = if random.u8(..4) == 0 { vec![] } else { vec![b'"'] };
            (syntax.drops_boms, syntax.escapes_line_ends) = (random.bool(), random.bool());
            (syntax.is_spaced, syntax.pads_quotes) = (random.bool(), random.bool());
            syntax.lone_cr_is_data = end.is_none() && random.u8(..4) == 0;
            syntax.has_bare_quotes = random.u8(..4) == 0;
            syntax.comment = [&b""[..], b"#", b"ab"][random.usize(..3)].into();
            let fastest = Needles::of(&syntax).expect("a syntax of single bytes");
            let whole = scanned(&syntax, None, Excerpt::whole(&text), usize::MAX).0;
            for needles in [fastest, fastest.portable()] {
                for cut in 0..=text.len() {
                    let (text, limit) = (Excerpt::whole(&text[..cut]), [3, usize::MAX][cut % 2]);
                    let plain = scanned(&syntax, None, text, limit);
                    assert_eq!(scanned(&syntax, Some(needles), text, limit), plain, "seed {seed}, cut {cut}");
                    for needles in [None, Some(needles)] {
                        let sure = scanned(&syntax, needles, Excerpt { reaches_end: false, ..text }, usize::MAX).0;
                        assert_eq!(sure, whole[..sure.len()], "seed {seed}, cut {cut}");
                    }
                }
            }
        }
    }
}
