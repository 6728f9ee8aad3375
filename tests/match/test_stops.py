"""Time in which vwtui was stopped is not held against a bot."""

import json
import subprocess
import time
from functools import partial
from glob import glob

import psutil
import pytest

from tests.match.children import exec_bot, until
from tests.program import VWTUI

LIMIT = 2


@pytest.mark.slow
def test_neither_while_it_starts_nor_in_a_turn_in_a_match_or_a_worker(tmp_path):
    """All four cases share one stop, which outlasts every limit."""
    programs, go = [], tmp_path / "go"
    hold = f"open(__file__ + str(os.getpid()) + '.waits', 'w'); wait_for({str(go)!r})"
    limits = [f"--start-limit={LIMIT}", f"--turn-limit={LIMIT}", "--hang-limit=0.001"]
    cases = {
        "starting": f"{hold}\nfor tick in ticks(): answer(tick)",
        "thinking": f"for tick in ticks(): {hold}; answer(tick)",
    }
    commands = ["match", "virus"], ["tournament", "virus", "--games=2", "--jobs=2", "--trust"]
    stopped = []
    try:
        for command in commands:
            for name, source in cases.items():
                bot = exec_bot(tmp_path, source, name + command[0])
                words = [*VWTUI, *command, bot, "idle", "--ticks=2", "--json", *limits]
                program = subprocess.Popen(words, stdout=subprocess.PIPE, stderr=subprocess.PIPE)
                programs.append(program)
                until(partial(glob, f"{tmp_path}/{name}{command[0]}.py*.waits"))
                root = psutil.Process(program.pid)
                for process in [root, *root.children(recursive=True)]:
                    process.suspend()
                    stopped.append(process)
        time.sleep(LIMIT + 0.2)
    finally:
        for process in stopped:
            process.resume()
        go.touch()
    for program in programs:
        out, said = program.communicate(timeout=60)
        for game in json.loads(out).get("results") or [json.loads(out)]:
            assert not any(game["errors"].values()), said
