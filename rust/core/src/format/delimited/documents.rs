//! Recognises text that is a document and no table. Cut at its commas, it would give rows of strings without an error.

use crate::check::Breach;
use crate::check::list::DOCUMENT;
use crate::error::{Error, ErrorKind};
use crate::record::Excerpt;

/// A value that closes later than this is taken for a document, without a look at what follows it.
const LONGEST_FIELD: usize = 1 << 20;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Document {
    Json,
    /// JSON that closes at the end of the first line, and is an object or has more lines below it.
    JsonLines,
    Xml,
    Html,
}

/// The text ends too early to tell.
pub struct Undecided;

impl Document {
    /// Look-alikes: `[1],a`, `["a"]⇥5`, `[Section]` and `<b>1</b>,a`.
    pub fn of(text: Excerpt) -> Result<Option<Self>, Undecided> {
        let text = Excerpt { bytes: text.bytes.trim_ascii_start(), ..text };
        match text.bytes.first() {
            Some(b'[' | b'{') => json(text),
            Some(b'<') => markup(text),
            _ => Ok(None),
        }
    }

    pub fn refusal(self) -> Error {
        let (what, cure) = match self {
            Self::Json => ("a JSON document", "Export it as delimited text, or as JSON Lines for Hive's JsonSerDe"),
            Self::JsonLines => ("JSON Lines", "Read it with DecantLineInputFormat and Hive's JsonSerDe"),
            Self::Xml => ("an XML document", "Export it as delimited text"),
            Self::Html => ("an HTML page", "If it was downloaded, it may be the page of an error. Fetch it again"),
        };
        let mut error = Error::from(Breach::new(&DOCUMENT, Error::foreign(what, cure).cause()));
        error.kind = ErrorKind::Foreign;
        error
    }
}

/// The first line, and what follows it.
fn split_line(text: Excerpt<'_>) -> Result<(&[u8], &[u8]), Undecided> {
    match memchr::memchr2(b'\r', b'\n', text.bytes) {
        Some(end) => Ok(text.bytes.split_at(end)),
        None if text.reaches_end || text.bytes.len() > LONGEST_FIELD => Ok((text.bytes, b"")),
        None => Err(Undecided),
    }
}

fn json(text: Excerpt) -> Result<Option<Document>, Undecided> {
    let (line, below) = split_line(text)?;
    let opens_like_json = match (text.bytes[0], text.bytes[1..].trim_ascii_start().first()) {
        (_, Some(b'"')) | (b'[', Some(b'{' | b'[')) => true,
        (b'[', Some(b'0'..=b'9' | b'-')) => line.contains(&b',') || line.trim_ascii_end().len() == 1,
        _ => false,
    };
    Ok(match after_value(line).map(<[u8]>::trim_ascii) {
        _ if !opens_like_json => None,
        Some([_, ..]) => None,
        Some([]) if line[0] == b'{' || !below.trim_ascii().is_empty() => Some(Document::JsonLines),
        _ => Some(Document::Json),
    })
}

/// What follows the bracket that closes the first one.
fn after_value(line: &[u8]) -> Option<&[u8]> {
    let mut depth = 0;
    let mut is_in_string = false;
    let mut bytes = line.iter();
    loop {
        match (bytes.next()?, is_in_string) {
            (b'"', _) => is_in_string = !is_in_string,
            (b'\\', true) => drop(bytes.next()),
            (b'[' | b'{', false) => depth += 1,
            (b']' | b'}', false) if depth == 1 => return Some(bytes.as_slice()),
            (b']' | b'}', false) => depth -= 1,
            _ => {}
        }
    }
}

fn markup(text: Excerpt) -> Result<Option<Document>, Undecided> {
    let (line, below) = split_line(text)?;
    let starts_with =
        |start: &str| line.get(..start.len()).is_some_and(|own| own.eq_ignore_ascii_case(start.as_bytes()));
    if ["<!doctype html", "<html>", "<html "].into_iter().any(starts_with) {
        return Ok(Some(Document::Html));
    }
    let name = &line[1..][..line[1..].iter().take_while(|byte| !b" \t>".contains(byte)).count()];
    let Some(content) = memchr::memchr(b'>', line).map(|end| line[end + 1..].trim_ascii()) else {
        return Ok(starts_with("<?xml").then_some(Document::Xml));
    };
    // Without a declaration, the root must hold other elements, and have either the first line or all the text to
    // itself.
    let is_root = match memchr::memmem::find(content, &[b"</", name, b">"].concat()) {
        _ if content.is_empty() => below.trim_ascii_start().starts_with(b"<") && !name.contains(&b'@'),
        Some(end) => {
            content.starts_with(b"<") && end + name.len() + 3 == content.len() && below.trim_ascii().is_empty()
        }
        None => content.starts_with(b"<") && line.len() > LONGEST_FIELD,
    };
    let is_html = ["<table", "<head", "<body", "<div"].into_iter().any(starts_with);
    let is_document = is_root || starts_with("<?xml") || starts_with("<!doctype ");
    Ok(is_document.then_some(if is_html { Document::Html } else { Document::Xml }))
}
