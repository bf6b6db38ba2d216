//! `convert`: the reader joined to the writer, for one file of a given name.

use crate::files::Files;
use crate::outcome::Outcome;
use crate::session::{Inputs, Session, TableOptions, key_and_value, own_password};
use crate::tap::Tap;
use decant_core::error::{Error, Result, printable};
use decant_core::export::Writer;
use decant_core::host::Charsets;
use decant_core::property::Pairs;
use decant_core::property::catalog::{
    COLUMN_HEADER, COMPRESSION, DIALECT, FORMAT, PASSWORD_ALIAS, REQUIRE, SEPARATOR, XLSX,
};
use decant_core::scan::{Counts, Query};
use decant_core::schema::Role;
use decant_core::table::{Definition, Table};
use decant_core::wrapping::Next;
use std::io::Write;
use std::sync::Arc;

const COMPRESSIONS: [(&str, &str); 4] = [(".gz", "gzip"), (".bz2", "bzip2"), (".zst", "zstd"), (".zip", "zip")];
/// A file of text under such a name would mislead whoever gets it.
const NEVER_WRITTEN: [&str; 14] = [
    ".7z", ".rar", ".tar", ".tgz", ".xz", ".lz4", ".snappy", ".xls", ".xlsb", ".xlsm", ".ods", ".json", ".orc",
    ".parquet",
];

#[derive(clap::Args)]
pub struct Arguments {
    #[command(flatten)]
    table: TableOptions,
    /// A property to read with, such as -p field.delim=';'
    #[arg(short = 'p', long = "property", value_name = "KEY=VALUE", value_parser = key_and_value)]
    properties: Vec<(String, String)>,
    /// A property to write with, such as -w decant.dialect=excel
    #[arg(short = 'w', long = "write", value_name = "KEY=VALUE", value_parser = key_and_value)]
    written: Vec<(String, String)>,
    /// Replace TARGET if it exists
    #[arg(long)]
    force: bool,
    /// A file or a folder
    path: String,
    /// The new file. Its name picks the compression (.gz, .bz2, .zst, .zip) and a workbook (.xlsx)
    target: String,
}

pub fn run(arguments: &Arguments, files: &dyn Files, charsets: Arc<dyn Charsets>, out: &mut dyn Write) -> Outcome {
    let inputs = Inputs { properties: arguments.properties.clone(), paths: vec![arguments.path.clone()] };
    let session = Session::with_table(&arguments.table, &inputs, files, charsets)?;
    refuse_target(arguments, &session)?;
    let source = session.declared.clone().map_or_else(|| first_members_table(&session), Ok)?;
    let table = Table::new(&source)?;
    let mut writer = writer_for(arguments, &source, &table, files)?;
    let is_data: Vec<_> = table.columns.iter().map(|column| matches!(column.role, Role::Field | Role::Above)).collect();
    let query = Query::new(table, |column| is_data[column]);

    let mut target = files.create(&arguments.target)?;
    let mut counts = Counts::default();
    for file in &session.folder.files {
        let mut reader = session.reader(file, Some(&query), Tap::new)?;
        while let Some(rows) = reader.next_batch()? {
            target.append(&writer.write(&rows)?)?;
        }
        counts = counts + reader.counts();
    }
    target.append(&writer.finish()?)?;
    target.publish(arguments.force)?;
    session.bar.finish_and_clear();
    let Counts { rows, bad_rows, empty_rows, .. } = counts;
    writeln!(out, "Rows written: {rows}. Bad rows: {bad_rows}. Empty rows left out: {empty_rows}.")?;
    Ok(true)
}

fn name_of(path: &str) -> &str {
    path.rsplit('/').next().unwrap_or_default()
}

fn refuse_target(Arguments { target, force, .. }: &Arguments, session: &Session) -> Result<()> {
    let access = session.folder.access;
    let Ok(existing) = access.list(target) else { return Ok(()) };
    let folder = access.location(target)?;
    let mut namesakes = session.folder.files.iter().filter(|file| name_of(&file.path) == name_of(target));
    let why = if !existing.iter().any(|file| file.is_named) {
        "is a folder. Name the file itself"
    } else if namesakes.any(|file| access.location(&file.path).is_ok_and(|other| other == folder)) {
        "is among the files that are read. Write it to another folder"
    } else if !force {
        "exists. To replace it, add --force"
    } else {
        return Ok(());
    };
    Err(Error::usage(format!("{} {why}", printable(target))))
}

