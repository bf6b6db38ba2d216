//! OpenPGP messages, which would otherwise be taken for text in a strange charset.

use crate::wrapping::row::{Action, Bid, Wrapping};

pub const OPENPGP: Wrapping = Wrapping {
    name: "an OpenPGP message",
    suffixes: &[],
    bid: Bid::Signature(|head| head.starts_with(b"-----BEGIN PGP MESSAGE-----") || starts_binary(head)),
    action: Action::Refusal(Some("Decrypt it first, as gpg --decrypt does")),
};

const PUBLIC_KEY_SESSION: u8 = 1;
const PASSPHRASE_SESSION: u8 = 3;
const ONE_PASS_SIGNATURE: u8 = 4;
const COMPRESSED: u8 = 8;
const MARKER: u8 = 10;
/// Further keys or signatures, and data that is compressed, literal or encrypted in one of three ways.
const FOLLOWERS: [u8; 8] = [1, 3, 4, 8, 9, 11, 18, 20];

struct Packet<'a> {
    tag: u8,
    /// `None` if it runs to the message's end, or comes in pieces.
    length: Option<usize>,
    /// From the start of its body on.
    rest: &'a [u8],
}

/// One byte is too weak a signature: `Ä` in UTF-8 starts like a session key. So the packet must have a known
/// version, which is a control byte, and its length must lead to a packet that can follow it.
fn starts_binary(head: &[u8]) -> bool {
    let Some(first) = packet(head) else { return false };
    let has_follower = || {
        let next = first.length.and_then(|length| packet(first.rest.get(length..)?));
        next.is_some_and(|next| FOLLOWERS.contains(&next.tag))
    };
    match (first.tag, first.rest) {
        (PUBLIC_KEY_SESSION | PASSPHRASE_SESSION | ONE_PASS_SIGNATURE, [2..=6, ..])
        | (MARKER, [b'P', b'G', b'P', ..]) => has_follower(),
        // A message that is only signed. Look-alike: `£` in Latin-1 before Hive's Ctrl-A, where ASCII follows.
        (COMPRESSED, [1..=3, packed @ ..]) => first.length.is_none() && is_noise(packed),
        _ => false,
    }
}

fn is_noise(bytes: &[u8]) -> bool {
    bytes.iter().take(256).filter(|byte| matches!(byte, 0x0e..=0x19)).count() > 1
}

fn packet(bytes: &[u8]) -> Option<Packet<'_>> {
    let (&first, rest) = bytes.split_first()?;
    let big_endian = |bytes: &[u8]| bytes.iter().fold(0, |number, &byte| number << 8 | usize::from(byte));
    match (first >> 6, rest) {
        (0b10, _) => {
            let (length, rest) = rest.split_at_checked([1, 2, 4, 0][usize::from(first & 3)])?;
            Some(Packet { tag: first >> 2 & 15, length: (!length.is_empty()).then(|| big_endian(length)), rest })
        }
        (0b11, [kind, more @ ..]) => {
            let (length, rest) = match kind {
                ..192 => (Some(usize::from(*kind)), more),
                192..224 => (Some(big_endian(rest.get(..2)?) - (192 << 8) + 192), &more[1..]),
                224..255 => (None, more),
                255 => (Some(big_endian(more.get(..4)?)), &more[4..]),
            };
            Some(Packet { tag: first & 63, length, rest })
        }
        _ => None,
    }
}
