"""Dialogs that break into play, and the keys that were meant for the game."""

import pytest
from textual import events

from tests.program import call_json
from tests.terminal import Terminal
from tests.ui.driver import SMALL, game_app, make_app, person_setup, settled, step, until
from vwtui.ui.screens.dialogs import Choose, Confirm, Dialog
from vwtui.ui.screens.guard import GuardedScreen


def hold(terminal, key, repeats=25):
    for _ in range(repeats):
        terminal.type(key)
        terminal.rest(0.05)


@pytest.mark.slow
def test_keys_and_clicks_at_the_end_of_a_game_answer_nothing():
    with Terminal("play", "virus", "--ticks", "1", "--paused", "--name", "mine") as terminal:
        terminal.until("unrated")
        terminal.type(".")
        terminal.until(lambda: terminal.type("\r") or "Rematch" in terminal.text)
        terminal.click(*terminal.find("Rematch"))
        hold(terminal, "\r")
        terminal.until("Let go of the keys")
        terminal.until(lambda: "Let go of the keys" not in terminal.text)
        assert len(call_json("saves", "list")) == 1
        terminal.type("\r")
        terminal.until("Tick 0")


@pytest.mark.slow
def test_a_held_q_does_not_give_up_a_game_that_is_not_saved(db_path):
    db_path.write_text("no database")
    with Terminal("play", "virus", "--paused") as terminal:
        terminal.until("NOT SAVED")
        terminal.type("qqq")
        terminal.until(lambda: terminal.type("q") or "Leave anyway" in terminal.text)
        hold(terminal, "q")
        terminal.until("Let go of the keys")
        terminal.until(lambda: "Let go of the keys" not in terminal.text)
        terminal.type("n")
        terminal.until(lambda: "Leave anyway" not in terminal.text)
        terminal.type(".")
        terminal.until("Tick 1")


def dialogs(app):
    return [screen for screen in app.screen_stack if isinstance(screen, Dialog)]


async def test_three_spaces_after_the_end_bring_one_report():
    async with game_app(person_setup(ticks=1)).run_test(size=SMALL) as pilot:
        await settled(pilot)
        await step(pilot)
        await until(pilot, "Rematch")
        await pilot.press("escape")
        for _ in range(3):
            pilot.app.post_message(events.Key("space", " "))
        await until(pilot, "Rematch")
        await pilot.press("escape")
        await pilot.pause(0.5)
        assert dialogs(pilot.app) == []
    pilot.app.live.close()


@pytest.mark.parametrize("asked", [True, False])
async def test_only_a_question_that_was_asked_for_takes_an_answer_at_once(asked, monkeypatch):
    monkeypatch.setattr(GuardedScreen, "REST_SECONDS", 600)
    answers = []
    async with game_app(person_setup()).run_test(size=SMALL) as pilot:
        await settled(pilot)
        await pilot.app.push_screen(Confirm("Run it?", "", "Run", asked=asked), answers.append)
        await pilot.press("y")
        assert answers == ([True] if asked else [])
    pilot.app.live.close()


async def test_the_enter_that_ran_the_command_does_not_answer_its_first_question(monkeypatch):
    monkeypatch.setattr(GuardedScreen, "REST_SECONDS", 600)

    async def ask(app):
        await app.push_screen_wait(Choose("Which?", ["This"]))

    async with make_app(ask).run_test(size=SMALL) as pilot:
        await until(pilot, "Which?")
        await pilot.press("enter")
        assert len(dialogs(pilot.app)) == 1
