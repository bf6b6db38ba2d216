//! The properties of a fixed-width table, and where they put the fields of one record.

use crate::error::{Error, Result};
use crate::format::fields::FieldRules;
use crate::property::Properties;
use crate::property::catalog::{EMPTY_ROWS, EmptyRows, FIELD_UNIT, FIELDS, Promise, RECORD_END, RECORD_LENGTH, Unit};
use crate::schema::{Column, field_columns};
use crate::text::{Mark, RecordLength, Ruler, Syntax, TextOptions};
use std::ops::Range;
use std::sync::Arc;

const LAST_POSITION: usize = 1 << 26;

pub struct Field {
    pub column: usize,
    /// From 0.
    pub units: Range<usize>,
    /// The numbers of its start and its end among the table's edges.
    pub(super) edges: [usize; 2],
    pub(super) keeps_leading_spaces: bool,
}

pub struct Fixed {
    pub rules: FieldRules,
    pub fields: Vec<Field>,
    pub ruler: Arc<Ruler>,
    /// Measures in bytes, if the table does not say which unit it means and the two can differ.
    pub(super) rival_ruler: Option<Ruler>,
    pub syntax: Syntax,
    pub(super) text: Arc<TextOptions>,
    /// Where any field starts or ends, in order.
    pub(super) edges: Vec<usize>,
    /// A shorter record is a bad row.
    least_length: usize,
    pub(super) keeps_empty_rows: bool,
}

#[derive(Clone, Copy)]
pub enum Fault {
    /// With the record's length.
    Short(usize),
    /// With the position that lies inside a character.
    SplitCharacter(usize),
}

/// `10` is a width after the last field, and `21-30` positions from 1.
pub fn stretches(entries: &[String]) -> Option<Vec<Range<usize>>> {
    let mut end = 0;
    let number = |text: &str| text.trim().parse().ok().filter(|number| (1..=LAST_POSITION).contains(number));
    let stretch = |entry: &String| {
        let stretch = match entry.split_once('-') {
            Some((first, last)) => number(first)? - 1..number(last)?,
            None => end..end + number(entry)?,
        };
        end = stretch.end;
        Some(stretch).filter(|stretch| !stretch.is_empty() && end <= LAST_POSITION)
    };
    entries.iter().map(stretch).collect()
}

impl Fixed {
    pub fn new(columns: &[Column], properties: &Properties, text: Arc<TextOptions>) -> Result<Self> {
        let rules = FieldRules::new(columns, properties, &text)?;
        let stretches = declared_stretches(properties, field_columns(columns).count())?;
        let mut edges: Vec<_> = stretches.iter().flat_map(|stretch| [stretch.start, stretch.end]).collect();
        edges.sort_unstable();
        edges.dedup();
        let field = |((column, own), units): ((usize, &Column), Range<usize>)| Field {
            column,
            edges: [units.start, units.end].map(|edge| edges.partition_point(|&other| other < edge)),
            units,
            keeps_leading_spaces: own.kind.is_text() && !rules.trims,
        };
        let fields: Vec<_> = field_columns(columns).zip(stretches).map(field).collect();

        // Ragged right: a line may end before its last field does, if that is text.
        let length = edges[edges.len() - 1];
        let must_be_whole = |field: &&Field| field.units.end < length || !columns[field.column].kind.is_text();
        let least_length = fields.iter().filter(must_be_whole).map(|field| field.units.end).max().unwrap_or(0);

        let ruler = Arc::new(Ruler::new(properties.get(&FIELD_UNIT)?, &text.charset)?);
        let is_in_doubt = !properties.is_given(&FIELD_UNIT.key) && !text.charset.is_single_byte();
        let rival_ruler = is_in_doubt.then(|| Ruler::new(Unit::Bytes, &text.charset)).transpose()?;
        let rival_ruler = rival_ruler.filter(Ruler::counts_ascii_as_one);
        let mut syntax = text.line_syntax();
        syntax.pads_with_tabs = rules.trims_tabs();
        if let Some(units) = record_length(properties, &text, length)? {
            syntax.record_length = Some(RecordLength { units, ruler: ruler.clone() });
        }
        let keeps_empty_rows = properties.get(&EMPTY_ROWS)? == EmptyRows::Keep;
        Ok(Self { rules, fields, ruler, rival_ruler, syntax, text, edges, least_length, keeps_empty_rows })
    }

