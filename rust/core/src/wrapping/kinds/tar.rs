//! Tar archives. The crate parses the headers; the loop is ours, so that long names have a size limit,
//! a missing end block is noticed, and a planner can seek past the data.

use crate::error::{Error, Result};
use crate::host::fill;
use crate::wrapping::input::{HEAD, ReadSeek, exactly};
use crate::wrapping::row::{Action, Allowance, Archive, Bid, Entry, Listed, Listing, Storage, Visitor, Wrapping};
use ::tar::Header;
use std::io::{self, Read, SeekFrom};
use std::ops::Range;

pub const TAR: Wrapping = Wrapping {
    name: "tar",
    suffixes: &[],
    bid: Bid::Signature(starts_with_header),
    action: Action::Archive(Archive { read, stream: Some(stream), list, has_dictionary: false }),
};

/// A tar without members is nothing but NULs. So is a file whose transfer never began, so the name must agree.
pub const EMPTY_TAR: Wrapping = Wrapping {
    bid: Bid::Probe(|input, name| Ok(name.ends_with(".tar") && is_only_end_blocks(input.peek(HEAD)?))),
    ..TAR
};

pub const BLOCK: usize = 512;
const LONGEST_EXTENSION: u64 = 1 << 20;
/// A tar has no directory, so listing all of a long one would mean reading it.
const MOST_LISTED: usize = 1000;

/// A header with the signature counts even if it is damaged, so that the damage gets reported.
pub fn starts_with_header(bytes: &[u8]) -> bool {
    let is_signed = bytes.get(257..263).is_some_and(|magic| magic == b"ustar\0" || magic == b"ustar ");
    is_signed && bytes[..257].contains(&0) || bytes.first_chunk().is_some_and(checksum_holds)
}

/// Bare, or padded to the usual record.
fn is_only_end_blocks(head: &[u8]) -> bool {
    [2 * BLOCK, 20 * BLOCK].contains(&head.len()) && head.iter().all(|&byte| byte == 0)
}

fn checksum_holds(block: &[u8; BLOCK]) -> bool {
    let others = || block[..148].iter().chain(&[b' '; 8]).chain(&block[156..]);
    // Some old tars summed signed bytes.
    block.contains(&0)
        && Header::from_byte_slice(block).cksum().is_ok_and(|sum| {
            sum == others().map(|&byte| u32::from(byte)).sum::<u32>()
                || sum as i32 == others().map(|&byte| i32::from(byte as i8)).sum::<i32>()
        })
}

fn damaged(why: impl std::fmt::Display) -> Error {
    Error::damaged("tar", why)
}

fn stream(input: &mut dyn Read, allowance: &Allowance, visitor: &mut dyn Visitor) -> Result<()> {
    let mut headers = Headers::new(allowance);
    while let Some(item) = headers.next(input)? {
        item.visit(input, visitor)?;
    }
    Ok(())
}

fn read(file: &mut dyn ReadSeek, range: Range<u64>, allowance: &Allowance, visitor: &mut dyn Visitor) -> Result<()> {
    let mut headers = Headers::new(allowance);
    file.seek(SeekFrom::Start(range.start))?;
    while file.stream_position()? < range.end
        && let Some(item) = headers.next(file)?
    {
        item.visit(file, visitor)?;
    }
    Ok(())
}

fn list(file: &mut dyn ReadSeek, allowance: &Allowance) -> Result<Listing> {
    let mut headers = Headers::new(allowance);
    let mut listing = Listing::default();
    let mut offset = file.seek(SeekFrom::Start(0))?;
    for _ in 0..MOST_LISTED {
        let Some(item) = headers.next(file)? else { return Ok(listing) };
        let start = file.stream_position()?;
        let end = file.seek(SeekFrom::Start(start.saturating_add(item.padded_size())))?;
        if item.is_file {
            let storage = Storage::Plain(start..start.saturating_add(item.entry.size));
            listing.entries.push(Listed { entry: item.entry, offset, storage });
        }
        offset = end;
    }
    Ok(Listing { unlisted_from: Some(offset), ..listing })
}

/// Whatever a header describes.
struct Item {
    entry: Entry,
    /// A file or a hard link, and not a folder, a symbolic link or a device.
    is_file: bool,
}

impl Item {
    fn padded_size(&self) -> u64 {
        self.entry.size.div_ceil(BLOCK as u64).saturating_mul(BLOCK as u64)
    }

    /// Offers it, and then moves past whatever the visitor left of its data.
    fn visit(&self, input: &mut dyn Read, visitor: &mut dyn Visitor) -> Result<()> {
        let mut padded = exactly(input, self.padded_size(), "tar");
        if self.is_file && visitor.wants(&self.entry)? {
            visitor.take(&mut (&mut padded).take(self.entry.size))?;
        }
        io::copy(&mut padded, &mut io::sink())?;
        Ok(())
    }
}

/// Reads header after header. Between calls, the caller moves past each item's padded data.
struct Headers {
    starts_packed: fn(&[u8]) -> bool,
    has_seen_header: bool,
}

/// What the extended headers before an item say in place of its own.
#[derive(Default)]
struct Extensions {
    name: Option<Vec<u8>>,
    link_target: Option<Vec<u8>>,
    size: Option<u64>,
    is_sparse: bool,
}

