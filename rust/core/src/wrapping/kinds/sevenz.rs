//! 7z archives, read one solid block at a time.

use crate::budget::Reservation;
use crate::error::{Error, ErrorKind, Result};
use crate::wrapping::input::{HEAD, Lookahead, ReadSeek, Watched, checked};
use crate::wrapping::row::{
    Action, Allowance, Archive, Bid, Entry, Listed, Listing, Storage, Visitor, Wrapping, needs_password, wrong_password,
};
use sevenz_rust2::{ArchiveEntry, BlockDecoder, EncoderMethod, Password};
use std::io::{self, Read, SeekFrom};
use std::ops::Range;

pub const SEVEN_Z: Wrapping = Wrapping {
    name: "7z",
    suffixes: &[".7z"],
    bid: Bid::Signature(|head| head.starts_with(b"7z\xbc\xaf\x27\x1c")),
    action: Action::Archive(Archive { read, stream: None, list, has_dictionary: true }),
};

const SIGNATURE_HEADER: u64 = 32;
/// 7-Zip hashes a password 2^19 times, once for an archive. Nothing can interrupt that.
const MOST_KEY_ROUNDS: u64 = 1 << 22;
/// What a directory or a block gets at the first try.
const FIRST_GRANT: u64 = 20 << 20;
/// Roughly what one entry of the directory takes in memory.
const ENTRY_BYTES: u64 = 256;

fn read(file: &mut dyn ReadSeek, range: Range<u64>, allowance: &Allowance, visitor: &mut dyn Visitor) -> Result<()> {
    let archive = Directory::read(file, allowance)?;
    // Empty files are in no block, so they go with the first range.
    for entry in archive.parsed.files.iter().filter(|entry| range.start == 0 && !entry.has_stream) {
        visit(entry, &mut io::empty(), visitor)?;
    }
    for block in (0..archive.parsed.blocks.len()).filter(|&block| range.contains(&archive.offset_of(block))) {
        archive.read_block(file, block, allowance, visitor)?;
    }
    Ok(())
}

fn list(file: &mut dyn ReadSeek, allowance: &Allowance) -> Result<Listing> {
    let archive = Directory::read(file, allowance)?;
    let blocks = &archive.parsed.stream_map.file_block_index;
    let files = archive.parsed.files.iter().zip(blocks).filter(|(entry, _)| is_file(entry));
    let listed = files.map(|(entry, block)| {
        let offset = match block {
            Some(block) if entry.has_stream => archive.offset_of(*block),
            _ => 0,
        };
        Listed { entry: describe(entry), offset, storage: Storage::Other }
    });
    let mut entries: Vec<_> = listed.collect();
    entries.sort_by_key(|listed| listed.offset);
    Ok(Listing { entries, unlisted_from: None })
}

fn describe(entry: &ArchiveEntry) -> Entry {
    Entry { name: entry.name().into(), size: entry.size, ..Entry::default() }
}

/// The crate would drain an entry that we pass over too, but out of sight of our limits.
fn visit(entry: &ArchiveEntry, bytes: &mut dyn Read, visitor: &mut dyn Visitor) -> Result<()> {
    if is_file(entry) && visitor.wants(&describe(entry))? {
        visitor.take(bytes)?;
    }
    visitor.drain(bytes)
}

/// Runs `attempt` with a limit in KiB that is reserved meanwhile. Only the crate's refusal tells how much it needs,
/// and comes before it allocates or gives any bytes, so it gets more each time.
fn with_memory<T>(
    allowance: &Allowance,
    mut attempt: impl FnMut(usize) -> std::result::Result<T, sevenz_rust2::Error>,
) -> Result<std::result::Result<T, sevenz_rust2::Error>> {
    let mut granted = FIRST_GRANT.min(allowance.memory);
    loop {
        // Nothing is held while we wait for more, so that waiting readers cannot starve each other.
        let _memory = allowance.reserve(granted, "7z archive")?;
        match attempt((granted >> 10) as usize) {
            Err(sevenz_rust2::Error::MaxMemLimited { actaul_kb, .. }) if granted < allowance.memory => {
                granted = (actaul_kb as u64).saturating_mul(1024).max(granted + granted / 2).min(allowance.memory);
            }
            outcome => return Ok(outcome),
        }
    }
}

