//! Lines of `#` at a member's start, as instruments and web servers write them.

use crate::error::shown;
use crate::format::delimited::SEPARATORS;
use crate::infer::finding::{Findings, Question, Topic, setting};
use crate::property::catalog::COMMENT;

const LINES_JUDGED: usize = 10;
const FIELDS: &[u8] = b"#Fields:";

fn lines(text: &[u8]) -> impl Iterator<Item = &[u8]> {
    text.split(|byte| b"\r\n".contains(byte)).filter(|line| !line.trim_ascii().is_empty())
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
    let is_remark = |line: &[u8]| line.starts_with(b"# ") && separators > 0 && !is_like_data(line);
    if opening(text).all(is_like_data) && !lines(text).take(LINES_JUDGED).any(is_remark) {
        return;
    }
    let remarks = if opening(text).all(is_like_data) { 0 } else { opening(text).count() };
    let mut later = lines(text).skip(remarks).filter(|line| line.starts_with(b"#"));
    let Some(line) = later.find(|line| separators > 0 && is_like_data(line)) else {
        return findings.set(&COMMENT.key, "#");
    };
    let question = Question::new(Topic::Syntax, format!("{} may be a row or a comment", shown(line)));
    findings.questions.push(
        question
            .offer("it is a row", [setting(&COMMENT.key, "")])
            .offer("it is a comment", [setting(&COMMENT.key, "#")]),
    );
}

/// The line that may name the columns: a web server's `#Fields:`, or else the last of the opening comments.
pub fn line_of_names<'t>(text: &'t [u8], findings: &mut Findings) -> Option<&'t [u8]> {
    let Some(names) = opening(text).find_map(|line| line.strip_prefix(FIELDS)) else {
        return Some(opening(text).last()?[1..].trim_ascii());
    };
    // A server that is reconfigured writes a new list.
    if let Some(other) = lines(text).filter_map(|line| line.strip_prefix(FIELDS)).find(|other| *other != names) {
        let change = format!("the fields change to {} further down", shown(other));
        let evidence = format!("{change}, and would go to the wrong columns. Give each part a file of its own");
        findings.questions.push(Question::new(Topic::Syntax, evidence));
    }
    Some(names.trim_ascii())
}
