//! Decodes the names in an archive. That happens on a thread that may not call the JVM.

use super::family::{Charset, Family};
use encoding_rs::Encoding;
use std::sync::Arc;

#[derive(Clone)]
pub enum NameCharset {
    /// With the library's charset of the same name, if it has one.
    SingleByte(Arc<[char]>, Option<&'static Encoding>),
    Library(&'static Encoding),
}

impl NameCharset {
    /// `None` for a charset that names are never written in, such as UTF-16 or EBCDIC.
    pub fn of(charset: &Charset) -> Option<Self> {
        match &charset.family {
            Family::SingleByte(table) if table[usize::from(b'a')] == 'a' => {
                Some(Self::SingleByte(table.clone(), library_twin(&charset.name)))
            }
            Family::Windows(encoding) => Some(Self::Library(encoding)),
            Family::Host { .. } => library_twin(&charset.name).map(Self::Library),
            _ => None,
        }
    }

    pub fn encoding(&self) -> Option<&'static Encoding> {
        match self {
            Self::SingleByte(_, twin) => *twin,
            Self::Library(encoding) => Some(encoding),
        }
    }

    pub fn decode(&self, name: &[u8]) -> String {
        match self {
            Self::SingleByte(table, _) => name.iter().map(|&byte| table[usize::from(byte)]).collect(),
            Self::Library(encoding) => encoding.decode_without_bom_handling(name).0.into_owned(),
        }
    }
}

/// Java has names of its own for Windows' code pages.
fn library_twin(name: &str) -> Option<&'static Encoding> {
    match name {
        "x-windows-949" => Some(encoding_rs::EUC_KR),
        "x-windows-950" | "x-MS950-HKSCS" => Some(encoding_rs::BIG5),
        "x-mswin-936" => Some(encoding_rs::GBK),
        _ => Encoding::for_label_no_replacement(name.as_bytes()),
    }
}
