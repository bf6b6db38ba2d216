//! The properties of a delimited table, checked against each other.

use super::names::Names;
use crate::error::{Error, Result};
use crate::property::catalog::{
    COLUMN_HEADER, EMPTY_ROWS, ESCAPE, EmptyRows, HEADER, HeaderMode, QUOTE, SEPARATOR, TRIM,
};
use crate::property::{Characters, Dialect, Properties, Property};
use crate::schema::{Column, field_columns};
use crate::text::{Footer, Syntax, TextOptions};
use crate::values::{Spelling, delimiter};
use std::sync::Arc;

/// The separator of Hive's own text.
const CTRL_A: u8 = 1;

pub struct Delimited {
    pub columns: Vec<Column>,
    /// Each column's header text.
    pub headers: Vec<String>,
    pub(super) names: Names,
    /// The number of columns that fields fill.
    pub width: usize,
    pub text: Arc<TextOptions>,
    pub spelling: Spelling,
    pub dialect: &'static Dialect,
    /// `None`: found for each member.
    pub separator: Option<Vec<u8>>,
    /// `None`: it depends on the separator. Empty: no quoting.
    pub quote: Option<Vec<u8>>,
    pub escape: Option<u8>,
    pub trims: bool,
    pub keeps_empty_rows: bool,
    pub header_mode: HeaderMode,
}

impl Delimited {
    pub fn new(columns: &[Column], properties: &Properties, text: Arc<TextOptions>) -> Result<Self> {
        let dialect = properties.dialect;
        let given = |property: &Property<Characters>| -> Result<_> {
            Ok(properties.given(property)?.map(|given| delimiter(&given, &text.charset, properties)))
        };
        let separator = match given(&SEPARATOR)? {
            separator if dialect.byte_delimiters => separator.filter(|byte| !byte.is_empty()).or(Some(vec![CTRL_A])),
            Some(separator) if separator.is_empty() => {
                return Err(properties.refuse(&SEPARATOR.key, "give at least one character"));
            }
            separator => separator,
        };
        let quote = if dialect.byte_delimiters { Some(Vec::new()) } else { given(&QUOTE)? };
        let escape = match &given(&ESCAPE)?.unwrap_or_default()[..] {
            // A quote that escapes itself is just the usual doubling.
            escape if escape == quote_for(quote.as_deref(), separator.as_deref().unwrap_or_default()) => None,
            [] => None,
            [escape] => Some(*escape),
            _ => return Err(properties.refuse(&ESCAPE.key, "give one ASCII character")),
        };
        let header =
            |column: &Column| Ok(properties.given_for(&COLUMN_HEADER, &column.name)?.unwrap_or(column.name.clone()));
        let headers = columns.iter().map(header).collect::<Result<Vec<_>>>()?;
        let delimited = Self {
            columns: columns.into(),
            names: Names::new(field_columns(columns).map(|(column, _)| (column, headers[column].as_str()))),
            headers,
            width: field_columns(columns).count(),
            spelling: Spelling::new(columns, properties, &text.charset)?,
            dialect,
            separator,
            quote,
            escape,
            trims: properties.get(&TRIM)? && !dialect.lenient_values,
            keeps_empty_rows: properties.get(&EMPTY_ROWS)? == EmptyRows::Keep,
            header_mode: properties.get(&HEADER)?,
            text,
        };
        delimited.check_delimiters(properties).map(|()| delimited)
    }

    /// Refuses delimiters that would give one text two readings.
    fn check_delimiters(&self, properties: &Properties) -> Result<()> {
        let separator = self.separator.as_deref().unwrap_or_default();
        let syntax = self.syntax(separator);
        let holds = |text: &[u8], part: &[u8]| !part.is_empty() && memchr::memmem::find(text, part).is_some();
        let is_taken = |mark: &[u8]| holds(separator, mark) || holds(syntax.end().unwrap_or(b"\r\n"), mark);
        if String::from_utf8_lossy(&syntax.quote).chars().count() > 1 {
            return Err(properties.refuse(&QUOTE.key, "give one character, or nothing to turn quoting off"));
        }
        if is_taken(&syntax.quote) {
            return Err(Error::usage("the quote is part of field.delim or line.delim. Set quoteChar to '' or another"));
        }
        if is_taken(self.escape.as_slice()) {
            return Err(properties.refuse(&ESCAPE.key, "it is part of field.delim or line.delim"));
        }
        if syntax.end().map_or(syntax.find_end(separator).is_some(), |end| end == separator) {
            return Err(
                properties.refuse(&SEPARATOR.key, "it would end the record. Set line.delim to tell the two apart")
            );
        }
        Ok(())
    }

    /// The syntax of a member with this separator. An empty one makes each record one field.
    pub fn syntax(&self, separator: &[u8]) -> Syntax {
        let mut syntax = self.text.line_syntax().with_fields(separator, self.escape);
        syntax.quote = quote_for(self.quote.as_deref(), separator).into();
        syntax.pads_quotes = self.trims && !syntax.is_special(b' ');
        syntax
    }

    pub fn looks_for_names(&self) -> bool {
        self.header_mode != HeaderMode::Position
    }

    /// Whether a record with a good number, date or boolean in it is sure to be no header.
    pub fn typed_value_proves_data(&self) -> bool {
        !self.looks_for_names() || !self.names.could_be_values()
    }

    pub(super) fn footer(&self) -> Footer {
        match (self.text.footer_count, self.dialect.row_count_trailer) {
            (0, false) => Footer::None,
            (0, true) => Footer::RowCount,
            (count, true) => Footer::CountedWithRowCount(count),
            (count, false) if self.text.is_literal => Footer::CountedLines(count),
            (count, false) => Footer::Counted(count),
        }
    }
}

/// Text that is separated by Ctrl-A is Hive's own, which has no quotes.
fn quote_for<'a>(declared: Option<&'a [u8]>, separator: &[u8]) -> &'a [u8] {
    declared.unwrap_or(if separator.first() == Some(&CTRL_A) { b"" } else { b"\"" })
}
