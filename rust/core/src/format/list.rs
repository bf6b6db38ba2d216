//! The list of formats. A new one is a folder, a row here, and a name in `property`.

use super::delimited::Delimited;
use super::fixed::Fixed;
use super::hive::HiveText;
use super::lines::Lines;
use super::seam::Format;
use super::sheet::Sheets;
use crate::error::Result;
use crate::property::{FormatName, Properties};
use crate::record::RecordOptions;
use crate::schema::Column;
use crate::wrapping::{Form, Member};
use std::sync::Arc;

/// A table's format for each form that a member can have.
#[derive(Clone)]
pub struct Formats {
    /// The one that the table names.
    pub own: Arc<dyn Format>,
    /// For the date systems of 1900 and of 1904.
    of_cells: Option<[Arc<dyn Format>; 2]>,
    /// Whether a member that is HTML or XML is better read as a workbook than as this format.
    pub refuses_markup: bool,
}

impl Formats {
    /// Checks the properties that a format has of its own, and sets it up for one table.
    pub fn new(columns: &[Column], properties: &Properties, options: &Arc<RecordOptions>) -> Result<Self> {
        let own: Arc<dyn Format> = match properties.format {
            FormatName::Delimited => Arc::new(Delimited::new(columns, properties, options.clone())?),
            FormatName::HiveText => Arc::new(HiveText::new(columns, properties, options)?),
            FormatName::Fixed => Arc::new(Fixed::new(columns, properties, options.clone())?),
            FormatName::Lines => Arc::new(Lines::new(options.clone())),
        };
        // A workbook needs no property: any table that can find its columns by name reads it as it comes.
        let of_cells = own
            .named_columns()
            .map(|columns| [false, true].map(|counts_from_1904| Arc::new(Sheets::new(columns, counts_from_1904)) as _));
        Ok(Self { own, of_cells, refuses_markup: properties.format == FormatName::Delimited })
    }

    pub fn takes_cells(&self) -> bool {
        self.of_cells.is_some()
    }

    /// The one that the table writes.
    pub fn written(&self, properties: &Properties) -> Arc<dyn Format> {
        let sheets = self.of_cells.as_ref().filter(|_| properties.writes_workbooks());
        sheets.map_or(&self.own, |[of_1900, _]| of_1900).clone()
    }

    pub fn of(&self, member: &Member) -> &Arc<dyn Format> {
        match member.form {
            Form::Bytes => &self.own,
            Form::Cells { counts_from_1904, .. } => {
                let sheets = self.of_cells.as_ref().expect("unwrapping refuses a workbook that no format takes");
                &sheets[usize::from(counts_from_1904)]
            }
        }
    }
}
