//! The splits of a file add up to the unsplit read, row for row, wherever it is cut.

use super::*;

const COLUMNS: &str = "id INT, v STRING, decant_raw STRING";

struct Delivery {
    table: Table,
    bytes: Vec<u8>,
}

fn delivery(seed: u64, charsets: &[&str]) -> Delivery {
    let random = &mut Rng::with_seed(seed);
    let (separator, end) =
        (pick(random, &[",", ",", "|", "~~", "+|"]), pick(random, &["\n", "\r\n", "\r", "&|\r\n", "##"]));
    let (quote, escape) = (pick(random, &["\"", "\"", "\"", "", "§"]), pick(random, &["", "", "\\"]));
    let (charset, on_error) = (pick(random, charsets), pick(random, &["fail", "skip", "keep"]));
    // The second byte of ポ is | and that of ソ is \ in Shift_JIS.
    let letters: &[&str] = match charset {
        "Shift_JIS" => &["a", "ポ", "ソ", "7"],
        "latin1" => &["a", "é", "7"],
        _ => &["a", "é", "😀", "\u{0d0a}", "\u{2c00}"],
    };
    let (header_count, footer_count, named) = (random.usize(..3), random.usize(..3), random.bool());
    let header = format!("id{separator}v{end}");
    let mut text = format!("Title{end}").repeat(header_count) + if named { &header } else { "" };
    text += &format!("0{separator}first{end}");
    for id in 1..random.usize(20..45) {
        let word: String = (0..random.usize(..6)).map(|_| pick(random, letters)).collect();
        text += &match random.u8(..14) {
            0..=2 if !quote.is_empty() => {
                format!("{id}{separator}{quote}{end}7{separator}looks like a row{end}8{separator}{quote}{quote}{quote}")
            }
            3 if !quote.is_empty() => format!("{quote}{id}{quote}{separator}{quote}{separator}{quote}"),
            4 if !quote.is_empty() => format!("{id}{separator}{quote}{end}{quote}"),
            5 if !escape.is_empty() => format!("{id}{separator}\\\\\\{}x\\{}x", &end[..1], &separator[..1]),
            6 => format!("{id}{separator}5{quote} nail"),
            7 if on_error != "fail" => format!("x{id}{separator}{word}"),
            11 if on_error != "fail" && !quote.is_empty() => {
                format!("{id}{separator}{quote}5{quote}{quote}{end}{id}{separator}b{end}{id}{separator}{quote}x{quote}")
            }
            12 if charset.starts_with("UTF") && id > 1 => format!("\u{feff}{id}{separator}{word}"),
            8 if on_error != "fail" => format!("{id}{separator}{quote}a{quote}b{separator}c"),
            9 => pick(random, &["", " ", separator]).into(),
            10 if named => header.trim_end_matches(end).into(),
            _ => format!("{id}{separator}{word}"),
        };
        text += end;
    }
    text += &format!("Total{end}{end}").repeat(footer_count);
    let text = if random.bool() { text.trim_end_matches(end) } else { &text };
    let bytes = match charset {
        "UTF-16LE" => format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect(),
        "UTF-32BE" => text.chars().flat_map(|c| u32::from(c).to_be_bytes()).collect(),
        "Shift_JIS" => encoding_rs::SHIFT_JIS.encode(text).0.into_owned(),
        "latin1" => text.chars().map(|c| c as u8).collect(),
        _ => text.into(),
    };
    let (header_count, footer_count) = (header_count.to_string(), footer_count.to_string());
    let properties = [
        ("field.delim", separator),
        ("line.delim", if end.contains(['&', '#']) { end } else { "\n" }),
        ("quoteChar", quote),
        ("escapeChar", escape),
        ("serialization.encoding", charset),
        ("decant.on.error", on_error),
        ("skip.header.line.count", &header_count),
        ("skip.footer.line.count", &footer_count),
        ("decant.max.record.bytes", pick(random, &["80", "8388608"])),
    ];
    Delivery { table: table(COLUMNS, &properties).unwrap(), bytes }
}

#[test]
fn text_adds_up_at_every_cut() {
    for seed in 0..150 {
        let Delivery { table, bytes } =
            delivery(seed, &["UTF-8", "UTF-8", "UTF-16LE", "UTF-32BE", "Shift_JIS", "latin1"]);
        let whole =
            read_parts(&table, &bytes, [Part::default()]).unwrap_or_else(|error| panic!("seed {seed}: {error}"));
        assert!(whole.0.len() > 5);
        for cut in 1..=bytes.len() as u64 {
            let parts =
                read_parts(&table, &bytes, text_parts(bytes.len() as u64, cut)).map_err(|error| error.to_string());
            assert_eq!(parts.as_ref(), Ok(&whole), "seed {seed}, cut {cut}");
        }
        for size in [1, 7, 100] {
            let parts = planned(&table, &bytes, size);
            assert!(parts.len() > 1);
            assert_eq!(read_parts(&table, &bytes, parts).unwrap(), whole, "seed {seed}, splits of {size}");
        }
    }
}

