//! Fills or checks one column of a batch. Each type gets a tight loop of its own, which leaves whatever is unusual to
//! the general path in `reader`.

use super::reader::FieldReader;
use super::source::Source;
use crate::batch::{Cell, NARROW_DECIMAL_DIGITS, Overflow, Sink, Store, span};
use crate::format::problems::{Problem, Problems};
use crate::format::rows::Rows;
use crate::property::catalog::Promise;
use crate::schema::Type;
use crate::values::quick;

pub fn fill(reader: FieldReader, source: Source, rows: Rows, mut sink: Sink, problems: &mut Problems) {
    let mut column = Column { reader, source, rows, target: &mut sink, scratch: Vec::new(), problems };
    let mark = reader.quick_mark();
    match (reader.kind, mark) {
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
        if source.text(rows.block, rows.records[row]).is_some_and(|field| std::str::from_utf8(field).is_err()) {
            sink.lane.put(row, None);
        }
    }
}

/// The parsers are inlined, so that all their arithmetic goes when nobody takes the value.
pub fn check(reader: FieldReader, source: Source, rows: Rows, problems: &mut Problems) {
    if !reader.can_fail() {
        return;
    }
    let mut nowhere = Nowhere { text: rows.block.text, overflow: Overflow::default() };
    let mut column = Column { reader, source, rows, target: &mut nowhere, scratch: Vec::new(), problems };
    let passes = |is_good: bool| is_good.then_some([]);
    match (reader.kind, reader.quick_mark()) {
        (Type::String, _) => column.text(usize::MAX),
        (Type::Varchar(most) | Type::Char(most), _) => column.text(*most),
        (&Type::Decimal { precision, scale }, Some(mark)) if reader.table.spelling.promises.watches(Promise::Scale) => {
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
    source: Source,
    rows: Rows<'a>,
    target: &'a mut T,
    scratch: Vec<u8>,
    problems: &'a mut Problems,
}

impl<T: Target> Column<'_, T> {
    /// The one field that the fast path reads, if it may.
    fn quick_field(&self) -> Option<usize> {
        let syntax = self.reader.syntax;
        match self.source {
            Source::Field(field) if field < self.rows.narrowest && !syntax.forces_general_path && !syntax.has_runs => {
                Some(field)
            }
            _ => None,
        }
    }

    /// Runs `quick` on each row's field, given as its start and length, and the general path where that declines.
    #[inline(always)]
    fn each_row<const LANES: usize>(&mut self, quick: impl Fn(usize, usize) -> Option<[i64; LANES]>) {
        let Some(field) = self.quick_field() else { return self.all_in_general() };
        let Rows { block, records, .. } = self.rows;
        let starts = &block.index.starts[field..];
        let gap = block.index.gap;
        let read = |first: u32| {
            let [start, next] = *starts[first as usize..].first_chunk().expect("a start follows each field");
            quick(start as usize, (next - gap - start) as usize)
        };
        let mut row = 0;
        while row < records.len() {
            if T::KEEPS_VALUES && LANES > 0 {
                let (first_lane, second_lane) = self.target.lanes(records.len());
                for (record, cell) in records[row..].iter().zip(&mut first_lane[row..]) {
                    let Some(cells) = read(record.first) else { break };
                    *cell = cells[0];
                    if LANES == 2 {
                        second_lane[row] = cells[LANES - 1];
                    }
                    row += 1;
                }
            } else {
                row += records[row..].iter().take_while(|record| read(record.first).is_some()).count();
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
        // Exporters that quote one number quote them all.
        let first_field = self.rows.records.first().and_then(|&record| self.source.text(self.rows.block, record));
        let quote = match (&self.reader.syntax.quote[..], first_field) {
            (&[quote], Some(&[first, ..])) if first == quote && self.reader.may_ignore_quotes() => Some(quote),
            _ => None,
        };
        self.each_row(move |mut start, mut length| {
            if let Some(quote) = quote {
                let [first, _, .., last] = text[start..start + length] else { return None };
                (start, length) = (first == quote && last == quote).then_some((start + 1, length - 2))?;
            }
            parse(&text[start..], length)
        });
    }

    fn text(&mut self, most_bytes: usize) {
        let FieldReader { table, syntax, .. } = self.reader;
        let Some(is_special) = self.reader.special_first_bytes() else { return self.all_in_general() };
        let text = self.rows.block.text;
        let escape = if self.rows.block.index.has_unusual { syntax.escape() } else { None };
        let may_lose_spaces = table.trims || syntax.is_spaced;
        let empty_is_null = table.spelling.null.is_empty() || table.are_cells;
        let quoted_or_plain = |start: usize, length: usize| {
            let field = &text[start..start + length];
            match (field, &syntax.quote[..]) {
                _ if length > most_bytes || escape.is_some_and(|escape| field.contains(&escape)) => None,
                ([first, inner @ .., last], [quote]) if first == quote && last == quote => {
                    let may_be_guarded = table.dialect.formula_guard && inner.starts_with(b"'");
                    // A text cell is read as a field without quotes is.
                    let may_be_changed = table.are_cells && (table.trims || inner == table.spelling.null);
                    (!may_be_guarded && !may_be_changed && memchr::memchr(*quote, inner).is_none())
                        .then(|| [span(start + 1, length - 2)])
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
        let field = self.source.text(self.rows.block, self.rows.records[row]);
        self.target.put(row, |store| {
            self.reader.read(field?, store, &mut self.scratch).unwrap_or_else(|flaw| {
                self.problems.add(row, Problem::Value { column: self.reader.column, flaw });
                None
            })
        });
    }
}
