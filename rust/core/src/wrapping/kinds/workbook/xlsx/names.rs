//! What an xlsx's defined names and tables cover.

use crate::error::{Error, Result, shown};
use crate::wrapping::kinds::workbook::area::Area;
use crate::wrapping::kinds::workbook::package::Package;
use crate::wrapping::kinds::workbook::parts::Contents;
use crate::wrapping::kinds::workbook::xml::DOCUMENT;
use std::collections::HashMap;

/// By the names of the sheets. Each sheet can have its own range of this name.
pub fn areas(package: &Package, main: &str, contents: &Contents, name: &str) -> Result<HashMap<String, Area>> {
    let is_meant = |own: String| own.to_lowercase() == name.to_lowercase();
    let refusal = |why: &str| {
        Error::data(format!("{} {why}. Check decant.range, or give it as cells, such as B4:H203", shown(name)))
    };
    let mut areas = HashMap::new();
    package.read_xml(main, |xml| {
        while xml.next_in(DOCUMENT)? {
            if xml.name() == "definedName" && is_meant(xml.word("name")?) {
                let mut formula = String::new();
                xml.read_text(&mut formula)?;
                let found =
                    rectangle(&formula).filter(|(sheet, _)| contents.sheets.iter().any(|listed| listed.name == *sheet));
                package.memory.count_work(contents.sheets.len())?;
                areas.extend([found.ok_or_else(|| refusal("is not one rectangle of cells in this workbook"))?]);
            }
        }
        Ok(())
    })?;
    let related = package.relationships(main)?;
    for sheet in &contents.sheets {
        let Some(part) = related.with_id(&sheet.relationship).map(|found| &found.part) else { continue };
        for table in package.relationships(part)?.parts_of_kind("table") {
            package.read_xml(table, |xml| {
                if xml.next_in(DOCUMENT)? && is_meant(xml.word("displayName")?) {
                    let mut area = Area::parse(&xml.word("ref")?).ok_or_else(|| refusal("covers no cells"))?;
                    area.last.0 = area.last.0.saturating_sub(xml.number("totalsRowCount")?.unwrap_or(0));
                    areas.insert(sheet.name.clone(), area);
                }
                Ok(())
            })?;
        }
    }
    if areas.is_empty() { Err(refusal("is no defined name and no table in this workbook")) } else { Ok(areas) }
}

/// `'Q1 ''24'!$B$4:$H$203`
fn rectangle(formula: &str) -> Option<(String, Area)> {
    let (sheet, cells) = formula.trim().rsplit_once('!')?;
    let unquoted =
        sheet.strip_prefix('\'').and_then(|sheet| sheet.strip_suffix('\'')).map(|sheet| sheet.replace("''", "'"));
    let area = Area::parse(cells).or_else(|| Area::parse(&format!("{cells}:{cells}")))?;
    Some((unquoted.unwrap_or_else(|| sheet.into()), area))
}
