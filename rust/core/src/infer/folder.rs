//! Which members are sampled, and how much of each. Nothing is kept: the survey and the trial each read for themselves.

use super::given::Given;
use crate::budget::Account;
use crate::error::{Error, ErrorKind, Result};
use crate::host::{FileAccess, FileInfo, SharedSource};
use crate::property::catalog::{PASSWORD_ALIAS, SAMPLE_BYTES};
use crate::wrapping::{
    Anatomy, Content, ContentReader, Extent, FileMembers, Member, Members, Next, OneMember, Unwrapping, survey,
};
use std::io::{self, Read};

pub const MOST_MEMBERS: usize = 200;
/// Enough to show a member's header and first rows, however small its share is.
const LEAST_ALLOWANCE: u64 = 64 << 10;
/// How much we unpack in all just to reach the next member of a solid archive.
const MOST_SKIPPED: u64 = 1 << 30;

/// A member whose bytes are ready to be read.
pub struct Visit<'a> {
    pub member: Member,
    content: &'a mut dyn Content,
    allowance: u64,
    taken: u64,
    has_ended: bool,
    /// What `peek` has read.
    ahead: io::Cursor<Vec<u8>>,
    is_announced: bool,
    /// Its size, if it lies in its file as it is, so that reading can jump to its end.
    pub stored_size: Option<u64>,
    /// Its end is the one to see, if no other has been seen.
    pub is_for_an_end: bool,
}

/// What a walk has left out.
#[derive(Default)]
pub struct Coverage {
    /// Some members were not looked at.
    pub is_partial: bool,
    /// Why some members of archives are no text.
    pub foreign: Vec<Error>,
}

pub type Look<'a> = &'a mut dyn FnMut(Visit) -> Result<()>;

pub trait Delivery {
    /// Looks at the sampled members, or at those of them that are listed.
    fn walk(&self, given: &Given, only: Option<&[Member]>, look: Look) -> Result<Coverage>;
}

impl<'a> Visit<'a> {
    fn new(member: Member, content: &'a mut dyn Content, allowance: u64) -> Self {
        let ahead = io::Cursor::default();
        Self {
            member,
            content,
            allowance,
            taken: 0,
            has_ended: false,
            ahead,
            is_announced: false,
            stored_size: None,
            is_for_an_end: false,
        }
    }

    /// Its first bytes, which are still to be read afterwards.
    pub fn peek(&mut self, count: usize) -> Result<&[u8]> {
        ContentReader(self.content).take(count as u64).read_to_end(self.ahead.get_mut())?;
        Ok(self.ahead.get_ref())
    }

    /// False once all of it is in hand, since the rest then costs nothing.
    pub fn has_had_its_share(&self) -> bool {
        self.taken >= self.allowance && !self.has_ended
    }
}

impl Content for Visit<'_> {
    fn read(&mut self, out: &mut [u8]) -> Result<usize> {
        let count = match self.ahead.read(out)? {
            0 => self.content.read(out)?,
            count => count,
        };
        self.taken += count as u64;
        self.has_ended |= count == 0 && !out.is_empty();
        Ok(count)
    }

    fn position(&self) -> u64 {
        self.content.position()
    }

    fn seek(&mut self, position: u64) -> Result<()> {
        self.content.seek(position)
    }

    fn heed_cancel(&mut self) -> Result<()> {
        self.content.heed_cancel()
    }

    fn account(&self) -> Account {
        self.content.account()
    }
}

/// For a reader, it is a file of one member.
impl Members for Visit<'_> {
    fn advance(&mut self) -> Result<Option<Next>> {
        Ok((!std::mem::replace(&mut self.is_announced, true)).then(|| Next::Member(self.member.clone())))
    }
}

/// The first bytes of one member, in hand.
pub struct Glance<'a> {
    pub member: &'a Member,
    pub bytes: &'a [u8],
    pub is_whole: bool,
}

impl Delivery for Glance<'_> {
    fn walk(&self, _: &Given, _: Option<&[Member]>, look: Look) -> Result<Coverage> {
        // Reading stops well before the place where the bytes are cut off.
        let allowance = if self.is_whole { u64::MAX } else { 1 };
        let content = &mut OneMember::new(self.member.clone(), self.bytes);
        look(Visit::new(self.member.clone(), content, allowance))?;
        Ok(Coverage::default())
    }
}

/// The files under some paths.
pub struct Folder<'a> {
    pub access: &'a dyn FileAccess,
    pub files: Vec<FileInfo>,
    password: Option<String>,
}

impl<'a> Folder<'a> {
    /// Without a password, it looks up the table's alias.
    pub fn list(access: &'a dyn FileAccess, paths: &[String], given: &Given, password: Option<String>) -> Result<Self> {
        let password = match (password, given.table.properties.given(&PASSWORD_ALIAS)?) {
            (None, Some(alias)) => Some(access.password(&alias)?),
            (password, _) => password,
        };
        let mut files = Vec::new();
        for path in paths {
            files.extend(access.list(path).map_err(|error| Error::usage(error.to_string()))?);
        }
        Ok(Self { access, files, password })
    }

    pub(super) fn with_only(&self, file: &FileInfo) -> Self {
        Self { access: self.access, files: vec![file.clone()], password: self.password.clone() }
    }

    pub fn unwrapping(&self, given: &Given) -> Unwrapping {
        let mut unwrapping = given.table.unwrapping.clone();
        unwrapping.spool_folder = self.access.temporary_folder();
        unwrapping.password.clone_from(&self.password);
        unwrapping.named_files = self.files.iter().filter(|file| file.is_named).map(|file| file.path.clone()).collect();
        unwrapping
    }
}

