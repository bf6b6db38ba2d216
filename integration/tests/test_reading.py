"""Tables in a real Hive, through ADD JAR."""

import bz2
import gzip
import re

import pytest
from harness import DECANT, FORMATS, LINES, PATHS, packed, place, tarred, visible_files, zipped

HEADER_AND_FOOTER = {"skip.header.line.count": "2", "skip.footer.line.count": "3", "field.delim": ","}


def framed(*ids):
    return ("Title\nx,y\n" + "".join(f"{id},v{id}\n" for id in ids) + "sum\n\ncount\nend\n").encode()


def framed_delivery(folder):
    members = {"a.csv": framed(1, 2, 3, 4, 5), "none.csv": framed(), "b.csv": framed(6)}
    files = {"d.zip": zipped(members), "e.gz": gzip.compress(framed(7)), "f.csv": framed(), "g.csv": b""}
    return place(folder, files), [f"{id}|v{id}" for id in range(1, 8)]


def test_one_table_reads_every_wrapping_and_charset(any_path, tmp_path):
    text = 'id,v\r\n1,zyx°°°\r\n2,"a\r\nb"\r\n'
    member = {"a.csv": text.encode()}
    files = {
        "plain": text.encode("utf-16"),
        "gz": gzip.compress(text.encode("utf-8-sig")),
        "bz2": bz2.compress(text.encode("utf-32")),
        "zip": packed("zip out.zip a.csv", member),
        "7z": packed("7z a out.7z a.csv", member),
        "deflate64.7z": packed("7z a -m0=Deflate64 out.7z a.csv", member),
        "tar.xz": packed("tar cJf out.txz a.csv", member),
        "zst": packed("zstd -o out.zst a.csv", member),
    }
    table = any_path.table(place(tmp_path, files))
    assert any_path.rows(f"SELECT * FROM {table}") == ["1|zyx°°°"] * 8 + ["2|a\r\nb"] * 8


def test_headers_and_footers_go_from_each_member(any_path, tmp_path):
    folder, rows = framed_delivery(tmp_path)
    table = any_path.table(folder, properties=HEADER_AND_FOOTER)
    assert any_path.rows(f"SELECT * FROM {table}") == rows
    assert any_path.rows(f"SELECT v FROM {table} WHERE INPUT__FILE__NAME LIKE '%/e.gz'") == ["v7"]
    lines = any_path.table(folder, properties=HEADER_AND_FOOTER, storage=LINES)
    assert any_path.rows(f"SELECT * FROM {lines}") == rows


def test_headers_and_footers_go_from_the_small_side_of_a_map_join(any_engine, tmp_path):
    folder, rows = framed_delivery(tmp_path / "small")
    small = any_engine.table(folder, properties=HEADER_AND_FOOTER)
    large = any_engine.table(place(tmp_path / "large", {"a": "".join(f"{id};x\n" for id in range(50_000))}))
    query = f"SELECT s.* FROM {large} l JOIN {small} s ON l.id = s.id"
    assert "Map Join Operator" in str(any_engine(f"EXPLAIN {query}"))
    assert any_engine.rows(query) == rows


def test_options_never_cross_tables(any_engine, tmp_path):
    hive = any_engine
    properties = {"field.delim": "§", "serialization.encoding": "windows-1252", "skip.header.line.count": "1"}
    one = hive.table(place(tmp_path / "one", {"a": "x§y\n1§€,é\n2§\\N\n".encode("cp1252")}), properties=properties)
    two = hive.table(place(tmp_path / "two", {"a": "上§海\t1\n\t3\n"}), "v STRING, id INT")
    target = hive.table(
        tmp_path / "target",
        properties={"serialization.encoding": "GB18030", "serialization.null.format": "nil"},
        storage="ROW FORMAT DELIMITED FIELDS TERMINATED BY ':'",
    )
    both = ["1|€,é", "1|上§海", "2|~", "3|"]
    assert hive.rows(f"SELECT id, v FROM {one} UNION ALL SELECT id, v FROM {two}") == both
    for map_join in ("true", "false"):
        hive(f"SET hive.auto.convert.join={map_join}")
        assert hive.rows(f"SELECT a.v, b.v FROM {one} a JOIN {two} b ON a.id = b.id") == ["€,é|上§海"]
    hive(f"INSERT INTO {target} SELECT id, v FROM {one}; INSERT INTO {target} SELECT id, v FROM {two}")
    written = b"".join(file.read_bytes() for file in visible_files(tmp_path / "target"))
    assert written.decode("gb18030") == "1:€,é\n2:nil\n1:上§海\n3:\n"


