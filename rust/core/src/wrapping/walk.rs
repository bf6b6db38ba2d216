//! The one bounded recursion that turns a file into its innermost members.
//!
//! For `d.tar.gz` that holds `in.zip` that holds `a.csv`: `unwrap` finds gzip, and calls itself on the decoded
//! bytes. There it finds a tar, whose `Entries` calls it again for `in.zip`. A zip needs seeking, so that is spooled.
//! For the zip's entry it finds text, and the receiver gets the member `in.zip!a.csv`.

use super::input::{Input, Lookahead, ReadSeek, Watched, seekable};
use super::kinds::{tar, volume, zip};
use super::member::{Member, WORKBOOK};
use super::options::{Purpose, Unwrapping, Verdict};
use super::roll_call::{self, RollCall};
use super::row::{Action, Allowance, Archive, Entry, Filter, Sheet, Visitor, Wrapping, trailing_bytes};
use super::sniff::{Sniffed, archive_by_name, sniff, suggests_zip};
use super::spool::Spool;
use super::streams::Streams;
use super::table::starts_packed;
use crate::error::{Error, ErrorKind, Result, shown};
use crate::host::Source;
use std::cell::{Cell, RefCell};
use std::io::{self, Read};
use std::ops::Range;

const NAMES_LISTED: usize = 5;
/// Each member counts as this much output besides its own, since even an empty one takes time.
const MEMBER_COST: u64 = 4096;
/// Members with these suffixes are surely no archives.
const LEAF_SUFFIXES: &str = "csv tsv psv txt md log json xml html pdf doc docx png jpg jpeg md5 sha256";

pub trait Receiver {
    /// False passes over the member as if it were not there.
    fn wants(&mut self, _member: &Member) -> Result<bool> {
        Ok(true)
    }

    fn member(&mut self, member: &Member, bytes: &mut dyn Read) -> Result<()>;

    fn skipped(&mut self, member: &Member) -> Result<()>;
}

/// Where the recursion stands.
#[derive(Clone)]
struct Level {
    member: Member,
    /// The name in the innermost archive, or the file's own outside any, less the suffixes of its filters.
    name: String,
    verdict: Verdict,
    /// It is, or lies in, an entry whose name has come before.
    is_repeat: bool,
    /// What is left for a dictionary here. Each enclosing one is taken to use half of what it may.
    memory: u64,
    /// What the enclosing spools have left of the disk space.
    spool: u64,
}

/// Which of an archive's entries are read.
pub enum Scope {
    All,
    /// Those that start in this range of the file.
    Range(Range<u64>),
    /// Those from this offset on, which no planner has compared with the earlier ones.
    Unlisted(u64),
}

pub struct Walk<'a> {
    options: &'a Unwrapping,
    heed_cancel: &'a dyn Fn() -> Result<()>,
    /// The bytes read from the file, and then those produced at each depth.
    output: Vec<Cell<u64>>,
    matched: Cell<u64>,
    first_unmatched: RefCell<Vec<String>>,
}

impl<'a> Walk<'a> {
    pub fn new(options: &'a Unwrapping, heed_cancel: &'a dyn Fn() -> Result<()>) -> Self {
        let output = vec![Cell::new(0); options.limits.depth + 1];
        Self { options, heed_cancel, output, matched: Cell::new(0), first_unmatched: RefCell::default() }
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
        let level = self.outermost(path);
        let mut file = self.counted(file);
        match &wrapping.action {
            Action::Archive(archive) => self.seek_entries(&mut file, wrapping, archive, scope, &level, receiver)?,
            _ => self.unwrap(&mut file, &level, receiver)?,
        }
        // Only a reader of the whole archive can tell that nothing matches.
        if matches!(scope, Scope::All) { self.refuse_no_match_since(0) } else { Ok(()) }
    }

    /// Visits the members of a file that cannot be sought in.
    pub fn stream(&self, input: &mut dyn Read, name: &str, receiver: &mut dyn Receiver) -> Result<()> {
        self.unwrap(&mut self.counted(input), &self.outermost(name), receiver)?;
        self.refuse_no_match_since(0)
    }

