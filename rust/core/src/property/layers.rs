//! Gives each property its value. From the weakest layer to the strongest:
//!
//! 1. the property's own default
//! 2. the site's dialect
//! 3. the site's or the session's `decant.default.*`
//! 4. the table's dialect
//! 5. the table's own value, under any of its names
//! 6. the partition's own value
//!
//! A limit is then cut to the site's ceiling, which no table can set.

use super::catalog::{
    CEILING_KEYS, COMPRESSION, DIALECT, ESCAPE_LINE_BREAKS, FORMAT, HIVE_SEPARATOR, Limit, SEPARATOR, STEERING_KEYS,
    TABLE_KEYS,
};
use super::dialect::{DIALECTS, Dialect};
use super::key::{COLUMN_NAME, FormatName, Key, Kind, Property, choose};
use super::nearest::nearest;
use crate::error::{Error, Result, printable, shown};
use std::collections::BTreeMap;
use std::fmt::Display;

const DEFAULT_PREFIX: &str = "decant.default.";
pub const CEILING_PREFIX: &str = "decant.ceiling.";
const COLUMN_PREFIX: &str = "decant.column.";

/// Keys and values as users typed them.
pub type Pairs = Vec<(String, String)>;

/// Who has given a value.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Origin {
    Site,
    Dialect,
    Table,
}

#[derive(Clone)]
struct Given {
    key: &'static Key,
    origin: Origin,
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
    /// The table's own values that its format would pass over.
    ignored: Vec<Given>,
    pub format: FormatName,
    pub dialect: &'static Dialect,
}

impl Properties {
    /// `site` holds `decant.default.*` and `decant.ceiling.*`. What does not apply to the format is left out.
    pub fn layered(site: &Pairs, table: &Pairs, partition: &Pairs, format: FormatName) -> Result<Self> {
        if let Some((key, _)) = table.iter().chain(partition).find(|(key, _)| key.starts_with(CEILING_PREFIX)) {
            return Err(Error::usage(format!("only the site can set {}, in core-site.xml", shown(key))));
        }
        let is_default = |(key, _): &&(String, String)| key.starts_with(DEFAULT_PREFIX);
        let mut defaults =
            Layer::of(site.iter().chain(table.iter().chain(partition).filter(is_default)), Origin::Site)?;
        let mut own = Layer::of(table.iter().filter(|pair| !is_default(pair)), Origin::Table)?;
        own.0.extend(Layer::of(partition.iter().filter(|pair| !is_default(pair)), Origin::Table)?.0);

        let (format, dialect) = format_and_dialect(&own, &defaults, format)?;
        let preset = Layer::preset(dialect);
        let is_ignored = |given: &&Given| !given.key.applies_to(format) && !preset.is_in_force(given);
        let ignored = own.0.values().filter(is_ignored).cloned().collect();
        for layer in [&mut defaults, &mut own] {
            layer.0.retain(|_, given| given.key.applies_to(format));
            layer.adopt_hives_separator(dialect);
        }
        let has_own_dialect = own.0.contains_key(DIALECT.key.name);
        let layers = if has_own_dialect { [defaults, preset, own] } else { [preset, defaults, own] };
        Ok(Self { values: Layer(layers.into_iter().flat_map(|layer| layer.0).collect()), ignored, format, dialect })
    }

