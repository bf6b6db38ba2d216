//! OpenDocument spreadsheets.
//!
//! `calamine` holds all of one in memory, and multiplies out each repeat first, so that a few bytes can claim any
//! amount. The format is one XML file that lists its cells in order, so we stream it.

use super::cells::{Cells, NO_RESULT, Value, damaged, encrypted, stream_of};
use crate::error::Result;
use crate::wrapping::input::ReadSeek;
use crate::wrapping::row::{Sheet, Visitor};
use quick_xml::XmlVersion;
use quick_xml::escape::resolve_predefined_entity;
use quick_xml::events::{BytesStart, Event};
use std::collections::HashSet;
use std::io::{BufRead, BufReader, Read};

/// A few bytes can claim any number of spaces.
const LONGEST_TEXT: usize = 4 << 20;
const MOST_HIDDEN_STYLES: usize = 10_000;
const LONGEST_MANIFEST: u64 = 1 << 20;

pub fn read(file: &mut dyn ReadSeek, visitor: &mut dyn Visitor) -> Result<()> {
    let mut archive = zip::ZipArchive::new(file).map_err(damaged)?;
    let mut manifest = Vec::new();
    if let Ok(part) = archive.by_name("META-INF/manifest.xml") {
        part.take(LONGEST_MANIFEST).read_to_end(&mut manifest)?;
    }
    if memchr::memmem::find(&manifest, b"encryption-data").is_some() {
        return visitor.refuse(encrypted());
    }
    let mut reader = quick_xml::Reader::from_reader(BufReader::new(archive.by_name("content.xml").map_err(damaged)?));
    reader.config_mut().expand_empty_elements = true;
    reader.config_mut().check_end_names = false;
    let mut xml = Xml { reader, buffer: Vec::new() };
    let mut hidden_styles = HashSet::new();
    let mut style = None;
    let mut has_sheets = false;
    loop {
        let tag = match xml.next()? {
            Event::Start(tag) => tag,
            Event::Eof if has_sheets => return Ok(()),
            Event::Eof => return visitor.is_document("an OpenDocument text"),
            _ => continue,
        };
        match tag.local_name().as_ref() {
            "text" if !has_sheets && tag.name().as_ref() == "office:text" => {
                return visitor.is_document("an OpenDocument text");
            }
            "style" => style = attribute(&tag, "name")?,
            "table-properties"
                if attribute(&tag, "display")?.as_deref() == Some("false")
                    && hidden_styles.len() < MOST_HIDDEN_STYLES =>
            {
                hidden_styles.extend(style.take());
            }
            "table" => {
                has_sheets = true;
                let is_hidden = attribute(&tag, "style-name")?.is_some_and(|style| hidden_styles.contains(&style));
                let sheet = Sheet { name: attribute(&tag, "name")?.unwrap_or_default(), is_hidden };
                if visitor.wants_sheet(&sheet)? {
                    let mut rows = Rows { xml: &mut xml, cells: Vec::new(), row: 0, repeats_left: 0, next: (0, 0) };
                    visitor.take_sheet(&mut stream_of(|cells_out| rows.put_next(cells_out)))?;
                }
            }
            _ => {}
        }
    }
}

fn attribute(tag: &BytesStart, name: &str) -> Result<Option<String>> {
    let found =
        tag.attributes().with_checks(false).flatten().find(|attribute| attribute.key.local_name().as_ref() == name);
    found
        .map(|attribute| Ok(attribute.normalized_value(XmlVersion::Implicit1_0).map_err(damaged)?.into_owned()))
        .transpose()
}

fn count(tag: &BytesStart, name: &str) -> Result<u32> {
    attribute(tag, name)?.map_or(Ok(1), |count| count.parse().map_err(damaged))
}

struct Xml<R> {
    reader: quick_xml::Reader<R>,
    buffer: Vec<u8>,
}

impl<R: BufRead> Xml<R> {
    fn next(&mut self) -> Result<Event<'_>> {
        self.buffer.clear();
        self.reader.read_event_into(&mut self.buffer).map_err(damaged)
    }

    /// Reads to the end of the cell that has just started, and gives its paragraphs as cells_out.
    fn text_of_cell(&mut self) -> Result<Option<String>> {
        let mut text: Option<String> = None;
        let mut depth = 0;
        // Comments and drawings have paragraphs too, but not as the cell's own children.
        let mut is_in_paragraph = false;
        loop {
            let event = self.next()?;
            depth += i64::from(matches!(event, Event::Start(_))) - i64::from(matches!(event, Event::End(_)));
            let more = match &event {
                Event::End(_) if depth < 0 => return Ok(text),
                Event::Eof => return Err(damaged("it ends inside a cell")),
                Event::Start(tag) if depth == 1 => {
                    is_in_paragraph = tag.local_name().as_ref() == "p";
                    if text.is_some() { "\n".into() } else { String::new() }
                }
                Event::Start(tag) => match tag.local_name().as_ref() {
                    "s" => " ".repeat((count(tag, "c")? as usize).min(LONGEST_TEXT + 1)),
                    "tab" => "\t".into(),
                    "line-break" => "\n".into(),
                    _ => continue,
                },
                Event::Text(part) if depth > 0 => part.xml10_content().into_owned(),
                Event::CData(part) => part.xml10_content().into_owned(),
                Event::GeneralRef(name) => match name.resolve_char_ref().map_err(damaged)? {
                    Some(character) => character.into(),
                    None => resolve_predefined_entity(&name.xml10_content())
                        .ok_or_else(|| damaged("it has an entity of its own"))?
                        .into(),
                },
                _ => continue,
            };
            if is_in_paragraph {
                text.get_or_insert_default().push_str(&more);
            }
            if text.as_ref().is_some_and(|text| text.len() > LONGEST_TEXT) {
                return Err(damaged("a cell's text is too long"));
            }
        }
    }
}

