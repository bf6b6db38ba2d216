//! Measures decoded text in characters, or in the bytes that it had in its charset.

use crate::charset::{Charset, Encoder};
use crate::error::Result;
use crate::property::catalog::Unit;
use std::sync::atomic::{AtomicU8, Ordering::Relaxed};
use std::sync::{Mutex, PoisonError};

pub enum Ruler {
    Characters,
    /// The text's own bytes, since it was UTF-8.
    Bytes,
    Encoded(Widths),
    /// Bytes that were never decoded.
    Raw,
}

/// Each character's length in a charset. The encoder is asked once for each of the common ones.
pub struct Widths {
    known: Vec<AtomicU8>,
    encoder: Mutex<Encoder>,
}

impl Widths {
    fn of(&self, character: &[u8]) -> usize {
        let Ok(text) = std::str::from_utf8(character) else { return 1 };
        let known = text.chars().next().and_then(|character| self.known.get(character as usize));
        if let Some(width @ 1..) = known.map(|width| width.load(Relaxed)) {
            return width.into();
        }
        let mut bytes = Vec::new();
        // A few characters of the double-byte charsets can be decoded but not encoded.
        let is_encoded =
            self.encoder.lock().unwrap_or_else(PoisonError::into_inner).encode(text, &mut bytes).is_ok_and(|done| done);
        let width = if is_encoded { bytes.len() } else { 2 };
        known.iter().for_each(|known| known.store(width as u8, Relaxed));
        width
    }
}

/// A place in a text, by both measures.
#[derive(Clone, Copy, Default)]
pub struct Mark {
    pub offset: usize,
    pub units: usize,
}

impl Ruler {
    pub fn new(unit: Unit, charset: &Charset) -> Result<Self> {
        Ok(match unit {
            Unit::Bytes if charset.is_utf8() => Self::Bytes,
            Unit::Bytes if !charset.is_single_byte() => {
                let known = (0..=u16::MAX).map(|_| AtomicU8::new(0)).collect();
                Self::Encoded(Widths { known, encoder: Encoder::new(charset)?.into() })
            }
            _ => Self::Characters,
        })
    }

    /// Whether each ASCII character is one unit.
    pub fn counts_ascii_as_one(&self) -> bool {
        self.width(b"a") == 1
    }

    /// How many of a text's first bytes are one unit each.
    pub fn plain_length(&self, text: &[u8]) -> usize {
        if self.counts_ascii_as_one() { encoding_rs::Encoding::ascii_valid_up_to(text) } else { 0 }
    }

    #[inline]
    fn width(&self, character: &[u8]) -> usize {
        match self {
            Self::Characters => 1,
            Self::Bytes | Self::Raw => character.len(),
            Self::Encoded(widths) => widths.of(character),
        }
    }

    /// In units.
    pub fn length(&self, text: &[u8]) -> usize {
        if matches!(self, Self::Bytes) { text.len() } else { self.advance(text, Mark::default(), usize::MAX).units }
    }

    /// Goes on to a position, or to the text's end. It passes a position that lies inside a character.
    pub fn advance(&self, text: &[u8], mut mark: Mark, units: usize) -> Mark {
        let wanted = units.saturating_sub(mark.units).min(text.len() - mark.offset);
        if matches!(self, Self::Raw) || self.counts_ascii_as_one() && text[mark.offset..][..wanted].is_ascii() {
            return Mark { offset: mark.offset + wanted, units: mark.units + wanted };
        }
        while mark.units < units && mark.offset < text.len() {
            let rest = &text[mark.offset..];
            let claimed = rest[0].leading_ones().clamp(1, 4) as usize;
            let length = 1 + rest[1..].iter().take(claimed - 1).take_while(|&&byte| byte & 0xc0 == 0x80).count();
            mark = Mark { offset: mark.offset + length, units: mark.units + self.width(&rest[..length]) };
        }
        mark
    }
}
