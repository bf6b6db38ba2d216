//! What a cell means as a value of its column. A text cell is read as a field without quotes is, and a stored number or
//! date whatever the table's marks and patterns are.

use crate::batch::{Cell, Store};
use crate::check::list::CELL_ERROR;
use crate::format::fields::{ColumnRules, Field, Notation, QuickText, QuickValues, Wrap};
use crate::format::header::NamedColumns;
use crate::record::{Block, Record, Syntax};
use crate::values::number::Marks;
use crate::values::{Flaw, Parser};
use crate::wrapping::cells::{BOOLEAN, CELL_END, EMPTY_TEXT, ERROR, MOMENT, NUMBER, ROW_END, TIME};
use std::borrow::Cow;

pub struct Tagged(Syntax);

impl Tagged {
    pub fn new(table: &NamedColumns) -> Self {
        let mut syntax = Syntax::of_lines(Some(&[ROW_END])).with_fields(&[CELL_END], None);
        syntax.comment.clone_from(&table.options.comment);
        syntax.blank_mark = Some(EMPTY_TEXT);
        syntax.drops_boms = false;
        syntax.pads_with_tabs = table.rules.trims_tabs();
        syntax.forces_general_path = table.options.forces_general_path;
        Self(syntax)
    }
}

impl Notation for Tagged {
    fn syntax(&self) -> &Syntax {
        &self.0
    }

    fn field<'t>(&self, raw: &'t [u8]) -> Field<'t> {
        match raw {
            [] => Field::Empty,
            [EMPTY_TEXT] => Field::Text(Cow::default()),
            [NUMBER, text @ ..] => Field::Number(text),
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
        let stored = Parser { marks: Marks::PLAIN, ..parser };
        let is_listed = |text: &[u8]| table.spelling.null_values.iter().any(|null| null.as_bytes() == text);
        match self.field(raw) {
            Field::Empty => Ok(None),
            Field::Text(text) => {
                column.unless_null(&self.0, &text).map_or(Ok(None), |text| parser.read(kind, text, store))
            }
            Field::Number(text) | Field::Moment(text) | Field::Other(text) | Field::Error(text)
                if text == table.spelling.null || parser.is_null_value(text) =>
            {
                Ok(None)
            }
            // It is no text, so the table's list holds for it in any column.
            Field::Error(name) if is_listed(name) => Ok(None),
            Field::Error(_) => {
                Err(Flaw::Other(&CELL_ERROR, "the cell holds an error, or a formula without its result"))
            }
            // A stored date needs no pattern, but a stored number can stand for a date.
            Field::Moment(text) => Parser { patterns: &[], ..stored }.read(kind, text, store),
            Field::Number(text) | Field::Other(text) => stored.read(kind, text, store),
        }
    }

    fn can_fail(&self, _: &ColumnRules) -> bool {
        true
    }

    fn quick_values(&self, column: &ColumnRules, example: &[u8]) -> Option<QuickValues> {
        let (marks, wrap) = match example {
            [tag @ (NUMBER | MOMENT | BOOLEAN), ..] => (Marks::PLAIN, Wrap::Tag(*tag)),
            _ => (column.parser.marks, Wrap::Nothing),
        };
        Some(QuickValues { mark: column.quick_mark(&self.0, marks)?, wrap })
    }

    fn quick_text(&self, column: &ColumnRules) -> Option<QuickText> {
        QuickText::new(column, EMPTY_TEXT..=NUMBER, true)
    }
}
