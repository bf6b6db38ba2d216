//! Chooses, among the records above the rows, those that name the columns.

use super::held::Held;
use super::profile::Profile;
use crate::format::header::{joined_labels, loosely};
use std::collections::HashSet;
use std::ops::RangeInclusive;

/// As `decant.header.rows` allows.
pub const MOST_HEADER_ROWS: usize = 10;

#[derive(Clone)]
pub struct Header {
    /// Among the held records: from the first that has names to the last that has any, or stands for units.
    pub records: RangeInclusive<usize>,
    /// How many records are joined for its names.
    pub joined: usize,
    pub labels: Vec<String>,
}

impl Header {
    pub fn of_one(records: &[Held], at: usize) -> Self {
        Self { records: at..=at, joined: 1, labels: texts(&records[at]) }
    }

    pub fn of_several(records: &[Held], rows: RangeInclusive<usize>) -> Self {
        let labels = joined_labels(&records[rows.clone()].iter().map(texts).collect::<Vec<_>>());
        Self { joined: records[*rows.end()].number - records[*rows.start()].number + 1, records: rows, labels }
    }

    /// How many of the columns that hold anything get a name of their own.
    pub fn named_columns(&self, profile: &Profile) -> usize {
        let labels =
            self.labels.iter().zip(&profile.columns).filter(|(label, column)| !label.is_empty() && column.filled > 0);
        labels.map(|(label, _)| (loosely(label), label.len())).collect::<HashSet<_>>().len()
    }

    /// The one that names the most columns, of those that start with the lowest record of labels or above it. Of
    /// several complete records, one below the other, the first has the names and the others say more about them.
    pub fn best(records: &[Held], lowest: usize, profile: &Profile, may_join: bool) -> Self {
        let mut best = Self::of_one(records, lowest);
        let mut is_one_block = true;
        for at in (0..lowest).rev().take_while(|&at| records[lowest].number - records[at].number < MOST_HEADER_ROWS) {
            let (record, likeness) = (&records[at], profile.compare(&records[at]));
            // A line of a preamble, with its figure, or a header of one column, with a title above it.
            if likeness.matches > likeness.years || profile.used() == 1 {
                break;
            }
            let is_title = record.filled == 1 && !record.values[0].is_blank()
                || record.width != records[lowest].width && profile.width.is_some();
            is_one_block &= records[at + 1].follows(record) && !is_title && !record.is_rule();
            let (alone, named) = (Self::of_one(records, at), best.named_columns(profile));
            let alone_named = if is_title { 0 } else { alone.named_columns(profile) };
            if alone_named > named
                || alone_named == named && is_one_block && !has_preamble_look(record, &records[lowest])
            {
                best = alone;
            }
            let joined = (is_one_block && may_join).then(|| Self::of_several(records, at..=lowest));
            best = joined.filter(|joined| joined.named_columns(profile) > best.named_columns(profile)).unwrap_or(best);
        }
        best
    }
}

/// `Station:,Aston` above `day,rain`.
fn has_preamble_look(record: &Held, lowest: &Held) -> bool {
    record.text_of(0).ends_with(':')
        || record.filled == 2 && lowest.filled == 2 && !lowest.values.iter().any(|value| is_like_unit(&value.text))
}

fn is_like_unit(text: &str) -> bool {
    text.starts_with(['(', '[']) || (1..=2).contains(&text.chars().count())
}

fn texts(record: &Held) -> Vec<String> {
    record.values.iter().map(|value| value.text.trim().into()).collect()
}
