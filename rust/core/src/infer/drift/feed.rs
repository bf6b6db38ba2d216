//! Goes through the files of a feed, and mends the table for each one that fails.

use super::lone::Lone;
use super::outcome::{Drift, Unmended};
use super::{edit, names, values};
use crate::check::list::NO_LINE_END;
use crate::error::{Error, ErrorKind, Result};
use crate::host::{FileInfo, SharedSource};
use crate::infer::finding::{Question, Topic, setting, value_in};
use crate::infer::folder::Folder;
use crate::property::Pairs;
use crate::property::catalog::{CHARSET, DECIMAL_MARK, GROUP_MARK, OnError, Promise, REQUIRE, SEPARATOR};
use crate::scan::{Part, Query, Reader, fault_of};
use crate::schema::Type;
use crate::table::{Definition, Table};
use crate::wrapping::Unwrapping;

/// Each step mends a column or the header, and none undoes another.
const MOST_STEPS_A_COLUMN: usize = 4;

pub struct Feed<'a> {
    pub folder: &'a Folder<'a>,
    pub unwrapping: Unwrapping,
    pub partition_columns: usize,
    /// Settings that answer earlier questions.
    pub answers: Pairs,
}

impl Feed<'_> {
    pub fn follow(&self, table: &Definition) -> Result<Drift> {
        let (partitions, questions, faults, gone) = Default::default();
        let mut drift = Drift { table: table.clone(), partitions, questions, faults, gone };
        edit::apply_answers(&mut drift, &self.answers)?;
        let mut good = Vec::new();
        for file in &self.folder.files {
            let Some(fault) = self.fault_in(file, &drift)? else {
                good.push(file);
                continue;
            };
            let mut mended = drift.clone();
            match self.mend(file, fault.clone(), &mut mended)? {
                None if self.reads_all(&good, &mended)? => {
                    drift = mended;
                    good.push(file);
                }
                _ if mended.questions.len() > drift.questions.len() => drift.questions = mended.questions,
                None => drift.faults.push(Unmended { fault, would_break_others: true }),
                Some(fault) => drift.faults.push(Unmended { fault, would_break_others: false }),
            }
        }
        self.keep_leading_zeros(table.columns.len(), &good, &mut drift)?;
        Ok(drift)
    }

    /// A new column has its type from one file, and the reader takes `01234` in another for a number without a word.
    fn keep_leading_zeros(&self, old_columns: usize, files: &[&FileInfo], drift: &mut Drift) -> Result<()> {
        let numbers: Vec<_> =
            (old_columns..drift.table.columns.len()).filter(|&at| drift.table.columns[at].kind.is_number()).collect();
        for file in files.iter().filter(|_| !numbers.is_empty()) {
            let mut as_texts = self.table_of(file, drift);
            numbers.iter().for_each(|&at| as_texts.columns[at].kind = Type::String);
            let table = Table { unwrapping: self.unwrapping.clone(), ..Table::new(&as_texts)? };
            let query = Query::new(table, |column| numbers.contains(&column));
            let mut reader = Reader::open(query, self.folder.access.open(&file.path)?, &file.path, Part::default())?;
            while let Some(view) = reader.next_batch()? {
                for (lane, &at) in numbers.iter().enumerate() {
                    let mut texts = (0..view.rows).filter_map(|row| view.cell(&Type::String, lane, row));
                    if texts.any(|[text, _]| matches!(view.bytes(text), [b'0', b'0'..=b'9', ..])) {
                        drift.table.columns[at].kind = Type::String;
                    }
                }
            }
        }
        Ok(())
    }

    fn reads_all(&self, files: &[&FileInfo], drift: &Drift) -> Result<bool> {
        let mut faults = files.iter().filter_map(|file| self.fault_in(file, drift).transpose());
        Ok(faults.next().transpose()?.is_none())
    }

    fn partition_of(&self, file: &FileInfo) -> Option<String> {
        let folders: Vec<_> = file.path.split('/').collect();
        let pairs: Vec<_> =
            folders[..folders.len() - 1].iter().copied().filter(|folder| folder.contains('=')).collect();
        let own = pairs.get(pairs.len().checked_sub(self.partition_columns)?..)?;
        (!own.is_empty()).then(|| own.join("/"))
    }

    fn table_of(&self, file: &FileInfo, drift: &Drift) -> Definition {
        let partition = self.partition_of(file).and_then(|folders| drift.partitions.get(&folders));
        Definition { partition: partition.cloned().unwrap_or_default(), ..drift.table.clone() }
    }

    fn fault_in(&self, file: &FileInfo, drift: &Drift) -> Result<Option<Error>> {
        let table = Table::new(&self.table_of(file, drift))?;
        let table = Table { on_error: OnError::Reject, unwrapping: self.unwrapping.clone(), ..table };
        fault_of(&table, SharedSource::new(self.folder.access.open(&file.path)?), &file.path)
    }

    /// Gives the fault that is left.
    fn mend(&self, file: &FileInfo, mut fault: Error, drift: &mut Drift) -> Result<Option<Error>> {
        if fault.kind != ErrorKind::Data {
            return Ok(Some(fault));
        }
        let lone = match Lone::of(self.folder, file, &self.table_of(file, drift), &self.answers)? {
            Ok(lone) => lone,
            Err(question) => {
                question.into_iter().for_each(|question| drift.ask(question, file));
                return Ok(Some(fault));
            }
        };
        for _ in 0..MOST_STEPS_A_COLUMN * (drift.table.columns.len() + 1) {
            let is_changed = self.mend_syntax(file, &lone, drift)?
                || names::mend(drift, &lone, file)?
                || ask_about_line_end(drift, &fault, file)?
                || values::mend(drift, &lone, &fault, file)?;
            if !is_changed {
                break;
            }
            edit::apply_answers(drift, &self.answers)?;
            let Some(next) = self.fault_in(file, drift)? else { return Ok(None) };
            fault = next;
        }
        Ok(Some(fault))
    }

    /// A charset or a separator is set for the file's partition, if it has one.
    fn mend_syntax(&self, file: &FileInfo, lone: &Lone, drift: &mut Drift) -> Result<bool> {
        let in_force = self.table_of(file, drift).properties()?;
        let mut changes = Pairs::new();
        let charset = lone.properties.get(&CHARSET)?;
        if !charset.eq_ignore_ascii_case(&in_force.get(&CHARSET)?) {
            changes.push(setting(&CHARSET.key, charset));
        }
        if in_force.given(&SEPARATOR)?.zip(lone.properties.given(&SEPARATOR)?).is_some_and(|(old, new)| old != new) {
            // Semicolons come with decimal commas.
            for key in [&SEPARATOR.key, &DECIMAL_MARK.key, &GROUP_MARK.key] {
                changes.extend(lone.properties.text_of(key.name).map(|value| setting(key, value)));
            }
        }
        if changes.is_empty() {
            return Ok(false);
        }
        let settings = match self.partition_of(file) {
            Some(folders) => drift.partitions.entry(folders).or_default(),
            None => &mut drift.table.own,
        };
        changes.into_iter().for_each(|(key, value)| edit::set(settings, &key, value));
        Ok(true)
    }
}

/// It may be the sender's habit, or the only sign that the file was cut short.
fn ask_about_line_end(drift: &mut Drift, fault: &Error, file: &FileInfo) -> Result<bool> {
    let lacks_it = fault.advice.as_ref().is_some_and(|advice| advice.check == NO_LINE_END.name);
    if !lacks_it || !edit::drop_promise(&mut drift.table, Promise::LineEnd)? {
        return Ok(false);
    }
    let others = setting(&REQUIRE.key, value_in(&drift.table.own, &REQUIRE.key).unwrap_or_default());
    let question = Question::new(Topic::Failure, "its last record has no line end, so it may be cut short");
    drift.ask(question.offer("the sender leaves that out", [others]), file);
    Ok(true)
}
