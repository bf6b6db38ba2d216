//! What must hold for any bytes at all: one function for each fuzz target. A panic is a finding.
//!
//! An input's leading bytes, where a target takes some, choose the table. The rest is the file.

mod decoders;
mod host;
mod rows;
pub mod second_reader;
pub mod workbooks;

pub use decoders::decoders;

use decant_core::error::ErrorKind;
use decant_core::property::Recipient;
use decant_core::scan::Part;
use decant_core::schema::Role;
use decant_core::table::Table;
use rows::{copy, count, plan, read, table};
use std::sync::Arc;

const SMALL_MEMORY: (&str, &str) = ("decant.max.memory.bytes", "16777216");

/// However a file is wrapped, its splits give what the whole gives.
pub fn sniffing(file: &[u8]) {
    let properties = [("decant.dialect", "hive"), SMALL_MEMORY];
    let table = table("line STRING, decant_member STRING", &properties).expect("a valid table");
    assert_adds_up(&table, file, file.len() as u64 / 3);
}

fn assert_adds_up(table: &Table, file: &[u8], split_size: u64) {
    let parts = plan(table, file, split_size).and_then(|parts| read(table, file, parts));
    match (read(table, file, [Part::default()]), parts) {
        (Ok(whole), Ok(parts)) => assert_eq!(parts, whole),
        (Err(_), Err(_)) => {}
        // Our own impatience with a bomb.
        (Err(error), _) | (_, Err(error)) if error.kind == ErrorKind::Host => {}
        // All of a text can clear its charset of a suspicion that one split cannot.
        (Ok(_), Err(error)) if error.to_string().contains("decant.charset.check") => {}
        (whole, parts) => panic!("the whole gives {whole:?}, the splits {parts:?}"),
    }
}

/// Each byte picks one value of one property, or leaves the property out.
const SYNTAXES: [(&str, &[&str]); 18] = [
    ("decant.dialect", &["csv", "excel", "hive", "ssis", "bcp", "sqlcmd", "postgres", "mysql"]),
    ("field.delim", &[",", ";", "\t", "||", ",;", "§"]),
    ("line.delim", &["\r\n", "#", "##", ";\n"]),
    ("quoteChar", &["", "'", "«"]),
    ("escapeChar", &["\\"]),
    ("serialization.encoding", &["latin1", "UTF-16LE", "UTF-32BE", "Shift_JIS", "GB18030"]),
    ("skip.header.line.count", &["1", "2"]),
    ("skip.footer.line.count", &["1", "2"]),
    ("decant.header", &["position"]),
    ("decant.on.error", &["skip", "keep"]),
    ("decant.ragged", &["true"]),
    ("decant.empty.rows", &["keep"]),
    ("decant.max.record.bytes", &["40"]),
    ("decant.comment", &["#", "1"]),
    ("decant.delim.runs", &["true"]),
    ("decant.inner.quotes", &["bare"]),
    ("decant.format", &["fixed"]),
    ("decant.fields", &["1,3", "2-3,1-9"]),
];

const VALUES: [(&str, &[&str]); 7] = [
    ("decant.dialect", &["excel", "hive", "ssis", "bcp", "polybase", "postgres", "mysql", "adf"]),
    ("decant.decimal.mark", &[","]),
    ("decant.group.mark", &[".", ",", " ", "'"]),
    ("decant.date.format", &["dd.MM.yyyy", "M/d/yy h:mm a", "yyyyMMddHHmmssSSS", "EEE, d MMM yyyy HH:mm:ss Z"]),
    ("escapeChar", &["\\"]),
    ("serialization.null.format", &["", "0", "NULL"]),
    ("decant.trim", &["true"]),
];

const TYPES: [&str; 18] = [
    "BOOLEAN",
    "TINYINT",
    "INT",
    "BIGINT",
    "FLOAT",
    "DOUBLE",
    "DECIMAL(9,2)",
    "DECIMAL(18,18)",
    "DECIMAL(38,10)",
    "DATE",
    "TIMESTAMP",
    "STRING",
    "VARCHAR(3)",
    "CHAR(3)",
    "BINARY",
    "ARRAY<STRUCT<a:INT,b:STRING>>",
    "MAP<STRING,ARRAY<DATE>>",
    "UNIONTYPE<INT,STRING>",
];

fn chosen<'a>(columns: &str, choices: &[(&str, &[&str])], data: &'a [u8]) -> Option<(Table, &'a [u8])> {
    let (picks, file) = data.split_at_checked(choices.len())?;
    let pick = |((key, values), pick): (&(_, &[_]), &u8)| {
        usize::from(*pick).checked_sub(1).and_then(|pick| values.get(pick % 8)).map(|&value| (*key, value))
    };
    let properties: Vec<_> = choices.iter().zip(picks).filter_map(pick).chain([SMALL_MEMORY]).collect();
    Some((table(columns, &properties).ok()?, file))
}

