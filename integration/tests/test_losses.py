"""Ways in which an engine can make a table lose rows, or give stale ones, without an error."""

import os

import pytest
from harness import DECANT, PATHS, Server, Session, decant, numbers, place, site_file, visible_files

STORED_BY = "STORED BY 'io.decant.hive.Decant'"


@pytest.fixture(params=["server", "hive4_server"])
def added(request):
    with Session(request.getfixturevalue(request.param)) as session:
        yield session


def test_files_that_hive_renames_stay_the_tables(any_engine, tmp_path):
    hive = any_engine
    table = hive.table(tmp_path / "t", properties={"decant.files": "*.csv.gz", "decant.compression": "gzip"})
    for id in range(3):
        hive(f"INSERT INTO {table} VALUES ({id}, 'a')")
    for _ in range(2):
        hive(f"LOAD DATA LOCAL INPATH '{visible_files(tmp_path / 't')[0]}' INTO TABLE {table}")
    for path in ("fetch", "tez"):
        assert hive.rows(f"{PATHS[path]}; SELECT id FROM {table}") == ["0", "0", "0", "1", "2"]


@pytest.mark.parametrize(("globs", "setting"), [("t*", "x=y"), ("*.csv", "hive.output.file.extension=.dat")])
def test_no_file_is_written_that_the_table_would_not_read(hive, tmp_path, globs, setting):
    table = hive.table(tmp_path, properties={"decant.files": globs})
    assert "decant.files" in hive.error(f"SET {setting}; INSERT INTO {table} VALUES (1, 'a')")


@pytest.mark.parametrize("path", ["fetch", "tez"])
@pytest.mark.parametrize("how", ["renamed", "overwritten"])
def test_a_file_that_is_replaced_during_a_query_fails_it(hive, tmp_path, path, how):
    old, new = ("".join(f"{id},{v}\n" for id in range(200_000)) for v in ("old", "new"))
    folder = place(tmp_path, {f"{how}.csv": old, "_next": new})
    os.utime(folder / f"{how}.csv", (1e9, 1e9))
    table = hive.table(f"probe://{folder}")
    hive(f"{PATHS[path]}; SET mapreduce.input.fileinputformat.split.maxsize=1500000")
    error = hive.error(f"SELECT v FROM {table} WHERE id % 50000 = 7")
    assert f"{how}.csv: it has changed since the query listed it" in error


def test_a_filter_that_depends_on_the_session_drops_no_file(installed_hive4_server, tmp_path):
    with Session(installed_hive4_server, jar=None) as hive:
        place(tmp_path, {f"2024-03-0{day}.csv": f"{day},a\n" for day in (1, 2, 3)})
        table = hive.table(tmp_path, "id INT, v STRING, decant_file STRING")
        day = "regexp_extract(decant_file, '([0-9-]+).csv', 1)"
        hive(f"SET hive.local.time.zone=Asia/Tokyo; {PATHS['tez']}")
        [(midnight,)] = hive("SELECT unix_timestamp('2024-03-02', 'yyyy-MM-dd')")
        assert hive.rows(f"SELECT id FROM {table} WHERE unix_timestamp({day}, 'yyyy-MM-dd') = {midnight}") == ["2"]
        place(tmp_path, {"2024-03-04.csv": "damaged\n"})
        for steady in (f"{day} < '2024-03-02'", f"to_date({day}) = DATE '2024-03-01'", "decant_file RLIKE '01.csv'"):
            assert hive.rows(f"SELECT id FROM {table} WHERE {steady}") == ["1"]


@pytest.mark.parametrize("engine", ["installed_server", "installed_hive4_server"])
def test_a_managed_tables_count_follows_its_properties(request, engine):
    with Session(request.getfixturevalue(engine), jar=None) as hive:
        table = f"t{next(numbers)}"
        hive(
            f"CREATE TABLE {table} (id INT, v STRING) {DECANT}; INSERT INTO {table} VALUES (1, 'a'), (2, 'b'), (3, 'b')"
        )
        assert hive.rows(f"SELECT count(*) FROM {table}") == ["3"]
        assert hive.rows(f"SET decant.default.records=,b; SELECT count(*) FROM {table}") == ["2"]
        hive(f"ALTER TABLE {table} SET TBLPROPERTIES ('decant.records'=',a')")
        assert hive.rows(f"SELECT count(*) FROM {table}") == ["1"]
        assert hive("SET hive.compute.query.using.stats") == [("hive.compute.query.using.stats=true",)]


