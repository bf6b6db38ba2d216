//! Finds delimiters 64 bytes at a time, as bit masks.
//!
//! Every quote is taken to open or close a quoted stretch. That holds in well-formed text, and each block checks
//! it: at a quote in another place, or at an escape, the scan stops and leaves that record to the plain scanner.

use super::index::{Index, Record, room};
use super::syntax::Syntax;

const BLOCK: usize = 64;

/// The line breaks that end a record. The plain scanner takes a record with any other.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Ends {
    Any,
    LfOrCrlf,
    OnlyCrlf,
    OnlyLf,
    /// This byte, and no line break.
    Own(u8),
}

#[derive(Clone, Copy)]
pub struct Needles {
    separator: Option<u8>,
    quote: Option<u8>,
    escape: Option<u8>,
    comment: Option<u8>,
    ends: Ends,
    has_bare_quotes: bool,
    #[cfg_attr(not(target_arch = "x86_64"), expect(dead_code))]
    avx2: bool,
}

impl Needles {
    /// `None` for a syntax with longer delimiters.
    pub fn of(syntax: &Syntax) -> Option<Self> {
        let single = |token: &[u8]| match *token {
            [] => Some(None),
            [byte] if !matches!(byte, b'\r' | b'\n') => Some(Some(byte)),
            _ => None,
        };
        let ends = match syntax.end() {
            _ if syntax.forces_general_path || syntax.has_runs || syntax.record_length.is_some() => return None,
            None if syntax.lone_cr_is_data => Ends::LfOrCrlf,
            None => Ends::Any,
            Some(b"\r\n") => Ends::OnlyCrlf,
            Some(b"\n") => Ends::OnlyLf,
            Some(&[own]) if own != b'\r' => Ends::Own(own),
            Some(_) => return None,
        };
        let separator = single(syntax.separator())?;
        let quote = single(&syntax.quote)?;
        #[cfg(target_arch = "x86_64")]
        let avx2 = avx2::is_available();
        #[cfg(not(target_arch = "x86_64"))]
        let avx2 = false;
        Some(Self {
            separator,
            quote,
            escape: syntax.escape(),
            comment: syntax.comment.first().copied(),
            ends,
            has_bare_quotes: syntax.has_bare_quotes,
            avx2,
        })
    }

    #[cfg(test)]
    pub fn portable(self) -> Self {
        Self { avx2: false, ..self }
    }
}

/// Adds the records from `index.consumed` on, for as long as it is sure of them.
pub fn scan(needles: &Needles, text: &[u8], limit: usize, index: &mut Index) {
    #[cfg(target_arch = "x86_64")]
    if needles.avx2 {
        return avx2::scan(needles, text, limit, index);
    }
    scan_blocks(needles, text, limit, index, portable_mask);
}

fn portable_mask(block: &[u8; BLOCK], needle: u8) -> u64 {
    const LOW: u64 = 0x7f7f_7f7f_7f7f_7f7f;
    block.as_chunks().0.iter().enumerate().fold(0, |mask, (at, word)| {
        let differing = u64::from_le_bytes(*word) ^ u64::from_le_bytes([needle; 8]);
        let equal = !(((differing & LOW) + LOW) | differing | LOW);
        mask | ((equal >> 7).wrapping_mul(0x0102_0408_1020_4080) >> 56) << (8 * at)
    })
}

#[cfg(target_arch = "x86_64")]
#[expect(unsafe_code, reason = "a SIMD kernel, with `portable_mask` as its twin")]
mod avx2 {
    use super::{BLOCK, Index, Needles, scan_blocks};
    use std::arch::x86_64::*;

    pub fn is_available() -> bool {
        is_x86_feature_detected!("avx2") && is_x86_feature_detected!("bmi1") && is_x86_feature_detected!("popcnt")
    }

    pub fn scan(needles: &Needles, text: &[u8], limit: usize, index: &mut Index) {
        assert!(needles.avx2);
        // SAFETY: the flag is set only where `is_available` found these features.
        unsafe { with_features(needles, text, limit, index) }
    }

