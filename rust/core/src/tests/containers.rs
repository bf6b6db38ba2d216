//! Unwrapping: every wrapping gives the same rows, and damage is never taken for an end.

use super::*;

const COLUMNS: &str = "id INT, v STRING";
const TEXT: &[u8] = b"id,v\n1,a\n2,b\n";
const ROWS: &[&str] = &["1|a", "2|b"];
const SKIP: Properties = &[("decant.on.error", "skip"), ("field.delim", ",")];

fn hadoop_blocks(compress: fn(&[u8]) -> Vec<u8>) -> Vec<u8> {
    let framed = |chunk: Vec<u8>| [&(chunk.len() as u32).to_be_bytes()[..], &chunk].concat();
    [(TEXT.len() as u32).to_be_bytes().to_vec(), framed(compress(&TEXT[..7])), framed(compress(&TEXT[7..])), vec![0; 4]]
        .concat()
}

fn checked_wrappings() -> Vec<Vec<u8>> {
    // Too long for a link's target.
    let padded = [TEXT, &[b'\n'; 5000]].concat();
    let mut zstd = zstd::Encoder::new(Vec::new(), 0).unwrap();
    zstd.include_checksum(true).and_then(|()| zstd.write_all(TEXT)).unwrap();
    let mut zlib = flate2::write::ZlibEncoder::new(Vec::new(), flate2::Compression::default());
    zlib.write_all(TEXT).unwrap();
    let (zipped, tarred) = (zip(&[("a.csv", &padded)]), tar(&[("a.csv", TEXT)]));
    vec![
        gzip(TEXT),
        bzip2(TEXT, 99),
        zstd.finish().unwrap(),
        zlib.finish().unwrap(),
        gzip(&tarred),
        gzip(&zipped),
        zipped,
    ]
}

#[test]
fn every_wrapping_gives_the_same_rows() {
    let snappy = hadoop_blocks(|chunk| snap::raw::Encoder::new().compress_vec(chunk).unwrap());
    let self_extracting = [vec![0x90; 200_000], zip(&[("a.csv", TEXT)])].concat();
    let script = ["#!/bin/sh\n".repeat(9000).into_bytes(), zip(&[("a.csv", TEXT)])].concat();
    for data in checked_wrappings().into_iter().chain([
        snappy,
        hadoop_blocks(lz4_flex::block::compress),
        self_extracting,
        script,
    ]) {
        assert_rows(read(COLUMNS, &[], &data), ROWS);
        assert_rows(read(COLUMNS, &[], tar(&[("inner.zip", &data)])), ROWS);
    }
}

#[test]
fn truncation_always_fails() {
    // With fewer bytes than a signature, nothing says that it is not text.
    for data in checked_wrappings() {
        for length in 10..data.len() {
            assert_fails(read(COLUMNS, SKIP, &data[..length]), &["data", "cut short"]);
        }
    }
    let data = tar(&[("a.csv", TEXT), ("b.csv", TEXT)]);
    (263..data.len() - 512)
        .for_each(|length| assert_fails(read(COLUMNS, SKIP, &data[..length]), &["tar", "cut short"]));
}

#[test]
fn a_flipped_bit_never_gives_other_rows() {
    for (number, data) in checked_wrappings().into_iter().enumerate() {
        for bit in 80..8 * data.len() {
            let mut flipped = data.clone();
            flipped[bit / 8] ^= 1 << (bit % 8);
            let outcome = read(COLUMNS, SKIP, &flipped);
            assert!(outcome.as_ref().map_or(true, |rows| rows == ROWS), "wrapping {number}, bit {bit}: {outcome:?}");
        }
    }
}

#[test]
fn an_aes_member_is_never_cut_to_a_damaged_size() {
    let mut archive = zip::ZipWriter::new(Cursor::new(Vec::new()));
    let options = zip::write::SimpleFileOptions::default().with_aes_encryption(zip::AesMode::Aes256, "secret");
    archive.start_file("a.csv", options).unwrap();
    archive.write_all(&b"1,a\n".repeat(4)).unwrap();
    let mut data = archive.finish().unwrap().into_inner();
    let size_at = memchr::memmem::find(&data, b"PK\x01\x02").unwrap() + 24;
    let mut table = table(COLUMNS, &[]).unwrap();
    table.unwrapping.password = Some("secret".into());
    for size in 0..=20 {
        data[size_at] = size;
        let mut members = members(&table, &data).unwrap();
        assert_eq!(members.next_member().and_then(|_| members.next_member()).is_ok(), size == 16, "{size}");
    }
}

