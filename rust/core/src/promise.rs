//! What a table can require of each delivery with `decant.require`, beyond being readable.

use crate::error::{Error, Result};
use crate::property::catalog::{Promise, REQUIRE};
use crate::property::{Origin, Properties};
use std::collections::BTreeMap;
use std::sync::{Arc, Mutex, PoisonError};

/// For `check`: the first breach of each promise that the table does not require.
#[derive(Clone, Default)]
pub struct Notes(Arc<Mutex<BTreeMap<Promise, String>>>);

impl Notes {
    pub fn has(&self, promise: Promise) -> bool {
        self.0.lock().unwrap_or_else(PoisonError::into_inner).contains_key(&promise)
    }

    pub fn take(&self) -> Vec<String> {
        let notes = std::mem::take(&mut *self.0.lock().unwrap_or_else(PoisonError::into_inner));
        let mut notes: Vec<_> = notes.into_values().collect();
        // One header can break two promises.
        notes.dedup();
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
                let why = format!("{} cannot keep the promise {}. Take it out", format.description(), word(promise));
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

    /// Fails if the promise is required.
    pub fn broken(&self, promise: Promise, how: impl FnOnce() -> String) -> Result<()> {
        if self.requires(promise) {
            return Err(Error::data(format!("{}. {}", how(), cure(promise))));
        }
        if let Some(Notes(notes)) = &self.notes {
            notes.lock().unwrap_or_else(PoisonError::into_inner).entry(promise).or_insert_with(how);
        }
        Ok(())
    }
}

fn word(promise: Promise) -> &'static str {
    REQUIRE.kind.0.iter().find(|(_, listed)| *listed == promise).map_or("", |(word, _)| word)
}

pub fn cure(promise: Promise) -> String {
    format!("If that is as it should be, take {} out of decant.require", word(promise))
}
