import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.junk import mostly
from tests.program import call, call_json, refusal
from tests.reach import must_reach, reached
from vwtui.errors import UserError
from vwtui.games.zombies.results import log_entry, read_standings, standings

LOG = "#Run at 03-Aug-2014 14:45:35#\nAsh: 10\nBé: 7\n\n#Run at 3 août 2014#\nAsh: 1\nBé: 8\n\n"
TABLE = [("Bé", 2, 7.5), ("Ash", 2, 5.5)]


def test_an_entry_is_in_the_contests_format():
    heading, rest = log_entry({"b": 12, "a": 3.0, "C": 0}).split("\n", 1)
    assert re.fullmatch(r"#Run at \d\d-[A-Z][a-z]{2}-\d{4} \d\d:\d\d:\d\d#", heading)
    assert rest == "C: 0\na: 3\nb: 12\n\n"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig"])
def test_a_log_reads_the_same_however_it_was_saved(tmp_path, encoding):
    path = tmp_path / "results.log"
    path.write_bytes(("\n" + LOG).replace("\n", " \r\n").encode(encoding))
    assert read_standings(path) == TABLE


@pytest.mark.parametrize("name", ["a: 1", "#Run at noon", "#", "two\nlines", "x:"])
def test_awkward_names_survive_the_log(name):
    assert standings(log_entry({name: 5}) * 2) == [(name.replace("\n", "\\n"), 2, 5)]


@pytest.mark.parametrize("line", ["Ash 3", "Ash: lots", "Ash: -1", "Ash: 1.5", ": 3", "Bé: 9"])
def test_a_bad_line_is_named_by_its_number(line):
    with pytest.raises(UserError, match=r"^line 8: "):
        standings(LOG.rstrip() + "\n" + line)


NAMES = st.sampled_from(["Ash", "Bé", "a: b", "#1"]) | st.text(max_size=3)
ENTRIES = st.dictionaries(NAMES, st.integers(0, 2_000), min_size=2, max_size=4).map(log_entry)
SCRAPS = st.sampled_from(LOG.split("\n")) | st.text(max_size=12)


@must_reach(ranked=0.12)
@given(st.lists(mostly(ENTRIES, SCRAPS), min_size=1, max_size=3))
def test_any_text_gives_a_table_or_a_user_error(parts):
    try:
        table = standings("\n".join(parts))
    except UserError:
        return
    reached("ranked", len(table) > 1)
    assert [row.median for row in table] == sorted((row.median for row in table), reverse=True)


def test_a_tournament_appends_a_log_that_gives_its_own_medians(tmp_path):
    log = tmp_path / "results.log"
    arguments = "tournament", "zombies", "stand-still", "quitter", "--games", 3, "--jobs", 1
    played = call_json(*arguments, "--seed", 1, "--log", log)["standings"]
    assert call_json("zombies", "standings", log) == [
        {key: row[key] for key in ("bot", "games", "median")} for row in played
    ]
    call_json(*arguments, "--log", log)
    assert re.search(r"1  stand-still +6 ", call("zombies", "standings", log).stdout)


def test_an_empty_or_missing_log_is_named(tmp_path):
    (tmp_path / "empty.log").touch()
    assert "empty.log: it holds no scores" in refusal(
        "zombies", "standings", tmp_path / "empty.log"
    )
    assert "cannot read it" in refusal("zombies", "standings", tmp_path / "absent.log")


def test_the_2014_log_gives_that_contests_final_table(shared):
    published = re.findall(r"\| (\w+) \| ([\d,]+) \|", (shared / "zombies/FIELD.md").read_text())
    assert call_json("zombies", "standings", shared / "zombies/results_2014.log") == [
        {"bot": bot, "games": 19, "median": int(median.replace(",", ""))}
        for bot, median in published
    ]
