//! `inspect`: samples a delivery, describes it, and writes the CREATE TABLE for each table in it.

use crate::outcome::Outcome;
use crate::printer::Printer;
use crate::sampling::Sampling;
use crate::session::{Inputs, Session};
use crate::terminal::Grid;
use decant_core::error::{Result, printable, shown};
use decant_core::infer::{self, Outline, Proposal, Sample, ddl};
use decant_core::property::catalog::OnError;
use decant_core::scan::Query;
use decant_core::table::Table;
use decant_core::wrapping::Member;
use std::io::{self, Write};
use std::sync::Arc;

const MEMBERS_SHOWN: usize = 20;
const ROWS_SHOWN: usize = 5;
const FAILURES_SHOWN: usize = 3;

#[derive(clap::Args)]
pub struct Arguments {
    /// Print only the CREATE TABLE; notes go to standard error
    #[arg(long)]
    ddl: bool,
    /// The table's name, or the start of each name if there are several [default: from the file's name]
    #[arg(long, value_name = "NAME")]
    table: Option<String>,
    #[command(flatten)]
    pub inputs: Inputs,
}

pub fn run(arguments: &Arguments, session: &Session, out: &mut dyn Write) -> Outcome {
    let sampling = Sampling::of(session)?;
    session.bar.finish_and_clear();
    let proposals = infer::tables(&session.given, &sampling.samples, sampling.coverage())?;
    let location = session.access.location(&arguments.inputs.paths[0])?;
    let names = ddl::table_names(arguments.table.as_deref(), &proposals, &location)?;
    let mut general_notes = sampling.notes();
    if session.access.list(&location).is_ok_and(|all| all.len() != session.files.len()) {
        general_notes.push(
            "A table reads every file in its LOCATION. Give these files a folder of their own, and name it there."
                .into(),
        );
    }
    let mut is_good = true;
    for (number, (proposal, name)) in proposals.iter().zip(names).enumerate() {
        if number > 0 {
            writeln!(out)?;
        }
        let trial = Trial::of(session, proposal)?;
        is_good &= trial.failures.is_empty() && !proposal.takes_others;
        let notes = [proposal.findings.notes.clone(), trial.failures, std::mem::take(&mut general_notes)].concat();
        if arguments.ddl {
            notes.iter().try_for_each(|note| writeln!(io::stderr(), "decant: {name}: {note}"))?;
        } else {
            describe_members(proposal, out)?;
            writeln!(out, "\n{}", String::from_utf8_lossy(&trial.first_rows))?;
            notes.iter().try_for_each(|note| writeln!(out, "Note: {note}\n"))?;
        }
        writeln!(out, "{}", ddl::create_table(&name, proposal, &location))?;
    }
    Ok(is_good)
}

fn describe_members(proposal: &Proposal, out: &mut dyn Write) -> io::Result<()> {
    let describe = |outline: &Outline| {
        let Member { file, path, layers } = &outline.sample.member;
        vec![
            if layers.is_empty() { "none".into() } else { layers.join(", ") },
            outline.charset.clone(),
            if outline.syntax.separator().is_empty() { "none".into() } else { shown(outline.syntax.separator()) },
            outline.header.as_ref().map_or("none".into(), |_| format!("record {}", outline.skipped)),
            printable(&path.as_ref().map_or(file.clone(), |path| format!("{file}!{path}"))),
        ]
    };
    let rows: Vec<_> = proposal.members.iter().take(MEMBERS_SHOWN).map(describe).collect();
    Grid::write(
        &["layers", "charset", "separator", "header", "member"].map(String::from).to_vec(),
        &rows,
        vec![false; 5],
        out,
    )?;
    match proposal.members.len() - rows.len() {
        0 => Ok(()),
        more => writeln!(out, "... and {more} more"),
    }
}

/// What comes of reading the samples with the proposed table.
#[derive(Default)]
struct Trial {
    first_rows: Vec<u8>,
    failures: Vec<String>,
}

impl Trial {
    fn of(session: &Session, proposal: &Proposal) -> Result<Self> {
        let table = Table::new(&proposal.definition(&session.given))?;
        let query = Query::new(Table { on_error: OnError::Fail, ..table }, |_| true);
        let mut trial = Self::default();
        let failures = proposal.members.iter().filter_map(|outline| trial.read(&query, outline.sample).err());
        trial.failures = failures.take(FAILURES_SHOWN).map(|error| format!("A query would fail on {error}")).collect();
        Ok(trial)
    }

    fn read(&mut self, query: &Arc<Query>, sample: &Sample) -> Result<()> {
        let mut reader = sample.reader(query.clone());
        loop {
            match reader.next_batch() {
                Ok(Some(view)) if self.first_rows.is_empty() => {
                    Printer::default().write(query, &view, ROWS_SHOWN, &mut self.first_rows)?
                }
                Ok(Some(_)) => {}
                Ok(None) => return Ok(()),
                Err(error) => {
                    // A sample can end in the middle of a record.
                    let is_at_cut = !sample.is_whole && reader.members.unread.is_empty();
                    return if is_at_cut { Ok(()) } else { Err(error) };
                }
            }
        }
    }
}
