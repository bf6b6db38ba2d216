//! The frames of the `lz4` tool. Hadoop's own framing is in `hadoop`.

use crate::error::Result;
use crate::wrapping::input::{Input, exactly};
use crate::wrapping::row::{Action, Allowance, Bid, Cutting, Decoder, Filter, Wrapping, decoder};
use lz4_flex::block::{decompress_into, get_maximum_output_size};
use lz4_flex::frame::FrameDecoder;
use std::io::{self, BufRead, Cursor, Read};

pub const LZ4: Wrapping = Wrapping {
    name: "lz4",
    suffixes: &[".lz4"],
    bid: Bid::Signature(|head| starts_frame(after_skippable_frames(head))),
    action: Action::Filter(Filter {
        open,
        continues: |head| starts_frame(head) || skippable_length(head).is_some(),
        has_dictionary: false,
        cutting: Cutting::Never,
    }),
};

const FRAME: &[u8] = b"\x04\x22\x4d\x18";
/// What `lz4 -l` writes. It has no end mark.
const LEGACY_FRAME: &[u8] = b"\x02\x21\x4c\x18";
const LEGACY_BLOCK: usize = 8 << 20;
const END_MARK: &[u8] = &[0; 4];
/// The largest block, packed and unpacked.
const MEMORY: u64 = 16 << 20;

fn starts_frame(head: &[u8]) -> bool {
    head.starts_with(FRAME) || head.starts_with(LEGACY_FRAME)
}

fn skippable_length(head: &[u8]) -> Option<u64> {
    let &[0x50..=0x5f, 0x2a, 0x4d, 0x18, a, b, c, d, ..] = head else { return None };
    Some(8 + u64::from(u32::from_le_bytes([a, b, c, d])))
}

/// zstd has the same skippable frames, so only what follows them tells whose they are.
fn after_skippable_frames(mut head: &[u8]) -> &[u8] {
    while let Some(length) = skippable_length(head) {
        head = head.get(length as usize..).unwrap_or_default();
    }
    head
}

fn open<'a>(mut input: Input<'a>, allowance: &Allowance) -> Result<Box<dyn Decoder<'a> + 'a>> {
    while let Some(length) = skippable_length(input.peek(8)?) {
        io::copy(&mut exactly(&mut input, length, "lz4"), &mut io::sink())?;
    }
    let memory = allowance.reserve_fixed(MEMORY)?;
    if input.peek(LEGACY_FRAME.len())?.starts_with(LEGACY_FRAME) {
        input.consume(LEGACY_FRAME.len());
        return Ok(decoder(LegacyFrame { input, block: Cursor::default() }, |frame| frame.input, memory));
    }
    // The magic number, two bytes of flags and their checksum, and what the flags add: a size and a dictionary's id.
    let flags = usize::from(input.peek(FRAME.len() + 1)?.get(FRAME.len()).copied().unwrap_or(0));
    let unread_header = FRAME.len() + 3 + (flags & 8) + 4 * (flags & 1);
    let frame = Frame { blocks: FrameDecoder::new(Unending(input)), unread_header };
    Ok(decoder(frame, |frame| frame.blocks.into_inner().0, memory))
}

struct Frame<'a> {
    blocks: FrameDecoder<Unending<'a>>,
    unread_header: usize,
}

impl Read for Frame<'_> {
    /// The crate gives no bytes both for an empty block and for the end mark, so we look which of them is next.
    fn read(&mut self, out: &mut [u8]) -> io::Result<usize> {
        loop {
            let at = std::mem::take(&mut self.unread_header);
            let is_last = self.blocks.get_mut().0.peek(at + 4)?.get(at..at + 4) == Some(END_MARK);
            match self.blocks.read(out)? {
                0 if !is_last && !out.is_empty() => {}
                count => return Ok(count),
            }
        }
    }
}

/// The crate takes the input's end before a block for the frame's end, so a cut file would lose rows in silence.
struct Unending<'a>(Input<'a>);

impl Read for Unending<'_> {
    fn read(&mut self, out: &mut [u8]) -> io::Result<usize> {
        match self.0.read(out)? {
            0 if !out.is_empty() => Err(io::Error::other("its end mark is missing")),
            count => Ok(count),
        }
    }
}

/// Blocks, each after its length. The frame ends with the input, or where no block has such a length.
struct LegacyFrame<'a> {
    input: Input<'a>,
    block: Cursor<Vec<u8>>,
}

impl Read for LegacyFrame<'_> {
    fn read(&mut self, out: &mut [u8]) -> io::Result<usize> {
        while self.block.fill_buf()?.is_empty() {
            let length = self.input.peek(4)?.first_chunk().map_or(0, |&length| u32::from_le_bytes(length) as usize);
            if !(1..=get_maximum_output_size(LEGACY_BLOCK)).contains(&length) {
                return Ok(0);
            }
            let packed = self.input.peek(4 + length)?.get(4..4 + length).ok_or(io::ErrorKind::UnexpectedEof)?;
            let block = self.block.get_mut();
            // LZ4 packs no better than 255 to 1.
            block.resize(LEGACY_BLOCK.min(255 * length), 0);
            let size = decompress_into(packed, block).map_err(io::Error::other)?;
            block.truncate(size);
            self.block.set_position(0);
            self.input.consume(4 + length);
        }
        self.block.read(out)
    }
}
