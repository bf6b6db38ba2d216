//! Reads one member's share of the sample, and says what it holds.

use super::finding::{Findings, Question, setting};
use super::folder::Visit;
use super::folding::Folding;
use super::given::Given;
use super::json::JsonKeys;
use super::outline::{Held, MOST_HEADER_ROWS, Outline, Start};
use super::records::Records;
use super::syntax::{Cutter, ask_for_charset, wide_charset};
use super::values::Facts;
use crate::budget::Reservation;
use crate::charset::{self, Unicode};
use crate::error::{Result, shown};
use crate::format::delimited::Document;
use crate::format::header::HEADER_SEARCH;
use crate::property::Pairs;
use crate::property::catalog::{CHARSET, HEADER_ROWS};
use crate::record::Excerpt;
use crate::wrapping::{Content, Member};

const RECORDS_SHOWN: usize = 3;

pub enum Surveyed {
    Empty,
    /// Its keys have been added to those of the others.
    JsonLines,
    /// Nothing can be said of it until this is answered.
    Open(Question),
    Table(Box<Survey>),
}

pub struct Survey {
    pub of_member: MemberSurvey,
    /// For each field. They are blank without a header.
    pub labels: Vec<String>,
    pub facts: Vec<Facts>,
    pub findings: Findings,
}

/// The little that is kept of each member.
#[derive(Clone)]
pub struct MemberSurvey {
    pub member: Member,
    pub charset: String,
    pub separator: Option<Vec<u8>>,
    pub header: Option<HeaderPlace>,
    /// The first few records that are no rows, besides the header, and how many there are.
    pub left_out: (Vec<String>, usize),
    pub(super) is_fixed: bool,
    /// The count that covers its titles.
    pub(super) titles: usize,
    pub(super) endings: Vec<Pairs>,
    pub(super) rows: u64,
    /// Every record was judged by itself, so the reader must find as many rows.
    pub(super) is_count_exact: bool,
    pub(super) is_end_seen: bool,
    pub(super) is_all_seen: bool,
}

/// In records from 0.
#[derive(Clone, Copy)]
pub struct HeaderPlace {
    pub first: usize,
    /// For `decant.header.rows`.
    pub(super) rows: usize,
    /// The count that covers it, with all that follows it and is no row.
    pub(super) count: usize,
    /// The reader looks for it only with that count.
    pub(super) needs_count: bool,
    /// Some rows have fields beyond its end.
    pub(super) is_short: bool,
}

/// `must_see_end` has it read on past its share.
pub fn survey(given: &Given, mut visit: Visit, must_see_end: bool, json: &mut JsonKeys) -> Result<Surveyed> {
    let is_text = given.table.formats.of(&visit.member).charset().is_some();
    let head = visit.peek(charset::HEAD)?;
    let has_bom = is_text && Unicode::of_bom(head).is_some();
    let wide = Vec::from_iter(wide_charset(given, head).filter(|_| is_text).map(|name| setting(&CHARSET.key, name)));
    let given = &given.with(&wide)?;
    let doubts_charset = is_text && !has_bom && !given.has(&CHARSET.key) && given.asks_for_charset;
    let check_charset = |text: Excerpt| match simdutf8::compat::from_utf8(text.bytes) {
        Err(invalid) if doubts_charset && (invalid.error_len().is_some() || text.reaches_end) => {
            ask_for_charset(given, text.bytes, invalid.valid_up_to()).map(Some)
        }
        _ => Ok(None),
    };

    let mut records = Records::open(given, visit)?;
    if let Some(question) = check_charset(records.text())? {
        return Ok(Surveyed::Open(question));
    }
    match Document::of(Excerpt::whole(records.text().bytes)).ok().flatten().filter(|_| is_text) {
        Some(Document::JsonLines) if json.add_member(given, &mut records)? => return Ok(Surveyed::JsonLines),
        // A line of JSON can be a title.
        None | Some(Document::JsonLines) => {}
        Some(document) => return Err(document.refusal()),
    }
    let cutter = Cutter::find(given, &records.visit.member, records.text())?;
    records.skip(cutter.start);

    let (mut folding, mut memory, mut is_sampled) = (Folding::new(&cutter), Reservation::default(), true);
    loop {
        let is_last_turn = records.visit.has_had_its_share() && !must_see_end;
        let can_go_on =
            records.hand_over(cutter.syntax(), !is_last_turn, |stretch| folding.take(stretch, is_sampled))?;
        memory.grow_to(folding.memory(), &records.visit.account(), &mut || records.visit.heed_cancel())?;
        if !can_go_on || is_last_turn || folding.is_past_end {
            break;
        }
        if is_sampled && records.visit.has_had_its_share() && folding.start.is_some() {
            is_sampled = false;
            if records.jump_to_end(cutter.syntax())? {
                folding.line = None;
                continue;
            }
        }
        records.fill()?;
        if let Some(question) = check_charset(records.text())? {
            return Ok(Surveyed::Open(question));
        }
    }
    let charset =
        records.charset().map_or("UTF-8", |charset| &charset.name).to_owned() + if has_bom { " with BOM" } else { "" };
    let is_end_seen = records.has_ended() || folding.is_past_end;
    let seen =
        Seen { member: records.visit.member, charset, is_end_seen, is_all_seen: is_end_seen && is_sampled, wide };
    seen.conclude(&cutter, folding)
}

