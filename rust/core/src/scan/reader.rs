//! The one loop that opens and reads members. Hive, the command line, inference and the writer's check all use it.

use super::counts::Counts;
use super::member::MemberReader;
use super::part::{FirstMember, Part};
use super::query::Query;
use crate::batch::{Batch, View};
use crate::check::cures::{ANY_HEADER, PICK_MEMBER};
use crate::check::list::{MEMBERS_DIFFER, NO_ROWS};
use crate::check::{Breach, fit};
use crate::error::{Error, ErrorKind, Result, listed, printable, shown};
use crate::format::header::NamedColumns;
use crate::format::{Heading, MemberBytes};
use crate::host::Source;
use crate::property::catalog::Promise;
use crate::record::{Buffers, Stretch};
use crate::wrapping::{ContentReader, Extent, FileMembers, Member, Members, Next, glob_of};
use std::io::{self, Read};
use std::ops::Range;
use std::sync::Arc;

/// How far we read on after a bad row in packed data, to see whether damage is the real cause.
const DAMAGE_SEARCH: u64 = 64 << 20;

pub struct Reader<M = FileMembers> {
    /// It may be changed between members.
    pub query: Arc<Query>,
    pub members: M,
    /// When the file was last changed, in milliseconds since 1970.
    pub modified: i64,
    file: Member,
    /// No member has come yet, and none can have been left out by the query.
    may_be_empty_archive: bool,
    part: Part,
    current: Current,
    /// The length of the text of the members so far. `None` once this reader's share has ended.
    text_before: Option<u64>,
    buffers: Buffers,
    batch: Batch,
    finished: Counts,
}

enum Current {
    None,
    Unopened(Member),
    Open(Member, Box<MemberReader>),
    /// Nobody knows where in the member reading stands, so each later try gives the same error.
    Failed(Error, Counts),
}

impl Reader {
    pub fn open(query: Arc<Query>, source: Box<dyn Source>, path: &str, part: Part) -> Result<Self> {
        let modified = source.modified();
        let may_be_empty_archive = part == Part::default() && !source.filters_members();
        let members = FileMembers::open(source, path, &part.extent, &query.table.unwrapping)?;
        Ok(Self { part, modified, may_be_empty_archive, ..Self::of_members(query, members, path) })
    }
}

impl<M: Members> Reader<M> {
    pub fn of_members(query: Arc<Query>, members: M, path: &str) -> Self {
        Self {
            query,
            members,
            modified: 0,
            file: Member::of_file(path),
            may_be_empty_archive: true,
            part: Part::default(),
            current: Current::None,
            text_before: Some(0),
            buffers: Buffers::default(),
            batch: Batch::default(),
            finished: Counts::default(),
        }
    }

