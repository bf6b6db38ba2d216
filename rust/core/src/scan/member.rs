//! Turns one member into batches: its format picks and converts the rows of each block of records, and what becomes of
//! the bad rows is decided here.

use super::bad_rows::BadRows;
use super::carrying::Carrying;
use super::counts::Counts;
use super::query::Query;
use super::table_end::TableEnd;
use super::trailer::Trailer;
use crate::batch::{Batch, View};
use crate::check::Breach;
use crate::check::list::{CLOSING_COUNT, NO_ROWS};
use crate::error::{Error, Result};
use crate::format::{Heading, Layout, MemberBytes, OpenMember, Picked, Rows};
use crate::property::catalog::{MEMORY_LIMIT, OnError, Promise};
use crate::record::{Block, Buffers, RecordStream, Refusal};
use crate::schema::Role;
use crate::values::most_tape_cells;
use crate::wrapping::Content;
use std::sync::Arc;

pub struct MemberReader {
    query: Arc<Query>,
    layout: Box<dyn Layout>,
    records: RecordStream,
    picked: Picked,
    /// Good and bad rows so far.
    records_taken: u64,
    has_ended: bool,
    is_whole: bool,
    trailer: Option<Trailer>,
    table_end: TableEnd,
    carrying: Vec<Carrying>,
    pub modified: i64,
    pub counts: Counts,
}

impl MemberReader {
    pub fn open(query: Arc<Query>, bytes: MemberBytes) -> Result<Self> {
        let MemberBytes { member, cut, stretch, .. } = &bytes;
        let has_its_start = cut.as_ref().is_none_or(|cut| cut.start == 0) && stretch.share.start == 0;
        let is_whole = cut.is_none() && stretch.share == (0..u64::MAX);
        let OpenMember { records, layout, above_data } = query.table.formats.of(member).clone().open(bytes)?;
        Ok(Self {
            trailer: Trailer::of(&query.table, layout.framing().records_above)?,
            table_end: TableEnd::default(),
            carrying: query.table.carried.iter().map(|column| Carrying::new(column, &*layout, &above_data)).collect(),
            is_whole,
            modified: 0,
            records,
            picked: Picked::default(),
            records_taken: 0,
            has_ended: false,
            counts: Counts { members: has_its_start.into(), ..Counts::default() },
            query,
            layout,
        })
    }

    pub fn into_buffers(self) -> Buffers {
        self.records.into_buffers()
    }

    pub fn heading(&self) -> Option<Heading> {
        self.layout.heading()
    }

    /// The length of the member's text, if this reader has come to its end.
    pub fn text_length(&self) -> Option<u64> {
        self.records.text_length()
    }

    pub fn view<'a>(&'a self, batch: &'a Batch) -> View<'a> {
        batch.view(self.records.block().text)
    }

    /// Fills the batch with at least one row. False at the end.
    pub fn next_batch(&mut self, content: &mut dyn Content, batch: &mut Batch) -> Result<bool> {
        while !self.has_ended {
            if self.records.advance(content, self.query.capacity)? {
                self.read_block(content, batch)?;
                if batch.rows() > 0 {
                    return Ok(true);
                }
            } else {
                self.has_ended = true;
                self.check_footer(content)?;
            }
        }
        Ok(false)
    }

    fn read_block(&mut self, content: &dyn Content, batch: &mut Batch) -> Result<()> {
        self.picked.rows.clear();
        self.picked.problems.clear();
        self.trailer.iter_mut().for_each(|trailer| trailer.count_records(self.records.block()));
        self.carrying.iter_mut().for_each(|column| column.see_records(&*self.layout, self.records.block()));
        self.drop_other_records().map_err(|refusal| self.records.locator(content).error(refusal))?;
        let (text, index) = self.records.text_and_index();
        self.layout
            .pick_rows(text, index, &mut self.picked)
            .map_err(|refusal| self.records.locator(content).error(refusal))?;
        self.counts.empty_rows = self.picked.empty_rows;
        for column in &mut self.carrying {
            column.see_rows(&*self.layout, Rows::new(self.records.block(), &self.picked.rows));
        }
        if let Some(trailer) = &mut self.trailer {
            trailer.add_rows(&*self.layout, Rows::new(self.records.block(), &self.picked.rows));
        }
        self.convert(content, batch)?;
        if !self.picked.problems.is_empty() {
            self.handle_bad_rows(content, batch)?;
        }
        self.records_taken += batch.rows() as u64;
        self.counts.rows += batch.rows() as u64;
        Ok(())
    }

    fn drop_other_records(&mut self) -> std::result::Result<(), Refusal> {
        let options = &self.query.table.options;
        if options.records.is_none() && options.end.is_none() {
            return Ok(());
        }
        let (text, index) = self.records.text_and_index();
        let mut taken = Vec::with_capacity(index.records.len());
        let block = Block { text, index };
        for &record in &index.records {
            let is_note = options.end.is_some() && self.table_end.leaves_out(options, &*self.layout, block, record)?;
            if !is_note && options.takes(&self.layout.text_of(block, record)) {
                taken.push(record);
            } else if !block.is_empty_row(record) {
                self.layout.check_other_record(block, record)?;
                self.counts.other_records += 1;
            }
        }
        index.records = taken;
        Ok(())
    }

