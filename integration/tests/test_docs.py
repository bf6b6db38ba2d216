"""Runs the SQL and the commands in the docs."""

import gzip
import os
import re
import subprocess
import zipfile

from harness import JAR, JAVA, ROOT, classpath, place, visible_files, zipped
from samples import workbook


def sql_blocks(page, root):
    text = re.sub(r"'/(landing|exports)/", rf"'file://{root}/\1/", (ROOT / page).read_text())
    return re.findall(r"```sql\n(.*?)```", re.sub(r"ADD JAR \S+;", "ADD JAR ${hivevar:jar};", text), re.DOTALL)


def sql_of(page, root):
    return "".join(sql_blocks(page, root))


def in_new_database(hive):
    hive(f"CREATE DATABASE docs{hive.id}; USE docs{hive.id}")
    return hive


def test_the_readme_and_the_reading_page(hive, tmp_path):
    orders = zipped({"a.csv": "ID;City;Price\r\n1;Köln;2.50\r\n".encode("utf-16")})
    place(tmp_path / "landing", {"orders/a.zip": orders, "events/a.zip": zipped({"a.json": '{"id": 1, "kind": "x"}'})})
    place(tmp_path / "landing", {"ledger/a.dat": bytes.fromhex("C1 01 23 4D 00 32")})
    in_new_database(hive)(sql_of("README.md", tmp_path) + sql_of("docs/reading.md", tmp_path))
    assert hive.rows("SELECT * FROM ledger") == ["A|-12.34|50"]
    assert hive.rows("SELECT * FROM orders") == ["1|Köln|2.5000"]
    assert hive.rows("SELECT * FROM events") == ["1|x"]


def test_the_reports_page(hive, tmp_path):
    page = (ROOT / "docs/reports.md").read_text()
    files, rows = (dict(re.findall(rf"```{kind} (\S+)\n(.*?)```", page, re.DOTALL)) for kind in ("text", "rows"))
    beside = [
        ["Homes", None, None, "Flats"],
        ["Town", "Count", None, "Town", "Count"],
        ["Aalen", 120, None, "Bonn", 45],
    ]
    place(tmp_path / "landing", files | {"flats/a.xlsx": workbook(beside)})
    in_new_database(hive)(sql_of("docs/reports.md", tmp_path))
    assert len(rows) == 5
    assert {table: hive.rows(f"SELECT * FROM {table}") for table in rows} == {
        table: text.splitlines() for table, text in rows.items()
    }


def test_the_page_on_the_one_statement(hive, tmp_path):
    page = (ROOT / "docs/finding.md").read_text()
    files, rows, questions = (
        dict(re.findall(rf"```{kind} (\S+)\n(.*?)```", page, re.DOTALL)) for kind in ("text", "rows", "question")
    )
    landing = place(tmp_path / "landing", files)
    in_new_database(hive)
    for table, question in questions.items():
        error = hive.error(f"CREATE EXTERNAL TABLE t STORED BY 'io.decant.hive.Decant' LOCATION '{landing / table}'")
        assert " ".join(question.split()) in error.replace(f"file:{tmp_path}", "")
    hive(sql_of("docs/finding.md", tmp_path))
    assert len(rows) == 5 and len(questions) == 2
    assert {table: hive.rows(f"SELECT * FROM {table}") for table in rows} == {
        table: text.splitlines() for table, text in rows.items()
    }


def test_the_smoke_test_for_hdinsight(installed, tmp_path):
    hive, (*statements, drop, _) = in_new_database(installed), sql_of("docs/hdinsight.md", tmp_path).split(";")
    assert hive(";".join(statements)) == [("3", "Rome, Italy", "2")]
    assert hive(f"{drop}; SHOW TABLES") == []


