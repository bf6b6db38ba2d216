//! Small readers that the layers of unwrapping are built from.

use crate::error::{Error, Result};
use crate::host::Source;
use std::io::{self, BufRead, Read, Seek, SeekFrom};

/// How much of a stream's start decides its format.
pub const HEAD: usize = 64 << 10;
/// How much is asked for at once while reading straight on.
pub const IN_SEQUENCE: u64 = 1 << 20;

pub trait ReadSeek: Read + Seek {}
impl<T: Read + Seek> ReadSeek for T {}

/// What a wrapping reads from.
pub type Input<'a> = Lookahead<&'a mut (dyn Read + 'a)>;

/// A buffered reader that can look ahead.
pub struct Lookahead<R> {
    inner: R,
    buffer: Vec<u8>,
    start: usize,
}

impl<R: Read> Lookahead<R> {
    pub fn new(inner: R) -> Self {
        Self { inner, buffer: Vec::new(), start: 0 }
    }

    /// Returns bytes that a decoder has read too far.
    pub fn put_back(&mut self, bytes: &[u8]) {
        self.buffer.splice(..self.start, bytes.iter().copied());
        self.start = 0;
    }

    /// At least the next `count` bytes, or all that are left.
    pub fn peek(&mut self, count: usize) -> io::Result<&[u8]> {
        let held = self.buffer.len() - self.start;
        if held < count {
            // Moving what is held must not cost more than reading it did.
            if self.start >= held {
                self.buffer.drain(..self.start);
                self.start = 0;
            }
            (&mut self.inner).take((count.max(HEAD) - held) as u64).read_to_end(&mut self.buffer)?;
        }
        Ok(&self.buffer[self.start..])
    }

    /// The bytes that can be had without reading.
    pub fn held(&self) -> &[u8] {
        &self.buffer[self.start..]
    }

    /// Skips zero bytes, and tells whether anything follows them.
    pub fn skip_zeros(&mut self) -> io::Result<bool> {
        loop {
            let ahead = self.peek(1)?;
            let length = ahead.len();
            let zeros = ahead.iter().take_while(|&&byte| byte == 0).count();
            self.consume(zeros);
            if zeros < length || length == 0 {
                return Ok(length > 0);
            }
        }
    }
}

impl<'a> Input<'a> {
    /// The same input for a shorter time, which the compiler does not see by itself behind `&mut dyn`.
    pub fn reborrow<'b>(self) -> Input<'b>
    where
        'a: 'b,
    {
        Lookahead { inner: self.inner, buffer: self.buffer, start: self.start }
    }
}

impl<R: Read> Read for Lookahead<R> {
    fn read(&mut self, out: &mut [u8]) -> io::Result<usize> {
        if self.start == self.buffer.len() && out.len() >= HEAD / 4 {
            return self.inner.read(out);
        }
        let count = self.fill_buf()?.read(out)?;
        self.consume(count);
        Ok(count)
    }
}

impl<R: Read> BufRead for Lookahead<R> {
    fn fill_buf(&mut self) -> io::Result<&[u8]> {
        self.peek(1)
    }

    fn consume(&mut self, count: usize) {
        self.start += count;
    }
}

/// Passes each read's outcome through a function, to count bytes or to explain an error.
pub struct Watched<R, F>(pub R, pub F);

impl<R: Read, F: FnMut(io::Result<&[u8]>) -> Result<()>> Read for Watched<R, F> {
    fn read(&mut self, out: &mut [u8]) -> io::Result<usize> {
        if out.is_empty() {
            return Ok(0);
        }
        let outcome = self.0.read(out);
        let count = *outcome.as_ref().unwrap_or(&0);
        (self.1)(outcome.map(|count| &out[..count]))?;
        Ok(count)
    }
}

impl<R: Seek, F> Seek for Watched<R, F> {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        self.0.seek(to)
    }
}

/// Reads exactly `size` bytes: an early end is damage.
pub fn exactly(inner: impl Read, size: u64, format: &'static str) -> impl Read {
    let mut left = size;
    Watched(inner.take(size), move |read: io::Result<&[u8]>| match read?.len() as u64 {
        0 if left > 0 => Err(Error::damaged(format, format!("{left} bytes of a member are missing"))),
        count => {
            left -= count;
            Ok(())
        }
    })
}

/// Holds a member to the size and the CRC-32 that its archive's directory gives.
pub fn checked(inner: impl Read, crc: Option<u32>, size: u64, format: &'static str) -> impl Read {
    let mut hasher = crc32fast::Hasher::new();
    let mut count = 0;
    Watched(inner, move |read: io::Result<&[u8]>| {
        let bytes = read.map_err(|error| Error::from_decoder(format, error))?;
        hasher.update(bytes);
        count += bytes.len() as u64;
        // Old zip tools store the size of a member above 4 GiB cut to 32 bits.
        let is_as_listed = || count as u32 == size as u32 && crc.is_none_or(|crc| crc == hasher.clone().finalize());
        if bytes.is_empty() && !is_as_listed() {
            return Err(Error::damaged(format, "the member's checksum or size is wrong"));
        }
        Ok(())
    })
}

pub fn seekable(source: &mut dyn Source) -> impl ReadSeek {
    Buffered::new(source.size(), |offset, mut buffer| source.read_at(offset, &mut buffer).map(|()| buffer))
}

/// Turns reads at an offset into a seekable stream, and keeps the calls few and large.
pub struct Buffered<F> {
    fetch: F,
    size: u64,
    position: u64,
    held: Vec<u8>,
    held_at: u64,
}

impl<F: FnMut(u64, Vec<u8>) -> Result<Vec<u8>>> Buffered<F> {
    /// `fetch` fills the vector that it is given with the bytes at an offset.
    pub fn new(size: u64, fetch: F) -> Self {
        Self { fetch, size, position: 0, held: Vec::new(), held_at: 0 }
    }
}

impl<F: FnMut(u64, Vec<u8>) -> Result<Vec<u8>>> Read for Buffered<F> {
    fn read(&mut self, out: &mut [u8]) -> io::Result<usize> {
        if self.position >= self.size {
            return Ok(0);
        }
        let held_end = self.held_at + self.held.len() as u64;
        if !(self.held_at..held_end).contains(&self.position) {
            let length = if self.position == held_end && held_end > 0 { IN_SEQUENCE } else { HEAD as u64 };
            // Aligned, so that a search backwards from the end also finds its bytes here.
            let at = self.position - self.position % HEAD as u64;
            let mut buffer = std::mem::take(&mut self.held);
            buffer.resize(length.min(self.size - at) as usize, 0);
            self.held = (self.fetch)(at, buffer)?;
            self.held_at = at;
        }
        let count = (&self.held[(self.position - self.held_at) as usize..]).read(out)?;
        self.position += count as u64;
        Ok(count)
    }
}

impl<F> Seek for Buffered<F> {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        let position = match to {
            SeekFrom::Start(offset) => Some(offset),
            SeekFrom::End(delta) => self.size.checked_add_signed(delta),
            SeekFrom::Current(delta) => self.position.checked_add_signed(delta),
        };
        self.position = position.ok_or_else(|| io::Error::new(io::ErrorKind::InvalidInput, "an offset is invalid"))?;
        Ok(self.position)
    }
}
