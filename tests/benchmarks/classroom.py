"""What confinement costs, and a whole class: python -m tests.benchmarks.classroom

The target for the cost is 10%. It is wall-clock time, so run it on an idle machine. Confined and
trusted runs take turns, and the figure is the median of their ratios.
"""

import socket
import statistics
import time
from pathlib import Path
from tempfile import TemporaryDirectory

from tests.program import run_json
from tests.tournament.classes import add_troublemakers, hand_in, honest_class, honest_games
from vwtui.games import TITLES, rules_of

PAIRS = 7


def timed(*words):
    started = time.perf_counter()
    document = run_json("tournament", *words, "--seed", 1, timeout=None)
    return time.perf_counter() - started, document


def cost(game, folder):
    """The files are named one by one, so that with --trust they run in place, with no copy."""
    starter = rules_of(game).starter.read_text(encoding="utf-8")
    bots = sorted(hand_in(folder, {f"{name}.py": starter for name in "ab"}).iterdir())
    ratios = []
    for _ in range(PAIRS):
        (confined, ours), (trusted, theirs) = timed(game, *bots), timed(game, *bots, "--trust")
        assert ours["confined"] and ours["standings"] == theirs["standings"]
        ratios.append(confined / trusted - 1)
    middle, low, high = statistics.median(ratios), min(ratios), max(ratios)
    print(f"{game}: {middle:+.1%} ({low:+.1%} to {high:+.1%}), on {trusted:.1f} s", flush=True)


def class_of_thirty(home):
    folder = honest_class(home / "class", 26)
    _, alone = timed("virus", folder, "--games", 1)
    markers = [hand_in(home, {"marks.csv": "private"}) / "marks.csv", *folder.rglob("*.*")]
    before = [marker.read_bytes() for marker in markers]
    with socket.create_server(("127.0.0.1", 0)) as server:
        add_troublemakers(folder, markers, server.getsockname()[1])
        seconds, together = timed("virus", folder, "--games", 1)
    print(f"{len(together['standings'])} ranked by {together['games']} games in {seconds:.0f} s")
    print("with errors:", *(line["bot"] for line in together["standings"] if line["errors"]))
    print("the honest bots' games are the same:", honest_games(together) == honest_games(alone))
    print("every marker is untouched:", before == [marker.read_bytes() for marker in markers])


def main():
    with TemporaryDirectory() as home:
        for game in TITLES:
            cost(game, Path(home, game))
        class_of_thirty(Path(home))


if __name__ == "__main__":
    main()
