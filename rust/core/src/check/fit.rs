//! Fits an error's cures to the table that has failed, so that each can be pasted as it stands.

use crate::advice::{Change, Offer};
use crate::error::Error;
use crate::property::catalog::{COLUMN_FORMAT, COLUMN_NULL_VALUES, DATE_FORMAT, GROUP_MARK, NULL_VALUES};
use crate::property::{Key, Origin, Properties, same_characters};

/// A column's own setting hides the table's, so that changing the table's would cure nothing.
static HIDDEN_BY: [(&Key, &Key); 2] =
    [(&NULL_VALUES.key, &COLUMN_NULL_VALUES.key), (&DATE_FORMAT.key, &COLUMN_FORMAT.key)];

/// Drops the cures that are in force, and those that the table would refuse. The others get the table's own name for
/// each key, and keep what its lists hold.
pub fn fit(mut error: Error, properties: &Properties) -> Error {
    if let Some(advice) = &mut error.advice {
        let table = Fitting { properties, column: advice.column.as_deref().unwrap_or_default() };
        advice.offers = advice.offers.iter().filter_map(|offer| table.offer(offer)).collect();
    }
    error
}

struct Fitting<'a> {
    properties: &'a Properties,
    column: &'a str,
}

enum Fitted {
    Needed(Change),
    InForce,
    Impossible,
}

impl Fitting<'_> {
    fn offer(&self, offer: &Offer) -> Option<Offer> {
        let mut changes = Vec::new();
        for change in &offer.changes {
            match self.change(change) {
                Fitted::Needed(change) => changes.push(change),
                Fitted::InForce => {}
                Fitted::Impossible => return None,
            }
        }
        (!changes.is_empty()).then(|| Offer { changes, ..offer.clone() })
    }

    fn change(&self, change: &Change) -> Fitted {
        match change {
            Change::Set(name, value) => self.set(name, value),
            Change::Add(name, item) => self.add(&self.deciding(name), item),
            Change::Remove(name, item) => {
                let others = self.items(name).filter(|other| !other.eq_ignore_ascii_case(item));
                self.set(name, &others.collect::<Vec<_>>().join(","))
            }
            Change::Unset(name) => match self.properties.origin_of(name) {
                Some(Origin::Table) => Fitted::Needed(change.clone()),
                Some(Origin::Site | Origin::Dialect) => Fitted::Impossible,
                None => Fitted::InForce,
            },
            Change::Retype(_) => Fitted::Needed(change.clone()),
        }
    }

    fn set(&self, name: &str, value: &str) -> Fitted {
        let in_force = self.properties.text_of(name).or((name == GROUP_MARK.key.name).then_some(""));
        match self.properties.spelling_for(name) {
            _ if in_force.is_some_and(|given| same_characters(given, value)) => Fitted::InForce,
            Some(spelling) => Fitted::Needed(Change::Set(spelling, value.into())),
            None => Fitted::Impossible,
        }
    }

    fn add(&self, name: &str, item: &str) -> Fitted {
        let is_pattern = name.ends_with(".format");
        let item = if is_pattern { item.into() } else { item.replace(',', "\\,") };
        match self.properties.text_of(name).filter(|list| !list.trim().is_empty()) {
            None => self.set(name, &item),
            Some(_) if item.is_empty() || self.items(name).any(|other| same_characters(other, &item)) => {
                Fitted::InForce
            }
            Some(list) => self.set(name, &[list, if is_pattern { " | " } else { "," }, &item].concat()),
        }
    }

    fn items(&self, name: &str) -> impl Iterator<Item = &str> {
        self.properties.text_of(name).unwrap_or_default().split([',', '|']).map(str::trim)
    }

    /// The key that decides this setting for the column.
    fn deciding(&self, name: &str) -> String {
        let own = HIDDEN_BY.iter().find(|(shared, _)| shared.name == name).map(|(_, own)| own.name_for(self.column));
        own.filter(|own| self.properties.text_of(own).is_some()).unwrap_or(name.into())
    }
}
