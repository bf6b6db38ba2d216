"""The same sheets in each format of workbook, by other people's writers where there is one."""

import datetime as dt
import html
import io
import tempfile
import zipfile
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path

import odf.opendocument
import odf.table
import odf.text
import openpyxl
import pyxlsbwriter
import xlsxwriter
import xlwt
from msoffcrypto.format.ooxml import OOXMLFile

Sheets = Mapping[str, Sequence[Sequence[object]]]
MOMENT_FORMAT = "yyyy-mm-dd hh:mm:ss"


def by_xlsxwriter(sheets: Sheets) -> bytes:
    out = io.BytesIO()
    with xlsxwriter.Workbook(out, {"in_memory": True, "default_date_format": MOMENT_FORMAT}) as book:
        for name, rows in sheets.items():
            sheet = book.add_worksheet(name)
            for number, row in enumerate(rows):
                sheet.write_row(number, 0, row)
    return out.getvalue()


def by_openpyxl(sheets: Sheets, iso_dates: bool = False) -> bytes:
    book, out = openpyxl.Workbook(write_only=True, iso_dates=iso_dates), io.BytesIO()
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.save(out)
    return out.getvalue()


def by_xlwt(sheets: Sheets) -> bytes:
    book, out, moments = xlwt.Workbook(), io.BytesIO(), xlwt.easyxf(num_format_str=MOMENT_FORMAT)
    for name, rows in sheets.items():
        sheet = book.add_sheet(name)
        for number, row in enumerate(rows):
            for column, value in enumerate(row):
                sheet.write(number, column, value, *([moments] if isinstance(value, dt.date) else []))
    book.save(out)
    return out.getvalue()


def by_pyxlsbwriter(sheets: Sheets) -> bytes:
    with tempfile.TemporaryDirectory() as folder:
        with pyxlsbwriter.XlsbWriter(f"{folder}/a.xlsb") as book:
            for name, rows in sheets.items():
                book.add_sheet(name)
                book.write_sheet([list(row) for row in rows])
        return Path(folder, "a.xlsb").read_bytes()


def _ods_cell(value: object) -> object:
    match value:
        case None:
            return odf.table.TableCell()
        case bool():
            return odf.table.TableCell(valuetype="boolean", booleanvalue=str(value).lower())
        case dt.date():
            return odf.table.TableCell(valuetype="date", datevalue=value.isoformat())
        case str():
            cell = odf.table.TableCell(valuetype="string")
            for line in value.split("\n"):
                cell.addElement(odf.text.P(text=line))
            return cell
    return odf.table.TableCell(valuetype="float", value=repr(value))


def by_odfpy(sheets: Sheets, flat: bool = False) -> bytes:
    book, out = odf.opendocument.OpenDocumentSpreadsheet(), io.BytesIO()
    for name, rows in sheets.items():
        table = odf.table.Table(name=name)
        for row in rows:
            table.addElement(cells := odf.table.TableRow())
            for value in row:
                cells.addElement(_ods_cell(value))
        book.spreadsheet.addElement(table)
    if flat:
        return bytes(book.xml())
    book.save(out)
    return out.getvalue()


def as_html(sheets: Sheets) -> bytes:
    def cell(value: object) -> str:
        return "<td>" + ("&nbsp;" if value is None else html.escape(str(value)).replace("\n", "<br>")) + "</td>"

    tables = ("".join(f"<tr>{''.join(map(cell, row))}</tr>\n" for row in rows) for rows in sheets.values())
    return f"<html><body>{''.join(f'<table>{table}</table>' for table in tables)}</body></html>".encode()


def as_xml_2003(sheets: Sheets) -> bytes:
    def cell(value: object) -> str:
        kind = {bool: "Boolean", str: "String", dt.date: "DateTime", dt.datetime: "DateTime"}.get(type(value), "Number")
        text = (
            value.isoformat() if isinstance(value, dt.date) else str(int(value) if isinstance(value, bool) else value)
        )
        return "<Cell/>" if value is None else f'<Cell><Data ss:Type="{kind}">{html.escape(text)}</Data></Cell>'

    space = '"urn:schemas-microsoft-com:office:spreadsheet"'
    text = f'<?xml version="1.0"?>\n<Workbook xmlns={space} xmlns:ss={space}>'
    for name, rows in sheets.items():
        table = "".join(f"<Row>{''.join(map(cell, row))}</Row>\n" for row in rows)
        text += f'<Worksheet ss:Name="{name}"><Table>{table}</Table></Worksheet>'
    return f"{text}</Workbook>".encode()


def encrypted(book: bytes, password: str) -> bytes:
    out = io.BytesIO()
    OOXMLFile(io.BytesIO(book)).encrypt(password, out)
    return out.getvalue()


def parts_of(book: bytes) -> dict[str, bytes]:
    with zipfile.ZipFile(io.BytesIO(book)) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


WRITERS: dict[str, Callable[[Sheets], bytes]] = {
    "xlsxwriter.xlsx": by_xlsxwriter,
    "openpyxl.xlsx": by_openpyxl,
    "openpyxl-iso.xlsx": lambda sheets: by_openpyxl(sheets, iso_dates=True),
    "xlwt.xls": by_xlwt,
    "pyxlsbwriter.xlsb": by_pyxlsbwriter,
    "odfpy.ods": by_odfpy,
    "odfpy.fods": lambda sheets: by_odfpy(sheets, flat=True),
    "html.xls": as_html,
    "xml-2003.xls": as_xml_2003,
    "default-password.xlsx": lambda sheets: encrypted(by_xlsxwriter(sheets), "VelvetSweatshop"),
    "default-password.xlsb": lambda sheets: encrypted(by_pyxlsbwriter(sheets), "VelvetSweatshop"),
}
