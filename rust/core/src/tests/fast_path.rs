//! The fast paths give what the general one does, on random tables, properties and clean data.

use super::round_trip::{EXTRAS, KINDS, TEXTS, write_random_rows};
use super::*;

/// These change only the reading.
const READING: &[Properties] = &[
    &[],
    &[("serialization.last.column.takes.rest", "true")],
    &[("decant.ragged", "true")],
    &[("decant.trim", "true")],
    &[("decant.on.error", "keep")],
    &[("decant.on.error", "skip")],
    &[("serialization.null.format", "a")],
    &[("serialization.null.format", "0")],
    &[("decant.delims.replacement", " ")],
    &[("decant.empty.rows", "keep")],
];

#[test]
fn random_tables_read_the_same_on_both_paths() {
    let mut with_rows = 0;
    for seed in 0..6000 {
        let random = &mut Rng::with_seed(seed);
        let kinds: Vec<_> = (0..random.usize(1..=5)).map(|_| pick(random, KINDS)).collect();
        let columns = |kinds: &[&str]| {
            let columns = ["v", "w", "x", "y", "z"].iter().zip(kinds).map(|(name, kind)| format!("{name} {kind}"));
            columns.collect::<Vec<_>>().join(",")
        };
        let dialect = pick(random, &["csv", "csv", "hive", "hive", "excel", "ssis", "bcp", "polybase"]);
        let writing =
            [&[("decant.dialect", dialect), ("serialization.encoding", "UTF-8")][..], pick(random, &EXTRAS[..15])]
                .concat();
        let texts = if random.u8(..4) == 0 { TEXTS } else { &["a", "plain words", "é", "12", "'"] };
        let Ok((file, _)) =
            table(&columns(&kinds), &writing).and_then(|table| write_random_rows(random, &table, texts, 12))
        else {
            continue;
        };

        // The reading table may have fewer columns than the file has fields, and other types.
        let mut read_as = kinds[..random.usize(kinds.len().max(2) - 1..=kinds.len())].to_vec();
        if random.bool() {
            *read_as.last_mut().unwrap() = pick(random, KINDS);
        }
        let reading = [&writing[..], pick(random, READING)].concat();
        if table(&columns(&read_as), &reading).is_err() {
            continue;
        }
        let [fast, general] = [false, true].map(|forces_general_path| {
            let table =
                Table::new(&Definition { forces_general_path, ..definition(&columns(&read_as), &reading).unwrap() })
                    .unwrap();
            let rows = read_part(&table, &file, Part::default()).map_err(|error| error.to_string());
            let counts = count(&table, &file).map_err(|error| error.to_string());
            assert_eq!(rows.clone().map(|(_, counts)| counts), counts, "seed {seed}: checking differs from converting");
            rows
        });
        assert_eq!(fast, general, "seed {seed}: {read_as:?} {reading:?} {}", file.escape_ascii());
        with_rows += usize::from(fast.is_ok_and(|(rows, _)| !rows.is_empty()));
    }
    assert!(with_rows > 1500, "{with_rows}");
}

#[test]
fn the_last_column_takes_the_rest_in_a_batch_of_even_rows() {
    let properties =
        [("decant.dialect", "hive"), ("field.delim", ","), ("serialization.last.column.takes.rest", "true")];
    assert_rows(read("id INT, v STRING", &properties, "1,a,b,c\n2,d,e,f\n"), &["1|a,b,c", "2|d,e,f"]);
}
