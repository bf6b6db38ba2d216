//! Turns rows into the XML of a sheet. Each text stands in its cell, so nothing has to be kept.
//!
//! A value is a number or a date only if Excel holds it exactly. Otherwise it is text, spelt as in a text file.

use crate::batch::{Lanes, Tape, View};
use crate::error::{Error, Result};
use crate::format::header::NamedColumns;
use crate::format::output::{Speller, cannot_write};
use crate::format::seam::{ReadBack, RowSink};
use crate::property::Properties;
use crate::property::catalog::WRITE_QUOTES;
use crate::schema::{Type, field_columns};
use crate::values::datetime::Moment;
use crate::values::print::push_scalar;
use std::ops::RangeInclusive;

const MOST_ROWS: u64 = 1 << 20;
const MOST_COLUMNS: usize = 1 << 14;
const LONGEST_TEXT: usize = 32_767;
const MOST_DIGITS: usize = 15;
/// Excel's number for 1 January 1970.
const EPOCH: i64 = 25_569;
/// From 1 March 1900, after Excel's leap day that never was, to the end of 9999.
const SURE_DAYS: RangeInclusive<i64> = 61..=2_958_465;

// The places of the cell formats in `styles`.
const GENERAL: usize = 0;
const TEXT: usize = 1;
const DATE: usize = 2;
const SECONDS: usize = 3;
const MILLISECONDS: usize = 4;
/// Then one for each further decimal.
const WHOLE: usize = 5;
const HEADER: usize = WHOLE + MOST_DIGITS + 1;

const NAMESPACE: &str = "http://schemas.openxmlformats.org/spreadsheetml/2006/main";

