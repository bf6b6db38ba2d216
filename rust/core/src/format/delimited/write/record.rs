//! Turns rows into records.

use super::field::{Fields, Protection};
use super::review::{Reviewer, Verdict, Written, field_reads_back};
use crate::batch::{Lanes, Tape, View};
use crate::error::{Error, Result, printable};
use crate::format::delimited::options::Delimited;
use crate::format::header::NamedColumns;
use crate::format::output::{Speller, TextRows, cannot_write};
use crate::property::catalog::{Quotes, WRITE_QUOTES};
use crate::property::{self, Properties, QuoteHabit, Recipient};
use crate::record::Index;
use crate::schema::{Type, field_columns};
use crate::values::print::printed;

/// Every byte that a number, a boolean or a date can hold without a pattern or another decimal mark.
const PLAIN_VALUE_BYTES: &[u8] = b"0123456789-.: EINaefilnrstuy";
const PLAIN_VALUE_WORDS: [&[u8]; 5] = [b"true", b"false", b"NaN", b"Infinity", b"-Infinity"];

/// Most values are spelt in fewer bytes.
const USUAL_SPELLING: usize = 256;

const OUT_OF_RANGE: &str = "only the years 0000 to 9999 can be read back. Cast it to STRING";
const BARE_DELIMITER: &str = "it holds a delimiter, and the table has no quotes. Change field.delim or line.delim, set \
                              quoteChar, or remove the character";

pub struct DelimitedRows {
    rows: RowWriter,
    header: Vec<u8>,
    reviewer: Reviewer,
    /// Rows of nothing but NULLs, which some dialects write although reading skips them.
    lost_rows: u64,
}

struct RowWriter {
    fields: Fields,
    end: Vec<u8>,
    recipient: Recipient,
    outputs: Vec<Output>,
    typed_value_proves_data: bool,
    has_null_texts: bool,
}

struct Output {
    column: usize,
    lane: usize,
    kind: Type,
    /// It is a number, a date or a boolean, and none of its values needs protection.
    is_safe: bool,
}

impl TextRows for DelimitedRows {
    fn separator(&self) -> &[u8] {
        self.rows.fields.syntax.separator()
    }

    fn header(&self) -> Result<Vec<u8>> {
        Ok(self.header.clone())
    }

    fn record_of(&self, text: &str) -> Result<Vec<u8>> {
        Ok([text.as_bytes(), &self.rows.end].concat())
    }

    fn lost_rows(&self) -> Option<u64> {
        Some(self.lost_rows)
    }

    fn push_rows(&mut self, view: &View, out: &mut Vec<u8>) -> Result<()> {
        let fields = &self.rows.fields;
        let protects_all = fields.quotes != Quotes::Needed || self.rows.has_null_texts;
        let is_clean =
            !protects_all && !fields.quoting.any_is_delicate(view.text) && !fields.quoting.any_is_delicate(view.extra);
        let mut starts = vec![0; self.rows.outputs.len()];
        for row in 0..view.rows {
            let first = out.len();
            if !self.rows.push_row(Row { view, row, is_clean }, &mut starts, out)? {
                let text = &out[first..];
                self.review(
                    Row { view, row, is_clean },
                    Written { text, length: text.len() - self.rows.end.len(), starts: &starts },
                )?;
            }
        }
        Ok(())
    }
}

impl DelimitedRows {
    pub fn new(table: &Delimited, properties: &Properties, lanes: &Lanes) -> Result<Self> {
        let mut table = table.clone();
        table.separator.get_or_insert_with(|| b",".into());
        let rows = RowWriter::new(&table, properties, lanes)?;
        rows.refuse_unwritable_null()?;
        let header = rows.header()?;
        Ok(Self { reviewer: Reviewer::new(&table, &header)?, rows, header, lost_rows: 0 })
    }

    fn review(&mut self, Row { view, row, .. }: Row, written: Written) -> Result<()> {
        let fields = &self.rows.fields;
        let has_spaces = written.length > (written.starts.len() - 1) * fields.syntax.separator().len();
        match self.reviewer.review(fields, written)? {
            Verdict::Row => {}
            Verdict::EmptyRow if self.rows.recipient == Recipient::Person && !has_spaces => self.lost_rows += 1,
            Verdict::EmptyRow => {
                return Err(Error::data(
                    "cannot write a row of empty values: reading would skip it. Set decant.empty.rows to keep",
                ));
            }
            Verdict::LostField(field) => {
                let output = &self.rows.outputs[field];
                let value = view.cell(&output.kind, output.lane, row).map(|cell| printed(&output.kind, cell, view));
                return Err(self.rows.refusal(
                    output,
                    value.as_ref().unwrap_or(&fields.table.rules.spelling.null),
                    BARE_DELIMITER,
                ));
            }
        }
        Ok(())
    }
}

#[derive(Clone, Copy)]
struct Row<'a> {
    view: &'a View<'a>,
    row: usize,
    /// No string in its batch has a delicate byte.
    is_clean: bool,
}

