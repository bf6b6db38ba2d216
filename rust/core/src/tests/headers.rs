//! Separators, headers, footers and bad rows.

use super::*;

const COLUMNS: &str = "id INT, v STRING";
const ROWS: &[&str] = &["1|a", "2|b"];

#[test]
fn a_file_as_people_save_it_reads_like_a_clean_one() {
    let saved = [
        "ID;V\r\n1;a\r\n2;b",
        "\"id\", \"v\"\n1, \"a\"\n2, b\n",
        "id, v\n1,\"a\"\n,\n2, b\n",
        "\"sep=|\"\nid|v\n1|a\n2|b\n",
        "Report\n\n,\nv,id\na,1\n\nb,2\n,\n",
        "id,v,,\n1,a,,\n2,b,,\n",
        "\n\n1\ta\t\n2\tb\t\n",
        "\"id\",\"v\"\n1,a\n\u{feff}\"id\",\"v\"\nid,v\n2,b\n",
        &format!("{}\nid,v\n{}1,a\n2,b\n", "A long title ".repeat(40), "\n".repeat(300)),
    ];
    saved.iter().for_each(|text| assert_rows(read(COLUMNS, &[], text), ROWS));
}

#[test]
fn the_space_after_a_separator_is_optional_and_only_one() {
    let text = "id, v, w\n1,\"a, b\",  c\n2, \"d,\", \n";
    assert_rows(read("id STRING, v STRING, w STRING", &[], text), &["1|a, b| c", "2|d,|"]);
    assert_rows(read("id STRING, v STRING, w STRING", &[("decant.trim", "true")], text), &["1|a, b|c", "2|d,|"]);
}

#[test]
fn a_flood_of_empty_rows_is_only_skipped() {
    let flood = ",\n".repeat(300_000);
    assert_rows(
        read(
            COLUMNS,
            &[("decant.max.record.bytes", "100"), ("decant.max.memory.bytes", "1048576")],
            format!("id,v\n{flood}{flood}1,a\n2,b\n"),
        ),
        ROWS,
    );
    assert_rows(read(COLUMNS, &[("skip.footer.line.count", "1")], format!("1,a\n2,b\n{flood}End\n")), ROWS);
}

#[test]
fn an_exact_name_wins_and_a_loose_tie_fails() {
    assert_rows(read("a_b INT, ab INT", &[], "ab,a_b\n1,2\n"), &["2|1"]);
    assert_rows(read(COLUMNS, &[], "V,id,v\nx,1,a\n"), &["1|a"]);
    assert_fails(read("a_b INT, ab INT, c INT", &[], "A B,c\n1,2\n"), &["decant.header"]);
}

#[test]
fn data_that_only_resembles_a_name_is_no_header() {
    assert_rows(read("n INT", &[], "\\N\n1\n"), &["~", "1"]);
    assert_rows(read("m STRING, n STRING", &[], "a,b\nN,N\n"), &["a|b", "N|N"]);
}

#[test]
fn a_title_that_could_be_a_row_is_not_dropped() {
    assert_fails(
        read("name STRING, city STRING", &[], "Ann,\nname,city\nBob,Rome\n"),
        &["'Ann,'", "('skip.header.line.count'='2')"],
    );
}

#[test]
fn a_value_behind_a_spare_separator_is_not_lost() {
    assert_fails(read(COLUMNS, &[], "1,a,\n2,b,lost\n3,c,\n"), &["line 2", "[wrong-width]"]);
    assert_fails(read("id INT, v STRING, w STRING", &[], "id,v,,\n1,a,,lost\n"), &["line 2"]);
    assert_rows(read("id INT, v STRING, w STRING", &[], "id,v,\n1,a,kept\n"), &["1|a|kept"]);
}

#[test]
fn a_footer_counts_records_and_not_empty_rows() {
    let footer = [("skip.footer.line.count", "2")];
    assert_rows(read(COLUMNS, &footer, format!("1,a\n2,b\n\"two\nlines\"\n{}End\n\n", "\n".repeat(500))), ROWS);
    assert_rows(read(COLUMNS, &footer, "id,v\nTotal\nEnd\n"), &[]);
    assert_rows(read(COLUMNS, &footer, "End\n"), &[]);
    assert_rows(read("v STRING", &[footer[0], ("decant.dialect", "hive")], "a\nb\n\n"), &["a"]);
    assert_fails(read(COLUMNS, &footer, "1,a\n2,b\n3,c\n4,\"d\nEnd\n"), &["line 4", "never closes"]);
}

