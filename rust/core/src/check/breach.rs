//! A check that has failed, while its cures are gathered.

use super::cures::{Cure, DROP_PROMISE, Edit};
use super::list::{Check, Severity};
use crate::advice::{Advice, Change, Offer};
use crate::error::Error;

pub struct Breach {
    pub check: &'static Check,
    cause: String,
    advice: Advice,
}

impl Breach {
    /// `cause` has no full stop at its end.
    pub fn new(check: &'static Check, cause: impl Into<String>) -> Self {
        let advice = Advice { check: check.name, column: None, offers: Vec::new(), otherwise: check.otherwise.into() };
        Self { check, cause: cause.into(), advice }
    }

    pub fn cause(&self) -> &str {
        &self.cause
    }

    /// The same with other words for its cause.
    pub fn reworded(self, cause: impl FnOnce(&str) -> String) -> Self {
        Self { cause: cause(&self.cause), ..self }
    }

    pub fn in_column(mut self, name: &str) -> Self {
        self.advice.column = Some(name.into());
        self
    }

    /// Adds a sentence that no setting can stand for.
    pub fn remark(mut self, sentence: &str) -> Self {
        self.advice.otherwise = format!("{} {sentence}", self.advice.otherwise);
        self
    }

    /// Offers a cure whose values are all its own.
    pub fn offer(self, cure: &'static Cure) -> Self {
        self.offer_with(cure, &[])
    }

    pub fn offer_if(self, fits: bool, cure: &'static Cure) -> Self {
        if fits { self.offer(cure) } else { self }
    }

    /// Offers a cure once for each piece of evidence, which fills its gaps in their order.
    pub fn offer_each<const GAPS: usize>(
        self,
        cure: &'static Cure,
        evidence: impl IntoIterator<Item = [String; GAPS]>,
    ) -> Self {
        evidence.into_iter().fold(self, |breach, found| breach.offer_with(cure, &found))
    }

    /// Offers one cure for several columns at once, each with its value.
    pub fn offer_for_columns(self, cure: &'static Cure, values: &[(String, String)]) -> Self {
        let of_column = |(column, value): &(String, String)| changes(cure, column, &mut [value].into_iter());
        let changes: Vec<_> = values.iter().flat_map(of_column).collect();
        if changes.is_empty() { self } else { self.push(cure, cure.when.into(), changes) }
    }

    fn offer_with(self, cure: &'static Cure, found: &[String]) -> Self {
        let mut found = found.iter();
        let when = match cure.when.split_once("{}") {
            Some((before, after)) => [before, found.next().expect("evidence for each gap"), after].concat(),
            None => cure.when.into(),
        };
        let changes = changes(cure, "", &mut found);
        self.push(cure, when, changes)
    }

    fn push(mut self, cure: &'static Cure, when: String, changes: Vec<Change>) -> Self {
        debug_assert!(self.check.may_offer(cure), "{:?} does not list {}", self.check, cure.name);
        self.advice.offers.push(Offer { cure: cure.name, when, changes });
        self
    }

    /// As a note, which asks nobody to drop a promise that was never made.
    pub(super) fn into_note(self) -> Error {
        let mut error = Error::data(self.cause);
        error.advice = Some(self.advice.into());
        error
    }
}

fn changes<'a>(cure: &Cure, column: &str, found: &mut impl Iterator<Item = &'a String>) -> Vec<Change> {
    let mut value = || found.next().expect("evidence for each gap").clone();
    let change = |edit: &Edit| match edit {
        Edit::SetTo(key, own) => Change::Set(key.name_for(column), (*own).into()),
        Edit::Set(key) => Change::Set(key.name_for(column), value()),
        Edit::AddTo(key) => Change::Add(key.name_for(column), value()),
        Edit::RemoveFrom(key) => Change::Remove(key.name_for(column), value()),
        Edit::Unset(key) => Change::Unset(key.name_for(column)),
        Edit::Retype => Change::Retype(value()),
    };
    cure.edits.iter().map(change).collect()
}

impl From<Breach> for Error {
    fn from(breach: Breach) -> Self {
        match breach.check.severity {
            Severity::Promise(promise) => breach
                .reworded(|cause| format!("{cause}, against the promise {}", promise.word()))
                .offer_each(&DROP_PROMISE, [[promise.word().into()]])
                .into_note(),
            _ => breach.into_note(),
        }
    }
}
