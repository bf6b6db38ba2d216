//! Decodes one block of a bzip2 stream. Blocks start at any bit, and nothing gives their length.
//!
//! `mibz2` is about four times as fast as `bzip2`, but refuses randomised blocks, which Hadoop's encoder can write.
//! Such a block is copied into a stream of its own for `bzip2`.

use mibz2::bits::Bits;
use mibz2::block::{Item, read_item};
use std::io::Read;

pub const BLOCK_MARKER: u64 = 0x3141_5926_5359;
pub const END_MARKER: u64 = 0x1772_4538_5090;
const MARKER_BITS: u64 = 48;
const CHECKSUM_BITS: u64 = 32;
/// 900,000 symbols of at most 20 bits, and the tables. A decoder must be given this much, or all that is left.
pub const LONGEST_BLOCK: usize = 2_400_000;
/// A block's symbols and tables, and its usual output.
pub const MEMORY: u64 = 24 << 20;
/// Two chance markers in one block are already beyond belief.
const MOST_FALSE_MARKERS: usize = 4;

/// What stands at a bit of a stream.
pub enum Found {
    /// A block whose checksum holds.
    Block {
        checksum: u32,
        end_bit: u64,
    },
    /// The stream's end, with the checksum over all its blocks.
    End {
        checksum: u32,
        end_bit: u64,
    },
    Nothing,
}

#[derive(Default)]
pub struct BlockDecoder {
    symbols: Vec<u16>,
    scratch: mibz2::Scratch,
    pub decoded: Vec<u8>,
}

pub fn starts_stream(head: &[u8]) -> bool {
    let [b'B', b'Z', b'h', b'1'..=b'9', rest @ ..] = head else { return false };
    [BLOCK_MARKER, END_MARKER].iter().any(|marker| rest.starts_with(&marker.to_be_bytes()[2..]))
}

impl BlockDecoder {
    /// Leaves a block's bytes in `decoded`. `level` is the stream's block size, in 100,000 bytes.
    pub fn decode(&mut self, bytes: &[u8], start_bit: u64, level: u32) -> Found {
        self.decoded.clear();
        let mut bits = Bits::at(bytes, start_bit);
        match read_item(&mut bits, level, std::mem::take(&mut self.symbols)) {
            _ if bits.overran() => Found::Nothing,
            Ok(Item::End(checksum)) => Found::End { checksum, end_bit: bits.bit_pos() },
            Ok(Item::Block(block)) => {
                let outcome =
                    mibz2::decode_block(&block, mibz2::Kernels::detect(), &mut self.scratch, &mut self.decoded);
                self.symbols = block.syms;
                outcome.map_or(Found::Nothing, |checksum| Found::Block { checksum, end_bit: bits.bit_pos() })
            }
            Err((mibz2::ErrorKind::Randomised, _)) => self.decode_randomised(bytes, start_bit),
            Err(_) => Found::Nothing,
        }
    }

    /// The block ends at the next marker, unless that one stands inside it by chance.
    fn decode_randomised(&mut self, bytes: &[u8], start_bit: u64) -> Found {
        let ends = markers(bytes).filter(|marker| marker.bit >= start_bit + MARKER_BITS + CHECKSUM_BITS);
        for Marker { bit: end_bit, .. } in ends.take(MOST_FALSE_MARKERS + 1) {
            let (stream, checksum) = as_stream(&bytes[start_bit as usize / 8..], start_bit % 8, end_bit - start_bit);
            if ::bzip2::bufread::BzDecoder::new(&stream[..]).read_to_end(&mut self.decoded).is_ok() {
                return Found::Block { checksum, end_bit };
            }
            self.decoded.clear();
        }
        Found::Nothing
    }
}

pub struct Marker {
    pub bit: u64,
    pub opens_block: bool,
}

/// For each byte, the shifts at which it could be the third-last byte of a marker.
const SHIFTS: [u8; 256] = {
    let mut table = [0; 256];
    let mut shift = 0;
    while shift < 8 {
        table[(BLOCK_MARKER << shift >> 16) as u8 as usize] |= 1 << shift;
        table[(END_MARKER << shift >> 16) as u8 as usize] |= 1 << shift;
        shift += 1;
    }
    table
};

/// The markers that lie wholly in `bytes`, real or by chance.
pub fn markers(bytes: &[u8]) -> impl Iterator<Item = Marker> {
    let mut window = 0u64;
    bytes.iter().zip(1u64..).filter_map(move |(&byte, count)| {
        window = window << 8 | u64::from(byte);
        let shifts = SHIFTS[usize::from((window >> 16) as u8)];
        if shifts == 0 {
            return None;
        }
        (0..8).filter(|shift| shifts >> shift & 1 == 1).find_map(|shift| {
            let marker = window >> shift & ((1 << MARKER_BITS) - 1);
            let bit = (8 * count).checked_sub(shift + MARKER_BITS)?;
            [BLOCK_MARKER, END_MARKER].contains(&marker).then_some(Marker { bit, opens_block: marker == BLOCK_MARKER })
        })
    })
}

/// Wraps the block of `bits` bits that starts `shift` bits into `bytes`, and gives its checksum, which is the
/// stream's too.
fn as_stream(bytes: &[u8], shift: u64, bits: u64) -> (Vec<u8>, u32) {
    let mut stream = b"BZh9".to_vec();
    let aligned = bytes.windows(2).map(|pair| (u16::from_be_bytes([pair[0], pair[1]]) << shift >> 8) as u8);
    stream.extend(aligned.take(bits as usize / 8 + 1));
    let checksum = u32::from_be_bytes([stream[10], stream[11], stream[12], stream[13]]);
    let last_byte = stream.pop().unwrap_or(0);
    let bits_in_last = bits % 8;
    let kept = u128::from(last_byte & !(0xff >> bits_in_last)) << 120;
    let trailer = u128::from(END_MARKER) << CHECKSUM_BITS | u128::from(checksum);
    stream.extend(&(kept | trailer << (128 - MARKER_BITS - CHECKSUM_BITS - bits_in_last)).to_be_bytes()[..11]);
    (stream, checksum)
}