    #[target_feature(enable = "avx2,bmi1,popcnt")]
    fn with_features(needles: &Needles, text: &[u8], limit: usize, index: &mut Index) {
        scan_blocks(needles, text, limit, index, |block: &[u8; BLOCK], needle| {
            let half = |bytes: &[u8]| {
                // SAFETY: each half of the block has the 32 bytes that an unaligned load reads.
                let bytes = unsafe { _mm256_loadu_si256(bytes.as_ptr().cast()) };
                u64::from(_mm256_movemask_epi8(_mm256_cmpeq_epi8(bytes, _mm256_set1_epi8(needle as i8))) as u32)
            };
            half(&block[..32]) | half(&block[32..]) << 32
        });
    }
}

/// Sets each bit that has an odd number of set bits at or below it.
#[inline(always)]
fn running_parity(bits: u64) -> u64 {
    [1, 2, 4, 8, 16, 32].into_iter().fold(bits, |bits, shift| bits ^ bits << shift)
}

/// Writes the positions of the lowest `COUNT` bits whether or not there are so many: a branch costs more than
/// the waste.
#[inline(always)]
fn write_positions<const COUNT: usize>(bits: &mut u64, base: u32, out: &mut [u32; COUNT]) {
    for position in out {
        *position = base + bits.trailing_zeros();
        // Keeps the compiler from gathering the positions into a vector, which is slower than storing each.
        std::sync::atomic::compiler_fence(std::sync::atomic::Ordering::SeqCst);
        *bits &= bits.wrapping_sub(1);
    }
}

/// What the previous block's last byte was. Each is in the lowest bit, but `in_quotes` is all ones or all zeros.
struct Carry {
    in_quotes: u64,
    after_delimiter: u64,
    after_closing: u64,
    after_cr: u64,
    after_break: u64,
}

/// The bytes of one block, as masks.
struct Masks {
    /// Separators and line breaks outside quotes, up to the first doubtful byte.
    delimiters: u64,
    /// Those that end a record. The LF of a CRLF does not.
    record_ends: u64,
    quoted_breaks: u64,
    /// Where the plain scanner must take over.
    doubtful: u64,
}

/// `doubtful` has the bytes past the text's end.
#[inline(always)]
fn classify(needles: &Needles, mut doubtful: u64, carry: &mut Carry, mask: impl Fn(u8) -> u64) -> Masks {
    let find = |needle: Option<u8>| if let Some(needle) = needle { mask(needle) } else { 0 };
    let (cr, lf) = if let Ends::Own(end) = needles.ends { (0, mask(end)) } else { (mask(b'\r'), mask(b'\n')) };
    let quotes = find(needles.quote);
    let follows_cr = cr << 1 | carry.after_cr;
    let mut delimiters = cr | lf | find(needles.separator);
    let mut quoted_breaks = 0;
    doubtful |= find(needles.escape);
    if needles.ends != Ends::Any {
        doubtful |= match needles.ends {
            Ends::OnlyCrlf => lf ^ follows_cr,
            Ends::OnlyLf => cr,
            _ => follows_cr & !lf,
        };
    }
    if let Some(comment) = needles.comment {
        doubtful |= mask(comment) & ((cr | lf) << 1 | carry.after_break);
        carry.after_break = (cr | lf) >> 63;
    }
    if quotes | carry.in_quotes | carry.after_closing != 0 {
        let inside = running_parity(quotes) ^ carry.in_quotes;
        let opening = quotes & inside;
        let closing = quotes & !inside;
        delimiters &= !inside;
        // A doubled quote closes and opens again at once.
        let follows_closing = closing << 1 | carry.after_closing;
        doubtful |= opening & !(delimiters << 1 | carry.after_delimiter | follows_closing);
        doubtful |= follows_closing & !(delimiters | opening);
        if needles.has_bare_quotes {
            doubtful |= follows_closing & opening;
        }
        quoted_breaks = (cr | lf) & inside;
        carry.in_quotes = (inside as i64 >> 63) as u64;
        carry.after_closing = closing >> 63;
    }
    carry.after_delimiter = delimiters >> 63;
    carry.after_cr = cr >> 63;
    delimiters &= below_lowest(doubtful);
    Masks { delimiters, record_ends: delimiters & (cr | lf & !follows_cr), quoted_breaks, doubtful }
}

/// The bits below the lowest one that is set, or all.
#[inline(always)]
fn below_lowest(bits: u64) -> u64 {
    !bits & bits.wrapping_sub(1)
}