fn explain(error: sevenz_rust2::Error) -> Error {
    use sevenz_rust2::Error::*;
    match error {
        PasswordRequired => needs_password(),
        MaxMemLimited { .. } => Error::needs_memory("7z archive"),
        UnsupportedCompressionMethod(_) | Unsupported(_) | ExternalUnsupported => {
            Error::data(format!("Decant cannot read this kind of 7z ({error}). Repack it with LZMA2"))
        }
        MaybeBadPassword(error) | Io(error, _) => Error::from_decoder("7z", error),
        other => Error::damaged("7z", other),
    }
}

/// 7z has no check of a password: a wrong one looks like damage.
fn explain_encrypted(error: sevenz_rust2::Error) -> Error {
    let error = explain(error);
    if error.kind == ErrorKind::Damage { wrong_password() } else { error }
}

fn is_file(entry: &ArchiveEntry) -> bool {
    const SYMLINK: u32 = 0o120000;
    let is_link = (entry.windows_attributes >> 16) & 0o170000 == SYMLINK;
    !(entry.is_directory || entry.is_anti_item || is_link)
}

/// The first bytes say where the directory lies, which is the archive's last part.
fn directory_range(file: &mut dyn ReadSeek) -> io::Result<Range<u64>> {
    let mut header = [0; SIGNATURE_HEADER as usize];
    file.rewind().and_then(|()| file.read_exact(&mut header))?;
    let [offset, size] = [12, 20].map(|at| u64::from_le_bytes(std::array::from_fn(|byte| header[at + byte])));
    let start = offset.saturating_add(SIGNATURE_HEADER);
    Ok(start..start.saturating_add(size))
}

/// An encrypted directory has keys of its own, which the crate derives before it shows us anything. Their
/// settings stand in a short preface, each after the cipher's id and a length.
fn directory_key_rounds(file: &mut dyn ReadSeek, directory: &Range<u64>) -> io::Result<u64> {
    let mut preface = Vec::new();
    file.seek(SeekFrom::Start(directory.start))?;
    file.take(HEAD as u64).read_to_end(&mut preface)?;
    if directory.end - directory.start > HEAD as u64 {
        return Ok(u64::MAX);
    }
    let id = EncoderMethod::AES256_SHA256.id();
    let flags = memchr::memmem::find_iter(&preface, id).filter_map(|at| {
        let (length, rest) = preface[at + id.len()..].split_first()?;
        rest.get(length.leading_ones() as usize)
    });
    Ok(total_rounds(flags.copied()))
}

/// Each byte is the first of a cipher's settings.
fn total_rounds(flags: impl Iterator<Item = u8>) -> u64 {
    const RAW_KEY: u8 = 63;
    flags.map(|flags| flags & 63).filter(|&power| power != RAW_KEY).fold(0, |sum, power| sum.saturating_add(1 << power))
}

fn refuse_costly_keys(rounds: u64) -> Result<()> {
    if rounds > MOST_KEY_ROUNDS {
        return Err(Error::data("its keys would take too long to derive from the password. Repack it with 7-Zip"));
    }
    Ok(())
}

/// The crate remembers only the last key, so each change of salt or cost derives another.
fn key_rounds(directory: &sevenz_rust2::Archive) -> u64 {
    let coders = directory.blocks.iter().flat_map(|block| &block.coders);
    let mut keys: Vec<_> = coders
        .filter(|coder| coder.encoder_method_id() == EncoderMethod::AES256_SHA256.id())
        .map(|coder| match *coder.properties() {
            [flags, sizes, ref rest @ ..] => (flags & 63, rest.get(..usize::from((flags >> 7) + (sizes >> 4)))),
            [flags] => (flags & 63, None),
            [] => (0, None),
        })
        .collect();
    keys.dedup();
    total_rounds(keys.into_iter().map(|(power, _)| power))
}