    /// The next rows, whichever member they are in. `None` at the end.
    pub fn next_batch(&mut self) -> Result<Option<View<'_>>> {
        while !self.fill_batch()? {
            if self.next_member()?.is_none() {
                return Ok(None);
            }
        }
        Ok(self.view())
    }

    /// The next rows of the current member. `None` at its end.
    pub fn next_batch_of_member(&mut self) -> Result<Option<View<'_>>> {
        Ok(if self.fill_batch()? { self.view() } else { None })
    }

    /// Moves on, also from a member that has failed. The next one is opened when its rows are asked for.
    pub fn next_member(&mut self) -> Result<Option<Next>> {
        self.finished = self.counts();
        if let Current::Open(_, reader) = std::mem::replace(&mut self.current, Current::None) {
            if self.part.share.is_some() {
                self.text_before = self.text_before.zip(reader.text_length()).map(|(before, length)| before + length);
            }
            self.buffers = reader.into_buffers();
        }
        if self.text_before.is_none_or(|before| before >= self.share().end) {
            return self.confirm_unchanged().map(|()| None);
        }
        let next = self.members.advance().map_err(|error| self.settled(error).at(&self.file))?;
        match &next {
            Some(Next::Member(member)) => {
                self.may_be_empty_archive = false;
                self.current = Current::Unopened(member.clone());
            }
            Some(Next::Skipped(member)) => self.may_be_empty_archive &= member.path.is_some(),
            None => {
                self.confirm_unchanged()?;
                self.refuse_empty_archive().map_err(|error| self.settled(error).at(&self.file))?;
            }
        }
        Ok(next)
    }

    fn confirm_unchanged(&mut self) -> Result<()> {
        self.members.confirm_unchanged().map_err(|error| error.at(&self.file))
    }

    /// The error as its user should get it. A file that is overwritten while it is read looks damaged.
    fn settled(&mut self, error: Error) -> Error {
        let error = fit(error, &self.query.table.properties);
        let is_the_files = matches!(error.kind, ErrorKind::Damage | ErrorKind::Data);
        if is_the_files { self.confirm_unchanged().err().unwrap_or(error) } else { error }
    }

    fn refuse_empty_archive(&self) -> Result<()> {
        let promises = &self.query.table.options.promises;
        if self.may_be_empty_archive && promises.requires(Promise::Rows) {
            return Err(Breach::new(&NO_ROWS, "it has no members").into());
        }
        Ok(())
    }

    pub fn counts(&self) -> Counts {
        self.finished + self.counts_of_member()
    }

    pub fn counts_of_member(&self) -> Counts {
        match &self.current {
            Current::Open(_, reader) => reader.counts,
            Current::Failed(_, counts) => *counts,
            Current::None | Current::Unopened(_) => Counts::default(),
        }
    }

    /// Settles the first member's layout, and reads no row.
    pub fn open_first_member(&mut self) -> Result<()> {
        self.next_member()?;
        self.unless_failed(Self::open_member)
    }

    /// Opens members until one has a heading that the others must agree with.
    pub(super) fn find_first_member(mut self) -> Result<Option<FirstMember>> {
        let must_agree = self.query.table.formats.own.named_columns().is_some_and(NamedColumns::members_must_agree);
        while must_agree && self.part.first_member.is_none() && self.next_member()?.is_some() {
            self.unless_failed(Self::open_member)?;
        }
        Ok(self.part.first_member)
    }

    fn share(&self) -> Range<u64> {
        self.part.share.clone().unwrap_or(0..u64::MAX)
    }

    fn view(&self) -> Option<View<'_>> {
        if let Current::Open(_, reader) = &self.current { Some(reader.view(&self.batch)) } else { None }
    }

    fn fill_batch(&mut self) -> Result<bool> {
        self.unless_failed(|reader| {
            reader.open_member()?;
            match &mut reader.current {
                Current::Open(_, member) => member.next_batch(&mut reader.members, &mut reader.batch),
                _ => Ok(false),
            }
        })
    }

    fn unless_failed<T>(&mut self, read: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        if let Current::Failed(error, _) = &self.current {
            return Err(error.clone());
        }
        read(self).map_err(|error| {
            let member = match &self.current {
                Current::Unopened(member) | Current::Open(member, _) => member.clone(),
                Current::None | Current::Failed(..) => self.file.clone(),
            };
            let error = self.blame_damage(error, &member);
            let error = self.settled(error).at(&member);
            self.current = Current::Failed(error.clone(), self.counts_of_member());
            error
        })
    }

    fn open_member(&mut self) -> Result<()> {
        let Current::Unopened(member) = &self.current else { return Ok(()) };
        let member = member.clone();
        let share = self.share();
        let before = self.text_before.unwrap_or(0);
        let stretch = Stretch {
            share: share.start.saturating_sub(before)..share.end - before,
            is_stored: matches!(self.part.extent, Extent::Text { .. }),
            starts_outside_quotes: self.part.starts_outside_quotes,
        };
        let buffers = std::mem::take(&mut self.buffers);
        let cut = self.part.extent.cut();
        let bytes = MemberBytes { member: member.clone(), content: &mut self.members, cut, stretch, buffers };
        let mut reader = MemberReader::open(self.query.clone(), bytes)?;
        reader.modified = self.modified;
        if let (Some(path), Some(heading)) = (&member.path, reader.heading()) {
            self.refuse_other_heading(path, heading)?;
        }
        self.current = Current::Open(member, reader.into());
        Ok(())
    }

    /// A control file or a second table in an archive would be read as rows of the first, by position or with NULLs.
    /// Look-alikes: members with their columns in another order, and loose files, whose folder grows with the years.
    fn refuse_other_heading(&mut self, path: &str, heading: Heading) -> Result<()> {
        let first =
            self.part.first_member.get_or_insert_with(|| FirstMember { name: path.into(), heading: heading.clone() });
        let only_in = |one: &Heading, other: &Heading| {
            let columns = one.0.iter().filter(|column| other.0.binary_search(column).is_err());
            let names: Vec<_> = columns.map(|&column| printable(&self.query.table.columns[column].name)).collect();
            (!names.is_empty()).then(|| listed(names.into_iter()))
        };
        let difference = match (only_in(&first.heading, &heading), only_in(&heading, &first.heading)) {
            (None, None) => return Ok(()),
            (Some(_), _) if heading.0.is_empty() => "it has no header that names the table's columns".into(),
            (Some(lacked), None) => format!("its header does not name {lacked}"),
            (Some(lacked), Some(added)) => format!("its header names {added} but not {lacked}"),
            (None, Some(added)) => format!("its header names {added}"),
        };
        let cause = format!("{difference}, unlike the archive's first member, {}", shown(&first.name));
        // The one whose header names more of the columns is likelier to be the table's.
        let likelier = if heading.0.len() > first.heading.0.len() { path } else { &first.name };
        let breach =
            Breach::new(&MEMBERS_DIFFER, cause).offer_each(&PICK_MEMBER, [[shown(likelier), glob_of(likelier)]]);
        Err(breach.offer(&ANY_HEADER).into())
    }

    /// Corrupt packed data comes out as nonsense before its checksum gives it away.
    fn blame_damage(&mut self, error: Error, member: &Member) -> Error {
        if error.kind != ErrorKind::Data || member.layers.is_empty() {
            return error;
        }
        match io::copy(&mut ContentReader(&mut self.members).take(DAMAGE_SEARCH), &mut io::sink()) {
            Ok(_) => error,
            Err(deeper) => deeper.into(),
        }
    }
}
