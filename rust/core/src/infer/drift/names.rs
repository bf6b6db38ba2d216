//! Follows a header's changes: new fields, missing ones, and those that may be old ones under a new name.

use super::edit;
use super::lone::Lone;
use super::outcome::Drift;
use crate::error::{Result, listed, printable, shown};
use crate::format::header::loosely;
use crate::host::FileInfo;
use crate::infer::finding::{Question, Topic, list_of};
use crate::infer::identifiers::unique;
use crate::property::catalog::{COLUMN_ALIASES, COLUMN_FORMAT, COLUMN_HEADER, Promise, REQUIRE};
use crate::property::{Properties, verbatim};
use crate::schema::{Column, field_columns};
use crate::table::{Definition, Table};

/// Of the new fields, so many of the most alike are offered for a column.
const MOST_CHOICES: usize = 4;
/// Below this, a column is likelier to be gone than respelt.
const LEAST_LIKENESS: f64 = 0.8;

fn label_of(properties: &Properties, column: &Column) -> Result<String> {
    Ok(properties.given_for(&COLUMN_HEADER, &column.name)?.unwrap_or_else(|| column.name.clone()))
}

/// Each of the table's columns that a field fills, with the number of the lone table's column for that field.
pub fn pairing(table: &Definition, lone: &Lone) -> Result<Vec<(Column, Option<usize>)>> {
    let Table { columns, properties, .. } = Table::new(table)?;
    let fields = &lone.proposal.definition.columns;
    let labels =
        fields.iter().map(|field| Ok(loosely(&label_of(&lone.properties, field)?))).collect::<Result<Vec<_>>>()?;
    let pair = |(place, (_, column)): (usize, (usize, &Column))| {
        let mut names = properties.given_for(&COLUMN_ALIASES, &column.name)?.unwrap_or_default();
        names.push(label_of(&properties, column)?);
        let by_name =
            names.iter().map(|name| loosely(name)).find_map(|name| labels.iter().position(|own| *own == name));
        Ok((column.clone(), if lone.has_header() { by_name } else { (place < fields.len()).then_some(place) }))
    };
    field_columns(&columns).enumerate().map(pair).collect()
}

pub fn mend(drift: &mut Drift, lone: &Lone, file: &FileInfo) -> Result<bool> {
    let pairs = pairing(&drift.table, lone)?;
    // A file that shares no name with the table is another table.
    if !lone.has_header() || pairs.iter().all(|(_, field)| field.is_none()) {
        return Ok(false);
    }
    let fields = &lone.proposal.definition.columns;
    let added = (0..fields.len()).filter(|&field| pairs.iter().all(|(_, taken)| *taken != Some(field)));
    let added = added
        .map(|field| Ok((field, lone.as_headed(label_of(&lone.properties, &fields[field])?))))
        .collect::<Result<Vec<_>>>()?;
    let lacked: Vec<_> = pairs.iter().filter(|(_, field)| field.is_none()).map(|(column, _)| column).collect();

    if let Some(column) = lacked.iter().find(|column| !added.is_empty() && !drift.gone.contains(&column.name)) {
        ask_about(drift, column, added.into_iter().map(|(_, label)| label).collect(), file)?;
        return Ok(true);
    }
    let promises = drift.table.properties()?.get(&REQUIRE)?;
    // Nobody has been asked about a field that the table ignores by choice.
    let takes_all = promises.contains(&Promise::AllFields) || !lacked.is_empty();
    if takes_all && !added.is_empty() {
        added.iter().try_for_each(|(field, label)| add_column(&mut drift.table, lone, &fields[*field], label))?;
        // The files before this one lack the new columns.
        return let_columns_lack(&mut drift.table).map(|_| true);
    }
    Ok(!lacked.is_empty() && let_columns_lack(&mut drift.table)?)
}

/// Only a person knows whether a new name is an old column's.
fn ask_about(drift: &mut Drift, column: &Column, mut labels: Vec<String>, file: &FileInfo) -> Result<()> {
    let likeness = |label: &String| strsim::jaro_winkler(&loosely(&column.name), &loosely(label));
    labels.sort_by(|one, other| likeness(other).total_cmp(&likeness(one)));
    let (key, name) = (COLUMN_ALIASES.key.name_for(&column.name), printable(&column.name));
    let evidence = format!("its header does not name {name}, and newly has {}", listed(labels.iter().map(shown)));
    let mut question = Question::new(Topic::Spelling, evidence);
    for label in labels.iter().take(MOST_CHOICES) {
        question = question.offer(format!("{} is {name}", shown(label)), [(key.clone(), list_of([label]))]);
    }
    drift.ask(question.offer(format!("{name} is just missing"), [(key.clone(), String::new())]), file);
    if likeness(&labels[0]) < LEAST_LIKENESS || !edit::add_items(&mut drift.table, &key, &labels[..1])? {
        drift.gone.push(column.name.clone());
    }
    Ok(())
}

fn add_column(table: &mut Definition, lone: &Lone, field: &Column, label: &str) -> Result<()> {
    let names = table.columns.iter().chain([field]).map(|column| column.name.clone());
    let name = unique(names).pop().unwrap_or_default();
    table.columns.push(Column::new(&name, field.kind.clone()));
    if loosely(&name) != loosely(label) {
        edit::set(&mut table.own, &COLUMN_HEADER.key.name_for(&name), verbatim(label));
    }
    let patterns = edit::patterns_of(&lone.proposal.definition, &field.name)?;
    if field.kind.is_moment() && !patterns.is_empty() {
        edit::set(&mut table.own, &COLUMN_FORMAT.key.name_for(&name), patterns.join(" | "));
    }
    Ok(())
}

/// A file must still have a header, or a stranger with as many fields would be read by position.
fn let_columns_lack(table: &mut Definition) -> Result<bool> {
    Ok(edit::drop_promise(table, Promise::Header)?
        && edit::add_items(table, REQUIRE.key.name, &[Promise::AnyHeader.word().into()])?)
}
