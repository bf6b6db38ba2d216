//! Streams any charset into UTF-8.
//!
//! An invalid sequence becomes a byte that UTF-8 never uses. One check of the decoded text then finds the bad
//! rows, whatever the charset was.

use super::bom::Unicode;
use super::family::{Charset, Family};
use crate::error::Result;
use crate::host::Transcoder;
use encoding_rs::{DecoderResult, Encoding};
use std::sync::Arc;

const NEVER_IN_UTF8: &[u8] = b"\xff";
const REPLACEMENT: &[u8] = "\u{fffd}".as_bytes();
/// In the double-byte charsets that can be cut, no trail byte is below this.
const LOWEST_TRAIL_BYTE: u8 = 0x30;

pub struct Decoder {
    engine: Engine,
    /// What stands for an invalid sequence.
    invalid: &'static [u8],
    /// Set after a jump into a double-byte charset, until a byte comes that cannot be a trail byte.
    is_lost: bool,
}

enum Engine {
    Copy,
    SingleByte { table: Arc<[char]>, keeps_ascii: bool },
    Library(encoding_rs::Decoder),
    Utf32 { is_big_endian: bool, unfinished: Vec<u8> },
    Host(Box<dyn Transcoder>),
    Misdeclared,
}

impl Decoder {
    pub fn new(charset: &Charset) -> Result<Self> {
        let library = |encoding: &'static Encoding| Engine::Library(encoding.new_decoder_without_bom_handling());
        let engine = match &charset.family {
            Family::Unicode(Unicode::Utf8) => Engine::Copy,
            Family::Unicode(Unicode::Utf16Be) => library(encoding_rs::UTF_16BE),
            Family::Unicode(Unicode::Utf16Le) => library(encoding_rs::UTF_16LE),
            Family::Unicode(utf32) => Engine::Utf32 { is_big_endian: utf32.is_big_endian(), unfinished: Vec::new() },
            Family::SingleByte(table) => {
                Engine::SingleByte { table: table.clone(), keeps_ascii: charset.keeps_ascii() }
            }
            Family::Windows(encoding) => library(encoding),
            Family::Host { charsets, .. } => Engine::Host(charsets.transcoder(&charset.name)?),
            Family::Misdeclared => Engine::Misdeclared,
        };
        Ok(Self { engine, invalid: NEVER_IN_UTF8, is_lost: false })
    }

    /// A decoder for bytes that may start in the middle of a character.
    pub fn after_jump(charset: &Charset) -> Result<Self> {
        let has_trail_bytes = matches!(charset.family, Family::Windows(_) | Family::Host { .. });
        Ok(Self { is_lost: has_trail_bytes, ..Self::new(charset)? })
    }

    /// Puts U+FFFD for an invalid sequence, as Java does. Misdeclared text stays invalid.
    pub fn replace_invalid(&mut self) {
        if !matches!(self.engine, Engine::Misdeclared) {
            self.invalid = REPLACEMENT;
        }
    }

    /// Decodes a text that stands by itself, such as one field among binary ones, and gives it from `out`.
    pub fn decode_whole<'o>(&mut self, charset: &Charset, input: &[u8], out: &'o mut Vec<u8>) -> Result<&'o [u8]> {
        out.resize(Self::room_for(input.len()) + Self::room_for(0), 0);
        let mut length = self.decode(input, out)?;
        if !matches!(self.engine, Engine::Copy | Engine::SingleByte { .. }) {
            length += if input.is_empty() { 0 } else { self.decode(&[], &mut out[length..])? };
            *self = Self::new(charset)?;
        }
        Ok(&out[..length])
    }

    /// Whether the output is the input, so that the caller can spare the copy.
    pub fn is_copy(&self) -> bool {
        matches!(self.engine, Engine::Copy)
    }

    pub fn room_for(input: usize) -> usize {
        4 * input + 64
    }

    /// Decodes all of `input` into `out`, which has [`Self::room_for`] it, and gives the length. Empty input is the
    /// text's end.
    pub fn decode(&mut self, mut input: &[u8], out: &mut [u8]) -> Result<usize> {
        let is_end = input.is_empty();
        if self.is_lost {
            input = &input[input.iter().position(|&byte| byte < LOWEST_TRAIL_BYTE).unwrap_or(input.len())..];
            self.is_lost = input.is_empty();
        }
        let mut out = Output { bytes: out, length: 0, invalid: self.invalid };
        match &mut self.engine {
            Engine::Copy => out.push(input),
            Engine::SingleByte { table, keeps_ascii: true } => out.push_mostly_ascii(input, table),
            Engine::SingleByte { table, keeps_ascii: false } => out.push_by_table(input, table),
            Engine::Library(decoder) => loop {
                let room = &mut out.bytes[out.length..];
                let (result, read, written) = decoder.decode_to_utf8_without_replacement(input, room, is_end);
                input = &input[read..];
                out.length += written;
                match result {
                    DecoderResult::InputEmpty => break,
                    DecoderResult::Malformed(..) => out.push_char(None),
                    DecoderResult::OutputFull => unreachable!("room_for covers the worst case"),
                }
            },
            Engine::Utf32 { is_big_endian, unfinished } => {
                unfinished.extend_from_slice(input);
                let (units, rest) = unfinished.as_chunks();
                let code = if *is_big_endian { u32::from_be_bytes } else { u32::from_le_bytes };
                units.iter().for_each(|unit| out.push_char(char::from_u32(code(*unit))));
                *unfinished = rest.to_vec();
                if is_end && !unfinished.is_empty() {
                    out.push_char(None);
                }
            }
            Engine::Host(host) => char::decode_utf16(host.decode(input, is_end)?).for_each(|c| out.push_char(c.ok())),
            Engine::Misdeclared => {
                input.iter().for_each(|&byte| out.push_char(matches!(byte, 1..0x80).then_some(byte.into())));
            }
        }
        Ok(out.length)
    }
}

struct Output<'a> {
    bytes: &'a mut [u8],
    length: usize,
    invalid: &'static [u8],
}

impl Output<'_> {
    fn push(&mut self, bytes: &[u8]) {
        self.bytes[self.length..][..bytes.len()].copy_from_slice(bytes);
        self.length += bytes.len();
    }

    fn push_char(&mut self, character: Option<char>) {
        match character {
            Some(character) => self.length += character.encode_utf8(&mut self.bytes[self.length..]).len(),
            None => self.push(self.invalid),
        }
    }

    fn push_by_table(&mut self, input: &[u8], table: &[char]) {
        for &byte in input {
            let character = table[usize::from(byte)];
            self.push_char((character != char::REPLACEMENT_CHARACTER).then_some(character));
        }
    }

    fn push_mostly_ascii(&mut self, mut input: &[u8], table: &[char]) {
        while !input.is_empty() {
            let (ascii, rest) = input.split_at(Encoding::ascii_valid_up_to(input));
            let (others, rest) = rest.split_at(rest.iter().take_while(|byte| !byte.is_ascii()).count());
            self.push(ascii);
            self.push_by_table(others, table);
            input = rest;
        }
    }
}
