"""cat, check and inspect, and inspect's statements in a real Hive."""

import gzip
import hashlib
import json
import os
import pty
import re
import subprocess

import pytest
import xlsxwriter
from harness import JAR, JAVA, decant, packed, place, zipped
from samples import workbook

COLUMNS = ("--columns", "id INT, v STRING")


def created(hive, folder, *options):
    """The tables of inspect's statements, by name."""
    database = f"inspected{hive.id}"
    hive(f"DROP DATABASE IF EXISTS {database} CASCADE; CREATE DATABASE {database}; USE {database}")
    ddl, notes = decant("inspect", "--ddl", *options, folder)
    hive(ddl)
    tables = {
        name: ", ".join(f"{row[0]} {row[1]}" for row in hive(f"DESCRIBE `{name}`")) for (name,) in hive("SHOW TABLES")
    }
    return tables, notes


def test_cat_prints_an_aligned_table_of_harmless_text(tmp_path):
    place(tmp_path, {"a.csv": 'id,v\n1,上海\n200,"\x1b[2J\n"\n\\N,x\n'})
    assert decant("cat", *COLUMNS, tmp_path)[0].splitlines() == [
        "  id  v",
        "----  -----------",
        "   1  上海",
        " 200  \\u001B[2J\\n",
        "NULL  x",
    ]
    assert decant("cat", "--json", tmp_path)[0].splitlines() == [
        '["1","上海"]',
        '["200","\\u001b[2J\\n"]',
        '[null,"x"]',
    ]


def test_exit_statuses(tmp_path):
    place(tmp_path, {"a.csv": "x,a\n"})
    assert "line 1" in decant("cat", *COLUMNS, tmp_path, status=1)[1]
    assert "decant.trim" in decant("cat", "-p", "decant.trimm=1", tmp_path, status=2)[1]
    assert "Hive types" in decant("check", "--columns", "id", tmp_path, status=2)[1]
    assert "does not exist" in decant("inspect", tmp_path / "none", status=2)[1]
    assert "inspect" in decant("inspcet", status=2)[1]
    assert all("decant.on.error" in decant(verb, "--help")[0] for verb in ("cat", "check", "inspect"))


@pytest.mark.parametrize("verb", ["cat", "cat --raw", "check", "inspect"])
def test_a_closed_pipe_ends_quietly(tmp_path, verb):
    place(tmp_path, {"a.csv": "1,a\n" * 100_000})
    reader, writer = os.pipe()
    os.close(reader)
    done = subprocess.run([JAVA, "-jar", JAR, *verb.split(), tmp_path], stdout=writer, stderr=subprocess.PIPE)
    os.close(writer)
    assert (done.returncode, done.stderr) == (0, b"")


def test_long_work_shows_a_bar_on_a_terminal(tmp_path):
    place(tmp_path, {"a.csv": "".join(f"{id},a\n" for id in range(1_000_000))})
    screen, terminal = pty.openpty()
    command = [JAVA, "-jar", JAR, "cat", "--raw", tmp_path]
    with subprocess.Popen(
        command, stdout=subprocess.PIPE, stderr=terminal, env=os.environ | {"TERM": "xterm"}
    ) as process:
        process.stdout.read(1)
        # The full pipe holds the work up for as long as we like.
        with pytest.raises(subprocess.TimeoutExpired):
            process.wait(timeout=1)
        process.stdout.read()
    os.close(terminal)
    assert b" left" in os.read(screen, 4096)
    os.close(screen)


def test_check_gives_a_receipt_and_goes_on_past_damage(tmp_path):
    good, bad = b"id,v\n1,a\n\n2,b\n", b"id,v\n" + b"x,a\n" * 7 + b"3,c\n"
    place(
        tmp_path,
        {"1.gz": gzip.compress(good)[:-4], "2.zip": zipped({"bad.csv": bad, "open.csv": '1,"a', "good.csv": good})},
    )
    receipt = json.loads(decant("check", "--json", *COLUMNS, tmp_path, status=1)[0])
    found = [(member["member"], member["status"], member["rows"], member["bad_rows"]) for member in receipt["members"]]
    assert found == [
        (None, "failed", 0, 0),
        ("bad.csv", "bad rows", 1, 7),
        ("open.csv", "failed", 0, 0),
        ("good.csv", "ok", 2, 0),
    ]
    assert (receipt["members"][3]["bytes"], receipt["members"][3]["sha256"]) == (
        len(good),
        hashlib.sha256(good).hexdigest(),
    )
    text = decant("check", *COLUMNS, tmp_path, status=1)[0]
    assert all(
        part in text for part in ("1.gz: the gzip data is damaged", "bad.csv, line 6, column id", "... and 2 more")
    )
    place(tmp_path / "fine", {"a.7z": packed("7z a -psesame out.7z a.csv", {"a.csv": good})})
    assert json.loads(decant("check", "--json", tmp_path / "fine", env={"DECANT_PASSWORD": "sesame"})[0])["rows"] == 2