#[test]
fn zip_members_that_share_a_name_fail() {
    let mut data = zip(&[("a.csv", TEXT), ("b.csv", b"3,c\n")]);
    for at in memchr::memmem::find_iter(&data.clone(), b"b.csv") {
        data[at] = b'a';
    }
    assert_fails(read(COLUMNS, &[], data), &["a.csv", "twice"]);
}

#[test]
fn a_lost_tar_header_is_not_taken_for_the_end() {
    for header in [1024, 2048] {
        let mut data = tar(&[("a.csv", TEXT), ("b.csv", TEXT), ("c.csv", TEXT)]);
        data[header..header + 512].fill(0);
        assert_fails(read(COLUMNS, &[], data), &["tar", "lost"]);
    }
    assert_fails(read(COLUMNS, &[], [0; 5000]), &["unfinished upload"]);
    assert_fails(read(COLUMNS, &[], tar(&[])), &["unfinished upload"]);
    for (name, data) in [("none.tar", tar(&[])), ("NONE.TGZ", gzip(&tar(&[]))), ("none.tar.gz", gzip(&[0; 10_240]))] {
        assert_rows(read(COLUMNS, &[], zip(&[(name, &data), ("a.csv", b"1,a\n")])), &["1|a"]);
    }
}

#[test]
fn no_archive_hides_behind_another() {
    let (zipped, tarred) = (zip(&[("a.csv", TEXT)]), tar(&[("a.csv", TEXT)]));
    let mut outer = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for name in ["a.zip", "b.zip"] {
        outer
            .start_file(
                name,
                zip::write::SimpleFileOptions::default().compression_method(zip::CompressionMethod::Stored),
            )
            .unwrap();
        outer.write_all(&zipped).unwrap();
    }
    let outer = outer.finish().unwrap().into_inner();
    (10..outer.len()).for_each(|length| assert_fails(read(COLUMNS, SKIP, &outer[..length]), &["cut short"]));
    let joined: [[&[u8]; 2]; 4] = [
        [&zipped, &zipped],
        [&zipped, &zipped[..40]],
        [&gzip(&tarred), &bzip2(&tarred, 9999)],
        [&tarred, &gzip(&tarred)],
    ];
    joined.iter().for_each(|parts| assert_fails(read(COLUMNS, SKIP, parts.concat()), &["damaged"]));
}

#[test]
fn trailing_bytes_are_fine_only_after_a_tar() {
    assert_fails(read(COLUMNS, &[], [gzip(TEXT), b"3,c\n".to_vec()].concat()), &["gzip", "other bytes follow"]);
    assert_rows(read(COLUMNS, &[], [gzip(&tar(&[("a.csv", TEXT)])), b"signature".to_vec()].concat()), ROWS);
}

#[test]
fn text_that_starts_like_a_format_is_text() {
    for start in ["x^", "x\x01", "hC", "80", "ORC", "ORCID", "PAR1", "SEQ", "Obj\x01", "PK\x03\x04", "MZ", "BZh1"] {
        assert_rows(
            read("v STRING, id INT", &[("field.delim", ",")], format!("{start},1\n")),
            &[&format!("{start}|1")],
        );
    }
}

#[test]
fn globs_pick_innermost_members() {
    let inner = zip(&[("x/Orders.CSV.gz", &gzip(TEXT)), ("notes.pdf", b"%PDF-1.4")]);
    let data = tar(&[("./in.zip", &inner), ("b,c.csv", b"3,c\n")]);
    for glob in ["orders.csv", "X/*.csv", "*.gz", "in.zip!x/*", "none, {a,orders}.csv"] {
        assert_rows(read(COLUMNS, &[("decant.members", glob)], &data), ROWS);
    }
    assert_rows(read(COLUMNS, &[("decant.members", "b[,]c.csv")], &data), &["3|c"]);
    assert_fails(read(COLUMNS, &[], &data), &["in.zip!notes.pdf", "PDF", "decant.members"]);
    assert_fails(read(COLUMNS, &[("decant.members", "*.txt")], &data), &["decant.members", "b,c.csv"]);
}

