//! Estimates the memory that reading a zipped workbook takes, from its parts as they are unpacked.
//!
//! The strings, the styles and the list of sheets are held whole. Of a sheet, one row is held at a time.

use memchr::memmem;

/// What becomes of an XML tag that is held, at most: a style is large, and a string small.
const BYTES_FOR_A_TAG: u64 = 256;
const BYTES_FOR_A_STRINGS_TAG: u64 = 24;
/// A binary record has two bytes at least.
const BINARY_GROWTH: u64 = 4;
/// A row's text stands in the parser's buffers, in its values and in our text.
const COPIES_OF_A_ROW: u64 = 6;

#[derive(Clone, Copy, Default)]
enum Part {
    #[default]
    Unread,
    Held {
        for_a_byte: u64,
        for_a_tag: u64,
    },
    Rows,
}

#[derive(Default)]
pub struct Weight {
    held: u64,
    longest_row: u64,
    part: Part,
    row: u64,
}

impl Weight {
    pub fn start_part(&mut self, name: &str) {
        let name = name.to_lowercase();
        let is_binary = name.ends_with(".bin");
        let is_named = |words: &[&str]| words.iter().any(|word| name.contains(word));
        self.row = 0;
        self.part = if is_binary && is_named(&["sharedstrings", "styles", "workbook."]) {
            Part::Held { for_a_byte: BINARY_GROWTH, for_a_tag: 0 }
        } else if is_named(&["sharedstrings"]) {
            Part::Held { for_a_byte: 1, for_a_tag: BYTES_FOR_A_STRINGS_TAG }
        } else if is_named(&["styles", "workbook.", "theme", ".rels"]) {
            Part::Held { for_a_byte: 1, for_a_tag: BYTES_FOR_A_TAG }
        } else if is_binary || is_named(&["pivot", "calcchain", "media/", "pictures/", "model/"]) {
            Part::Unread
        } else {
            Part::Rows
        };
    }

    pub fn see(&mut self, piece: &[u8]) {
        let length = piece.len() as u64;
        match self.part {
            Part::Unread => {}
            Part::Held { for_a_byte, for_a_tag } => {
                self.held += for_a_byte * length + for_a_tag * memchr::memchr_iter(b'<', piece).count() as u64
            }
            Part::Rows => {
                self.row = length + if memmem::find(piece, b"row>").is_some() { 0 } else { self.row };
                self.longest_row = self.longest_row.max(self.row);
            }
        }
    }

    pub fn bytes(&self) -> u64 {
        self.held + COPIES_OF_A_ROW * self.longest_row
    }
}
