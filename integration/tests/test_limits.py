"""Hostile files against the default limits, in a process whose memory is capped."""

import gzip
import io
import lzma
import os
import resource
import struct
import subprocess
import tarfile
import time
import zipfile
import zlib

import pytest
from harness import JAR, JAVA, packed, place, zipped
from samples import workbook
from workbooks import by_odfpy, by_pyxlsbwriter, parts_of

# A failed allocation aborts the process, so passing under the cap shows that none was tried.
MEMORY_CAP = 700 << 20
SMALL_JVM = ["-Xmx64m", "-XX:ReservedCodeCacheSize=32m", "-XX:+UseSerialGC"]
ROW = b"1,a\n"
MEMORY, DAMAGED = "decant.max.memory.bytes", "damaged"


def patched(data, at, replacement):
    return data[:at] + replacement + data[at + len(replacement) :]


def zip_claiming(field_at, replacement, signature=b"PK\1\2", data=None):
    data = data or zipped({"a.csv": ROW * 50})
    return patched(data, data.rindex(signature) + field_at, replacement)


def zip64_claiming_members():
    data = packed("zip -fz out.zip a.csv", {"a.csv": ROW})
    return zip_claiming(
        24, struct.pack("<QQ", 1 << 40, 1 << 40), b"PK\6\6", zip_claiming(8, b"\xff" * 4, b"PK\5\6", data)
    )


def zip_with_a_huge_dictionary():
    out = io.BytesIO()
    with zipfile.ZipFile(out, "w", zipfile.ZIP_LZMA) as archive:
        archive.writestr("a.csv", ROW)
    return zip_claiming(24, b"\xfe\xff\xff\xff", data=patched(out.getvalue(), 35 + 5, b"\xff" * 4))


def overlapping_zip():
    data = zipped({"a.csv": ROW * 1000})
    directory, end = data.index(b"PK\1\2"), data.index(b"PK\5\6")
    entries = data[directory:end] * 1000
    return data[:directory] + entries + struct.pack("<4s4x2H2I2x", b"PK\5\6", 1000, 1000, len(entries), directory)


def xz_with_a_huge_dictionary():
    data = lzma.compress(ROW)
    header = patched(data[12:20], 4, b"\x28")
    return data[:12] + header + struct.pack("<I", zlib.crc32(header)) + data[24:]


def sevenz(header, body=b""):
    start = struct.pack("<QQI", len(body), len(header), zlib.crc32(header))
    return b"7z\xbc\xaf\x27\x1c\0\4" + struct.pack("<I", zlib.crc32(start)) + start + body + header


def sevenz_with(options, old, new, members=1):
    data = packed(f"7z a -mhc=off {options} out.7z *.csv", {f"{n}.csv": ROW * 50 for n in range(members)})
    start = 32 + int.from_bytes(data[12:20], "little")
    at = data.index(old, start) + len(old) - start
    return sevenz(patched(data[start:], at, new), data[32:start])


def tar_with_names(length, count):
    out = io.BytesIO()
    with (
        gzip.open(out, "wb", 1) as stream,
        tarfile.open(fileobj=stream, mode="w", format=tarfile.GNU_FORMAT) as archive,
    ):
        for number in range(count):
            archive.addfile(tarfile.TarInfo(str(number).ljust(length, "n")))
        archive.fileobj.write(b"no header" * 99)
    return out.getvalue()


def tar_claiming_size():
    info = tarfile.TarInfo("a.csv")
    info.size = 1 << 62
    return info.tobuf(tarfile.GNU_FORMAT) + ROW * 1024


def nested(wrap, depth, data=ROW):
    for _ in range(depth):
        data = wrap(data)
    return data


def endless_layers():
    """To a reader, an archive that holds itself is one with layers without end."""
    return nested(lambda data: zipped({"self.zip": gzip.compress(data)}), 100)


def zstd_of_repeats(byte, blocks, window=b"\x58"):
    block, last = (((128 << 10) << 3 | 2 | is_last).to_bytes(3, "little") + byte for is_last in (0, 1))
    return b"\x28\xb5\x2f\xfd\0" + window + block * (blocks - 1) + last


