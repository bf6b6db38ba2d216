//! Finds the runs of records that agree with their neighbours. The weightiest is the core of the table.

use super::held::Held;
use super::profile::Profile;
use std::ops::Range;

pub struct Run {
    /// Among the held records.
    pub records: Range<usize>,
    pub weight: u64,
    /// The record with labels that stands above it.
    pub header: Option<usize>,
    pub profile: Profile,
}

/// The runs in this stretch of the records.
pub fn runs(records: &[Held], within: Range<usize>, has_any_width: bool) -> Vec<Run> {
    let mut stretches: Vec<Range<usize>> = Vec::new();
    for at in within.filter(|&at| records[at].may_be_row && records[at].filled > 0 && !records[at].is_rule()) {
        match stretches.last_mut() {
            Some(last) if agree(&records[last.end - 1], &records[at], has_any_width) => last.end = at + 1,
            _ => stretches.push(at..at + 1),
        }
    }
    stretches.into_iter().map(|stretch| Run::new(records, stretch, has_any_width)).collect()
}

/// Lines of one field are a table only if there is no other. They can be a long list of notes.
pub fn weightiest(records: &[Held], runs: Vec<Run>) -> Option<Run> {
    let is_table = |run: &Run| records[run.records.start].filled > 1 && (run.records.len() > 1 || run.header.is_some());
    let is_figures = |run: &Run| run.header.is_some() && run.profile.has_figures();
    runs.into_iter().rev().max_by_key(|run| (is_table(run) || is_figures(run), run.weight))
}

fn agree(above: &Held, below: &Held, has_any_width: bool) -> bool {
    let (mut matches, mut conflicts) = (0, 0);
    for (one, other) in above.values.iter().zip(&below.values).map(|(one, other)| (one.kind, other.kind)) {
        matches += usize::from(one == other && one.is_figure());
        conflicts += usize::from(one != other && [one, other].iter().all(|kind| !kind.is_neutral()));
    }
    let are_alike = (has_any_width || above.width == below.width) && (above.filled > 1) == (below.filled > 1);
    // Some files have an empty row after each record.
    let is_set_apart = below.is_after_gap && !above.is_after_gap;
    are_alike && 3 * conflicts <= matches && (matches > 0 || !is_set_apart)
}

impl Run {
    fn new(records: &[Held], stretch: Range<usize>, has_any_width: bool) -> Self {
        /// A preamble of names and values has two fields in each record, and a table mostly has more.
        const TELLING_FIELDS: usize = 4;
        let rows: Vec<_> = records[stretch.clone()].iter().filter(|record| record.may_be_row).collect();
        // A header of years agrees with its rows, and so does a total.
        let inner = &rows[usize::from(rows.len() > 2)..rows.len() - usize::from(rows.len() > 3)];
        let width = (!has_any_width).then_some(rows[0].width);
        let profile =
            Some(Profile::of(inner, width)).filter(Profile::has_figures).unwrap_or_else(|| Profile::of(&rows, width));
        let is_header = |&above: &usize| {
            profile.is_like_header(&records[above]) && 2 * records[above].filled > profile.usual_filled
        };
        let header = stretch.start.checked_sub(1).filter(is_header);
        let weight_of =
            |row: &&Held| ((row.filled + row.figures()) * row.filled.min(TELLING_FIELDS)) as u64 * (1 + row.rows_above);
        let weight = rows.iter().map(weight_of).sum::<u64>() * if header.is_some() { 3 } else { 1 };
        Self { records: stretch, weight, header, profile }
    }

    /// Whether a user could mean it, and not the table of this weight.
    pub fn is_rival_of(&self, weight: u64) -> bool {
        let is_table = self.records.len() > if self.header.is_some() { 1 } else { 2 } && self.profile.usual_filled > 1;
        // Names and their values, two in each record, are mostly a preamble or a legend.
        is_table
            && (self.profile.usual_filled > 2
                || if self.header.is_some() { 3 * self.weight } else { self.weight } > weight)
    }
}

/// From the first typical row to the last, as far as the rows outweigh the other records between them.
pub fn extent(records: &[Held], core: Range<usize>, within: Range<usize>, profile: &Profile) -> Range<usize> {
    let worth = |record: &Held| match profile.compare(record) {
        _ if !record.may_be_row => 0,
        _ if profile.is_typical(record) => 10,
        _ if profile.is_like_header(record) && profile.compare(record).has_width => -25,
        likeness if profile.agrees_with(record) && (likeness.has_width || likeness.matches > 0) => 0,
        _ => -3,
    };
    let farthest = |outwards: &mut dyn Iterator<Item = usize>| {
        let (mut sum, mut best, mut farthest) = (0, 0, None);
        for at in outwards {
            sum += worth(&records[at]) + 10 * records[at].rows_above as i64;
            if sum > best {
                (best, farthest) = (sum, Some(at));
            }
        }
        farthest
    };
    let is_typical = |&at: &usize| records[at].may_be_row && profile.is_typical(&records[at]);
    let first = core.clone().find(is_typical).unwrap_or(core.start);
    let last = core.clone().rfind(is_typical).unwrap_or(first);
    let first = farthest(&mut (within.start..first).rev()).unwrap_or(first);
    let last = farthest(&mut (last + 1..within.end)).unwrap_or(last);
    // Rows that are not held may reach down to an odd record.
    first..last + usize::from(is_typical(&last) || records[last].rows_above == 0)
}

/// The profile of all the rows in an extent, with those that have a flaw.
pub fn refined(records: &[Held], rough: &Profile) -> Profile {
    let is_row = |record: &&Held| {
        let likeness = rough.compare(record);
        let is_like_rows = likeness.matches >= likeness.conflicts.max(1)
            || likeness.conflicts <= usize::from(!record.is_after_gap) && !rough.is_sparse(record);
        record.may_be_row && likeness.has_width && is_like_rows
    };
    let rows: Vec<_> = records.iter().filter(is_row).collect();
    Profile::of(&if rows.is_empty() { records.iter().collect() } else { rows }, rough.width)
}
