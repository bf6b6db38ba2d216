//! Hadoop's own framing of Snappy and LZ4: blocks, each a length and then chunks with lengths of their own.

use crate::error::Result;
use crate::wrapping::input::Input;
use crate::wrapping::row::{Action, Allowance, Bid, Cutting, Decoder, Filter, Wrapping, decoder};
use std::io::{self, BufRead, Read};

/// Hadoop's buffers are 256 KiB unless set otherwise.
const LARGEST_CHUNK: usize = 16 << 20;
const LARGEST_BLOCK: usize = 1 << 27;

/// Unpacks a chunk, and gives its length.
type Unpack = fn(&[u8], &mut [u8]) -> io::Result<usize>;

const SNAPPY: Unpack = |chunk, out| snap::raw::Decoder::new().decompress(chunk, out).map_err(io::Error::other);
const LZ4: Unpack = |chunk, out| lz4_flex::block::decompress_into(chunk, out).map_err(io::Error::other);

const fn framing(name: &'static str, suffixes: &'static [&'static str], bid: Bid, filter: Filter) -> Wrapping {
    Wrapping { name, suffixes, bid, action: Action::Filter(filter) }
}

const SNAPPY_FILTER: Filter = Filter {
    open: |input, allowance| open(SNAPPY, input, allowance),
    continues: |_| false,
    has_dictionary: false,
    cutting: Cutting::Never,
};
const LZ4_FILTER: Filter = Filter { open: |input, allowance| open(LZ4, input, allowance), ..SNAPPY_FILTER };

/// The framing has no signature, so a first chunk must decode. Failing that, the name must say what it is.
pub const FRAMINGS: &[Wrapping] = &[
    framing("snappy", &[".snappy"], Bid::Probe(|input, _| first_chunk_decodes(SNAPPY, input)), SNAPPY_FILTER),
    framing("lz4", &[".lz4"], Bid::Probe(|input, _| first_chunk_decodes(LZ4, input)), LZ4_FILTER),
    framing(
        "snappy",
        &[".snappy"],
        Bid::Probe(|input, name| Ok(name.ends_with(".snappy") && first_block(input)?.is_some())),
        SNAPPY_FILTER,
    ),
    framing(
        "lz4",
        &[".lz4"],
        Bid::Probe(|input, name| Ok(name.ends_with(".lz4") && first_block(input)?.is_some())),
        LZ4_FILTER,
    ),
];

fn length(bytes: &[u8]) -> Option<usize> {
    Some(u32::from_be_bytes(*bytes.first_chunk()?) as usize)
}

/// The first block's length, if it is believable. The first four bytes of text are not.
fn first_block(input: &mut Input) -> io::Result<Option<usize>> {
    Ok(length(input.peek(4)?).filter(|&block| block < LARGEST_BLOCK))
}

fn first_chunk_decodes(unpack: Unpack, input: &mut Input) -> io::Result<bool> {
    let Some(block) = first_block(input)? else { return Ok(false) };
    let Some(size @ 1..=LARGEST_CHUNK) = length(&input.peek(8)?[4..]) else { return Ok(false) };
    let chunk = input.peek(8 + size)?.get(8..8 + size);
    Ok(chunk.is_some_and(|chunk| decode(unpack, chunk, block, &mut Vec::new()).is_ok()))
}

fn decode(unpack: Unpack, chunk: &[u8], most: usize, out: &mut Vec<u8>) -> io::Result<()> {
    // Neither compression packs better than 255 to 1.
    out.resize(most.min(LARGEST_CHUNK).min(chunk.len().saturating_mul(255)), 0);
    let size = unpack(chunk, out)?;
    out.truncate(size);
    if size == 0 { Err(io::Error::other("an empty chunk")) } else { Ok(()) }
}

fn open<'a>(unpack: Unpack, input: Input<'a>, allowance: &Allowance) -> Result<Box<dyn Decoder<'a> + 'a>> {
    let blocks = Blocks { unpack, input, left_in_block: 0, decoded: io::Cursor::default() };
    Ok(decoder(blocks, |blocks| blocks.input, allowance.reserve_fixed(2 * LARGEST_CHUNK as u64)?))
}

struct Blocks<'a> {
    unpack: Unpack,
    input: Input<'a>,
    left_in_block: usize,
    decoded: io::Cursor<Vec<u8>>,
}

fn cut_short() -> io::Error {
    io::Error::other("it ends inside a block")
}

impl Blocks<'_> {
    fn next_length(&mut self) -> io::Result<usize> {
        let length = length(self.input.peek(4)?).ok_or_else(cut_short)?;
        self.input.consume(4);
        Ok(length)
    }

    /// Leaves `decoded` spent at the input's end.
    fn decode_chunk(&mut self) -> io::Result<()> {
        while self.left_in_block == 0 {
            if self.input.peek(1)?.is_empty() {
                return Ok(());
            }
            self.left_in_block = self.next_length()?;
        }
        let size = self.next_length()?;
        let chunk = self.input.peek(size.min(LARGEST_CHUNK))?.get(..size).ok_or_else(cut_short)?;
        decode(self.unpack, chunk, self.left_in_block, self.decoded.get_mut())?;
        self.input.consume(size);
        self.left_in_block -= self.decoded.get_ref().len();
        self.decoded.set_position(0);
        Ok(())
    }
}

impl Read for Blocks<'_> {
    fn read(&mut self, out: &mut [u8]) -> io::Result<usize> {
        if self.decoded.fill_buf()?.is_empty() {
            self.decode_chunk()?;
        }
        self.decoded.read(out)
    }
}
