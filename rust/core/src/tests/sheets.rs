//! A sheet gives the rows that the same cells give as CSV.

use super::fast_path::{NAMES, add_random_property, columns_of, with_pairs};
use super::workbooks::{parts, zip_of};
use super::*;

#[derive(Clone, Copy, Debug)]
pub enum Cell<'a> {
    Empty,
    Text(&'a str),
    Number(&'a str),
    Boolean(bool),
    /// A serial number, and how CSV spells it.
    Date(&'a str, &'a str),
    Error(&'a str),
}

pub fn xlsx(rows: &[Vec<Cell>]) -> Vec<u8> {
    let cell = |cell: &Cell| match *cell {
        Cell::Empty => "<c/>".into(),
        Cell::Text(text) => format!(r#"<c t="inlineStr"><is><t xml:space="preserve">{text}</t></is></c>"#),
        Cell::Number(number) => format!("<c><v>{number}</v></c>"),
        Cell::Boolean(value) => format!(r#"<c t="b"><v>{}</v></c>"#, u8::from(value)),
        Cell::Date(serial, _) => format!(r#"<c s="1"><v>{serial}</v></c>"#),
        Cell::Error(name) => format!(r#"<c t="e"><v>{name}</v></c>"#),
    };
    let rows: String =
        rows.iter().map(|row| format!("<row>{}</row>", row.iter().map(cell).collect::<String>())).collect();
    zip_of(&parts(&rows, ""))
}

fn csv(rows: &[Vec<Cell>]) -> String {
    let field = |cell: &Cell| match *cell {
        Cell::Empty => String::new(),
        Cell::Text(text) if text.contains([',', '"', '\n']) => format!("\"{}\"", text.replace('"', "\"\"")),
        Cell::Text(text) | Cell::Number(text) | Cell::Date(_, text) | Cell::Error(text) => text.into(),
        Cell::Boolean(value) => value.to_string(),
    };
    rows.iter().map(|row| row.iter().map(field).collect::<Vec<_>>().join(",") + "\n").collect()
}

const KINDS: &[&str] =
    &["STRING", "STRING", "INT", "DECIMAL(9,2)", "DOUBLE", "BOOLEAN", "DATE", "TIMESTAMP", "VARCHAR(6)"];
const TEXTS: &[&str] =
    &["a", "b", " padded ", "two\nlines", "say \"x\", twice", "C:\\new", "é", "12", "\\N", "n/a", "#5", " "];

/// Mostly one that fits the type, stored or as text.
fn random_cell(random: &mut Rng, kind: &str) -> Cell<'static> {
    let kind = if random.u8(..25) == 0 { pick(random, KINDS) } else { kind };
    let stored = match kind {
        _ if random.u8(..8) == 0 => return Cell::Empty,
        "INT" => Cell::Number(pick(random, &["1", "-7", "0", "2147483647"])),
        "DECIMAL(9,2)" | "DOUBLE" => Cell::Number(pick(random, &["1", "1.5", "-0.25", "1234.567"])),
        "BOOLEAN" => Cell::Boolean(random.bool()),
        "DATE" => Cell::Date("45356", "2024-03-05"),
        "TIMESTAMP" => pick(random, &[Cell::Date("45356.5", "2024-03-05 12:00:00"), Cell::Date("61", "1900-03-01")]),
        _ => Cell::Text(pick(random, TEXTS)),
    };
    match stored {
        Cell::Number(text) | Cell::Date(_, text) if random.u8(..5) == 0 => Cell::Text(text),
        stored => stored,
    }
}

fn random_sheet(random: &mut Rng, kinds: &[&str]) -> Vec<Vec<Cell<'static>>> {
    let alone = |text| [vec![Cell::Text(text)], vec![Cell::Empty; kinds.len() - 1]].concat();
    let mut order: Vec<_> = (0..kinds.len()).collect();
    let has_header = random.u8(..4) > 0;
    if has_header {
        random.shuffle(&mut order);
    }
    let header: Vec<_> = order
        .iter()
        .map(|&column| Cell::Text(pick(random, &[NAMES, ["V", "W\n", "X ", "Y", "(z)"]])[column]))
        .collect();
    let mut rows = Vec::new();
    rows.extend((random.u8(..4) == 0).then(|| alone("Report")));
    rows.extend(has_header.then(|| header.clone()));
    for _ in 0..random.usize(1..10) {
        rows.push(match random.u8(..20) {
            0 => header.clone(),
            1 => alone(" "),
            _ => order.iter().map(|&column| random_cell(random, kinds[column])).collect(),
        });
    }
    // A sheet ends with its last cell.
    rows.push(if random.bool() { alone("b") } else { order.iter().map(|_| Cell::Text("1")).collect() });
    rows
}

/// It says how text is spelt, and so has no bearing on cells, or it is about something else than rows.
fn is_about_text(name: &str) -> bool {
    let words = [
        "delim",
        "uote",
        "escape",
        "serialization.format",
        "encoding",
        "charset",
        "dialect",
        "mark",
        "max.",
        "members",
        // It makes the table narrower than the rows, which a sheet allows where they are empty.
        "above",
    ];
    words.iter().any(|word| name.contains(word)) && name != "decant.delims.replacement"
}

#[test]
fn a_sheet_gives_the_rows_of_the_same_cells_as_csv() {
    let mut with_rows = 0;
    for seed in 0..4000 {
        let random = &mut Rng::with_seed(seed);
        let kinds: Vec<_> = (0..random.usize(2..=5)).map(|_| pick(random, KINDS)).collect();
        let columns = columns_of(&kinds) + ",decant_member STRING";
        // An empty cell is NULL, so the CSV must say the same of an empty field.
        let base = [
            ("serialization.null.format", ""),
            ("field.delim", ","),
            ("quoteChar", "\""),
            ("decant.on.error", pick(random, &["fail", "keep", "skip"])),
        ];
        let mut own: Vec<_> = base.map(|(key, value)| (key.to_owned(), value.to_owned())).into();
        for _ in 0..random.usize(..4) {
            let mut more = own.clone();
            let name = add_random_property(random, &columns_of(&kinds), &mut more);
            if name.is_some_and(|name| !is_about_text(name)) && more.starts_with(&own[..3]) {
                own = more;
            }
        }
        let rows = random_sheet(random, &kinds);
        let read = |file: &[u8], forces_general_path| {
            let table = Table::new(&Definition { forces_general_path, ..with_pairs(&columns, &own) }).unwrap();
            let read = read_part(&table, file, Part::default());
            assert_eq!(count(&table, file).ok(), read.as_ref().ok().map(|read| read.1), "seed {seed}");
            read.map(|(rows, counts)| (rows, counts.bad_rows)).map_err(|error| error.advice.map(|advice| advice.check))
        };
        let expected = read(&zip(&[("S", csv(&rows).as_bytes())]), false);
        for forces_general_path in [false, true] {
            assert_eq!(
                read(&xlsx(&rows), forces_general_path),
                expected,
                "seed {seed}: {columns} {own:?}\n{}",
                csv(&rows)
            );
        }
        with_rows += usize::from(expected.is_ok_and(|(rows, _)| !rows.is_empty()));
    }
    assert!(with_rows > 1500, "{with_rows}");
}

#[test]
fn what_a_table_says_of_text_leaves_stored_values_alone() {
    let sheet = xlsx(&[vec![Cell::Number("1.5"), Cell::Text("1,5"), Cell::Date("45356", ""), Cell::Text("\"a\"\\n")]]);
    for dialect in ["csv", "bcp", "sqlcmd", "postgres", "excel"] {
        let own = [
            ("decant.dialect", dialect),
            ("decant.decimal.mark", ","),
            ("decant.date.format", "yyyy-dd-MM"),
            ("serialization.encoding", "ebcdic"),
        ];
        assert_rows(read("a DOUBLE, b DOUBLE, c DATE, d STRING", &own, &sheet), &["1.5|1.5|2024-03-05|\"a\"\\n"]);
    }
}
