"""The New game form: its picture, its gallery, the player's own maps and bots, and its memory."""

import shutil
from pathlib import Path

import pytest

from tests.ui.driver import SMALL, drawing_done, make_app, screen_text, settled, submit, until
from tests.windows import NO_SUCH_NAME, skip_on_windows
from vwtui.games import rules_of
from vwtui.games.virus.bots.levels.styles import STYLES
from vwtui.grants import EVERYTHING, Grants
from vwtui.settings import bots_folder, maps_folder
from vwtui.ui.new_game.form import start_new_game
from vwtui.ui.new_game.recent import keep_choices, keep_recent, own_bots

DUEL = 'cells = [{x = 0, y = 0, colour = "Red"}, {x = 5, y = 0, colour = "Blue", viruses = 77}]'


def form(game="virus", grants=EVERYTHING):
    app = make_app(lambda app: start_new_game(app, game), grants)
    return app.run_test(size=SMALL)


async def drawn(pilot):
    """The cells in the picture, once nothing more is being dealt."""
    await until(pilot, " cells · ")
    await drawing_done(pilot)
    return [(cell.x, cell.y, cell.viruses) for cell in pilot.app.screen.picture.game.cells]


async def start(pilot):
    await pilot.click("#start")
    await settled(pilot)
    return pilot.app.live.setup


def own_map(name, keys=""):
    maps_folder().mkdir(parents=True, exist_ok=True)
    (maps_folder() / name).write_text(keys + DUEL)


def own_bot(name, game="virus"):
    bots_folder().mkdir(parents=True, exist_ok=True)
    return str(shutil.copy(rules_of(game).starter, bots_folder() / name))


async def test_the_game_is_the_one_in_the_picture_and_the_choices_come_back():
    async with form() as pilot:
        first = await drawn(pilot)
        await pilot.click("#shuffle")
        assert await drawn(pilot) != first
        await pilot.click("Gallery", offset=(28, 1))
        await pilot.press(*["up"] * 7, "right", *["down"] * 3, *"12")
        shown = await drawn(pilot)
        setup = await start(pilot)
        assert shown == [(c.x, c.y, c.viruses) for c in pilot.app.live.match.game.cells]
        assert (setup.settings["terrain"], setup.settings["cells"]) == ("ring", 12)
    async with form() as pilot:
        await drawn(pilot)
        again = await start(pilot)
    assert (again.settings, again.entrants[1].bot) == (setup.settings, "level4")
    assert again.seed != setup.seed


async def test_an_own_map_is_in_the_gallery_and_overrules_what_was_chosen_before():
    skip_on_windows(NO_SUCH_NAME)
    own_map("[b]決\x1b.TOML")
    keep_choices("virus", {"teams": "3", "rules": "swarm"})
    async with form() as pilot:
        await until(pilot, "[b]??")
        await pilot.press("up", "right")
        await until(pilot, "· 2 cells")
        setup = await start(pilot)
    assert (setup.settings["teams"], setup.settings["rules"]) == (2, "standard")


async def test_rules_without_terrains_have_no_kinds_to_pick():
    keep_choices("virus", {"terrain": "ring"})
    async with form() as pilot:
        await until(pilot, "islands")
        await pilot.press(*["up"] * 6, "right")
        await until(pilot, "cells · standard")
        assert "islands" not in screen_text(pilot.app)


@pytest.mark.parametrize(
    "memory",
    [
        "{",
        "[]",
        '{"choices": 1, "maps": [1, "\\u0000"], "bots": ["gone.py", "exec:", {}]}',
        '{"choices": {"opponent": "gone.py", "map": "gone.toml", "terrain": "sea", "cells": 3}}',
    ],
)
async def test_a_stale_or_damaged_memory_gives_the_usual_form(config_folder, memory):
    (config_folder / "recent").mkdir(parents=True)
    (config_folder / "recent/virus.json").write_text(memory)
    async with form() as pilot:
        await until(pilot, "Red against easy · 20 cells · swarm")


