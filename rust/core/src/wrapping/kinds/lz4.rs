//! The frames of the `lz4` tool. Hadoop's own framing is in `hadoop`.

use crate::error::Result;
use crate::wrapping::input::{Input, exactly};
use crate::wrapping::row::{Action, Allowance, Bid, Cutting, Decoder, Filter, Wrapping, decoder};
use lz4_flex::frame::FrameDecoder;
use std::io::{self, Read};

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
    let must_go_on = input.peek(FRAME.len())?.starts_with(FRAME);
    let reader = FrameDecoder::new(Frame { input, must_go_on });
    Ok(decoder(reader, |reader| reader.into_inner().input, allowance.reserve_fixed(MEMORY)?))
}

/// The crate takes the input's end before a block for the frame's end, so a cut file would lose rows in silence.
struct Frame<'a> {
    input: Input<'a>,
    must_go_on: bool,
}

impl Read for Frame<'_> {
    fn read(&mut self, out: &mut [u8]) -> io::Result<usize> {
        match self.input.read(out)? {
            0 if self.must_go_on && !out.is_empty() => Err(io::Error::other("its end mark is missing")),
            count => Ok(count),
        }
    }
}
