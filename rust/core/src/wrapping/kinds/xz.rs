//! xz.

use crate::error::Result;
use crate::wrapping::input::Input;
use crate::wrapping::row::{Action, Allowance, Bid, Cutting, Decoder, Filter, Wrapping, decoder};
use lzma_rust2::XzReader;

pub const XZ: Wrapping = Wrapping {
    name: "xz",
    suffixes: &[".xz", ".txz"],
    bid: Bid::Signature(starts),
    action: Action::Filter(Filter { open, continues: starts, has_dictionary: true, cutting: Cutting::Never }),
};

const STREAM_HEADER: usize = 12;
const LONGEST_BLOCK_HEADER: usize = 1024;
/// Each block names its own dictionary, and we see only the first beforehand. This covers every preset of `xz`.
const LEAST_RESERVED: u64 = 65 << 20;
/// What the decoder takes besides its dictionary.
const OVERHEAD: u64 = 1 << 20;

fn starts(head: &[u8]) -> bool {
    head.starts_with(b"\xfd7zXZ\0")
}

fn open<'a>(mut input: Input<'a>, allowance: &Allowance) -> Result<Box<dyn Decoder<'a> + 'a>> {
    let needed = first_dictionary(input.peek(STREAM_HEADER + LONGEST_BLOCK_HEADER)?).unwrap_or(0) + OVERHEAD;
    // The decoder holds each block to this, and refuses a larger one before it allocates.
    let granted = needed.max(LEAST_RESERVED).min(allowance.memory);
    let memory = allowance.reserve(granted, "xz")?;
    let reader = XzReader::new_mem_limit(input, false, (granted >> 10).min(u32::MAX.into()) as u32);
    Ok(decoder(reader, XzReader::into_inner, memory))
}

/// LZMA2 is a block's last filter, so its id, the length 1 and the code of its size end the header's list.
fn first_dictionary(head: &[u8]) -> Option<u64> {
    let (&quarters, rest) = head.get(STREAM_HEADER..)?.split_first()?;
    let before_checksum = rest.get(..(4 * usize::from(quarters)).checked_sub(1)?)?;
    let code = before_checksum.windows(3).rfind(|bytes| matches!(bytes, [0x21, 1, ..=40]))?[2];
    Some(u64::from(2 | code & 1) << (code / 2 + 11))
}
