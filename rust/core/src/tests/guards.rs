//! Each rule against a silent misread, beside the ordinary files that look like what it catches. Whatever a text gives,
//! it gives at every cut and whichever columns are selected.

use super::*;

const COLUMNS: &str = "id INT, v STRING";
const PAIR: &str = "given STRING, family STRING";
const ORDERS: &str = "id INT, v STRING, amount INT";
const KEEP: (&str, &str) = ("decant.on.error", "keep");
const SKIP: (&str, &str) = ("decant.on.error", "skip");

#[track_caller]
pub fn everywhere(columns: &str, properties: Properties, text: impl AsRef<[u8]>) -> Result<Vec<String>> {
    let text = text.as_ref();
    let table = table(columns, properties).unwrap();
    let whole = read_parts(&table, text, [Part::default()]);
    assert_eq!(
        count(&table, text).ok().map(|counts| counts.rows as usize),
        whole.as_ref().ok().map(|read| read.0.len())
    );
    for cut in 1..=text.len() as u64 {
        assert_eq!(read_parts(&table, text, text_parts(text.len() as u64, cut)).ok(), whole.clone().ok(), "cut {cut}");
    }
    whole.map(|read| read.0)
}

#[track_caller]
pub fn in_archives(columns: &str, properties: Properties, members: &[(&str, &[u8])]) -> Result<Vec<String>> {
    let table = table(columns, properties).unwrap();
    let whole = read_parts(&table, &gzip(&tar(members)), [Part::default()]).map(|read| read.0);
    for archive in [zip(members), tar(members)] {
        for size in [1, 30, 600, u64::MAX] {
            let rows = read_parts(&table, &archive, planned(&table, &archive, size)).map(|read| read.0);
            assert_eq!(rows.ok(), whole.clone().ok(), "splits of {size}");
        }
    }
    whole
}

#[test]
fn a_total_row_fails_every_query() {
    assert_fails(everywhere(ORDERS, &[], "1,a,10\nSubtotal,,10\n2,b,20\n"), &["line 2, column id"]);
    assert_rows(everywhere(ORDERS, &[], "1,Total,10\n,,10\n"), &["1|Total|10", "~||10"]);
}

#[test]
fn a_stray_quote_takes_no_rows_into_a_header_or_footer() {
    let footer = [("skip.footer.line.count", "1"), SKIP];
    assert_fails(everywhere(COLUMNS, &footer, "1,a\n2,\"b\n3,c\n4,\"d\"\n"), &["quoteChar"]);
    assert_fails(everywhere(COLUMNS, &[("skip.header.line.count", "1")], "\"Big\n1,a\n2,\"b\"\n3,c\n"), &["quoteChar"]);
    assert_rows(everywhere(COLUMNS, &footer, "1,a\n\"The end,\nat last\"\n"), &["1|a"]);
    assert_rows(everywhere(COLUMNS, &[("skip.header.line.count", "1")], "\"Big\" report\n1,a\n"), &["1|a"]);
}

#[test]
fn a_malformed_record_gives_its_later_lines_back() {
    let text = "1,a\n2,\"5\"\"\n3,c\n4,\"d\"\n5,e\n";
    assert_rows(everywhere(COLUMNS, &[SKIP], text), &["1|a", "3|c", "4|d", "5|e"]);
    assert_rows(everywhere(COLUMNS, &[KEEP], text), &["1|a", "2|~", "3|c", "4|d", "5|e"]);
}

#[test]
fn quotes_that_join_good_rows_are_in_doubt() {
    let ditto = "1,a\n2,\"\n3,\"\n4,d\n";
    assert_fails(everywhere(COLUMNS, &[], ditto), &["quoteChar"]);
    assert_rows(everywhere(COLUMNS, &[("quoteChar", "")], ditto), &["1|a", "2|\"", "3|\"", "4|d"]);
    assert_rows(everywhere(COLUMNS, &[("quoteChar", "\"")], ditto), &["1|a", "2|\n3,", "4|d"]);
    assert_fails(everywhere(PAIR, &[], "a\t\"b\nc\t12\"\n"), &["quoteChar"]);
    assert_rows(everywhere(COLUMNS, &[], "1,\"High St, 4\nLeeds\"\n"), &["1|High St, 4\nLeeds"]);
    assert_rows(everywhere(COLUMNS, &[], "1,\"Dear Ann\nthanks, Bob\"\n"), &["1|Dear Ann\nthanks, Bob"]);
    assert_rows(everywhere(PAIR, &[], "a,\"b\nc,d\"\n"), &["a|b\nc,d"]);
}

