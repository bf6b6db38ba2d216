//! Moves through the records of one member: from the end of its head, or the start of a split, to its footer or
//! the split's end.

use super::footer::Footer;
use super::index::{Block, Index, Stop};
use super::options::RecordOptions;
use super::place::{Locator, Position, Refusal};
use super::scanner::{Rereading, scan, scan_rows};
use super::seam::Seam;
use super::syntax::{Excerpt, Syntax};
use super::window::{Buffers, CHUNK, Side, Window};
use crate::error::Result;
use crate::wrapping::{Content, Member};
use std::ops::Range;
use std::sync::Arc;

/// With less text than this in hand, a batch would be small.
const LOW_TEXT: usize = CHUNK / 4;
/// How many records are scanned at once just to get past them.
const PASSED_AT_ONCE: usize = 2048;

/// What a format has learnt from a member's head about where its records are.
#[derive(Clone)]
pub struct Framing {
    pub syntax: Syntax,
    /// Where the first record after the header starts in the head.
    pub data_start: usize,
    /// The header count that would drop all that stands before that.
    pub header_count: usize,
    /// The records before that, empty rows and comments aside.
    pub records_above: u64,
    /// Whether any record follows them that is no footer.
    pub has_data: bool,
    pub footer: Footer,
}

/// Which of a member's records are wanted, besides those of the window's cut.
#[derive(Clone)]
pub struct Stretch {
    /// The offsets at which they start. Those before are scanned and passed over.
    pub share: Range<u64>,
    /// Offsets in the text are positions in the file, or would be if the text were UTF-8.
    pub is_stored: bool,
    /// The planner has seen no quote before the cut.
    pub starts_outside_quotes: bool,
}

/// How far the search for the footer has come.
#[derive(Default)]
struct Clearance {
    /// Records that start below this offset are no part of the footer.
    offset: u64,
    footer_starts_there: bool,
    claimed_rows: Option<u64>,
}

pub struct RecordStream {
    pub member: Member,
    options: Arc<RecordOptions>,
    framing: Framing,
    stretch: Stretch,
    window: Window,
    index: Index,
    rereading: Rereading,
    /// How much of the window the current block covers.
    served: usize,
    served_lines: u64,
    /// The offset of the first record after the header.
    data_start: u64,
    /// The line at the window's start, unless reading began inside the member.
    line: Option<u64>,
    clearance: Clearance,
    /// The next split has a proof to make, as it does not start within the header.
    confirms_end: bool,
    has_reached_footer: bool,
}

impl RecordStream {
    /// Takes over a window that stands at the member's start.
    pub fn open(
        member: Member,
        mut window: Window,
        framing: Framing,
        stretch: Stretch,
        options: Arc<RecordOptions>,
        content: &mut dyn Content,
    ) -> Result<Self> {
        let starts_inside = (1..u64::MAX).contains(&window.edge_position(Side::Start));
        let line = (!starts_inside).then(|| 1 + framing.syntax.count_lines(&window.text()[..framing.data_start]));
        window.consume(framing.data_start);
        let data_start = window.offset();
        let mut records = Self {
            confirms_end: window.edge(Side::End).is_none_or(|end| end > data_start),
            rereading: Rereading::up_to(options.max_record),
            index: Index::default(),
            clearance: Clearance::default(),
            served: 0,
            served_lines: 0,
            has_reached_footer: false,
            member,
            options,
            framing,
            stretch,
            window,
            data_start,
            line,
        };
        if starts_inside {
            records.seam(content).find_start()?;
        }
        Ok(records)
    }

    pub fn into_buffers(self) -> Buffers {
        self.window.into_buffers()
    }

