//! Plans the parts of a large file that tasks can read side by side.

use super::part::Part;
use super::query::Query;
use super::reader::Reader;
use crate::charset::Charset;
use crate::error::{ErrorKind, Result};
use crate::format::Cuts;
use crate::host::{SharedSource, Source};
use crate::property::catalog::OnError;
use crate::table::Table;
use crate::wrapping::{Anatomy, Extent, Member, Unit, UnitKind, has_packed_suffix, survey};
use std::ops::Range;

/// How much larger delimited text usually is than its packed form.
const USUAL_EXPANSION: u64 = 5;

#[derive(Debug)]
pub struct Split {
    /// The bytes of the file that the part mostly reads.
    pub bytes: Range<u64>,
    /// An estimate, so that the engine can weigh the task.
    pub unpacked_size: u64,
    pub part: Part,
}

/// The split of a whole file that we have not opened, so that only its name can hint at its unpacked size.
pub fn unopened(path: &str, size: u64) -> Split {
    let expansion = if has_packed_suffix(path) { USUAL_EXPANSION } else { 1 };
    Split { bytes: 0..size, unpacked_size: size.saturating_mul(expansion), part: Part::default() }
}

/// Cuts a file into parts of about `split_size` bytes, as far as its wrapping and its format allow.
pub fn plan(source: Box<dyn Source>, path: &str, table: &Table, split_size: u64) -> Result<Vec<Split>> {
    let mut planner = Planner { source: SharedSource::new(source), path, table, split_size: split_size.max(1) };
    let splits = if table.on_error == OnError::Reject { planner.few_splits() } else { planner.splits() };
    match splits {
        Ok(splits) if splits.len() > 1 => Ok(splits),
        Err(error) if error.kind == ErrorKind::Host => Err(error.at(Member::of_file(path))),
        // Whatever is wrong with the file, its reader will say so.
        outcome => {
            let whole = unopened(path, planner.source.size());
            let known_size = outcome.ok().and_then(|splits| Some(splits.first()?.unpacked_size));
            Ok(vec![Split { unpacked_size: known_size.unwrap_or(whole.unpacked_size), ..whole }])
        }
    }
}

struct Planner<'a> {
    source: SharedSource,
    path: &'a str,
    table: &'a Table,
    split_size: u64,
}

/// One of several equal pieces of a length.
struct Piece {
    range: Range<u64>,
    /// The same, but open at the end for the last piece.
    cut: Range<u64>,
}

fn pieces(length: u64, count: u64) -> impl Iterator<Item = Piece> {
    let edge = move |piece: u64| (u128::from(length) * u128::from(piece) / u128::from(count)) as u64;
    (0..count).map(move |piece| {
        let range = edge(piece)..edge(piece + 1);
        Piece { cut: range.start..if piece + 1 < count { range.end } else { u64::MAX }, range }
    })
}

