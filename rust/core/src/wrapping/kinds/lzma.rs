//! The `.lzma` format that came before xz. It has neither a signature nor a checksum.

use crate::error::{Error, Result};
use crate::wrapping::input::Input;
use crate::wrapping::row::{Action, Allowance, Bid, Cutting, Decoder, Filter, Wrapping, decoder};
use lzma_rust2::LzmaReader;

pub const LZMA: Wrapping = Wrapping {
    name: "lzma",
    suffixes: &[".lzma", ".tlz"],
    bid: Bid::Probe(|input, name| {
        let head = input.peek(HEADER + 1)?;
        // One that is damaged or cut within its header is still no text, by the NULs in its dictionary's size.
        Ok(starts(head) || name.ends_with(".lzma") && matches!(head, [0x5d] | [0x5d, 0, ..] | [_, 0, 0, ..]))
    }),
    action: Action::Filter(Filter { open, continues: starts, has_dictionary: true, cutting: Cutting::Never }),
};

/// A byte of settings, the dictionary's size in four and the data's in eight.
const HEADER: usize = 13;

fn dictionary_size(head: &[u8]) -> Option<u32> {
    Some(u32::from_le_bytes(*head.get(1..)?.first_chunk()?))
}

/// Encoders write only round dictionary sizes and believable lengths, and the range coder's first byte is zero.
fn starts(head: &[u8]) -> bool {
    let (Some(dictionary), Some([settings, _, _, _, _, size @ .., 0])) =
        (dictionary_size(head), head.first_chunk::<{ HEADER + 1 }>())
    else {
        return false;
    };
    let size = u64::from_le_bytes(*size);
    let is_round = dictionary >= 4096
        && (matches!(dictionary >> dictionary.trailing_zeros(), 1 | 3) || dictionary.is_multiple_of(1 << 20));
    *settings <= 224 && is_round && (size == u64::MAX || size < 1 << 38)
}

fn open<'a>(mut input: Input<'a>, allowance: &Allowance) -> Result<Box<dyn Decoder<'a> + 'a>> {
    let explain = |error| Error::from_decoder("lzma", error);
    let head = input.peek(HEADER)?;
    let dictionary = dictionary_size(head).ok_or_else(|| Error::damaged("lzma", "its header is cut off"))?;
    let kibibytes = lzma_rust2::lzma_get_memory_usage_by_props(dictionary, head[0]).map_err(explain)?;
    let memory = allowance.reserve(u64::from(kibibytes) << 10, "lzma")?;
    let reader = LzmaReader::new_mem_limit(input, kibibytes, None).map_err(explain)?;
    let into_input = |reader: LzmaReader<Input<'a>>| {
        let (mut input, read_ahead) = reader.into_parts();
        input.put_back(&read_ahead);
        input
    };
    Ok(decoder(reader, into_input, memory))
}