/// Appends the start of every field to `index.starts`, and notes in `index.line_ends` which of them follow a line end.
#[inline(always)]
fn scan_blocks(
    needles: &Needles,
    text: &[u8],
    limit: usize,
    index: &mut Index,
    mask: impl Fn(&[u8; BLOCK], u8) -> u64,
) {
    let needles = *needles;
    let wanted = limit - index.records.len();
    let first = index.used;
    let mut base = index.consumed;
    index.push_start(base);
    let Index { starts, line_ends, quoted_breaks, .. } = index;
    quoted_breaks.clear();
    let mut used = first + 1;
    let mut ends_found = 0;
    let mut carry = Carry { in_quotes: 0, after_delimiter: 1, after_closing: 0, after_cr: 0, after_break: 1 };
    let mut padded = [0; BLOCK];
    while ends_found < wanted {
        let mut past_end = 0;
        let block = text[base..].first_chunk().unwrap_or_else(|| {
            let rest = &text[base..];
            padded[..rest.len()].copy_from_slice(rest);
            past_end = !0 << rest.len();
            &padded
        });
        let masks = classify(&needles, past_end, &mut carry, |needle| mask(block, needle));
        write_starts(masks.delimiters, base as u32 + 1, room(starts, used));
        write_line_ends(&masks, used as u32, room(line_ends, ends_found));
        if masks.quoted_breaks != 0 {
            note_positions(masks.quoted_breaks, base as u32, quoted_breaks);
        }
        base += BLOCK;
        used += masks.delimiters.count_ones() as usize;
        ends_found += masks.record_ends.count_ones() as usize;
        if masks.doubtful != 0 {
            break;
        }
    }
    add_records(&needles, text, first, ends_found.min(wanted), index);
    mark_records_with_breaks(index);
}

#[inline(always)]
fn write_starts(mut delimiters: u64, base: u32, out: &mut [u32; BLOCK + 8]) {
    let (usual, more) = out.split_first_chunk_mut::<12>().expect("room for twelve");
    write_positions(&mut delimiters, base, usual);
    for six in more.as_chunks_mut::<6>().0 {
        if delimiters == 0 {
            break;
        }
        write_positions(&mut delimiters, base, six);
    }
}

/// Writes each record end's place in `starts`, where the block's first delimiter has the place `first`.
#[inline(always)]
fn write_line_ends(masks: &Masks, first: u32, out: &mut [u32; BLOCK]) {
    let mut ends = masks.record_ends;
    for end in out {
        *end = first + (masks.delimiters & below_lowest(ends)).count_ones();
        ends &= ends.wrapping_sub(1);
        if ends == 0 {
            break;
        }
    }
}

#[cold]
fn note_positions(mut bits: u64, base: u32, out: &mut Vec<u32>) {
    while bits != 0 {
        out.push(base + bits.trailing_zeros());
        bits &= bits - 1;
    }
}

#[inline(always)]
fn add_records(needles: &Needles, text: &[u8], mut first: usize, count: usize, index: &mut Index) {
    let mut consumed = index.consumed;
    index.records.extend(index.line_ends[..count].iter().map_while(|&last| {
        let after = index.starts[last as usize] as usize;
        let is_crlf = match text[after - 1..] {
            [b'\r', b'\n', ..] => true,
            // Only more text can tell whether a last CR stands alone.
            [b'\r'] => return None,
            [b'\r', ..] if needles.ends != Ends::Any => return None,
            _ if needles.ends == Ends::OnlyCrlf => return None,
            _ => false,
        };
        let record = Record { first: first as u32, fields: last - first as u32, ..Record::default() };
        // The start after a line end is the next record's first.
        first = last as usize + usize::from(is_crlf);
        consumed = after + usize::from(is_crlf);
        Some(record)
    }));
    index.consumed = consumed;
    index.drop_unfinished();
}

fn mark_records_with_breaks(index: &mut Index) {
    let Index { quoted_breaks, records, starts, consumed, has_unusual, .. } = index;
    let mut next_start = 0;
    for &at in quoted_breaks.iter().take_while(|&&at| (at as usize) < *consumed) {
        // A long text can have many breaks, and is marked once.
        if at >= next_start {
            let number = records.partition_point(|record| starts[record.first as usize] <= at) - 1;
            let record = &mut records[number];
            record.is_unusual = true;
            *has_unusual = true;
            next_start = starts[(record.first + record.fields) as usize];
        }
    }
}
