//! The one error type, and the means to put outsiders' text into a message safely.

use crate::advice::Advice;
use std::{fmt, io};

pub type Result<T> = std::result::Result<T, Error>;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ErrorKind {
    /// The bytes of a file are cut short or corrupt.
    Damage,
    /// The file is whole but does not fit the table, or passes another limit than that on memory.
    Data,
    /// The file or member is not text at all.
    Foreign,
    /// Reading it would take more memory than one reader may have.
    Memory,
    /// A property or a column list is wrong.
    Usage,
    /// The machine or the JVM failed us.
    Host,
    /// A panic: a fault of ours.
    Internal,
}

#[derive(Clone, Debug)]
pub struct Error {
    pub kind: ErrorKind,
    place: Option<String>,
    cause: String,
    /// Set if a check has failed.
    pub advice: Option<Box<Advice>>,
}

impl Error {
    fn new(kind: ErrorKind, cause: impl Into<String>) -> Self {
        Self { kind, place: None, cause: cause.into(), advice: None }
    }

    pub fn data(cause: impl Into<String>) -> Self {
        Self::new(ErrorKind::Data, cause)
    }

    pub fn foreign(what: &str, cure: &str) -> Self {
        Self::new(ErrorKind::Foreign, format!("this looks like {what}, which this table cannot read. {cure}"))
    }

    pub fn usage(cause: impl Into<String>) -> Self {
        Self::new(ErrorKind::Usage, cause)
    }

    pub fn host(cause: impl Into<String>) -> Self {
        Self::new(ErrorKind::Host, cause)
    }

    pub fn internal(detail: &str) -> Self {
        Self::new(ErrorKind::Internal, format!("an internal error in Decant ({}). Please report it", printable(detail)))
    }

    pub fn damaged(format: &str, detail: impl fmt::Display) -> Self {
        let detail = printable(&detail.to_string());
        let cause = format!("the {format} data is damaged or cut short ({detail}). Ask the sender for a new copy");
        Self::new(ErrorKind::Damage, cause)
    }

    /// Blames `format` for a decoder's error, unless it only passes on one of ours from the layer below.
    pub fn from_decoder(format: &str, error: io::Error) -> Self {
        match error.downcast::<Self>() {
            Ok(ours) => ours,
            Err(error) if error.kind() == io::ErrorKind::OutOfMemory => Self::needs_memory(format),
            Err(error) => Self::damaged(format, error),
        }
    }

    pub fn needs_memory(what: &str) -> Self {
        let cause = format!("reading this {what} needs more memory than decant.max.memory.bytes allows");
        Self::new(ErrorKind::Memory, format!("{cause}. {}", raise("max.memory.bytes")))
    }

    pub fn cause(&self) -> &str {
        &self.cause
    }

    /// Says where it happened. The innermost caller knows best, so the first place stays.
    pub fn at(mut self, place: impl fmt::Display) -> Self {
        self.place.get_or_insert_with(|| place.to_string());
        self
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(place) = &self.place {
            write!(f, "{place}: ")?;
        }
        f.write_str(&self.cause)?;
        self.advice.iter().try_for_each(|advice| write!(f, ".{advice}"))
    }
}

impl std::error::Error for Error {}

impl From<Error> for io::Error {
    fn from(error: Error) -> Self {
        Self::other(error)
    }
}

impl From<io::Error> for Error {
    fn from(error: io::Error) -> Self {
        error.downcast::<Self>().unwrap_or_else(|other| Self::host(other.to_string()))
    }
}

/// The cure for a limit that was passed, given its name without `decant.`.
pub fn raise(limit: &str) -> String {
    format!("Raise decant.{limit}, as far as the site's decant.ceiling.{limit} allows")
}

/// Spells out the characters that could move a cursor, forge a log line or reorder text.
pub fn printable(text: &str) -> String {
    if text.bytes().fold(true, |is_plain, byte| is_plain & matches!(byte, b' '..=b'~')) {
        return text.into();
    }
    let mut out = String::with_capacity(text.len());
    for c in text.chars() {
        match c {
            '\t' | '\r' | '\n' => out.extend(c.escape_default()),
            c if is_hidden(c) => out.push_str(&format!("\\u{:04X}", c as u32)),
            c => out.push(c),
        }
    }
    out
}

fn is_hidden(character: char) -> bool {
    let has_no_width = matches!(character, '\u{200b}' | '\u{feff}');
    let steers_layout =
        matches!(character, '\u{200e}' | '\u{200f}' | '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
    character.is_control() || has_no_width || steers_layout
}

/// A value for a message: quoted, cut short and printable.
pub fn shown(value: impl AsRef<[u8]>) -> String {
    const LONGEST: usize = 60;
    let value = value.as_ref();
    let text = String::from_utf8_lossy(&value[..value.len().min(4 * LONGEST + 4)]);
    match text.char_indices().nth(LONGEST) {
        Some((end, _)) => ["'", &printable(&text[..end]), "...'"].concat(),
        None => ["'", &printable(&text), "'"].concat(),
    }
}

/// `a, b and c`. A header can have a million fields, so a very long list is cut.
pub fn listed(items: impl ExactSizeIterator<Item = String>) -> String {
    const MOST: usize = 200;
    let more = items.len().saturating_sub(MOST);
    let mut items: Vec<_> = items.take(MOST).chain((more > 0).then(|| format!("{more} more"))).collect();
    let last = items.pop().unwrap_or_default();
    if items.is_empty() { last } else { format!("{} and {last}", items.join(", ")) }
}
