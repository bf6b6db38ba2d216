//! What the user has said already.

use crate::error::{Error, Result, printable};
use crate::format::delimited::Delimited;
use crate::property::catalog::{COLUMN_TYPE, SAMPLE_BYTES, TABLE_KEYS};
use crate::property::{Key, Pairs, Properties, steers_inference};
use crate::schema::{Type, parse_columns};
use crate::table::{Definition, Table};

#[derive(Clone)]
pub struct Given {
    /// It has the properties that a table stores, and no columns yet.
    pub definition: Definition,
    /// A table of one column, for what does not depend on the columns.
    pub table: Table,
    pub(super) delimited: Delimited,
    /// With those of columns, and those that only steer.
    pub(super) properties: Properties,
    pub(super) steering: Pairs,
    pub(super) asks_for_charset: bool,
    /// From a layout, one for each of `decant.fields`.
    pub columns: Vec<ListedColumn>,
    /// No column may have one of these names.
    pub partition_keys: Vec<String>,
}

#[derive(Clone)]
pub struct ListedColumn {
    pub name: String,
    /// `None`: as its values suggest.
    pub kind: Option<Type>,
}

impl Given {
    pub fn new(mut definition: Definition) -> Result<Self> {
        let properties = definition.properties()?;
        properties.get(&SAMPLE_BYTES)?;
        let steering = definition.own.extract_if(.., |(key, _)| steers_inference(key)).collect();
        let table = Table::new(&definition.without_columns())?;
        Ok(Self {
            delimited: Delimited::new(&table.columns, &table.properties, table.options.clone())?,
            table,
            definition,
            properties,
            steering,
            asks_for_charset: true,
            columns: Vec::new(),
            partition_keys: Vec::new(),
        })
    }

    pub(super) fn has(&self, key: &Key) -> bool {
        self.properties.is_given(key)
    }

    /// The same for a key under any of its names.
    pub(super) fn has_name(&self, name: &str) -> bool {
        let key = TABLE_KEYS.iter().find(|key| key.aliases.contains(&name));
        self.properties.origin_of(key.map_or(name, |key| key.name)).is_some()
    }

    /// Whether the table's format has a use for the property.
    pub(super) fn allows(&self, key: &Key) -> bool {
        key.applies_to(self.properties.format)
    }

    /// Whether it is for inference to set the property.
    pub(super) fn leaves_open(&self, key: &Key) -> bool {
        self.allows(key) && !self.has(key)
    }

    pub(super) fn type_of(&self, column: &str) -> Result<Option<Type>> {
        let Some(text) = self.properties.given_for(&COLUMN_TYPE, column)? else { return Ok(None) };
        match parse_columns(&format!("c {text}")).as_deref() {
            Ok([only]) => Ok(Some(only.kind.clone())),
            _ => Err(self.properties.refuse_for(&COLUMN_TYPE.key, column, "give a Hive type, such as DECIMAL(12,2)")),
        }
    }

    /// The columns that have a property of this kind.
    pub(super) fn columns_with<'a>(&'a self, key: &'a Key) -> impl Iterator<Item = String> + 'a {
        let own = self.definition.own.iter().chain(&self.steering);
        own.filter_map(|(name, _)| key.column_in(name)).map(str::to_lowercase)
    }

    /// A type for a column that does not exist would be accepted and ignored.
    pub(super) fn refuse_idle_types(&self, columns: &[&str]) -> Result<()> {
        let Some(idle) = self.columns_with(&COLUMN_TYPE.key).find(|name| !columns.contains(&name.as_str())) else {
            return Ok(());
        };
        let nearest = crate::property::nearest(&idle, columns.iter().copied());
        let key = printable(&COLUMN_TYPE.key.name_for(&idle));
        Err(Error::usage(format!("{key} names no column of the table: the nearest is {nearest}")))
    }

    /// The same with these settings added or replaced.
    pub(super) fn with(&self, more: &[(String, String)]) -> Result<Self> {
        if more.is_empty() {
            return Ok(self.clone());
        }
        let kept = self.definition.own.iter().chain(&self.steering);
        let own = kept.filter(|(key, _)| more.iter().all(|(new, _)| new != key)).chain(more).cloned().collect();
        let given = Self::new(Definition { own, ..self.definition.clone() })?;
        let Self { columns, partition_keys, asks_for_charset, .. } = self;
        Ok(Self {
            columns: columns.clone(),
            partition_keys: partition_keys.clone(),
            asks_for_charset: *asks_for_charset,
            ..given
        })
    }
}
