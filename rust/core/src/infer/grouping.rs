//! Tells which members belong to one table.

use super::keys::keys_of;
use super::outline::Outline;
use std::collections::BTreeSet;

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