impl RowWriter {
    fn new(delimited: &Delimited, properties: &Properties, lanes: &Lanes) -> Result<Self> {
        let table = &delimited.columns;
        let output = output_of(table)?;
        let syntax = delimited.syntax(delimited.separator.as_deref().unwrap_or_default());
        let end = syntax.end().unwrap_or(output.line_end).to_vec();
        let habit = if table.rules.dialect.quotes == QuoteHabit::AroundText { Quotes::Text } else { Quotes::Needed };
        let quotes = properties.given(&WRITE_QUOTES)?;
        if quotes.is_some_and(|quotes| quotes != Quotes::Needed) && syntax.quote.is_empty() {
            return Err(properties.refuse(&WRITE_QUOTES.key, "the table has no quote. Set quoteChar"));
        }
        let fields = Fields::new(table.clone(), syntax, quotes.unwrap_or(habit));

        let is_picky = table.options.records.is_some() || !table.options.comment.is_empty() || fields.syntax.has_runs;
        let spelling = &fields.table.rules.spelling;
        let null_could_be_value =
            spelling.null.iter().any(u8::is_ascii_digit) || PLAIN_VALUE_WORDS.contains(&&spelling.null[..]);
        let plain_values_are_safe =
            fields.quotes != Quotes::All && !fields.quoting.is_delicate(PLAIN_VALUE_BYTES) && !null_could_be_value;
        let outputs = field_columns(&table.rules.columns).map(|(column, own)| {
            let is_plain = match &own.kind {
                Type::Date | Type::Timestamp => spelling.columns[column].patterns.is_empty(),
                Type::Float | Type::Double | Type::Decimal { .. } => spelling.marks.decimal == '.',
                kind => *kind == Type::Boolean || kind.is_number(),
            };
            let lane = lanes.of_column[column].unwrap_or_default();
            Output {
                column,
                lane,
                kind: own.kind.clone(),
                is_safe: is_plain && plain_values_are_safe && spelling.columns[column].null_values.is_empty(),
            }
        });
        Ok(Self {
            outputs: outputs.collect(),
            has_null_texts: table
                .rules
                .columns
                .iter()
                .zip(&spelling.columns)
                .any(|(column, own)| column.kind.is_text() && !own.null_values.is_empty()),
            typed_value_proves_data: fields.table.typed_value_proves_data() && !is_picky,
            fields,
            end,
            recipient: output.recipient,
        })
    }

    fn refuse_unwritable_null(&self) -> Result<()> {
        let null = &self.fields.table.rules.spelling.null;
        if self.fields.syntax.is_quoted(null) || self.join(&[null.clone(), null.clone()]).is_err() {
            return Err(Error::usage(
                "serialization.null.format holds a delimiter or a quote, so NULL cannot be written. Change it",
            ));
        }
        Ok(())
    }

    fn header(&self) -> Result<Vec<u8>> {
        let table = &self.fields.table;
        if !table.writes_header() {
            return Ok(Vec::new());
        }
        let field = |output: &Output| {
            let mut field = Vec::new();
            self.fields.push(table.headers[output.column].as_bytes(), &Type::String, &mut field);
            field
        };
        self.join(&self.outputs.iter().map(field).collect::<Vec<_>>()).map_err(|lost| {
            let name = printable(&table.rules.columns[self.outputs[lost].column].name);
            Error::usage(format!("the header text of {name} holds a delimiter. Change decant.column.{name}.header"))
        })
    }

    /// The record of these fields, or the first one that would not be found in it again.
    fn join(&self, fields: &[Vec<u8>]) -> std::result::Result<Vec<u8>, usize> {
        let syntax = &self.fields.syntax;
        let text = [fields.join(syntax.separator()), self.end.clone()].concat();
        let advance = |start: &mut usize, field: &Vec<u8>| {
            Some(std::mem::replace(start, *start + field.len() + syntax.separator().len()))
        };
        let starts: Vec<_> = fields.iter().scan(0, advance).collect();
        let lost = Written { text: &text, length: text.len() - self.end.len(), starts: &starts }
            .first_lost_field(syntax, &mut Index::default());
        lost.map_or(Ok(text), Err)
    }

    /// True if the record is sure to be read as this row, and needs no review.
    #[inline(always)]
    fn push_row(&self, Row { view, row, is_clean }: Row, starts: &mut [usize], out: &mut Vec<u8>) -> Result<bool> {
        let fields = &self.fields;
        let speller = Speller { rules: &fields.table.rules, escape_item: None, patterns: &[], view };
        let first = out.len();
        let mut needed_care = false;
        let mut has_typed_value = false;
        for (number, (output, start)) in self.outputs.iter().zip(starts).enumerate() {
            match fields.syntax.separator() {
                _ if number == 0 => {}
                &[byte] => out.push(byte),
                separator => out.extend_from_slice(separator),
            }
            *start = out.len() - first;
            let kind = &output.kind;
            match view.cell(kind, output.lane, row) {
                None => out.extend_from_slice(&fields.table.rules.spelling.null),
                Some(cell) if output.is_safe => {
                    has_typed_value = true;
                    if !speller.push_scalar(kind, cell, out) {
                        return Err(self.refusal(output, &printed(kind, cell, view), OUT_OF_RANGE));
                    }
                }
                Some([text, _])
                    if is_clean
                        && matches!(kind, Type::String | Type::Varchar(_))
                        && fields.is_plain(view.bytes(text)) =>
                {
                    out.extend_from_slice(view.bytes(text));
                }
                Some(cell) => needed_care |= self.push_with_care(output, cell, view, out)? != Protection::Needless,
            }
        }
        out.extend_from_slice(&self.end);
        let is_short = out.len() - first <= fields.table.options.max_record;
        Ok(!needed_care && has_typed_value && self.typed_value_proves_data && is_short)
    }

