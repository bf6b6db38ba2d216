"""A machine that lets Decant down."""

import contextlib
import gzip
import os
import stat
import subprocess
import zipfile
from pathlib import Path

import pytest
from harness import JAR, JAVA, ROOT, decant, packed, place, tarred, zipped

ROWS = "".join(f"{id},{id * 7919 % 1000003:x}\n" for id in range(300_000))


def nested_zip(folder):
    return place(folder, {"nested.gz": gzip.compress(zipped({"a.csv": ROWS * 8}))})


def with_tmp(folder, mount_options):
    """A JVM that sees a file system of its own at the folder."""
    mount = f'mount -t tmpfs -o {mount_options} tmpfs "$0" && exec "$@"'
    java = [JAVA, f"-Ddecant.tmp.dir={folder}", "-jar", JAR]
    return ["unshare", "--map-root-user", "--mount", "sh", "-c", mount, place(folder, {}), *java]


@pytest.mark.parametrize(
    ("options", "cause"), [("noexec", "failed to map"), ("size=64k", "No space"), ("ro", "Read-only")]
)
def test_a_folder_that_cannot_hold_the_library_is_named(tmp_path, options, cause):
    _, error = decant("cat", place(tmp_path / "in", {"a": "1"}), status=1, java=with_tmp(tmp_path / "tmp", options))
    assert all(words in error for words in (str(tmp_path / "tmp"), cause, "set decant.tmp.dir"))


def test_a_missing_folder_is_named(tmp_path):
    _, error = decant("cat", tmp_path, status=1, java=[JAVA, f"-Ddecant.tmp.dir={tmp_path}/missing", "-jar", JAR])
    assert "missing" in error and "set decant.tmp.dir" in error


def test_a_folder_that_fills_while_spooling_is_named(tmp_path):
    with zipfile.ZipFile(JAR) as jar:
        only_the_library = max(entry.file_size for entry in jar.infolist()) + 100_000
    java = with_tmp(tmp_path / "tmp", f"size={only_the_library}")
    _, error = decant("cat", nested_zip(tmp_path / "in"), status=1, java=java)
    assert all(words in error for words in ("nested.gz", "cannot spool", "No space", "decant.tmp.dir"))


def test_another_platform_is_named(tmp_path):
    _, error = decant("cat", tmp_path, status=1, java=[JAVA, "-Dos.arch=s390x", "-jar", JAR])
    assert "no native library for linux-s390x" in error


def test_a_spool_has_no_name_and_is_gone_after_a_kill(tmp_path):
    spool = place(tmp_path / "tmp", {})
    command = [JAVA, f"-Ddecant.tmp.dir={spool}", "-jar", JAR, "cat", "--raw", nested_zip(tmp_path / "in")]
    with subprocess.Popen(command, stdout=subprocess.PIPE) as process:
        assert process.stdout.read(2) == b"0,"
        held = []
        for descriptor in Path(f"/proc/{process.pid}/fd").iterdir():
            with contextlib.suppress(FileNotFoundError):
                if os.readlink(descriptor).startswith(str(spool)):
                    held.append(descriptor.stat())
        process.kill()
    assert [(file.st_nlink, stat.S_IMODE(file.st_mode)) for file in held] == [(0, 0o600)]
    assert not list(spool.iterdir())


def test_member_names_never_touch_the_file_system(tmp_path):
    spool, inner = place(tmp_path / "a/tmp", {}), zipped({"../escaped.csv": "1,a\n"})
    names = ["../escaped.zip", f"{tmp_path}/absolute.zip", "/dev/null"]
    place(tmp_path / "in", {"d.tar": tarred(dict.fromkeys(names, inner))})
    before = sorted(tmp_path.rglob("*"))
    out, _ = decant("cat", "--raw", tmp_path / "in", java=[JAVA, f"-Ddecant.tmp.dir={spool}", "-jar", JAR])
    assert out == "1,a\n" * 3 and sorted(tmp_path.rglob("*")) == before


def test_the_jvm_finds_no_fault_in_our_jni_calls(tmp_path):
    files = {
        "a.7z": packed("7z a out.7z a.csv", {"a.csv": ROWS.encode("cp037")}),
        "b.gz": gzip.compress(b"\xf1" * 99)[:-3],
    }
    for charset in ("IBM037", "x-IBM930"):
        # Java 8 warns about calls of its own.
        checked = [ROOT / ".tools/conda/lib/jvm/bin/java", "-Xcheck:jni", "-jar", JAR]
        out, error = decant(
            "check", "-p", f"serialization.encoding={charset}", place(tmp_path, files), status=1, java=checked
        )
        assert "cut short" in out and "WARNING" not in out + error
