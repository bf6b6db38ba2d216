//! The parts of a workbook around its one sheet.

use super::zip::Zip;
use crate::format::styles;
use flate2::Compression;
use std::io::{self, Write};

const CONTENT_TYPES: &str = r#"<Types xmlns="http://schemas.openxmlformats.org/package/2006/content-types">
<Default Extension="rels" ContentType="application/vnd.openxmlformats-package.relationships+xml"/>
<Default Extension="xml" ContentType="application/xml"/>
<Override PartName="/xl/workbook.xml" ContentType="application/vnd.openxmlformats-officedocument.spreadsheetml.sheet.main+xml"/>
<Override PartName="/xl/styles.xml" ContentType="application/vnd.openxmlformats-officedocument.spreadsheetml.styles+xml"/>
<Override PartName="/xl/worksheets/sheet1.xml" ContentType="application/vnd.openxmlformats-officedocument.spreadsheetml.worksheet+xml"/>
</Types>"#;
const WORKBOOK: &str = r#"<workbook xmlns="http://schemas.openxmlformats.org/spreadsheetml/2006/main"
 xmlns:r="http://schemas.openxmlformats.org/officeDocument/2006/relationships">
<sheets><sheet name="Sheet1" sheetId="1" r:id="worksheet"/></sheets></workbook>"#;

/// Each has its kind for an id.
fn relationships(kinds_and_targets: &[(&str, &str)]) -> String {
    const KINDS: &str = "http://schemas.openxmlformats.org/officeDocument/2006/relationships";
    let one = |(kind, target): &(&str, &str)| {
        format!(r#"<Relationship Id="{kind}" Type="{KINDS}/{kind}" Target="{target}"/>"#)
    };
    let all: String = kinds_and_targets.iter().map(one).collect();
    format!(
        r#"<Relationships xmlns="http://schemas.openxmlformats.org/package/2006/relationships">{all}</Relationships>"#
    )
}

/// A zip that has all other parts, and takes the sheet's XML next.
pub fn around_sheet<W: Write>(level: Compression, out: W) -> io::Result<Zip<W>> {
    let of_workbook = relationships(&[("worksheet", "worksheets/sheet1.xml"), ("styles", "styles.xml")]);
    let mut zip = Zip::new("[Content_Types].xml", None, level, out)?;
    zip.write_all(CONTENT_TYPES.as_bytes())?;
    for (name, xml) in [
        ("_rels/.rels", relationships(&[("officeDocument", "xl/workbook.xml")])),
        ("xl/workbook.xml", WORKBOOK.into()),
        ("xl/_rels/workbook.xml.rels", of_workbook),
        ("xl/styles.xml", styles()),
    ] {
        zip = zip.next_member(name, level)?;
        zip.write_all(xml.as_bytes())?;
    }
    zip.next_member("xl/worksheets/sheet1.xml", level)
}
