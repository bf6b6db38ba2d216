//! What `html5gum`'s tokens mean to a table.

use crate::error::Result;
use crate::wrapping::input::{HEAD, Lookahead, Watched};
use crate::wrapping::kinds::workbook::failure::from_library;
use crate::wrapping::kinds::workbook::memory::Memory;
use crate::wrapping::kinds::workbook::xml::{encoding_of, in_utf8};
use encoding_rs::{Encoding, UTF_8};
use html5gum::emitters::callback::{Callback, CallbackEmitter, CallbackEvent};
use html5gum::{IoReader, Span, Tokenizer};
use std::cell::Cell;
use std::io::{self, Read};
use std::rc::Rc;

pub enum Token {
    StartOfTable,
    EndOfTable,
    /// The start or the end of `thead`, `tbody` or `tfoot`.
    Section,
    StartOfRow,
    EndOfRow,
    StartOfCell {
        columns: u32,
        rows: u32,
    },
    EndOfCell,
    LineBreak,
    /// The start or the end of something that has lines of its own, such as a paragraph.
    Block,
    Text(Vec<u8>),
    EndOfPage,
    Other,
}

pub struct Tokens<'a> {
    tokenizer: Tokenizer<IoReader<Box<dyn Read + 'a>>, CallbackEmitter<Tag, Token>>,
    /// The bytes read since the last token, all of which the tokenizer may hold.
    held: Rc<Cell<usize>>,
    has_seen_end_of_page: bool,
}

impl<'a> Tokens<'a> {
    pub fn new(bytes: &'a mut dyn Read, memory: &'a Memory<'a>) -> Result<Self> {
        let mut bytes = Lookahead::new(bytes);
        let head = bytes.peek(HEAD)?;
        let of_table = memory.allowance.name_charset.and_then(|charset| charset.encoding());
        let marked = Encoding::for_bom(head)
            .map(|(encoding, _)| encoding)
            .or(Some(encoding_of(head)).filter(|&found| found != UTF_8));
        let encoding = marked.or_else(|| declared(head)).or(of_table).unwrap_or(UTF_8);
        let held = Rc::new(Cell::new(0));
        let count = held.clone();
        let text: Box<dyn Read> = Box::new(Watched(in_utf8(bytes, encoding), move |read: io::Result<&[u8]>| {
            count.set(count.get() + read?.len());
            memory.fit_piece(count.get())
        }));
        let mut emitter = CallbackEmitter::new(Tag::default());
        emitter.naively_switch_states(true);
        Ok(Self {
            tokenizer: Tokenizer::new_with_emitter(IoReader::new(text), emitter),
            held,
            has_seen_end_of_page: false,
        })
    }

    pub fn next(&mut self) -> Result<Option<Token>> {
        self.held.set(0);
        let token = self.tokenizer.next().transpose().map_err(from_library)?;
        self.has_seen_end_of_page |= matches!(token, Some(Token::EndOfPage));
        Ok(token)
    }

    /// After it, a table that is still open was left so by its writer, and not by a transfer that broke off.
    pub fn has_seen_end_of_page(&self) -> bool {
        self.has_seen_end_of_page
    }
}

/// What a `meta` element says, unless that is UTF-8 and the bytes are not.
fn declared(head: &[u8]) -> Option<&'static Encoding> {
    let text = String::from_utf8_lossy(head).to_ascii_lowercase();
    let label = text.split("<meta").skip(1).find_map(|rest| rest.split('>').next()?.split_once("charset="))?.1;
    let label = label.trim_start_matches(['"', '\'']).split(['"', '\'', ';', ' ', '/']).next()?;
    let is_utf8 = str::from_utf8(head).map_or_else(|error| error.error_len().is_none(), |_| true);
    Encoding::for_label_no_replacement(label.as_bytes())
        .map(Encoding::output_encoding)
        .filter(|&found| found != UTF_8 || is_utf8)
}

/// The start tag that is being read, or was read last.
#[derive(Default)]
struct Tag {
    name: Vec<u8>,
    attribute: Vec<u8>,
    columns: Option<u32>,
    rows: Option<u32>,
}

impl Callback<Token, ()> for Tag {
    fn handle_event(&mut self, event: CallbackEvent<'_>, _: Span<()>) -> Option<Token> {
        match event {
            CallbackEvent::OpenStartTag { name } => {
                name.clone_into(&mut self.name);
                (self.columns, self.rows) = (None, None);
            }
            CallbackEvent::AttributeName { name } => name.clone_into(&mut self.attribute),
            CallbackEvent::AttributeValue { value } => {
                let count = || str::from_utf8(value).ok()?.trim().parse().ok();
                match &self.attribute[..] {
                    b"colspan" => self.columns = count(),
                    b"rowspan" => self.rows = count(),
                    _ => {}
                }
            }
            CallbackEvent::CloseStartTag { .. } => return Some(self.start()),
            CallbackEvent::EndTag { name } => {
                self.name.clear();
                return Some(end(name));
            }
            CallbackEvent::String { value } if !matches!(&self.name[..], b"script" | b"style" | b"title") => {
                return Some(Token::Text(value.into()));
            }
            CallbackEvent::Error(_) => {}
            _ => return Some(Token::Other),
        }
        None
    }
}

impl Tag {
    fn start(&self) -> Token {
        match &self.name[..] {
            b"table" => Token::StartOfTable,
            b"tr" => Token::StartOfRow,
            // The bounds are those of browsers, and 0 rows are all that are left.
            b"td" | b"th" => Token::StartOfCell {
                columns: self.columns.unwrap_or(1).clamp(1, 1000),
                rows: self.rows.map_or(1, |rows| if rows == 0 { u32::MAX } else { rows.min(65_534) }),
            },
            name => either_end(name),
        }
    }
}

fn end(name: &[u8]) -> Token {
    match name {
        b"table" => Token::EndOfTable,
        b"tr" => Token::EndOfRow,
        b"td" | b"th" => Token::EndOfCell,
        b"body" | b"html" => Token::EndOfPage,
        name => either_end(name),
    }
}

fn either_end(name: &[u8]) -> Token {
    match name {
        b"thead" | b"tbody" | b"tfoot" | b"caption" => Token::Section,
        b"br" => Token::LineBreak,
        b"p" | b"div" | b"li" | [b'h', b'1'..=b'6'] => Token::Block,
        _ => Token::Other,
    }
}