fn first_members_table(session: &Session) -> Result<Definition> {
    for file in &session.folder.files {
        let mut reader = session.reader(file, None, Tap::new)?;
        while let Some(next) = reader.next_member()? {
            if let Next::Member(member) = next {
                return session.glance(&member, &mut reader.members).and_then(binding_all_members);
            }
        }
    }
    Err(Error::usage("there is no file to take the columns from. Give --columns or --ddl"))
}

/// Another member's further field would be lost otherwise, and another table's rows would be taken by position.
fn binding_all_members(mut definition: Definition) -> Result<Definition> {
    let table = Table::new(&definition)?;
    if !table.properties.is_given(&REQUIRE.key) {
        let has_header = table.formats.own.named_columns().is_some_and(|columns| columns.looks_for_names());
        definition
            .own
            .push((REQUIRE.key.name.into(), if has_header { "any.header,all.fields" } else { "all.fields" }.into()));
    }
    Ok(definition)
}

fn writer_for(arguments: &Arguments, source: &Definition, read: &Table, files: &dyn Files) -> Result<Writer> {
    let (mut own, member) = properties_of_name(name_of(&arguments.target), &arguments.written)?;
    own.extend(arguments.written.iter().cloned());
    let mut definition = Definition { own, ..source.clone() };
    // The header keeps its texts, unless the user gives others.
    if Table::new(&definition)?.formats.own.named_columns().is_some_and(|columns| columns.writes_header()) {
        let keys = source.columns.iter().map(|column| COLUMN_HEADER.key.name_for(&column.name));
        let texts = keys.filter_map(|key| Some((key.clone(), read.properties.text_of(&key)?.to_owned())));
        definition.own.splice(..0, texts);
    }
    let mut table = Table::new(&definition)?;
    if let Some(alias) = table.properties.given(&PASSWORD_ALIAS)? {
        table.unwrapping.password = Some(own_password().map_or_else(|| files.password(&alias), Ok)?);
    }
    Writer::with_member(table, |_| member.into())
}

/// With the name of what is inside the compression.
fn properties_of_name<'n>(name: &'n str, written: &Pairs) -> Result<(Pairs, &'n str)> {
    let without = |name: &'n str, suffix: &str| {
        let (stem, end) = name.split_at_checked(name.len().checked_sub(suffix.len())?)?;
        end.eq_ignore_ascii_case(suffix).then_some(stem)
    };
    let packed = COMPRESSIONS.iter().find_map(|(suffix, compression)| Some((without(name, suffix)?, *compression)));
    let (inner, compression) = packed.unwrap_or((name, "none"));
    if let Some(suffix) = NEVER_WRITTEN.iter().find(|suffix| without(inner, suffix).is_some()) {
        let cure = "Name it as text or as .xlsx, and add .gz, .bz2, .zst or .zip to compress it";
        return Err(Error::usage(format!("Decant writes no {suffix} files. {cure}")));
    }
    let mut implied = vec![(COMPRESSION.key.name, compression)];
    implied.extend(without(inner, ".xlsx").map(|_| (FORMAT.key.name, XLSX)));
    let given = |wanted: &str| written.iter().rfind(|(key, _)| key == wanted).map(|(_, value)| value);
    if let Some((key, value)) = implied.iter().find(|(key, value)| given(key).is_some_and(|own| own != value)) {
        return Err(Error::usage(format!("the target's name means {key}={value}. Change the name, or remove that -w")));
    }
    if given(FORMAT.key.name).is_some_and(|format| format == XLSX) && without(inner, ".xlsx").is_none() {
        return Err(Error::usage("a workbook's name ends in .xlsx. Change the target's"));
    }
    let has_separator =
        SEPARATOR.key.names().chain([DIALECT.key.name, FORMAT.key.name]).any(|key| given(key).is_some());
    implied.extend(without(inner, ".tsv").filter(|_| !has_separator).map(|_| (SEPARATOR.key.name, "\t")));
    Ok((implied.into_iter().map(|(key, value)| (key.into(), value.into())).collect(), inner))
}
