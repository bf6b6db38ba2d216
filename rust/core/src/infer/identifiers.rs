//! Makes plain SQL identifiers of outsiders' text.

use crate::schema::{Column, Role, Type};
use std::collections::{HashMap, HashSet};

const LONGEST_NAME: usize = 100;
/// Latin, Greek and Cyrillic letters have spellings in ASCII that their readers recognise.
const LAST_TRANSLITERATED: char = '\u{52f}';

pub(super) fn identifier(text: &str) -> Option<String> {
    let spelt = |c: char| {
        deunicode::deunicode_char(c).filter(|_| c <= LAST_TRANSLITERATED && c.is_alphanumeric()).unwrap_or(" ")
    };
    let ascii = text.chars().map(spelt).collect::<String>().to_lowercase().replace('\'', "");
    let mut name =
        ascii.split(|c: char| !c.is_ascii_alphanumeric()).filter(|word| !word.is_empty()).collect::<Vec<_>>().join("_");
    name.truncate(LONGEST_NAME);
    let needs_prefix =
        name.starts_with(|c: char| c.is_ascii_digit()) || Column::new(&name, Type::String).role != Role::Field;
    (!name.is_empty()).then(|| if needs_prefix { format!("c_{name}") } else { name })
}

pub(super) fn unique(names: impl Iterator<Item = String>) -> Vec<String> {
    let (mut taken, mut tried) = (HashSet::new(), HashMap::new());
    let free = |name: String| {
        let numbers = tried.entry(name.clone()).or_insert(1..);
        numbers
            .map(|n| if n == 1 { name.clone() } else { format!("{name}_{n}") })
            .find(|name| taken.insert(name.clone()))
    };
    names.filter_map(free).collect()
}

/// A field that is named as a partition column is, such as `month`, becomes `month_2`.
pub(super) fn column_names(headers: &[String], partition_keys: &[String]) -> Vec<String> {
    let own =
        headers.iter().enumerate().map(|(at, header)| identifier(header).unwrap_or_else(|| format!("c{}", at + 1)));
    unique(partition_keys.iter().cloned().chain(own)).split_off(partition_keys.len())
}
