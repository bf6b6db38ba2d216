//! What the user has said already, and what inference adds to it.

use crate::error::Result;
use crate::format::delimited::Delimited;
use crate::property::{Key, Pairs};
use crate::schema::Type;
use crate::table::{Definition, Table};

pub struct Given {
    /// It has the properties, and no columns yet.
    pub definition: Definition,
    /// A table of one column, for what does not depend on the columns.
    pub table: Table,
    pub(super) delimited: Delimited,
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
    pub fn new(definition: Definition) -> Result<Self> {
        let table = Table::new(&definition.without_columns())?;
        Ok(Self {
            delimited: Delimited::new(&table.columns, &table.properties, table.options.clone())?,
            table,
            definition,
            columns: Vec::new(),
            partition_keys: Vec::new(),
        })
    }

    pub(super) fn has(&self, key: &Key) -> bool {
        self.table.properties.is_given(key)
    }

    /// Whether the table's format has a use for the property.
    pub(super) fn allows(&self, key: &Key) -> bool {
        key.applies_to(self.table.properties.format)
    }

    /// The same with more properties.
    pub(super) fn with(&self, more: &[(String, String)]) -> Result<Self> {
        let given = Self::new(Definition { own: [&self.definition.own, more].concat(), ..self.definition.clone() })?;
        Ok(Self { partition_keys: self.partition_keys.clone(), ..given })
    }
}

/// What a table must declare, and what its user should know.
#[derive(Clone, Default)]
pub struct Findings {
    pub properties: Pairs,
    pub notes: Vec<String>,
    /// The notes that only the user can answer.
    pub questions: Vec<String>,
}

impl Findings {
    pub(super) fn set(&mut self, key: &Key, value: impl Into<String>) {
        self.properties.push((spelling(key).into(), value.into()));
    }

    pub(super) fn add(&mut self, more: Self) {
        self.properties.extend(more.properties);
        self.notes.extend(more.notes);
        self.questions.extend(more.questions);
    }

    pub(super) fn unset(&mut self, key: &Key) {
        self.properties.retain(|(spelt, _)| key.names().all(|name| name != spelt));
    }

    pub(super) fn value(&self, key: &Key) -> Option<&str> {
        self.properties.iter().find(|(spelt, _)| key.names().any(|name| name == spelt)).map(|(_, value)| value.as_str())
    }

    pub(super) fn ask(&mut self, question: String) {
        self.questions.push(question.clone());
        self.note(question);
    }

    pub(super) fn note(&mut self, note: impl Into<String>) {
        self.notes.push(note.into());
    }
}

/// A name of Decant's own is safest, since Hive does not act on it.
pub(super) fn spelling(key: &Key) -> &'static str {
    key.names().find(|name| name.starts_with("decant.")).unwrap_or(key.name)
}
