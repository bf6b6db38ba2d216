//! Recognises the workbooks that are text. Senders name them `.xls`, since Excel opens them.

use super::compound::SOLID;
use super::failure::SAVE_AS_XLSX;
use super::memory::Memory;
use super::xml::{Xml, encoding_of};
use super::{html, ods, xml_2003};
use crate::error::Result;
use crate::wrapping::input::{HEAD, ReadSeek};
use crate::wrapping::row::{Action, Allowance, Archive, Bid, Visitor, Wrapping};
use std::ops::Range;

pub const MARKUP: &[Wrapping] = &[
    workbook("XML workbook", is_xml_2003, Archive { read: xml_2003::read, ..SOLID }),
    workbook("flat ods", is_flat_ods, Archive { read: read_flat_ods, ..SOLID }),
    workbook("HTML", is_html, Archive { read: read_html, stream: Some(html::read), ..SOLID }),
    Wrapping {
        name: "a web archive (MHTML)",
        suffixes: &[],
        bid: Bid::Markup(is_mhtml),
        action: Action::Refusal(Some(SAVE_AS_XLSX)),
    },
];

const fn workbook(name: &'static str, starts: fn(&[u8], &str) -> bool, archive: Archive) -> Wrapping {
    Wrapping { name, suffixes: &[], bid: Bid::Markup(starts), action: Action::Archive(archive) }
}

fn read_flat_ods(
    file: &mut dyn ReadSeek,
    _: Range<u64>,
    allowance: &Allowance,
    visitor: &mut dyn Visitor,
) -> Result<()> {
    let memory = Memory::new(allowance);
    file.rewind()?;
    if visitor.wants_workbook()? { ods::read_content(&mut Xml::new(file, &memory)?, &memory, visitor) } else { Ok(()) }
}

fn read_html(file: &mut dyn ReadSeek, _: Range<u64>, allowance: &Allowance, visitor: &mut dyn Visitor) -> Result<()> {
    file.rewind()?;
    html::read(file, allowance, visitor)
}

/// The head in lower case, from the first tag that is no declaration and no comment. `None` unless it starts with one.
fn from_first_tag(head: &[u8]) -> Option<String> {
    let is_filler = |byte: &&u8| byte.is_ascii_whitespace() || matches!(byte, 0 | 0xef | 0xbb | 0xbf | 0xfe | 0xff);
    head.iter().find(|byte| !is_filler(byte)).filter(|&&byte| byte == b'<')?;
    let text = encoding_of(head).decode(head).0.to_ascii_lowercase();
    let mut rest = text.trim_start();
    while let Some((_, end)) = [("<?", "?>"), ("<!--", "-->")].into_iter().find(|(start, _)| rest.starts_with(start)) {
        rest = rest.split_once(end)?.1.trim_start();
    }
    Some(rest.into())
}

fn root_has(head: &[u8], fits: impl Fn(&str) -> bool) -> bool {
    from_first_tag(head).is_some_and(|text| fits(text.split('>').next().unwrap_or_default()))
}

fn is_xml_2003(head: &[u8], _: &str) -> bool {
    root_has(head, |tag| {
        let name = tag.split_whitespace().next().unwrap_or_default();
        name.ends_with("workbook") && tag.contains("urn:schemas-microsoft-com:office:spreadsheet")
    })
}

fn is_flat_ods(head: &[u8], _: &str) -> bool {
    root_has(head, |tag| tag.starts_with("<office:document") && tag.contains("opendocument.spreadsheet"))
}

/// Look-alike: a CSV whose first column holds pieces of HTML.
fn is_html(head: &[u8], name: &str) -> bool {
    let Some(text) = from_first_tag(head) else { return false };
    let root = text.get(1..).unwrap_or_default().split([' ', '>', '\t', '\r', '\n', '/']).next().unwrap_or_default();
    let has_table = text.contains("<table");
    if root == "html" || text.starts_with("<!doctype html") {
        return has_table || head.len() >= HEAD;
    }
    let (line, below) = text.split_once(['\r', '\n']).unwrap_or((&text, ""));
    let is_named_so = [".xls", ".xlsx", ".htm", ".html"].iter().any(|suffix| name.ends_with(suffix));
    let is_all_markup = line.trim_end().ends_with('>') || line.len() == text.len() && head.len() >= HEAD;
    let is_one_of_many = line.contains(&format!("</{root}>")) && !below.trim().is_empty() && root != "style";
    let opens_a_page = ["table", "head", "body", "meta", "style", "title", "div"].contains(&root);
    has_table && (is_named_so || opens_a_page && is_all_markup && !is_one_of_many)
}

fn is_mhtml(head: &[u8], _: &str) -> bool {
    let start = &head[..head.len().min(2048)];
    start.trim_ascii_start().starts_with(b"MIME-Version:")
        && memchr::memmem::find(start, b"multipart/related").is_some()
}
