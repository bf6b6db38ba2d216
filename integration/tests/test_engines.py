"""The same tables on Hive 3, Hive 4 and Spark, each in a time zone that is not UTC."""

import csv
import gzip
import io
import re
import subprocess
import zipfile

import pytest
from harness import DECANT, JAR, JAVA, LINES, PATHS, Session, classpath, place, visible_files, zipped
from test_reading import HEADER_AND_FOOTER, framed_delivery

OTHERS = {
    "hive4-fetch": ("hive4_server", PATHS["fetch"]),
    "hive4-tez": ("hive4_server", PATHS["tez"]),
    "hive4-vectorized": ("installed_hive4_server", PATHS["tez"]),
    "spark": ("spark_server", "SELECT 1"),
    "spark33": ("spark33_server", "SELECT 1"),
}
ALL = OTHERS | {"hive3-fetch": ("server", PATHS["fetch"]), "hive3-vectorized": ("installed_server", PATHS["tez"])}


def session_on(request, engines):
    fixture, settings = engines[request.param]
    with Session(request.getfixturevalue(fixture)) as session:
        session(f"{settings}; SET hive.exec.dynamic.partition.mode=nonstrict")
        session.name = request.param
        yield session


@pytest.fixture(params=OTHERS)
def other(request):
    yield from session_on(request, OTHERS)


@pytest.fixture(params=ALL)
def each(request):
    yield from session_on(request, ALL)


def written_rows(folder):
    return sorted(row for file in visible_files(folder) for row in list(csv.reader(io.StringIO(file.read_text())))[1:])


TIMES = [
    ["0001-01-01", "0001-01-01 00:00:00"],
    ["1500-03-01", "1500-03-01 12:00:00"],
    ["1582-10-15", "1582-10-15 00:00:00"],
    ["1883-11-17", "1883-11-17 23:59:59"],
    ["1969-12-31", "1969-12-31 23:59:59.999999"],
    ["1970-01-01", "1970-01-01 00:00:00"],
    ["2024-03-10", "2024-03-10 03:00:00"],
    ["2024-11-03", "2024-11-03 01:30:00.5"],
    ["9999-12-31", "9999-12-31 23:59:59.123456"],
]


def test_dates_and_timestamps_are_what_the_file_says(each, tmp_path):
    text = "".join(f"{date},{time}\n" for date, time in TIMES) + "2024-06-01,2024-06-01T02:00:00+02:00\n"
    expected = sorted([*TIMES, ["2024-06-01", "2024-06-01 00:00:00"]])
    table = each.table(place(tmp_path / "in", {"a.csv": text}), "d DATE, t TIMESTAMP")
    assert each.rows(f"SELECT d, CAST(t AS STRING) FROM {table}") == ["|".join(r) for r in expected]
    assert each.rows(f"SELECT count(*) FROM {table} WHERE d = DATE '2024-03-10' AND hour(t) = 3") == ["1"]
    copy = each.table(tmp_path / "out", "d DATE, t TIMESTAMP")
    each(f"INSERT INTO {copy} SELECT * FROM {table}")
    assert written_rows(tmp_path / "out") == expected


def test_spark_keeps_the_era(spark_server, tmp_path):
    with Session(spark_server) as spark:
        table = spark.table(tmp_path, "d DATE, t TIMESTAMP")
        spark(f"INSERT INTO {table} VALUES (DATE '0000-06-01', TIMESTAMP '0000-06-01 01:02:03')")
        assert written_rows(tmp_path) == [["0000-06-01", "0000-06-01 01:02:03"]]
        assert spark.rows(f"SELECT * FROM {table}") == ["0000-06-01|0000-06-01 01:02:03"]
        assert "0000 to 9999" in spark.error(f"INSERT INTO {table} VALUES (DATE '-0044-03-15', NULL)")


def test_only_spark_moves_a_time_that_its_zone_skips(each, tmp_path):
    table = each.table(place(tmp_path, {"a.csv": "2024-03-10 02:30:00.123456789\n"}), "t TIMESTAMP")
    expected = "2024-03-10 03:30:00.123456" if each.name.startswith("spark") else "2024-03-10 02:30:00.123456789"
    assert each.rows(f"SELECT CAST(t AS STRING) FROM {table}") == [expected]


