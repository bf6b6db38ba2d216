//! Inputs that are easily read wrongly or in part without a word, each beside an ordinary one like it.

use super::guards::{everywhere, in_archives};
use super::*;
use crate::export::Writer;
use crate::sql::in_ascii;

const COLUMNS: &str = "id INT, v STRING";
const TEXTS: &str = "x STRING, y STRING";
const POSTGRES: (&str, &str) = ("decant.dialect", "postgres");

/// Gives the first member a name in any bytes.
fn with_name(mut archive: Vec<u8>, name: &[u8]) -> Vec<u8> {
    while let Some(at) = memchr::memmem::find(&archive, &vec![b'X'; name.len()]) {
        archive[at..at + name.len()].copy_from_slice(name);
    }
    archive
}

#[test]
fn a_backslash_that_may_be_half_of_a_character_hides_no_member() {
    let rows = |name: &[u8], properties| {
        let placeholder = "X".repeat(name.len());
        read(COLUMNS, properties, with_name(zip(&[(&placeholder, b"1,a\n"), ("b.csv", b"2,b\n")]), name))
    };
    // 表 in Shift_JIS, 功 in Big5, and a character of GBK.
    for name in [&b"\x95\\.csv"[..], b"\xa5\\.csv", b"\xd5\\.txt", b"\x95\\README"] {
        assert_rows(rows(name, &[]), &["1|a", "2|b"]);
        assert_rows(rows(name, &[("serialization.encoding", "latin1")]), &["1|a", "2|b"]);
    }
    assert_rows(rows(b"in\\.old\\\x82.csv", &[]), &["2|b"]);
    assert_rows(rows("é\\.old\\a.csv".as_bytes(), &[]), &["2|b"]);
    assert_rows(rows(b"\x95\\\\.old.csv", &[("serialization.encoding", "Shift_JIS")]), &["2|b"]);
}

#[test]
fn an_archive_whose_bytes_are_all_skipped_fails() {
    for members in [&[("license.txt", &b"1,a\n"[..])][..], &[("a.csv.md5", b"x")], &[("README", b"x"), ("a.csv", b"")]]
    {
        assert_fails(in_archives(COLUMNS, &[], members), &["decant.members"]);
    }
    assert_rows(in_archives(COLUMNS, &[], &[("a.csv", b""), ("a.csv.md5", b"x"), (".DS_Store", b"x")]), &[]);
    assert_rows(in_archives(COLUMNS, &[], &[("~$a.xlsx", b"\x04user"), ("~a.csv", b"1,a\n")]), &["1|a"]);
}

#[test]
fn a_file_that_hive_has_numbered_is_still_the_tables() {
    let skips = |globs, name| table(COLUMNS, &[("decant.files", globs)]).unwrap().unwrapping.skips_file(name);
    for (globs, name) in [
        ("*.csv.gz", "0_0.csv_copy_1.gz"),
        ("a.csv", "a_copy_12.csv"),
        ("a", "a_copy_1_copy_2"),
        ("*_copy_1.csv", "a_copy_1.csv"),
    ] {
        assert!(!skips(globs, name), "{name}");
    }
    assert!(skips("a.csv", "a_copy_b.csv") && skips("*.csv.gz", "a.tsv_copy_1.gz") && skips("*", "README_copy_1.txt"));
}

#[test]
fn lines_that_are_padded_by_bytes_need_the_unit() {
    let fixed = [("decant.format", "fixed"), ("decant.fields", "8,4"), ("decant.on.error", "skip")];
    let in_bytes = "Bonn    AB12\nKöln   CD34\n";
    assert_fails(everywhere(TEXTS, &fixed, in_bytes), &["line 2", "decant.fields.unit"]);
    assert_fails(everywhere(TEXTS, &fixed, "Bonn    AB12  \nKöln   CD34  \n"), &["decant.fields.unit"]);
    let in_unit = |unit| everywhere(TEXTS, &[fixed[0], fixed[1], ("decant.fields.unit", unit)], in_bytes);
    assert_rows(in_unit("bytes"), &["Bonn|AB12", "Köln|CD34"]);
    assert_rows(in_unit("characters"), &["Bonn|AB12", "Köln   C|D34"]);
    assert_rows(everywhere(TEXTS, &fixed, "Köln    CD34\nBonn    Cö3\n"), &["Köln|CD34", "Bonn|Cö3"]);
}

