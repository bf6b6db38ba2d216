//! A table's columns, with the names that a header may give them.

use super::names::Names;
use crate::error::Result;
use crate::format::fields::{FieldRules, Notation};
use crate::property::catalog::{COLUMN_ALIASES, COLUMN_HEADER, EMPTY_ROWS, EmptyRows, HEADER, HEADER_ROWS, HeaderMode};
use crate::property::{Origin, Properties};
use crate::record::{Block, Footer, Record, RecordOptions};
use crate::schema::{Column, Role, field_columns};
use std::sync::Arc;

/// How many fields a good record has.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Widths {
    Exact,
    /// One more, if most records end in a separator with nothing after it.
    OrSpareSeparator,
    /// A record ends where it likes, and the fields beyond it are empty.
    Any,
}

#[derive(Clone)]
pub struct NamedColumns {
    pub rules: Arc<FieldRules>,
    pub options: Arc<RecordOptions>,
    /// Each column's header text.
    pub headers: Arc<[String]>,
    pub(super) names: Arc<Names>,
    /// The number of columns that fields fill.
    pub width: usize,
    pub header_mode: HeaderMode,
    pub header_rows: usize,
    pub keeps_empty_rows: bool,

    // A format may change these.
    pub widths: Widths,
    /// Otherwise even an empty line is a row.
    pub has_empty_rows: bool,
    /// A line of this character stands under the header.
    pub underline: Option<u8>,
    pub footer: Footer,
}

impl NamedColumns {
    pub fn new(rules: FieldRules, properties: &Properties, options: Arc<RecordOptions>) -> Result<Self> {
        let columns = &rules.columns;
        let header =
            |column: &Column| Ok(properties.given_for(&COLUMN_HEADER, &column.name)?.unwrap_or(column.name.clone()));
        let headers = columns.iter().map(header).collect::<Result<Vec<_>>>()?;
        let mut names = Vec::new();
        for (number, column) in field_columns(columns) {
            let aliases = properties.given_for(&COLUMN_ALIASES, &column.name)?.unwrap_or_default();
            names.extend(aliases.into_iter().chain([headers[number].clone()]).map(|name| (number, name)));
        }
        refuse_idle_names(columns, properties, &options)?;
        let header_rows = properties.get(&HEADER_ROWS)? as usize;
        if header_rows > 1 && properties.get(&HEADER)? == HeaderMode::Position {
            let why =
                "the table looks for no names. Set decant.header to auto, or drop the rows with decant.header.count";
            return Err(properties.refuse(&HEADER_ROWS.key, why));
        }
        Ok(Self {
            names: Names::new(names.iter().map(|(column, name)| (*column, name.as_str()))).into(),
            headers: headers.into(),
            width: field_columns(columns).count(),
            header_mode: properties.get(&HEADER)?,
            header_rows,
            keeps_empty_rows: properties.get(&EMPTY_ROWS)? == EmptyRows::Keep,
            widths: Widths::Exact,
            has_empty_rows: true,
            underline: None,
            footer: Footer::counted(options.footer_count),
            rules: rules.into(),
            options,
        })
    }

    /// Whether `decant.records` lets the record be a row.
    pub(super) fn takes(&self, notation: &dyn Notation, block: Block, record: Record) -> bool {
        self.options.records.is_none() || self.options.takes(&notation.record_text(block, record))
    }

    pub fn looks_for_names(&self) -> bool {
        self.header_mode != HeaderMode::Position
    }

    /// Whether the members of an archive must agree in their headers.
    pub fn members_must_agree(&self) -> bool {
        self.header_mode == HeaderMode::Auto
    }

    /// Whether `decant_extra` takes the fields that no other column does.
    pub fn has_extra(&self) -> bool {
        self.rules.columns.iter().any(|column| column.role == Role::Extra)
    }

    pub fn writes_header(&self) -> bool {
        self.looks_for_names() || self.options.counts_header()
    }

    /// Whether a record with a good number, date or boolean in it is sure to be no header.
    pub fn typed_value_proves_data(&self) -> bool {
        !self.looks_for_names() || !self.names.could_be_values()
    }
}

/// Refuses the names that a dialect without a header would leave without effect.
fn refuse_idle_names(columns: &[Column], properties: &Properties, options: &RecordOptions) -> Result<()> {
    if properties.origin(&HEADER.key, "") != Some(Origin::Dialect) {
        return Ok(());
    }
    // A header that is counted is written with its texts.
    for key in [&COLUMN_ALIASES.key].into_iter().chain((!options.counts_header()).then_some(&COLUMN_HEADER.key)) {
        if let Some(column) = columns.iter().find(|column| properties.origin(key, &column.name) == Some(Origin::Table))
        {
            let dialect = properties.dialect.name;
            let why = format!("the {dialect} dialect looks for no header. Remove it, or set decant.header to auto");
            return Err(properties.refuse_for(key, &column.name, why));
        }
    }
    Ok(())
}
