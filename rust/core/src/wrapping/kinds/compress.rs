//! The `.Z` files of Unix `compress`: LZW with codes that grow from 9 to 16 bits, and no checksum.
//!
//! The crates for it unpack a whole file in memory, and those for GIF's LZW lack its quirk: codes come in groups of
//! eight, and when their width changes, the rest of the group is padding.

use crate::budget::Reservation;
use crate::error::{Error, Result};
use crate::host::fill;
use crate::wrapping::input::Input;
use crate::wrapping::row::{Action, Allowance, Bid, Cutting, Decoder, Filter, Wrapping, decoder};
use std::io::{self, Read};

pub const COMPRESS: Wrapping = Wrapping {
    name: "compress",
    suffixes: &[".z", ".taz"],
    bid: Bid::Signature(|head| head.starts_with(b"\x1f\x9d")),
    action: Action::Filter(Filter { open, continues: |_| false, has_dictionary: false, cutting: Cutting::Never }),
};

const FIRST_WIDTH: usize = 9;
const WIDEST: usize = 16;
const CLEAR: u16 = 256;
const HAS_CLEAR_CODE: u8 = 0x80;

/// An earlier string, by its code, and one more byte.
#[derive(Clone, Copy, Default)]
struct Extension {
    prefix: u16,
    byte: u8,
}

struct Lzw<'a> {
    input: Input<'a>,
    widest: usize,
    has_clear_code: bool,
    width: usize,
    /// The strings of the codes from 256 on.
    strings: Vec<Extension>,
    previous: Option<u16>,
    decoded: io::Cursor<Vec<u8>>,
}

fn damaged(why: &str) -> Error {
    Error::damaged("compress", why)
}

fn open<'a>(mut input: Input<'a>, _: &Allowance) -> Result<Box<dyn Decoder<'a> + 'a>> {
    let mut header = [0; 3];
    let length = fill(&mut input, &mut header)?;
    let widest = usize::from(header[2] & !HAS_CLEAR_CODE);
    if length < header.len() || !(FIRST_WIDTH..=WIDEST).contains(&widest) {
        return Err(damaged("its header is wrong"));
    }
    let has_clear_code = header[2] & HAS_CLEAR_CODE != 0;
    let mut lzw = Lzw {
        input,
        widest,
        has_clear_code,
        width: 0,
        strings: Vec::new(),
        previous: None,
        decoded: io::Cursor::default(),
    };
    lzw.clear();
    Ok(decoder(lzw, |lzw| lzw.input, Reservation::default()))
}

impl Lzw<'_> {
    fn clear(&mut self) {
        self.width = FIRST_WIDTH;
        self.previous = None;
        // The clear code takes up a place.
        self.strings = vec![Extension::default(); self.has_clear_code.into()];
    }

    fn next_code(&self) -> usize {
        256 + self.strings.len()
    }

    /// Decodes the next group of codes. False at the end.
    fn decode_group(&mut self) -> Result<bool> {
        let width = self.width;
        let mut group = [0; WIDEST];
        let bits = 8 * fill(&mut self.input, &mut group[..width])?;
        let codes = u128::from_le_bytes(group);
        for number in 0..bits / width {
            let code = (codes >> (number * width)) as u16 & (u16::MAX >> (WIDEST - width));
            if self.has_clear_code && code == CLEAR {
                self.clear();
                return Ok(true);
            }
            self.decode(code)?;
            if self.next_code() >= 1 << width && width < self.widest {
                self.width += 1;
                return Ok(true);
            }
        }
        // A whole file ends with less than a byte of padding. This is the only sign of a cut that there is.
        if bits % width >= 8 {
            return Err(damaged("it ends inside a code"));
        }
        Ok(bits > 0)
    }

    fn decode(&mut self, code: u16) -> Result<()> {
        let start = self.decoded.get_ref().len();
        match self.previous {
            _ if usize::from(code) < self.next_code() => self.push_string(code),
            // The code that is about to be defined: the previous string, and then its own first byte.
            Some(previous) if usize::from(code) == self.next_code() => {
                self.push_string(previous);
                self.decoded.get_mut().extend_from_within(start..=start);
            }
            _ => return Err(damaged("a code has no meaning yet")),
        }
        if let Some(prefix) = self.previous.replace(code)
            && self.next_code() < 1 << self.widest
        {
            self.strings.push(Extension { prefix, byte: self.decoded.get_ref()[start] });
        }
        Ok(())
    }

    fn push_string(&mut self, mut code: u16) {
        let out = self.decoded.get_mut();
        let start = out.len();
        while let Some(place) = code.checked_sub(256) {
            let Extension { prefix, byte } = self.strings[usize::from(place)];
            out.push(byte);
            code = prefix;
        }
        out.push(code as u8);
        out[start..].reverse();
    }
}

impl Read for Lzw<'_> {
    fn read(&mut self, out: &mut [u8]) -> io::Result<usize> {
        if self.decoded.position() == self.decoded.get_ref().len() as u64 {
            self.decoded.get_mut().clear();
            self.decoded.set_position(0);
            while self.decoded.get_ref().len() < out.len() && self.decode_group()? {}
        }
        self.decoded.read(out)
    }
}