    /// The current records. Once there are no more, the footer's, if this reader has come to it.
    pub fn block(&self) -> Block<'_> {
        Block { text: &self.window.text()[..self.served], index: &self.index }
    }

    /// The same, for a format to adjust.
    pub fn text_and_index(&mut self) -> (&[u8], &mut Index) {
        (&self.window.text()[..self.served], &mut self.index)
    }

    /// Whether the member's first record after its header is the block's first.
    pub fn is_first_block(&self) -> bool {
        self.line.is_some() && self.window.offset() == self.data_start
    }

    /// Whether nothing but white space follows this offset of the block.
    pub fn is_end(&self, offset: usize) -> bool {
        const LONGEST_BLANK_END: usize = 100;
        let rest = &self.window.text()[offset..];
        let rest = &rest[self.framing.syntax.end_length(rest)..];
        self.window.reaches_end() && rest.len() < LONGEST_BLANK_END && rest.trim_ascii().is_empty()
    }

    /// The length of the member's text, if this reader has come to its end.
    pub fn text_length(&self) -> Option<u64> {
        self.has_reached_footer.then(|| self.window.offset() + self.window.text().len() as u64)
    }

    /// How many rows the footer says that there are.
    pub fn claimed_rows(&self) -> Option<u64> {
        self.clearance.claimed_rows
    }

    pub fn locator(&self, content: &dyn Content) -> Locator<'_> {
        let start = match self.line {
            Some(line) => Position::Line(line),
            None if self.stretch.is_stored && self.window.keeps_positions() => Position::Byte(self.window.offset()),
            None => Position::Before(content.position()),
        };
        Locator::new(&self.member, &self.framing.syntax, self.window.text(), start)
    }

    /// Moves to the next block of at most so many records. False at the end, after which it must not be called.
    pub fn advance(&mut self, content: &mut dyn Content, most: usize) -> Result<bool> {
        loop {
            self.leave_block();
            let offset = self.window.offset();
            if offset >= self.end() && !self.rereading.is_under_way() {
                return self.finish_before_end(content).map(|()| false);
            }
            if !self.scan_block(content, most)? {
                return self.finish_at_footer(content).map(|()| false);
            }
            if offset >= self.stretch.share.start {
                return Ok(true);
            }
        }
    }

    /// The offset from which records are another reader's, as far as it is known yet.
    fn end(&self) -> u64 {
        self.window.edge(Side::End).unwrap_or(self.stretch.share.end)
    }

    fn leave_block(&mut self) {
        let lines = std::mem::take(&mut self.served_lines);
        self.line = self.line.map(|line| line + lines);
        self.rereading.shift(self.served);
        self.window.consume(std::mem::take(&mut self.served));
        self.index.reset(&self.framing.syntax);
    }

    /// Indexes the next records, up to the end of what is wanted or else up to its start. False if there are none.
    fn scan_block(&mut self, content: &mut dyn Content, most: usize) -> Result<bool> {
        let is_wanted = self.window.offset() >= self.stretch.share.start;
        if self.window.text().len() < LOW_TEXT && !self.window.reaches_end() {
            self.window.fill(content)?;
        }
        let cleared = if self.framing.footer.is_none() { None } else { Some(self.clear_of_footer(content)?) };
        loop {
            let text = cleared.map_or(self.window.excerpt(), |length| Excerpt::whole(&self.window.text()[..length]));
            if is_wanted {
                scan_rows(&self.framing.syntax, text, most, &mut self.index, &mut self.rereading);
            } else {
                scan(&self.framing.syntax, text, PASSED_AT_ONCE, &mut self.index);
            }
            if !self.index.records.is_empty() {
                break;
            }
            if cleared.is_some() || !self.read_more(content)? {
                return Ok(false);
            }
        }
        let end = if is_wanted { self.end() } else { self.stretch.share.start };
        let scanned = self.index.consumed;
        self.index.keep_before(end.saturating_sub(self.window.offset()));
        if self.index.consumed < scanned {
            self.rereading.abandon();
        }
        self.refuse_long_record(content)?;
        self.served = self.index.consumed;
        self.served_lines = self.block().count_lines(&self.framing.syntax);
        self.index.drop_comments();
        Ok(true)
    }

    /// Looks ahead until some text is surely above the footer, and gives its length.
    fn clear_of_footer(&mut self, content: &mut dyn Content) -> Result<usize> {
        let offset = self.window.offset();
        while self.clearance.offset <= offset && !self.clearance.footer_starts_there {
            let text = self.window.excerpt();
            scan(&self.framing.syntax, text, usize::MAX, &mut self.index);
            // The footer has the limit too. Otherwise a long one would pass or fail by where the window ended.
            self.refuse_long_record(content)?;
            let block = Block { text: text.bytes, index: &self.index };
            let footer = &self.framing.footer;
            let released = if text.reaches_end { footer.release_last(block) } else { footer.release_some(block) };
            self.clearance = Clearance {
                offset: offset + released.text_length as u64,
                footer_starts_there: text.reaches_end,
                claimed_rows: released.claimed_rows,
            };
            if released.text_length == 0 || text.reaches_end {
                self.options.check_held(text.bytes.len() + self.index.memory(), "footer")?;
                self.read_more(content)?;
            }
        }
        Ok(self.clearance.offset.saturating_sub(offset) as usize)
    }

    fn refuse_long_record(&self, content: &dyn Content) -> Result<()> {
        let most = self.options.max_record;
        match self.index.first_longer_than(most) {
            Some(start) => Err(self.locator(content).error(Refusal::too_long(
                &self.framing.syntax,
                self.window.text(),
                start,
                most,
            ))),
            None => Ok(()),
        }
    }

    /// Makes the window longer, if the unfinished record after the index allows. False at the member's end.
    fn read_more(&mut self, content: &mut dyn Content) -> Result<bool> {
        let text = self.window.text();
        let unfinished = self.index.consumed;
        let most = self.options.max_record;
        if self.index.stop == Stop::OpenQuote {
            return Err(self.locator(content).error(Refusal::open_quote(text, unfinished)));
        }
        if text.len() - unfinished > most + self.framing.syntax.lookahead() {
            return Err(self.locator(content).error(Refusal::too_long(&self.framing.syntax, text, unfinished, most)));
        }
        let has_more = !self.window.reaches_end();
        self.window.fill(content).map(|()| has_more)
    }

    fn finish_before_end(&mut self, content: &mut dyn Content) -> Result<()> {
        if self.window.edge(Side::End).is_some() && self.confirms_end {
            self.seam(content).confirm_end()?;
        }
        self.window.confirm_charset(content)
    }

    fn finish_at_footer(&mut self, content: &mut dyn Content) -> Result<()> {
        self.has_reached_footer = true;
        scan(&self.framing.syntax, self.window.excerpt(), usize::MAX, &mut self.index);
        self.served = self.index.consumed;
        self.index.drop_comments();
        self.window.confirm_charset(content)
    }

    fn seam<'a>(&'a mut self, content: &'a mut dyn Content) -> Seam<'a> {
        Seam {
            window: &mut self.window,
            content,
            syntax: &self.framing.syntax,
            max_record: self.options.max_record,
            data_start: self.data_start,
            starts_outside_quotes: self.stretch.starts_outside_quotes,
        }
    }
}
