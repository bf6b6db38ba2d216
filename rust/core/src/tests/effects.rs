//! In every dialect and format, each property of the catalog changes something or is refused.

use super::*;
use crate::export::Writer;
use crate::property::catalog::{RECORD_END, SEPARATOR, TABLE_KEYS};
use crate::property::{DIALECTS, FormatName, Key};

const COLUMNS: &str = "v STRING, n DECIMAL(9,2), t TIMESTAMP, m MAP<STRING,STRING>";
const WIDTH: usize = 20;

/// Values for a property, and files on which each must show. In a file, `|` stands for the separator and `⏎` for the
/// record end. `¶` ends a record with nothing.
pub struct Witness {
    pub values: &'static [&'static str],
    texts: &'static [&'static str],
    /// Without these, it has nothing to change.
    pub beside: Properties<'static>,
}

const ROW: &[&str] = &["a|1||⏎"];
const FLAG: &[&str] = &["true", "false"];

pub fn witness(key: &Key) -> Witness {
    let of = |values, texts| Witness { values, texts, beside: &[] };
    let patterned = |values, texts, beside| Witness { values, texts, beside };
    match key.name.trim_start_matches("decant.").trim_start_matches("column.<name>.") {
        "format" if key.name.contains("column") => of(&["dd.MM.yyyy"], &["a||05.03.2024|⏎"]),
        "format" => of(&["fixed", "delimited"], ROW),
        "dialect" => of(&["hive", "bcp"], ROW),
        "field.delim" | "serialization.format" => of(&["~"], &["a~1~~⏎"]),
        "line.delim" => of(&["~"], &["a|1||¶~¶b|2||"]),
        "quoteChar" => of(&["'"], &["'a'|1||⏎"]),
        "escapeChar" => of(&["^"], &["a^b|1||⏎"]),
        "delim.runs" => of(FLAG, &["a||1|2024-03-05 00:00:00|k\u{3}v⏎"]),
        "inner.quotes" => of(&["bare"], &["\"a\"b\"|1||⏎"]),
        "trim" => of(FLAG, &[" a|1||⏎"]),
        "empty.rows" => of(&["skip", "keep"], &["a|1||⏎|||⏎"]),
        "ragged" => of(FLAG, &["a|1||⏎b⏎c|1||⏎"]),
        "serialization.encoding" => of(&["ebcdic"], ROW),
        "charset.check" => patterned(FLAG, &["é|1||⏎"], &[("serialization.encoding", "latin1")]),
        "skip.header.line.count" | "skip.footer.line.count" => of(&["1"], &["a|1||⏎b|2||⏎"]),
        "header" if key.name.contains("column") => of(&["when"], &["v|n|when|m⏎a|1|2024-03-05 00:00:00|⏎"]),
        "header" => of(&["auto", "position"], &["v|n|t|m⏎a|1||⏎"]),
        "header.rows" => of(&["2"], &["v|n|t|m⏎text|EUR||⏎a|1||⏎"]),
        "end" => of(&["^b"], &["a|1||⏎b|2||⏎"]),
        // `reports.rs` has its sheets.
        "range" => of(&[], ROW),
        "fill" => of(&["down"], &["a|1|2024-03-05 00:00:00|⏎b|||⏎"]),
        "above" => of(&["(1?)"], &["a|1||⏎b|2||⏎"]),
        "aliases" => of(&["when"], &["v|n|when|m⏎a|1|2024-03-05 00:00:00|⏎"]),
        "files" | "members" => of(&["other"], ROW),
        "comment" | "trailer" => of(&["b"], &["a|1||⏎b|2||⏎"]),
        "records" => of(&["^b"], &["a|1||⏎b|2||⏎"]),
        "require" => patterned(
            &["header", "any.header", "all.fields", "line.end", "scale", "rows"],
            &["a|1.255||⏎", "a|1||⏎b|2|||x⏎c|3||⏎", "a|1||", ""],
            &[("decant.ragged", "true")],
        ),
        "fields" => of(&["1,39,20,20"], &["ab|1||⏎"]),
        "fields.unit" => of(&["bytes"], &["ééé|1||⏎"]),
        "record.length" => of(&["80"], &["a|1||¶b|2||"]),
        "implied.decimals" => of(&["2"], ROW),
        "sign" => of(&["overpunch", "leading.overpunch"], &["a|1J||⏎", "a|J1||⏎"]),
        "usage" => patterned(&["packed", "binary"], &["a|1||¶b|2||"], &[("decant.record.length", "80")]),
        "serialization.null.format" => of(&["a"], ROW),
        "null.values" => of(&["1", "2024-03-05 00:00:00"], &["a|1|2024-03-05 00:00:00|⏎"]),
        "currency" => of(&["$"], &["a|$1||⏎"]),
        "locale" => patterned(&["de"], &["a||5 Okt 2024|⏎"], &[("timestamp.formats", "d MMM yyyy")]),
        "decimal.mark" | "group.mark" => of(&["_"], &["a|1_000||⏎"]),
        "date.format" | "timestamp.formats" => of(&["dd.MM.yyyy"], &["a||05.03.2024|⏎"]),
        "century.start" => patterned(&["1900"], &["a||05.03.24|⏎"], &[("timestamp.formats", "dd.MM.yy")]),
        "collection.delim" | "mapkey.delim" => of(&["~"], &["a|||k\u{3}v~l\u{3}w⏎"]),
        "delims.replacement" => patterned(&["~"], &["a\u{1}b|1||⏎"], &[("field.delim", ";")]),
        "on.error" => patterned(&["keep", "skip", "reject"], &["a|1||⏎b⏎c|1||⏎", "a\0b\0|\x001\0"], &[]),
        "serialization.last.column.takes.rest" => of(FLAG, &["a|1||k\u{3}v|w⏎"]),
        "serialization.escape.crlf" => patterned(FLAG, &["a\\nb|1||⏎"], &[("escapeChar", "\\")]),
        "password.alias" => of(&["secret"], ROW),
        "write.title" | "write.trailer" => of(&["b"], &["a|1||⏎b|2||⏎"]),
        "write.quotes" => of(&["all"], ROW),
        "compression" => of(&["gzip"], ROW),
        "max.record.bytes" => of(&["2"], ROW),
        "max.depth" | "max.spool.bytes" => of(&["0"], ROW),
        // `rejection.rs` has its list.
        "files.done" => of(&[], ROW),
        "max.memory.bytes" | "max.expansion" | "max.stream.tasks" => of(&[], ROW),
        other => panic!("give {other} a witness"),
    }
}

