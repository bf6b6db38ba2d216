//! Lines of `#` at a sample's start, as instruments and web servers write them.

use crate::format::delimited::SEPARATORS;

const LINES_JUDGED: usize = 1000;

fn lines(text: &[u8]) -> impl Iterator<Item = &[u8]> {
    text.split(|&byte| byte == b'\n').map(<[u8]>::trim_ascii_end).filter(|line| !line.is_empty()).take(LINES_JUDGED)
}

fn opening(text: &[u8]) -> impl Iterator<Item = &[u8]> {
    lines(text).take_while(|line| line.starts_with(b"#"))
}

fn count_separators(line: &[u8]) -> usize {
    line.chunks(1).filter(|byte| SEPARATORS.contains(byte)).count()
}

/// Look-alikes: the header `#,name`, and a column of colours such as `#ff0000`.
pub fn has_comments(text: &[u8]) -> bool {
    let Some(first_data) = lines(text).find(|line| !line.starts_with(b"#")) else { return false };
    let is_unlike_data = |line: &[u8]| match count_separators(line) {
        0 if line.contains(&b' ') => true,
        separators => separators != count_separators(first_data),
    };
    opening(text).any(is_unlike_data)
}

/// The names in a web server's `#Fields:`.
pub fn listed_names(text: &[u8]) -> Option<Vec<String>> {
    let names = opening(text).find_map(|line| line.strip_prefix(b"#Fields:"))?;
    Some(String::from_utf8_lossy(names).split_whitespace().map(String::from).collect())
}
