//! Says why a row is bad, with the likeliest cure first.
//!
//! The order matters, because a wrong cure can work: `decant.ragged` makes a row of a trailer, and a footer count drops
//! the rows that a stray quote has swallowed.

use super::record_guards::{Fault, Guards};
use crate::charset::Charset;
use crate::error::shown;
use crate::format::layout::{Edge, Explanation};
use crate::format::problems::Problem;
use crate::text::{Block, Record};

/// What the head tells about the rows below it.
pub struct Above {
    pub has_header: bool,
    /// The records before the first data record.
    pub records: usize,
    pub ends_in_crlf: bool,
}

pub struct BadRow<'a> {
    pub guards: Guards<'a>,
    pub above: &'a Above,
    pub block: Block<'a>,
    pub record: Record,
    pub edge: Edge,
}

impl BadRow<'_> {
    pub fn explain(&self, problem: &Problem, charset: &Charset) -> Explanation {
        let Guards { table, syntax, mapping, .. } = self.guards;
        match problem {
            Problem::Encoding => {
                let field = self.block.fields(self.record).position(|field| std::str::from_utf8(field).is_err());
                self.about_field(field.unwrap_or(0), |value| format!("in {value}, {}", charset.explain_invalid()))
            }
            Problem::Shape => self.explain_fault(self.guards.fault(self.block, self.record).unwrap_or(Fault::Width)),
            Problem::Value { column, flaw } => {
                let field = mapping.sources[*column].and_then(|source| source.text(self.block, self.record));
                let mut cause =
                    flaw.explain(&table.rules.columns[*column].kind, &syntax.text_of(field.unwrap_or_default()));
                for other_cure in self.own_record_end().into_iter().chain(self.no_row()) {
                    cause = format!("{cause}. {other_cure}");
                }
                Explanation { column: Some(*column), cell: self.cell(mapping.field_of(*column)), cause }
            }
        }
    }

    fn cell(&self, field: Option<usize>) -> Option<usize> {
        field.filter(|_| self.guards.table.rules.are_cells)
    }

    fn about_field(&self, field: usize, cause: impl FnOnce(String) -> String) -> Explanation {
        let Guards { table, syntax, .. } = self.guards;
        let text = self.block.field(self.record, field);
        // A cell's quotes are our own.
        let text = if table.rules.are_cells { syntax.text_of(text) } else { text.into() };
        Explanation {
            column: self.guards.mapping.column_of(field),
            cell: self.cell(Some(field)),
            cause: cause(shown(text)),
        }
    }

    fn explain_fault(&self, fault: Fault) -> Explanation {
        let (field, what) = match fault {
            Fault::Width if self.guards.table.rules.are_cells => {
                let is_filled = |&field: &usize| !self.block.field(self.record, field).is_empty();
                let field = (self.guards.mapping.spare_from..self.record.fields as usize).find(is_filled);
                let what = if self.block.field(self.record, 0).is_empty() {
                    "stands to the right of the table, which starts in column A. Add a column in front for each that \
                     the sheet leaves empty, or give the sheet a header"
                } else {
                    "stands to the right of the table. Add a column for it, or set decant.ragged to true to ignore such cells"
                };
                (field.unwrap_or(0), what)
            }
            Fault::Width => return Explanation { column: None, cell: None, cause: self.explain_width() },
            Fault::EarlyRowCount => {
                let cause = "more text follows sqlcmd's count of rows. Export one result, or cover both with skip.footer.line.count";
                return Explanation { column: None, cell: None, cause: cause.into() };
            }
            Fault::EarlyEndMark => {
                (0, "ends PostgreSQL's data, but more text follows. Give each dump a file of its own")
            }
            Fault::WrongQuotes(field) => (
                field,
                "has text after its closing quote, or a stray quote. Set quoteChar to '' if the file has no quoting, \
                 escapeChar if it escapes quotes, or decant.trim to true if spaces follow them",
            ),
            Fault::PaddedQuotes(field) => (
                field,
                "has spaces before its quotes. Set decant.trim to true to ignore them, or quoteChar to '' if the quotes are data",
            ),
            Fault::NeedlessQuotes(field) => (
                field,
                "has quotes that it does not need, and PolyBase writes none by default. Set quoteChar to '' if they are \
                 data, or to '\"' if the file format has that STRING_DELIMITER",
            ),
            Fault::LetterEscape(field) => (
                field,
                "has an escape before n, r, t or 0, which would be read as that letter. If it stands for a control \
                 character, set decant.dialect to the exporter's; if the escape is data, unset escapeChar",
            ),
        };
        self.about_field(field, |value| format!("{value} {what}"))
    }

    fn explain_width(&self) -> String {
        let mapping = self.guards.mapping;
        let found = self.record.fields as usize;
        let expected = if found == mapping.width { mapping.spare_from } else { mapping.width };
        let separator = match self.guards.syntax.separator() {
            [] => "no separator".into(),
            separator => format!("the separator {}", shown(separator)),
        };
        let general = match found > expected {
            true if found + 1 >= 2 * expected && expected > 1 => {
                "If it is several records, set line.delim. Otherwise check field.delim, or set decant.ragged to true to cut long records"
            }
            true => {
                "A value may hold the separator without quotes. Check field.delim, or set decant.ragged to true to cut long records"
            }
            false => "Check field.delim, or set decant.ragged to true to pad short records",
        };
        let causes = [self.escape(), self.quotes(), self.line_break().or(self.own_record_end())];
        let mut cures: Vec<_> = causes.into_iter().flatten().collect();
        if cures.is_empty() {
            cures.extend(self.no_row());
            cures.push(general.into());
        } else if self.edge == Edge::Last {
            cures.extend(self.no_row());
        }
        let plural = if found == 1 { "" } else { "s" };
        format!(
            "the record {} has {found} field{plural} with {separator}, not {expected}. {}",
            shown(self.text()),
            cures.join(". ")
        )
    }

    fn text(&self) -> &[u8] {
        self.block.text_of(self.record)
    }

    /// `a\,b` or `a\` at a line's end.
    fn escape(&self) -> Option<String> {
        let has_escaped_delimiter = self.block.fields(self.record).any(|field| field.ends_with(b"\\"));
        (has_escaped_delimiter && self.guards.syntax.escape().is_none())
            .then(|| "If a backslash protects separators and line breaks, set escapeChar to it".into())
    }

    /// `1, "a,b"`, or quotes that have joined lines or fields.
    fn quotes(&self) -> Option<String> {
        let syntax = self.guards.syntax;
        let is_padded = |field: &[u8]| field.starts_with(b" ") && syntax.is_quoted(field.trim_ascii_start());
        if !syntax.pads_quotes && self.block.fields(self.record).any(is_padded) {
            return Some("If spaces stand before its quotes, set decant.trim to true".into());
        }
        let is_quoted =
            self.block.fields(self.record).any(|field| syntax.is_quoted(field) && syntax.find_end(field).is_some());
        is_quoted.then(|| "A stray quote may have joined lines. If the file has no quoting, set quoteChar to ''".into())
    }

    /// A lone LF or CR inside a value, in a file whose records end in CRLF.
    fn line_break(&self) -> Option<String> {
        let after = &self.block.text[self.block.index.span(self.record).end..];
        (self.above.ends_in_crlf && self.guards.syntax.end().is_none() && self.guards.syntax.end_length(after) == 1)
            .then(|| "If a line break stands in a value without quotes, and only CRLF ends a record, set line.delim to \\r\\n".into())
    }

    /// `1,2&|` has the marks of a longer record end.
    fn own_record_end(&self) -> Option<String> {
        let separator = self.guards.syntax.separator();
        let marks = self.text().iter().rev().take_while(|byte| b"|~^&#@".contains(byte));
        let has_own_mark = marks.into_iter().any(|mark| !separator.contains(mark));
        (has_own_mark && self.guards.syntax.end().is_none())
            .then(|| "If each record ends in those marks, set line.delim to them and the line break".into())
    }

    /// What else the first or the last row might be.
    fn no_row(&self) -> Option<String> {
        let count = self.above.records + 1;
        match self.edge {
            Edge::First if self.above.has_header => Some(format!(
                "If this first row holds units or more of the header, set skip.header.line.count to {count}"
            )),
            Edge::First => Some("If this first row is a header or a title, set skip.header.line.count".into()),
            Edge::Last if self.quotes().is_none() => {
                Some("If this last row is a footer that every member has, set decant.trailer to match it, or skip.footer.line.count".into())
            }
            _ => None,
        }
    }
}
