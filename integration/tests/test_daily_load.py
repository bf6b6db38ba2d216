"""Runs the daily script of docs/feeds.md, and `inspect --against`."""

import os
import re

from harness import ROOT, decant, place, zipped
from test_docs import in_new_database, sql_blocks

PAGE = (ROOT / "docs/feeds.md").read_text()


def delivery(*rows, header="Id,Customer,Amount", trailer=None):
    total = sum(float(row.split(",")[2]) for row in rows)
    return "\r\n".join([header, *rows, trailer or f"END,{len(rows)},{total:.2f}", ""])


def save_statement(hive, table, file):
    file.write_text("\n".join(row[0] for row in hive(f"SHOW CREATE TABLE {table}")))
    return file


def test_ten_days_of_a_feed_with_a_script_that_is_stopped(hive, tmp_path):
    landing = tmp_path / "landing/sales"
    incoming, targets, daily, set_aside, follow, follow_too, suspects = sql_blocks("docs/feeds.md", tmp_path)
    first = re.search(r"```text sales_01.csv\n(.*?)```", PAGE, re.DOTALL)[1]
    place(landing, {"sales_01.csv": first})
    in_new_database(hive)(incoming + targets)
    _, *settings = [statement for statement in daily.split(";") if statement.strip()]
    settings, steps = settings[:2], settings[2:]
    assert len(steps) == 5
    hive(";".join(settings))

    def day(files, stop_after=None):
        place(landing, files)
        hive(";".join(steps[:stop_after]))

    def loaded():
        return " ".join(hive.rows("SELECT concat(id, ':', format_number(amount, 2)) FROM sales"))

    def aside():
        return {file.rsplit("/", 1)[1]: why for file, why in hive(set_aside)}

    third = zipped({"a.csv": delivery("3,Cy,1.00")})
    day({}, stop_after=2)
    day(
        {
            "b.zip": third[:-30],
            "note.pdf": b"%PDF-1.7\n%\xe2\xe3\n",
            "c.csv": delivery("4,Di,2.00", trailer="END,1,2.01"),
        }
    )
    assert loaded() == "1:10.00 2:5.50"
    whys = aside()
    assert whys.keys() == {"b.zip", "note.pdf", "c.csv"}
    assert "cut short" in whys["b.zip"] and "PDF" in whys["note.pdf"] and "sum of amount" in whys["c.csv"]

    # A file that is done is not opened, or this would be set aside.
    times = (landing / "sales_01.csv").stat()
    place(landing, {"sales_01.csv": "spoilt"})
    os.utime(landing / "sales_01.csv", ns=(times.st_atime_ns, times.st_mtime_ns))
    day({"b.zip": third}, stop_after=4)
    day({"a copy.zip": third}, stop_after=3)
    day({"sales_02.csv": delivery("5,Ed,3.00,web", header="Id,Client,Amount,Channel")}, stop_after=1)
    day({"c.csv": delivery("4,Di,2.00")})
    assert loaded() == "1:10.00 2:5.50 3:1.00 4:2.00"
    whys = aside()
    assert whys.keys() == {"a copy.zip", "note.pdf", "sales_02.csv"} and whys["a copy.zip"].endswith("/b.zip")

    place(landing, {"sales_01.csv": first})
    (landing / "note.pdf").unlink()
    against = ("inspect", "--against", save_statement(hive, "sales_in", tmp_path / "sales_in.sql"), landing)
    asked = decant(*against, status=1)[1]
    assert re.search(r"```question\nQuestion: \.\.\.(.*?)```", PAGE, re.DOTALL)[1] in asked
    assert decant(*against, "-p", "decant.column.customer.aliases=Client")[0] == follow
    hive(follow + follow_too)
    save_statement(hive, "sales_in", tmp_path / "sales_in.sql")
    assert decant(*against)[0] == ""

    day({"b.zip": zipped({"a.csv": delivery("3,Cy,7.00", "6,Flo,1.00")})}, stop_after=3)
    day({"c.csv": delivery("4,Di,9.00")[:-5], "sales_03.csv": delivery("7,Gil,1.00", "eight,Hal,1.00")})
    expected = "1:10.00 2:5.50 3:7.00 4:2.00 5:3.00 6:1.00"
    assert loaded() == expected
    assert hive.rows("SELECT customer, channel FROM sales WHERE id IN (4, 5)") == ["Di|~", "Ed|web"]
    assert [row[:2] for row in hive(suspects)] == [("3", "eight,Hal,1.00")]

    day({})
    assert loaded() == expected and aside().keys() == {"a copy.zip", "c.csv", "note.pdf", "sales_03.csv"}

    # Without its list, the script only has more to do.
    for file in (tmp_path / "landing/sales_done").iterdir():
        file.unlink()
    day({})
    assert loaded() == expected


