//! The properties of a delimited table, checked against each other.

use super::names::Names;
use crate::error::{Error, Result};
use crate::format::fields::FieldRules;
use crate::property::catalog::{
    COLUMN_ALIASES, COLUMN_HEADER, EMPTY_ROWS, ESCAPE, EmptyRows, HEADER, HeaderMode, INNER_QUOTES, InnerQuotes, QUOTE,
    SEPARATOR, SEPARATOR_RUNS,
};
use crate::property::{CSV, Characters, EscapeStyle, Origin, Properties, Property};
use crate::schema::{Column, field_columns};
use crate::text::{Block, Footer, Record, Syntax, TextOptions};
use crate::values::delimiter;
use std::borrow::Cow;
use std::sync::Arc;

/// The separator of Hive's own text.
const CTRL_A: u8 = 1;

pub struct Delimited {
    pub rules: FieldRules,
    /// Each column's header text.
    pub headers: Vec<String>,
    pub(super) names: Names,
    /// The number of columns that fields fill.
    pub width: usize,
    pub text: Arc<TextOptions>,
    /// `None`: found for each member.
    pub separator: Option<Vec<u8>>,
    /// `None`: it depends on the separator. Empty: no quoting.
    pub quote: Option<Vec<u8>>,
    pub escape: Option<u8>,
    has_runs: bool,
    has_bare_quotes: bool,
    escape_style: EscapeStyle,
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
        let mut names = Vec::new();
        for (number, column) in field_columns(columns) {
            let aliases = properties.given_for(&COLUMN_ALIASES, &column.name)?.unwrap_or_default();
            names.extend(aliases.into_iter().chain([headers[number].clone()]).map(|name| (number, name)));
        }
        let delimited = Self {
            rules: FieldRules::new(columns, properties, &text)?,
            names: Names::new(names.iter().map(|(column, name)| (*column, name.as_str()))),
            headers,
            width: field_columns(columns).count(),
            separator,
            quote,
            escape,
            has_runs: properties.get(&SEPARATOR_RUNS)?,
            has_bare_quotes: properties.get(&INNER_QUOTES)? == InnerQuotes::Bare,
            escape_style: dialect.escapes,
            keeps_empty_rows: properties.get(&EMPTY_ROWS)? == EmptyRows::Keep,
            header_mode: properties.get(&HEADER)?,
            text,
        };
        delimited.refuse_idle_properties(properties)?;
        delimited.check_delimiters(properties).map(|()| delimited)
    }

    /// For the text that `wrapping` makes of a sheet. Whatever the table says of delimiters is about its other files.
    pub fn of_sheets(columns: &[Column], properties: &Properties, text: Arc<TextOptions>) -> Result<Self> {
        let of_text = Self::new(columns, properties, text)?;
        Ok(Self {
            rules: FieldRules { dialect: &CSV, are_cells: true, ..of_text.rules },
            separator: Some(b",".into()),
            quote: Some(b"\"".into()),
            escape: Some(b'\\'),
            escape_style: EscapeStyle::LikeC,
            has_runs: false,
            has_bare_quotes: false,
            ..of_text
        })
    }

    /// Refuses what the dialect's own choices would leave without effect.
    fn refuse_idle_properties(&self, properties: &Properties) -> Result<()> {
        let is_preset = |key| properties.origin(key, "") == Some(Origin::Dialect);
        let is_own = |key, column| properties.origin(key, column) == Some(Origin::Table);
        let dialect = properties.dialect.name;
        if self.has_bare_quotes && is_own(&INNER_QUOTES.key, "") && is_preset(&QUOTE.key) && self.quote == Some(vec![])
        {
            let why = format!("the {dialect} dialect has no quotes. Remove it, or set quoteChar");
            return Err(properties.refuse(&INNER_QUOTES.key, why));
        }
        // A header that is counted is written with its texts.
        let idle = [&COLUMN_ALIASES.key].into_iter().chain((self.text.header_count == 0).then_some(&COLUMN_HEADER.key));
        for key in idle.filter(|_| is_preset(&HEADER.key)) {
            if let Some(column) = self.rules.columns.iter().find(|column| is_own(key, &column.name)) {
                let why = format!("the {dialect} dialect looks for no header. Remove it, or set decant.header to auto");
                return Err(properties.refuse_for(key, &column.name, why));
            }
        }
        Ok(())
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
        syntax.has_runs = self.has_runs;
        syntax.has_bare_quotes = self.has_bare_quotes;
        syntax.escape_style = self.escape_style;
        syntax.pads_quotes = self.rules.trims && !syntax.is_special(b' ');
        syntax.pads_with_tabs = self.rules.trims_tabs() && !separator.contains(&b'\t') && !syntax.is_special(b'\t');
        syntax
    }

    /// A record as its user sees it. A sheet's row is its cells between commas, without quotes.
    pub fn text_of<'t>(&self, syntax: &Syntax, block: Block<'t>, record: Record) -> Cow<'t, [u8]> {
        if !self.rules.are_cells {
            return block.text_of(record).into();
        }
        let mut cells: Vec<_> = block.fields(record).map(|cell| syntax.text_of(cell)).collect();
        while cells.pop_if(|last| last.is_empty()).is_some() {}
        cells.join(&b',').into()
    }

    /// Whether `decant.records` lets the record be a row.
    pub(super) fn takes(&self, syntax: &Syntax, block: Block, record: Record) -> bool {
        self.text.records.is_none() || self.text.takes(&self.text_of(syntax, block, record))
    }

    pub fn looks_for_names(&self) -> bool {
        self.header_mode != HeaderMode::Position
    }

    /// Whether a record with a good number, date or boolean in it is sure to be no header.
    pub fn typed_value_proves_data(&self) -> bool {
        !self.looks_for_names() || !self.names.could_be_values()
    }

    pub(super) fn footer(&self) -> Footer {
        match (self.text.footer_count, self.rules.dialect.row_count_trailer) {
            (0, false) if self.rules.dialect.has_end_mark => Footer::EndMark,
            (0, false) => Footer::None,
            (0, true) => Footer::RowCount,
            (count, true) => Footer::CountedWithRowCount(count),
            (count, false) if self.text.is_literal && self.text.trailer.is_none() => Footer::CountedLines(count),
            (count, false) => Footer::Counted(count),
        }
    }
}

/// Text that is separated by Ctrl-A is Hive's own, which has no quotes.
fn quote_for<'a>(declared: Option<&'a [u8]>, separator: &[u8]) -> &'a [u8] {
    declared.unwrap_or(if separator.first() == Some(&CTRL_A) { b"" } else { b"\"" })
}
