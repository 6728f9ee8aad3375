from tests.match.children import PATIENT_FLAGS
from tests.program import call, call_json, refusal
from vwtui.games.virus.analysis.puzzles import puzzle, puzzle_of, puzzles
from vwtui.match.ladder import today

BOT = """
from vwtui.game import Bot
from vwtui.games.virus.rules.orders import decode_order

class Solver(Bot):
    def play(self, tick, view):
        return [decode_order(o) for step in {} if step["tick"] == tick for o in step["orders"]]
"""


def test_match_plays_an_export_which_its_solution_wins_and_doing_nothing_loses(tmp_path, db_path):
    file, bot, last = tmp_path / "puzzle.toml", tmp_path / "solver.py", len(puzzles())
    told = call_json("puzzle", last, "--export", file)
    assert (told["number"], told["of"]) == (last, last) and not db_path.exists()
    bot.write_text(BOT.format(told["solution"]))
    rivals = ["idle"] * (len(call_json("maps", "check", file)["teams"]) - 1)

    def winner(red):
        return call_json("match", "virus", red, *rivals, "--map", file, *PATIENT_FLAGS)["winner"]

    assert winner(bot) == "solver" != winner("idle")


def test_with_no_number_it_is_todays(tmp_path):
    before = puzzle_of(today()).number
    told = call_json("puzzle", "--export", tmp_path / "puzzle.toml")
    assert told["number"] in (before, puzzle_of(today()).number)


def test_an_export_writes_over_a_file_only_with_yes(tmp_path):
    (file := tmp_path / "mine.toml").write_text("mine")
    assert "--yes" in refusal("puzzle", 1, "--export", file) and file.read_text() == "mine"
    assert call("puzzle", 1, "--export", file, "--yes").stdout == f"Wrote puzzle 1 to {file}\n"
    assert file.read_text() == puzzle(1).toml()


def test_mistakes_are_named(tmp_path, db_path):
    assert f"from 1 to {len(puzzles())}" in refusal("puzzle", 0)
    assert "--json needs --export" in refusal("puzzle", 1, "--json")
    assert "needs a terminal" in refusal("puzzle", 1)
    assert "a folder" in refusal("puzzle", 1, "--export", tmp_path)
    assert "cannot write it" in refusal("puzzle", 1, "--export", tmp_path / "no" / "p.toml")
    assert "the database" in refusal("puzzle", 1, "--export", db_path, "--yes")
