//! A table: its columns, and its properties checked and handed to the stages that use them.

use crate::check::{Notes, Promises};
use crate::error::{Error, Result};
use crate::format::{Cuts, Formats};
use crate::host::Charsets;
use crate::property::catalog::{
    ABOVE, FIELDS, FILL, Fill, MAX_STREAM_TASKS, ON_ERROR, OnError, Promise, TRAILER, WRITE_TRAILER,
};
use crate::property::{FormatName, Pairs, Properties, steers_inference};
use crate::record::RecordOptions;
use crate::schema::{Column, Role, Type, field_columns};
use crate::wrapping::Unwrapping;
use regex::bytes::Regex;
use std::sync::Arc;

/// A table as its user has given it.
#[derive(Clone)]
pub struct Definition {
    pub format: FormatName,
    pub columns: Vec<Column>,
    pub own: Pairs,
    /// What a partition sets in place of its table's.
    pub partition: Pairs,
    /// `decant.default.*` and `decant.ceiling.*`.
    pub site: Pairs,
    pub charsets: Arc<dyn Charsets>,
    /// Collects what breaks the promises that the table does not require.
    pub notes: Option<Notes>,
    /// Turns off every fast path, so that a test can hold them to the general one.
    pub forces_general_path: bool,
}

impl Definition {
    pub fn new(columns: Vec<Column>, own: Pairs, charsets: Arc<dyn Charsets>) -> Self {
        Self {
            format: FormatName::Delimited,
            columns,
            own,
            partition: Pairs::new(),
            site: Pairs::new(),
            charsets,
            notes: None,
            forces_general_path: false,
        }
    }

    /// A table of one column that holds each line as it is.
    pub fn of_lines(own: Pairs, charsets: Arc<dyn Charsets>) -> Self {
        Self { format: FormatName::Lines, ..Self::new(vec![Column::new("line", Type::String)], own, charsets) }
    }

    /// The same without columns, or the properties that name them, to check the others.
    pub fn without_columns(&self) -> Self {
        let without_columns = |pairs: &Pairs| -> Pairs {
            let for_one_column = |(key, value): &(String, String)| match key {
                _ if key.starts_with("decant.column.") || steers_inference(key) => None,
                _ if key == FIELDS.key.name => Some((key.clone(), "1".into())),
                _ if key == WRITE_TRAILER.key.name => None,
                _ if key == TRAILER.key.name => Some((key.clone(), String::new())),
                _ => Some((key.clone(), value.clone())),
            };
            pairs.iter().filter_map(for_one_column).collect()
        };
        let mut own = without_columns(&self.own);
        if self.properties().is_ok_and(|all| all.format == FormatName::Fixed) {
            own.push((FIELDS.key.name.into(), "1".into()));
        }
        let mut columns = vec![Column::new("field", Type::String)];
        if self.properties().and_then(|all| all.get(&ON_ERROR)).is_ok_and(|on_error| on_error == OnError::Reject) {
            columns.push(Column::new("decant_error", Type::String));
        }
        Self { columns, own, partition: without_columns(&self.partition), ..self.clone() }
    }

    pub fn properties(&self) -> Result<Properties> {
        Properties::layered(&self.site, &self.own, &self.partition, self.format)
    }
}

#[derive(Clone)]
pub struct Table {
    pub columns: Vec<Column>,
    pub properties: Properties,
    pub unwrapping: Unwrapping,
    pub options: Arc<RecordOptions>,
    pub formats: Formats,
    pub carried: Vec<Carried>,
    pub on_error: OnError,
    pub most_stream_tasks: u64,
}

impl Table {
    pub fn new(definition: &Definition) -> Result<Self> {
        let mut columns = definition.columns.clone();
        let properties = definition.properties()?;
        properties.refuse_ignored()?;
        properties.check_values()?;
        let carried = Carried::of(&mut columns, &properties)?;
        check_columns(&columns, &properties)?;
        let mut options = RecordOptions::new(
            &properties,
            &definition.charsets,
            Promises::new(&properties, definition.notes.clone())?,
        )?;
        options.forces_general_path = definition.forces_general_path;
        let options = Arc::new(options);
        let formats = Formats::new(&columns, &properties, &options)?;
        if formats.own.named_columns().is_none() && columns.iter().any(|column| column.role == Role::Extra) {
            return Err(Error::usage("decant_extra takes fields by their header, which this format lacks. Remove it"));
        }
        let mut unwrapping = Unwrapping::new(&properties, &options.charset)?;
        unwrapping.reads_workbooks = formats.takes_cells();
        unwrapping.reads_markup = formats.refuses_markup;
        let table = Self {
            on_error: properties.get(&ON_ERROR)?,
            most_stream_tasks: properties.get(&MAX_STREAM_TASKS)?,
            carried,
            columns,
            properties,
            unwrapping,
            options,
            formats,
        };
        table.summed_columns()?;
        Ok(table)
    }

