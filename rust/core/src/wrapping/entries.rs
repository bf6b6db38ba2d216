//! The walk's visit to one archive or workbook: which of its entries are wanted, and what becomes of them.

use super::input::Lookahead;
use super::kinds::workbook::area::Area;
use super::kinds::{volume, zip};
use super::level::{Level, Receiver, Scope};
use super::matches::Matches;
use super::member::{Form, Member};
use super::meter::Meter;
use super::options::{Purpose, SheetRange, Unwrapping, Verdict};
use super::roll_call::{self, RollCall};
use super::row::{Allowance, Entry, Sheet, Visitor};
use crate::error::{Error, ErrorKind, Result};
use std::io::{self, Read};

/// Members with these suffixes are surely no archives.
const LEAF_SUFFIXES: &str = "csv tsv psv txt md log json xml html pdf doc docx png jpg jpeg md5 sha256";

/// What the visit asks of the walk around it.
pub trait Recursion {
    fn options(&self) -> &Unwrapping;

    fn meter(&self) -> &Meter<'_>;

    fn matches(&self) -> &Matches;

    /// What a layer may use, given the memory that those around it have left.
    fn allowance(&self, memory: u64) -> Allowance<'_>;

    /// Unwraps whatever `input` holds.
    fn unwrap(&self, input: &mut dyn Read, level: &Level, receiver: &mut dyn Receiver) -> Result<()>;

    /// Hands an innermost member to the receiver, if it is wanted.
    fn deliver(&self, bytes: &mut dyn Read, level: &Level, receiver: &mut dyn Receiver) -> Result<()> {
        if !self.matches().note(level) || !receiver.wants(&level.member)? {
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
        if self.matches().note(level) { Err(error) } else { Ok(()) }
    }
}

/// Whether neither the table's globs nor the query want a member whose name says that it is no archive.
fn is_unwanted_leaf(level: &Level, receiver: &mut dyn Receiver) -> Result<bool> {
    let suffix = level.name.rsplit_once('.').map_or("", |(_, suffix)| suffix);
    let is_leaf = LEAF_SUFFIXES.split(' ').any(|leaf| leaf.eq_ignore_ascii_case(suffix));
    Ok(is_leaf && (level.verdict == Verdict::Unmatched || !receiver.wants(&level.member)?))
}

pub struct Entries<'w> {
    walk: &'w dyn Recursion,
    outside: &'w Level,
    inside: Level,
    receiver: &'w mut dyn Receiver,
    roll_call: RollCall,
    /// The entry whose bytes we have asked for and not had yet.
    wanted: Option<Level>,
    /// Of the current sheet. `None` while nobody has said what the table's name for it covers.
    area: Option<Area>,
}

impl<'w> Entries<'w> {
    pub fn new(walk: &'w dyn Recursion, outside: &'w Level, inside: Level, receiver: &'w mut dyn Receiver) -> Self {
        let area = if let SheetRange::Cells(area) = walk.options().range { Some(area) } else { None };
        Self { walk, outside, inside, receiver, roll_call: RollCall::default(), wanted: None, area }
    }

    fn level_of(&self, name: &str, judge: impl FnOnce(&Unwrapping, &str) -> Verdict) -> Level {
        let path = self.inside.member.path.as_ref().map_or_else(|| name.into(), |outer| format!("{outer}!{name}"));
        Level {
            verdict: judge(self.walk.options(), &path),
            member: Member {
                file: self.inside.member.file.clone(),
                path: Some(path),
                layers: self.inside.member.layers.clone(),
                form: self.inside.member.form,
            },
            name: name.into(),
            ..self.inside
        }
    }

    fn is_zip(&self) -> bool {
        self.inside.member.layers.last() == Some(&zip::ZIP.name)
    }

    pub fn call_roll(&mut self, entry: &Entry) -> Result<Level> {
        let mut level = self.level_of(&entry.name, |options, path| options.judge(path, entry));
        if self.walk.options().purpose == Purpose::Rows {
            level.is_repeat |=
                !self.roll_call.is_new(entry, level.verdict, &self.walk.allowance(self.outside.memory))?;
        }
        Ok(level)
    }

    fn check_hard_link(&self, link: &Level, target: &str) -> Result<()> {
        let entry = Entry { name: target.into(), ..Entry::default() };
        let target_verdict = self.level_of(target, |options, path| options.judge(path, &entry)).verdict;
        let has_its_bytes = self.walk.options().purpose == Purpose::Bytes && target_verdict == Verdict::Selected;
        if link.verdict == Verdict::Selected && !has_its_bytes {
            return Err(roll_call::hard_link(target).at(&link.member));
        }
        Ok(())
    }

    /// Without its password we cannot look inside an entry for members that match, so its name must decide.
    fn is_locked_leaf(&mut self, entry: &Entry, level: &Level) -> Result<bool> {
        Ok(entry.is_encrypted && self.walk.options().password.is_none() && is_unwanted_leaf(level, self.receiver)?)
    }

