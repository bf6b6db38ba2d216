//! The delimiters of a text, and what they make of one field.

use super::escape;
use super::ruler::{Mark, Ruler};
use crate::charset::UTF8_BOM;
use crate::error::Result;
use crate::property::catalog::{ESCAPE, SEPARATOR};
use crate::property::{EscapeStyle, Properties};
use std::borrow::Cow;
use std::sync::Arc;

/// Some of a member's text, from the start of a record on.
#[derive(Clone, Copy)]
pub struct Excerpt<'a> {
    pub bytes: &'a [u8],
    /// No more text follows.
    pub reaches_end: bool,
}

impl<'a> Excerpt<'a> {
    pub fn whole(bytes: &'a [u8]) -> Self {
        Self { bytes, reaches_end: true }
    }
}

#[derive(Clone)]
pub struct Syntax {
    /// Empty: each record is one field.
    separator: Vec<u8>,
    /// `None`: LF, CRLF or CR.
    end: Option<Vec<u8>>,
    escape: Option<u8>,
    /// The bytes that can start any of those three.
    special: [bool; 256],
    /// Empty: no quoting.
    pub quote: Vec<u8>,
    /// One space after a separator belongs to the separator.
    pub is_spaced: bool,
    /// Spaces may stand before an opening quote and after a closing one.
    pub pads_quotes: bool,
    /// Tabs are padding as spaces are.
    pub pads_with_tabs: bool,
    /// A field of only this byte is blank.
    pub blank_mark: Option<u8>,
    /// Otherwise a line ends even after an escape.
    pub escapes_line_ends: bool,
    /// A BOM at a record's start is left from joining files, and is no data.
    pub drops_boms: bool,
    pub forces_general_path: bool,
    /// Without an `end`: only LF and CRLF end a record.
    pub lone_cr_is_data: bool,
    /// A line that starts with this is a comment. Empty: none is.
    pub comment: Vec<u8>,
    /// A run of separators is one, and those at a record's ends are none.
    pub has_runs: bool,
    /// A quote closes a field only before a delimiter, and is not doubled elsewhere.
    pub has_bare_quotes: bool,
    pub escape_style: EscapeStyle,
    /// In place of record ends.
    pub record_length: Option<RecordLength>,
}

#[derive(Clone)]
pub struct RecordLength {
    pub units: usize,
    pub ruler: Arc<Ruler>,
}

impl RecordLength {
    /// The end of the record that `text` starts with, or of as much as there is of it.
    pub fn end(&self, text: &[u8]) -> Mark {
        self.ruler.advance(text, Mark::default(), self.units)
    }
}

/// What becomes of a field's escapes when it loses its quotes.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Escapes {
    Drop,
    /// A nested value needs them until it is split.
    Keep,
}

impl Syntax {
    pub fn of_lines(end: Option<&[u8]>) -> Self {
        let syntax = Self {
            separator: Vec::new(),
            end: end.map(Vec::from),
            escape: None,
            special: [false; 256],
            quote: Vec::new(),
            is_spaced: false,
            pads_quotes: false,
            pads_with_tabs: false,
            blank_mark: None,
            escapes_line_ends: true,
            drops_boms: true,
            forces_general_path: false,
            lone_cr_is_data: false,
            comment: Vec::new(),
            has_runs: false,
            has_bare_quotes: false,
            escape_style: EscapeStyle::Plain,
            record_length: None,
        };
        syntax.with_fields(b"", None)
    }

    pub fn with_fields(mut self, separator: &[u8], escape: Option<u8>) -> Self {
        self.separator = separator.into();
        self.escape = escape;
        self.special = [false; 256];
        let ends = self.end.as_ref().map_or(&b"\r\n"[..], |end| &end[..1]);
        for &byte in separator.first().into_iter().chain(ends).chain(&escape) {
            self.special[usize::from(byte)] = true;
        }
        self
    }

    /// False where the bytes are no text, so that 0x20 may be a part of a value.
    pub fn has_padding(&self) -> bool {
        !self.record_length.as_ref().is_some_and(|length| matches!(*length.ruler, Ruler::Raw))
    }

    pub fn without_quotes(&self) -> Self {
        Self { quote: Vec::new(), ..self.clone() }
    }

    /// Whether this is a part of the separator or of a record end.
    pub fn is_in_delimiter(&self, mark: &[u8]) -> bool {
        let holds_it = |delimiter: &[u8]| !mark.is_empty() && memchr::memmem::find(delimiter, mark).is_some();
        holds_it(&self.separator) || holds_it(self.end().unwrap_or(b"\r\n"))
    }

