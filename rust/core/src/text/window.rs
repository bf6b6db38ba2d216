//! A sliding window of a member's decoded text.
//!
//! A position counts the member's bytes as they are stored, and an offset counts the decoded text's. The two are the
//! same only in UTF-8 that is not compressed, so the window notes the offset at which it passes each edge of a cut.

use super::options::TextOptions;
use super::syntax::Excerpt;
use crate::budget::Reservation;
use crate::charset::{self, Charset, Decoder, UTF8_BOM, Unicode, Utf8Watch};
use crate::error::{Error, Result};
use crate::host::fill;
use crate::promise::Promises;
use crate::property::catalog::Promise;
use crate::wrapping::{Content, ContentReader};
use std::ops::Range;

/// Small enough that the text, its index and the batch stay in the processor's cache. The tests' tiny window
/// makes their small inputs cross its edge everywhere.
pub const CHUNK: usize = if cfg!(any(test, fuzzing)) { 48 } else { 128 << 10 };
/// The text, its index, the values made of it and their copy for Java.
const MEMORY_FOR_A_BYTE: u64 = 4;
const END_OF_FILE_MARK: u8 = 0x1a;

#[derive(Clone, Copy)]
pub enum Side {
    Start,
    End,
}

/// An edge of a cut.
#[derive(Clone, Copy)]
struct Edge {
    position: u64,
    /// Known once decoding has reached it.
    offset: Option<u64>,
}

/// The allocations of a window, which the next member can use again.
#[derive(Default)]
pub struct Buffers {
    text: Vec<u8>,
    raw: Vec<u8>,
    memory: Reservation,
}

pub struct Window {
    buffers: Buffers,
    held: Range<usize>,
    /// The offset of the buffer's first byte.
    base: u64,
    /// The last byte before the text in hand, if there is one and we have seen it.
    byte_before: Option<u8>,
    reaches_end: bool,
    pub charset: Charset,
    decoder: Decoder,
    has_bom: bool,
    /// An open side has none.
    edges: [Option<Edge>; 2],
    /// Only for a legacy charset that is not taken on trust.
    utf8_watch: Option<Utf8Watch>,
    is_cut: bool,
    is_literal: bool,
    /// The bytes in which a record end can finish.
    line_end_bytes: [u8; 2],
    nul_is_data: bool,
    promises: Promises,
}

impl Window {
    /// Opens a member at its start. `cut` is the range of positions to be read, if it is not all.
    pub fn open(
        content: &mut dyn Content,
        options: &TextOptions,
        cut: Option<Range<u64>>,
        buffers: Buffers,
    ) -> Result<Self> {
        let mut head = [0; charset::HEAD];
        let length = fill(ContentReader(content), &mut head)?;
        let head = &head[..length];
        let charset = options.charset.of_member(head);
        let edge = |position| (position < u64::MAX).then_some(Edge { position, offset: None });
        let mut window = Self {
            buffers,
            held: 0..0,
            base: 0,
            byte_before: None,
            reaches_end: false,
            decoder: Decoder::new(&charset)?,
            has_bom: Unicode::of_bom(head).is_some(),
            edges: cut.as_ref().map_or([None; 2], |cut| [edge(cut.start), edge(cut.end)]),
            utf8_watch: (options.checks_charset && charset.is_legacy()).then(Utf8Watch::default),
            is_cut: cut.is_some(),
            is_literal: options.is_literal,
            line_end_bytes: options.line_end_bytes(),
            nul_is_data: options.nul_is_data,
            promises: options.promises.clone(),
            charset,
        };
        if window.is_cut {
            // An edge may lie within the head, and only `fill` notes edges.
            window.jump(content, 0)?;
        } else {
            window.start_with(head, content)?;
        }
        Ok(window)
    }

    fn start_with(&mut self, head: &[u8], content: &mut dyn Content) -> Result<()> {
        if self.is_literal {
            self.decoder.replace_invalid();
        }
        if !head.is_empty() {
            self.make_room(Decoder::room_for(head.len()), content)?;
            self.held.end = self.decoder.decode(head, &mut self.buffers.text)?;
            self.utf8_watch.iter_mut().for_each(|watch| watch.see(head));
        }
        self.fill(content)?;
        if self.has_bom && self.base == 0 {
            self.consume(UTF8_BOM.len());
        }
        Ok(())
    }

    /// Starts again at about this position of the content.
    pub fn jump(&mut self, content: &mut dyn Content, position: u64) -> Result<()> {
        let position = position - position % self.charset.restart_alignment().unwrap_or(u64::MAX);
        content.seek(position)?;
        self.decoder = if position == 0 { Decoder::new(&self.charset) } else { Decoder::after_jump(&self.charset) }?;
        self.held = 0..0;
        self.base = position;
        self.byte_before = None;
        self.reaches_end = false;
        self.edges.iter_mut().flatten().for_each(|edge| edge.offset = None);
        self.utf8_watch.iter_mut().for_each(|watch| watch.jump(position));
        self.start_with(&[], content)
    }

    pub fn into_buffers(self) -> Buffers {
        self.buffers
    }

    pub fn text(&self) -> &[u8] {
        &self.buffers.text[self.held.clone()]
    }

