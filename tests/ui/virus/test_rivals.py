"""How a game names and introduces its rivals."""

import pytest

from tests.ui.driver import person_setup, screen_text, until
from tests.ui.virus.hands import playing
from vwtui.games.virus.bots.levels.styles import STYLES
from vwtui.games.virus.campaigns.mission import Mission
from vwtui.match.setup import Setup
from vwtui.ui.screens.dialogs import Report
from vwtui.ui.virus.campaign.words import briefing

TEAMS = ("Red", "Blue", "Green")


def mission_against(opponent):
    cells = [{"x": 4 * n, "y": 0, "colour": team} for n, team in enumerate(TEAMS)]
    document = {"rules": "swarm", "objective": "eliminate", "opponent": opponent, "cells": cells}
    return Setup.for_mission("virus", document | {"briefing": "A story of three lines. " * 7})


def shows(pilot, style, columns=slice(-25, None)):
    """Whether these columns tell all about the style. By default they are the side panel's."""
    words = " ".join(line[columns] for line in screen_text(pilot.app).splitlines()).split()
    return all(part in " ".join(words) for part in style[:4])


@pytest.mark.parametrize("name", STYLES)
async def test_a_rival_is_introduced_until_the_player_acts_and_again_when_asked(name):
    style = STYLES[name]
    async with playing(person_setup(opponent=f"level10:{name}", rules="swarm")) as (pilot, _):
        await until(pilot, f"B:{style.name} 10 {style.face} 1")
        assert shows(pilot, style) and "level 10" in screen_text(pilot.app)
        await pilot.press("tab")
        await until(pilot, "Moods cost")
        assert not shows(pilot, style)
        await pilot.press("f", "o")
        await until(pilot, lambda: shows(pilot, style))
        assert f"Blue ({style.name} 10)" in pilot.app.screen.board.summary().plain


async def test_each_rival_of_a_mission_is_in_its_briefing_and_has_a_card():
    setup = mission_against({"Blue": "Level2:Hornet", "Green": "level3:tortoise"})
    async with playing(setup) as (pilot, _):
        await until(pilot, lambda: shows(pilot, STYLES["hornet"]))
        button = pilot.app.screen.board.toolbar.columns["introduce"].start
        await pilot.click("Toolbar", offset=(button, 0))
        await until(pilot, lambda: shows(pilot, STYLES["tortoise"]))
        words = briefing(Mission.played_with(setup.settings), setup)
        await pilot.app.push_screen(Report("Mission", words, start="Start"))
        for name in ("hornet", "tortoise"):
            await until(pilot, lambda name=name: shows(pilot, STYLES[name], slice(8, 72)))


@pytest.mark.parametrize(
    ("setup", "named"),
    [
        (mission_against("idle"), "R:You 1 cell  Blue 1 cell  Green 1 cell"),
        (person_setup(opponent="idle"), "B:idle 1"),
        (person_setup(opponent="level3:hornet", rules="standard"), "B:level3:hornet 1"),
        (person_setup(opponent="Ann=level3:hornet", rules="swarm"), "B:Ann 1"),
        (person_setup(opponent="level3:tortoise", rules="swarm", teams=3), "G:Tortoise 3, 1"),
        (person_setup(opponent="level3:tortoise", rules="swarm", teams=4), "Y:[-_-] 1"),
    ],
)
async def test_the_top_line_names_the_rivals(setup, named):
    async with playing(setup) as (pilot, _):
        await until(pilot, named, seconds=10)
