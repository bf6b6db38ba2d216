//! What a row in the table of wrappings is.

use super::input::{Input, ReadSeek};
use super::limits::Limits;
use super::member::Content;
use crate::budget::{Account, Need, Reservation};
use crate::charset::NameCharset;
use crate::error::{Error, Result};
use crate::host::Source;
use std::io::{self, Read};
use std::ops::Range;

pub struct Wrapping {
    pub name: &'static str,
    /// In lower case. They only hint: the bid decides.
    pub suffixes: &'static [&'static str],
    pub bid: Bid,
    pub action: Action,
}

/// How a wrapping claims a file.
pub enum Bid {
    /// By first bytes that no text has.
    Signature(fn(&[u8]) -> bool),
    /// By looking further, or at the name in lower case, since its first bytes could be anything's.
    Probe(fn(&mut Input, &str) -> io::Result<bool>),
    /// By the first bytes and the name of what is text too, for a reader that would not take it as text.
    Markup(fn(&[u8], &str) -> bool),
}

pub enum Action {
    Filter(Filter),
    Archive(Archive),
    /// It holds no rows for us, and `name` says what it is. With a cure, if exporting it as text is not the one.
    Refusal(Option<&'static str>),
}

/// A compression: one run of bytes in, one out.
pub struct Filter {
    /// Decodes one stream, and leaves the input just after it.
    pub open: for<'a> fn(Input<'a>, &Allowance) -> Result<Box<dyn Decoder<'a> + 'a>>,
    /// Whether these bytes after a stream start another, which is read as its continuation.
    pub continues: fn(&[u8]) -> bool,
    /// The stream's header decides how much memory the decoder takes.
    pub has_dictionary: bool,
    pub cutting: Cutting,
}

pub enum Cutting {
    /// Decoding is the cost, and starts only at the start.
    Never,
    /// Decoding is so quick that each task can do it from the start, and keep only its share.
    Shares,
    /// Decoding can start at any block.
    Blocks(OpenBlocks),
}

type OpenBlocks = fn(Box<dyn Source>, Limits) -> Result<Box<dyn Content>>;

pub trait Decoder<'a>: Read {
    fn into_input(self: Box<Self>) -> Input<'a>;
}

/// Makes a [`Decoder`] of a library's reader. It holds `memory` for as long as it lives.
pub fn decoder<'a, R: Read + 'a>(
    reader: R,
    into_input: fn(R) -> Input<'a>,
    memory: Reservation,
) -> Box<dyn Decoder<'a> + 'a> {
    Box::new(LibraryDecoder { reader, into_input, _memory: memory })
}

struct LibraryDecoder<'a, R> {
    reader: R,
    into_input: fn(R) -> Input<'a>,
    _memory: Reservation,
}

impl<R: Read> Read for LibraryDecoder<'_, R> {
    fn read(&mut self, out: &mut [u8]) -> io::Result<usize> {
        self.reader.read(out)
    }
}

impl<'a, R: Read> Decoder<'a> for LibraryDecoder<'a, R> {
    fn into_input(self: Box<Self>) -> Input<'a> {
        (self.into_input)(self.reader)
    }
}

type ReadRange = fn(&mut dyn ReadSeek, Range<u64>, &Allowance, &mut dyn Visitor) -> Result<()>;
type ReadStream = fn(&mut dyn Read, &Allowance, &mut dyn Visitor) -> Result<()>;

/// Named entries, each a run of bytes.
pub struct Archive {
    /// Reads the entries that start in a range of the file.
    pub read: ReadRange,
    /// Reads all entries without seeking. An archive that cannot is spooled to a file first.
    pub stream: Option<ReadStream>,
    pub list: fn(&mut dyn ReadSeek, &Allowance) -> Result<Listing>,
    pub has_dictionary: bool,
}

#[derive(Default)]
pub struct Entry {
    pub name: String,
    /// Nothing says in which charset the name is, so it may be garbled.
    pub is_name_guessed: bool,
    pub size: u64,
    pub is_encrypted: bool,
    /// For a hard link, the earlier entry that has its data.
    pub link_target: Option<String>,
}

pub struct Sheet {
    pub name: String,
    pub is_hidden: bool,
    pub counts_from_1904: bool,
}

