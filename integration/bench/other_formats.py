"""The benchmark's rows as fixed-width text and as a workbook."""

import datetime as dt
import io
import zipfile
from collections.abc import Callable, Iterator
from pathlib import Path

import xlsxwriter
from make_data import NAMES
from report import DATA, file_of

WIDTHS = [7, 6, 10, 19, 9, 7, 9, 2, 7, 6, 5, 100]
NUMBERS, TEXTS = (0, 1, 7, 8, 9), (4, 5, 6, 11)
FIRST_DAY = dt.datetime(1899, 12, 30)


def records() -> Iterator[list[str]]:
    with file_of("plain").open(encoding="utf-8") as lines:
        next(lines)
        yield from (line.rstrip("\n").split(",") for line in lines)


def made(name: str, write: Callable[[Path], None]) -> None:
    if not (DATA / "orders" / name).exists():
        write(DATA / "unfinished")
        (DATA / "orders" / name).mkdir()
        (DATA / "unfinished").rename(DATA / "orders" / name / "orders")


def write_fixed(path: Path) -> None:
    """Ragged right, and with zeros before numbers, since RegexSerDe takes no spaces there."""
    with path.open("w", encoding="utf-8") as out:
        out.write("orders\n")
        for record in records():
            fields = (
                field.zfill(width) if at in NUMBERS else field.ljust(width)
                for at, (field, width) in enumerate(zip(record, WIDTHS, strict=True))
            )
            out.write("".join(fields).rstrip() + "\n")


def write_workbook(path: Path) -> None:
    """XlsxWriter gives the frame. It would take minutes for the cells."""
    frame = io.BytesIO()
    with xlsxwriter.Workbook(frame, {"default_date_format": "yyyy-mm-dd"}) as book:
        book.add_worksheet().write_row(0, 0, ["text", FIRST_DAY])
    strings: dict[str, int] = {}

    def cell(row: int, at: int, field: str) -> str:
        place = f'r="{chr(65 + at)}{row}"'
        if at in TEXTS or row == 1:
            return f'<c {place} t="s"><v>{strings.setdefault(field, len(strings))}</v></c>'
        if at in NUMBERS:
            return f"<c {place}><v>{field}</v></c>"
        if field in ("true", "false"):
            return f'<c {place} t="b"><v>{int(field == "true")}</v></c>'
        return f'<c {place} s="1"><v>{(dt.datetime.fromisoformat(field) - FIRST_DAY) / dt.timedelta(1)}</v></c>'

    space = 'xmlns="http://schemas.openxmlformats.org/spreadsheetml/2006/main"'
    sheet, shared = "xl/worksheets/sheet1.xml", "xl/sharedStrings.xml"
    with zipfile.ZipFile(frame) as parts, zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as out:
        for name in set(parts.namelist()) - {sheet, shared}:
            out.writestr(name, parts.read(name))
        with io.TextIOWrapper(out.open(sheet, "w"), "utf-8") as xml:
            xml.write(f"<worksheet {space}><sheetData>")
            for row, record in enumerate([NAMES, *records()], 1):
                xml.write(f'<row r="{row}">{"".join(cell(row, *field) for field in enumerate(record))}</row>')
            xml.write("</sheetData></worksheet>")
        out.writestr(shared, f"<sst {space}>{''.join(f'<si><t>{text}</t></si>' for text in strings)}</sst>")
