//! A first line such as `sep=;`, by which Excel is told the separator.

pub struct SeparatorLine<'a> {
    pub separator: &'a [u8],
    /// With its line end.
    pub length: usize,
}

pub fn separator_line(text: &[u8]) -> Option<SeparatorLine<'_>> {
    const LONGEST: usize = 16;
    let end = text.iter().take(LONGEST).position(|byte| b"\r\n".contains(byte)).unwrap_or(text.len().min(LONGEST));
    let line = match &text[..end] {
        [b'"', inner @ .., b'"'] => inner,
        line => line,
    };
    let (key, separator) = line.split_at_checked(4)?;
    let is_one_character = std::str::from_utf8(separator).is_ok_and(|text| text.chars().count() == 1 && text != "\"");
    let length = end + if text[end..].starts_with(b"\r\n") { 2 } else { usize::from(end < text.len()) };
    (key.eq_ignore_ascii_case(b"sep=") && is_one_character).then_some(SeparatorLine { separator, length })
}