    /// Where the last field ends.
    pub fn length(&self) -> usize {
        self.edges[self.edges.len() - 1]
    }

    /// How long a whole line is. Where the first lines are all equally long, they show the filler after the last field.
    pub(super) fn full_length(&self, ruler: &Ruler, data: &[u8]) -> usize {
        const LINES_COMPARED: usize = 20;
        let mut lengths: Vec<_> =
            self.syntax.lines(data).take(LINES_COMPARED + 1).map(|line| ruler.length(line)).collect();
        // The last may be unfinished.
        lengths.pop();
        match lengths[..] {
            [first, _, ..] if lengths.iter().all(|&length| length == first) => first.max(self.length()),
            _ => self.length(),
        }
    }

    /// Whether a line that is not ASCII seems padded by bytes: it is `full` bytes long, and that gives other fields
    /// than the `offsets` that characters gave. Look-alike: a line that ends early, after an `ö` in its last field.
    pub(super) fn fits_only_in_bytes(&self, line: &[u8], offsets: &[usize], full: usize) -> bool {
        let Some(ruler) = &self.rival_ruler else { return false };
        let bytes = ruler.length(line);
        let moves = |(&edge, &offset): (&usize, &usize)| ruler.advance(line, Mark::default(), edge).offset != offset;
        (bytes == self.length() || bytes == full) && self.edges.iter().zip(offsets).any(moves)
    }

    /// Finds each edge's offset in a record. Those beyond its end lie at its end.
    pub(super) fn measure(&self, record: &[u8], offsets: &mut [usize]) -> Option<Fault> {
        let mut mark = Mark::default();
        let mut fault = None;
        // Up to here each byte is a unit, so nothing needs counting.
        let mut plain_end = 0;
        for (offset, &edge) in offsets.iter_mut().zip(&self.edges) {
            if plain_end <= mark.offset {
                plain_end = mark.offset + self.ruler.plain_length(&record[mark.offset..]);
            }
            let plain = edge.saturating_sub(mark.units).min(plain_end - mark.offset);
            mark = Mark { offset: mark.offset + plain, units: mark.units + plain };
            if mark.units < edge && mark.offset < record.len() {
                mark = self.ruler.advance(record, mark, edge);
            }
            *offset = mark.offset;
            fault = fault.or((mark.units > edge).then_some(Fault::SplitCharacter(edge)));
        }
        fault.or(self.shortfall(mark.units))
    }

    /// The same for a record in which each byte is a unit.
    #[inline]
    pub(super) fn measure_plain(&self, length: usize, offsets: &mut [usize]) -> Option<Fault> {
        offsets.iter_mut().zip(&self.edges).for_each(|(offset, &edge)| *offset = edge.min(length));
        self.shortfall(length)
    }

    fn shortfall(&self, units: usize) -> Option<Fault> {
        (units < self.least_length && !self.rules.spelling.is_ragged).then_some(Fault::Short(units))
    }
}

fn declared_stretches(properties: &Properties, count: usize) -> Result<Vec<Range<usize>>> {
    match stretches(&properties.get(&FIELDS)?) {
        Some(stretches) if stretches.len() == count && count > 0 => Ok(stretches),
        _ => {
            let columns = if count > 1 { format!("of the {count} columns") } else { "column".into() };
            let entry = "a width such as 10, or positions from 1 such as 21-30";
            Err(properties.refuse(&FIELDS.key, format!("give one entry for each {columns}: {entry}")))
        }
    }
}

fn record_length(properties: &Properties, text: &TextOptions, least: usize) -> Result<Option<usize>> {
    let refuse = |why: &str| Err(properties.refuse(&RECORD_LENGTH.key, why));
    match properties.given(&RECORD_LENGTH)?.map(|length| length as usize) {
        Some(length) if length < least => refuse(&format!("decant.fields reaches to {least}")),
        Some(_) if properties.is_given(&RECORD_END.key) || text.promises.requires(Promise::LineEnd) => {
            Err(Error::usage(
                "with decant.record.length there are no line ends. Remove line.delim, and line.end from decant.require",
            ))
        }
        length => Ok(length),
    }
}
