"""Splits, vectors, and how storage is read."""

import bz2
import gzip
import re
from collections import defaultdict

import make_data
import pytest
from harness import PATHS, packed, place, tarred, zipped

SMALL_SPLITS = (
    "SET mapreduce.input.fileinputformat.split.maxsize=300000; SET mapreduce.input.fileinputformat.split.minsize=1;"
    "SET tez.grouping.min-size=1; SET tez.grouping.max-size=300000"
)


@pytest.fixture(scope="module")
def orders(tmp_path_factory):
    folder = tmp_path_factory.mktemp("orders")
    return folder, make_data.write(folder, 30_000, ["plain", "quoted", "utf16", "bz2"])


def trace_of(folder):
    """The calls on each stream, in order."""
    streams = defaultdict(list)
    for line in (folder / "_trace").read_text().splitlines():
        name, stream, *call = line.split()
        streams[name, stream].append(call)
    (folder / "_trace").unlink()
    return streams


@pytest.mark.parametrize("packaging", ["quoted", "utf16", "bz2"])
def test_small_splits_give_the_totals(hive, orders, packaging):
    root, totals = orders
    folder = root / packaging
    table = hive.table(f"probe://{folder}", make_data.COLUMNS, {"skip.header.line.count": "1"})
    every_row = f"SELECT order_id, shipped_at, length(note) FROM {table}"
    unsplit = hive(every_row)
    assert len(trace_of(folder)) == 1
    assert hive(f"{SMALL_SPLITS}; {every_row}") == unsplit
    assert len(trace_of(folder)) > 3
    hive("SET hive.tez.exec.print.summary=true")
    for engine in ("tez", "mr"):
        query = (
            f"SELECT count(*), sum(quantity), CAST(sum(price) * 100 AS BIGINT), sum(octet_length(note)) FROM {table}"
        )
        assert hive(f"{PATHS[engine]}; {query}") == [
            tuple(str(totals[key]) for key in ("rows", "quantity", "price", "note"))
        ]
        assert len(trace_of(folder)) > 3
    assert int(re.findall(r"TOTAL_LAUNCHED_TASKS: (\d+)", hive.server.log.read_text())[-1]) > 3


@pytest.mark.parametrize("charset", ["Big5", "GB18030", "EUC-JP", "IBM037", "ISO-2022-JP"])
def test_the_jvms_charsets_split_only_if_stateless(hive, tmp_path, charset):
    word = "[é]" if charset == "IBM037" else "四功" * 9
    text = "".join(f'{id}|"{word}\n{id}|"\n' for id in range(60_000))
    folder = place(tmp_path, {"a": text.encode(charset.replace("IBM", "cp"))})
    table = hive.table(f"probe://{folder}", properties={"serialization.encoding": charset, "quoteChar": '"'})
    assert hive(f"{SMALL_SPLITS}; SELECT * FROM {table}") == [(str(id), f"{word}\n{id}|") for id in range(60_000)]
    assert (len(trace_of(folder)) > 2) == (charset != "ISO-2022-JP")


def test_archives_split_by_members_and_blocks(hive, orders, tmp_path):
    text = (orders[0] / "quoted/orders.csv").read_bytes()
    members = {f"{number}.csv": text for number in range(3)}
    archives = {"zip": zipped(members), "7z": packed("7z a -mx1 -ms=off out.7z *.csv", members), "tar": tarred(members)}
    for name, data in archives.items():
        folder = place(tmp_path / name, {"orders": data})
        table = hive.table(f"probe://{folder}", f"{make_data.COLUMNS}, decant_member STRING")
        rows = hive.rows(
            f"{SMALL_SPLITS}; SELECT decant_member, count(*), sum(quantity) FROM {table} GROUP BY decant_member"
        )
        assert rows == [f"{member}|30000|{orders[1]['quantity']}" for member in members]
        # One stream plans. A 7z is cut between its blocks, and the others also inside their members.
        tasks = len(trace_of(folder)) - 1
        assert tasks == 3 if name == "7z" else tasks > 3, (name, tasks)


@pytest.mark.parametrize("command", ["gzip -c a.csv > out.gz", "zip out.zip a.csv", "tar c a.csv | zstd > out.tzst"])
def test_one_stream_is_shared_by_eight_tasks(any_engine, orders, tmp_path, command):
    root, totals = orders
    folder = place(tmp_path, {"orders": packed(command, {"a.csv": (root / "quoted/orders.csv").read_bytes()})})
    query = f"{SMALL_SPLITS.replace('300000', '100000')}; SELECT count(*), sum(quantity) FROM"
    for properties, streams in (({}, 1 + 8), ({"decant.max.stream.tasks": "1"}, 1 + 1)):
        table = any_engine.table(f"probe://{folder}", make_data.COLUMNS, properties)
        assert any_engine.rows(f"{query} {table}") == [f"{totals['rows']}|{totals['quantity']}"]
        assert len(trace_of(folder)) == streams


