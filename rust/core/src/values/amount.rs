//! Numbers as accountants and mainframes spell them, turned into the usual spelling.

use super::number::NumberFlaw;
use super::spaces::trim_spaces;
use crate::property::catalog::Sign;

const NO_BREAK_SPACES: [&str; 2] = ["\u{a0}", "\u{202f}"];
const MINUS: &str = "\u{2212}";
/// The digit of a zoned number that carries its sign, from 0 to 9, with a plus and then with a minus.
pub const OVERPUNCHED: [&[u8; 10]; 2] = [b"{ABCDEFGHI", b"}JKLMNOPQR"];

/// `($3.00)`, `3.00- USD` and `- $3.00` all give `-3.00`. A second sign or currency stays, and makes it no number.
pub fn without_currency(text: &[u8], currencies: &[String]) -> Result<Vec<u8>, NumberFlaw> {
    let mut rest = text;
    let mut is_negative = None;
    let mut has_currency = false;
    loop {
        rest = trim_spaces(rest);
        let currency =
            currencies.iter().filter_map(|currency| strip_either_end(rest, currency)).min_by_key(|inner| inner.len());
        if let Some(inner) = NO_BREAK_SPACES.iter().find_map(|space| strip_either_end(rest, space)) {
            rest = inner;
        } else if let Some(inner) = currency.filter(|_| !has_currency) {
            has_currency = true;
            rest = inner;
        } else if let Some((is_minus, inner)) = strip_sign(rest) {
            if is_negative.replace(is_minus).is_some() {
                return Err(NumberFlaw::Spelling);
            }
            rest = inner;
        } else {
            return Ok([if is_negative == Some(true) { &b"-"[..] } else { b"" }, rest].concat());
        }
    }
}

fn strip_either_end<'t>(text: &'t [u8], part: &str) -> Option<&'t [u8]> {
    text.strip_prefix(part.as_bytes()).or(text.strip_suffix(part.as_bytes()))
}

/// Whether the sign is a minus, and the text without it.
fn strip_sign(text: &[u8]) -> Option<(bool, &[u8])> {
    match text {
        [b'(', inner @ .., b')'] | [b'-', inner @ ..] | [inner @ .., b'-'] => Some((true, inner)),
        [b'+', inner @ ..] | [inner @ .., b'+'] => Some((false, inner)),
        _ => Some((true, strip_either_end(text, MINUS)?)),
    }
}

/// The place of the digit that carries the sign.
pub fn punched_place(text: &[u8], sign: Sign) -> Option<usize> {
    match sign {
        Sign::Separate => None,
        Sign::Overpunch => text.len().checked_sub(1),
        Sign::LeadingOverpunch => (!text.is_empty()).then_some(0),
    }
}

/// `0123N` gives `-01235`. A plain digit in the sign's place is positive.
pub fn without_overpunch(text: &[u8], sign: Sign) -> Vec<u8> {
    let Some(place) = punched_place(text, sign) else { return text.into() };
    for (marks, sign) in OVERPUNCHED.iter().zip([b"+", b"-"]) {
        if let Some(digit) = marks.iter().position(|mark| *mark == text[place]) {
            return [sign, &text[..place], &[b'0' + digit as u8], &text[place + 1..]].concat();
        }
    }
    text.into()
}

/// `0012345` with 2 gives `0012345e-2`.
pub fn with_implied_decimals(text: &[u8], places: u8) -> Result<Vec<u8>, NumberFlaw> {
    let is_plain = |(at, byte): (usize, &u8)| byte.is_ascii_digit() || at == 0 && b"+-".contains(byte);
    if !text.iter().enumerate().all(is_plain) {
        return Err(NumberFlaw::NotImplied);
    }
    Ok([text, b"e-", itoa::Buffer::new().format(places).as_bytes()].concat())
}
