import pytest

from tests.ui import headless
from vwtui.ui.screens.guard import GuardedScreen


@pytest.fixture(autouse=True)
def no_rest_before_dialogs(monkeypatch):
    """A pilot answers at once. The real program, on a real terminal, keeps its guard."""
    monkeypatch.setattr(GuardedScreen, "REST_SECONDS", 0)


@pytest.fixture(autouse=True)
def quick_textual(monkeypatch):
    headless.speed_up(monkeypatch)
