//! All that unwrapping needs to know, and the one place that decides which members are read.

use super::kinds::workbook::area::Area;
use super::limits::Limits;
use super::member::base_name;
use super::never_data::{is_never_data, is_system_litter, without_doubtful_separators};
use super::row::{Entry, Sheet};
use super::select::Selection;
use crate::charset::{Charset, NameCharset};
use crate::error::Result;
use crate::property::Properties;
use crate::property::catalog::{FILES, MEMBERS, RANGE};
use std::path::PathBuf;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Purpose {
    /// Whatever would make false rows is left out or refused.
    Rows,
    /// The members' bytes as they are, for a person to look at.
    Bytes,
}

/// It has no `Debug`, because it holds the password.
#[derive(Clone)]
pub struct Unwrapping {
    files: Option<Selection>,
    pub members: Option<Selection>,
    /// Otherwise they are refused, as other documents are.
    pub reads_workbooks: bool,
    /// Whether those that are HTML or XML count as workbooks. Otherwise they are text.
    pub reads_markup: bool,
    pub(super) range: SheetRange,
    pub limits: Limits,
    pub purpose: Purpose,
    /// Files that the user has asked for by their paths, and that are read whatever they are called.
    pub named_files: Vec<String>,
    pub password: Option<String>,
    pub spool_folder: PathBuf,
    pub(super) name_charset: Option<NameCharset>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Verdict {
    Selected,
    /// No glob matches it, but it may be an archive with members that one does.
    Unmatched,
    NeverData,
}

#[derive(Clone)]
pub(super) enum SheetRange {
    Cells(Area),
    Name(String),
}

impl SheetRange {
    fn new(properties: &Properties) -> Result<Self> {
        let Some(text) = properties.given(&RANGE)? else { return Ok(Self::Cells(Area::ALL)) };
        match Area::parse(&text) {
            Some(area) => Ok(Self::Cells(area)),
            None if !text.trim().is_empty() && !text.contains([':', '!']) => Ok(Self::Name(text.trim().into())),
            None => {
                let why =
                    "give two corners, such as B4:H203 or B4:H, or a defined name. Pick the sheet with decant.members";
                Err(properties.refuse(&RANGE.key, why))
            }
        }
    }
}

impl Unwrapping {
    pub fn new(properties: &Properties, charset: &Charset) -> Result<Self> {
        let members = properties.given(&MEMBERS)?.map(|globs| Selection::new(&globs)).transpose();
        let files = properties.given(&FILES)?.map(|globs| Selection::new(&globs)).transpose();
        Ok(Self {
            files: files.map_err(|why| properties.refuse(&FILES.key, why))?,
            reads_workbooks: false,
            reads_markup: false,
            members: members.map_err(|why| properties.refuse(&MEMBERS.key, why))?,
            range: SheetRange::new(properties)?,
            limits: Limits::new(properties)?,
            purpose: Purpose::Rows,
            named_files: Vec::new(),
            password: None,
            spool_folder: std::env::temp_dir(),
            name_charset: NameCharset::of(charset),
        })
    }

    pub(super) fn takes_markup(&self) -> bool {
        self.reads_markup && self.purpose == Purpose::Rows
    }

    pub fn pick_any_file(&mut self) {
        self.files = None;
    }

    /// Only a file's own name counts: the folders above a table are its owner's business.
    pub fn skips_file(&self, path: &str) -> bool {
        let name = base_name(path);
        let original = &without_copy_number(name);
        let any_glob = |fits: fn(&Selection, &str, &str) -> bool| {
            self.files.as_ref().map(|globs| fits(globs, name, name) || fits(globs, original, original))
        };
        let is_asked_for =
            self.named_files.iter().any(|named| named == path) || any_glob(Selection::names) == Some(true);
        self.is_left_out(original) && !is_asked_for || any_glob(Selection::matches) == Some(false)
    }

    /// `path` is the entry's path through every archive.
    pub(super) fn judge(&self, path: &str, entry: &Entry) -> Verdict {
        let name = if entry.is_name_guessed { &without_doubtful_separators(&entry.name) } else { &entry.name };
        self.verdict(path, &entry.name, self.is_left_out(name))
    }

    /// The names that are never data are those of files: `License` or `.NET` is a sheet like any other.
    pub(super) fn judge_sheet(&self, path: &str, sheet: &Sheet) -> Verdict {
        // Spaces around the name cannot be seen on its tab, and a glob cannot have them.
        let name = sheet.name.trim();
        let outer = path.strip_suffix(&sheet.name).unwrap_or_default();
        self.verdict(&[outer, name].concat(), name, sheet.is_hidden)
    }

    fn verdict(&self, path: &str, name: &str, is_left_out: bool) -> Verdict {
        if is_left_out && !self.names(path, name) {
            Verdict::NeverData
        } else if self.members.as_ref().is_none_or(|globs| globs.matches(path, name)) {
            Verdict::Selected
        } else {
            Verdict::Unmatched
        }
    }

    /// Whether a glob spells the member out.
    fn names(&self, path: &str, name: &str) -> bool {
        self.members.as_ref().is_some_and(|globs| globs.names(path, name))
    }

    /// Whether a member of an outermost archive would be read.
    pub fn selects(&self, name: &str) -> bool {
        self.verdict(name, name, self.is_left_out(name)) == Verdict::Selected
    }

    fn is_left_out(&self, name: &str) -> bool {
        match self.purpose {
            Purpose::Rows => is_never_data(name),
            Purpose::Bytes => is_system_litter(name),
        }
    }
}

/// Where a name is taken, Hive makes `a.csv_copy_1.gz` of `a.csv.gz`. That file is still what its first name says.
fn without_copy_number(name: &str) -> String {
    let (mut stem, extension) = name.split_at(name.rfind('.').unwrap_or(name.len()));
    while let Some((original, number)) = stem.rsplit_once("_copy_")
        && number.parse::<u32>().is_ok()
    {
        stem = original;
    }
    [stem, extension].concat()
}
