//! What a table requires of each delivery with `decant.require`, and the notes on what it does not.

use super::breach::Breach;
use super::list::{Check, Severity};
use crate::error::{Error, Result};
use crate::property::catalog::{Promise, REQUIRE};
use crate::property::{Origin, Properties};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

/// The first breach of each check that does not fail the query.
#[derive(Clone, Default)]
pub struct Notes(Arc<Mutex<Vec<(&'static Check, Error)>>>);

impl Notes {
    fn lock(&self) -> MutexGuard<'_, Vec<(&'static Check, Error)>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn has(&self, promise: Promise) -> bool {
        self.lock().iter().any(|(check, _)| check.severity == Severity::Promise(promise))
    }

    pub fn take(&self) -> Vec<Error> {
        let mut notes: Vec<_> = self.lock().drain(..).map(|(_, note)| note).collect();
        // One header can break two promises.
        notes.dedup_by(|one, other| one.cause() == other.cause());
        notes
    }
}

#[derive(Clone, Default)]
pub struct Promises {
    required: Vec<Promise>,
    notes: Option<Notes>,
}

impl Promises {
    pub fn new(properties: &Properties, notes: Option<Notes>) -> Result<Self> {
        let format = properties.format;
        let (required, unkept): (Vec<_>, Vec<_>) =
            properties.get(&REQUIRE)?.into_iter().partition(|promise| promise.is_kept_by(format));
        match unkept.first() {
            Some(&promise) if properties.origin(&REQUIRE.key, "") == Some(Origin::Table) => {
                let why = format!("{} cannot keep the promise {}. Take it out", format.description(), promise.word());
                Err(properties.refuse(&REQUIRE.key, why))
            }
            _ => Ok(Self { required, notes }),
        }
    }

    pub fn requires(&self, promise: Promise) -> bool {
        self.required.contains(&promise)
    }

    /// Whether a breach is worth looking for.
    pub fn watches(&self, promise: Promise) -> bool {
        self.notes.is_some() || self.requires(promise)
    }

    /// Whether a breach of this check ends the query, or at least the row.
    pub fn enforce(&self, check: &Check) -> bool {
        match check.severity {
            Severity::BadRow | Severity::Refusal => true,
            Severity::Promise(promise) => self.requires(promise),
            Severity::Note => false,
        }
    }

    /// Fails, makes a note or does nothing, as the check's severity says.
    pub fn report(&self, check: &'static Check, describe: impl FnOnce(&'static Check) -> Breach) -> Result<()> {
        if self.enforce(check) {
            return Err(describe(check).into());
        }
        if let Some(mut notes) = self.notes.as_ref().map(Notes::lock)
            && notes.iter().all(|(noted, _)| *noted != check)
        {
            notes.push((check, describe(check).into_note()));
        }
        Ok(())
    }
}