def test_recipes_for_reading(installed, tmp_path):
    hive = in_new_database(installed)
    files = {
        "ssis/a.csv": '"ID","City","Ordered"\r\n"1","Köln","2024-03-05 01:02:03.450000000"\r\n"2","",\r\n'.encode(
            "cp1252"
        ),
        "bcp/a.bcp": "1\tKöln\nSüd\t1\r\n2\t\0\t\r\n".encode("utf-16"),
        "sqlcmd/a.txt": "id|city\r\n--|----\r\n1|Köln\r\n2|NULL\r\n\r\n(2 rows affected)\r\n".encode("utf-16"),
        "excel/a.csv": "Umsätze;;\r\n;;\r\nDatum;Kunde;Betrag\r\n05.03.2024;Müller;1.234,50\r\n;;\r\n".encode("cp1252"),
        "sqoop/part-m-00000": '1,"a, \\"b\\"\nc"\n2,null\n',
        "sqoop/_SUCCESS": "",
        "adf/a.csv": 'id,path\r\n1,"C:\\\\in \\"x\\""\r\n2,\r\n',
        "postgres/a.txt": "1\ta\\tb\\nc\tt\n2\t\\N\tf\n",
        "mysql/a.txt": "1\ta\\\tb\t2024-03-05\n2\t\\N\t0000-00-00\n",
        "iis/u_ex240305.log": "#Version: 1.0\r\n#Fields: date time cs-uri sc-status\r\n2024-03-05 01:02:03 /a -\r\n",
        "apache/access.log": '::1 - - [05/Mar/2024:01:02:03 +0100] "GET /a HTTP/1.1" 200 -\n',
        "bank/a.csv": 'Date,Payee,Amount\n03/05/2024,Ann,"($1,200.50)"\n03/06/2024,Bob,N/A\n',
        "extract/a.dat": "000001Köln      001234N000002Rome      000010{".encode("cp037"),
        "budget/a.xlsx": workbook([["Budget"], [], ["Team", "Amount"], ["Ops", 1234.5]]),
        "suspect/a.csv": "1,Rome\nx,Oslo\n",
        "old_text/day=1/a": "1\ta\nx\tb\n",
        "old_text/day=2/a.gz": gzip.compress(b"2\n"),
        "old_csv/day=1/a": 'name;price\n"a;b";1.5\n',
    }
    landing, by_day = place(tmp_path / "landing", files), "PARTITIONED BY (day INT) ROW FORMAT"
    hive(
        f"CREATE EXTERNAL TABLE old_text (id INT, v STRING) {by_day} DELIMITED FIELDS TERMINATED BY '\\t' "
        f"LOCATION 'file://{landing}/old_text'; MSCK REPAIR TABLE old_text;"
        f"CREATE EXTERNAL TABLE old_csv (name STRING, price STRING) {by_day} "
        "SERDE 'org.apache.hadoop.hive.serde2.OpenCSVSerde' "
        f"WITH SERDEPROPERTIES ('separatorChar'=';') LOCATION 'file://{landing}/old_csv' "
        "TBLPROPERTIES ('skip.header.line.count'='1'); MSCK REPAIR TABLE old_csv"
    )
    before = hive.rows("SELECT * FROM old_text")
    [(raw, error)] = hive(sql_of("docs/recipes.md", tmp_path))
    assert raw == "x,Oslo" and "line 2, column id" in error
    place(landing, {"old_text/day=2/b.zip": zipped({"b": "3\tzipped\n"}), "old_csv/day=1/b": 'name;price\n"c\nd";2\n'})
    expected = {
        "from_ssis": ["1|Köln|2024-03-05 01:02:03.45", "2||~"],
        "from_bcp": ["1|Köln\nSüd|true", "2||~"],
        "from_sqlcmd": ["1|Köln", "2|~"],
        "from_excel": ["Müller|1234.50|2024-03-05"],
        "from_sqoop": ['1|a, "b"\nc', "2|~"],
        "from_adf": ['1|C:\\in "x"', "2|~"],
        "from_postgres": ["1|a\tb\nc|true", "2|~|false"],
        "from_mysql": ["1|a\tb|2024-03-05", "2|~|~"],
        "from_iis": ["2024-03-05|01:02:03|/a|~"],
        "from_apache": ["::1|-|-|[05/Mar/2024:01:02:03|+0100]|GET /a HTTP/1.1|200|~"],
        "from_bank": ["2024-03-05|Ann|-1200.50", "2024-03-06|Bob|~"],
        "from_mainframe": ["1|Köln|-123.45", "2|Rome|1.00"],
        "from_workbook": ["1234.50|Ops"],
        "old_text": sorted([*before, "3|zipped|2"]),
        "old_csv": ["a;b|1.50|1", "c\nd|2.00|1"],
    }
    for conversion in ("more", "none"):
        hive(f"SET hive.fetch.task.conversion={conversion}")
        assert {table: hive.rows(f"SELECT * FROM {table}") for table in expected} == expected


