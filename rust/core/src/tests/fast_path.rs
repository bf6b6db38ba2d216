//! The fast paths give what the general one does, on random tables and clean data, in every dialect and with any
//! properties of the catalog.

use super::effects::witness;
use super::round_trip::{KINDS, TEXTS, write_random_rows};
use super::*;
use crate::property::catalog::TABLE_KEYS;
use crate::property::{DIALECTS, Pairs};
use std::collections::BTreeSet;

pub const NAMES: [&str; 5] = ["v", "w", "x", "y", "z"];

pub fn columns_of(kinds: &[&str]) -> String {
    NAMES.iter().zip(kinds).map(|(name, kind)| format!("{name} {kind}")).collect::<Vec<_>>().join(",")
}

pub fn with_pairs(columns: &str, own: &Pairs) -> Definition {
    Definition { own: own.clone(), ..definition(columns, &[]).unwrap() }
}

/// Adds a property of the catalog with one of its witness's values, and gives its name. The table may refuse it.
pub fn add_random_property(random: &mut Rng, columns: &str, own: &mut Pairs) -> Option<&'static str> {
    // A format's own few would otherwise hardly meet a column that they fit.
    let format = with_pairs(columns, own).properties().unwrap().format;
    let particular: Vec<_> = TABLE_KEYS.iter().copied().filter(|key| key.formats == [format]).collect();
    let keys = if random.bool() { TABLE_KEYS } else { &particular };
    let key = pick(random, keys);
    let witness = witness(key);
    let name = key.name_for(pick(random, &NAMES[..columns.matches(' ').count().min(NAMES.len())]));
    let mut more = own.clone();
    for (key, value) in witness.beside.iter().copied().chain([(name.as_str(), *random.choice(witness.values)?)]) {
        more.retain(|(other, _)| other != key);
        more.push((key.into(), value.into()));
    }
    Table::new(&with_pairs(columns, &more)).ok()?;
    *own = more;
    Some(key.name)
}

fn for_any_column(key: &str) -> String {
    NAMES.iter().fold(key.into(), |key: String, name| key.replace(&format!("column.{name}."), "column.<name>."))
}

/// A dialect or fixed width, and a few properties.
fn random_home(random: &mut Rng, kinds: &[&str]) -> Pairs {
    let mut own = match DIALECTS.get(random.usize(..DIALECTS.len() + 3)) {
        Some(dialect) => vec![("decant.dialect".into(), dialect.name.into())],
        None => {
            let widths: Vec<_> = kinds.iter().map(|_| pick(random, &["8", "16", "16", "32"])).collect();
            vec![("decant.format".into(), "fixed".into()), ("decant.fields".into(), widths.join(","))]
        }
    };
    for _ in 0..random.usize(..8) {
        add_random_property(random, &columns_of(kinds), &mut own);
    }
    own
}

#[test]
fn random_tables_read_the_same_on_both_paths() {
    let mut with_rows = BTreeSet::new();
    for seed in 0..10_000 {
        let random = &mut Rng::with_seed(seed);
        let mut kinds: Vec<_> = (0..random.usize(1..=5)).map(|_| pick(random, KINDS)).collect();
        let mut own = random_home(random, &kinds);
        // A dialect that is read only gets the file of the default one.
        let writing = Table::new(&with_pairs(&columns_of(&kinds), &own)).unwrap();
        let writing = if writing.properties.dialect.output.is_some() {
            writing
        } else {
            table(&columns_of(&kinds), &[]).unwrap()
        };
        let texts = if random.u8(..4) == 0 { TEXTS } else { &["a", "b c", "é", "12", "'"] };
        let rows = random.usize(1..12);
        let Ok((file, _)) = write_random_rows(random, &writing, texts, rows) else { continue };

        // The reading table may have fewer columns than the file has fields, other types and more properties.
        kinds.truncate(random.usize(kinds.len().max(2) - 1..=kinds.len()));
        if random.bool() {
            *kinds.last_mut().unwrap() = pick(random, KINDS);
        }
        let columns = columns_of(&kinds);
        for _ in 0..random.usize(..3) {
            add_random_property(random, &columns, &mut own);
        }
        let on_path = |forces_general_path| {
            let table = Table::new(&Definition { forces_general_path, ..with_pairs(&columns, &own) }).ok()?;
            let rows = read_part(&table, &file, Part::default()).map_err(|error| error.to_string());
            let counts = count(&table, &file).map_err(|error| error.to_string());
            assert_eq!(rows.clone().map(|(_, counts)| counts), counts, "seed {seed}: checking differs from converting");
            Some(rows)
        };
        let fast = on_path(false);
        assert_eq!(fast, on_path(true), "seed {seed}: {columns} {own:?} {}", file.escape_ascii());
        if fast.is_some_and(|read| read.is_ok_and(|(rows, _)| !rows.is_empty())) {
            with_rows.extend(own.into_iter().flat_map(|(key, value)| [for_any_column(&key), value]));
        }
    }
    // These have no witness of rows: they pick nothing, fail every record, or are limits without a value.
    let gives_no_rows =
        |name: &str| ["files", "members", "trailer", "max.", "password", "range"].iter().any(|own| name.contains(own));
    let keys = TABLE_KEYS.iter().filter(|key| !gives_no_rows(key.name)).map(|key| key.name.to_owned());
    let missed: Vec<_> = keys
        .chain(DIALECTS.iter().map(|dialect| dialect.name.into()))
        .filter(|name| !with_rows.contains(name))
        .collect();
    assert!(missed.is_empty(), "no rows were compared with {missed:?}");
}

#[test]
fn the_last_column_takes_the_rest_in_a_batch_of_even_rows() {
    let properties =
        [("decant.dialect", "hive"), ("field.delim", ","), ("serialization.last.column.takes.rest", "true")];
    assert_rows(read("id INT, v STRING", &properties, "1,a,b,c\n2,d,e,f\n"), &["1|a,b,c", "2|d,e,f"]);
}
