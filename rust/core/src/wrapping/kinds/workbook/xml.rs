//! Walks through XML with `quick-xml`, in any charset and within bounds.
//!
//! Names count without their prefixes, which differ from writer to writer.

use super::failure::{damaged, from_library};
use super::memory::Memory;
use crate::error::{Error, Result};
use crate::wrapping::input::{HEAD, Lookahead, Watched};
use encoding_rs::{Encoding, UTF_8};
use quick_xml::XmlVersion;
use quick_xml::encoding::{DecodingReader, detect_encoding};
use quick_xml::escape::resolve_predefined_entity;
use quick_xml::events::Event;
use quick_xml::events::attributes::Attributes;
use std::borrow::Cow;
use std::io::{self, BufRead, Read};

/// The parser keeps the name of each open element.
const DEEPEST: usize = 256;
const LONGEST_NAME: usize = 1024;

pub struct Xml<'a> {
    reader: quick_xml::Reader<Pieces<'a>>,
    buffer: Vec<u8>,
    depth: usize,
    /// The last start tag, without its brackets, and the length of its name.
    tag: String,
    name_length: usize,
}

/// An element that is open.
#[derive(Clone, Copy)]
pub struct Element(usize);

pub const DOCUMENT: Element = Element(0);

pub enum Node {
    /// An element has started.
    Start,
    End,
    Text,
}

impl<'a> Xml<'a> {
    pub fn new(bytes: &'a mut dyn Read, memory: &'a Memory<'a>) -> Result<Self> {
        let mut bytes = Lookahead::new(bytes);
        let encoding = encoding_of(bytes.peek(HEAD).map_err(from_library)?);
        let text = Lookahead::new(in_utf8(bytes, encoding));
        let mut reader = quick_xml::Reader::from_reader(Pieces { text, memory, taken: 0 });
        reader.config_mut().expand_empty_elements = true;
        Ok(Self { reader, buffer: Vec::new(), depth: 0, tag: String::new(), name_length: 0 })
    }

    /// The one that has just started.
    pub fn element(&self) -> Element {
        Element(self.depth)
    }

    pub fn is_directly_in(&self, Element(depth): Element) -> bool {
        self.depth == depth + 1
    }

    pub fn name(&self) -> &str {
        local(&self.tag[..self.name_length])
    }

