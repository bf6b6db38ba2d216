//! Titles, trailers, quotes and workbooks: the bytes, and that the same table reads them back.

use super::*;
use crate::export::Writer;

const COLUMNS: &str = "id INT, v STRING, amount DECIMAL(9,2)";
const XLSX: (&str, &str) = ("decant.format", "xlsx");

/// `rows` is default CSV. Whatever is written must read back as the same rows.
fn written(columns: &str, properties: Properties, rows: &str) -> Result<Vec<u8>> {
    let source = table(columns, &[("decant.header", "position"), ("field.delim", ","), ("decant.empty.rows", "keep")])?;
    let target = table(columns, properties)?;
    let mut reader = open(&source, rows.as_bytes(), Part::default(), |_| true).unwrap();
    let (mut writer, mut file) = (Writer::new(target.clone(), "a")?, Vec::new());
    while let Some(view) = reader.next_batch().unwrap() {
        file.extend(writer.write(&view)?);
    }
    file.extend(writer.finish()?);
    let rows_of = |table, file| read_part(table, file, Part::default()).unwrap().0;
    assert_eq!(rows_of(&target, &file), rows_of(&source, rows.as_bytes()), "{properties:?}");
    Ok(file)
}

fn text(properties: Properties, rows: &str) -> String {
    String::from_utf8(written(COLUMNS, properties, rows).unwrap()).unwrap()
}

#[test]
fn a_title_and_a_trailer_stand_around_any_number_of_rows() {
    let around = [("decant.write.title", "HDR,pay,1"), ("decant.write.trailer", "TRL,{rows:3},{sum_amount},{{x}}")];
    let rows = "1,a,1.50\n2,b,-4\n";
    assert_eq!(text(&around, rows), "HDR,pay,1\nid,v,amount\n1,a,1.50\n2,b,-4.00\nTRL,002,-2.50,{x}\n");
    assert_eq!(text(&around, ""), "HDR,pay,1\nid,v,amount\nTRL,000,0.00,{x}\n");
    let fixed =
        [("decant.format", "fixed"), ("decant.fields", "3,3,8"), ("decant.write.trailer", "T{rows:2}{sum_amount:7}")];
    assert_eq!(text(&fixed, rows), "  1a      1.50\n  2b     -4.00\nT02-002.50    \n");

    let altered = text(&around, rows).replace("1.50", "1.51");
    assert_fails(read(COLUMNS, &around, altered), &["sum of amount"]);
    assert_fails(written(COLUMNS, &around, &"1,a,1\n".repeat(1000)), &["rows is 1000", "Widen"]);
}

#[test]
fn every_format_reads_back_its_title_and_trailer() {
    let around = [("decant.write.title", "H 1"), ("decant.write.trailer", "T {rows} {sum_amount} {sum_id:12}")];
    let widths = ("decant.fields", "5,30,9");
    let homes: [Properties; 9] = [
        &[XLSX],
        &[XLSX, ("decant.compression", "zip"), ("decant.files", "*data")],
        &[("decant.dialect", "ssis")],
        &[("decant.dialect", "hive")],
        &[("decant.dialect", "bcp"), ("skip.header.line.count", "1")],
        &[("field.delim", ";"), ("decant.decimal.mark", ","), ("decant.compression", "gzip")],
        &[("decant.format", "fixed"), widths, ("decant.column.amount.implied.decimals", "2")],
        &[("decant.format", "fixed"), widths, ("decant.record.length", "44"), ("serialization.encoding", "ebcdic")],
        &[("decant.format", "fixed"), widths, ("decant.record.length", "44"), ("decant.column.id.usage", "packed")],
    ];
    for (home, count) in homes.iter().flat_map(|home| [0, 1, 9000].map(|count| (home, count))) {
        let rows: String = (0..count).map(|id| format!("{id},name {id},{id}.25\n")).collect();
        if let Err(error) = written(COLUMNS, &[home, &around[..]].concat(), &rows) {
            panic!("{home:?}, {count} rows: {error}");
        }
    }
}