async def test_a_style_is_described_played_and_remembered():
    tortoise = STYLES["tortoise"]
    async with form() as pilot:
        await drawn(pilot)
        await pilot.press(*["up"] * 7, "right", "right")
        await until(pilot, "against level3:tortoise")
        assert all(part in screen_text(pilot.app) for part in tortoise[1:4])
        await pilot.press("up", "right")
        assert (await start(pilot)).entrants[1].bot == "level4:tortoise"
    async with form() as pilot:
        await until(pilot, "against level4:tortoise")


@pytest.mark.parametrize(
    ("choices", "bot"),
    [({"opponent": "idle"}, "idle"), ({"opponent": "level3", "rules": "standard"}, "easy")],
)
async def test_only_a_level_under_the_swarm_rules_is_offered_a_style(choices, bot):
    keep_choices("virus", choices | {"style": "hornet"})
    async with form() as pilot:
        await until(pilot, f"against {bot} ·")
        assert pilot.app.screen.fields["style"].disabled
        assert (await start(pilot)).entrants[1].bot == bot


async def test_a_missions_own_style_plays_until_another_is_picked():
    own_map("m.toml", 'rules = "swarm"\nobjective = "eliminate"\nopponent = "level3:magpie"\n')
    async with form() as pilot:
        await drawn(pilot)
        await pilot.press("up", "right")
        await until(pilot, "against level3:magpie")
        await until(pilot, lambda: pilot.app.screen.fields["opponent"].entry.cover)
        await pilot.click("#field-style Chooser", offset=(17, 0))
        await until(pilot, "against level3:hornet")


def test_own_bots_are_offered_for_the_game_that_they_import():
    mine, shambler = own_bot("mine.py"), own_bot("shambler.py", "zombies")
    own_bot("_helper.py")
    assert own_bots(rules_of("virus")) == {mine: "mine"}
    assert own_bots(rules_of("zombies")) == {shambler: "shambler"}


async def test_a_bot_that_was_named_once_is_the_opponent_from_another_folder(tmp_path, monkeypatch):
    bot = shutil.copy(rules_of("virus").starter, tmp_path / "far.py")
    monkeypatch.chdir(tmp_path)
    async with form() as pilot:
        await until(pilot, "Own bot…")
        await pilot.click("#bot")
        await until(pilot, "all your rights")
        await pilot.press(*"x.py", "enter")
        await submit(pilot, "there is no bot file 'x.py'", "far.py")
        await until(pilot, "against your bot")
    monkeypatch.chdir("/")
    async with form() as pilot:
        await until(pilot, "Opponent")
        await pilot.press(*["up"] * 8, *["left"] * 5)
        assert (await start(pilot)).entrants[1].bot == str(bot)


async def test_a_visitor_is_offered_their_own_maps_but_no_path_and_no_program(
    config_folder, tmp_path
):
    own_map("ours.toml")
    (tmp_path / "secret.toml").write_text(DUEL)
    keep_recent("virus", "maps", str(tmp_path / "secret.toml"))
    keep_choices("virus", {"opponent": own_bot("mine.py")})
    async with form(grants=Grants(own_folder=config_folder)) as pilot:
        await until(pilot, "against easy")
        screen = pilot.app.screen
        assert [button.id for button in screen.query("Button")] == ["start", "shuffle", "cancel"]
        assert [Path(tile.map).name for tile in screen.gallery.tiles if tile.map] == ["ours.toml"]
        await pilot.press("up", "right")
        await until(pilot, "· 2 cells")


async def test_a_game_without_a_gallery_remembers_too():
    async with form("pokemon") as pilot:
        await until(pilot, "Stage")
        pilot.app.screen.query_one("#field-stage Input").value = "11"
        await pilot.click("#start")
        await until(pilot, lambda: pilot.app.live)
    async with form("pokemon") as pilot:
        await until(pilot, "Stage     11")
