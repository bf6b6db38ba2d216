//! A header's labels, where they are more than the fields of one record: several rows joined, or names that are blank,
//! repeated or left out.

use super::columns::{NamedColumns, Widths};
use super::first_records::FirstRecords;
use super::names::{Naming, loosely};
use crate::record::Record;
use crate::schema::field_columns;
use std::collections::HashSet;

/// No table is wider, and no label longer. Joining copies an upper label for each field under it.
const MOST_LABELS: usize = 1 << 14;
const LONGEST_LABEL: usize = 500;

pub struct Header {
    /// Of its first record and its last.
    pub number: usize,
    pub last: usize,
    pub record: Record,
    /// The number of fields that it stands over.
    pub width: usize,
    /// Set if they are not simply the record's fields.
    pub labels: Option<Vec<String>>,
    pub naming: Naming,
    /// Whether the records below its first help to name a column.
    pub names_by_all_rows: bool,
    /// Otherwise it is just the last record that is counted.
    pub is_found_by_name: bool,
}

pub fn naming_of(table: &NamedColumns, records: &FirstRecords, record: Record) -> Naming {
    if table.looks_for_names() {
        table.names.find_in(records.block().fields(record), &*records.notation)
    } else {
        Naming::default()
    }
}

fn texts(records: &FirstRecords, record: Record) -> Vec<String> {
    let text = |field| {
        let text = records.notation.text_of(field);
        String::from_utf8_lossy(&text[..text.len().min(LONGEST_LABEL)]).trim().to_owned()
    };
    records.block().fields(record).take(MOST_LABELS).map(text).collect()
}

/// `Sales,` above `Q1,Q2` gives `Sales Q1` and `Sales Q2`.
pub fn joined_labels(rows: &[Vec<String>]) -> Vec<String> {
    let mut in_force = vec![""; rows.len()];
    let joined = (0..rows.iter().map(Vec::len).max().unwrap_or(0)).map(|field| {
        let mut continues = (1..rows.len()).any(|level| rows[level].get(field).is_some_and(|own| !own.is_empty()));
        for (level, row) in rows.iter().enumerate() {
            let own = row.get(field).map_or("", String::as_str);
            continues &= own.is_empty() && level + 1 < rows.len();
            if !continues {
                in_force[level] = own;
            }
        }
        in_force.iter().copied().filter(|text| !text.is_empty()).collect::<Vec<_>>().join(" ")
    });
    joined.collect()
}

/// A column called `c3` takes the third field, if that has no name.
fn columns_named_by_place(table: &NamedColumns) -> impl Iterator<Item = (usize, usize)> {
    let place = |name: &str| {
        name.strip_prefix('c')?.parse::<usize>().ok().filter(|&place| place <= MOST_LABELS)?.checked_sub(1)
    };
    field_columns(&table.rules.columns).filter_map(move |(number, _)| Some((number, place(&table.headers[number])?)))
}

impl Header {
    /// The header that would start with this record.
    pub fn at(table: &NamedColumns, records: &FirstRecords, number: usize) -> Option<Self> {
        let rows = records.block().index.records.get(number..)?;
        let (&record, rows) = (rows.first()?, &rows[..rows.len().min(table.header_rows)]);
        let mut header = Self {
            number,
            last: number + rows.len() - 1,
            record,
            width: record.fields as usize,
            labels: None,
            naming: naming_of(table, records, record),
            names_by_all_rows: false,
            is_found_by_name: false,
        };
        if rows.len() > 1 {
            header.join(table, rows.iter().map(|&row| texts(records, row)).collect());
        }
        header.is_found_by_name = table.names.is_header(&header.naming);
        Some(header)
    }

