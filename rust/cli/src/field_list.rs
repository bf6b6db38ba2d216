//! Reads the layout of fixed-width text from a CSV of name, start, length or end, and optionally type.

use crate::printer::printed_row;
use decant_core::error::{Error, Result, shown};
use decant_core::infer::{Given, Glance, ListedColumn, table_of_strings};
use decant_core::scan::{Query, Reader};
use decant_core::schema::{Column, Type, parse_columns};
use decant_core::table::{Definition, Table};
use decant_core::wrapping::{Member, OneMember};

type Row = Vec<Option<String>>;

pub struct FieldList {
    pub columns: Vec<ListedColumn>,
    /// For `decant.fields`.
    pub fields: String,
    pub note: String,
}

impl FieldList {
    /// `blank` is a table without properties.
    pub fn read(path: &str, text: String, blank: Definition) -> Result<Self> {
        let (header, rows) = read_rows(path, text, blank).map_err(|error| {
            Error::usage(format!("the layout must be a CSV, with quotes around a type such as DECIMAL(7,2). {error}"))
        })?;
        let places = Places::of(&header);
        let entries = rows.iter().map(|row| places.entry(row)).collect::<Result<Vec<_>>>()?;
        let counts_from_zero = entries.iter().any(|entry| entry.start == 0);
        // From 0, some write the last position and some the one after it.
        if counts_from_zero && places.length.is_none() {
            return Err(Error::usage("a layout that counts from 0 must give lengths, not ends"));
        }
        let note = match counts_from_zero {
            true => "The layout is taken to count from 0, because a field starts at 0.",
            false => "The layout is taken to count from 1, because no field starts at 0.",
        };
        let positions = |entry: &Entry| {
            let first = entry.start + u64::from(counts_from_zero);
            format!("{first}-{}", first + entry.length - 1)
        };
        Ok(Self {
            fields: entries.iter().map(positions).collect::<Vec<_>>().join(","),
            columns: entries.into_iter().map(|entry| entry.column).collect(),
            note: note.into(),
        })
    }
}

fn read_rows(path: &str, text: String, blank: Definition) -> Result<(Vec<Column>, Vec<Row>)> {
    let member = Member::of_file(path);
    let glance = Glance { member: &member, bytes: text.as_bytes(), is_whole: true };
    let query = Query::new(Table::new(&table_of_strings(&Given::new(blank)?, &glance)?)?, |_| true);
    let mut reader = Reader::of_members(query.clone(), OneMember::new(member.clone(), text.as_bytes()), path);
    let mut rows = Vec::new();
    while let Some(view) = reader.next_batch()? {
        rows.extend((0..view.rows).map(|row| printed_row(&query, &view, row)));
    }
    Ok((query.table.columns.clone(), rows))
}

struct Entry {
    column: ListedColumn,
    start: u64,
    length: u64,
}

/// Which of the layout's columns gives what.
struct Places {
    name: usize,
    start: usize,
    length: Option<usize>,
    end: Option<usize>,
    kind: Option<usize>,
}

impl Places {
    /// By the words of the header. Without one that names the start, they stand in the usual order.
    fn of(header: &[Column]) -> Self {
        let find = |words: &[&str]| {
            let has = |word: &&str| header.iter().position(|column| column.name.split('_').any(|own| own == *word));
            words.iter().find_map(has)
        };
        let Some(start) = find(&["start", "from", "begin", "offset", "position", "pos"]) else {
            return Self { name: 0, start: 1, length: Some(2), end: None, kind: Some(3) };
        };
        let end = find(&["end", "to", "stop"]);
        let length = find(&["length", "len", "width", "size"]);
        Self {
            name: find(&["name", "column", "field", "variable"]).unwrap_or(0),
            start,
            length: if end.is_some() { length } else { length.or(Some(start + 1)) },
            end,
            kind: find(&["type", "datatype"]),
        }
    }

    fn entry(&self, row: &Row) -> Result<Entry> {
        let cell = |place: Option<usize>| place.and_then(|at| row.get(at)?.as_deref()).unwrap_or_default().trim();
        let name = cell(Some(self.name));
        let refuse = |place, what: &str| {
            Error::usage(format!("in the layout, {} of {} is no {what}", shown(cell(place)), shown(name)))
        };
        let number = |place, what| cell(place).parse::<u32>().map(u64::from).map_err(|_| refuse(place, what));
        let start = number(Some(self.start), "start")?;
        let length = match self.length {
            Some(_) => number(self.length, "length")?,
            None => (number(self.end, "end")? + 1).saturating_sub(start),
        };
        if length == 0 {
            return Err(refuse(self.length.or(self.end), "length or end of a field"));
        }
        let kind = match &*cell(self.kind).to_lowercase() {
            "" => None,
            "char" | "varchar" | "text" => Some(Type::String),
            kind => {
                let cure = "Hive type. Give one such as INT or DECIMAL(7,2), or none to have it found";
                Some(parse_columns(&format!("c {kind}")).map_err(|_| refuse(self.kind, cure))?.remove(0).kind)
            }
        };
        Ok(Entry { column: ListedColumn { name: name.into(), kind }, start, length })
    }
}
