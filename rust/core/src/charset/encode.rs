//! Turns UTF-8 into any charset, or refuses: a character is never replaced by another.

use super::bom::Unicode;
use super::family::{Charset, Family};
use crate::error::Result;
use crate::host::Transcoder;
use encoding_rs::Encoding;
use std::collections::HashMap;

pub enum Encoder {
    Unicode(Unicode),
    SingleByte { bytes: HashMap<char, u8>, ascii: Box<[Option<u8>; 128]> },
    Library(&'static Encoding),
    Host(Box<dyn Transcoder>),
}

impl Encoder {
    pub fn new(charset: &Charset) -> Result<Self> {
        Ok(match &charset.family {
            Family::Unicode(unicode) => Self::Unicode(*unicode),
            Family::Misdeclared => Self::Unicode(Unicode::Utf8),
            Family::SingleByte(table) => {
                // In reverse, so that the lowest of two bytes for one character wins.
                let mut bytes: HashMap<_, _> = (0..=255u8).rev().map(|byte| (table[usize::from(byte)], byte)).collect();
                bytes.remove(&char::REPLACEMENT_CHARACTER);
                let ascii = Box::new(std::array::from_fn(|code| bytes.get(&char::from(code as u8)).copied()));
                Self::SingleByte { bytes, ascii }
            }
            Family::Windows(encoding) => Self::Library(encoding),
            Family::Host { charsets, .. } => Self::Host(charsets.transcoder(&charset.name)?),
        })
    }

    /// Appends whole records or values to `out`. False if the charset cannot hold the text.
    pub fn encode(&mut self, text: &str, out: &mut Vec<u8>) -> Result<bool> {
        match self {
            Self::Unicode(unicode) => push_unicode(*unicode, text, out),
            Self::SingleByte { bytes, ascii } => {
                for character in text.chars() {
                    let byte =
                        ascii.get(character as usize).map_or_else(|| bytes.get(&character).copied(), |byte| *byte);
                    let Some(byte) = byte else { return Ok(false) };
                    out.push(byte);
                }
            }
            Self::Library(encoding) => {
                // Some encoders fold one character into another, such as the yen sign into a backslash.
                let (bytes, ..) = encoding.encode(text);
                if encoding.decode_without_bom_handling(&bytes).0 != text {
                    return Ok(false);
                }
                out.extend_from_slice(&bytes);
            }
            Self::Host(host) => match host.encode(text)? {
                Some(bytes) => out.extend(bytes),
                None => return Ok(false),
            },
        }
        Ok(true)
    }
}

fn push_unicode(unicode: Unicode, text: &str, out: &mut Vec<u8>) {
    let utf16 = || {
        let mut units = vec![0; text.len()];
        let count = encoding_rs::mem::convert_str_to_utf16(text, &mut units);
        units.truncate(count);
        units.into_iter()
    };
    match unicode {
        Unicode::Utf8 => out.extend_from_slice(text.as_bytes()),
        Unicode::Utf16Le => out.extend(utf16().flat_map(u16::to_le_bytes)),
        Unicode::Utf16Be => out.extend(utf16().flat_map(u16::to_be_bytes)),
        Unicode::Utf32Le => out.extend(text.chars().map(u32::from).flat_map(u32::to_le_bytes)),
        Unicode::Utf32Be => out.extend(text.chars().map(u32::from).flat_map(u32::to_be_bytes)),
    }
}
