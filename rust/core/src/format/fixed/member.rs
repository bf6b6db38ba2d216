//! The fixed-width format as `scan` sees it.

use super::options::{Fault, Fixed};
use crate::batch::Sink;
use crate::charset::{Charset, UTF8_BOM};
use crate::error::{Error, Result, shown};
use crate::format::counted;
use crate::format::fields::{FieldRules, Source, check, fill};
use crate::format::layout::{Cuts, Edge, Explanation, Format, Heading, Layout, Sorted};
use crate::format::problems::{Problem, Problems};
use crate::format::rows::Rows;
use crate::property::catalog::Promise;
use crate::text::{Block, Excerpt, Framing, Index, Record, RecordLength, Refusal};
use crate::values::is_blank;
use std::ops::Range;
use std::sync::Arc;

impl Format for Fixed {
    fn lay_out(self: Arc<Self>, head: Excerpt, charset: &Charset) -> Result<Option<Box<dyn Layout>>> {
        if let Some(length) = &self.syntax.record_length {
            refuse_line_ends(length, head)?;
        }
        let Some(framing) = counted::framing(&self.text, self.syntax.clone(), head)? else { return Ok(None) };
        let rival = self.rival_ruler.as_ref().filter(|_| !charset.is_wide());
        let full_bytes = rival.map(|ruler| self.full_length(ruler, &head.bytes[framing.data_start..]));
        Ok(Some(Box::new(FixedLayout { offsets: vec![0; self.edges.len()], full_bytes, table: self, framing })))
    }

    fn cuts(&self) -> Cuts {
        if self.syntax.record_length.is_some() { Cuts::FromStart } else { Cuts::Anywhere }
    }

    fn rules(&self) -> Option<&FieldRules> {
        Some(&self.rules)
    }

    fn has_headings(&self) -> bool {
        false
    }

    fn quote(&self) -> Option<&[u8]> {
        None
    }
}

/// `001⏎002⏎003⏎` is four records of 3, each more shifted than the last. Look-alikes: a record length that takes in the
/// line end, and one line end after the last record.
fn refuse_line_ends(length: &RecordLength, head: Excerpt) -> Result<()> {
    let after_line = |text: &'_ [u8]| {
        let end = length.end(text).offset;
        [&b"\r\n"[..], b"\n"]
            .into_iter()
            .find(|line_end| text[end..].starts_with(line_end))
            .map(|found| end + found.len())
    };
    if after_line(head.bytes).and_then(|second| after_line(&head.bytes[second..])).is_some() {
        return Err(Error::data("a line end follows each record. Remove decant.record.length"));
    }
    Ok(())
}

struct FixedLayout {
    table: Arc<Fixed>,
    framing: Framing,
    /// Of the edges in the current record.
    offsets: Vec<usize>,
    /// How many bytes a full line would have if the sender counted bytes. `None` if that is ruled out.
    full_bytes: Option<usize>,
}

/// The stretch without the spaces that pad it. They are counted eight at a time, since a loop over padding of
/// uneven length would end where the processor cannot foresee.
#[inline(always)]
fn unpadded(text: &[u8], Range { mut start, mut end }: Range<usize>, keeps_leading_spaces: bool) -> Range<usize> {
    let spaces_at_top = |word: u64| (word ^ u64::from_ne_bytes([b' '; 8])).leading_zeros() as usize / 8;
    if let Some(&last) = text[..end].last_chunk() {
        end -= spaces_at_top(u64::from_le_bytes(last)).min(end - start);
    }
    while end > start && text[end - 1] == b' ' {
        end -= 1;
    }
    if !keeps_leading_spaces && end > start && text[start] == b' ' {
        if let Some(&first) = text[start..].first_chunk() {
            start += spaces_at_top(u64::from_be_bytes(first));
        }
        start += text[start..end].iter().take_while(|&&byte| byte == b' ').count();
    }
    start..end
}

impl FixedLayout {
    /// The index has a record's stretches as its odd fields.
    fn source_of(&self, column: usize) -> Source {
        Source::Field(2 * self.table.fields.partition_point(|field| field.column < column) + 1)
    }

    /// For the record that was measured last.
    fn check_all_fields(&self, record: &[u8]) -> Result<()> {
        let rest = &record[self.offsets[self.offsets.len() - 1]..];
        if is_blank(rest) {
            return Ok(());
        }
        let what = || format!("no column takes {} at a record's end", shown(rest));
        self.table.text.promises.broken(Promise::AllFields, what)
    }

