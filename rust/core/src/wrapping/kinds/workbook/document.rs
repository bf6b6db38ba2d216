//! Zips that are really office documents.

use super::memory::Memory;
use super::package::{Package, comparable};
use super::parts::read_sheets;
use super::{ods, xlsb, xlsx};
use crate::error::Result;
use crate::wrapping::input::ReadSeek;
use crate::wrapping::row::{Allowance, Visitor};
use zip::read::ZipFileEntry;

pub const OFFICE_DOCUMENT: &str = "an Office document";

#[derive(Clone, Copy)]
pub enum Document {
    Excel,
    Ods,
    Other,
}

impl Document {
    /// Look-alikes: a NuGet package has content types too, and any zip can have a folder `xl`.
    pub fn of(entries: &[ZipFileEntry]) -> Option<Self> {
        let has = |fits: fn(&str) -> bool| entries.iter().any(|entry| fits(&comparable(entry.name_raw())));
        if !has(|name| matches!(name, "[content_types].xml" | "_rels/.rels" | "mimetype")) {
            None
        } else if has(|name| name == "mimetype") {
            has(|name| matches!(name, "content.xml" | "encrypted-package")).then_some(Self::Ods)
        } else if has(|name| name.starts_with("xl/")) {
            Some(Self::Excel)
        } else if has(|name| name.starts_with("word/") || name.starts_with("ppt/")) {
            Some(Self::Other)
        } else {
            let is_of_workbook = |name: &str| {
                (name.contains("sheet") || name.contains("workbook"))
                    && (name.ends_with(".xml") || name.ends_with(".bin"))
            };
            has(is_of_workbook).then_some(Self::Excel)
        }
    }

    pub fn read(
        self,
        file: &mut dyn ReadSeek,
        entries: &[ZipFileEntry<'static>],
        allowance: &Allowance,
        visitor: &mut dyn Visitor,
    ) -> Result<()> {
        let read = match self {
            Self::Excel => read_excel,
            Self::Ods => ods::read,
            Self::Other => return visitor.is_document(OFFICE_DOCUMENT),
        };
        if !visitor.wants_workbook()? {
            return Ok(());
        }
        read(&Package::new(file, entries, &Memory::new(allowance))?, visitor)
    }
}

fn read_excel(package: &Package, visitor: &mut dyn Visitor) -> Result<()> {
    let of_package = package.relationships("")?;
    let usual = if package.has("xl/workbook.bin") { "xl/workbook.bin" } else { "xl/workbook.xml" };
    let main = of_package.part_of_kind("officeDocument").filter(|part| package.has(part)).unwrap_or(usual);
    let parts = if main.ends_with(".bin") { &xlsb::PARTS } else { &xlsx::PARTS };
    read_sheets(package, main, parts, visitor)
}
