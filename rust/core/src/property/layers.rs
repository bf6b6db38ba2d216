//! Gives each property its value. From the weakest layer to the strongest:
//!
//! 1. the property's own default
//! 2. the site's dialect
//! 3. the site's or the session's `decant.default.*`
//! 4. the table's dialect
//! 5. the table's own value, under any of its names
//!
//! A limit is then cut to the site's ceiling, which no table can set.

use super::catalog::{
    CEILING_KEYS, COMPRESSION, DIALECT, ESCAPE_LINE_BREAKS, FORMAT, HIVE_SEPARATOR, Limit, SEPARATOR, TABLE_KEYS,
};
use super::dialect::{DIALECTS, Dialect};
use super::key::{COLUMN_NAME, FormatName, Key, Kind, Property, choose};
use super::nearest::nearest;
use crate::error::{Error, Result, printable, shown};
use std::collections::BTreeMap;
use std::fmt::Display;

const DEFAULT_PREFIX: &str = "decant.default.";
const CEILING_PREFIX: &str = "decant.ceiling.";
const COLUMN_PREFIX: &str = "decant.column.";

/// Keys and values as users typed them.
pub type Pairs = Vec<(String, String)>;

#[derive(Clone)]
struct Given {
    key: &'static Key,
    /// The key as it was typed.
    spelling: String,
    value: String,
}

/// Values by their keys' first names, with any column's name filled in.
#[derive(Clone, Default)]
struct Layer(BTreeMap<String, Given>);

#[derive(Clone)]
pub struct Properties {
    values: Layer,
    pub format: FormatName,
    pub dialect: &'static Dialect,
}

impl Properties {
    /// `site` holds `decant.default.*` and `decant.ceiling.*`. What does not apply to the format is left out.
    pub fn layered(own: &[(String, String)], site: &[(String, String)], format: FormatName) -> Result<Self> {
        if let Some((key, _)) = own.iter().find(|(key, _)| key.starts_with(CEILING_PREFIX)) {
            return Err(Error::usage(format!("only the site can set {}, in core-site.xml", shown(key))));
        }
        let mut defaults = Layer::default();
        let mut table = Layer::default();
        for (spelling, value) in site.iter().chain(own) {
            match spelling.strip_prefix(DEFAULT_PREFIX) {
                Some(short) => defaults.add(find_default(short), spelling, value),
                None => table.add(find(spelling), spelling, value),
            }?;
        }
        let format = match table.0.get(FORMAT.key.name).or(defaults.0.get(FORMAT.key.name)) {
            Some(given) if format != FormatName::Lines => {
                FORMAT.kind.read(&given.value).map_err(|why| given.refuse(why))?
            }
            _ => format,
        };
        table.refuse_keys_of_other_formats(format)?;
        for layer in [&mut defaults, &mut table] {
            layer.0.retain(|_, given| given.key.applies_to(format));
        }

        let site_dialect = defaults.dialect()?;
        let table_dialect = table.dialect()?;
        let dialect = table_dialect.or(site_dialect).unwrap_or(&DIALECTS[0]);
        if dialect.byte_delimiters {
            defaults.adopt_hives_separator();
            table.adopt_hives_separator();
        }
        let layers = match table_dialect {
            Some(_) => [defaults, Layer::preset(dialect), table],
            None => [Layer::preset(dialect), defaults, table],
        };
        Ok(Self { values: Layer(layers.into_iter().flat_map(|layer| layer.0).collect()), format, dialect })
    }

    /// The value of a property that has a default.
    pub fn get<K: Kind>(&self, property: &Property<K>) -> Result<K::Value> {
        let default = || property.kind.read(property.key.default.unwrap_or_default());
        match self.given(property)? {
            Some(value) => Ok(value),
            None => default().map_err(|why| self.refuse(&property.key, why)),
        }
    }

    /// The value, if any layer sets one.
    pub fn given<K: Kind>(&self, property: &Property<K>) -> Result<Option<K::Value>> {
        self.read(property.key.name, &property.kind)
    }