#[test]
fn a_trailer_that_cannot_be_kept_is_refused() {
    for template in ["{row}", "{rows", "{rows:0}", "{rows}{rows}", "{sum_v}", "{sum_other}", "{sum_a)(}"] {
        assert_fails(table(COLUMNS, &[("decant.write.trailer", template)]), &["decant.write.trailer"]);
    }
    assert_fails(table(COLUMNS, &[("decant.write.trailer", "T"), ("decant.trailer", "T")]), &["remove decant.trailer"]);
    assert_fails(written(COLUMNS, &[("decant.write.trailer", "{rows}{sum_id}")], "77,a,1\n"), &["a width"]);
    assert_fails(written(COLUMNS, &[("decant.write.trailer", "T\n{rows}")], "7,a,1\n"), &["its own output"]);
}

#[test]
fn quotes_go_where_they_are_asked_for() {
    let quoted = |which| text(&[("decant.write.quotes", which)], "1,a,\\N\n2,\"b,\"\"\",3\n");
    assert_eq!(quoted("needed"), "id,v,amount\n1,a,\\N\n2,\"b,\"\"\",3.00\n");
    assert_eq!(quoted("text"), "\"id\",\"v\",\"amount\"\n1,\"a\",\\N\n2,\"b,\"\"\",3.00\n");
    assert_eq!(quoted("all"), "\"id\",\"v\",\"amount\"\n\"1\",\"a\",\\N\n\"2\",\"b,\"\"\",\"3.00\"\n");
    assert_fails(written(COLUMNS, &[("decant.write.quotes", "all"), ("quoteChar", "")], ""), &["quoteChar"]);
}

#[test]
fn a_workbook_gives_back_every_value() {
    let columns = "id INT, v STRING, big BIGINT, wide DECIMAL(38,10), d DOUBLE, f FLOAT, day DATE, at TIMESTAMP, b BOOLEAN, \
                   bytes BINARY, c CHAR(4), list ARRAY<INT>";
    let pieces =
        ["", " ", "00123", "=1+1", "<&>", "_x0041_", "_x0041", "\u{1}", "\r\n", "\r", "\t", "é😀", "\u{ffff}", "'"];
    let mut random = Rng::with_seed(22);
    let mut row = |id| {
        let text: String = (0..random.usize(..4)).map(|_| pick(&mut random, &pieces)).collect();
        let (big, wide) = (random.i64(..) >> random.u32(..64), random.i64(..) >> random.u32(..64));
        let fraction = pick(&mut random, &["", ".5", ".25", ".0000000001"]);
        let double = pick(&mut random, &[0.1 + 0.2, 0.0, f64::MAX, 5e-324, f64::NAN, 1e21, 1e-7, big as f64 / 7.0]);
        let day = pick(&mut random, &["0001-01-01", "1900-02-28", "1900-03-01", "2024-02-29", "9999-12-31"]);
        let time = pick(&mut random, &["00:00:00", "23:59:59.999", "12:34:56", "00:00:00.001", "01:02:03.123456789"]);
        let (float, flag) = (random.f32() * 1e9, random.bool());
        format!("{id},\"{text}\",{big},{wide}{fraction},{double:e},{float},{day},{day} {time},{flag},AAE=,ab,1\u{2}2\n")
    };
    let rows: String = (0..3000).map(&mut row).chain([format!("1{}\n", ",\\N".repeat(11))]).collect();
    written(columns, &[XLSX], &rows).unwrap();
}

#[test]
fn a_workbook_fails_where_it_would_lose_something() {
    let fails = |rows: &str, words| assert_fails(written("a STRING, b STRING", &[XLSX], rows), words);
    fails("x,\"\\N\"\n", &["column b", "serialization.null.format"]);
    fails("x,y\n\\N,\\N\n", &["nothing but NULLs"]);
    fails("x,y\na,b\n", &["copy of the header"]);
    fails(&format!("x,{}\n", "y".repeat(32_768)), &["32,767"]);
}
