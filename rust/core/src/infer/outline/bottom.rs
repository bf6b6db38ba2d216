//! What stands below the rows: notes, which a property leaves out, and records in doubt, which are a question.

use super::expressions::{end_at, start_of};
use super::held::Held;
use super::profile::Profile;
use super::totals;
use crate::infer::finding::{Question, Topic, setting};
use crate::infer::given::Given;
use crate::property::Pairs;
use crate::property::catalog::{END, FOOTER_COUNT, TRAILER};
use std::ops::Range;

/// Among how many last rows a summary is looked for.
const SUMMARY_SEARCH: usize = 5;
/// More records than this below a table are hardly just its notes.
const MOST_NOTES: usize = 100;

pub struct Bottom {
    /// The first of the held records that is below the table.
    pub end: usize,
    /// The first that is in doubt, or else the same.
    pub doubt: usize,
    /// The ways to leave out what follows, the best first.
    pub endings: Vec<Pairs>,
    pub question: Option<Question>,
}

pub struct BottomSearch<'a> {
    pub given: &'a Given,
    pub records: &'a [Held],
    /// From the first record inside the table to the last typical row.
    pub rows: Range<usize>,
    /// The first record that the user's own properties leave out.
    pub ceiling: usize,
    pub profile: &'a Profile,
    /// Whether an empty row stands among the rows.
    pub has_gaps: bool,
    /// Whether rows of another width are proven.
    pub is_ragged: bool,
    pub has_titles: bool,
    /// Whether every record has been seen, and every row counted.
    pub is_whole: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Verdict {
    Row,
    Doubt,
    Note,
}

