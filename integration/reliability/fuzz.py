"""Runs the fuzz targets of rust/fuzz from our own seeds. Corpora and findings stay in build/fuzz."""

import argparse
import datetime as dt
import io
import os
import re
import subprocess
import sys
from pathlib import Path

import olefile
import workbooks
from samples import samples

ROOT = Path(__file__).resolve().parents[2]
TEXTS = [
    b'id,v\n1,a\n2,"b,\n""c"""\n\n3,\\N\nid,v\n4,5" nail\n5,a\\,b\nx,y,z\n6,last',
    b"sep=;\r\nTitle;\r\nV;ID\r\n'=a';1\r\n;\r\nb;2\r\nTotal\r\n\x1a",
    b"id,v\r\n--,-\r\n1, a\r\n2,NULL\r\n\r\n(2 rows affected)\r\n",
    "\ufeffid\tv\r\n1\tKöln 😀\r\n2\t«a\tb»\r\n".encode("utf-16le"),
    "1||ポ##2||'ソ##'##3||a;\n4,;b#".encode("shift_jis"),
    b"select,`a`; DROP,${x},00123,when,when\n1,2.50,true,007,2024-03-05,03/04/2024\n2,1e3,no,8,5 Mar 2024,13/04/2024\n",
]
VALUES = [
    *(b"true", b"-128", b"2147483647.00", b"1.234,5", b"1e-3", b"-Infinity", b"0.000000000000000001", b"9" * 28),
    *(b"2024-02-29", b"Mar 5, 2024", b"0001-01-01T00:00:00.123456789+01:00", b"05.03.2024", b"3/5/24 1:02 PM"),
    *(b"Tue, 5 Mar 2024 01:02:03 +0100", b'"a ""b"" "', b"YWJj", b"0x6162", b"1\x03a\x022\x03\\N", b"1\x02a"),
    b"k\x032024-01-01\x042024-01-02",
]


SHEETS: workbooks.Sheets = {
    "S": [
        ["id", "v", "when", "ok"],
        [1, "a & b\nc", dt.datetime(2024, 3, 5, 1, 2, 3), True],
        [-2.5, "Köln_x000D_ 😀", None, False],
        [0.1 + 0.2, "a", dt.date(1900, 3, 1), 1e20],
    ]
}
FORMULAS: workbooks.Sheets = {"S": [[1, "=A1*2", '="a"&A1'], ["{=SUM(A1:A2)}"]]}
NESTED_HTML = b"""<meta charset="latin1"><table><thead><tr><th colspan=2>a<th rowspan="2">b<tbody><tr><td><p>x&eacute;
<table><tr><td>1<br>2</table><script>"<td>"</script><!-- c --></table>"""
RICH_ODS = b"""<table:table-row table:number-rows-repeated="2"><table:table-cell table:number-columns-repeated="3"
office:value-type="time" office:time-value="P1DT2H"/><table:covered-table-cell/><table:table-cell table:formula="x"
office:value="0"><text:p>#N/A<text:s text:c="2"/><text:tab/></text:p></table:table-cell>
</table:table-row></table:table>"""


def workbook_seeds() -> dict[str, list[bytes]]:
    """In the layouts that rust/fuzz/src/workbooks.rs takes."""
    separator = b"\n--part--\n"

    def joined(book: bytes, extension: str) -> bytes:
        names = ["worksheets/sheet1.@", "sharedStrings.@", "styles.@", "workbook.@", "_rels/workbook.@.rels"]
        parts = workbooks.parts_of(book)
        return separator.join(parts.get(f"xl/{name.replace('@', extension)}", b"") for name in names)

    def streams(book: bytes, *names: str) -> bytes:
        return separator.join(olefile.OleFileIO(io.BytesIO(book)).openstream(name).read() for name in names)

    xlsx = [workbooks.by_xlsxwriter(SHEETS), workbooks.by_xlsxwriter(FORMULAS), workbooks.by_openpyxl(SHEETS, True)]
    content = workbooks.parts_of(workbooks.by_odfpy(SHEETS))["content.xml"]
    locked = streams(workbooks.encrypted(xlsx[0], "VelvetSweatshop"), "EncryptionInfo", "EncryptedPackage")
    return {
        "xlsx": [joined(book, "xml") for book in xlsx],
        "xlsb": [joined(workbooks.by_pyxlsbwriter(SHEETS), "bin")],
        "xls": [streams(workbooks.by_xlwt(SHEETS), "Workbook").rstrip(b"\0") + bytes(3)],
        "ods": [content, content.replace(b"</table:table>", RICH_ODS)],
        "html": [workbooks.as_html(SHEETS), NESTED_HTML],
        "xml_2003": [workbooks.as_xml_2003(SHEETS)],
        "encrypted": [locked, locked.replace(b'spinCount="100000"', b'spinCount="1"')],
    }


