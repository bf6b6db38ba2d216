//! What a table can require of each delivery with `decant.require`, beyond being readable.

use crate::error::{Error, Result};
use crate::property::Properties;
use crate::property::catalog::{Promise, REQUIRE};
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
        std::mem::take(&mut *self.0.lock().unwrap_or_else(PoisonError::into_inner)).into_values().collect()
    }
}

#[derive(Clone, Default)]
pub struct Promises {
    required: Vec<Promise>,
    notes: Option<Notes>,
}

impl Promises {
    pub fn new(properties: &Properties, notes: Option<Notes>) -> Result<Self> {
        Ok(Self { required: properties.get(&REQUIRE)?, notes })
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

pub fn cure(promise: Promise) -> String {
    let word = REQUIRE.kind.0.iter().find(|(_, listed)| *listed == promise).map_or("", |(word, _)| word);
    format!("If that is as it should be, take {word} out of decant.require")
}