#[test]
fn a_selected_hard_link_is_neither_lost_nor_read_twice() {
    let (mut link, mut header) = (tar::Builder::new(Vec::new()), tar::Header::new_gnu());
    header.set_entry_type(tar::EntryType::Link);
    header.set_size(0);
    let target = format!("backup/{}.csv", "a".repeat(200));
    link.append_link(&mut header, "current/a.csv", &target).unwrap();
    let data = [tar(&[(&target, TEXT), ("current/b.csv", b"")]), link.into_inner().unwrap()].concat();
    assert_fails(read(COLUMNS, &[("decant.members", "current/*")], &data), &["current/a.csv", "hard link to 'backup"]);
    assert_fails(read(COLUMNS, &[], &data), &["current/a.csv", "decant.members"]);
    assert_rows(read(COLUMNS, &[("decant.members", "backup/*")], &data), ROWS);
}

#[test]
fn an_encrypted_member_is_passed_over_only_if_it_is_surely_no_archive() {
    let plain = zip::write::SimpleFileOptions::default();
    for (name, is_passed_over) in [("notes.PDF", true), ("DATA.TAR", false), ("d.zipx", false), ("export", false)] {
        let mut archive = zip::ZipWriter::new(Cursor::new(Vec::new()));
        for (name, options) in [("a.csv", plain), (name, plain.with_aes_encryption(zip::AesMode::Aes256, "secret"))] {
            archive.start_file(name, options).unwrap();
            archive.write_all(TEXT).unwrap();
        }
        let outcome = read(COLUMNS, &[("decant.members", "*.csv")], archive.finish().unwrap().into_inner());
        if is_passed_over { assert_rows(outcome, ROWS) } else { assert_fails(outcome, &[name, "encrypted"]) }
    }
}

#[test]
fn limits_refuse_before_memory_or_time_runs_out() {
    let mut wide_window = zstd::Encoder::new(Vec::new(), 0).unwrap();
    wide_window.window_log(27).and_then(|()| wide_window.write_all(TEXT)).unwrap();
    assert_fails(
        read(COLUMNS, &[("decant.max.memory.bytes", "2000000")], wide_window.finish().unwrap()),
        &["decant.max.memory.bytes"],
    );

    let bomb = zstd::encode_all(&vec![b'\n'; 64 << 20][..], 1).unwrap().repeat(17);
    let mut members = members(&table(COLUMNS, &[]).unwrap(), &bomb).unwrap();
    assert_fails(members.next_member().and_then(|_| members.next_member()), &["decant.max.expansion"]);
}

#[test]
fn a_reader_can_be_dropped_in_mid_file() {
    let data = gzip(&b"1,a\n".repeat(3_000_000));
    let mut reader = open(&table(COLUMNS, &[]).unwrap(), &data, Part::default(), |_| true).unwrap();
    assert!(reader.next_batch().unwrap().is_some_and(|view| view.rows > 0));
    // This joins the worker, which is waiting to hand over more.
    drop(reader);
}

/// Storage that fails once, at the second read past the head.
struct Flaky(Cursor<Vec<u8>>, u32);

impl crate::host::Source for Flaky {
    fn size(&self) -> u64 {
        self.0.size()
    }

    fn read_at(&mut self, offset: u64, buffer: &mut [u8]) -> Result<()> {
        self.1 += u32::from(offset > 200_000);
        if self.1 == 2 { Err(crate::error::Error::host("the storage failed")) } else { self.0.read_at(offset, buffer) }
    }
}

#[test]
fn an_error_of_storage_stays() {
    let random = &mut Rng::with_seed(1);
    let text: String = (0..400_000).map(|_| format!("{},{}\n", random.i32(..), random.u64(..))).collect();
    for data in [text.clone().into_bytes(), gzip(text.as_bytes()), tar(&[("a.csv", text.as_bytes())])] {
        let query = Query::new(table(COLUMNS, &[]).unwrap(), |_| true);
        let mut reader =
            crate::scan::Reader::open(query, Box::new(Flaky(Cursor::new(data), 0)), "data", Part::default()).unwrap();
        while matches!(reader.next_batch(), Ok(Some(_))) {}
        assert_fails(reader.next_batch(), &["the storage failed"]);
        assert_fails(crate::wrapping::Content::read(&mut reader.members, &mut [0; 10]), &["the storage failed"]);
        assert_fails(reader.next_member(), &["the storage failed"]);
    }
}

#[test]
fn damage_is_blamed_before_the_rows_that_it_garbles() {
    let mut encoder = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::none());
    encoder.write_all(&b"1,a\n".repeat(200_000)).unwrap();
    let mut data = encoder.finish().unwrap();
    data[100..104].fill(b'x');
    assert_fails(read(COLUMNS, &[], data), &["gzip data is damaged"]);
}
