//! Recognises a wrapping by its first bytes.

use super::input::{HEAD, Input};
use super::kinds::zip::ZIP;
use super::list::{without_filter_suffix, wrappings};
use super::row::{Action, Bid, Wrapping};
use crate::charset::Unicode;
use std::io;

#[derive(Clone, Copy)]
pub enum Sniffed {
    Text,
    Wrapped(&'static Wrapping),
    /// Not like text, so it may be the leading bytes of a zip. Only its end can tell.
    ZipOrText,
}

/// `name` only hints at what the first bytes leave open: a format without a signature, or a distant zip.
pub fn sniff(input: &mut Input, name: &str, takes_markup: bool) -> io::Result<Sniffed> {
    let name = name.to_lowercase();
    for wrapping in wrappings() {
        let claims_it = match wrapping.bid {
            Bid::Signature(starts) => starts(input.peek(HEAD)?),
            Bid::Probe(tries) => tries(input, &name)?,
            Bid::Markup(starts) => takes_markup && starts(input.peek(HEAD)?, &name),
        };
        if claims_it {
            return Ok(Sniffed::Wrapped(wrapping));
        }
    }
    Ok(if may_precede_zip(input.peek(HEAD)?, &name) { Sniffed::ZipOrText } else { Sniffed::Text })
}

/// A self-extracting zip starts with a program or a script, which can be longer than all that we look at.
fn may_precede_zip(head: &[u8], name: &str) -> bool {
    let is_marked_text = Unicode::of_bom(head).is_some_and(|unicode| unicode != Unicode::Utf8);
    if head.len() < HEAD || is_marked_text {
        return false;
    }
    let has_no_lines = memchr::memchr2(b'\n', b'\r', head).is_none();
    suggests_zip(head, name) || head.starts_with(b"#!") || head[..4096].contains(&0) || has_no_lines
}

/// Whether a zip is likely enough behind these leading bytes to be worth spooling them to find out.
pub fn suggests_zip(head: &[u8], name: &str) -> bool {
    let is_named_zip = ZIP.suffixes.iter().any(|suffix| without_filter_suffix(&name.to_lowercase()).ends_with(suffix));
    head.starts_with(b"MZ") || head.starts_with(b"\x7fELF") || is_named_zip
}

/// The archive that a file of no bytes claims to be. Even an empty zip or 7z has a directory, so this is a transfer
/// that broke off. Look-alike: Hadoop leaves empty `.gz` files for tasks without rows.
pub fn archive_by_name(name: &str) -> Option<&'static Wrapping> {
    let name = name.to_lowercase();
    wrappings().find(|wrapping| {
        let has_directory = matches!(&wrapping.action, Action::Archive(archive) if archive.stream.is_none());
        has_directory && wrapping.suffixes.iter().any(|suffix| name.ends_with(suffix))
    })
}
