//! What an escape and the characters after it stand for, in each style.

use crate::property::EscapeStyle;

const LIKE_C: &[(u8, u8)] = &[(b'n', b'\n'), (b'r', b'\r'), (b't', b'\t'), (b'b', 8), (b'f', 12), (b'v', 11)];
const LIKE_MYSQL: &[(u8, u8)] = &[(b'n', b'\n'), (b'r', b'\r'), (b't', b'\t'), (b'b', 8), (b'0', 0), (b'Z', 26)];

/// The letters that stand for control characters.
pub fn letters(style: EscapeStyle) -> &'static [(u8, u8)] {
    match style {
        EscapeStyle::LikeC => LIKE_C,
        EscapeStyle::LikeMysql => LIKE_MYSQL,
        EscapeStyle::Plain | EscapeStyle::OnlyQuotes => &[],
    }
}

/// The byte that the text after an escape stands for, and how much of that text it takes. There must be some.
pub fn meaning(style: EscapeStyle, after: &[u8]) -> (u8, usize) {
    let number = |digits: &[u8], radix, most| {
        let digits = digits.iter().take(most).map_while(|&digit| char::from(digit).to_digit(radix));
        digits
            .fold((0, 0), |(byte, count): (u8, usize), digit| (byte.wrapping_mul(radix as u8) + digit as u8, count + 1))
    };
    match (style, after) {
        (EscapeStyle::LikeC, [b'0'..=b'7', ..]) => number(after, 8, 3),
        (EscapeStyle::LikeC, [b'x', first, ..]) if first.is_ascii_hexdigit() => {
            let (byte, count) = number(&after[1..], 16, 2);
            (byte, count + 1)
        }
        _ => (letters(style).iter().find(|(letter, _)| *letter == after[0]).map_or(after[0], |(_, byte)| *byte), 1),
    }
}