    /// What a layer may use, given the memory that those around it have left.
    pub fn allowance(&self, memory: u64) -> Allowance<'a> {
        Allowance {
            memory,
            password: self.options.password.as_deref(),
            name_charset: self.options.name_charset.as_ref(),
            heed_cancel: self.heed_cancel,
            starts_packed,
        }
    }

    fn outermost(&self, path: &str) -> Level {
        Level {
            member: Member::of_file(path),
            name: path.into(),
            verdict: Verdict::Selected,
            is_repeat: false,
            memory: self.options.limits.memory,
            spool: self.options.limits.spool,
        }
    }

    /// Unwraps whatever `input` holds.
    fn unwrap(&self, input: &mut dyn Read, level: &Level, receiver: &mut dyn Receiver) -> Result<()> {
        let mut input = Lookahead::new(input);
        let wrapping = match sniff(&mut input, &level.name)? {
            Sniffed::Wrapped(wrapping) => wrapping,
            // Spooling every large member that is unlike text would cost more than such a zip is worth.
            Sniffed::ZipOrText if suggests_zip(input.peek(4)?, &level.name) => {
                return self.spooled(&mut input, level, |file, level| self.zip_or_text(file, level, receiver));
            }
            Sniffed::Text | Sniffed::ZipOrText => {
                if input.peek(1)?.is_empty() && level.verdict == Verdict::Selected {
                    refuse_empty_archive(&level.name, self.options)?;
                }
                return self.text(&mut input, level, receiver);
            }
        };
        match &wrapping.action {
            Action::Filter(filter) => self.filter(input, wrapping, filter, level, receiver),
            Action::Archive(Archive { stream: Some(stream), has_dictionary, .. }) => {
                let mut entries = Entries::new(self, level, self.enter(level, wrapping, *has_dictionary)?, receiver);
                let outcome = stream(&mut input, &self.allowance(level.memory), &mut entries);
                entries.finish(outcome, &Scope::All)
            }
            Action::Archive(archive) => self.spooled(&mut input, level, |file, level| {
                self.seek_entries(file, wrapping, archive, &Scope::All, level, receiver)
            }),
            Action::Refusal(_) if !receiver.wants(&level.member)? => {
                self.count_match(level);
                Ok(())
            }
            Action::Refusal(cure) => self.refuse_document(wrapping.name, *cure, level),
        }
    }

    fn filter(
        &self,
        input: Input,
        wrapping: &'static Wrapping,
        filter: &'static Filter,
        level: &Level,
        receiver: &mut dyn Receiver,
    ) -> Result<()> {
        let inside = self.enter(level, wrapping, filter.has_dictionary)?;
        let allowance = self.allowance(level.memory);
        let has_trailing_bytes = Cell::new(false);
        let streams = Streams::new(wrapping.name, filter, input.reborrow(), &allowance, &has_trailing_bytes);
        let mut decoded = Lookahead::new(self.metered(streams, &inside));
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
        let heed_cancel = |read: io::Result<&[u8]>| read.map_err(Error::from).and_then(|_| (self.heed_cancel)());
        read(&mut Watched(seekable(&mut spool), heed_cancel), &level)
    }

    fn zip_or_text(&self, file: &mut dyn ReadSeek, level: &Level, receiver: &mut dyn Receiver) -> Result<()> {
        if zip::has_directory(file)? {
            return self.seek_entries(file, &zip::ZIP, &zip::ARCHIVE, &Scope::All, level, receiver);
        }
        file.rewind()?;
        self.text(file, level, receiver)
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
        let mut entries = Entries::new(self, level, self.enter(level, wrapping, archive.has_dictionary)?, receiver);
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

    fn text(&self, bytes: &mut dyn Read, level: &Level, receiver: &mut dyn Receiver) -> Result<()> {
        if !self.count_match(level) || !receiver.wants(&level.member)? {
            return Ok(());
        }
        if level.is_repeat {
            return Err(roll_call::name_occurs_twice());
        }
        receiver.member(&level.member, bytes)
    }

    fn refuse_document(&self, what: &str, cure: Option<&str>, level: &Level) -> Result<()> {
        let usual_cure = match level.member.path {
            Some(_) => "Leave it out with decant.members",
            None => "Export it as text, or leave it out with decant.files",
        };
        self.refuse_if_selected(Error::foreign(what, cure.unwrap_or(usual_cure)), level)
    }

    fn refuse_if_selected(&self, error: Error, level: &Level) -> Result<()> {
        if self.count_match(level) { Err(error) } else { Ok(()) }
    }

    /// Counts an innermost member as matched or not, and tells which.
    fn count_match(&self, level: &Level) -> bool {
        let mut first_unmatched = self.first_unmatched.borrow_mut();
        if level.verdict == Verdict::Selected {
            self.matched.update(|count| count + 1);
        } else if first_unmatched.len() < NAMES_LISTED {
            first_unmatched.push(shown(level.member.path.as_deref().unwrap_or_default()));
        }
        level.verdict == Verdict::Selected
    }

    /// A glob with a typing error would otherwise give an empty table.
    fn refuse_no_match_since(&self, matched_before: u64) -> Result<()> {
        let Some(selection) = &self.options.members else { return Ok(()) };
        if self.matched.get() > matched_before {
            return Ok(());
        }
        let names = self.first_unmatched.borrow().join(", ");
        let holds = if names.is_empty() { "It holds no files".into() } else { format!("Its members include {names}") };
        Err(Error::data(format!(
            "decant.members {} matches nothing in this archive. {holds}. Add a glob, or move the archive",
            shown(&selection.text)
        )))
    }

    fn enter(&self, level: &Level, wrapping: &'static Wrapping, has_dictionary: bool) -> Result<Level> {
        let mut inside = level.clone();
        inside.member.layers.push(wrapping.name);
        self.options.limits.check_depth(inside.member.layers.len())?;
        if has_dictionary {
            inside.memory /= 2;
        }
        // The name has explained this layer, and must not be taken for a hint at the next.
        let name = inside.name.to_ascii_lowercase();
        if matches!(wrapping.action, Action::Filter(_))
            && let Some(stem) = wrapping.suffixes.iter().find_map(|suffix| name.strip_suffix(suffix))
        {
            inside.name.truncate(stem.len());
        }
        Ok(inside)
    }

    fn counted<R>(&self, file: R) -> Watched<R, impl FnMut(io::Result<&[u8]>) -> Result<()>> {
        Watched(file, |read: io::Result<&[u8]>| self.produce(0, read?.len() as u64))
    }

    /// Holds a layer's output to the limit on expansion, and stops it when the reader is closed.
    fn metered<R: Read>(&self, decoded: R, inside: &Level) -> impl Read {
        let depth = inside.member.layers.len();
        let wrapping = inside.member.layers[depth - 1];
        Watched(decoded, move |read: io::Result<&[u8]>| {
            self.produce(depth, read.map_err(|error| Error::from_decoder(wrapping, error))?.len() as u64)
        })
    }

    fn produce(&self, depth: usize, count: u64) -> Result<()> {
        self.output[depth].update(|output| output + count);
        (self.heed_cancel)()?;
        self.options.limits.check_expansion(self.output[0].get(), self.output[depth].get())
    }
}

