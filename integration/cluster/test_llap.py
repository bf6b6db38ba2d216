"""Queries whose tasks run in an LLAP daemon that has Decant on its classpath."""

import pytest
from harness import Server, Session, place, site_file, zipped

SETTINGS = {
    "hive.execution.mode": "llap",
    "hive.llap.execution.mode": "only",
    "hive.llap.io.allocator.direct": "false",
    "hive.fetch.task.conversion": "none",
}
ROWS = 60_000


@pytest.fixture(scope="module")
def hive(cluster, tmp_path_factory):
    home = tmp_path_factory.mktemp("llap")
    sites = ("--site", cluster / "cluster.xml", "--site", site_file(home, SETTINGS))
    server = Server(home / "hive.log", "--on", "llap", "--classpath", *sites)
    # Tez's master plans the splits, and is another JVM.
    with Session(server) as session:
        yield session
    server.close()


def test_a_daemon_reads_vectors_and_rows_and_writes(hive, tmp_path):
    def member(first):
        return ("id,v\n" + "".join(f'{id},"é\n"\n' for id in range(first, ROWS, 3)) + "End\n").encode("utf-16")

    folder = place(tmp_path / "d", {"d.zip": zipped({f"{first}.csv": member(first) for first in range(3)})})
    hive(f"dfs -put {folder} /llap")
    table = hive.table("hdfs:///llap", properties={"skip.header.line.count": "1", "skip.footer.line.count": "1"})
    query = f"SELECT count(*), sum(id), max(v) FROM {table}"
    totals = [(str(ROWS), str(ROWS * (ROWS - 1) // 2), "é\n")]
    assert "vectorized, llap" in str(hive(f"SET hive.explain.user=false; EXPLAIN {query}"))
    assert hive(query) == totals

    copy = hive.table("hdfs:///llap-export", properties={"decant.compression": "gzip"})
    hive(f"INSERT INTO {copy} SELECT * FROM {table}")
    assert hive(f"SET hive.vectorized.execution.enabled=false; {query}") == totals
    assert hive(query.replace(table, copy)) == totals
    assert "column v" in hive.error(f"SELECT count(*) FROM {hive.table('hdfs:///llap', 'id INT, v INT')}")
