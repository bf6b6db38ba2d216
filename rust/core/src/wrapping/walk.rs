//! The one bounded recursion that turns a file into its innermost members.
//!
//! For `d.tar.gz` that holds `in.zip` that holds `a.csv`: `unwrap` finds gzip, and calls itself on the decoded
//! bytes. There it finds a tar, whose `Entries` calls it again for `in.zip`. A zip needs seeking, so that is spooled.
//! For the zip's entry it finds text, and the receiver gets the member `in.zip!a.csv`.

use super::entries::{Entries, Recursion};
use super::input::{Input, Lookahead, ReadSeek, Watched, seekable};
use super::kinds::{tar, zip};
use super::level::{Level, Receiver, Scope};
use super::list::starts_packed;
use super::matches::Matches;
use super::meter::Meter;
use super::options::{Purpose, Unwrapping, Verdict};
use super::row::{Action, Allowance, Archive, Filter, Wrapping, trailing_bytes};
use super::sniff::{Sniffed, archive_by_name, sniff, suggests_zip};
use super::spool::Spool;
use super::streams::Streams;
use crate::budget::Account;
use crate::error::{Error, Result};
use crate::host::Source;
use std::cell::Cell;
use std::io::{self, Read};

pub struct Walk<'a> {
    options: &'a Unwrapping,
    meter: Meter<'a>,
    matches: Matches,
    account: Account,
}

impl Recursion for Walk<'_> {
    fn options(&self) -> &Unwrapping {
        self.options
    }

    fn meter(&self) -> &Meter<'_> {
        &self.meter
    }

    fn matches(&self) -> &Matches {
        &self.matches
    }

    fn allowance(&self, memory: u64) -> Allowance<'_> {
        Allowance {
            memory,
            password: self.options.password.as_deref(),
            name_charset: self.options.name_charset.as_ref(),
            heed_cancel: self.meter.heed_cancel,
            account: &self.account,
            work: &self.meter,
            starts_packed,
        }
    }

    fn unwrap(&self, input: &mut dyn Read, level: &Level, receiver: &mut dyn Receiver) -> Result<()> {
        let mut input = Lookahead::new(input);
        let wrapping = match sniff(&mut input, &level.name, self.options.takes_markup())? {
            Sniffed::Wrapped(wrapping) => wrapping,
            // Spooling every large member that is unlike text would cost more than such a zip is worth.
            Sniffed::ZipOrText if suggests_zip(input.peek(4)?, &level.name) => {
                return self.spooled(&mut input, level, |file, level| self.zip_or_text(file, level, receiver));
            }
            Sniffed::Text | Sniffed::ZipOrText => {
                if input.peek(1)?.is_empty() && level.verdict == Verdict::Selected {
                    refuse_empty_archive(&level.name, self.options)?;
                }
                return self.deliver(&mut input, level, receiver);
            }
        };
        match &wrapping.action {
            Action::Filter(filter) => self.filter(input, wrapping, filter, level, receiver),
            Action::Archive(Archive { stream: Some(stream), has_dictionary, .. }) => {
                let mut entries =
                    Entries::new(self, level, level.enter(wrapping, *has_dictionary, self.options)?, receiver);
                let outcome = stream(&mut input, &self.allowance(level.memory), &mut entries);
                entries.finish(outcome, &Scope::All)
            }
            Action::Archive(archive) => self.spooled(&mut input, level, |file, level| {
                self.seek_entries(file, wrapping, archive, &Scope::All, level, receiver)
            }),
            Action::Refusal(_) if !receiver.wants(&level.member)? => {
                self.matches.note(level);
                Ok(())
            }
            Action::Refusal(cure) => self.refuse_document(wrapping.name, *cure, level),
        }
    }
}

impl<'a> Walk<'a> {
    pub fn new(options: &'a Unwrapping, heed_cancel: &'a dyn Fn() -> Result<()>, account: Account) -> Self {
        Self { options, meter: Meter::new(options.limits, heed_cancel), matches: Matches::default(), account }
    }

