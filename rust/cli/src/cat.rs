//! `cat`: the rows that Hive would get, or the members' bytes.

use crate::outcome::Outcome;
use crate::printer::{Printer, printed_row};
use crate::session::{Inputs, Session, TableOptions};
use crate::tap::Tap;
use decant_core::batch::View;
use decant_core::host::{Charsets, FileAccess};
use decant_core::scan::Query;
use decant_core::table::Table;
use decant_core::wrapping::{Content, Extent, Member, Members, Next, Purpose};
use indicatif::ProgressBar;
use std::io::{self, IsTerminal, Write};
use std::sync::Arc;

#[derive(clap::Args)]
pub struct Arguments {
    #[command(flatten)]
    table: TableOptions,
    /// Print one JSON array a line, each value null or a string
    #[arg(long)]
    json: bool,
    /// Print the unwrapped members' bytes, one after another
    #[arg(long, conflicts_with_all = ["columns", "ddl", "json"])]
    raw: bool,
    #[command(flatten)]
    inputs: Inputs,
}

pub fn run(arguments: &Arguments, files: &dyn FileAccess, charsets: Arc<dyn Charsets>, out: &mut dyn Write) -> Outcome {
    let mut session = Session::with_table(&arguments.table, &arguments.inputs, files, charsets)?;
    // A bar would run through the rows on a terminal.
    if io::stdout().is_terminal() {
        session.bar = ProgressBar::hidden();
    }
    if arguments.raw {
        session.unwrapping.purpose = Purpose::Bytes;
        return write_bytes(&session, out);
    }
    let declared = session.declared.as_ref().map(Table::new).transpose()?;
    let mut printer = Printer::default();
    let mut print = |query: &Query, view: &View| {
        if arguments.json { write_json(query, view, out) } else { printer.write(query, view, usize::MAX, out) }
    };
    for file in &session.folder.files {
        if let Some(table) = &declared {
            let mut task = session.task(file, table)?;
            let query = task.query.clone();
            while let Some(view) = task.next_batch()? {
                print(&query, &view)?;
            }
            continue;
        }
        let mut reader = session.reader(file, None, Tap::new)?;
        while let Some(next) = reader.next_member()? {
            if let Next::Member(member) = &next {
                reader.query = Query::new(Table::new(&session.glance(member, &mut reader.members)?)?, |_| true);
            }
            let query = reader.query.clone();
            while let Some(view) = reader.next_batch_of_member()? {
                print(&query, &view)?;
            }
        }
    }
    Ok(true)
}

fn write_bytes(session: &Session, out: &mut dyn Write) -> Outcome {
    let mut piece = vec![0; 256 << 10];
    for file in &session.folder.files {
        let mut members = session.members(file, &Extent::Whole)?;
        while let Some(member) = members.next_member().map_err(|error| error.at(Member::of_file(&file.path)))? {
            while let count @ 1.. = members.read(&mut piece).map_err(|error| error.at(&member))? {
                out.write_all(&piece[..count])?;
            }
        }
        members.confirm_unchanged().map_err(|error| error.at(Member::of_file(&file.path)))?;
    }
    Ok(true)
}

fn write_json(query: &Query, view: &View, out: &mut dyn Write) -> io::Result<()> {
    (0..view.rows).try_for_each(|row| {
        serde_json::to_writer(&mut *out, &printed_row(query, view, row))?;
        writeln!(out)
    })
}
