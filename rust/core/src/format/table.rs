//! The table of formats. A new one is a row here, and a name in `property`.

use super::delimited::Delimited;
use super::fixed::Fixed;
use super::layout::Format;
use super::lines::Lines;
use crate::error::Result;
use crate::property::{FormatName, Properties};
use crate::schema::Column;
use crate::text::TextOptions;
use std::sync::Arc;

/// Checks the properties that a format has of its own, and sets it up for one table.
pub fn build(
    name: FormatName,
    columns: &[Column],
    properties: &Properties,
    text: &Arc<TextOptions>,
) -> Result<Arc<dyn Format>> {
    Ok(match name {
        FormatName::Delimited | FormatName::HiveText => Arc::new(Delimited::new(columns, properties, text.clone())?),
        FormatName::Sheets => Arc::new(Delimited::of_sheets(columns, properties, text.clone())?),
        FormatName::Fixed => Arc::new(Fixed::new(columns, properties, text.clone())?),
        FormatName::Lines => Arc::new(Lines::new(text.clone())),
    })
}
