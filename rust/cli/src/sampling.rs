//! Takes samples of a delivery's members, within bounds on time and memory.

use crate::files::FileInfo;
use crate::session::Session;
use decant_core::error::{Error, ErrorKind, Result};
use decant_core::host::SharedSource;
use decant_core::infer::{Coverage, Sample};
use decant_core::wrapping::{Anatomy, ContentReader, Extent, Member, Members, survey};
use std::io::{self, Read};

const MOST_MEMBERS: usize = 200;
const MEMBER_SAMPLE: usize = 4 << 20;
/// After this much in all, each further member gets a small sample.
const FULL_SAMPLES: usize = 32 << 20;
const SMALL_SAMPLE: usize = 128 << 10;
/// How much we unpack in all just to reach the next member of a solid archive.
const MOST_SKIPPED: u64 = 1 << 30;

#[derive(Default)]
pub struct Sampling {
    pub samples: Vec<Sample>,
    sampled: usize,
    skipped: u64,
    /// Some members were not looked at.
    is_partial: bool,
    /// Why some members of archives cannot be read.
    unreadable: Vec<Error>,
}

impl Sampling {
    pub fn of(session: &Session) -> Result<Self> {
        let mut sampling = Self::default();
        for file in &session.files {
            if sampling.has_room() {
                sampling.add_file(session, file).map_err(|error| error.at(Member::of_file(&file.path)))?;
            }
        }
        match sampling.unreadable.first() {
            Some(error) if sampling.samples.is_empty() => Err(error.clone()),
            _ => Ok(sampling),
        }
    }

    pub fn coverage(&self) -> Coverage {
        Coverage { is_partial: self.is_partial, has_foreign_members: !self.unreadable.is_empty() }
    }

    pub fn notes(&self) -> Vec<String> {
        let count = self.samples.len();
        let partial =
            format!("Only the first {count} members were looked at. Pick others with -p decant.members=GLOB.");
        self.unreadable
            .iter()
            .map(|error| format!("Left out: {error}."))
            .chain(self.is_partial.then_some(partial))
            .collect()
    }

    /// Asked before each further thing to sample, so a no means that something is left out.
    fn has_room(&mut self) -> bool {
        let is_full = self.samples.len() == MOST_MEMBERS;
        self.is_partial |= is_full;
        !is_full
    }

    fn add_file(&mut self, session: &Session, file: &FileInfo) -> Result<()> {
        let units = match survey(&SharedSource::new(session.source(file)?), &file.path, &session.unwrapping, u64::MAX) {
            Ok(Anatomy::Archive(units)) if units.len() > 1 => units,
            _ => return self.add_extent(session, file, &Extent::Whole),
        };
        let ends = units[1..].iter().map(|unit| unit.offset).chain([u64::MAX]);
        for (unit, end) in units.iter().zip(ends) {
            if !self.has_room() {
                break;
            }
            match self.add_extent(session, file, &Extent::Members(unit.offset..end)) {
                // A PDF beside the data is no reason to give up.
                Err(error) if error.kind == ErrorKind::Foreign => self.unreadable.push(error),
                outcome => outcome?,
            }
        }
        Ok(())
    }

    fn add_extent(&mut self, session: &Session, file: &FileInfo, extent: &Extent) -> Result<()> {
        let mut members = session.members(file, extent)?;
        while let Some(member) = members.next_member()?
            && self.has_room()
        {
            let is_alone = is_alone_in(extent, &member);
            let size = if self.sampled < FULL_SAMPLES { MEMBER_SAMPLE } else { SMALL_SAMPLE };
            let sample = Sample::take(member, &mut members, size)?;
            self.sampled += sample.bytes.len();
            match sample.refuse_document(&session.given) {
                Err(error) if sample.member.path.is_some() => self.unreadable.push(error),
                outcome => self.samples.push(outcome.map(|()| sample)?),
            }
            if is_alone {
                break;
            }
            let allowed = MOST_SKIPPED.saturating_sub(self.skipped) + 1;
            self.skipped += io::copy(&mut ContentReader(&mut members).take(allowed), &mut io::sink())?;
            if self.skipped > MOST_SKIPPED {
                self.is_partial = true;
                break;
            }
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