impl Headers {
    fn new(allowance: &Allowance) -> Self {
        Self { starts_packed: allowance.starts_packed, has_seen_header: false }
    }

    fn next(&mut self, input: &mut dyn Read) -> Result<Option<Item>> {
        let mut extensions = Extensions::default();
        while let Some(block) = self.next_header(input)? {
            let header = Header::from_byte_slice(&block);
            let size = header.entry_size().map_err(damaged)?;
            match header.entry_type().as_byte() {
                b'L' => extensions.name = Some(before_nul(extension(input, size)?)),
                b'K' => extensions.link_target = Some(before_nul(extension(input, size)?)),
                b'x' | b'X' => extensions.add_pax(&extension(input, size)?),
                b'g' => drop(extension(input, size)?),
                _ => return extensions.describe(header, size).map(Some),
            }
        }
        Ok(None)
    }

    /// The next block that is a header. Zero blocks end an archive, but another may follow them.
    fn next_header(&mut self, input: &mut dyn Read) -> Result<Option<[u8; BLOCK]>> {
        let mut zero_blocks = 0u64;
        let mut has_seen_junk = false;
        loop {
            let mut block = [0; BLOCK];
            let length = fill(&mut *input, &mut block)?;
            let is_whole = length == BLOCK;
            let is_zero = block == [0; BLOCK];
            if is_whole && !is_zero && checksum_holds(&block) {
                self.has_seen_header = true;
                return if has_seen_junk {
                    Err(damaged("a header between two members is lost"))
                } else {
                    Ok(Some(block))
                };
            }
            // One zero block may be a lost header. After two, anything but another archive is ignored.
            let is_past_end = zero_blocks > 1 && self.has_seen_header;
            let is_ignored = is_zero || is_past_end && !(self.starts_packed)(&block[..length]);
            match (is_ignored, is_whole) {
                (false, true) => return Err(damaged("a header is wrong or lost")),
                (false, false) => return Err(damaged("a header is cut off")),
                (true, false) if zero_blocks == 0 => return Err(damaged("its end block is missing")),
                (true, false) => return Ok(None),
                (true, true) if is_zero => zero_blocks += 1,
                (true, true) => has_seen_junk = true,
            }
        }
    }
}

impl Extensions {
    /// Each record is `LENGTH key=value` and a line end. A value may hold line ends too, so only the length counts.
    fn add_pax(&mut self, mut records: &[u8]) {
        let number = |digits: &[u8]| std::str::from_utf8(digits).ok()?.parse::<u64>().ok();
        while let Some(space) = memchr::memchr(b' ', records)
            && let Some((record, rest)) =
                number(&records[..space]).and_then(|length| records.split_at_checked(length as usize))
            && let Some([b' ', pair @ .., b'\n']) = record.get(space..)
        {
            records = rest;
            let Some(equals) = memchr::memchr(b'=', pair) else { continue };
            let value = &pair[equals + 1..];
            match &pair[..equals] {
                b"path" => self.name = Some(value.into()),
                b"linkpath" => self.link_target = Some(value.into()),
                b"size" => self.size = number(value),
                key => self.is_sparse |= key.starts_with(b"GNU.sparse."),
            }
        }
    }

    fn describe(self, header: &Header, claimed_size: u64) -> Result<Item> {
        const HARD_LINK: u8 = b'1';
        let flag = header.entry_type().as_byte();
        if self.is_sparse || matches!(flag, b'S' | b'M') {
            return Err(Error::data("the tar holds a sparse or multi-volume member. Repack it as a plain tar"));
        }
        let text = |bytes: &[u8]| String::from_utf8_lossy(bytes).into_owned();
        let name = text(&self.name.unwrap_or_else(|| header.path_bytes().into()));
        let size = match flag {
            // Some tars give a link the size of its target. Only pax can give it data.
            HARD_LINK => self.size.unwrap_or(0),
            b'2' | b'5' | b'6' => 0,
            _ => self.size.unwrap_or(claimed_size),
        };
        let link_target = (flag == HARD_LINK && size == 0)
            .then(|| text(&self.link_target.or(header.link_name_bytes().map(Vec::from)).unwrap_or_default()));
        let is_file = !matches!(flag, b'2'..=b'6' | b'D' | b'V') && !name.ends_with('/');
        let is_name_guessed = name.contains(char::REPLACEMENT_CHARACTER);
        Ok(Item { entry: Entry { name, is_name_guessed, size, is_encrypted: false, link_target }, is_file })
    }
}

fn before_nul(mut bytes: Vec<u8>) -> Vec<u8> {
    bytes.truncate(memchr::memchr(0, &bytes).unwrap_or(bytes.len()));
    bytes
}

fn extension(input: &mut dyn Read, size: u64) -> Result<Vec<u8>> {
    if size > LONGEST_EXTENSION {
        return Err(damaged("an extended header is longer than 1 MiB"));
    }
    let mut data = Vec::new();
    exactly(input, size.next_multiple_of(BLOCK as u64), "tar").read_to_end(&mut data)?;
    data.truncate(size as usize);
    Ok(data)
}
