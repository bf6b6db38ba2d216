//! Notices text that is declared in a legacy charset but is really UTF-8.
//!
//! Nearly any bytes are valid windows-1252, so `Thüringen` in UTF-8 would read as `ThÃ¼ringen` without a word. Real
//! legacy text can hold a valid UTF-8 pair by chance, as `Gruß“` does, but one invalid sequence anywhere clears it.

use crate::check::Breach;
use crate::check::cures::{OTHER_CHARSET, TRUST_CHARSET};
use crate::check::list::REALLY_UTF8;
use crate::error::Error;

#[derive(Default)]
pub struct Utf8Watch {
    has_high_bytes: bool,
    is_cleared: bool,
    /// The start of a character that the last piece ended in.
    unfinished: Vec<u8>,
    /// After a jump, this many bytes may still be the tail of a character.
    tail_allowance: usize,
}

impl Utf8Watch {
    /// The next piece does not follow the last one.
    pub fn jump(&mut self, position: u64) {
        self.unfinished.clear();
        self.tail_allowance = if position == 0 { 0 } else { 3 };
    }

    pub fn see(&mut self, mut piece: &[u8]) {
        while !self.is_cleared
            && (self.tail_allowance > 0 || !self.unfinished.is_empty())
            && let Some((&byte, rest)) = piece.split_first()
        {
            if self.tail_allowance > 0 && byte & 0xc0 != 0x80 {
                self.tail_allowance = 0;
                break;
            }
            piece = rest;
            if self.tail_allowance > 0 {
                self.tail_allowance -= 1;
            } else {
                let mut character = std::mem::take(&mut self.unfinished);
                character.push(byte);
                self.validate(&character);
            }
        }
        if !self.is_cleared && !piece.is_ascii() {
            self.has_high_bytes = true;
            self.validate(piece);
        }
    }

    fn validate(&mut self, bytes: &[u8]) {
        match simdutf8::compat::from_utf8(bytes) {
            Ok(_) => {}
            Err(error) if error.error_len().is_none() => self.unfinished = bytes[error.valid_up_to()..].into(),
            Err(_) => self.is_cleared = true,
        }
    }

    /// The text has ended, so a character that is unfinished is invalid.
    pub fn end(&mut self) {
        self.is_cleared |= !self.unfinished.is_empty();
    }

    pub fn is_cleared(&self) -> bool {
        self.is_cleared
    }

    /// Whether there were bytes above 0x7F, and all of them were valid UTF-8.
    pub fn is_suspect(&self) -> bool {
        self.has_high_bytes && !self.is_cleared
    }

    pub fn refusal(declared: &str) -> Error {
        Breach::new(&REALLY_UTF8, format!("the text is valid UTF-8, which {declared} would garble"))
            .offer_each(&OTHER_CHARSET, [["UTF-8".into(), "UTF-8".into()]])
            .offer(&TRUST_CHARSET)
            .into()
    }
}