    fn join(&mut self, table: &NamedColumns, rows: Vec<Vec<String>>) {
        self.width = rows.iter().map(Vec::len).max().unwrap_or(0);
        let labels = joined_labels(&rows);
        let by_first = std::mem::replace(&mut self.naming, table.names.find_among(&labels));
        self.names_by_all_rows = self.naming.field_of.keys().any(|column| !by_first.field_of.contains_key(column));
        for (column, field) in by_first.field_of {
            if self.naming.is_name.get(field) == Some(&false) && !self.naming.field_of.contains_key(&column) {
                self.naming.take(column, field);
                self.naming.ambiguous = self.naming.ambiguous.or(by_first.ambiguous.filter(|&other| other == column));
            }
        }
        self.labels = Some(labels);
    }

    /// Gives the fields whose labels are blank or repeated to the columns that no name takes, if they are as many.
    pub fn pair_the_rest(&mut self, table: &NamedColumns, records: &FirstRecords, sample: &[Record]) {
        let is_settled = self.naming.field_of.len() == table.width && self.naming.ambiguous.is_none();
        if is_settled || self.naming.field_of.is_empty() || self.width > MOST_LABELS {
            return;
        }
        let mut labels = self.labels.clone().unwrap_or_else(|| texts(records, self.record));
        if self.lacks_its_first_name(table, sample) {
            labels.insert(0, String::new());
        }
        let mut seen = HashSet::new();
        let mut is_repeat = |label: &String| !seen.insert(label.to_lowercase());
        let mut firsts: Vec<_> =
            labels.iter().map(|label| if is_repeat(label) { String::new() } else { label.clone() }).collect();
        let mut naming = if self.last == self.number { table.names.find_among(&firsts) } else { self.naming.clone() };
        for (column, field) in columns_named_by_place(table) {
            let is_blank = labels.get(field).map_or(table.widths == Widths::Any, String::is_empty);
            if is_blank && !naming.field_of.contains_key(&column) {
                let width = labels.len().max(field + 1);
                [&mut labels, &mut firsts].into_iter().for_each(|texts| texts.resize(width, String::new()));
                naming.is_name.resize(width, false);
                naming.take(column, field);
            }
        }
        // A spreadsheet pads its header with separators, under which nothing stands.
        let block = records.block();
        let has_value =
            |field| sample.iter().any(|&row| block.field_if_any(row, field).is_some_and(|raw| !block.is_blank(raw)));
        let used =
            (0..labels.len()).rfind(|&field| !labels[field].is_empty() || has_value(field)).map_or(0, |last| last + 1);
        let repeated: HashSet<_> =
            (0..used).filter(|&field| firsts[field].is_empty()).map(|field| loosely(&labels[field])).collect();
        let is_open = |&field: &usize| {
            !naming.is_name[field] && (firsts[field].is_empty() || repeated.contains(&loosely(&labels[field])))
        };
        let fields: Vec<_> = (0..used).filter(is_open).take(table.width).collect();
        let columns = field_columns(&table.rules.columns).map(|(column, _)| column);
        let columns: Vec<_> = columns.filter(|column| !naming.field_of.contains_key(column)).collect();
        let is_paired =
            if columns.is_empty() { self.naming.ambiguous.is_none() } else { fields.len() == columns.len() };
        if is_paired && naming.ambiguous.is_none() {
            columns.into_iter().zip(fields).for_each(|(column, field)| naming.take(column, field));
            (self.width, self.naming, self.labels) = (labels.len(), naming, Some(labels));
        }
    }

    /// As R writes its rows' names. Look-alike: a separator too many in the data, where the table wants no more fields.
    fn lacks_its_first_name(&self, table: &NamedColumns, sample: &[Record]) -> bool {
        let first = field_columns(&table.rules.columns).next().map(|(column, _)| column);
        let lacks_only_first = self.naming.field_of.len() + 1 == table.width
            && first.is_some_and(|first| !self.naming.field_of.contains_key(&first));
        let is_one_short = !sample.is_empty() && sample.iter().all(|row| row.fields as usize == self.width + 1);
        let counts_fields = table.widths != Widths::Any && !table.rules.spelling.is_ragged;
        lacks_only_first && is_one_short && counts_fields && self.width + 1 == table.width && self.last == self.number
    }
}