struct Directory {
    parsed: sevenz_rust2::Archive,
    password: Password,
    _memory: Reservation,
}

impl Directory {
    fn read(mut file: &mut dyn ReadSeek, allowance: &Allowance) -> Result<Self> {
        let password = allowance.password.map_or_else(Password::empty, Password::new);
        let place = directory_range(file).map_err(|error| Error::from_decoder("7z", error))?;
        // The first try tells whether the names are encrypted, and so whom to blame if the second fails.
        let in_the_open = |limit| sevenz_rust2::Archive::read_with_memory_limit(&mut file, &Password::empty(), limit);
        let parsed = match with_memory(allowance, in_the_open)? {
            Err(sevenz_rust2::Error::PasswordRequired) => {
                refuse_costly_keys(directory_key_rounds(file, &place)?)?;
                with_memory(allowance, |limit| {
                    sevenz_rust2::Archive::read_with_memory_limit(&mut file, &password, limit)
                })?
                .map_err(explain_encrypted)?
            }
            outcome => outcome.map_err(explain)?,
        };
        file.seek(SeekFrom::Start(place.end))?;
        if Lookahead::new(file).skip_zeros()? {
            return Err(Error::damaged("7z", "other bytes follow its end, as when two archives are joined"));
        }
        refuse_costly_keys(key_rounds(&parsed))?;
        let memory = allowance.reserve_fixed(parsed.files.len() as u64 * ENTRY_BYTES)?;
        Ok(Self { parsed, password, _memory: memory })
    }

    /// From the start of the packed data.
    fn offset_of(&self, block: usize) -> u64 {
        let map = &self.parsed.stream_map;
        let stream = map.block_first_pack_stream_index().get(block);
        stream.and_then(|&stream| map.pack_stream_offsets().get(stream)).copied().unwrap_or(0)
    }

    fn read_block(
        &self,
        mut file: &mut dyn ReadSeek,
        block: usize,
        allowance: &Allowance,
        visitor: &mut dyn Visitor,
    ) -> Result<()> {
        let coders = &self.parsed.blocks[block].coders;
        if matches!(&coders[..], [only] if only.encoder_method_id() == EncoderMethod::ID_DEFLATE64) {
            return self.read_deflate64(file, block, visitor);
        }
        let is_encrypted = coders.iter().any(|coder| coder.encoder_method_id() == EncoderMethod::AES256_SHA256.id());
        let explain = if is_encrypted { explain_encrypted } else { explain };
        let blame = |read: io::Result<&[u8]>| {
            read.map(drop).map_err(|error| explain(sevenz_rust2::Error::Io(error, "".into())))
        };
        let mut visited = Ok(());
        let decode = |limit| {
            let decoder = BlockDecoder::new_with_memory_limit(1, limit, block, &self.parsed, &self.password, &mut file);
            decoder.for_each_entries(&mut |entry, bytes| {
                if entry.has_stream {
                    visited = visit(entry, &mut Watched(bytes, blame), visitor);
                }
                Ok(visited.is_ok())
            })
        };
        with_memory(allowance, decode)?.map_err(explain)?;
        visited
    }

    /// The crate lacks this method, which 7-Zip offers.
    fn read_deflate64(&self, file: &mut dyn ReadSeek, block: usize, visitor: &mut dyn Visitor) -> Result<()> {
        let map = &self.parsed.stream_map;
        let start = self.parsed.pack_pos().saturating_add(SIGNATURE_HEADER).saturating_add(self.offset_of(block));
        file.seek(SeekFrom::Start(start))?;
        let mut unpacked = deflate64::Deflate64Decoder::new(file);
        let rest = self.parsed.files.iter().zip(&map.file_block_index).skip(map.block_first_file_index[block]);
        for (entry, _) in rest.filter(|(entry, _)| entry.has_stream).take_while(|(_, of)| **of == Some(block)) {
            let checksum = entry.has_crc.then_some(entry.crc as u32);
            visit(entry, &mut checked((&mut unpacked).take(entry.size), checksum, entry.size, "7z"), visitor)?;
        }
        Ok(())
    }
}
