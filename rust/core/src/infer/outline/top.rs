//! What stands above the rows: titles, the header and its units, or a first record that may be either.

use super::expressions::records_of_rows;
use super::held::Held;
use super::labels::{Header, MOST_HEADER_ROWS};
use super::oddness::{self, FirstRecord};
use super::profile::{Likeness, Profile};
use crate::infer::finding::{Question, Topic, setting};
use crate::infer::given::Given;
use crate::infer::values::Kind;
use crate::property::catalog::{HEADER, HEADER_COUNT, HEADER_ROWS, RECORDS, SEPARATOR};
use std::collections::HashSet;
use std::ops::Range;

pub struct Top {
    pub header: Option<Header>,
    /// The first of the held records that is inside the table.
    pub first: usize,
    pub question: Option<Question>,
}

pub struct TopSearch<'a> {
    pub given: &'a Given,
    pub records: &'a [Held],
    /// From the first typical row to the last.
    pub rows: Range<usize>,
    pub profile: &'a Profile,
    /// The first record that the user's header count leaves.
    pub floor: usize,
}

impl TopSearch<'_> {
    pub fn run(&self) -> Top {
        let looks_for_names = self.given.delimited.columns.looks_for_names();
        let last_counted = self.floor.checked_sub(1).filter(|&at| self.could_be_header(&self.records[at]));
        if !looks_for_names {
            // The names of a counted header still serve as the columns' names.
            let header = last_counted.map(|at| Header::of_one(self.records, at));
            return if self.given.has(&HEADER_COUNT.key) {
                Top { header, first: self.floor, question: None }
            } else {
                self.without_header(true)
            };
        }
        let may_join = self.given.allows(&HEADER_ROWS.key) && self.given_rows().is_none_or(|rows| rows > 1);
        let by_kinds = self.lowest_labels().map(|lowest| Header::best(self.records, lowest, self.profile, may_join));
        match by_kinds
            .filter(|header| 3 * header.named_columns(self.profile) > self.profile.used() || self.is_just_above(header))
        {
            Some(header) => self.below(header),
            None => {
                match last_counted.filter(|&at| self.records[at].filled >= self.records[self.first_full()].filled) {
                    Some(at) => self.below(Header::of_one(self.records, at)),
                    None => self.judge_first_record(),
                }
            }
        }
    }

    fn given_rows(&self) -> Option<usize> {
        self.given.has(&HEADER_ROWS.key).then_some(self.given.delimited.columns.header_rows)
    }

    /// R leaves out the first name, and some exporters end only the header or only the rows in a separator.
    fn could_be_header(&self, record: &Held) -> bool {
        let is_about_as_wide = |width: usize| {
            (width.saturating_sub(1)..=2 * width).contains(&record.width) || record.width >= self.profile.columns.len()
        };
        self.profile.width.is_none_or(is_about_as_wide)
            && record.filled >= self.profile.used().min(2)
            && !record.is_rule()
    }

    fn is_just_above(&self, header: &Header) -> bool {
        let last = &self.records[*header.records.end()];
        self.records[self.rows.start].follows(last)
            && self.profile.width == Some(last.width)
            && 2 * last.filled > self.profile.used()
    }

    /// The nearest record that has labels where the rows have figures.
    fn lowest_labels(&self) -> Option<usize> {
        let has_labels =
            |&at: &usize| self.profile.is_like_header(&self.records[at]) && self.could_be_header(&self.records[at]);
        let above = (0..self.rows.start).rev().find(has_labels);
        let is_complete =
            |at: usize| Header::of_one(self.records, at).named_columns(self.profile) == self.profile.used();
        let is_named_above = above.is_some_and(|above| above + 1 == self.rows.start && is_complete(above));
        let series = (self.rows.start.saturating_sub(1)..=self.rows.start)
            .rev()
            .find(|&at| self.is_series(at) && !is_named_above);
        series.filter(|&at| at + 1 < self.rows.end).or(above)
    }

    /// Years or numbers in even steps, as a pivot table has them over its columns.
    fn is_series(&self, at: usize) -> bool {
        const LEAST_STEPS: usize = 3;
        let has_even_steps = |record: &Held| {
            let numbers = record.values.iter().filter(|value| value.kind == Kind::Number);
            let numbers: Option<Vec<_>> = numbers.map(|value| value.integer()).collect();
            let steps: Vec<_> =
                numbers.unwrap_or_default().windows(2).map(|pair| pair[1].wrapping_sub(pair[0])).collect();
            steps.len() >= LEAST_STEPS && steps[0] != 0 && steps.iter().all(|step| *step == steps[0])
        };
        let (record, likeness) = (&self.records[at], self.profile.compare(&self.records[at]));
        let below = &self.records[at + 1..self.rows.end];
        let are_years = likeness.years > 1 && likeness.years == likeness.matches;
        self.could_be_header(record)
            && (are_years || has_even_steps(record) && below.len() > 1 && !below.iter().take(2).any(has_even_steps))
    }

    /// Takes in what stands between the names and the rows, and is no row.
    fn below(&self, mut header: Header) -> Top {
        let start = *header.records.start();
        if let Some(rows) = self.given_rows() {
            return self.with_rows(header, rows);
        }
        let is_no_row = |&at: &usize| {
            let (record, likeness) = (&self.records[at], self.profile.compare(&self.records[at]));
            let is_over_figures = record.filled_values().all(|(field, _)| self.profile.holds_figures(field));
            let is_unit_of_key = likeness.matches == likeness.years
                && is_over_figures
                && self.profile.key().is_some_and(|key| record.kind(key) == Kind::Blank);
            let is_out_of_place = !likeness.has_width && likeness.matches == 0 && self.profile.has_figures();
            let names_the_rest = record.figures() == 0
                && record.filled > 1
                && self.profile.has_figures()
                && header.labels.first().is_some_and(String::is_empty)
                && record.kind(0) != Kind::Blank;
            record.may_be_row
                && (names_the_rest || !self.profile.agrees_with(record) || is_unit_of_key || is_out_of_place)
        };
        let named = *header.records.end();
        let last = (named + 1..self.rows.start).take_while(is_no_row).last().unwrap_or(named);
        let doubtful = (self.floor.max(named + 1)..=last).find(|&at| !self.is_surely_no_row(&self.records[at]));
        let question = doubtful.filter(|_| !self.given.has(&HEADER_COUNT.key)).map(|doubtful| {
            let drop_to = |end: usize| match self.records[end].number - self.records[start].number {
                rows @ ..MOST_HEADER_ROWS if self.given.allows(&HEADER_ROWS.key) => setting(&HEADER_ROWS.key, rows + 1),
                _ => setting(&HEADER_COUNT.key, self.records[end].number + 1),
            };
            Question::new(
                Topic::Top,
                format!("{} stands below the header but is unlike the rows", self.records[doubtful].shown()),
            )
            .offer("it is no row", [drop_to(last)])
            .offer("it is a row", [drop_to(doubtful - 1)])
        });
        header.records = start..=doubtful.map_or(last, |doubtful| doubtful - 1);
        Top { first: self.floor.max(header.records.end() + 1), header: Some(header), question }
    }

    fn with_rows(&self, header: Header, rows: usize) -> Top {
        let (start, end) = (*header.records.start(), *header.records.end());
        let within_rows_of =
            |from: usize| move |at: &usize| self.records[*at].number.abs_diff(self.records[from].number) < rows;
        let last = (start..self.records.len()).take_while(within_rows_of(start)).last().unwrap_or(start);
        let header = if last >= self.rows.start && end < self.rows.start && self.profile.has_figures() {
            // So many rows reach the data only if they start higher up.
            Header::of_several(self.records, (0..=end).find(within_rows_of(end)).unwrap_or(end)..=end)
        } else {
            let joined = Header::of_several(self.records, start..=last);
            let alone = Header { records: start..=last, ..Header::of_one(self.records, start) };
            if joined.named_columns(self.profile) > alone.named_columns(self.profile) { joined } else { alone }
        };
        Top { first: self.floor.max(header.records.end() + 1), header: Some(header), question: None }
    }

    /// `,(number),(per cent)` and `name,count,%` are. Look-alike: `Aston,closed,closed`.
    fn is_surely_no_row(&self, record: &Held) -> bool {
        let is_over_figures = |field| self.profile.holds_figures(field);
        let labels: HashSet<_> =
            record.filled_values().filter(|(field, _)| is_over_figures(*field)).map(|(_, value)| &value.text).collect();
        let lacks_key = self.profile.key().is_some_and(|key| record.kind(key) == Kind::Blank || is_over_figures(key));
        let Likeness { matches, years, .. } = self.profile.compare(record);
        matches == years && (lacks_key || labels.len() > 1 || record.is_rule() || self.profile.is_prose(record))
    }

    /// The first record that is about as full as the fullest. A title that is padded with separators is emptier.
    fn first_full(&self) -> usize {
        const JUDGED: usize = 50;
        let is_attached = |&at: &usize| {
            let record = &self.records[at];
            self.records[at + 1].follows(record) && self.could_be_header(record) && !self.profile.is_sparse(record)
        };
        let start = (self.floor..self.rows.start).rev().take_while(is_attached).last().unwrap_or(self.rows.start);
        let first = &self.records[start..self.rows.end.min(start + JUDGED).max(start + 1)];
        let fullest = first.iter().map(|record| record.filled).max().unwrap_or(0);
        let is_full =
            |record: &Held| record.filled + 1 >= fullest && 3 * record.filled >= 2 * fullest || record.figures() > 0;
        let after_gap = (1..first.len())
            .find(|&at| first[at].is_after_gap && first[..at].iter().all(|above| above.filled < first[at].filled));
        start + after_gap.filter(|_| !self.profile.has_figures()).or(first.iter().position(is_full)).unwrap_or(0)
    }

    fn judge_first_record(&self) -> Top {
        let at = self.first_full();
        let (first, likeness) = (&self.records[at], self.profile.compare(&self.records[at]));
        let below: Vec<_> =
            self.records[at + 1..self.rows.end.max(at + 1)].iter().filter(|record| record.may_be_row).collect();
        let lacks_key = self.profile.columns.first().is_some_and(|column| column.filled + 1 >= self.profile.rows)
            && first.kind(0) == Kind::Blank;
        let verdict = match likeness {
            _ if likeness.misfits > 0 && below.len() > 2 || self.given_rows().is_some() => FirstRecord::Header,
            _ if likeness.matches > likeness.years && likeness.misfits == 0 && !(lacks_key && below.len() > 2) => {
                FirstRecord::Row
            }
            _ => oddness::judge(first, &below),
        };
        if verdict == FirstRecord::Row || verdict == FirstRecord::Either && self.given.has(&HEADER_COUNT.key) {
            return self.without_header(false);
        }
        let mut top = self.below(Header::of_one(self.records, at));
        if verdict == FirstRecord::Either {
            let as_row = [setting(&HEADER.key, "position"), setting(&HEADER_COUNT.key, first.number)];
            let question = Question::new(Topic::FirstRecord, format!("{} may be a header or a row", first.shown()))
                .offer("it is a header", [setting(&HEADER_COUNT.key, first.number + 1)])
                .offer("it is a row", as_row.into_iter().skip(usize::from(!self.given.allows(&HEADER.key))));
            top.question = Some(question);
        }
        top
    }

    /// Without a header, only its look sets a title apart from a row. `takes_all` says that the user wants no header.
    fn without_header(&self, takes_all: bool) -> Top {
        let is_row = |&at: &usize| {
            let (record, likeness) = (&self.records[at], self.profile.compare(&self.records[at]));
            let agrees = self.profile.agrees_with(record) && (likeness.matches > 0 || !self.profile.is_sparse(record));
            !record.may_be_row || likeness.has_width && (agrees || takes_all)
        };
        let first = (self.floor..self.rows.start).rev().take_while(is_row).last().unwrap_or(self.rows.start);
        if self.given.has(&HEADER_COUNT.key) {
            return Top { header: None, first: self.floor, question: None };
        }
        let titles: Vec<_> = self.records[..first].iter().filter(|title| title.may_be_row).collect();
        let is_attached = |title: &Held| self.records[first].follows(title);
        let could_be_row = |title: &&&Held| {
            let is_cut_short = self.profile.agrees_with(title) && is_attached(title) && !self.profile.is_prose(title);
            title.figures() > 0
                || is_cut_short
                || is_attached(title) && self.profile.width == Some(2) && title.width == 1
        };
        let question = titles.iter().find(could_be_row).map(|title| {
            let rows: Vec<_> =
                self.records[first..self.rows.end].iter().filter(|row| self.profile.is_typical(row)).collect();
            // `amount` above `1,5` is the header of one column.
            let one_column =
                (self.profile.width == Some(2) && title.width == 1).then(|| setting(&SEPARATOR.key, "\u{1}"));
            Question::new(Topic::Top, format!("{} stands above the rows, which have no header", title.shown()))
                .offer("it is a title", [setting(&HEADER_COUNT.key, self.records[first].number)])
                .offer(
                    "only records like the rows are wanted",
                    records_of_rows(&rows, &titles).map(|found| setting(&RECORDS.key, found)),
                )
                .offer("it is a row", [setting(&HEADER_COUNT.key, title.number)])
                .offer("it is the header of the only column", one_column)
        });
        Top { header: None, first, question }
    }
}
