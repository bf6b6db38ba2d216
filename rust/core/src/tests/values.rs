//! What each spelling means in each type.

use super::*;

/// Reads the text alone, quoted, and in the middle of other rows, where the quick parsers take it.
fn value(kind: &str, properties: Properties, text: &str) -> Result<String> {
    let (columns, properties) = (format!("v {kind}, pad STRING"), [properties, &[("field.delim", "\t")]].concat());
    let read_first =
        |text: String| read(&columns, &properties, text).map(|rows| rows[0].rsplit_once('|').unwrap().0.to_owned());
    let last = read_first(format!("{text}\tx"));
    for other in
        [format!("{text}\t0123456789012345678901234567890\n"), format!("\"{text}\"\t0123456789012345678901234567890\n")]
    {
        assert_eq!(read_first(other).ok(), last.clone().ok(), "{kind} {text:?}");
    }
    last
}

#[track_caller]
fn assert_reads(kind: &str, properties: Properties, good: &[(&str, &str)], bad: &[&str]) {
    for (text, expected) in good {
        assert_eq!(
            value(kind, properties, text).map_err(|error| error.to_string()).as_deref(),
            Ok(*expected),
            "{kind} {text:?}"
        );
    }
    bad.iter().for_each(|text| assert!(value(kind, properties, text).is_err(), "{kind} took {text:?}"));
}

#[test]
fn integers() {
    let good = [("-128", "-128"), (" +007 ", "7"), ("12.00", "12"), ("-0", "0"), ("", "~")];
    assert_reads("TINYINT", &[], &good, &["128", "-129", "1.000", "1.5", "1.", "1e2", "-", "1 2", "0x1", "--1", "１"]);
    assert_reads(
        "BIGINT",
        &[],
        &[("9223372036854775807", "9223372036854775807")],
        &["9223372036854775808", &"9".repeat(60)],
    );
}

#[test]
fn decimals() {
    let good = [
        ("1.005", "1.01"),
        ("-.004", "0.00"),
        ("99.994", "99.99"),
        ("1E1", "10.00"),
        ("5.", "5.00"),
        ("7e-999999999999", "0.00"),
        ("0e999999999999", "0.00"),
    ];
    assert_reads("DECIMAL(4,2)", &[], &good, &["99.995", "100", "1e2", ".", "1e", "NaN", "1,5", "$5"]);
    let widest = "9".repeat(38);
    assert_reads("DECIMAL(38,0)", &[], &[(&widest, &widest)], &[&format!("{widest}.5"), "4e38"]);
}

#[test]
fn floats() {
    let good = [
        ("1e21", "1.0E21"),
        ("-0.0", "-0.0"),
        ("0.0001", "1.0E-4"),
        ("nan", "NaN"),
        ("-inf", "-Infinity"),
        ("4.9e-324", "5.0E-324"),
    ];
    assert_reads("DOUBLE", &[], &good, &["1e999", "1d", "e5", "1,5"]);
    assert_reads("FLOAT", &[], &[("0.1", "0.1"), ("16777217", "1.6777216E7")], &["1e39"]);
}

#[test]
fn marks() {
    let french = [("decant.decimal.mark", ","), ("decant.group.mark", " ")];
    assert_reads(
        "DOUBLE",
        &french,
        &[("1 234,5", "1234.5"), ("-1\u{202f}234", "-1234.0"), (",5", "0.5")],
        &["1.5", "12 34", "0 123", "1234 567"],
    );
    assert_reads(
        "INT",
        &[("decant.decimal.mark", ","), ("decant.group.mark", ".")],
        &[("1.000", "1000"), ("7,00", "7")],
        &["1.00", "7,5"],
    );
}

#[test]
fn dates() {
    let spellings = [
        "2024.03.05",
        "05-MAR-2024",
        "5 March 2024",
        "05Mar2024",
        "March 5 2024",
        "2024-Mar-05",
        "Mar  5 2024 12:00AM",
        "2024-03-05T00:00:00+02:00",
    ];
    let bad = [
        "2024-02-30",
        "5 Mar 24",
        "05/03/2024",
        "2024-03-05 00:00:01",
        "2024-03/05",
        "240305",
        "2024-03-05x",
        "Mar 52024",
    ];
    assert_reads("DATE", &[], &spellings.map(|text| (text, "2024-03-05")), &bad);
    assert_reads(
        "DATE",
        &[],
        &[("0001-01-01", "0001-01-01"), ("9999-12-31", "9999-12-31"), ("1582-10-10", "1582-10-10")],
        &[],
    );
}

#[test]
fn timestamps() {
    let good = [
        ("2024-03-05 1:02", "2024-03-05 01:02:00"),
        ("2024-03-05 13:02:03.123456789Z", "2024-03-05 13:02:03.123456789"),
        ("2024-03-05 00:30:00.0000000 +01:00", "2024-03-04 23:30:00"),
        ("Mar 5 2024 1:02:03:450PM", "2024-03-05 13:02:03.45"),
        ("20240305T010203-0130", "2024-03-05 02:32:03"),
    ];
    assert_reads(
        "TIMESTAMP",
        &[],
        &good,
        &["2024-03-05 24:00:00", "2024-03-05 01:02:03.1234567891", "2024-03-05 13:00 PM", "2024-03-05 01:02 EST"],
    );
}

