//! Holds a member to its last record, such as `T|2|30.00`: that it is there, and that its figures are the member's.

use crate::batch::{Batch, Lanes, Overflow, Store, View};
use crate::check::Breach;
use crate::check::list::{NO_TRAILER, TRAILER_COUNT, TRAILER_SUM};
use crate::error::{Error, Result, printable, shown};
use crate::format::fields::Field;
use crate::format::{Layout, Problems, Rows};
use crate::property::catalog::{IMPLIED_DECIMALS, Promise};
use crate::record::Block;
use crate::schema::Type;
use crate::table::Table;
use crate::values::Parser;
use crate::values::number::Marks;
use crate::values::print::{printed, push_decimal};

/// A sum of doubles depends on their order, so it need only be this near, for its size.
const DOUBLE_TOLERANCE: f64 = 1e-9;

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
    /// How far `float` may be from the sum of the values as they were written.
    rounding: f64,
}

impl Total {
    fn add(&mut self, kind: &Type, cell: [i64; 2], view: &View) {
        let exact = match kind {
            Type::Float | Type::Double => {
                let value = f64::from_bits(cell[0] as u64);
                self.rounding += value.abs() * if *kind == Type::Float { f32::EPSILON.into() } else { f64::EPSILON };
                return self.float += value;
            }
            Type::Decimal { precision: 19.., .. } => {
                String::from_utf8_lossy(&printed(kind, cell, view)).replace('.', "").parse().unwrap_or(0)
            }
            _ => cell[0].into(),
        };
        self.unscaled = self.unscaled.saturating_add(exact);
    }

    fn agrees_with(self, other: Self) -> bool {
        let tolerance = self.rounding + other.rounding + DOUBLE_TOLERANCE * self.float.abs().max(1.0);
        self.unscaled == other.unscaled && (self.float - other.float).abs() <= tolerance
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
        Ok(table.options.trailer.is_some().then(|| Self { records: records_above, sums, batch: Batch::default() }))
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

    /// The same for rows that are being written.
    pub fn add_written(&mut self, view: &View, lanes: &Lanes) {
        for Sum { column, kind, total, .. } in &mut self.sums {
            let lane = lanes.of_column[*column].unwrap_or_default();
            (0..view.rows).filter_map(|row| view.cell(kind, lane, row)).for_each(|cell| total.add(kind, cell, view));
        }
    }

    /// Each group with its sum, spelt as its column's values are. Fails for one that would not be read as it is meant.
    pub fn spelt_sums(&self, table: &Table) -> Result<Vec<(&str, String)>> {
        let mark = table.formats.own.rules().map_or('.', |rules| rules.spelling.marks.decimal);
        let mut spelt = Vec::new();
        for sum in &self.sums {
            let printed = sum.printed();
            let (whole, decimals) = printed.split_once('.').unwrap_or((&printed, ""));
            let text = match table.properties.given_for(&IMPLIED_DECIMALS, &table.columns[sum.column].name)? {
                Some(implied) => format!("{whole}{decimals:0<0$.0$}", implied as usize),
                None => printed.replace('.', &mark.to_string()),
            };
            sum.check(table, Claim { text: text.as_bytes(), is_stored: false }).map_err(|_| {
                Error::data(format!("{} is {printed}, which the trailer cannot hold. Leave that sum out", sum.group))
            })?;
            spelt.push((sum.group.as_str(), text));
        }
        Ok(spelt)
    }

    /// `rows` counts the bad ones too.
    pub fn check(&self, table: &Table, layout: &dyn Layout, footer: Block, rows: u64) -> Result<()> {
        let mismatch = |found: String| Breach::new(&NO_TRAILER, format!("{found} decant.trailer"));
        let (_, record) = footer.filled().next_back().ok_or_else(|| mismatch("it has no record to match".into()))?;
        let last = layout.text_of(footer, record);
        let groups = table.options.trailer.as_ref().and_then(|trailer| trailer.captures(&last));
        let groups = groups.ok_or_else(|| mismatch(format!("its last record {} does not match", shown(&last))))?;
        let claim = |group: &str| groups.name(group).map(|claim| claim.as_bytes());
        for (group, count) in [("rows", rows), ("records", self.records + footer.filled().count() as u64)] {
            if let Some(claim) = claim(group).filter(|claim| String::from_utf8_lossy(claim).trim().parse() != Ok(count))
            {
                let cause = format!("its trailer gives {} {group}, but there are {count}", shown(claim));
                return Err(Breach::new(&TRAILER_COUNT, cause).into());
            }
        }
        let fields = layout.fields_of(footer, record);
        for (sum, text) in self.sums.iter().filter_map(|sum| Some((sum, claim(&sum.group)?))) {
            sum.check(table, Claim { text, is_stored: fields.contains(&Field::Number(text.into())) })?;
        }
        Ok(())
    }
}

/// What a trailer gives as a sum.
struct Claim<'a> {
    text: &'a [u8],
    /// It is a stored number, which has no marks but has the noise of binary fractions: 3.3000000000000003.
    is_stored: bool,
}

impl Claim<'_> {
    fn read(&self, parser: Parser, kind: &Type) -> Option<Total> {
        let parser = if self.is_stored { Parser { marks: Marks::PLAIN, ..parser } } else { parser };
        let text = match *kind {
            Type::Decimal { scale, .. } if self.is_stored => {
                let number: f64 = std::str::from_utf8(self.text).ok()?.parse().ok()?;
                &format!("{number:.*}", usize::from(scale)).into_bytes()
            }
            _ => self.text,
        };
        let mut overflow = Overflow::default();
        let cell = parser.read(kind, text, &mut Store { text, overflow: &mut overflow }).ok()??;
        let mut total = Total::default();
        total.add(kind, cell, &overflow.view(text));
        Some(total)
    }
}

impl Sum {
    fn printed(&self) -> String {
        let mut text = Vec::new();
        match self.kind {
            Type::Float | Type::Double => return self.total.float.to_string(),
            Type::Decimal { scale, .. } => push_decimal(self.total.unscaled, scale, &mut text),
            _ => push_decimal(self.total.unscaled, 0, &mut text),
        }
        String::from_utf8_lossy(&text).into()
    }

    fn check(&self, table: &Table, claim: Claim) -> Result<()> {
        // A sum outgrows the type of what it adds up.
        let kind = match self.kind {
            Type::Float | Type::Double => Type::Double,
            Type::Decimal { scale, .. } => Type::Decimal { precision: 38, scale },
            _ => Type::Decimal { precision: 38, scale: 0 },
        };
        let parser = table.formats.own.rules().map(|rules| rules.of_column(self.column, None).parser);
        if parser.and_then(|parser| claim.read(parser, &kind)).is_some_and(|claimed| claimed.agrees_with(self.total)) {
            return Ok(());
        }
        let name = printable(&table.columns[self.column].name);
        let may_round = matches!(self.kind, Type::Decimal { .. }) && !table.options.promises.requires(Promise::Scale);
        let found = self.printed();
        let cause =
            format!("its trailer gives {} as the sum of {name}, but the rows add up to {found}", shown(claim.text));
        let breach = Breach::new(&TRAILER_SUM, cause);
        Err(if may_round { breach.remark("If the column rounds their values, widen its scale.") } else { breach }
            .into())
    }
}
