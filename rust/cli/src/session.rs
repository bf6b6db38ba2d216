//! What all verbs share: the files, the properties, and a way to read each member's rows.

use crate::files::read_local;
use crate::statement::Statement;
use crate::tap::Tap;
use crate::terminal::{Watched, progress_bar};
use decant_core::budget;
use decant_core::error::{Error, Result};
use decant_core::host::{Charsets, FileAccess, FileInfo, Source};
use decant_core::infer::{Folder, Given, Glance, table_of_strings};
use decant_core::property::CEILING_PREFIX;
use decant_core::property::catalog::PROCESS_MEMORY;
use decant_core::scan::{Part, Query, Reader, TaskReader};
use decant_core::schema::parse_columns;
use decant_core::table::{Definition, Table};
use decant_core::wrapping::{ContentReader, Extent, FileMembers, Member, Unwrapping};
use indicatif::ProgressBar;
use std::io::Read;
use std::sync::Arc;

/// How much of a member shows its columns when the user names none.
const GLANCE: usize = 256 << 10;

#[derive(clap::Args, Clone)]
pub struct Inputs {
    /// A table property, such as -p field.delim=';' (--help lists them)
    #[arg(short = 'p', long = "property", value_name = "KEY=VALUE", value_parser = key_and_value)]
    pub properties: Vec<(String, String)>,
    /// Files or folders
    #[arg(required = true, value_name = "PATH")]
    pub paths: Vec<String>,
}

impl Inputs {
    /// The process is the user's own, so here the user is the site too.
    fn definition(&self, charsets: Arc<dyn Charsets>) -> Definition {
        let (site, own) = self.properties.iter().cloned().partition(|(key, _)| key.starts_with(CEILING_PREFIX));
        Definition { site, ..Definition::new(Vec::new(), own, charsets) }
    }
}

pub fn key_and_value(text: &str) -> std::result::Result<(String, String), &'static str> {
    text.split_once('=').map(|(key, value)| (key.into(), value.into())).ok_or("give a property as KEY=VALUE")
}

pub fn own_password() -> Option<String> {
    std::env::var("DECANT_PASSWORD").ok().filter(|password| !password.is_empty())
}

/// The table that rows are read with.
#[derive(clap::Args)]
pub struct TableOptions {
    /// The table's columns, such as 'id INT, city STRING' [default: each member's own, as strings]
    #[arg(long, value_name = "LIST")]
    columns: Option<String>,
    /// Take the columns and properties from a CREATE TABLE statement in this file
    #[arg(long, value_name = "FILE", conflicts_with = "columns")]
    ddl: Option<String>,
}

pub struct Session<'a> {
    pub folder: Folder<'a>,
    pub given: Given,
    /// Set if the user has named the columns.
    pub declared: Option<Definition>,
    pub unwrapping: Unwrapping,
    pub bar: ProgressBar,
}

impl<'a> Session<'a> {
    pub fn open(inputs: &Inputs, access: &'a dyn FileAccess, charsets: Arc<dyn Charsets>) -> Result<Self> {
        let given = Given::new(inputs.definition(charsets))?;
        budget::PROCESS.set_total(given.table.properties.get(&PROCESS_MEMORY)?);
        let folder = Folder::list(access, &inputs.paths, &given, own_password())?;
        let bar = progress_bar(folder.files.iter().map(|file| file.size).sum());
        Ok(Self { unwrapping: folder.unwrapping(&given), folder, given, declared: None, bar })
    }

    pub fn with_table(
        table: &TableOptions,
        inputs: &Inputs,
        access: &'a dyn FileAccess,
        charsets: Arc<dyn Charsets>,
    ) -> Result<Self> {
        let (mut inputs, mut columns) = (inputs.clone(), table.columns.clone());
        if let Some(path) = &table.ddl {
            let statement = Statement::parse(&read_local(path)?)?;
            inputs.properties.splice(..0, statement.properties);
            columns = Some(statement.columns);
        }
        let session = Self::open(&inputs, access, charsets.clone())?;
        let declared = columns.map(|list| parse_columns(&list)).transpose()?;
        Ok(Self { declared: declared.map(|columns| Definition { columns, ..inputs.definition(charsets) }), ..session })
    }

    pub fn source(&self, file: &FileInfo) -> Result<Box<dyn Source>> {
        self.folder.access.open(&file.path).map_err(|error| error.at(Member::of_file(&file.path)))
    }

    /// Reading it moves the progress bar.
    fn watched(&self, file: &FileInfo) -> Result<Box<dyn Source>> {
        Ok(Box::new(Watched { source: self.source(file)?, bar: self.bar.clone(), uncounted: file.size }))
    }

    pub fn members(&self, file: &FileInfo, extent: &Extent) -> Result<FileMembers> {
        FileMembers::open(self.watched(file)?, &file.path, extent, &self.unwrapping)
    }

    /// Without a query, each member must be given one before its rows are read.
    pub fn reader(
        &self,
        file: &FileInfo,
        query: Option<&Arc<Query>>,
        tap: fn(FileMembers) -> Tap,
    ) -> Result<Reader<Tap>> {
        let query = query.cloned().unwrap_or_else(|| Query::new(self.given.table.clone(), |_| false));
        let source = self.watched(file)?;
        let modified = source.modified();
        let members = FileMembers::open(source, &file.path, &Extent::Whole, &self.unwrapping)?;
        let mut reader = Reader::of_members(query, tap(members), &file.path);
        reader.modified = modified;
        Ok(reader)
    }

    /// All of a file, as a task of Hive's reads it.
    pub fn task(&self, file: &FileInfo, table: &Table) -> Result<TaskReader> {
        let query = Query::new(Table { unwrapping: self.unwrapping.clone(), ..table.clone() }, |_| true);
        TaskReader::open(query, self.watched(file)?, &file.path, Part::default())
    }

    /// A table of strings for a member whose columns the user has not named.
    pub fn glance(&self, member: &Member, content: &mut Tap) -> Result<Definition> {
        let mut bytes = Vec::new();
        ContentReader(content)
            .take(GLANCE as u64)
            .read_to_end(&mut bytes)
            .map_err(|error| Error::from(error).at(member))?;
        let definition =
            table_of_strings(&self.given, &Glance { member, bytes: &bytes, is_whole: bytes.len() < GLANCE });
        content.give_again(bytes);
        definition
    }
}