/// Whether neither the table's globs nor the query want a member whose name says that it is no archive.
fn is_unwanted_leaf(level: &Level, receiver: &mut dyn Receiver) -> Result<bool> {
    let suffix = level.name.rsplit_once('.').map_or("", |(_, suffix)| suffix);
    let is_leaf = LEAF_SUFFIXES.split(' ').any(|leaf| leaf.eq_ignore_ascii_case(suffix));
    Ok(is_leaf && (level.verdict == Verdict::Unmatched || !receiver.wants(&level.member)?))
}

/// Call it only for a file or member of no bytes.
pub fn refuse_empty_archive(name: &str, options: &Unwrapping) -> Result<()> {
    match archive_by_name(name) {
        Some(wrapping) if options.purpose == Purpose::Rows => Err(Error::damaged(wrapping.name, "it has no bytes")),
        _ => Ok(()),
    }
}

/// The walk's visit to one archive.
struct Entries<'w> {
    walk: &'w Walk<'w>,
    outside: &'w Level,
    inside: Level,
    receiver: &'w mut dyn Receiver,
    roll_call: RollCall,
    /// The entry whose bytes we have asked for and not had yet.
    wanted: Option<Level>,
}

impl<'w> Entries<'w> {
    fn new(walk: &'w Walk<'w>, outside: &'w Level, inside: Level, receiver: &'w mut dyn Receiver) -> Self {
        Self { walk, outside, inside, receiver, roll_call: RollCall::default(), wanted: None }
    }

    fn level_of(&self, name: &str, judge: impl FnOnce(&Unwrapping, &str) -> Verdict) -> Level {
        let path = self.inside.member.path.as_ref().map_or_else(|| name.into(), |outer| format!("{outer}!{name}"));
        Level {
            verdict: judge(self.walk.options, &path),
            member: Member {
                file: self.inside.member.file.clone(),
                path: Some(path),
                layers: self.inside.member.layers.clone(),
            },
            name: name.into(),
            ..self.inside
        }
    }

    fn is_zip(&self) -> bool {
        self.inside.member.layers.last() == Some(&zip::ZIP.name)
    }

    fn call_roll(&mut self, entry: &Entry) -> Result<Level> {
        let mut level = self.level_of(&entry.name, |options, path| options.judge(path, entry));
        if self.walk.options.purpose == Purpose::Rows {
            level.is_repeat |=
                !self.roll_call.is_new(entry, level.verdict, &self.walk.allowance(self.outside.memory))?;
        }
        Ok(level)
    }

    fn check_hard_link(&self, link: &Level, target: &str) -> Result<()> {
        let entry = Entry { name: target.into(), ..Entry::default() };
        let target_verdict = self.level_of(target, |options, path| options.judge(path, &entry)).verdict;
        let has_its_bytes = self.walk.options.purpose == Purpose::Bytes && target_verdict == Verdict::Selected;
        if link.verdict == Verdict::Selected && !has_its_bytes {
            return Err(roll_call::hard_link(target, target_verdict).at(&link.member));
        }
        Ok(())
    }

