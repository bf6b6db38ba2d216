//! A twin of `quick-xml` for rows and strings as nearly all writers spell them.
//!
//! It takes only whole elements, and leaves the first that is in any way unusual to the parser. So it has no errors of
//! its own: whatever is wrong, the parser finds again.

use super::sheet::{Kind, Sheet, Stored, count_of, place_of};
use super::text::SPACES;
use crate::error::Result;
use crate::wrapping::kinds::workbook::book::Book;
use crate::wrapping::kinds::workbook::cells::Cells;
use crate::wrapping::kinds::workbook::xml::Xml;

/// A short row can refer to a long string many times. The parser gives such a row a cell at a time.
const MOST_OUTPUT: usize = 1 << 20;

/// False if it could take none.
pub fn take_rows(xml: &mut Xml, sheet: &mut Sheet, cells: &mut Cells) -> Result<bool> {
    take_each(xml, |cursor| {
        let (start, bookmark, position) = (cursor.0, cells.bookmark(), sheet.position);
        let is_usual = cursor.row(sheet, cells).is_some() && is_utf8(&start[..start.len() - cursor.0.len()]);
        if !is_usual {
            cells.go_back(bookmark);
            sheet.position = position;
        }
        Ok(is_usual)
    })
}

/// False if it could take none.
pub fn take_strings(xml: &mut Xml, book: &mut Book) -> Result<bool> {
    take_each(xml, |cursor| match cursor.shared_string() {
        Some(string) => book.add_string(string).map(|()| true),
        None => Ok(false),
    })
}

#[inline(always)]
fn take_each(xml: &mut Xml, mut take: impl FnMut(&mut Cursor) -> Result<bool>) -> Result<bool> {
    let ahead = xml.ahead()?;
    let (mut cursor, mut taken) = (Cursor(ahead), 0);
    while take(&mut cursor)? {
        taken = ahead.len() - cursor.0.len();
    }
    xml.pass_over(taken);
    Ok(taken > 0)
}

fn is_utf8(bytes: &[u8]) -> bool {
    simdutf8::basic::from_utf8(bytes).is_ok()
}

struct Cursor<'t>(&'t [u8]);

impl<'t> Cursor<'t> {
    #[inline(always)]
    fn take<const LENGTH: usize>(&mut self, expected: &[u8; LENGTH]) -> Option<()> {
        let (_, rest) = self.0.split_first_chunk::<LENGTH>().filter(|(found, _)| *found == expected)?;
        self.0 = rest;
        Some(())
    }

    /// What is this short is found sooner by a loop than by a search.
    #[inline(always)]
    fn take_while(&mut self, fits: impl Fn(u8) -> bool) -> &'t [u8] {
        let (taken, rest) = self.0.split_at(self.0.iter().position(|&byte| !fits(byte)).unwrap_or(self.0.len()));
        self.0 = rest;
        taken
    }

    /// An attribute's value after its opening quote, if it has no entity.
    #[inline(always)]
    fn quoted(&mut self) -> Option<&'t [u8]> {
        let value = self.take_while(|byte| byte != b'"' && byte != b'&');
        self.take(b"\"").map(|()| value)
    }

    /// Passes over the rest of a start tag, unless it has an attribute that `is_meant`. True if content follows.
    #[inline(always)]
    fn rest_of_tag(&mut self, is_meant: fn(&[u8]) -> bool) -> Option<bool> {
        loop {
            if self.take(b">").is_some() {
                return Some(true);
            }
            if self.take(b"/>").or_else(|| self.take(b" />")).is_some() {
                return Some(false);
            }
            self.take(b" ")?;
            let name = self.take_while(|byte| byte.is_ascii_alphanumeric() || byte == b':');
            let local = name.rsplit(|&byte| byte == b':').next()?;
            self.take(b"=\"").filter(|()| !name.is_empty() && !is_meant(local))?;
            self.quoted()?;
        }
    }

    /// Up to the next tag, if it has no entity, no escape and no CR.
    #[inline(always)]
    fn plain_text(&mut self) -> Option<&'t [u8]> {
        let (text, rest) = self.0.split_at(memchr::memchr3(b'<', b'&', b'\r', self.0)?);
        self.0 = rest;
        (!text.windows(2).any(|pair| pair == b"_x")).then_some(text)
    }

    #[inline(always)]
    fn row(&mut self, sheet: &mut Sheet, cells: &mut Cells) -> Option<()> {
        self.take_while(|byte| byte.is_ascii_whitespace());
        self.take(b"<row")?;
        sheet.start_row(if self.take(b" r=\"").is_some() { Some(count_of(self.quoted()?)?) } else { None });
        if !self.rest_of_tag(|name| name == b"r")? {
            return Some(());
        }
        while self.take(b"<c").is_some() {
            sheet.put(&self.cell()?, cells).ok().filter(|()| cells.stream.len() < MOST_OUTPUT)?;
        }
        self.take(b"</row>")
    }

    #[inline(always)]
    fn cell(&mut self) -> Option<Stored<'t>> {
        let mut cell = Stored::default();
        if self.take(b" r=\"").is_some() {
            cell.place = Some(place_of(self.quoted()?)?);
        }
        let mut kind = self.take(b" t=\"").map(|()| self.quoted());
        if self.take(b" s=\"").is_some() {
            cell.style = count_of(self.quoted()?)?;
        }
        if kind.is_none() && self.take(b" t=\"").is_some() {
            kind = Some(self.quoted());
        }
        if let Some(name) = kind {
            cell.kind = Kind::named(name?)?;
        }
        if !self.rest_of_tag(|name| matches!(name, b"r" | b"s" | b"t"))? {
            return Some(cell);
        }
        if self.take(b"<f").is_some() {
            cell.has_formula = true;
            self.formula()?;
        }
        if self.take(b"<v>").is_some() {
            cell.value = Some(match cell.kind {
                Kind::Text => self.plain_text()?,
                _ => self.take_while(|byte| !matches!(byte, b'<' | b'&' | b'\r' | b'_')),
            });
            return self.take(b"</v></c>").map(|()| cell);
        }
        if self.take(b"<is>").is_some() {
            (cell.kind, cell.value) = (Kind::Text, Some(self.run()?));
            self.take(b"</is>")?;
        }
        self.take(b"</c>").map(|()| cell)
    }

    fn formula(&mut self) -> Option<()> {
        if !self.rest_of_tag(|_| false)? {
            return Some(());
        }
        loop {
            self.0 = &self.0[memchr::memchr2(b'<', b'&', self.0)?..];
            if self.take(b"&").is_none() {
                return self.take(b"</f>");
            }
            self.take_while(|byte| byte.is_ascii_alphabetic());
            self.take(b";")?;
        }
    }

    /// A string's only `t`.
    #[inline(always)]
    fn run(&mut self) -> Option<&'t [u8]> {
        let keeps_spaces = self.take(b"<t>").is_none();
        if keeps_spaces {
            self.take(b"<t xml:space=\"preserve\">")?;
        }
        let text = self.plain_text()?;
        let has_spaces = [text.first(), text.last()].into_iter().flatten().any(|&byte| SPACES.contains(&byte.into()));
        self.take(b"</t>").filter(|()| keeps_spaces || !has_spaces).map(|()| text)
    }

    fn shared_string(&mut self) -> Option<&'t str> {
        self.take(b"<si>")?;
        let text = self.run()?;
        self.take(b"</si>")?;
        simdutf8::basic::from_utf8(text).ok()
    }
}
