//! What the writers of text formats share: `spell` gives each value its text, and `encoded` turns text into bytes.

mod encoded;
mod spell;

pub use encoded::{EncodedText, TextRows, cannot_write};
pub use spell::Speller;
