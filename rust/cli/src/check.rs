//! `check`: reads everything and prints a receipt.

use crate::outcome::Outcome;
use crate::printer::printed_row;
use crate::receipt::{Receipt, write_json, write_table};
use crate::session::{Inputs, Session, TableOptions};
use crate::tap::Tap;
use decant_core::check::{Notes, fit};
use decant_core::error::{Error, Result};
use decant_core::host::{Charsets, FileAccess, FileInfo};
use decant_core::property::catalog::OnError;
use decant_core::scan::{Query, Reader};
use decant_core::schema::{Column, Type};
use decant_core::table::{Definition, Table};
use decant_core::wrapping::{ContentReader, Member, Next};
use std::io::{self, Write};
use std::sync::Arc;

const BAD_ROWS_SHOWN: usize = 5;

#[derive(clap::Args)]
pub struct Arguments {
    #[command(flatten)]
    table: TableOptions,
    /// Print the receipt as one JSON object
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    inputs: Inputs,
}

pub fn run(arguments: &Arguments, files: &dyn FileAccess, charsets: Arc<dyn Charsets>, out: &mut dyn Write) -> Outcome {
    let session = &Session::with_table(&arguments.table, &arguments.inputs, files, charsets)?;
    let notes = Notes::default();
    let given = session.declared.clone().map(|definition| query_of_errors(definition, &notes)).transpose()?;
    let mut checker = Checker { session, given, notes, receipts: Vec::new() };
    session.folder.files.iter().for_each(|file| checker.add_file(file));
    session.bar.finish_and_clear();
    let receipts = checker.receipts;
    let tolerates_bad_rows = session.given.table.on_error.tolerates_bad_rows();
    let is_good =
        receipts.iter().all(|receipt| receipt.error.is_none() && (tolerates_bad_rows || receipt.counts.bad_rows == 0));
    if arguments.json { write_json(&receipts, is_good, out) } else { write_table(&receipts, out) }?;
    Ok(is_good)
}

/// Keeps bad rows, and selects only their messages.
fn query_of_errors(mut definition: Definition, notes: &Notes) -> Result<Arc<Query>> {
    definition.notes = Some(notes.clone());
    let error_column = definition.columns.len();
    definition.columns.push(Column::new("decant_error", Type::String));
    Ok(Query::new(Table { on_error: OnError::Keep, ..Table::new(&definition)? }, |column| column == error_column))
}

struct Checker<'a> {
    session: &'a Session<'a>,
    /// `None`: each member is read with columns of its own.
    given: Option<Arc<Query>>,
    notes: Notes,
    receipts: Vec<Receipt>,
}

impl Checker<'_> {
    fn add_file(&mut self, file: &FileInfo) {
        let Err(error) = self.add_members(file) else { return };
        let whole = Member::of_file(&file.path);
        // A member that was damaged has the error on its own receipt already.
        let is_told = self
            .receipts
            .last()
            .is_some_and(|last| last.member.file == file.path && last.error.is_some() && last.sha256.is_none());
        if !is_told {
            self.receipts.push(Receipt { error: Some(error.at(&whole).to_string()), ..Receipt::new(whole) });
        }
    }

    fn add_members(&mut self, file: &FileInfo) -> Result<()> {
        let mut reader = self.session.reader(file, self.given.as_ref(), Tap::hashing)?;
        while let Some(next) = reader.next_member()? {
            self.receipts.push(match next {
                Next::Member(member) => self.check_member(member, &mut reader),
                Next::Skipped(member) => Receipt { is_skipped: true, ..Receipt::new(member) },
            });
        }
        Ok(())
    }

    fn check_member(&self, member: Member, reader: &mut Reader<Tap>) -> Receipt {
        let mut receipt = Receipt::new(member);
        let rows = self.check_rows(reader, &mut receipt);
        let rest = io::copy(&mut ContentReader(&mut reader.members), &mut io::sink()).map_err(Error::from);
        receipt.counts = reader.counts_of_member();
        receipt.notes =
            self.notes.take().into_iter().map(|note| fit(note, &reader.query.table.properties).to_string()).collect();
        receipt.bytes = reader.members.bytes;
        receipt.sha256 = reader.members.sha256().filter(|_| rest.is_ok());
        receipt.error = rest.and(rows).err().map(|error| error.at(&receipt.member).to_string());
        receipt
    }

    fn check_rows(&self, reader: &mut Reader<Tap>, receipt: &mut Receipt) -> Result<()> {
        if self.given.is_none() {
            reader.query = query_of_errors(self.session.glance(&receipt.member, &mut reader.members)?, &self.notes)?;
        }
        let query = reader.query.clone();
        while let Some(view) = reader.next_batch_of_member()? {
            let bad_rows = (0..view.rows).filter(|&row| view.cell(&Type::String, 0, row).is_some());
            let messages = bad_rows.flat_map(|row| printed_row(&query, &view, row)).flatten();
            receipt.first_bad_rows.extend(messages.take(BAD_ROWS_SHOWN - receipt.first_bad_rows.len()));
        }
        Ok(())
    }
}