def test_inspect_never_proposes_a_type_that_loses_data(hive, tmp_path):
    text = (
        "zip,card,phone,n,price,ratio,day,at,zoned,flag,code,nothing\n"
        "00123,12345678901234567890,+4420,7,1.50,1e-7,2024-03-05,2024-03-05 01:02:03,"
        "2024-03-05T01:00+02:00,true,12E3,\n"
        "10001,1,+1555,NULL,-12.125,2.5,5 Mar 2024,2024-03-05,2024-03-05T01:00+02:00,FALSE,7,\n"
    )
    tables, _ = created(hive, place(tmp_path, {"Sales 2024.csv": text}))
    assert tables == {
        "sales_2024": "zip string, card string, phone string, n int, price decimal(18,5), ratio double, day date, "
        "at timestamp, zoned string, flag boolean, code string, nothing string"
    }
    assert hive.rows("SELECT zip, n, price FROM sales_2024") == ["00123|7|1.50000", "10001|~|-12.12500"]


def test_inspect_follows_a_messy_delivery(hive, tmp_path):
    files = {
        "a.csv": "Umsätze März;;\r\n\r\nKunde;Größe;Datum\r\nMüller;1.234,5;31.03.2024\r\n".encode("cp1252"),
        "b.zip": zipped({"b.csv": "datum\tKUNDE\tGröße\r\n01.04.2024\tŁoś\t-0,25\r\n".encode("utf-16")}),
    }
    question = decant("inspect", "--ddl", place(tmp_path, files), status=1)[1]
    assert "If it says 'Umsätze März;;': -p serialization.encoding=windows-1252" in question
    tables, _ = created(hive, tmp_path, "--table", "sales", "-p", "serialization.encoding=windows-1252")
    assert tables == {"sales": "kunde string, grosse decimal(18,4), datum date"}
    assert hive.rows("SELECT * FROM sales") == ["Müller|1234.5000|2024-03-31", "Łoś|-0.2500|2024-04-01"]


def test_inspect_asks_what_the_values_cannot_tell(hive, tmp_path):
    place(tmp_path, {"t.csv": 'day,amount\n03/04/2024,"1,234"\n'})
    tables, notes = created(hive, tmp_path)
    assert tables == {"t": "day string, amount string"}
    assert all(
        part in notes
        for part in (
            "If it is 3 April 2024: -p decant.date.format=dd/MM/yyyy",
            "If it is 4 March 2024",
            "If '1,234' is 1234: -p decant.decimal.mark=. -p decant.group.mark=','",
            "If '1,234' is 1.234",
        )
    )
    tables, notes = created(hive, tmp_path, "-p", "decant.date.format=MM/dd/yyyy", "-p", "decant.group.mark=,")
    assert (tables, notes, hive.rows("SELECT * FROM t")) == ({"t": "day date, amount int"}, "", ["2024-03-04|1234"])


@pytest.mark.parametrize("extra", [[], ["select", "", "  "]])
def test_any_header_gives_harmless_ddl(hive, tmp_path, extra):
    names = [
        "select",
        "a`b",
        "x'); DROP TABLE t; --",
        "${env:HOME}",
        "名前",
        "😀",
        "2024",
        "decant_file",
        'say "x"\nnow',
        "a\\b\\",
        "Имя",
        *extra,
    ]
    header = ",".join('"' + name.replace('"', '""') + '"' for name in names)
    folder = place(
        tmp_path / "it's; a ${folder}".replace("{", "").replace("}", ""),
        {"t.csv": f"{header}\n{','.join(map(str, range(len(names))))}\n"},
    )
    tables, _ = created(hive, folder, "-p", "skip.header.line.count=1")
    assert tables["t"].startswith(
        "select int, a_b int, x_drop_table_t int, env_home int, c5 int, c6 int, c_2024 int, c_decant_file int"
    )
    assert hive("SELECT * FROM t") == [tuple(map(str, range(len(names))))]


