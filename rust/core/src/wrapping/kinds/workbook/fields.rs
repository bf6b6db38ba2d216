//! The fields of a record in the binary formats, lowest byte first.

use super::failure::damaged;
use crate::error::{Error, Result};

pub trait Fields {
    fn array<const LENGTH: usize>(&mut self) -> Result<[u8; LENGTH]>;

    #[inline(always)]
    fn u8(&mut self) -> Result<u8> {
        self.array().map(u8::from_le_bytes)
    }

    #[inline(always)]
    fn u16(&mut self) -> Result<u32> {
        self.array().map(|bytes| u16::from_le_bytes(bytes).into())
    }

    #[inline(always)]
    fn u32(&mut self) -> Result<u32> {
        self.array().map(u32::from_le_bytes)
    }

    #[inline(always)]
    fn f64(&mut self) -> Result<f64> {
        self.array().map(f64::from_le_bytes)
    }

    /// An RK number: 30 bits of an integer or of a float, and a bit that divides it by 100.
    #[inline(always)]
    fn short_number(&mut self) -> Result<f64> {
        let bits = self.u32()?;
        let number =
            if bits & 2 != 0 { f64::from(bits as i32 >> 2) } else { f64::from_bits(u64::from(bits & !3) << 32) };
        Ok(if bits & 1 != 0 { number / 100.0 } else { number })
    }
}

impl Fields for &[u8] {
    #[inline(always)]
    fn array<const LENGTH: usize>(&mut self) -> Result<[u8; LENGTH]> {
        let (bytes, rest) = self.split_first_chunk().ok_or_else(too_short)?;
        *self = rest;
        Ok(*bytes)
    }
}

pub fn too_short() -> Error {
    damaged("a record is shorter than its fields")
}

/// Half of a surrogate pair, which Excel leaves when it cuts a text, becomes U+FFFD.
pub fn push_utf16(units: impl Iterator<Item = u16>, text: &mut String) {
    text.extend(char::decode_utf16(units).map(|character| character.unwrap_or(char::REPLACEMENT_CHARACTER)));
}
