//! A sliding window of a member's text, or of its bytes as they are.
//!
//! A position counts the member's bytes as they are stored, and an offset counts the decoded text's. The two are the
//! same only in UTF-8 that is not compressed, so the window notes the offset at which it passes each edge of a cut.

use super::decoding::Decoding;
use super::options::RecordOptions;
use super::syntax::Excerpt;
use crate::budget::{Need, Reservation};
use crate::charset::{self, Charset, Decoder, UTF8_BOM};
use crate::error::Result;
use crate::host::fill;
use crate::wrapping::{Content, ContentReader};
use std::ops::Range;

/// Small enough that the text, its index and the batch stay in the processor's cache. The tests' tiny window
/// makes their small inputs cross its edge everywhere.
pub const CHUNK: usize = if cfg!(any(test, fuzzing)) { 48 } else { 128 << 10 };
/// The text, its index, the values made of it and their copy for Java.
const MEMORY_FOR_A_BYTE: u64 = 4;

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
    /// `None`: the bytes stay as they are.
    decoding: Option<Decoding>,
    /// An open side has none.
    edges: [Option<Edge>; 2],
}

impl Window {
    fn new(buffers: Buffers, decoding: Option<Decoding>, edges: [Option<Edge>; 2]) -> Self {
        Self { buffers, held: 0..0, base: 0, byte_before: None, reaches_end: false, decoding, edges }
    }

    /// Opens a member at its start, and decodes nothing.
    pub fn of_bytes(content: &mut dyn Content, buffers: Buffers) -> Result<Self> {
        let mut window = Self::new(buffers, None, [None; 2]);
        window.fill(content).map(|()| window)
    }

    /// Opens a member at its start. `cut` is the range of positions to be read, if it is not all.
    pub fn of_text(
        content: &mut dyn Content,
        options: &RecordOptions,
        cut: Option<Range<u64>>,
        buffers: Buffers,
    ) -> Result<Self> {
        let mut head = [0; charset::HEAD];
        let length = fill(ContentReader(content), &mut head)?;
        let head = &head[..length];
        let edge = |position| (position < u64::MAX).then_some(Edge { position, offset: None });
        let edges = cut.as_ref().map_or([None; 2], |cut| [edge(cut.start), edge(cut.end)]);
        let mut window = Self::new(buffers, Some(Decoding::new(options, head, cut.is_some())?), edges);
        if cut.is_some() {
            // An edge may lie within the head, and only `fill` notes edges.
            window.jump(content, 0)?;
        } else {
            window.start_with(head, content)?;
        }
        Ok(window)
    }

    fn start_with(&mut self, head: &[u8], content: &mut dyn Content) -> Result<()> {
        self.make_room(Decoder::room_for(head.len()), content)?;
        if let Some(decoding) = self.decoding.as_mut().filter(|_| !head.is_empty()) {
            self.held.end = decoding.decode(head, &mut self.buffers.text)?;
        }
        self.fill(content)?;
        if self.base == 0 && self.decoding.as_ref().is_some_and(|decoding| decoding.has_bom) {
            self.consume(UTF8_BOM.len());
        }
        Ok(())
    }

    /// Starts again at about this position of the content.
    pub fn jump(&mut self, content: &mut dyn Content, position: u64) -> Result<()> {
        let position = self.decoding.as_mut().map_or(Ok(position), |decoding| decoding.restart(position))?;
        content.seek(position)?;
        self.held = 0..0;
        self.base = position;
        self.byte_before = None;
        self.reaches_end = false;
        self.edges.iter_mut().flatten().for_each(|edge| edge.offset = None);
        self.start_with(&[], content)
    }

    /// That of the member, whose BOM may differ from the table's. `None` if nothing is decoded.
    pub fn charset(&self) -> Option<&Charset> {
        self.decoding.as_ref().map(|decoding| &decoding.charset)
    }

    /// Whether its offsets are the member's own.
    pub fn keeps_positions(&self) -> bool {
        !self.decoding.as_ref().is_some_and(Decoding::changes_bytes)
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
            let now = MEMORY_FOR_A_BYTE * length as u64;
            // A record that has grown so long may well grow on.
            let need = Need { now, expected: 4 * now };
            self.buffers.memory.grow_to(need, &content.account(), &mut || content.heed_cancel())?;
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
        if self.keeps_positions() {
            self.make_room(wanted, content)?;
            let count = content.read_before(&mut self.buffers.text[self.held.end..][..wanted], before)?;
            self.held.end += count;
            return Ok(count);
        }
        self.buffers.raw.resize(CHUNK, 0);
        let count = content.read_before(&mut self.buffers.raw[..wanted], before)?;
        self.make_room(Decoder::room_for(count), content)?;
        if let Some(decoding) = &mut self.decoding {
            self.held.end += decoding.decode(&self.buffers.raw[..count], &mut self.buffers.text[self.held.end..])?;
        }
        Ok(count)
    }

    fn finish(&mut self) -> Result<()> {
        self.reaches_end = true;
        self.note_edges(u64::MAX);
        if let Some(decoding) = &mut self.decoding {
            self.held.end =
                self.held.start + decoding.finish(self.byte_before, &self.buffers.text[self.held.clone()])?;
        }
        Ok(())
    }

    /// As [`Decoding::confirm_charset`]. The window is of no use afterwards.
    pub fn confirm_charset(&mut self, content: &mut dyn Content) -> Result<()> {
        self.decoding.iter().try_for_each(|decoding| decoding.confirm_charset(content, &mut self.buffers.raw))
    }
}