def workbook_with(part, change, book=None):
    """`change` gives the part's new bytes, or many pieces of them."""
    parts, out = parts_of(book or workbook(SMALL["S"])), io.BytesIO()
    changed = change(parts.pop(part, b""))
    with zipfile.ZipFile(out, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for name, data in parts.items():
            archive.writestr(name, data)
        with archive.open(part, "w") as stream:
            stream.writelines([changed] if isinstance(changed, bytes) else changed)
    return out.getvalue()


def inserting(before, piece, mebibytes, opening=b"", closing=b""):
    def change(data):
        head, mark, tail = data.rpartition(before)
        assert mark
        return [head, opening, *[piece * ((1 << 20) // len(piece))] * mebibytes, closing, mark, tail]

    return change


def xls_with(records):
    """One sheet of bare records."""
    return b"\x09\x08\x08\0\0\6\x10\0\0\0\0\0" + records + b"\x0a\0\0\0"


def xls_number(row, column):
    return struct.pack("<5Hd", 0x203, 14, row, column, 0, row)


SMALL = {"S": [["id", "v"], [1, "a"]]}
SMALL_LIMIT = ("-p", f"{MEMORY}={32 << 20}")
XLSB_SHEET = "xl/worksheets/sheet1.bin"
SHEET, STRINGS = "xl/worksheets/sheet1.xml", "xl/sharedStrings.xml"
LAUGHS = b"".join(b'<!ENTITY e%d "%s">' % (n + 1, b"&e%d;" % n * 10) for n in range(9))


def with_entities(xml):
    return xml.replace(b"<sst", b'<!DOCTYPE sst [<!ENTITY e0 "ha">' + LAUGHS + b"]><sst").replace(b">a<", b">&e9;<")


FIXED = ("-p", "decant.format=fixed", "-p", "decant.fields=1,1")
AES = b"\x06\xf1\x07\x01\x0a"
# name: (the file, the words of its refusal, arguments)
CASES = {
    "zip-size": (lambda: zip_claiming(24, b"\xfe\xff\xff\xff"), DAMAGED),
    "zip-count": (zip64_claiming_members, DAMAGED),
    "zip-dictionary": (zip_with_a_huge_dictionary, MEMORY),
    "zip-overlap": (overlapping_zip, "two members overlap"),
    "xz-dictionary": (xz_with_a_huge_dictionary, MEMORY),
    "zstd-window": (lambda: zstd_of_repeats(b"\n", 2, window=b"\xa8"), MEMORY),
    "7z-count": (lambda: sevenz(b"\1\5\xff" + struct.pack("<Q", 1 << 40) + b"\0\0"), DAMAGED),
    "7z-ppmd-model": (lambda: sevenz_with("-m0=PPMd", b"\3\4\1\5", b"\6\0\0\0\xf0"), MEMORY),
    "7z-key-rounds": (lambda: sevenz_with("-psecret", AES, bytes([0x40 | 24])), "too long to derive"),
    "7z-key-rounds-endless": (lambda: sevenz_with("-psecret", AES, bytes([0x40 | 62])), "too long to derive"),
    "7z-directory-key": (lambda: sevenz_with("-psecret -mhe=on", AES, bytes([0x40 | 24])), "too long to derive"),
    "7z-joined": (lambda: packed("7z a out.7z a.csv", {"a.csv": ROW}) * 2, "two archives are joined"),
    "tar-size": (tar_claiming_size, "cut short"),
    "tar-name": (lambda: tar_with_names(50 << 20, 1), "longer than 1 MiB"),
    "tar-names": (lambda: tar_with_names(1_000_000, 900), DAMAGED),
    "endless-layers": (endless_layers, "decant.max.depth"),
    "bomb": (lambda: zstd_of_repeats(b"\n", 1 << 20), "decant.max.expansion"),
    "bomb-of-archives": (
        lambda: nested(lambda data: zipped({f"{n}.zip": data for n in range(16)}), 7, zipped({})),
        "decant.max.expansion",
    ),
    "long-record": (lambda: zstd_of_repeats(b"x", 1 << 12), "decant.max.record.bytes"),
    "open-quote": (lambda: gzip.compress(ROW + b'2,"' + ROW * (8 << 20), 1), "decant.max.record.bytes"),
    "million-separators": (lambda: ROW + b"2" + b"," * 1_000_000 + b"\n", "1000001 fields"),
    "million-separators-first": (lambda: (b"2" + b"," * 8_000_000 + b"\n") * 25, "field.delim"),
    "endless-separators": (lambda: zstd_of_repeats(b",", 1 << 12), "decant.max.record.bytes"),
    "nested-items": (
        lambda: b"\2" * 8_000_000,
        MEMORY,
        "--columns",
        f"a ARRAY<STRUCT<{','.join(f'f{n}:INT' for n in range(50))}>>",
        "-p",
        "decant.ragged=true",
    ),
    "workbook-strings": (
        lambda: workbook_with(STRINGS, inserting(b"</sst>", b"<si><t>abc</t></si>", 99)),
        MEMORY,
        *SMALL_LIMIT,
    ),
    "workbook-string-of-500-mb": (
        lambda: workbook_with(STRINGS, inserting(b"</sst>", b"a", 500, b"<si><t>", b"</t></si>")),
        MEMORY,
    ),
    "workbook-cell": (lambda: workbook_with(SHEET, inserting(b"</v>", b"1" * 999 + b"row>", 99)), MEMORY),
    "workbook-tag": (lambda: workbook_with(SHEET, inserting(b' r="B2"', b" ", 99)), MEMORY),
    "workbook-open-rows": (lambda: workbook_with(SHEET, inserting(b"</sheetData>", b"<row>", 99)), DAMAGED),
    "workbook-depth": (lambda: workbook_with(SHEET, inserting(b"</sheetData>", b"<x>", 99)), DAMAGED),
    "workbook-styles": (
        lambda: workbook_with("xl/styles.xml", inserting(b"</cellXfs>", b"<xf/>", 30)),
        MEMORY,
        *SMALL_LIMIT,
    ),
    "workbook-part-as-many-sheets": (
        lambda: workbook_with("xl/workbook.xml", inserting(b"</sheets>", b'<sheet name="T" r:id="rId1"/>', 1)),
        "two sheets",
    ),
    "xlsb-record-of-256-mb": (
        lambda: workbook_with(XLSB_SHEET, lambda _: b"\x91\1\0\6\xff\xff\xff\x7f" + bytes(99), by_pyxlsbwriter(SMALL)),
        DAMAGED,
    ),
    "xls-cells-in-no-order": (lambda: gzip.compress(xls_with(xls_number(0, 0) * 2_000_000), 1), MEMORY, *SMALL_LIMIT),
    "ods-spaces": (
        lambda: workbook_with(
            "content.xml", lambda xml: xml.replace(b">a<", b'><text:s text:c="4000000000"/><'), by_odfpy(SMALL)
        ),
        MEMORY,
    ),
    "ods-repeats": (
        lambda: workbook_with(
            "content.xml",
            lambda xml: xml.replace(b"<table:table-row", b'<table:table-row table:number-rows-repeated="4000000000"'),
            by_odfpy(SMALL),
        ),
        DAMAGED,
    ),
    "html-cell": (lambda: gzip.compress(b"<html><table><td>" + b"a" * (99 << 20), 1), MEMORY),
    "html-depth": (lambda: b"<html>" + b"<table><td>" * 100_000, DAMAGED),
    "workbook-entities": (lambda: workbook_with(STRINGS, with_entities), DAMAGED),
    "workbook-far-cell": (lambda: workbook_with(SHEET, lambda xml: xml.replace(b'"B2"', b'"B999999999"')), DAMAGED),
    "fixed-long-record": (lambda: zstd_of_repeats(b"1", 1 << 12), "decant.max.record.bytes", *FIXED),
    "spool": (
        lambda: gzip.compress(b"PK\3\4\x0a\0\0\0\0\0" + bytes(3 << 20)),
        "decant.max.spool.bytes",
        "-p",
        "decant.max.spool.bytes=2000000",
    ),
}


def cat_under_the_cap(file, *arguments):
    """The exit status and the message."""
    if "--columns" not in arguments:
        arguments += ("--columns", "id INT, v STRING")
    start = time.monotonic()
    with subprocess.Popen(
        ["timeout", "120", JAVA, *SMALL_JVM, "-jar", JAR, "cat", *arguments, file],
        stdout=subprocess.DEVNULL,
        stderr=subprocess.PIPE,
        env=os.environ | {"DECANT_PASSWORD": "secret"},
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_DATA, (MEMORY_CAP, MEMORY_CAP)),
    ) as process:
        message = process.stderr.read().decode()
    print(f"{file.name}: {time.monotonic() - start:.1f} s")
    return process.returncode, message


@pytest.mark.parametrize("name", CASES)
def test_a_hostile_file_is_refused_by_name(tmp_path, name):
    make, words, *arguments = CASES[name]
    status, message = cat_under_the_cap(place(tmp_path, {name: make()}) / name, *arguments)
    assert status == 1 and name in message and words in message and len(message) < 2000, message[:2000]


@pytest.mark.parametrize(
    ("part", "claim"),
    [(SHEET, (b'ref="A1:B2"', b'ref="A1:XFD1048576"')), (STRINGS, (b'Count="3"', b'Count="4000000000"'))],
)
def test_what_a_workbook_only_claims_takes_no_memory(tmp_path, part, claim):
    def claiming(xml):
        assert claim[0] in xml
        return xml.replace(*claim)

    assert cat_under_the_cap(place(tmp_path, {"a": workbook_with(part, claiming)}) / "a") == (0, "")


FONT = b'<font><name val="' + b"a" * 500_000 + b'"/></font>'
NOTE = b'<c r="XFD1" t="inlineStr"><is><t>note</t></is></c></row>'
SOUND = {
    "one-font-in-many-styles": lambda: workbook_with(
        "xl/styles.xml",
        lambda xml: xml.replace(b"<font>", FONT + b"<font>", 1).replace(
            b"</cellXfs>", b'<xf fontId="0"/>' * 2000 + b"</cellXfs>"
        ),
    ),
    "embedded-document": lambda: workbook_with("xl/embeddings/a.docx", lambda _: [bytes(1 << 20)] * 90),
    "note-far-right": lambda: workbook_with(
        SHEET, lambda xml: inserting(b"</sheetData>", b"<row><c><v>1</v></c></row>", 9)(xml.replace(b"</row>", NOTE, 1))
    ),
    "full-xls": lambda: xls_with(b"".join(xls_number(row, 0) + xls_number(row, 1) for row in range(65_536))),
    "stray-xls-cell": lambda: xls_with(xls_number(1, 0) + struct.pack("<6HB", 0x204, 10, 65_535, 255, 0, 1, 0) + b" "),
}


@pytest.mark.parametrize("name", SOUND)
def test_a_sound_workbook_that_looks_large_is_read(tmp_path, name):
    assert cat_under_the_cap(place(tmp_path, {name: SOUND[name]()}) / name, *SMALL_LIMIT) == (0, "")