#[test]
fn bzip2_adds_up_at_every_cut() {
    for seed in 0..12 {
        let Delivery { table, bytes } = delivery(seed, &["UTF-8", "Shift_JIS"]);
        let (front, back) = bytes.split_at(bytes.len() / 2);
        let packed = [bzip2(front, 61 + seed as usize), bzip2(b"", 1), vec![0; 3], bzip2(back, 83)].concat();
        let whole = read_parts(&table, &bytes, [Part::default()]).unwrap();
        assert_eq!(read_parts(&table, &packed, [Part::default()]).unwrap(), whole);
        for cut in 1..=packed.len() as u64 {
            let parts = read_parts(&table, &packed, [0..cut, cut..u64::MAX].map(|cut| Extent::Blocks(cut).into()))
                .map_err(|error| error.to_string());
            assert_eq!(parts.as_ref(), Ok(&whole), "seed {seed}, cut {cut}");
        }
        assert!(matches!(planned(&table, &packed, 50)[..], [Part { extent: Extent::Blocks(_), .. }, _, ..]));
        assert_eq!(read_parts(&table, &packed, planned(&table, &packed, 50)).unwrap(), whole);
    }
}

#[test]
fn shares_of_a_stream_add_up_at_every_cut() {
    for seed in 0..24 {
        let Delivery { table, bytes } = delivery(seed, &["UTF-8", "UTF-16LE", "Shift_JIS", "latin1"]);
        let (front, back) = bytes.split_at(bytes.len() / 3);
        let (packed, length) = match seed % 4 {
            0 => ([gzip(front), gzip(back)].concat(), bytes.len()),
            1 => (zstd::encode_all(&bytes[..], 1).unwrap(), bytes.len()),
            2 => (zip(&[("a.csv", &bytes)]), bytes.len()),
            _ => (gzip(&tar(&[("a.csv", &bytes), ("empty.csv", b""), ("b.csv", &bytes)])), 2 * bytes.len()),
        };
        let whole = read_parts(&table, &packed, [Part::default()]).unwrap();
        for cut in 1..length as u64 + 20 {
            let parts = read_parts(&table, &packed, shares(cut)).map_err(|error| error.to_string());
            assert_eq!(parts.as_ref(), Ok(&whole), "seed {seed}, cut {cut}");
        }
        let parts = planned(&table, &packed, 20);
        assert_eq!(parts.len(), 8, "seed {seed}");
        assert_eq!(read_parts(&table, &packed, parts).unwrap(), whole, "seed {seed}");
    }
}

#[test]
fn damage_anywhere_fails_some_share() {
    let text: String = (0..200).map(|id| format!("{id},row\n")).collect();
    let table = table(COLUMNS, &[("decant.on.error", "skip"), ("field.delim", ",")]).unwrap();
    for packed in [gzip(text.as_bytes()), zip(&[("a.csv", text.as_bytes())])] {
        let whole = read_parts(&table, &packed, [Part::default()]).unwrap();
        let parts = planned(&table, &packed, 100);
        assert_eq!(parts.len(), 8);
        for at in 10..packed.len() {
            let mut flipped = packed.clone();
            flipped[at] ^= 0x10;
            assert!(read_parts(&table, &flipped, parts.clone()).ok().is_none_or(|read| read == whole), "byte {at}");
            assert!(read_parts(&table, &packed[..at], parts.clone()).is_err(), "cut at {at}");
        }
    }
}

#[test]
fn damaged_bzip2_never_adds_up_to_other_rows() {
    let text: String = (0..60).map(|id| format!("{id},row\n")).collect();
    let (table, packed) = (table(COLUMNS, &[("decant.on.error", "skip")]).unwrap(), bzip2(text.as_bytes(), 90));
    let whole = read_parts(&table, &packed, [Part::default()]).unwrap();
    let parts = planned(&table, &packed, 70);
    for at in 10..packed.len() {
        let mut flipped = packed.clone();
        flipped[at] ^= 0x10;
        assert!(read_parts(&table, &flipped, parts.clone()).ok().is_none_or(|read| read == whole), "byte {at}");
        assert!(read_parts(&table, &packed[..at], planned(&table, &packed[..at], 70)).is_err(), "cut at {at}");
    }
}

#[test]
fn text_that_is_all_quotes_and_line_ends_is_settled_from_the_start() {
    let (table, text) = (table("v STRING", &[]).unwrap(), "\"\n\"\n".repeat(150));
    for cut in 1..text.len() as u64 {
        assert_eq!(read_parts(&table, text.as_bytes(), text_parts(text.len() as u64, cut)).unwrap().0, ["\n"; 150]);
    }
}

