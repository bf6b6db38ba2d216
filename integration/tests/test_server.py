"""Decant inside someone else's HiveServer2: it never crashes, leaks or tells a password there."""

import gzip
import os
import re
import subprocess
import zipfile
from concurrent.futures import ThreadPoolExecutor

import pytest
from harness import (
    JAR,
    JAVA,
    PATHS,
    ROOT,
    Server,
    Session,
    classpath,
    decant,
    packed,
    place,
    site_file,
    tarred,
    visible_files,
    zipped,
)

ROWS = "".join(f"{id},v{id * 7919 % 100003}\n" for id in range(200_000)).encode()


def open_files(server):
    links = []
    for descriptor in (server.jvm() / "fd").iterdir():
        try:
            links.append(os.readlink(descriptor))
        except FileNotFoundError:
            continue
    return links


def test_sessions_share_one_library_and_leave_nothing_behind(server, tmp_path):
    folder = place(tmp_path / "data", {"nested.tgz": gzip.compress(tarred({"in.zip": zipped({"a.csv": ROWS})}))})
    spool = place(tmp_path / "spool", {})
    with Session(server) as first:
        table = first.table(folder)

    def query(_):
        with Session(server) as session:
            session(f"SET decant.tmp.dir={spool}")
            assert session(f"SELECT id FROM {table} LIMIT 1") == [("0",)]
            return [session(f"SELECT v FROM {table} WHERE id = 199999") for _ in range(5)]

    with ThreadPoolExecutor(2) as pool:
        assert list(pool.map(query, range(4))) == [[[(f"v{199999 * 7919 % 100003}",)]] * 5] * 4
    for path in ("tez", "mr", "tez", "mr"):
        with Session(server) as session:
            assert session(f"{PATHS[path]}; SELECT count(*) FROM {table}") == [("200000",)]

    jvm = server.jvm()
    libraries = set(re.findall(r"\S*libdecant\.so.*", (jvm / "maps").read_text()))
    assert len(libraries) == 1 and libraries.pop().endswith("(deleted)")
    assert not list((jvm / "cwd/tmp").rglob("*decant*.so")) and not list(spool.iterdir())
    assert not [link for link in open_files(server) if str(tmp_path) in link]
    threads = subprocess.run(f"cat {jvm}/task/*/comm", shell=True, capture_output=True, text=True).stdout
    assert "java" in threads and "decant-unwrap" not in threads


def test_a_failure_names_the_file_and_the_server_goes_on(any_path, tmp_path):
    hive = any_path
    good = hive.table(place(tmp_path / "good", {"a": "1,a\n"}))
    damaged = hive.table(place(tmp_path / "damaged", {"half.gz": gzip.compress(ROWS)[:100_000]}))
    remote = (
        place(tmp_path / "remote", {"unreachable.csv": ROWS}),
        place(tmp_path / "packed", {"unreachable.gz": gzip.compress(ROWS)}),
    )
    failures = {
        damaged: ["half.gz", "cut short"],
        hive.table(f"probe://{remote[0]}"): ["unreachable.csv", "the storage account is unreachable"],
        hive.table(f"probe://{remote[1]}"): ["unreachable.gz", "the storage account is unreachable"],
    }
    for table, words in failures.items():
        message = hive.error(f"SELECT id FROM {table} WHERE v = 'none'")
        assert all(word in message for word in words), message
        assert hive.rows(f"SELECT * FROM {good}") == ["1|a"]
    assert not [link for link in open_files(hive.server) if str(tmp_path) in link]


def test_a_panic_names_the_file_and_the_server_goes_on(tmp_path):
    faulty = tmp_path / "decant-faulty.jar"
    with zipfile.ZipFile(JAR) as source, zipfile.ZipFile(faulty, "w") as target:
        for name in source.namelist():
            library = ROOT / "target/debug/libdecant.so"
            target.writestr(name, library.read_bytes() if name.endswith(".so") else source.read(name))
    server = Server(tmp_path / "hive.log")
    try:
        hive = Session(server, jar=None)
        hive(f"SET decant.tmp.dir={tmp_path}/missing; ADD JAR {faulty}")
        try_table = "CREATE TABLE t (v STRING) ROW FORMAT SERDE 'io.decant.hive.DecantSerDe'"
        assert "set decant.tmp.dir to another" in hive.error(try_table)
        hive(f"SET decant.tmp.dir={tmp_path}")
        bad, good = (
            hive.table(place(tmp_path / name, {f"{name}.csv": gzip.compress(ROWS[:5])})) for name in ("panic", "good")
        )
        for path in PATHS.values():
            assert "panic.csv: an internal error in Decant" in hive.error(f"{path}; SELECT * FROM {bad}")
            assert hive.rows(f"SELECT * FROM {good}") == ["0|v0"]
    finally:
        server.close()


