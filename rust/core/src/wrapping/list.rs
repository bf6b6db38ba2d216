//! The table of wrappings. A new one is a file in `kinds` and a row here.

use super::kinds::{
    bzip2, compress, deflate, foreign, hadoop, lz4, lzma, openpgp, sevenz, snappy, tar, volume, workbook, xz, zip, zstd,
};
use super::row::{Action, Bid, Wrapping};

/// The first bid wins. A tar starts with its first member's name, which can be anything, and a zip can start
/// anywhere, so those two have their places at the ends.
const WRAPPINGS: &[&[Wrapping]] = &[
    &[volume::LATER_VOLUME],
    &[tar::TAR, tar::EMPTY_TAR],
    &[deflate::GZIP],
    &[bzip2::BZIP2],
    &[xz::XZ],
    &[lz4::LZ4],
    &[zstd::ZSTD],
    &[snappy::SNAPPY],
    &[compress::COMPRESS],
    &[sevenz::SEVEN_Z],
    workbook::BINARY,
    &[openpgp::OPENPGP],
    foreign::FOREIGN,
    &[lzma::LZMA],
    &[deflate::ZLIB],
    &[deflate::RAW],
    hadoop::FRAMINGS,
    &[zip::ZIP],
    workbook::MARKUP,
];

pub fn wrappings() -> impl Iterator<Item = &'static Wrapping> {
    WRAPPINGS.iter().copied().flatten()
}

/// Whether these bytes start another packed stream or archive.
pub fn starts_packed(head: &[u8]) -> bool {
    let has_signature = |wrapping: &Wrapping| match (&wrapping.bid, &wrapping.action) {
        (Bid::Signature(starts), Action::Filter(_) | Action::Archive(_)) => starts(head),
        _ => false,
    };
    wrappings().any(has_signature) || head.starts_with(zip::MEMBER_SIGNATURE)
}

/// `a.csv.gz` gives `a.csv`. The name must be in lower case.
pub fn without_filter_suffix(name: &str) -> &str {
    let filters = wrappings().filter(|wrapping| matches!(wrapping.action, Action::Filter(_)));
    filters.flat_map(|filter| filter.suffixes).find_map(|suffix| name.strip_suffix(suffix)).unwrap_or(name)
}

/// Whether a file's name says that it is compressed.
pub fn has_packed_suffix(name: &str) -> bool {
    let name = name.to_lowercase();
    wrappings().flat_map(|wrapping| wrapping.suffixes).any(|suffix| name.ends_with(suffix))
}
