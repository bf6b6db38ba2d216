//! xls and xlsb, record by record, for what no writer at hand makes.

use super::workbooks::links;
use super::*;

const BY_POSITION: Properties = &[("decant.header", "position")];

fn record(kind: u16, fields: &[&[u8]]) -> Vec<u8> {
    let data = fields.concat();
    [&kind.to_le_bytes()[..], &(data.len() as u16).to_le_bytes(), &data].concat()
}

fn cell(kind: u16, (row, column): (u8, u8), value: &[u8]) -> Vec<u8> {
    record(kind, &[&[row, 0, column, 0, 0, 0], value])
}

fn number(place: (u8, u8), value: f64) -> Vec<u8> {
    cell(0x203, place, &value.to_le_bytes())
}

fn formula(kind: u16, place: (u8, u8), result: [u8; 8]) -> Vec<u8> {
    cell(kind, place, &[&result[..], &[0; 8]].concat())
}

/// The records of Excel 5 or 97, without a compound file around them. The sheet's offset is wrong by `slip`.
fn xls(version: u8, shared: &[Vec<u8>], cells: &[Vec<u8>], slip: usize) -> Vec<u8> {
    let start = |kind| record(0x809, &[&[0, version, kind, 0, 0, 0, 0, 0]]);
    let name: &[u8] = if version == 6 { b"\x01\0S" } else { b"\x01S" };
    let head = |offset: usize| {
        [start(5), shared.concat(), record(0x85, &[&(offset as u32).to_le_bytes(), &[0, 0], name]), record(10, &[])]
            .concat()
    };
    [head(head(0).len() + slip), start(0x10), cells.concat(), record(10, &[])].concat()
}

fn rows(shared: &[Vec<u8>], cells: &[Vec<u8>]) -> Result<Vec<String>> {
    read("a STRING, b STRING", BY_POSITION, xls(6, shared, cells, 0))
}

#[test]
fn each_kind_of_xls_cell_gives_its_value() {
    let cells = [
        formula(0x406, (0, 0), 1.5f64.to_le_bytes()),
        formula(6, (0, 1), [0, 0, 0, 0, 0, 0, 0xff, 0xff]),
        record(0x4bc, &[&[0; 10]]),
        record(0x207, &[b"\x03\0\0a"]),
        record(0x3c, &[b"\x01\xac\x20c\0"]),
        record(
            0xbd,
            &[
                &[1, 0, 0, 0],
                &[0, 0],
                &(-7i32 << 2 | 2).to_le_bytes(),
                &[0, 0],
                &(125i32 << 2 | 3).to_le_bytes(),
                &[1, 0],
            ],
        ),
        record(0x809, &[&[0, 6, 0x20, 0]]),
        number((0, 0), 99.0),
        record(10, &[]),
        cell(0x205, (2, 0), &[1, 0]),
        formula(0x206, (2, 1), [1, 0, 0, 0, 0, 0, 0xff, 0xff]),
    ];
    assert_rows(rows(&[], &cells), &["1.5|a€c", "-7|1.25", "true|false"]);
    assert_fails(rows(&[], &[cell(0x205, (0, 0), &[7, 1])]), &["#DIV/0!"]);
    assert_fails(rows(&[], &[formula(6, (0, 0), [0, 0, 0, 0, 0, 0, 0xff, 0xff])]), &["formula"]);
    assert_fails(rows(&[], &[record(3, &[&[0; 15]])]), &["Excel 2"]);
    assert_fails(rows(&[], &[cell(0x203, (0, 0), &[0; 7])]), &["shorter than its fields"]);
    assert_fails(rows(&[record(0x2f, &[&[1, 0]])], &[]), &["encryption", "save it as xlsx"]);
}

#[test]
fn shared_strings_run_on_through_records() {
    let strings = [
        record(0xfc, &[&[0; 8], b"\x02\0\x08\x01\0a"]),
        record(0x3c, &[b"\x01\xe9\0\0\0"]),
        record(0x3c, &[b"\0\0\x01\0\0z"]),
    ];
    let uses = |last| [cell(0xfd, (0, 0), &[0; 4]), cell(0xfd, (0, 1), &[last, 0, 0, 0])];
    assert_rows(rows(&strings, &uses(1)), &["aé|z"]);
    assert_fails(rows(&strings, &uses(2)), &["shared string"]);
}