pub trait Visitor {
    /// Offers an entry. True asks for its bytes.
    fn wants(&mut self, entry: &Entry) -> Result<bool>;

    /// Takes the bytes of the entry that it wanted.
    fn take(&mut self, bytes: &mut dyn Read) -> Result<()>;

    /// Reads and drops bytes that must be decoded to reach the next entry, within the limits.
    fn drain(&mut self, bytes: &mut dyn Read) -> Result<()>;

    /// The archive turns out to be a document that has no rows.
    fn is_document(&mut self, what: &str) -> Result<()>;

    /// The same with the error, which counts only if the document is selected.
    fn refuse(&mut self, error: Error) -> Result<()>;

    /// The archive turns out to be a workbook. True asks for its sheets.
    fn wants_workbook(&mut self) -> Result<bool>;

    /// The defined name or table that is to be read in place of whole sheets.
    fn range_name(&self) -> Option<String>;

    /// Gives the cells that the name has in the sheet that comes next.
    fn name_covers(&mut self, first: (u32, u32), last: (u32, u32));

    fn wants_sheet(&mut self, sheet: &Sheet) -> Result<bool>;

    /// Takes the cells of the sheet that it wanted.
    fn take_sheet(&mut self, cells: &mut dyn Read) -> Result<()>;
}

#[derive(Default)]
pub struct Listing {
    /// In the order of their offsets.
    pub entries: Vec<Listed>,
    /// Where the entries start that listing did not reach.
    pub unlisted_from: Option<u64>,
}

pub struct Listed {
    pub entry: Entry,
    /// Where reading starts for it. The entries of a solid block share one.
    pub offset: u64,
    pub storage: Storage,
}

pub enum Storage {
    /// Its bytes lie there as they are, with no checksum over them.
    Plain(Range<u64>),
    /// As [`Cutting::Shares`].
    QuickToDecode,
    Other,
}

/// Holds bytes that a layer makes and uses up itself, such as a workbook's XML, to the limit on expansion.
pub trait Work {
    /// It heeds a cancel too.
    fn count(&self, bytes: usize) -> Result<()>;
}

/// What one layer may use.
pub struct Allowance<'a> {
    /// The most for a dictionary or a directory.
    pub memory: u64,
    pub password: Option<&'a str>,
    pub name_charset: Option<&'a NameCharset>,
    pub heed_cancel: &'a dyn Fn() -> Result<()>,
    pub account: &'a Account,
    pub work: &'a dyn Work,
    /// Whether some bytes have the signature of a compression or an archive.
    pub starts_packed: fn(&[u8]) -> bool,
}

impl Allowance<'_> {
    /// Memory that a file asks for, within the table's limit and the process's budget.
    pub fn reserve(&self, bytes: u64, what: &str) -> Result<Reservation> {
        let mut reservation = Reservation::default();
        self.grow(&mut reservation, bytes, what).map(|()| reservation)
    }

    pub fn grow(&self, reservation: &mut Reservation, need: impl Into<Need>, what: &str) -> Result<()> {
        let Need { now, expected } = need.into();
        if now > self.memory {
            return Err(Error::needs_memory(what));
        }
        reservation
            .grow_to(Need { now, expected: expected.min(self.memory) }, self.account, &mut || (self.heed_cancel)())
    }

    /// Memory that a decoder takes for any file, so that the table's limit does not apply.
    pub fn reserve_fixed(&self, bytes: u64) -> Result<Reservation> {
        let mut reservation = Reservation::default();
        reservation.grow_to(bytes, self.account, &mut || (self.heed_cancel)()).map(|()| reservation)
    }
}

pub fn needs_password() -> Error {
    Error::data(
        "it is encrypted. Store the password with Hadoop's credential provider and name it in \
         decant.password.alias, or on the command line set DECANT_PASSWORD",
    )
}

pub fn wrong_password() -> Error {
    Error::data(
        "the password is wrong, or the encrypted data is damaged. Check decant.password.alias or DECANT_PASSWORD",
    )
}

pub fn trailing_bytes(wrapping: &str) -> Error {
    Error::damaged(wrapping, "other bytes follow the end of the stream")
}
