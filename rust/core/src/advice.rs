//! What an error tells its user to do, as data. `check` says which advice there is.

use crate::sql;
use std::fmt;

#[derive(Clone, Debug)]
pub struct Advice {
    /// The name of the check that has failed.
    pub check: &'static str,
    /// The column that it is about, if it is about one.
    pub column: Option<String>,
    /// The likeliest first.
    pub offers: Vec<Offer>,
    /// What no setting can do, in whole sentences.
    pub otherwise: String,
}

/// A cure, with the values that fit this file.
#[derive(Clone, Debug)]
pub struct Offer {
    pub cure: &'static str,
    /// What must be true of the file for the cure to be the right one.
    pub when: String,
    pub changes: Vec<Change>,
}

/// A change to a table. Those of properties have a key first.
#[derive(Clone, Debug, PartialEq)]
pub enum Change {
    Set(String, String),
    /// An item for a list.
    Add(String, String),
    Remove(String, String),
    Unset(String),
    /// The column's new type.
    Retype(String),
}

impl fmt::Display for Offer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut settings = Vec::new();
        let mut steps = Vec::new();
        for change in &self.changes {
            match change {
                Change::Set(key, value) | Change::Add(key, value) => settings.push(sql::setting(key, value)),
                Change::Remove(key, item) => steps.push(format!("take {item} out of {key}")),
                Change::Unset(key) => steps.push(format!("unset {key}")),
                Change::Retype(kind) => steps.push(format!("make the column {kind}")),
            }
        }
        steps.extend((!settings.is_empty()).then(|| format!("set ({})", settings.join(", "))));
        write!(f, "If {}, {}.", self.when, steps.join(" and "))
    }
}

/// What follows the cause and its full stop.
impl fmt::Display for Advice {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.offers.iter().try_for_each(|offer| write!(f, " {offer}"))?;
        match self.otherwise.trim_start() {
            "" => {}
            text => match text.strip_prefix("Otherwise ").filter(|_| self.offers.is_empty()) {
                Some(only) => write!(f, " {}{}", only[..1].to_uppercase(), &only[1..])?,
                None => write!(f, " {text}")?,
            },
        }
        write!(f, " [{}]", self.check)
    }
}