/// The part of a workbook that its cells' `s` refers to.
pub fn styles() -> String {
    const FIRST_OWN: usize = 164;
    let moments = ["yyyy-mm-dd", "yyyy-mm-dd hh:mm:ss", "yyyy-mm-dd hh:mm:ss.000", "0"].map(String::from);
    let codes: Vec<_> = moments.into_iter().chain((1..=MOST_DIGITS).map(|scale| format!("{:.scale$}", 0.0))).collect();
    let formats: String = (FIRST_OWN..)
        .zip(&codes)
        .map(|(id, code)| format!(r#"<numFmt numFmtId="{id}" formatCode="{code}"/>"#))
        .collect();
    let cell = |(id, font)| format!(r#"<xf numFmtId="{id}" fontId="{font}" applyNumberFormat="1" applyFont="1"/>"#);
    let own = (FIRST_OWN..FIRST_OWN + codes.len()).map(|id| (id, 0));
    let cells: String = [(0, 0), (49, 0)].into_iter().chain(own).chain([(49, 1)]).map(cell).collect();
    format!(
        r#"<styleSheet xmlns="{NAMESPACE}"><numFmts count="{}">{formats}</numFmts>
<fonts count="2"><font><sz val="11"/><name val="Calibri"/></font><font><b/><sz val="11"/><name val="Calibri"/></font></fonts>
<fills count="2"><fill><patternFill patternType="none"/></fill><fill><patternFill patternType="gray125"/></fill></fills>
<borders count="1"><border><left/><right/><top/><bottom/><diagonal/></border></borders>
<cellStyleXfs count="1"><xf numFmtId="0" fontId="0"/></cellStyleXfs><cellXfs count="{}">{cells}</cellXfs>
<cellStyles count="1"><cellStyle name="Normal" xfId="0" builtinId="0"/></cellStyles></styleSheet>"#,
        codes.len(),
        HEADER + 1
    )
}

pub struct SheetRows {
    table: NamedColumns,
    /// Each column that is written, with its lane.
    outputs: Vec<(usize, usize)>,
    /// With those that the title, the header and the trailer take.
    rows: u64,
    spelt: Vec<u8>,
}

impl RowSink for SheetRows {
    fn extension(&self) -> &'static str {
        ".xlsx"
    }

    fn start(&mut self, title: Option<&str>, out: &mut Vec<u8>) -> Result<()> {
        out.extend(format!(r#"<?xml version="1.0" encoding="UTF-8"?><worksheet xmlns="{NAMESPACE}"><cols>"#).bytes());
        let headers: Vec<_> = self.outputs.iter().map(|&(column, _)| self.table.headers[column].as_str()).collect();
        for (place, (&(column, _), header)) in (1..).zip(self.outputs.iter().zip(&headers)) {
            // Excel shows ### for a number or a date that is wider than its column.
            let width = width_of(&self.table.rules.columns[column].kind).max(header.chars().count().min(60)) + 2;
            out.extend(format!(r#"<col min="{place}" max="{place}" width="{width}" customWidth="1"/>"#).bytes());
        }
        out.extend(b"</cols><sheetData>");
        title.map_or(Ok(()), |title| push_texts(&[title], HEADER, out))?;
        if self.table.writes_header() { push_texts(&headers, HEADER, out) } else { Ok(()) }
    }

    fn push_rows(&mut self, view: &View, out: &mut Vec<u8>) -> Result<()> {
        self.rows += view.rows as u64;
        if self.rows > MOST_ROWS {
            return Err(Error::data(
                "a sheet ends at row 1,048,576, and there are more rows. Write CSV, or fewer rows to each file",
            ));
        }
        for row in 0..view.rows {
            out.extend(b"<row>");
            for output in 0..self.outputs.len() {
                let (column, lane) = self.outputs[output];
                match view.cell(&self.table.rules.columns[column].kind, lane, row) {
                    Some(cell) => self.push_cell(column, cell, view, out)?,
                    None => out.extend(b"<c/>"),
                }
            }
            out.extend(b"</row>");
        }
        Ok(())
    }

    fn end(&mut self, trailer: Option<&str>, out: &mut Vec<u8>) -> Result<()> {
        trailer.map_or(Ok(()), |trailer| push_texts(&[trailer], TEXT, out))?;
        out.extend(b"</sheetData></worksheet>");
        Ok(())
    }

    /// These bytes are no file yet. The workbook that is made of them is read back.
    fn read_back(&self) -> Option<ReadBack> {
        None
    }
}

impl SheetRows {
    pub fn new(table: &NamedColumns, properties: &Properties, lanes: &Lanes) -> Result<Self> {
        if properties.is_given(&WRITE_QUOTES.key) {
            return Err(properties.refuse(&WRITE_QUOTES.key, "a workbook has no quotes. Remove it"));
        }
        if table.width > MOST_COLUMNS {
            return Err(Error::usage("a sheet has at most 16,384 columns. Write CSV"));
        }
        let output = |(column, _)| (column, lanes.of_column.get(column).copied().flatten().unwrap_or_default());
        let others = [table.options.title.is_some(), table.writes_header(), table.options.trailer.is_some()];
        Ok(Self {
            outputs: field_columns(&table.rules.columns).map(output).collect(),
            rows: others.into_iter().map(u64::from).sum(),
            table: table.clone(),
            spelt: Vec::new(),
        })
    }

    fn push_cell(&mut self, column: usize, cell: [i64; 2], view: &View, out: &mut Vec<u8>) -> Result<()> {
        let (rules, spelt) = (&self.table.rules, &mut self.spelt);
        let kind = &rules.columns[column].kind;
        spelt.clear();
        if *kind == Type::Boolean {
            out.extend(if cell[0] == 0 { br#"<c t="b"><v>0</v></c>"# } else { br#"<c t="b"><v>1</v></c>"# });
            return Ok(());
        }
        if let Some(style) = spell_number(kind, cell, view, spelt) {
            for piece in [br#"<c s=""#, itoa::Buffer::new().format(style).as_bytes(), br#""><v>"#, spelt, b"</v></c>"] {
                out.extend_from_slice(piece);
            }
            return Ok(());
        }
        spelt.clear();
        let speller = Speller { rules, escape_item: None, patterns: &rules.spelling.columns[column].patterns, view };
        if kind.is_nested() {
            speller.push_whole(kind, &mut Tape::new(view, cell[0]), spelt);
        } else {
            speller.push_scalar(kind, cell, spelt);
        }
        let text = simdutf8::basic::from_utf8(spelt).map_err(|_| "it is not valid text. Make the column BINARY");
        text.and_then(|text| push_text(text, TEXT, out))
            .map_err(|why| cannot_write(Some(spelt), &rules.columns[column], why))
    }
}

fn width_of(kind: &Type) -> usize {
    match *kind {
        Type::Timestamp => 23,
        Type::BigInt => 20,
        Type::Decimal { precision, .. } => usize::from(precision) + 2,
        _ if kind.is_text() => 20,
        _ => 11,
    }
}

/// Gives the cell's style, or `None` if the value must be text.
fn spell_number(kind: &Type, cell: [i64; 2], view: &View, out: &mut Vec<u8>) -> Option<usize> {
    let scale = match *kind {
        Type::Date => return spell_moment(Moment { days: cell[0], ..Moment::default() }, out).map(|_| DATE),
        Type::Timestamp => return spell_moment(Moment::of_timestamp(cell), out),
        Type::Float | Type::Double => {
            let value = f64::from_bits(cell[0] as u64);
            push_scalar(kind, cell, view, out);
            return (value.is_normal() || value == 0.0).then_some(GENERAL);
        }
        Type::Decimal { scale, .. } => usize::from(scale),
        _ => kind.integer_range().map(|_| 0)?,
    };
    push_scalar(kind, cell, view, out);
    let first = out.iter().position(|byte| matches!(byte, b'1'..=b'9')).unwrap_or(out.len());
    let zeros = if scale > 0 { out[first..].iter().rev().take_while(|&&byte| byte == b'0').count() } else { 0 };
    let digits = out[first..].iter().filter(|byte| byte.is_ascii_digit()).count() - zeros;
    (digits <= MOST_DIGITS).then_some(if scale <= MOST_DIGITS { WHOLE + scale } else { GENERAL })
}

fn spell_moment(moment: Moment, out: &mut Vec<u8>) -> Option<usize> {
    let day = Some(moment.days + EPOCH).filter(|day| SURE_DAYS.contains(day) && moment.nanos % 1_000_000 == 0)?;
    if moment.is_midnight() {
        out.extend(itoa::Buffer::new().format(day).bytes());
    } else {
        let fraction = (moment.seconds * 1000 + moment.nanos / 1_000_000) as f64 / 86_400_000.0;
        out.extend(ryu::Buffer::new().format_finite(day as f64 + fraction).bytes());
    }
    Some(if moment.nanos == 0 { SECONDS } else { MILLISECONDS })
}

fn push_texts(texts: &[&str], style: usize, out: &mut Vec<u8>) -> Result<()> {
    out.extend(b"<row>");
    let pushed = texts.iter().try_for_each(|text| push_text(text, style, out));
    out.extend(b"</row>");
    pushed.map_err(|why| Error::usage(format!("cannot write the title, the header or the trailer: {why}")))
}

fn push_text(text: &str, style: usize, out: &mut Vec<u8>) -> std::result::Result<(), &'static str> {
    if text.len() > LONGEST_TEXT && text.encode_utf16().count() > LONGEST_TEXT {
        return Err("a cell holds at most 32,767 characters. Shorten it with substr(), or write CSV");
    }
    out.extend(br#"<c t="inlineStr" s=""#);
    out.extend(itoa::Buffer::new().format(style).bytes());
    let has_spaces = text.starts_with(char::is_whitespace) || text.ends_with(char::is_whitespace);
    out.extend_from_slice(if has_spaces { br#""><is><t xml:space="preserve">"# } else { br#""><is><t>"# });
    let mut written = 0;
    for (at, character) in text.char_indices() {
        let escaped = match character {
            '&' => "&amp;",
            '<' => "&lt;",
            '>' => "&gt;",
            '\r' => "&#13;",
            '_' if looks_escaped(&text.as_bytes()[at..]) => "_x005F_",
            // XML cannot hold these at all.
            '\0'..='\x08' | '\x0b'..='\x1f' | '\u{fffe}' | '\u{ffff}' => &format!("_x{:04X}_", character as u32),
            _ => continue,
        };
        out.extend_from_slice(&text.as_bytes()[written..at]);
        out.extend_from_slice(escaped.as_bytes());
        written = at + character.len_utf8();
    }
    out.extend_from_slice(&text.as_bytes()[written..]);
    out.extend(b"</t></is></c>");
    Ok(())
}

/// Its closing `_` may come from the escape of the next character, so any may stand there.
fn looks_escaped(text: &[u8]) -> bool {
    matches!(text.get(..7), Some([b'_', b'x', digits @ .., last])
        if digits.iter().all(u8::is_ascii_hexdigit) && !last.is_ascii_alphanumeric())
}
