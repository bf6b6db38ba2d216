//! What a cell means as a value of its column. A text cell is read as a field without quotes is, and a stored number or
//! date whatever the table's marks and patterns are.

use crate::batch::{Cell, Store};
use crate::check::list::CELL_ERROR;
use crate::format::fields::{ColumnRules, Field, Notation, QuickText, QuickValues, Wrap};
use crate::format::header::NamedColumns;
use crate::record::{Block, Record, Syntax};
use crate::schema::Type;
use crate::values::number::Marks;
use crate::values::pattern::Pattern;
use crate::values::{Flaw, Parser};
use crate::wrapping::cells::{
    BOOLEAN, CELL_END, EMPTY_TEXT, ERROR, LONG_FRACTION, MOMENT, NUMBER, ROW_END, TIME, as_shown,
};
use std::borrow::Cow;

pub struct Tagged {
    syntax: Syntax,
    /// Each column's, with `excel` in the workbook's date system.
    patterns: Vec<Vec<Pattern>>,
}

impl Tagged {
    pub fn new(table: &NamedColumns, counts_from_1904: bool) -> Self {
        let mut syntax = Syntax::of_lines(Some(&[ROW_END])).with_fields(&[CELL_END], None);
        syntax.comment.clone_from(&table.options.comment);
        syntax.blank_mark = Some(EMPTY_TEXT);
        syntax.drops_boms = false;
        syntax.pads_with_tabs = table.rules.trims_tabs();
        syntax.forces_general_path = table.options.forces_general_path;
        let in_system =
            |pattern: &Pattern| if counts_from_1904 { pattern.counting_from_1904() } else { pattern.clone() };
        let columns = table.rules.spelling.columns.iter();
        Self { syntax, patterns: columns.map(|column| column.patterns.iter().map(in_system).collect()).collect() }
    }
}

impl Notation for Tagged {
    fn syntax(&self) -> &Syntax {
        &self.syntax
    }

    fn field<'t>(&self, raw: &'t [u8]) -> Field<'t> {
        match raw {
            [] => Field::Empty,
            [EMPTY_TEXT] => Field::Text(Cow::default()),
            [NUMBER, text @ ..] => Field::Number(text.into()),
            [LONG_FRACTION, text @ ..] => Field::Number(as_shown(text).into()),
            [MOMENT, text @ ..] => Field::Moment(text),
            [TIME | BOOLEAN, text @ ..] => Field::Other(text),
            [ERROR, text @ ..] => Field::Error(text),
            text => Field::Text(text.into()),
        }
    }

    /// Its cells between commas.
    fn record_text<'t>(&self, block: Block<'t>, record: Record) -> Cow<'t, [u8]> {
        let mut cells: Vec<_> = block.fields(record).map(|cell| self.text_of(cell)).collect();
        while cells.pop_if(|last| last.is_empty()).is_some() {}
        cells.join(&b',').into()
    }

    fn read(&self, column: &ColumnRules, raw: &[u8], store: &mut Store, _: &mut Vec<u8>) -> Result<Cell, Flaw> {
        let ColumnRules { kind, parser, table, .. } = *column;
        let parser = Parser { patterns: &self.patterns[column.number], ..parser };
        let stored = Parser { marks: Marks::PLAIN, ..parser };
        let is_listed = |text: &[u8]| table.spelling.null_values.iter().any(|null| null.as_bytes() == text);
        let is_null = |text: &[u8]| text == table.spelling.null || parser.is_null_value(text);
        let field = match raw {
            [LONG_FRACTION, text @ ..] if is_float(kind) => Field::Number(text.into()),
            _ => self.field(raw),
        };
        match field {
            Field::Empty => Ok(None),
            Field::Text(text) => {
                column.unless_null(&self.syntax, &text).map_or(Ok(None), |text| parser.read(kind, text, store))
            }
            Field::Number(text) if is_null(&text) => Ok(None),
            Field::Moment(text) | Field::Other(text) | Field::Error(text) if is_null(text) => Ok(None),
            // It is no text, so the table's list holds for it in any column.
            Field::Error(name) if is_listed(name) => Ok(None),
            Field::Error(_) => {
                Err(Flaw::Other(&CELL_ERROR, "the cell holds an error, or a formula without its result"))
            }
            // A stored date needs no pattern, but a stored number can stand for a date.
            Field::Moment(text) => Parser { patterns: &[], ..stored }.read(kind, text, store),
            Field::Number(text) => stored.read(kind, &text, store),
            Field::Other(text) => stored.read(kind, text, store),
        }
    }

    fn can_fail(&self, _: &ColumnRules) -> bool {
        true
    }

    fn quick_values(&self, column: &ColumnRules, example: &[u8]) -> Option<QuickValues> {
        let (marks, wrap) = match example {
            [tag @ (NUMBER | MOMENT | BOOLEAN), ..] => (Marks::PLAIN, Wrap::Tag(*tag)),
            [LONG_FRACTION, ..] => {
                (Marks::PLAIN, Wrap::Tag(if is_float(column.kind) { LONG_FRACTION } else { NUMBER }))
            }
            _ => (column.parser.marks, Wrap::Nothing),
        };
        Some(QuickValues { mark: column.quick_mark(&self.syntax, marks)?, wrap })
    }

    fn quick_text(&self, column: &ColumnRules) -> Option<QuickText> {
        QuickText::new(column, LONG_FRACTION..=NUMBER, true)
    }
}

fn is_float(kind: &Type) -> bool {
    matches!(kind, Type::Float | Type::Double)
}
