//! `inspect`: samples a delivery, describes it, and writes the CREATE TABLE for each table in it.

use crate::field_list::FieldList;
use crate::files::{FileAccess, read_local};
use crate::json_lines;
use crate::outcome::Outcome;
use crate::sampling::Sampling;
use crate::session::{Inputs, Session};
use crate::terminal::Grid;
use crate::trial::Trial;
use decant_core::error::{Result, printable, shown};
use decant_core::host::Charsets;
use decant_core::infer::ddl::{self, Statement};
use decant_core::infer::{self, Outline, Proposal};
use decant_core::table::Definition;
use decant_core::wrapping::Member;
use std::io::{self, Write};
use std::sync::Arc;

const MEMBERS_SHOWN: usize = 20;

#[derive(clap::Args)]
pub struct Arguments {
    /// Print only the CREATE TABLE; notes go to standard error
    #[arg(long)]
    ddl: bool,
    /// The table's name, or the start of each name if there are several [default: from the file's name]
    #[arg(long, value_name = "NAME")]
    table: Option<String>,
    /// For fixed-width text: a CSV of each field's name, start, length or end, and optionally type
    #[arg(long, value_name = "FILE")]
    layout: Option<String>,
    #[command(flatten)]
    inputs: Inputs,
}

pub fn run(arguments: &Arguments, files: &dyn FileAccess, charsets: Arc<dyn Charsets>, out: &mut dyn Write) -> Outcome {
    let (mut session, mut notes) = open(arguments, files, charsets)?;
    let sampling = Sampling::of(&session)?;
    session.bar.finish_and_clear();
    let location = files.location(&arguments.inputs.paths[0])?;
    let partition_keys = ddl::partition_keys(session.files.iter().map(|file| file.path.as_str()), &location);
    session.given.partition_keys.clone_from(&partition_keys);
    notes.extend(sampling.notes());
    if files.list(&location).is_ok_and(|all| all.len() != session.files.len()) {
        notes.push("A table reads every file in its LOCATION. Give these files a folder of their own, or pick them with decant.files.".into());
    }
    if !partition_keys.is_empty() {
        notes.push("Run MSCK REPAIR TABLE to add the partitions.".into());
    }
    let mut report = Report { arguments, location, partition_keys, notes, out };
    if let Some(columns) = json_lines::columns(&sampling.samples) {
        // That SerDe finds a key by its column's name, which therefore cannot yield to a partition column's.
        if columns.iter().any(|column| report.partition_keys.contains(&column.name)) {
            report.partition_keys.clear();
        }
        let names = report.table_names(&[sampling.samples.iter().map(|sample| &sample.member).collect()])?;
        report.notes.push(
            "These files are JSON Lines, which Hive's own SerDe reads. Add columns for any nested values.".into(),
        );
        report.finish_table(
            &names[0],
            &Statement { columns: &columns, properties: &session.given.definition.own, is_json: true },
        )?;
        return Ok(true);
    }
    let proposals = infer::tables(&session.given, &sampling.samples, sampling.coverage())?;
    let members =
        proposals.iter().map(|proposal| proposal.members.iter().map(|outline| &outline.sample.member).collect());
    let mut is_good = true;
    for (number, (proposal, name)) in
        proposals.iter().zip(report.table_names(&members.collect::<Vec<_>>())?).enumerate()
    {
        if number > 0 {
            writeln!(report.out)?;
        }
        let trial = Trial::of(&session.given, proposal)?;
        is_good &= trial.failures.is_empty() && !proposal.takes_others;
        if !arguments.ddl {
            describe_members(proposal, report.out)?;
            writeln!(report.out, "\n{}", String::from_utf8_lossy(&trial.first_rows))?;
        }
        report.notes.splice(..0, proposal.findings.notes.iter().cloned().chain(trial.failures));
        report.finish_table(
            &name,
            &Statement { columns: &proposal.columns, properties: &proposal.findings.properties, is_json: false },
        )?;
    }
    Ok(is_good)
}

/// With the notes on a layout.
fn open<'a>(
    arguments: &Arguments,
    files: &'a dyn FileAccess,
    charsets: Arc<dyn Charsets>,
) -> Result<(Session<'a>, Vec<String>)> {
    let Some(path) = &arguments.layout else {
        return Ok((Session::of_command(&arguments.inputs, files, charsets)?, Vec::new()));
    };
    let layout = FieldList::read(path, read_local(path)?, Definition::new(Vec::new(), Vec::new(), charsets.clone()))?;
    let mut inputs = arguments.inputs.clone();
    inputs.properties.splice(..0, [("decant.format".into(), "fixed".into()), ("decant.fields".into(), layout.fields)]);
    let mut session = Session::of_command(&inputs, files, charsets)?;
    session.given.columns = layout.columns;
    Ok((session, vec![layout.note]))
}

struct Report<'a> {
    arguments: &'a Arguments,
    location: String,
    partition_keys: Vec<String>,
    /// Those that have not been printed yet.
    notes: Vec<String>,
    out: &'a mut dyn Write,
}

impl Report<'_> {
    fn table_names(&self, tables: &[Vec<&Member>]) -> Result<Vec<String>> {
        ddl::table_names(self.arguments.table.as_deref(), tables, &self.location)
    }

    fn finish_table(&mut self, name: &str, table: &Statement) -> io::Result<()> {
        for note in self.notes.drain(..) {
            if self.arguments.ddl {
                writeln!(io::stderr(), "decant: {name}: {note}")
            } else {
                writeln!(self.out, "Note: {note}\n")
            }?;
        }
        writeln!(self.out, "{}", ddl::create_table(name, table, &self.partition_keys, &self.location))
    }
}

fn describe_members(proposal: &Proposal, out: &mut dyn Write) -> io::Result<()> {
    let describe = |outline: &Outline| {
        let Member { file, path, layers, .. } = &outline.sample.member;
        vec![
            if layers.is_empty() { "none".into() } else { layers.join(", ") },
            outline.charset.clone(),
            if outline.shows_separator() { shown(outline.syntax.separator()) } else { "none".into() },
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
