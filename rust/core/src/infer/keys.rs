//! Tells header texts apart as the reader would.

use crate::format::header::loosely;
use std::collections::{BTreeSet, HashMap};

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
