//! Whole lines, for another SerDe to parse.

use super::counted;
use super::fields::FieldRules;
use super::layout::{Cuts, Edge, Explanation, Format, Heading, Layout, Sorted};
use super::problems::{Problem, Problems};
use super::rows::Rows;
use crate::batch::Sink;
use crate::charset::{Charset, UTF8_BOM};
use crate::error::{Result, shown};
use crate::text::{Block, Excerpt, Framing, Index, Record, Refusal, TextOptions};
use std::sync::Arc;

pub struct Lines {
    options: Arc<TextOptions>,
}

impl Lines {
    pub fn new(options: Arc<TextOptions>) -> Self {
        Self { options }
    }
}

impl Format for Lines {
    fn lay_out(self: Arc<Self>, head: Excerpt, _: &Charset) -> Result<Option<Box<dyn Layout>>> {
        let framing = counted::framing(&self.options, self.options.line_syntax(), head)?;
        Ok(framing.map(|framing| Box::new(LineLayout(framing)) as _))
    }

    fn cuts(&self) -> Cuts {
        Cuts::Anywhere
    }

    fn rules(&self) -> Option<&FieldRules> {
        None
    }

    fn has_headings(&self) -> bool {
        false
    }

    fn quote(&self) -> Option<&[u8]> {
        None
    }
}

struct LineLayout(Framing);

impl Layout for LineLayout {
    fn framing(&self) -> &Framing {
        &self.0
    }

    fn heading(&self) -> Option<Heading> {
        None
    }

    fn sort(&mut self, text: &[u8], index: &mut Index, sorted: &mut Sorted) -> std::result::Result<(), Refusal> {
        let is_valid = simdutf8::basic::from_utf8(text).is_ok();
        for number in 0..index.records.len() {
            let record = index.records[number];
            let line = &text[index.span(record)];
            if !is_valid && std::str::from_utf8(line).is_err() {
                sorted.problems.add(number, Problem::Encoding);
            }
            sorted.rows.push(if line.starts_with(UTF8_BOM) {
                index.without_prefix(record, UTF8_BOM.len())
            } else {
                record
            });
        }
        Ok(())
    }

    fn fill(&self, rows: Rows, _: usize, mut sink: Sink, problems: &mut Problems) {
        for (row, &record) in rows.records.iter().enumerate() {
            sink.lane.put(row, sink.store.bytes(rows.block.text_of(record)));
        }
        for (row, _) in problems.iter() {
            let mended = String::from_utf8_lossy(rows.block.text_of(rows.records[row]));
            sink.lane.put(row, sink.store.bytes(mended.as_bytes()));
        }
    }

    fn check(&self, _: Rows, _: usize, _: &mut Problems) {}

    fn explain(&self, block: Block, record: Record, _: &Problem, _: Edge, charset: &Charset) -> Explanation {
        Explanation {
            column: None,
            cell: None,
            cause: format!("in {}, {}", shown(block.text_of(record)), charset.explain_invalid()),
        }
    }
}
