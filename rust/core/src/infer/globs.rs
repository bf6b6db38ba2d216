//! Chooses the `decant.members` that picks one table's members and no others.

use super::sample::Sample;
use crate::wrapping::Selection;
use std::collections::BTreeSet;

pub struct Globs {
    /// `None` if the table's files are no archives.
    pub text: Option<String>,
    /// No glob keeps the others out.
    pub takes_others: bool,
}

pub fn choose(own: &[&Sample], others: &[&Sample]) -> Globs {
    let paths: BTreeSet<_> = own.iter().filter_map(|sample| sample.member.path.as_deref()).collect();
    let names: BTreeSet<_> =
        paths.iter().map(|path| literal(path.rsplit(['/', '\\', '!']).next().unwrap_or(path))).collect();
    let takes_others = |globs: &str| {
        let matches = matcher(globs);
        others.iter().any(|other| other.member.path.as_deref().is_none_or(&matches))
    };
    let by_pattern = listed(names.iter().map(|name| with_any_number(name)));
    let by_pattern = paths.iter().copied().all(matcher(&by_pattern)).then_some(by_pattern);
    let by_path = listed(paths.iter().map(|path| literal(path)));
    let exact = by_pattern
        .into_iter()
        .chain([listed(names.iter().cloned()), by_path.clone()])
        .find(|globs| !takes_others(globs));
    Globs { takes_others: exact.is_none(), text: (!paths.is_empty()).then(|| exact.unwrap_or(by_path)) }
}

fn matcher(globs: &str) -> impl Fn(&str) -> bool + use<> {
    let selection = Selection::new(globs);
    move |path| selection.as_ref().is_ok_and(|selection| selection.matches(path, path))
}

fn literal(path: &str) -> String {
    globset::escape(path).replace(',', "[,]")
}

fn listed(globs: impl Iterator<Item = String>) -> String {
    Vec::from_iter(globs.collect::<BTreeSet<_>>()).join(",")
}

/// Numbered members are likely to get other numbers in the next delivery.
fn with_any_number(name: &str) -> String {
    let mut glob: Vec<_> =
        name.chars().map(|character| if character.is_ascii_digit() { '*' } else { character }).collect();
    glob.dedup_by(|next, last| *next == '*' && *last == '*');
    glob.into_iter().collect()
}
