//! What an xlsx cell means, whichever parser has found it.

use crate::error::Result;
use crate::wrapping::kinds::workbook::book::{Book, no_such_string};
use crate::wrapping::kinds::workbook::cells::{Cells, MOST_COLUMNS, Place};
use crate::wrapping::kinds::workbook::failure::damaged;
use crate::wrapping::kinds::workbook::iso;
use crate::wrapping::kinds::workbook::value::{NO_RESULT, Value, not_of_its_type};

/// What is known of the results that the sheet's formulas have stored.
#[derive(Clone, Copy)]
pub enum Results<'a> {
    Computed,
    NeverComputed,
    /// A 0 must wait for the function, which says whether they are computed.
    InDoubt(&'a dyn Fn() -> Result<bool>),
    /// This is the reading that settles the doubt.
    Sought,
}

#[derive(Clone, Copy, Default, PartialEq)]
pub enum Kind {
    #[default]
    Number,
    SharedText,
    Text,
    Boolean,
    Error,
    Iso,
}

impl Kind {
    #[inline(always)]
    pub fn named(name: &[u8]) -> Option<Self> {
        Some(match name {
            b"s" => Self::SharedText,
            b"n" | b"" => Self::Number,
            b"str" | b"inlineStr" => Self::Text,
            b"b" => Self::Boolean,
            b"e" => Self::Error,
            b"d" => Self::Iso,
            _ => return None,
        })
    }
}

/// A cell as its XML has it.
#[derive(Default)]
pub struct Stored<'t> {
    pub place: Option<Place>,
    pub style: u32,
    pub kind: Kind,
    pub has_formula: bool,
    /// In UTF-8, without escapes.
    pub value: Option<&'t [u8]>,
}

/// What both parsers hand their rows and cells to.
pub struct Sheet<'a> {
    book: &'a Book<'a>,
    pub results: Results<'a>,
    pub position: Position,
}

/// Rows and cells need not say where they are.
#[derive(Clone, Copy, Default)]
pub struct Position {
    next_cell: Place,
    next_row: u32,
}

impl<'a> Sheet<'a> {
    pub fn new(book: &'a Book<'a>, results: Results<'a>) -> Self {
        Self { book, results, position: Position::default() }
    }

    /// `number` counts from 1.
    #[inline(always)]
    pub fn start_row(&mut self, number: Option<u32>) {
        let row = number.map_or(self.position.next_row, |number| number.wrapping_sub(1));
        self.position = Position { next_cell: (row, 0), next_row: row.saturating_add(1) };
    }

    #[inline(always)]
    pub fn put(&mut self, cell: &Stored, cells: &mut Cells) -> Result<()> {
        let (row, column) = cell.place.unwrap_or(self.position.next_cell);
        self.position.next_cell = (row, column.saturating_add(1));
        let value = match cell.value.filter(|text| !text.is_empty() || cell.kind == Kind::Text) {
            None if cell.has_formula => NO_RESULT,
            None => return Ok(()),
            Some(text) if cell.has_formula && !self.is_result(text)? => NO_RESULT,
            Some(text) => self.value(text, cell)?,
        };
        cells.put_within_excel((row, column), value)
    }

    #[inline(always)]
    fn value<'t>(&self, text: &'t [u8], cell: &Stored) -> Result<Value<'t>>
    where
        'a: 't,
    {
        let as_text = || str::from_utf8(text).map_err(damaged);
        match cell.kind {
            Kind::Number => Value::of_digits(text, self.book.shape(cell.style), self.book.counts_from_1904),
            Kind::SharedText => self.book.string(count_of(text.trim_ascii()).ok_or_else(no_such_string)?),
            Kind::Text => Ok(Value::Text(text)),
            Kind::Boolean => Value::of_word(text),
            Kind::Error => as_text().map(Value::Error),
            Kind::Iso => iso::value(as_text()?, self.book.shape(cell.style)).ok_or_else(not_of_its_type),
        }
    }

    fn is_result(&mut self, stored: &[u8]) -> Result<bool> {
        match (stored, self.results) {
            (b"0", Results::InDoubt(has_a_result)) => {
                self.results = if has_a_result()? { Results::Computed } else { Results::NeverComputed };
            }
            (b"0" | b"", _) => {}
            _ => self.results = Results::Computed,
        }
        Ok(stored != b"0" || !matches!(self.results, Results::NeverComputed))
    }
}

#[inline(always)]
pub fn count_of(digits: &[u8]) -> Option<u32> {
    let add = |count: u32, digit: &u8| digit.is_ascii_digit().then(|| count * 10 + u32::from(digit - b'0'));
    if (1..=9).contains(&digits.len()) { digits.iter().try_fold(0, add) } else { None }
}

/// `B3` is `(2, 1)`.
#[inline(always)]
pub fn place_of(address: &[u8]) -> Option<Place> {
    let (letters, digits) = address.split_at(address.iter().take_while(|byte| byte.is_ascii_alphabetic()).count());
    let add = |column: u32, letter: &u8| (column * 26 + u32::from(letter & 0x1f)).min(MOST_COLUMNS + 1);
    Some((count_of(digits)?.checked_sub(1)?, letters.iter().fold(0, add).checked_sub(1)?))
}
