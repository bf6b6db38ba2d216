//! Zip archives, read from the central directory.

use super::workbook::Document;
use super::zip_directory::{END_SIGNATURE, holds_member, read_directory};
use super::zip_entry::read_entry;
use crate::charset::NameCharset;
use crate::error::Result;
use crate::wrapping::input::{HEAD, Input, ReadSeek};
use crate::wrapping::row::{Action, Allowance, Archive, Bid, Entry, Listed, Listing, Storage, Visitor, Wrapping};
use ::zip::CompressionMethod;
use ::zip::read::ZipFileEntry;
use std::io;
use std::ops::Range;

pub use super::zip_directory::{MEMBER_SIGNATURE, has_directory};

pub const ARCHIVE: Archive = Archive { read, stream: None, list, has_dictionary: true };

pub const ZIP: Wrapping =
    Wrapping { name: "zip", suffixes: &[".zip"], bid: Bid::Probe(is_zip), action: Action::Archive(ARCHIVE) };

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
    if let Some(document) = Document::of(&directory.entries) {
        return document.read(file, &directory.entries, allowance, visitor);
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
    if Document::of(&directory.entries).is_some() {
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