def test_files_that_the_table_or_the_query_leaves_out_are_never_opened(any_path, tmp_path):
    hive, folder = any_path, place(tmp_path, {"new.csv": "1,a\n", "old.csv": b"\x1f\x8b\x08\0", "control.ctl": "x"})
    table = hive.table(f"probe://{folder}", "id INT, v STRING, decant_file STRING", {"decant.files": "*.csv"})
    hive("SET hive.optimize.index.filter=true")
    assert hive.rows(f"SELECT id FROM {table} WHERE decant_file LIKE '%/new.csv'") == ["1"]
    assert [name for name, _ in trace_of(folder)] == ["new.csv"]


def test_storage_gets_few_large_forward_reads(hive, orders, tmp_path):
    text = (orders[0] / "plain/orders.csv").read_bytes()
    members = {f"{number}.csv": text for number in range(4)}
    files = {
        "plain": text,
        "gz": gzip.compress(text * 4, 1),
        "bz2": bz2.compress(text),
        "zip": zipped(members),
        "empty": b"",
    }
    table = hive.table(f"probe://{place(tmp_path, files)}", make_data.COLUMNS)
    assert hive(f"SELECT count(*) FROM {table}") == [("300000",)]
    streams = trace_of(tmp_path)
    assert sorted(name for name, _ in streams) == ["bz2", "gz", "plain", "zip"]
    for (name, _), calls in streams.items():
        offsets = [int(call[1]) for call in calls if call[0] == "read"]
        assert calls[0] == ["open"] and calls[-1] == ["close"]
        assert len(offsets) <= len(files[name]) / 2**20 + 8
        steps_back = sum(later < earlier for earlier, later in zip(offsets, offsets[1:], strict=False))
        assert steps_back <= (2 if name == "zip" else 0), (name, offsets)


EVERY_TYPE = (
    "b BOOLEAN, t TINYINT, s SMALLINT, i INT, l BIGINT, f FLOAT, d DOUBLE, n DECIMAL(9,2), w DECIMAL(30,4), day DATE, "
    "ts TIMESTAMP, v STRING, vc VARCHAR(4), c CHAR(4), bin BINARY, a ARRAY<INT>, m MAP<STRING,DECIMAL(5,1)>, "
    "st STRUCT<x:TIMESTAMP,y:STRING>"
)


def test_vectors_hold_what_rows_do(installed, tmp_path):
    hive = installed
    full = "y,-1,2,3,4,0.1,1e300,-1.5,12345678901234567890.5,1500-03-05,1969-12-31 23:59:59.25,"
    full += '"a\n",é,x ,aGk=,1;2,k=1,2024-03-05;z\n'
    text = (full + ",".join(["\\N"] * 18) + "\n") * 700 + full * 1500
    place(tmp_path, {"p=x/a.csv": text, "p=y/a.gz": gzip.compress(full.encode())})
    properties = {"collection.delim": ";", "mapkey.delim": "=", "field.delim": ",", "decant.header": "position"}
    table = hive.table(tmp_path, EVERY_TYPE, properties, "STORED AS DECANT", "PARTITIONED BY (p STRING)")
    hive(f"MSCK REPAIR TABLE {table}")
    fetched = hive.rows(f"SELECT * FROM {table}")
    assert fetched[0] == (
        "true|-1|2|3|4|0.1|1.0E300|-1.50|12345678901234567890.5000|1500-03-05|"
        "1969-12-31 23:59:59.25|a\n|é|x   |hi|[1,2]|"
        '{"k":1}|{"x":"2024-03-05 00:00:00","y":"z"}|x'
    )
    for engine in ("tez", "mr"):
        hive(PATHS[engine])
        for query, rows in {
            f"SELECT * FROM {table}": fetched,
            f"SELECT p, count(*), sum(n), max(ts) FROM {table} WHERE c = 'x' GROUP BY p": [
                "x|2200|-3300.00|1969-12-31 23:59:59.25",
                "y|1|-1.50|1969-12-31 23:59:59.25",
            ],
            f"SELECT count(*) FROM {table}": ["2901"],
        }.items():
            plan = str(hive(f"SET hive.explain.user=false; EXPLAIN VECTORIZATION DETAIL {query}"))
            assert "vectorized: true" in plan, plan
            assert hive.rows(query) == rows
