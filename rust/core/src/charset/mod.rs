//! Between the bytes of a charset and UTF-8: a tool that text formats call.

mod bom;
mod decode;
mod encode;
mod family;
mod names;
mod utf8_watch;

pub use bom::{HEAD, UTF8_BOM, Unicode};
pub use decode::Decoder;
pub use encode::Encoder;
pub use family::Charset;
pub use names::NameCharset;
pub use utf8_watch::Utf8Watch;
