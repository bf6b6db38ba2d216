//! Looks at a file's head and directory to find where it can be cut.

use super::entries::Recursion;
use super::input::{HEAD, Lookahead, ReadSeek, Watched, seekable};
use super::kinds::{tar, zip};
use super::member::ContentReader;
use super::options::{Unwrapping, Verdict};
use super::roll_call::RollCall;
use super::row::{Action, Allowance, Cutting, Filter, Listed, Listing, Storage, Wrapping};
use super::sniff::{Sniffed, sniff, suggests_zip};
use super::streams::Streams;
use super::walk::Walk;
use crate::budget::Account;
use crate::charset;
use crate::error::Result;
use crate::host::{SharedSource, Source};
use std::cell::Cell;
use std::io::{self, Read, SeekFrom};
use std::ops::Range;

/// How much of a stream is unpacked to estimate the size of all of it.
const SAMPLED_OUTPUT: u64 = 32 << 20;

pub enum Anatomy {
    /// Plain text, with its first bytes.
    Text(Vec<u8>),
    /// Text in compressed blocks, with its first bytes.
    Blocks(Vec<u8>),
    /// A stream that is quick to decode, with an estimate of its unpacked size.
    QuickStream(u64),
    /// An archive of units that can each be read alone, in the order of their offsets.
    Archive(Vec<Unit>),
    /// One reader must see all of it.
    Solid,
}

pub struct Unit {
    pub offset: u64,
    pub unpacked_size: u64,
    pub kind: UnitKind,
}

pub enum UnitKind {
    /// Entries that must be read together.
    Entries,
    /// A large member that is text as it lies there.
    Text { name: String, stored: Range<u64>, head: Vec<u8> },
    /// One member that is quick to decode.
    QuickStream,
    /// The rest of an archive whose entries are too many to list.
    Unlisted,
}

/// `None` for text. A file that is unlike text but has no zip directory at its end is text after all.
pub(super) fn outermost_wrapping(
    source: &mut dyn Source,
    path: &str,
    options: &Unwrapping,
) -> Result<Option<&'static Wrapping>> {
    let mut file = seekable(source);
    Ok(match sniff(&mut Lookahead::new(&mut file), path, options.takes_markup())? {
        Sniffed::Wrapped(wrapping) => Some(wrapping),
        Sniffed::ZipOrText if zip::has_directory(&mut file)? => Some(&zip::ZIP),
        _ => None,
    })
}

/// Whether a file that starts with these bytes is read as text.
pub fn is_text(mut head: &[u8]) -> bool {
    matches!(head_of_text(&mut head, "", false), Ok(Some(_)))
}

/// The first bytes of `input`, if they are those of text.
fn head_of_text(input: &mut dyn Read, name: &str, takes_markup: bool) -> Result<Option<Vec<u8>>> {
    let mut input = Lookahead::new(input);
    let sniffed = sniff(&mut input, name, takes_markup)?;
    let head: Vec<_> = input.peek(charset::HEAD)?.iter().take(charset::HEAD).copied().collect();
    Ok(match sniffed {
        Sniffed::Text => Some(head),
        Sniffed::ZipOrText if !suggests_zip(&head, name) => Some(head),
        _ => None,
    })
}

/// Only members above `large` bytes are looked into.
pub fn survey(source: &SharedSource, path: &str, options: &Unwrapping, large: u64) -> Result<Anatomy> {
    if options.skips_file(path) {
        return Ok(Anatomy::Solid);
    }
    let heed_cancel = || source.clone().heed_cancel();
    let walk = Walk::new(options, &heed_cancel, Account::default());
    let allowance = walk.allowance(options.limits.memory);
    let mut own_source = source.clone();
    let wrapping = outermost_wrapping(&mut own_source, path, options)?;
    let mut file = seekable(&mut own_source);
    let Some(wrapping) = wrapping else {
        return Ok(head_of_text(&mut file, path, false)?.map_or(Anatomy::Solid, Anatomy::Text));
    };
    options.limits.check_depth(1)?;
    match &wrapping.action {
        Action::Filter(Filter { cutting: Cutting::Blocks(open), .. }) => {
            let mut blocks = open(Box::new(source.clone()), options.limits)?;
            Ok(head_of_text(&mut ContentReader(&mut *blocks), path, options.takes_markup())?
                .map_or(Anatomy::Solid, Anatomy::Blocks))
        }
        Action::Filter(filter @ Filter { cutting: Cutting::Shares, .. }) => {
            quick_stream(&mut file, source.size(), wrapping.name, filter, &allowance)
        }
        Action::Archive(archive) => {
            let listing = (archive.list)(&mut file, &allowance)?;
            if needs_one_reader(&listing, source.size(), options, &allowance)? {
                return Ok(Anatomy::Solid);
            }
            units(listing, &mut file, source.size(), options, large).map(Anatomy::Archive)
        }
        _ => Ok(Anatomy::Solid),
    }
}