#[test]
fn an_open_quote_fails_some_split() {
    let text = format!("{}2,\"open\n{}", "1,a\n".repeat(40), "3,c\n".repeat(40));
    let table = table(COLUMNS, &[("decant.on.error", "skip")]).unwrap();
    for cut in 1..text.len() as u64 {
        assert_fails(read_parts(&table, text.as_bytes(), text_parts(text.len() as u64, cut)), &["never closes"]);
    }
}

#[test]
fn a_long_header_or_footer_fails_however_the_text_is_cut() {
    for (key, text) in [
        ("skip.header.line.count", format!("{}\n1,a\n2,b\n", "x".repeat(50))),
        ("skip.footer.line.count", format!("1,a\n2,b\n{}\n", "x".repeat(50))),
    ] {
        let table = table(COLUMNS, &[(key, "1"), ("field.delim", ","), ("decant.max.record.bytes", "40")]).unwrap();
        assert_fails(read_parts(&table, text.as_bytes(), [Part::default()]), &["decant.max.record.bytes"]);
        for cut in 1..text.len() as u64 {
            let parts = text_parts(text.len() as u64, cut);
            assert_fails(read_parts(&table, text.as_bytes(), parts), &["decant.max.record.bytes"]);
        }
    }
}

#[test]
fn a_long_record_does_not_make_the_separator_hang_on_the_cut() {
    let text = format!("2,\"|{}\n{}\",last", "x".repeat(30), "y".repeat(30));
    let properties = [("decant.on.error", "skip"), ("decant.ragged", "true"), ("decant.max.record.bytes", "40")];
    let table = table(COLUMNS, &properties).unwrap();
    let whole = read_parts(&table, text.as_bytes(), [Part::default()]).ok();
    for cut in 1..text.len() as u64 {
        assert_eq!(read_parts(&table, text.as_bytes(), text_parts(text.len() as u64, cut)).ok(), whole, "cut {cut}");
    }
}

#[test]
fn a_split_inside_a_member_names_the_byte() {
    let text = format!("{}x,b\n", "1,a\n".repeat(100));
    let [_, second] = text_parts(text.len() as u64, 300);
    assert_fails(read_part(&table(COLUMNS, &[]).unwrap(), text.as_bytes(), second), &["data, byte 400, column id"]);
}

#[test]
fn archives_add_up_at_every_split_size() {
    let large: String = (0..300).map(|id| format!("{id},\"a\nb\"\n")).collect();
    let (large, packed) = (format!("id,v\n{large}"), gzip(b"id,v\n7,packed\n"));
    let members: [(&str, &[u8]); 6] = [
        ("a.csv", b"v,id\nx,1\n"),
        ("big one.csv", large.as_bytes()),
        ("._a.csv", b"\0"),
        ("b.csv.gz", &packed),
        ("c.csv", b""),
        ("d.csv", large.as_bytes()),
    ];
    let table = table("id INT, v STRING, decant_member STRING", &[]).unwrap();
    for archive in [zip(&members), tar(&members), [tar(&members[..2]), tar(&members[2..])].concat()] {
        let whole = read_parts(&table, &archive, [Part::default()]).unwrap();
        assert!(planned(&table, &archive, 100).len() > 2);
        for size in (20..archive.len() as u64).step_by(97) {
            assert_eq!(
                read_parts(&table, &archive, planned(&table, &archive, size)).unwrap(),
                whole,
                "splits of {size}"
            );
        }
    }
    let names: Vec<_> = (0..1100).map(|number| format!("{number}.csv")).collect();
    let many = tar(&names.iter().map(|name| (name.as_str(), &b"1,a\n"[..])).collect::<Vec<_>>());
    assert_eq!(read_parts(&table, &many, planned(&table, &many, 100_000)).unwrap().0.len(), 1100);
}

#[test]
fn what_cannot_be_cut_safely_stays_whole() {
    let text = "1,a\n".repeat(500);
    let utf16: Vec<_> = format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let archive = zip(&[("a.txt", text.as_bytes()), ("b.txt", text.as_bytes())]);
    let cases: [(Properties, &[u8]); 5] = [
        (&[("decant.max.stream.tasks", "1")], &gzip(text.as_bytes())),
        (&[], &bzip2(&utf16, 501)),
        (&[], &bzip2(&tar(&[("a.csv", text.as_bytes())]), 501)),
        (&[("decant.dialect", "sqlcmd")], text.as_bytes()),
        (&[("decant.members", "*.csv")], &archive),
    ];
    for (properties, data) in cases {
        assert_eq!(planned(&table(COLUMNS, properties).unwrap(), data, 10), [Part::default()]);
    }
}
