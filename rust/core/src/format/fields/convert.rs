//! Fills or checks one column of a batch. Each type gets a tight loop of its own, which leaves whatever is unusual to
//! the general path of its notation.

use super::notation::{FieldReader, QuickText, QuickValues, Wrap};
use super::rules::is_typed;
use super::slot::Slot;
use crate::batch::{Cell, NARROW_DECIMAL_DIGITS, Overflow, Sink, Store, span};
use crate::format::problems::{Problem, Problems};
use crate::format::rows::Rows;
use crate::property::catalog::Promise;
use crate::schema::Type;
use crate::values::quick;

pub fn fill(reader: FieldReader, slot: Slot, rows: Rows, mut sink: Sink, problems: &mut Problems) {
    let mut column = Column::new(reader, slot, rows, &mut sink, problems);
    match (reader.column.kind, column.quick_mark()) {
        (Type::String, _) => column.text(usize::MAX),
        (Type::Varchar(most) | Type::Char(most), _) => column.text(*most),
        (Type::Boolean, Some(_)) => column.parse(|text, length| Some([quick::boolean(text, length)?])),
        (Type::Double, Some(mark)) => {
            column.parse(move |text, length| Some([quick::double(text, length, mark)?.to_bits() as i64]))
        }
        (Type::Float, Some(mark)) => {
            column.parse(move |text, length| Some([quick::float(text, length, mark)?.to_bits() as i64]))
        }
        (&Type::Decimal { precision: precision @ ..=NARROW_DECIMAL_DIGITS, scale }, Some(mark)) => {
            column
                .parse(move |text, length| Some([quick::decimal(text, length, mark, precision.into(), scale.into())?]));
        }
        (Type::Date, Some(_)) => column.parse(|text, length| Some([quick::date(text, length)?])),
        (Type::Timestamp, Some(_)) => column.parse(quick::timestamp),
        (kind @ (Type::TinyInt | Type::SmallInt | Type::Int | Type::BigInt), Some(_)) => {
            let (min, max) = kind.integer_range().unwrap_or_default();
            column.parse(move |text, length| {
                Some([quick::integer(text, length).filter(|value| (min..=max).contains(value))?])
            });
        }
        _ => column.all_in_general(),
    }
    // No string may carry bytes that are no text.
    for (row, _) in problems.iter().filter(|(_, problem)| matches!(problem, Problem::Encoding)) {
        if slot.text(rows.block, rows.records[row]).is_some_and(|field| std::str::from_utf8(field).is_err()) {
            sink.lane.put(row, None);
        }
    }
}

/// The parsers are inlined, so that all their arithmetic goes when nobody takes the value.
pub fn check(reader: FieldReader, slot: Slot, rows: Rows, problems: &mut Problems) {
    if !reader.notation.can_fail(&reader.column) {
        return;
    }
    let mut nowhere = Nowhere { text: rows.block.text, overflow: Overflow::default() };
    let mut column = Column::new(reader, slot, rows, &mut nowhere, problems);
    let passes = |is_good: bool| is_good.then_some([]);
    match (reader.column.kind, column.quick_mark()) {
        (Type::String, _) => column.text(usize::MAX),
        (Type::Varchar(most) | Type::Char(most), _) => column.text(*most),
        (&Type::Decimal { precision, scale }, Some(mark))
            if reader.column.table.spelling.promises.watches(Promise::Scale) =>
        {
            let precision = precision.min(NARROW_DECIMAL_DIGITS).into();
            column.parse(move |text, length| {
                passes(quick::decimal(text, length, mark, precision, scale.into()).is_some())
            });
        }
        (Type::Boolean, Some(_)) => column.parse(|text, length| passes(quick::boolean(text, length).is_some())),
        (Type::Double | Type::Float, Some(mark)) => {
            column.parse(move |text, length| passes(quick::fixed_point(text, length, mark).is_some()))
        }
        (&Type::Decimal { precision, scale }, Some(mark)) => {
            // With a digit to spare, not even rounding can overflow it.
            let most = usize::from(precision - scale).saturating_sub(1);
            column.parse(move |text, length| passes(quick::has_few_whole_digits(text, length, mark, most)));
        }
        (Type::Date, Some(_)) => column.parse(|text, length| passes(quick::date(text, length).is_some())),
        (Type::Timestamp, Some(_)) => column.parse(|text, length| passes(quick::timestamp(text, length).is_some())),
        (kind @ (Type::TinyInt | Type::SmallInt | Type::Int | Type::BigInt), Some(_)) => {
            let most = kind.integer_range().map_or(0, |(_, max)| max.ilog10() as usize);
            column.parse(move |text, length| passes(quick::is_short_integer(text, length, most)));
        }
        _ => column.all_in_general(),
    }
}

