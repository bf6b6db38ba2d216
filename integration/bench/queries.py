"""Times whole statements on HiveServer2 and Spark, by the clock and in the server's CPU time."""

import json
import os
import random
import shutil
import subprocess
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

import make_data
from report import DATA, ROOT, ROWS, check, file_of, print_head, print_row

COPIES = 4
DECANT = (
    "ROW FORMAT SERDE 'io.decant.hive.DecantSerDe' STORED AS INPUTFORMAT 'io.decant.hive.DecantInputFormat' "
    "OUTPUTFORMAT 'io.decant.hive.DecantOutputFormat'"
)
STOCK = "ROW FORMAT DELIMITED FIELDS TERMINATED BY ','"
WIDE = 60


class Data(NamedTuple):
    columns: str
    query: str


ORDERS = Data(
    make_data.COLUMNS,
    "SELECT city, status, count(*), sum(quantity), sum(price), max(shipped_at), round(avg(weight), 3) "
    "FROM {} GROUP BY city, status",
)
SURVEY = Data(
    "id INT, " + ", ".join(f"c{n} STRING" for n in range(WIDE)),
    "SELECT c0, count(*), max(c7), sum(length(c30)), max(c59) FROM {} GROUP BY c0",
)
SETS = {"plain": ORDERS, "gz": ORDERS, "bz2": ORDERS, "wide": SURVEY}


class Time(NamedTuple):
    wall: float
    cpu: float

    def __str__(self) -> str:
        return f"{self.wall:.1f} ({self.cpu:.1f})"


def folder_of(name: str) -> Path:
    """Some copies of a million rows, without a header."""
    folder = DATA / "queries" / name
    if not folder.exists():
        make_data.write(DATA / "orders", ROWS, ["plain"])
        body = survey() if name == "wide" else file_of("plain").read_bytes()[len(make_data.HEADER) :]
        command = {"gz": "gzip", "bz2": "bzip2"}.get(name, "cat")
        packed = subprocess.run([command], input=body, stdout=subprocess.PIPE, check=True).stdout
        folder.mkdir(parents=True)
        (folder / f"rows.{name}").write_bytes(packed * COPIES)
    return folder


