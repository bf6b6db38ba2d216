//! What a table writes, it reads back the same, or the write fails.

use super::*;
use crate::batch::{Batch, Store, View};
use crate::export::Writer;
use crate::schema::Type;

pub const TEXTS: &[&str] = &[
    "",
    " ",
    "a",
    "v",
    "w",
    "a b ",
    "\"",
    "\"a\"",
    ",",
    ";",
    "\t",
    "|",
    "~",
    "\n",
    "\r",
    "\r\n",
    "\x01",
    "\x02",
    "\\",
    "\\N",
    "NULL",
    "\0",
    "\x1a",
    "é",
    "中",
    "😀",
    "\u{feff}",
    "=1+1",
    "'=a",
    "-",
    "@",
    "'",
    "sep=;",
    "BZh91AY&SY",
    "%PDF-",
    "ÿþ",
    "1",
];
pub const KINDS: &[&str] = &[
    "STRING",
    "STRING",
    "STRING",
    "VARCHAR(40)",
    "CHAR(35)",
    "BOOLEAN",
    "TINYINT",
    "BIGINT",
    "FLOAT",
    "DOUBLE",
    "DECIMAL(18,3)",
    "DECIMAL(38,10)",
    "DATE",
    "TIMESTAMP",
    "BINARY",
    "ARRAY<STRING>",
    "MAP<INT,ARRAY<DOUBLE>>",
    "STRUCT<a:STRING,b:DATE>",
    "UNIONTYPE<INT,STRING>",
];
pub const EXTRAS: &[Properties] = &[
    &[],
    &[],
    &[("field.delim", ";"), ("decant.decimal.mark", ","), ("decant.group.mark", ".")],
    &[("field.delim", ","), ("decant.decimal.mark", ",")],
    &[("field.delim", "~~"), ("line.delim", "~|")],
    &[("field.delim", " ")],
    &[("field.delim", "\x01")],
    &[("quoteChar", ""), ("escapeChar", "\\")],
    &[("quoteChar", "'"), ("escapeChar", "\\")],
    &[("decant.trim", "true"), ("serialization.null.format", "1")],
    &[("decant.header", "position")],
    &[("skip.header.line.count", "1"), ("decant.column.v.header", "=a, \"b\"")],
    &[("decant.date.format", "dd.MM.yyyy")],
    &[("timestamp.formats", "MMM d\\, yyyy hh:mm a")],
    &[("decant.delims.replacement", "?")],
    &[("decant.compression", "gzip")],
    &[("decant.compression", "zip")],
    &[("decant.compression", "zstd")],
    &[("decant.compression", "bzip2")],
];

fn random_cell(random: &mut Rng, kind: &Type, texts: &[&str], store: &mut Store) -> [i64; 2] {
    let (start, any) = (store.overflow.tape.len() as i64, random.i64(..));
    let item = |random: &mut Rng, kind: &Type, store: &mut Store| match random.u8(..6) {
        0 => store.overflow.tape.push(0),
        _ if kind.is_nested() => {
            store.overflow.tape.push(1);
            random_cell(random, kind, texts, store);
        }
        _ => {
            let cell = random_cell(random, kind, texts, store);
            store.push_item(kind, Some(cell));
        }
    };
    let (first_day, last_day) = (-719_528, 2_932_896);
    let day = pick(random, &[first_day, last_day, 0, any.rem_euclid(30_000)]);
    let cell = match kind {
        Type::Boolean => any & 1,
        Type::Float => {
            f64::from(pick(random, &[f32::from_bits(any as u32), f32::MAX, -1.5, f32::NEG_INFINITY])).to_bits() as i64
        }
        Type::Double => {
            pick(random, &[f64::from_bits(any as u64), f64::MIN_POSITIVE, -0.0, 0.1, f64::NAN]).to_bits() as i64
        }
        Type::Decimal { precision: 18, .. } => pick(random, &[any % 10i64.pow(18), -1, 0, 10i64.pow(18) - 1]),
        Type::Decimal { .. } => {
            return store
                .bytes(format!("-{}.{:010}", "9".repeat(random.usize(1..=28)), any as u32).as_bytes())
                .unwrap();
        }
        Type::Date => day,
        Type::Timestamp => return [day * 86_400 + pick(random, &[0, 86_399]), pick(random, &[0, 0, 1, 999_000_000])],
        Type::Array(element) | Type::Map(_, element) => {
            store.overflow.tape.push(any & 3);
            for key in 0..any & 3 {
                store.overflow.tape.extend([1, key].iter().filter(|_| matches!(kind, Type::Map(..))));
                item(random, element, store);
            }
            start
        }
        Type::Struct(fields) => {
            fields.iter().for_each(|(_, kind)| item(random, kind, store));
            start
        }
        Type::Union(choices) => {
            store.overflow.tape.push(any & 1);
            item(random, &choices[any as usize & 1], store);
            start
        }
        _ => match kind.integer_range() {
            Some((min, max)) => pick(random, &[min, max, 1, any % max]),
            None => {
                let text: String = (0..pick(random, &[1, 1, 2, 3])).map(|_| pick(random, texts)).collect();
                return store.bytes(text.as_bytes()).unwrap();
            }
        },
    };
    [cell, 0]
}