impl Delivery for Folder<'_> {
    fn walk(&self, given: &Given, only: Option<&[Member]>, look: Look) -> Result<Coverage> {
        let unwrapping = self.unwrapping(given);
        let all: Vec<_> = self.files.iter().filter(|file| !unwrapping.skips_file(&file.path)).collect();
        let files = spread(&all);
        let (total, bytes) = (files.iter().map(|file| file.size).sum(), given.properties.get(&SAMPLE_BYTES)?);
        let smallest = files.iter().filter(|file| file.size > 0).min_by_key(|file| file.size);
        let coverage = Coverage { is_partial: files.len() < all.len(), foreign: Vec::new() };
        let mut walk = Walk { access: self.access, unwrapping, only, look, members: 0, skipped: 0, coverage };
        for file in files.iter().filter(|file| only.is_none_or(|only| only.iter().any(|own| own.file == file.path))) {
            let is_smallest = smallest.is_some_and(|smallest| smallest.path == file.path);
            if walk.has_room() {
                let share = Share { file, bytes: part_of(bytes, file.size, total), is_for_an_end: is_smallest };
                walk.file(share).map_err(|error| error.at(Member::of_file(&file.path)))?;
            }
        }
        Ok(walk.coverage)
    }
}

/// The first, the last and others at even steps, since a feed's columns change over the years.
fn spread<'a>(files: &[&'a FileInfo]) -> Vec<&'a FileInfo> {
    if files.len() <= MOST_MEMBERS {
        return files.into();
    }
    (0..MOST_MEMBERS).map(|step| files[step * (files.len() - 1) / (MOST_MEMBERS - 1)]).collect()
}

fn part_of(bytes: u64, part: u64, whole: u64) -> u64 {
    (u128::from(bytes) * u128::from(part) / u128::from(whole.max(1))) as u64
}

/// How much may be read of a file, or of an extent of it.
#[derive(Clone, Copy)]
struct Share<'a> {
    file: &'a FileInfo,
    bytes: u64,
    is_for_an_end: bool,
}

struct Walk<'a, 'l> {
    access: &'a dyn FileAccess,
    unwrapping: Unwrapping,
    only: Option<&'a [Member]>,
    look: Look<'l>,
    members: usize,
    skipped: u64,
    coverage: Coverage,
}

impl Walk<'_, '_> {
    /// Asked before each further thing to look at, so a no means that something is left out.
    fn has_room(&mut self) -> bool {
        let is_full = self.members == self.only.map_or(MOST_MEMBERS, <[Member]>::len) || self.skipped > MOST_SKIPPED;
        self.coverage.is_partial |= is_full;
        !is_full
    }

    fn file(&mut self, share: Share) -> Result<()> {
        let source = SharedSource::new(self.access.open(&share.file.path)?);
        let units = match survey(&source, &share.file.path, &self.unwrapping, u64::MAX) {
            Ok(Anatomy::Archive(units)) if units.len() > 1 => units,
            _ => return self.extent(share, &source, &Extent::Whole),
        };
        let total = units.iter().take(MOST_MEMBERS).fold(0u64, |total, unit| total.saturating_add(unit.unpacked_size));
        let ends = units[1..].iter().map(|unit| unit.offset).chain([u64::MAX]);
        for (unit, end) in units.iter().zip(ends) {
            if !self.has_room() {
                break;
            }
            let share = Share { bytes: part_of(share.bytes, unit.unpacked_size.min(total), total), ..share };
            match self.extent(share, &source, &Extent::Members(unit.offset..end)) {
                // A PDF beside the data is no reason to give up.
                Err(error) if error.kind == ErrorKind::Foreign => self.coverage.foreign.push(error),
                outcome => outcome?,
            }
        }
        Ok(())
    }

    fn extent(&mut self, mut share: Share, source: &SharedSource, extent: &Extent) -> Result<()> {
        let mut members = FileMembers::open(Box::new(source.clone()), &share.file.path, extent, &self.unwrapping)?;
        while let Some(member) = members.next_member()?
            && self.has_room()
        {
            let is_alone = is_alone_in(extent, &member);
            // Nobody knows how many members follow, so each gets half of what is left.
            share.bytes /= if is_alone { 1 } else { 2 };
            let is_own = |own: &Member| (&own.file, &own.path) == (&member.file, &member.path);
            if self.only.is_none_or(|only| only.iter().any(is_own)) {
                self.member(share, member, &mut members)?;
            }
            if is_alone || self.only.is_some_and(|only| only.len() == self.members) {
                break;
            }
            let allowed = MOST_SKIPPED.saturating_sub(self.skipped) + 1;
            self.skipped += io::copy(&mut ContentReader(&mut members).take(allowed), &mut io::sink())?;
            if self.skipped > MOST_SKIPPED {
                self.coverage.is_partial = true;
                break;
            }
        }
        Ok(())
    }

    fn member(&mut self, share: Share, member: Member, content: &mut dyn Content) -> Result<()> {
        self.members += 1;
        let visit = Visit {
            stored_size: member.layers.is_empty().then_some(share.file.size),
            is_for_an_end: share.is_for_an_end,
            ..Visit::new(member.clone(), content, share.bytes.max(LEAST_ALLOWANCE))
        };
        match (self.look)(visit).map_err(|error| error.at(&member)) {
            Err(error) if error.kind == ErrorKind::Foreign && member.path.is_some() => {
                self.coverage.foreign.push(error)
            }
            outcome => outcome?,
        }
        Ok(())
    }
}

/// Whether no other member can follow in this extent, so that the member's rest need not be unpacked.
fn is_alone_in(extent: &Extent, member: &Member) -> bool {
    match &member.path {
        None => true,
        Some(path) => *extent != Extent::Whole && member.layers[0] == "zip" && !path.contains('!'),
    }
}