def test_an_archive_of_different_tables_gets_a_statement_for_each(hive, tmp_path):
    members = {
        "stops.txt": "stop_id,lat\n1,1.5\n",
        "a,b/trips [1].txt": "trip_id,stop_id,name\n7,1,x\n",
        "map.pdf": "%PDF-1.4",
    }
    members |= {f"times_{day}.txt": f"trip_id,at\n{day},2024-03-0{day}\n" for day in range(1, 6)}
    tables, notes = created(hive, place(tmp_path, {"feed.zip": zipped(members)}))
    assert tables == {
        "stops": "stop_id int, lat decimal(18,3)",
        "trips_1": "trip_id int, stop_id int, name string",
        "times_1": "trip_id int, at date",
    }
    assert "map.pdf" in notes
    assert [len(hive(f"SELECT * FROM {name}")) for name in sorted(tables)] == [1, 5, 1]


@pytest.mark.parametrize(
    "data",
    [
        "1+|a\r\nb&|\r\n2+|c&|\r\n".encode("utf-16"),
        "1\ta b\r\n2\tc\r\n".encode("utf-16le"),
        'id||v\n1||"a" b\n2||c\n',
        'id,v\n1,"a \\"b\\""\n2,c\n',
        "id, v\n1, a\n2, c\nTotal rows: 2\n",
        "id  ,v   \r\n----,----\r\n   1,a   \r\n   2,c   \r\n\r\n(2 rows affected)\r\n",
        "sep=;\nid;v;;\n1;a,b;;\n2;c;;\n;;;\n",
    ],
)
def test_inspect_finds_the_dialect(hive, tmp_path, data):
    tables, notes = created(hive, place(tmp_path, {"t": data}))
    assert tables["t"] in ("id int, v string", "c1 int, c2 string") and "would fail" not in notes
    rows = hive("SELECT * FROM t")
    assert rows[0][0] == "1" and rows[0][1].strip('"').startswith("a") and rows[1:] == [("2", "c")]


def test_inspect_joins_a_header_that_only_lacks_columns(hive, tmp_path):
    files = {"a.csv": "id,city,at\n1,Rome,2024-03-05T01:00:00Z\n", "b.csv": "city,id\nOslo,2\n"}
    tables, _ = created(hive, place(tmp_path, files), "--table", "t")
    assert tables == {"t": "id int, city string, at timestamp"}
    assert hive.rows("SELECT * FROM t") == ["1|Rome|2024-03-05 01:00:00.0", "2|Oslo|~"]


def test_inspect_takes_no_proof_from_another_exporter(tmp_path):
    place(tmp_path, {"a.csv": "id;day\n1;31/03/2024\n", "b.csv": "id,day\n2,03/04/2024\n"})
    assert re.search(r"`day` +STRING", decant("inspect", "--ddl", tmp_path)[0])


@pytest.mark.parametrize(
    ("text", "rows"),
    [
        ("Orders of March\n\n1,a,2\n2,b,3\n3,c,4\n", ["1|a|2", "2|b|3", "3|c|4"]),
        ("id,v,n\n1,a,2\n2,b\n3,c,4\n4,d,5\n", ["1|a|2", "2|b|~", "3|c|4", "4|d|5"]),
        ("id v n\n1 a 2\n2 b 3\n", ["1|a|2", "2|b|3"]),
        ("1, a, 2\n2, b, 3\n", ["1|a|2", "2|b|3"]),
        ("id,v\n1,'a,b'\n2,'c'\n", ["1|a,b", "2|c"]),
        ("#Version: 1.0\n#Fields: id uri\n1 /a\n#Date: now\n2 /b\n", ["1|/a", "2|/b"]),
        ("id;n\n1;+50,00\n2;-1,50\n", ["1|50.0000", "2|-1.5000"]),
        ('id,n\n1,"$1,200.50"\n2,($3.00)\n3,n/a\n', ["1|1200.5000", "2|-3.0000", "3|~"]),
        ("id,v\n1,a\n2,b\nTRAILER 2 rows\n", ["1|a", "2|b"]),
        ("id,v\n1,a\n2,b\n3,c\n\nSource: a survey\nFigures are rounded\n", ["1|a", "2|b", "3|c"]),
        ("id,v\n1,a\n2,b,c\n3,d\n", ["1|a|~", "2|b|c", "3|d|~"]),
        ('id,v\n1,"a"\n2,"a 5" nail"\n3,"c,d"\n', ["1|a", '2|a 5" nail', "3|c,d"]),
        ('id,v\n1, "a"\n2,"b" \n', ["1|a", "2|b"]),
        ('id,v\n1,"say \\"hi\\""\n2,"C:\\data\\new"\n', ['1|say "hi"', "2|C:\\data\\new"]),
        ("id   v    \n---- -----\n   1 Ann B\n   2 Bo   \n\n(2 rows affected)\n", ["1|Ann B", "2|Bo"]),
        (",,\n,id,v\n,1,1.2.10\n,2,2.1.11\n", ["1|1.2.10", "2|2.1.11"]),
        ("Instrument,XR-200\nSerial,12345\n\nTime,Value\n" + "1,2\n" * 9, ["1|2"] * 9),
        ("id#v#n\n1#a#2\n", ["1|a|2"]),
        ("Setting\n" * 25 + "id,v\n" + "1,a\n" * 40, ["1|a"] * 40),
        (
            "".join(
                f"{id:>4}  {city:<12}{id * 7:>5}\n"
                for id, city in enumerate(["New York", "Rome", "Oslo", "St Ives"] * 3)
            ),
            sorted(f"{id}|{city}|{id * 7}" for id, city in enumerate(["New York", "Rome", "Oslo", "St Ives"] * 3)),
        ),
    ],
)
def test_inspect_writes_the_properties_that_read_a_file(hive, tmp_path, text, rows):
    created(hive, place(tmp_path, {"t": text}))
    assert hive.rows("SELECT * FROM t") == rows


