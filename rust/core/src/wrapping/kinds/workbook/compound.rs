//! The compound file that xls shares with Word's old format and with every encrypted Office document.

use super::document::OFFICE_DOCUMENT;
use super::failure::from_library;
use super::memory::Memory;
use super::{encrypted, xls};
use crate::error::{Error, Result};
use crate::wrapping::input::{ReadSeek, Watched};
use crate::wrapping::row::{Action, Allowance, Archive, Bid, Listing, Visitor, Wrapping};
use std::cell::Cell;
use std::io;
use std::ops::Range;

pub const BINARY: &[Wrapping] = &[
    Wrapping {
        name: "Office",
        suffixes: &[".xls", ".xlsx", ".xlsm", ".xlsb", ".ods"],
        bid: Bid::Signature(|head| head.starts_with(b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1")),
        action: Action::Archive(Archive { read, ..SOLID }),
    },
    Wrapping { name: "xls", suffixes: &[], bid: Bid::Signature(xls::starts_bare), action: Action::Archive(SOLID) },
];

/// One reader takes all the sheets, so there is nothing to list.
pub const SOLID: Archive = Archive {
    read: |file, _, allowance, visitor| xls::read(file, &Memory::new(allowance), visitor),
    stream: None,
    list: |_, _| Ok(Listing::default()),
    has_dictionary: false,
};

/// What the library makes of each byte of the tables and the directory, all of which it reads on opening.
const GROWTH: usize = 4;

fn read(file: &mut dyn ReadSeek, _: Range<u64>, allowance: &Allowance, visitor: &mut dyn Visitor) -> Result<()> {
    let (memory, is_open) = (Memory::new(allowance), Cell::new(false));
    let file = Watched(file, |read: io::Result<&[u8]>| match read?.len() {
        count if is_open.get() => memory.count_work(count),
        count => memory.add(GROWTH * count),
    });
    let mut compound = cfb::CompoundFile::open(file).map_err(|error| Error::from_decoder("Office", error))?;
    is_open.set(true);
    if compound.is_stream("EncryptedPackage") {
        if !compound.is_stream("EncryptionInfo") {
            return visitor.refuse(Error::foreign(
                "an Office document under rights management or a sensitivity label",
                "Ask for a copy without that protection",
            ));
        }
        let info = compound.open_stream("EncryptionInfo").map_err(from_library)?;
        let package = compound.open_stream("EncryptedPackage").map_err(from_library)?;
        return encrypted::read(info, package, &memory, visitor);
    }
    match ["Workbook", "Book"].into_iter().find(|name| compound.is_stream(name)) {
        Some(name) => xls::read(&mut compound.open_stream(name).map_err(from_library)?, &memory, visitor),
        None => visitor.is_document(OFFICE_DOCUMENT),
    }
}
