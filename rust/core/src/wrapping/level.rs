//! Where the walk stands in a file, and whom it tells of the members that it finds.

use super::member::Member;
use super::options::{Unwrapping, Verdict};
use super::row::{Action, Wrapping};
use crate::error::Result;
use std::io::Read;
use std::ops::Range;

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
pub struct Level {
    pub member: Member,
    /// The name in the innermost archive, or the file's own outside any, less the suffixes of its filters.
    pub name: String,
    pub verdict: Verdict,
    /// It is, or lies in, an entry whose name has come before.
    pub is_repeat: bool,
    /// What is left for a dictionary here. Each enclosing one is taken to use half of what it may.
    pub memory: u64,
    /// What the enclosing spools have left of the disk space.
    pub spool: u64,
}

/// Which of an archive's entries are read.
pub enum Scope {
    All,
    /// Those that start in this range of the file.
    Range(Range<u64>),
    /// Those from this offset on, which no planner has compared with the earlier ones.
    Unlisted(u64),
}

impl Level {
    pub fn outermost(path: &str, options: &Unwrapping) -> Self {
        Self {
            member: Member::of_file(path),
            name: path.into(),
            verdict: Verdict::Selected,
            is_repeat: false,
            memory: options.limits.memory,
            spool: options.limits.spool,
        }
    }

    pub fn enter(&self, wrapping: &'static Wrapping, has_dictionary: bool, options: &Unwrapping) -> Result<Self> {
        let mut inside = self.clone();
        inside.member.layers.push(wrapping.name);
        options.limits.check_depth(inside.member.layers.len())?;
        if has_dictionary {
            inside.memory /= 2;
        }
        // The name has explained this layer, and must not be taken for a hint at the next.
        let name = inside.name.to_ascii_lowercase();
        if matches!(wrapping.action, Action::Filter(_))
            && let Some(stem) = wrapping.suffixes.iter().find_map(|suffix| name.strip_suffix(suffix))
        {
            // `a.tgz` is short for `a.tar.gz`.
            inside.name.replace_range(stem.len().., if name[stem.len()..].starts_with(".t") { ".tar" } else { "" });
        }
        Ok(inside)
    }
}