def seeds() -> dict[str, list[bytes]]:
    archives = list(samples().values())
    syntaxes = [bytes(18), *(bytes(at) + bytes([pick]) + bytes(17 - at) for at in range(16) for pick in (1, 2, 4))]
    fixed_width = [bytes(16) + b"\1\1", bytes(16) + b"\1\2"]
    records = [syntax + text for syntax in syntaxes + fixed_width for text in TEXTS]
    catalog = (ROOT / "rust/core/src/property/catalog.rs").read_text()
    keys = [*re.findall(r'Property::new\(\s*"([^<]*?)"', catalog), "decant.column.v.header", "decant.column.d.format"]
    settings = ("1", "true", ";", "\\u00A7", "skip", "dd.MM.yyyy'T'HH", "excel", "zip", "latin1", "*.{a,b}")
    columns = "id INT, `v` VARCHAR(9), d TIMESTAMP, m MAP<INT,DECIMAL(5,2)>"
    rows = 'id,v,d,m\n1,"a,b",2024-03-05 01:02:03,1\x032.5\n2,,\\N,\n'
    return {
        "decoders": archives,
        "sniffing": archives + TEXTS,
        "records": records,
        "seams": [b"\x09" + record for record in records],
        "values": [bytes([kind]) + bytes(7) + b"v\n" + value for kind in range(18) for value in VALUES],
        "properties": [f"{columns}\n{key}={value}\n\n{rows}".encode() for key in keys for value in settings],
        "ddl": TEXTS + archives[:10],
    } | workbook_seeds()


def fuzz(target: str, inputs: list[bytes], seconds: int, sanitizer: str) -> bool:
    home = ROOT / "build/fuzz" / target
    (home / "corpus").mkdir(parents=True, exist_ok=True)
    for number, seed in enumerate(inputs):
        (home / "corpus" / f"seed-{number}").write_bytes(seed)
    # Overflow checks and debug assertions are on. The first variable lets stable Rust take the sanitizer's flags.
    env = os.environ | {"RUSTC_BOOTSTRAP": "1", "CARGO_PROFILE_RELEASE_LTO": "off"}
    command = ["cargo", "fuzz", "run", "--fuzz-dir", "rust/fuzz", "--sanitizer", sanitizer, "--codegen-units", "16"]
    command += [
        "--target-dir",
        "target/fuzz",
        "--features",
        "libfuzzer-sys/link_libfuzzer",
        target,
        str(home / "corpus"),
        "--",
    ]
    command += [
        f"-max_total_time={seconds}",
        "-timeout=20",
        "-close_fd_mask=2",
        "-rss_limit_mb=1024",
        "-malloc_limit_mb=256",
        f"-artifact_prefix={home}/",
    ]
    with (home / "log").open("w") as log:
        is_clean = subprocess.run(command, cwd=ROOT, env=env, stderr=log).returncode == 0
    runs = re.findall(r"^#(\d+).* cov: (\d+)", (home / "log").read_text(errors="replace"), re.MULTILINE) or [(0, 0)]
    verdict = "no finding" if is_clean else f"FAILED, see {home}/log"
    print(f"{target}: {int(runs[-1][0]):,} inputs, {runs[-1][1]} edges, {verdict}", flush=True)
    return is_clean


def main() -> int:
    inputs = seeds()
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--targets", nargs="+", choices=list(inputs), default=list(inputs))
    parser.add_argument("--seconds", type=int, default=600, help="for each target")
    parser.add_argument(
        "--sanitizer", choices=["address", "none"], help="[default: address where files are unpacked, else none]"
    )
    arguments = parser.parse_args()
    outcomes = []
    for target in arguments.targets:
        sanitizer = arguments.sanitizer or ("address" if target in ("decoders", *workbook_seeds()) else "none")
        outcomes.append(fuzz(target, inputs[target], arguments.seconds, sanitizer))
    return 0 if all(outcomes) else 1


if __name__ == "__main__":
    sys.exit(main())
