//! Cuts one member's records into fields, as its table will.

use super::fit::Fit;
use super::search::Search;
use super::{comments, stretches};
use crate::error::{Error, Result};
use crate::format::delimited::separator_line;
use crate::format::fields::{Marked, Notation};
use crate::format::fixed::{self, Fixed};
use crate::format::header::{Widths, is_underline};
use crate::infer::finding::{Findings, setting};
use crate::infer::given::Given;
use crate::property::FormatName;
use crate::property::catalog::{COMMENT, DIALECT, FIELDS, FORMAT, RECORD_LENGTH};
use crate::record::{Block, Excerpt, Index, Mark, Record, Syntax, scan, scan_record};
use crate::schema::{Column, Type};
use crate::wrapping::Member;
use std::ops::Range;
use std::sync::Arc;

/// No record is as long as this without a line end.
const LONGEST_LINE: usize = 20_000;

pub struct Cutter {
    /// With what has been found.
    pub given: Given,
    pub notation: Arc<dyn Notation>,
    fixed: Option<Fixed>,
    /// Its records end where they like, as a sheet's do.
    pub has_any_width: bool,
    /// Set if its fields stand between a separator that a table could name.
    pub separator: Option<Vec<u8>>,
    /// The length of a `sep=` line.
    pub start: usize,
    /// From a comment.
    pub names: Vec<String>,
    pub findings: Findings,
}

impl Cutter {
    pub fn find(given: &Given, member: &Member, text: Excerpt) -> Result<Self> {
        let format = given.table.formats.of(member);
        if let Some(notation) = format.own_notation() {
            let has_any_width = format.named_columns().is_some_and(|columns| columns.widths == Widths::Any);
            return Ok(Self { has_any_width, ..Self::new(given.clone(), notation, Findings::default()) });
        }
        let announced = separator_line(text.bytes);
        let start = announced.as_ref().map_or(0, |line| line.length);
        let text = Excerpt { bytes: &text.bytes[start..], ..text };
        let mut findings = Findings::default();
        if !given.has(&COMMENT.key) {
            comments::settle(text.bytes, &mut findings);
        }
        let given = &given.with(&findings.settings)?;
        let line_of_names =
            comments::line_of_names(text.bytes, &mut findings).filter(|_| given.table.options.comment == b"#");
        let separator = announced.map(|line| line.separator).or(given.delimited.separator.as_deref());
        let mut cutter = Self::of_text(&Search { given, text, separator }, findings)?;
        let names = |block: Block, record| {
            block.fields(record).map(|name| String::from_utf8_lossy(name).trim().into()).collect()
        };
        cutter.names = line_of_names.and_then(|line| scan_record(cutter.syntax(), line, names)).unwrap_or_default();
        Ok(Self { start, ..cutter })
    }

    fn new(given: Given, notation: Arc<dyn Notation>, findings: Findings) -> Self {
        Self {
            given,
            notation,
            fixed: None,
            has_any_width: false,
            separator: None,
            start: 0,
            names: Vec::new(),
            findings,
        }
    }

