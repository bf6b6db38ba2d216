//! The properties of a delimited table, checked against each other.

use crate::error::{Error, Result};
use crate::format::fields::FieldRules;
use crate::format::header::{NamedColumns, Widths};
use crate::property::catalog::{ESCAPE, INNER_QUOTES, InnerQuotes, QUOTE, SEPARATOR, SEPARATOR_RUNS};
use crate::property::{Characters, Origin, Properties, Property};
use crate::record::{ClosingRecord, RecordOptions, Syntax};
use crate::schema::Column;
use std::sync::Arc;

/// The separator of Hive's own text.
const CTRL_A: u8 = 1;

#[derive(Clone)]
pub struct Delimited {
    pub columns: NamedColumns,
    /// `None`: found for each member.
    pub separator: Option<Vec<u8>>,
    /// `None`: it depends on the separator. Empty: no quoting.
    pub quote: Option<Vec<u8>>,
    pub escape: Option<u8>,
    has_runs: bool,
    has_bare_quotes: bool,
}

impl Delimited {
    pub fn new(columns: &[Column], properties: &Properties, options: Arc<RecordOptions>) -> Result<Self> {
        let given = |property: &Property<Characters>| -> Result<_> {
            Ok(properties.given(property)?.map(|given| options.charset.delimiter(&given)))
        };
        let separator = given(&SEPARATOR)?;
        if separator.as_ref().is_some_and(Vec::is_empty) {
            return Err(properties.refuse(&SEPARATOR.key, "give at least one character"));
        }
        let quote = given(&QUOTE)?;
        let escape = match &given(&ESCAPE)?.unwrap_or_default()[..] {
            // A quote that escapes itself is just the usual doubling.
            escape if escape == quote_for(quote.as_deref(), separator.as_deref().unwrap_or_default()) => None,
            [] => None,
            [escape] => Some(*escape),
            _ => return Err(properties.refuse(&ESCAPE.key, "give one ASCII character")),
        };
        let mut columns = NamedColumns::new(FieldRules::new(columns, properties, &options)?, properties, options)?;
        columns.widths = Widths::OrSpareSeparator;
        columns.underline = properties.dialect.lines.underline;
        columns.footer.closing = properties.dialect.lines.closing.as_ref().map(ClosingRecord::new);
        let has_bare_quotes = properties.get(&INNER_QUOTES)? == InnerQuotes::Bare;
        let delimited =
            Self { columns, separator, quote, escape, has_runs: properties.get(&SEPARATOR_RUNS)?, has_bare_quotes };
        delimited.check_quote(properties)?;
        delimited.syntax(delimited.separator.as_deref().unwrap_or_default()).check_delimiters(properties)?;
        Ok(delimited)
    }

    fn check_quote(&self, properties: &Properties) -> Result<()> {
        let syntax = self.syntax(self.separator.as_deref().unwrap_or_default());
        if String::from_utf8_lossy(&syntax.quote).chars().count() > 1 {
            return Err(properties.refuse(&QUOTE.key, "give one character, or nothing to turn quoting off"));
        }
        if syntax.is_in_delimiter(&syntax.quote) {
            return Err(Error::usage("the quote is part of field.delim or line.delim. Set quoteChar to '' or another"));
        }
        let dialect_has_none = syntax.quote.is_empty() && properties.origin(&QUOTE.key, "") == Some(Origin::Dialect);
        if self.has_bare_quotes && dialect_has_none && properties.origin(&INNER_QUOTES.key, "") == Some(Origin::Table) {
            let why = format!("the {} dialect has no quotes. Remove it, or set quoteChar", properties.dialect.name);
            return Err(properties.refuse(&INNER_QUOTES.key, why));
        }
        Ok(())
    }

    /// The syntax of a member with this separator. An empty one makes each record one field.
    pub fn syntax(&self, separator: &[u8]) -> Syntax {
        let rules = &self.columns.rules;
        let mut syntax = self.columns.options.line_syntax().with_fields(separator, self.escape);
        syntax.quote = quote_for(self.quote.as_deref(), separator).into();
        syntax.has_runs = self.has_runs;
        syntax.has_bare_quotes = self.has_bare_quotes;
        syntax.escape_style = rules.dialect.escapes;
        syntax.pads_quotes = rules.trims && !syntax.is_special(b' ');
        syntax.pads_with_tabs = rules.trims_tabs() && !separator.contains(&b'\t') && !syntax.is_special(b'\t');
        syntax
    }
}

/// Text that is separated by Ctrl-A is Hive's own, which has no quotes.
fn quote_for<'a>(declared: Option<&'a [u8]>, separator: &[u8]) -> &'a [u8] {
    declared.unwrap_or(if separator.first() == Some(&CTRL_A) { b"" } else { b"\"" })
}
