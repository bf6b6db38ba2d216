//! Formats that hold no rows for us. They are named, so that nobody hunts for a charset that would read them.

use crate::wrapping::input::HEAD;
use crate::wrapping::row::{Action, Bid, Wrapping};
use memchr::memmem;

const fn foreign(name: &'static str, starts: fn(&[u8]) -> bool) -> Wrapping {
    Wrapping { name, suffixes: &[], bid: Bid::Signature(starts), action: Action::Refusal(None) }
}

pub const FOREIGN: &[Wrapping] = &[
    foreign("a Parquet file", |head| head.starts_with(b"PAR1\x15")),
    foreign("a PDF document", |head| head.starts_with(b"%PDF-")),
    foreign("a RAR archive", |head| head.starts_with(b"Rar!\x1a\x07")),
    foreign("an SQLite database", |head| head.starts_with(b"SQLite format 3\0")),
    foreign("an Arrow file", |head| head.starts_with(b"ARROW1\0\0")),
    foreign("a PNG image", |head| head.starts_with(b"\x89PNG\r\n")),
    foreign("a JPEG image", |head| head.starts_with(b"\xff\xd8\xff")),
    foreign("an LZO file", |head| head.starts_with(b"\x89LZO\0")),
    // Text can start with these letters too, so they count only with more evidence.
    foreign("an ORC file", is_orc),
    foreign("an Avro file", |head| head.starts_with(b"Obj\x01") && holds(head, b"avro.")),
    foreign("a Hadoop SequenceFile", |head| {
        matches!(head, [b'S', b'E', b'Q', 4..=6, ..]) && holds(head, b"org.apache")
    }),
    foreign("an RCFile", |head| head.starts_with(b"RCF\x01") && holds(head, b"\0\0")),
    foreign("an unfinished upload of zero bytes", is_only_zeros),
];

fn start_of(head: &[u8]) -> &[u8] {
    &head[..head.len().min(512)]
}

fn holds(head: &[u8], part: &[u8]) -> bool {
    memmem::find(start_of(head), part).is_some()
}

/// Look-alike: a column `ORCID`.
fn is_orc(head: &[u8]) -> bool {
    let [b'O', b'R', b'C', next, ..] = head else { return false };
    let is_no_separator = |byte: &u8| matches!(byte, 0x10..=0x13 | 0x15..=0x19);
    let has_controls = holds(head, b"\0\0") || start_of(head).iter().any(is_no_separator);
    (!(b' '..=b'~').contains(next) || holds(head, b"\0")) && has_controls
}

/// With a full head, the zeros may yet lead to a zip. Otherwise the reader of text refuses them.
fn is_only_zeros(head: &[u8]) -> bool {
    (1024..HEAD).contains(&head.len()) && head.iter().all(|&byte| byte == 0)
}
