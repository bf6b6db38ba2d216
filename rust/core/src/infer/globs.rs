//! Chooses the `decant.files` and `decant.members` that pick one table's members and no others.

use super::finding::setting;
use super::proposal::Proposal;
use crate::property::Pairs;
use crate::property::catalog::{FILES, MEMBERS};
use crate::values::datetime::MONTHS;
use crate::wrapping::{Member, Selection, base_name, glob_of};
use std::collections::BTreeSet;

pub fn pick_members(tables: &mut [Proposal]) {
    let all: Vec<_> = tables.iter().map(|table| table.members.clone()).collect();
    for (number, table) in tables.iter_mut().enumerate() {
        let others = all.iter().enumerate().filter(|(other, _)| *other != number).flat_map(|(_, members)| members);
        table.selection = selection(&table.members, &others.collect::<Vec<_>>());
        match &table.selection {
            Some(selection) => {
                table.definition.own.retain(|(key, _)| selection.iter().all(|(new, _)| new != key));
                table.definition.own.extend(selection.iter().cloned());
            }
            None => table
                .notes
                .push("No glob tells the tables apart. Give each table's files a folder of their own.".into()),
        }
        if table.members.len() > 1 && table.selection.iter().flatten().any(|(_, globs)| !globs.contains('*')) {
            table
                .notes
                .push("The table lists its files or members one by one. Add to the list when there are more.".into());
        }
    }
}

fn selection(own: &[Member], others: &[&Member]) -> Option<Pairs> {
    let (neighbours, strangers): (Vec<_>, Vec<_>) =
        others.iter().partition(|other| own.iter().any(|own| own.file == other.file));
    fn names<'a>(members: impl IntoIterator<Item = &'a Member>) -> BTreeSet<&'a str> {
        members.into_iter().map(|member| base_name(&member.file)).collect()
    }
    fn paths<'a>(members: impl IntoIterator<Item = &'a Member>) -> BTreeSet<&'a str> {
        members.into_iter().filter_map(|member| member.path.as_deref()).map(str::trim).collect()
    }
    let mut settings = Pairs::new();
    if !strangers.is_empty() {
        settings.push(setting(&FILES.key, choose(&names(own), &names(strangers))?));
    }
    // Even without neighbours, members that are no text must be kept out.
    if !paths(own).is_empty() {
        settings.push(setting(&MEMBERS.key, choose(&paths(own), &paths(neighbours))?));
    }
    Some(settings)
}

/// The globs that match these paths and none of the others.
fn choose(paths: &BTreeSet<&str>, others: &BTreeSet<&str>) -> Option<String> {
    let names: BTreeSet<_> =
        paths.iter().map(|path| glob_of(path.rsplit(['/', '\\', '!']).next().unwrap_or(path))).collect();
    let is_exact = |globs: &str| {
        let selection = Selection::new(globs);
        let matches = |path: &str| selection.as_ref().is_ok_and(|selection| selection.matches(path, path));
        paths.iter().copied().all(matches) && !others.iter().copied().any(matches)
    };
    let by_path = listed(paths.iter().map(|path| glob_of(path)));
    // From the one that is likeliest to match next month's names.
    let candidates = [
        with_any_number(&with_any_middle(&names)),
        listed(names.iter().map(|name| with_any_number(&with_any_month(name)))),
        listed(names.iter().map(|name| with_any_number(name))),
        listed(names.iter().cloned()),
        by_path,
    ];
    candidates.into_iter().find(|globs| globs != "*" && is_exact(globs))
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