#[test]
fn trimming_strips_tabs_unless_they_separate() {
    let trim = ("decant.trim", "true");
    assert_rows(everywhere(COLUMNS, &[trim], "\tv\t,id\n\t\"a\t\"\t, 1\t\n\t \t\n\tb ,2\n"), &["1|a\t", "2|b"]);
    assert_rows(everywhere(TEXTS, &[trim], "x\ty\n\t\"a\"\n b \t\n"), &["|a", "b|"]);
    assert_rows(everywhere(COLUMNS, &[("field.delim", ",")], "1,\ta\t\n"), &["1|\ta\t"]);
    assert_rows(read(COLUMNS, &[trim, ("decant.format", "fixed"), ("decant.fields", "2,3")], "1\t\ta\t\n"), &["1|a"]);
    assert_rows(
        read("id INT, v ARRAY<STRING>", &[trim, ("collection.delim", "\t"), ("field.delim", ",")], "1,a\t\n"),
        &[r#"1|["a",""]"#],
    );
}

#[test]
fn every_property_of_text_means_the_same_in_ascii() {
    let properties = [
        ("decant.column.v.header", "Сумма"),
        ("decant.column.id.aliases", "№, 𝄞"),
        ("field.delim", "§"),
        ("serialization.null.format", "нет"),
        ("decant.currency", "€"),
        ("decant.comment", "💬"),
        ("decant.trailer", "^[𝄞é]"),
        ("decant.members", "ü*"),
    ];
    let spelt = properties.map(|(key, value)| (key, in_ascii(value)));
    assert!(spelt.iter().all(|(_, value)| value.is_ascii()));
    let spelt: Vec<_> = spelt.iter().map(|(key, value)| (*key, value.as_str())).collect();
    let archive = zip(&[("ü.csv", "Сумма§𝄞\n💬 a remark\nнет§€1\n𝄞\n".as_bytes()), ("b.csv", b"x")]);
    for properties in [&properties[..], &spelt] {
        assert_rows(read(COLUMNS, properties, &archive), &["1|~"]);
    }
    assert_rows(
        read(COLUMNS, &[("decant.column.v.header", r"C:\users\u005Cu0041")], "C:\\users\\u0041,id\na,1\n"),
        &["1|a"],
    );
}

#[test]
fn a_document_is_no_table() {
    let documents = [
        ("[{\"x\":1,\"y\":2},\n{\"x\":3,\"y\":4}]\n", "JSON"),
        ("[\n  [1, 2],\n  [3, 4]\n]", "JSON"),
        ("[\"x\",\"y\"]\n[\"a\",\"b\"]\n", "JSON Lines"),
        ("{\n\"a\": 1,\n\"b\": 2}", "JSON"),
        ("<?xml version=\"1.0\"?><a>1,2</a>", "XML"),
        ("<rows>\n<row>1,2</row>\n</rows>\n", "XML"),
        ("<rows><row>1,2</row></rows>", "XML"),
        ("\n<!DOCTYPE HTML>\n<p>Sorry, not found", "HTML"),
    ];
    for (text, name) in documents {
        for properties in [&[][..], &[("field.delim", ","), ("decant.ragged", "true"), ("decant.on.error", "skip")]] {
            assert_fails(everywhere(TEXTS, properties, text), &["looks like", name]);
        }
        assert!(!read("line STRING", &[("quoteChar", "")], text).unwrap().is_empty());
    }
    for text in [
        "[1],a\n",
        "[1,2,3]\tb\n",
        "{\"a\":\"]\"};b\n",
        "<b><i>1</i></b>,a\n",
        "<5,>7\n",
        "[Sales]\nx,y\na,b\n",
        "{\"v\":1}\nx,y\na,b\n",
    ] {
        assert_eq!(everywhere(TEXTS, &[], text).unwrap().len(), 1, "{text}");
    }
}

#[test]
fn one_message_has_all_of_a_headers_changes() {
    let columns = "id INT, customer STRING, amount INT, tax INT, city STRING, day DATE, note STRING";
    let text = "id,Customer Name,lat,amount,VAT,city,day,note,lon\n";
    let words = [
        "customer and tax",
        "'Customer Name', 'lat', 'VAT' and 'lon'",
        "'decant.column.customer.aliases'='Customer Name'",
    ];
    for properties in [&[][..], &[("decant.require", "header")]] {
        assert_fails(read(columns, properties, text), &words);
    }
    assert_fails(read(COLUMNS, &[("decant.require", "all.fields")], "id,v,lat,lon\n"), &["'lat' and 'lon'"]);
}

#[test]
fn a_rounded_value_breaks_the_promise_wherever_it_stands() {
    for on_error in ["fail", "keep", "skip"] {
        let properties = [("decant.require", "scale"), ("decant.on.error", on_error), ("field.delim", ",")];
        assert_fails(everywhere("id INT, n ARRAY<DECIMAL(5,2)>", &properties, "1,1.25\u{2}1.255\n"), &["rounded"]);
        assert_fails(everywhere("id INT, n DECIMAL(5,2)", &properties, "x,1.255\n"), &["rounded"]);
        let hive = [&properties[..], &[("decant.dialect", "hive")]].concat();
        assert_fails(everywhere("id INT, n DECIMAL(5,2)", &hive, "1,1.255\n"), &["rounded"]);
        assert_rows(everywhere("id INT, n DECIMAL(5,2)", &hive, "1,1.250\n2,x\n"), &["1|1.25", "2|~"]);
    }
    let table = table("n DECIMAL(5,2)", &[("decant.require", "scale"), ("decant.on.error", "keep")]).unwrap();
    let mut reader = open(&table, b"1.255\n", Part::default(), |_| true).unwrap();
    assert!(reader.next_batch().is_err() && reader.counts().bad_rows <= reader.counts().rows);
}

#[test]
fn postgresqls_arrays_are_read_as_it_spells_them() {
    let text =
        "{a,\"b c\",NULL,\"NULL\",\"\",\"x\\\\\"y\\\\\\\\\"}\t{{1,2},{3,NULL}}\n{}\t[0:0][0:0]={{5}}\na\u{2}b\t\\N\n";
    let columns = "v ARRAY<STRING>, n ARRAY<ARRAY<INT>>";
    let rows = [r#"["a","b c",null,"NULL","","x\"y\\"]|[[1,2],[3,null]]"#, "[]|[[5]]", r#"["a","b"]|~"#];
    assert_rows(everywhere(columns, &[POSTGRES], text), &rows);
    for (kind, text) in
        [("ARRAY<STRING>", "{{a}}"), ("ARRAY<STRING>", "{a"), ("ARRAY<STRING>", "{a,,b}"), ("STRUCT<a:STRING>", "(a)")]
    {
        assert_fails(read(&format!("v {kind}"), &[POSTGRES], text), &["STRING"]);
    }
    assert_rows(read("v ARRAY<STRING>", &[POSTGRES, ("collection.delim", ";")], "{a;b}"), &[r#"["{a","b}"]"#]);
}

#[test]
fn a_sum_of_floats_is_as_exact_as_they_are() {
    let trailer = [("decant.trailer", "^T,(?<sum_f>.*)")];
    assert_rows(read("id INT, f FLOAT", &trailer, "1,0.1\n2,0.2\nT,0.3\n"), &["1|0.1", "2|0.2"]);
    assert!(read("id INT, f DOUBLE", &trailer, "1,1e12\n2,0.1\n3,-1e12\nT,0.1\n").is_ok());
    assert_fails(read("id INT, f FLOAT", &trailer, "1,0.1\n2,0.2\nT,0.3001\n"), &["add up"]);
}

#[test]
fn an_expression_has_only_as_many_groups_as_memory_allows() {
    for key in ["decant.trailer", "decant.records"] {
        assert_fails(table(COLUMNS, &[(key, &"(a*)".repeat(8000))]), &[key, "too large"]);
        assert!(table(COLUMNS, &[(key, &r"(\d+),".repeat(50))]).is_ok());
    }
}

#[test]
fn a_partitions_value_wins_under_any_of_its_names() {
    let mut given = definition(COLUMNS, &[("separatorChar", ";"), ("decant.header.count", "1")]).unwrap();
    given.partition = vec![("field.delim".into(), "~".into()), ("skip.header.line.count".into(), "0".into())];
    assert_eq!(read_part(&Table::new(&given).unwrap(), b"1~a\n", Part::default()).unwrap().0, ["1|a"]);
}

#[test]
fn an_export_takes_only_a_password_that_is_meant_for_it() {
    let writer = |alias| {
        let mut table = table(COLUMNS, &[("decant.password.alias", alias), ("decant.compression", "zip")]).unwrap();
        table.unwrapping.password = Some("sesame".into());
        Writer::new(table, "a")
    };
    assert_fails(writer("javax.jdo.option.connectionpassword"), &["does not start with 'decant.'"]);
    assert!(writer("decant.partner").is_ok());
}

#[test]
fn lz4_frames_may_be_joined_and_have_empty_blocks() {
    let legacy = |text: &[u8]| {
        let block = lz4_flex::block::compress(text);
        [b"\x02\x21\x4c\x18", &(block.len() as u32).to_le_bytes()[..], &block].concat()
    };
    // Independent blocks of 64 KiB, without checksums.
    let header = b"\x04\x22\x4d\x18\x60\x40\x82";
    let frame =
        [&header[..], b"\0\0\0\x80", b"\x04\0\0\x803,c\n", b"\0\0\0\x80", b"\x04\0\0\x804,d\n", b"\0\0\0\0"].concat();
    let joined = [legacy(b"1,a\n"), legacy(b"2,b\n"), frame.clone(), legacy(b"5,e\n")].concat();
    assert_rows(read(COLUMNS, &[], &joined), &["1|a", "2|b", "3|c", "4|d", "5|e"]);
    for cut in [&joined[..joined.len() - 1], &frame[..frame.len() - 4], &frame[..header.len() + 4]] {
        assert_fails(read(COLUMNS, &[], cut), &["damaged"]);
    }
}
