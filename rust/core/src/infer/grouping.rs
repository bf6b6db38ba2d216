//! Tells which members belong to one table.

use super::outline::Outline;
use crate::format::delimited::loosely;
use std::collections::{BTreeSet, HashMap};

pub fn group(outlines: Vec<Outline>) -> Vec<Vec<Outline>> {
    let mut groups: Vec<Vec<Outline>> = Vec::new();
    for outline in outlines {
        match groups.iter_mut().find(|group| is_same_table(&group[0], &outline)) {
            Some(group) => group.push(outline),
            None => groups.push(vec![outline]),
        }
    }
    groups
}

/// What each header text is known by: loosely, unless that would confuse `Price ($)` with `Price (€)`.
pub fn keys_of(header: &[String]) -> Vec<String> {
    let loose: Vec<_> = header.iter().map(|text| loosely(text)).collect();
    let mut uses = HashMap::new();
    loose.iter().for_each(|key| *uses.entry(key).or_insert(0) += 1);
    let key = |(loose, text): (&String, &String)| {
        if !loose.is_empty() && uses[loose] == 1 { loose.clone() } else { text.trim().into() }
    };
    loose.iter().zip(header).map(key).collect()
}

/// The keys of a header by whose names each column can be found.
pub fn distinct_keys(header: &[String]) -> Option<BTreeSet<String>> {
    let keys: BTreeSet<_> = keys_of(header).into_iter().filter(|key| !key.is_empty()).collect();
    (keys.len() == header.len()).then_some(keys)
}

/// Columns may change order, and a few may come and go.
fn is_same_table(first: &Outline, other: &Outline) -> bool {
    let (Some(header), Some(other_header)) = (&first.header, &other.header) else {
        return first.header == other.header && first.width == other.width;
    };
    let Some(keys) = distinct_keys(header) else { return header == other_header && first.skipped == other.skipped };
    let other_keys: BTreeSet<_> = keys_of(other_header).into_iter().collect();
    let shared = keys.intersection(&other_keys).count();
    shared == keys.len().min(other_keys.len()) && 2 * shared > keys.len().max(other_keys.len())
}
