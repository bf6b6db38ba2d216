//! A file for each wrapping. Each gives its rows to `table`.

pub mod bzip2;
mod bzip2_block;
mod bzip2_blocks;
pub mod compress;
pub mod deflate;
pub mod foreign;
pub mod hadoop;
pub mod lz4;
pub mod lzma;
pub mod openpgp;
pub mod sevenz;
pub mod snappy;
pub mod tar;
pub mod volume;
pub mod workbook;
pub mod xz;
pub mod zip;
mod zip_directory;
mod zip_entry;
pub mod zstd;