/// The file, and its rows as `read_part` spells them.
pub fn write_random_rows(
    random: &mut Rng,
    table: &Table,
    texts: &[&str],
    rows: usize,
) -> Result<(Vec<u8>, Vec<String>)> {
    let query = Query::new(table.clone(), |_| true);
    let mut batch = Batch::default();
    batch.start(rows, query.lanes.count);
    for (column, &lane) in table.columns.iter().zip(query.lanes.of_column.iter().flatten()) {
        let mut sink = batch.sink(&[], lane, &column.kind);
        for row in 0..rows {
            let cell = random_cell(random, &column.kind, texts, &mut sink.store);
            sink.lane.put(row, (random.u8(..6) > 0).then_some(cell));
        }
    }
    let view = batch.view(&[]);
    let loses_empty_rows = table
        .properties
        .dialect
        .output
        .as_ref()
        .is_some_and(|output| output.recipient == crate::property::Recipient::Person)
        && table.properties.text_of("serialization.null.format") == Some("")
        && table.columns.len() > 1;
    let values = (0..rows).map(|row| query.printed_row(&view, row));
    let kept = values.filter(|values| !loses_empty_rows || values.iter().any(Option::is_some));
    let mut writer = Writer::new(table.clone(), "part")?;
    Ok(([writer.write(&view)?, writer.finish()?].concat(), kept.map(spelt).collect()))
}

#[test]
fn random_rows_come_back_the_same_or_the_write_fails() {
    let mut written = std::collections::BTreeMap::new();
    for seed in 0..40_000 {
        let random = &mut Rng::with_seed(seed);
        let columns: Vec<_> = ["v", "w", "x"][..random.usize(1..=3)]
            .iter()
            .map(|name| format!("{name} {}", pick(random, KINDS)))
            .collect();
        let dialect = pick(random, &["csv", "excel", "ssis", "bcp", "polybase", "postgres", "mysql", "adf"]);
        let charset = pick(random, &["UTF-8", "UTF-8", "UTF-16BE", "UTF-32LE", "latin1", "Shift_JIS"]);
        let properties =
            [&[("decant.dialect", dialect), ("serialization.encoding", charset)][..], pick(random, EXTRAS)].concat();
        let table = table(&columns.join(","), &properties).unwrap();
        match write_random_rows(random, &table, TEXTS, 1 + seed as usize % 4) {
            Ok((file, rows)) => {
                let read =
                    read_part(&table, &file, Part::default()).map(|(rows, _)| rows).map_err(|error| error.to_string());
                assert_eq!(read, Ok(rows), "seed {seed}: {columns:?} {properties:?} {}", file.escape_ascii());
                *written.entry(dialect).or_insert(0) += 1;
            }
            Err(error) => {
                let message = error.to_string();
                assert!(
                    ["Set ", " set ", "Change ", "Remove ", "Widen "].iter().any(|cure| message.contains(cure)),
                    "{message}"
                );
                let is_easy = properties.len() == 2 && charset.starts_with("UTF") && !columns.concat().contains('<');
                assert!(
                    !(is_easy && ["csv", "excel", "ssis"].contains(&dialect))
                        || ["equals the header", "looks like a header", "join lines"]
                            .iter()
                            .any(|cause| message.contains(cause)),
                    "seed {seed}: {message}"
                );
            }
        }
    }
    assert!(written.len() == 8 && written.values().all(|&count| count > 1000), "{written:?}");
}

