//! Counts the members that `decant.members` picks. A glob with a typing error would otherwise give an empty table.

use super::level::Level;
use super::options::{Unwrapping, Verdict};
use crate::check::Breach;
use crate::check::list::NO_MEMBER_MATCHES;
use crate::error::{Result, shown};
use std::cell::{Cell, RefCell};

const NAMES_LISTED: usize = 5;

#[derive(Default)]
pub struct Matches {
    count: Cell<u64>,
    first_unmatched: RefCell<Vec<String>>,
}

impl Matches {
    pub fn count(&self) -> u64 {
        self.count.get()
    }

    /// Notes an innermost member as matched or not, and tells which.
    pub fn note(&self, level: &Level) -> bool {
        let mut first_unmatched = self.first_unmatched.borrow_mut();
        if level.verdict == Verdict::Selected {
            self.count.update(|count| count + 1);
        } else if first_unmatched.len() < NAMES_LISTED {
            first_unmatched.push(shown(level.member.path.as_deref().unwrap_or_default()));
        }
        level.verdict == Verdict::Selected
    }

    pub fn refuse_none_since(&self, count_before: u64, options: &Unwrapping) -> Result<()> {
        let Some(selection) = options.members.as_ref().filter(|_| self.count() == count_before) else { return Ok(()) };
        let names = self.first_unmatched.borrow().join(", ");
        let holds = if names.is_empty() { "It holds no files".into() } else { format!("Its members include {names}") };
        let cause = format!("decant.members {} matches nothing in this archive. {holds}", shown(&selection.text));
        Err(Breach::new(&NO_MEMBER_MATCHES, cause).into())
    }
}
