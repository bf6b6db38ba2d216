"""Workbooks as other people's writers make them, through the built JAR."""

import datetime as dt
import gzip
import io
import json
from concurrent.futures import ThreadPoolExecutor

import pytest
import xlwt
from harness import Server, Session, decant, place, site_file, tarred, zipped
from workbooks import WRITERS, as_html, by_openpyxl, by_xlsxwriter, by_xlwt, encrypted, parts_of

COLUMNS = "id INT, v STRING, amount DECIMAL(12,2), at_time TIMESTAMP, ok BOOLEAN"
HEADER = ["ID", "V", "Amount", "At time", "OK"]
TEXTS = ["plain", "Köln & <Bonn>", "two\nlines", "日本語", "007", "é" * 9000]
ROWS = [
    [
        n,
        TEXTS[n % 5 if n else 5],
        n * 1.25 - 500,
        dt.datetime(2024, 3, 5) + dt.timedelta(seconds=3601 * n),
        n % 3 == 0,
    ]
    for n in range(3000)
]
SHEETS = {"Jan": [HEADER, *ROWS[:2000]], "Feb": [HEADER[::-1], *(row[::-1] for row in ROWS[2000:])]}
EXPECTED = [[str(n), v, f"{amount:.2f}", str(at), str(ok).lower()] for n, v, amount, at, ok in ROWS]


def cat(*arguments, columns=COLUMNS, **options):
    return [
        json.loads(line)
        for line in decant("cat", "--json", "--columns", columns, *arguments, **options)[0].splitlines()
    ]


@pytest.mark.parametrize("name", WRITERS)
def test_each_writers_workbook_gives_its_rows(tmp_path, name):
    book = WRITERS[name](SHEETS)
    assert cat(place(tmp_path, {"a": book, "b.tgz": gzip.compress(tarred({name: book}))})) == EXPECTED * 2


def test_one_table_reads_them_all(any_path, tmp_path):
    table = any_path.table(place(tmp_path, {name: write(SHEETS) for name, write in WRITERS.items()}), COLUMNS)
    any_path("SET mapreduce.input.fileinputformat.split.maxsize=50000")
    rows = any_path.rows(f"SELECT id, amount FROM {table} WHERE id % 1000 = 999")
    assert rows == sorted(["999|748.75", "1999|1998.75", "2999|3248.75"] * len(WRITERS))


def test_a_password_opens_a_workbook_and_appears_nowhere(tmp_path):
    folder = place(tmp_path, {"a.xlsx": encrypted(by_xlsxwriter(SHEETS), "sésame")})
    assert cat(folder, env={"DECANT_PASSWORD": "sésame"}) == EXPECTED
    assert "decant.password.alias" in decant("cat", "--columns", COLUMNS, folder, status=1)[1]
    message = "".join(decant("check", "--columns", COLUMNS, folder, status=1, env={"DECANT_PASSWORD": "barley"}))
    assert "password is wrong" in message and "barley" not in message


@pytest.mark.parametrize(
    ("write", "formula"), [(by_xlsxwriter, "=A2*7"), (by_openpyxl, "=A2*7"), (by_xlwt, xlwt.Formula("A2*7"))]
)
def test_a_formula_that_was_never_computed_fails_only_its_own_column(tmp_path, write, formula):
    folder = place(tmp_path, {"a": write({"S": [["id", "n"], [1, formula]]})})
    message = decant("cat", "--columns", "id INT, n INT", folder, status=1)[1]
    assert "cell B2" in message and "formula" in message and "Excel" in message
    assert cat(folder, columns="id INT") == [["1"]]


def test_a_value_under_a_merged_cell_of_an_xls_is_read(tmp_path):
    book, out = xlwt.Workbook(), io.BytesIO()
    sheet = book.add_sheet("S", cell_overwrite_ok=True)
    sheet.write_merge(0, 1, 0, 0, 1)
    sheet.write(1, 0, 2)
    book.save(out)
    assert cat(place(tmp_path, {"a.xls": out.getvalue()}), columns="id INT") == [["1"], ["2"]]


def test_raw_gives_html_as_it_is(tmp_path):
    page = as_html({"S": [["id"], [1]]})
    assert decant("cat", "--raw", place(tmp_path, {"a.xls": page}))[0].strip() == page.decode()


def test_twelve_sessions_that_each_need_a_fifth_of_the_budget_get_their_rows(tmp_path):
    budget = 400 << 20
    parts = parts_of(by_xlsxwriter({"S": [["id", "v"], [1, "a"]]}))
    unused = (b"<si><t>" + b"x" * 1000 + b"</t></si>") * (budget // 5 // 1000)
    parts["xl/sharedStrings.xml"] = parts["xl/sharedStrings.xml"].replace(b"</sst>", unused + b"</sst>")
    large, small = (
        place(tmp_path / "large", {"a.xlsx": zipped(parts)}),
        place(tmp_path / "small", {"a.gz": gzip.compress(b"2,b\n")}),
    )
    site = site_file(tmp_path, {"decant.ceiling.process.memory.bytes": str(budget)})
    server = Server(tmp_path / "log", "--site", site)
    try:
        sessions = [Session(server) for _ in range(13)]
        tables = [sessions[0].table(small)] + [sessions[0].table(large)] * 12
        with ThreadPoolExecutor(len(sessions)) as pool:
            rows = list(pool.map(lambda session, table: session.rows(f"SELECT * FROM {table}"), sessions, tables))
    finally:
        server.close()
    assert rows == [["2|b"]] + [["1|a"]] * 12
