import gc
import os
import shutil
import socket
import sys
import tempfile
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings
from sqlmodel import create_engine

import vwtui
from tests.browser import browser  # noqa: F401 - a fixture
from tests.windows import import_all
from vwtui import grants
from vwtui.store import database as store_database
from vwtui.store.database import Database

# Snapshots are recorded in colour, and Textual reads this when an app is made.
os.environ.pop("NO_COLOR", None)
# The tests start Python hundreds of times, and each would compile all that it imports.
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
sys.dont_write_bytecode = False
# Otherwise each process that imports numpy starts threads that spin.
os.environ["OPENBLAS_NUM_THREADS"] = "1"
# By default, a quarter of a screen test's time goes to the garbage collector.
gc.set_threshold(200_000)

settings.register_profile(
    "quick",
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=40,
    suppress_health_check=[HealthCheck.too_slow, HealthCheck.function_scoped_fixture],
)
settings.register_profile("long", settings.get_profile("quick"), max_examples=3_000)
settings.load_profile(os.environ.get("HYPOTHESIS_PROFILE", "quick"))


def pytest_collection_finish(session):
    # Hypothesis draws on the constants of every module of ours that is loaded. With all of them
    # loaded, a test's examples do not depend on which tests ran before it.
    if any(item.get_closest_marker("hypothesis") for item in session.items):
        import_all(vwtui)
    gc.freeze()


def pytest_sessionfinish():
    gc.freeze()  # or pytest spends seconds on garbage as each worker exits


@pytest.fixture(scope="session", autouse=True)
def statements_are_compiled_once():
    """SQLAlchemy compiles each statement anew for each engine, and each `Database` has its own."""
    first = create_engine("sqlite://")
    first.connect().close()

    def create_sibling(*args, **kwargs):
        engine = create_engine(*args, **kwargs)
        engine.dialect, engine._compiled_cache = first.dialect, first._compiled_cache
        return engine

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(store_database, "create_engine", create_sibling)
        yield
    first.dispose()


@pytest.fixture
def tmp_path(request, tmp_path_factory):
    """To number a new folder, pytest's own fixture lists the thousands that came before it."""
    prefix = request.node.originalname[:24] + "_"
    return Path(tempfile.mkdtemp(prefix=prefix, dir=tmp_path_factory.getbasetemp()))


@pytest.fixture(autouse=True)
def db_path(tmp_path, monkeypatch):
    """Every test, and every process that it starts, has a database of its own."""
    path = tmp_path / "saves.db"
    monkeypatch.setenv("VWTUI_DB", str(path))
    return path


@pytest.fixture(autouse=True)
def config_folder(tmp_path_factory, monkeypatch):
    """Nor do they see the settings, maps and bots of whoever runs the tests."""
    home = Path(tempfile.mkdtemp(prefix="", dir=tmp_path_factory.getbasetemp()))
    monkeypatch.setenv("XDG_CONFIG_HOME", str(home / "config"))
    monkeypatch.setenv("XDG_CACHE_HOME", str(home / "cache"))
    monkeypatch.setenv("XDG_DATA_HOME", str(home / "data"))
    monkeypatch.setenv("VWTUI_CONFIG", str(home / "config" / "vwtui"))
    return home / "config" / "vwtui"


@pytest.fixture(autouse=True)
def all_grants():
    """An app that a test makes with fewer narrows those of the whole process."""
    grants.hold(grants.EVERYTHING)


@pytest.fixture
def database(db_path):
    return Database(db_path)


@pytest.fixture
def released_database(db_path):
    """The test's database is a copy of one that 0.1.0 wrote, with an Outbreak named `campaign`."""
    shutil.copyfile(Path(__file__).with_name("fixtures") / "0.1.0/saves.db", db_path)


@pytest.fixture
def deaf_address():
    """The test holds this port and does not listen on it, so no other program is ever called."""
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        yield f"127.0.0.1:{deaf.getsockname()[1]}"


@pytest.fixture(scope="session")
def shared():
    """The folder of reference material that is not ours to ship."""
    folder = Path(os.environ.get("VWTUI_SHARED") or Path(__file__).parents[2] / "shared")
    if not folder.is_dir():
        pytest.skip("no reference folder: set VWTUI_SHARED, or put it at ../shared")
    return folder
