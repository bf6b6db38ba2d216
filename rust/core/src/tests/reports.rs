//! The table inside a report: headers of several rows, notes below it, ranges, and values from above.

use super::sheets::{Cell, xlsx};
use super::workbooks::{changed, links, parts, zip_of};
use super::*;

const PAIR: &str = "id INT, v STRING";
const TWO_ROWS: Properties = &[("decant.header.rows", "2")];

/// The rows of the whole text, which its splits must give too.
fn rows(columns: &str, properties: Properties, text: &str) -> Result<Vec<String>> {
    let table = table(columns, properties)?;
    let whole = read(columns, properties, text);
    for size in [7, 19] {
        let in_parts = read_parts(&table, text.as_bytes(), planned(&table, text.as_bytes(), size));
        assert_eq!(in_parts.ok().map(|read| read.0), whole.clone().ok(), "{text}");
    }
    whole
}

#[test]
fn a_header_of_several_rows_names_a_column_by_its_first_or_by_all() {
    let header = "id,Sales,,Costs,\n,Q1,Q2,Q1,Q2\n";
    let text = format!("Title\n{header}1,10,20,3,4\n{header}2,11,21,5,6\n");
    assert_rows(rows("id INT, costs_q2 INT, sales_q1 INT", TWO_ROWS, &text), &["1|4|10", "2|6|11"]);
    assert_rows(rows(PAIR, TWO_ROWS, "v,id\ntext,number\na,1\n"), &["1|a"]);
    assert_rows(rows("sales_2023 INT, sales_2024 INT", TWO_ROWS, "Sales,\n2024,2023\n1,2\n"), &["2|1"]);
    let three = [("decant.header.rows", "3")];
    assert_rows(rows("a_x_2 INT, b_1 INT, a_y_1 INT", &three, "A,,,B\nx,,y,\n1,2,1,1\n5,6,7,8\n"), &["6|8|7"]);
    let sheet = xlsx(&[
        vec![Cell::Text("Sales")],
        vec![Cell::Text("Q1"), Cell::Text("Q2")],
        vec![Cell::Number("1"), Cell::Number("2")],
    ]);
    assert_rows(read("sales_q2 INT, sales_q1 INT", TWO_ROWS, sheet), &["2|1"]);
}

#[test]
fn blank_and_repeated_names_pair_with_the_columns_that_are_left() {
    let columns = "id INT, debit INT, credit INT";
    assert_rows(rows(columns, &[], ",credit,debit\n7,1,2\n,credit,debit\n8,3,4\n"), &["7|2|1", "8|4|3"]);
    assert_rows(rows("id INT, n INT, n_2 INT", &[], "n,id,N\n1,7,2\n"), &["7|1|2"]);
    assert_rows(rows(columns, &[], "credit,debit\n7,1,2\n8,3,4\n"), &["7|2|1", "8|4|3"]);
    // The counts disagree, the header is only padded, and the last column is the one without a name.
    assert_fails(rows(columns, &[], ",,credit,debit\n7,8,1,2\n"), &["does not name the column id"]);
    assert_rows(rows("id INT, n INT, v STRING", &[], "id,n,\n7,1,\n"), &["7|1|~"]);
    assert_fails(rows(columns, &[], "id,debit\n7,1,2\n8,3,4\n"), &["3 fields"]);
}

#[test]
fn the_table_ends_at_the_first_record_that_matches() {
    let gap = [("decant.end", "^$")];
    assert_rows(rows(PAIR, &gap, "id,v\n\n1,a\n2,b\n,\nSee the notes,\nand terms, here, or there\n"), &["1|a", "2|b"]);
    assert_rows(rows(PAIR, &gap, "1,a\n2,b\n"), &["1|a", "2|b"]);
    assert_fails(rows(PAIR, &gap, &format!("1,a\n\n{}2,b\n", "a note\n".repeat(50))), &["line 53", "decant.end"]);
    let fixed = [("decant.format", "fixed"), ("decant.fields", "2,1"), ("decant.end", "^Source")];
    assert_rows(rows(PAIR, &fixed, "01a\nSource: x\nrevised\n"), &["1|a"]);
    assert_fails(rows(PAIR, &fixed, "01a\nSource: x\n02b\n"), &["decant.end"]);
}

