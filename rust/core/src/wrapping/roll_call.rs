//! Checks an archive's entries against each other, for rows that would come twice or not at all.

use super::never_data::is_by_product;
use super::options::Verdict;
use super::row::{Allowance, Entry};
use super::select::glob_of;
use crate::budget::Reservation;
use crate::check::Breach;
use crate::check::cures::PICK_MEMBER;
use crate::check::list::{HARD_LINK, NAME_TWICE, ONLY_SKIPPED_BYTES};
use crate::error::{Error, Result, shown};
use std::collections::HashSet;
use std::hash::{BuildHasher, RandomState};

/// What a name's digest takes in a set that has just doubled.
const BYTES_FOR_A_NAME: u64 = 64;

#[derive(Default)]
pub struct RollCall {
    /// A name can be a megabyte long, so only its digest is kept.
    digests: HashSet<[u64; 2]>,
    hashers: [RandomState; 2],
    memory: Reservation,
    has_visible_bytes: bool,
    /// Of the entries with bytes that are never data, the first by-product and the first other one.
    first_by_product: Option<String>,
    first_doubtful: Option<String>,
}

impl RollCall {
    /// Notes an entry. False if its name has come before.
    pub fn is_new(&mut self, entry: &Entry, verdict: Verdict, allowance: &Allowance) -> Result<bool> {
        if verdict == Verdict::NeverData {
            if entry.size > 0 {
                let first =
                    if is_by_product(&entry.name) { &mut self.first_by_product } else { &mut self.first_doubtful };
                first.get_or_insert_with(|| entry.name.clone());
            }
            return Ok(true);
        }
        self.has_visible_bytes |= entry.size > 0;
        allowance.grow(&mut self.memory, self.digests.len() as u64 * BYTES_FOR_A_NAME, "archive's list of names")?;
        let name = entry.name.trim_start_matches("./");
        Ok(self.digests.insert(self.hashers.each_ref().map(|hasher| hasher.hash_one(name))))
    }

    /// A zip of `.export/` or of `license.txt` would be an empty table. Look-alike: an empty `a.csv` with its checksum.
    pub fn refuse_only_skipped_bytes(&self) -> Result<()> {
        match self.first_doubtful.as_ref().or(self.first_by_product.as_ref().filter(|_| self.digests.is_empty())) {
            Some(name) if !self.has_visible_bytes => {
                let cause =
                    format!("it holds bytes only under names that are taken for no data, such as {}", shown(name));
                Err(Breach::new(&ONLY_SKIPPED_BYTES, cause)
                    .offer_each(&PICK_MEMBER, [[shown(name), glob_of(name)]])
                    .into())
            }
            _ => Ok(()),
        }
    }
}

/// `tar -u` appends a file's new version and keeps the old one. Which of them was meant, nobody can tell.
pub fn name_occurs_twice() -> Error {
    Breach::new(&NAME_TWICE, "its name occurs twice in the archive, as after tar -u, so its rows could come twice")
        .into()
}

/// To its sender a hard link is a file like any other, but the archive has its bytes only under the other name.
pub fn hard_link(target: &str) -> Error {
    let breach = Breach::new(&HARD_LINK, format!("it is a hard link to {}", shown(target)));
    breach.offer_each(&PICK_MEMBER, [[shown(target), glob_of(target)]]).into()
}
