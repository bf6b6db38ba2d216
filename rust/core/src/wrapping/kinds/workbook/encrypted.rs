//! A zipped workbook that is encrypted in one of the two ways of [MS-OFFCRYPTO]: standard, in Excel 2007, or agile.
//!
//! It is decrypted as it is read, so no plain copy reaches a disk. The zip's own checksums find damage.

use super::document::{Document, OFFICE_DOCUMENT};
use super::failure::{damaged, from_library};
use super::fields::{Fields, too_short};
use super::memory::Memory;
use super::xml::{DOCUMENT, Xml};
use crate::error::{Error, ErrorKind, Result};
use crate::wrapping::input::{Buffered, ReadSeek};
use crate::wrapping::kinds::zip_directory::read_directory;
use crate::wrapping::row::{Visitor, needs_password, wrong_password};
use aes::cipher::block_padding::NoPadding;
use aes::cipher::{Array, BlockCipherDecrypt, BlockModeDecrypt, KeyInit, KeyIvInit};
use base64::Engine;
use sha1::Digest;
use std::io::{Read, SeekFrom};

/// Excel tries it before it asks. It serves for workbooks that are only protected from changes.
const DEFAULT_PASSWORD: &str = "VelvetSweatshop";
const LONGEST_INFO: u64 = 1 << 20;
/// As the specification has it.
const MOST_ROUNDS: u32 = 10_000_000;
const BLOCK: usize = 16;
/// Agile encryption starts anew after each.
const SEGMENT: usize = 4096;

type Hash = fn(&[&[u8]]) -> Vec<u8>;

fn hash<D: Digest>(parts: &[&[u8]]) -> Vec<u8> {
    parts.iter().fold(D::new(), |hasher, part| hasher.chain_update(part)).finalize().to_vec()
}

pub fn read(info: impl Read, mut package: impl ReadSeek, memory: &Memory, visitor: &mut dyn Visitor) -> Result<()> {
    let key = match unlock(info, memory) {
        Err(error) if error.kind == ErrorKind::Data => return visitor.refuse(error),
        other => other?,
    };
    let mut size = [0; 8];
    package.read_exact(&mut size).map_err(from_library)?;
    let size = u64::from_le_bytes(size);
    if size > package.seek(SeekFrom::End(0)).map_err(from_library)? {
        return Err(damaged("its encrypted data ends too early"));
    }
    let mut zip = Buffered::new(size, |offset, mut buffer: Vec<u8>| {
        let length = buffer.len();
        buffer.resize(length.next_multiple_of(BLOCK), 0);
        package
            .seek(SeekFrom::Start(8 + offset))
            .and_then(|_| package.read_exact(&mut buffer))
            .map_err(from_library)?;
        for (number, segment) in (offset / SEGMENT as u64..).zip(buffer.chunks_mut(SEGMENT)) {
            let start = key.chaining.as_ref().map(|(hash, salt)| hash(&[salt, &(number as u32).to_le_bytes()]));
            decrypt(&key.bytes, start.as_deref(), segment)?;
        }
        buffer.truncate(length);
        Ok(buffer)
    });
    let directory = read_directory(&mut zip, memory.allowance)?;
    match Document::of(&directory.entries) {
        Some(document) => document.read(&mut zip, &directory.entries, memory.allowance, visitor),
        None => visitor.is_document(OFFICE_DOCUMENT),
    }
}

/// It has no `Debug`.
struct Key {
    bytes: Vec<u8>,
    /// What makes each segment's first vector. Standard encryption has none.
    chaining: Option<(Hash, Vec<u8>)>,
}

fn unlock(info: impl Read, memory: &Memory) -> Result<Key> {
    let mut bytes = Vec::new();
    info.take(LONGEST_INFO).read_to_end(&mut bytes).map_err(from_library)?;
    let mut fields = &bytes[..];
    let (version, _flags) = ((fields.u16()?, fields.u16()?), fields.u32()?);
    let try_password = match version {
        (4, 4) => agile,
        (2..=4, 2) => standard,
        _ => return Err(unusual("an add-in's encryption")),
    };
    let given = memory.allowance.password;
    for password in given.into_iter().chain([DEFAULT_PASSWORD]) {
        if let Some(key) = try_password(fields, password, memory)? {
            return Ok(key);
        }
    }
    Err(if given.is_some() { wrong_password() } else { needs_password() })
}

fn unusual(what: &str) -> Error {
    let cure = "Open it in Excel and save it again, with a password, which gives AES";
    Error::data(format!(
        "it is an Office document with {}, which Decant cannot read. {cure}",
        crate::error::printable(what)
    ))
}

/// The password's hash after many rounds.
fn stretch(hash: Hash, salt: &[u8], password: &str, rounds: u32, memory: &Memory) -> Result<Vec<u8>> {
    let password: Vec<_> = password.encode_utf16().flat_map(u16::to_le_bytes).collect();
    (0..rounds).try_fold(hash(&[salt, &password]), |last, round| {
        // So an archive of many small workbooks cannot ask for hours.
        memory.count_work(128).map(|()| hash(&[&round.to_le_bytes(), &last]))
    })
}

