//! Puts the top, the inside and the bottom of one member's table together.

use super::beside;
use super::bottom::BottomSearch;
use super::expressions::records_of_rows;
use super::held::Held;
use super::inside::Inside;
use super::labels::Header;
use super::profile::Profile;
use super::runs::{self, Run};
use super::top::{Top, TopSearch};
use crate::infer::finding::{Findings, Question, Topic, setting};
use crate::infer::given::Given;
use crate::property::Pairs;
use crate::property::catalog::{END, HEADER_COUNT, OnError, RAGGED, RANGE, RECORDS};
use std::ops::Range;

/// What a member's first records show.
pub struct Start {
    pub top: Top,
    pub profile: Profile,
    /// The number of fields in a row. `None` if it ends where it likes.
    pub width: Option<usize>,
    /// R names every column but the first.
    pub lacks_first_name: bool,
    core: Range<usize>,
    weight: u64,
    /// Its records end where they like, even without `decant.ragged`.
    is_sheet: bool,
}

/// What all its records show.
pub struct Outline<'a> {
    /// The held records whose values say what the columns are.
    pub data: Vec<&'a Held>,
    /// The number of held records that the reader should give as rows.
    pub count: usize,
    /// Those above the header and below the rows.
    pub titles: &'a [Held],
    pub notes: &'a [Held],
    /// The ways to leave out the notes, the best first.
    pub endings: Vec<Pairs>,
    pub findings: Findings,
}

/// The first record that `decant.end` leaves out, if the data starts with this one.
fn given_end(given: &Given, records: &[Held], first: usize) -> usize {
    let options = &given.table.options;
    let ends = |&at: &usize| {
        records[at].is_after_gap && options.ends_at(b"", true) || options.ends_at(&records[at].text, false)
    };
    let first_data = (first..records.len()).find(|&at| records[at].may_be_row);
    first_data.and_then(|first| (first + 1..records.len()).find(ends)).unwrap_or(records.len())
}

impl Start {
    /// `None` if no record can be a row or a header.
    pub fn find(given: &Given, records: &[Held], is_sheet: bool) -> Option<Self> {
        let has_any_width = is_sheet || given.delimited.columns.rules.spelling.is_ragged;
        let floor = records.partition_point(|record| record.number < given.table.options.header_count);
        // With a count, the user has said where the table starts, and so its end is known too.
        let ceiling = if given.has(&HEADER_COUNT.key) { given_end(given, records, floor) } else { records.len() };
        let Some(core) = runs::weightiest(records, runs::runs(records, floor..ceiling, has_any_width)) else {
            return Self::without_rows(records, floor, is_sheet);
        };
        let rows = runs::extent(records, core.records.clone(), floor..ceiling, &core.profile);
        let rough = runs::refined(&records[rows.clone()], &core.profile);
        let top = TopSearch { given, records, rows: rows.clone(), profile: &rough, floor }.run();
        let below_header = &records[top.first.clamp(rows.start, rows.end)..rows.end];
        let profile = if below_header.is_empty() { rough } else { runs::refined(below_header, &core.profile) };

        let header_width =
            top.header.as_ref().and_then(|header| records[header.records.clone()].iter().map(|row| row.width).next());
        let is_one_short = |width: usize| {
            let has_row_as_wide = records[top.first..].iter().any(|row| row.width == width && row.filled > 1);
            profile.width == Some(width + 1) && profile.columns.len() > width && !has_row_as_wide
        };
        let lacks_first_name = header_width.is_some_and(is_one_short);
        let width = profile.width.map(|of_rows| header_width.filter(|_| !lacks_first_name).unwrap_or(of_rows));
        Some(Self { top, profile, width, lacks_first_name, core: core.records, weight: core.weight, is_sheet })
    }

    /// All is counted, or left out by `decant.records`.
    fn without_rows(records: &[Held], floor: usize, is_sheet: bool) -> Option<Self> {
        let header = Header::of_one(records, floor.checked_sub(1)?);
        let top = Top { header: Some(header), first: floor, question: None };
        let (width, profile) = ((!is_sheet).then_some(records[floor - 1].width), Profile::of(&[], None));
        Some(Self { top, profile, width, lacks_first_name: false, core: floor..floor, weight: 0, is_sheet })
    }

    pub fn ends_among(&self, given: &Given, records: &[Held]) -> bool {
        given_end(given, records, self.top.first) < records.len()
    }

    /// Whether a record that is not held could be anything but a row.
    pub fn doubts(&self, record: &Held) -> bool {
        let likeness = self.profile.compare(record);
        let is_unlike = likeness.conflicts > 0 && likeness.conflicts >= likeness.matches || record.is_rule();
        is_unlike || self.width.is_some_and(|width| width != record.width) || record.is_malformed
    }