    /// Refuses a property of the table's own that would have no effect. A site's default is for the tables that it
    /// fits.
    pub fn refuse_ignored(&self) -> Result<()> {
        let mut own = self.values.0.values().filter(|given| given.origin == Origin::Table);
        if let Some(given) = own.find(|given| steers_inference(&given.spelling)) {
            let key = printable(&given.spelling);
            return Err(Error::usage(format!("{key} only steers a table whose columns are to be found. Remove it")));
        }
        // Hive sets serialization.format on every table, and a table of lines has Hive's properties for its SerDe.
        let is_for_others = |given: &Given| match self.format {
            FormatName::Lines => !given.spelling.starts_with("decant."),
            _ => given.key.name == HIVE_SEPARATOR.key.name,
        };
        let Some(given) = self.ignored.iter().find(|given| !is_for_others(given)) else { return Ok(()) };
        let homes: Vec<_> = given.key.formats.iter().map(|format| format.description()).collect();
        Err(Error::usage(format!(
            "{} has no meaning for {}, only for {}. Remove it, or change decant.format or decant.dialect",
            printable(&given.spelling),
            self.format.description(),
            homes.join(" and ")
        )))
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

    pub fn writes_workbooks(&self) -> bool {
        self.text_of(FORMAT.key.name).is_some_and(|format| format.trim().eq_ignore_ascii_case(super::catalog::XLSX))
    }

    pub fn is_given(&self, key: &Key) -> bool {
        self.values.0.contains_key(key.name)
    }

    /// `column` counts only for a key that each column has.
    pub fn origin(&self, key: &Key, column: &str) -> Option<Origin> {
        self.origin_of(&key.name_for(column))
    }

    pub fn origin_of(&self, name: &str) -> Option<Origin> {
        self.values.0.get(name).map(|given| given.origin)
    }

    /// The name under which the table can set the key with this first name: a second name would clash with one that
    /// it uses. `None` if its format has no use for the key.
    pub fn spelling_for(&self, name: &str) -> Option<String> {
        let (key, _) = find(name).ok().filter(|(key, _)| key.applies_to(self.format))?;
        let own = self.values.0.get(name).filter(|given| key.aliases.contains(&given.spelling.as_str()));
        Some(own.map_or(name, |given| &given.spelling).into())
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
        for (name, Given { spelling, origin, .. }) in &self.values.0 {
            let Some((column, _)) = split_column_key(name) else { continue };
            if *origin == Origin::Table && !columns.contains(&column) {
                return Err(Error::usage(format!(
                    "{} names no column of the table: the nearest is {}",
                    printable(spelling),
                    printable(nearest(column, columns.iter().copied()))
                )));
            }
        }
        Ok(())
    }

    /// The first key whose value is not the same in both. `serialization.format` counts only as the separator.
    pub fn first_difference<'a>(&'a self, other: &'a Self) -> Option<&'a str> {
        let mut given =
            other.values.0.iter().chain(&self.values.0).filter(|(name, _)| *name != HIVE_SEPARATOR.key.name);
        given.find(|(name, _)| self.text_of(name) != other.text_of(name)).map(|(_, given)| given.spelling.as_str())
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

/// `wanted` is the format of a table that names none. A table of lines has no choice.
fn format_and_dialect(own: &Layer, defaults: &Layer, wanted: FormatName) -> Result<(FormatName, &'static Dialect)> {
    let given = |key: &Key| own.0.get(key.name).or(defaults.0.get(key.name));
    let format = match given(&FORMAT.key) {
        Some(given) if wanted != FormatName::Lines => {
            FORMAT.kind.read(&given.value).map_err(|why| given.refuse(why))?
        }
        _ => wanted,
    };
    match given(&DIALECT.key) {
        Some(given) if format == FormatName::Delimited => {
            let names: Vec<_> = DIALECTS.iter().map(|dialect| dialect.name).collect();
            let dialect = &DIALECTS[choose(&given.value, &names).map_err(|why| given.refuse(why))?];
            Ok((dialect.format, dialect))
        }
        _ => Ok((format, &DIALECTS[0])),
    }
}

impl Layer {
    fn of<'a>(pairs: impl Iterator<Item = &'a (String, String)>, origin: Origin) -> Result<Self> {
        let mut layer = Self::default();
        for (spelling, value) in pairs {
            layer.add(spelling, value, origin)?;
        }
        Ok(layer)
    }

    fn preset(dialect: &Dialect) -> Self {
        let given = |&(key, value): &(&'static Key, &str)| Given {
            key,
            origin: Origin::Dialect,
            spelling: key.name.into(),
            value: value.into(),
        };
        Self(dialect.preset.iter().map(given).map(|given| (given.spelling.clone(), given)).collect())
    }

    /// Whether the value only says what holds with this layer alone.
    fn is_in_force(&self, given: &Given) -> bool {
        let in_force = self.0.get(given.key.name).map(|own| own.value.as_str()).or(given.key.default);
        in_force.is_some_and(|value| value.eq_ignore_ascii_case(given.value.trim()))
    }

    fn add(&mut self, spelling: &str, value: &str, origin: Origin) -> Result<()> {
        let found = spelling.strip_prefix(DEFAULT_PREFIX).map_or_else(|| find(spelling), find_default);
        // The value is not shown, since an unknown key may hold a password.
        let (key, name) = found.map_err(|nearest| {
            Error::usage(format!("there is no property {}: the nearest is {}", shown(spelling), printable(&nearest)))
        })?;
        match self.0.insert(name, Given { key, origin, spelling: spelling.into(), value: value.into() }) {
            Some(other) if other.value != value && other.spelling != spelling => Err(Error::usage(format!(
                "{} and {} name one setting but differ. Keep one of them",
                printable(&other.spelling),
                printable(spelling)
            ))),
            _ => Ok(()),
        }
    }

    /// `serialization.format` is one more name of the separator, but it yields to the others instead of clashing:
    /// Hive leaves it behind when `field.delim` changes. Hive also sets it to 1 on every table, whatever its files are.
    fn adopt_hives_separator(&mut self, dialect: &Dialect) {
        let has_separator = self.0.get(SEPARATOR.key.name).is_some_and(|given| !given.value.is_empty());
        let is_meant = |given: &&Given| dialect.format == FormatName::HiveText || !["1", ""].contains(&&*given.value);
        if !has_separator && let Some(given) = self.0.get(HIVE_SEPARATOR.key.name).filter(is_meant) {
            self.0.insert(SEPARATOR.key.name.into(), given.clone());
        }
    }
}

/// Whether the key is one that only a statement without columns takes.
pub fn steers_inference(spelling: &str) -> bool {
    find(spelling).is_ok_and(|(found, _)| STEERING_KEYS.iter().any(|key| key.name == found.name))
}

/// A key and its first name, or else the nearest valid name.
type Lookup = std::result::Result<(&'static Key, String), String>;

fn find(spelling: &str) -> Lookup {
    if let Some((column, setting)) = split_column_key(spelling) {
        return find_column_key(column, setting);
    }
    let lists: &[&[&Key]] =
        if spelling.starts_with(CEILING_PREFIX) { &[CEILING_KEYS] } else { &[TABLE_KEYS, STEERING_KEYS] };
    let keys = lists.iter().copied().flatten();
    match keys.clone().find(|key| key.names().any(|name| name == spelling)) {
        Some(key) => Ok((key, key.name.into())),
        None => Err(nearest(spelling, keys.flat_map(|key| key.names())).into()),
    }
}

/// After `decant.default.`, a key's own `decant.` may be left out. A ceiling has no default of this kind.
fn find_default(short: &str) -> Lookup {
    let found = find(short).or_else(|nearest| find(&format!("decant.{short}")).map_err(|_| nearest))?;
    if found.1.starts_with(CEILING_PREFIX) { Err(found.1) } else { Ok(found) }
}

fn find_column_key(column: &str, setting: &str) -> Lookup {
    let template = format!("{COLUMN_PREFIX}{COLUMN_NAME}.{setting}");
    let keys = TABLE_KEYS.iter().chain(STEERING_KEYS).filter(|key| key.name.contains(COLUMN_NAME));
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