/// No trailer can be trusted for the size: gzip's wraps at 4 GiB, and covers only the last of joined streams.
fn quick_stream(
    file: &mut dyn Read,
    size: u64,
    name: &'static str,
    filter: &'static Filter,
    allowance: &Allowance,
) -> Result<Anatomy> {
    let packed = Cell::new(0);
    let mut counted = Watched(file, |read: io::Result<&[u8]>| {
        packed.set(packed.get() + read?.len() as u64);
        Ok(())
    });
    let has_trailing_bytes = Cell::new(false);
    let mut decoded =
        Lookahead::new(Streams::new(name, filter, Lookahead::new(&mut counted), allowance, &has_trailing_bytes));
    let head = decoded.peek(HEAD)?;
    // Each task would spool an inner zip, or pay for an inner compression that is slow.
    if !(is_text(head) || tar::starts_with_header(head)) {
        return Ok(Anatomy::Solid);
    }
    let unpacked = io::copy(&mut decoded.take(SAMPLED_OUTPUT), &mut io::sink())?;
    Ok(Anatomy::QuickStream((size as f64 * unpacked as f64 / packed.get().max(1) as f64) as u64))
}

/// What is wrong with an archive as a whole, only a reader of all of it reports: no match, or a name twice.
fn needs_one_reader(listing: &Listing, size: u64, options: &Unwrapping, allowance: &Allowance) -> Result<bool> {
    let mut roll_call = RollCall::default();
    let mut has_selected_bytes = false;
    for Listed { entry, .. } in &listing.entries {
        let verdict = options.judge(&entry.name, entry);
        has_selected_bytes |= verdict == Verdict::Selected && entry.size > 0;
        if !roll_call.is_new(entry, verdict, allowance)? {
            return Ok(true);
        }
    }
    let is_cut_short = listing.unlisted_from.is_some_and(|offset| offset >= size);
    Ok(!has_selected_bytes || is_cut_short)
}

fn units(listing: Listing, file: &mut dyn ReadSeek, size: u64, options: &Unwrapping, large: u64) -> Result<Vec<Unit>> {
    let mut units: Vec<Unit> = Vec::new();
    for Listed { entry, offset, storage } in listing.entries {
        if let Some(block) = units.last_mut().filter(|unit| unit.offset == offset) {
            block.unpacked_size = block.unpacked_size.saturating_add(entry.size);
            continue;
        }
        let kind = match storage {
            _ if entry.size <= large || options.judge(&entry.name, &entry) != Verdict::Selected => UnitKind::Entries,
            Storage::Plain(stored) => {
                file.seek(SeekFrom::Start(stored.start))?;
                let head = head_of_text(&mut file.take(entry.size), &entry.name, options.takes_markup())?;
                head.map_or(UnitKind::Entries, |head| UnitKind::Text { name: entry.name, stored, head })
            }
            Storage::QuickToDecode => UnitKind::QuickStream,
            Storage::Other => UnitKind::Entries,
        };
        units.push(Unit { offset, unpacked_size: entry.size, kind });
    }
    units.extend(listing.unlisted_from.map(|offset| Unit {
        offset,
        unpacked_size: size - offset,
        kind: UnitKind::Unlisted,
    }));
    Ok(units)
}
