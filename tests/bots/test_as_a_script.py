"""A bot's file runs as `python bot.py` would run it, but for its main block."""

import subprocess
import sys

import pytest

from tests.match.children import play, python_bot
from tests.windows import NO_FORK, NO_LINKS, skip_on_windows

API = "from vwtui.games.virus.api import *\n"


def numbers(bot, **options):
    """The cells that the bot names in a game of two turns."""
    played = play(str(bot), ticks=2, **options)
    assert played.errors == 0, played.told
    return played.orders


@pytest.mark.parametrize(
    ("name", "method"), [("bot", "fork"), ("my bot.v2", "spawn"), ("json", "forkserver")]
)
def test_a_process_pool_runs_the_bots_own_code(tmp_path, name, method):
    skip_on_windows(NO_FORK, when=method != "spawn")
    python_bot(tmp_path, "STEP = 7", "sibling")
    source = f"""{API}
import dataclasses, multiprocessing, sibling
@dataclasses.dataclass
class Idea:
    cell: int
def think(idea):
    return Idea(idea.cell + sibling.STEP)
class Pooled(VirusBot):
    def start(self):
        self.pool = multiprocessing.get_context({method!r}).Pool(1)
    def turn(self, view):
        idea = self.pool.apply(think, [Idea(view.tick)])
        assert type(idea) is Idea
        yield SetMood(idea.cell, "Busy")
if __name__ == "__main__":
    raise SystemExit("the main block ran")
"""
    assert numbers(python_bot(tmp_path, source, name)) == [[7], [8]]


def test_joblibs_workers_run_the_bots_own_code(tmp_path):
    source = f"""{API}
import joblib
def double(number):
    return 2 * number
def turn(view):
    for cell in joblib.Parallel(2)(joblib.delayed(double)(n) for n in (1, 2)):
        yield SetMood(cell, "Busy")
"""
    assert numbers(python_bot(tmp_path, source)) == [[2, 4], [2, 4]]


def test_pickles_pass_between_the_script_and_the_bot(tmp_path):
    source = f"""{API}
import pathlib, pickle
class Model:
    cell = 0
FILE = pathlib.Path(__file__).with_name("model")
def learn():
    model = pickle.loads(FILE.read_bytes()) if FILE.exists() else Model()
    model.cell += 1
    FILE.write_bytes(pickle.dumps(model))
    return model.cell
def turn(view):
    yield SetMood(learn(), "Busy")
if __name__ == "__main__":
    print(learn())
"""
    bot = python_bot(tmp_path, source)
    assert subprocess.check_output([sys.executable, bot], text=True) == "1\n"
    assert numbers(bot) == [[2], [3]]
    assert subprocess.check_output([sys.executable, bot], text=True) == "4\n"


def test_it_sees_what_a_script_sees_even_through_a_link(tmp_path):
    skip_on_windows(NO_LINKS)
    (tmp_path / "real").mkdir()
    link = tmp_path / "link.py"
    source = f"""
        import inspect, sys, __main__
        assert sys.argv == [__file__] == [{str(link)!r}]
        assert sys.path[0] == {str(tmp_path / "real")!r}
        assert __spec__ is None and __builtins__.len is len
        assert vars(__main__) is vars(sys.modules[__name__]) is globals()
        def turn(view):
            assert inspect.getsource(turn).startswith("def turn")
        match __name__:
            case "__main__":
                sys.exit("the main block ran")
    """
    link.symlink_to(python_bot(tmp_path / "real", source))
    assert numbers(link) == [[], []]


@pytest.mark.parametrize(("encoding", "letter"), [("koi8-r", "ж"), ("shift_jis", "あ")])
def test_a_coding_line_is_obeyed(tmp_path, encoding, letter):
    source = f"# coding: {encoding}\n{API}def turn(view): yield SetMood(ord('{letter}'), 'Busy')"
    (tmp_path / "bot.py").write_text(source, encoding=encoding)
    assert numbers(tmp_path / "bot.py")[0] == [ord(letter)]


DRAWS = "[numpy.random.randint(10**9), numpy.random.default_rng().integers(10**9)]"


def test_numpy_draws_follow_the_seed_however_it_is_imported(tmp_path):
    python_bot(tmp_path, f"import numpy\nDRAWN = {DRAWS}", "sibling")

    def drawn(top, inside, seed=1):
        source = f"{API}{top}\ndef turn(view):\n    {inside}\n"
        source += "    return [SetMood(number, 'Busy') for number in DRAWN]"
        return numbers(python_bot(tmp_path, source), seed=seed)[0]

    usual = drawn("import numpy", f"DRAWN = {DRAWS}")
    assert drawn(f"import numpy\nDRAWN = {DRAWS}", "pass") == usual
    assert drawn("", f"import numpy; DRAWN = {DRAWS}") == usual
    assert drawn("", "from sibling import DRAWN") == usual
    assert not set(drawn("", "from sibling import DRAWN", seed=2)) & set(usual)
