//! A charset by its name, and the family that says how it is decoded.

use super::bom::Unicode;
use crate::check::Breach;
use crate::check::cures::OTHER_CHARSET;
use crate::check::list::INVALID_BYTES;
use crate::error::{Result, shown};
use crate::host::Charsets;
use encoding_rs::Encoding;
use std::sync::Arc;

#[derive(Clone)]
pub struct Charset {
    pub name: String,
    pub(super) family: Family,
}

#[derive(Clone)]
pub(super) enum Family {
    Unicode(Unicode),
    SingleByte(Arc<[char]>),
    /// A double-byte charset with its Windows additions.
    Windows(&'static Encoding),
    /// Left to the JVM.
    Host {
        charsets: Arc<dyn Charsets>,
        is_stateless: bool,
    },
    /// UTF-16 or UTF-32 under the wrong name. Its NULs count as invalid, so that no row passes for good.
    Misdeclared,
}

/// In charsets whose names start so, no character depends on an earlier one, and no trail byte is below 0x30.
const STATELESS: &str = "big5 x-big5 euc- x-euc gb18030 x-windows-9 x-ms9 x-mswin x-sjis x-pck x-johab x-ibm94 cesu-8";

impl From<Unicode> for Charset {
    fn from(unicode: Unicode) -> Self {
        Self { name: unicode.name().into(), family: Family::Unicode(unicode) }
    }
}

impl Charset {
    /// `None` if the JVM knows no such charset.
    pub fn named(name: &str, charsets: &Arc<dyn Charsets>) -> Result<Option<Self>> {
        let name = name.trim();
        if name.eq_ignore_ascii_case(Unicode::Utf8.name()) {
            return Ok(Some(Unicode::Utf8.into()));
        }
        let found = charsets.find(name)?;
        let name = found.as_ref().map_or(name, |found| &found.canonical_name).to_owned();
        let lower = name.to_ascii_lowercase();
        let family = match (built_in(&lower), found) {
            (Some(family), _) => family,
            (None, Some(found)) => match found.table {
                Some(table) => Family::SingleByte(table.into()),
                None => Family::Host {
                    charsets: charsets.clone(),
                    is_stateless: STATELESS.split(' ').any(|start| lower.starts_with(start)),
                },
            },
            (None, None) => return Ok(None),
        };
        Ok(Some(Self { name, family }))
    }

    /// The charset of a member that starts with `head`, when this one is declared.
    pub fn of_member(&self, head: &[u8]) -> Self {
        match (Unicode::of_bom(head), Unicode::of_nuls(head)) {
            (Some(marked), _) => marked.into(),
            (None, Some(wide)) if self.unicode() != Some(wide) => {
                Self { name: wide.name().into(), family: Family::Misdeclared }
            }
            _ => self.clone(),
        }
    }

    fn unicode(&self) -> Option<Unicode> {
        if let Family::Unicode(unicode) = self.family { Some(unicode) } else { None }
    }

    pub fn is_utf8(&self) -> bool {
        self.unicode() == Some(Unicode::Utf8)
    }

    pub fn is_single_byte(&self) -> bool {
        matches!(self.family, Family::SingleByte(_))
    }

    pub fn is_wide(&self) -> bool {
        self.unicode().is_some_and(|unicode| unicode.unit() > 1)
    }

    /// Whether each ASCII character is its own byte, so that a search of the undecoded text finds it.
    pub fn keeps_ascii(&self) -> bool {
        match &self.family {
            Family::SingleByte(table) => table[..128].iter().copied().eq('\0'..='\x7f'),
            Family::Windows(_) => true,
            _ => self.is_utf8(),
        }
    }

    pub fn is_misdeclared(&self) -> bool {
        matches!(self.family, Family::Misdeclared)
    }

    /// Whether it is no form of Unicode, so that UTF-8 read as this would be garbled.
    pub fn is_legacy(&self) -> bool {
        self.unicode().is_none() && !self.is_misdeclared() && !self.name.eq_ignore_ascii_case("CESU-8")
    }

    /// The multiple of bytes at which decoding can start afresh, or `None` if only at the very start.
    pub fn restart_alignment(&self) -> Option<u64> {
        match self.family {
            Family::Unicode(unicode) => Some(unicode.unit() as u64),
            Family::Host { is_stateless: false, .. } => None,
            _ => Some(1),
        }
    }

    /// Says why this text was invalid.
    pub fn invalid(&self, text: &[u8]) -> Breach {
        let name = &self.name;
        let (cause, likeliest) = match self.family {
            Family::Misdeclared => (format!("the text looks like {name} without a BOM"), name.as_str()),
            _ => (format!("the text is not valid {name}"), if self.is_utf8() { "windows-1252" } else { "UTF-8" }),
        };
        Breach::new(&INVALID_BYTES, format!("in {}, {cause}", shown(text)))
            .offer_each(&OTHER_CHARSET, [[likeliest.into(), likeliest.into()]])
    }

    /// A delimiter as it stands in decoded text. As in Hive, a number is the byte of that value.
    pub fn delimiter(&self, text: &str) -> Vec<u8> {
        let Ok(number @ -128..=255) = text.parse::<i16>() else { return text.into() };
        let byte = number as u8;
        match &self.family {
            Family::SingleByte(table) => table[usize::from(byte)].to_string().into(),
            Family::Unicode(Unicode::Utf8) => vec![byte],
            _ => char::from(byte).to_string().into(),
        }
    }
}

/// The charsets that need no help from the JVM, by their names in lower case.
fn built_in(name: &str) -> Option<Family> {
    Some(match name {
        "utf-8" => Family::Unicode(Unicode::Utf8),
        "utf-16" | "utf-16be" => Family::Unicode(Unicode::Utf16Be),
        "utf-16le" | "x-utf-16le-bom" => Family::Unicode(Unicode::Utf16Le),
        "utf-32" | "utf-32be" | "x-utf-32be-bom" => Family::Unicode(Unicode::Utf32Be),
        "utf-32le" | "x-utf-32le-bom" => Family::Unicode(Unicode::Utf32Le),
        "shift_jis" | "windows-31j" => Family::Windows(encoding_rs::SHIFT_JIS),
        "gb2312" | "gbk" => Family::Windows(encoding_rs::GBK),
        "euc-kr" => Family::Windows(encoding_rs::EUC_KR),
        _ => return None,
    })
}