    /// Refuses a separator or an escape that would give one text two readings.
    pub fn check_delimiters(&self, properties: &Properties) -> Result<()> {
        if self.is_in_delimiter(self.escape.as_slice()) {
            return Err(properties.refuse(&ESCAPE.key, "it is part of field.delim or line.delim"));
        }
        if self.end().map_or(self.find_end(&self.separator).is_some(), |end| end == self.separator) {
            return Err(
                properties.refuse(&SEPARATOR.key, "it would end the record. Set line.delim to tell the two apart")
            );
        }
        Ok(())
    }

    pub fn separator(&self) -> &[u8] {
        &self.separator
    }

    pub fn end(&self) -> Option<&[u8]> {
        self.end.as_deref()
    }

    pub fn escape(&self) -> Option<u8> {
        self.escape
    }

    /// Whether a separator, a record end or an escape can start with this byte.
    #[inline(always)]
    pub fn is_special(&self, byte: u8) -> bool {
        self.special[usize::from(byte)]
    }

    /// The most bytes that one step of the scanner looks at.
    pub fn lookahead(&self) -> usize {
        let separator = self.separator.len() + usize::from(self.is_spaced);
        let end = self.end().map_or(2, <[u8]>::len);
        let closing = self.quote.len() + if self.has_bare_quotes { separator.max(end) } else { self.quote.len() };
        [separator, end, closing, UTF8_BOM.len(), self.comment.len()].into_iter().max().unwrap_or(0)
    }

    /// The length of the separator that `text` starts with, or zero.
    #[inline]
    pub fn separator_length(&self, text: &[u8]) -> usize {
        if starts_with(text, &self.separator) { self.separator.len() } else { 0 }
    }

    /// The length of the record end that `text` starts with, or zero.
    pub fn end_length(&self, text: &[u8]) -> usize {
        match (&self.end, text) {
            (Some(end), _) if starts_with(text, end) => end.len(),
            (None, [b'\r', b'\n', ..]) => 2,
            (None, [b'\r', ..]) => usize::from(!self.lone_cr_is_data),
            (None, [b'\n', ..]) => 1,
            _ => 0,
        }
    }

    /// Where the first line of `text` ends, whatever quotes or escapes stand before that.
    pub fn find_end(&self, text: &[u8]) -> Option<usize> {
        match &self.end {
            Some(end) => memchr::memmem::find(text, end),
            None if self.lone_cr_is_data => {
                memchr::memchr(b'\n', text).map(|at| at - usize::from(text[..at].ends_with(b"\r")))
            }
            None => memchr::memchr2(b'\r', b'\n', text),
        }
    }

