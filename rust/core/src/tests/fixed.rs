//! Fixed-width text: how it is measured, cut and written.

use super::round_trip::{KINDS, TEXTS, write_random_rows};
use super::*;

const COLUMNS: &str = "id INT, v STRING, amount DECIMAL(6,2)";
const FIXED: (&str, &str) = ("decant.format", "fixed");
const FIELDS: (&str, &str) = ("decant.fields", "3,8,7");

fn encoded(text: &str, charset: &str) -> Vec<u8> {
    match charset {
        "UTF-16LE" => text.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        "Shift_JIS" => encoding_rs::SHIFT_JIS.encode(text).0.into_owned(),
        "ebcdic" => text.chars().map(|c| ebcdic().iter().position(|&other| other == c).unwrap() as u8).collect(),
        _ => text.into(),
    }
}

#[test]
fn fixed_width_adds_up_at_every_cut() {
    let charsets: [(&str, &[&str]); 4] = [
        ("UTF-8", &["a", "é", "😀"]),
        ("UTF-16LE", &["a", "é", "\u{0d0a}"]),
        ("Shift_JIS", &["a", "ポ", "ｱ"]),
        ("ebcdic", &["a", "é", "7"]),
    ];
    for seed in 0..64 {
        let random = &mut Rng::with_seed(seed);
        let (charset, letters) = charsets[seed as usize % 4];
        let (has_line_ends, counts_bytes) = (seed & 4 == 0, seed & 8 == 0);
        let end = if has_line_ends { pick(random, &["\n", "\r\n"]) } else { "" };
        let measure = |text: &str| if counts_bytes { encoded(text, charset).len() } else { text.chars().count() };
        let unit = measure(" ");
        let (mut text, mut rows) = (format!("{:<18}{end}", "Title"), Vec::new());
        for id in 0..25 {
            let word: String = (0..random.usize(1..3)).map(|_| pick(random, letters)).collect();
            text += &format!("{id:>3}{word}{}{id:>4}.50{end}", " ".repeat(8 - measure(&word) / unit));
            rows.push(format!("{id}|{word}|{id}.50"));
        }
        text += &format!("{:<18}{end}", "Total");
        let (fields, length) = (format!("{},{},{}", 3 * unit, 8 * unit, 7 * unit), (18 * unit).to_string());
        let mut properties = vec![
            FIXED,
            ("decant.fields", &fields),
            ("decant.fields.unit", if counts_bytes { "bytes" } else { "characters" }),
            ("serialization.encoding", charset),
            ("decant.header.count", "1"),
            ("decant.footer.count", "1"),
        ];
        properties.extend((!has_line_ends).then_some(("decant.record.length", length.as_str())));
        let (table, bytes) = (table(COLUMNS, &properties).unwrap(), encoded(&text, charset));
        let read = |parts: Vec<Part>| read_parts(&table, &bytes, parts).map(|read| read.0).map_err(|e| e.to_string());
        assert_eq!(read(vec![Part::default()]), Ok(rows.clone()), "seed {seed}");
        for cut in 1..bytes.len() as u64 {
            let parts = if has_line_ends { text_parts(bytes.len() as u64, cut) } else { shares(cut) };
            assert_eq!(read(parts.into()), Ok(rows.clone()), "seed {seed}, cut {cut}");
        }
        let parts = planned(&table, &bytes, 50);
        assert!(parts.len() > 1, "seed {seed}");
        assert_eq!(read(parts), Ok(rows), "seed {seed}");
    }
}

#[test]
fn random_fixed_width_rows_come_back_the_same_or_the_write_fails() {
    let extras: &[Properties] = &[
        &[],
        &[("decant.trim", "true")],
        &[("decant.fields.unit", "bytes")],
        &[("decant.record.length", "130")],
        &[("decant.record.length", "130"), ("decant.fields.unit", "bytes")],
        &[("decant.decimal.mark", ","), ("decant.date.format", "yyyyMMdd")],
        &[("decant.comment", "-")],
        &[("decant.header.count", "1")],
        &[("decant.compression", "gzip")],
    ];
    let mut written = 0;
    for seed in 0..10_000 {
        let random = &mut Rng::with_seed(seed);
        let names = &["v", "w", "x"][..random.usize(1..=3)];
        let columns: Vec<_> = names.iter().map(|name| format!("{name} {}", pick(random, KINDS))).collect();
        let widths: Vec<_> = names.iter().map(|_| pick(random, &["4", "40", "40"])).collect();
        let (widths, charset) = (widths.join(","), pick(random, &["UTF-8", "UTF-16BE", "latin1", "Shift_JIS"]));
        let own = [FIXED, ("decant.fields", &widths), ("serialization.encoding", charset)];
        let properties = [&own[..], pick(random, extras)].concat();
        let table = table(&columns.join(","), &properties).unwrap();
        if let Ok((file, rows)) = write_random_rows(random, &table, TEXTS, 1 + seed as usize % 3) {
            let read = read_part(&table, &file, Part::default()).map(|read| read.0).map_err(|e| e.to_string());
            assert_eq!(read, Ok(rows), "seed {seed}: {columns:?} {properties:?} {}", file.escape_ascii());
            written += 1;
        }
    }
    assert!(written > 1500, "{written}");
}

#[test]
fn mainframe_numbers_are_read_and_written() {
    let mainframe =
        [FIXED, FIELDS, ("decant.column.amount.implied.decimals", "2"), ("decant.column.amount.sign", "overpunch")];
    assert_rows(read(COLUMNS, &mainframe, "001a       001234N\n002b       000010{\n"), &["1|a|-123.45", "2|b|1.00"]);
    assert_fails(read(COLUMNS, &mainframe, "001a       0012.34\n"), &["column amount"]);
    let table = table(
        "id INT, v STRING, amount DECIMAL(18,3)",
        &[&[FIXED, ("decant.fields", "12,9,22")], &mainframe[3..]].concat(),
    );
    let (table, random) = (table.unwrap(), &mut Rng::with_seed(3));
    let (file, rows) = write_random_rows(random, &table, &["a"], 1).unwrap();
    assert_eq!(read_part(&table, &file, Part::default()).unwrap().0, rows);
}

#[test]
fn a_record_of_another_length_names_the_cure() {
    assert_fails(read(COLUMNS, &[FIXED, FIELDS], "  1a\n"), &["decant.ragged"]);
    assert_rows(read(COLUMNS, &[FIXED, FIELDS, ("decant.ragged", "true")], "  1a\n"), &["1|a|~"]);
    let unbroken = [FIXED, FIELDS, ("decant.record.length", "18"), ("decant.on.error", "skip")];
    assert_fails(read(COLUMNS, &unbroken, "  1a          1.50  2b"), &["decant.record.length"]);
    let strict = [FIXED, FIELDS, ("decant.require", "all.fields")];
    assert_fails(read(COLUMNS, &strict, "  1a          1.50more\n"), &["all.fields"]);
    assert_fails(table(COLUMNS, &[FIXED, FIELDS, ("field.delim", ",")]), &["field.delim"]);
}

#[test]
fn lines_are_not_read_as_records_without_ends() {
    let of_length = |length| [("decant.format", "fixed"), ("decant.fields", "2"), ("decant.record.length", length)];
    assert_fails(read("v STRING", &of_length("2"), "ab\ncd\n"), &["unset decant.record.length"]);
    assert_rows(read("v STRING", &of_length("3"), "ab\ncd\n"), &["ab", "cd"]);
    assert_rows(read("v STRING", &of_length("2"), "abcd\n"), &["ab", "cd"]);
}
