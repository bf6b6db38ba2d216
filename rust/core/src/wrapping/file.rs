//! The members of one file, or of the extent of it that a task reads.

use super::feed::Feed;
use super::level::Scope;
use super::member::{Content, Member, Members, Next};
use super::options::Unwrapping;
use super::row::{Action, Cutting, Filter};
use super::survey::outermost_wrapping;
use super::walk::refuse_empty_archive;
use crate::budget::Account;
use crate::error::{Error, Result};
use crate::host::{SharedSource, Source, Stream};
use serde::{Deserialize, Serialize};
use std::ops::Range;

/// The bytes of a file that one reader unwraps.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Extent {
    #[default]
    Whole,
    /// The members of an archive that start in this range of the file.
    Members(Range<u64>),
    /// The members of an archive from this offset on, where the survey stopped listing them.
    Unlisted(u64),
    /// The records that start in `cut`, of the text that is `stored` as it is: a plain file, or a member of a tar.
    Text { member: Option<String>, stored: Range<u64>, cut: Range<u64> },
    /// The records that start in the compressed blocks that start in this range.
    Blocks(Range<u64>),
}

impl Extent {
    /// The range in which records must start, if this is a piece of one member.
    pub fn cut(&self) -> Option<Range<u64>> {
        match self {
            Self::Text { cut, .. } | Self::Blocks(cut) => Some(cut.clone()),
            _ => None,
        }
    }
}

pub struct FileMembers {
    supply: Supply,
    /// `None` for a stream.
    source: Option<SharedSource>,
    /// After an error nobody knows where the supply stands, so each later call gives the same error.
    failure: Option<Error>,
}

enum Supply {
    /// One member that needs no walk. `next` is taken when it is handed out.
    Direct {
        next: Option<Next>,
        content: Box<dyn Content>,
    },
    Feed(Box<Feed>),
}

impl FileMembers {
    pub fn open(source: Box<dyn Source>, path: &str, extent: &Extent, options: &Unwrapping) -> Result<Self> {
        let source = SharedSource::new(source);
        let supply = Supply::open(Box::new(source.clone()), path, extent, options);
        Ok(Self {
            supply: supply.map_err(|error| error.at(Member::of_file(path)))?,
            source: Some(source),
            failure: None,
        })
    }

    pub fn of_stream(stream: Box<dyn Stream>, name: &str, options: &Unwrapping) -> Result<Self> {
        Ok(Self {
            supply: Supply::Feed(Feed::of_stream(stream, name, options.clone())?.into()),
            source: None,
            failure: None,
        })
    }

    fn unless_failed<T>(&mut self, call: impl FnOnce(&mut Supply) -> Result<T>) -> Result<T> {
        if let Some(failure) = &self.failure {
            return Err(failure.clone());
        }
        call(&mut self.supply).inspect_err(|error| self.failure = Some(error.clone()))
    }
}

impl Supply {
    fn open(mut source: Box<dyn Source>, path: &str, extent: &Extent, options: &Unwrapping) -> Result<Self> {
        let file = Member::of_file(path);
        let whole = 0..source.size();
        if options.skips_file(path) {
            return Ok(Self::stored(Next::Skipped(file), source, 0..0));
        }
        if let Extent::Text { member, stored, .. } = extent {
            let is_wanted = member.as_ref().map_or(Ok(true), |path| source.wants_member(path))?;
            let member = Member { path: member.clone(), ..file };
            let next = if is_wanted { Next::Member(member) } else { Next::Skipped(member) };
            return Ok(Self::stored(next, source, stored.clone()));
        }
        if whole.is_empty() {
            refuse_empty_archive(path, options)?;
        }
        let Some(wrapping) = outermost_wrapping(&mut *source, path, options)? else {
            return Ok(Self::stored(Next::Member(file), source, whole));
        };
        let scope = match (extent, &wrapping.action) {
            (Extent::Whole, _) => Scope::All,
            (Extent::Members(range), Action::Archive(_)) => Scope::Range(range.clone()),
            (Extent::Unlisted(start), Action::Archive(_)) => Scope::Unlisted(*start),
            (Extent::Blocks(_), Action::Filter(Filter { cutting: Cutting::Blocks(open), .. })) => {
                return Ok(Self::Direct { next: Some(Next::Member(file)), content: open(source, options.limits)? });
            }
            _ => return Err(Error::data("it has changed since the query was planned. Wait until it is fully written")),
        };
        Ok(Self::Feed(Feed::of_file(source, path, wrapping, scope, options.clone())?.into()))
    }

    fn stored(next: Next, source: Box<dyn Source>, range: Range<u64>) -> Self {
        Self::Direct { next: Some(next), content: Box::new(Stored { source, range, position: 0 }) }
    }

    fn content(&mut self) -> &mut dyn Content {
        match self {
            Self::Direct { content, .. } => &mut **content,
            Self::Feed(feed) => &mut **feed,
        }
    }
}

impl Members for FileMembers {
    fn confirm_unchanged(&mut self) -> Result<()> {
        self.source.as_mut().map_or(Ok(()), Source::confirm_unchanged)
    }

    fn advance(&mut self) -> Result<Option<Next>> {
        self.unless_failed(|supply| match supply {
            Supply::Direct { next, .. } => Ok(next.take()),
            Supply::Feed(feed) => feed.advance(),
        })
    }
}

impl Content for FileMembers {
    fn read(&mut self, out: &mut [u8]) -> Result<usize> {
        self.read_before(out, u64::MAX)
    }

    fn read_before(&mut self, out: &mut [u8], position: u64) -> Result<usize> {
        self.unless_failed(|supply| supply.content().read_before(out, position))
    }

    fn position(&self) -> u64 {
        match &self.supply {
            Supply::Direct { content, .. } => content.position(),
            Supply::Feed(feed) => feed.position(),
        }
    }

    fn seek(&mut self, position: u64) -> Result<()> {
        self.unless_failed(|supply| supply.content().seek(position))
    }

    fn heed_cancel(&mut self) -> Result<()> {
        self.unless_failed(|supply| supply.content().heed_cancel())
    }

    fn account(&self) -> Account {
        match &self.supply {
            Supply::Direct { content, .. } => content.account(),
            Supply::Feed(feed) => feed.account(),
        }
    }
}

/// Bytes that lie in the file as they are.
struct Stored {
    source: Box<dyn Source>,
    range: Range<u64>,
    /// From the start of `range`.
    position: u64,
}

impl Content for Stored {
    fn read(&mut self, out: &mut [u8]) -> Result<usize> {
        self.read_before(out, u64::MAX)
    }

    fn read_before(&mut self, out: &mut [u8], position: u64) -> Result<usize> {
        let end = position.min(self.range.end - self.range.start);
        let count = end.saturating_sub(self.position).min(out.len() as u64);
        if count > 0 {
            self.source.read_at(self.range.start + self.position, &mut out[..count as usize])?;
        }
        self.position += count;
        Ok(count as usize)
    }

    fn position(&self) -> u64 {
        self.position
    }

    fn seek(&mut self, position: u64) -> Result<()> {
        self.position = position;
        Ok(())
    }

    fn heed_cancel(&mut self) -> Result<()> {
        self.source.heed_cancel()
    }
}