/// Equal cells side by side.
struct Run {
    column: u32,
    count: u32,
    kind: String,
    text: String,
}

impl Run {
    /// `None` if they are empty.
    fn read(tag: &BytesStart, column: u32, xml: &mut Xml<impl BufRead>) -> Result<Option<Self>> {
        // LibreOffice tells an error by a second type, of its own.
        let is_error = tag.attributes_raw().contains("value-type=\"error\"");
        let kind = if is_error { Some("error".into()) } else { attribute(tag, "value-type")? };
        let stored = match kind.as_deref() {
            Some(kind @ ("date" | "time" | "boolean" | "string")) => attribute(tag, &format!("{kind}-value"))?,
            Some("error") => None,
            _ => attribute(tag, "value")?,
        };
        let (kind, text) = match (kind, stored.or(xml.text_of_cell()?)) {
            (kind, Some(text)) => (kind.unwrap_or_else(|| "string".into()), text),
            (None, None) if attribute(tag, "formula")?.is_some() => ("formula".into(), String::new()),
            (_, None) => return Ok(None),
        };
        Ok(Some(Self { column, count: count(tag, "number-columns-repeated")?, kind, text }))
    }

    fn value(&self) -> Option<Value<'_>> {
        Some(match &*self.kind {
            "string" => Value::Text(&self.text),
            "error" => Value::Error(&self.text),
            "formula" => NO_RESULT,
            "boolean" => Value::Boolean(self.text.parse().ok()?),
            "date" => Value::Iso(&self.text),
            "time" => Value::Duration { days: days_of(&self.text)? },
            _ => Value::Number(self.text.parse().ok()?),
        })
    }
}

/// `PT10H10M10.5S`
fn days_of(duration: &str) -> Option<f64> {
    let (hours, rest) = duration.trim_start_matches('-').strip_prefix("PT")?.split_once('H')?;
    let (minutes, seconds) = rest.strip_suffix('S')?.split_once('M')?;
    let seconds =
        (hours.parse::<f64>().ok()? * 60.0 + minutes.parse::<f64>().ok()?) * 60.0 + seconds.parse::<f64>().ok()?;
    Some(seconds / 86_400.0 * if duration.starts_with('-') { -1.0 } else { 1.0 })
}

struct Rows<'x, R> {
    xml: &'x mut Xml<R>,
    /// Those of the current row that are not empty.
    cells: Vec<Run>,
    row: u32,
    /// How often the current row is yet to be put, this time included.
    repeats_left: u32,
    /// Which of its cells come next, and how many of them have been put.
    next: (usize, u32),
}

impl<R: BufRead> Rows<'_, R> {
    /// One cell at a time, since a row can repeat a long text very often.
    fn put_next(&mut self, cells_out: &mut Cells) -> Result<bool> {
        if self.repeats_left == 0 {
            return self.read_row();
        }
        let (number, put) = self.next;
        match self.cells.get(number) {
            Some(cells) if put < cells.count => {
                cells_out.put(
                    (self.row, cells.column.saturating_add(put)),
                    cells.value().ok_or_else(|| damaged("a cell's value is not of its type"))?,
                )?;
                self.next = (number, put + 1);
            }
            Some(_) => self.next = (number + 1, 0),
            None => {
                let passed = if self.cells.is_empty() { self.repeats_left } else { 1 };
                self.row = self.row.saturating_add(passed);
                self.repeats_left -= passed;
                self.next = (0, 0);
            }
        }
        Ok(true)
    }

    /// False at the sheet's end.
    fn read_row(&mut self) -> Result<bool> {
        let mut column = 0u32;
        let mut held = 0;
        self.cells.clear();
        loop {
            match self.xml.next()? {
                Event::Start(tag) if tag.local_name().as_ref() == "table-row" => {
                    self.repeats_left = count(&tag, "number-rows-repeated")?
                }
                Event::Start(tag) if tag.local_name().as_ref().ends_with("table-cell") => {
                    let tag = tag.into_owned();
                    let cells = Run::read(&tag, column, self.xml)?;
                    // A merged range has its value in its first cell, whatever the others still hold.
                    let cells = cells.filter(|cells| cells.count > 0 && tag.local_name().as_ref() == "table-cell");
                    held += cells.as_ref().map_or(0, |cells| size_of::<Run>() + cells.text.len());
                    self.cells.extend(cells);
                    column = column.saturating_add(count(&tag, "number-columns-repeated")?);
                }
                Event::End(tag) if tag.local_name().as_ref() == "table-row" => return Ok(true),
                Event::End(tag) if tag.local_name().as_ref() == "table" => return Ok(false),
                Event::Eof => return Err(damaged("it ends inside a sheet")),
                _ => {}
            }
            if held > 4 * LONGEST_TEXT {
                return Err(damaged("a row is too long"));
            }
        }
    }
}
