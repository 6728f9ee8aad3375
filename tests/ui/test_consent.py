"""The question before a save's outside bot is run names where it would run."""

import shlex
import sys
from dataclasses import replace

import pytest

from tests.store.saving import journaled
from tests.ui.driver import SMALL, make_app, settled, step, until
from vwtui.match.setup import Setup
from vwtui.store.database import Database
from vwtui.store.writer import SaveWriter
from vwtui.ui.resume import resume


@pytest.mark.parametrize(("stored", "runs_in"), [("home", "home"), ("gone", "here"), ("", "here")])
async def test_the_bot_runs_in_the_folder_that_is_named(tmp_path, monkeypatch, stored, runs_in):
    for name in "home", "here":
        (tmp_path / name).mkdir()
        (tmp_path / name / "bot.py").write_text("open(__file__ + '.ran', 'w')")
    monkeypatch.chdir(tmp_path / "here")
    plain = Setup.for_person("virus", 1, {})
    you, rival = plain.entrants
    folder = str(tmp_path / stored) if stored else None
    rival = replace(rival, bot=f"exec:{shlex.quote(sys.executable)} bot.py", folder=folder)
    writer = SaveWriter(Database(), replace(plain, entrants=(you, rival)), "theirs")
    writer.write(journaled(plain).journal.progress())
    async with make_app(lambda app: resume(app)).run_test(size=SMALL) as pilot:
        await until(pilot, "Run an outside bot?")
        question = str(pilot.app.screen.query_one(".text Static").content)
        assert f"in the folder {tmp_path / runs_in}\n" in question
        await pilot.press("y")
        await settled(pilot)
        await step(pilot)
    assert [proof.parent.name for proof in tmp_path.glob("*/*.ran")] == [runs_in]
