"""STORED BY finds the table, and the hook vectorizes it, both with nothing but ADD JAR."""

import datetime as dt

import pytest
from harness import PATHS, Session, literal, numbers, place, visible_files, zipped
from samples import workbook

STORED_BY = "STORED BY 'io.decant.hive.Decant'"
HOOK = "SET hive.semantic.analyzer.hook=io.decant.hive.Vectorize; SET hive.explain.user=false"


@pytest.fixture(params=["server", "hive4_server"])
def added(request):
    with Session(request.getfixturevalue(request.param)) as session:
        yield session


def create(folder, rest="", properties=""):
    name = f"t{next(numbers)}"
    return (
        name,
        f"CREATE EXTERNAL TABLE {name} {rest} {STORED_BY} LOCATION 'file://{folder}' {properties}",
    )


def columns_of(session, table):
    return ", ".join(f"{name} {kind}" for name, kind, *_ in session(f"DESCRIBE {table}"))


def german(month, rows):
    text = f"Umsätze {month}\r\n\r\nKunde;Größe;Betrag;Datum\r\n" + "".join(f"{row}\r\n" for row in rows)
    return zipped({f"umsatz_2024{month}.csv": text.encode("utf-16"), "README.txt": "Grüße".encode("cp1252")})


def test_one_statement_makes_an_ordinary_typed_table(added, spark_server, tmp_path):
    hive, landing = added, tmp_path / "landing"
    place(landing, {"03.zip": german("03", ["Müller;3;1.234,50;31.03.2024", "Łoś;4;-0,25;01.03.2024"])})
    table, sql = create(landing)
    hive(sql)
    assert columns_of(hive, table) == "kunde string, grosse int, betrag decimal(18,4), datum date"
    place(landing, {"04.zip": german("04", ["Öz;5;7,125;02.04.2024"])})
    rows = ["Müller|3|1234.5000|2024-03-31", "Öz|5|7.1250|2024-04-02", "Łoś|4|-0.2500|2024-03-01"]
    assert hive.rows(f"SELECT * FROM {table}") == rows

    definition = "\n".join(line for (line,) in hive(f"SHOW CREATE TABLE {table}"))
    assert "STORED BY" not in definition
    with Session(spark_server) as spark:
        stored = {key: value for key, value, *_ in hive(f"SHOW TBLPROPERTIES {table}") if key.startswith("decant.")}
        twin = spark.table(landing, columns_of(hive, table), stored)
        assert spark.rows(f"SELECT * FROM {twin}") == rows

    place(tmp_path / "late", {"05.zip": german("05", ["Ng;6;1,00;03.05.2024"])})
    hive(f"LOAD DATA LOCAL INPATH '{tmp_path}/late/05.zip' INTO TABLE {table}")
    hive(f"INSERT INTO {table} SELECT 'Wu', 7, 2.5, datum FROM {table} WHERE grosse = 6")
    assert hive.rows(f"SELECT kunde, betrag FROM {table} WHERE grosse > 5") == ["Ng|1.0000", "Wu|2.5000"]


def test_it_takes_partitions(added, tmp_path):
    place(tmp_path, {"month=1/a.csv": "id,v\n1,a\n", "month=2/a.csv": "v;id\nb;2\n"})
    table, sql = create(tmp_path, "PARTITIONED BY (month INT)")
    added(f"{sql}; ALTER TABLE {table} ADD PARTITION (month=1) PARTITION (month=2)")
    assert added.rows(f"SELECT * FROM {table}") == ["1|a|1", "2|b|2"]


def test_what_cannot_be_known_fails_the_statement(added, tmp_path):
    assert "empty" in added.error(create(place(tmp_path / "none", {}))[1])
    latin = place(tmp_path / "latin", {"a.csv": "id,city\n1,Köln\n".encode("cp1252")})
    assert "serialization.encoding" in added.error(create(latin)[1])
    days = place(tmp_path / "days", {"a.csv": "id,day\n1,03/04/2024\n"})
    assert "decant.date.format" in added.error(create(days)[1])
    table, sql = create(days, properties="TBLPROPERTIES ('decant.date.format'='dd/MM/yyyy')")
    assert added.rows(f"{sql}; SELECT * FROM {table}") == ["1|2024-04-03"]
    listed, sql = create(place(tmp_path / "later", {}), "(id INT)")
    assert added.rows(f"{sql}; SELECT * FROM {listed}") == []
    target = place(tmp_path / "copy", {})
    assert added.error(f"{create(target)[1]} AS SELECT 1 id") and not visible_files(target)


