"""What tells an author why a bot lost: refusals, prints, the debugger and the replay's page."""

import base64
import gzip
import json
import re

import pytest

from tests.match.children import PATIENT_FLAGS, exec_bot, python_bot
from tests.program import call, call_json, refusal, run
from tests.terminal import Terminal
from tests.ui.driver import LARGE, SMALL, make_app, screen_text, until
from vwtui.games import TITLES, rules_of
from vwtui.ui.screens.replay import watch_replay

MARKUP = "</script><img src=x onerror='throw 1'>[red]"
CLUMSY = f"""
from vwtui.games.virus.api import Attack

def turn(view, refused):
    print("heard", [each.why for each in refused], {MARKUP!r})
    if view.tick == 6:
        raise ValueError("a slip")
    if view.tick >= 3:
        yield Attack(view.rivals[0].id, view.mine[0].id)
"""
IMPOSSIBLE = {
    "virus": {"cell": 999, "mood": "Busy"},
    "zombies": {"player": 999_999, "move": "NORTH"},
    "pokemon": {"agent": 999, "route": [0]},
}


@pytest.fixture
def clumsy_game(tmp_path):
    bot = python_bot(tmp_path, CLUMSY)
    game = "--rules", "swarm", "--seed", 1, "--ticks", 12, "--save", "why", *PATIENT_FLAGS
    return call("match", "virus", f"<b>me={bot}", "level3", *game)


def test_refused_orders_are_summed_up_and_are_no_errors(clumsy_game):
    assert re.search(r"<b>me +\d+ +1\n", clumsy_game.stdout)
    summary = clumsy_game.stdout.partition("The rules refused 8 orders of <b>me:\n")[2]
    assert re.fullmatch(r"times .*\n +8 +3 +cell \d+ is not yours +cell \d+ attack \d+\n", summary)


@pytest.mark.parametrize("game", TITLES)
def test_any_program_is_told_of_its_refusals_in_its_next_turn(tmp_path, game):
    told = tmp_path / "told"
    source = f"""
    turns = 0
    for line in sys.stdin:
        message = json.loads(line)
        if message["type"] == "start":
            say(ready=True)
        elif message["type"] == "turn":
            turns += 1
            if turns <= 3:
                print(json.dumps(message.get("refused")), file=open({str(told)!r}, "a"))
            say(orders=[{IMPOSSIBLE[game]}] * (turns == 1))
    """
    rival = "gunner" if game == "zombies" else rules_of(game).stand_in
    flags = ["--seed", 1, *PATIENT_FLAGS, *["--ticks", 5] * (game == "virus")]
    result = call_json("match", game, exec_bot(tmp_path, source), rival, *flags)
    first, (second,), *rest = map(json.loads, told.read_text().splitlines())
    (reason,) = result["refused"]["bot"]
    assert (first, rest, result["errors"]["bot"]) == (None, [None], 0)
    assert second == {"seat": 0, "order": IMPOSSIBLE[game], "why": reason["why"]}
    assert (reason["count"], reason["tick"]) == (1, 0)


async def test_the_replay_shows_each_turn_and_jumps_to_trouble(clumsy_game):
    app = make_app(lambda app: watch_replay(app, "why", 0))
    async with app.run_test(size=LARGE) as pilot:
        await until(pilot, f"heard [] {MARKUP}")
        await pilot.press("right_curly_bracket")
        await until(pilot, lambda: "Tick 3, <b>me" in screen_text(app) and app.screen.is_idle)
        assert re.search(r"refused +cell \d+ attack \d+: cell \d+ is not yours", screen_text(app))
        await pilot.press("full_stop")
        await until(pilot, "heard ['cell ")
        await pilot.press("right_square_bracket")
        await until(pilot, lambda: "Tick 6, <b>me" in screen_text(app) and app.screen.is_idle)
        await pilot.press("right_square_bracket")
        await until(pilot, "There is no later error")
    assert call("saves", "check").returncode == 0


