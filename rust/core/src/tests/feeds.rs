//! What a feed's table may say of its records and spellings, whole and in splits.

use super::*;

const COLUMNS: &str = "id INT, amount DECIMAL(9,2)";
const TRAILER: (&str, &str) = ("decant.trailer", r"^T,(?<rows>\d+),(?<sum_amount>.*)$");

#[track_caller]
fn assert_rows_at_every_cut(columns: &str, properties: Properties, text: &str, expected: &[&str]) {
    let table = table(columns, properties).unwrap();
    assert_rows(read(columns, properties, text), expected);
    for size in 1..text.len() as u64 {
        let read = read_parts(&table, text.as_bytes(), planned(&table, text.as_bytes(), size));
        assert_eq!(read.map(|read| read.0).map_err(|e| e.to_string()).unwrap(), expected, "splits of {size}");
    }
}

#[track_caller]
fn assert_fails_at_every_cut(properties: Properties, text: &str, words: &[&str]) {
    let table = table(COLUMNS, properties).unwrap();
    for size in 1..=text.len() as u64 {
        assert_fails(read_parts(&table, text.as_bytes(), planned(&table, text.as_bytes(), size)), words);
    }
}

#[test]
fn comments_are_dropped_outside_quotes_only() {
    let text = "# it's \"odd\nid,v\n1,\"a\n# data\"\n# a \" again\n2,#b\n#end";
    assert_rows_at_every_cut("id INT, v STRING", &[("decant.comment", "#")], text, &["1|a\n# data", "2|#b"]);
    let counted = [("decant.comment", "//"), ("decant.header.count", "1"), ("decant.footer.count", "1")];
    assert_rows_at_every_cut(COLUMNS, &counted, "//a\nTitle\n1,2\n//b\n2,3\nTotal\n//c\n", &["1|2.00", "2|3.00"]);
}

#[test]
fn other_kinds_of_record_are_skipped_and_counted() {
    let (columns, text) = ("kind STRING, id INT", "H,2024-01-01,x\nD,1\nS,sub,total\nD,2\nT\n");
    let properties = [("decant.records", "^D,")];
    assert_rows_at_every_cut(columns, &properties, text, &["D|1", "D|2"]);
    assert_eq!(count(&table(columns, &properties).unwrap(), text.as_bytes()).unwrap().other_records, 3);
}

#[test]
fn a_trailer_is_held_to_its_member() {
    assert_rows_at_every_cut(COLUMNS, &[TRAILER], "id,amount\n1,1.5\n2,2\nT,2,3.50\n\n", &["1|1.50", "2|2.00"]);
    for wrong in ["1,1.5\n2,2\nT,3,3.50\n", "1,1.5\n2,2\nT,2,3.51\n", "1,1.5\n2,2\n"] {
        assert_fails_at_every_cut(&[TRAILER], wrong, &["decant.trailer"]);
    }
    let unselected = table(COLUMNS, &[TRAILER]).unwrap();
    assert_fails(count(&unselected, b"1,1.5\nT,1,9\n"), &["decant.trailer"]);
}

#[test]
fn a_broken_promise_fails_in_any_split() {
    let whole = "id,amount\n1,1.5\n2,2\n";
    let broken = [
        ("header", "1,1.5\n2,2\n"),
        ("all.fields", "id,amount,more\n1,1.5,a\n2,2,b\n"),
        ("line.end", "id,amount\n1,1.5\n2,2"),
        ("scale", "id,amount\n1,1.5\n2,2.005\n"),
        ("rows", "id,amount\n"),
    ];
    for (promise, text) in broken {
        let properties = [("decant.require", promise)];
        assert_rows_at_every_cut(COLUMNS, &properties, whole, &["1|1.50", "2|2.00"]);
        assert_fails_at_every_cut(&properties, text, &["decant.require", promise]);
        assert_fails(count(&table(COLUMNS, &properties).unwrap(), text.as_bytes()), &[promise]);
        assert!(read(COLUMNS, &[], text).is_ok());
    }
}

#[test]
fn a_row_knows_its_line() {
    let text = "Title\n\nid,v\n1,\"a\nb\"\n\n2,c\r\n3,d";
    assert_rows_at_every_cut("id INT, v STRING, decant_line BIGINT", &[], text, &["1|a\nb|4", "2|c|7", "3|d|8"]);
}

