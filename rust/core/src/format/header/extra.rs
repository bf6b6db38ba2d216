//! `decant_extra`: the fields that no column takes, by their header's texts.

use super::head::Head;
use super::mapping::Mapping;
use crate::batch::Sink;
use crate::format::fields::Notation;
use crate::format::rows::Rows;
use crate::schema::Type;
use crate::values::is_blank;
use std::borrow::Cow;
use std::collections::HashSet;

pub struct ExtraFields {
    /// Each with its key, unless it has no label.
    unread: Vec<(usize, Option<String>)>,
    /// A ragged record or a sheet's row can go on from this field.
    width: usize,
    null: Vec<u8>,
}

impl ExtraFields {
    pub fn new(head: &Head, mapping: &Mapping, null: &[u8]) -> Self {
        let mut keys = HashSet::new();
        let mut key_of = |field: usize| {
            let label = head.label(head.header.as_ref().filter(|header| field < header.width)?, field);
            let label = Some(String::from_utf8_lossy(&label).trim().to_owned()).filter(|label| !label.is_empty())?;
            // A MAP would keep only one of two values under the same key.
            Some(if keys.insert(label.clone()) { label } else { format!("{label}#{}", field + 1) })
        };
        let unread = mapping.unread_fields().into_iter().map(|field| (field, key_of(field))).collect();
        Self { unread, width: mapping.width, null: null.into() }
    }

    pub fn fill(&self, notation: &dyn Notation, rows: Rows, mut sink: Sink) {
        let mut entries = Vec::new();
        for (row, &record) in rows.records.iter().enumerate() {
            let beyond = (self.width..record.fields as usize).map(|field| (field, None));
            for (field, key) in self.unread.iter().map(|(field, key)| (*field, key.as_deref())).chain(beyond) {
                let raw = rows.block.field_if_any(record, field).filter(|raw| *raw != self.null);
                let value = raw.map(|raw| notation.text_of(raw));
                match key {
                    Some(key) => entries.push((Cow::from(key), value)),
                    None if value.as_ref().is_none_or(|value| is_blank(value)) => {}
                    None => entries.push((format!("#{}", field + 1).into(), value)),
                }
            }
            let store = &mut sink.store;
            sink.lane.put(row, (!entries.is_empty()).then_some([store.overflow.tape.len() as i64, 0]));
            store.overflow.tape.extend((!entries.is_empty()).then_some(entries.len() as i64));
            for (key, value) in entries.drain(..) {
                for text in [Some(key.as_bytes()), value.as_deref()] {
                    let cell = text.and_then(|text| store.bytes(text));
                    store.push_item(&Type::String, cell);
                }
            }
        }
    }
}
