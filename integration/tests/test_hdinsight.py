"""Hive with the settings that HDInsight has, and the defaults that the other tests turn off."""

import lzma
import re
import resource
import struct
import zlib
from concurrent.futures import ThreadPoolExecutor

import pytest
from harness import DECANT, LINES, PATHS, ROOT, QueryError, Server, Session, place, site_file, visible_files, zipped

MANAGED = {
    # Apache Hive 3.1.3 does not know this one yet.
    "hive.strict.managed.tables": "true",
    "hive.create.as.insert.only": "true",
    "metastore.create.as.acid": "true",
    "hive.support.concurrency": "true",
    "hive.txn.manager": "org.apache.hadoop.hive.ql.lockmgr.DbTxnManager",
    "hive.exec.dynamic.partition.mode": "nonstrict",
}
HIVES_DEFAULTS = {
    "hive.server2.enable.doAs": "true",
    "hive.stats.column.autogather": "true",
}
SPARED = "'no_auto_compaction'='true'"


def serve(tmp_path_factory, settings, *flags, **options):
    folder = tmp_path_factory.mktemp("server")
    server = Server(folder / "hive.log", "--site", site_file(folder, settings), *flags, **options)
    yield server
    server.close()


@pytest.fixture(scope="module")
def managed_server(tmp_path_factory):
    yield from serve(tmp_path_factory, MANAGED, "--classpath")


@pytest.fixture
def managed(managed_server):
    with Session(managed_server, jar=None) as session:
        yield session


def files_of(hive, table):
    return visible_files(hive.server.jvm() / "cwd/warehouse" / table)


def load(hive, table, folder, files):
    for name in place(folder, files).iterdir():
        hive(f"LOAD DATA LOCAL INPATH '{name}' INTO TABLE {table}")


def test_a_table_that_would_be_compacted_is_refused(managed):
    message = managed.error(f"CREATE TABLE refused (id INT) {DECANT}")
    assert "EXTERNAL" in message and "no_auto_compaction" in message


def test_the_smoke_test_proves_the_guards(managed, tmp_path):
    """Each statement that the page marks must fail with the words that it gives."""
    [block] = re.findall(r"```hql\n(.*?)```", (ROOT / "docs/hdinsight.md").read_text(), re.DOTALL)
    statements = re.findall(r"(?s)(\w.*?);(?: -- Fails: (.*?))?\n", block.replace("/tmp/decant", f"file://{tmp_path}"))
    assert sum(bool(words) for _, words in statements) == 2
    for statement, words in statements:
        if words:
            assert words in managed.error(statement)
        else:
            managed(statement)


def test_the_compactor_leaves_every_archive_as_it_was(managed, tmp_path):
    hive = managed
    archives = {f"{id}.zip": zipped({"a.csv": f"id,v,more\n{id},a,b\n", "notes.txt": "kept"}) for id in range(12)}
    picked = f"'decant.members'='*.csv', {SPARED}"
    hive(f"CREATE TABLE old (id INT, v STRING) {DECANT} TBLPROPERTIES ({picked})")
    # This is the table as 0.1.0 stored it.
    hive("ALTER TABLE old UNSET TBLPROPERTIES ('no_auto_compaction')")
    hive(f"CREATE TABLE old_lines (line STRING) {LINES} TBLPROPERTIES ('decant.members'='*.csv')")
    hive("CREATE TABLE stock (line STRING)")
    load(hive, "old", tmp_path / "zips", archives)
    load(hive, "old_lines", tmp_path / "zips", archives)
    load(hive, "stock", tmp_path / "texts", {f"{id}.txt": f"{id}\n" for id in range(12)})
    # The compactor needs a table that the metastore makes for the first column statistics.
    hive("CREATE EXTERNAL TABLE any_table (id INT); INSERT INTO any_table VALUES (1)")
    hive("ANALYZE TABLE any_table COMPUTE STATISTICS FOR COLUMNS")
    for _ in range(4):
        hive("!compact")
    assert len(files_of(hive, "stock")) == 1, "the compactor did not run"
    for table in ("old", "old_lines"):
        assert sorted(file.read_bytes() for file in files_of(hive, table)) == sorted(archives.values())
    assert "Decant refuses this compaction" in hive.server.log.read_text()
    for path in ("fetch", "tez"):
        assert hive.rows(f"{PATHS[path]}; SELECT * FROM old") == sorted(f"{id}|a" for id in range(12))