    /// Every column is checked, selected or not. Otherwise `sum(amount)` would take in the row `Total,,30`.
    fn convert(&mut self, content: &dyn Content, batch: &mut Batch) -> Result<()> {
        let Query { table, lanes, .. } = &*self.query;
        let rows = Rows::new(self.records.block(), &self.picked.rows);
        let member = &self.records.member;
        batch.start(rows.records.len(), lanes.count);
        for (number, (column, lane)) in table.columns.iter().zip(&lanes.of_column).enumerate() {
            let sink = lane.map(|lane| batch.sink(rows.block.text, lane, &column.kind));
            match (column.role, sink) {
                (Role::Field, Some(sink)) => self.layout.fill(rows, number, sink, &mut self.picked.problems),
                (Role::Field, None) => self.layout.check(rows, number, &mut self.picked.problems),
                (Role::Above, _) => {}
                (Role::Extra, Some(sink)) => self.layout.fill_extra(rows, sink),
                (Role::Line, Some(mut sink)) => {
                    let mut locator = self.records.locator(content);
                    for (row, &record) in rows.records.iter().enumerate() {
                        sink.lane
                            .put(row, locator.line(rows.block.index.span(record).start).map(|line| [line as i64, 0]));
                    }
                }
                (Role::Modified, Some(mut sink)) => {
                    sink.lane.fill(Some([self.modified.div_euclid(1000), self.modified.rem_euclid(1000) * 1_000_000]));
                }
                (role, Some(mut sink)) => {
                    let text = match role {
                        Role::File => Some(&member.file),
                        Role::Member => member.path.as_ref(),
                        _ => None,
                    };
                    sink.lane.fill(text.and_then(|text| sink.store.bytes(text.as_bytes())));
                }
                (_, None) => {}
            }
        }
        for carrying in &self.carrying {
            let number = carrying.of.column;
            let sink =
                lanes.of_column[number].map(|lane| batch.sink(rows.block.text, lane, &table.columns[number].kind));
            carrying.fill(table, &*self.layout, rows, sink, &mut self.picked.problems);
        }
        let tape = batch.overflow.tape.len();
        if tape > 0 && tape > most_tape_cells(table.properties.limit(&MEMORY_LIMIT)?) {
            return Err(Error::needs_memory("ARRAY, MAP or STRUCT"));
        }
        Ok(())
    }

    fn handle_bad_rows(&mut self, content: &dyn Content, batch: &mut Batch) -> Result<()> {
        let count = self.drop_rows().map_err(|refusal| self.records.locator(content).error(refusal))?;
        // Taking rows out of lanes would need code for each type, and converting again needs none.
        if self.picked.rows.len() < batch.rows() {
            self.convert(content, batch)?;
        }
        let locator = self.records.locator(content);
        let mut bad_rows = BadRows {
            query: &self.query,
            layout: &*self.layout,
            records: &self.records,
            carrying: &self.carrying,
            locator,
        };
        let fails_on_any = !self.query.table.on_error.tolerates_bad_rows();
        if let Some((row, problem)) =
            self.picked.problems.iter().find(|(_, problem)| fails_on_any || problem.is_fatal())
        {
            return Err(bad_rows.error(self.picked.rows[row], problem));
        }
        bad_rows.mark(&self.picked, batch);
        // Only now, since a batch that fails counts none of its rows.
        self.counts.bad_rows += count;
        Ok(())
    }

    /// Takes out the rows that are to be skipped, and those that are no rows after all. Gives the number of bad rows.
    fn drop_rows(&mut self) -> std::result::Result<u64, Refusal> {
        let mut bad_rows = 0;
        let mut problems = std::mem::take(&mut self.picked.problems);
        for (row, record) in std::mem::take(&mut self.picked.rows).into_iter().enumerate() {
            if let Some(problem) = problems.take(row) {
                if self.layout.is_no_row(self.records.block(), record)? {
                    continue;
                }
                bad_rows += 1;
                if self.query.table.on_error == OnError::Skip && !problem.is_fatal() {
                    self.records_taken += 1;
                    continue;
                }
                self.picked.problems.add(self.picked.rows.len(), problem);
            }
            self.picked.rows.push(record);
        }
        Ok(bad_rows)
    }

    fn check_footer(&self, content: &dyn Content) -> Result<()> {
        self.layout
            .check_footer(self.records.block())
            .map_err(|refusal| self.records.locator(content).error(refusal))?;
        if let Some(trailer) = &self.trailer {
            trailer.check(&self.query.table, &*self.layout, self.records.block(), self.records_taken)?;
        }
        let promises = &self.query.table.options.promises;
        let has_rows = if self.is_whole { self.records_taken > 0 } else { self.layout.framing().has_data };
        if !has_rows && promises.requires(Promise::Rows) {
            return Err(Breach::new(&NO_ROWS, "it has no rows").into());
        }
        match self.records.claimed_rows() {
            Some(claimed) if claimed != self.records_taken => {
                let cause = format!("its last line reports {claimed} rows, but {} were read", self.records_taken);
                Err(Breach::new(&CLOSING_COUNT, cause).into())
            }
            _ => Ok(()),
        }
    }
}
