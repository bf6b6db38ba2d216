//! Reads fixed-width records that have packed or binary fields. Decoding would ruin those, so the records stay as they
//! are stored, and each text field is decoded by itself.

use super::guards::{check_all_fields, is_all_nuls, nul_record, refuse_line_ends, wrong_length};
use super::numbers;
use super::options::{Fixed, FixedField};
use crate::batch::{Cell, NARROW_DECIMAL_DIGITS, Overflow, Sink, Store};
use crate::charset::Decoder;
use crate::check::Breach;
use crate::check::list::{BAD_PACKED, INVALID_BYTES};
use crate::format::counted;
use crate::format::fields::FieldReader;
use crate::format::layout::{Explanation, Layout, Picked};
use crate::format::problems::{Problem, Problems};
use crate::format::rows::Rows;
use crate::format::seam::LaidOut;
use crate::property::catalog::{Promise, Usage};
use crate::record::{Block, Excerpt, Framing, Index, Record, Refusal};
use crate::schema::Type;
use crate::values::{Flaw, is_blank, trim_spaces};
use std::borrow::Cow;
use std::cell::RefCell;
use std::sync::Arc;

/// It is in no valid text, so what the JVM fails to decode is a bad value.
const UNDECODABLE: &[u8] = b"\xff";

pub fn lay_out(table: &Arc<Fixed>, head: Excerpt) -> LaidOut {
    refuse_line_ends(table, head)?;
    let Some(framing) = counted::framing(&table.options, table.notation.0.clone(), head)? else { return Ok(None) };
    let decoder = Decoder::new(&table.options.charset)?.into();
    Ok(Some(Box::new(ByteLayout { table: table.clone(), framing, decoder })))
}

struct ByteLayout {
    table: Arc<Fixed>,
    framing: Framing,
    decoder: RefCell<Decoder>,
}

impl ByteLayout {
    fn decode<'o>(&self, bytes: &[u8], out: &'o mut Vec<u8>) -> &'o [u8] {
        self.decoder.borrow_mut().decode_whole(&self.table.options.charset, bytes, out).unwrap_or(UNDECODABLE)
    }

    /// Any bytes are a binary number, so only the other fields can be blank.
    fn is_blank(&self, field: &FixedField, record: &[u8], buffer: &mut Vec<u8>) -> bool {
        let bytes = &record[field.units.clone()];
        field.usage != Usage::Binary && (is_all_nuls(bytes) || is_blank(self.decode(bytes, buffer)))
    }

    fn values(&self, column: usize) -> Values<'_> {
        let reader = self.table.reader(column);
        let field = &self.table.fields[self.table.place_of(column)];
        Values { layout: self, field, reader, direct: Direct::of(&reader, &self.table), buffer: Vec::new() }
    }
}

/// Reads one column.
struct Values<'a> {
    layout: &'a ByteLayout,
    field: &'a FixedField,
    reader: FieldReader<'a>,
    direct: Option<Direct>,
    buffer: Vec<u8>,
}

/// The fast path, for a column whose cell is the stored number times a factor.
struct Direct {
    factor: i64,
    most: i64,
}

impl Direct {
    fn of(reader: &FieldReader, table: &Fixed) -> Option<Self> {
        let own = reader.column.parser.column;
        let null_could_be_number =
            table.rules.spelling.null.iter().any(u8::is_ascii_digit) || !own.null_values.is_empty();
        match *reader.column.kind {
            _ if null_could_be_number || table.options.forces_general_path => None,
            Type::Decimal { precision: precision @ ..=NARROW_DECIMAL_DIGITS, scale } => {
                let factor = 10i64.pow(scale.checked_sub(own.implied_decimals.unwrap_or(0))?.into());
                Some(Self { factor, most: (10i64.pow(precision.into()) - 1) / factor })
            }
            ref kind => Some(Self { factor: 1, most: kind.integer_range()?.1 }),
        }
    }
}

