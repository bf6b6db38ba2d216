//! What all readers say when a workbook fails.

use crate::error::Error;
use std::fmt::Display;

pub const SAVE_AS_XLSX: &str = "Open it in Excel and save it as xlsx";

pub fn damaged(detail: impl Display) -> Error {
    Error::damaged("workbook", detail)
}

pub fn from_library(error: std::io::Error) -> Error {
    Error::from_decoder("workbook", error)
}
