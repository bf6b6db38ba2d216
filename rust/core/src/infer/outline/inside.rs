//! What stands among the rows and is unlike them: a record of another width or type, a heading, a subtotal or a second header.

use super::expressions::records_of_rows;
use super::held::Held;
use super::profile::Profile;
use super::totals;
use crate::infer::finding::{Question, Topic, setting};
use crate::property::catalog::{RAGGED, RECORDS};
use std::collections::{BTreeSet, HashSet};

/// The records inside a table, told apart.
#[derive(Default)]
pub struct Inside<'a> {
    pub rows: Vec<&'a Held>,
    /// They have another width, but their values stand in their columns.
    uneven: Vec<&'a Held>,
    odd: Vec<&'a Held>,
    /// The number of fields in a row, as the header has it.
    width: Option<usize>,
}

impl<'a> Inside<'a> {
    /// `header` are the records of which the reader drops copies. `is_report` says that the table is laid out for people.
    pub fn of(records: &'a [Held], header: &[Held], profile: &Profile, width: Option<usize>, is_report: bool) -> Self {
        let mut inside = Self { width, ..Self::default() };
        let is_copy = |record: &Held| header.iter().any(|own| own.has_same_values(record));
        let candidates: Vec<_> = records.iter().filter(|record| record.may_be_row && !is_copy(record)).collect();
        // What is common is data, however it looks.
        let are_words_rare =
            5 * candidates.iter().filter(|record| profile.is_like_header(record)).count() <= candidates.len().max(5);
        let starts_with_heading = candidates.first().is_some_and(|first| is_alone(first, profile))
            && candidates[1..].iter().rev().skip(1).any(|record| is_alone(record, profile));
        let is_report = is_report || starts_with_heading;
        let may_have_sums = is_report || candidates.iter().any(|record| record.is_after_gap);
        let sums = if may_have_sums { totals::sums_among(&candidates) } else { BTreeSet::new() };
        for (at, &record) in candidates.iter().enumerate() {
            let list = if record.is_malformed {
                &mut inside.rows
            } else if width.is_some_and(|width| width != record.width) {
                if is_in_place(record, candidates.get(at + 1), profile, width) {
                    &mut inside.uneven
                } else {
                    &mut inside.odd
                }
            } else if is_heading(record, profile, is_report)
                || are_words_rare && is_second_header(record, profile)
                || sums.contains(&at)
                || is_report && at == 0 && totals::has_word(record, &candidates)
                || totals::is_subtotal(record, &candidates, profile)
            {
                &mut inside.odd
            } else {
                &mut inside.rows
            };
            list.push(record);
        }
        inside
    }

    /// Whether the sender is shown to leave out empty last fields, or to end each row in a separator. One short record
    /// may have lost any of its fields.
    pub fn proves_ragged(&self) -> bool {
        let loses_nothing = |record: &&Held| Some(record.values.len()) <= self.width;
        let has_spare_separator = |record: &&Held| Some(record.width) > self.width;
        let is_habit = self.uneven.len() > 1 || self.uneven.first().is_some_and(has_spare_separator);
        is_habit
            && self.uneven.iter().all(loses_nothing)
            && self.odd.iter().all(|record| Some(record.width) == self.width)
    }

    /// The records whose values say what the columns are. While a question is open, those in doubt are among them.
    pub fn data(&self) -> impl Iterator<Item = &'a Held> {
        let odd = self.odd.iter().filter(|record| self.width.is_none_or(|width| width == record.width));
        self.rows.iter().chain(&self.uneven).chain(odd).copied().filter(|record| !record.is_malformed)
    }

    pub fn count(&self) -> usize {
        self.rows.len() + self.uneven.len() + self.odd.len()
    }

    /// The first record that may be the header of a second table.
    pub fn second_header(&self, profile: &Profile) -> Option<&'a Held> {
        self.odd
            .iter()
            .copied()
            .find(|record| Some(record.width) == self.width.or(Some(record.width)) && is_second_header(record, profile))
    }

    pub fn question(&self, is_ragged: bool, has_answer_on_records: bool) -> Option<Question> {
        let has_width = |record: &Held| self.width.is_none_or(|width| width == record.width);
        let odd = self.odd.iter().filter(|record| !has_answer_on_records || !has_width(record));
        let others: Vec<_> = odd.chain(self.uneven.iter().filter(|_| !is_ragged)).copied().collect();
        let first = others.iter().min_by_key(|record| record.number)?;
        let evidence = match self.width.filter(|_| !has_width(first)) {
            None => format!("{} stands among the rows but is unlike them", first.shown()),
            Some(width) => format!(
                "{} has {} field{}, but the table has {width}. If a value holds a separator or a line break, ask the sender to quote it",
                first.shown(),
                first.width,
                if first.width == 1 { "" } else { "s" }
            ),
        };
        let mut question = Question::new(Topic::Inside, evidence);
        if self.odd.iter().all(|record| has_width(record)) && !self.uneven.is_empty() && !is_ragged {
            question = question.offer("records may lack their last fields", [setting(&RAGGED.key, true)]);
        }
        let rows: Vec<_> = self.rows.iter().chain(self.uneven.iter().filter(|_| is_ragged)).copied().collect();
        let of_rows = records_of_rows(&rows, &others).map(|found| setting(&RECORDS.key, found));
        let all = others.iter().all(|record| has_width(record)).then(|| setting(&RECORDS.key, ""));
        Some(question.offer("such records are no rows", of_rows).offer("they are rows", all))
    }
}

/// Look-alike: the two halves of a row that a bare line break has cut, which together have one field too many.
fn is_in_place(record: &Held, next: Option<&&Held>, profile: &Profile, width: Option<usize>) -> bool {
    let is_first_half = next.is_some_and(|next| {
        Some(record.width + next.width - 1) == width && next.width > 1 && !profile.agrees_with(next)
    });
    let likeness = profile.compare(record);
    let has_proof = likeness.matches > 0 || record.width > 1 && likeness.conflicts == 0;
    profile.agrees_with(record) && likeness.strays == 0 && has_proof && !is_first_half
}

fn is_alone(record: &Held, profile: &Profile) -> bool {
    record.filled == 1 && record.figures() == 0 && profile.usual_filled > 1 && profile.has_figures()
}

/// `North,,` above a group of rows. Look-alike: `Brook,,`, a row without figures in a file that has nothing but rows.
fn is_heading(record: &Held, profile: &Profile, is_report: bool) -> bool {
    record.is_rule() || is_alone(record, profile) && (is_report || record.is_after_gap || !profile.agrees_with(record))
}

/// Look-alike: `Aston,closed,closed`.
fn is_second_header(record: &Held, profile: &Profile) -> bool {
    let over_figures = record.filled_values().filter(|(field, _)| profile.holds_figures(*field));
    let likeness = profile.compare(record);
    let has_several_labels =
        likeness.misfits > 1 && over_figures.map(|(_, value)| &value.text).collect::<HashSet<_>>().len() > 1;
    profile.is_like_header(record) && likeness.matches == likeness.years && (has_several_labels || record.is_after_gap)
}
