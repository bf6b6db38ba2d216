//! Reads a bzip2 file from any of its blocks. A position is the offset of the byte in which a block starts.
//!
//! The marker that opens a block can also occur by chance inside one, so a block counts only once its checksum holds.

use super::bzip2_block::{BlockDecoder, Found, LONGEST_BLOCK, MEMORY, markers, starts_stream};
use crate::budget::{Account, Reservation};
use crate::error::{Error, Result};
use crate::host::Source;
use crate::wrapping::limits::Limits;
use crate::wrapping::member::Content;
use crate::wrapping::row::trailing_bytes;
use std::io::Read;

/// A reader that starts in the middle has not seen the stream's header, so it allows the largest blocks.
const LEVEL: u32 = 9;
const STREAM_HEADER: u64 = 4;
const MARKER_BYTES: u64 = 7;
const SEARCH_STEP: usize = 64 << 10;

pub struct Bzip2Blocks {
    file: Held,
    limits: Limits,
    packed: u64,
    unpacked: u64,
    blocks: BlockDecoder,
    served: usize,
    /// The position of the block that is being served.
    current: u64,
    /// The bit where the block after it starts. `None` at the end of the file.
    next_bit: Option<u64>,
    account: Account,
    _memory: Reservation,
}

fn damaged(why: &str) -> Error {
    Error::damaged("bzip2", why)
}

impl Bzip2Blocks {
    pub fn new(mut source: Box<dyn Source>, limits: Limits) -> Result<Self> {
        let (account, mut memory) = (Account::default(), Reservation::default());
        memory.grow_to(MEMORY, &account, &mut || source.heed_cancel())?;
        let mut blocks = Self {
            file: Held { source, bytes: Vec::new(), start: 0 },
            limits,
            packed: 0,
            unpacked: 0,
            blocks: BlockDecoder::default(),
            served: 0,
            current: 0,
            next_bit: None,
            account,
            _memory: memory,
        };
        blocks.seek(0)?;
        Ok(blocks)
    }

    /// Decodes the block at this bit and finds the next. False if there is no sound block here.
    fn decode(&mut self, start_bit: u64) -> Result<bool> {
        self.file.source.heed_cancel()?;
        self.served = 0;
        let offset = start_bit / 8;
        let bytes = self.file.from(offset, LONGEST_BLOCK)?;
        let Found::Block { end_bit, .. } = self.blocks.decode(bytes, start_bit % 8, LEVEL) else { return Ok(false) };
        self.current = offset;
        self.packed += end_bit / 8;
        self.next_bit = self.block_from(8 * offset + end_bit)?;
        Ok(true)
    }

    /// The block at this bit, or the first of a later stream if this one ends here.
    fn block_from(&mut self, mut bit: u64) -> Result<Option<u64>> {
        loop {
            let offset = bit / 8;
            let bytes = self.file.from(offset, 2 * MARKER_BYTES as usize)?;
            match markers(&bytes[..bytes.len().min(MARKER_BYTES as usize)]).find(|marker| marker.bit == bit % 8) {
                Some(marker) if marker.opens_block => return Ok(Some(bit)),
                Some(_) => {}
                None => return Err(damaged("a block is incomplete or lost")),
            }
            // The end marker and the stream's checksum take ten bytes.
            let Some(first_bit) = self.stream_from(bit.div_ceil(8) + 10)? else { return Ok(None) };
            bit = first_bit;
        }
    }

    /// The bit after the next stream's header, past any padding. `None` at the end of the file.
    fn stream_from(&mut self, mut offset: u64) -> Result<Option<u64>> {
        if offset > self.file.source.size() {
            return Err(damaged("its last bytes are missing"));
        }
        loop {
            let bytes = self.file.from(offset, SEARCH_STEP)?;
            match bytes.iter().take_while(|&&byte| byte == 0).count() {
                0 if bytes.is_empty() => return Ok(None),
                0 if starts_stream(bytes) => return Ok(Some(8 * (offset + STREAM_HEADER))),
                0 => return Err(trailing_bytes("bzip2")),
                zeros => offset += zeros as u64,
            }
        }
    }
}

impl Content for Bzip2Blocks {
    fn account(&self) -> Account {
        self.account.clone()
    }

    /// Never reads across the edge of a block.
    fn read(&mut self, out: &mut [u8]) -> Result<usize> {
        if self.served == self.blocks.decoded.len()
            && let Some(bit) = self.next_bit
            && !self.decode(bit)?
        {
            return Err(damaged("a block is incomplete or its checksum is wrong"));
        }
        let count = (&self.blocks.decoded[self.served..]).read(out)?;
        self.served += count;
        self.unpacked += count as u64;
        self.limits.check_expansion(self.packed, self.unpacked).map(|()| count)
    }

    fn position(&self) -> u64 {
        if self.served < self.blocks.decoded.len() {
            self.current
        } else {
            self.next_bit.map_or(u64::MAX, |bit| bit / 8)
        }
    }

    fn seek(&mut self, mut offset: u64) -> Result<()> {
        self.served = 0;
        self.next_bit = None;
        self.blocks.decoded.clear();
        if offset == 0 {
            self.next_bit = self.stream_from(0)?.map_or(Ok(None), |bit| self.block_from(bit))?;
            return Ok(());
        }
        while offset < self.file.source.size() {
            // The steps overlap, so that no marker falls between two.
            let bytes = self.file.from(offset, SEARCH_STEP)?;
            let found = markers(&bytes[..bytes.len().min(SEARCH_STEP)]).find(|marker| marker.opens_block);
            match found {
                // A real block that fails here is the previous split's to report: it reads up to a block that holds.
                Some(marker) if self.decode(8 * offset + marker.bit)? => break,
                Some(marker) => offset += marker.bit / 8 + 1,
                None => offset += SEARCH_STEP as u64 - MARKER_BYTES,
            }
        }
        Ok(())
    }

    fn heed_cancel(&mut self) -> Result<()> {
        self.file.source.heed_cancel()
    }
}

/// A stretch of the file in memory.
struct Held {
    source: Box<dyn Source>,
    bytes: Vec<u8>,
    start: u64,
}

impl Held {
    /// The bytes from `offset` on: at least `count`, unless the file ends.
    fn from(&mut self, offset: u64, count: usize) -> Result<&[u8]> {
        let size = self.source.size();
        let offset = offset.min(size);
        if !(self.start..=self.start + self.bytes.len() as u64).contains(&offset) {
            self.bytes.clear();
            self.start = offset;
        } else if offset - self.start > LONGEST_BLOCK as u64 {
            self.bytes.drain(..(offset - self.start) as usize);
            self.start = offset;
        }
        let held = self.bytes.len();
        let wanted = ((offset + count as u64).min(size) - self.start) as usize;
        if held < wanted {
            self.bytes.resize(wanted, 0);
            self.source.read_at(self.start + held as u64, &mut self.bytes[held..])?;
        }
        Ok(&self.bytes[(offset - self.start) as usize..])
    }
}