    fn explain_shape(&self, line: &[u8]) -> String {
        let record = shown(line);
        let cure = "Check decant.fields and decant.fields.unit";
        match self.table.measure(line, &mut self.offsets.clone()) {
            Some(Fault::SplitCharacter(edge)) => {
                format!("in {record}, a field ends inside a character, after byte {edge}. {cure}")
            }
            Some(Fault::Short(length)) => format!(
                "the record {record} ends after {length} of {} positions. {cure}. Pick one kind of record with \
                 decant.records, or set decant.ragged to true to take short ones as they are",
                self.table.length()
            ),
            None => unreachable!("only a record with a fault has the wrong shape"),
        }
    }
}

fn wrong_length(record: &[u8]) -> Error {
    Error::data(format!(
        "the record {} does not have the length that decant.record.length gives. The file may be cut short. If its \
         records end in line breaks, remove that property; if the sender counts bytes, set decant.fields.unit to bytes",
        shown(record)
    ))
}

fn padded_by_bytes(line: &[u8]) -> Error {
    Error::data(format!(
        "the record {} fits the fields in bytes, but not in characters. Set decant.fields.unit to the one that the \
         sender counts: bytes or characters",
        shown(line)
    ))
}

impl Layout for FixedLayout {
    fn framing(&self) -> &Framing {
        &self.framing
    }

    fn heading(&self) -> Option<Heading> {
        None
    }

    fn sort(&mut self, text: &[u8], index: &mut Index, sorted: &mut Sorted) -> std::result::Result<(), Refusal> {
        let table = self.table.clone();
        let is_valid = simdutf8::basic::from_utf8(text).is_ok();
        let may_skip_counting = table.ruler.counts_ascii_as_one() && !table.syntax.forces_general_path;
        let watches_fields = table.text.promises.watches(Promise::AllFields);
        for number in 0..index.records.len() {
            let mut record = index.records[number];
            if text[index.span(record)].starts_with(UTF8_BOM) && table.syntax.record_length.is_none() {
                record = index.without_prefix(record, UTF8_BOM.len());
            }
            let span = index.span(record);
            let line = &text[span.clone()];
            if record.is_malformed {
                return Err(Refusal::at(span.start, wrong_length(line)));
            }
            let fault = if may_skip_counting && line.is_ascii() {
                table.measure_plain(line.len(), &mut self.offsets)
            } else {
                let fault = table.measure(line, &mut self.offsets);
                if self.full_bytes.is_some_and(|full| table.fits_only_in_bytes(line, &self.offsets, full)) {
                    return Err(Refusal::at(span.start, padded_by_bytes(line)));
                }
                fault
            };
            if watches_fields {
                self.check_all_fields(line).map_err(|error| Refusal::at(span.start, error))?;
            }
            if is_blank(line) && (line.is_empty() || !table.keeps_empty_rows) {
                sorted.empty_rows += 1;
                continue;
            }
            if !is_valid && std::str::from_utf8(line).is_err() {
                sorted.problems.add(sorted.rows.len(), Problem::Encoding);
            } else if fault.is_some() {
                sorted.problems.add(sorted.rows.len(), Problem::Shape);
            }
            let stretches = table.fields.iter().map(|field| {
                let [start, end] = field.edges.map(|edge| span.start + self.offsets[edge]);
                unpadded(text, start..end, field.keeps_leading_spaces)
            });
            sorted.rows.push(index.with_stretches(record, stretches));
        }
        Ok(())
    }

    fn fill(&self, rows: Rows, column: usize, sink: Sink, problems: &mut Problems) {
        fill(self.table.rules.reader(&self.framing.syntax, column), self.source_of(column), rows, sink, problems);
    }

    fn check(&self, rows: Rows, column: usize, problems: &mut Problems) {
        check(self.table.rules.reader(&self.framing.syntax, column), self.source_of(column), rows, problems);
    }

    fn explain(&self, block: Block, record: Record, problem: &Problem, edge: Edge, charset: &Charset) -> Explanation {
        let line = block.text_of(record);
        let mut column = None;
        let mut cause = match problem {
            Problem::Encoding => format!("in {}, {}", shown(line), charset.explain_invalid()),
            Problem::Shape => self.explain_shape(line),
            Problem::Value { column: number, flaw } => {
                column = Some(*number);
                let text = self.source_of(*number).text(block, record).unwrap_or_default();
                let kind = &self.table.rules.columns[*number].kind;
                flaw.explain(kind, text) + ". If it is not the whole value, check decant.fields"
            }
        };
        cause += match edge {
            Edge::First => ". If this first row is a header, set skip.header.line.count",
            Edge::Last => ". If this last row is a footer that every member has, set decant.trailer to match it",
            Edge::Inner => "",
        };
        Explanation { column, cell: None, cause }
    }
}
