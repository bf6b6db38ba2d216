//! How well a syntax fits a text: whether it makes records of one width, and fields that look like values.

use crate::infer::values::kind_of;
use crate::property::Pairs;
use crate::record::{Block, Escapes, Excerpt, Index, Record, Stop, Syntax, scan};
use std::collections::BTreeMap;

const RECORDS_JUDGED: usize = 600;
/// Of how many records, and how many fields in each, the values are looked at.
const VALUES_JUDGED: usize = 24;
/// Prose does not keep one number of words for so many lines.
const LONG_STREAK: usize = 20;
/// A wider record is no better a sign of a table.
const TELLING_WIDTH: usize = 8;

pub struct Fit {
    pub syntax: Syntax,
    /// What a table must declare for it, besides the separator.
    pub settings: Pairs,
    pub width: usize,
    records: usize,
    /// The records that have that width and are well formed, and those from the first to the last of them.
    even: usize,
    span: usize,
    /// The most of them in a row.
    streak: usize,
    /// Those in that span which have the separator at all, and those anywhere.
    separated_in_span: usize,
    separated: usize,
    pub splits_first_record: bool,
    pub is_well_formed: bool,
    /// Most of the fields that open with a quote also close with one.
    pub uses_quotes: bool,
    /// The shares of the values that are numbers or dates, and that hold no stray separator or quote.
    figures: f64,
    clean: f64,
}

impl Fit {
    pub fn measure(text: Excerpt, syntax: Syntax, settings: Pairs) -> Self {
        let mut index = Index::default();
        scan(&syntax, text, RECORDS_JUDGED, &mut index);
        let block = Block { text: text.bytes, index: &index };
        let all: Vec<_> = block.filled().map(|(_, record)| record).collect();
        let is_separated = |record: &&Record| record.fields > 1 && !record.is_malformed;
        let mut of_width = BTreeMap::new();
        all.iter().filter(is_separated).for_each(|record| *of_width.entry(record.fields as usize).or_insert(0) += 1);
        let (width, even) =
            of_width.into_iter().max_by_key(|&(width, count)| count * width.min(TELLING_WIDTH)).unwrap_or((1, 0));
        let is_even = |record: &Record| record.fields as usize == width && !record.is_malformed;
        let span =
            &all[all.iter().position(is_even).unwrap_or(0)..all.iter().rposition(is_even).map_or(0, |last| last + 1)];

        let judged = span.iter().filter(|record| is_even(record)).step_by(even / VALUES_JUDGED + 1);
        let values: Vec<_> = judged.flat_map(|&record| block.fields(record).take(VALUES_JUDGED)).collect();
        let share = |is_one: &dyn Fn(&[u8]) -> bool| {
            values.iter().filter(|value| is_one(value)).count() as f64 / values.len().max(1) as f64
        };
        let quoted = all.iter().flat_map(|&record| block.fields(record)).filter(|field| syntax.is_quoted(field));
        let closing = quoted
            .take(RECORDS_JUDGED)
            .map(|field| if syntax.unquote(field, Escapes::Drop, &mut Vec::new()) { 1 } else { -1 });
        let is_open = index.stop == Stop::OpenQuote;
        Self {
            records: all.len()
                + if is_open { syntax.count_lines(&text.bytes[index.consumed..]).max(1) as usize } else { 0 },
            span: span.len(),
            streak: span.split(|record| !is_even(record)).map(<[Record]>::len).max().unwrap_or(0),
            separated_in_span: span.iter().filter(|record| record.fields > 1).count(),
            separated: all.iter().filter(is_separated).count(),
            splits_first_record: all.first().is_some_and(|first| first.fields > 1),
            is_well_formed: !is_open && all.iter().all(|record| !record.is_malformed),
            uses_quotes: closing.sum::<i32>() > 0,
            figures: share(&|value| kind_of(String::from_utf8_lossy(&syntax.text_of(value)).trim()).is_figure()),
            clean: share(&|value| {
                syntax.is_quoted(value.trim_ascii_start()) && (syntax.pads_quotes || syntax.is_quoted(value))
                    || is_clean(value)
            }),
            width,
            even,
            syntax,
            settings,
        }
    }

    /// From 0 to 1. A record of another width counts half.
    pub fn evenness(&self) -> f64 {
        (self.even + self.separated) as f64 / (2 * self.records.max(1)) as f64
    }

    pub fn score(&self) -> f64 {
        self.evenness() * (1.0 + 2.0 * self.clean + self.figures / 2.0)
    }

    /// Whether the separator is there by more than chance. Titles and notes may outnumber the rows of figures.
    /// Look-alike: one column of names, some of which have a comma.
    pub fn makes_a_table(&self) -> bool {
        let is_steady = 10 * self.separated_in_span >= 7 * self.span;
        let is_most_of_it = 2 * self.separated >= self.records || self.figures > 0.0 && self.even > 1;
        self.width > 1 && is_steady && is_most_of_it
    }

    /// What a separator must do that is common in values.
    pub fn is_beyond_chance(&self) -> bool {
        self.makes_a_table()
            && self.even > 1
            && (20 * self.even >= 19 * self.span || self.streak >= LONG_STREAK)
            && self.clean > 0.9
    }

    pub fn is_all_even(&self) -> bool {
        self.even == self.records
    }

    pub fn share_of_figures(&self) -> f64 {
        self.figures
    }
}

/// Look-alikes of a stray comma: `1,5` and `Rome, Italy`.
fn is_clean(value: &[u8]) -> bool {
    let value = value.trim_ascii();
    let is_stray_comma = |around: &[u8]| {
        around[1] == b',' && around[2] != b' ' && !(around[0].is_ascii_digit() && around[2].is_ascii_digit())
    };
    let has_stray_quote = value.starts_with(b"\"") || value.ends_with(b"\"") || matches!(value, [b'\'', .., b'\'']);
    !has_stray_quote && !value.iter().any(|byte| b"\t;|\x01".contains(byte)) && !value.windows(3).any(is_stray_comma)
}