def test_options_never_cross_a_sort_merge_join(any_engine, tmp_path):
    hive, sorted_buckets = any_engine, "CLUSTERED BY (id) SORTED BY (id) INTO 1 BUCKETS"
    latin = {"field.delim": ";", "serialization.encoding": "ISO-8859-1"}
    one = hive.table(
        place(tmp_path / "one", {"000000_0": b"1;\xe9\n2;b\n"}), properties=latin, partitioned=sorted_buckets
    )
    two = hive.table(
        place(tmp_path / "two", {"000000_0": "ü|1\nc|3\n"}), "w STRING, id INT", partitioned=sorted_buckets
    )
    hive("SET hive.optimize.bucketmapjoin=true; SET hive.optimize.bucketmapjoin.sortedmerge=true")
    hive("SET hive.auto.convert.join.noconditionaltask.size=1; SET hive.disable.unsafe.external.table.operations=false")
    query = f"SELECT a.v, b.w FROM {one} a JOIN {two} b ON a.id = b.id"
    assert "Reduce Output Operator" not in str(hive(f"SET hive.explain.user=false; EXPLAIN {query}"))
    assert hive.rows(query) == ["é|ü"]


def test_partitions(any_path, tmp_path):
    hive = any_path
    place(tmp_path, {"day=1/a.zip": zipped({"a.csv": "id;v\n1;a\n"}), "day=2/a.csv": "v,id\nb,2\n"})
    table = hive.table(tmp_path, partitioned="PARTITIONED BY (day INT)")
    hive(f"ALTER TABLE {table} ADD PARTITION (day=1) PARTITION (day=2) PARTITION (day=3)")
    assert hive.rows(f"SELECT * FROM {table}") == ["1|a|1", "2|b|2"]
    assert hive.rows(f"SELECT count(*) FROM {table} WHERE day = 3") == ["0"]
    assert hive.rows(f"SELECT DISTINCT day FROM {table}") == ["1", "2"]
    hive(f"ALTER TABLE {table} ADD COLUMNS (decant_member STRING); ALTER TABLE {table} CHANGE id id DECIMAL(11,1)")
    assert hive.rows(f"SELECT * FROM {table}") == ["1.0|a|a.csv|1", "2.0|b|~|2"]
    place(tmp_path, {"day=1/b.csv": "4,é\n", "day=2/a.csv": "v,id\n上,2\n".encode("gbk")})
    hive(f"ALTER TABLE {table} PARTITION (day=2) SET SERDEPROPERTIES ('serialization.encoding'='GBK')")
    assert hive.rows(f"SELECT v, day FROM {table}") == ["a|1", "é|1", "上|2"]


def test_load_data_and_create_table_as(any_engine, tmp_path):
    hive, name = any_engine, f"loaded{any_engine.id}"
    place(tmp_path, {"a.tar.gz": gzip.compress(tarred({"a.csv": b"1,a\n"}))})
    hive(f"CREATE TABLE {name} (id INT, v STRING) {DECANT}")
    hive(f"LOAD DATA LOCAL INPATH '{tmp_path}/a.tar.gz' INTO TABLE {name};" * 2)
    hive(f"CREATE TABLE {name}_orc STORED AS ORC AS SELECT *, INPUT__FILE__NAME AS file FROM {name}")
    rows = hive.rows(f"SELECT id, v, regexp_extract(file, '[^/]*$', 0) FROM {name}_orc")
    assert rows == ["1|a|a.tar.gz", "1|a|a.tar_copy_1.gz"]
    hive(f"ANALYZE TABLE {name} COMPUTE STATISTICS")
    assert hive.rows(f"SHOW TBLPROPERTIES {name} ('rawDataSize')")[0].startswith("8")


