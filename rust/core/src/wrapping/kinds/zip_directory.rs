//! A zip's central directory, and the checks that it is this zip's and lists all of it.

use super::volume;
use crate::budget::{Need, Reservation};
use crate::error::{Error, ErrorKind, Result};
use crate::wrapping::input::{HEAD, ReadSeek};
use crate::wrapping::row::{Allowance, wrong_password};
use ::zip::read::{Config, ZipFileEntry};
use ::zip::result::ZipError;
use ::zip::unstable::read::ZipIterable;
use std::io::{Read, SeekFrom};

pub const MEMBER_SIGNATURE: &[u8] = b"PK\x03\x04";
pub const END_SIGNATURE: &[u8] = b"PK\x05\x06";
pub const MEMBER_HEADER: usize = 30;
const ENTRY_HEADER: usize = 46;
/// Roughly what one entry takes in memory, besides its name.
const ENTRY_BYTES: u64 = 400;
const LONGEST_LINK: u64 = 4096;
const STRONG_ENCRYPTION: u8 = 0x40;

pub struct Directory {
    /// The files, in the order of their data.
    pub entries: Vec<ZipFileEntry<'static>>,
    pub memory: Reservation,
}

pub fn explain(error: ZipError) -> Error {
    match error {
        ZipError::Io(error) => Error::from_decoder("zip", error),
        ZipError::InvalidPassword => wrong_password(),
        ZipError::UnsupportedArchive(_) | ZipError::CompressionMethodNotSupported(_) => {
            Error::data(format!("Decant cannot read this kind of zip ({error}). Repack it as one zip with Deflate"))
        }
        other => Error::damaged("zip", other),
    }
}

/// Whether the file ends as a zip does.
pub fn has_directory(file: &mut dyn ReadSeek) -> Result<bool> {
    match ZipIterable::try_new(file, Config::default()).map_err(explain) {
        Err(error) if error.kind == ErrorKind::Host => Err(error),
        Err(error) => Ok(error.kind != ErrorKind::Damage),
        Ok(_) => Ok(true),
    }
}

pub fn read_directory(file: &mut dyn ReadSeek, allowance: &Allowance) -> Result<Directory> {
    match read_entries(file, allowance) {
        Err(error) if matches!(error.kind, ErrorKind::Damage | ErrorKind::Data) => {
            Err(truer_cause(file)?.unwrap_or(error))
        }
        outcome => outcome,
    }
}

fn read_entries(file: &mut dyn ReadSeek, allowance: &Allowance) -> Result<Directory> {
    // No entry takes less room in the file than its header in the directory.
    let expected = file.seek(SeekFrom::End(0))? / ENTRY_HEADER as u64 * ENTRY_BYTES;
    let mut archive = ZipIterable::try_new(&mut *file, Config::default()).map_err(explain)?;
    let mut directory = Directory { entries: Vec::new(), memory: Reservation::default() };
    let mut held = 0;
    let mut first_member = u64::MAX;
    let mut last_entry = None;
    for entry in archive.files().map_err(explain)? {
        let entry = entry.map_err(explain)?;
        held += ENTRY_BYTES + (entry.name_raw().len() + entry.comment_raw().len()) as u64;
        allowance.grow(&mut directory.memory, Need { now: held, expected }, "zip's directory")?;
        first_member = first_member.min(entry.header_start());
        last_entry = Some(entry.central_header_start());
        // No checksum covers the attributes, so they count only where the size fits them.
        let is_link_or_folder =
            entry.is_symlink() && entry.size() <= LONGEST_LINK || entry.is_dir() && entry.size() == 0;
        if !is_link_or_folder {
            directory.entries.push(entry);
        }
    }
    directory.memory.shrink_to(held);
    if has_unlisted_members(file, first_member, last_entry)? {
        return Err(Error::damaged(
            "zip",
            "it has members that its directory does not list, as when two zips are joined",
        ));
    }
    directory.entries.sort_by_key(ZipFileEntry::header_start);
    if has_overlap(&directory.entries) {
        return Err(Error::damaged("zip", "two members overlap"));
    }
    Ok(directory)
}

pub fn find_again(
    file: &mut dyn ReadSeek,
    known: &ZipFileEntry,
    allowance: &Allowance,
) -> Result<ZipFileEntry<'static>> {
    for entry in ZipIterable::try_new(file, Config::default()).map_err(explain)?.files().map_err(explain)? {
        allowance.work.count(ENTRY_BYTES as usize)?;
        let entry = entry.map_err(explain)?;
        if entry.central_header_start() == known.central_header_start() {
            return Ok(entry);
        }
    }
    Err(Error::damaged("zip", "its directory has changed"))
}

