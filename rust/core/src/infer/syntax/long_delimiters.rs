//! Delimiters of several characters, such as `||`, `+|` and `&|⏎`, with which exporters get by without quotes.

use crate::record::{Excerpt, Syntax};
use memchr::memmem;

/// They build them around these.
const CORES: &[u8] = b"|~^";
/// And they put these beside them.
const MARKS: &[u8] = b"|~^+&#@*!";
const LINES_JUDGED: usize = 600;

/// One that accounts for every occurrence of the syntax's separator.
pub fn longer_separator<'t>(text: Excerpt<'t>, syntax: &Syntax) -> Option<&'t [u8]> {
    let bytes = text.bytes;
    let core = *syntax.separator().first().filter(|core| CORES.contains(core))?;
    let cores_in = |text: &[u8]| memchr::memchr_iter(core, text).count();
    let explained_by = |delimiter: &[u8]| cores_in(delimiter) * memmem::find_iter(bytes, delimiter).count();
    let to_explain = cores_in(bytes) - syntax.end().map_or(0, explained_by);
    let first = memchr::memchr(core, bytes)?;
    [(1, 1), (0, 2), (2, 0), (1, 0), (0, 1)].into_iter().find_map(|(before, after)| {
        let longer = bytes.get(first.checked_sub(before)?..=first + after)?;
        // The text may end inside a delimiter.
        let explains_all = || to_explain.abs_diff(explained_by(longer)) <= usize::from(!text.reaches_end);
        (longer.iter().all(|byte| MARKS.contains(byte)) && explains_all()).then_some(longer)
    })
}

/// Marks before one of the first line ends, with that line end, if the text ends in the same way.
pub fn own_record_end<'t>(text: Excerpt<'t>, separator: &[u8]) -> Option<&'t [u8]> {
    let bytes = text.bytes;
    let end = memchr::memchr_iter(b'\n', bytes).take(LINES_JUDGED).find_map(|end| {
        let line = bytes[..end].strip_suffix(b"\r").unwrap_or(&bytes[..end]);
        let count = line.iter().rev().take(3).take_while(|byte| MARKS.contains(byte)).count();
        let marks = &line[line.len() - count..];
        let is_own = count > 1
            && marks.iter().any(|byte| CORES.contains(byte))
            && marks.iter().any(|byte| !separator.contains(byte));
        is_own.then(|| &bytes[line.len() - count..=end])
    });
    end.filter(|end| !text.reaches_end || bytes.ends_with(end))
}
