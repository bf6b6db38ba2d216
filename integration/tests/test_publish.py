"""What `make publish` gives to someone who has no checkout."""

import re
import shutil
import subprocess
import sys
import tomllib
import xml.etree.ElementTree as Xml
import zipfile

import pytest
from harness import JAR, ROOT, VERSION


@pytest.mark.thorough
def test_the_published_jar_runs_the_demo_from_anywhere(tmp_path):
    subprocess.run(["make", "--silent", "publish", f"REPOSITORY={tmp_path}/repository"], cwd=ROOT, check=True)
    stem = f"{tmp_path}/repository/io/decant/decant/{VERSION}/decant-{VERSION}"
    pom = Xml.parse(f"{stem}.pom")
    assert [pom.findtext(f"{{*}}{tag}") for tag in ("groupId", "version")] == ["io.decant", VERSION]
    assert pom.find("{*}licenses") is not None and pom.find("{*}dependencies") is None
    with zipfile.ZipFile(f"{stem}-sources.jar") as sources:
        assert {"io/decant/hive/DecantSerDe.java", "rust/core/src/lib.rs", "Cargo.lock"} <= set(sources.namelist())
    jar = shutil.copy(f"{stem}.jar", tmp_path)
    demo = [sys.executable, ROOT / "integration/demo/demo.py", "--jar", jar, "--folder", tmp_path / "demo"]
    out = subprocess.run(demo, cwd=tmp_path, stdout=subprocess.PIPE, text=True, check=True).stdout
    # How many rows of garbage stock Hive finds in an archive depends on the time stamps in it.
    right = [re.findall(r"(\d+) right of", text) for text in (out, (ROOT / "README.md").read_text())]
    assert len(right[0]) == 22 and right[0] == right[1]


def test_the_jar_carries_the_notices_of_its_dependencies():
    with zipfile.ZipFile(JAR) as jar:
        notices, licence = (jar.read(f"META-INF/{name}").decode() for name in ("THIRD-PARTY-NOTICES.txt", "LICENSE"))
    assert "Apache License" in licence and "Permission is hereby granted" in notices and "Meta Platforms" in notices
    for crate in ("core", "cli", "jni"):
        for name in tomllib.loads((ROOT / f"rust/{crate}/Cargo.toml").read_text())["dependencies"]:
            assert name.startswith("decant") or f"\n{name} " in notices
