//! Reads the sample with a table, through the reader that queries use.

use super::folder::{Delivery, Visit};
use super::given::Given;
use super::survey::MemberSurvey;
use crate::check::Notes;
use crate::error::{Error, ErrorKind, Result};
use crate::property::catalog::Promise;
use crate::scan::{Query, Reader};
use crate::table::{Definition, Table};
use crate::wrapping::{Content, Member};
use std::sync::Arc;

const FIRST_ROWS: usize = 5;
const LAST_ROWS: usize = 3;

/// Each value as Hive would print it.
pub type PrintedRow = Vec<Option<String>>;

#[derive(Default)]
pub struct Trial {
    /// Of the first member that has rows. The last are there only if its end was reached, and are not among the first.
    pub first_rows: Vec<PrintedRow>,
    pub has_rows_between: bool,
    pub last_rows: Vec<PrintedRow>,
    pub failure: Option<Failure>,
    notes: Notes,
    has_member_without_rows: bool,
    has_unseen_end: bool,
}

#[derive(Clone)]
pub struct Failure {
    pub error: Error,
    pub member: Member,
    /// Another way of finding the columns may get past it.
    pub is_about_header: bool,
}

impl Trial {
    /// It stops at the first failure. `checks_counts` holds the reader to the rows that the survey has counted.
    pub fn run(
        given: &Given,
        delivery: &dyn Delivery,
        table: &Definition,
        members: &[MemberSurvey],
        checks_counts: bool,
    ) -> Result<Self> {
        let mut trial = Self::default();
        let table = Table::new(&Definition { notes: Some(trial.notes.clone()), ..table.clone() })?;
        let [showing, checking] = [true, false].map(|is_selected| Query::new(table.clone(), |_| is_selected));
        let listed: Vec<_> = members.iter().map(|survey| survey.member.clone()).collect();
        let walk = delivery.walk(given, Some(&listed), &mut |visit| {
            let survey = members
                .iter()
                .find(|own| (&own.member.file, &own.member.path) == (&visit.member.file, &visit.member.path));
            let rows = survey.filter(|survey| survey.is_count_exact && checks_counts).map(|survey| survey.rows);
            trial.read(if trial.first_rows.is_empty() { &showing } else { &checking }, visit, rows)
        });
        match walk {
            Err(error) if trial.failure.is_none() => Err(error),
            _ => Ok(trial),
        }
    }

    fn read(&mut self, query: &Arc<Query>, visit: Visit, surveyed_rows: Option<u64>) -> Result<()> {
        let member = visit.member.clone();
        let mut reader = Reader::of_members(query.clone(), visit, &member.file);
        let opened = reader.open_first_member();
        let mut is_about_header = opened.is_err();
        let outcome = opened.and_then(|()| self.read_rows(query, &mut reader)).and_then(|has_ended| {
            let counts = reader.counts();
            self.has_member_without_rows |= counts.rows == 0;
            self.has_unseen_end |= !has_ended;
            match surveyed_rows {
                Some(rows) if has_ended && rows != counts.rows && counts.bad_rows == 0 => {
                    is_about_header = true;
                    let cause =
                        format!("{rows} of its records look like rows, but the table would read {}", counts.rows);
                    Err(Error::data(format!("{cause}. List the columns, and say where the table starts and ends"))
                        .at(&member))
                }
                _ => Ok(()),
            }
        });
        outcome.inspect_err(|error| {
            if matches!(error.kind, ErrorKind::Data | ErrorKind::Foreign) {
                self.failure = Some(Failure { error: error.clone(), member, is_about_header });
            }
        })
    }

    /// Whether it has come to the member's end.
    fn read_rows(&mut self, query: &Query, reader: &mut Reader<Visit>) -> Result<bool> {
        let shows = query.lanes.count > 0;
        let mut last_rows = Vec::new();
        while let Some(view) = reader.next_batch_of_member()? {
            if shows {
                let text = |value: Vec<u8>| String::from_utf8_lossy(&value).into_owned();
                let printed = |row| query.printed_row(&view, row).into_iter().map(|value| value.map(text)).collect();
                let first = (FIRST_ROWS - self.first_rows.len()).min(view.rows);
                self.first_rows.extend((0..first).map(printed));
                last_rows.extend((first.max(view.rows.saturating_sub(LAST_ROWS))..view.rows).map(printed));
                last_rows.drain(..last_rows.len().saturating_sub(LAST_ROWS));
            }
            self.has_rows_between |= shows && reader.counts().rows > (FIRST_ROWS + LAST_ROWS) as u64;
            reader.members.heed_cancel()?;
            if reader.members.has_had_its_share() {
                return Ok(false);
            }
        }
        self.last_rows.extend(last_rows);
        Ok(true)
    }

    /// Whether the sample keeps a promise that the table did not require.
    pub fn keeps(&self, promise: Promise) -> bool {
        let is_seen = match promise {
            Promise::Rows => !self.has_member_without_rows,
            Promise::LineEnd => !self.has_unseen_end,
            _ => true,
        };
        is_seen && !self.notes.has(promise)
    }
}
