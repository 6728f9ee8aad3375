import html
import json
import re

import pytest
from rich.cells import cell_len

from tests.match.children import PATIENT_FLAGS, exec_bot
from tests.program import call, call_json, refusal
from tests.tournament.classes import GOOD, IDLE, QUICK, hand_in
from tests.windows import WINDOWS
from vwtui.cli.standings import print_standings
from vwtui.games import TITLES, rules_of
from vwtui.match.seats import Limits
from vwtui.tournament.plan import Plan
from vwtui.tournament.playing import play_locally
from vwtui.tournament.standings import Results, SetAside

MARKUP = '<img src=x onerror="throw 1">'
DUEL = """
cells = [{ x = 1, y = 1, colour = "Red" }, { x = 8, y = 8, colour = "Blue" }]
"""
MIXED = {
    "ann/bot.py": GOOD,
    f"{MARKUP}.py": "def turn(view):\n    raise ValueError('</pre><script>throw 2</script>')",
    "cy/bot.py": "def turn(view)",
    "di/bot.py.txt": IDLE,
}


@pytest.mark.parametrize("game", TITLES)
def test_check_tells_working_bots_from_broken_ones(tmp_path, game):
    files = {"ann/bot.py": rules_of(game).starter.read_text(), "bo.py": "import no_such_thing"}
    done = call("bots", "check", game, hand_in(tmp_path / "class", files), *PATIENT_FLAGS, "--json")
    ann, bo = json.loads(done.stdout)
    assert (done.returncode, ann["bot"], ann["ok"], ann["problem"]) == (1, "ann", True, None)
    assert (bo["ok"], bo["can_play"]) == (False, False) and "no_such_thing" in bo["problem"]


def test_check_passes_a_bot_whose_orders_are_refused_with_a_warning(tmp_path):
    bot = exec_bot(tmp_path, "for tick in ticks(): answer(999)")
    done = call("bots", "check", "virus", bot, *PATIENT_FLAGS)
    assert done.returncode == 0
    assert re.search(r"bot +ok +the rules refused all its orders", done.stdout)


@pytest.mark.slow
async def test_a_class_plays_without_those_that_cannot_start_and_gets_a_page(tmp_path, browser):
    page, folder = tmp_path / "results.html", hand_in(tmp_path / "class", MIXED)
    flags = "--games", 1, *QUICK, "--html", page, "--prints", "--json"
    done = call("tournament", "virus", folder, *flags)
    document = json.loads(done.stdout)
    assert [line["bot"] for line in document["standings"]] == ["ann", MARKUP]
    assert [each["bot"] for each in document["set_aside"]] == ["cy", "di"]
    assert re.search(r"cy is set aside:.*SyntaxError", done.stderr, re.DOTALL)
    assert "--keep DIR keeps the code that played" in done.stderr

    tab = await browser.open(page)
    assert await tab.locator("#standings td:nth-child(2)").all_inner_texts() == ["ann", MARKUP]
    assert await tab.locator("#standings i").count() == 2
    cells = tab.locator("#rivals td[title]")
    assert await cells.all_inner_texts() == ["1-0-0", "0-0-1"]
    assert await cells.last.get_attribute("title") == f"{MARKUP} v ann: 0-0-1"
    assert len(set(await cells.evaluate_all("all => all.map(c => c.style.background)"))) == 2
    assert "ValueError: </pre><script>throw 2</script>" in await tab.inner_text("#errors")
    assert 'File "bot.py", line 1' in await tab.inner_text("#set-aside")
    assert await tab.locator("img, script").count() == 0
    assert tmp_path.name not in page.read_text()


