//! Whole lines, for another SerDe to parse.

use super::counted;
use super::fields::FieldRules;
use super::layout::{Explanation, Layout, Picked};
use super::problems::{Problem, Problems};
use super::rows::Rows;
use super::seam::{Cuts, Format, MemberBytes, OpenMember, RowSink};
use crate::batch::{Lanes, Sink};
use crate::charset::{Charset, UTF8_BOM};
use crate::error::{Error, Result};
use crate::property::Properties;
use crate::record::{Block, Framing, Index, Record, RecordOptions, Refusal};
use std::sync::Arc;

pub struct Lines {
    options: Arc<RecordOptions>,
}

impl Lines {
    pub fn new(options: Arc<RecordOptions>) -> Self {
        Self { options }
    }
}

impl Format for Lines {
    fn open(self: Arc<Self>, bytes: MemberBytes) -> Result<OpenMember> {
        bytes.open_as_text(&self.options, |head, charset| {
            let framing = counted::framing(&self.options, self.options.line_syntax(), head)?;
            Ok(framing.map(|framing| Box::new(LineLayout { framing, charset: charset.clone() }) as _))
        })
    }

    fn writer(self: Arc<Self>, _: &Properties, _: &Lanes) -> Result<Box<dyn RowSink>> {
        Err(Error::usage("a table of lines is written by its own SerDe"))
    }

    fn cuts(&self) -> Cuts {
        Cuts::Anywhere
    }

    fn rules(&self) -> Option<&FieldRules> {
        None
    }

    fn charset(&self) -> Option<&Charset> {
        Some(&self.options.charset)
    }
}

struct LineLayout {
    framing: Framing,
    charset: Charset,
}

impl Layout for LineLayout {
    fn framing(&self) -> &Framing {
        &self.framing
    }

    fn pick_rows(&mut self, text: &[u8], index: &mut Index, picked: &mut Picked) -> std::result::Result<(), Refusal> {
        let is_valid = simdutf8::basic::from_utf8(text).is_ok();
        for number in 0..index.records.len() {
            let record = index.records[number];
            let line = &text[index.span(record)];
            if !is_valid && std::str::from_utf8(line).is_err() {
                picked.problems.add(number, Problem::Encoding);
            }
            picked.rows.push(if line.starts_with(UTF8_BOM) {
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

    fn starts_like_row(&self, _: Block, _: Record) -> bool {
        true
    }

    fn explain(&self, block: Block, record: Record, _: &Problem) -> Explanation {
        self.charset.invalid(block.text_of(record)).into()
    }
}
