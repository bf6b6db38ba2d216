"""The statement without columns, in the native code alone."""

from collections.abc import Iterator
from pathlib import Path

import make_data
from report import DATA, ROOT, ROWS, check, file_of, output_of, print_head, print_row


def folder_of(name: str, files: Iterator[bytes]) -> Path:
    folder = DATA / "undescribed" / name
    if not folder.exists():
        folder.mkdir(parents=True)
        for number, data in enumerate(files):
            (folder / f"{number:06}.csv").write_bytes(data)
    return folder


def in_german(text: bytes) -> bytes:
    return b"Bestellungen\r\n\r\n" + text.replace(b",", b";").replace(b".", b",") + b"\r\nQuelle: das Lager\r\n"


def deliveries() -> Iterator[tuple[str, Path, int, int]]:
    """Each with the bytes of text that are sampled, and its number of columns."""
    text = file_of("plain").read_bytes()
    header, *lines = text.splitlines(keepends=True)
    for packaging in ("plain", "quoted", "gz"):
        yield packaging, file_of(packaging).parent, len(text), 12
    yield "A report with decimal commas", folder_of("german", iter([in_german(text)])), len(text), 12
    parts = (header + b"".join(lines[start : start + ROWS // 200]) for start in range(0, ROWS, ROWS // 200))
    yield "200 files", folder_of("parts", parts), len(text), 12
    survey = b",".join(b"q%d" % n for n in range(100)) + b"\n" + (b",".join([b"1", b"4"] * 50) + b"\n") * 500_000
    yield "100 columns of one digit", folder_of("survey", iter([survey])), len(survey), 100
    tenfold = (text + b"".join(lines) * 9 for _ in range(1))
    yield "Ten times as much plain text", folder_of("tenfold", tenfold), 256 << 20, 12
    yield "100,000 files of 5 rows", folder_of("many", (header + b"".join(lines[:5]) for _ in range(100_000))), 0, 12


def inference() -> None:
    make_data.write(DATA / "orders", ROWS, ["plain", "quoted", "gz"])
    print_head("Finding a table", "Delivery", "Seconds", "MB/s", "Peak MiB", "A cancel waits, ms")
    for title, folder, sampled, columns in deliveries():
        seconds, found, kib, wait = output_of(ROOT / "target/release/examples/inference", folder)
        check(title, int(found), columns)
        print_row(
            title, float(seconds), f"{sampled / float(seconds) / 1e6:.0f}" if sampled else "", int(kib) >> 10, wait
        )
