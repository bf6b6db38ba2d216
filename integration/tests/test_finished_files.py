"""`convert`, and workbooks as another reader sees them."""

import datetime
import re
import shlex
import subprocess
import time
import zipfile

import openpyxl
import pytest
from harness import JAR, JAVA, ROOT, classpath, decant, place, visible_files
from test_docs import in_new_database, sql_blocks

PAGE = (ROOT / "docs/writing.md").read_text()


def hadoop_jar():
    return (JAVA, "-cp", classpath("hadoop"), "org.apache.hadoop.util.RunJar", JAR)


def test_the_recipe_for_a_named_file_is_right_on_a_day_without_rows(hive, tmp_path):
    in_new_database(hive)("CREATE TABLE orders (id INT, city STRING, price DECIMAL(12,2))")
    hive("INSERT INTO orders VALUES (2, NULL, 10), (1, 'Köln', 2.5)")
    command = re.search(r"```sh\nhadoop jar \S+ (convert .*?)```", PAGE, re.DOTALL)[1].replace("\\\n", "")
    convert = shlex.split(command.replace(" /", f" {tmp_path}/"))

    site = place(tmp_path / "site", {"core-site.xml": "<configuration/>"})

    def shipped(*flags):
        for step in re.findall("^hadoop fs (.*)", PAGE, re.MULTILINE):
            shell = (JAVA, "-cp", f"{site}:{classpath('hadoop')}", "org.apache.hadoop.fs.FsShell")
            subprocess.run([*shell, *step.replace(" /", f" {tmp_path}/").split()], check=True)
        hive(sql_blocks("docs/writing.md", tmp_path)[0])
        decant(*convert, *flags, java=hadoop_jar())
        assert [file.name for file in (tmp_path / "outbox").iterdir()] == ["PAY_20110131.csv.zip"]
        with zipfile.ZipFile(tmp_path / "outbox/PAY_20110131.csv.zip") as archive:
            return archive.read("PAY_20110131.csv").decode()

    assert shipped() == re.search(r"```text PAY_20110131.csv\n(.*?)```", PAGE, re.DOTALL)[1]
    assert "--force" in decant(*convert, java=hadoop_jar(), status=2)[1]
    hive("TRUNCATE TABLE orders")
    assert shipped("--force") == "HDR,PAY,20110131\nid,city,price\nTRL,000000000,0.00\n"


def test_null_looks_as_the_page_says(tmp_path):
    source = place(tmp_path / "in", {"a.csv": 'a,b,c\n1,\\N,""\n'})
    rows = re.findall(r"^\| (`.*`) \| `(1.*)` \|$", PAGE, re.MULTILINE)
    records = {dialect: record for names, record in rows for dialect in re.findall(r"\w+", names)}
    assert len(records) == 9
    for dialect, record in records.items():
        settings = ("-w", f"decant.dialect={dialect}", "-w", "serialization.encoding=UTF-8")
        decant("convert", source, tmp_path / dialect, "--columns", "a INT, b STRING, c STRING", *settings)
        for name, character in {"<tab>": "\t", "<NUL>": "\0", "<Ctrl-A>": "\1", "\\|": "|"}.items():
            record = record.replace(name, character)
        assert (dialect, (tmp_path / dialect).read_text().splitlines()[-1]) == (dialect, record)


def test_openpyxl_finds_the_right_types_in_what_hive_writes(hive, tmp_path):
    columns = "code STRING, big BIGINT, price DECIMAL(12,2), day DATE, moment TIMESTAMP, flag BOOLEAN"
    table = hive.table(tmp_path / "out", columns, {"decant.format": "xlsx", "decant.column.price.header": "In €"})
    hive(f"""INSERT INTO {table} VALUES
        ('00123', 1234567890123456789, -2.5, '2024-02-29', '2024-02-29 23:59:58.125', true),
        ('=1+1', 999999999999999, NULL, '1899-12-31', NULL, false)""")
    [file] = visible_files(tmp_path / "out")
    sheet = openpyxl.load_workbook(file).active
    day = datetime.datetime.fromisoformat
    assert list(sheet.values) == [
        ("code", "big", "In €", "day", "moment", "flag"),
        ("00123", "1234567890123456789", -2.5, day("2024-02-29"), day("2024-02-29 23:59:58.125"), True),
        ("=1+1", 999999999999999, None, "1899-12-31", None, False),
    ]
    assert (sheet["A3"].data_type, sheet["C2"].number_format) == ("s", "0.00")
    assert hive.rows(f"SELECT code, big, day FROM {table}") == [
        "00123|1234567890123456789|2024-02-29",
        "=1+1|999999999999999|1899-12-31",
    ]


def test_a_sheet_ends_at_excels_last_row(tmp_path):
    source = place(tmp_path / "in", {"a.csv": "n\n" + "1\n" * 1_048_576})
    assert "1,048,576" in decant("convert", source, tmp_path / "out/a.xlsx", "--columns", "n INT", status=1)[1]
    assert list((tmp_path / "out").iterdir()) == []


def test_the_name_decides_and_the_header_keeps_its_texts(tmp_path):
    source = place(tmp_path / "in", {"a.csv": "Order ID;Größe\n007;a\n", "b.csv": "Größe;Order ID\nb;8\n"})
    for name in ("a.tsv", "a.CSV.GZ", "a.csv.bz2", "a.zst", "a.xlsx.zip"):
        decant("convert", source, tmp_path / name)
        assert decant("cat", "--json", tmp_path / name)[0] == '["007","a"]\n["8","b"]\n'
    assert (tmp_path / "a.tsv").read_text() == "Order ID\tGröße\n007\ta\n8\tb\n"
    assert zipfile.ZipFile(tmp_path / "a.xlsx.zip").namelist() == ["a.xlsx"]
    for other in ("Order ID;Größe;More\n9;c;d\n", "Sku;Price\nx;3\n"):
        place(tmp_path / "mixed", {"a.csv": (source / "a.csv").read_text(), "b.csv": other})
        assert "b.csv" in decant("convert", tmp_path / "mixed", tmp_path / "b.csv", status=1)[1]
    assert "writes no .7z" in decant("convert", source, tmp_path / "a.7z", status=2)[1]
    assert "means" in decant("convert", source, tmp_path / "b.csv", "-w", "decant.compression=zip", status=2)[1]
    assert "among the files" in decant("convert", source, source / "a.csv", "--force", status=2)[1]
    assert "is a folder" in decant("convert", source, tmp_path, "--force", status=2)[1]


@pytest.mark.parametrize("on_hadoop", [False, True])
def test_a_convert_that_fails_or_is_killed_leaves_the_target_as_it_was(tmp_path, on_hadoop):
    java = hadoop_jar() if on_hadoop else (JAVA, "-jar", JAR)
    source = place(tmp_path / "in", {"a.csv": "1,abc\n" * 5_000_000, "b.csv": "x,abc\n"})
    outbox = place(tmp_path / "out", {"old.csv": "old"})
    columns = ("--columns", "id INT, v STRING")
    assert "b.csv" in decant("convert", source, outbox / "old.csv", "--force", *columns, java=java, status=1)[1]
    assert {file.name: file.read_text() for file in outbox.iterdir()} == {"old.csv": "old"}

    with subprocess.Popen([*java, "convert", source / "a.csv", outbox / "new.csv.bz2", *columns]) as process:
        while process.poll() is None and not list(outbox.glob(".decant-*")):
            time.sleep(0.01)
        process.kill()
    assert process.returncode == -9 and visible_files(outbox) == [outbox / "old.csv"]
