//! Lays out one HTML table's cells as a browser does, and gives each the text that it shows.

use super::tokens::Token;
use crate::error::{Error, Result};
use crate::wrapping::kinds::workbook::cells::{Cells, MOST_COLUMNS, Place, beyond_the_sheet};
use crate::wrapping::kinds::workbook::memory::Memory;
use crate::wrapping::kinds::workbook::value::Value;

#[derive(Default)]
pub struct Table {
    pub has_ended: bool,
    /// Of the rows that have started.
    rows: u32,
    /// `None` between rows.
    next_column: Option<u32>,
    /// For each column, the first row that no cell from above reaches into.
    free_from: Vec<u32>,
    /// The cell that is open, and its text so far.
    cell: Option<Place>,
    text: Vec<u8>,
}

impl Table {
    /// End tags can be left out, so most tokens end the open cell.
    pub fn see(&mut self, token: Token, cells: &mut Cells, memory: &Memory) -> Result<()> {
        match token {
            Token::Text(text) if self.cell.is_some() => {
                memory.fit_piece(self.text.len() + text.len())?;
                text.iter().for_each(|&byte| self.push(byte));
            }
            Token::LineBreak if self.cell.is_some() => {
                memory.fit_piece(self.text.len())?;
                self.break_line();
            }
            Token::Block if self.cell.is_some() && !self.text.ends_with(b"\n") => self.break_line(),
            Token::StartOfCell { columns, rows } => {
                self.end_cell(cells)?;
                self.start_cell(columns, rows, memory)?;
            }
            Token::EndOfCell => self.end_cell(cells)?,
            Token::StartOfRow | Token::EndOfRow | Token::Section | Token::EndOfTable => {
                self.has_ended = matches!(token, Token::EndOfTable);
                self.next_column = None;
                self.end_cell(cells)?;
                match token {
                    Token::StartOfRow => self.start_row()?,
                    Token::Section => self.free_from.clear(),
                    Token::EndOfTable => cells.end(),
                    _ => {}
                }
            }
            _ => {}
        }
        Ok(())
    }

    /// Any run of white space is one space.
    fn push(&mut self, byte: u8) {
        if !byte.is_ascii_whitespace() {
            self.text.push(byte);
        } else if !matches!(self.text.last(), None | Some(b' ' | b'\n')) {
            self.text.push(b' ');
        }
    }

    fn break_line(&mut self) {
        self.text.pop_if(|last| *last == b' ');
        self.text.push(b'\n');
    }

    fn start_row(&mut self) -> Result<()> {
        self.rows = self.rows.checked_add(1).ok_or_else(beyond_the_sheet)?;
        self.next_column = Some(0);
        Ok(())
    }

    fn start_cell(&mut self, columns: u32, rows: u32, memory: &Memory) -> Result<()> {
        if self.next_column.is_none() {
            self.start_row()?;
        }
        let (row, first) = (self.rows - 1, self.next_column.unwrap_or(0));
        let covered = self.free_from.iter().skip(first as usize).take_while(|&&free_from| free_from > row).count();
        let (start, end) = (first + covered as u32, first + covered as u32 + columns);
        if start >= MOST_COLUMNS {
            return Err(beyond_the_sheet());
        }
        if rows > 1 {
            let lacking = (end as usize).saturating_sub(self.free_from.len());
            memory.extend(&mut self.free_from, &vec![0; lacking])?;
            self.free_from[start as usize..end as usize].fill(row.saturating_add(rows));
        }
        (self.cell, self.next_column) = (Some((row, start)), Some(end));
        memory.count_work(covered)
    }

    fn end_cell(&mut self, cells: &mut Cells) -> Result<()> {
        let Some(place) = self.cell.take() else { return Ok(()) };
        // A cell is padded with `&nbsp;` to give it borders, or to keep Excel from taking it for a number.
        let outcome = match str::from_utf8(&self.text).map(|text| text.trim_matches([' ', '\n', '\u{a0}'])) {
            Ok("") => Ok(()),
            Ok(text) => cells.put(place, Value::Text(text.as_bytes())),
            Err(_) => Err(Error::data(
                "its HTML is not in UTF-8. Name its charset in serialization.encoding, such as windows-1252",
            )),
        };
        self.text.clear();
        outcome
    }
}
