"""docs/first-bot.md, run as a reader would."""

import re
from pathlib import Path

from vwtui.games.virus import api
from vwtui.games.virus.definition import RULES
from vwtui.simulation import Simulation

PAGE = (Path(__file__).parents[4] / "docs" / "first-bot.md").read_text(encoding="utf-8")
STARTER, FINISHED = re.findall(r"```python\n(.*?)```", PAGE, re.DOTALL)


def test_the_page_shows_the_starter_as_it_is():
    assert RULES.starter.read_text(encoding="utf-8").endswith(STARTER)


def wins_against_the_first_opponent(source):
    bot = {}
    exec(source, bot)
    games = [
        (seed % 2, [bot["turn"], "level5"][:: -1 if seed % 2 else 1], seed) for seed in range(8)
    ]
    return sum(
        Simulation("virus", players, seed).run().winner == seat for seat, players, seed in games
    )


def test_the_starter_loses_to_the_first_opponent_and_the_finished_bot_beats_it():
    readme = (Path(__file__).parents[4] / "README.md").read_text(encoding="utf-8")
    for text in (PAGE, readme, RULES.starter.read_text(encoding="utf-8")):
        assert re.search(r"match virus \S+ (\w+)", text)[1] == "level5"
    assert wins_against_the_first_opponent(STARTER) <= 3
    assert wins_against_the_first_opponent(FINISHED) >= 7


def test_the_reference_names_the_whole_api():
    reference = PAGE.partition("## Reference")[2]
    members = {*dir(api.View), *dir(api.CellView)} - set(dir(tuple))
    public = {*api.__all__, *(name for name in members if not name.startswith("_"))}
    assert public - set(re.findall(r"`(\w+)[`(]", reference)) == set()