def test_headers_and_footers_go_from_each_member(other, tmp_path):
    folder, rows = framed_delivery(tmp_path)
    for storage in (DECANT, f"ROW FORMAT SERDE 'org.apache.hadoop.hive.serde2.lazy.LazySimpleSerDe' {LINES}"):
        table = other.table(folder, properties=HEADER_AND_FOOTER, storage=storage)
        assert other.rows(f"SELECT * FROM {table}") == rows
        assert other.rows(f"SELECT count(*) FROM {table}") == ["7"]


def test_splits_partitions_and_joins(other, tmp_path):
    large = "id;v\n" + "".join(f'{id};"a\n{id};b"\n' for id in range(20_000))
    place(tmp_path, {"one/day=1/a.csv": large, "one/day=2/a.zip": zipped({"a": "v,id\nx,7\n"})})
    one = other.table(tmp_path / "one", properties={"quoteChar": '"'}, partitioned="PARTITIONED BY (day INT)")
    latin = {"serialization.encoding": "windows-1252", "field.delim": "§"}
    two = other.table(place(tmp_path / "two", {"a": "€§7\n".encode("cp1252")}), "w STRING, id INT", latin)
    other(f"ALTER TABLE {one} ADD PARTITION (day=1) PARTITION (day=2) PARTITION (day=3)")
    other("SET mapreduce.input.fileinputformat.split.maxsize=50000")
    assert other.rows(f"SELECT day, count(*), sum(id) FROM {one} GROUP BY day") == ["1|20000|199990000", "2|1|7"]
    assert other.rows(f"SELECT a.v, b.w FROM {one} a JOIN {two} b ON a.id = b.id") == ["a\n7;b|€", "x|€"]
    assert other.rows(f"SELECT v FROM {one} WHERE day = 2 UNION ALL SELECT w FROM {two}") == ["x", "€"]
    other(f"ALTER TABLE {one} ADD COLUMNS (decant_member STRING)")
    assert other.rows(f"SELECT decant_member FROM {one} WHERE id = 7") == ["a", "~"]


def test_every_type_is_written_and_read_back(other, tmp_path):
    columns = (
        "b BOOLEAN, t TINYINT, s SMALLINT, l BIGINT, f FLOAT, d DOUBLE, n DECIMAL(9,2), w DECIMAL(38,10), "
        "v VARCHAR(5), c CHAR(2), x BINARY, a ARRAY<DATE>, m MAP<STRING,INT>, r STRUCT<i:INT,t:TIMESTAMP>"
    )
    row = "true,-1,2,3,1.5,0.25,-7.50,1234567890123456789.0123456789,é,ab,AAE=,2024-01-02\x022024-01-03,k\x031"
    row += ",1\x022024-01-02 03:04:05"
    source = other.table(place(tmp_path / "in", {"a.csv": row + "\n" + ",".join(["\\N"] * 14)}), columns)
    target = other.table(tmp_path / "out", columns, {"decant.compression": "zip"}, partitioned="PARTITIONED BY (p INT)")
    other(f"INSERT OVERWRITE TABLE {target} PARTITION (p) SELECT *, 1 FROM {source}")
    [file] = visible_files(tmp_path / "out")
    assert file.parent.name == "p=1" and file.suffix == ".zip"
    with zipfile.ZipFile(file) as archive:
        assert archive.read(*archive.namelist()).decode().split("\n")[1:] == [row, ",".join(["\\N"] * 14), ""]
    assert other.rows(f"SELECT n, m['k'], r.i FROM {target}") == ["-7.50|1|1", "~|~|~"]


