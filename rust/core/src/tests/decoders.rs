//! The young decoders are held to the old ones.

use super::*;
use crate::wrapping::ContentReader;
use std::io::Read;

fn unwrapped(data: &[u8]) -> Option<Vec<u8>> {
    let mut members = members(&table("v STRING", &[]).unwrap(), data).ok()?;
    let mut bytes = Vec::new();
    members.next_member().ok()?;
    ContentReader(&mut members).read_to_end(&mut bytes).ok()?;
    members.next_member().ok().map(|_| bytes)
}

/// Runs, repeats and noise, so that each kind of block and code comes up.
fn random_text(random: &mut Rng) -> Vec<u8> {
    let mut text = b"some text\n".to_vec();
    for _ in 0..random.usize(..40) {
        let length = random.usize(..2000);
        match random.u8(..3) {
            0 => text.extend(std::iter::repeat_n(random.alphabetic() as u8, length)),
            1 => text.extend_from_within(text.len().saturating_sub(length)..),
            _ => text.extend((0..length).map(|_| random.u8(b' '..))),
        }
    }
    text
}

fn assert_agrees(
    pack: impl Fn(&[u8], u32) -> Vec<u8>,
    reference: impl Fn(&[u8], &mut Vec<u8>) -> std::io::Result<usize>,
) {
    for seed in 0..150 {
        let random = &mut Rng::with_seed(seed);
        let text = random_text(random);
        let mut packed = pack(&text, random.u32(1..=9));
        assert_eq!(unwrapped(&packed), Some(text), "seed {seed}");
        let at = random.usize(10..packed.len());
        packed[at] ^= 1 << random.u8(..8);
        let mut expected = Vec::new();
        let expected = reference(&packed, &mut expected).ok().map(|_| expected);
        assert_eq!(unwrapped(&packed), expected, "seed {seed}, byte {at}");
    }
}

#[test]
fn gzip_agrees_with_flate2() {
    let pack = |text: &[u8], level| {
        let mut packed = Vec::new();
        flate2::read::GzEncoder::new(text, flate2::Compression::new(level - 1)).read_to_end(&mut packed).unwrap();
        packed
    };
    assert_agrees(pack, |packed, out| flate2::read::MultiGzDecoder::new(packed).read_to_end(out));
}

#[test]
fn bzip2_agrees_with_its_reference() {
    assert_agrees(
        |text, level| bzip2(text, 3000 * level as usize),
        |packed, out| bzip2::read::MultiBzDecoder::new(packed).read_to_end(out),
    );
}
