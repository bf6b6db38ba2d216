"""Members past 2^31 and 2^32 bytes, read and written in flat memory. It takes a few minutes."""

import json
import os
import subprocess
import zipfile

from harness import JAR, JAVA, Server, Session, visible_files

BLOCK_ROWS, WIDTH = 4096, 250
# One block of rows is 1 MiB, and no two rows are alike.
BLOCKS = 4400
ROWS = BLOCKS * BLOCK_ROWS
FILLER = "x" * (WIDTH - 4)


def write_rows(out, blocks):
    out.write(b"id,v\n")
    for block in range(blocks):
        out.write("".join(f"{id:08},{FILLER}\n" for id in range(block * BLOCK_ROWS, (block + 1) * BLOCK_ROWS)).encode())


def write_zip(file, blocks):
    file.parent.mkdir(exist_ok=True)
    with (
        zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive,
        archive.open("a.csv", "w", force_zip64=True) as member,
    ):
        write_rows(member, blocks)
    return file


def check(file):
    """The receipt's rows and bytes, and the peak memory in MiB."""
    command = [JAVA, "-Xmx32m", "-jar", JAR, "check", "--json", "--columns", "id INT, v STRING", file]
    with subprocess.Popen(command, stdout=subprocess.PIPE) as process:
        receipt = json.load(process.stdout)
        peak = os.wait4(process.pid, 0)[2].ru_maxrss >> 10
    assert receipt["ok"]
    print(f"\n{file.name}: {receipt['bytes']:,} bytes, {receipt['rows']:,} rows, peak {peak} MiB")
    return receipt["rows"], receipt["bytes"], peak


def test_a_member_over_4_gib(tmp_path):
    small, large = (
        write_zip(tmp_path / "small/small.zip", BLOCKS // 100),
        write_zip(tmp_path / "large/large.zip", BLOCKS),
    )
    (_, _, small_peak), (rows, size, peak) = check(small), check(large)
    assert rows == ROWS and size > 1 << 32 and peak < small_peak + 32

    plain = tmp_path / "plain/a.csv"
    plain.parent.mkdir()
    with plain.open("wb") as out:
        write_rows(out, BLOCKS)
    server = Server(tmp_path / "hive.log", "--classpath", java_options="-XX:TieredStopAtLevel=4")
    try:
        hive = Session(server, jar=None)
        source, written = (
            hive.table(large.parent),
            hive.table(tmp_path / "written", properties={"decant.compression": "zip"}),
        )
        in_one_task = hive.table(large.parent, properties={"decant.max.stream.tasks": "1"})
        hive(f"INSERT INTO {written} SELECT * FROM {in_one_task}")
        for table in (source, hive.table(plain.parent), written):
            totals = hive(f"SELECT count(*), sum(id), sum(length(v)) FROM {table}")
            assert totals == [(str(ROWS), str(ROWS * (ROWS - 1) // 2), str(ROWS * len(FILLER)))]
    finally:
        server.close()
        plain.unlink()
    [file] = visible_files(tmp_path / "written")
    with zipfile.ZipFile(file) as archive:
        assert archive.infolist()[0].file_size > 1 << 32 and archive.testzip() is None
    subprocess.run(["7z", "t", file], check=True, capture_output=True)
