//! Says where in a member something is wrong.

use super::index::{Block, Record};
use super::syntax::Syntax;
use crate::check::Breach;
use crate::check::cures::{BACKSLASH, NO_QUOTES};
use crate::check::list::{LONG_RECORD, OPEN_QUOTE};
use crate::error::{Error, shown};
use crate::wrapping::Member;
use std::fmt::{self, Display};

/// Why a member cannot be read at all, whatever `decant.on.error` says, and the record that shows it.
pub struct Refusal {
    /// Where that record starts in the text in hand.
    pub offset: usize,
    pub error: Error,
}

impl Refusal {
    pub fn of(block: Block, record: Record, error: impl Into<Error>) -> Self {
        Self { offset: block.index.span(record).start, error: error.into() }
    }

    pub(super) fn open_quote(text: &[u8], offset: usize) -> Self {
        let record = &text[offset..];
        let breach = Breach::new(&OPEN_QUOTE, format!("a quote never closes in the record {}", shown(record)))
            .offer_if(memchr::memmem::find(record, b"\\\"").is_some(), &BACKSLASH)
            .offer(&NO_QUOTES);
        Self { offset, error: breach.into() }
    }

    pub(super) fn too_long(syntax: &Syntax, text: &[u8], offset: usize, most: usize) -> Self {
        let record = &text[offset..text.len().min(offset + most)];
        let breach = Breach::new(&LONG_RECORD, format!("the record {} is longer than {most} bytes", shown(record)))
            .offer_if(!syntax.quote.is_empty() && syntax.find_end(record).is_some(), &NO_QUOTES);
        Self { offset, error: breach.into() }
    }
}

/// A position in a member, as exactly as the reader knows it.
#[derive(Clone, Copy)]
pub enum Position {
    Line(u64),
    Byte(u64),
    /// The text is decoded and reading began inside the member, so we only know how far it has come.
    Before(u64),
}

impl Display for Position {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Line(line) => write!(f, "line {line}"),
            Self::Byte(byte) => write!(f, "byte {byte}"),
            Self::Before(u64::MAX) => write!(f, "near its last byte"),
            Self::Before(byte) => write!(f, "shortly before byte {byte}"),
        }
    }
}

/// Turns offsets in the text in hand into positions. It counts on from the last one, so they must not go down.
pub struct Locator<'a> {
    member: &'a Member,
    syntax: &'a Syntax,
    text: &'a [u8],
    offset: usize,
    position: Position,
}

impl<'a> Locator<'a> {
    pub(super) fn new(member: &'a Member, syntax: &'a Syntax, text: &'a [u8], start: Position) -> Self {
        Self { member, syntax, text, offset: 0, position: start }
    }

    fn move_to(&mut self, offset: usize) {
        match &mut self.position {
            Position::Line(line) => *line += self.syntax.count_lines(&self.text[self.offset..offset]),
            Position::Byte(byte) => *byte += (offset - self.offset) as u64,
            Position::Before(_) => {}
        }
        self.offset = offset;
    }

    /// `None` if reading began inside the member.
    pub fn line(&mut self, offset: usize) -> Option<u64> {
        self.move_to(offset);
        if let Position::Line(line) = self.position { Some(line) } else { None }
    }

    /// The member and the position, for a message.
    pub fn place(&mut self, offset: usize) -> String {
        self.move_to(offset);
        format!("{}, {}", self.member, self.position)
    }

    pub fn error(mut self, refusal: Refusal) -> Error {
        refusal.error.at(self.place(refusal.offset))
    }
}