    #[inline(never)]
    fn push_with_care(&self, output: &Output, cell: [i64; 2], view: &View, out: &mut Vec<u8>) -> Result<Protection> {
        let fields = &self.fields;
        let kind = &output.kind;
        let rules = &fields.table.rules;
        let own = &rules.spelling.columns[output.column];
        let refuse = |why: &str| self.refusal(output, &printed(kind, cell, view), why);
        let escape_item = |_: &Type, start, out: &mut Vec<u8>| fields.escape_item(start, out);
        let speller = Speller { rules, escape_item: Some(&escape_item), patterns: &own.patterns, view };
        let mut spelt = Vec::with_capacity(if kind.is_text() { 0 } else { USUAL_SPELLING });
        let text = match kind {
            Type::String | Type::Varchar(_) => view.bytes(cell[0]),
            _ if kind.is_nested() => {
                speller.push_whole(kind, &mut Tape::new(view, cell[0]), &mut spelt);
                &spelt
            }
            _ if speller.push_scalar(kind, cell, &mut spelt) => &spelt,
            _ => return Err(refuse(OUT_OF_RANGE)),
        };
        if self.recipient == Recipient::LineReader {
            self.check_plain_line(text).map_err(refuse)?;
        }
        let start = out.len();
        let mut protection = fields.push(text, kind, out);
        if kind.is_nested() {
            protection = Protection::Unsure;
        }
        let may_be_lost = protection == Protection::Unsure || kind.is_moment() || !own.null_values.is_empty();
        if may_be_lost && !field_reads_back(fields, output.column, &out[start..], cell, view) {
            return Err(refuse(self.why_lost(kind, text)));
        }
        Ok(protection)
    }

    fn check_plain_line(&self, text: &[u8]) -> std::result::Result<(), &'static str> {
        let quote = &self.fields.syntax.quote;
        if memchr::memchr2(b'\r', b'\n', text).is_some() {
            Err("PolyBase cannot read a line break in a value. Remove it with regexp_replace, or change decant.dialect")
        } else if !quote.is_empty() && memchr::memmem::find(text, quote).is_some() {
            Err(
                "PolyBase cannot read a quote in a quoted value. Set quoteChar to '' or a character that the data lacks",
            )
        } else {
            Ok(())
        }
    }

    fn why_lost(&self, kind: &Type, text: &[u8]) -> &'static str {
        let is_replaced = self.fields.table.rules.spelling.delims_replacement.is_some()
            && text.iter().any(|byte| b"\r\n\x01".contains(byte));
        if kind.is_nested() {
            "an item holds a separator, is empty or spells NULL, or a key is NULL. Set escapeChar, collection.delim, \
             mapkey.delim or serialization.null.format"
        } else if kind.is_moment() {
            "its pattern would lose part of it. Widen decant.date.format, timestamp.formats or the column's own format, \
             or for a year of two digits set decant.century.start"
        } else if is_replaced {
            "decant.delims.replacement would change it on reading. Remove that property, or the line break"
        } else {
            "it would read back as NULL or as other text. Set quoteChar, or another serialization.null.format or null.values"
        }
    }

    fn refusal(&self, output: &Output, value: &[u8], why: &str) -> Error {
        let rules = &self.fields.table.rules;
        cannot_write(
            Some(value),
            &rules.columns[output.column],
            &format!("in the {} dialect, {why}", rules.dialect.name),
        )
    }
}

/// How the dialect writes, if it can with these properties.
fn output_of(table: &NamedColumns) -> Result<&'static property::Output> {
    let (dialect, options) = (table.rules.dialect, &table.options);
    let ends_in_line_break = options.record_end.as_ref().is_none_or(|end| end == b"\r\n" || end == b"\r");
    let why = match &dialect.output {
        None => &format!("the {} dialect is read only. Set decant.dialect to bcp or csv", dialect.name),
        Some(output) if output.recipient != Recipient::LineReader => return Ok(output),
        Some(_) if !options.charset.is_utf8() => {
            "SQL Server's PolyBase reads only UTF-8. Remove serialization.encoding"
        }
        Some(_) if !ends_in_line_break => "PolyBase reads only records that end in a line break. Remove line.delim",
        Some(output) => return Ok(output),
    };
    Err(Error::usage(format!("this table cannot be written: {why}")))
}