#[test]
fn a_quoted_string_after_spaces_needs_trimming() {
    assert_fails(everywhere(COLUMNS, &[], "1,a\n2, \"b\"\n"), &["decant.trim"]);
    assert_rows(everywhere(COLUMNS, &[("decant.trim", "true")], "1,a\n2,  \"b, c\" \n"), &["1|a", "2|b, c"]);
    assert_rows(everywhere(COLUMNS, &[], "1, \"a\" and b\n2, 5\" nail\n"), &["1| \"a\" and b", "2| 5\" nail"]);
}

#[test]
fn a_databases_escapes_are_not_taken_for_letters() {
    let escape = [("escapeChar", "\\")];
    assert_fails(everywhere(COLUMNS, &escape, "1,a\n2,b\\nc\n"), &["decant.dialect"]);
    assert_rows(everywhere(COLUMNS, &escape, "1,C:\\\\new\n2,\\N\n3,a\\,b\n"), &["1|C:\\new", "2|~", "3|a,b"]);
    assert_rows(everywhere(COLUMNS, &[], "1,C:\\new\\table\n"), &["1|C:\\new\\table"]);
}

#[test]
fn most_records_decide_on_a_spare_separator() {
    assert_rows(everywhere(COLUMNS, &[SKIP], "1,a,\n2,b\n3,c\n"), &["2|b", "3|c"]);
    assert_rows(everywhere(COLUMNS, &[SKIP], "1,a\n2,b,\n3,c,\n"), &["2|b", "3|c"]);
}

#[test]
fn the_seams_of_joined_files_are_dropped() {
    assert_rows(everywhere(PAIR, &[], "a,b\n\u{feff}c,d\n\u{feff}\"e\",f\n"), &["a|b", "c|d", "e|f"]);
    assert_rows(everywhere(COLUMNS, &[], "sep=;\nid;v\n1;a\nsep=;\nID; V\n2;b\n"), &["1|a", "2|b"]);
    assert_rows(everywhere(PAIR, &[], "a,\u{feff}b\n"), &["a|\u{feff}b"]);
}

#[test]
fn a_file_that_ends_in_nuls_looks_unfinished() {
    assert_rows(everywhere(COLUMNS, &[], "1,alpha\n2,b\n\0"), &["1|alpha", "2|b"]);
    assert_fails(everywhere(COLUMNS, &[SKIP], "1,alpha\n2,b\0\0\0"), &["unfinished"]);
    assert_rows(everywhere(COLUMNS, &[("decant.dialect", "bcp")], "1\talpha\r\n2\t\0"), &["1|alpha", "2|"]);
}

#[test]
fn a_count_takes_in_the_separator_line_rather_than_a_row() {
    let count = |count| [("skip.header.line.count", count)];
    assert_rows(everywhere(COLUMNS, &count("2"), "sep=;\nid;v\n1;a\n"), &["1|a"]);
    assert_rows(everywhere(COLUMNS, &count("1"), "sep=;\n1;a\n2;b\n"), &["1|a", "2|b"]);
    assert_rows(everywhere(COLUMNS, &count("1"), "sep=;\nx;y\n1;a\n"), &["1|a"]);
}

#[test]
fn a_later_header_is_a_copy_or_an_error() {
    assert_fails(everywhere(PAIR, &[], "given,family\na,b\nfamily,given\nd,c\n"), &["decant.header"]);
    assert_rows(everywhere(PAIR, &[], "given,family\nAnn,family\n\"Given\",FAMILY\n"), &["Ann|family"]);
    assert_rows(
        everywhere("id INT, given STRING, family STRING", &[], "id,given,family\n7,given,family\n"),
        &["7|given|family"],
    );
    assert_rows(everywhere("word STRING", &[], "word\na\nword\n"), &["a", "word"]);
}

#[test]
fn what_stands_at_the_head_is_dropped_only_if_it_is_no_data() {
    let wide = "zip STRING, name STRING, town STRING, land STRING";
    assert_fails(everywhere(wide, &[], "Report,,,\nzip,Firma,Ort,Staat\n1,a,b,c\n"), &["skip.header.line.count"]);
    assert_fails(everywhere(ORDERS, &[], "1,a,10\nid,v,amount,note\n2,b,20,x\n"), &["skip.header.line.count"]);
    assert_rows(everywhere(ORDERS, &[], "Monthly report,,\nid,v,amount\n2,b,20\n"), &["2|b|20"]);
    assert_rows(everywhere(COLUMNS, &[], format!("{}id,v\n1,a\n", ",\n".repeat(40))), &["1|a"]);
}

