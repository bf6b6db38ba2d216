//! The bytes of one entry of a zip.

use super::zip_directory::{
    MEMBER_HEADER, MEMBER_SIGNATURE, explain, find_again, read_array, read_up_to, refuse_strong_encryption,
    sum_of_lengths,
};
use super::{bzip2, deflate, xz, zstd};
use crate::error::{Error, ErrorKind, Result};
use crate::wrapping::input::{Lookahead, ReadSeek, Watched, checked};
use crate::wrapping::row::{Action, Allowance, Wrapping, needs_password, wrong_password};
use crate::wrapping::streams::Streams;
use ::zip::read::ZipFileEntry;
use ::zip::{CompressionMethod, ZipReadOptions};
use std::cell::Cell;
use std::io::{self, Read, SeekFrom};

/// The library's decoder refuses larger windows.
const LARGEST_ZSTD_WINDOW: u64 = 128 << 20;

type Take<'t> = &'t mut dyn FnMut(&mut dyn Read) -> Result<()>;

/// Hands over the entry's checked bytes.
pub fn read_entry(file: &mut dyn ReadSeek, entry: ZipFileEntry, allowance: &Allowance, take: Take) -> Result<()> {
    if has_own_reader(&entry) {
        return read_by_ourselves(file, &entry, allowance, take);
    }
    read_by_library(file, entry, allowance, take)
}

/// The same for an entry that is to be read again. The library uses its entry up, so it gets a new one.
pub fn read_kept_entry(file: &mut dyn ReadSeek, entry: &ZipFileEntry, allowance: &Allowance, take: Take) -> Result<()> {
    if has_own_reader(entry) {
        return read_by_ourselves(file, entry, allowance, take);
    }
    let again = find_again(file, entry, allowance)?;
    read_by_library(file, again, allowance, take)
}

fn has_own_reader(entry: &ZipFileEntry) -> bool {
    let is_plain = entry.compressed_size() == 0 || entry.compression() == CompressionMethod::Stored;
    !entry.encrypted() && (is_plain || own_decoder(entry).is_some())
}

/// Our decoders are faster than the crate's, or keep to the limit on memory.
fn own_decoder(entry: &ZipFileEntry) -> Option<&'static Wrapping> {
    match entry.compression() {
        _ if entry.compressed_size() == 0 => None,
        CompressionMethod::Deflated => Some(&deflate::RAW),
        CompressionMethod::Bzip2 => Some(&bzip2::BZIP2),
        CompressionMethod::Xz => Some(&xz::XZ),
        CompressionMethod::Zstd => Some(&zstd::ZSTD),
        _ => None,
    }
}

fn read_by_ourselves(file: &mut dyn ReadSeek, entry: &ZipFileEntry, allowance: &Allowance, take: Take) -> Result<()> {
    let data_start = data_start(file, entry)?;
    file.seek(SeekFrom::Start(data_start))?;
    let mut packed = file.take(entry.compressed_size());
    let Some(Wrapping { action: Action::Filter(filter), .. }) = own_decoder(entry) else {
        return take(&mut checked(packed, Some(entry.crc32()), entry.size(), "zip"));
    };
    // The member's checksum says whether any bytes that trail its stream matter.
    let has_trailing_bytes = Cell::new(false);
    let unpacked = Streams::new("zip", filter, Lookahead::new(&mut packed), allowance, &has_trailing_bytes);
    take(&mut checked(unpacked, Some(entry.crc32()), entry.size(), "zip"))
}

fn read_by_library(mut file: &mut dyn ReadSeek, entry: ZipFileEntry, allowance: &Allowance, take: Take) -> Result<()> {
    let (data_start, is_encrypted) = (data_start(file, &entry)?, entry.encrypted());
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