struct Seen {
    member: Member,
    charset: String,
    is_end_seen: bool,
    is_all_seen: bool,
    wide: Pairs,
}

impl Seen {
    fn conclude(self, cutter: &Cutter, mut folding: Folding) -> Result<Surveyed> {
        folding.settle_start()?;
        let (Some(start), held) = (folding.start.take(), std::mem::take(&mut folding.held)) else {
            return Ok(Surveyed::Empty);
        };
        let outline = start.finish(&cutter.given, &held, folding.has_gaps, self.is_end_seen);
        outline.data.iter().try_for_each(|row| folding.fold(row))?;
        let (folded_rows, holds_all) = (folding.folded_rows, folding.holds_all);
        let (labels, facts) = folding.into_facts();

        let mut findings = Findings { settings: self.wide, ..Findings::default() };
        findings.add(cutter.findings.clone());
        findings.add(outline.findings.clone());
        findings.questions.iter_mut().for_each(|question| question.member = Some(self.member.clone()));
        let left_out = || outline.titles.iter().chain(outline.notes);
        let examples = outline.titles.iter().take(RECORDS_SHOWN).chain(outline.notes.iter().take(RECORDS_SHOWN));
        let is_judged_whole = holds_all && !held.iter().any(|record| record.is_malformed);
        let of_member = MemberSurvey {
            header: header_place(cutter, &start, &held, &outline, labels.len()),
            left_out: (examples.map(|record| shown(&record.text)).collect(), left_out().count()),
            titles: outline.titles.last().map_or(0, |title| title.number + 1),
            rows: outline.count as u64 + folded_rows,
            // In a table of one column, an empty line is a row too.
            is_count_exact: self.is_all_seen && is_judged_whole && labels.len() > 1,
            endings: outline.endings,
            member: self.member,
            charset: self.charset,
            separator: cutter.separator.clone(),
            is_fixed: cutter.is_fixed(),
            is_end_seen: self.is_end_seen,
            is_all_seen: self.is_all_seen,
        };
        Ok(Surveyed::Table(Box::new(Survey { of_member, labels, facts, findings })))
    }
}

fn header_place(cutter: &Cutter, start: &Start, held: &[Held], outline: &Outline, width: usize) -> Option<HeaderPlace> {
    let header = start.top.header.as_ref()?;
    let records = &held[header.records.clone()];
    let (first, count) = (records[0].number, records[records.len() - 1].number + 1);
    // Units belong to the header wherever it stands. A rule or a note below it is only counted.
    let is_part_of_it = |pair: &[Held]| {
        pair[1].follows(&pair[0]) && !pair[1].is_rule() && (pair[1].filled > 1 || pair[1].values.len() > 1)
    };
    let is_one_block = records.windows(2).all(is_part_of_it) && records.len() <= MOST_HEADER_ROWS;
    let rows = match cutter.given.delimited.columns.header_rows {
        given if !cutter.given.leaves_open(&HEADER_ROWS.key) => given,
        _ if is_one_block && header.joined == 1 => records.len(),
        _ => header.joined,
    };
    let is_short = !cutter.has_any_width && width > records[0].width + usize::from(start.lacks_first_name);
    let is_far_down = outline.titles.len() >= HEADER_SEARCH;
    Some(HeaderPlace { first, rows, count, needs_count: is_far_down || count > first + rows, is_short })
}
