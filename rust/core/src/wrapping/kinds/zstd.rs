//! Zstandard.

use crate::error::Result;
use crate::wrapping::input::Input;
use crate::wrapping::row::{Action, Allowance, Bid, Cutting, Decoder, Filter, Wrapping, decoder};

pub const ZSTD: Wrapping = Wrapping {
    name: "zstd",
    suffixes: &[".zst", ".zstd", ".tzst"],
    bid: Bid::Signature(starts),
    action: Action::Filter(Filter { open, continues: starts, has_dictionary: true, cutting: Cutting::Shares }),
};

const LONGEST_HEADER: usize = 18;
const LARGEST_WINDOW_LOG: u32 = 31;

/// A frame, or a skippable one, which holds no data.
fn starts(head: &[u8]) -> bool {
    matches!(head, [0x28, 0xb5, 0x2f, 0xfd, ..] | [0x50..=0x5f, 0x2a, 0x4d, 0x18, ..])
}

fn open<'a>(mut input: Input<'a>, allowance: &Allowance) -> Result<Box<dyn Decoder<'a> + 'a>> {
    let memory = allowance.reserve(window_size(input.peek(LONGEST_HEADER)?).unwrap_or(0), "zstd")?;
    let mut reader = ::zstd::Decoder::with_buffer(input)?.single_frame();
    reader.window_log_max(LARGEST_WINDOW_LOG)?;
    Ok(decoder(reader, ::zstd::Decoder::finish, memory))
}

/// What the frame makes the decoder allocate: its window, but no more than its content if it gives that size.
fn window_size(head: &[u8]) -> Option<u64> {
    const SINGLE_SEGMENT: u8 = 0x20;
    let &[0x28, _, _, _, flags, descriptor, ..] = head else { return None };
    let content = ::zstd::zstd_safe::get_frame_content_size(head).ok().flatten();
    if flags & SINGLE_SEGMENT != 0 {
        return content;
    }
    let base = 1u64 << (10 + (descriptor >> 3));
    let window = base + base / 8 * u64::from(descriptor & 7);
    Some(window.min(content.unwrap_or(u64::MAX)))
}
