//! Snappy's own framing, which has a checksum in each chunk. Hadoop's is in `hadoop`.

use crate::budget::Reservation;
use crate::wrapping::row::{Action, Bid, Cutting, Filter, Wrapping, decoder};
use snap::read::FrameDecoder;

pub const SNAPPY: Wrapping = Wrapping {
    name: "snappy",
    suffixes: &[".sz", ".snappy"],
    bid: Bid::Signature(|head| head.starts_with(b"\xff\x06\0\0sNaPpY")),
    action: Action::Filter(Filter {
        open: |input, _| Ok(decoder(FrameDecoder::new(input), FrameDecoder::into_inner, Reservation::default())),
        // The decoder itself reads on to the input's end.
        continues: |_| false,
        has_dictionary: false,
        cutting: Cutting::Never,
    }),
};