#[test]
fn the_hive_dialect_loses_nothing_when_it_escapes() {
    let properties = [("decant.dialect", "hive"), ("escape.delim", "\\"), ("serialization.escape.crlf", "true")];
    let texts: Vec<_> =
        TEXTS.iter().copied().filter(|text| !["", "\u{feff}", "BZh91AY&SY", "%PDF-"].contains(text)).collect();
    for seed in 0..3000 {
        let random = &mut Rng::with_seed(seed);
        let table = table(&format!("v STRING, w {}", pick(random, &KINDS[..15])), &properties).unwrap();
        let (file, rows) = write_random_rows(random, &table, &texts, 3).unwrap();
        assert_eq!(read_part(&table, &file, Part::default()).unwrap().0, rows, "seed {seed}");
    }
}

fn write_text(properties: Properties, text: &str) -> Result<Vec<u8>> {
    let (cells, text) = ([-5, text.len() as i64], text.as_bytes());
    let mut writer = Writer::new(table("id INT, v STRING", properties)?, "part")?;
    Ok([
        writer.write(&View { rows: 1, stride: 1, cells: &cells, nulls: &[0, 0], text, extra: &[], tape: &[] })?,
        writer.finish()?,
    ]
    .concat())
}

#[test]
fn each_dialect_writes_what_its_recipient_expects() {
    let written = |dialect, text| write_text(&[("decant.dialect", dialect)], text).unwrap();
    assert_eq!(written("csv", ""), b"id,v\n-5,\"\"\n");
    assert_eq!(written("excel", "-5"), "\u{feff}id,v\r\n-5,'-5\r\n".as_bytes());
    assert_eq!(
        written("ssis", "é"),
        "\u{feff}\"id\",\"v\"\r\n-5,\"é\"\r\n".encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>()
    );
    assert_eq!(written("bcp", ""), b"-5\t\0\r\n");
    assert_eq!(written("polybase", "a|b"), b"-5|\"a|b\"\n");
    assert_eq!(written("postgres", "a\t\\\n"), b"-5\ta\\t\\\\\\n\n");
    assert_eq!(written("mysql", "a\t\0"), b"-5\ta\\t\0\n");
    assert_eq!(written("hive", "a"), b"-5\x01a\n");
}

#[test]
fn a_table_with_a_password_writes_only_an_encrypted_zip() {
    let alias = ("decant.password.alias", "decant.partner");
    for compression in ["none", "gzip"] {
        assert_fails(write_text(&[alias, ("decant.compression", compression)], "a"), &["decant.password.alias", "zip"]);
    }
    let mut table = table("id INT, v STRING", &[alias, ("decant.compression", "zip")]).unwrap();
    table.unwrapping.password = Some("sésame".into());
    let (file, rows) = write_random_rows(&mut Rng::with_seed(1), &table, &["alpha", "beta"], 900).unwrap();
    assert_eq!(read_part(&table, &file, Part::default()).unwrap().0, rows);
    table.unwrapping.password = None;
    assert_fails(read_part(&table, &file, Part::default()), &["encrypted"]);
}

#[test]
fn a_row_that_reading_would_refuse_is_not_written() {
    assert_fails(write_text(&[], "a\n2,b"), &["quoteChar"]);
    assert_eq!(write_text(&[("quoteChar", "\"")], "a\n2,b").unwrap(), b"id,v\n-5,\"a\n2,b\"\n");
    assert_fails(write_text(&[("serialization.encoding", "latin1")], "Ã¼"), &["decant.charset.check"]);
}

#[test]
fn a_refusal_names_the_column_and_the_cure() {
    assert_fails(write_text(&[("decant.dialect", "bcp")], "a\tb"), &["'a\\tb'", "column v", "field.delim"]);
    assert_fails(write_text(&[("decant.dialect", "polybase")], "a\nb"), &["column v", "line break"]);
    assert_fails(
        write_text(&[("serialization.encoding", "latin1")], "中"),
        &["'中'", "column v", "serialization.encoding"],
    );
    assert_fails(write_text(&[("skip.footer.line.count", "1")], "a"), &["skip.footer.line.count"]);
    assert_fails(write_text(&[("decant.dialect", "sqlcmd")], "a"), &["read only"]);
}
