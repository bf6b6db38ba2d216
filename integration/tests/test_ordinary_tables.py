"""Tables and queries that are ordinary for Hive, and that lean on its less-known corners."""

import pytest
from harness import LINES, PATHS, Session, place, zipped
from test_scaling import SMALL_SPLITS


def test_a_total_row_fails_whatever_the_query_selects(hive, installed, tmp_path):
    folder = place(tmp_path, {"a.csv": "1,a,10\nSubtotal,,10\n2,b,20\n"})
    for session in (hive, installed):
        table = session.table(folder, "id INT, v STRING, amount INT")
        for selected in ("*", "sum(amount)", "count(*)"):
            assert "line 2, column id" in session.error(f"SELECT {selected} FROM {table}")
    assert "<-Map 1 [CUSTOM_SIMPLE_EDGE] vectorized" in str(installed(f"EXPLAIN SELECT sum(amount) FROM {table}"))


@pytest.mark.parametrize("engine", ["server", "hive4_server", "spark_server"])
def test_a_struct_may_have_capitals(request, engine, tmp_path):
    with Session(request.getfixturevalue(engine)) as session:
        table = session.table(place(tmp_path, {"a.csv": "1,7\x02Rome\n"}), "id INT, at STRUCT<zipCode:INT,City:STRING>")
        assert session.rows(f"SELECT id, `at`.zipCode, `at`.city FROM {table}") == ["1|7|Rome"]


def test_a_column_may_have_a_comma_in_its_name(any_path, tmp_path):
    table = any_path.table(place(tmp_path, {"a.csv": 'id;"Price, net"\n1;2\n'}), "`price, net` INT, id INT")
    assert any_path.rows(f"SELECT * FROM {table}") == ["2|1"]


@pytest.mark.parametrize(
    ("session", "setting"),
    [
        ("installed", "hive.mapjoin.hybridgrace.hashtable=true"),
        ("hive", "hive.semantic.analyzer.hook=io.decant.hive.Vectorize"),
    ],
)
def test_a_map_join_carries_a_decimal(request, session, setting, tmp_path):
    hive, columns, rows = request.getfixturevalue(session), "id INT, price DECIMAL(12,2)", 200_000
    hive(f"SET {setting}")
    large = hive.table(place(tmp_path / "large", {"a": "".join(f"{id},1.25\n" for id in range(2 * rows))}), columns)
    small = hive.table(place(tmp_path / "small", {"a": "".join(f"{id},v{id}\n" for id in range(rows))}))
    # Hive takes the small side for smaller than it is, so that the join spills.
    hive(f"ALTER TABLE {small} UPDATE STATISTICS SET ('numRows'='1000', 'rawDataSize'='100000')")
    hive("SET hive.disable.unsafe.external.table.operations=false")
    query = f"SELECT sum(l.price), count(s.v) FROM {large} l JOIN {small} s ON l.id = s.id"
    assert "Map Join Operator" in str(hive(f"EXPLAIN {query}"))
    assert hive.rows(query) == [f"250000.00|{rows}"]


def test_offsets_are_distinct_and_rise_within_a_file(any_path, tmp_path):
    hive, text = any_path, "".join(f"{id},a\n" for id in range(100_000))
    for name, data in {"plain": text, "zip": zipped({"a": text[:8], "b": text[8:]})}.items():
        table = hive.table(place(tmp_path / name, {name: data}))
        rows = hive(f"{SMALL_SPLITS}; SELECT id, BLOCK__OFFSET__INSIDE__FILE FROM {table}")
        offsets = [offset for _, offset in sorted((int(id), int(offset)) for id, offset in rows)]
        assert len(offsets) == 100_000 and offsets == sorted(set(offsets))


def test_a_session_setting_never_replaces_that_of_a_table_of_lines(hive, tmp_path):
    table = hive.table(place(tmp_path, {"a": "é\n"}), "line STRING", storage=LINES)
    hive("SET serialization.encoding=ISO-8859-1")
    assert "decant.default." in hive.error(f"SELECT * FROM {table}")
    assert hive.rows(f"{PATHS['tez']}; SELECT * FROM {table}") == ["é"]


def test_a_sample_reads_a_part(hive, tmp_path):
    table = hive.table(place(tmp_path, {"a": "".join(f"{id},a\n" for id in range(100_000))}))
    [(count,)] = hive(f"{PATHS['mr']}; SELECT count(*) FROM {table} TABLESAMPLE (10 PERCENT)")
    assert 8_000 < int(count) < 20_000


def test_subfolders_can_be_ignored(hive, tmp_path):
    table = hive.table(place(tmp_path, {"a": "1,a\n", "old/b": "2,b\n"}))
    hive("SET hive.execution.engine=mr; SET mapreduce.input.fileinputformat.input.dir.recursive=false")
    hive("SET mapreduce.input.fileinputformat.input.dir.nonrecursive.ignore.subdirs=true")
    assert hive.rows(f"SELECT * FROM {table}") == ["1|a"]
    assert hive.rows(f"SELECT count(*) FROM {table}") == ["1"]


def test_a_textfile_table_may_have_a_decant_partition(any_installed_path, tmp_path):
    hive = any_installed_path
    place(tmp_path, {"day=1/a": "1,a\n", "day=2/a.zip": zipped({"a": '2,"b,c"\n'})})
    stock = "ROW FORMAT DELIMITED FIELDS TERMINATED BY ','"
    table = hive.table(tmp_path, storage=stock, partitioned="PARTITIONED BY (day INT)")
    hive(f"MSCK REPAIR TABLE {table}; ALTER TABLE {table} PARTITION (day=2) SET FILEFORMAT DECANT")
    assert hive.rows(f"SELECT * FROM {table}") == ["1|a|1", "2|b,c|2"]


def test_a_filter_on_members_leaves_the_others_unread(any_path, tmp_path):
    members = {"cut.csv": "id,v\n7,damaged\n", "bad.csv": "x,y,z\n", "in.zip": zipped({"a.csv": "id,v\n2,b\n"})}
    archive = bytearray(zipped(members | {"map.pdf": "%PDF-1.4", "a.csv": "id,v\n1,a\n"}))
    archive[40] ^= 1
    table = any_path.table(place(tmp_path, {"d.zip": bytes(archive)}), "id INT, v STRING, decant_member STRING")
    any_path("SET hive.optimize.index.filter=true")
    assert any_path.rows(f"SELECT id FROM {table} WHERE upper(decant_member) LIKE '%A.CSV' AND id > 0") == ["1", "2"]
    assert any_path.rows(f"SELECT id FROM {table} WHERE decant_member = 'none'") == []
    assert "damaged" in any_path.error(f"SELECT id FROM {table} WHERE decant_member = 'a.csv' OR id = 7")


def test_decants_own_counts_drop_the_same_rows(any_path, tmp_path):
    counts = {"decant.header.count": "1", "decant.footer.count": "1"}
    folder = place(tmp_path, {"a.zip": zipped({"a": "Title\n1\x01a\nEnd\n", "b": "Title\n2\x01b\nEnd\n"})})
    for table in (any_path.table(folder, properties=counts), any_path.table(folder, properties=counts, storage=LINES)):
        assert any_path.rows(f"SELECT * FROM {table}") == ["1|a", "2|b"]