#[test]
fn marks_around_the_headers_names_are_not_left_on_the_values() {
    assert_fails(everywhere(PAIR, &[], "given~|~family\na~|~b\n"), &["field.delim", "~|~"]);
    assert_fails(everywhere(PAIR, &[], "'given','family'\n'a','b'\n"), &["quoteChar"]);
    assert_rows(everywhere(PAIR, &[], "(given),(family)\na,b\n"), &["a|b"]);
    assert_rows(everywhere("price INT, cost INT", &[], "Price ($),Cost ($)\n1,2\n"), &["1|2"]);
    assert_rows(everywhere(PAIR, &[], "#given,family\na,b\n"), &["a|b"]);
}

#[test]
fn utf8_under_a_legacy_name_fails() {
    let latin1 = ("serialization.encoding", "latin1");
    assert_fails(everywhere(COLUMNS, &[latin1], "1,a\n2,Thüringen\n3,c\n"), &["serialization.encoding"]);
    assert_rows(everywhere(COLUMNS, &[latin1, ("decant.charset.check", "false")], "1,ü\n"), &["1|Ã¼"]);
    assert_rows(everywhere(COLUMNS, &[latin1], b"1,Gru\xdf\xab\n2,K\xf6ln\n"), &["1|Gruß«", "2|Köln"]);
    assert_rows(everywhere(COLUMNS, &[latin1], "\u{feff}1,ü\n"), &["1|ü"]);
}

#[test]
fn the_members_of_an_archive_must_agree() {
    let first: (&str, &[u8]) = ("a.csv", b"id,v\n1,a\n");
    let control: (&str, &[u8]) = ("control.txt", b"2,rows\n");
    assert_fails(in_archives(COLUMNS, &[], &[first, control]), &["control.txt", "decant.members", "decant.header"]);
    assert_rows(in_archives(COLUMNS, &[("decant.header", "optional")], &[first, control]), &["1|a", "2|rows"]);
    let others: [(&str, &[u8]); 4] = [("0.csv", b"\n"), first, ("b.csv", b"V;ID;more\nb;2;x\n"), ("c.csv", b"")];
    assert_rows(in_archives(COLUMNS, &[], &others), &["1|a", "2|b"]);
}

#[test]
fn a_name_counts_once_in_an_archive() {
    let table = table(COLUMNS, &[]).unwrap();
    let updated = tar(&[("a.csv", b"1,a\n"), ("b.csv", b"2,b\n"), ("./a.csv", b"1,new\n")]);
    for size in [1, 600, u64::MAX] {
        assert_fails(read_parts(&table, &updated, planned(&table, &updated, size)), &["a.csv", "twice"]);
    }
    assert_rows(
        in_archives(COLUMNS, &[], &[("x/a.csv", b"1,a\n"), ("y/a.csv", b"2,b\n"), ("x/A.csv", b"3,c\n")]),
        &["1|a", "2|b", "3|c"],
    );
}

#[test]
fn what_is_never_data_is_read_only_by_its_name() {
    let members: [(&str, &[u8]); 6] = [
        ("README.txt", b"9,read me\n"),
        ("a.csv.md5", b"9,hash\n"),
        (".git/config", b"9,x\n"),
        ("b.csv._COPYING_", b"9,hal"),
        ("readme_2024.csv", b"1,a\n"),
        ("license.csv", b"2,b\n"),
    ];
    assert_rows(in_archives(COLUMNS, &[], &members), &["1|a", "2|b"]);
    assert_rows(in_archives(COLUMNS, &[("decant.members", "README.txt")], &members), &["9|read me"]);
    assert_fails(in_archives(COLUMNS, &[], &[(".export/a.csv", b"1,a\n")]), &["decant.members"]);
    assert_rows(in_archives(COLUMNS, &[("decant.members", ".export/*.csv")], &[(".export/a.csv", b"1,a\n")]), &["1|a"]);
}

#[test]
fn polybase_doubts_quotes_that_nothing_calls_for() {
    let polybase = ("decant.dialect", "polybase");
    assert_fails(everywhere(COLUMNS, &[polybase], "1|\"Big\"\n"), &["quoteChar"]);
    assert_rows(everywhere(COLUMNS, &[polybase, ("quoteChar", "")], "1|\"Big\"\n"), &["1|\"Big\""]);
    assert_rows(everywhere(COLUMNS, &[polybase], "1|\"a|b\"\n2|\"\"\n"), &["1|a|b", "2|"]);
}

#[test]
fn a_block_of_only_short_records_has_nulls_in_its_last_columns() {
    let properties = [("field.delim", "||"), ("decant.ragged", "true")];
    assert_rows(read("a INT, b INT, c INT, d INT, e STRING, f INT", &properties, "1\n"), &["1|~|~|~|~|~"]);
}
