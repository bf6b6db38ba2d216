//! Changes to a table's properties that keep what is there.

use super::outcome::Drift;
use crate::error::{Error, Result};
use crate::infer::finding::list_of;
use crate::infer::given::Given;
use crate::property::catalog::{
    CHARSET, COLUMN_ALIASES, COLUMN_FORMAT, COLUMN_NULL_VALUES, CURRENCY, DATE_FORMAT, NULL_VALUES, Promise, REQUIRE,
    TABLE_KEYS,
};
use crate::property::{Kind, List, Pairs, steers_inference};
use crate::table::Definition;

/// Under the name by which the table has the property, if it has it.
pub fn set(settings: &mut Pairs, name: &str, value: String) {
    let key = TABLE_KEYS.iter().find(|key| key.names().any(|own| own == name));
    let is_same = |other: &str| other == name || key.is_some_and(|key| key.names().any(|own| own == other));
    match settings.iter_mut().rfind(|(other, _)| is_same(other)) {
        Some((_, old)) => *old = value,
        None => settings.push((name.into(), value)),
    }
}

/// False if the list has all the items already.
pub fn add_items(table: &mut Definition, name: &str, items: &[String]) -> Result<bool> {
    let mut all = items_of(table.properties()?.text_of(name));
    let known = all.len();
    for item in items {
        all.extend((!all.contains(item)).then(|| item.clone()));
    }
    if all.len() > known {
        set(&mut table.own, name, list_of(&all));
    }
    Ok(all.len() > known)
}

pub fn items_of(list: Option<&str>) -> Vec<String> {
    list.and_then(|list| List.read(list).ok()).unwrap_or_default()
}

/// A column's own patterns, or else its table's.
pub fn patterns_of(table: &Definition, column: &str) -> Result<Vec<String>> {
    let properties = table.properties()?;
    let text = properties.given_for(&COLUMN_FORMAT, column)?.or(properties.given(&DATE_FORMAT)?);
    Ok(text.iter().flat_map(|text| text.split(" | ")).map(String::from).collect())
}

/// False if the column has them all. Where two would read a value differently, the reader refuses it.
pub fn add_patterns(table: &mut Definition, column: &str, more: Vec<String>) -> Result<bool> {
    let mut all = patterns_of(table, column)?;
    let more: Vec<_> = more.into_iter().filter(|pattern| !all.contains(pattern)).collect();
    if more.is_empty() {
        return Ok(false);
    }
    all.extend(more);
    set(&mut table.own, &COLUMN_FORMAT.key.name_for(column), all.join(" | "));
    Ok(true)
}

/// False if the table does not require it.
pub fn drop_promise(table: &mut Definition, promise: Promise) -> Result<bool> {
    let promises = table.properties()?.get(&REQUIRE)?;
    let others: Vec<_> = promises.iter().filter(|own| **own != promise).map(|own| own.word()).collect();
    if others.len() < promises.len() {
        set(&mut table.own, REQUIRE.key.name, others.join(","));
    }
    Ok(others.len() < promises.len())
}

/// An answer about a column waits until the table has that column. One about a charset is for the files that need it.
pub fn apply_answers(drift: &mut Drift, answers: &Pairs) -> Result<()> {
    let table = &mut drift.table;
    for (name, value) in answers.iter().filter(|(name, _)| name != CHARSET.key.name) {
        let column = name.strip_prefix("decant.column.").and_then(|rest| rest.split('.').next());
        let place = column.map(|column| table.columns.iter().position(|own| own.name == column));
        let column = column.unwrap_or_default();
        let lists = [&COLUMN_ALIASES.key, &COLUMN_NULL_VALUES.key, &NULL_VALUES.key, &CURRENCY.key];
        match place {
            Some(None) => {}
            Some(Some(place)) if steers_inference(name) => {
                let own = vec![(name.clone(), value.clone())];
                let given = Given::new(Definition::new(Vec::new(), own, table.charsets.clone()))?;
                given.type_of(column)?.into_iter().for_each(|kind| table.columns[place].kind = kind);
            }
            _ if *name == COLUMN_ALIASES.key.name_for(column) && value.is_empty() => drift.gone.push(column.into()),
            _ if *name == COLUMN_FORMAT.key.name_for(column) => {
                add_patterns(table, column, value.split(" | ").map(String::from).collect())?;
            }
            _ if value.is_empty() && table.properties()?.text_of(name).is_none() => {
                set(&mut table.own, name, String::new())
            }
            _ if lists.iter().any(|key| key.name_for(column) == *name) => {
                add_items(table, name, &items_of(Some(value)))?;
            }
            // It only takes promises away, and leaves those on the header to `names`.
            _ if name == REQUIRE.key.name => {
                let kept = REQUIRE.kind.read(value).map_err(|why| Error::usage(format!("{name}: {why}")))?;
                for promise in [Promise::AllFields, Promise::LineEnd, Promise::Scale, Promise::Rows] {
                    if !kept.contains(&promise) {
                        drop_promise(table, promise)?;
                    }
                }
            }
            _ => set(&mut table.own, name, value.clone()),
        }
    }
    Ok(())
}
