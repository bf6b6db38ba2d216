//! Reads the layout of fixed-width text from a CSV of name, start, length and optionally type.

use crate::printer::printed_row;
use decant_core::error::{Error, Result, shown};
use decant_core::infer::{Given, ListedColumn, Sample, table_of_strings};
use decant_core::scan::Query;
use decant_core::schema::parse_columns;
use decant_core::table::{Definition, Table};
use decant_core::wrapping::Member;

pub struct Layout {
    pub columns: Vec<ListedColumn>,
    /// For `decant.fields`.
    pub fields: String,
    pub note: String,
}

impl Layout {
    /// `blank` is a table without properties.
    pub fn read(path: &str, text: String, blank: Definition) -> Result<Self> {
        let given = Given::new(blank)?;
        let sample = Sample { member: Member::of_file(path), bytes: text.into(), is_whole: true };
        let query = Query::new(Table::new(&table_of_strings(&given, &sample)?)?, |_| true);
        let mut rows = Vec::new();
        sample.read(&query, |view| {
            rows.extend((0..view.rows).map(|row| printed_row(&query, view, row)));
            Ok(())
        })?;
        let place = |words: &[&str], usual| {
            query.table.columns.iter().position(|column| words.contains(&&*column.name)).unwrap_or(usual)
        };
        let [name, start, length, kind] = [
            place(&["name", "column", "field"], 0),
            place(&["start", "position"], 1),
            place(&["length", "width", "size"], 2),
            place(&["type"], 3),
        ];
        let mut columns = Vec::new();
        let mut stretches = Vec::new();
        for row in &rows {
            let cell = |at: usize| row.get(at).and_then(Option::as_deref).unwrap_or_default().trim();
            let refuse = |what: &str| Error::usage(format!("in the layout, {} has no valid {what}", shown(cell(name))));
            let number = |at, what| cell(at).parse::<u32>().map(u64::from).map_err(|_| refuse(what));
            stretches.push((number(start, "start")?, number(length, "length")?));
            let typed = Some(cell(kind))
                .filter(|kind| !kind.is_empty())
                .map(|kind| parse_columns(&format!("c {kind}")).map_err(|_| refuse("Hive type")));
            columns.push(ListedColumn {
                name: cell(name).into(),
                kind: typed.transpose()?.map(|mut parsed| parsed.remove(0).kind),
            });
        }
        let counts_from_zero = stretches.iter().any(|&(start, _)| start == 0);
        let note = match counts_from_zero {
            true => "The layout is taken to count from 0, because a field starts at 0.",
            false => "The layout is taken to count from 1, because no field starts at 0.",
        };
        let entry = |&(start, length): &(u64, u64)| {
            let first = start + u64::from(counts_from_zero);
            format!("{first}-{}", first + length - 1)
        };
        Ok(Self { columns, fields: stretches.iter().map(entry).collect::<Vec<_>>().join(","), note: note.into() })
    }
}
