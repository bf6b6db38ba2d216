//! The way through the package that xlsx and xlsb share.

use super::area::Area;
use super::book::{Book, no_sheets};
use super::failure::damaged;
use super::memory::Memory;
use super::package::{Package, resolve};
use crate::error::{Result, shown};
use crate::wrapping::row::Visitor;
use std::collections::{HashMap, HashSet};

type AreasOfName = fn(&Package, &str, &Contents, &str) -> Result<HashMap<String, Area>>;

/// The readers of one of Excel's two spellings of the same parts.
pub struct Parts {
    pub extension: &'static str,
    pub workbook: fn(&Package, &str, &mut Book) -> Result<Contents>,
    /// What a defined name or a table covers, by the name of its sheet. `None` if names cannot be read.
    pub areas: Option<AreasOfName>,
    pub styles: fn(&Package, &str, &mut Book) -> Result<()>,
    pub strings: fn(&Package, &str, &mut Book) -> Result<()>,
    pub sheet: fn(&Package, &str, &Book, &Contents, &mut dyn Visitor) -> Result<()>,
}

#[derive(Default)]
pub struct Contents {
    pub sheets: Vec<ListedSheet>,
    /// Its writer asks for all formulas to be computed on opening it.
    pub may_lack_results: bool,
}

pub struct ListedSheet {
    pub name: String,
    pub is_hidden: bool,
    pub relationship: String,
}

impl Contents {
    pub fn add(&mut self, sheet: ListedSheet, memory: &Memory) -> Result<()> {
        memory.add_item(&[&sheet.name, &sheet.relationship]).map(|()| self.sheets.push(sheet))
    }
}

pub fn read_sheets(package: &Package, main: &str, parts: &Parts, visitor: &mut dyn Visitor) -> Result<()> {
    let mut book = Book::new(package.memory);
    let contents = (parts.workbook)(package, main, &mut book)?;
    if contents.sheets.is_empty() {
        return Err(no_sheets());
    }
    let related = package.relationships(main)?;
    // Some writers name a part that they do not write, and some write one that they do not name.
    let optional = |kind: &str| {
        let usual = resolve(main, &format!("{kind}.{}", parts.extension));
        related.part_of_kind(kind).map(String::from).into_iter().chain([usual]).find(|part| package.has(part))
    };
    let named = visitor
        .range_name()
        .zip(parts.areas)
        .map(|(name, areas)| areas(package, main, &contents, &name))
        .transpose()?;
    let mut taken = HashSet::new();
    for sheet in &contents.sheets {
        match named.as_ref().map(|areas| areas.get(&sheet.name)) {
            Some(Some(area)) => visitor.name_covers(area.first, area.last),
            Some(None) => continue,
            None => {}
        }
        let relationship = related.with_id(&sheet.relationship);
        let has_no_cells =
            |kind: &str| ["chartsheet", "dialogsheet", "xlMacrosheet", "xlIntlMacrosheet"].contains(&kind);
        // A module of macros is listed without a part.
        if sheet.relationship.is_empty()
            || relationship.is_some_and(|found| has_no_cells(&found.kind))
            || !visitor.wants_sheet(&book.sheet(&sheet.name, sheet.is_hidden))?
        {
            continue;
        }
        if taken.is_empty() {
            optional("styles").map_or(Ok(()), |part| (parts.styles)(package, &part, &mut book))?;
            book.apply_formats();
            if let Some(part) = optional("sharedStrings") {
                package.memory.expecting(package.size(&part) / 8 * 9, || (parts.strings)(package, &part, &mut book))?;
            }
        }
        let part = &relationship.ok_or_else(|| damaged("the sheet has no part"))?.part;
        if !taken.insert(part) {
            return Err(damaged(format!("two sheets have the one part {}", shown(part))));
        }
        (parts.sheet)(package, part, &book, &contents, visitor)?;
    }
    Ok(())
}
