//! Properties: what is refused, what wins, and that the reference page lists them all.

use super::*;
use crate::property::catalog::{CEILING_KEYS, MEMORY_LIMIT, SEPARATOR, TABLE_KEYS};

const COLUMNS: &str = "id INT, day DATE";

#[test]
fn a_bad_key_or_value_is_refused_with_the_nearest_valid_one() {
    let cases: [(Properties, &[&str]); 20] = [
        (&[("decant.members", "[z-\x1b]")], &["'z' > '\\u001B'"]),
        (&[("timestamp.formats", "yyyy-MM-dd HH:MM:ss")], &["twice"]),
        (&[("timestamp.formats", "yyyy-MM-dd HH:mm:SS")], &["ss, not SS"]),
        (&[("decant.onerror", "skip")], &["decant.on.error"]),
        (&[("decant.encoding", "UTF-8")], &["serialization.encoding"]),
        (&[("decant.password", "sesame")], &["decant.password.alias"]),
        (&[("decant.default.feild.delim", ",")], &["field.delim"]),
        (&[("decant.on.error", "skpi")], &["nearest valid value is skip"]),
        (&[("decant.column.dya.format", "dd.MM.yyyy")], &["nearest is day"]),
        (&[("decant.column.day.fromat", "dd.MM.yyyy")], &["decant.column.day.format"]),
        (&[("decant.column.id.format", "dd.MM.yyyy")], &["not DATE"]),
        (&[("decant.date.format", "dd.mm.yyyy")], &["MM is the month"]),
        (&[("decant.date.format", "DD.MM.YYYY")], &["dd, not DD"]),
        (&[("skip.header.line.count", "-1")], &["whole number"]),
        (&[("field.delim", ","), ("separatorChar", ";")], &["Keep one"]),
        (&[("field.delim", "\\n")], &["line.delim"]),
        (&[("field.delim", "\"")], &["quoteChar"]),
        (&[("decant.group.mark", ".")], &["decant.decimal.mark"]),
        (&[("decant.members", "[a")], &["decant.members"]),
        (&[("serialization.encoding", "utf-9")], &["utf-9"]),
    ];
    for (properties, words) in cases {
        assert_fails(table(COLUMNS, properties), words);
        assert!(!table(COLUMNS, properties).err().unwrap().to_string().contains("sesame"));
    }
    assert_fails(table("id INT, decant_file INT", &[]), &["decant_file", "STRING"]);
    assert_fails(table("id INTEGRAL", &[]), &["'INTEGRAL'"]);
}

#[test]
fn a_table_overrides_the_site_and_a_value_overrides_its_dialect() {
    let separator = |properties: Properties| table(COLUMNS, properties).unwrap().properties.get(&SEPARATOR).unwrap();
    let site = ("decant.default.field.delim", ";");
    assert_eq!(separator(&[("decant.default.dialect", "bcp")]), "\t");
    assert_eq!(separator(&[("decant.default.decant.dialect", "bcp"), site]), ";");
    assert_eq!(separator(&[site, ("decant.dialect", "bcp")]), "\t");
    assert_eq!(separator(&[site, ("decant.dialect", "bcp"), ("separatorChar", "|")]), "|");
    assert_eq!(separator(&[site, ("decant.dialect", "hive"), ("serialization.format", "|")]), "|");
    assert_eq!(separator(&[site, ("serialization.format", "1")]), ";");
}

#[test]
fn a_tables_value_wins_under_any_of_its_names() {
    for key in TABLE_KEYS.iter().filter(|key| !key.aliases.is_empty()) {
        for (of_site, of_table) in key.names().flat_map(|one| key.names().map(move |other| (one, other))) {
            let given = definition(COLUMNS, &[(&format!("decant.default.{of_site}"), "1"), (of_table, "2")]).unwrap();
            assert_eq!(given.properties().unwrap().text_of(key.name), Some("2"), "{of_site}, {of_table}");
        }
    }
}

#[test]
fn no_table_passes_a_ceiling() {
    let limit = |properties: Properties| table(COLUMNS, properties).unwrap().properties.limit(&MEMORY_LIMIT).unwrap();
    let greedy = ("decant.max.memory.bytes", "1099511627776");
    assert_eq!(limit(&[greedy]), 1 << 30);
    assert_eq!(limit(&[greedy, ("decant.ceiling.max.memory.bytes", "2000000")]), 2_000_000);
    assert_fails(table(COLUMNS, &[("decant.default.ceiling.max.depth", "64")]), &["no property"]);
    let mut own = definition(COLUMNS, &[("decant.ceiling.max.depth", "64")]).unwrap();
    own.own = std::mem::take(&mut own.site);
    assert_fails(Table::new(&own), &["only the site"]);
}

#[test]
fn the_reference_page_has_every_property_and_its_default() {
    let page = include_str!("../../../../docs/properties.md");
    for property in TABLE_KEYS.iter().chain(CEILING_KEYS) {
        let row = page.lines().find(|line| line.starts_with(&format!("| `{}`", property.name))).expect(property.name);
        assert!(property.aliases.iter().all(|alias| row.contains(&format!("`{alias}`"))), "{row}");
        assert!(property.default.is_none_or(|default| row.contains(&format!("| `{default}` |"))), "{row}");
    }
}
