//! What a text's first bytes say of its charset: a byte order mark, or the NULs of UTF-16 and UTF-32.

/// Any BOM is this once it is decoded.
pub const UTF8_BOM: &[u8] = "\u{feff}".as_bytes();

/// How many of a text's first bytes are looked at.
pub const HEAD: usize = 16;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Unicode {
    Utf8,
    Utf16Le,
    Utf16Be,
    Utf32Le,
    Utf32Be,
}

impl Unicode {
    pub fn of_bom(head: &[u8]) -> Option<Self> {
        match head {
            _ if head.starts_with(UTF8_BOM) => Some(Self::Utf8),
            // UTF-16 that starts with a NUL has the same four bytes.
            [0xff, 0xfe, 0, 0, ..] if Self::of_nuls(&head[2..]).is_none_or(|wide| wide.unit() == 4) => {
                Some(Self::Utf32Le)
            }
            [0, 0, 0xfe, 0xff, ..] => Some(Self::Utf32Be),
            [0xff, 0xfe, ..] => Some(Self::Utf16Le),
            [0xfe, 0xff, ..] => Some(Self::Utf16Be),
            _ => None,
        }
    }

    /// Recognises Latin text in UTF-16 or UTF-32. Look-alike: lone NULs between tabs are bcp's empty strings.
    pub fn of_nuls(head: &[u8]) -> Option<Self> {
        let head = &head[..head.len().min(HEAD)];
        [Self::Utf32Le, Self::Utf32Be, Self::Utf16Le, Self::Utf16Be].into_iter().find(|wide| {
            let low = if wide.is_big_endian() { wide.unit() - 1 } else { 0 };
            let is_latin = |unit: &[u8]| unit.iter().enumerate().all(|(at, &byte)| (byte != 0) == (at == low));
            let units = || head.chunks_exact(wide.unit()).take(4);
            units().count() >= 2 && units().all(is_latin) && units().any(|unit| unit[low] >= b' ')
        })
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Utf8 => "UTF-8",
            Self::Utf16Le => "UTF-16LE",
            Self::Utf16Be => "UTF-16BE",
            Self::Utf32Le => "UTF-32LE",
            Self::Utf32Be => "UTF-32BE",
        }
    }

    /// The bytes in a code unit.
    pub fn unit(self) -> usize {
        match self {
            Self::Utf8 => 1,
            Self::Utf16Le | Self::Utf16Be => 2,
            Self::Utf32Le | Self::Utf32Be => 4,
        }
    }

    pub fn is_big_endian(self) -> bool {
        matches!(self, Self::Utf16Be | Self::Utf32Be)
    }
}