#[test]
fn amounts_take_currencies_and_accountants_signs() {
    let money = [("field.delim", ";"), ("decant.currency", "$,EUR"), ("decant.group.mark", ",")];
    let amount = |text: &str| read(COLUMNS, &money, format!("1;{text}\n"));
    for negative in ["-$1,200.50", "$-1,200.50", "($1,200.50)", "1200.5-", "\u{2212}1200.50 EUR", "( 1200.5 EUR )"] {
        assert_rows(amount(negative), &["1|-1200.50"]);
    }
    for bad in ["$", "$1$", "(1", "-(1)", "-1-", "1 2", "£1"] {
        assert_fails(amount(bad), &["column amount"]);
    }
}

#[test]
fn a_date_that_two_patterns_read_differently_is_bad() {
    let day = |format, text: &str| read("id INT, day DATE", &[("decant.date.format", format)], format!("1,{text}\n"));
    let either = "dd/MM/yyyy | MM/dd/yyyy";
    assert_rows(day(either, "13/01/2024"), &["1|2024-01-13"]);
    assert_rows(day(either, "02/02/2024"), &["1|2024-02-02"]);
    assert_fails(day(either, "01/02/2024"), &["column day"]);
    assert_rows(day("excel", "45356"), &["1|2024-03-05"]);
    assert_rows(day("seconds", "86400"), &["1|1970-01-02"]);
}

#[test]
fn runs_of_separators_and_bare_quotes_read_in_splits() {
    let runs = [("field.delim", " "), ("decant.delim.runs", "true")];
    assert_rows_at_every_cut("id INT, v STRING", &runs, "  1   \"a  b\" \n2 c\n", &["1|a  b", "2|c"]);
    let bare = [("decant.inner.quotes", "bare")];
    assert_rows_at_every_cut(
        "id INT, v STRING",
        &bare,
        "1,\"a \"b\" c\"\n2,\"5\" x\nd\"\n",
        &["1|a \"b\" c", "2|5\" x\nd"],
    );
    assert_rows_at_every_cut("id INT, v STRING", &[("line.delim", "LF")], "1,a\rb\r\n2,c\n", &["1|a\rb", "2|c"]);
}

#[test]
fn a_required_header_has_no_row_counted_with_it() {
    let properties = [("decant.require", "header"), ("decant.header.count", "2")];
    assert_fails_at_every_cut(&properties, "id,amount\n1,2\n3,4\n", &["'1,2'", "decant.header.count"]);
    for text in ["Title\nid,amount\n3,4\n", "id,amount\nno.,EUR\n3,4\n"] {
        assert_rows_at_every_cut(COLUMNS, &properties, text, &["3|4.00"]);
    }
    let far_down = "Setting\n".repeat(25) + "amount,id\n4,3\n";
    assert_rows(read(COLUMNS, &[properties[0], ("decant.header.count", "26")], far_down), &["3|4.00"]);
}

#[test]
fn a_stray_quote_takes_no_row_into_a_record_of_another_kind() {
    let properties = [("decant.records", r"^\d")];
    assert_fails_at_every_cut(&properties, "1,2\nC,\"note\n3,4\nC,5 inch\"\n", &["quoteChar"]);
    assert_rows_at_every_cut(COLUMNS, &properties, "1,2\nC,\"note\n3 of them\"\n", &["1|2.00"]);
}

#[test]
fn a_cr_that_is_data_is_no_line_end() {
    assert_fails_at_every_cut(&[("line.delim", "LF"), ("decant.require", "line.end")], "1,2\r\n3,4\r", &["line.end"]);
}

#[test]
fn no_row_follows_the_end_of_a_dump() {
    assert_fails(
        read("v STRING", &[("decant.dialect", "postgres")], "a\n\\.\nb\n\\.\n"),
        &["line 2", "more text follows"],
    );
}

#[test]
fn records_can_be_left_out_by_their_start() {
    let read = |records| read("v STRING, n INT", &[("decant.records", records)], "v,n\nTotal,3\na,1\nb Total,2\n");
    assert_rows(read("^(?!Total|a)"), &["b Total|2"]);
    assert_rows(read("^(?!.*Total)"), &["a|1"]);
    assert_fails(read("^(?!a)(b)"), &["decant.records", "look-around"]);
}
