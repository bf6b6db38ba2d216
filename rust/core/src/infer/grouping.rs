//! Tells which members belong to one table.

use super::outline::Outline;
use crate::format::delimited::loosely;
use std::collections::{BTreeSet, HashMap};

pub fn group(outlines: Vec<Outline>) -> Vec<Vec<Outline>> {
    // Each group has the keys of its first member.
    let mut groups: Vec<(BTreeSet<String>, Vec<Outline>)> = Vec::new();
    for outline in outlines {
        let keys = outline.header.iter().flat_map(|header| keys_of(header)).filter(|key| !key.is_empty()).collect();
        match groups.iter_mut().find(|(first_keys, group)| is_same_table((&group[0], first_keys), (&outline, &keys))) {
            Some((_, group)) => group.push(outline),
            None => groups.push((keys, vec![outline])),
        }
    }
    groups.into_iter().map(|(_, group)| group).collect()
}

type Keyed<'a> = (&'a Outline<'a>, &'a BTreeSet<String>);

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
fn is_same_table((first, keys): Keyed, (other, other_keys): Keyed) -> bool {
    let (Some(header), Some(other_header)) = (&first.header, &other.header) else {
        return first.header == other.header && first.width == other.width;
    };
    if keys.len() < header.len() {
        return header == other_header && first.skipped == other.skipped;
    }
    let shared = keys.intersection(other_keys).count();
    shared == keys.len().min(other_keys.len()) && 2 * shared > keys.len().max(other_keys.len())
}
