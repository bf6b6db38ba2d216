//! The values that rows take from the records above them: from a title, a parent record, or a field that is not empty.

use crate::batch::{Cell, Overflow, Sink, Store};
use crate::check::Breach;
use crate::check::list::NOTHING_ABOVE;
use crate::format::{Layout, Problem, Problems, Rows};
use crate::record::{Block, Excerpt, Index, Record, scan};
use crate::table::{Carried, Table};
use crate::values::{Flaw, diagnose};

const NOTHING: Flaw = Flaw::Other(&NOTHING_ABOVE, "no record above it gives this column a value");

/// One column's values for the current block.
pub struct Carrying {
    pub of: Carried,
    /// Each holds for the records that start from its offset on. The first may come from an earlier block.
    values: Vec<(usize, Vec<u8>)>,
}

impl Carrying {
    pub fn new(of: &Carried, layout: &dyn Layout, above_data: &[u8]) -> Self {
        let mut index = Index::default();
        scan(&layout.framing().syntax, Excerpt::whole(above_data), usize::MAX, &mut index);
        index.drop_comments();
        let mut carrying = Self { of: of.clone(), values: Vec::new() };
        carrying.see_records(layout, Block { text: above_data, index: &index });
        carrying
    }

    /// Moves to the next block, and looks at all its records, be they rows or not.
    pub fn see_records(&mut self, layout: &dyn Layout, block: Block) {
        self.values = self.values.pop().map(|(_, last)| (0, last)).into_iter().collect();
        let Some(finder) = &self.of.finder else { return };
        for &record in &block.index.records {
            let text = if block.is_empty_row(record) { Default::default() } else { layout.text_of(block, record) };
            let group =
                finder.captures(&text).map(|found| found.get(1).map_or(&[][..], |group| group.as_bytes()).into());
            self.values.extend(group.map(|value| (block.index.span(record).start + 1, value)));
        }
    }

    /// Looks at the block's rows before the bad ones are dropped, whose values hold all the same.
    pub fn see_rows(&mut self, layout: &dyn Layout, Rows { block, records, .. }: Rows) {
        for &row in records.iter().filter(|_| self.of.finder.is_none()) {
            let field = layout.filled_field(block, row, self.of.column);
            let field = field.filter(|_| !layout.is_no_row(block, row).unwrap_or(false));
            self.values.extend(field.map(|field| (block.index.span(row).start + 1, field.into())));
        }
    }

    /// Which of the values is the row's. `None` if it has its own, and `Some(None)` if none has come yet.
    fn source(&self, layout: &dyn Layout, block: Block, row: Record) -> Option<Option<usize>> {
        let start = block.index.span(row).start;
        let source = self.values.partition_point(|(from, _)| *from <= start).checked_sub(1);
        match self.of.finder {
            Some(_) => Some(source),
            None => source.filter(|_| layout.filled_field(block, row, self.of.column).is_none()).map(Some),
        }
    }

    fn read(&self, table: &Table, layout: &dyn Layout, source: Option<usize>, store: &mut Store) -> Result<Cell, Flaw> {
        let text = &self.values[source.ok_or(NOTHING)?].1;
        match (&self.of.finder, layout.field_reader(self.of.column), table.formats.own.rules()) {
            (None, Some(reader), _) => reader.read(text, store, &mut Vec::new()),
            (_, _, Some(rules)) if !text.is_empty() => {
                let column = rules.of_column(self.of.column, None);
                column.parser.read(column.kind, String::from_utf8_lossy(text).as_bytes(), store)
            }
            _ => Ok(None),
        }
    }

    /// Puts the carried values, each of which is converted once. Without a sink it only notes the bad ones.
    pub fn fill(
        &self,
        table: &Table,
        layout: &dyn Layout,
        rows: Rows,
        mut sink: Option<Sink>,
        problems: &mut Problems,
    ) {
        let mut overflow = Overflow::default();
        let mut last = None;
        for (row, &record) in rows.records.iter().enumerate() {
            let Some(source) = self.source(layout, rows.block, record) else { continue };
            let value = last.take().filter(|(known, _)| *known == source).map(|(_, value)| value);
            let value = value.unwrap_or_else(|| match &mut sink {
                Some(sink) => self.read(table, layout, source, &mut sink.store),
                None => self.read(table, layout, source, &mut Store { text: rows.block.text, overflow: &mut overflow }),
            });
            if let Err(flaw) = &value {
                problems.add(row, Problem::Value { column: self.of.column, flaw: flaw.clone() });
            }
            sink.iter_mut().for_each(|sink| sink.lane.put(row, value.clone().unwrap_or(None)));
            last = Some((source, value));
        }
    }

    /// Why the row's carried value is bad, if it has one.
    pub fn explain(
        &self,
        table: &Table,
        layout: &dyn Layout,
        block: Block,
        row: Record,
        flaw: &Flaw,
    ) -> Option<Breach> {
        let Some(source) = self.source(layout, block, row)? else {
            return Some(Breach::new(&NOTHING_ABOVE, "no record above it has this column's value"));
        };
        let text = &self.values[source].1;
        match layout.field_reader(self.of.column).filter(|_| self.of.finder.is_none()) {
            Some(reader) => Some(reader.explain(text, flaw)),
            None => {
                let column = table.formats.own.rules()?.of_column(self.of.column, None);
                Some(diagnose(&column.parser, column.kind, text, flaw))
            }
        }
    }
}
