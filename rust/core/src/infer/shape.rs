//! Tells delimited text from fixed-width text.

use super::columns;
use super::given::{Findings, Given};
use super::syntax::{self, Fit};
use crate::error::{Error, Result};
use crate::format::fixed::{Fixed, stretches};
use crate::property::catalog::{FIELDS, FORMAT, RECORD_LENGTH, TRAILER};
use crate::property::{FormatName, Properties, ROW_COUNT};
use crate::record::{Block, ClosingRecord, Excerpt, Index, Mark, scan};
use crate::schema::{Column, Type};
use std::ops::Range;

/// Fixed-width records get this between their fields, so that all that follows can take them for delimited ones.
pub const CUT_MARK: u8 = 0x1f;
/// No record is as long as this without a line end.
const LONGEST_LINE: usize = 20_000;

pub struct Shape {
    pub fit: Fit,
    /// For fixed-width text, the same with separators.
    pub cut_text: Option<Vec<u8>>,
}

impl Shape {
    pub fn find(given: &Given, text: Excerpt, separator: Option<&[u8]>) -> Result<Self> {
        let properties = given.definition.properties()?;
        if properties.is_given(&FIELDS.key) {
            return Self::cut(given, text, &properties, Findings::default());
        }
        if text.bytes.len() > LONGEST_LINE
            && given.delimited.syntax(b"").find_end(text.bytes).is_none()
            && !given.has(&RECORD_LENGTH.key)
        {
            return Err(Error::data(
                "it has no line ends. If it is fixed-width text, give its fields with --layout or decant.fields, and -p \
                 decant.record.length; if its records end otherwise, -p line.delim",
            ));
        }
        let fit = syntax::find(given, text, separator);
        if fit.width > 1 && properties.format != FormatName::Fixed || separator.is_some() {
            return Ok(Self { fit, cut_text: None });
        }
        let whole_text = String::from_utf8_lossy(text.bytes);
        if let Some(stretches) = columns::find(&whole_text) {
            let mut findings = guessed_fields(&stretches);
            if whole_text
                .trim_end()
                .lines()
                .next_back()
                .is_some_and(|last| ClosingRecord::new(&ROW_COUNT).is(last.as_bytes()))
            {
                findings.set(&TRAILER.key, r"^\((?<rows>\d+) row");
            }
            let mut definition = given.definition.clone();
            definition.own.extend(findings.properties.clone());
            // The user's properties may be those of delimited text.
            if let Ok(properties) = definition.properties()
                && properties.refuse_ignored().is_ok()
            {
                return Self::cut(given, text, &properties, findings);
            }
        }
        let mut fit = syntax::find_spaces(given, text).unwrap_or(fit);
        if fit.width == 1 && columns::has_even_lines(&whole_text) {
            fit.findings.note("Its lines are equally long. If it is fixed-width text, give its fields with --layout.");
        }
        Ok(Self { fit, cut_text: None })
    }

    fn cut(given: &Given, text: Excerpt, properties: &Properties, findings: Findings) -> Result<Self> {
        let count = stretches(&properties.get(&FIELDS)?).map_or(0, |stretches| stretches.len());
        let columns: Vec<_> = (0..count).map(|number| Column::new(&format!("c{number}"), Type::String)).collect();
        let fixed = Fixed::new(&columns, properties, given.table.options.clone())?;
        let mut index = Index::default();
        scan(&fixed.notation.0, text, usize::MAX, &mut index);
        let block = Block { text: text.bytes, index: &index };
        let mut cut_text = Vec::new();
        let records = block.filled().map(|(_, record)| block.text_of(record));
        for record in records.filter(|record| given.table.options.takes(record)) {
            let field = |units: &Range<usize>| {
                let start = fixed.ruler.advance(record, Mark::default(), units.start);
                record[start.offset..fixed.ruler.advance(record, start, units.end).offset].trim_ascii()
            };
            cut_text.extend(fixed.fields.iter().map(|own| field(&own.units)).collect::<Vec<_>>().join(&CUT_MARK));
            cut_text.push(b'\n');
        }
        Ok(Self { fit: Fit::of_cut_text(CUT_MARK, count, findings), cut_text: Some(cut_text) })
    }
}

fn guessed_fields(stretches: &[Range<usize>]) -> Findings {
    let widths: Vec<_> = stretches.iter().map(|stretch| stretch.len().to_string()).collect();
    let mut findings = Findings::default();
    findings.set(&FORMAT.key, "fixed");
    findings.set(&FIELDS.key, widths.join(","));
    findings.note("The fields are a guess from blank columns. If the sender has a layout, give it with --layout.");
    findings
}
