//! Fixed-width records with packed and binary fields. The expected bytes follow IBM's definition of the two.

use super::round_trip::write_random_rows;
use super::*;

const COLUMNS: &str = "v STRING, amount DECIMAL(7,2), n INT";
const LAYOUT: [(&str, &str); 7] = [
    ("decant.format", "fixed"),
    ("decant.fields", "2,3,2"),
    ("decant.record.length", "7"),
    ("serialization.encoding", "ebcdic"),
    ("decant.column.amount.usage", "packed"),
    ("decant.column.amount.implied.decimals", "2"),
    ("decant.column.n.usage", "binary"),
];

fn in_ebcdic(text: &str) -> Vec<u8> {
    text.bytes().map(|byte| byte ^ 0x55).collect()
}

/// Packed decimals are their own hexadecimal digits.
fn record(text: &str, packed: &str, binary: i16) -> Vec<u8> {
    let packed = u32::from_str_radix(packed, 16).unwrap().to_be_bytes();
    [&in_ebcdic(text), &packed[1..], &binary.to_be_bytes()[..]].concat()
}

#[test]
fn packed_records_add_up_at_every_cut() {
    for seed in 0..12 {
        let random = &mut Rng::with_seed(seed);
        let (mut bytes, mut rows) = (in_ebcdic("HEADER "), Vec::new());
        for _ in 0..40 {
            let (cents, any) = (random.u32(1..100_000), random.i16(..));
            // These are line ends, spaces, end marks and BOMs to any reader of text.
            let n = pick(random, &[any, 0x0a0d, 0x1525, 0x2020, 0x1a1a, -257, 0]);
            let (sign, minus) = pick(random, &[("C", ""), ("F", ""), ("A", ""), ("E", ""), ("D", "-"), ("B", "-")]);
            bytes.extend(record("a ", &format!("{cents:05}{sign}"), n));
            rows.push(format!("a|{minus}{}.{:02}|{n}", cents / 100, cents % 100));
        }
        bytes.extend(in_ebcdic("END    "));
        let counts = [("decant.header.count", "1"), ("decant.footer.count", "1")];
        let definition = definition(COLUMNS, &[&LAYOUT[..], &counts].concat()).unwrap();
        let table = Table::new(&Definition { forces_general_path: seed % 2 == 0, ..definition }).unwrap();
        for file in [gzip(&bytes), bytes.clone()] {
            for cut in 1..=bytes.len() as u64 {
                assert_eq!(read_parts(&table, &file, shares(cut)).unwrap().0, rows, "seed {seed}, cut {cut}");
            }
            let parts = planned(&table, &file, 30);
            assert!(parts.len() > 1);
            assert_eq!(read_parts(&table, &file, parts).unwrap().0, rows);
        }
    }
}

#[test]
fn a_field_that_was_never_filled_is_blank_unless_it_is_binary() {
    let unfilled = [record("\x55\x55", "000000", 7), record("b ", "757575", 0)].concat();
    assert_rows(read(COLUMNS, &LAYOUT, unfilled), &["|~|7", "b|~|0"]);
    let text = [("decant.format", "fixed"), ("decant.fields", "2,3,2")];
    assert_rows(read(COLUMNS, &text, b"\0\0\0\0\0 7\nb\0  1\0\0\n"), &["|~|7", "b\0|1.00|~"]);
}

#[test]
fn other_records_and_trailers_are_text() {
    let own =
        [("decant.records", "^a"), ("decant.trailer", "^T(?<rows>..)(?<sum_amount>....)"), ("decant.comment", "*")];
    let file =
        [in_ebcdic("* note "), record("a ", "01234C", 1), record("x ", "FFFFFF", 1), in_ebcdic("T011234")].concat();
    assert_rows(read(COLUMNS, &[&LAYOUT[..], &own].concat(), file), &["a|12.34|1"]);
}

#[test]
fn a_packed_date_and_text_of_several_bytes_are_read() {
    let own = [
        ("decant.fields", "5,4"),
        ("decant.record.length", "9"),
        ("decant.column.day.usage", "packed"),
        ("serialization.encoding", "Shift_JIS"),
    ];
    let read = |bytes: &[u8]| read("day DATE, v STRING", &[&LAYOUT[..1], &own].concat(), bytes);
    assert_rows(read(b"\x02\x02\x40\x30\x5f\x83\x7c  \x02\x02\x40\x30\x6fab  "), &["2024-03-05|ポ", "2024-03-06|ab"]);
    assert_fails(read(b"\x02\x02\x40\x30\x5fabc\x83"), &["column v", "serialization.encoding"]);
}

#[test]
fn a_usage_that_cannot_work_is_refused() {
    assert_fails(table(COLUMNS, &[&LAYOUT[..2], &LAYOUT[3..]].concat()), &["decant.record.length"]);
    for (more, word) in
        [(("decant.fields.unit", "characters"), "bytes"), (("decant.column.n.sign", "overpunch"), "sign")]
    {
        assert_fails(table(COLUMNS, &[&LAYOUT[..], &[more]].concat()), &[word]);
    }
}

#[test]
fn the_sign_may_lead() {
    let own = [("decant.format", "fixed"), ("decant.fields", "5"), ("decant.column.n.sign", "leading.overpunch")];
    assert_rows(read("n INT", &own, "J0012\nA0012\n}0012\n00012\n"), &["-10012", "10012", "-12", "12"]);
    assert_fails(read("n INT", &own, "0001J\n"), &["column n"]);
}

#[test]
fn packed_and_binary_fields_are_written() {
    let table = table(COLUMNS, &LAYOUT).unwrap();
    let file = [record("ab", "01234D", -2), record("c ", "757575", 2597), record("  ", "00000C", 0)].concat();
    let mut writer = crate::export::Writer::new(table.clone(), "a").unwrap();
    let mut reader = open(&table, &file, Part::default(), |_| true).unwrap();
    let mut written = Vec::new();
    while let Some(view) = reader.next_batch().unwrap() {
        written.extend(writer.write(&view).unwrap());
    }
    assert_eq!([written, writer.finish().unwrap()].concat(), file);

    let wide =
        [LAYOUT[0], ("decant.fields", "24,8,4"), ("decant.record.length", "37"), LAYOUT[4], LAYOUT[5], LAYOUT[6]];
    let table = super::table("v STRING, amount DECIMAL(15,2), n INT", &wide).unwrap();
    let files = (0..300).filter_map(|seed| write_random_rows(&mut Rng::with_seed(seed), &table, &["a", "é b"], 2).ok());
    let same = files.map(|(file, rows)| assert_eq!(read_part(&table, &file, Part::default()).unwrap().0, rows));
    assert!(same.count() > 50);
}