impl BottomSearch<'_> {
    pub fn run(&self) -> Bottom {
        let from = self.first_summary().unwrap_or(self.rows.end);
        let below: Vec<_> = (from..self.ceiling).filter(|&at| self.records[at].may_be_row).collect();
        let verdict = |at: usize| if at < self.rows.end { Verdict::Doubt } else { self.judge(at) };
        let Some(first) = below.iter().position(|&at| verdict(at) != Verdict::Row) else {
            return self.ending_at(self.ceiling);
        };
        let below = &below[first..];

        // The reader refuses a good row below the end, and rightly so.
        let last_row = below.iter().rposition(|&at| {
            self.profile.is_surely_row(&self.records[at]) || self.records[at].rows_above > 0 && at != below[0]
        });
        let after_rows = &below[last_row.map_or(0, |last| last + 1)..];
        let is_start_of_notes = |&at: &usize| verdict(at) == Verdict::Note && !self.endings(at).is_empty();
        let notes = after_rows
            .iter()
            .copied()
            .find(is_start_of_notes)
            .filter(|_| after_rows.len() <= MOST_NOTES && !self.given.has(&END.key));
        let mut bottom = self.ending_at(notes.unwrap_or(self.ceiling));
        let is_answered = self.given.has(&FOOTER_COUNT.key) || self.given.has(&TRAILER.key);
        if notes != Some(below[0]) && !is_answered {
            let starts =
                below.iter().copied().take_while(|&at| Some(at) != notes).filter(|&at| verdict(at) != Verdict::Row);
            bottom.doubt = below[0];
            bottom.question = Some(self.ask(below[0], starts));
        }
        bottom
    }

    fn ending_at(&self, end: usize) -> Bottom {
        Bottom {
            end,
            doubt: end,
            endings: if end < self.ceiling { self.endings(end) } else { Vec::new() },
            question: None,
        }
    }

    fn rows_above(&self, end: usize) -> Vec<&Held> {
        self.records[self.rows.start.min(end)..end].iter().filter(|record| record.may_be_row).collect()
    }

    /// The first of the last rows that could sum up the others.
    fn first_summary(&self) -> Option<usize> {
        let last_rows = (self.rows.start + 1..self.rows.end).rev().take(SUMMARY_SEARCH);
        let is_summary = |&at: &usize| self.records[at].may_be_row && self.is_summary(at);
        let gaps = || (self.rows.start + 1..self.rows.end).filter(|&at| self.records[at].is_after_gap);
        let is_set_apart = |&at: &usize| gaps().eq([at]) && 4 * (self.rows.end - at) < self.rows.len();
        let set_apart = last_rows.clone().find(is_set_apart);
        last_rows.filter(is_summary).min().into_iter().chain(set_apart).min()
    }

    fn is_summary(&self, at: usize) -> bool {
        let (record, rows) = (&self.records[at], self.rows_above(at));
        let are_all_held = || rows.iter().all(|row| row.rows_above == 0) && record.rows_above == 0;
        let has_signs = || totals::has_word(record, &rows) || totals::lacks_key(record, &rows, self.profile);
        record.figures() > 0 && (has_signs() || are_all_held() && totals::has_sums(record, &rows))
    }

    fn judge(&self, at: usize) -> Verdict {
        let (record, likeness) = (&self.records[at], self.profile.compare(&self.records[at]));
        let is_set_apart = self.records[self.rows.end..=at].iter().any(|record| record.is_after_gap) && !self.has_gaps;
        let has_word = || totals::has_word(record, &self.rows_above(self.rows.end));
        let is_wider = self.profile.width.is_some_and(|width| record.width > width);
        if record.filled == 0
            || record.is_rule()
            || self.counts_rows(at).is_some() && !self.profile.is_surely_row(record)
        {
            return Verdict::Note;
        }
        match (self.profile.agrees_with(record), likeness.matches) {
            (true, 1..) if is_set_apart || self.is_summary(at) => {
                if likeness.conflicts > 0 && has_word() {
                    Verdict::Note
                } else {
                    Verdict::Doubt
                }
            }
            (true, 1..) if likeness.has_width || self.is_ragged && !is_wider => Verdict::Row,
            (true, 1..) => Verdict::Doubt,
            _ if !is_set_apart && self.is_one_of_many(at) && !has_word() => Verdict::Row,
            (false, 1..) if has_word() || is_set_apart && (!likeness.has_width || self.profile.is_sparse(record)) => {
                Verdict::Note
            }
            (false, 1..) => Verdict::Doubt,
            // In a table of one column, only their number tells notes from rows.
            _ if self.profile.used() == 1 && self.rows.len() < 3 * (self.ceiling - at) => Verdict::Doubt,
            (_, 0) if is_set_apart => self.judge_set_apart(at),
            _ if !likeness.has_width && self.may_hold_line_breaks() => Verdict::Doubt,
            (false, 0)
                if self.profile.is_sparse(record)
                    && (self.profile.is_prose(record) || likeness.has_width || has_word()) =>
            {
                Verdict::Note
            }
            (false, 0) => Verdict::Doubt,
            (true, 0) if !likeness.has_width && !self.is_ragged => {
                if self.profile.is_prose(record) && !is_wider {
                    Verdict::Note
                } else {
                    Verdict::Doubt
                }
            }
            (true, 0) => self.judge_sparse(record),
        }
    }

    /// Whether the last column has such long texts that a line below a row could be the rest of one.
    fn may_hold_line_breaks(&self) -> bool {
        const LONGEST_WITHOUT: usize = 12;
        self.profile.columns.last().is_some_and(|column| column.kind.is_none() && column.longest > LONGEST_WITHOUT)
    }

    /// Where rows are sorted, those with a word for a figure come last. No notes fill every field for so long.
    fn is_one_of_many(&self, at: usize) -> bool {
        const MANY: usize = 8;
        let is_full = |record: &&Held| self.profile.compare(record).has_width && !self.profile.is_sparse(record);
        let full = self.records[self.rows.end..self.ceiling].iter().take_while(|record| !record.is_after_gap);
        let full: Vec<_> = full.collect();
        at < self.rows.end + full.len()
            && full.iter().filter(|record| is_full(record)).count() >= MANY.max(3 * full.len() / 4)
    }

    /// Below an empty row, and without a figure. `Dale,,` can still be a row.
    fn judge_set_apart(&self, at: usize) -> Verdict {
        let is_unlike_row = |record: &Held| {
            !self.profile.agrees_with(record)
                || !self.profile.compare(record).has_width
                || self.profile.is_prose(record)
        };
        if self.records[at..self.ceiling].iter().any(is_unlike_row) { Verdict::Note } else { Verdict::Doubt }
    }

    /// Nothing in it speaks against a row. `Dale,,` is one, and `1 Counted at the end of the year,,` hardly is.
    fn judge_sparse(&self, record: &Held) -> Verdict {
        let rows = self.rows_above(self.rows.end);
        let is_the_first_such = self.profile.is_sparse(record) && !rows.iter().any(|row| row.filled <= record.filled);
        let is_odd = self.profile.is_prose(record) || self.has_titles || totals::lacks_key(record, &rows, self.profile);
        if is_the_first_such && is_odd { Verdict::Doubt } else { Verdict::Row }
    }

    /// For a last record such as `TRAILER 2 rows`, the trailer that checks that count.
    fn counts_rows(&self, at: usize) -> Option<String> {
        let record = self.records.get(at).filter(|_| self.is_whole && at + 1 == self.records.len())?;
        let rows = self.rows_above(at).iter().map(|row| 1 + row.rows_above).sum::<u64>() + record.rows_above;
        let text = String::from_utf8_lossy(&record.text);
        let (start, rest) = text.split_at(text.find(|character: char| character.is_ascii_digit())?);
        let (digits, rest) =
            rest.split_at(rest.find(|character: char| !character.is_ascii_digit()).unwrap_or(rest.len()));
        let is_count =
            digits.parse() == Ok(rows) && rows > 1 && !start.is_empty() && !rest.starts_with(['.', '-', '/', ':']);
        let is_of_its_own = self.profile.is_sparse(record) || !self.profile.agrees_with(record);
        (is_count && is_of_its_own).then(|| format!(r"^{}(?<rows>\d+)", regex::escape(start)))
    }

    /// The ways to leave out the records from this one on, in an order of how well they will hold for other deliveries.
    pub fn endings(&self, from: usize) -> Vec<Pairs> {
        let record = &self.records[from];
        let has_row_from = |from: usize| {
            self.records[from..].iter().any(|below| below.may_be_row && self.profile.is_surely_row(below))
        };
        let has_gaps =
            self.has_gaps || self.records[self.rows.start.min(from)..from].iter().skip(1).any(|row| row.is_after_gap);
        let at_gap = (record.is_after_gap && !has_gaps && !has_row_from(from)).then(|| "^$".to_owned());
        let at_text = end_at(record, &self.rows_above(from)).filter(|_| !has_row_from(from + 1));
        // Without figures, the reader could not tell that rows follow an empty one next month.
        let ends = if self.profile.has_figures() { [at_gap, at_text] } else { [at_text, at_gap] };
        let or_own =
            |end: String| self.given.table.options.end.as_ref().map_or(end.clone(), |own| format!("{end}|{own}"));
        let trailer = self.counts_rows(from).map(|trailer| vec![setting(&TRAILER.key, trailer)]);
        trailer.into_iter().chain(ends.into_iter().flatten().map(|end| vec![setting(&END.key, or_own(end))])).collect()
    }

    /// The best way, or else a count, with a trailer to make sure that the last record is not a row.
    pub fn best_ending(&self, from: usize) -> Pairs {
        let rest = &self.records[from..];
        let by_count = || {
            let count = rest.len() as u64 + rest[1..].iter().map(|record| record.rows_above).sum::<u64>();
            let last = rest.last().filter(|last| !self.profile.is_typical(last) || last.figures() < last.filled);
            [setting(&FOOTER_COUNT.key, count)]
                .into_iter()
                .chain(last.map(|last| setting(&TRAILER.key, start_of(last))))
                .collect()
        };
        self.endings(from).into_iter().next().unwrap_or_else(by_count)
    }

    fn ask(&self, first: usize, starts: impl Iterator<Item = usize>) -> Question {
        const MOST_STARTS: usize = 4;
        let mut question = Question::new(
            Topic::Bottom,
            format!("{} stands below the rows but may not be one", self.records[first].shown()),
        );
        for start in starts.take(MOST_STARTS) {
            let when = if start == first {
                "the table ends above it".into()
            } else {
                format!("it ends above {}", self.records[start].place())
            };
            question = question.offer(when, self.best_ending(start));
        }
        question.offer("it is a row", [setting(&FOOTER_COUNT.key, 0)])
    }
}
