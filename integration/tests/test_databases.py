"""The postgres and mysql dialects against the real servers, in both directions. Neither opens a port."""

import subprocess
import tempfile
import time
from pathlib import Path

import pytest
from harness import ROOT, visible_files

BIN = ROOT / ".tools/databases/bin"
# Neither server runs as root.
AS_NOBODY = ["unshare", "--map-user=65534", "--map-group=65534"]
TEXTS = ["plain", "", " a ", "a\tb\nc\rd", "\\", "\\N", "\\.", "NULL", '"q"', "\b\f\v\x1a\x01", "é中😀"]
COLUMNS = "id INT, v STRING, paid BOOLEAN, n DECIMAL(9,2), at_time TIMESTAMP, bytes BINARY"
SHOWN = "id, lower(hex(v)), paid, n, CAST(at_time AS STRING), lower(hex(bytes))"


def run(*command, given=b""):
    done = subprocess.run(command, input=given, capture_output=True)
    assert done.returncode == 0, done.stderr
    return done.stdout


def serve(command, client):
    with subprocess.Popen([*AS_NOBODY, *command], stderr=subprocess.DEVNULL) as server:
        try:
            while subprocess.run(client, input=b"SELECT 1;", capture_output=True).returncode != 0:
                assert server.poll() is None
                time.sleep(0.2)
            yield lambda sql: run(*client, given=sql.encode()).decode()
        finally:
            server.terminate()


@pytest.fixture
def home():
    """A socket's path must be short."""
    with tempfile.TemporaryDirectory() as folder:
        yield Path(folder)


@pytest.fixture
def postgres(home):
    run(*AS_NOBODY, BIN / "initdb", "--no-sync", "--encoding=UTF8", "--locale=C", "--username=test", home / "data")
    client = [BIN / "psql", "-qAt", "-v", "ON_ERROR_STOP=1", "-h", home, "-U", "test", "postgres"]
    yield from serve([BIN / "postgres", "-D", home / "data", "-k", home, "-c", "listen_addresses="], client)


@pytest.fixture
def mysql(home):
    daemon, socket = [BIN / "mysqld", "--no-defaults", f"--datadir={home}/data"], f"--socket={home}/socket"
    run(*AS_NOBODY, *daemon, "--initialize-insecure")
    client = [BIN / "mysql", "--no-defaults", socket, "-uroot", "-N", "--default-character-set=utf8mb4"]
    yield from serve([*daemon, socket, "--skip-networking", "--mysqlx=OFF", "--secure-file-priv="], client)


def values(texts, text_of, bytes_of):
    rows = [
        f"({id}, {text_of(text)}, true, -1.50, '2024-03-05 01:02:03.45', {bytes_of(text)})"
        for id, text in enumerate(text.encode().hex() for text in texts)
    ]
    return ", ".join([*rows, "(99, NULL, false, NULL, NULL, NULL)"])


def read_and_write_back(hive, tmp_path, dialect, texts):
    given, copy = (hive.table(tmp_path / name, COLUMNS, {"decant.dialect": dialect}) for name in ("in", "out"))
    spelt = [text.encode().hex() for text in texts]
    expected = [f"{id}|{text}|true|-1.50|2024-03-05 01:02:03.45|{text}" for id, text in enumerate(spelt)]
    assert hive.rows(f"SELECT {SHOWN} FROM {given}") == sorted([*expected, "99|~|false|~|~|~"])
    hive(f"INSERT INTO {copy} SELECT * FROM {given}")
    [file] = visible_files(tmp_path / "out")
    return file


def test_postgres(hive, postgres, tmp_path):
    rows = values(TEXTS, lambda text: f"convert_from('\\x{text}', 'UTF8')", lambda text: f"'\\x{text}'")
    postgres("CREATE TABLE t (id int, v text, paid boolean, n numeric(9,2), at_time timestamp, bytes bytea);")
    (tmp_path / "in").mkdir()
    postgres(f"INSERT INTO t VALUES {rows}; COPY t TO '{tmp_path}/in/t.txt';")
    file = read_and_write_back(hive, tmp_path, "postgres", TEXTS)
    postgres(f"CREATE TABLE back (LIKE t); COPY back FROM '{file}';")
    assert postgres("SELECT count(*) FROM (TABLE t INTERSECT TABLE back) same;") == f"{len(TEXTS) + 1}\n"


def test_postgres_arrays(hive, postgres, tmp_path):
    texts = [*TEXTS, "NULL", "{a,b}", " "]
    items = ", ".join(f"convert_from('\\x{text.encode().hex()}', 'UTF8')" for text in texts)
    (tmp_path / "in").mkdir()
    postgres("CREATE TABLE t (texts text[], grid int[][], none date[]);")
    postgres(f"INSERT INTO t VALUES (ARRAY[{items}, NULL], '{{{{1,2}},{{3,NULL}}}}', '{{}}');")
    postgres(f"COPY t TO '{tmp_path}/in/t.txt';")
    columns = "texts ARRAY<STRING>, grid ARRAY<ARRAY<INT>>, nothing ARRAY<DATE>"
    given, copy = (hive.table(tmp_path / name, columns, {"decant.dialect": "postgres"}) for name in ("in", "out"))
    shown = ", ".join(f"lower(hex(texts[{at}]))" for at in range(len(texts) + 1))
    [row] = hive(f"SELECT {shown}, grid, nothing FROM {given}")
    assert row == (*(text.encode().hex() for text in texts), None, "[[1,2],[3,null]]", "[]")
    hive(f"INSERT INTO {copy} SELECT * FROM {given}")
    postgres(f"CREATE TABLE back (LIKE t); COPY back FROM '{visible_files(tmp_path / 'out')[0]}';")
    assert postgres("SELECT count(*) FROM (TABLE t INTERSECT TABLE back) same;") == "1\n"


def test_mysql(hive, mysql, tmp_path):
    texts = [*TEXTS, "a\0b", "ends in CR\r"]
    rows = values(texts, lambda text: f"x'{text}'", lambda text: f"x'{text}'")
    columns = "id int, v text COLLATE utf8mb4_0900_bin, paid boolean, n decimal(9,2), at_time datetime(2), bytes blob"
    (tmp_path / "in").mkdir()
    mysql(f"CREATE DATABASE d; USE d; CREATE TABLE t ({columns}); INSERT INTO t VALUES {rows};")
    mysql(f"SELECT * FROM d.t INTO OUTFILE '{tmp_path}/in/t.txt';")
    file = read_and_write_back(hive, tmp_path, "mysql", texts)
    mysql(f"USE d; CREATE TABLE back LIKE t; LOAD DATA INFILE '{file}' INTO TABLE back;")
    assert mysql("SELECT count(*) FROM (TABLE d.t INTERSECT TABLE d.back) same;") == f"{len(texts) + 1}\n"
