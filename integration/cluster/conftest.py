"""HDFS, YARN and Azurite. `make test-cluster` runs this in namespaces of its own."""

import fcntl
import os
import socket
import struct
import subprocess

import pytest
from harness import JAVA, ROOT, Server, classpath, site_file

SET_INTERFACE_FLAGS, UP = 0x8914, 1


@pytest.fixture(scope="session", autouse=True)
def loopback():
    """Tez has no setting for the address that it listens on, so there must be no other."""
    assert os.getpid() == 1, "run `make test-cluster`"
    socket.sethostname("localhost")
    with socket.socket() as control:
        fcntl.ioctl(control, SET_INTERFACE_FLAGS, struct.pack("16sH22x", b"lo", UP))


@pytest.fixture(scope="session")
def node_settings(tmp_path_factory):
    """An /etc of the namespace's own, with a ceiling in it, as a cluster's nodes have."""
    etc = tmp_path_factory.mktemp("etc")
    # What a user may not read is not needed.
    subprocess.run(["cp", "-RP", "/etc/.", etc], stderr=subprocess.DEVNULL)
    site_file(etc / "hadoop/conf", {"decant.ceiling.max.depth": "1"})
    subprocess.run(["mount", "--rbind", etc, "/etc"], check=True)


@pytest.fixture(scope="session")
def cluster(tmp_path_factory, node_settings):
    home = tmp_path_factory.mktemp("cluster")
    command = [JAVA, "-Xmx1g", "-XX:TieredStopAtLevel=1", f"-Ddecant.sql.log={home}/cluster.log"]
    command += [f"-Djava.io.tmpdir={home}", f"-Dhadoop.tmp.dir={home}/tmp", "io.decant.integration.Cluster"]
    env = os.environ | {"CLASSPATH": classpath("cluster"), "JAVA_HOME": str(JAVA.parents[1])}
    with subprocess.Popen(command, cwd=home, env=env, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process:
        assert b"ready\n" in process.stdout
        yield home


@pytest.fixture(scope="session")
def server(cluster):
    """Only ADD JAR reaches Decant here, and only Hive can ship it to a container."""
    server = Server(cluster / "hive.log", "--on", "cluster", "--site", cluster / "cluster.xml")
    yield server
    server.close()


@pytest.fixture(scope="session")
def azurite(tmp_path_factory):
    """The file in which the emulator lists each request."""
    home, tools = tmp_path_factory.mktemp("azurite"), ROOT / ".tools/azurite/bin"
    command = [tools / "node", tools / "azurite-blob", "--blobHost", "127.0.0.1", "--location", home]
    command += ["--loose", "--skipApiVersionCheck", "--disableTelemetry"]
    with subprocess.Popen(command, stdout=subprocess.PIPE) as process:
        assert any(b"successfully listens" in line for line in process.stdout)
        with (home / "requests").open("wb") as log, subprocess.Popen("cat", stdin=process.stdout, stdout=log):
            yield home / "requests"
            process.terminate()
