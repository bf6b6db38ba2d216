//! Writes what `LazySimpleSerDe` does, and so loses what that loses.

use crate::batch::{Lanes, Tape, View};
use crate::error::{Error, Result, printable};
use crate::format::header::NamedColumns;
use crate::format::output::{Speller, TextRows};
use crate::property::Properties;
use crate::property::catalog::ESCAPE_LINE_BREAKS;
use crate::record::{Syntax, scan_record};
use crate::schema::{Type, field_columns};

/// How many separators Hive escapes below the field's own.
const ESCAPED_LEVELS: usize = 7;

pub struct HiveRows {
    table: NamedColumns,
    syntax: Syntax,
    /// Each written column's type and lane.
    outputs: Vec<(Type, usize)>,
    is_escaped: [bool; 256],
}

impl HiveRows {
    pub fn new(table: &NamedColumns, syntax: &Syntax, properties: &Properties, lanes: &Lanes) -> Result<Self> {
        let spelling = &table.rules.spelling;
        let line_breaks: &[u8] = if properties.get(&ESCAPE_LINE_BREAKS)? { b"\r\n" } else { b"" };
        let nesting = spelling.nesting[..ESCAPED_LEVELS].iter().map(Vec::as_slice);
        let delimiters = [syntax.separator(), syntax.end().unwrap_or_default()].into_iter().chain(nesting);
        let mut is_escaped = [false; 256];
        for &byte in delimiters.filter_map(<[u8]>::first).chain(line_breaks).chain(&syntax.escape()) {
            is_escaped[usize::from(byte)] = true;
        }
        let outputs = field_columns(&table.rules.columns)
            .map(|(number, column)| (column.kind.clone(), lanes.of_column[number].unwrap_or_default()));
        let rows = Self { table: table.clone(), syntax: syntax.clone(), outputs: outputs.collect(), is_escaped };
        if !rows.is_one_field(&spelling.null) {
            return Err(Error::usage(
                "serialization.null.format holds a delimiter, so NULL cannot be written. Change it",
            ));
        }
        Ok(rows)
    }

    fn end(&self) -> &[u8] {
        self.syntax.end().unwrap_or(b"\n")
    }

    fn is_one_field(&self, text: &[u8]) -> bool {
        let record = [text, self.separator(), b"."].concat();
        scan_record(&self.syntax, &record, |block, found| block.index.field(found, 0).end) == Some(text.len())
    }

    /// Escapes the value that `out` holds from `start` on. Hive escapes only text.
    fn escape(&self, kind: &Type, start: usize, out: &mut Vec<u8>) {
        let Some(escape) = self.syntax.escape().filter(|_| kind.is_text()) else { return };
        let Some(plain) = out[start..].iter().position(|&byte| self.is_escaped[usize::from(byte)]) else { return };
        for byte in out.split_off(start + plain) {
            match byte {
                _ if !self.is_escaped[usize::from(byte)] => out.push(byte),
                b'\n' => out.extend([escape, b'n']),
                b'\r' => out.extend([escape, b'r']),
                _ => out.extend([escape, byte]),
            }
        }
    }
}

impl TextRows for HiveRows {
    fn separator(&self) -> &[u8] {
        self.syntax.separator()
    }

    fn record_of(&self, text: &str) -> Result<Vec<u8>> {
        Ok([text.as_bytes(), self.end()].concat())
    }

    fn header(&self) -> Result<Vec<u8>> {
        if !self.table.writes_header() {
            return Ok(Vec::new());
        }
        let mut names = Vec::new();
        for (number, column) in field_columns(&self.table.rules.columns) {
            let mut name = self.table.headers[number].clone().into_bytes();
            self.escape(&Type::String, 0, &mut name);
            if !self.is_one_field(&name) {
                let name = printable(&column.name);
                return Err(Error::usage(format!(
                    "the header text of {name} holds a delimiter. Change decant.column.{name}.header"
                )));
            }
            names.push(name);
        }
        Ok([&names.join(self.separator()), self.end()].concat())
    }

    fn push_rows(&mut self, view: &View, out: &mut Vec<u8>) -> Result<()> {
        let rules = &self.table.rules;
        let escape_item = |kind: &Type, start, out: &mut Vec<u8>| self.escape(kind, start, out);
        let speller = Speller { rules, escape_item: Some(&escape_item), patterns: &[], view };
        let separator = self.separator()[0];
        for row in 0..view.rows {
            for (kind, lane) in &self.outputs {
                let start = out.len();
                match view.cell(kind, *lane, row) {
                    None => out.extend_from_slice(&rules.spelling.null),
                    Some(cell) if kind.is_nested() => speller.push_whole(kind, &mut Tape::new(view, cell[0]), out),
                    Some(cell) => {
                        speller.push_scalar(kind, cell, out);
                        self.escape(kind, start, out);
                    }
                }
                out.push(separator);
            }
            out.pop();
            out.extend_from_slice(self.end());
        }
        Ok(())
    }

    fn may_be_invalid(&self) -> bool {
        true
    }

    fn lost_rows(&self) -> Option<u64> {
        None
    }
}