/// Where a column's values go.
trait Target {
    /// The cells of the first lane and of the second, for the fast path. Both are empty if no values are kept.
    fn lanes(&mut self, rows: usize) -> (&mut [i64], &mut [i64]);

    /// Puts what `read` makes.
    fn put(&mut self, row: usize, read: impl FnOnce(&mut Store) -> Cell);

    const KEEPS_VALUES: bool;
}

impl Target for Sink<'_> {
    const KEEPS_VALUES: bool = true;

    #[inline(always)]
    fn lanes(&mut self, rows: usize) -> (&mut [i64], &mut [i64]) {
        self.lane.cells.split_at_mut(rows)
    }

    fn put(&mut self, row: usize, read: impl FnOnce(&mut Store) -> Cell) {
        self.lane.put(row, read(&mut self.store));
    }
}

struct Nowhere<'a> {
    text: &'a [u8],
    overflow: Overflow,
}

impl Target for Nowhere<'_> {
    const KEEPS_VALUES: bool = false;

    #[inline(always)]
    fn lanes(&mut self, _: usize) -> (&mut [i64], &mut [i64]) {
        (&mut [], &mut [])
    }

    fn put(&mut self, _: usize, read: impl FnOnce(&mut Store) -> Cell) {
        self.overflow.clear();
        read(&mut Store { text: self.text, overflow: &mut self.overflow });
    }
}

struct Column<'a, T> {
    reader: FieldReader<'a>,
    slot: Slot,
    rows: Rows<'a>,
    quick: Option<QuickValues>,
    target: &'a mut T,
    scratch: Vec<u8>,
    problems: &'a mut Problems,
}

impl<'a, T: Target> Column<'a, T> {
    fn new(reader: FieldReader<'a>, slot: Slot, rows: Rows<'a>, target: &'a mut T, problems: &'a mut Problems) -> Self {
        let mut fields = rows.records.iter().filter_map(|&record| slot.text(rows.block, record));
        let example = || fields.find(|field| !field.is_empty()).unwrap_or_default();
        let quick = is_typed(reader.column.kind).then(example);
        let quick = quick.and_then(|example| reader.notation.quick_values(&reader.column, example));
        Self { reader, slot, rows, quick, target, scratch: Vec::new(), problems }
    }

    fn quick_mark(&self) -> Option<u8> {
        self.quick.map(|quick| quick.mark)
    }

    /// The one field that the fast path reads, if it may.
    fn quick_field(&self) -> Option<usize> {
        let syntax = self.reader.notation.syntax();
        match self.slot {
            Slot::Field(field) if !syntax.forces_general_path && !syntax.has_runs => Some(field),
            _ => None,
        }
    }

    /// The next row from this one on that is too short to have the field, or else the number of rows.
    fn next_short_row(&self, row: usize, field: usize) -> usize {
        let Rows { records, narrowest, .. } = self.rows;
        let is_short = |&row: &usize| records[row].fields as usize <= field;
        if field < narrowest { records.len() } else { (row..records.len()).find(is_short).unwrap_or(records.len()) }
    }

