//! An archive's members as one stream of bytes, for a reader of lines that knows nothing of members.
//!
//! That reader drops one header at most, so a later member is joined on only where its own header is sure to be
//! gone, or sure not to be there.

use super::file::FileMembers;
use super::input::HEAD;
use super::member::{ContentReader, Member, Members};
use super::options::Unwrapping;
use crate::charset::{UTF8_BOM, Unicode};
use crate::error::{Error, Result};
use crate::host::Stream;
use std::io::{self, Read};

/// What is known of the reader of the joined stream.
pub struct Joining {
    pub skipped: Option<SkippedLines>,
    /// `None`: LF, CRLF or CR.
    pub line_end: Option<Vec<u8>>,
}

/// The lines that a reader skips at the start and at the end of a file.
#[derive(Clone, Copy)]
pub struct SkippedLines {
    pub header: usize,
    pub footer: usize,
}

pub struct Joined {
    members: FileMembers,
    file: Member,
    joining: Joining,
    /// The first lines of the first member that has any bytes.
    first_opening: Option<Opening>,
    /// The last bytes given, to tell whether a line is open.
    tail: Vec<u8>,
    /// What comes before the rest of the current member: a missing line end, and the bytes that were looked at.
    owed: io::Cursor<Vec<u8>>,
}

/// How a member starts.
struct Opening {
    lines: Vec<Vec<u8>>,
    bom_length: usize,
    /// Of the lines, with their ends.
    length: usize,
    is_wide: bool,
}

impl Joined {
    pub fn open(stream: Box<dyn Stream>, name: &str, options: &Unwrapping, joining: Joining) -> Result<Self> {
        Ok(Self {
            members: FileMembers::of_stream(stream, name, options)?,
            file: Member::of_file(name),
            joining,
            first_opening: None,
            tail: Vec::new(),
            owed: io::Cursor::default(),
        })
    }

    /// Gives zero at the end, once every checksum has held. `out` must not be empty.
    pub fn read(&mut self, out: &mut [u8]) -> Result<usize> {
        self.read_on(out).map_err(|error| error.at(&self.file))
    }

    fn read_on(&mut self, out: &mut [u8]) -> Result<usize> {
        loop {
            let count = (&mut self.owed).chain(ContentReader(&mut self.members)).read(out)?;
            if count > 0 {
                let kept = self.joining.written_line_end().len();
                self.tail.extend(&out[count.saturating_sub(kept)..count]);
                self.tail.drain(..self.tail.len().saturating_sub(kept));
                return Ok(count);
            }
            let Some(member) = self.members.next_member()? else { return Ok(0) };
            self.begin().map_err(|error| error.at(member))?;
        }
    }

    fn begin(&mut self) -> Result<()> {
        let mut head = Vec::new();
        ContentReader(&mut self.members).take(HEAD as u64).read_to_end(&mut head)?;
        if head.is_empty() || head == UTF8_BOM {
            return Ok(());
        }
        let opening = Opening::of(&head, &self.joining);
        if let Some(first) = &self.first_opening {
            let dropped = opening.length_to_drop(first, self.joining.skipped).map_err(cannot_join)?;
            let line_end = self.joining.written_line_end();
            head.splice(..dropped, if self.tail == line_end { &[] } else { line_end }.iter().copied());
        }
        self.first_opening.get_or_insert(opening);
        self.owed = io::Cursor::new(head);
        Ok(())
    }
}

fn cannot_join(why: &str) -> Error {
    Error::data(format!(
        "a codec cannot join this member to the first: {why}. Read the file with io.decant.hive.DecantInputFormat or \
         DecantLineInputFormat, which take each member by itself"
    ))
}

impl Joining {
    fn written_line_end(&self) -> &[u8] {
        self.line_end.as_deref().unwrap_or(b"\n")
    }

    /// The first line, and what follows its end.
    fn split_line<'t>(&self, text: &'t [u8]) -> (&'t [u8], &'t [u8]) {
        let found = match &self.line_end {
            Some(end) => memchr::memmem::find(text, end).map(|at| at..at + end.len()),
            None => memchr::memchr2(b'\n', b'\r', text)
                .map(|at| at..at + if text[at..].starts_with(b"\r\n") { 2 } else { 1 }),
        };
        found.map_or((text, &[]), |end| (&text[..end.start], &text[end.end..]))
    }
}

impl Opening {
    /// As many whole lines as the header has, or one. `head` is the whole member if it is shorter than `HEAD`.
    fn of(head: &[u8], joining: &Joining) -> Self {
        let text = head.strip_prefix(UTF8_BOM).unwrap_or(head);
        let wanted = joining.skipped.map_or(1, |skipped| skipped.header.max(1));
        let mut lines = Vec::new();
        let mut rest = text;
        while !rest.is_empty() && lines.len() < wanted {
            let (line, after) = joining.split_line(rest);
            let may_go_on = after.is_empty() && head.len() >= HEAD;
            if may_go_on {
                break;
            }
            lines.push(line.into());
            rest = after;
        }
        let is_wide = Unicode::of_bom(head).or(Unicode::of_nuls(head)).is_some_and(|unicode| unicode != Unicode::Utf8);
        Self { lines, bom_length: head.len() - text.len(), length: text.len() - rest.len(), is_wide }
    }

    /// How many of a later member's first bytes are left out, or why it cannot be joined on.
    fn length_to_drop(&self, first: &Self, skipped: Option<SkippedLines>) -> std::result::Result<usize, &'static str> {
        let is_alike = self.lines == first.lines;
        match skipped {
            _ if self.is_wide || first.is_wide => Err("the members are UTF-16 or UTF-32"),
            None => Err("nothing says whether it has a header (skip.header.line.count would)"),
            Some(SkippedLines { footer: 1.., .. }) => Err("each member has a footer"),
            Some(SkippedLines { header: 0, .. }) if is_alike => {
                Err("both start with the same line, which may be a header")
            }
            Some(SkippedLines { header: 0, .. }) => Ok(self.bom_length),
            Some(SkippedLines { header, .. }) if is_alike && self.lines.len() == header => {
                Ok(self.bom_length + self.length)
            }
            Some(_) => Err("its header is not the same"),
        }
    }
}
