//! Unwraps a file on the fuzzer's own thread and makes no rows, which is quick enough to run under a sanitizer.

use crate::rows::table;
use decant_core::error::{Error, ErrorKind, Result};
use decant_core::wrapping::{Member, Receiver, Unwrapping, Walk, is_text};
use std::cell::Cell;
use std::io::{self, Read};
use std::sync::LazyLock;

/// Beyond these, a bomb would only stall the search.
const MOST_OUTPUT: u64 = 256 << 10;
const MOST_READS: u32 = 2000;

static OPTIONS: LazyLock<Unwrapping> =
    LazyLock::new(|| table("v STRING", &[crate::SMALL_MEMORY]).expect("a valid table").unwrapping);

/// No decoder touches memory that is not its own, and the young ones give what the old ones give.
pub fn decoders(file: &[u8]) {
    let reads = Cell::new(0);
    let heed_cancel = || if reads.replace(reads.get() + 1) < MOST_READS { Ok(()) } else { Err(enough()) };
    let mut ours = Unpacked::default();
    let outcome = Walk::new(&OPTIONS, &heed_cancel, Default::default()).stream(&mut { file }, "data", &mut ours);
    let Some(reference) = by_old_decoders(file) else { return };
    match (outcome, reference) {
        (Ok(()), Ok(expected)) if ours.most_layers == 1 => assert!(ours.bytes == expected, "the bytes differ"),
        (Ok(()), Err(error)) if ours.most_layers == 1 => panic!("only the old decoder finds damage: {error}"),
        // Otherwise the damage may be that of a wrapping inside.
        (Err(error), Ok(expected)) if is_text(&expected) && (expected.len() as u64) < MOST_OUTPUT => {
            assert!(error.kind != ErrorKind::Damage, "only the young decoder finds damage: {error}");
        }
        _ => {}
    }
}

/// `None` unless the file is gzip or bzip2.
fn by_old_decoders(mut file: &[u8]) -> Option<io::Result<Vec<u8>>> {
    let is_gzip = file.starts_with(b"\x1f\x8b");
    if !is_gzip && !file.starts_with(b"BZh") {
        return None;
    }
    let mut bytes = Vec::new();
    while !file.is_empty() && (bytes.len() as u64) < MOST_OUTPUT {
        let stream: Box<dyn Read> = match is_gzip {
            true => Box::new(flate2::bufread::GzDecoder::new(&mut file)),
            false => Box::new(bzip2::bufread::BzDecoder::new(&mut file)),
        };
        if let Err(error) = stream.take(MOST_OUTPUT).read_to_end(&mut bytes) {
            return Some(Err(error));
        }
        // Zeros after a stream are padding.
        file = &file[file.iter().take_while(|&&byte| byte == 0).count()..];
    }
    Some(Ok(bytes))
}

fn enough() -> Error {
    Error::host("enough")
}

#[derive(Default)]
struct Unpacked {
    bytes: Vec<u8>,
    most_layers: usize,
}

impl Receiver for Unpacked {
    fn member(&mut self, member: &Member, bytes: &mut dyn Read) -> Result<()> {
        self.most_layers = self.most_layers.max(member.layers.len());
        bytes.take(MOST_OUTPUT).read_to_end(&mut self.bytes)?;
        if (self.bytes.len() as u64) < MOST_OUTPUT { Ok(()) } else { Err(enough()) }
    }

    fn skipped(&mut self, _: &Member) -> Result<()> {
        Ok(())
    }
}