@pytest.mark.parametrize(
    ("text", "question"),
    [
        ("id,v\n1,Rome, Italy\n2,Oslo\n3,Bern\n", "1,Rome, Italy"),
        ("city,n\nRome,1\nBern,2\nOslo", "line 4"),
        ("1,a\n2,b,3\n3,c,4\n4,d,5\n", "If it is a title"),
        ("# Exported 2024\nsku,n\n#100,5\nA200,6\nA300,7\n", "decant.comment"),
        ("#Fields: n a b\n1 x y\n#Fields: n b a\n2 y x\n", "fields change"),
        ("v,ref,n\na,1,10.00\nb,2,20.00\n,,30.00\n", "^,,"),
        ("id,v,n\n1,a,10\n2,b,20\n,Total,31\nSource: us,,\n", "^,Total,"),
    ],
)
def test_a_guess_that_could_lose_or_shift_values_needs_an_answer(hive, tmp_path, text, question):
    folder = place(tmp_path, {"t": text})
    assert question in decant("inspect", folder)[0]
    assert question in hive.error(f"CREATE EXTERNAL TABLE t STORED BY 'io.decant.hive.Decant' LOCATION '{folder}'")


@pytest.mark.parametrize("names", [["sales_Jan_2024.csv"], ["sales_north.csv", "sales_south.csv"]])
def test_inspect_picks_members_by_what_their_names_share(tmp_path, names):
    place(tmp_path, {"d.zip": zipped(dict.fromkeys(names, "id,v\n1,a\n") | {"notes.txt": "See the sales\n"})})
    assert re.search(r"'decant.members'='sales_[*_]+\.csv'", decant("inspect", "--ddl", tmp_path)[0])


def test_inspect_counts_no_empty_rows(tmp_path):
    assert "header.count" not in decant("inspect", "--ddl", place(tmp_path, {"a.csv": "\n,\n1,a\n2,b\n"}))[0]


def test_inspect_counts_no_rows_of_one_member_as_the_titles_of_another(tmp_path):
    place(tmp_path, {"a.csv": "Title,,\nSub,,\nv,a,b\nx,1,2\ny,3,4\n", "b.csv": "v,a,b\nz,5,6\nw,7,8\n"})
    assert "could be data" in decant("inspect", tmp_path, status=1)[0]


def test_a_sheet_has_stored_totals_and_errors_that_may_be_null(tmp_path):
    rows = [["id", "n"], [1, 1.1], [2, 2.2], ["Total", 1.1 + 2.2]]
    trailer = ("-p", "decant.trailer=^Total,(?<sum_n>.*)", "-p", "decant.require=scale", "-p", "decant.decimal.mark=,")
    folder = place(tmp_path / "sum", {"a.xlsx": workbook(rows)})
    assert len(decant("cat", "--json", "--columns", "id INT, n DECIMAL(9,2)", *trailer, folder)[0].splitlines()) == 2
    with xlsxwriter.Workbook(tmp_path / "b.xlsx") as book:
        sheet = book.add_worksheet(".NET")
        sheet.write(0, 0, 1)
        sheet.write_formula(0, 1, "=NA()", value="#N/A")
    command = ("cat", "--json", "--columns", "id INT, n INT", tmp_path / "b.xlsx")
    assert "decant.null.values" in decant(*command, status=1)[1]
    assert decant(*command, "-p", "decant.null.values=#N/A")[0] == '["1",null]\n'


