//! The workbooks that are text: HTML and XML Spreadsheet 2003.

use super::*;

const COLUMNS: &str = "a STRING, b STRING, c STRING";
const BY_POSITION: Properties = &[("decant.header", "position"), ("decant.ragged", "true")];

fn page(body: &str) -> String {
    format!("<!DOCTYPE html>\n<html><title>t</title><body>{body}</body></html>")
}

#[test]
fn an_html_cell_gives_the_text_that_it_shows() {
    let cells =
        "<td> a\n <b>b</b>&amp;&#233;<script>x = '<td>'</script><!-- c --><td>&nbsp;007<td><p>x</p><p>y<br>z</p>";
    assert_rows(
        read(COLUMNS, BY_POSITION, page(&format!("<TABLE><caption>Title</caption><tr>{cells}</TABLE>"))),
        &["a b&é|007|x\ny\nz"],
    );
    let merged = "<table><tr><td rowspan=2>1<td colspan='2'>2<tr><td>3<td>4<tr><td>5<td>&nbsp;<td>6</table>";
    assert_rows(read(COLUMNS, BY_POSITION, merged), &["1|2|~", "~|3|4", "5|~|6"]);
}

#[test]
fn each_html_table_is_a_member() {
    let nested = page("<table><tr><td><table><tr><td>1</table><td>2</table><table></table><table><td>3</table>");
    let rows = |globs| {
        read("a STRING, b STRING, decant_member STRING", &[BY_POSITION, &[("decant.members", globs)]].concat(), &nested)
    };
    assert_rows(rows("*"), &["~|2|Table1", "1|~|Table2", "3|~|Table4"]);
    assert_rows(rows("table2"), &["1|~|Table2"]);
    let archive = zip(&[("a.csv", b"1,2,3\n"), ("help.html", b"<html><table><td>\xe9")]);
    assert_rows(read(COLUMNS, &[BY_POSITION, &[("decant.members", "*.csv")]].concat(), archive), &["1|2|3"]);
}

#[test]
fn html_that_is_cut_short_fails_but_not_one_that_leaves_its_table_open() {
    assert_fails(read(COLUMNS, BY_POSITION, "<html><table><tr><td>1</td></tr>"), &["ends inside a table"]);
    assert_rows(read(COLUMNS, BY_POSITION, page("<table><tr><td>1")), &["1|~|~"]);
    assert_fails(read(COLUMNS, &[], page(&"<p>Sorry".repeat(9000))), &["HTML page"]);
    assert_fails(
        read(COLUMNS, &[], "MIME-Version: 1.0\r\nContent-Type: multipart/related; boundary=x\r\n"),
        &["MHTML", "xlsx"],
    );
}

#[test]
fn html_has_the_charset_of_its_mark_its_meta_or_the_table() {
    let rows = |bytes: &[u8], charset| {
        read("a STRING", &[BY_POSITION, &[("serialization.encoding", charset)]].concat(), bytes)
    };
    let latin = b"<html><table><td>\xe9</table>";
    assert_fails(rows(latin, "UTF-8"), &["serialization.encoding"]);
    assert_rows(rows(latin, "windows-1252"), &["é"]);
    assert_rows(
        rows(b"<html><meta content='text/html; charset=windows-1251'><table><td>\xe9</table>", "UTF-8"),
        &["й"],
    );
    assert_rows(rows(b"<html><meta charset=utf-8><table><td>\xe9</table>", "windows-1252"), &["é"]);
    let wide: Vec<_> = "\u{feff}<html><table><td>é</table>".encode_utf16().flat_map(u16::to_le_bytes).collect();
    assert_rows(rows(&wide, "UTF-8"), &["é"]);
}

#[test]
fn html_in_a_column_is_text() {
    let piece = "<table><tr><td>x</td></tr></table>";
    assert_rows(
        read("v STRING, id INT", &[], format!("{piece},1\n{piece},2\n")),
        &[&format!("{piece}|1"), &format!("{piece}|2")],
    );
    assert_rows(read("v STRING", BY_POSITION, format!("{piece}\n{piece}\n")), &[piece, piece]);
    let whole = page(piece).replace('\n', "");
    assert_rows(read("v STRING", &[("decant.dialect", "hive")], &whole), &[&whole]);
}

#[test]
fn xml_2003_has_indexes_merges_styles_and_hidden_sheets() {
    let cell = |attributes: &str, kind: &str, text: &str| {
        format!(r#"<Cell {attributes}><Data ss:Type="{kind}">{text}</Data><Comment><Data>no</Data></Comment></Cell>"#)
    };
    let rows = [
        cell(r#"ss:MergeAcross="1""#, "String", "<B>a</B> b") + &cell(r#"ss:StyleID="zip""#, "Number", "7"),
        cell(r#"ss:Index="2""#, "DateTime", "1899-12-31T10:30:00.000")
            + &cell(r#"ss:StyleID="child""#, "Number", "45356"),
    ];
    let table = format!("<Table><Column/>{}</Table>", rows.map(|row| format!("<Row>{row}</Row>")).concat());
    let book = format!(
        r#"<?xml version="1.0"?><?mso-application progid="Excel.Sheet"?>
        <Workbook xmlns="urn:schemas-microsoft-com:office:spreadsheet"><Styles>
        <Style ss:ID="zip"><NumberFormat ss:Format="000"/></Style><Style ss:ID="day"><NumberFormat ss:Format="Short Date"/></Style>
        <Style ss:ID="child" ss:Parent="day"/></Styles><Worksheet ss:Name="Old">{table}<WorksheetOptions><Visible>SheetHidden</Visible>
        </WorksheetOptions></Worksheet><Worksheet ss:Name="New">{table}</Worksheet></Workbook>"#
    );
    for file in [book.clone().into(), gzip(book.as_bytes())] {
        assert_rows(read(COLUMNS, BY_POSITION, file), &["a b|~|007", "~|10:30:00|2024-03-05"]);
    }
    assert_fails(read(COLUMNS, BY_POSITION, &book[..book.len() - 30]), &["cut short"]);
}