def test_recipes_for_writing(installed, tmp_path):
    hive = in_new_database(installed)
    hive("CREATE TABLE orders (id INT, city STRING, price DECIMAL(12,2)) STORED AS ORC")
    hive("INSERT INTO orders VALUES (1, '=Köln|Süd', -2.5), (2, '', NULL)")
    hive(sql_of("docs/writing.md", tmp_path))
    files = {file.parent.name: file for file in visible_files(tmp_path / "exports")}
    assert {name: file.name.removeprefix("000000_0") for name, file in files.items()} == {
        "folder": ".zip",
        "pay": ".csv",
        "excel": ".csv",
        "ssis": ".csv",
        "bcp": ".tsv",
        "polybase": ".txt.gz",
    }
    with zipfile.ZipFile(files["folder"]) as archive:
        assert archive.read(*archive.namelist()).decode() == 'id,city\n1,=Köln|Süd\n2,""\n'
    assert files["excel"].read_bytes().decode() == '\ufeffid,city,Price in EUR\r\n1,\'=Köln|Süd,-2.50\r\n2,"",\r\n'
    assert (
        files["ssis"].read_bytes().decode("utf-16le") == '\ufeff"id","city","price"\r\n1,"=Köln|Süd",-2.50\r\n2,"",\r\n'
    )
    assert files["bcp"].read_bytes().decode("utf-16le") == "\ufeff1\t=Köln|Süd\t-2.50\r\n2\t\0\t\r\n"
    assert gzip.decompress(files["polybase"].read_bytes()).decode() == '1|"=Köln|Süd"|-2.50\n2|""|\n'


def test_the_commands(tmp_path):
    """`hadoop jar` starts what its own script would. The script action and `make` have tests of their own."""
    launcher = f'#!/bin/sh\nshift\nexec java -cp {classpath("hadoop")} org.apache.hadoop.util.RunJar "$@"'
    place(tmp_path, {"bin/hadoop": launcher, "delivery/a.zip": zipped({"a.csv": "id,city\n1,Rome\n"})})
    (tmp_path / "bin/hadoop").chmod(0o755)
    (tmp_path / JAR.name).symlink_to(JAR)
    pages = "".join((ROOT / page).read_text() for page in ("README.md", "docs/command-line.md"))
    commands = [line for line in re.findall(r"^(?:java|hadoop) .*", pages, re.MULTILINE) if "VERB" not in line]
    commands += [
        f"java -jar {JAR.name} {verb.replace('...', 'PATH').replace('PATH', 'delivery')}"
        for verb in re.findall(r"`((?:cat|check|inspect) .*?(?:PATH|\.\.\.))`", pages)
    ]
    assert len(commands) > 8
    env = os.environ | {"PATH": f"{tmp_path}/bin:{JAVA.parent}:{os.environ['PATH']}"}
    for command in commands:
        subprocess.run(command.replace("/landing/orders", "delivery"), shell=True, cwd=tmp_path, env=env, check=True)
    assert "CREATE EXTERNAL TABLE `orders`" in (tmp_path / "orders.sql").read_text()


def test_the_troubleshooting_page_quotes_real_messages():
    files = [
        *ROOT.glob("rust/core/src/**/*.rs"),
        *ROOT.glob("rust/jni/src/*.rs"),
        *ROOT.glob("java/src/main/**/*.java"),
    ]
    source = "".join(
        file.read_text().split("#[cfg(test)]\nmod tests {")[0] for file in files if "tests" not in file.parts
    )
    source = re.sub(r"^\s*(//|/\*|\*).*", "", source, flags=re.MULTILINE)
    source = re.sub(r'"\s+\+ "|\\\n\s+', "", source)
    firsts = re.findall(r"^\| (`.*?) \|", (ROOT / "docs/troubleshooting.md").read_text(), re.MULTILINE)
    quotes = [quote for cell in firsts for quote in re.findall("`(.*?)`", cell) if quote != "\ufffd"]
    assert len(quotes) > 40 and [quote for quote in quotes if quote not in source] == []


def test_links_lead_somewhere():
    for page in [ROOT / "README.md", *(ROOT / "docs").glob("*.md")]:
        for target, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text()):
            text = (page.parent / (target or page.name)).read_text()
            titles = [re.sub(r"[^\w -]", "", title).lower() for title in re.findall("^#+ (.*)", text, re.MULTILINE)]
            assert not anchor or anchor in [title.replace(" ", "-") for title in titles], (page.name, target, anchor)