    /// `has_gaps` says that empty rows stand among the rows that are not held.
    pub fn finish<'a>(&self, given: &Given, records: &'a [Held], has_gaps: bool, is_whole: bool) -> Outline<'a> {
        let Self { top, profile, width, .. } = self;
        let footer = if is_whole { given.table.options.footer_count } else { 0 };
        let ceiling = given_end(given, records, top.first)
            .min(records.len().saturating_sub(footer))
            .max(top.first.min(records.len()));
        let first = top.first.min(ceiling);
        let core = self.core.start.clamp(first, ceiling)..self.core.end.clamp(first, ceiling);
        let last = if core.is_empty() { core.end } else { runs::extent(records, core, first..ceiling, profile).end };
        let rows = first..if is_whole { last } else { ceiling };

        let header = top.header.as_ref().map_or(&records[..0], |header| &records[header.records.clone()]);
        let titles = &records[..top.header.as_ref().map_or(first, |header| *header.records.start())];
        let inside_to = |end: usize| {
            Inside::of(&records[first..end], header, profile, *width, !titles.is_empty() || header.len() > 1)
        };
        let is_ragged = given.leaves_open(&RAGGED.key)
            && (inside_to(rows.end).proves_ragged() || inside_to(ceiling).proves_ragged());
        let has_gaps = has_gaps || records[rows.clone()].iter().skip(1).any(|row| row.is_after_gap);
        let has_titles = !titles.is_empty();
        let search = BottomSearch {
            given,
            records,
            rows: rows.clone(),
            ceiling,
            profile,
            has_gaps,
            is_ragged,
            has_titles,
            is_whole,
        };
        let bottom = search.run();
        let inside = inside_to(bottom.end);

        let mut findings = Findings::default();
        if is_ragged {
            findings.set(&RAGGED.key, true);
        }
        let which_table = self.ask_which_table(&search, &inside).or_else(|| self.ask_beside(given, &inside));
        if which_table.is_some() {
            // The answer to that settles most of the others.
            findings.questions.extend(which_table);
        } else {
            // While the bottom is in doubt, what stands there is its question.
            let asked_about = if bottom.question.is_some() { &inside_to(bottom.doubt) } else { &inside };
            let on_inside = asked_about
                .question(is_ragged, given.has(&RECORDS.key))
                .filter(|_| given.table.on_error == OnError::Fail);
            findings.questions.extend([top.question.clone(), on_inside, bottom.question].into_iter().flatten());
        }
        let (data, notes) = (inside.data().collect(), &records[bottom.end..]);
        Outline { data, count: inside.count(), titles, notes, endings: bottom.endings, findings }
    }

    fn ask_beside(&self, given: &Given, inside: &Inside) -> Option<Question> {
        let header = self.top.header.as_ref().filter(|_| self.is_sheet && !given.has(&RANGE.key))?;
        beside::ask(&header.labels, &inside.rows)
    }

    /// Another table above this one or below it, or a second header among its rows.
    fn ask_which_table(&self, own: &BottomSearch, inside: &Inside) -> Option<Question> {
        const MOST_RIVALS: usize = 4;
        let &BottomSearch { given, records, ceiling, .. } = own;
        let has_any_width = self.profile.width.is_none();
        let above = 0..self.top.header.as_ref().map_or(self.top.first, |header| *header.records.start());
        let has_start = given.has(&HEADER_COUNT.key);
        let has_end = given.has(&END.key) || given.table.options.footer_count > 0;
        let second_header = inside.second_header(&self.profile).filter(|_| !given.has(&RECORDS.key));
        let own_end = second_header
            .map_or(own.rows.end, |header| records.partition_point(|record| record.number < header.number));

        let elsewhere =
            [(!has_start).then_some(above), (!has_end || second_header.is_some()).then_some(own_end..ceiling)];
        let runs = elsewhere.into_iter().flatten().flat_map(|within| runs::runs(records, within, has_any_width));
        let could_be_own = |run: &Run| {
            run.header.is_none_or(|header| {
                self.profile.compare(&records[header]).matches > self.profile.compare(&records[header]).years
            }) && run.records.start >= own_end
                && self.profile.agrees_with(&records[run.records.start])
        };
        let rivals: Vec<_> =
            runs.filter(|run| run.is_rival_of(self.weight) && !could_be_own(run)).take(MOST_RIVALS).collect();
        let rival = rivals.first()?;
        let other = &records[rival.header.unwrap_or(rival.records.start)];

        let evidence = format!("{} may start another table", other.shown());
        let mut question = Question::new(Topic::WhichTable, evidence);
        let is_own_row = |&at: &usize| self.profile.is_typical(&records[at]);
        let own_rows = own.rows.start..(own.rows.start..own_end).rfind(is_own_row).map_or(own_end, |last| last + 1);
        let rival_rows =
            |run: &Run| runs::extent(records, run.records.clone(), run.records.start..run.records.end, &run.profile);
        for (rows, profile) in
            [(own_rows, &self.profile)].into_iter().chain(rivals.iter().map(|run| (rival_rows(run), &run.profile)))
        {
            let Some(first) = records.get(rows.start).filter(|_| !rows.is_empty()) else { continue };
            let when = format!("the table from {} on is wanted", first.place());
            let search = BottomSearch { rows: rows.clone(), profile, has_gaps: false, ..*own };
            question = question.offer(when, settings_for_table(&search));
        }
        let all = second_header.map(|_| inside.question(false, false)).unwrap_or_default();
        Some(
            all.into_iter()
                .flat_map(|question| question.choices)
                .fold(question, |question, choice| question.offer(choice.when, choice.settings)),
        )
    }
}

/// What leaves out all but these rows and their header.
fn settings_for_table(search: &BottomSearch) -> Pairs {
    let BottomSearch { records, rows, .. } = search;
    let count = rows.start.checked_sub(1).map_or(0, |header| records[header].number + 1);
    let ending = match &records[rows.end..] {
        [] => Pairs::new(),
        // Where each record starts with its table's name, that is the surest way.
        below => {
            let (own, others) = (Vec::from_iter(&records[rows.clone()]), Vec::from_iter(below));
            let by_type = records_of_rows(&own, &others).filter(|_| search.endings(rows.end).is_empty());
            by_type.map_or_else(|| search.best_ending(rows.end), |found| vec![setting(&RECORDS.key, found)])
        }
    };
    [vec![setting(&HEADER_COUNT.key, count)], ending].concat()
}