def test_a_found_column_yields_to_a_partition_column(added, tmp_path):
    place(tmp_path, {"month=1/a.csv": "id,Month\n1,Jan\n"})
    table = f"t{next(numbers)}"
    added(f"CREATE EXTERNAL TABLE {table} PARTITIONED BY (month INT) {STORED_BY} LOCATION 'file://{tmp_path}'")
    assert added.rows(f"ALTER TABLE {table} ADD PARTITION (month=1); SELECT id, month_2, month FROM {table}") == [
        "1|Jan|1"
    ]
    statement, _ = decant("inspect", "--ddl", tmp_path)
    assert "`month_2`" in statement and "PARTITIONED BY (`month` STRING)" in statement


def test_properties_are_stored_and_printed_in_ascii(added, tmp_path):
    place(tmp_path, {"a.csv": "日期,金额\n2024-03-05,€5\n"})
    table, printed = (f"t{next(numbers)}" for _ in range(2))
    added(
        f"CREATE EXTERNAL TABLE {table} {STORED_BY} LOCATION 'file://{tmp_path}' TBLPROPERTIES ('decant.comment'='§')"
    )
    added(decant("inspect", "--ddl", "--table", printed, tmp_path)[0])
    for name in (table, printed):
        assert str(added(f"SHOW TBLPROPERTIES {name}")).isascii()
        assert added.rows(f"SELECT * FROM {name}") == ["2024-03-05|5.00"]


def test_a_partitions_properties_win_under_any_name(any_path, tmp_path):
    hive = any_path
    place(tmp_path, {"day=1/a": "title\n1~a\n", "day=2/a": "2^b\n"})
    properties = {"separatorChar": "~", "skip.header.line.count": "1"}
    table = hive.table(tmp_path, properties=properties, partitioned="PARTITIONED BY (day INT)")
    hive(f"ALTER TABLE {table} ADD PARTITION (day=1) PARTITION (day=2)")
    hive(f"ALTER TABLE {table} PARTITION (day=2) SET SERDEPROPERTIES ('field.delim'='^', 'skip.header.line.count'='0')")
    assert hive.rows(f"SELECT * FROM {table}") == ["1|a|1", "2|b|2"]


def test_a_table_like_another_is_decants(hive4_server, tmp_path):
    """Hive 3 itself throws at LIKE with any handler."""
    with Session(hive4_server) as hive:
        model, table = hive.table(tmp_path / "model", storage=""), f"t{next(numbers)}"
        place(tmp_path / "t", {"a.csv": "v,id\na,1\n"})
        hive(f"CREATE EXTERNAL TABLE {table} LIKE {model} {STORED_BY} LOCATION 'file://{tmp_path}/t'")
        assert hive.rows(f"SELECT * FROM {table}") == ["1|a"]


def test_any_property_passes_hive_4s_authorization(tmp_path):
    settings = {
        "hive.security.authorization.enabled": "true",
        "hive.security.authorization.manager": (
            "org.apache.hadoop.hive.ql.security.authorization.plugin.sqlstd.SQLStdHiveAuthorizerFactory"
        ),
        "hive.security.authenticator.manager": "org.apache.hadoop.hive.ql.security.SessionStateUserAuthenticator",
    }
    server = Server(tmp_path / "hive.log", "--on", "hive4", "--classpath", "--site", site_file(tmp_path, settings))
    try:
        with Session(server, jar=None) as hive:
            folder = place(tmp_path / "t", {"a.csv": "1|a\n"})
            table = hive.table(folder, properties={"field.delim": "|", "decant.records": "^[0-9]"}, storage=STORED_BY)
            assert hive.rows(f"SELECT * FROM {table}") == ["1|a"]
    finally:
        server.close()
