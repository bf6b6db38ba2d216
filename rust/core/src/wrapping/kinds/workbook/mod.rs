//! Workbooks, as archives whose members are their sheets.
//!
//! Each format has a reader that streams its cells into `cells`, and builds nothing but what `book` holds: the shared
//! strings, and what each style's number format means. What a file can make large goes through `memory`.

pub mod area;
mod book;
pub mod cells;
mod compound;
mod document;
mod encrypted;
mod failure;
mod fields;
mod html;
mod iso;
mod markup;
mod memory;
mod ods;
mod package;
mod parts;
mod shape;
mod value;
mod xls;
mod xlsb;
mod xlsx;
mod xml;
mod xml_2003;

pub use compound::BINARY;
pub use document::Document;
pub use markup::MARKUP;
