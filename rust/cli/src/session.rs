//! What all verbs share: the files, the properties, and a way to read each member's rows.

use crate::files::{FileAccess, FileInfo};
use crate::tap::Tap;
use crate::terminal::{Watched, progress_bar};
use decant_core::budget;
use decant_core::error::{Error, Result};
use decant_core::host::{Charsets, Source};
use decant_core::infer::{Given, Sample, table_of_strings};
use decant_core::property::catalog::{PASSWORD_ALIAS, PROCESS_MEMORY};
use decant_core::scan::{Query, Reader};
use decant_core::schema::parse_columns;
use decant_core::table::Definition;
use decant_core::wrapping::{Extent, FileMembers, Member, Unwrapping};
use indicatif::ProgressBar;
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

fn key_and_value(text: &str) -> std::result::Result<(String, String), &'static str> {
    text.split_once('=').map(|(key, value)| (key.into(), value.into())).ok_or("give a property as KEY=VALUE")
}

pub struct Session<'a> {
    pub access: &'a dyn FileAccess,
    pub files: Vec<FileInfo>,
    pub given: Given,
    pub unwrapping: Unwrapping,
    pub bar: ProgressBar,
}

impl<'a> Session<'a> {
    pub fn of_command(inputs: &Inputs, access: &'a dyn FileAccess, charsets: Arc<dyn Charsets>) -> Result<Self> {
        // The process is the user's own, so here the user is the site too.
        let (site, own) = inputs.properties.iter().cloned().partition(|(key, _)| key.starts_with("decant.ceiling."));
        let password = std::env::var("DECANT_PASSWORD").ok().filter(|password| !password.is_empty());
        let mut session = Self::new(
            Definition { site, ..Definition::new(Vec::new(), own, charsets) },
            access,
            &inputs.paths,
            password,
        )?;
        session.bar = progress_bar(session.files.iter().map(|file| file.size).sum());
        Ok(session)
    }

    /// Without a password, it looks up the table's alias.
    pub fn new(
        definition: Definition,
        access: &'a dyn FileAccess,
        paths: &[String],
        password: Option<String>,
    ) -> Result<Self> {
        let given = Given::new(definition)?;
        budget::PROCESS.set_total(given.table.properties.get(&PROCESS_MEMORY)?);
        let mut unwrapping = given.table.unwrapping.clone();
        unwrapping.spool_folder = access.temporary_folder();
        unwrapping.password = match (password, given.table.properties.given(&PASSWORD_ALIAS)?) {
            (None, Some(alias)) => Some(access.password(&alias)?),
            (password, _) => password,
        };
        let mut files = Vec::new();
        for path in paths {
            files.extend(access.list(path).map_err(|error| Error::usage(error.to_string()))?);
        }
        unwrapping.named_files = files.iter().filter(|file| file.is_named).map(|file| file.path.clone()).collect();
        Ok(Self { access, files, given, unwrapping, bar: ProgressBar::hidden() })
    }

    pub fn source(&self, file: &FileInfo) -> Result<Box<dyn Source>> {
        self.access.open(&file.path).map_err(|error| error.at(Member::of_file(&file.path)))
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

    /// The table that `--columns` describes.
    pub fn with_columns(&self, list: &str) -> Result<Definition> {
        Ok(Definition { columns: parse_columns(list)?, ..self.given.definition.clone() })
    }

    /// A table of strings for a member whose columns the user has not named.
    pub fn glance(&self, member: &Member, content: &mut Tap) -> Result<Definition> {
        let sample = Sample::take(member.clone(), content, GLANCE)?;
        let definition = table_of_strings(&self.given, &sample);
        content.give_again(sample.bytes);
        definition
    }
}
