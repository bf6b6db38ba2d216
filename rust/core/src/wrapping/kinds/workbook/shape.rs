//! All that a number format means to a value: whether it is a date or a time, or keeps its leading zeros.

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Shape {
    #[default]
    Plain,
    /// `00000` has five.
    Zeros(u8),
    /// With or without a time.
    Date,
    /// `h:mm`
    Time,
    /// `[h]:mm`
    Duration,
}

impl Shape {
    /// The formats that a workbook may use without spelling them out. Those above 22 depend on the language.
    pub fn built_in(id: u32) -> Self {
        match id {
            14..=17 | 22 | 27..=31 | 34..=36 | 50..=58 | 71..=74 | 77 | 81 => Self::Date,
            18..=21 | 32 | 33 | 45 | 47 | 75 | 76 | 78 | 80 => Self::Time,
            46 | 79 => Self::Duration,
            _ => Self::Plain,
        }
    }

    pub fn of_code(code: &str) -> Self {
        let symbols = symbols(code);
        let has = |any_of: &str| symbols.contains(|symbol| any_of.contains(symbol));
        // Other writers than Excel leave a unit without quotes, as in `0.00 USD`. Look-alike: `ss.00`.
        let has_digits = has("#?") || symbols.trim_start_matches(|symbol| !"0s[".contains(symbol)).starts_with('0');
        match u8::try_from(symbols.len()) {
            Ok(count @ 2..) if symbols.bytes().all(|symbol| symbol == b'0') => Self::Zeros(count),
            _ if has("[") => Self::Duration,
            _ if has_digits && !has(":") && !symbols.contains("yy") => Self::Plain,
            _ if has("yd") => Self::Date,
            _ if has("hs") => Self::Time,
            _ if has("m") => Self::Date,
            // The year of a Japanese era.
            _ if has("e") && symbols.chars().all(|symbol| "eg\"".contains(symbol)) => Self::Date,
            _ => Self::Plain,
        }
    }
}

/// The code's first section in lower case. A literal becomes `"`, elapsed time `[`, and a colour or a locale nothing.
fn symbols(code: &str) -> String {
    let mut symbols = String::new();
    let mut rest = code.chars().map(|character| character.to_ascii_lowercase());
    while let Some(character) = rest.next().filter(|&character| character != ';') {
        match character {
            '"' => symbols.extend(rest.find(|&character| character == '"')),
            '\\' | '_' | '*' => symbols.extend(rest.next().map(|_| '"')),
            '[' => {
                let inside: String = rest.by_ref().take_while(|&character| character != ']').collect();
                let is_elapsed =
                    !inside.is_empty() && ['h', 'm', 's'].iter().any(|&unit| inside.chars().all(|own| own == unit));
                symbols.extend(is_elapsed.then_some('['));
            }
            _ => symbols.push(character),
        }
    }
    symbols
}

#[cfg(test)]
mod tests {
    use super::Shape::{self, *};

    #[test]
    fn a_code_says_what_its_numbers_are() {
        let codes = [
            (
                Plain,
                &["General", "0", "@", "#,##0.00", "0.00E+00", "0.00 USD", "0 days", "0 \"d\"", "[Red]0", "000\\-00"][..],
            ),
            (
                Plain,
                &["#,##0_ ;[Red]\\-#,##0\\ ", "[$-409]0%", "\"Yes\";\"Yes\";\"No\"", "0.0\\h", "[Magenta]General", ""],
            ),
            (Zeros(5), &["00000", "00000;-00000", "[$-409]00000"]),
            (
                Date,
                &[
                    "yyyy-mm-dd",
                    "DD.MM.YYYY",
                    "mmm",
                    "[$-411]e",
                    "m/d/yy h:mm",
                    "[$-F800]dddd\\,\\ mmmm\\ dd",
                    "d\"日\"",
                    "yyyy-mm-dd hh:mm:ss.000",
                ],
            ),
            (Time, &["h:mm", "h:mm AM/PM", "mm:ss.0", "[$-F400]h:mm:ss\\ AM/PM", "ss.000", "hh:mm;@"]),
            (Duration, &["[h]:mm", "[HH]:MM:SS", "[mm]:ss", "[ss].00", "[Red][h]"]),
        ];
        for (shape, codes) in codes {
            codes.iter().for_each(|code| assert_eq!(Shape::of_code(code), shape, "{code}"));
        }
    }
}
