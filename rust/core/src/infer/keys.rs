//! Tells header texts apart as the reader would.

use crate::format::header::loosely;
use std::collections::{BTreeSet, HashMap, HashSet};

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

/// For each field, whether its label is blank or has come before. The reader pairs those with the columns that are
/// left.
pub fn nameless(header: &[String]) -> Vec<bool> {
    let mut seen = HashSet::from([""]);
    header.iter().map(|text| !seen.insert(text.trim())).collect()
}

/// Whether enough is named for the reader to find the header. A blank label at the end could be mere padding.
pub fn can_be_paired(header: &[String]) -> bool {
    let distinct =
        header.iter().filter(|text| !text.trim().is_empty()).map(|text| loosely(text)).collect::<HashSet<_>>();
    let named = nameless(header).into_iter().filter(|is_nameless| !is_nameless).count();
    named == distinct.len() && 2 * named > header.len() && header.last().is_some_and(|last| !last.trim().is_empty())
}
