//! Lines of `#` at a sample's start, as instruments and web servers write them.

use super::given::Findings;
use crate::error::shown;
use crate::format::delimited::SEPARATORS;
use crate::property::catalog::COMMENT;

const FIELDS: &[u8] = b"#Fields:";

fn lines(text: &[u8]) -> impl Iterator<Item = &[u8]> {
    text.split(|&byte| byte == b'\n').map(<[u8]>::trim_ascii_end).filter(|line| !line.is_empty())
}

fn opening(text: &[u8]) -> impl Iterator<Item = &[u8]> {
    lines(text).take_while(|line| line.starts_with(b"#"))
}

fn count_separators(line: &[u8]) -> usize {
    line.chunks(1).filter(|byte| SEPARATORS.contains(byte)).count()
}

/// Declares the comment mark, unless a row could be lost to it. Look-alikes: the header `#,name`, and a column of
/// colours such as `#ff0000`.
pub fn settle(text: &[u8], findings: &mut Findings) {
    let Some(first_data) = lines(text).find(|line| !line.starts_with(b"#")) else { return };
    let separators = count_separators(first_data);
    let is_like_data = |line: &[u8]| count_separators(line) == separators && (separators > 0 || !line.contains(&b' '));
    if opening(text).all(is_like_data) {
        return;
    }
    let mut later = lines(text).skip(opening(text).count()).filter(|line| line.starts_with(b"#"));
    match later.find(|line| separators > 0 && is_like_data(line)) {
        None => findings.set(&COMMENT.key, "#"),
        Some(line) => findings.ask(format!(
            "{} is taken for a row. If it is one, confirm it with -p decant.comment=''; if it is a comment, add \
             -p decant.comment='#'.",
            shown(line)
        )),
    }
}

/// The names in a web server's `#Fields:`. A server that is reconfigured writes a new list.
pub fn listed_names(text: &[u8], findings: &mut Findings) -> Option<Vec<String>> {
    let names = opening(text).find_map(|line| line.strip_prefix(FIELDS))?;
    if let Some(other) = lines(text).filter_map(|line| line.strip_prefix(FIELDS)).find(|other| *other != names) {
        findings.ask(format!(
            "The fields change to {} further down, and would go to the wrong columns. Give each part a file of its own.",
            shown(other)
        ));
    }
    Some(String::from_utf8_lossy(names).split_whitespace().map(String::from).collect())
}
