//! Tests of the whole pipeline. They live inside the crate so that they get its tiny window.

mod checks;
mod containers;
mod decoders;
mod drift;
mod effects;
mod fast_path;
mod feeds;
mod finished_files;
mod fixed;
mod guards;
mod headers;
mod imports;
mod inference;
mod inference_bounds;
mod inference_random;
mod losses;
mod packed;
mod properties;
mod rejection;
mod reports;
mod round_trip;
mod sheets;
mod splits;
mod values;
mod workbooks;
mod workbooks_binary;
mod workbooks_markup;

use crate::error::Result;
use crate::host::{Charsets, HostCharset, Transcoder};
use crate::scan::{Counts, Part, Query, TaskReader};
use crate::schema::parse_columns;
use crate::table::{Definition, Table};
use crate::wrapping::{Extent, FileMembers, Members};
use fastrand::Rng;
use std::io::{Cursor, Write};
use std::sync::Arc;

type Properties<'a> = &'a [(&'a str, &'a str)];

/// Like EBCDIC in what matters: no ASCII byte means itself. The JVM's own tables are tested on Hive.
fn ebcdic() -> Vec<char> {
    (0..=u8::MAX).map(|byte| char::from(byte ^ 0x55)).collect()
}

/// Stands in for the JVM, with two single-byte charsets.
struct Latin1;

impl Charsets for Latin1 {
    fn find(&self, name: &str) -> Result<Option<HostCharset>> {
        Ok(match name {
            "latin1" => {
                Some(HostCharset { canonical_name: "ISO-8859-1".into(), table: Some(('\0'..='\u{ff}').collect()) })
            }
            "windows-1252" => self.find("latin1")?,
            "ebcdic" => Some(HostCharset { canonical_name: "IBM037".into(), table: Some(ebcdic()) }),
            _ => None,
        })
    }

    fn calendar_names(&self, _: &str) -> Result<Vec<Vec<String>>> {
        let german = "Jan Feb Mrz Apr Mai Jun Jul Aug Sep Okt Nov Dez Mo Di Mi Do Fr Sa So";
        Ok(german.split(' ').map(|name| vec![name.into()]).collect())
    }

    fn transcoder(&self, name: &str) -> Result<Box<dyn Transcoder>> {
        panic!("{name} needs a JVM")
    }
}

fn pick<T: Copy>(random: &mut Rng, choices: &[T]) -> T {
    choices[random.usize(..choices.len())]
}

fn definition(columns: &str, properties: Properties) -> Result<Definition> {
    let pairs = properties.iter().map(|&(key, value)| (key.to_owned(), value.to_owned()));
    let (site, own) = pairs.partition(|(key, _)| key.starts_with("decant.ceiling."));
    Ok(Definition { site, ..Definition::new(parse_columns(columns)?, own, Arc::new(Latin1)) })
}

fn table(columns: &str, properties: Properties) -> Result<Table> {
    Table::new(&definition(columns, properties)?)
}

fn open(table: &Table, data: &[u8], part: Part, is_selected: fn(usize) -> bool) -> Result<TaskReader> {
    TaskReader::open(Query::new(table.clone(), is_selected), Box::new(Cursor::new(data.to_vec())), "data", part)
}

fn members(table: &Table, data: &[u8]) -> Result<FileMembers> {
    FileMembers::open(Box::new(Cursor::new(data.to_vec())), "data", &Extent::Whole, &table.unwrapping)
}

/// A row's values joined by `|`, with `~` for NULL.
fn spelt(values: Vec<Option<Vec<u8>>>) -> String {
    let values: Vec<_> = values.into_iter().map(|value| value.unwrap_or(b"~".into())).collect();
    String::from_utf8_lossy(&values.join(&b'|')).into()
}

fn read_part(table: &Table, data: &[u8], part: Part) -> Result<(Vec<String>, Counts)> {
    let mut reader = open(table, data, part, |_| true)?;
    let query = reader.query.clone();
    let mut rows = Vec::new();
    while let Some(view) = reader.next_batch()? {
        rows.extend((0..view.rows).map(|row| spelt(query.printed_row(&view, row))));
    }
    Ok((rows, reader.counts()))
}

/// As `SELECT count(*)` reads.
fn count(table: &Table, data: &[u8]) -> Result<Counts> {
    let mut reader = open(table, data, Part::default(), |_| false)?;
    while reader.next_batch()?.is_some() {}
    Ok(reader.counts())
}

/// The rows, the bad rows and the members of all the parts together.
fn read_parts(table: &Table, data: &[u8], parts: impl IntoIterator<Item = Part>) -> Result<(Vec<String>, u64, u64)> {
    let mut rows = Vec::new();
    let mut counts = Counts::default();
    for part in parts {
        let (more, more_counts) = read_part(table, data, Part::from_bytes(&part.to_bytes())?)?;
        rows.extend(more);
        counts = counts + more_counts;
    }
    Ok((rows, counts.bad_rows, counts.members))
}

fn planned(table: &Table, data: &[u8], split_size: u64) -> Vec<Part> {
    let splits = crate::scan::plan(Box::new(Cursor::new(data.to_vec())), "data", table, split_size).unwrap();
    splits.into_iter().map(|split| split.part).collect()
}

fn text_parts(size: u64, cut: u64) -> [Part; 2] {
    [0..cut, cut..u64::MAX].map(|cut| Extent::Text { member: None, stored: 0..size, cut }.into())
}

fn shares(cut: u64) -> [Part; 2] {
    [0..cut, cut..u64::MAX].map(|share| Part { share: Some(share), ..Part::default() })
}

fn read(columns: &str, properties: Properties, data: impl AsRef<[u8]>) -> Result<Vec<String>> {
    Ok(read_part(&table(columns, properties)?, data.as_ref(), Part::default())?.0)
}

#[track_caller]
fn assert_rows(outcome: Result<Vec<String>>, expected: &[&str]) {
    assert_eq!(outcome.unwrap(), expected);
}

#[track_caller]
fn assert_fails<T>(outcome: Result<T>, words: &[&str]) {
    let message = outcome.err().expect("an error").to_string();
    assert!(words.iter().all(|word| message.contains(word)), "{message:?} lacks one of {words:?}");
}

fn gzip(data: &[u8]) -> Vec<u8> {
    let mut encoder = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    encoder.write_all(data).unwrap();
    encoder.finish().unwrap()
}

/// Each flush ends a block, at whatever bit it falls.
fn bzip2(data: &[u8], block: usize) -> Vec<u8> {
    let mut encoder = bzip2::write::BzEncoder::new(Vec::new(), bzip2::Compression::fast());
    data.chunks(block).for_each(|chunk| encoder.write_all(chunk).and_then(|()| encoder.flush()).unwrap());
    encoder.finish().unwrap()
}

fn zip(members: &[(&str, &[u8])]) -> Vec<u8> {
    let mut archive = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, data) in members {
        archive.start_file(name, zip::write::SimpleFileOptions::default()).unwrap();
        archive.write_all(data).unwrap();
    }
    archive.finish().unwrap().into_inner()
}

fn tar(members: &[(&str, &[u8])]) -> Vec<u8> {
    let mut archive = tar::Builder::new(Vec::new());
    for (name, data) in members {
        let mut header = tar::Header::new_gnu();
        header.set_size(data.len() as u64);
        archive.append_data(&mut header, name, *data).unwrap();
    }
    archive.into_inner().unwrap()
}
