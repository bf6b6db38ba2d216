//! Hive's own text, as Hive 3.1's `LazySimpleSerDe` reads and writes it. Users choose it as the dialect `hive`.
//!
//! Every line is a row and every byte is data: there are no quotes, no `sep=` line and no end mark. Each delimiter is
//! one byte. What cannot be read is NULL.

mod notation;
mod values;
mod write;

use super::fields::{FieldRules, Notation};
use super::header::{NamedColumns, RecordRules, lay_out};
use super::output::EncodedText;
use super::seam::{Cuts, Format, MemberBytes, OpenMember, RowSink};
use crate::batch::Lanes;
use crate::error::Result;
use crate::property::Properties;
use crate::property::catalog::{ESCAPE, SEPARATOR, SEPARATOR_RUNS};
use crate::record::{EndMarks, RecordOptions};
use crate::schema::Column;
use notation::Unmarked;
use std::sync::Arc;

const CTRL_A: u8 = 1;

pub struct HiveText {
    columns: NamedColumns,
    notation: Arc<Unmarked>,
}

/// Hive takes a number for a byte's value, and otherwise the low byte of the first character.
fn delimiter(text: &str) -> Vec<u8> {
    match text.parse::<i8>() {
        Ok(number) => vec![number as u8],
        Err(_) => text.chars().take(1).map(|first| first as u8).collect(),
    }
}

impl HiveText {
    pub fn new(columns: &[Column], properties: &Properties, options: &RecordOptions) -> Result<Self> {
        let mut options = options.clone();
        options.replaces_invalid = true;
        options.end_marks = EndMarks::None;

        let separator = delimiter(&properties.get(&SEPARATOR)?).pop().unwrap_or(CTRL_A);
        let mut syntax = options.line_syntax().with_fields(&[separator], delimiter(&properties.get(&ESCAPE)?).pop());
        syntax.has_runs = properties.get(&SEPARATOR_RUNS)?;
        syntax.escapes_line_ends = false;
        syntax.drops_boms = false;
        syntax.check_delimiters(properties)?;

        let rules = FieldRules::with_grammar(columns, properties, &options, &values::Lenient, &delimiter)?;
        let mut columns = NamedColumns::new(rules, properties, options.into())?;
        columns.has_empty_rows = false;
        columns.footer.counts_empty_rows = columns.options.trailer.is_none();
        Ok(Self { columns, notation: Unmarked(syntax).into() })
    }
}

struct AnyLine;

impl RecordRules for AnyLine {}

impl Format for HiveText {
    fn open(self: Arc<Self>, bytes: MemberBytes) -> Result<OpenMember> {
        let table = &self.columns;
        bytes.open_as_text(&table.options, |text, charset| {
            // Misdeclared text is no text at all, even to Hive.
            let checked_charset = Some(charset).filter(|charset| charset.is_misdeclared());
            lay_out(table, text, self.notation.clone(), AnyLine, checked_charset)
        })
    }

    fn writer(self: Arc<Self>, properties: &Properties, lanes: &Lanes) -> Result<Box<dyn RowSink>> {
        let rows = write::HiveRows::new(&self.columns, self.notation.syntax(), properties, lanes)?;
        Ok(Box::new(EncodedText::new(rows, self.columns.rules.clone(), &self.columns.options, properties, lanes)?))
    }

    fn cuts(&self) -> Cuts {
        Cuts::Anywhere
    }

    fn named_columns(&self) -> Option<&NamedColumns> {
        Some(&self.columns)
    }

    fn own_notation(&self) -> Option<Arc<dyn Notation>> {
        Some(self.notation.clone())
    }
}