#[test]
fn an_xls_is_read_in_spite_of_its_writer() {
    let by_column =
        [number((0, 0), 9.0), number((1, 0), 3.0), number((0, 1), 2.0), number((1, 1), 4.0), number((0, 0), 1.0)];
    let garbled_format = record(0x41e, &[b"\x2c\0\0\0\x3a#,##0"]);
    let half_a_character = [garbled_format, record(0xfc, &[&[0; 8], b"\x02\0\x01a\0\0"]), record(0x3c, &[b"\x01b\0"])];
    assert_rows(rows(&half_a_character, &[cell(0xfd, (0, 0), &[0; 4])]), &["ab|~"]);
    assert_rows(rows(&[], &by_column), &["1|2", "3|4"]);
    assert_rows(read("a INT", &[], xls(6, &[], &[number((0, 0), 1.0)], 12)), &["1"]);
    let of_a_web_page =
        [record(0x809, &[&[0, 0, 0x10, 0, 0, 0, 0, 0]]), cell(0x204, (0, 0), b"\x02\0\xc3\xa9"), record(10, &[])]
            .concat();
    assert_rows(read("a STRING", BY_POSITION, &of_a_web_page), &["é"]);
    assert_fails(
        read("a STRING", BY_POSITION, &of_a_web_page[..of_a_web_page.len() - 4]),
        &["ends before its last record"],
    );
    assert_fails(read("a STRING", &[], record(0x209, &[&[0, 0, 0x10, 0, 0, 0]])), &["Excel 2, 3 or 4"]);
}

#[test]
fn an_old_xls_has_its_text_in_a_code_page() {
    let text =
        |shared, properties| read("a STRING", properties, xls(5, &[shared], &[cell(0x204, (0, 0), b"\x01\0\xe6")], 0));
    let page = |number: u16| record(0x42, &[&number.to_le_bytes()]);
    assert_rows(text(page(1252), BY_POSITION), &["æ"]);
    assert_rows(text(page(1251), BY_POSITION), &["ж"]);
    assert_rows(text(record(0x31, &[&[0; 12], &[204, 0]]), BY_POSITION), &["ж"]);
    assert_fails(text(page(850), BY_POSITION), &["cp850", "serialization.encoding"]);
    assert_rows(text(page(850), &[("decant.header", "position"), ("serialization.encoding", "latin1")]), &["æ"]);
}

#[test]
fn each_kind_of_xlsb_cell_gives_its_value() {
    let record = |kind: u16, fields: &[&[u8]]| {
        let kind = if kind < 128 { vec![kind as u8] } else { vec![kind as u8 | 0x80, (kind >> 7) as u8] };
        [kind, vec![fields.concat().len() as u8], fields.concat()].concat()
    };
    let text = |text: &str| {
        [(text.len() as u32).to_le_bytes().into(), text.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>()]
            .concat()
    };
    let rows = |cells: &[Vec<u8>]| {
        let book = zip(&[
            ("_rels/.rels", links(&[("officeDocument", "xl/workbook.bin")]).as_bytes()),
            ("xl/workbook.bin", &record(156, &[&[0; 8], &text("worksheet"), &text("S")])),
            ("xl/_rels/workbook.bin.rels", links(&[("worksheet", "s.bin")]).as_bytes()),
            ("xl/sharedStrings.bin", &record(19, &[&[0], &text("shared")])),
            ("xl/s.bin", &[record(145, &[]), cells.concat()].concat()),
        ]);
        read("a STRING, b STRING, c STRING", BY_POSITION, book)
    };
    let (row, end) = (|number| record(0, &[&[number, 0, 0, 0]]), record(146, &[]));
    let cells = [
        row(0),
        record(8, &[&[0; 8], &text("result")]),
        record(18, &[&[0; 8]]),
        record(62, &[&[2, 0, 0, 0, 0, 0, 0, 0, 1], &text("rich")]),
        row(1),
        record(1, &[&[0; 8]]),
        record(16, &[&[0; 4], &0.5f64.to_le_bytes()]),
        record(10, &[&[2, 0, 0, 0, 0, 0, 0, 0, 1]]),
        end.clone(),
    ];
    assert_rows(rows(&cells), &["result|shared|rich", "~|0.5|true"]);
    assert_fails(rows(&cells[..8]), &["ends among its cells"]);
    assert_fails(rows(&[record(6, &[&[0; 8], &[0xfe; 4]]), end]), &["shorter than its fields"]);
}
