//! bzip2, read from its start. `bzip2_blocks` reads it from anywhere.

use super::bzip2_block::{BlockDecoder, Found, LONGEST_BLOCK, MEMORY, starts_stream};
use super::bzip2_blocks::Bzip2Blocks;
use crate::error::{Error, Result};
use crate::wrapping::input::Input;
use crate::wrapping::row::{Action, Allowance, Bid, Cutting, Decoder, Filter, Wrapping, decoder};
use std::io::{self, BufRead, Read};

pub const BZIP2: Wrapping = Wrapping {
    name: "bzip2",
    suffixes: &[".bz2", ".tbz", ".tbz2"],
    bid: Bid::Signature(starts_stream),
    action: Action::Filter(Filter {
        open,
        continues: starts_stream,
        has_dictionary: false,
        cutting: Cutting::Blocks(|source, limits| Ok(Box::new(Bzip2Blocks::new(source, limits)?))),
    }),
};

struct Stream<'a> {
    input: Input<'a>,
    /// How far the next block starts into the input's first byte.
    bit: u64,
    level: u32,
    checksum: u32,
    blocks: BlockDecoder,
    served: usize,
    has_ended: bool,
}

fn open<'a>(mut input: Input<'a>, allowance: &Allowance) -> Result<Box<dyn Decoder<'a> + 'a>> {
    let &[b'B', b'Z', b'h', digit @ b'1'..=b'9', ..] = input.peek(4)? else {
        return Err(Error::damaged("bzip2", "its header is wrong"));
    };
    input.consume(4);
    let level = u32::from(digit - b'0');
    let stream =
        Stream { input, bit: 0, level, checksum: 0, blocks: BlockDecoder::default(), served: 0, has_ended: false };
    Ok(decoder(stream, |stream| stream.input, allowance.reserve_fixed(MEMORY)?))
}

impl Stream<'_> {
    fn decode_block(&mut self) -> io::Result<()> {
        self.served = 0;
        match self.blocks.decode(self.input.peek(LONGEST_BLOCK)?, self.bit, self.level) {
            Found::Block { checksum, end_bit } => {
                self.checksum = self.checksum.rotate_left(1) ^ checksum;
                self.input.consume(end_bit as usize / 8);
                self.bit = end_bit % 8;
            }
            Found::End { checksum, end_bit } if checksum == self.checksum => {
                self.input.consume(end_bit.div_ceil(8) as usize);
                self.has_ended = true;
            }
            _ => return Err(io::Error::other("a block is incomplete or a checksum is wrong")),
        }
        Ok(())
    }
}

impl Read for Stream<'_> {
    fn read(&mut self, out: &mut [u8]) -> io::Result<usize> {
        while self.served == self.blocks.decoded.len() && !self.has_ended {
            self.decode_block()?;
        }
        let count = (&self.blocks.decoded[self.served..]).read(out)?;
        self.served += count;
        Ok(count)
    }
}