    fn of_text(search: &Search, mut findings: Findings) -> Result<Self> {
        let &Search { given, text, .. } = search;
        if given.has(&FIELDS.key) {
            return Self::of_fixed_width(given.clone(), findings);
        }
        if text.bytes.len() > LONGEST_LINE
            && given.delimited.syntax(b"").find_end(text.bytes).is_none()
            && !given.has(&RECORD_LENGTH.key)
        {
            return Err(Error::data(
                "it has no line ends. If it is fixed-width text, set decant.format, decant.fields and decant.record.length. \
                 If its records end otherwise, set line.delim",
            ));
        }
        let is_fixed = given.properties.format == FormatName::Fixed;
        if let Some((fit, question)) = search.run().filter(|_| !is_fixed) {
            findings.questions.extend(question);
            return Self::of_delimited(search, fit, findings);
        }
        let lines = String::from_utf8_lossy(text.bytes);
        let comment = &*String::from_utf8_lossy(&given.table.options.comment);
        let lines =
            Vec::from_iter(lines.lines().filter(|line| comment.is_empty() || !line.starts_with(comment))).join("\n");
        // Figures between spaces need no positions, which the next delivery may not keep.
        let by_spaces = search.by_spaces().filter(|_| !is_fixed);
        let are_figures = by_spaces.as_ref().is_some_and(|fit| fit.share_of_figures() > 0.5);
        if let Some(stretches) = stretches::drawn(&lines).or_else(|| stretches::find(&lines).filter(|_| !are_figures)) {
            let widths: Vec<_> = stretches.iter().map(|stretch| stretch.len().to_string()).collect();
            let settings = [setting(&FORMAT.key, "fixed"), setting(&FIELDS.key, widths.join(","))];
            // The user's properties may be those of delimited text.
            if let Ok(given) = given.with(&settings) {
                findings.settings.extend(settings);
                findings.notes.push(
                    "The fields are taken from the blank columns between them. A layout from the sender is safer."
                        .into(),
                );
                return Self::of_fixed_width(given, findings);
            }
        }
        if by_spaces.is_none() && stretches::has_even_lines(&lines) {
            findings.notes.push("Its lines are equally long. If it is fixed-width text, give its fields.".into());
        }
        Self::of_delimited(search, by_spaces.unwrap_or_else(|| search.unseparated()), findings)
    }

    fn of_delimited(search: &Search, mut fit: Fit, mut findings: Findings) -> Result<Self> {
        if search.given.leaves_open(&DIALECT.key) && has_underline(&fit, search.text) {
            fit.settings = vec![setting(&DIALECT.key, "sqlcmd")];
        }
        let given = search.given.with(&fit.settings)?;
        let separator = fit.syntax.separator();
        let notation = Arc::new(Marked(given.delimited.syntax(separator)));
        findings.settings.extend(fit.settings.clone());
        Ok(Self {
            separator: (!separator.is_empty()).then(|| separator.into()),
            ..Self::new(given, notation, findings)
        })
    }

    fn of_fixed_width(given: Given, findings: Findings) -> Result<Self> {
        let count = fixed::stretches(&given.properties.get(&FIELDS)?).map_or(0, |stretches| stretches.len());
        let columns: Vec<_> = (0..count).map(|number| Column::new(&format!("field {number}"), Type::String)).collect();
        let fixed = Fixed::new(&columns, &given.properties, given.table.options.clone())?;
        let notation = Arc::new(Marked(fixed.notation.0.clone()));
        Ok(Self { fixed: Some(fixed), ..Self::new(given, notation, findings) })
    }

    pub fn syntax(&self) -> &Syntax {
        self.notation.syntax()
    }

    pub fn is_fixed(&self) -> bool {
        self.fixed.is_some()
    }

    /// Puts the record's fields, as they stand in the text, in place of those in the list.
    #[inline]
    pub fn cut<'t>(&self, block: Block<'t>, record: Record, fields: &mut Vec<&'t [u8]>) {
        fields.clear();
        let Some(fixed) = &self.fixed else {
            return fields.extend((0..record.fields as usize).map(
                #[inline(always)]
                |field| block.field(record, field),
            ));
        };
        let (text, mut mark, mut reached) = (block.text_of(record), Mark::default(), 0);
        for Range { start, end } in fixed.fields.iter().map(|field| field.units.clone()) {
            let first = fixed.ruler.advance(text, if start < reached { Mark::default() } else { mark }, start);
            (mark, reached) = (fixed.ruler.advance(text, first, end), end);
            fields.push(text[first.offset..mark.offset].trim_ascii());
        }
    }
}

/// sqlcmd draws one below its header. Look-alike: a row of lone dashes for missing values.
fn has_underline(Fit { syntax, width, .. }: &Fit, text: Excerpt) -> bool {
    let mut index = Index::default();
    scan(syntax, text, 2, &mut index);
    let block = Block { text: text.bytes, index: &index };
    let &[header, rule] = &index.records[..] else { return false };
    rule.fields == header.fields
        && rule.fields as usize >= *width
        && block.text_of(rule).len() > 2 * rule.fields as usize
        && is_underline(block, rule, b'-')
}
