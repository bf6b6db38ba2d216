//! Writes SQL. Outsiders' text gets in only as a plain identifier or an escaped literal.

use super::identifiers::{identifier, unique};
use super::proposal::Proposal;
use crate::error::{Error, Result, shown};
use crate::schema::{Column, Type};
use crate::sql::{in_ascii, literal, setting};
use crate::table::Definition;
use crate::wrapping::{Member, base_name};
use std::collections::BTreeSet;

const CLASSES: [&str; 3] =
    ["io.decant.hive.DecantSerDe", "io.decant.hive.DecantInputFormat", "io.decant.hive.DecantOutputFormat"];
const JSON_CLASSES: [&str; 3] = [
    "org.apache.hadoop.hive.serde2.JsonSerDe",
    "io.decant.hive.DecantLineInputFormat",
    "org.apache.hadoop.hive.ql.io.HiveIgnoreKeyTextOutputFormat",
];

/// One for each table, given its members.
pub fn table_names(given: Option<&str>, tables: &[Vec<&Member>], location: &str) -> Result<Vec<String>> {
    let is_plain =
        |part: &str| !part.is_empty() && part.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_');
    if let Some(name) = given.filter(|name| !name.splitn(2, '.').all(is_plain)) {
        return Err(Error::usage(format!("--table cannot be {}: Hive takes only letters, digits and _", shown(name))));
    }
    let is_alone = tables.len() == 1;
    Ok(unique(tables.iter().map(|members| {
        let member = members[0];
        let has_several_files = members.iter().any(|other| other.file != member.file);
        let path = match &member.path {
            Some(path) if !is_alone => path.rsplit('!').next().unwrap_or(path),
            _ if is_alone && has_several_files => location,
            _ => &member.file,
        };
        match given {
            Some(given) if is_alone => given.into(),
            Some(given) => format!("{given}_{}", name_of(path)),
            None => name_of(path),
        }
    })))
}

fn name_of(path: &str) -> String {
    let stem = base_name(path.trim_end_matches('/')).split('.').next();
    stem.and_then(identifier).unwrap_or_else(|| "delivery".into())
}

/// A column's `COMMENT` as a metastore can hold it.
pub fn comment(remark: &str) -> String {
    const LONGEST: usize = 250;
    let mut ascii = in_ascii(remark);
    ascii.truncate(LONGEST);
    ascii
}

/// A STRUCT's field may be called `date`.
pub(super) fn type_in_sql(kind: &Type) -> String {
    match kind {
        Type::Array(item) => format!("ARRAY<{}>", type_in_sql(item)),
        Type::Struct(fields) => {
            let fields: Vec<_> = fields.iter().map(|(name, kind)| format!("`{name}`:{}", type_in_sql(kind))).collect();
            format!("STRUCT<{}>", fields.join(","))
        }
        plain => plain.to_string(),
    }
}

/// The keys of the `key=value` folders that every one of these files lies in, below the location.
pub fn partition_keys<'a>(files: impl Iterator<Item = &'a str>, location: &str) -> Vec<String> {
    let own = base_name(location.trim_end_matches('/'));
    let keys_of = |file: &str| -> Vec<String> {
        let folders = file.rsplit('/').skip(1).take_while(|folder| *folder != own);
        let mut keys: Vec<_> = folders.map_while(|folder| Some(folder.split_once('=')?.0.to_owned())).collect();
        keys.reverse();
        keys
    };
    let all: BTreeSet<_> = files.map(keys_of).collect();
    let is_plain = |keys: &&Vec<String>| all.len() == 1 && keys.iter().all(|key| identifier(key).as_ref() == Some(key));
    all.first().filter(is_plain).cloned().unwrap_or_default()
}

pub fn create_table(name: &str, table: &Proposal, partition_keys: &[String], location: &str) -> String {
    let Definition { columns, own, .. } = &table.definition;
    let widest = columns.iter().map(|column| column.name.len() + 2).max().unwrap_or(0).min(32);
    let line = |(column, remark): (&Column, &Option<String>)| {
        let comment = remark.as_ref().map(|remark| format!(" COMMENT {}", literal(&comment(remark))));
        format!(
            "  {:widest$} {}{}",
            format!("`{}`", column.name),
            type_in_sql(&column.kind),
            comment.unwrap_or_default()
        )
    };
    let columns: Vec<_> = columns.iter().zip(&table.remarks).map(line).collect();
    let mut sql = format!("CREATE EXTERNAL TABLE `{}` (\n{}\n)\n", name.replace('.', "`.`"), columns.join(",\n"));
    if !partition_keys.is_empty() {
        sql += &format!(
            "PARTITIONED BY ({})\n",
            partition_keys.iter().map(|key| format!("`{key}` STRING")).collect::<Vec<_>>().join(", ")
        );
    }
    let [serde, input, output] = if table.is_json() { JSON_CLASSES } else { CLASSES };
    sql += &format!(
        "ROW FORMAT SERDE '{serde}'\nSTORED AS INPUTFORMAT  '{input}'\n          OUTPUTFORMAT '{output}'\nLOCATION {}",
        literal(location)
    );
    let properties: Vec<_> = own.iter().map(|(key, value)| format!("  {}", setting(key, value))).collect();
    if !properties.is_empty() {
        sql += &format!("\nTBLPROPERTIES (\n{}\n)", properties.join(",\n"));
    }
    sql + ";"
}
