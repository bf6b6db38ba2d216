//! The tables of an HTML document, each as a sheet: `Table1`, `Table2` and so on, in the order in which they start.

mod table;
mod tokens;

use super::cells::{Cells, stream_of};
use super::failure::damaged;
use super::memory::Memory;
use crate::error::{Error, Result};
use crate::wrapping::row::{Allowance, Sheet, Visitor};
use std::io::Read;
use table::Table;
use tokens::{Token, Tokens};

/// Pages nest tables for their layout, but not like this.
const DEEPEST: usize = 64;

pub fn read(bytes: &mut dyn Read, allowance: &Allowance, visitor: &mut dyn Visitor) -> Result<()> {
    if !visitor.wants_workbook()? {
        return Ok(());
    }
    let memory = &Memory::new(allowance);
    let mut page = Page { tokens: Tokens::new(bytes, memory)?, memory, count: 0, open: Vec::new(), inner: Vec::new() };
    let sheet = |number: usize| Sheet { name: format!("Table{number}"), is_hidden: false, counts_from_1904: false };
    while let Some(token) = page.tokens.next()? {
        if !matches!(token, Token::StartOfTable) {
            continue;
        }
        page.count += 1;
        let mut outer = Table::default();
        if visitor.wants_sheet(&sheet(page.count))? {
            visitor.take_sheet(&mut stream_of(|cells| page.put_next(&mut outer, Some(cells))))?;
        }
        while !outer.has_ended && page.put_next(&mut outer, None)? {}
        page.inner.sort_by_key(|table| table.number);
        for Inner { number, stream, flaw, .. } in std::mem::take(&mut page.inner) {
            if visitor.wants_sheet(&sheet(number))? {
                flaw.map_or_else(|| visitor.take_sheet(&mut &stream[..]), Err)?;
            }
            memory.release(stream);
        }
    }
    if page.count == 0 { visitor.is_document("an HTML page without a table") } else { Ok(()) }
}

/// A table inside another, which must wait for that one's end.
#[derive(Default)]
struct Inner {
    number: usize,
    table: Table,
    cells: Cells,
    stream: Vec<u8>,
    /// It counts only if the table is wanted.
    flaw: Option<Error>,
}

struct Page<'a> {
    tokens: Tokens<'a>,
    memory: &'a Memory<'a>,
    /// Of the tables that have started.
    count: usize,
    open: Vec<Inner>,
    inner: Vec<Inner>,
}

impl Page<'_> {
    /// Acts on one token. False at the outer table's end. Without `cells`, nobody wants that table.
    fn put_next(&mut self, outer: &mut Table, cells: Option<&mut Cells>) -> Result<bool> {
        let token = match (self.tokens.next()?, &cells) {
            (Some(token), _) => token,
            (None, None) if self.open.is_empty() => Token::EndOfTable,
            (None, _) if self.tokens.has_seen_end_of_page() => Token::EndOfTable,
            (None, _) => return Err(damaged("its HTML ends inside a table")),
        };
        let is_deepest = self.open.len() == DEEPEST;
        match (token, self.open.last_mut(), cells) {
            (Token::StartOfTable, ..) if is_deepest => {
                return Err(damaged("its tables are nested too deeply"));
            }
            (Token::StartOfTable, ..) => {
                self.count += 1;
                self.memory.add(4 * size_of::<Inner>())?;
                self.open.push(Inner { number: self.count, ..Inner::default() });
            }
            (token, Some(inner), _) => {
                inner.flaw = inner.flaw.take().or(inner.table.see(token, &mut inner.cells, self.memory).err());
                self.memory.extend(&mut inner.stream, &inner.cells.stream)?;
                inner.cells.stream.clear();
                let ended = self.open.pop_if(|inner| inner.table.has_ended);
                self.inner.extend(ended.map(|inner| Inner {
                    table: Table::default(),
                    cells: Cells::default(),
                    ..inner
                }));
            }
            (token, None, Some(cells)) => outer.see(token, cells, self.memory)?,
            (token, None, None) => outer.has_ended = matches!(token, Token::EndOfTable),
        }
        Ok(!outer.has_ended)
    }
}
