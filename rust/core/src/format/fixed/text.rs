//! Reads fixed-width records that are all text.

use super::guards::{check_all_fields, is_all_nuls, nul_record, refuse_line_ends, wrong_length};
use super::options::{Fault, Fixed, FixedField};
use crate::batch::Sink;
use crate::charset::{Charset, UTF8_BOM};
use crate::check::Breach;
use crate::check::cures::{COUNT_BYTES, COUNT_CHARACTERS, PAD_RECORDS};
use crate::check::list::{PADDED_BY_BYTES, SHORT_RECORD, SPLIT_CHARACTER};
use crate::error::shown;
use crate::format::counted;
use crate::format::fields::{Slot, check, fill, is_typed};
use crate::format::layout::{Explanation, Layout, Picked};
use crate::format::problems::{Problem, Problems};
use crate::format::rows::Rows;
use crate::format::seam::LaidOut;
use crate::property::catalog::Promise;
use crate::record::{Block, Excerpt, Framing, Index, Record, Refusal};
use crate::values::is_blank;
use std::ops::Range;
use std::sync::Arc;

pub fn lay_out(table: &Arc<Fixed>, head: Excerpt, charset: &Charset) -> LaidOut {
    refuse_line_ends(table, head)?;
    let Some(framing) = counted::framing(&table.options, table.notation.0.clone(), head)? else { return Ok(None) };
    let rival = table.rival_ruler.as_ref().filter(|_| !charset.is_wide());
    Ok(Some(Box::new(TextLayout {
        full_bytes: rival.map(|ruler| table.full_length(ruler, &head.bytes[framing.data_start..])),
        offsets: vec![0; table.edges.len()],
        table: table.clone(),
        charset: charset.clone(),
        has_line_ends: memchr::memchr(b'\n', head.bytes).is_some(),
        has_wide_characters: false,
        framing,
    })))
}

struct TextLayout {
    table: Arc<Fixed>,
    framing: Framing,
    charset: Charset,
    /// These two tell why a last record is short.
    has_line_ends: bool,
    has_wide_characters: bool,
    /// Of the edges in the current record.
    offsets: Vec<usize>,
    /// How many bytes a full line would have if the sender counted bytes. `None` if that is ruled out.
    full_bytes: Option<usize>,
}

/// The stretch without the spaces that pad it, and none of it if it is all NULs. Spaces are counted eight at a time,
/// since a loop over padding of uneven length would end where the processor cannot foresee.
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
    if end > start && text[start] == 0 && is_all_nuls(&text[start..end]) { start..start } else { start..end }
}

impl TextLayout {
    /// The index has a record's stretches as its odd fields.
    fn slot_of(&self, column: usize) -> Slot {
        Slot::Field(2 * self.table.place_of(column) + 1)
    }

    fn explain_shape(&self, block: Block, record: Record) -> Breach {
        let line = block.text_of(record);
        match self.table.measure(line, &mut self.offsets.clone()) {
            _ if is_all_nuls(line) => nul_record(),
            Some(Fault::SplitCharacter(edge)) => {
                let cause = format!("in {}, a field ends inside a character, after byte {edge}", shown(line));
                Breach::new(&SPLIT_CHARACTER, cause).offer(&COUNT_CHARACTERS)
            }
            Some(Fault::Short(length)) => {
                let cause =
                    format!("the record {} ends after {length} of {} positions", shown(line), self.table.length());
                let breach = Breach::new(&SHORT_RECORD, cause);
                let is_cut = |field: &&FixedField| field.units.start < length && length < field.units.end;
                match self
                    .table
                    .fields
                    .iter()
                    .filter(is_cut)
                    .find(|field| is_typed(&self.table.rules.columns[field.column].kind))
                {
                    Some(_) => breach.remark("It ends inside a value, of which decant.ragged would take only a part."),
                    None => breach.offer(&PAD_RECORDS),
                }
            }
            None => unreachable!("only a record with a fault has the wrong shape"),
        }
    }
}

fn padded_by_bytes(line: &[u8]) -> Breach {
    let cause = format!("the record {} fits the fields in bytes, but not in characters", shown(line));
    Breach::new(&PADDED_BY_BYTES, cause).offer(&COUNT_BYTES).offer(&COUNT_CHARACTERS)
}

