"""docs/first-bot.md, run as a reader would."""

import re
from pathlib import Path

from tests.program import run_json
from vwtui.games.virus import api
from vwtui.games.virus.definition import RULES

PAGE = (Path(__file__).parents[4] / "docs" / "first-bot.md").read_text(encoding="utf-8")
STARTER, FINISHED = re.findall(r"```python\n(.*?)```", PAGE, re.DOTALL)


def test_the_page_shows_the_starter_as_it_is():
    assert RULES.starter.read_text(encoding="utf-8").endswith(STARTER)


def test_the_finished_bot_beats_easy(tmp_path):
    bot = tmp_path / "mybot.py"
    bot.write_text(FINISHED)
    for seed, bots in enumerate([(bot, "easy"), ("easy", bot)] * 2):
        result = run_json(
            "match", "virus", *bots, "--seed", seed, "--turn-limit", 60, "--start-limit", 60
        )
        assert (result["winner"], result["errors"]["mybot"]) == ("mybot", 0)


def test_the_reference_names_the_whole_api():
    reference = PAGE.partition("## Reference")[2]
    members = {*dir(api.View), *dir(api.CellView)} - set(dir(tuple))
    public = {*api.__all__, *(name for name in members if not name.startswith("_"))}
    assert public - set(re.findall(r"`(\w+)[`(]", reference)) == set()