/// `count(*)` agrees with `SELECT *`, also in failing, and every string is valid text.
pub fn records(data: &[u8]) {
    let columns = "id INT, v STRING, decant_error STRING, decant_raw STRING";
    let Some((table, file)) = chosen(columns, &SYNTAXES, data) else { return };
    let rows = match (read(&table, file, [Part::default()]), count(&table, file)) {
        (Ok(rows), Ok(count)) if count == rows.len() as u64 => rows,
        (Err(_), Err(_)) => return,
        (Err(error), _) | (_, Err(error)) if error.kind == ErrorKind::Host => return,
        (rows, count) => panic!("the rows are {rows:?}, their count {count:?}"),
    };
    let is_text = |value: &Vec<u8>| std::str::from_utf8(value).is_ok();
    assert!(takes_any_bytes(&table) || rows.iter().flatten().flatten().all(is_text));
}

/// The splits of a text add up to the whole, and fail exactly if it does.
pub fn seams(data: &[u8]) {
    let Some((&size, data)) = data.split_first() else { return };
    let Some((table, file)) = chosen("id INT, v STRING, decant_raw STRING", &SYNTAXES, data) else { return };
    assert_adds_up(&table, file, u64::from(size).max(file.len() as u64 / 12));
}

/// A value that is read can be written and read again, unless the write is refused.
pub fn values(data: &[u8]) {
    let Some((&kind, data)) = data.split_first() else { return };
    let columns = format!("v {}", TYPES[usize::from(kind) % TYPES.len()]);
    if let Some((table, file)) = chosen(&columns, &VALUES, data) {
        comes_back(&table, file);
    }
}

/// The input is a list of columns, lines of `key=value`, an empty line, and the file.
pub fn properties(data: &[u8]) {
    let Some(end) = data.windows(2).position(|pair| pair == b"\n\n") else { return };
    let Ok(definition) = std::str::from_utf8(&data[..end]) else { return };
    let mut lines = definition.split('\n');
    let columns = lines.next().unwrap_or_default();
    let properties: Vec<_> = lines.filter_map(|line| line.split_once('=')).chain([SMALL_MEMORY]).collect();
    match table(columns, &properties) {
        Ok(table) => comes_back(&table, &data[end + 2..]),
        Err(error) => assert!(!error.to_string().contains(char::is_control), "{error:?}"),
    }
}

fn comes_back(table: &Table, file: &[u8]) {
    let (Ok(mut rows), Ok(written)) = (read(table, file, [Part::default()]), copy(table, file)) else { return };
    let again = read(table, &written, [Part::default()]);
    // These are the losses that the dialects own up to.
    if takes_any_bytes(table) || table.columns.iter().any(|column| column.role != Role::Field) {
        return;
    }
    let mut again = again.expect("a written file can be read");
    if table.properties.dialect.output.as_ref().is_some_and(|output| output.recipient == Recipient::Person) {
        [&mut rows, &mut again].into_iter().for_each(|rows| rows.retain(|row| row.iter().any(Option::is_some)));
    }
    assert_eq!(again, rows, "written as {}", written.escape_ascii());
}

/// Whatever a file holds, `inspect` gives only whole CREATE TABLE statements, and nothing that a terminal obeys.
pub fn ddl(file: &[u8]) {
    let inspect = |flags: &[&str]| {
        let (memory, mut out) = (format!("{}={}", SMALL_MEMORY.0, SMALL_MEMORY.1), Vec::new());
        let arguments = [&["inspect", "-p", &memory, "data"], flags].concat().into_iter().map(String::from).collect();
        decant_cli::run(arguments, &host::OneFile(file), Arc::new(host::Latin1), &mut out);
        String::from_utf8(out).expect("text")
    };
    assert!(!inspect(&[]).contains(|c: char| c.is_control() && c != '\n'));
    let sql = inspect(&["--ddl"]);
    assert!(sql.is_ascii() && !sql.contains('$'), "{sql}");
    for statement in sql.split(';').map(str::trim).filter(|statement| !statement.is_empty()) {
        let unescaped = statement.replace("\\\\", "");
        let outside: String = unescaped.split('\'').step_by(2).collect();
        let is_plain = |c: char| c.is_ascii_alphanumeric() || "_`(),=<>: \n".contains(c);
        assert!(statement.starts_with("CREATE EXTERNAL TABLE `") && outside.chars().all(is_plain), "{sql}");
        assert!(!unescaped.contains("\\'") && unescaped.matches('\'').count() % 2 == 0, "{sql}");
    }
}

/// Hive's own text keeps invalid bytes, and does not promise to read back what it writes.
fn takes_any_bytes(table: &Table) -> bool {
    table.formats.own.named_columns().is_some_and(|columns| columns.options.replaces_invalid)
}
