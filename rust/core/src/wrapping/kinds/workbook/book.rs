//! What the sheets of an Excel workbook share.

use super::failure::damaged;
use super::memory::Memory;
use super::shape::Shape;
use super::value::Value;
use crate::error::{Error, Result};
use crate::wrapping::row::Sheet;
use std::collections::HashMap;

pub struct Book<'a> {
    pub memory: &'a Memory<'a>,
    pub counts_from_1904: bool,
    /// The shared strings in a row, and where each ends.
    strings: Vec<u8>,
    string_ends: Vec<u32>,
    formats: HashMap<u32, Shape>,
    /// For each style, its format's id and what that means.
    styles: Vec<(u32, Shape)>,
}

impl<'a> Book<'a> {
    pub fn new(memory: &'a Memory<'a>) -> Self {
        let (strings, string_ends, formats, styles) = Default::default();
        Self { memory, counts_from_1904: false, strings, string_ends, formats, styles }
    }

    pub fn sheet(&self, name: &str, is_hidden: bool) -> Sheet {
        Sheet { name: name.into(), is_hidden, counts_from_1904: self.counts_from_1904 }
    }

    #[inline]
    pub fn add_string(&mut self, text: &str) -> Result<()> {
        self.memory.fit_piece(text.len())?;
        self.memory.extend(&mut self.strings, text.as_bytes())?;
        let end = u32::try_from(self.strings.len())
            .map_err(|_| Error::data("its shared strings take more than 4 GiB. Ask for the data as CSV"))?;
        self.memory.extend(&mut self.string_ends, &[end])
    }

    #[inline(always)]
    pub fn string(&self, index: u32) -> Result<Value<'_>> {
        let index = index as usize;
        let end = *self.string_ends.get(index).ok_or_else(no_such_string)?;
        let start = index.checked_sub(1).map_or(0, |before| self.string_ends[before]);
        Ok(Value::Text(&self.strings[start as usize..end as usize]))
    }

    pub fn add_format(&mut self, id: u32, code: &str) -> Result<()> {
        self.memory.add_item(&[""])?;
        self.formats.insert(id, Shape::of_code(code));
        Ok(())
    }

    pub fn add_style(&mut self, format: u32) -> Result<()> {
        self.memory.extend(&mut self.styles, &[(format, Shape::built_in(format))])
    }

    /// Call it after the last format and style, which can come in any order.
    pub fn apply_formats(&mut self) {
        for (format, shape) in &mut self.styles {
            *shape = self.formats.get(format).copied().unwrap_or(*shape);
        }
    }

    /// Excel too shows a cell whose style does not exist as plain.
    #[inline(always)]
    pub fn shape(&self, style: u32) -> Shape {
        self.styles.get(style as usize).map_or(Shape::Plain, |&(_, shape)| shape)
    }

    #[inline(always)]
    pub fn number(&self, number: f64, style: u32) -> Value<'static> {
        Value::of_number(number, self.shape(style), self.counts_from_1904)
    }
}

pub fn no_such_string() -> Error {
    damaged("a cell refers to a shared string that does not exist")
}

pub fn no_sheets() -> Error {
    damaged("it lists no sheet")
}
