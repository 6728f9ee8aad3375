import pytest

from tests.ui.monkey import STARTS, rampage


@pytest.mark.parametrize("start", STARTS)
async def test_a_monkey_breaks_nothing(start, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert await rampage(start, seed=0, actions=100)