/// Each dialect, fixed width, and lines.
fn homes() -> Vec<Definition> {
    let dialects = DIALECTS.iter().map(|dialect| definition(COLUMNS, &[("decant.dialect", dialect.name)]).unwrap());
    let fixed = definition(COLUMNS, &[("decant.format", "fixed"), ("decant.fields", "20,20,20,20")]).unwrap();
    dialects.chain([fixed, Definition::of_lines(Vec::new(), Arc::new(Latin1))]).collect()
}

fn with(home: &Definition, properties: Properties) -> Definition {
    let mut definition = home.clone();
    definition.own.retain(|(key, _)| properties.iter().all(|(other, _)| key != other));
    definition.own.extend(properties.iter().map(|&(key, value)| (key.into(), value.into())));
    definition
}

fn file(table: &Table, text: &str) -> Vec<u8> {
    let properties = &table.properties;
    let separator = properties.given(&SEPARATOR).unwrap().unwrap_or_else(|| match properties.format {
        FormatName::HiveText => "\u{1}".into(),
        _ => ",".into(),
    });
    let record = |record: &str| match properties.format {
        FormatName::Fixed if record.contains('|') => record.split('|').map(|field| format!("{field:WIDTH$}")).collect(),
        _ => record.replace('|', &separator),
    };
    text.split('⏎')
        .map(|line| line.split('¶').map(record).collect::<String>())
        .collect::<Vec<_>>()
        .join(&properties.get(&RECORD_END).unwrap())
        .into()
}

