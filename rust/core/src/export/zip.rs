//! A zip whose last member's size is not known until its end.
//!
//! The `zip` crate must be told beforehand whether to use Zip64, and Java 8 cannot stream a small zip that has it.
//! So the sizes follow the data, as in Java's own zips, and are long only if they must be.

use super::encrypt::Encryption;
use flate2::Compression;
use flate2::write::DeflateEncoder;
use std::io::{self, Write};

const SIZES_FOLLOW_AND_UTF8: u16 = 0x0808;
const ENCRYPTED: u16 = 1;
const DEFLATE: u16 = 8;
const AES: u16 = 99;
/// The extra field that says AE-2, 256 bits, and deflate inside.
const AES_FIELD: &[u8] = b"\x01\x99\x07\0\x02\0AE\x03\x08\0";
const JANUARY_1980: u16 = 0x21;
const MADE_ON_UNIX: u16 = 3 << 8;
const READABLE_FILE: u32 = 0o100644 << 16;
const SEE_ZIP64: u64 = u32::MAX as u64;
const VERSION_FOR_DEFLATE: u16 = 20;
const VERSION_FOR_ZIP64: u16 = 45;
const VERSION_FOR_AES: u16 = 51;

pub struct Zip<W: Write> {
    data: DeflateEncoder<Packed<W>>,
    /// Those before the one that is being written.
    earlier: Vec<Entry>,
    entry: Entry,
    crc: crc32fast::Hasher,
}

impl<W: Write> Zip<W> {
    pub fn new(name: &str, password: Option<&str>, level: Compression, out: W) -> io::Result<Self> {
        Self::after(Vec::new(), name, password, level, out)
    }

    /// Ends the member, which must be small, and starts another.
    pub fn next_member(self, name: &str, level: Compression) -> io::Result<Self> {
        let (entries, out) = self.end_member()?;
        Self::after(entries, name, None, level, out)
    }

    fn after(
        earlier: Vec<Entry>,
        name: &str,
        password: Option<&str>,
        level: Compression,
        mut out: W,
    ) -> io::Result<Self> {
        let start = earlier.last().map_or(0, Entry::end);
        let entry = Entry { name: name.into(), start, is_encrypted: password.is_some(), ..Entry::default() };
        let (encryption, prefix) = password.map(Encryption::new).transpose()?.unzip();
        let prefix = prefix.unwrap_or_default();
        out.write_all(&entry.header())?;
        out.write_all(&prefix)?;
        let packed = Packed { out, encryption, length: prefix.len() as u64 };
        Ok(Self { data: DeflateEncoder::new(packed, level), earlier, entry, crc: crc32fast::Hasher::new() })
    }

    pub fn write_all(&mut self, bytes: &[u8]) -> io::Result<()> {
        self.crc.update(bytes);
        self.entry.size += bytes.len() as u64;
        self.data.write_all(bytes)
    }

    pub fn finish(self) -> io::Result<W> {
        let (entries, mut out) = self.end_member()?;
        out.write_all(&directory_of(&entries)).map(|()| out)
    }

    fn end_member(mut self) -> io::Result<(Vec<Entry>, W)> {
        let Packed { mut out, encryption, length } = self.data.finish()?;
        // The checksum of a short text would give it away, so AE-2 has none.
        let crc = if encryption.is_some() { 0 } else { self.crc.finalize() };
        let suffix = encryption.map(Encryption::finish).unwrap_or_default();
        out.write_all(&suffix)?;
        let entry = Entry { crc, packed: length + suffix.len() as u64, ..self.entry };
        out.write_all(&entry.sizes())?;
        self.earlier.push(entry);
        Ok((self.earlier, out))
    }
}

/// Takes the deflated bytes.
struct Packed<W> {
    out: W,
    encryption: Option<Encryption>,
    length: u64,
}

impl<W: Write> Write for Packed<W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let mut bytes = bytes.to_vec();
        self.encryption.iter_mut().for_each(|encryption| encryption.encrypt(&mut bytes));
        self.length += bytes.len() as u64;
        self.out.write_all(&bytes).map(|()| bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        self.out.flush()
    }
}

/// Joins numbers, each in the width of its type.
macro_rules! little_endian {
    ($($number:expr),* $(,)?) => { [$(&$number.to_le_bytes()[..]),*].concat() };
}

#[derive(Default)]
struct Entry {
    name: String,
    /// Of its header in the file.
    start: u64,
    is_encrypted: bool,
    crc: u32,
    packed: u64,
    size: u64,
}