    pub fn excerpt(&self) -> Excerpt<'_> {
        Excerpt { bytes: self.text(), reaches_end: self.reaches_end }
    }

    /// The offset of the first byte of [`Self::text`].
    pub fn offset(&self) -> u64 {
        self.base + self.held.start as u64
    }

    /// Whether the text reaches to the member's end.
    pub fn reaches_end(&self) -> bool {
        self.reaches_end
    }

    /// The offset of an edge of the cut, if the text has come that far.
    pub fn edge(&self, side: Side) -> Option<u64> {
        self.edges[side as usize]?.offset
    }

    pub fn edge_position(&self, side: Side) -> u64 {
        self.edges[side as usize].map_or(u64::MAX, |edge| edge.position)
    }

    pub fn consume(&mut self, count: usize) {
        let count = count.min(self.held.len());
        self.byte_before = self.text()[..count].last().copied().or(self.byte_before);
        self.held.start += count;
    }

    fn make_room(&mut self, count: usize, content: &mut dyn Content) -> Result<()> {
        let length = self.held.end + count;
        if self.buffers.text.len() < length {
            self.buffers.memory.grow_to(MEMORY_FOR_A_BYTE * length as u64, &mut || content.heed_cancel())?;
            self.buffers.text.resize(length, 0);
        }
        Ok(())
    }

    /// Adds text. It adds more when more is held, so that rescanning a long record takes linear time.
    pub fn fill(&mut self, content: &mut dyn Content) -> Result<()> {
        self.buffers.text.copy_within(self.held.clone(), 0);
        self.base = self.offset();
        self.held = 0..self.held.len();
        let goal = self.held.end + CHUNK.max(self.held.end / 2);
        while self.held.end < goal && !self.reaches_end {
            let next_edge = self.note_edges(content.position());
            let wanted = (goal - self.held.end).clamp(CHUNK / 8, CHUNK);
            if self.read(content, wanted, next_edge)? == 0 {
                self.finish()?;
            }
        }
        Ok(())
    }

    /// Notes the edges that the content has reached, and gives the position of the next one.
    fn note_edges(&mut self, position: u64) -> u64 {
        let offset = self.base + self.held.end as u64;
        let mut next = u64::MAX;
        for edge in self.edges.iter_mut().flatten().filter(|edge| edge.offset.is_none()) {
            if edge.position <= position {
                edge.offset = Some(offset);
            } else {
                next = next.min(edge.position);
            }
        }
        next
    }

    /// Gives the number of bytes that it took from the content.
    fn read(&mut self, content: &mut dyn Content, wanted: usize, before: u64) -> Result<usize> {
        if self.decoder.is_copy() {
            self.make_room(wanted, content)?;
            let count = content.read_before(&mut self.buffers.text[self.held.end..][..wanted], before)?;
            self.held.end += count;
            return Ok(count);
        }
        self.buffers.raw.resize(CHUNK, 0);
        let count = content.read_before(&mut self.buffers.raw[..wanted], before)?;
        self.make_room(Decoder::room_for(count), content)?;
        let raw = &self.buffers.raw[..count];
        self.utf8_watch.iter_mut().for_each(|watch| watch.see(raw));
        self.held.end += self.decoder.decode(raw, &mut self.buffers.text[self.held.end..])?;
        Ok(count)
    }

    fn finish(&mut self) -> Result<()> {
        self.reaches_end = true;
        self.note_edges(u64::MAX);
        if !self.is_literal {
            self.held.end -= self.end_mark_length()?;
        }
        if self.text().last().or(self.byte_before.as_ref()).is_some_and(|last| !self.line_end_bytes.contains(last)) {
            self.promises
                .broken(Promise::LineEnd, || "its last record has no line end, so it may be cut short".into())?;
        }
        if let Some(watch) = &mut self.utf8_watch {
            watch.end();
            if watch.is_suspect() && !self.is_cut {
                return Err(Utf8Watch::refusal(&self.charset.name));
            }
        }
        Ok(())
    }

    /// DOS ends a file with 0x1A, and C programs sometimes with the NUL of their last string. More NULs are space
    /// that was set aside for text that never came. Look-alike: in bcp's files a NUL is the empty string.
    fn end_mark_length(&self) -> Result<usize> {
        let is_line_end = |byte: u8| self.line_end_bytes.contains(&byte);
        match self.text() {
            [.., END_OF_FILE_MARK] => Ok(1),
            _ if self.nul_is_data => Ok(0),
            [.., 0, 0] => Err(Error::data(
                "it ends in NUL bytes, so it looks unfinished. Wait until it is fully written, or ask for a new copy",
            )),
            [.., before, 0] => Ok(is_line_end(*before).into()),
            [0] => Ok(self.byte_before.is_some_and(is_line_end).into()),
            _ => Ok(0),
        }
    }

    /// Fails if the member is UTF-8 under another name. A cut may hold nothing but UTF-8 by chance, so its reader then
    /// searches the whole member for a sequence that is not. The window is of no use afterwards.
    pub fn confirm_charset(&mut self, content: &mut dyn Content) -> Result<()> {
        if !(self.is_cut && self.utf8_watch.as_ref().is_some_and(Utf8Watch::is_suspect)) {
            return Ok(());
        }
        let mut watch = Utf8Watch::default();
        content.seek(0)?;
        while !watch.is_cleared()
            && let count @ 1.. = content.read(&mut self.buffers.raw)?
        {
            watch.see(&self.buffers.raw[..count]);
        }
        watch.end();
        if watch.is_suspect() { Err(Utf8Watch::refusal(&self.charset.name)) } else { Ok(()) }
    }
}