def test_picture_of_a_refusal_in_the_replay(snap_compare, clumsy_game):
    async def prepare(pilot):
        await until(pilot, "heard")
        await pilot.press("right_curly_bracket")
        await until(pilot, "Tick 3, <b>me")

    app = make_app(lambda app: watch_replay(app, "why", 0))
    assert snap_compare(app, terminal_size=SMALL, run_before=prepare)


@pytest.mark.slow
def test_debug_stops_at_a_breakpoint_for_as_long_as_it_takes(tmp_path):
    bot = python_bot(tmp_path, "def turn(view):\n    if view.tick == 2:\n        breakpoint()\n")
    game = "--ticks", 5, "--turn-limit", 0.001, "--hang-limit", 0.001, "--start-limit", 0.001
    with Terminal("match", "virus", bot, "idle", *game, "--debug") as terminal:
        terminal.until("(Pdb)")
        terminal.type("p view.tick * 1001\n")
        terminal.until("2002")
        terminal.type("c\n")
        assert terminal.exit_code() == 0
        assert re.search(r"\nbot +\d+ +0 ", terminal.text)
    assert "--debug" in call("match", "virus", bot, "idle", "--ticks", 5, *PATIENT_FLAGS).stderr
    assert "both need the terminal" in refusal("match", "virus", bot, "idle", "--debug", "--watch")


@pytest.mark.slow
async def test_the_page_plays_scrubs_and_keeps_text_as_text(clumsy_game, browser, tmp_path):
    page = tmp_path / "why.html"
    run("replay", "why", "--html", page, "--prints")
    tab = await browser.open(page)
    await tab.get_by_text("Tick 0 of 12").wait_for()
    picture = "document.querySelector('#screen').toDataURL()"
    opening = await tab.evaluate(picture)
    assert MARKUP in await tab.inner_text("#remarks") and "<b>me" in await tab.inner_text("h1 + p")
    await tab.get_by_text("Next error").click()
    assert await tab.inner_text("#tick") == "Tick 6 of 12"
    assert "ValueError: a slip" in await tab.inner_text("#remarks")
    assert await tab.evaluate(picture) != opening
    await tab.locator("#scrubber").fill("0")
    assert await tab.evaluate(picture) == opening
    await tab.select_option("#speed", "64")
    await tab.click("#play")
    await tab.get_by_text("Tick 12 of 12").wait_for()
    assert await tab.locator("img").count() == 0

    assert "--prints adds them" in run("replay", "why", "--html", page, "--every", 5).stderr
    await tab.reload()
    await tab.get_by_text("Tick 0 of 12").wait_for()
    assert "heard" not in await tab.inner_text("#remarks")
    assert await tab.get_attribute("#scrubber", "max") == "3"


@pytest.mark.parametrize("name", ["zombies", "pokemon"])
def test_a_released_save_of_each_other_game_becomes_a_page(released_database, tmp_path, name):
    save = next(row["name"] for row in call_json("saves", "list") if row["game"] == name)
    done = call("replay", save, "--html", tmp_path / "game.html", "--every", 1000)
    assert done.returncode == 0, done.stderr
    assert f"<h1>{TITLES[name]}: " in (tmp_path / "game.html").read_text(encoding="utf-8")


def test_the_page_is_not_written_over_the_database(released_database, db_path):
    name = next(row["name"] for row in call_json("saves", "list") if row["kind"] == "game")
    assert "database" in refusal("replay", name, "--html", db_path)


def test_both_pictures_of_the_page_list_events_that_come_after_its_first_tick(tmp_path):
    call("match", "virus", "level3", "idle", "--seed", 1, "--cells", 6, "--save", "rout")
    call("replay", "rout", "--html", tmp_path / "rout.html", "--every", 1000)
    packed = re.search(r'id="film">([^<]*)', (tmp_path / "rout.html").read_text(encoding="utf-8"))
    films = json.loads(gzip.decompress(base64.b64decode(packed[1])))["films"]
    for film in films["large"], films["small"]:
        first, last = (
            "".join(text for row in frame for text in film["rows"][row][1::2])
            for frame in film["frames"]
        )
        assert "Red took" in last and "Red took" not in first
