//! Zip archives, read from the central directory.

use super::workbook::{Weight, read_ods, read_xlsb, read_xlsx};
use super::zip_directory::{
    END_SIGNATURE, MEMBER_HEADER, explain, holds_member, read_array, read_directory, read_up_to,
    refuse_strong_encryption, sum_of_lengths,
};
use super::{bzip2, deflate, xz, zstd};
use crate::budget::Reservation;
use crate::charset::NameCharset;
use crate::error::{Error, ErrorKind, Result};
use crate::wrapping::input::{HEAD, Input, Lookahead, ReadSeek, Watched, checked};
use crate::wrapping::row::{
    Action, Allowance, Archive, Bid, Entry, Listed, Listing, Storage, Visitor, Wrapping, needs_password, wrong_password,
};
use crate::wrapping::streams::Streams;
use ::zip::read::ZipFileEntry;
use ::zip::{CompressionMethod, ZipReadOptions};
use std::cell::Cell;
use std::io::{self, Read, SeekFrom};
use std::ops::Range;

pub use super::zip_directory::{MEMBER_SIGNATURE, has_directory};

pub const ARCHIVE: Archive = Archive { read, stream: None, list, has_dictionary: true };

pub const ZIP: Wrapping =
    Wrapping { name: "zip", suffixes: &[".zip"], bid: Bid::Probe(is_zip), action: Action::Archive(ARCHIVE) };

/// The library's decoder refuses larger windows.
const LARGEST_ZSTD_WINDOW: u64 = 128 << 20;

/// A zip may have leading bytes. One without members is only its end, and a last volume may be only its directory.
fn is_zip(input: &mut Input, name: &str) -> io::Result<bool> {
    let head = input.peek(HEAD)?;
    let is_empty = head.strip_prefix(END_SIGNATURE).is_some_and(|rest| rest.starts_with(&[0; 4]));
    let is_named_end =
        name.ends_with(".zip") && head.contains(&0) && memchr::memmem::find(head, END_SIGNATURE).is_some();
    Ok(is_empty || holds_member(head) || is_named_end)
}

fn read(file: &mut dyn ReadSeek, range: Range<u64>, allowance: &Allowance, visitor: &mut dyn Visitor) -> Result<()> {
    let directory = read_directory(file, allowance)?;
    let _memory = directory.memory;
    match document_kind(&directory.entries) {
        Some(Document::Workbook(read_sheets)) => {
            return read_workbook(file, directory.entries, read_sheets, allowance, visitor);
        }
        Some(Document::Other(what)) => return visitor.is_document(what),
        None => {}
    }
    for entry in directory.entries {
        if range.contains(&entry.header_start()) && visitor.wants(&describe(&entry, allowance))? {
            read_entry(file, entry, allowance, &mut |bytes| visitor.take(bytes))?;
        }
    }
    Ok(())
}

fn list(file: &mut dyn ReadSeek, allowance: &Allowance) -> Result<Listing> {
    let directory = read_directory(file, allowance)?;
    if document_kind(&directory.entries).is_some() {
        return Ok(Listing::default());
    }
    let listed = |entry: &ZipFileEntry| {
        let is_quick = !entry.encrypted()
            && matches!(
                entry.compression(),
                CompressionMethod::Stored | CompressionMethod::Deflated | CompressionMethod::Zstd
            );
        let storage = if is_quick { Storage::QuickToDecode } else { Storage::Other };
        Listed { entry: describe(entry, allowance), offset: entry.header_start(), storage }
    };
    Ok(Listing { entries: directory.entries.iter().map(listed).collect(), unlisted_from: None })
}