    /// Without its password we cannot look inside an entry for members that match, so its name must decide.
    fn is_locked_leaf(&mut self, entry: &Entry, level: &Level) -> Result<bool> {
        Ok(entry.is_encrypted && self.walk.options.password.is_none() && is_unwanted_leaf(level, self.receiver)?)
    }

    fn finish(self, outcome: Result<()>, scope: &Scope) -> Result<()> {
        match (outcome, &self.wanted) {
            (Err(error), _) if error.kind == ErrorKind::Damage && volume::is_named_first(&self.outside.name) => {
                Err(volume::refusal())
            }
            (Err(error), Some(level)) => Err(error.at(&level.member)),
            // With globs, it is enough that one must match.
            (Ok(()), _) if matches!(scope, Scope::All) && self.walk.options.members.is_none() => {
                self.roll_call.refuse_only_skipped_bytes()
            }
            (outcome, _) => outcome,
        }
    }
}

impl Visitor for Entries<'_> {
    fn wants(&mut self, entry: &Entry) -> Result<bool> {
        self.walk.produce(self.inside.member.layers.len(), MEMBER_COST)?;
        let level = self.call_roll(entry)?;
        self.wanted = None;
        if level.verdict == Verdict::NeverData {
            self.receiver.skipped(&level.member)?;
        } else if let Some(target) = &entry.link_target {
            self.check_hard_link(&level, target)?;
        } else if self.is_locked_leaf(entry, &level)? {
            self.walk.count_match(&level);
        } else {
            self.wanted = Some(level);
        }
        Ok(self.wanted.is_some())
    }

    fn take(&mut self, bytes: &mut dyn Read) -> Result<()> {
        let Some(level) = &self.wanted else { return Ok(()) };
        let matched_before = self.walk.matched.get();
        let mut input = Lookahead::new(self.walk.metered(bytes, &self.inside));
        match input.peek(1).map_err(Error::from) {
            // We look only to see whether it is an archive under a false name. In a zip, its damage is its own.
            Err(error)
                if error.kind == ErrorKind::Damage && self.is_zip() && is_unwanted_leaf(level, self.receiver)? =>
            {
                self.walk.count_match(level);
            }
            Err(error) => return Err(error),
            Ok(_) => self.walk.unwrap(&mut input, level, self.receiver)?,
        }
        // An inner archive that a glob names must hold a match too.
        if level.verdict == Verdict::Selected {
            self.walk.refuse_no_match_since(matched_before)?;
        }
        self.wanted = None;
        Ok(())
    }

    fn drain(&mut self, bytes: &mut dyn Read) -> Result<()> {
        io::copy(&mut self.walk.metered(bytes, &self.inside), &mut io::sink())?;
        Ok(())
    }

    fn is_document(&mut self, what: &str) -> Result<()> {
        self.walk.refuse_document(what, None, self.outside)
    }

    fn refuse(&mut self, error: Error) -> Result<()> {
        self.walk.refuse_if_selected(error, self.outside)
    }

    fn wants_workbook(&mut self) -> Result<bool> {
        let options = self.walk.options;
        if !options.reads_workbooks || options.purpose == Purpose::Bytes {
            return self.is_document("a workbook").map(|()| false);
        }
        self.inside.member.layers.pop();
        self.inside.member.layers.push(WORKBOOK);
        Ok(true)
    }

    fn wants_sheet(&mut self, sheet: &Sheet) -> Result<bool> {
        self.walk.produce(self.inside.member.layers.len(), MEMBER_COST)?;
        let level = self.level_of(&sheet.name, |options, path| options.judge_sheet(path, sheet));
        let is_picked_whole = self.outside.member.path.is_some() && self.outside.verdict == Verdict::Selected;
        match level.verdict {
            Verdict::NeverData => self.receiver.skipped(&level.member)?,
            Verdict::Unmatched if !is_picked_whole => drop(self.walk.count_match(&level)),
            _ => self.wanted = Some(Level { verdict: Verdict::Selected, ..level }),
        }
        Ok(self.wanted.is_some())
    }

    fn take_sheet(&mut self, text: &mut dyn Read) -> Result<()> {
        let Some(level) = &self.wanted else { return Ok(()) };
        let mut text = Lookahead::new(self.walk.metered(text, &self.inside));
        // New workbooks come with empty sheets, which are not even members without rows.
        if text.peek(1)?.is_empty() {
            self.walk.count_match(level);
        } else {
            self.walk.text(&mut text, level, self.receiver)?;
        }
        self.wanted = None;
        Ok(())
    }
}