    pub fn given_for<K: Kind>(&self, property: &Property<K>, column: &str) -> Result<Option<K::Value>> {
        self.read(&property.key.name_for(column), &property.kind)
    }

    /// The text that any layer gives for the key with this first name.
    pub fn text_of(&self, name: &str) -> Option<&str> {
        self.values.0.get(name).map(|given| given.value.as_str())
    }

    pub fn is_given(&self, key: &Key) -> bool {
        self.values.0.contains_key(key.name)
    }

    /// A stored table must go on opening when the site lowers a ceiling, so a limit above it is cut, not refused.
    pub fn limit(&self, limit: &Limit) -> Result<u64> {
        Ok(self.get(limit.own)?.min(self.get(limit.ceiling)?))
    }

    fn read<K: Kind>(&self, name: &str, kind: &K) -> Result<Option<K::Value>> {
        let read = |given: &Given| kind.read(&given.value).map_err(|why| given.refuse(why));
        self.values.0.get(name).map(read).transpose()
    }

    /// Refuses a value that its kind accepts, but that its user cannot work with.
    pub fn refuse(&self, key: &Key, why: impl Display) -> Error {
        self.refuse_for(key, "", why)
    }

    pub fn refuse_for(&self, key: &Key, column: &str, why: impl Display) -> Error {
        match self.values.0.get(&key.name_for(column)) {
            Some(given) => given.refuse(why),
            None => refusal(key.name, key.default.unwrap_or_default(), why),
        }
    }

    /// Refuses a bad value of the properties that only writing reads, so that `CREATE TABLE` does.
    pub fn check_values(&self) -> Result<()> {
        self.given(&COMPRESSION)?;
        self.given(&ESCAPE_LINE_BREAKS).map(drop)
    }

    /// Refuses a `decant.column.*` key that names none of these columns. A site's default may be for another table.
    pub fn check_column_names(&self, columns: &[&str]) -> Result<()> {
        for (name, Given { spelling, .. }) in &self.values.0 {
            let Some((column, _)) = split_column_key(name) else { continue };
            if !spelling.starts_with(DEFAULT_PREFIX) && !columns.contains(&column) {
                return Err(Error::usage(format!(
                    "{} names no column of the table: the nearest is {}",
                    printable(spelling),
                    printable(nearest(column, columns.iter().copied()))
                )));
            }
        }
        Ok(())
    }

    /// The first of a partition's own keys whose value is not the one in force for its table.
    pub fn first_difference<'a>(&self, partition: &'a [(String, String)]) -> Option<&'a str> {
        // Hive itself sets serialization.format, also where it means nothing.
        let separator = self.values.0.get(SEPARATOR.key.name);
        let hives_separator_counts =
            self.dialect.byte_delimiters && separator.is_none_or(|given| given.key.name == HIVE_SEPARATOR.key.name);
        let differs = |(spelling, value): &&(String, String)| match find(spelling) {
            Ok((key, _)) if key.name == HIVE_SEPARATOR.key.name && !hives_separator_counts => false,
            Ok((_, name)) => self.text_of(&name) != Some(value),
            Err(_) => !spelling.starts_with(DEFAULT_PREFIX),
        };
        partition.iter().find(differs).map(|(spelling, _)| spelling.as_str())
    }
}

impl Given {
    fn refuse(&self, why: impl Display) -> Error {
        refusal(&self.spelling, &self.value, why)
    }
}

fn refusal(key: &str, value: &str, why: impl Display) -> Error {
    Error::usage(format!("{} cannot be {}: {}", printable(key), shown(value), printable(&why.to_string())))
}

