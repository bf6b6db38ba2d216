//! Takes a table's columns and properties out of a `CREATE TABLE`, as `inspect` or `SHOW CREATE TABLE` prints it.

use decant_core::error::{Error, Result};
use decant_core::property::Pairs;
use decant_core::property::catalog::TABLE_KEYS;
use regex::Regex;

pub struct Statement {
    /// As it is spelt there.
    pub name: String,
    pub partition_columns: usize,
    /// As `--columns` takes them.
    pub columns: String,
    pub properties: Pairs,
}

/// A string, a quoted name, a comment, a word, or any other character. Beeline draws bars around each line.
const TOKEN: &str = r#"(?ms)'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*"|`(?:[^`]|``)*`|--[^\n]*|\w+|[^\s|]"#;
const ESCAPE: &str = r"(?s)\\(?:u([0-9A-Fa-f]{4})|([01][0-7]{2})|(.))|(.)";

impl Statement {
    pub fn parse(text: &str) -> Result<Self> {
        let token = Regex::new(TOKEN).expect("a valid expression");
        let tokens: Vec<_> =
            token.find_iter(text).map(|found| found.as_str()).filter(|token| !token.starts_with("--")).collect();
        let creates = tokens.iter().filter(|token| token.eq_ignore_ascii_case("CREATE")).count();
        let columns = list_after(&tokens, "CREATE").filter(|_| creates == 1);
        let columns = columns.ok_or_else(|| {
            Error::usage("give a file with one CREATE TABLE that lists its columns, as SHOW CREATE TABLE prints it")
        })?;
        let mut properties = Pairs::new();
        // In Hive the later of these wins, as it does here.
        for (clause, key) in [
            ("FIELDS", "field.delim"),
            ("ESCAPED", "escape.delim"),
            ("LINES", "line.delim"),
            ("NULL", "serialization.null.format"),
        ] {
            let words = tokens.iter().skip_while(|token| !token.eq_ignore_ascii_case("DELIMITED"));
            let mut after = words.skip_while(|token| !token.eq_ignore_ascii_case(clause)).take(4);
            properties.extend(after.find(|token| is_string(token)).map(|value| (key.into(), unquoted(value))));
        }
        for clause in ["SERDEPROPERTIES", "TBLPROPERTIES"] {
            let strings: Vec<_> =
                list_after(&tokens, clause).unwrap_or_default().iter().filter(|token| is_string(token)).collect();
            properties.extend(strings.as_chunks().0.iter().map(|[key, value]| (unquoted(key), unquoted(value))));
        }
        properties.retain(|(key, _)| {
            key.starts_with("decant.") || TABLE_KEYS.iter().any(|known| known.names().any(|name| name == key))
        });
        let is_comment = |at: usize| is_string(columns[at]) || columns.get(at + 1).is_some_and(|next| is_string(next));
        let columns: Vec<_> = (0..columns.len()).filter(|&at| !is_comment(at)).map(|at| columns[at]).collect();
        let before_columns = &tokens[..tokens.iter().position(|&token| token == "(").unwrap_or(0)];
        let is_keyword = |token: &&str| ["TABLE", "EXISTS"].iter().any(|word| token.eq_ignore_ascii_case(word));
        // Hive 3 shows `sales.orders` as one name, which it does not take back.
        let name = before_columns.rsplit(is_keyword).next().unwrap_or_default().iter();
        let name =
            name.map(|part| if part.starts_with('`') { part.replace('.', "`.`") } else { part.to_string() }).collect();
        let partition_columns = list_after(&tokens, "PARTITIONED").map_or(0, count_columns);
        Ok(Self { name, partition_columns, columns: columns.join(" "), properties })
    }
}

/// The comma in `DECIMAL(9,2)` has a number after it.
fn count_columns(list: &[&str]) -> usize {
    1 + list.windows(2).filter(|pair| pair[0] == "," && pair[1].parse::<u8>().is_err()).count()
}

/// What stands in the first parentheses after a word.
fn list_after<'a>(tokens: &'a [&'a str], word: &str) -> Option<&'a [&'a str]> {
    let after = &tokens[tokens.iter().position(|token| token.eq_ignore_ascii_case(word))?..];
    let inside = &after[after.iter().position(|&token| token == "(")? + 1..];
    let mut depth = 1;
    let length = inside.iter().position(|&token| {
        depth += i32::from(token == "(") - i32::from(token == ")");
        depth == 0
    })?;
    Some(&inside[..length])
}

fn is_string(token: &str) -> bool {
    token.len() > 1 && token.starts_with(['\'', '"'])
}

/// A string's text, with the escapes of Hive's SQL.
fn unquoted(string: &str) -> String {
    let mut units = Vec::new();
    for found in Regex::new(ESCAPE).expect("a valid expression").captures_iter(&string[1..string.len() - 1]) {
        let code = |group, radix| u16::from_str_radix(found.get(group)?.as_str(), radix).ok();
        let text = match (found.get(3).map(|escaped| escaped.as_str()), found.get(4)) {
            (Some("t"), _) => "\t",
            (Some("n"), _) => "\n",
            (Some("r"), _) => "\r",
            (Some("0"), _) => "\0",
            (escaped, plain) => escaped.or(plain.map(|plain| plain.as_str())).unwrap_or_default(),
        };
        units.extend(code(1, 16).or(code(2, 8)).into_iter().chain(text.encode_utf16()));
    }
    String::from_utf16_lossy(&units)
}
