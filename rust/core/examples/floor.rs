//! For the benchmark: times the core without a JVM.
//!
//! `floor FILE CHARSET [COLUMNS [OPTION...]]` or `floor FILE --calamine`. An option is a property as `key=value`,
//! `--split=BYTES`, or `--write` to write the rows again. Without columns it only unwraps and decodes.
//! It prints the best of three runs, the rows and its peak memory.

use calamine::Reader as _;
use decant_core::error::{Error, Result};
use decant_core::export::Writer;
use decant_core::host::{Charsets, HostCharset, Source, Transcoder};
use decant_core::record::{Buffers, Window};
use decant_core::scan::{Part, Query, Reader, plan};
use decant_core::schema::parse_columns;
use decant_core::table::{Definition, Table};
use decant_core::wrapping::{Extent, FileMembers, Members};
use std::fs::File;
use std::os::unix::fs::FileExt;
use std::sync::Arc;
use std::time::Instant;

struct LocalFile(File);

impl Source for LocalFile {
    fn size(&self) -> u64 {
        self.0.metadata().map_or(0, |metadata| metadata.len())
    }

    fn read_at(&mut self, offset: u64, buffer: &mut [u8]) -> Result<()> {
        Ok(self.0.read_exact_at(buffer, offset)?)
    }
}

struct Windows1252;

impl Charsets for Windows1252 {
    fn find(&self, name: &str) -> Result<Option<HostCharset>> {
        let table = encoding_rs::WINDOWS_1252.decode(&Vec::from_iter(0..=255)).0.chars().collect();
        Ok((name == "windows-1252").then(|| HostCharset { canonical_name: name.into(), table: Some(table) }))
    }

    fn transcoder(&self, name: &str) -> Result<Box<dyn Transcoder>> {
        Err(Error::host(format!("{name} needs a JVM")))
    }
}

fn open(path: &str) -> Result<Box<dyn Source>> {
    Ok(Box::new(LocalFile(File::open(path)?)))
}

fn run(path: &str, charset: &str, arguments: &[String]) -> Result<u64> {
    let pairs = arguments.iter().filter_map(|option| option.split_once('=')).filter(|(key, _)| *key != "--split");
    let properties = pairs.chain([("serialization.encoding", charset)]).map(|(key, value)| (key.into(), value.into()));
    let columns = parse_columns(arguments.first().map_or("v STRING", String::as_str))?;
    let table = Table::new(&Definition::new(columns, properties.collect(), Arc::new(Windows1252)))?;
    if arguments.is_empty() { decode(path, &table) } else { read_rows(path, table, arguments) }
}

fn read_rows(path: &str, table: Table, options: &[String]) -> Result<u64> {
    let parts = match options.iter().find_map(|option| option.strip_prefix("--split=")?.parse().ok()) {
        Some(size) => plan(open(path)?, path, &table, size)?.into_iter().map(|split| split.part).collect(),
        None => vec![Part::default()],
    };
    let writes = options.iter().any(|option| option == "--write");
    let mut writer = writes.then(|| Writer::new(table.clone(), "part")).transpose()?;
    let query = Query::new(table, |_| true);
    let mut rows = 0;
    for part in parts {
        let mut reader = Reader::open(query.clone(), open(path)?, path, part)?;
        while let Some(view) = reader.next_batch()? {
            if let Some(writer) = &mut writer {
                writer.write(&view)?;
            }
        }
        rows += reader.counts().rows;
    }
    Ok(rows)
}

fn decode(path: &str, table: &Table) -> Result<u64> {
    let mut members = FileMembers::open(open(path)?, path, &Extent::Whole, &table.unwrapping)?;
    while members.next_member()?.is_some() {
        let mut window = Window::of_text(&mut members, &table.options, None, Buffers::default())?;
        while !window.excerpt().reaches_end {
            window.consume(window.text().len());
            window.fill(&mut members)?;
        }
    }
    Ok(0)
}

/// What a workbook costs without Decant.
fn run_calamine(path: &str) -> std::result::Result<u64, calamine::XlsxError> {
    let mut book: calamine::Xlsx<_> = calamine::open_workbook(path)?;
    let name = book.sheet_names().remove(0);
    let (mut cells, mut rows) = (book.worksheet_cells_reader(&name)?, 0);
    while let Some(cell) = cells.next_cell()? {
        rows = cell.get_position().0 + 1;
    }
    Ok(rows.into())
}

fn main() -> Result<()> {
    let arguments: Vec<_> = std::env::args().collect();
    let (mut best, mut rows) = (f64::MAX, 0);
    for _ in 0..3 {
        let start = Instant::now();
        rows = match &*arguments[2] {
            "--calamine" => run_calamine(&arguments[1]).map_err(|error| Error::host(error.to_string()))?,
            charset => run(&arguments[1], charset, &arguments[3..])?,
        };
        best = best.min(start.elapsed().as_secs_f64());
    }
    let status = std::fs::read_to_string("/proc/self/status").unwrap_or_default();
    let peak_kib =
        status.lines().find_map(|line| line.strip_prefix("VmHWM:")?.split_whitespace().next()).unwrap_or("0");
    println!("{best} {rows} {peak_kib}");
    Ok(())
}
