import pytest

from vwtui.net.friends import client


@pytest.fixture(autouse=True)
def quick_reconnection(monkeypatch):
    monkeypatch.setattr(client, "RETRY_SECONDS", 0.02)