#[test]
fn patterns() {
    let format = |pattern| [("decant.date.format", pattern)];
    assert_reads(
        "DATE",
        &format("d.M.yy"),
        &[("5.3.00", "2000-03-05"), ("5.3.49", "2049-03-05")],
        &["5.3.50", "5.3.99"],
    );
    let since_1930 = [("decant.date.format", "d.M.yy"), ("decant.century.start", "1930")];
    assert_reads("DATE", &since_1930, &[("5.3.29", "2029-03-05"), ("5.3.30", "1930-03-05")], &[]);
    let good = [
        ("5/3/2024", "2024-03-05 00:00:00"),
        ("05/03/2024 1:02 PM", "2024-03-05 13:02:00"),
        ("2024-03-05", "2024-03-05 00:00:00"),
    ];
    assert_reads("TIMESTAMP", &format("dd/MM/yyyy"), &good, &["03/13/2024", "05/03/24"]);
    assert_reads("DATE", &format("ddMMyyyy"), &[("05032024", "2024-03-05")], &["20241305", "20240315"]);
    assert_reads("DATE", &format("yyyy-dd-MM"), &[("2024-05-03", "2024-03-05")], &["2024-03-25"]);
    assert_reads(
        "TIMESTAMP",
        &format("EEE, d MMM yy 'at' hh:mm[:ss] a"),
        &[("Tue, 5 Mar 24 at 12:07 am", "2024-03-05 00:07:00")],
        &[],
    );
    let listed = [("timestamp.formats", "millis,MMM d\\, yyyy HH.mm")];
    assert_reads(
        "TIMESTAMP",
        &listed,
        &[("-1", "1969-12-31 23:59:59.999"), ("Mar 5, 2024 01.02", "2024-03-05 01:02:00")],
        &[],
    );
}

#[test]
fn text_and_binary() {
    assert_reads("VARCHAR(2)", &[], &[("é😀", "é😀"), (" a", " a")], &["abc", "ab "]);
    assert_reads("CHAR(2)", &[], &[("ab  ", "ab"), ("é", "é ")], &["abc"]);
    assert_reads("BINARY", &[], &[("aGk=", "hi"), ("aGk", "hi")], &["not base64!"]);
    assert_reads("BINARY", &[("decant.dialect", "ssis")], &[("0x6869", "hi"), ("6869", "hi")], &["686", "aGk="]);
    assert_rows(
        read("a STRING, b STRING", &[("decant.trim", "true")], " x ,\" y \"\n \\N ,\"\\N\"\n"),
        &["x| y ", "~|\\N"],
    );
    assert_rows(
        read("a INT, b INT", &[("serialization.null.format", "-1")], "-1,-10000000\n7,7\n"),
        &["~|-10000000", "7|7"],
    );
}

#[test]
fn nested_values() {
    let marks = [("collection.delim", ";"), ("mapkey.delim", "="), ("escapeChar", "\\")];
    assert_reads("ARRAY<INT>", &marks, &[("1; 2;\\N", "[1,2,null]")], &["1;x"]);
    assert_reads(
        "MAP<STRING,DATE>",
        &marks,
        &[("a\\;b=2024/3/5;c=\\N", "{\"a;b\":\"2024-03-05\",\"c\":null}")],
        &["a", "a=\\N;a=\\N"],
    );
    assert_reads(
        "STRUCT<x:INT,y:ARRAY<STRING>>",
        &marks,
        &[("1;p=q", "{\"x\":1,\"y\":[\"p\",\"q\"]}")],
        &["1", "1;a;b"],
    );
    assert_reads("UNIONTYPE<INT,STRING>", &marks, &[("1;a", "{1:\"a\"}")], &["2;a", "0"]);
    assert_rows(read("a ARRAY<INT>, b INT", &[], ",1\n\"\",2\n"), &["~|1", "[]|2"]);
}

#[test]
fn the_quick_parsers_agree_with_the_general_ones() {
    let random = &mut fastrand::Rng::with_seed(1);
    let kinds = [
        ("INT", "-123456789"),
        ("BIGINT", "123456789012345678"),
        ("DECIMAL(18,4)", "-12345678901234.5678"),
        ("DECIMAL(5,2)", "123.45"),
        ("DOUBLE", "-1234567890.123456789"),
        ("FLOAT", "1234.56789"),
        ("BOOLEAN", "false"),
        ("DATE", "2024-02-28"),
        ("TIMESTAMP", "2024-11-28 13:45:59.123456789"),
    ];
    for (kind, model) in kinds {
        let mutate = |_| {
            let mut text =
                model.as_bytes()[..if random.bool() { model.len() } else { random.usize(1..=model.len()) }].to_vec();
            text.drain(..if kind.len() != 9 && random.bool() { random.usize(..text.len()) } else { 0 });
            for _ in 0..random.usize(..3) {
                let at = random.usize(..text.len());
                text[at] = b"01234567890123456789.-:/ eFE\x13"[random.usize(..29)];
            }
            String::from_utf8(text).unwrap()
        };
        // A leading space sends a value to the general parser.
        let text: String = (0..4000).map(mutate).map(|text| format!("{text}, {text},padding\n")).collect();
        let rows =
            read(&format!("a {kind}, b {kind}, c STRING"), &[("decant.on.error", "keep"), ("field.delim", ",")], text)
                .unwrap();
        assert!(rows.iter().filter(|row| !row.starts_with('~')).count() > 100, "{kind}");
        for row in rows {
            let values: Vec<_> = row.split('|').collect();
            assert_eq!(values[0], values[1], "{kind}");
        }
    }
}
