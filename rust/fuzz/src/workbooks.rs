//! A target for each reader of workbooks. No mutation would get past a zip's checksums, so an input is the parts
//! themselves, with `SEPARATOR` between them.

use crate::second_reader::{Difference, compare, sheets_of};
use std::io::{Cursor, Write};
use zip::write::{SimpleFileOptions, ZipWriter};

const SEPARATOR: &[u8] = b"\n--part--\n";
const MOST_OUTPUT: u64 = 256 << 10;

fn parts(mut data: &[u8]) -> impl Iterator<Item = &[u8]> {
    std::iter::repeat_with(move || {
        let end = data.windows(SEPARATOR.len()).position(|bytes| bytes == SEPARATOR).unwrap_or(data.len());
        let part = &data[..end];
        data = data.get(end + SEPARATOR.len()..).unwrap_or_default();
        part
    })
}

fn zipped<'a>(members: impl Iterator<Item = (String, &'a [u8])>) -> Vec<u8> {
    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    for (name, bytes) in members {
        let options = SimpleFileOptions::default().compression_method(zip::CompressionMethod::Stored);
        zip.start_file(name, options).expect("a new name");
        zip.write_all(bytes).expect("room in memory");
    }
    zip.finish().expect("room in memory").into_inner()
}

fn excel(extension: &str, data: &[u8]) -> Vec<u8> {
    let names = ["worksheets/sheet1.@", "sharedStrings.@", "styles.@", "workbook.@", "_rels/workbook.@.rels"];
    let members = names.iter().map(|name| format!("xl/{}", name.replace('@', extension))).zip(parts(data));
    let start = format!(
        r#"<Relationships><Relationship Id="r" Target="xl/workbook.{extension}" Type="{}"/></Relationships>"#,
        "http://schemas.openxmlformats.org/officeDocument/2006/relationships/officeDocument"
    );
    zipped(members.chain([("_rels/.rels".into(), start.as_bytes()), ("[Content_Types].xml".into(), &b"<Types/>"[..])]))
}

fn compound<'a>(streams: impl IntoIterator<Item = (&'a str, &'a [u8])>) -> Vec<u8> {
    let mut file =
        cfb::CompoundFile::create_with_version(cfb::Version::V3, Cursor::new(Vec::new())).expect("room in memory");
    for (name, bytes) in streams {
        file.create_stream(name).and_then(|mut stream| stream.write_all(bytes)).expect("room in memory");
    }
    file.into_inner().into_inner()
}

/// Where both readers take a cell for a number, it is the same one. What else a broken file means is anybody's guess.
fn agrees_with_calamine(file: &[u8]) {
    let Ok(ours) = sheets_of(file, None, MOST_OUTPUT) else { return };
    let is_of_numbers = |difference: &&Difference| difference.is_of_numbers;
    let differences = compare(file, &ours).unwrap_or_default();
    assert_eq!(differences.iter().find(is_of_numbers), None);
}

/// The twin takes no row with a comment at its start, so the second reading is `quick-xml`'s alone.
pub fn xlsx(data: &[u8]) {
    let file = excel("xml", data);
    agrees_with_calamine(&file);
    let Ok(text) = str::from_utf8(data) else { return };
    let is_plain = !["<![", "<!-", "<?p", "<!D"].iter().any(|start| text.contains(start));
    let for_parser = excel("xml", text.replace("</row>", "</row><!---->").replace("</si>", "</si><!---->").as_bytes());
    if let (true, Ok(twins), Ok(parsers)) =
        (is_plain, sheets_of(&file, None, MOST_OUTPUT), sheets_of(&for_parser, None, MOST_OUTPUT))
    {
        assert!(twins.iter().map(|sheet| &sheet.stream).eq(parsers.iter().map(|sheet| &sheet.stream)));
    }
}

pub fn xlsb(data: &[u8]) {
    agrees_with_calamine(&excel("bin", data));
}

pub fn xls(data: &[u8]) {
    agrees_with_calamine(&compound([("Workbook", data)]));
}

pub fn ods(data: &[u8]) {
    let members = [
        ("mimetype", &b"application/vnd.oasis.opendocument.spreadsheet"[..]),
        ("META-INF/manifest.xml", b"<manifest/>"),
        ("content.xml", data),
    ];
    agrees_with_calamine(&zipped(members.into_iter().map(|(name, bytes)| (name.into(), bytes))));
}

pub fn html(data: &[u8]) {
    drop(sheets_of(data, None, MOST_OUTPUT));
}

pub fn xml_2003(data: &[u8]) {
    drop(sheets_of(data, None, MOST_OUTPUT));
}

pub fn encrypted(data: &[u8]) {
    drop(sheets_of(&compound(["EncryptionInfo", "EncryptedPackage"].into_iter().zip(parts(data))), None, MOST_OUTPUT));
}
