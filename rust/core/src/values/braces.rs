//! Arrays as PostgreSQL spells them: `{a,"b c",NULL}`, and `{{1,2},{3,4}}` for two dimensions.

use crate::schema::Type;

pub enum Item {
    Null,
    /// Without its quotes and backslashes.
    Text(Vec<u8>),
}

/// Whether the type has this spelling: it is an ARRAY with nothing nested in it but further ones.
pub fn can_spell(kind: &Type) -> bool {
    matches!(kind, Type::Array(element) if !element.is_nested() || can_spell(element))
}

/// The text from its first brace on, if it is meant as an array. Bounds such as `[0:1]=` say nothing that Hive keeps.
pub fn find(text: &[u8]) -> Option<&[u8]> {
    let bounds = text.iter().take_while(|byte| byte.is_ascii_digit() || b"[]:-".contains(byte)).count();
    let array = if text.starts_with(b"[") { text[bounds..].strip_prefix(b"=")? } else { text };
    array.starts_with(b"{").then_some(array)
}

/// The unread rest of an array.
pub struct Braces<'a>(pub &'a [u8]);

impl Braces<'_> {
    pub fn take(&mut self, mark: u8) -> bool {
        let rest = self.0.trim_ascii_start().strip_prefix(&[mark]);
        self.0 = rest.unwrap_or(self.0);
        rest.is_some()
    }

    /// `None` if no item stands here.
    pub fn item(&mut self) -> Option<Item> {
        let is_quoted = self.take(b'"');
        let ends: &[u8] = if is_quoted { b"\"" } else { b"\",{}" };
        let mut text = Vec::new();
        while !ends.contains(self.0.first()?) {
            let at = usize::from(self.0[0] == b'\\');
            text.push(*self.0.get(at)?);
            self.0 = &self.0[at + 1..];
        }
        if is_quoted {
            self.0 = &self.0[1..];
            return Some(Item::Text(text));
        }
        match text.trim_ascii() {
            [] => None,
            word if word.eq_ignore_ascii_case(b"NULL") => Some(Item::Null),
            word => Some(Item::Text(word.into())),
        }
    }
}

/// Appends an item, in quotes if it would not read back without them.
pub fn push_item(text: &[u8], out: &mut Vec<u8>) {
    let is_special = |byte: &u8| b"\"\\,{}\x0b".contains(byte) || byte.is_ascii_whitespace();
    if !text.is_empty() && !text.eq_ignore_ascii_case(b"NULL") && !text.iter().any(is_special) {
        return out.extend_from_slice(text);
    }
    out.push(b'"');
    for &byte in text {
        out.extend(b"\"\\".contains(&byte).then_some(b'\\').into_iter().chain([byte]));
    }
    out.push(b'"');
}