    pub fn finish(self, outcome: Result<()>, scope: &Scope) -> Result<()> {
        match (outcome, &self.wanted) {
            (Err(error), _) if error.kind == ErrorKind::Damage && volume::is_named_first(&self.outside.name) => {
                Err(volume::refusal())
            }
            (Err(error), Some(level)) => Err(error.at(&level.member)),
            // With globs, it is enough that one must match.
            (Ok(()), _) if matches!(scope, Scope::All) && self.walk.options().members.is_none() => {
                self.roll_call.refuse_only_skipped_bytes()
            }
            (outcome, _) => outcome,
        }
    }
}

impl Visitor for Entries<'_> {
    fn wants(&mut self, entry: &Entry) -> Result<bool> {
        self.walk.meter().count_member(&self.inside)?;
        let level = self.call_roll(entry)?;
        self.wanted = None;
        if level.verdict == Verdict::NeverData {
            self.receiver.skipped(&level.member)?;
        } else if let Some(target) = &entry.link_target {
            self.check_hard_link(&level, target)?;
        } else if self.is_locked_leaf(entry, &level)? {
            self.walk.matches().note(&level);
        } else {
            self.wanted = Some(level);
        }
        Ok(self.wanted.is_some())
    }

    fn take(&mut self, bytes: &mut dyn Read) -> Result<()> {
        let Some(level) = &self.wanted else { return Ok(()) };
        let matched_before = self.walk.matches().count();
        let mut input = Lookahead::new(self.walk.meter().metered(bytes, &self.inside));
        match input.peek(1).map_err(Error::from) {
            // We look only to see whether it is an archive under a false name. In a zip, its damage is its own.
            Err(error)
                if error.kind == ErrorKind::Damage && self.is_zip() && is_unwanted_leaf(level, self.receiver)? =>
            {
                self.walk.matches().note(level);
            }
            Err(error) => return Err(error),
            Ok(_) => self.walk.unwrap(&mut input, level, self.receiver)?,
        }
        // An inner archive that a glob names must hold a match too.
        if level.verdict == Verdict::Selected {
            self.walk.matches().refuse_none_since(matched_before, self.walk.options())?;
        }
        self.wanted = None;
        Ok(())
    }

    fn drain(&mut self, bytes: &mut dyn Read) -> Result<()> {
        io::copy(&mut self.walk.meter().metered(bytes, &self.inside), &mut io::sink())?;
        Ok(())
    }

    fn is_document(&mut self, what: &str) -> Result<()> {
        self.walk.refuse_document(what, None, self.outside)
    }

    fn refuse(&mut self, error: Error) -> Result<()> {
        self.walk.refuse_if_selected(error, self.outside)
    }

    fn wants_workbook(&mut self) -> Result<bool> {
        let options = self.walk.options();
        if !options.reads_workbooks || options.purpose == Purpose::Bytes {
            return self.is_document("a workbook").map(|()| false);
        }
        self.inside.member.layers.pop();
        self.inside.member.layers.push("workbook");
        Ok(true)
    }

    fn range_name(&self) -> Option<String> {
        if let SheetRange::Name(name) = &self.walk.options().range { Some(name.clone()) } else { None }
    }

    fn name_covers(&mut self, first: (u32, u32), last: (u32, u32)) {
        self.area = Some(Area { first, last });
    }

    fn wants_sheet(&mut self, sheet: &Sheet) -> Result<bool> {
        self.walk.meter().count_member(&self.inside)?;
        let corner = self.area.map_or((0, 0), |area| area.first);
        self.inside.member.form = Form::Cells { counts_from_1904: sheet.counts_from_1904, corner };
        let level = self.level_of(&sheet.name, |options, path| options.judge_sheet(path, sheet));
        let is_picked_whole = self.outside.member.path.is_some() && self.outside.verdict == Verdict::Selected;
        match level.verdict {
            Verdict::NeverData => self.receiver.skipped(&level.member)?,
            Verdict::Unmatched if !is_picked_whole => drop(self.walk.matches().note(&level)),
            _ => self.wanted = Some(Level { verdict: Verdict::Selected, ..level }),
        }
        Ok(self.wanted.is_some())
    }

    fn take_sheet(&mut self, cells: &mut dyn Read) -> Result<()> {
        let Some(level) = &self.wanted else { return Ok(()) };
        let area = self.area.ok_or_else(|| {
            Error::data("Decant finds defined names only in xlsx. Give decant.range as cells, such as B4:H203")
        })?;
        let mut cells = Lookahead::new(area.of(Lookahead::new(self.walk.meter().metered(cells, &self.inside))));
        // New workbooks come with empty sheets, which are not even members without rows.
        if cells.peek(1)?.is_empty() {
            self.walk.matches().note(level);
        } else {
            self.walk.deliver(&mut cells, level, self.receiver)?;
        }
        self.wanted = None;
        Ok(())
    }
}
