//! The statements that lead from a table to what it has become.

use super::outcome::Drift;
use crate::infer::ddl::type_in_sql;
use crate::property::Pairs;
use crate::schema::{Column, Type};
use crate::sql::{literal, setting};
use crate::table::Definition;
use regex::{Captures, Regex};

/// The metastore fears for stored values, and lets only numbers widen or anything become text.
const ALLOW_ANY_TYPE: &str = "SET metaconf:hive.metastore.disallow.incompatible.col.type.changes=false;";

/// `name` is as it stands in the table's own statement.
pub fn statements(name: &str, old: &Definition, drift: &Drift, is_partitioned: bool) -> Vec<String> {
    let alter = |change: String| format!("ALTER TABLE {name} {change};");
    let cascade = if is_partitioned { " CASCADE" } else { "" };
    let (kept, added) = drift.table.columns.split_at(old.columns.len());
    let mut statements = Vec::new();

    let retyped: Vec<_> = old.columns.iter().zip(kept).filter(|(old, new)| old.kind != new.kind).collect();
    let is_usual =
        |old: &Column, new: &Column| new.kind == Type::String || old.kind.is_number() && new.kind.is_number();
    statements.extend(retyped.iter().any(|(old, new)| !is_usual(old, new)).then(|| ALLOW_ANY_TYPE.into()));
    for (_, column) in retyped {
        statements.push(alter(format!("CHANGE COLUMN {} {}{cascade}", quoted(&column.name), declared(column))));
    }
    if !added.is_empty() {
        let columns: Vec<_> = added.iter().map(declared).collect();
        statements.push(alter(format!("ADD COLUMNS ({}){cascade}", columns.join(", "))));
    }
    let changed: Pairs = drift.table.own.iter().filter(|pair| !old.own.contains(pair)).cloned().collect();
    if !changed.is_empty() {
        statements.push(alter(format!("SET TBLPROPERTIES ({})", settings(&changed))));
    }
    for (folders, own) in &drift.partitions {
        let partition = partition(folders);
        statements.push(alter(format!("ADD IF NOT EXISTS {partition}")));
        statements.push(alter(format!("{partition} SET SERDEPROPERTIES ({})", settings(own))));
    }
    statements
}

fn quoted(name: &str) -> String {
    format!("`{}`", name.replace('`', "``"))
}

fn declared(column: &Column) -> String {
    format!("{} {}", quoted(&column.name), type_in_sql(&column.kind))
}

fn settings(pairs: &Pairs) -> String {
    pairs.iter().map(|(key, value)| format!("\n  {}", setting(key, value))).collect::<Vec<_>>().join(",")
}

/// Hive writes a character that a folder's name cannot hold as `%3A`.
fn partition(folders: &str) -> String {
    let escape = Regex::new("%([0-7][0-9A-F])").expect("a valid expression");
    let unescaped = |code: &Captures| u8::from_str_radix(&code[1], 16).map(char::from).unwrap_or_default().to_string();
    let pairs = folders.split('/').filter_map(|folder| folder.split_once('='));
    let is_plain = |key: &str| key.chars().all(|character| character.is_alphanumeric() || character == '_');
    let pairs = pairs.filter(|(key, _)| is_plain(key));
    let pairs = pairs.map(|(key, value)| format!("{}={}", quoted(key), literal(&escape.replace_all(value, unescaped))));
    format!("PARTITION ({})", pairs.collect::<Vec<_>>().join(", "))
}