    /// Visits the members of a file whose outermost wrapping is known.
    pub fn file(
        &self,
        file: &mut dyn ReadSeek,
        path: &str,
        wrapping: &'static Wrapping,
        scope: &Scope,
        receiver: &mut dyn Receiver,
    ) -> Result<()> {
        let level = Level::outermost(path, self.options);
        let mut file = self.meter.counted(file);
        match &wrapping.action {
            Action::Archive(archive) => self.seek_entries(&mut file, wrapping, archive, scope, &level, receiver)?,
            _ => self.unwrap(&mut file, &level, receiver)?,
        }
        // Only a reader of the whole archive can tell that nothing matches.
        if matches!(scope, Scope::All) { self.matches.refuse_none_since(0, self.options) } else { Ok(()) }
    }

    /// Visits the members of a file that cannot be sought in.
    pub fn stream(&self, input: &mut dyn Read, name: &str, receiver: &mut dyn Receiver) -> Result<()> {
        self.unwrap(&mut self.meter.counted(input), &Level::outermost(name, self.options), receiver)?;
        self.matches.refuse_none_since(0, self.options)
    }

    fn filter(
        &self,
        input: Input,
        wrapping: &'static Wrapping,
        filter: &'static Filter,
        level: &Level,
        receiver: &mut dyn Receiver,
    ) -> Result<()> {
        let inside = level.enter(wrapping, filter.has_dictionary, self.options)?;
        let allowance = self.allowance(level.memory);
        let has_trailing_bytes = Cell::new(false);
        let streams = Streams::new(wrapping.name, filter, input.reborrow(), &allowance, &has_trailing_bytes);
        let mut decoded = Lookahead::new(self.meter.metered(streams, &inside));
        // A tar has an end block of its own to show that nothing is missing.
        let is_tar = tar::starts_with_header(decoded.peek(tar::BLOCK)?);
        let check_end = |read: io::Result<&[u8]>| match read? {
            [] if has_trailing_bytes.get() && !is_tar => Err(trailing_bytes(wrapping.name)),
            _ => Ok(()),
        };
        self.unwrap(&mut Watched(decoded, check_end), &inside, receiver)
    }

    fn spooled(
        &self,
        input: &mut dyn Read,
        level: &Level,
        read: impl FnOnce(&mut dyn ReadSeek, &Level) -> Result<()>,
    ) -> Result<()> {
        let mut spool = Spool::of(input, &self.options.spool_folder, level.spool)?;
        let level = Level { spool: level.spool - spool.size(), ..level.clone() };
        let heed_cancel = |read: io::Result<&[u8]>| read.map_err(Error::from).and_then(|_| (self.meter.heed_cancel)());
        read(&mut Watched(seekable(&mut spool), heed_cancel), &level)
    }

    fn zip_or_text(&self, file: &mut dyn ReadSeek, level: &Level, receiver: &mut dyn Receiver) -> Result<()> {
        if zip::has_directory(file)? {
            return self.seek_entries(file, &zip::ZIP, &zip::ARCHIVE, &Scope::All, level, receiver);
        }
        file.rewind()?;
        self.deliver(file, level, receiver)
    }

    fn seek_entries(
        &self,
        file: &mut dyn ReadSeek,
        wrapping: &'static Wrapping,
        archive: &Archive,
        scope: &Scope,
        level: &Level,
        receiver: &mut dyn Receiver,
    ) -> Result<()> {
        let allowance = self.allowance(level.memory);
        let mut entries =
            Entries::new(self, level, level.enter(wrapping, archive.has_dictionary, self.options)?, receiver);
        let range = match scope {
            Scope::All => 0..u64::MAX,
            Scope::Range(range) => range.clone(),
            Scope::Unlisted(start) => {
                for listed in (archive.list)(file, &allowance)?.entries {
                    entries.call_roll(&listed.entry)?;
                }
                *start..u64::MAX
            }
        };
        let outcome = (archive.read)(file, range, &allowance, &mut entries);
        entries.finish(outcome, scope)
    }
}

/// Call it only for a file or member of no bytes.
pub fn refuse_empty_archive(name: &str, options: &Unwrapping) -> Result<()> {
    match archive_by_name(name) {
        Some(wrapping) if options.purpose == Purpose::Rows => Err(Error::damaged(wrapping.name, "it has no bytes")),
        _ => Ok(()),
    }
}
