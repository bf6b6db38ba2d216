//! `decant.write.trailer`: a record with figures in it, such as `TRL,{rows:9},{sum_amount}`.

use regex::bytes::Regex;

#[derive(Clone)]
pub struct Template {
    pieces: Vec<Piece>,
    /// What finds the figures again, as `decant.trailer` would.
    pub expression: Regex,
}

#[derive(Clone)]
enum Piece {
    Text(char),
    Figure { name: String, width: Option<usize> },
}

const SPELLING: &str = "a figure is {rows} or {sum_<column>}, each at most once and with a width of 1 to 99 if you like, \
                        as in {rows:9}. For a brace itself, write two";

impl Template {
    pub fn parse(text: &str, decimal_mark: &str) -> Result<Self, &'static str> {
        let mut pieces = Vec::new();
        let mut rest = text;
        while let Some(first) = rest.chars().next() {
            let (piece, after) = match first {
                _ if rest.starts_with("{{") || rest.starts_with("}}") => (Piece::Text(first), &rest[2..]),
                '{' => {
                    let (figure, after) = rest[1..].split_once('}').ok_or(SPELLING)?;
                    (Piece::figure(figure).ok_or(SPELLING)?, after)
                }
                _ => (Piece::Text(first), &rest[first.len_utf8()..]),
            };
            pieces.push(piece);
            rest = after;
        }
        // A record of fixed length is padded with spaces, and one that a spreadsheet has saved with separators.
        let expression =
            format!("^{}[ ,;\t]*$", pieces.iter().map(|piece| piece.expression(decimal_mark)).collect::<String>());
        Ok(Self { pieces, expression: Regex::new(&expression).map_err(|_| SPELLING)? })
    }

    /// Fails with the cause, if reading would not find the same figures in it.
    pub fn filled(&self, figure: impl Fn(&str) -> String) -> Result<String, String> {
        let mut record = String::new();
        let mut figures = Vec::new();
        for piece in &self.pieces {
            match piece {
                Piece::Text(character) => record.push(*character),
                Piece::Figure { name, width } => {
                    let text = zero_padded(&figure(name), width.unwrap_or(0));
                    if width.is_some_and(|width| text.chars().count() > width) {
                        return Err(format!("{name} is {text}, which is longer than its width. Widen it"));
                    }
                    record += &text;
                    figures.push((name, text));
                }
            }
        }
        let found = self.expression.captures(record.as_bytes());
        let is_found = |(name, text): &&(&String, String)| {
            found.as_ref().and_then(|found| found.name(name)).is_some_and(|found| found.as_bytes() == text.as_bytes())
        };
        match figures.iter().find(|figure| !is_found(figure)) {
            Some((name, text)) => {
                Err(format!("reading would not find that {name} is {text}. Give each figure a width"))
            }
            None => Ok(record),
        }
    }
}

impl Piece {
    fn figure(text: &str) -> Option<Self> {
        let (name, width) = match text.split_once(':') {
            Some((name, width)) => (name, Some(width.parse().ok().filter(|width| (1..=99).contains(width))?)),
            None => (text, None),
        };
        let name = name.to_lowercase();
        let is_word = name.chars().all(|character| character.is_alphanumeric() || character == '_');
        (is_word && (name == "rows" || name.starts_with("sum_"))).then_some(Self::Figure { name, width })
    }

    fn expression(&self, decimal_mark: &str) -> String {
        match self {
            Self::Text(character) => regex::escape(&character.to_string()),
            Self::Figure { name, width: Some(width) } => format!("(?<{name}>.{{{width}}})"),
            Self::Figure { name, .. } if name == "rows" => "(?<rows>[0-9]+)".into(),
            Self::Figure { name, .. } => format!("(?<{name}>-?[0-9]+(?:{}[0-9]+)?)", regex::escape(decimal_mark)),
        }
    }
}

fn zero_padded(number: &str, width: usize) -> String {
    match number.strip_prefix('-') {
        Some(digits) => format!("-{digits:0>0$}", width.saturating_sub(1)),
        None => format!("{number:0>width$}"),
    }
}
