//! A charset is never guessed. NULs prove UTF-16 and UTF-32, and for any other the user is shown the choices.

use crate::charset::{Charset, Decoder, Unicode};
use crate::error::{Result, shown};
use crate::infer::finding::{Question, Topic, setting};
use crate::infer::given::Given;
use crate::property::catalog::CHARSET;

/// Enough of a line to judge a charset by, and how much of it stands before the first telling character.
const EXAMPLE_LENGTH: usize = 45;
const EXAMPLE_LEAD: usize = 15;
const BYTES_JUDGED: usize = 16 << 10;

const LEGACY_CHARSETS: [&str; 12] = [
    "windows-1252",
    "windows-1250",
    "windows-1251",
    "windows-1253",
    "windows-1254",
    "windows-1256",
    "IBM850",
    "Shift_JIS",
    "GBK",
    "Big5",
    "EUC-KR",
    "IBM037",
];

/// The name that a table must declare for a member that starts so and has no BOM.
pub fn wide_charset(given: &Given, head: &[u8]) -> Option<&'static str> {
    Unicode::of_nuls(head).filter(|_| Unicode::of_bom(head).is_none() && !given.has(&CHARSET.key)).map(Unicode::name)
}

/// `invalid` is where the text stops being UTF-8.
pub fn ask_for_charset(given: &Given, text: &[u8], invalid: usize) -> Result<Question> {
    let is_line_end = |byte: &u8| b"\r\n".contains(byte);
    let near = invalid.saturating_sub(BYTES_JUDGED / 2);
    let text = &text[text[near..invalid].iter().rposition(is_line_end).map_or(near, |end| near + end + 1)..];
    let text = &text[..text.len().min(BYTES_JUDGED)];
    let text = &text[..text.iter().rposition(is_line_end).unwrap_or(text.len())];

    let mut question =
        Question::new(Topic::Charset, "the text is not UTF-8, and its bytes cannot tell which charset it is");
    let mut shown_already = Vec::new();
    for name in LEGACY_CHARSETS {
        let Some(charset) = Charset::named(name, &given.definition.charsets)? else { continue };
        let mut room = Vec::new();
        let Ok(decoded) = std::str::from_utf8(Decoder::new(&charset)?.decode_whole(&charset, text, &mut room)?) else {
            continue;
        };
        let example = example_of(decoded);
        let is_readable = !example.chars().any(|character| character.is_control() && !"\t\x01".contains(character));
        if is_readable && !shown_already.iter().any(|other| other == decoded) {
            question = question.offer(format!("it says {}", shown(&example)), [setting(&CHARSET.key, name)]);
            shown_already.push(decoded.to_owned());
        }
    }
    if question.choices.is_empty() {
        question.evidence += ". No usual one reads it: ask the sender, and set serialization.encoding";
    }
    Ok(question)
}

/// The text around the first character that is not ASCII.
fn example_of(text: &str) -> String {
    let line = text.lines().find(|line| !line.is_ascii()).or(text.lines().next()).unwrap_or_default();
    let start =
        line.chars().position(|character| !character.is_ascii()).map_or(0, |at| at.saturating_sub(EXAMPLE_LEAD));
    line.chars().skip(start).take(EXAMPLE_LENGTH).collect()
}