    /// Runs `quick` on each row's field, given as its start and length, and the general path where that declines.
    #[inline(always)]
    fn each_row<const LANES: usize>(&mut self, quick: impl Fn(usize, usize) -> Option<[i64; LANES]>) {
        let Some(field) = self.quick_field() else { return self.all_in_general() };
        let Rows { block, records, .. } = self.rows;
        // A block of only short records may have fewer starts than that.
        let starts = block.index.starts.get(field..).unwrap_or_default();
        let gap = block.index.gap;
        let read = |first: u32| {
            let [start, next] = *starts[first as usize..].first_chunk().expect("a start follows each field");
            quick(start as usize, (next - gap - start) as usize)
        };
        let mut row = 0;
        let mut end = self.next_short_row(0, field);
        while row < records.len() {
            if row > end {
                end = self.next_short_row(row, field);
            }
            if T::KEEPS_VALUES && LANES > 0 {
                let (first_lane, second_lane) = self.target.lanes(records.len());
                for (record, cell) in records[row..end].iter().zip(&mut first_lane[row..]) {
                    let Some(cells) = read(record.first) else { break };
                    *cell = cells[0];
                    if LANES == 2 {
                        second_lane[row] = cells[LANES - 1];
                    }
                    row += 1;
                }
            } else {
                row += records[row..end].iter().take_while(|record| read(record.first).is_some()).count();
            }
            if row < records.len() {
                self.in_general(row);
                row += 1;
            }
        }
    }

    /// Not inlined, so that each type's loop has the registers to itself.
    #[inline(never)]
    fn parse<const LANES: usize>(&mut self, parse: impl Fn(&[u8], usize) -> Option<[i64; LANES]>) {
        let text = self.rows.block.text;
        let wrap = self.quick.map_or(Wrap::Nothing, |quick| quick.wrap);
        self.each_row(move |mut start, mut length| {
            match wrap {
                Wrap::Nothing => {}
                Wrap::Quotes(quote) => {
                    let [first, _, .., last] = text[start..start + length] else { return None };
                    (start, length) = (first == quote && last == quote).then_some((start + 1, length - 2))?;
                }
                Wrap::Tag(tag) => {
                    (start, length) = (length > 1 && text[start] == tag).then(|| (start + 1, length - 1))?
                }
            }
            parse(&text[start..], length)
        });
    }

    fn text(&mut self, most_bytes: usize) {
        let FieldReader { column, notation } = self.reader;
        let Some(QuickText { is_special, empty_is_null }) = notation.quick_text(&column) else {
            return self.all_in_general();
        };
        let (table, syntax) = (column.table, notation.syntax());
        let text = self.rows.block.text;
        let escape = if self.rows.block.index.has_unusual { syntax.escape() } else { None };
        let may_lose_spaces = table.trims || syntax.is_spaced;
        let quoted_or_plain = |start: usize, length: usize| {
            let field = &text[start..start + length];
            match (field, &syntax.quote[..]) {
                _ if length > most_bytes || escape.is_some_and(|escape| field.contains(&escape)) => None,
                ([first, inner @ .., last], [quote]) if first == quote && last == quote => {
                    let may_be_guarded =
                        table.dialect.values.formula_guard.is_some_and(|guard| inner.first() == Some(&guard));
                    (!may_be_guarded && memchr::memchr(*quote, inner).is_none()).then(|| [span(start + 1, length - 2)])
                }
                ([], _) => (!empty_is_null).then_some([0]),
                ([b' ' | b'\t', ..] | [.., b' ' | b'\t'], _) if may_lose_spaces => None,
                ([first, ..], _) => (!is_special[usize::from(*first)]).then(|| [span(start, length)]),
            }
        };
        if may_lose_spaces || escape.is_some() || most_bytes < usize::MAX {
            return self.each_row(quoted_or_plain);
        }
        self.each_row(|start, length| match text.get(start) {
            Some(&first) if !is_special[usize::from(first)] & !(empty_is_null & (length == 0)) => {
                Some([span(start, length)])
            }
            _ => quoted_or_plain(start, length),
        });
    }

    fn all_in_general(&mut self) {
        (0..self.rows.records.len()).for_each(|row| self.in_general(row));
    }

    #[inline(never)]
    fn in_general(&mut self, row: usize) {
        let field = self.slot.text(self.rows.block, self.rows.records[row]);
        self.target.put(row, |store| {
            self.reader.read(field?, store, &mut self.scratch).unwrap_or_else(|flaw| {
                self.problems.add(row, Problem::Value { column: self.reader.column.number, flaw });
                None
            })
        });
    }
}
