//! xlsx and xlsm: Excel's parts in XML.

mod names;
mod quick;
mod rows;
mod sheet;
mod text;

use super::book::Book;
use super::failure::damaged;
use super::package::Package;
use super::parts::{Contents, ListedSheet, Parts};
use super::xml::DOCUMENT;
use crate::error::Result;

pub const PARTS: Parts =
    Parts { extension: "xml", workbook, areas: Some(names::areas), styles, strings, sheet: rows::read };

fn workbook(package: &Package, part: &str, book: &mut Book) -> Result<Contents> {
    let mut contents = Contents::default();
    package.read_xml(part, |xml| {
        while xml.next_in(DOCUMENT)? {
            match xml.name() {
                "workbookPr" => book.counts_from_1904 |= xml.flag("date1904")?,
                "calcPr" => contents.may_lack_results = xml.flag("fullCalcOnLoad")?,
                "sheet" => {
                    let is_hidden = matches!(&*xml.word("state")?, "hidden" | "veryHidden");
                    let name = text::unescaped(&xml.word("name")?).into();
                    let relationship = xml.attribute("id")?.ok_or_else(|| damaged("a sheet has no part"))?.into();
                    contents.add(ListedSheet { name, is_hidden, relationship }, book.memory)?;
                }
                "extLst" => xml.skip()?,
                _ => {}
            }
        }
        Ok(())
    })?;
    Ok(contents)
}

fn styles(package: &Package, part: &str, book: &mut Book) -> Result<()> {
    package.read_xml(part, |xml| {
        while xml.next_in(DOCUMENT)? {
            match xml.name() {
                "numFmt" => book.add_format(xml.number("numFmtId")?.unwrap_or(0), &xml.word("formatCode")?)?,
                "xf" => book.add_style(xml.number("numFmtId")?.unwrap_or(0))?,
                // These have the same elements, for named styles and conditional formats.
                "cellStyleXfs" | "dxfs" | "extLst" => xml.skip()?,
                _ => {}
            }
        }
        Ok(())
    })
}

fn strings(package: &Package, part: &str, book: &mut Book) -> Result<()> {
    package.read_xml(part, |xml| {
        let mut string = String::new();
        while xml.next_in(DOCUMENT)? {
            if matches!(xml.name(), "si" | "sstItem") {
                string.clear();
                text::read_rich(xml, &mut string)?;
                book.add_string(&string)?;
                while quick::take_strings(xml, book)? {}
            }
        }
        Ok(())
    })
}
