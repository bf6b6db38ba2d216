//! Holds a member to its last record, such as `T|2|30.00`: that it is there, and that its figures are the member's.

use crate::batch::{Batch, Overflow, Store, View};
use crate::error::{Error, Result, printable, shown};
use crate::format::{Layout, Problems, Rows};
use crate::schema::Type;
use crate::table::Table;
use crate::text::Block;
use crate::values::print::{printed, push_decimal};
use crate::values::{Parser, read_value};

/// A sum of floats depends on their order, so it need only be this near, for its size.
const FLOAT_TOLERANCE: f64 = 1e-9;
const CURE: &str = "Records are missing or repeated: ask the sender for a new copy, or check decant.trailer";

pub struct Trailer {
    /// Of every kind so far, with the header's.
    records: u64,
    sums: Vec<Sum>,
    /// A summed column need not be selected, so it is read apart from the others.
    batch: Batch,
}

struct Sum {
    column: usize,
    kind: Type,
    group: String,
    total: Total,
}

/// One of the two is in use, by the column's type.
#[derive(Clone, Copy, Default)]
struct Total {
    unscaled: i128,
    float: f64,
}

impl Total {
    fn add(&mut self, kind: &Type, cell: [i64; 2], view: &View) {
        let exact = match kind {
            Type::Float | Type::Double => return self.float += f64::from_bits(cell[0] as u64),
            Type::Decimal { precision: 19.., .. } => {
                String::from_utf8_lossy(&printed(kind, cell, view)).replace('.', "").parse().unwrap_or(0)
            }
            _ => cell[0].into(),
        };
        self.unscaled = self.unscaled.saturating_add(exact);
    }

    fn agrees_with(self, other: Self) -> bool {
        self.unscaled == other.unscaled
            && (self.float - other.float).abs() <= FLOAT_TOLERANCE * self.float.abs().max(1.0)
    }
}

impl Trailer {
    pub fn of(table: &Table, records_above: u64) -> Result<Option<Self>> {
        let sum = |(column, group): (usize, &str)| Sum {
            column,
            kind: table.columns[column].kind.clone(),
            group: group.into(),
            total: Total::default(),
        };
        let sums = table.summed_columns()?.into_iter().map(sum).collect();
        Ok(table.text.trailer.is_some().then(|| Self { records: records_above, sums, batch: Batch::default() }))
    }

    pub fn count_records(&mut self, block: Block) {
        self.records += block.filled().count() as u64;
    }

    pub fn add_rows(&mut self, layout: &dyn Layout, rows: Rows) {
        for Sum { column, kind, total, .. } in &mut self.sums {
            self.batch.start(rows.records.len(), 1);
            layout.fill(rows, *column, self.batch.sink(rows.block.text, 0, kind), &mut Problems::default());
            let view = self.batch.view(rows.block.text);
            (0..view.rows).filter_map(|row| view.cell(kind, 0, row)).for_each(|cell| total.add(kind, cell, &view));
        }
    }

    /// `rows` counts the bad ones too.
    pub fn check(&self, table: &Table, layout: &dyn Layout, footer: Block, rows: u64) -> Result<()> {
        let last = footer.filled().next_back().map(|(_, record)| layout.text_of(footer, record));
        let mismatch = |found: String| {
            Error::data(format!("{found} decant.trailer. It may be cut short: ask the sender for a new copy"))
        };
        let last = last.ok_or_else(|| mismatch("it has no record to match".into()))?;
        let groups = table.text.trailer.as_ref().and_then(|trailer| trailer.captures(&last));
        let groups = groups.ok_or_else(|| mismatch(format!("its last record {} does not match", shown(&last))))?;
        let claim = |group: &str| groups.name(group).map(|claim| claim.as_bytes());
        for (group, count) in [("rows", rows), ("records", self.records + footer.filled().count() as u64)] {
            if let Some(claim) = claim(group).filter(|claim| String::from_utf8_lossy(claim).trim().parse() != Ok(count))
            {
                return Err(Error::data(format!(
                    "its trailer gives {} {group}, but there are {count}. {CURE}",
                    shown(claim)
                )));
            }
        }
        self.sums.iter().try_for_each(|sum| claim(&sum.group).map_or(Ok(()), |claim| sum.check(table, claim)))
    }
}

impl Sum {
    fn check(&self, table: &Table, claim: &[u8]) -> Result<()> {
        // A sum outgrows the type of what it adds up.
        let (kind, scale) = match self.kind {
            Type::Float | Type::Double => (Type::Double, None),
            Type::Decimal { scale, .. } => (Type::Decimal { precision: 38, scale }, Some(scale)),
            _ => (Type::Decimal { precision: 38, scale: 0 }, Some(0)),
        };
        let mut overflow = Overflow::default();
        let parser = table.format.rules().map(|rules| Parser::new(&rules.spelling, self.column, None));
        let cell = parser.and_then(|parser| {
            read_value(&parser, &kind, claim, &mut Store { text: claim, overflow: &mut overflow }).ok()?
        });
        let mut claimed = Total::default();
        cell.into_iter().for_each(|cell| claimed.add(&kind, cell, &overflow.view(claim)));
        if cell.is_some() && claimed.agrees_with(self.total) {
            return Ok(());
        }
        let mut found = Vec::new();
        match scale {
            Some(scale) => push_decimal(self.total.unscaled, scale, &mut found),
            None => found.extend(self.total.float.to_string().bytes()),
        }
        let name = printable(&table.columns[self.column].name);
        Err(Error::data(format!(
            "its trailer gives {} as the sum of {name}, but the rows add up to {}. {CURE}",
            shown(claim),
            String::from_utf8_lossy(&found)
        )))
    }
}
