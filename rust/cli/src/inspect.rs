//! `inspect`: samples a delivery, describes it, and writes the CREATE TABLE for each table in it.

use crate::against;
use crate::field_list::FieldList;
use crate::files::read_local;
use crate::outcome::Outcome;
use crate::printer::printable_cell;
use crate::session::{Inputs, Session};
use crate::terminal::{Grid, as_options};
use decant_core::error::{Error, Result, printable, shown};
use decant_core::host::{Charsets, FileAccess};
use decant_core::infer::{Inference, MemberSurvey, PrintedRow, Proposal, ddl, infer};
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
    /// Print the ALTER TABLE statements after which the table in this file reads all the files; -p answers questions
    #[arg(long, value_name = "TABLE.sql", conflicts_with_all = ["ddl", "table", "layout"])]
    against: Option<String>,
    #[command(flatten)]
    inputs: Inputs,
}

pub fn run(arguments: &Arguments, files: &dyn FileAccess, charsets: Arc<dyn Charsets>, out: &mut dyn Write) -> Outcome {
    if let Some(statement) = &arguments.against {
        return against::run(statement, &arguments.inputs, files, charsets, out);
    }
    let (Session { folder, mut given, .. }, mut notes) = open(arguments, files, charsets)?;
    let location = files.location(&arguments.inputs.paths[0])?;
    given.partition_keys = ddl::partition_keys(folder.files.iter().map(|file| file.path.as_str()), &location);
    let Inference { tables, question, notes: on_sample } = infer(&given, &folder)?;
    if let Some(question) = question {
        return Err(Error::data(question.worded(as_options)).into());
    }
    // Hive's own SerDe finds a key by its column's name, which therefore cannot yield to a partition column's.
    if tables
        .iter()
        .flat_map(|table| &table.definition.columns)
        .any(|column| given.partition_keys.contains(&column.name))
    {
        given.partition_keys.clear();
    }
    notes.extend(on_sample);
    if files.list(&location).is_ok_and(|all| all.len() != folder.files.len()) {
        notes.push("A table reads every file in its LOCATION. Give these files a folder of their own, or pick them with decant.files.".into());
    }
    if !given.partition_keys.is_empty() {
        notes.push("Run MSCK REPAIR TABLE to add the partitions.".into());
    }

    let members: Vec<_> = tables.iter().map(|table| table.members.iter().collect()).collect();
    for (number, (table, name)) in
        tables.iter().zip(ddl::table_names(arguments.table.as_deref(), &members, &location)?).enumerate()
    {
        if number > 0 {
            writeln!(out)?;
        }
        if !arguments.ddl && !table.is_json() {
            describe(table, out)?;
        }
        let questions = table.questions.iter().map(|question| ("Question", question.worded(as_options)));
        for (kind, text) in
            table.notes.iter().cloned().chain(notes.drain(..)).map(|note| ("Note", note)).chain(questions)
        {
            if arguments.ddl {
                writeln!(io::stderr(), "decant: {name}: {kind}: {text}")
            } else {
                writeln!(out, "{kind}: {text}\n")
            }?;
        }
        writeln!(out, "{}", ddl::create_table(&name, table, &given.partition_keys, &location))?;
    }
    Ok(tables.iter().all(Proposal::works))
}

/// With the notes on a layout.
fn open<'a>(
    arguments: &Arguments,
    files: &'a dyn FileAccess,
    charsets: Arc<dyn Charsets>,
) -> Result<(Session<'a>, Vec<String>)> {
    let Some(path) = &arguments.layout else {
        return Ok((Session::open(&arguments.inputs, files, charsets)?, Vec::new()));
    };
    let layout = FieldList::read(path, read_local(path)?, Definition::new(Vec::new(), Vec::new(), charsets.clone()))?;
    let mut inputs = arguments.inputs.clone();
    inputs.properties.splice(..0, [("decant.format".into(), "fixed".into()), ("decant.fields".into(), layout.fields)]);
    let mut session = Session::open(&inputs, files, charsets)?;
    session.given.columns = layout.columns;
    Ok((session, vec![layout.note]))
}

fn describe(table: &Proposal, out: &mut dyn Write) -> io::Result<()> {
    describe_members(&table.surveys, out)?;
    writeln!(out)?;
    let columns = &table.definition.columns;
    let cells = |row: &PrintedRow| row.iter().map(printable_cell).collect();
    let dots = table.has_rows_between.then(|| vec!["...".to_owned(); columns.len()]);
    let rows: Vec<_> =
        table.first_rows.iter().map(cells).chain(dots).chain(table.last_rows.iter().map(cells)).collect();
    let names = columns.iter().map(|column| column.name.clone()).collect();
    Grid::write(&names, &rows, columns.iter().map(|column| column.kind.is_number()).collect(), out)?;
    if let Some(MemberSurvey { left_out: (examples, count), .. }) =
        table.surveys.iter().find(|survey| survey.left_out.1 > 0)
    {
        writeln!(out, "\nLeft out as titles and notes:")?;
        examples.iter().try_for_each(|record| writeln!(out, "  {record}"))?;
        write_count_of_others(count - examples.len(), out)?;
    }
    writeln!(out)
}

fn describe_members(surveys: &[MemberSurvey], out: &mut dyn Write) -> io::Result<()> {
    let describe = |survey: &MemberSurvey| {
        let Member { file, path, layers, .. } = &survey.member;
        vec![
            if layers.is_empty() { "none".into() } else { layers.join(", ") },
            survey.charset.clone(),
            survey.separator.as_ref().map_or("none".into(), shown),
            survey.header.map_or("none".into(), |header| format!("record {}", header.first + 1)),
            printable(&path.as_ref().map_or(file.clone(), |path| format!("{file}!{path}"))),
        ]
    };
    let rows: Vec<_> = surveys.iter().take(MEMBERS_SHOWN).map(describe).collect();
    Grid::write(
        &["layers", "charset", "separator", "header", "member"].map(String::from).to_vec(),
        &rows,
        vec![false; 5],
        out,
    )?;
    write_count_of_others(surveys.len() - rows.len(), out)
}

fn write_count_of_others(count: usize, out: &mut dyn Write) -> io::Result<()> {
    if count == 0 { Ok(()) } else { writeln!(out, "... and {count} more") }
}