impl Planner<'_> {
    /// None, if the file cannot be cut.
    fn splits(&self) -> Result<Vec<Split>> {
        let whole = 0..self.source.size();
        match survey(&self.source, self.path, &self.table.unwrapping, self.split_size)? {
            Anatomy::Text(head) if self.cuttable_charset(&head).is_some() => self.text(None, whole, &head),
            Anatomy::Text(_) if self.table.cuts() == Cuts::FromStart => {
                Ok(self.shares(Split { unpacked_size: whole.end, bytes: whole, part: Part::default() }))
            }
            // A block can start in the middle of a code unit, and nothing tells where.
            Anatomy::Blocks(head) if self.cuttable_charset(&head).is_some_and(|charset| !charset.is_wide()) => {
                Ok(self.blocks())
            }
            Anatomy::QuickStream(unpacked_size) => {
                Ok(self.shares(Split { bytes: whole, unpacked_size, part: Part::default() }))
            }
            Anatomy::Archive(units) => self.archive(&units),
            _ => Ok(Vec::new()),
        }
    }

    /// Each task proves all of the file before it gives a row, so only a few may share one.
    fn few_splits(&mut self) -> Result<Vec<Split>> {
        let (size, most) = (self.source.size(), self.table.most_stream_tasks);
        self.split_size = self.split_size.max(size.div_ceil(most));
        while self.split_size < size.saturating_mul(USUAL_EXPANSION) {
            let mut splits = self.splits()?;
            if splits.len() as u64 <= most {
                splits.iter_mut().skip(1).for_each(|split| split.part.follows_another = true);
                return Ok(splits);
            }
            self.split_size = self.split_size.saturating_mul(2);
        }
        Ok(Vec::new())
    }

    /// The charset of a text with these first bytes, if reading can start inside it.
    fn cuttable_charset(&self, head: &[u8]) -> Option<Charset> {
        let charset = self.table.formats.own.charset()?.of_member(head);
        (self.table.cuts() == Cuts::Anywhere && charset.restart_alignment().is_some()).then_some(charset)
    }

    /// A short rest gets no piece of its own.
    fn pieces(&self, length: u64) -> impl Iterator<Item = Piece> + use<> {
        pieces(length, length.saturating_sub(self.split_size / 10).div_ceil(self.split_size).max(1))
    }

    fn text(&self, member: Option<&String>, stored: Range<u64>, head: &[u8]) -> Result<Vec<Split>> {
        let mut quotes = self.quote_search(head);
        let split = |Piece { range, cut }| {
            let bytes = stored.start + range.start..stored.start + range.end;
            let starts_outside_quotes = match &mut quotes {
                Some(quotes) => !quotes.finds_any(stored.start..bytes.start)?,
                None => false,
            };
            let extent = Extent::Text { member: member.cloned(), stored: stored.clone(), cut };
            Ok(Split {
                unpacked_size: range.end - range.start,
                bytes,
                part: Part { starts_outside_quotes, ..extent.into() },
            })
        };
        self.pieces(stored.end - stored.start).map(split).collect()
    }

    /// Where there are no quotes, each split must read a record's greatest length to prove that it does not start
    /// inside one. For splits shorter than that, it is cheaper that we read the text once.
    fn quote_search(&self, head: &[u8]) -> Option<QuoteSearch> {
        let &[quote] = self.table.formats.own.quote()? else { return None };
        let is_worth_it = self.split_size < self.table.options.max_record as u64;
        let is_plain_byte = self.table.options.charset.of_member(head).keeps_ascii() && quote.is_ascii();
        (is_worth_it && is_plain_byte).then(|| QuoteSearch {
            source: self.source.clone(),
            quote,
            searched: 0,
            has_found: false,
        })
    }

    fn blocks(&self) -> Vec<Split> {
        let split = |Piece { range, cut }| Split {
            unpacked_size: (range.end - range.start) * USUAL_EXPANSION,
            bytes: range,
            part: Extent::Blocks(cut).into(),
        };
        self.pieces(self.source.size()).map(split).collect()
    }

    /// Each task decodes from the stream's start and passes over what lies before its share. So it pays only where
    /// each gets a split's worth, and only for a few tasks.
    fn shares(&self, whole: Split) -> Vec<Split> {
        let count = (whole.unpacked_size / self.split_size).min(self.table.most_stream_tasks);
        if count < 2 || self.table.cuts() == Cuts::Never {
            return vec![whole];
        }
        let packed = pieces(whole.bytes.end - whole.bytes.start, count);
        let split = |(text, packed): (Piece, Piece)| Split {
            bytes: whole.bytes.start + packed.range.start..whole.bytes.start + packed.range.end,
            unpacked_size: text.range.end - text.range.start,
            part: Part { share: Some(text.cut), ..whole.part.clone() },
        };
        pieces(whole.unpacked_size, count).zip(packed).map(split).collect()
    }

    /// Small units are gathered into splits. One that can be cut itself stands alone.
    fn archive(&self, units: &[Unit]) -> Result<Vec<Split>> {
        let size = self.source.size();
        let stands_alone = |unit: &Unit| !matches!(unit.kind, UnitKind::Entries);
        let mut splits = Vec::new();
        let mut start = 0;
        let mut unpacked_size = 0u64;
        for (number, unit) in units.iter().enumerate() {
            let next = units.get(number + 1);
            let end = next.map_or(size, |next| next.offset.min(size)).max(start);
            unpacked_size = unpacked_size.saturating_add(unit.unpacked_size);
            let is_full = end - start >= self.split_size || stands_alone(unit) || next.is_none_or(stands_alone);
            if !is_full {
                continue;
            }
            let members = Extent::Members(start..next.map_or(u64::MAX, |next| next.offset));
            let gathered = Split { bytes: start..end, unpacked_size, part: members.into() };
            match &unit.kind {
                UnitKind::Text { name, stored, head } if self.cuttable_charset(head).is_some() => {
                    splits.extend(self.text(Some(name), stored.clone(), head)?);
                }
                UnitKind::QuickStream => splits.extend(self.shares(gathered)),
                UnitKind::Unlisted => splits.push(Split { part: Extent::Unlisted(unit.offset).into(), ..gathered }),
                _ => splits.push(gathered),
            }
            start = next.map_or(size, |next| next.offset);
            unpacked_size = 0;
        }
        if splits.len() > 1 && units.len() > 1 {
            let query = Query::new(self.table.clone(), |_| false);
            let reader = Reader::open(query, Box::new(self.source.clone()), self.path, Part::default())?;
            let first_member = reader.find_first_member()?;
            splits.iter_mut().for_each(|split| split.part.first_member.clone_from(&first_member));
        }
        Ok(splits)
    }
}

/// Looks through a text for its first quote, a piece at a time.
struct QuoteSearch {
    source: SharedSource,
    quote: u8,
    searched: u64,
    has_found: bool,
}

impl QuoteSearch {
    /// Each range must hold the last one.
    fn finds_any(&mut self, range: Range<u64>) -> Result<bool> {
        const STEP: u64 = 256 << 10;
        self.searched = self.searched.max(range.start);
        let mut buffer = Vec::new();
        while !self.has_found && self.searched < range.end {
            buffer.resize((range.end - self.searched).min(STEP) as usize, 0);
            self.source.read_at(self.searched, &mut buffer)?;
            self.searched += buffer.len() as u64;
            self.has_found = memchr::memchr(self.quote, &buffer).is_some();
        }
        Ok(self.has_found)
    }
}
