//! Proves where the first record after a cut starts, without reading the member from its start.
//!
//! A record belongs to the split that holds its first byte. A little before the cut, the real state machine is
//! started in every state that it could be in; one of these runs is the true one. A run is dropped only where a
//! true reader would fail: at a record above the size limit, or a quote that never closes. If all that are left
//! reach the same record start, that is the answer. If not, the proof starts again further back.

use super::plain::{State, Step, record_end};
use super::syntax::Syntax;
use super::window::{CHUNK, Side, Window};
use crate::charset;
use crate::error::{Error, Result};
use crate::wrapping::Content;
use std::collections::BTreeSet;

const FIRST_LOOK_BACK: u64 = CHUNK as u64 / 8;
const LOOK_BACK_GROWTH: u64 = 8;

pub struct Seam<'a> {
    pub window: &'a mut Window,
    pub content: &'a mut dyn Content,
    pub syntax: &'a Syntax,
    pub max_record: usize,
    /// The offset of the member's first record after its header.
    pub data_start: u64,
    /// The planner has seen no quote before the cut.
    pub starts_outside_quotes: bool,
}

/// One guess at what a reader from the start would be doing.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Run {
    offset: u64,
    state: State,
}

/// In the order of their offsets. Runs that meet become one.
type Runs = BTreeSet<Run>;

impl Seam<'_> {
    /// Moves the window from the member's head to the first record of the split.
    pub fn find_start(&mut self) -> Result<()> {
        let mut look_back = FIRST_LOOK_BACK;
        let mut runs = match self.window.edge(Side::Start) {
            Some(_) => self.run_from_data_start(),
            None => self.start_runs(Side::Start, &mut look_back)?,
        };
        loop {
            match self.finish_runs(runs, Side::Start, |answers| answers.len() > 1)?[..] {
                [] => {
                    return Err(Error::data(format!(
                        "near byte {}, a quote never closes or a record is longer than decant.max.record.bytes. \
                         Check quoteChar and line.delim",
                        self.window.edge_position(Side::Start)
                    )));
                }
                [past_edge] => {
                    let start = self.window.edge(Side::Start).unwrap_or(0).saturating_add_signed(past_edge);
                    self.window.consume((start - self.window.offset()) as usize);
                    return Ok(());
                }
                _ => runs = self.start_runs(Side::Start, &mut look_back)?,
            }
        }
    }

    /// Repeats the next split's proof from its side of the seam, where the window stands at the true answer.
    pub fn confirm_end(&mut self) -> Result<()> {
        let truth = self.window.offset() as i64 - self.window.edge(Side::End).unwrap_or(0) as i64;
        let runs = self.start_runs(Side::End, &mut { FIRST_LOOK_BACK })?;
        // The next split takes an answer only if every run gives it, so one true run is enough.
        if self.finish_runs(runs, Side::End, |answers| answers.contains(&truth))?.contains(&truth) {
            return Ok(());
        }
        Err(Error::data(format!(
            "two splits disagree on where a record starts near byte {}. The file may have changed while it was read. \
             To read it in one piece, raise mapreduce.input.fileinputformat.split.minsize",
            self.window.edge_position(Side::End)
        )))
    }

    fn run_from_data_start(&self) -> Runs {
        Runs::from([Run { offset: self.data_start, state: State::RecordStart }])
    }

    /// Moves back from the edge, and starts a run at each place and state that a delimiter could leave us in.
    fn start_runs(&mut self, side: Side, look_back: &mut u64) -> Result<Runs> {
        let places = self.syntax.lookahead() as u64;
        let mut states = vec![State::RecordStart, State::FieldStart, State::Unquoted];
        if !self.syntax.comment.is_empty() {
            states.push(State::Comment);
        }
        let is_outside_quotes = self.starts_outside_quotes && matches!(side, Side::Start);
        if !self.syntax.quote.is_empty() && !is_outside_quotes {
            states.push(State::Quoted);
        }
        loop {
            let position = self.window.edge_position(side).saturating_sub(*look_back);
            *look_back = look_back.saturating_mul(LOOK_BACK_GROWTH);
            // This close to the start, there may be a BOM.
            if position < charset::HEAD as u64 {
                self.window.jump(self.content, 0)?;
                return Ok(self.run_from_data_start());
            }
            self.window.jump(self.content, position)?;
            let first = self.window.offset();
            if self.window.edge(side).is_none_or(|edge| edge > first + places) {
                let runs_at = |offset| states.iter().map(move |&state| Run { offset, state });
                return Ok((first..first + places).flat_map(runs_at).collect());
            }
        }
    }

    /// Advances the runs to their first record start at or after the edge, until the different answers are `enough`.
    /// Offsets change with each jump, so an answer is counted from the edge. Only a dropped end mark puts it below
    /// zero.
    fn finish_runs(&mut self, mut runs: Runs, side: Side, enough: impl Fn(&[i64]) -> bool) -> Result<Vec<i64>> {
        let longest = self.max_record + 2 * self.syntax.lookahead();
        let mut answers = Vec::new();
        let mut first_answer = u64::MAX;
        loop {
            let text = self.window.excerpt();
            let base = self.window.offset();
            let mut waiting = Runs::new();
            while let Some(run) = runs.pop_first() {
                let at = (run.offset - base) as usize;
                let is_at_end = text.reaches_end && at >= text.bytes.len();
                if let Some(edge) = self.window.edge(side).filter(|&edge| run.offset >= edge || is_at_end) {
                    let answer = run.offset as i64 - edge as i64;
                    first_answer = first_answer.min(run.offset);
                    if !answers.contains(&answer) {
                        answers.push(answer);
                    }
                    if enough(&answers) {
                        return Ok(answers);
                    }
                    continue;
                }
                match record_end(self.syntax, text, at, run.state) {
                    Step::Record { next, .. } if next - at <= longest => {
                        runs.insert(Run { offset: base + next as u64, state: State::RecordStart });
                    }
                    Step::Incomplete if text.bytes.len().saturating_sub(at) <= longest => drop(waiting.insert(run)),
                    _ => {}
                }
            }
            let Some(earliest) = waiting.first() else { return Ok(answers) };
            self.window.consume((earliest.offset.min(first_answer) - base) as usize);
            self.window.fill(self.content)?;
            runs = waiting;
        }
    }
}
