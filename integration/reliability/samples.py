"""Small deliveries in every format, packed by other tools. The damage sweep and the fuzzers start from them."""

import bz2
import datetime as dt
import gzip
import io
import lzma
import struct
import subprocess
import tempfile
import zlib
from collections.abc import Sequence
from pathlib import Path

import cramjam
import ncompress
import py7zr
import xlsxwriter

PASSWORD = "open-sesame"
FIRST = b"id,v\n1,alpha\n2,beta\n3,gamma\n"
SECOND = b"id,v\n4,delta\n5,epsilon\n"
# Long enough that the archivers compress it instead of storing it.
PADDING = b"\n" * 200

# Each command packs a.csv, or a.csv and b.csv, into out.*.
COMMANDS = {
    "zstd": "zstd -q a.csv -o out.zst",
    "lz4-frame": "lz4 -q a.csv out.lz4",
    "zip-stored": "zip -qX0 out.zip a.csv b.csv",
    "zip-deflate": "zip -qX out.zip a.csv b.csv",
    "zip-streamed": "zip -qX - a.csv b.csv | cat > out.zip",
    "zip64": "zip -qX -fz out.zip a.csv b.csv",
    "zip-deflate64": "7z a -mm=Deflate64 out.zip a.csv b.csv",
    "zip-bzip2": "7z a -mm=BZip2 out.zip a.csv b.csv",
    "zip-lzma": "7z a -mm=LZMA out.zip a.csv b.csv",
    "zip-ppmd": "7z a -mm=PPMd out.zip a.csv b.csv",
    "zip-crypto": f"zip -qX -P {PASSWORD} out.zip a.csv b.csv",
    "zip-aes": f"7z a -mem=AES256 -p{PASSWORD} out.zip a.csv b.csv",
    "7z-lzma2": "7z a out.7z a.csv b.csv",
    "7z-plain-header": "7z a -mhc=off -ms=off -m0=LZMA out.7z a.csv b.csv",
    "7z-ppmd": "7z a -m0=PPMd out.7z a.csv b.csv",
    "7z-bzip2": "7z a -m0=BZip2 out.7z a.csv b.csv",
    "7z-deflate64": "7z a -m0=Deflate64 out.7z a.csv b.csv",
    "7z-aes": f"7z a -mhe=on -p{PASSWORD} out.7z a.csv b.csv",
    "tar": "tar -b 1 -cf out.tar a.csv b.csv",
    "tar-gzip": "tar --format=pax -czf out.tgz a.csv b.csv",
    "tar-bzip2": "tar -cjf out.tbz a.csv b.csv",
    "zip-in-gzip": "zip -qX in.zip a.csv b.csv && gzip -c in.zip > out.gz",
}


def _packed(command: str) -> bytes:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        (folder / "a.csv").write_bytes(FIRST + PADDING)
        (folder / "b.csv").write_bytes(SECOND + PADDING)
        subprocess.run(
            f"touch -d @1700000000 *.csv; {command}", shell=True, cwd=folder, check=True, capture_output=True
        )
        return next(folder.glob("out.*")).read_bytes()


def _hadoop_block(chunk: bytes) -> bytes:
    return struct.pack(">II", len(FIRST), len(chunk)) + chunk


def _by_py7zr(method: int) -> bytes:
    out = io.BytesIO()
    with py7zr.SevenZipFile(out, "w", filters=[{"id": method, "level": 3}]) as archive:
        archive.writestr(FIRST + PADDING, "a.csv")
    return out.getvalue()


def _sevenz_of(method: int, frame: bytes) -> bytes:
    """No common tool writes these methods well, so only the stream inside is another tool's."""
    crc, coder = struct.pack("<I", zlib.crc32(FIRST)), b"\x04\x04\xf7\x11%c" % method
    streams = b"\x04\x06\0\x01\x09%c\0\x07\x0b\x01\0\x01%b\x0c%c\0" % (len(frame), coder, len(FIRST))
    header = b"\x01" + streams + b"\x08\x0a\x01" + crc + b"\0\0\x05\x01\x11\x05\0a\0\0\0\0\0"
    start = struct.pack("<QQI", len(frame), len(header), zlib.crc32(header))
    return b"7z\xbc\xaf\x27\x1c\0\4" + struct.pack("<I", zlib.crc32(start)) + start + frame + header


def _zip_of(method: int, stream: bytes) -> bytes:
    """The same holds for these."""
    fields = struct.pack("<5H3I2H", 63, 0, method, 0, 33, zlib.crc32(FIRST), len(stream), len(FIRST), 1, 0)
    member, entry = b"PK\3\4" + fields + b"a" + stream, b"PK\1\2\x3f\0" + fields + bytes(14) + b"a"
    return member + entry + struct.pack("<4s4x2H2I2x", b"PK\5\6", 1, 1, len(entry), len(member))


def workbook(rows: Sequence[Sequence[object]]) -> bytes:
    out = io.BytesIO()
    with xlsxwriter.Workbook(out, {"in_memory": True, "default_date_format": "dd.mm.yyyy"}) as book:
        book.set_properties({"created": dt.datetime(2024, 1, 1)})
        sheet = book.add_worksheet()
        for number, row in enumerate(rows):
            sheet.write_row(number, 0, row)
    return out.getvalue()


def samples() -> dict[str, bytes]:
    """By format. Some are known partly by their suffix, so their names end in it."""
    return {
        "gzip": gzip.compress(FIRST, mtime=0),
        "bzip2": bz2.compress(FIRST),
        "xz": lzma.compress(FIRST),
        "hadoop.deflate": zlib.compress(FIRST),
        # One run of literal bytes in each.
        "hadoop.snappy": _hadoop_block(bytes([len(FIRST), (len(FIRST) - 1) << 2]) + FIRST),
        "hadoop.lz4": _hadoop_block(bytes([0xF0, len(FIRST) - 15]) + FIRST),
        "snappy-frame": bytes(cramjam.snappy.compress(FIRST)),
        "compress.Z": ncompress.compress(FIRST),
        "alone.lzma": lzma.compress(FIRST, lzma.FORMAT_ALONE),
        "raw.deflate": zlib.compress(FIRST, wbits=-15),
        "7z-brotli": _sevenz_of(2, bytes(cramjam.brotli.compress(FIRST))),
        "7z-zstd": _by_py7zr(py7zr.FILTER_ZSTD),
        "7z-lz4": _sevenz_of(4, bytes(cramjam.lz4.compress(FIRST))),
        "zip-xz": _zip_of(95, lzma.compress(FIRST)),
        "zip-zstd": _zip_of(93, bytes(cramjam.zstd.compress(FIRST))),
        "workbook": workbook([["id", "v"], [1, "alpha"], [2, "beta"], [3, "gamma"]]),
    } | {name: _packed(command) for name, command in COMMANDS.items()}
