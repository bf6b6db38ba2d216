//! Members whose first bytes can be read twice, and whose bytes can be counted and hashed as they pass.

use decant_core::budget::Account;
use decant_core::error::Result;
use decant_core::wrapping::{Content, FileMembers, Members, Next};
use sha2::{Digest, Sha256};
use std::io::{Cursor, Read};

pub struct Tap {
    members: FileMembers,
    again: Cursor<Vec<u8>>,
    hasher: Option<Sha256>,
    /// Of the current member so far.
    pub bytes: u64,
}

impl Tap {
    pub fn new(members: FileMembers) -> Self {
        Self { members, again: Cursor::default(), hasher: None, bytes: 0 }
    }

    pub fn hashing(members: FileMembers) -> Self {
        Self { hasher: Some(Sha256::new()), ..Self::new(members) }
    }

    pub fn give_again(&mut self, bytes: Vec<u8>) {
        self.again = Cursor::new(bytes);
    }

    /// Of the current member so far.
    pub fn sha256(&self) -> Option<String> {
        Some(self.hasher.clone()?.finalize().iter().map(|byte| format!("{byte:02x}")).collect())
    }
}

impl Content for Tap {
    fn read(&mut self, out: &mut [u8]) -> Result<usize> {
        if let count @ 1.. = self.again.read(out)? {
            return Ok(count);
        }
        let count = self.members.read(out)?;
        self.hasher.iter_mut().for_each(|hasher| hasher.update(&out[..count]));
        self.bytes += count as u64;
        Ok(count)
    }

    fn account(&self) -> Account {
        self.members.account()
    }
}

impl Members for Tap {
    fn confirm_unchanged(&mut self) -> Result<()> {
        self.members.confirm_unchanged()
    }

    fn advance(&mut self) -> Result<Option<Next>> {
        self.again = Cursor::default();
        self.hasher.iter_mut().for_each(Digest::reset);
        self.bytes = 0;
        self.members.advance()
    }
}