/// The rows of a file, bare and in two archives, and the file that is written of them.
fn outcome(table: &Table, file: &[u8]) -> Vec<Option<Vec<u8>>> {
    let rows = |file: &[u8]| Some(read_part(table, file, Part::default()).ok()?.0.join("\n").into_bytes());
    let written = || {
        let mut writer =
            Writer::new(table.clone(), "a").ok().filter(|_| table.properties.format != FormatName::Lines)?;
        let mut reader = open(table, file, Part::default(), |_| true).ok()?;
        Some([writer.write(&reader.next_batch().ok()??).ok()?, writer.finish().ok()?].concat())
    };
    vec![rows(file), rows(&zip(&[("a.zip", &zip(&[("a", file)]))])), written()]
}

/// It has no effect here, and that is right.
fn is_excused(format: FormatName, key: &Key, value: &str) -> bool {
    let is_for_the_serde = !key.name.starts_with("decant.") && !key.applies_to(format);
    // Hive sets serialization.format on every table. No part of a line goes unread, and a line is never written.
    format == FormatName::Lines && (is_for_the_serde || value == "all.fields" || key.name == "decant.password.alias")
        || key.name == "serialization.format" && format == FormatName::Fixed
}

#[test]
fn a_property_changes_something_or_is_refused() {
    let mut ignored = Vec::new();
    for (home, key) in homes().iter().flat_map(|home| TABLE_KEYS.iter().map(move |key| (home, key))) {
        let Witness { values, texts, beside } = witness(key);
        let home = Some(with(home, beside)).filter(|fuller| Table::new(fuller).is_ok()).unwrap_or(home.clone());
        let plain = Table::new(&home).unwrap();
        let in_force = plain.properties.text_of(key.name).or(key.default);
        let columns = ["t", "n"].map(|column| key.name_for(column));
        for value in values.iter().filter(|value| Some(**value) != in_force) {
            let shows = |name: &String| match Table::new(&with(&home, &[(name, value)])) {
                Err(refusal) => !refusal.to_string().contains("the column is"),
                Ok(table) => texts
                    .iter()
                    .map(|text| file(&plain, text))
                    .any(|file| outcome(&table, &file) != outcome(&plain, &file)),
            };
            let is_for_writing =
                ["decant.compression", "decant.password.alias", "decant.write.quotes"].contains(&key.name);
            if !(columns.iter().any(shows)
                || is_excused(plain.properties.format, key, value)
                || is_for_writing && plain.properties.dialect.output.is_none())
            {
                ignored.push(format!("{}={value} in {:?} {:?}", key.name, home.format, home.own));
            }
        }
    }
    assert!(ignored.is_empty(), "{ignored:#?}");
}

#[test]
fn the_limits_reach_every_format() {
    for home in homes() {
        let limits =
            [("decant.max.memory.bytes", "2000000"), ("decant.max.expansion", "7"), ("decant.max.stream.tasks", "3")];
        let table = Table::new(&with(&home, &limits)).unwrap();
        assert_eq!(
            (table.unwrapping.limits.memory, table.unwrapping.limits.expansion, table.most_stream_tasks),
            (2_000_000, 7, 3)
        );
    }
}

#[test]
fn a_sites_default_is_left_out_where_it_does_not_fit() {
    let defaults =
        [("decant.default.currency", "$"), ("decant.default.require", "header,scale"), ("decant.default.trim", "true")];
    for mut home in homes() {
        home.site = defaults.map(|(key, value)| (key.into(), value.into())).into();
        assert!(Table::new(&home).is_ok(), "{:?}", home.own);
    }
}
