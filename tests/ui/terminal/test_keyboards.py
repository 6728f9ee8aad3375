"""Real keyboards, bad bytes and crashes, on a real terminal."""

import sys

import pytest
from textual import events

from tests.program import call_json
from tests.terminal import GAME, Terminal
from tests.ui.driver import SMALL, game_app, make_app, person_setup, settled, until


@pytest.mark.slow
def test_no_bytes_end_a_game():
    noises = [b"\xe9", b"\xff\xfe", b"\x1b[M \xe9\xe9", b"\x1b[200~q\xe9\x1b[201~", b"\x1b[1;1:3q"]
    noises += [b"\x1b[99999999u", b"\x1b[:;u", b"\x1b[48;0;0;0;0t\x1b[<35;5;5M"]
    with Terminal(*GAME, "--paused") as terminal:
        terminal.until("Tick 0")
        for tick, noise in enumerate(noises, 1):
            terminal.type(noise + b".")
            terminal.until(f"Tick {tick}")
        terminal.until("another encoding")
        terminal.type("Q")
        assert terminal.exit_code() == 0 and terminal.is_as_it_was()


@pytest.mark.slow
def test_the_number_pad_caps_lock_and_other_layouts_give_orders():
    with Terminal(*GAME, "--paused") as terminal:
        terminal.until("Tick 0")
        assert b"\x1b[>29u" in terminal.output
        for keys, sign in [
            ("\x1b[57413;129;43u", "2×"),
            ("\x1bOk", "4×"),
            ("\x1b[57412u", "2×"),
            ("ю", "Tick 1"),
            ("\x1b[1589::46;;1589u", "Tick 2"),  # Arabic, known by its place alone
            ("\x1b[97::113;;97u\x1b[113;;64u.", "Tick 3"),  # A in French and AltGr+Q do not quit
            ("\x1b[38::49;;38u", "turn Busy"),  # the 1 of a French keyboard
            ("ص", "Latin letters"),
            ("Z", "Caps Lock"),
        ]:
            terminal.type(keys)
            terminal.until(sign)
        terminal.type("\x1b[1089::99;5u")  # Ctrl+C in Russian
        assert terminal.exit_code() == 0


@pytest.mark.slow
def test_a_text_field_gets_what_was_typed():
    with Terminal(*GAME, "--paused") as terminal:
        terminal.until("unrated")
        terminal.type("\x1b[115;65;83u")
        terminal.until("Go on under this name")
        terminal.type("Qй\x1b[113;65;81u\x1b[1081::113;;1081u\x1b[57400;129;49u\x1b[113;;64u")
        terminal.type(b"\xe9\x1b[57414u")
        terminal.until("Saved as")
        terminal.type("й")
        assert terminal.exit_code() == 0
    assert "QйQй1@" in [save["name"] for save in call_json("saves", "list")]


@pytest.mark.slow
@pytest.mark.parametrize(
    "fault",
    [
        "Controls.begin_move = lambda self: Thread(target=lambda: 1 / 0).start()",
        "Reader._events_of = lambda self, sequence: 1 / 0",
        "GameScreen.action_help = lambda self: self.app.panic('ZeroDivisionError')",
    ],
    ids=["a thread", "the input thread", "a panic"],
)
def test_a_crash_anywhere_saves_puts_the_terminal_back_and_exits_1(fault):
    faulty = f"""
from threading import Thread
from vwtui.cli import main
from vwtui.ui.screens.game import GameScreen
from vwtui.ui.internals.reader import Reader
from vwtui.ui.virus.controls import Controls
{fault}
main()
"""
    with Terminal(*GAME, "--paused", command=[sys.executable, "-c", faulty]) as terminal:
        terminal.until("Tick 0")
        terminal.type("...")
        terminal.until("Tick 3")
        terminal.type("?" if "panic" in fault else "g\x1b[A")
        assert terminal.exit_code() == 1
        assert terminal.is_as_it_was() and b"ZeroDivisionError" in terminal.output
    assert call_json("saves", "show", "mine")["tick"] == 3


@pytest.mark.slow
@pytest.mark.parametrize("encoding", ["ascii", "latin-1"])
def test_a_terminal_that_is_not_utf_8_is_told_so(encoding, db_path):
    with Terminal(*GAME, "--paused", env={"PYTHONIOENCODING": encoding}) as terminal:
        assert terminal.exit_code() == 1
    assert b"the screen needs UTF-8" in terminal.output and not db_path.exists()


async def test_the_corners_of_the_number_pad_step_diagonally_without_num_lock():
    async with game_app(person_setup("zombies")).run_test(size=SMALL) as pilot:
        await settled(pilot)
        board, moves = pilot.app.screen.board, []
        board.action_go = moves.append
        await pilot.press("home", "pageup", "end", "pagedown")
        assert moves == ["NORTHWEST", "NORTHEAST", "SOUTHWEST", "SOUTHEAST"]
    pilot.app.live.close()


async def test_a_hint_is_shown_once_and_again_after_it_has_gone():
    app, hints = make_app(), []
    app.notify = lambda text, **options: hints.append(text)
    async with app.run_test(size=SMALL) as pilot:
        await pilot.press("ص", "ص")
        assert len(hints) == 1
        app.NOTIFICATION_TIMEOUT = 0.01
        await until(pilot, lambda: app.post_message(events.Key("\ufffd", None)) and hints[2:])