#[test]
fn messages_name_the_line_and_the_likeliest_cure() {
    let rows = "1,\"a\r\nb\"\r\n".repeat(50);
    assert_fails(
        read(COLUMNS, &[], format!("{rows}n/a,x\n3,c\n")),
        &["line 101, column id", "'n/a'", "decant.null.values"],
    );
    assert_fails(read(COLUMNS, &[], format!("{rows}Total 50\n")), &["line 101", "skip.footer.line.count"]);
    assert_fails(read(COLUMNS, &[("line.delim", "~")], "1,a~2,b~x,c~4,d~"), &["line 3"]);
    assert_fails(read(COLUMNS, &[], "key,text\n1,a\n"), &["line 1", "skip.header.line.count"]);
    assert_fails(read(COLUMNS, &[], "1,a\n\x1b[2J,b\n"), &["'\\u001B[2J'"]);
    assert_fails(read("größe INT, v STRING, w STRING", &[], b"Gr\xf6\xdfe,v,w\n1,a,b\n"), &["serialization.encoding"]);
}

#[test]
fn a_bad_row_is_the_same_whichever_columns_are_read() {
    let text = b"1,a\nx,b\n3,\xff\n4\n5,\"e\"f\n6,g\n";
    let count = |properties, is_selected| {
        let mut reader = open(
            &table("id INT, v STRING, decant_error STRING", properties).unwrap(),
            text,
            Part::default(),
            is_selected,
        )
        .unwrap();
        while reader.next_batch().unwrap().is_some() {}
        (reader.counts().rows, reader.counts().bad_rows)
    };
    assert_eq!(count(&[("decant.on.error", "skip")], |_| false), (2, 4));
    assert_eq!(count(&[("decant.on.error", "keep")], |column| column == 2), (6, 4));
    let kept = read("id INT, v STRING, decant_raw STRING", &[("decant.on.error", "keep")], text);
    assert_rows(kept, &["1|a|~", "~|b|x,b", "3|~|3,\u{fffd}", "4|~|4", "5|~|5,\"e\"f", "6|g|~"]);
}

#[test]
fn sqlcmd_output_is_checked_against_its_trailer() {
    let sqlcmd = [("decant.dialect", "sqlcmd")];
    let text = "Changed database context to 'x'.\r\nid |v  \r\n---|---\r\n  1|a  \r\nid |v  \r\n---|---\r\n  2|b  \r\n";
    assert_rows(read(COLUMNS, &sqlcmd, text), ROWS);
    assert_rows(read(COLUMNS, &sqlcmd, format!("{text}\r\n(2 row(s) affected)\r\n")), ROWS);
    assert_fails(read(COLUMNS, &sqlcmd, format!("{text}\r\n(1 row affected)\r\n")), &["reports 1 rows", "2 were read"]);
    assert_rows(read(COLUMNS, &sqlcmd, "x,y\r\n-,-\r\n\r\n(0 rows affected)\r\n"), &[]);
    let timed = "v\n-\na\n\n(5 rows affected)\n\nCompletion time: x\n";
    assert_fails(read("v STRING", &sqlcmd, timed), &["line 5", "skip.footer.line.count"]);
    assert_fails(read("v STRING", &[sqlcmd[0], ("skip.footer.line.count", "2")], timed), &["reports 5 rows"]);
    assert_rows(read("x STRING, y STRING", &[sqlcmd[0], ("decant.header", "position")], "a,b\n-,-\n"), &["a|b", "-|-"]);
    assert_rows(read("v STRING", &sqlcmd, "v\r\n-\r\na\r\n\r\n\r\n(2 rows affected)\r\n"), &["a", ""]);
}

#[test]
fn only_csv_and_excel_skip_lines_of_bare_separators() {
    assert_rows(read(COLUMNS, &[("decant.dialect", "excel")], "1,'=a\n,\n\n2,\n"), &["1|=a", "2|~"]);
    assert_rows(read(COLUMNS, &[("decant.dialect", "ssis")], "1,\"\"\n,\n\n"), &["1|", "~|~"]);
    assert_rows(read(COLUMNS, &[("decant.empty.rows", "keep")], "1,a\n,\n\n"), &["1|a", "~|"]);
}

#[test]
fn delimiters_can_be_bytes_or_any_characters() {
    assert_rows(read(COLUMNS, &[("field.delim", "-2")], b"1\xfea\n2\xfeb\n"), ROWS);
    assert_rows(
        read(COLUMNS, &[("field.delim", "254"), ("serialization.encoding", "latin1")], b"1\xfea\n2\xfeb\n"),
        ROWS,
    );
    assert_rows(
        read(COLUMNS, &[("field.delim", "\\u0014"), ("quoteChar", "þ")], "þ1þ\x14þaþ\n2\x14þbþþéþ\n"),
        &["1|a", "2|bþé"],
    );
}

#[test]
fn wide_text_under_the_wrong_name_has_no_good_row() {
    let text: Vec<_> = "    a,b\nc,d\n".encode_utf16().flat_map(u16::to_le_bytes).collect();
    for charset in ["UTF-8", "latin1", "UTF-16"] {
        let properties = [("serialization.encoding", charset), ("field.delim", ",")];
        assert_fails(
            read("x STRING, y STRING", &properties, &text),
            &["UTF-16LE without a BOM", "serialization.encoding"],
        );
    }
}
