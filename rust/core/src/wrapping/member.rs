//! A member, and the two traits through which readers get members and their bytes.

use crate::budget::Account;
use crate::error::{Error, Result, printable};
use std::{fmt, io};

/// An innermost file: what is read with a BOM, a header and a footer of its own.
#[derive(Clone, Debug)]
pub struct Member {
    pub file: String,
    /// The path inside, with layers joined by `!`. `None` outside archives.
    pub path: Option<String>,
    /// The names of its wrappings, outermost first.
    pub layers: Vec<&'static str>,
    pub form: Form,
}

/// What a member's content is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Form {
    /// The bytes that its sender stored.
    Bytes,
    /// A sheet, as the stream that `cells` describes.
    Cells {
        counts_from_1904: bool,
        /// The row and the column of its first cell, from 0.
        corner: (u32, u32),
    },
}

impl Member {
    pub fn of_file(path: &str) -> Self {
        Self { file: path.into(), path: None, layers: Vec::new(), form: Form::Bytes }
    }
}

impl fmt::Display for Member {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        const LONGEST_SHOWN: usize = 500;
        f.write_str(&printable(&self.file))?;
        let Some(path) = &self.path else { return Ok(()) };
        let end = path.floor_char_boundary(LONGEST_SHOWN);
        write!(f, ", member {}{}", printable(&path[..end]), if end < path.len() { "..." } else { "" })
    }
}

/// Windows' archivers separate folders with backslashes.
pub fn base_name(path: &str) -> &str {
    path.rsplit(['/', '\\']).next().unwrap_or(path)
}

/// The bytes of one member. Only a member that is cut needs more than `read`.
pub trait Content: Send {
    /// Gives zero at the end, once any checksum has held.
    fn read(&mut self, out: &mut [u8]) -> Result<usize>;

    /// As `read`, but stops short rather than pass a position.
    fn read_before(&mut self, out: &mut [u8], _position: u64) -> Result<usize> {
        self.read(out)
    }

    /// Where the next byte comes from, in the units of a cut.
    fn position(&self) -> u64 {
        0
    }

    /// Moves to `position`, or to the first place after it where reading can start.
    fn seek(&mut self, _position: u64) -> Result<()> {
        Err(Error::host("this member can only be read from its start"))
    }

    /// Fails once nobody wants the rows.
    fn heed_cancel(&mut self) -> Result<()> {
        Ok(())
    }

    /// Under which unwrapping holds its memory.
    fn account(&self) -> Account {
        Account::default()
    }
}

/// A member's bytes for the standard library's functions.
pub struct ContentReader<'a>(pub &'a mut dyn Content);

impl io::Read for ContentReader<'_> {
    fn read(&mut self, out: &mut [u8]) -> io::Result<usize> {
        Ok(self.0.read(out)?)
    }
}

#[derive(Clone)]
pub enum Next {
    Member(Member),
    /// It is never data or is not wanted, so its bytes do not follow.
    Skipped(Member),
}

/// Members, one after another. As [`Content`] it is the current one.
pub trait Members: Content {
    /// Moves on, past whatever is left of the current member.
    fn advance(&mut self) -> Result<Option<Next>>;

    /// As [`Source::confirm_unchanged`](crate::host::Source::confirm_unchanged).
    fn confirm_unchanged(&mut self) -> Result<()> {
        Ok(())
    }

    fn next_member(&mut self) -> Result<Option<Member>> {
        loop {
            match self.advance()? {
                Some(Next::Member(member)) => return Ok(Some(member)),
                Some(Next::Skipped(_)) => {}
                None => return Ok(None),
            }
        }
    }
}

/// A member whose bytes are in hand.
pub struct OneMember<'a> {
    member: Option<Member>,
    pub unread: &'a [u8],
}

impl<'a> OneMember<'a> {
    pub fn new(member: Member, bytes: &'a [u8]) -> Self {
        Self { member: Some(member), unread: bytes }
    }
}

impl Content for OneMember<'_> {
    fn read(&mut self, out: &mut [u8]) -> Result<usize> {
        Ok(io::Read::read(&mut self.unread, out)?)
    }
}

impl Members for OneMember<'_> {
    fn advance(&mut self) -> Result<Option<Next>> {
        Ok(self.member.take().map(Next::Member))
    }
}
