//! The properties of a fixed-width table, and where they put the fields of one record.

use crate::charset::Encoder;
use crate::error::{Error, Result};
use crate::format::fields::{FieldReader, FieldRules, Marked, is_typed};
use crate::property::Properties;
use crate::property::catalog::{
    EMPTY_ROWS, EmptyRows, FIELD_UNIT, FIELDS, Promise, RECORD_END, RECORD_LENGTH, Sign, USAGE, Unit, Usage,
};
use crate::record::{Mark, RecordLength, RecordOptions, Ruler};
use crate::schema::{Column, Type, field_columns};
use crate::values::ColumnSpelling;
use std::ops::Range;
use std::sync::Arc;

const LAST_POSITION: usize = 1 << 26;
/// For 38 digits and a sign.
const MOST_PACKED_BYTES: usize = 20;

pub struct FixedField {
    pub column: usize,
    /// From 0.
    pub units: Range<usize>,
    pub(super) usage: Usage,
    /// The numbers of its start and its end among the table's edges.
    pub(super) edges: [usize; 2],
    pub(super) keeps_leading_spaces: bool,
}

pub struct Fixed {
    pub rules: Arc<FieldRules>,
    pub fields: Vec<FixedField>,
    pub ruler: Arc<Ruler>,
    /// Measures in bytes, if the table does not say which unit it means and the two can differ.
    pub(super) rival_ruler: Option<Ruler>,
    pub notation: Marked,
    pub(super) options: Arc<RecordOptions>,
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
    pub fn new(columns: &[Column], properties: &Properties, options: Arc<RecordOptions>) -> Result<Self> {
        let rules = FieldRules::new(columns, properties, &options)?;
        let stretches = declared_stretches(properties, field_columns(columns).count())?;
        let mut edges: Vec<_> = stretches.iter().flat_map(|stretch| [stretch.start, stretch.end]).collect();
        edges.sort_unstable();
        edges.dedup();
        let field = |((column, own), units): ((usize, &Column), Range<usize>)| {
            Ok(FixedField {
                column,
                edges: [units.start, units.end].map(|edge| edges.partition_point(|&other| other < edge)),
                usage: usage(own, &rules.spelling.columns[column], units.len(), properties)?,
                units,
                keeps_leading_spaces: own.kind.is_text() && !rules.trims,
            })
        };
        let fields = field_columns(columns).zip(stretches).map(field).collect::<Result<Vec<_>>>()?;
        let is_text = fields.iter().all(|field| field.usage == Usage::Text);

        // Ragged right: a line may end before its last field does, if that is text.
        let length = edges[edges.len() - 1];
        let must_be_whole = |field: &&FixedField| field.units.end < length || !columns[field.column].kind.is_text();
        let least_length = fields.iter().filter(must_be_whole).map(|field| field.units.end).max().unwrap_or(0);

        let ruler =
            Arc::new(if is_text { Ruler::new(properties.get(&FIELD_UNIT)?, &options.charset)? } else { Ruler::Raw });
        let is_in_doubt = !properties.is_given(&FIELD_UNIT.key) && !options.charset.is_single_byte();
        let rival_ruler = is_in_doubt.then(|| Ruler::new(Unit::Bytes, &options.charset)).transpose()?;
        let rival_ruler = rival_ruler.filter(Ruler::counts_ascii_as_one);
        let mut syntax = options.line_syntax();
        syntax.pads_with_tabs = rules.trims_tabs();
        if !is_text {
            syntax.comment.clear();
            Encoder::new(&options.charset)?.encode(&String::from_utf8_lossy(&options.comment), &mut syntax.comment)?;
            syntax.pads_with_tabs = false;
        }
        if let Some(units) = record_length(properties, &options, length)? {
            syntax.record_length = Some(RecordLength { units, ruler: ruler.clone() });
        }
        let keeps_empty_rows = properties.get(&EMPTY_ROWS)? == EmptyRows::Keep;
        Ok(Self {
            rules: rules.into(),
            fields,
            ruler,
            rival_ruler,
            notation: Marked(syntax),
            options,
            edges,
            least_length,
            keeps_empty_rows,
        })
    }

    /// Otherwise some field is packed or binary.
    pub(super) fn is_text(&self) -> bool {
        !matches!(*self.ruler, Ruler::Raw)
    }

    pub(super) fn reader(&self, column: usize) -> FieldReader<'_> {
        FieldReader::new(&self.rules, &self.notation, column)
    }

    pub(super) fn first_typed_column(&self) -> Option<usize> {
        let typed = self.fields.iter().filter(|field| is_typed(&self.rules.columns[field.column].kind));
        typed.min_by_key(|field| field.units.start).map(|field| field.column)
    }

    /// Its number among the fields.
    pub(super) fn place_of(&self, column: usize) -> usize {
        self.fields.partition_point(|field| field.column < column)
    }

    /// Where the last field ends.
    pub fn length(&self) -> usize {
        self.edges[self.edges.len() - 1]
    }

    /// How many bytes a whole line has. Where the first lines are equally long in bytes but not in characters, they
    /// show the filler after the last field.
    pub(super) fn full_length(&self, in_bytes: &Ruler, data: &[u8]) -> usize {
        const LINES_COMPARED: usize = 20;
        let mut lines: Vec<_> = self.notation.0.lines(data).take(LINES_COMPARED + 1).collect();
        // The last may be unfinished.
        lines.pop();
        let are_even = |ruler: &Ruler| lines.iter().all(|line| ruler.length(line) == ruler.length(lines[0]));
        let shows_filler = are_even(in_bytes) && (!are_even(&self.ruler) || lines.iter().all(|line| line.is_ascii()));
        if lines.len() > 1 && shows_filler { in_bytes.length(lines[0]).max(self.length()) } else { self.length() }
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

fn usage(column: &Column, spelling: &ColumnSpelling, width: usize, properties: &Properties) -> Result<Usage> {
    let usage = properties.given_for(&USAGE, &column.name)?.unwrap_or(Usage::Text);
    let counts_characters = properties.given(&FIELD_UNIT)? == Some(Unit::Characters);
    let why = match usage {
        Usage::Text => return Ok(usage),
        _ if !properties.is_given(&RECORD_LENGTH.key) => {
            "its bytes can look like a line end, so set decant.record.length"
        }
        _ if counts_characters => "positions then count bytes, so remove decant.fields.unit",
        _ if spelling.sign != Sign::Separate => "it has a sign of its own, so remove the column's sign",
        _ if column.kind.is_nested() || column.kind == Type::Binary => {
            "it is a number, which the column's type cannot hold"
        }
        Usage::Packed if width > MOST_PACKED_BYTES => "no number has so many digits. Check decant.fields",
        Usage::Binary if width > size_of::<i128>() => "no number has so many bytes. Check decant.fields",
        _ => return Ok(usage),
    };
    Err(properties.refuse_for(&USAGE.key, &column.name, why))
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

fn record_length(properties: &Properties, options: &RecordOptions, least: usize) -> Result<Option<usize>> {
    let refuse = |why: &str| Err(properties.refuse(&RECORD_LENGTH.key, why));
    match properties.given(&RECORD_LENGTH)?.map(|length| length as usize) {
        Some(length) if length < least => refuse(&format!("decant.fields reaches to {least}")),
        Some(_) if properties.is_given(&RECORD_END.key) || options.promises.requires(Promise::LineEnd) => {
            Err(Error::usage(
                "with decant.record.length there are no line ends. Remove line.delim, and line.end from decant.require",
            ))
        }
        length => Ok(length),
    }
}