/// The standard says that a name without the UTF-8 flag is CP437. Really it is UTF-8 from Unix and macOS, and the
/// sender's code page from Windows.
fn describe(entry: &ZipFileEntry, allowance: &Allowance) -> Entry {
    let raw = entry.name_raw();
    let name = match (std::str::from_utf8(raw), allowance.name_charset) {
        (Ok(name), _) => name.into(),
        (Err(_), Some(charset)) => charset.decode(raw),
        (Err(_), None) => entry.name().unwrap_or_else(|_| String::from_utf8_lossy(raw)).into(),
    };
    // A table's charset is that of its text. If that has one byte a character, the names may still have two.
    let is_name_guessed =
        std::str::from_utf8(raw).is_err() && !matches!(allowance.name_charset, Some(NameCharset::Library(_)));
    Entry { name, is_name_guessed, size: entry.size(), is_encrypted: entry.encrypted(), link_target: None }
}

type ReadSheets = fn(&mut dyn ReadSeek, &mut dyn Visitor) -> Result<()>;

enum Document {
    Workbook(ReadSheets),
    Other(&'static str),
}

/// What the zip is, if it is really an office document.
fn document_kind(entries: &[ZipFileEntry]) -> Option<Document> {
    let has = |prefix: &str| entries.iter().any(|entry| entry.name_raw().starts_with(prefix.as_bytes()));
    if has("[Content_Types].xml") && (has("xl/") || has("xl\\")) {
        Some(Document::Workbook(if has("xl/workbook.bin") { read_xlsb } else { read_xlsx }))
    } else if has("[Content_Types].xml") && (has("word/") || has("ppt/")) {
        Some(Document::Other("an Office document"))
    } else {
        (has("mimetype") && (has("content.xml") || has("encrypted-package"))).then_some(Document::Workbook(read_ods))
    }
}

/// All parts are unpacked once before any is parsed. That finds damage and bombs, and what parsing will hold in memory.
fn read_workbook(
    file: &mut dyn ReadSeek,
    parts: Vec<ZipFileEntry>,
    read_sheets: ReadSheets,
    allowance: &Allowance,
    visitor: &mut dyn Visitor,
) -> Result<()> {
    if !visitor.wants_workbook()? {
        return Ok(());
    }
    let mut weight = Weight::default();
    let mut memory = Reservation::default();
    for part in parts {
        weight.start_part(&String::from_utf8_lossy(part.name_raw()));
        let mut weigh = |read: io::Result<&[u8]>| {
            weight.see(read.map_err(|error| Error::from_decoder("workbook", error))?);
            allowance.grow(&mut memory, weight.bytes(), "workbook")
        };
        read_entry(file, part, allowance, &mut |bytes| visitor.drain(&mut Watched(bytes, &mut weigh)))?;
    }
    read_sheets(file, visitor)
}

/// Hands over the entry's checked bytes.
fn read_entry(
    file: &mut dyn ReadSeek,
    entry: ZipFileEntry,
    allowance: &Allowance,
    take: &mut dyn FnMut(&mut dyn Read) -> Result<()>,
) -> Result<()> {
    let data_start = data_start(file, &entry)?;
    // Our decoders are faster than the crate's, or keep to the limit on memory.
    let wrapping = match entry.compression() {
        _ if entry.encrypted() || entry.compressed_size() == 0 => None,
        CompressionMethod::Deflated => Some(&deflate::RAW),
        CompressionMethod::Bzip2 => Some(&bzip2::BZIP2),
        CompressionMethod::Xz => Some(&xz::XZ),
        CompressionMethod::Zstd => Some(&zstd::ZSTD),
        _ => None,
    };
    let Some(Wrapping { action: Action::Filter(filter), .. }) = wrapping else {
        return read_by_library(file, entry, data_start, allowance, take);
    };
    file.seek(SeekFrom::Start(data_start))?;
    let mut packed = file.take(entry.compressed_size());
    // The member's checksum says whether any bytes that trail its stream matter.
    let has_trailing_bytes = Cell::new(false);
    let unpacked = Streams::new("zip", filter, Lookahead::new(&mut packed), allowance, &has_trailing_bytes);
    take(&mut checked(unpacked, Some(entry.crc32()), entry.size(), "zip"))
}

fn read_by_library(
    mut file: &mut dyn ReadSeek,
    entry: ZipFileEntry,
    data_start: u64,
    allowance: &Allowance,
    take: &mut dyn FnMut(&mut dyn Read) -> Result<()>,
) -> Result<()> {
    let is_encrypted = entry.encrypted();
    if entry.compressed_size() == 0 && !is_encrypted {
        return take(&mut checked(io::empty(), Some(entry.crc32()), entry.size(), "zip"));
    }
    let password = if is_encrypted { Some(allowance.password.ok_or_else(needs_password)?) } else { None };
    let _memory = allowance.reserve(decoder_memory(file, &entry, data_start)?, "zip member")?;
    if is_encrypted && entry.crc32() == 0 && !size_is_confirmed(file, &entry, data_start)? {
        return Err(Error::damaged("zip", "its directory and a member's header disagree on the size"));
    }
    let blame = |error: io::Error| match Error::from_decoder("zip", error) {
        // One wrong password in 256 passes ZipCrypto's own check.
        error if is_encrypted && error.kind == ErrorKind::Damage => wrong_password(),
        error => error,
    };
    let options = ZipReadOptions::new().password(password.map(str::as_bytes));
    let unpacked = entry.with_reader(&mut file, options).map_err(explain)?;
    take(&mut Watched(unpacked, |read: io::Result<&[u8]>| read.map(drop).map_err(blame)))
}

fn data_start(file: &mut dyn ReadSeek, entry: &ZipFileEntry) -> Result<u64> {
    let header = read_array::<MEMBER_HEADER>(file, entry.header_start())?;
    if !header.starts_with(MEMBER_SIGNATURE) {
        return Err(Error::damaged("zip", "a member's header is missing"));
    }
    if entry.encrypted() {
        refuse_strong_encryption(&header)?;
    }
    Ok(entry.header_start() + MEMBER_HEADER as u64 + sum_of_lengths(&header[26..]))
}

/// With AES a member has no CRC, and the crate can stop in silence at a size that is too small. A second copy of
/// the size stands in the member's header, or after its data.
fn size_is_confirmed(file: &mut dyn ReadSeek, entry: &ZipFileEntry, data_start: u64) -> Result<bool> {
    const LONGEST_DESCRIPTOR: usize = 24;
    let size_in_header = entry.header_start() + 22;
    let header = read_up_to(file, size_in_header, (data_start - size_in_header) as usize)?;
    let size = (entry.size() as u32).to_le_bytes();
    let holds_size = |bytes: &[u8]| memchr::memmem::find(bytes, &size).is_some();
    let data_end = data_start.saturating_add(entry.compressed_size());
    Ok(holds_size(&header) || holds_size(&read_up_to(file, data_end, LONGEST_DESCRIPTOR)?))
}

/// What the crate would allocate on the word of the member's headers.
fn decoder_memory(file: &mut dyn ReadSeek, entry: &ZipFileEntry, data_start: u64) -> Result<u64> {
    const LARGEST_PPMD_MODEL: u64 = 256 << 20;
    Ok(match entry.compression() {
        CompressionMethod::Shrink | CompressionMethod::Reduce(_) | CompressionMethod::Implode => {
            entry.size().saturating_add(entry.compressed_size())
        }
        // Encryption hides the dictionary's size, but no more of it is used than the member is long.
        CompressionMethod::Lzma | CompressionMethod::Xz if entry.encrypted() => entry.size(),
        CompressionMethod::Zstd => entry.size().min(LARGEST_ZSTD_WINDOW),
        CompressionMethod::Ppmd if entry.encrypted() => entry.size().saturating_mul(32).min(LARGEST_PPMD_MODEL),
        CompressionMethod::Lzma => entry.size().min(u32::from_le_bytes(read_array(file, data_start + 5)?).into()),
        CompressionMethod::Ppmd => {
            let mebibytes = (u16::from_le_bytes(read_array(file, data_start)?) >> 4 & 0xff) + 1;
            u64::from(mebibytes) << 20
        }
        _ => 0,
    })
}