impl Values<'_> {
    fn read(&mut self, record: &[u8], store: &mut Store) -> Result<Cell, Flaw> {
        if let Some(Direct { factor, most }) = self.direct.as_ref().filter(|_| self.field.usage != Usage::Text)
            && let Some(number) = numbers::read(self.field.usage, &record[self.field.units.clone()])
            && number.unsigned_abs() <= *most as u128
        {
            return Ok(Some([number as i64 * factor, 0]));
        }
        let reader = self.reader;
        self.text(record)?.map_or(Ok(None), |text| reader.read(text, store, &mut Vec::new()))
    }

    /// The field as a text record would have it. `None` for a number that was never filled in.
    fn text(&mut self, record: &[u8]) -> Result<Option<&[u8]>, Flaw> {
        let Self { layout, field, buffer, .. } = self;
        let bytes = &record[field.units.clone()];
        if field.usage == Usage::Text {
            let text = if is_all_nuls(bytes) { &[] } else { layout.decode(bytes, buffer) };
            let start =
                if field.keeps_leading_spaces { text.iter().take_while(|&&byte| byte == b' ').count() } else { 0 };
            let text = match trim_spaces(text) {
                inner @ [_, ..] if start > 0 => &text[..start + inner.len()],
                inner => inner,
            };
            std::str::from_utf8(text)
                .map_err(|_| Flaw::Other(&INVALID_BYTES, "it is no text in the table's charset"))?;
            return Ok(Some(text));
        }
        match numbers::read(field.usage, bytes) {
            Some(number) => *buffer = number.to_string().into(),
            None if layout.is_blank(field, record, buffer) => return Ok(None),
            None => return Err(Flaw::Other(&BAD_PACKED, "a digit or its sign is wrong")),
        }
        Ok(Some(buffer))
    }

    fn try_read(&mut self, record: &[u8]) -> Result<Cell, Flaw> {
        self.read(record, &mut Store { text: &[], overflow: &mut Overflow::default() })
    }

    fn explain(&mut self, record: &[u8], flaw: &Flaw) -> Breach {
        let reader = self.reader;
        let in_hexadecimal: String =
            record[self.field.units.clone()].iter().map(|byte| format!("{byte:02X}")).collect();
        match self.text(record) {
            Ok(Some(text)) => reader.explain(text, flaw),
            _ => reader.explain(format!("0x{in_hexadecimal}").as_bytes(), flaw),
        }
    }
}

impl Layout for ByteLayout {
    fn framing(&self) -> &Framing {
        &self.framing
    }

    fn pick_rows(&mut self, text: &[u8], index: &mut Index, picked: &mut Picked) -> Result<(), Refusal> {
        let Fixed { fields, options, keeps_empty_rows, .. } = &*self.table;
        let block = Block { text, index };
        let may_be_all_zeros = fields.iter().all(|field| field.usage == Usage::Binary);
        let buffer = &mut Vec::new();
        for &record in &index.records {
            let bytes = block.text_of(record);
            if record.is_malformed {
                return Err(Refusal::of(block, record, wrong_length(&self.text_of(block, record), false, false)));
            }
            if options.promises.watches(Promise::AllFields) {
                let rest = self.decode(&bytes[self.table.length()..], buffer);
                check_all_fields(&self.table, rest).map_err(|error| Refusal::of(block, record, error))?;
            }
            if is_all_nuls(bytes) && !may_be_all_zeros {
                picked.push(record, Some(Problem::Shape));
            } else if !keeps_empty_rows && fields.iter().all(|field| self.is_blank(field, bytes, buffer)) {
                picked.empty_rows += 1;
            } else {
                picked.push(record, None);
            }
        }
        Ok(())
    }

    fn fill(&self, rows: Rows, column: usize, mut sink: Sink, problems: &mut Problems) {
        let mut values = self.values(column);
        for (row, &record) in rows.records.iter().enumerate() {
            let cell = values.read(rows.block.text_of(record), &mut sink.store).unwrap_or_else(|flaw| {
                problems.add(row, Problem::Value { column, flaw });
                None
            });
            sink.lane.put(row, cell);
        }
    }

    fn check(&self, rows: Rows, column: usize, problems: &mut Problems) {
        let mut values = self.values(column);
        let mut overflow = Overflow::default();
        for (row, &record) in rows.records.iter().enumerate() {
            overflow.clear();
            if let Err(flaw) =
                values.read(rows.block.text_of(record), &mut Store { text: &[], overflow: &mut overflow })
            {
                problems.add(row, Problem::Value { column, flaw });
            }
        }
    }

    /// All of it as text, since a header or a trailer has no binary fields.
    fn text_of<'t>(&self, block: Block<'t>, record: Record) -> Cow<'t, [u8]> {
        self.decode(block.text_of(record), &mut Vec::new()).to_vec().into()
    }

    fn starts_like_row(&self, block: Block, record: Record) -> bool {
        let is_good = |column| matches!(self.values(column).try_read(block.text_of(record)), Ok(Some(_)));
        self.table.first_typed_column().is_some_and(is_good)
    }

    fn explain(&self, block: Block, record: Record, problem: &Problem) -> Explanation {
        let Problem::Value { column, flaw } = problem else { return nul_record().into() };
        let breach = self.values(*column).explain(block.text_of(record), flaw);
        Explanation { breach, column: Some(*column), field: None }
    }
}
