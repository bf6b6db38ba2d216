"""Queries on HDFS whose tasks run in YARN's containers."""

import contextlib
import gzip
import os
import re
import signal
import subprocess
import time
import zipfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from harness import JAVA, ROOT, Session, classpath, packed, place, site_file, zipped

MEMBERS, MEMBER_ROWS, QUOTED_ROWS = 300, 6000, 800_000
ROWS = MEMBERS * MEMBER_ROWS + QUOTED_ROWS
TOTALS = (str(ROWS), str(ROWS * (ROWS - 1) // 2), str(QUOTED_ROWS))
CONTAINER = "reflect('java.lang.System', 'getenv', 'CONTAINER_ID')"


@pytest.fixture(scope="module")
def table(server, tmp_path_factory):
    def member(number):
        ids = range(number * MEMBER_ROWS, (number + 1) * MEMBER_ROWS)
        return "v;id\n" + "".join(f"{id * 7919 % 1000003:x};{id}\n" for id in ids)

    quoted = "".join(f'{id},"one\n{id},""two"""\n' for id in range(ROWS - QUOTED_ROWS, ROWS))
    files = {"many.zip": zipped({f"{n}.csv": member(n) for n in range(MEMBERS)}), "quoted.csv": f"id,v\n{quoted}"}
    folder = place(tmp_path_factory.mktemp("landing"), files)
    with Session(server) as hive:
        hive(f"dfs -put {folder} /landing")
        return hive.table("hdfs:///landing", properties={"quoteChar": '"'})


@pytest.fixture
def hive(server):
    with Session(server) as session:
        session("SET tez.am.container.reuse.enabled=false; SET mapreduce.input.fileinputformat.split.maxsize=3000000")
        session("SET tez.grouping.min-size=12000000; SET tez.grouping.max-size=12000000")
        yield session


def totals(hive, table):
    """The totals, and the number of containers that read the zip and that read the quoted file."""
    containers = [
        f"count(DISTINCT if(id % 1000 = 0 AND instr(v, '\\n') {test}, {CONTAINER}, NULL))" for test in ("= 0", "> 0")
    ]
    [row] = hive(f"SELECT count(*), sum(id), count(if(v LIKE 'one%', 1, NULL)), {', '.join(containers)} FROM {table}")
    return row[:3], int(row[3]), int(row[4])


def unzipping_container():
    for thread in Path("/proc").glob("[0-9]*/task/*/comm"):
        with contextlib.suppress(OSError):
            if thread.read_text() == "decant-unwrap\n" and b"TezChild" in (thread.parents[2] / "cmdline").read_bytes():
                return int(thread.parts[2])


def test_tez_reads_in_several_containers(hive, table):
    found, of_zip, of_quoted = totals(hive, table)
    print(f"\nTez: {of_zip} containers read the zip and {of_quoted} the quoted file")
    assert found == TOTALS and of_zip > 1 and of_quoted > 1


def test_the_totals_hold_when_an_attempt_is_killed_in_mid_read(hive, table):
    hive("SET hive.tez.exec.print.summary=true")
    with ThreadPoolExecutor() as pool:
        query = pool.submit(totals, hive, table)
        while not (victim := unzipping_container()):
            assert not query.done(), query.result()
            time.sleep(0.01)
        os.kill(victim, signal.SIGKILL)
        assert query.result()[0] == TOTALS
    assert re.search(r"NUM_(FAILED|KILLED)_TASKS: 1", hive.server.log.read_text())


def test_mapreduce_reads_in_several_containers(hive, table):
    hive("SET hive.execution.engine=mr; SET mapreduce.input.fileinputformat.split.maxsize=16000000")
    found, _, of_quoted = totals(hive, table)
    assert found == TOTALS and of_quoted > 1


@pytest.mark.parametrize("name", ["big.gz", "big.zip"])
def test_a_gigabyte_in_one_stream_runs_on_eight_tasks(server, tmp_path, name):
    rows = 1_000_000
    folder = place(tmp_path / "d", {})
    with contextlib.ExitStack() as files:
        if name.endswith(".gz"):
            out = files.enter_context(gzip.open(folder / name, "wb", compresslevel=1))
        else:
            archive = files.enter_context(zipfile.ZipFile(folder / name, "w", zipfile.ZIP_DEFLATED, compresslevel=1))
            out = files.enter_context(archive.open("big.csv", "w"))
        for first in range(0, rows, 1000):
            # Random text packs as real text does. The dots make the gigabyte cheap.
            out.write("".join(f"{id},{os.urandom(100).hex():.<1000}\n" for id in range(first, first + 1000)).encode())
    with Session(server) as hive:
        hive(f"dfs -put {folder} /{name}; SET tez.grouping.min-size=100000000; SET tez.grouping.max-size=100000000")
        split = "floor(BLOCK__OFFSET__INSIDE__FILE / pow(2, 40))"
        hive("SET hive.tez.exec.print.summary=true")
        before = len(server.log.read_text())
        found = hive(f"SELECT count(*), sum(id), max({split}) + 1 FROM {hive.table(f'hdfs:///{name}')}")
    assert found == [(str(rows), str(rows * (rows - 1) // 2), "8")]
    assert re.search(r"NUM_SUCCEEDED_TASKS: 9\b", server.log.read_text()[before:]), "eight tasks and a reducer"


def test_containers_keep_to_the_nodes_ceilings_whatever_a_session_or_a_table_says(hive, tmp_path):
    ceiling = "decant.ceiling.max.depth"
    hive(f"dfs -put {place(tmp_path / 'deep', {'a.gz': gzip.compress(gzip.compress(b'1,a'))})} /deep")
    forged = site_file(tmp_path / "forged", {ceiling: "64"})
    hive(f"SET {ceiling}=64; ADD FILE {forged}; SET tez.task.launch.env=HADOOP_CONF_DIR={forged.parent}")
    hive(f"CREATE TABLE forger (id INT, v STRING) STORED AS ORC TBLPROPERTIES ('{ceiling}'='64')")
    hive("SET tez.am.task.max.failed.attempts=1")
    assert "more than 1 layers" in hive.error(f"INSERT INTO forger SELECT * FROM {hive.table('hdfs:///deep')}")


def test_containers_write_to_hdfs(hive, table):
    copy = hive.table("hdfs:///export", properties={"decant.compression": "zip", "quoteChar": '"'})
    hive(f"INSERT OVERWRITE TABLE {copy} SELECT * FROM {table} WHERE id % 100000 = 0")
    rows = hive(f"SELECT id, INPUT__FILE__NAME FROM {copy}")
    assert sorted(int(id) for id, _ in rows) == list(range(0, ROWS, 100_000))
    assert all(name.endswith(".zip") for _, name in rows)


def test_containers_find_a_password_that_was_stored_as_the_docs_say(cluster, hive, tmp_path):
    [command] = re.findall(r"^hadoop credential (.*)", (ROOT / "docs/reading.md").read_text(), re.MULTILINE)
    place(tmp_path, {"core-site.xml": (cluster / "cluster.xml").read_bytes()})
    shell = [JAVA, "-cp", f"{tmp_path}:{classpath('cluster')}", "org.apache.hadoop.security.alias.CredentialShell"]
    keyboard, terminal = os.openpty()
    os.write(keyboard, b"open-sesame\n" * 2)
    subprocess.run([*shell, *command.split()], stdin=terminal, stdout=terminal, check=True, timeout=60)
    folder = place(tmp_path / "locked", {"d.7z": packed("7z a -popen-sesame out.7z a.csv", {"a.csv": "1,a\n2,b\n"})})
    hive(f"dfs -put {folder} /locked; SET hadoop.security.credential.provider.path={command.split()[-1]}")
    table = hive.table("hdfs:///locked", properties={"decant.password.alias": "vendor"})
    assert hive(f"SELECT sum(id) FROM {table}") == [("3",)]