/// A zip whose directory cannot be read may be sound all the same: a volume, or one with an encrypted directory.
fn truer_cause(file: &mut dyn ReadSeek) -> Result<Option<Error>> {
    const FIRST_VOLUME: &[u8] = b"PK\x07\x08PK\x03\x04";
    let head = read_up_to(file, 0, MEMBER_HEADER)?;
    let size = file.seek(SeekFrom::End(0))?;
    let tail = read_up_to(file, size.saturating_sub(HEAD as u64), HEAD)?;
    // The number 0xFFFF only points to Zip64's record.
    let is_last_volume = memchr::memmem::rfind(&tail, END_SIGNATURE)
        .is_some_and(|at| matches!(tail[at + 4..], [low, high, ..] if !matches!([low, high], [0, 0] | [0xff, 0xff])));
    if head.starts_with(FIRST_VOLUME) || is_last_volume && !head.starts_with(MEMBER_SIGNATURE) {
        return Ok(Some(volume::refusal()));
    }
    Ok(refuse_strong_encryption(&head).err())
}

/// Takes a member's header.
pub fn refuse_strong_encryption(header: &[u8]) -> Result<()> {
    match header {
        [b'P', b'K', 3, 4, _, _, flags, ..] if flags & STRONG_ENCRYPTION != 0 && flags & 1 != 0 => Err(Error::data(
            "it uses PKWARE's strong encryption, which Decant cannot read. Repack it with WinZip's AES, as 7-Zip does",
        )),
        _ => Ok(()),
    }
}

/// Members that share their data would give its rows more than once.
fn has_overlap(entries: &[ZipFileEntry]) -> bool {
    let least_end = |entry: &ZipFileEntry| {
        entry.header_start().saturating_add(MEMBER_HEADER as u64).saturating_add(entry.compressed_size())
    };
    entries.windows(2).any(|pair| least_end(&pair[0]) > pair[1].header_start())
}

/// Whether a member's header starts anywhere in `bytes`. After the signature come a version, the system that
/// made it, flags, and a method, whose high byte is a NUL that text does not have.
pub fn holds_member(bytes: &[u8]) -> bool {
    let mut starts = memchr::memmem::find_iter(bytes, MEMBER_SIGNATURE);
    starts.any(|at| matches!(bytes[at + 4..], [0..=99, _, _, _, 0..=99, 0, ..]))
}

/// A directory is found from the end. In a joined zip, or one cut short after a zip stored in it, that is
/// another archive's. Its count can also have wrapped around, in a tool that knows no Zip64.
fn has_unlisted_members(file: &mut dyn ReadSeek, first_member: u64, last_entry: Option<u64>) -> Result<bool> {
    let mut after_directory = Vec::new();
    if let Some(last_entry) = last_entry {
        let header = read_array::<ENTRY_HEADER>(file, last_entry)?;
        let end = last_entry + ENTRY_HEADER as u64 + sum_of_lengths(&header[28..34]);
        after_directory = read_up_to(file, end, 4 * HEAD)?;
    }
    let starts_unlisted = first_member > 0 && holds_member(&read_array::<10>(file, 0)?);
    Ok(starts_unlisted || after_directory.starts_with(b"PK\x01\x02") || holds_member(&after_directory))
}

/// A header's fields of two bytes that give the lengths of what follows it.
pub fn sum_of_lengths(fields: &[u8]) -> u64 {
    fields.as_chunks().0.iter().map(|&length| u64::from(u16::from_le_bytes(length))).sum()
}

pub fn read_array<const LENGTH: usize>(file: &mut dyn ReadSeek, offset: u64) -> Result<[u8; LENGTH]> {
    let mut bytes = [0; LENGTH];
    let read = file.seek(SeekFrom::Start(offset)).and_then(|_| file.read_exact(&mut bytes));
    read.map(|()| bytes).map_err(|error| Error::from_decoder("zip", error))
}

pub fn read_up_to(file: &mut dyn ReadSeek, offset: u64, most: usize) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    file.seek(SeekFrom::Start(offset))?;
    file.take(most as u64).read_to_end(&mut bytes)?;
    Ok(bytes)
}