def test_files_written_into_a_transactional_table_are_read_without_an_extension(managed):
    managed(f"CREATE TABLE written (id INT) {DECANT} TBLPROPERTIES ('decant.compression'='zip', {SPARED})")
    managed("INSERT INTO written VALUES (1), (2); INSERT INTO written VALUES (3)")
    assert [file.read_bytes()[:2] for file in files_of(managed, "written")] == [b"PK"] * 2
    assert managed.rows("SELECT * FROM written") == ["1", "2", "3"]


@pytest.fixture(scope="module")
def default_server(tmp_path_factory):
    yield from serve(tmp_path_factory, HIVES_DEFAULTS)


def test_reading_and_writing_as_the_user_and_with_column_statistics(default_server, tmp_path):
    with Session(default_server) as hive:
        given = hive.table(place(tmp_path / "in", {"a.zip": zipped({"a.csv": 'v;id\n"a\nb";1\nc;2\n'})}))
        for path, sql in PATHS.items():
            copy = hive.table(tmp_path / path, properties={"decant.compression": "gzip"})
            hive(f"{sql}; INSERT OVERWRITE TABLE {copy} SELECT * FROM {given}")
            assert hive.rows(f"SELECT * FROM {copy}") == ["1|a\nb", "2|c"]
            assert hive.rows(f"SELECT a.v FROM {given} a JOIN {copy} b ON a.id = b.id + 1") == ["c"]


def xz_with_a_dictionary_of_512_mib(text):
    data = lzma.compress(text, preset=0)
    header = data[12:16] + b"\x22" + data[17:20]
    return data[:12] + header + struct.pack("<I", zlib.crc32(header)) + data[24:]


def test_twenty_greedy_queries_share_one_budget(default_server, tmp_path):
    rows = 200_000
    text = "".join(f"{id},a\n" for id in range(rows)).encode()
    with Session(default_server) as first:
        folder = place(tmp_path, {"a.xz": xz_with_a_dictionary_of_512_mib(text)})
        # The decoder takes a little more than its dictionary.
        table = first.table(folder, properties={"decant.max.memory.bytes": str(520 << 20)})
    sessions = [Session(default_server) for _ in range(20)]
    jvm = default_server.jvm()
    used = int(re.search(r"VmData:\s+(\d+)", (jvm / "status").read_text())[1]) << 10
    # Room for the rest of the heap and the budget of 2 GiB, but not for 20 dictionaries.
    cap = used + (5 << 30)
    resource.prlimit(int(jvm.name), resource.RLIMIT_DATA, (cap, cap))

    def query(session):
        try:
            return session(f"SELECT id FROM {table} WHERE id = {rows - 1}")
        except QueryError as error:
            return str(error)

    with ThreadPoolExecutor(len(sessions)) as pool:
        assert list(pool.map(query, sessions)) == [[(str(rows - 1),)]] * len(sessions)
    assert sessions[0](f"SELECT id FROM {table} LIMIT 1") == [("0",)]


def test_no_table_and_no_set_passes_a_ceiling(hive, tmp_path):
    data = lzma.compress(b"1,a\n", preset=0)
    header = data[12:16] + b"\x26" + data[17:20]
    folder = place(tmp_path, {"2-GiB.xz": data[:12] + header + struct.pack("<I", zlib.crc32(header)) + data[24:]})
    table = hive.table(folder, properties={"decant.max.memory.bytes": str(1 << 40)})
    hive(f"SET decant.ceiling.max.memory.bytes={1 << 40}")
    assert "decant.max.memory.bytes" in hive.error(f"SELECT * FROM {table}")
