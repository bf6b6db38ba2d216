//! All the ways in which a header differs from its table, so that one message can tell them.

use super::columns::NamedColumns;
use super::head::Head;
use super::labels::Header;
use super::names::loosely;
use crate::check::Breach;
use crate::check::cures::NEW_SPELLING;
use crate::error::{listed, printable, shown};
use crate::property::verbatim;
use crate::schema::field_columns;
use std::fmt;

/// Two names that are this alike are taken for two spellings of one.
const LEAST_LIKENESS: f64 = 0.8;
/// Each lacking column is compared with each new field, so there must not be too many.
const MOST_COMPARED: usize = 200;

pub struct Changes {
    /// The columns that the header does not name.
    pub lacked: Vec<String>,
    /// Its texts that name no column.
    pub added: Vec<String>,
    /// A lacking column, and the text that is likely its new name.
    pub respelt: Vec<(String, String)>,
}

impl Changes {
    pub fn of(table: &NamedColumns, head: &Head, header: &Header) -> Self {
        let naming = &header.naming;
        let columns = field_columns(&table.rules.columns).enumerate();
        let lacked: Vec<_> = columns.filter(|(_, (column, _))| !naming.field_of.contains_key(column)).collect();
        let text = |field| String::from_utf8_lossy(&head.label(header, field)).trim().to_owned();
        let texts = (0..header.width).map(text).enumerate();
        let added: Vec<_> =
            texts.filter(|(field, text)| naming.is_name.get(*field) != Some(&true) && !text.is_empty()).collect();

        let mut free: Vec<_> = added.iter().take(MOST_COMPARED).collect();
        let mut respelt = Vec::new();
        let mut open = Vec::new();
        for &(place, (number, column)) in lacked.iter().take(MOST_COMPARED) {
            let likeness =
                |at: &usize| strsim::jaro_winkler(&loosely(&table.headers[number]), &loosely(&shown(&free[*at].1)));
            let best = (0..free.len()).max_by(|one, other| likeness(one).total_cmp(&likeness(other)));
            match best.filter(|at| likeness(at) >= LEAST_LIKENESS) {
                Some(at) => respelt.push((column.name.clone(), free.remove(at).1.clone())),
                None => open.push((place, column)),
            }
        }
        // Failing that, a new name in a column's own place is likely the column's.
        for (place, column) in open {
            let in_place = free.iter().find(|(field, _)| *field == place);
            respelt.extend(in_place.map(|(_, text)| (column.name.clone(), text.clone())));
        }
        Self {
            lacked: lacked.iter().map(|(_, (_, column))| printable(&column.name)).collect(),
            added: added.into_iter().map(|(_, text)| text).collect(),
            respelt,
        }
    }

    /// Offers the names that seem to be new spellings.
    pub fn with_aliases(&self, breach: Breach) -> Breach {
        let aliases: Vec<_> = self.respelt.iter().map(|(column, text)| (column.clone(), verbatim(text))).collect();
        breach.offer_for_columns(&NEW_SPELLING, &aliases)
    }
}

/// What follows "the header".
impl fmt::Display for Changes {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let plural = |items: &[String]| if items.len() > 1 { "s" } else { "" };
        let lacks = format!("does not name the column{} {}", plural(&self.lacked), listed(self.lacked.iter().cloned()));
        let adds = format!(
            "has the field{} {}, which no column takes",
            plural(&self.added),
            listed(self.added.iter().map(shown))
        );
        match (self.lacked.is_empty(), self.added.is_empty()) {
            (false, false) => write!(f, "{lacks}, and {adds}"),
            (false, true) => f.write_str(&lacks),
            (true, _) => f.write_str(&adds),
        }
    }
}
