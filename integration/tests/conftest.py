import pytest
from harness import CODECS, PATHS, ROOT, Server, Session, site_file

# Dates must not depend on it.
TIME_ZONE = "-Duser.timezone=America/Los_Angeles"


def serve(tmp_path_factory, *flags):
    server = Server(tmp_path_factory.mktemp("server") / "engine.log", *flags, java_options=TIME_ZONE)
    yield server
    server.close()


@pytest.fixture(scope="session")
def server(tmp_path_factory):
    """Only ADD JAR reaches Decant here."""
    yield from serve(tmp_path_factory)


@pytest.fixture(scope="session")
def installed_server(tmp_path_factory):
    """Decant is installed here as docs/installing.md says, with the codecs and one default for the site."""
    own = {"io.compression.codecs": CODECS, "decant.default.decant.group.mark": "'"}
    sites = ("--site", ROOT / "deploy/hive-site.xml", "--site", site_file(tmp_path_factory.mktemp("site"), own))
    yield from serve(tmp_path_factory, "--classpath", *sites)


@pytest.fixture(scope="session")
def hive4_server(tmp_path_factory):
    yield from serve(tmp_path_factory, "--on", "hive4")


@pytest.fixture(scope="session")
def installed_hive4_server(tmp_path_factory):
    site = site_file(tmp_path_factory.mktemp("site"), {"io.compression.codecs": CODECS})
    yield from serve(tmp_path_factory, "--on", "hive4", "--classpath", "--site", site)


@pytest.fixture(scope="session")
def spark_server(tmp_path_factory):
    yield from serve(tmp_path_factory, "--on", "spark")


@pytest.fixture(scope="session")
def spark33_server(tmp_path_factory):
    """The version on HDInsight 5.1."""
    yield from serve(tmp_path_factory, "--on", "spark33")


@pytest.fixture
def hive(server):
    with Session(server) as session:
        yield session


@pytest.fixture
def installed(installed_server):
    with Session(installed_server, jar=None) as session:
        yield session


@pytest.fixture(params=PATHS)
def any_path(request, hive):
    """A session for each way in which Hive reads a table."""
    hive(PATHS[request.param])
    return hive


@pytest.fixture(params=PATHS)
def any_installed_path(request, installed):
    installed(PATHS[request.param])
    return installed


@pytest.fixture(params=["tez", "mr"])
def any_engine(request, hive):
    hive(PATHS[request.param])
    return hive