impl Layer {
    fn preset(dialect: &Dialect) -> Self {
        let given =
            |&(key, value): &(&'static Key, &str)| Given { key, spelling: key.name.into(), value: value.into() };
        Self(dialect.preset.iter().map(given).map(|given| (given.spelling.clone(), given)).collect())
    }

    fn add(&mut self, found: Found, spelling: &str, value: &str) -> Result<()> {
        // The value is not shown, since an unknown key may hold a password.
        let (key, name) = found.map_err(|nearest| {
            Error::usage(format!("there is no property {}: the nearest is {}", shown(spelling), printable(&nearest)))
        })?;
        match self.0.insert(name, Given { key, spelling: spelling.into(), value: value.into() }) {
            Some(other) if other.value != value && other.spelling != spelling => Err(Error::usage(format!(
                "{} and {} name one setting but differ. Keep one of them",
                printable(&other.spelling),
                printable(spelling)
            ))),
            _ => Ok(()),
        }
    }

    /// A table of lines has them for its SerDe, and Hive sets `serialization.format` on every table.
    fn refuse_keys_of_other_formats(&self, format: FormatName) -> Result<()> {
        let is_foreign = |given: &&Given| !given.key.applies_to(format) && given.key.name != HIVE_SEPARATOR.key.name;
        match self.0.values().find(is_foreign) {
            Some(given) if format != FormatName::Lines => Err(Error::usage(format!(
                "{} belongs to another decant.format than the table's. Remove it, or change the format",
                printable(&given.spelling)
            ))),
            _ => Ok(()),
        }
    }

    fn dialect(&self) -> Result<Option<&'static Dialect>> {
        let Some(given) = self.0.get(DIALECT.key.name) else { return Ok(None) };
        let names: Vec<_> = DIALECTS.iter().map(|dialect| dialect.name).collect();
        choose(&given.value, &names).map(|at| Some(&DIALECTS[at])).map_err(|why| given.refuse(why))
    }

    /// `serialization.format` is one more name of the separator, but it yields to the others instead of clashing:
    /// Hive sets it on every table, and leaves it behind when `field.delim` changes.
    fn adopt_hives_separator(&mut self) {
        let has_separator = self.0.get(SEPARATOR.key.name).is_some_and(|given| !given.value.is_empty());
        if !has_separator && let Some(given) = self.0.get(HIVE_SEPARATOR.key.name) {
            self.0.insert(SEPARATOR.key.name.into(), given.clone());
        }
    }
}

/// A key and its first name, or else the nearest valid name.
type Found = std::result::Result<(&'static Key, String), String>;

fn find(spelling: &str) -> Found {
    if let Some((column, setting)) = split_column_key(spelling) {
        return find_column_key(column, setting);
    }
    let keys = if spelling.starts_with(CEILING_PREFIX) { CEILING_KEYS } else { TABLE_KEYS };
    match keys.iter().find(|key| key.names().any(|name| name == spelling)) {
        Some(key) => Ok((key, key.name.into())),
        None => Err(nearest(spelling, keys.iter().flat_map(|key| key.names())).into()),
    }
}

/// After `decant.default.`, a key's own `decant.` may be left out. A ceiling has no default of this kind.
fn find_default(short: &str) -> Found {
    let found = find(short).or_else(|nearest| find(&format!("decant.{short}")).map_err(|_| nearest))?;
    if found.1.starts_with(CEILING_PREFIX) { Err(found.1) } else { Ok(found) }
}

fn find_column_key(column: &str, setting: &str) -> Found {
    let template = format!("{COLUMN_PREFIX}{COLUMN_NAME}.{setting}");
    let keys = TABLE_KEYS.iter().filter(|key| key.name.contains(COLUMN_NAME));
    match keys.clone().find(|key| key.name == template) {
        Some(key) => Ok((key, key.name_for(&column.to_lowercase()))),
        None => Err(nearest(&template, keys.map(|key| key.name)).replace(COLUMN_NAME, column)),
    }
}

/// `decant.column.price.format` gives `price` and `format`.
fn split_column_key(key: &str) -> Option<(&str, &str)> {
    // Hive allows no dot in a column's name.
    key.strip_prefix(COLUMN_PREFIX)?.split_once('.')
}