    /// The same table with other options than its properties give.
    pub fn with_options(&self, change: impl FnOnce(&mut RecordOptions)) -> Result<Self> {
        let mut options = RecordOptions::clone(&self.options);
        change(&mut options);
        let options = Arc::new(options);
        Ok(Self { formats: Formats::new(&self.columns, &self.properties, &options)?, options, ..self.clone() })
    }

    /// A trailer, an end, a carried value and a line's number are about all the records before them, so one reader must
    /// see them.
    pub fn cuts(&self) -> Cuts {
        let counts_lines = self.columns.iter().any(|column| column.role == Role::Line);
        let may_have_no_rows = self.options.records.is_some() && self.options.promises.requires(Promise::Rows);
        let looks_back = self.options.trailer.is_some() || self.options.end.is_some() || !self.carried.is_empty();
        if counts_lines || may_have_no_rows || looks_back { Cuts::Never } else { self.formats.own.cuts() }
    }

    /// The columns whose sums the trailer gives, each with the name of its group.
    pub fn summed_columns(&self) -> Result<Vec<(usize, &str)>> {
        let groups = self.options.trailer.iter().flat_map(|trailer| trailer.capture_names().flatten());
        let key = if self.options.written_trailer.is_some() { &WRITE_TRAILER.key } else { &TRAILER.key };
        let summed = |group| {
            let is_meant = |(_, column): &(usize, &Column)| {
                column.kind.is_number() && format!("sum_{}", column.name).eq_ignore_ascii_case(group)
            };
            let why =
                format!("{group} is not rows, records, or sum_ and the name of a column that is declared as a number");
            field_columns(&self.columns)
                .find(is_meant)
                .map(|(column, _)| (column, group))
                .ok_or_else(|| self.properties.refuse(key, why))
        };
        groups.filter(|group| !["rows", "records"].contains(group)).map(summed).collect()
    }
}

/// A column that takes values from the records above its row.
#[derive(Clone)]
pub struct Carried {
    pub column: usize,
    /// What finds the value. `None` for a column whose own empty fields are filled.
    pub finder: Option<Regex>,
}

impl Carried {
    /// It also takes the fields from the columns that need none.
    fn of(columns: &mut [Column], properties: &Properties) -> Result<Vec<Self>> {
        let mut carried = Vec::new();
        for (number, column) in columns.iter_mut().enumerate() {
            let finder = properties.given_for(&ABOVE, &column.name)?;
            let fills = properties.given_for(&FILL, &column.name)? == Some(Fill::Down);
            let mistake = match &finder {
                None if !fills => continue,
                _ if column.role != Role::Field => Some("Decant fills that column"),
                Some(_) if fills => Some("such a column has no field to fill. Remove its fill"),
                Some(finder) if finder.captures_len() != 2 => Some(r"give exactly one group, such as ^Account: (\d+)"),
                _ => None,
            };
            if let Some(why) = mistake {
                return Err(properties.refuse_for(
                    if finder.is_some() { &ABOVE.key } else { &FILL.key },
                    &column.name,
                    why,
                ));
            }
            if finder.is_some() {
                column.role = Role::Above;
            }
            carried.push(Self { column: number, finder });
        }
        Ok(carried)
    }
}

fn check_columns(columns: &[Column], properties: &Properties) -> Result<()> {
    properties.check_column_names(&columns.iter().map(|column| column.name.as_str()).collect::<Vec<_>>())?;
    for column in columns {
        if let Some(kind) = column.role.kind().filter(|kind| *kind != column.kind) {
            return Err(Error::usage(format!("Decant fills the column {}, so declare it as {kind}", column.name)));
        }
    }
    if properties.get(&ON_ERROR)? == OnError::Reject && columns.iter().all(|column| column.role != Role::Error) {
        let why = "a rejected file's row needs the column decant_error STRING. Declare it, or add it to the table with \
                   ALTER TABLE ... ADD COLUMNS before you set this";
        return Err(properties.refuse(&ON_ERROR.key, why));
    }
    if field_columns(columns).next().is_none() {
        return Err(Error::usage("the table needs a column of its own besides the decant_* ones"));
    }
    Ok(())
}
