//! `inspect --against`: the statements after which a table reads all these files.

use crate::files::read_local;
use crate::outcome::Outcome;
use crate::session::{Inputs, Session};
use crate::statement::Statement;
use crate::terminal::as_options;
use decant_core::host::{Charsets, FileAccess};
use decant_core::infer::drift::{Feed, Unmended, statements};
use decant_core::property::CEILING_PREFIX;
use decant_core::schema::parse_columns;
use decant_core::table::Definition;
use std::io::{self, Write};
use std::sync::Arc;

pub fn run(
    path: &str,
    inputs: &Inputs,
    files: &dyn FileAccess,
    charsets: Arc<dyn Charsets>,
    out: &mut dyn Write,
) -> Outcome {
    let statement = Statement::parse(&read_local(path)?)?;
    let (ceilings, answers): (Vec<_>, _) =
        inputs.properties.iter().cloned().partition(|(key, _)| key.starts_with(CEILING_PREFIX));
    let of_table = Inputs { properties: [statement.properties, ceilings].concat(), paths: inputs.paths.clone() };
    let session = Session::open(&of_table, files, charsets)?;
    let table = Definition { columns: parse_columns(&statement.columns)?, ..session.given.definition.clone() };
    let partition_columns = statement.partition_columns;
    let feed = Feed { folder: &session.folder, unwrapping: session.unwrapping.clone(), partition_columns, answers };
    let drift = feed.follow(&table)?;

    for question in &drift.questions {
        writeln!(io::stderr(), "decant: Question: {}", question.worded(as_options))?;
    }
    if !drift.questions.is_empty() {
        writeln!(io::stderr(), "decant: Run it again with one choice for each question.")?;
        return Ok(false);
    }
    for statement in statements(&statement.name, &table, &drift, partition_columns > 0) {
        writeln!(out, "{statement}")?;
    }
    for Unmended { fault, would_break_others } in &drift.faults {
        let why = match would_break_others {
            true => "A table that reads this file fails on earlier ones, so give it a partition or a table of its own",
            false => "No change to the table was found for this file",
        };
        writeln!(io::stderr(), "decant: {why}: {fault}")?;
    }
    Ok(drift.faults.is_empty())
}
