//! What all verbs share: the files, the properties, and a way to read each member's rows.

use crate::files::{FileAccess, FileInfo};
use crate::tap::Tap;
use crate::terminal::{Watched, progress_bar};
use decant_core::budget;
use decant_core::error::{Error, Result};
use decant_core::host::{Charsets, Source};
use decant_core::infer::{Given, Sample, table_of_strings};
use decant_core::property::catalog::{PASSWORD_ALIAS, PROCESS_MEMORY};
use decant_core::schema::parse_columns;
use decant_core::table::Definition;
use decant_core::wrapping::{Extent, FileMembers, Member, Unwrapping};
use indicatif::ProgressBar;
use std::sync::Arc;

/// How much of a member shows its columns when the user names none.
const GLANCE: usize = 256 << 10;

#[derive(clap::Args)]
pub struct Inputs {
    /// A table property, such as -p field.delim=';' (--help lists them)
    #[arg(short = 'p', long = "property", value_name = "KEY=VALUE", value_parser = key_and_value)]
    properties: Vec<(String, String)>,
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
    pub fn new(inputs: &Inputs, access: &'a dyn FileAccess, charsets: Arc<dyn Charsets>) -> Result<Self> {
        // The process is the user's own, so here the user is the site too.
        let (site, own) = inputs.properties.iter().cloned().partition(|(key, _)| key.starts_with("decant.ceiling."));
        let given = Given::new(Definition { site, ..Definition::new(Vec::new(), own, charsets) })?;
        budget::PROCESS.set_total(given.table.properties.get(&PROCESS_MEMORY)?);
        let mut unwrapping = given.table.unwrapping.clone();
        unwrapping.spool_folder = access.temporary_folder();
        unwrapping.password = match std::env::var("DECANT_PASSWORD").ok().filter(|password| !password.is_empty()) {
            None => given.table.properties.given(&PASSWORD_ALIAS)?.map(|alias| access.password(&alias)).transpose()?,
            password => password,
        };
        let mut files = Vec::new();
        for path in &inputs.paths {
            files.extend(access.list(path).map_err(|error| Error::usage(error.to_string()))?);
        }
        unwrapping.named_files = files.iter().filter(|file| file.is_named).map(|file| file.path.clone()).collect();
        let bar = progress_bar(files.iter().map(|file| file.size).sum());
        Ok(Self { access, files, given, unwrapping, bar })
    }

    pub fn source(&self, file: &FileInfo) -> Result<Box<dyn Source>> {
        self.access.open(&file.path).map_err(|error| error.at(Member::of_file(&file.path)))
    }

    /// Reading them moves the progress bar.
    pub fn members(&self, file: &FileInfo, extent: &Extent) -> Result<FileMembers> {
        let source = Watched { source: self.source(file)?, bar: self.bar.clone(), uncounted: file.size };
        FileMembers::open(Box::new(source), &file.path, extent, &self.unwrapping)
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
