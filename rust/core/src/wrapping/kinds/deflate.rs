//! gzip, zlib and raw deflate. This is the one file that names the inflater, which `tests` holds to `flate2`.

use crate::budget::Reservation;
use crate::charset::Unicode;
use crate::wrapping::input::{HEAD, Input};
use crate::wrapping::row::{Action, Bid, Cutting, Decoder, Filter, Wrapping, decoder};
use sirocco::Format;
use sirocco::inflate::Reader;
use std::io;

pub const GZIP: Wrapping = Wrapping {
    name: "gzip",
    suffixes: &[".gz", ".gzip", ".tgz"],
    bid: Bid::Signature(starts_gzip),
    action: Action::Filter(Filter {
        open: |input, _| Ok(open(Format::Gzip, input)),
        continues: starts_gzip,
        has_dictionary: false,
        cutting: Cutting::Shares,
    }),
};

/// What Hadoop's default codec writes.
pub const ZLIB: Wrapping = Wrapping {
    name: "deflate",
    suffixes: &[".deflate"],
    bid: Bid::Probe(is_zlib),
    action: Action::Filter(Filter {
        open: |input, _| Ok(open(Format::Zlib, input)),
        continues: has_zlib_header,
        has_dictionary: false,
        cutting: Cutting::Shares,
    }),
};

/// What .NET's `DeflateStream` writes: no header and no checksum.
pub const RAW: Wrapping = Wrapping {
    bid: Bid::Probe(is_raw),
    action: Action::Filter(Filter {
        open: |input, _| Ok(open(Format::Deflate, input)),
        continues: |_| false,
        has_dictionary: false,
        cutting: Cutting::Shares,
    }),
    ..ZLIB
};

fn open(format: Format, input: Input<'_>) -> Box<dyn Decoder<'_> + '_> {
    decoder(Reader::new(format, input), Reader::into_inner, Reservation::default())
}

fn starts_gzip(head: &[u8]) -> bool {
    head.starts_with(b"\x1f\x8b")
}

fn has_zlib_header(head: &[u8]) -> bool {
    const PRESET_DICTIONARY: u8 = 0x20;
    let &[method, flags, ..] = head else { return false };
    method & 0x8f == 8 && flags & PRESET_DICTIONARY == 0 && u16::from_be_bytes([method, flags]).is_multiple_of(31)
}

/// A zlib header is two bytes that text can start with, such as `x^`, so the data has to inflate as well. Damaged
/// data does not, and is known by the usual header or by its name.
fn is_zlib(input: &mut Input, name: &str) -> io::Result<bool> {
    let head = input.peek(HEAD)?;
    if !has_zlib_header(head) {
        return Ok(false);
    }
    let is_named = head[0] == 0x78 && name.ends_with(".deflate") && std::str::from_utf8(head).is_err();
    Ok(head.starts_with(b"\x78\x9c") || is_named || inflates(Format::Zlib, head))
}

/// Only the name can suggest it. Look-alike: text that was unpacked but not renamed, which has no control bytes.
fn is_raw(input: &mut Input, name: &str) -> io::Result<bool> {
    if !name.ends_with(".deflate") {
        return Ok(false);
    }
    let head = input.peek(HEAD)?;
    let is_unlike_text =
        std::str::from_utf8(head).is_err() && head.iter().any(|byte| matches!(byte, 2..=8 | 0x0e..=0x19));
    let is_wide_text = Unicode::of_bom(head).is_some();
    Ok(inflates(Format::Deflate, head) || is_unlike_text && !is_wide_text)
}

/// Whether `head` is a whole stream, or the sound start of a longer one.
fn inflates(format: Format, head: &[u8]) -> bool {
    let mut reader = Reader::new(format, head);
    match io::copy(&mut reader, &mut io::sink()) {
        // Without a checksum, a few bytes of text can be a stream by chance. Then more text follows.
        Ok(_) => format != Format::Deflate || reader.get_ref().iter().all(|&byte| byte == 0),
        Err(error) => error.kind() == io::ErrorKind::UnexpectedEof && head.len() >= HEAD,
    }
}
