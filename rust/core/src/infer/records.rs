//! Moves through a member's records with the reader's window and scanner, and says which are its last.

use super::folder::Visit;
use super::given::Given;
use crate::charset::Charset;
use crate::error::Result;
use crate::record::{Block, Buffers, Excerpt, Index, Record, Stop, Syntax, Window, scan};
use crate::wrapping::Content;

/// A syntax is judged by this much text, and more if it has few lines.
const HEAD_BYTES: usize = 96 << 10;
const HEAD_LINES: usize = 3;
/// So many last records are judged one by one, as far as they fit into so much text.
const LAST_RECORDS: usize = 120;
const LAST_BYTES: usize = 128 << 10;

pub struct Records<'a> {
    pub visit: Visit<'a>,
    window: Window,
    index: Index,
    max_record: usize,
}

/// Some whole records.
pub struct Stretch<'t> {
    pub block: Block<'t>,
    /// Those from this one on are the member's last.
    pub last_from: usize,
}

impl<'a> Records<'a> {
    pub fn open(given: &Given, mut visit: Visit<'a>) -> Result<Self> {
        let format = given.table.formats.of(&visit.member);
        let options = format.named_columns().map_or(&given.table.options, |columns| &columns.options);
        let window = match format.charset() {
            Some(_) => Window::of_text(&mut visit, options, None, Buffers::default())?,
            None => Window::of_bytes(&mut visit, Buffers::default())?,
        };
        let mut records = Self { visit, window, index: Index::default(), max_record: options.max_record };
        let has_lines = |text: &[u8]| {
            format.charset().is_none() || memchr::memchr2_iter(b'\r', b'\n', text).nth(2 * HEAD_LINES).is_some()
        };
        let is_enough = |text: &[u8]| text.len() >= HEAD_BYTES && (has_lines(text) || text.len() > options.max_record);
        while !records.window.reaches_end() && !is_enough(records.window.text()) {
            records.fill()?;
        }
        Ok(records)
    }

    /// The text in hand.
    pub fn text(&self) -> Excerpt<'_> {
        self.window.excerpt()
    }

    pub fn charset(&self) -> Option<&Charset> {
        self.window.charset()
    }

    pub fn skip(&mut self, bytes: usize) {
        self.window.consume(bytes);
    }

    pub fn fill(&mut self) -> Result<()> {
        self.visit.heed_cancel()?;
        self.window.fill(&mut self.visit)
    }

    /// Gives the records in hand to `take`, but for those that could be the last. False if no more can follow: a record
    /// that never ends is left for the trial to refuse.
    pub fn hand_over(
        &mut self,
        syntax: &Syntax,
        keeps_last: bool,
        take: impl FnOnce(Stretch) -> Result<()>,
    ) -> Result<bool> {
        let text = self.window.excerpt();
        scan(syntax, text, usize::MAX, &mut self.index);
        let is_stuck = self.index.stop == Stop::OpenQuote || text.bytes.len() - self.index.consumed > self.max_record;
        let block = Block { text: text.bytes, index: &self.index };
        let is_near_end = |(_, record): &(usize, _)| self.index.consumed - self.index.span(*record).end < LAST_BYTES;
        let last = block.filled().rev().take(LAST_RECORDS).take_while(is_near_end).last();
        let mut last_from = last.map_or(self.index.records.len(), |(number, _)| number);
        if !text.reaches_end && !is_stuck {
            last_from = if keeps_last { last_from } else { self.index.records.len() };
            self.index.keep_first(last_from);
        }
        take(Stretch { block: Block { text: text.bytes, index: &self.index }, last_from })?;
        let can_go_on = !text.reaches_end && !is_stuck;
        self.window.consume(self.index.consumed);
        Ok(can_go_on)
    }

    pub fn has_ended(&self) -> bool {
        self.window.reaches_end() && self.window.text().is_empty()
    }

    /// Goes to the start of a record near the end, if the member allows that and the end is far.
    pub fn jump_to_end(&mut self, syntax: &Syntax) -> Result<bool> {
        const STARTS_TRIED: usize = 50;
        let can_restart = self.charset().is_some_and(|charset| charset.restart_alignment().is_some())
            && syntax.record_length.is_none();
        let target = self.visit.stored_size.filter(|_| can_restart).map(|size| size.saturating_sub(LAST_BYTES as u64));
        let Some(target) = target.filter(|&target| target > self.visit.position() + 8 * LAST_BYTES as u64) else {
            return Ok(false);
        };
        self.window.jump(&mut self.visit, target)?;
        while !self.window.reaches_end() {
            self.fill()?;
        }
        // A line may start inside quotes, and then all that follows is malformed.
        for _ in 0..STARTS_TRIED {
            let text = self.window.text();
            self.window.consume(syntax.find_end(text).map_or(text.len(), |end| end + syntax.end_length(&text[end..])));
            scan(syntax, self.window.excerpt(), usize::MAX, &mut self.index);
            let is_sound = |pair: &[Record]| pair[0].fields == pair[1].fields;
            let records = &self.index.records;
            if self.index.stop != Stop::OpenQuote
                && !records.iter().any(|record| record.is_malformed)
                && records.windows(2).take(1).all(is_sound)
            {
                break;
            }
        }
        Ok(true)
    }
}