def test_a_union_is_written_whole(each, tmp_path):
    source = each.table(place(tmp_path / "in", {"a.csv": "1,a\n2,b\n"}))
    union = f"SELECT id, v FROM {source} UNION ALL SELECT max(id) + 1, 'c' FROM {source}"
    flat, by_day = each.table(tmp_path / "flat"), each.table(tmp_path / "days", partitioned="PARTITIONED BY (day INT)")
    each(f"INSERT OVERWRITE TABLE {flat} {union}")
    each(f"INSERT OVERWRITE TABLE {by_day} PARTITION (day) SELECT id, v, id % 2 FROM ({union}) u")
    for table, folder in ((flat, "flat"), (by_day, "days")):
        assert each.rows(f"SELECT id, v FROM {table}") == ["1|a", "2|b", "3|c"]
        assert {file.suffix for file in visible_files(tmp_path / folder)} == {".csv"}


def test_failures_name_their_cause(other, tmp_path):
    refused = f"CREATE EXTERNAL TABLE refused (id INT) {DECANT} LOCATION 'file://{tmp_path}/refused'"
    assert "nearest is decant.trim" in other.error(f"{refused} TBLPROPERTIES ('decant.trimm'='true')")
    damaged = other.table(place(tmp_path / "in", {"half.gz": gzip.compress(b"1,a\n" * 99)[:-9]}))
    assert "half.gz: the gzip data is damaged" in other.error(f"SELECT * FROM {damaged}")
    bcp = other.table(tmp_path / "out", properties={"decant.dialect": "bcp"})
    assert "column v" in other.error(f"INSERT INTO {bcp} VALUES (1, 'a\\tb')")
    assert not visible_files(tmp_path / "out")


def test_an_archive_of_no_bytes_fails_even_alone(each, tmp_path):
    cut, empty = (each.table(place(tmp_path / name, {name: b""})) for name in ("a.zip", "a.csv"))
    assert "it has no bytes" in each.error(f"SELECT * FROM {cut}")
    assert each.rows(f"SELECT * FROM {empty}") == []


def test_defaults_yield_to_the_table(other, tmp_path):
    folder = place(tmp_path, {"a": b"1,\x80\n"})
    plain, own = other.table(folder), other.table(folder, properties={"serialization.encoding": "windows-1251"})
    other("SET decant.default.serialization.encoding=windows-1252")
    assert other.rows(f"SELECT * FROM {plain}") == ["1|€"]
    assert other.rows(f"SELECT * FROM {own}") == ["1|Ђ"]


def test_hive_4_vectorizes_an_installed_jar(installed_hive4_server, tmp_path):
    with Session(installed_hive4_server, jar=None) as hive:
        table = hive.table(place(tmp_path, {"a": "1,a\n2,b\n"}), storage="STORED AS DECANT")
        assert "Execution mode: vectorized" in str(hive(f"EXPLAIN VECTORIZATION SELECT sum(id) FROM {table}"))
        assert hive.rows(f"SELECT sum(id) FROM {table}") == ["3"]


@pytest.mark.parametrize(
    ("engine", "classes"),
    [
        ("hive4", r"(?!hive/compat/HCatalogJob)"),
        # These are never reached without one of Hive's own plans, or on Hive 2.
        (
            "spark",
            r"(?!hive/(compat/(HCatalogJob|Hive3Times|Decimal64|QueryPlan|StandIn)|read/VectorReader|DecantInputFormat\.))",
        ),
        ("hadoop", r"(codec|hadoop|cli)/"),
    ],
)
def test_every_call_into_an_engine_links(engine, classes):
    """The JAR is compiled against Hive 3, and a changed return type fails only when that call is first made."""
    with zipfile.ZipFile(JAR) as jar:
        names = [name[:-6] for name in jar.namelist() if re.match(rf"io/decant/{classes}.*\.class", name)]
    code = subprocess.run([JAVA.with_name("javap"), "-v", "-p", "-cp", JAR, *names], capture_output=True, text=True)
    found = re.findall(r'ref .*// +(org/apache/[^.]+)\."?([^:"]+)"?:(\S+)', code.stdout)
    links = "\n".join({f"{owner.replace('/', '.')} {name} {kind}" for owner, name, kind in found})
    command = [JAVA, "-cp", classpath(engine), "io.decant.integration.Links"]
    assert (
        len(found) > 10
        and subprocess.run(command, input=links, capture_output=True, text=True, check=True).stdout == ""
    )
