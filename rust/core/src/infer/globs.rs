//! Chooses the `decant.members` that picks one table's members and no others.

use super::sample::Sample;
use crate::values::datetime::MONTHS;
use crate::wrapping::{Selection, glob_of};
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
        paths.iter().map(|path| glob_of(path.rsplit(['/', '\\', '!']).next().unwrap_or(path))).collect();
    let is_exact = |globs: &str| {
        let selection = Selection::new(globs);
        let matches = |path: &str| selection.as_ref().is_ok_and(|selection| selection.matches(path, path));
        let takes_other = |other: &&Sample| other.member.path.as_deref().is_none_or(matches);
        paths.iter().copied().all(matches) && !others.iter().any(takes_other)
    };
    let by_path = listed(paths.iter().map(|path| glob_of(path)));
    // From the one that is likeliest to match next month's names.
    let candidates = [
        with_any_number(&with_any_middle(&names)),
        listed(names.iter().map(|name| with_any_number(&with_any_month(name)))),
        listed(names.iter().map(|name| with_any_number(name))),
        listed(names.iter().cloned()),
        by_path.clone(),
    ];
    let exact = candidates.into_iter().find(|globs| globs != "*" && is_exact(globs));
    Globs { takes_others: exact.is_none(), text: (!paths.is_empty()).then(|| exact.unwrap_or(by_path)) }
}

fn listed(globs: impl Iterator<Item = String>) -> String {
    Vec::from_iter(globs.collect::<BTreeSet<_>>()).join(",")
}

/// `sales_north.csv` and `sales_south.csv` give `sales_*.csv`: the words that all start with, and their suffix.
fn with_any_middle(names: &BTreeSet<String>) -> String {
    let Some(first) = names.first().filter(|_| names.len() > 1) else { return "*".into() };
    let mut starts = first.rmatch_indices(['_', '-', ' ', '.']).map(|(mark, _)| &first[..=mark]);
    let start = starts.find(|start| names.iter().all(|name| name.starts_with(start))).unwrap_or_default();
    let suffix = first.rfind('.').map_or("", |dot| &first[dot..]);
    let end = if names.iter().all(|name| name.ends_with(suffix)) { suffix } else { "" };
    format!("{start}*{end}")
}

fn with_any_month(name: &str) -> String {
    let is_month = |word: &str| {
        word.len() >= 3 && MONTHS.iter().any(|month| month.to_lowercase().starts_with(&word.to_lowercase()))
    };
    let replace = |piece: &str| {
        let word = piece.trim_end_matches(|character: char| !character.is_alphabetic());
        if is_month(word) { piece.replacen(word, "*", 1) } else { piece.into() }
    };
    name.split_inclusive(|character: char| !character.is_alphabetic()).map(replace).collect()
}

/// Numbered members are likely to get other numbers in the next delivery.
fn with_any_number(name: &str) -> String {
    let mut glob: Vec<_> =
        name.chars().map(|character| if character.is_ascii_digit() { '*' } else { character }).collect();
    glob.dedup_by(|next, last| *next == '*' && *last == '*');
    glob.into_iter().collect()
}