@pytest.mark.parametrize(
    "layout",
    [
        "name,start,length,type\nid,1,2,INT\nv,3,3,STRING\n",
        "No;Field name;From;To;Data type\n1;id;1;2;int\n2;v;3;5;Char\n",
        "id,0,2,INT\nv,2,3,\n",
    ],
)
def test_inspect_takes_fields_from_a_layout(hive, tmp_path, layout):
    place(tmp_path, {"layout.csv": layout, "data/t": "01abc\n02de\n"})
    tables, _ = created(hive, tmp_path / "data", "--layout", tmp_path / "layout.csv")
    assert (tables, hive.rows("SELECT * FROM t")) == ({"t": "id int, v string"}, ["1|abc", "2|de"])


def test_inspect_knows_partitions_and_json_lines(hive, tmp_path):
    created(hive, place(tmp_path / "t", {"day=1/a.csv": "id,v\n1,a\n"}), "--table", "t")
    assert hive.rows("MSCK REPAIR TABLE t; SELECT * FROM t") == ["1|a|1"]
    created(hive, place(tmp_path / "j", {"a.gz": gzip.compress(b'{"id": 1, "v": "a"}\n')}), "--table", "j")
    assert hive.rows("SELECT id, v FROM j") == ["1|a"]
    nested = '{"id": 12345678901234567890, "at": {"Date": "x", "tags": [1, 2]}}\n'
    created(hive, place(tmp_path / "n", {"a": nested}), "--table", "n")
    assert hive.rows("SELECT id, `at`.`date`, `at`.tags[1] FROM n") == ["12345678901234567890|x|2"]


def test_check_takes_a_statement_and_notes_what_is_suspicious(hive, tmp_path):
    text = "id;n;more\n1;1,005;x"
    folder = place(tmp_path / "data", {"a.csv": text, "b.csv": text})
    table = hive.table(folder, "id INT, n DECIMAL(5,2)", {"decant.decimal.mark": ",", "field.delim": ";"})
    place(tmp_path, {"t.sql": "\n".join(line for (line,) in hive(f"SHOW CREATE TABLE {table}"))})
    receipt = json.loads(decant("check", "--json", "--ddl", tmp_path / "t.sql", folder)[0])
    assert receipt["rows"] == 2
    assert all(words in str(receipt["notes"]) for words in ("same bytes", "line end", "rounded", "more"))


def test_different_tables_in_loose_files_are_picked_by_name(hive, tmp_path):
    cities, prices = "id,city\n1,Rome\n", "price,sku,weight\n1.5,x,2\n"
    created(hive, place(tmp_path / "apart", {"a.csv": cities, "b.csv": prices}))
    assert (hive.rows("SELECT * FROM a"), hive.rows("SELECT sku FROM b")) == (["1|Rome"], ["x"])
    folder = place(tmp_path / "alike", {"x/a.csv": cities, "y/a.csv": prices})
    assert "folder" in decant("inspect", "--ddl", folder, status=1)[1]


def test_inspect_shows_the_last_rows_and_what_it_leaves_out(tmp_path):
    rows = "".join(f"{id},v{id}\n" for id in range(1, 21))
    folder = place(tmp_path / "data", {"a.csv": f"Our list\n\nid,v\n{rows}\nSource: us\n"})
    shown = decant("inspect", folder)[0]
    assert re.search(r"5  v5\n\.\.\.  \.\.\.\n 18  v18\n.*\n 20  v20\n", shown)
    assert "  'Our list'\n  'Source: us'\n" in shown
    place(tmp_path, {"t.sql": decant("inspect", "--ddl", folder)[0]})
    assert decant("cat", "--json", "--ddl", tmp_path / "t.sql", folder)[0].splitlines()[-1] == '["20","v20"]'


def test_a_broken_promise_leaves_the_count_of_rows_sane(tmp_path):
    place(tmp_path, {"a.csv": "1,1.25\n2,1.255\n"})
    out, _ = decant("check", "--columns", "id INT, v DECIMAL(5,2)", "-p", "decant.require=scale", tmp_path, status=1)
    assert "scale" in out and out.splitlines()[2].split()[:4] == ["failed", "15", "0", "0"]


def test_inspect_refuses_fixed_width_without_fields(tmp_path):
    place(tmp_path, {"a.txt": "1a\n"})
    _, error = decant("inspect", "-p", "decant.format=fixed", "-p", "decant.fields=", tmp_path, status=2)
    assert "decant.fields" in error and "internal" not in error