    /// The names and raw values of the element that has just started.
    fn attributes(&self) -> Attributes<'_> {
        let mut attributes = Attributes::new(&self.tag, self.name_length);
        attributes.with_checks(false);
        attributes
    }

    /// The values of all attributes with this name, which can come once for each prefix.
    pub fn all_of(&self, name: &str) -> impl Iterator<Item = Result<Cow<'_, str>>> {
        let named =
            self.attributes().filter(move |found| found.as_ref().map_or(true, |found| local(found.key.0) == name));
        named.map(|found| found.map_err(damaged)?.normalized_value(XmlVersion::Implicit1_0).map_err(damaged))
    }

    pub fn attribute(&self, name: &str) -> Result<Option<Cow<'_, str>>> {
        self.all_of(name).next().transpose()
    }

    /// Empty if there is none.
    pub fn word(&self, name: &str) -> Result<String> {
        Ok(self.attribute(name)?.unwrap_or_default().into())
    }

    pub fn number(&self, name: &str) -> Result<Option<u32>> {
        let parse =
            |text: Cow<str>| text.trim().parse().map_err(|_| damaged(format!("an attribute {name} is no count")));
        self.attribute(name)?.filter(|text| !text.is_empty()).map(parse).transpose()
    }

    pub fn flag(&self, name: &str) -> Result<bool> {
        Ok(matches!(self.attribute(name)?.as_deref(), Some("1" | "true")))
    }

    /// The next thing inside an element, however deep. A text is added to `text`, if there is one.
    pub fn next_node(&mut self, Element(depth): Element, text: Option<&mut String>) -> Result<Option<Node>> {
        while self.depth >= depth {
            self.buffer.clear();
            self.reader.get_mut().taken = 0;
            let more = match self.reader.read_event_into(&mut self.buffer).map_err(explain)? {
                Event::Start(tag) => {
                    (self.depth, self.name_length) = (self.depth + 1, tag.name().0.len());
                    if self.depth > DEEPEST || self.name_length > LONGEST_NAME {
                        return Err(damaged("its XML is nested too deeply, or has too long a name"));
                    }
                    self.tag.clear();
                    self.tag.push_str(&tag);
                    return Ok(Some(Node::Start));
                }
                Event::End(_) => {
                    self.depth = self.depth.saturating_sub(1);
                    return Ok((self.depth >= depth).then_some(Node::End));
                }
                Event::Eof if self.depth > 0 => return Err(damaged("its XML ends too early")),
                Event::Eof => break,
                _ if text.is_none() => continue,
                Event::Text(part) => part.xml10_content(),
                Event::CData(part) => part.xml10_content(),
                Event::GeneralRef(name) => match name.resolve_char_ref().map_err(damaged)? {
                    Some(character) => String::from(character).into(),
                    None => {
                        resolve_predefined_entity(&name).ok_or_else(|| damaged("it has an entity of its own"))?.into()
                    }
                },
                _ => continue,
            };
            if let Some(text) = text {
                self.reader.get_ref().memory.fit_piece(text.len() + more.len())?;
                text.push_str(&more);
            }
            return Ok(Some(Node::Text));
        }
        Ok(None)
    }

    /// Moves to the next element inside this one, however deep. False at its end.
    pub fn next_in(&mut self, element: Element) -> Result<bool> {
        while let Some(node) = self.next_node(element, None)? {
            if matches!(node, Node::Start) {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// Adds all the text in the element that has just started.
    pub fn read_text(&mut self, text: &mut String) -> Result<()> {
        let element = self.element();
        while self.next_node(element, Some(text))?.is_some() {}
        Ok(())
    }

    pub fn close(&mut self, element: Element) -> Result<()> {
        while self.next_in(element)? {}
        Ok(())
    }

    /// Passes over the element that has just started.
    pub fn skip(&mut self) -> Result<()> {
        self.close(self.element())
    }

    /// Some of the XML that comes next, for a twin of the parser to take whole elements from.
    ///
    /// Call it only after an end tag, when the parser holds nothing back.
    pub fn ahead(&mut self) -> Result<&[u8]> {
        const LEAST: usize = if cfg!(any(test, fuzzing)) { 100 } else { 32 << 10 };
        let text = &mut self.reader.get_mut().text;
        if text.held().len() < LEAST {
            text.peek(8 * LEAST).map_err(from_library)?;
        }
        // The tests' short view cuts their small inputs everywhere.
        Ok(&text.held()[..text.held().len().min(8 * LEAST)])
    }

    pub fn pass_over(&mut self, count: usize) {
        self.reader.get_mut().text.consume(count);
    }

    /// Reads to the end without parsing, where a zip's checksum is held to what came.
    pub fn finish(&mut self) -> Result<()> {
        io::copy(&mut self.reader.get_mut().text, &mut io::sink()).map(drop).map_err(from_library)
    }
}

fn local(name: &str) -> &str {
    name.bytes().position(|byte| byte == b':').map_or(name, |colon| &name[colon + 1..])
}

fn explain(error: quick_xml::Error) -> Error {
    match error {
        quick_xml::Error::Io(shared) => {
            shared.get_ref().and_then(|inner| inner.downcast_ref()).cloned().unwrap_or_else(|| damaged(shared))
        }
        other => damaged(other),
    }
}

/// What its first bytes or its declaration say.
pub fn encoding_of(head: &[u8]) -> &'static Encoding {
    let declared = || match quick_xml::Reader::from_reader(head).read_event() {
        Ok(Event::Decl(declaration)) => declaration.encoder().map(Encoding::output_encoding),
        _ => None,
    };
    let marked = detect_encoding(head).filter(|found| found.bom_len() > 0 || found.encoding() != UTF_8);
    marked.map(|found| found.encoding()).or_else(declared).unwrap_or(UTF_8)
}

/// UTF-8 itself is not checked here.
pub fn in_utf8<'a>(bytes: impl BufRead + 'a, encoding: &'static Encoding) -> Box<dyn Read + 'a> {
    if encoding == UTF_8 {
        return Box::new(bytes);
    }
    let mut decoded = DecodingReader::new(bytes);
    decoded.set_encoding(encoding);
    Box::new(Watched(decoded, |read: io::Result<&[u8]>| read.map(drop).map_err(from_library)))
}

/// The parser copies each tag or text whole, however long. This counts the copy before it is made.
struct Pieces<'a> {
    text: Lookahead<Box<dyn Read + 'a>>,
    memory: &'a Memory<'a>,
    /// For the current piece.
    taken: usize,
}

impl BufRead for Pieces<'_> {
    #[inline]
    fn fill_buf(&mut self) -> io::Result<&[u8]> {
        self.memory.fit_piece(self.taken)?;
        self.text.fill_buf()
    }

    #[inline]
    fn consume(&mut self, count: usize) {
        self.taken += count;
        self.text.consume(count);
    }
}

impl Read for Pieces<'_> {
    fn read(&mut self, out: &mut [u8]) -> io::Result<usize> {
        self.text.read(out)
    }
}
