import pytest

from tests.ui.headless import paint_every_frame
from tests.ui.monkey import STARTS, rampage
from vwtui.store.catalogue import Catalogue
from vwtui.store.database import Database


@pytest.mark.parametrize("start", STARTS)
async def test_a_monkey_breaks_nothing(start, tmp_path, monkeypatch):
    paint_every_frame(monkeypatch)
    monkeypatch.chdir(tmp_path)
    seen = await rampage(start, seed=0, actions=30)
    assert len(seen) > 1, "the monkey never left its first screen"
    assert Catalogue(Database()).check()[1] == []