@pytest.mark.parametrize(
    ("serde", "line", "properties"),
    [
        ("serde2.JsonSerDe", '{"a": "1", "b": "zyx°上"}', {}),
        ("serde2.RegexSerDe", "1 zyx°上", {"input.regex": "(.) (.*)"}),
        ("serde2.OpenCSVSerde", '1;"zyx°上"', {"separatorChar": ";"}),
        ("serde2.lazy.LazySimpleSerDe", "1\tzyx°上", {"field.delim": "\t"}),
    ],
)
def test_lines_feed_other_serdes(hive, tmp_path, serde, line, properties):
    storage = f"ROW FORMAT SERDE 'org.apache.hadoop.hive.{serde}' {LINES}"
    for charset, declared in (("utf-16", {}), ("utf-16le", {"serialization.encoding": "UTF-16LE"})):
        member = f"header\r\n{line}\r\n".encode(charset)
        folder = place(tmp_path / charset, {"d.zip": zipped({"a.txt": member, "b.txt": member})})
        table = hive.table(
            folder, "a STRING, b STRING", properties | declared | {"skip.header.line.count": "1"}, storage
        )
        for path in PATHS.values():
            assert hive.rows(f"{path}; SELECT * FROM {table}") == ["1|zyx°上"] * 2


def test_a_line_that_the_serde_would_garble_is_refused(hive, tmp_path):
    folder = place(tmp_path, {"a": "1\x01上\n".encode("utf-16")})
    table = hive.table(folder, properties={"serialization.encoding": "ISO-8859-1"}, storage=LINES)
    assert "serialization.encoding" in hive.error(f"SELECT * FROM {table}")


def test_bad_rows_do_not_depend_on_the_columns_read(any_path, tmp_path):
    hive, folder = any_path, place(tmp_path, {"a.csv": b"1,a,1.5\nx,b,2\n3,c,y\n4\n5,\xff,1\n6,f,2\n"})
    columns = "id INT, v STRING, d DOUBLE, decant_error STRING, decant_raw STRING"
    skipping = hive.table(folder, columns, {"decant.on.error": "skip"})
    assert hive.rows(f"SELECT count(*) FROM {skipping}") == ["2"]
    assert hive.rows(f"SELECT v FROM {skipping}") == ["a", "f"]
    assert len(hive(f"SELECT * FROM {skipping}")) == 2
    keeping = hive.table(folder, columns, {"decant.on.error": "keep"})
    assert hive.rows(f"SELECT v FROM {keeping} WHERE decant_error IS NOT NULL") == ["b", "c", "~", "~"]
    assert hive.rows(f"SELECT id FROM {keeping} WHERE decant_error LIKE '%line 3, column d%'") == ["3"]
    assert hive.rows(f"SELECT count(*) FROM {keeping} WHERE decant_error IS NOT NULL") == ["4"]


def test_counters_report_what_was_read(hive, tmp_path):
    folder = place(tmp_path, {"d.zip": zipped({"a.csv": "1,a\n\n,\nx,b\n", "b.csv": "2,b\n3,c\n"})})
    table = hive.table(folder, properties={"decant.on.error": "skip"})
    hive("SET hive.tez.exec.print.summary=true")
    start = hive.server.log.stat().st_size
    assert hive.rows(f"SELECT count(*) FROM {table}") == ["3"]
    log = hive.server.log.read_bytes()[start:].decode()
    counters = dict(re.findall(r" ((?:EMPTY_|BAD_)?ROWS|MEMBERS): (\d+)$", log, re.MULTILINE))
    assert counters == {"ROWS": "3", "MEMBERS": "2", "EMPTY_ROWS": "2", "BAD_ROWS": "1"}