def survey() -> bytes:
    """Wide, sparse and mostly text."""
    rng = random.Random(3)
    words = ["".join(rng.choices("aeioubcdfghlmnprstü ", k=rng.randint(3, 24))).strip() for _ in range(5000)]
    answers = words + [""] * 30_000
    rows = (f"{id},{rng.choice(words[:40])},{','.join(rng.choices(answers, k=WIDE - 1))}\n" for id in range(ROWS // 4))
    return "".join(rows).encode()


class Engine:
    def __init__(self, process: subprocess.Popen[str]) -> None:
        self.process = process
        self.tables = 0

    def ask(self, sql: str) -> list[list[str]]:
        assert self.process.stdin and self.process.stdout
        print(json.dumps({"session": 1, "sql": sql}), file=self.process.stdin, flush=True)
        answer = json.loads(self.process.stdout.readline())
        check(sql, answer.get("error"), None)
        return sorted(answer["rows"])

    def cpu(self) -> float:
        pid = self.process.pid
        jvm = Path(f"/proc/{pid}/task/{pid}/children").read_text().split()[0]
        return sum(map(int, Path(f"/proc/{jvm}/stat").read_text().split()[13:15])) / os.sysconf("SC_CLK_TCK")

    def time(self, sql: str) -> Time:
        start, used = time.perf_counter(), self.cpu()
        self.ask(sql)
        return Time(time.perf_counter() - start, self.cpu() - used)

    def table(self, name: str, storage: str, rest: str = "") -> str:
        self.tables += 1
        kind = "TABLE" if storage.startswith("USING") else "EXTERNAL TABLE"
        place = f"LOCATION 'file://{folder_of(name)}'"
        self.ask(f"CREATE {kind} t{self.tables} ({SETS[name].columns}) {storage} {place} {rest}")
        return f"t{self.tables}"

    def best(self, name: str, table: str, answers: dict[str, list[list[str]]]) -> Time:
        """After one run that warms up and checks the answer."""
        sql = SETS[name].query.format(table)
        answer = self.ask(sql)
        check(sql, answer, answers.setdefault(SETS[name].query, answer))
        times = [self.time(sql)]
        while len(times) < 3 and sum(taken.wall for taken in times) < 6:
            times.append(self.time(sql))
        return Time(*map(min, zip(*times, strict=True)))


@contextmanager
def engine(*flags: str) -> Iterator[Engine]:
    env = os.environ | {"DECANT_SQL_JAVA_OPTS": "-Xms3g -XX:+AlwaysPreTouch -XX:+UseParallelGC"}
    command = [str(ROOT / "integration/sql"), "--serve", *flags]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True, env=env) as process:
        started = Engine(process)
        started.ask("SELECT 1" if "--classpath" in flags else "ADD JAR ${hivevar:jar}")
        yield started


def queries() -> None:
    answers: dict[str, list[list[str]]] = {}
    times: dict[str, list[Time]] = {name: [] for name in SETS}

    def measure(hive: Engine, storage: str) -> None:
        for name in SETS:
            times[name].append(hive.best(name, hive.table(name, storage), answers))

    with engine() as hive:
        measure(hive, DECANT)
        hive.ask("SET hive.semantic.analyzer.hook=io.decant.hive.Vectorize")
        measure(hive, DECANT)
    with engine("--classpath") as hive:
        measure(hive, DECANT)
        measure(hive, STOCK)
        for name in ("plain", "wide"):
            hive.ask(f"CREATE TABLE orc_{name} STORED AS ORC AS SELECT * FROM {hive.table(name, DECANT)}")
            times[name].append(hive.best(name, f"orc_{name}", answers))
    print_head("GROUP BY, in seconds (CPU)", "Data", "ADD JAR", "With the hook", "Installed", "Stock text", "ORC")
    for name, row in times.items():
        print_row(name, *row, *[""] * (5 - len(row)))


def loads() -> None:
    print_head("Loading gzip into ORC, in seconds (CPU)", "Reader", "Tasks", "All tasks", "The longest")
    one_task = "TBLPROPERTIES ('decant.max.stream.tasks'='1')"
    readers = [
        ("Decant", DECANT, one_task),
        ("Decant", DECANT, ""),
        ("Stock", STOCK, ""),
    ]
    with engine("--classpath") as hive:
        hive.ask("SET mapreduce.input.fileinputformat.split.maxsize=60000000; SET tez.grouping.max-size=60000000")
        hive.ask(
            f"CREATE TABLE warm_up STORED AS ORC AS SELECT * FROM {hive.table('gz', DECANT)} WHERE order_id < 200000"
        )
        for title, storage, rest in readers:
            table, target = hive.table("gz", storage, rest), DATA / "loaded"
            shutil.rmtree(target, ignore_errors=True)
            start = time.time()
            taken = hive.time(
                f"CREATE TABLE orc_{table} STORED AS ORC LOCATION 'file://{target}' AS SELECT * FROM {table}"
            )
            # Local mode runs one task at a time, so each file's time ends one task and starts the next.
            ends = sorted(file.stat().st_mtime for file in target.glob("0*"))
            longest = max(end - before for before, end in zip([start, *ends], ends, strict=False))
            check(title, hive.ask(f"SELECT count(order_id) FROM orc_{table}"), [[str(COPIES * ROWS)]])
            print_row(title, len(ends), taken, f"{longest:.1f}")


def spark() -> None:
    answers: dict[str, list[list[str]]] = {}
    print_head("GROUP BY on Spark, in seconds (CPU)", "Data", "Decant", "Spark's CSV reader")
    with engine("--on", "spark") as session:
        tables = [session.table("plain", storage) for storage in (DECANT, "USING csv")]
        print_row("plain", *(session.best("plain", table, answers) for table in tables))