fn standard(mut fields: &[u8], password: &str, memory: &Memory) -> Result<Option<Key>> {
    const AES: std::ops::RangeInclusive<u32> = 0x660e..=0x6610;
    let sha1 = hash::<sha1::Sha1>;
    let header_length = fields.u32()? as usize;
    let mut header = fields.split_off(..header_length).ok_or_else(too_short)?;
    let (_flags, algorithm, _hash, bits) = (header.array::<8>()?, header.u32()?, header.u32()?, header.u32()?);
    if !AES.contains(&algorithm) {
        return Err(unusual("another cipher than AES"));
    }
    let (_length, salt, mut verifier) = (fields.u32()?, fields.array::<BLOCK>()?, fields.array::<BLOCK>()?);
    let (_length, mut its_hash) = (fields.u32()?, fields.array::<32>()?);
    let last = sha1(&[&stretch(sha1, &salt, password, 50_000, memory)?, &[0; 4]]);
    let half = |filler: u8| sha1(&[&fitted(&last, 64, 0).iter().map(|byte| byte ^ filler).collect::<Vec<_>>()]);
    let mut bytes = [half(0x36), half(0x5c)].concat();
    bytes.truncate(bits as usize / 8);
    decrypt(&bytes, None, &mut verifier)?;
    decrypt(&bytes, None, &mut its_hash)?;
    Ok(its_hash.starts_with(&sha1(&[&verifier])).then_some(Key { bytes, chaining: None }))
}

/// What the element for the data and the one for the password both have.
struct Cipher {
    hash: Hash,
    salt: Vec<u8>,
    key_length: usize,
}

impl Cipher {
    fn of(xml: &Xml) -> Result<Self> {
        let cipher = format!("{} in {}", xml.word("cipherAlgorithm")?, xml.word("cipherChaining")?);
        let hash = match &*xml.word("hashAlgorithm")?.replace('-', "") {
            _ if cipher != "AES in ChainingModeCBC" => return Err(unusual(&format!("the cipher {cipher:.40}"))),
            "SHA1" => hash::<sha1::Sha1>,
            "SHA256" => hash::<sha2::Sha256>,
            "SHA384" => hash::<sha2::Sha384>,
            "SHA512" => hash::<sha2::Sha512>,
            other => return Err(unusual(&format!("the hash {other:.20}"))),
        };
        let key_length = xml.number("keyBits")?.unwrap_or(0).min(512) as usize / 8;
        Ok(Self { hash, salt: binary(xml, "saltValue")?, key_length })
    }
}

fn binary(xml: &Xml, attribute: &str) -> Result<Vec<u8>> {
    base64::engine::general_purpose::STANDARD.decode(xml.word(attribute)?.replace(' ', "")).map_err(damaged)
}

fn agile(mut fields: &[u8], password: &str, memory: &Memory) -> Result<Option<Key>> {
    let mut xml = Xml::new(&mut fields, memory)?;
    let mut find = |name: &str, attribute: &str| {
        while xml.next_in(DOCUMENT)? {
            if xml.name() == name && xml.attribute(attribute)?.is_some() {
                return Cipher::of(&xml);
            }
        }
        Err(unusual("a certificate in place of a password"))
    };
    let (of_data, own) = (find("keyData", "saltValue")?, find("encryptedKey", "spinCount")?);
    let rounds = xml.number("spinCount")?.filter(|&rounds| rounds <= MOST_ROUNDS);
    let rounds = rounds.ok_or_else(|| damaged("its password takes too many rounds"))?;
    let stretched = stretch(own.hash, &own.salt, password, rounds, memory)?;
    let open = |attribute: &str, purpose: u64| {
        let key = fitted(&(own.hash)(&[&stretched, &purpose.to_be_bytes()]), own.key_length, 0x36);
        let mut value = binary(&xml, attribute)?;
        decrypt(&key, Some(&own.salt), &mut value).map(|()| value)
    };
    let verifier = fitted(&open("encryptedVerifierHashInput", 0xfea7_d276_3b4b_9e79)?, own.salt.len(), 0);
    if !open("encryptedVerifierHashValue", 0xd7aa_0f6d_3061_344e)?.starts_with(&(own.hash)(&[&verifier])) {
        return Ok(None);
    }
    let bytes = fitted(&open("encryptedKeyValue", 0x146e_0be7_abac_d0d6)?, of_data.key_length, 0x36);
    Ok(Some(Key { bytes, chaining: Some((of_data.hash, of_data.salt)) }))
}

/// Cut or filled to a length.
fn fitted(bytes: &[u8], length: usize, filler: u8) -> Vec<u8> {
    bytes.iter().copied().chain(std::iter::repeat(filler)).take(length).collect()
}

/// AES in CBC mode from this first vector, or each block by itself.
fn decrypt(key: &[u8], start: Option<&[u8]>, data: &mut [u8]) -> Result<()> {
    fn with<C: BlockCipherDecrypt + KeyInit>(key: &[u8], start: Option<&[u8]>, data: &mut [u8]) -> Option<()> {
        match start {
            Some(start) => {
                let cipher = cbc::Decryptor::<C>::new_from_slices(key, &fitted(start, BLOCK, 0x36)).ok()?;
                cipher.decrypt_padded::<NoPadding>(data).ok().map(drop)
            }
            None => {
                let (blocks, []) = Array::slice_as_chunks_mut(data) else { return None };
                C::new_from_slice(key).ok().map(|cipher| cipher.decrypt_blocks(blocks))
            }
        }
    }
    let outcome = match key.len() {
        16 => with::<aes::Aes128>(key, start, data),
        24 => with::<aes::Aes192>(key, start, data),
        _ => with::<aes::Aes256>(key, start, data),
    };
    outcome.ok_or_else(|| damaged("a key or a block of its encryption has a wrong length"))
}