def test_each_path_rejects_alike_and_passes_over_what_is_done(any_path, tmp_path):
    rows = "".join(f"{id},a\n" for id in range(20_000))
    landing = place(tmp_path / "in", {"good.csv": rows, "bad.csv": rows + "x,v\n", "done.csv": "x,v\n"})
    os.utime(landing / "done.csv", (1, 1.5))
    place(tmp_path / "done", {"a.csv": f"file,modified\nfile:{landing}/done.csv,1970-01-01 00:00:01.5\n"})
    properties = {"decant.on.error": "reject", "decant.files.done": f"file://{tmp_path}/done"}
    table = any_path.table(
        landing, "id INT, v STRING, decant_error STRING, decant_extra MAP<STRING,STRING>", properties
    )
    any_path("SET mapreduce.input.fileinputformat.split.maxsize=5000")
    found = any_path(f"SELECT id, decant_error FROM {table}")
    errors = [error for id, error in found if id is None]
    assert len(found) == 20_001 and len(errors) == 1 and "bad.csv" in errors[0]


def test_hive_takes_the_statements_for_a_feed_that_has_drifted_in_every_way(hive, tmp_path):
    first = "Id,Name,Amount,Day\n1,Zoë,1.50,13.01.2024\n"
    landing = place(tmp_path / "feed", {"month=01/a.csv": first})
    table = f"drifted{hive.id}"
    hive(decant("inspect", "--ddl", "--table", table, "-p", "decant.column.id.type=INT", landing)[0])
    later = {
        "month=02/a.csv": "Id,Name,Amount,Day,Sent On\n30000000000,Bob,2.123456,2024/02/13 10:30,14.02.2024\n",
        "month=03/a.csv": "Id,Amount,Day\n3,3,Mar 13 2024\n",
        "month=04%3A1/a.csv": "ID,Full name,AMOUNT,Day\n4,Zoë,4,13.04.2024\n".encode("cp1252"),
    }
    place(landing, later)
    hive(f"ALTER TABLE {table} ADD PARTITION (month='01') PARTITION (month='02') PARTITION (month='03')")
    against = ["inspect", "--against", save_statement(hive, table, tmp_path / "t.sql"), landing]
    for answer in ("serialization.encoding=windows-1252", "decant.column.name.aliases=Full name"):
        assert f"-p {answer}" in decant(*against, status=1)[1].replace("'", "")
        against += ["-p", answer]
    hive(decant(*against)[0])
    for mode in ("more", "none"):
        hive(f"SET hive.fetch.task.conversion={mode}")
        assert hive.rows(f"SELECT id, name, double(amount), string(day), string(sent_on), month FROM {table}") == [
            "1|Zoë|1.5|2024-01-13 00:00:00|~|01",
            "30000000000|Bob|2.123456|2024-02-13 10:30:00|2024-02-14|02",
            "3|~|3.0|2024-03-13 00:00:00|~|03",
            "4|Zoë|4.0|2024-04-13 00:00:00|~|04:1",
        ]
