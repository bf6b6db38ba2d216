"""A live HiveServer2, the command line, and archives made by other tools."""

import io
import itertools
import json
import os
import queue
import subprocess
import tarfile
import tempfile
import threading
import tomllib
import zipfile
from pathlib import Path
from xml.sax.saxutils import escape

ROOT = Path(__file__).resolve().parents[2]
VERSION = tomllib.loads((ROOT / "Cargo.toml").read_text())["workspace"]["package"]["version"]
# Another JAR shows that a new test fails on an earlier release.
JAR = Path(os.environ.get("DECANT_JAR", ROOT / f"build/libs/decant-{VERSION}.jar"))
JAVA = ROOT / ".tools/jdk8/bin/java"
FORMATS = "STORED AS INPUTFORMAT 'io.decant.hive.DecantInputFormat' OUTPUTFORMAT 'io.decant.hive.DecantOutputFormat'"
DECANT = f"ROW FORMAT SERDE 'io.decant.hive.DecantSerDe' {FORMATS}"
LINES = (
    "STORED AS INPUTFORMAT 'io.decant.hive.DecantLineInputFormat' "
    "OUTPUTFORMAT 'org.apache.hadoop.hive.ql.io.HiveIgnoreKeyTextOutputFormat'"
)
PATHS = {
    "fetch": "SET hive.fetch.task.conversion=more; SET hive.execution.engine=tez",
    "tez": "SET hive.fetch.task.conversion=none; SET hive.execution.engine=tez",
    "mr": "SET hive.fetch.task.conversion=none; SET hive.execution.engine=mr",
}
CODECS = ",".join(f"io.decant.codec.{name}Codec" for name in ("Zip", "SevenZip", "Tar", "Tgz", "TarGz"))
numbers = itertools.count()


class QueryError(Exception):
    pass


class Server:
    def __init__(self, log, *flags, java_options="", log_level="warn"):
        self.log = log
        options = f"-XX:TieredStopAtLevel=1 -XX:+UseSerialGC {java_options}"
        env = {"DECANT_SQL_LOG": str(log), "DECANT_SQL_LOG_LEVEL": log_level, "DECANT_SQL_JAVA_OPTS": options}
        self.process = subprocess.Popen(
            [ROOT / "integration/sql", "--serve", "--jar", JAR, *flags],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            env=os.environ | env,
        )
        self.answers = {}
        threading.Thread(target=self.deliver, daemon=True).start()

    def deliver(self):
        for line in self.process.stdout:
            answer = json.loads(line)
            self.answers[answer["session"]].put(answer)

    def ask(self, session, **request):
        answers = self.answers.setdefault(session, queue.Queue())
        self.process.stdin.write(json.dumps({"session": session, **request}).encode() + b"\n")
        self.process.stdin.flush()
        answer = answers.get(timeout=300)
        if "error" in answer:
            raise QueryError(answer["error"])
        return [tuple(row) for row in answer["rows"]]

    def jvm(self):
        """The JVM's folder under /proc."""
        pid = self.process.pid
        return Path("/proc", Path(f"/proc/{pid}/task/{pid}/children").read_text().split()[0])

    def close(self):
        self.process.stdin.close()
        self.process.wait(timeout=60)


class Session:
    def __init__(self, server, jar="${hivevar:jar}"):
        self.server, self.id = server, next(numbers)
        if jar:
            self(f"ADD JAR {jar}")

    def __call__(self, sql):
        """The rows of the last statement."""
        return self.server.ask(self.id, sql=sql)

    def rows(self, sql):
        """Sorted, each joined by | with ~ for NULL."""
        return sorted("|".join("~" if value is None else value for value in row) for row in self(sql))

    def error(self, sql):
        try:
            rows = self(sql)
        except QueryError as error:
            return str(error)
        raise AssertionError(f"no error but {rows[:3]}")

    def table(self, folder, columns="id INT, v STRING", properties=None, storage=DECANT, partitioned=""):
        name, location = f"t{next(numbers)}", folder if ":" in str(folder) else f"file://{folder}"
        pairs = ", ".join(f"{literal(key)}={literal(value)}" for key, value in (properties or {}).items())
        self(
            f"CREATE EXTERNAL TABLE {name} ({columns}) {partitioned} {storage} LOCATION '{location}'"
            + (f" TBLPROPERTIES ({pairs})" if pairs else "")
        )
        return name

    def close(self):
        self.server.ask(self.id)

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.close()


def literal(text):
    units = text.encode("utf-16be")
    codes = (int.from_bytes(units[at : at + 2]) for at in range(0, len(units), 2))
    return (
        "'"
        + "".join(chr(c) if c < 128 and (chr(c).isalnum() or chr(c) in " ._-,") else f"\\u{c:04X}" for c in codes)
        + "'"
    )


def decant(*arguments, status=0, env=None, java=(JAVA, "-jar", JAR)):
    done = subprocess.run(
        [*java, *map(str, arguments)],
        capture_output=True,
        env=os.environ | {"LC_ALL": "C.UTF-8"} | (env or {}),
        timeout=120,
    )
    out, err = done.stdout.decode(), done.stderr.decode()
    assert done.returncode == status, err
    assert "\tat " not in err
    return out, err


def place(folder, files):
    for name, data in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(data.encode() if isinstance(data, str) else data)
    folder.mkdir(parents=True, exist_ok=True)
    return folder


def zipped(members):
    out = io.BytesIO()
    with zipfile.ZipFile(out, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in members.items():
            archive.writestr(name, data)
    return out.getvalue()


def tarred(members):
    out = io.BytesIO()
    with tarfile.open(fileobj=out, mode="w") as archive:
        for name, data in members.items():
            info = tarfile.TarInfo(name)
            info.size = len(data)
            archive.addfile(info, io.BytesIO(data))
    return out.getvalue()


def packed(command, members):
    """What a shell command makes of the members, as the file `out.*`."""
    with tempfile.TemporaryDirectory() as folder:
        subprocess.run(command, shell=True, cwd=place(Path(folder), members), check=True, capture_output=True)
        return next(Path(folder).glob("out.*")).read_bytes()


def site_file(folder, settings):
    entries = (
        f"<property><name>{key}</name><value>{escape(value)}</value></property>" for key, value in settings.items()
    )
    return place(folder, {"core-site.xml": f"<configuration>{''.join(entries)}</configuration>"}) / "core-site.xml"


def classpath(name):
    return (ROOT / f"build/integration/{name}.classpath").read_text()


def visible_files(folder):
    return sorted(path for path in folder.rglob("*") if path.is_file() and not path.name.startswith((".", "_")))
