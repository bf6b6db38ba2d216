//! What is tried when the likeliest table fails on its own sample.
//!
//! Each remedy is some properties, taken as if the user had given them. The first whose table reads the sample wins.
//! Where it settles something that the text leaves open, the user is asked to confirm it.

use super::given::{Findings, Given};
use super::outline::Outline;
use crate::property::catalog::{HEADER, HEADER_COUNT, INNER_QUOTES, QUOTE, RAGGED, TRIM};
use crate::property::{Key, Pairs};

pub struct Remedy {
    key: &'static Key,
    value: &'static str,
    /// What it takes the text for.
    assumption: &'static str,
    is_sure: bool,
}

/// From the one that changes least.
pub static REMEDIES: [Remedy; 6] = [
    Remedy { key: &TRIM.key, value: "true", assumption: "Spaces around fields are dropped", is_sure: true },
    Remedy {
        key: &QUOTE.key,
        value: "\"",
        assumption: "Double quotes are taken to enclose fields, also across lines",
        is_sure: false,
    },
    Remedy {
        key: &INNER_QUOTES.key,
        value: "bare",
        assumption: "Quotes inside a quoted field are taken for data",
        is_sure: false,
    },
    Remedy {
        key: &HEADER.key,
        value: "position",
        assumption: "Records that look like a further header are taken for rows",
        is_sure: false,
    },
    Remedy {
        key: &RAGGED.key,
        value: "true",
        assumption: "Records of any width are taken for rows, though a value may hold the separator",
        is_sure: false,
    },
    Remedy { key: &QUOTE.key, value: "", assumption: "Double quotes are taken for data", is_sure: false },
];

impl Remedy {
    /// `None` if the user has ruled it out. The members are as they were seen without the remedy.
    pub fn properties(&self, given: &Given, members: &[Outline]) -> Option<Pairs> {
        let mut findings = Findings::default();
        findings.set(self.key, self.value);
        // Without names, only a count drops the header.
        if self.key.name == HEADER.key.name && !given.has(&HEADER_COUNT.key) {
            let count = members[0].skipped;
            if members.iter().any(|member| member.skipped != count) {
                return None;
            }
            findings.set(&HEADER_COUNT.key, count.to_string());
        }
        (!given.has(self.key)).then_some(findings.properties)
    }

    pub fn tell(&self, properties: &Pairs, findings: &mut Findings) {
        if self.is_sure {
            return findings.note(format!("{}.", self.assumption));
        }
        let options: Vec<_> = properties.iter().map(|(key, value)| format!("-p {key}='{value}'")).collect();
        findings.ask(format!("{}. If that is right, confirm it with {}.", self.assumption, options.join(" ")));
    }
}