def test_a_password_comes_from_a_credential_store_and_shows_nowhere(tmp_path):
    password, store = "open-sesame-7", f"jceks://file{tmp_path}/store.jceks"
    hadoop = [JAVA, "-cp", classpath("hive3")]
    for alias, value in (("vendor", password), ("decant.partner", password), ("stale", "open-barley-9")):
        create = [
            "org.apache.hadoop.security.alias.CredentialShell",
            "create",
            alias,
            "-value",
            value,
            "-provider",
            store,
        ]
        subprocess.run([*hadoop, *create], check=True, capture_output=True)
    kinds = {"zipcrypto": "out.zip", "aes": "-mem=AES256 out.zip", "7z": "out.7z", "hidden": "-mhe=on -ms=off out.7z"}
    members = {"a.csv": "1,a\n", "b.csv": "2,b\n"}
    folder = place(
        tmp_path / "data", {name: packed(f"7z a -p{password} {how} *.csv", members) for name, how in kinds.items()}
    )

    server = Server(tmp_path / "hive.log", log_level="debug")
    try:
        hive = Session(server)
        tables = {
            alias: hive.table(folder, properties={"decant.password.alias": alias})
            for alias in ("vendor", "stale", "absent")
        }
        hive(
            f"SET hadoop.security.credential.provider.path=jceks://absent/other.jceks,{store};"
            "SET mapreduce.input.fileinputformat.split.maxsize=20"
        )
        said = [hive(f"SHOW CREATE TABLE {tables['vendor']}")]
        for path in PATHS.values():
            assert hive.rows(f"{path}; SELECT * FROM {tables['vendor']}") == ["1|a"] * 4 + ["2|b"] * 4
            said.append(hive(f"EXPLAIN EXTENDED SELECT * FROM {tables['vendor']}"))
        hive(f"SET hadoop.security.credential.provider.path={store}")
        export = hive.table(
            tmp_path / "out", properties={"decant.password.alias": "decant.partner", "decant.compression": "zip"}
        )
        hive(f"INSERT INTO {export} VALUES (1, 'secret')")
        extract = ["7z", "x", "-so", *visible_files(tmp_path / "out")]
        assert subprocess.run([*extract, f"-p{password}"], capture_output=True).stdout == b"id,v\n1,secret\n"
        assert subprocess.run([*extract, "-pwrong"], capture_output=True).returncode != 0
        for table, cure in (
            (tables["stale"], "password is wrong"),
            (tables["absent"], "hadoop credential create"),
            (hive.table(folder), "it is encrypted"),
        ):
            said.append(hive.error(f"{PATHS['fetch']}; SELECT * FROM {table}"))
            assert cure in said[-1] and "decant.password.alias" in said[-1]
        leftovers = b"".join(
            path.read_bytes() for path in (server.jvm() / "cwd").rglob("*") if path.is_file() and path.suffix != ".jar"
        )
    finally:
        server.close()
    log = server.log.read_text(errors="replace")
    assert "separator ','" in log
    assert not re.search("open-(sesame|barley)", str(said) + log + leftovers.decode("latin-1"))

    site_file(tmp_path, {"hadoop.security.credential.provider.path": store})
    hadoop_jar = [JAVA, "-cp", f"{tmp_path}:{hadoop[2]}", "org.apache.hadoop.util.RunJar", JAR]
    out, _ = decant(
        "check",
        "--columns",
        "id INT, v STRING",
        "-p",
        "decant.password.alias=vendor",
        f"file://{folder}",
        java=hadoop_jar,
    )
    assert re.search(r"total +32 +8 +0", out)


def test_the_library_needs_only_an_old_glibc_and_exports_one_function(tmp_path):
    with zipfile.ZipFile(JAR) as jar:
        library = jar.extract(next(name for name in jar.namelist() if name.endswith(".so")), tmp_path)
        classes = [name for name in jar.namelist() if name.endswith(".class")]
        assert {int.from_bytes(jar.read(name)[6:8]) for name in classes} == {52}
        assert all(name.startswith("io/decant/") for name in classes)
    symbols = subprocess.run(["nm", "--dynamic", library], capture_output=True, text=True, check=True).stdout
    assert max(int(minor) for minor in re.findall(r"GLIBC_2\.(\d+)", symbols)) <= 17
    assert re.findall(r" T (\S+)", symbols) == ["Java_io_decant_bridge_NativeLibrary_bind"]


@pytest.mark.parametrize("engine", ["server", "hive4_server", "spark_server"])
def test_the_server_listens_only_on_loopback(request, engine):
    hive = Session(request.getfixturevalue(engine))
    hive(f"{PATHS['tez']}; SELECT count(*) FROM (SELECT 1) one")
    sockets = {link[8:-1] for link in open_files(hive.server) if link.startswith("socket:")}
    tables = "".join((hive.server.jvm() / "net" / name).read_text() for name in ("tcp", "tcp6"))
    listening = [row[1] for row in map(str.split, tables.splitlines()) if row[3] == "0A" and row[9] in sockets]
    assert listening and all("0100007F:" in address for address in listening)