#[test]
fn an_empty_field_is_filled_from_above_across_blocks_and_bad_rows() {
    let down = [("decant.column.v.fill", "down"), ("decant.on.error", "skip")];
    let text = format!("id,v\n0,\n1,\"a,b\"\n{}x,c\nid,v\n3, \n", "2,\n".repeat(60));
    let expected = [vec!["0|", "1|a,b"], vec!["2|a,b"; 60], vec!["3|c"]].concat();
    assert_rows(rows(PAIR, &down, &text), &expected);
    let members = zip(&[("a", b"5,a\n"), ("b", b",b\n")]);
    assert_rows(read(PAIR, &[("decant.column.id.fill", "down")], members), &["5|a", "~|b"]);
}

#[test]
fn a_column_takes_its_value_from_a_title_or_a_parent() {
    let columns = "account INT, id INT, v STRING";
    let title = [("decant.column.account.above", r"^Account: (\S+)")];
    assert_rows(rows(columns, &title, "Account: 4711\n\nid,v\n1,a\n2,b\n"), &["4711|1|a", "4711|2|b"]);
    assert_fails(rows(columns, &title, "Account: x7\nid,v\n1,a\n"), &["line 3", "column account", "'x7'"]);
    let parent = [
        ("decant.column.account.above", r"^A(\d+)"),
        ("decant.records", r"^\d"),
        ("decant.format", "fixed"),
        ("decant.fields", "1,1"),
    ];
    let text = format!("A7\n{}A9\n2b\nZ\n", "1a\n".repeat(40));
    assert_rows(rows(columns, &parent, &text), &[vec!["7|1|a"; 40], vec!["9|2|b"]].concat());
    assert_fails(table(columns, &[("decant.column.account.above", "^A")]), &["one group"]);
}

#[test]
fn only_the_range_of_a_sheet_is_looked_at() {
    let row = |cells: &[&str]| {
        format!("<row>{}</row>", cells.iter().map(|text| format!("<c><is><t>{text}</t></is></c>")).collect::<String>())
    };
    let cells = [
        row(&["Homes"]),
        row(&["", "id", "v", "", "id", "v"]),
        row(&["", "1", "a", "", "8", "x"]),
        row(&["", "sum", "", "", "9", "y"]),
    ];
    let names =
        r#"</sheets><definedName name="Keys">'S'!$E$2:$F$4</definedName><definedName name="Gone">#REF!</definedName>"#;
    let mut book = changed(parts(&cells.concat(), ""), "xl/workbook.xml", "</sheets>", names);
    book.push(("xl/worksheets/_rels/s.xml.rels".into(), links(&[("table", "../tables/t.xml")]).into()));
    book.push(("xl/tables/t.xml".into(), br#"<table displayName="Homes" ref="B2:C4" totalsRowCount="1"/>"#.into()));
    let rows = |range| read(PAIR, &[("decant.range", range)], zip_of(&book));
    assert_rows(rows("B2:C3"), &["1|a"]);
    assert_rows(rows("e3:f"), &["8|x", "9|y"]);
    assert_rows(rows("keys"), &["8|x", "9|y"]);
    assert_rows(rows("Homes"), &["1|a"]);
    assert_fails(rows("B2:C"), &["cell B4"]);
    assert_fails(rows("Gone"), &["not one rectangle"]);
    assert_fails(rows("Other"), &["no defined name"]);
    assert_fails(rows("C4:B2"), &["two corners"]);
    assert_fails(read(PAIR, &[("decant.range", "Keys")], "<html><table><td>1<td>a</table>"), &["only in xlsx"]);
}

#[test]
fn the_excel_dialect_reads_a_code_that_is_written_as_a_formula() {
    let text = "id,v\n=\"1\",=\"00123\"\n2,\"=\"\"00456\"\"\"\n3,'=\"7\"\n4,=A1\n";
    assert_rows(rows(PAIR, &[("decant.dialect", "excel")], text), &["1|00123", "2|00456", "3|=\"7\"", "4|=A1"]);
}