impl Entry {
    fn is_large(&self) -> bool {
        self.packed.max(self.size) >= SEE_ZIP64
    }

    fn version(&self) -> u16 {
        match (self.is_encrypted, self.is_large()) {
            (true, _) => VERSION_FOR_AES,
            (false, true) => VERSION_FOR_ZIP64,
            (false, false) => VERSION_FOR_DEFLATE,
        }
    }

    fn extra_fields(&self) -> Vec<u8> {
        let zip64 = if self.is_large() { little_endian!(1u16, 16u16, self.size, self.packed) } else { Vec::new() };
        [&zip64[..], if self.is_encrypted { AES_FIELD } else { &[] }].concat()
    }

    /// The fields that a member's header and its entry in the directory share.
    fn description(&self) -> Vec<u8> {
        let (flags, method) = if self.is_encrypted { (ENCRYPTED, AES) } else { (0, DEFLATE) };
        let short = |size: u64| if self.is_large() { u32::MAX } else { size as u32 };
        let how = little_endian!(self.version(), SIZES_FOLLOW_AND_UTF8 | flags, method, 0u16, JANUARY_1980);
        let sizes = little_endian!(self.crc, short(self.packed), short(self.size));
        let lengths = little_endian!(self.name.len() as u16, self.extra_fields().len() as u16);
        [how, sizes, lengths].concat()
    }

    /// It is written before the sizes are known.
    fn header(&self) -> Vec<u8> {
        let empty = Self { name: self.name.clone(), is_encrypted: self.is_encrypted, ..Self::default() };
        [b"PK\x03\x04", &empty.description()[..], self.name.as_bytes(), &empty.extra_fields()].concat()
    }

    fn sizes(&self) -> Vec<u8> {
        let sizes = match self.is_large() {
            true => little_endian!(self.crc, self.packed, self.size),
            false => little_endian!(self.crc, self.packed as u32, self.size as u32),
        };
        [b"PK\x07\x08", &sizes[..]].concat()
    }

    fn directory(&self) -> Vec<u8> {
        let made_by = little_endian!(MADE_ON_UNIX | self.version());
        // No comment, the first disk, and no inner attributes.
        let whereabouts = little_endian!(0u16, 0u16, 0u16, READABLE_FILE, self.start as u32);
        [b"PK\x01\x02", &made_by[..], &self.description(), &whereabouts, self.name.as_bytes(), &self.extra_fields()]
            .concat()
    }

    /// Where the next member or the directory starts.
    fn end(&self) -> u64 {
        self.start + (self.header().len() + self.sizes().len()) as u64 + self.packed
    }
}

/// All that follows the last member.
fn directory_of(entries: &[Entry]) -> Vec<u8> {
    let mut directory: Vec<_> = entries.iter().flat_map(Entry::directory).collect();
    let (start, length, count) = (entries.last().map_or(0, Entry::end), directory.len() as u64, entries.len() as u64);
    if start >= SEE_ZIP64 {
        directory.extend(b"PK\x06\x06");
        directory.extend(little_endian!(
            44u64,
            VERSION_FOR_ZIP64,
            VERSION_FOR_ZIP64,
            0u64,
            count,
            count,
            length,
            start
        ));
        directory.extend(b"PK\x06\x07");
        directory.extend(little_endian!(0u32, start + length, 1u32));
    }
    directory.extend(b"PK\x05\x06");
    directory.extend(little_endian!(
        0u32,
        count as u16,
        count as u16,
        length as u32,
        start.min(SEE_ZIP64) as u32,
        0u16
    ));
    directory
}

#[cfg(test)]
mod tests {
    use super::*;
    use std::io::{Seek, SeekFrom};

    #[test]
    fn the_directory_holds_sizes_on_both_sides_of_4_gib() {
        for (packed, size) in [(9, 9), (9, SEE_ZIP64 - 1), (9, SEE_ZIP64), (SEE_ZIP64 - 1, 9), (5 << 30, 9 << 30)] {
            let entry = Entry { name: "a.csv".into(), start: 0, is_encrypted: false, crc: 7, packed, size };
            // The member's data is a hole in the file.
            let mut file = tempfile::tempfile().unwrap();
            file.write_all(&entry.header()).and_then(|()| file.seek(SeekFrom::Current(packed as i64))).unwrap();
            file.write_all(&[entry.sizes(), directory_of(&[entry])].concat()).unwrap();
            let mut archive = zip::ZipArchive::new(file).unwrap();
            let member = archive.by_index_raw(0).unwrap();
            assert_eq!((member.compressed_size(), member.size(), member.crc32()), (packed, size, 7));
        }
    }
}
