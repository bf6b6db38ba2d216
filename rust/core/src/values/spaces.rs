//! Padding. Only the space counts, since a tab or a line break can be a delimiter or data.

pub fn is_blank(text: &[u8]) -> bool {
    text.iter().all(|&byte| byte == b' ')
}

pub fn trim_spaces(mut text: &[u8]) -> &[u8] {
    while let [b' ', rest @ ..] = text {
        text = rest;
    }
    while let [rest @ .., b' '] = text {
        text = rest;
    }
    text
}
