//! OpenDocument spreadsheets: one XML file with the styles, and then each sheet's cells.

mod rows;

use super::cells::stream_of;
use super::memory::Memory;
use super::package::Package;
use super::shape::Shape;
use super::xml::{DOCUMENT, Xml};
use crate::error::{Error, Result};
use crate::wrapping::row::{Sheet, Visitor};
use rows::Rows;
use std::collections::{HashMap, HashSet};

const MANIFEST: &str = "meta-inf/manifest.xml";
const OTHER_DOCUMENT: &str = "an OpenDocument text";

pub fn read(package: &Package, visitor: &mut dyn Visitor) -> Result<()> {
    let mut is_encrypted = false;
    if package.has(MANIFEST) {
        package.read_xml(MANIFEST, |xml| {
            while xml.next_in(DOCUMENT)? {
                is_encrypted |= xml.name() == "encryption-data";
            }
            Ok(())
        })?;
    }
    if is_encrypted {
        return visitor.refuse(Error::foreign("an encrypted ods workbook", "Save it as xlsx, with the same password"));
    }
    package.read_xml("content.xml", |xml| read_content(xml, package.memory, visitor))
}

pub fn read_content(xml: &mut Xml, memory: &Memory, visitor: &mut dyn Visitor) -> Result<()> {
    let mut styles = Styles::default();
    while xml.next_in(DOCUMENT)? {
        match xml.name() {
            "style" | "number-style" => styles.read(xml, memory)?,
            "body" => {
                if !xml.next_in(xml.element())? || xml.name() != "spreadsheet" {
                    break;
                }
                read_sheets(xml, &styles, memory, visitor)?;
                return xml.finish();
            }
            _ => {}
        }
    }
    visitor.is_document(OTHER_DOCUMENT)
}

fn read_sheets(xml: &mut Xml, styles: &Styles, memory: &Memory, visitor: &mut dyn Visitor) -> Result<()> {
    let (spreadsheet, mut counts_from_1904) = (xml.element(), false);
    while xml.next_in(spreadsheet)? {
        match xml.name() {
            "null-date" => counts_from_1904 = xml.word("date-value")?.starts_with("1904"),
            // Links to other programs keep tables too, further down.
            "table" if xml.is_directly_in(spreadsheet) => {
                let (table, is_hidden) = (xml.element(), styles.hidden.contains(&xml.word("style-name")?));
                if visitor.wants_sheet(&Sheet { name: xml.word("name")?, is_hidden, counts_from_1904 })? {
                    let mut rows = Rows::new(xml, &styles.shapes, memory);
                    visitor.take_sheet(&mut stream_of(|cells| rows.put_next(cells)))?;
                }
                xml.close(table)?;
            }
            _ => {}
        }
    }
    Ok(())
}

/// A cell says itself whether it is a date or a time. So styles matter only where they hide a sheet or keep zeros.
#[derive(Default)]
struct Styles {
    hidden: HashSet<String>,
    /// Of number formats, and of the cells' styles that use them.
    shapes: HashMap<String, Shape>,
}

impl Styles {
    fn read(&mut self, xml: &mut Xml, memory: &Memory) -> Result<()> {
        let (style, name, is_format) = (xml.element(), xml.word("name")?, xml.name() == "number-style");
        let mut shape = self.shapes.get(&xml.word("data-style-name")?).copied();
        let (mut is_hidden, mut children) = (false, 0);
        while xml.next_in(style)? {
            children += 1;
            is_hidden |= xml.name() == "table-properties" && xml.word("display")? == "false";
            if is_format {
                let is_only_zeros = children == 1 && xml.name() == "number" && !xml.flag("grouping")?;
                let width = xml.number("min-integer-digits")?.and_then(|width| u8::try_from(width).ok());
                let has_fraction = xml.number("decimal-places")?.is_some_and(|places| places > 0);
                shape = width.filter(|&width| width > 1 && is_only_zeros && !has_fraction).map(Shape::Zeros);
            }
        }
        if is_hidden || shape.is_some() {
            memory.add_item(&[&name])?;
            self.hidden.extend(is_hidden.then(|| name.clone()));
            self.shapes.extend(shape.map(|shape| (name, shape)));
        }
        Ok(())
    }
}
