//! A string in an xlsx, shared or in its cell.

use crate::error::Result;
use crate::wrapping::kinds::workbook::xml::Xml;
use std::borrow::Cow;

pub const SPACES: [char; 4] = [' ', '\t', '\r', '\n'];

/// Adds the runs of the string that has just started, without their formats and their phonetic guides.
pub fn read_rich(xml: &mut Xml, out: &mut String) -> Result<()> {
    let string = xml.element();
    while xml.next_in(string)? {
        match xml.name() {
            "t" => {
                let (start, keeps_spaces) = (out.len(), xml.attribute("space")?.as_deref() == Some("preserve"));
                xml.read_text(out)?;
                let run = out.split_off(start);
                out.push_str(&unescaped(if keeps_spaces { &run } else { run.trim_matches(SPACES) }));
            }
            "rPh" => xml.skip()?,
            _ => {}
        }
    }
    Ok(())
}

/// Excel spells what XML cannot hold as `_x000D_`.
pub fn unescaped(text: &str) -> Cow<'_, str> {
    if !text.contains("_x") {
        return text.into();
    }
    let escape = |rest: &str| {
        let digits = rest.strip_prefix("_x")?.get(..5)?.strip_suffix('_')?;
        u16::from_str_radix(digits, 16).ok().filter(|_| !digits.starts_with('+'))
    };
    let (mut rest, mut units) = (text, Vec::new());
    while let Some(character) = rest.chars().next() {
        if let Some(unit) = escape(rest) {
            units.push(unit);
            rest = &rest["_x0000_".len()..];
        } else {
            units.extend_from_slice(character.encode_utf16(&mut [0; 2]));
            rest = &rest[character.len_utf8()..];
        }
    }
    String::from_utf16_lossy(&units).into()
}