impl Layout for TextLayout {
    fn framing(&self) -> &Framing {
        &self.framing
    }

    fn pick_rows(&mut self, text: &[u8], index: &mut Index, picked: &mut Picked) -> Result<(), Refusal> {
        let table = self.table.clone();
        let is_valid = simdutf8::basic::from_utf8(text).is_ok();
        let may_skip_counting = table.ruler.counts_ascii_as_one() && !table.notation.0.forces_general_path;
        let watches_fields = table.options.promises.watches(Promise::AllFields);
        for number in 0..index.records.len() {
            let mut record = index.records[number];
            if text[index.span(record)].starts_with(UTF8_BOM) && table.notation.0.record_length.is_none() {
                record = index.without_prefix(record, UTF8_BOM.len());
            }
            let span = index.span(record);
            let line = &text[span.clone()];
            let refusal = |error| Refusal { offset: span.start, error };
            if record.is_malformed {
                let breach = wrong_length(line, self.has_line_ends, self.has_wide_characters || !line.is_ascii());
                return Err(refusal(breach.into()));
            }
            let fault = if may_skip_counting && line.is_ascii() {
                table.measure_plain(line.len(), &mut self.offsets)
            } else {
                self.has_wide_characters |= !self.charset.is_single_byte() && !line.is_ascii();
                let fault = table.measure(line, &mut self.offsets);
                if self.full_bytes.is_some_and(|full| table.fits_only_in_bytes(line, &self.offsets, full)) {
                    return Err(refusal(padded_by_bytes(line).into()));
                }
                fault
            };
            if watches_fields {
                check_all_fields(&table, &line[self.offsets[self.offsets.len() - 1]..]).map_err(refusal)?;
            }
            if is_blank(line) && (line.is_empty() || !table.keeps_empty_rows) {
                picked.empty_rows += 1;
                continue;
            }
            if !is_valid && std::str::from_utf8(line).is_err() {
                picked.problems.add(picked.rows.len(), Problem::Encoding);
            } else if fault.is_some() || is_all_nuls(line) {
                picked.problems.add(picked.rows.len(), Problem::Shape);
            }
            let stretches = table.fields.iter().map(|field| {
                let [start, end] = field.edges.map(|edge| span.start + self.offsets[edge]);
                unpadded(text, start..end, field.keeps_leading_spaces)
            });
            picked.rows.push(index.with_stretches(record, stretches));
        }
        Ok(())
    }

    fn fill(&self, rows: Rows, column: usize, sink: Sink, problems: &mut Problems) {
        fill(self.table.reader(column), self.slot_of(column), rows, sink, problems);
    }

    fn check(&self, rows: Rows, column: usize, problems: &mut Problems) {
        check(self.table.reader(column), self.slot_of(column), rows, problems);
    }

    /// The record has not been cut into its fields.
    fn is_surely_row(&self, block: Block, record: Record) -> bool {
        let (table, line, mut offsets) = (&self.table, block.text_of(record), self.offsets.clone());
        let is_whole = table.measure(line, &mut offsets).is_none();
        let is_good = |column| {
            let [start, end] = table.fields[table.place_of(column)].edges.map(|edge| offsets[edge]);
            matches!(table.reader(column).try_read(&line[unpadded(line, start..end, false)]), Ok(Some(_)))
        };
        is_whole && table.first_typed_column().is_some_and(is_good)
    }

    fn starts_like_row(&self, block: Block, record: Record) -> bool {
        self.table.first_typed_column().is_some_and(|column| {
            let text = self.slot_of(column).text(block, record).unwrap_or_default();
            matches!(self.table.reader(column).try_read(text), Ok(Some(_)))
        })
    }

    fn explain(&self, block: Block, record: Record, problem: &Problem) -> Explanation {
        match problem {
            Problem::Encoding => self.charset.invalid(block.text_of(record)).into(),
            Problem::Shape => self.explain_shape(block, record).into(),
            Problem::Value { column, flaw } => {
                let text = self.slot_of(*column).text(block, record).unwrap_or_default();
                let breach = self.table.reader(*column).explain(text, flaw);
                let breach = breach.remark("If it is not the whole value, check decant.fields.");
                Explanation { breach, column: Some(*column), field: None }
            }
        }
    }
}