def test_a_given_trailer_may_sum_a_column_that_is_yet_to_be_found(added, tmp_path):
    trailer = "TBLPROPERTIES ('decant.trailer'='^END,(?<sum_n>.*)', 'decant.column.n.null.values'='?')"
    table, sql = create(place(tmp_path, {"a.csv": "v,n\na,1\nb,2\nEND,3\n"}), properties=trailer)
    assert added.rows(f"{sql}; SELECT * FROM {table}") == ["a|1", "b|2"]


def test_header_text_of_any_kind_stays_text(added, tmp_path):
    names = ["a b;c", "x'); DROP TABLE t; --", "${env:HOME}", "名前", "select", "a`b"]
    table, sql = create(place(tmp_path, {"a.csv": ",".join(names) + "\n1,2,3,4,5,6\n"}))
    assert added.rows(f"{sql}; SELECT * FROM {table}") == ["1|2|3|4|5|6"]


def test_a_workbook_needs_no_property(added, tmp_path):
    rows = [["Orders"], [], ["Id", "Price", "Day"], [1, 2.5, dt.date(2024, 3, 5)], [2, None, dt.date(2024, 3, 6)]]
    table, sql = create(place(tmp_path, {"orders.xlsx": workbook(rows)}))
    assert added.rows(f"{sql}; SELECT id, CAST(price AS DOUBLE), `day` FROM {table}") == [
        "1|2.5|2024-03-05",
        "2|~|2024-03-06",
    ]


def test_the_hook_vectorizes_scans_joins_and_unions(added, tmp_path):
    hive = added
    text = "".join(f"{id},v{id % 3},{id}.25\n" for id in range(5000))
    place(
        tmp_path, {"big/day=1/a.zip": zipped({"a": text}), "big/day=2/a": text, "big/day=3/cut.gz": b"\x1f\x8b\x08\0"}
    )
    big = hive.table(tmp_path / "big", "id INT, v STRING, n DECIMAL(9,2)", partitioned="PARTITIONED BY (day INT)")
    small = hive.table(place(tmp_path / "small", {"a": "1,v1\n2,v2\n"}))
    hive(f"ALTER TABLE {big} ADD PARTITION (day=1) PARTITION (day=2) PARTITION (day=3); {PATHS['tez']}")
    queries = [
        f"SELECT v, count(*), sum(n) FROM {big} WHERE day < 3 GROUP BY v",
        f"SELECT s.id, sum(b.n) FROM {big} b JOIN {small} s ON b.v = s.v WHERE b.day = 1 GROUP BY s.id",
        f"SELECT id FROM {small} UNION ALL SELECT id FROM {big} WHERE day = 2 AND id < 3",
        f"SELECT count(*) FROM {big} b JOIN {small} s ON b.day = s.id WHERE b.day < 3 AND s.v = {literal('v2')}",
    ]
    as_rows = [hive.rows(query) for query in queries]
    assert as_rows[3] == ["5000"]
    hive(HOOK)
    for query, rows in zip(queries, as_rows, strict=True):
        plan = str(hive(f"EXPLAIN VECTORIZATION {query}"))
        assert "Map Vectorization" in plan and "vectorized: false" not in plan, plan
        assert hive.rows(query) == rows


def test_a_blank_name_leaves_the_other_columns_to_their_names(added, tmp_path):
    table, sql = create(place(tmp_path, {"jan.csv": "debit,credit,,note\n5,0,EUR,a\n"}))
    added(sql)
    place(tmp_path, {"feb.csv": "credit,debit,,note\n500,0,USD,b\n"})
    assert added.rows(f"SELECT debit, credit, c3 FROM {table}") == ["0|500|USD", "5|0|EUR"]


def test_what_steers_is_not_stored_and_a_column_says_why_it_is_text(added, tmp_path):
    folder = place(tmp_path, {"a.csv": "2024,id,lot\n1,7,10\n2,8,n/k\n3,9,12\n"})
    steering = "TBLPROPERTIES ('decant.column.id.type'='STRING', 'decant.sample.bytes'='1000', 'owner.team'='ops')"
    table, sql = create(folder, properties=steering)
    assert [tuple(text or "" for text in row) for row in added(f"{sql}; DESCRIBE {table}")] == [
        ("c_2024", "int", "Headed [2024]"),
        ("id", "string", ""),
        ("lot", "string", "STRING because of [n/k]"),
    ]
    stored = {key for key, *_ in added(f"SHOW TBLPROPERTIES {table}")}
    assert "owner.team" in stored and not stored & {"decant.column.id.type", "decant.sample.bytes"}
    assert "only steers" in added.error(create(folder, "(id INT)", steering)[1])