def test_create_table_refuses_a_bad_property(hive):
    create = f"CREATE TABLE refused (id INT) {DECANT} TBLPROPERTIES"
    assert "nearest is decant.on.error" in hive.error(f"{create} ('decant.on_eror'='skip')")
    assert "nearest valid value is excel" in hive.error(f"{create} ('decant.dialect'='excell')")
    serde = "ROW FORMAT SERDE 'io.decant.hive.DecantSerDe' WITH SERDEPROPERTIES ('serialization.encoding'='utf-9')"
    assert "utf-9" in hive.error(f"CREATE TABLE refused (id INT) {serde} {FORMATS}")
    assert "decant.trim" in hive.error(
        f"CREATE TABLE refused {DECANT} TBLPROPERTIES ('decant.trim'='si') AS SELECT 1 id"
    )
    assert hive("SHOW TABLES LIKE 'refused'") == []


def test_a_table_survives_a_bad_alter(hive, tmp_path):
    table = hive.table(place(tmp_path, {"a": "1,a\n"}))
    hive.error(f"ALTER TABLE {table} SET TBLPROPERTIES ('decant.trimm'='true')")
    assert "nearest is decant.trim" in hive.server.log.read_text()
    assert hive.rows(f"SELECT * FROM {table}") == ["1|a"]


def test_site_defaults_yield_to_the_table(any_path, tmp_path):
    hive, folder = any_path, place(tmp_path, {"a": b"title\n1,\x80\nx,b\n"})
    plain, own = hive.table(folder), hive.table(folder, properties={"serialization.encoding": "windows-1251"})
    hive("SET decant.default.serialization.encoding=windows-1252; SET decant.default.decant.on.error=skip")
    hive("SET decant.default.skip.header.line.count=1")
    assert hive.rows(f"SELECT * FROM {plain}") == ["1|€"]
    assert hive.rows(f"SELECT * FROM {own}") == ["1|Ђ"]


def test_a_session_setting_never_replaces_a_tables(hive, tmp_path):
    table = hive.table(place(tmp_path, {"a": "1,é\n"}))
    hive("SET serialization.encoding=ISO-8859-1")
    for path in PATHS.values():
        assert hive.rows(f"{path}; SELECT * FROM {table}") == ["1|é"]


def test_two_tables_over_one_folder_are_right_or_refused(any_engine, tmp_path):
    hive = any_engine
    folder = place(tmp_path, {"feed.zip": zipped({"a.csv": "1,a\n2,x\n", "b.csv": "b;1\n"})})
    one = hive.table(folder, properties={"decant.members": "a.csv"})
    two = hive.table(folder, "w STRING, id INT", {"decant.members": "b.csv"})
    hive("SET hive.auto.convert.join=false")
    for query, rows in {
        f"SELECT a.v, b.w FROM {one} a JOIN {two} b ON a.id = b.id": ["a|b"],
        f"SELECT v FROM {one} UNION ALL SELECT w FROM {two}": ["a", "b", "x"],
    }.items():
        if hive("SET hive.execution.engine") == [("hive.execution.engine=tez",)]:
            assert hive.rows(query) == rows
        else:
            assert "one location" in hive.error(query)


def test_half_of_the_pair_is_refused(hive, tmp_path):
    folder = place(tmp_path, {"a": "1,a\n"})
    assert "DecantLineInputFormat" in hive.error(f"SELECT * FROM {hive.table(folder, storage=FORMATS)}")
    serde_only = hive.table(folder, storage="ROW FORMAT SERDE 'io.decant.hive.DecantSerDe'")
    assert "STORED AS INPUTFORMAT" in hive.error(f"SELECT * FROM {serde_only}")


def test_a_table_of_a_thousand_columns(any_path, tmp_path):
    names = [f"c{number}" for number in range(1000)]
    text = (
        ",".join(reversed(names))
        + "\n"
        + "".join(",".join(str(row + n) for n in range(1000)) + "\n" for row in range(300))
    )
    table = any_path.table(place(tmp_path, {"a.csv": text}), ", ".join(f"{name} INT" for name in names))
    assert any_path(f"SELECT * FROM {table} WHERE c999 = 299") == [tuple(str(1298 - n) for n in range(1000))]


def test_the_widest_decimal(any_path, tmp_path):
    table = any_path.table(place(tmp_path, {"a": "9" * 36}), "n DECIMAL(38,2)")
    assert any_path.rows(f"SELECT n FROM {table}") == ["9" * 36 + ".00"]
