import os
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

# Snapshots are recorded in colour, and Textual reads this when an app is made.
os.environ.pop("NO_COLOR", None)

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


@pytest.fixture(autouse=True)
def db_path(tmp_path, monkeypatch):
    """Every test, and every process that it starts, has a database of its own."""
    path = tmp_path / "saves.db"
    monkeypatch.setenv("VWTUI_DB", str(path))
    return path


@pytest.fixture(scope="session")
def shared():
    """The folder of reference material that is not ours to ship."""
    folder = Path(os.environ.get("VWTUI_SHARED") or Path(__file__).parents[2] / "shared")
    if not folder.is_dir():
        pytest.skip("no reference folder: set VWTUI_SHARED, or put it at ../shared")
    return folder