    /// The lines of a record, without their ends.
    pub fn lines<'t>(&self, record: &'t [u8]) -> impl Iterator<Item = &'t [u8]> {
        let mut rest = Some(record);
        std::iter::from_fn(move || {
            let text = rest.take()?;
            let Some(end) = self.find_end(text) else { return Some(text) };
            rest = Some(&text[end + self.end_length(&text[end..])..]);
            Some(&text[..end])
        })
    }

    /// Lines as an editor counts them. Where records end without a line break, each counts as a line.
    pub fn count_lines(&self, text: &[u8]) -> u64 {
        if let Some(length) = &self.record_length {
            let starts = std::iter::successors(Some(0), |&start| Some(start + length.end(&text[start..]).offset));
            return starts.take_while(|&start| start < text.len()).count() as u64;
        }
        match &self.end {
            _ if self.lone_cr_is_data || self.end() == Some(b"\n") => memchr::memchr_iter(b'\n', text).count() as u64,
            Some(end) if count_line_breaks(end) == 0 => memchr::memmem::find_iter(text, end).count() as u64,
            _ => count_line_breaks(text),
        }
    }

    pub fn is_comment(&self, line: &[u8]) -> bool {
        !self.comment.is_empty() && line.starts_with(&self.comment)
    }

    /// The length of the separators that `text` starts with, where a run of them is one.
    pub fn run_length(&self, text: &[u8]) -> usize {
        if self.has_runs { leading_repeats(text, &self.separator) } else { 0 }
    }

    /// Whether the escape that `text` starts with makes the next character data.
    pub fn escapes_next(&self, text: &[u8]) -> bool {
        let next = &text[1..];
        Some(text[0]) == self.escape
            && match self.escape_style {
                EscapeStyle::OnlyQuotes => self.is_quoted(next) || next.first() == Some(&text[0]),
                _ => self.escapes_line_ends || self.end_length(next) == 0,
            }
    }

    #[inline]
    pub fn is_padding(&self, byte: u8) -> bool {
        byte == b' ' || self.pads_with_tabs && byte == b'\t'
    }

    pub fn unpadded<'t>(&self, field: &'t [u8]) -> &'t [u8] {
        let field = &field[field.iter().take_while(|&&byte| self.is_padding(byte)).count()..];
        &field[..field.iter().rposition(|&byte| !self.is_padding(byte)).map_or(0, |last| last + 1)]
    }

    /// How much of a field's start is padding before its opening quote.
    pub fn quote_padding(&self, field: &[u8]) -> usize {
        let spaces = if self.pads_quotes { field.iter().take_while(|&&byte| self.is_padding(byte)).count() } else { 0 };
        if spaces > 0 && self.is_quoted(&field[spaces..]) { spaces } else { 0 }
    }

    #[inline]
    pub fn is_quoted(&self, field: &[u8]) -> bool {
        starts_with(field, &self.quote)
    }

    /// Whether this may stand between a closing quote and the field's end.
    pub fn may_follow_quote(&self, rest: &[u8]) -> bool {
        rest.is_empty() || self.pads_quotes && rest.iter().all(|&byte| self.is_padding(byte))
    }

    /// Appends a field's text to `out`, without its quotes. False if they do not enclose all of it.
    pub fn unquote(&self, field: &[u8], escapes: Escapes, out: &mut Vec<u8>) -> bool {
        let field = &field[self.quote_padding(field)..];
        let quote = if self.is_quoted(field) { &self.quote[..] } else { &[] };
        let mut rest = &field[quote.len()..];
        while let Some(at) = self.find_quote_or_escape(rest, quote) {
            out.extend_from_slice(&rest[..at]);
            rest = &rest[at..];
            let taken = match rest.strip_prefix(quote) {
                _ if rest.len() > 1 && self.escapes_next(rest) => {
                    let (byte, length) = escape::meaning(self.escape_style, &rest[1..]);
                    // The separators inside a nested value are split at before its escapes are dropped.
                    let is_kept = escapes == Escapes::Keep && (length == 1 && byte == rest[1]);
                    out.extend(is_kept.then_some(rest[0]).into_iter().chain([byte]));
                    1 + length
                }
                Some(after) if !quote.is_empty() && self.may_follow_quote(after) => return true,
                Some(after) if !quote.is_empty() && !self.has_bare_quotes => {
                    if !after.starts_with(quote) {
                        return false;
                    }
                    out.extend_from_slice(quote);
                    2 * quote.len()
                }
                // A bare quote, an escape that is data, or another character with the quote's first byte.
                _ => {
                    out.push(rest[0]);
                    1
                }
            };
            rest = &rest[taken..];
        }
        out.extend_from_slice(rest);
        quote.is_empty()
    }

    pub(super) fn find_quote_or_escape(&self, text: &[u8], quote: &[u8]) -> Option<usize> {
        match (quote.first(), self.escape) {
            (Some(&quote), Some(escape)) => memchr::memchr2(quote, escape, text),
            (Some(&only), None) | (None, Some(only)) => memchr::memchr(only, text),
            (None, None) => None,
        }
    }

    /// A field's text, or the field as it stands if its quotes are wrong.
    pub fn text_of<'t>(&self, field: &'t [u8]) -> Cow<'t, [u8]> {
        let mut text = Vec::new();
        let is_plain = self.find_quote_or_escape(field, &self.quote).is_none();
        if !is_plain && self.unquote(field, Escapes::Drop, &mut text) { text.into() } else { field.into() }
    }
}

/// False for an empty delimiter. They are so short that a call to compare them would cost more than this loop.
#[inline(always)]
fn starts_with(text: &[u8], delimiter: &[u8]) -> bool {
    (1..=text.len()).contains(&delimiter.len()) && delimiter.iter().zip(text).all(|(wanted, found)| wanted == found)
}

/// The length of the repeats of `part` that `text` starts with.
pub(super) fn leading_repeats(text: &[u8], part: &[u8]) -> usize {
    if part.is_empty() { 0 } else { text.chunks(part.len()).take_while(|chunk| *chunk == part).count() * part.len() }
}

/// Counts LF, CRLF and CR.
fn count_line_breaks(text: &[u8]) -> u64 {
    // Sums of bytes over short runs are what compiles to SIMD.
    const RUN: usize = 224;
    let is_break =
        |(&byte, &next): (&u8, &u8)| u8::from(byte == b'\n') | u8::from(byte == b'\r') & u8::from(next != b'\n');
    let in_run =
        |(run, shifted): (&[u8], &[u8])| u64::from(run.iter().zip(shifted).map(is_break).fold(0, u8::wrapping_add));
    let runs = text.chunks(RUN).zip(text.get(1..).unwrap_or_default().chunks(RUN));
    runs.map(in_run).sum::<u64>() + u64::from(matches!(text.last(), Some(b'\n' | b'\r')))
}