def test_the_page_tells_what_went_wrong_without_a_word_or_a_folder_of_the_bots(tmp_path):
    files = {
        "raises.py": "def turn(view):\n    raise KeyError('hunter2\\nit is hunter2')",
        "exits.py": "import os\ndef turn(view):\n    print('hunter2', flush=True)\n    os._exit(3)",
        "typo.py": "KEY = 'hunter2' 1",
        "empty/notes.txt": "",
    }
    babbler = exec_bot(tmp_path, "for tick in ticks(): print('hunter2', flush=True); answer(tick)")
    (tmp_path / "private").mkdir()
    map_file, page = tmp_path / "private/duel.toml", tmp_path / "results.html"
    map_file.write_text(DUEL)
    bots = hand_in(tmp_path / "class", files), f"babbler={babbler}"
    flags = (
        "--games",
        1,
        "--ticks",
        5,
        "--jobs",
        1,
        *PATIENT_FLAGS,
        "--map",
        map_file,
        "--html",
        page,
    )
    assert "hunter2" in call("tournament", "virus", *bots, *flags).stderr
    text = html.unescape(page.read_text())
    for told in (
        'File "raises.py", line 2\nKeyError<',
        'File "typo.py", line 1\nSyntaxError<',
        "it exited with status 3<",
        "it wrote a line that is no reply<",
        "there is no bot.py<",
        "--map duel.toml",
    ):
        assert told in text
    assert not re.search(f"hunter2|private|{tmp_path.name}", text)
    assert "--prints needs --html" in refusal("tournament", "virus", "easy", "hard", "--prints")


def test_a_class_in_which_nobody_starts_is_refused(tmp_path):
    folder = hand_in(tmp_path / "class", {"ann": None})
    assert "no bot is left" in refusal("tournament", "zombies", folder)


def test_a_named_bot_that_never_loads_stays_in_the_table_and_earns_no_draws(tmp_path):
    bots = [exec_bot(tmp_path, "sys.exit(1)", name) for name in ("a", "b")]
    document = call_json("tournament", "virus", *bots, "idle", "--games", 1, *QUICK)
    table = {s["bot"]: (s["wins"], s["draws"], s["losses"]) for s in document["standings"]}
    assert table == {"idle": (2, 0, 0), "a": (0, 0, 2), "b": (0, 0, 2)}
    assert document["results"][0]["not_started"] == ["a", "b"]
    printed = call("tournament", "virus", *bots, "idle", "--games", 1, *QUICK).stdout
    assert (printed.count("0-0-1"), printed.count("0-0-0")) == (4, 0)


def test_an_endless_loop_is_waited_out_once(tmp_path):
    bot = exec_bot(tmp_path, "for tick in ticks(): time.sleep(600)")
    limits = Limits(60, 0.05, hang_seconds=0.2, confine=not WINDOWS)
    plan = Plan.make("virus", [bot, "idle"], 3, 1, {"ticks": 9}, limits)
    records = list(play_locally(plan, 1))
    waits = ["--hang-limit" in record.faults[-1].message for record in records]
    assert waits == [True, False, False]
    assert [max(record.errors) for record in records] == [9, 9, 9]


def test_a_bot_that_twice_never_gets_ready_is_not_started_again(tmp_path):
    bot = exec_bot(tmp_path, "time.sleep(600)")
    limits = Limits(start_seconds=0.1, confine=not WINDOWS)
    plan = Plan.make("virus", [bot, "idle"], 4, 1, {"ticks": 3}, limits)
    waits = ["--start-limit" in record.faults[0].message for record in play_locally(plan, 1)]
    assert waits == [True, True, False, False]


@pytest.fixture(scope="module")
def thirty():
    names = [f"学生 with a rather long name {n}" for n in range(29)]
    bots = ["best=easy", *(f"{name}=idle" for name in names)]
    plan = Plan.make("virus", bots, 1, 1, {"rules": "standard", "cells": 4, "ticks": 1})
    results = Results(plan, [SetAside(names[0] + " too", "it went wrong " * 20)])
    for record in play_locally(plan, 1):
        results.add(record)
    return results


@pytest.mark.parametrize("width", [50, 80, 120, 400])
def test_thirty_bots_fit_the_terminal(thirty, width, monkeypatch, capsys):
    monkeypatch.setenv("COLUMNS", str(width))
    print_standings(thirty)
    lines = capsys.readouterr().out.splitlines()
    assert max(map(cell_len, lines)) <= width
    rows = [line for line in lines if re.match(r" ?\d+  (best|学生)", line)]
    assert len({row.split("  ")[1] for row in rows[:30]}) == 30
    assert sum(row.count("·") for row in rows[30:]) == 30
    assert ("interval" in lines[1], "0-1-0" in rows[-1]) == (True, width == 400)


def test_the_list_of_built_in_bots_folds_to_the_terminal(monkeypatch):
    whole = call("bots", "zombies").stdout
    monkeypatch.setenv("COLUMNS", "60")
    lines = call("bots", "zombies").stdout.splitlines()
    assert max(map(len, lines)) <= 60
    assert " ".join(" ".join(lines).split()) == " ".join(whole.split())
