//! WinZip's AES-256 (AE-2) as a stream: a salt, a check of the password, the data, and a code that authenticates it.

use aes::cipher::{KeyIvInit, StreamCipher};
use hmac::{Hmac, KeyInit, Mac};
use sha1::Sha1;
use std::io;

const KEY_LENGTH: usize = 32;
const ITERATIONS: u32 = 1000;
const CODE_LENGTH: usize = 10;

pub struct Encryption {
    cipher: ctr::Ctr128LE<aes::Aes256>,
    code: Hmac<Sha1>,
}

impl Encryption {
    /// Also gives the bytes that must stand before the data.
    pub fn new(password: &str) -> io::Result<(Self, Vec<u8>)> {
        let mut salt = [0; KEY_LENGTH / 2];
        getrandom::fill(&mut salt).map_err(io::Error::other)?;
        let mut derived = [0; 2 * KEY_LENGTH + 2];
        pbkdf2::pbkdf2_hmac::<Sha1>(password.as_bytes(), &salt, ITERATIONS, &mut derived);
        let (cipher_key, rest) = derived.split_at(KEY_LENGTH);
        let (code_key, password_check) = rest.split_at(KEY_LENGTH);
        let first_counter = 1u128.to_le_bytes();
        let encryption = Self {
            cipher: ctr::Ctr128LE::new_from_slices(cipher_key, &first_counter).map_err(io::Error::other)?,
            code: Hmac::new_from_slice(code_key).map_err(io::Error::other)?,
        };
        Ok((encryption, [&salt, password_check].concat()))
    }

    pub fn encrypt(&mut self, bytes: &mut [u8]) {
        self.cipher.apply_keystream(bytes);
        self.code.update(bytes);
    }

    /// The bytes that must follow the data.
    pub fn finish(self) -> Vec<u8> {
        self.code.finalize().into_bytes()[..CODE_LENGTH].into()
    }
}
