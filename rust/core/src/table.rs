//! A table: its columns, and its properties checked and handed to the stages that use them.

use crate::error::{Error, Result};
use crate::format::{self, Format};
use crate::host::Charsets;
use crate::property::catalog::{MAX_STREAM_TASKS, ON_ERROR, OnError};
use crate::property::{FormatName, Pairs, Properties};
use crate::schema::{Column, Role, Type, field_columns};
use crate::text::TextOptions;
use crate::wrapping::Unwrapping;
use std::sync::Arc;

/// A table as its user has given it.
#[derive(Clone)]
pub struct Definition {
    pub format: FormatName,
    pub columns: Vec<Column>,
    pub own: Pairs,
    /// `decant.default.*` and `decant.ceiling.*`.
    pub site: Pairs,
    pub charsets: Arc<dyn Charsets>,
    /// Turns off every fast path, so that a test can hold them to the general one.
    pub forces_general_path: bool,
}

impl Definition {
    pub fn new(columns: Vec<Column>, own: Pairs, charsets: Arc<dyn Charsets>) -> Self {
        Self { format: FormatName::Delimited, columns, own, site: Pairs::new(), charsets, forces_general_path: false }
    }

    /// A table of one column that holds each line as it is.
    pub fn of_lines(own: Pairs, charsets: Arc<dyn Charsets>) -> Self {
        Self { format: FormatName::Lines, ..Self::new(vec![Column::new("line", Type::String)], own, charsets) }
    }

    /// The same without columns, or the properties that name them, to check the others.
    pub fn without_columns(&self) -> Self {
        let own = self.own.iter().filter(|(key, _)| !key.starts_with("decant.column.")).cloned().collect();
        Self { columns: vec![Column::new("field", Type::String)], own, ..self.clone() }
    }

    pub fn properties(&self) -> Result<Properties> {
        Properties::layered(&self.own, &self.site, self.format)
    }
}

#[derive(Clone)]
pub struct Table {
    pub columns: Vec<Column>,
    pub properties: Properties,
    pub unwrapping: Unwrapping,
    pub text: Arc<TextOptions>,
    pub format: Arc<dyn Format>,
    pub on_error: OnError,
    pub most_stream_tasks: u64,
}

impl Table {
    pub fn new(definition: &Definition) -> Result<Self> {
        let columns = definition.columns.clone();
        let properties = definition.properties()?;
        properties.check_values()?;
        check_columns(&columns, &properties)?;
        let mut text = TextOptions::new(&properties, &definition.charsets)?;
        text.forces_general_path = definition.forces_general_path;
        let text = Arc::new(text);
        Ok(Self {
            unwrapping: Unwrapping::new(&properties, &text.charset)?,
            format: format::build(definition.format, &columns, &properties, &text)?,
            on_error: properties.get(&ON_ERROR)?,
            most_stream_tasks: properties.get(&MAX_STREAM_TASKS)?,
            columns,
            properties,
            text,
        })
    }
}

fn check_columns(columns: &[Column], properties: &Properties) -> Result<()> {
    properties.check_column_names(&columns.iter().map(|column| column.name.as_str()).collect::<Vec<_>>())?;
    if let Some(column) = columns.iter().find(|column| column.role != Role::Field && column.kind != Type::String) {
        return Err(Error::usage(format!("Decant fills the column {}, so declare it as STRING", column.name)));
    }
    if field_columns(columns).next().is_none() {
        return Err(Error::usage("the table needs a column of its own besides the decant_* ones"));
    }
    Ok(())
}
