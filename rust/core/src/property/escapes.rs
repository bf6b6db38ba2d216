//! `\uXXXX` in properties. A metastore may hold nothing but ASCII, so any other character can be spelt so.

/// The character that `uXXXX` stands for, and what follows it. One above U+FFFF is two such units, as in Java.
pub fn split_unicode(text: &str) -> Option<(char, &str)> {
    let unit = |at: usize, prefix: &str| {
        let digits = text.get(at..)?.strip_prefix(prefix)?.get(..4)?;
        u16::from_str_radix(digits, 16).ok().filter(|_| !digits.starts_with('+'))
    };
    let units = [unit(0, "u")?].into_iter().chain(unit(5, "\\u"));
    let character = char::decode_utf16(units).next()?.ok()?;
    Some((character, &text[6 * character.len_utf16() - 1..]))
}

/// The same for `t`, `r`, `n` and `001` too.
pub fn split_any(text: &str) -> Option<(char, &str)> {
    match text.bytes().next()? {
        b't' => Some(('\t', &text[1..])),
        b'r' => Some(('\r', &text[1..])),
        b'n' => Some(('\n', &text[1..])),
        b'0' | b'1' => Some((u8::from_str_radix(text.get(..3)?, 8).ok()?.into(), &text[3..])),
        _ => split_unicode(text),
    }
}

/// The text with the characters that `split` finds after a backslash. Any other backslash stays.
pub fn unescape(mut text: &str, split: fn(&str) -> Option<(char, &str)>) -> String {
    let mut characters = String::new();
    while let Some((before, after)) = text.split_once('\\') {
        let (character, rest) = split(after).unwrap_or(('\\', after));
        characters.push_str(before);
        characters.push(character);
        text = rest;
    }
    characters + text
}

/// What a property's text stands for, if it is neither a delimiter nor an expression.
pub fn characters_of(text: &str) -> String {
    unescape(text, split_unicode)
}

/// Regular expressions know `\uXXXX` by themselves, but not two of them as one character.
pub fn with_pairs_joined(expression: &str) -> String {
    unescape(expression, |after| split_unicode(after).filter(|(character, _)| character.len_utf16() == 2))
}

/// The text of a property that must mean exactly these characters, though they may look like an escape.
pub fn verbatim(characters: &str) -> String {
    characters.replace("\\u", "\\u005Cu")
}

/// Whether two texts of a property are spellings of one value.
pub fn same_characters(one: &str, other: &str) -> bool {
    unescape(one, split_any).eq_ignore_ascii_case(&unescape(other, split_any))
}
