"""The Pokémon bots against the published grades.

python -m tests.benchmarks.pokemon              the 16 stages, simulated
python -m tests.benchmarks.pokemon seeds        their total on 20 other spawn seeds
python -m tests.benchmarks.pokemon socket [MS]  in real time, with MS of round trip added
"""

import json
import os
import statistics
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import nullcontext
from pathlib import Path
from tempfile import TemporaryDirectory

from tests.net.pokemon.peers import bad_network, started_server
from tests.program import run_json
from vwtui.cli.pokemon import play_stage
from vwtui.cli.printing import print_table
from vwtui.match.seats import Limits
from vwtui.match.setup import Setup

COURSE = Path(os.environ.get("VWTUI_SHARED") or Path(__file__).parents[3] / "shared") / "pokemon"
MAPS = str(COURSE / "data")
SIDE_BY_SIDE = 4
# Neighbouring seeds of java.util.Random begin with almost the same draw.
OTHER_SEEDS = [n * 1_000_003 for n in range(1, 21)]


def simulate(bot, seed=None):
    setups = (Setup.for_bots("pokemon", seed, {"stage": k, "maps": MAPS}, [bot]) for k in range(16))
    return [play_stage(setup, Limits(), print) for setup in setups]


def with_total(rows):
    return [*rows, ("total", *map(sum, list(zip(*rows, strict=True))[1:]))]


def stages():
    published = json.loads((COURSE / "stages.json").read_text())
    nearest = simulate("nearest")
    began = time.process_time()
    planner = simulate("planner")
    seconds = time.process_time() - began
    rows = [
        (ours.stage, row["reference_grade"], row["best_published"], n.grade, ours.grade, ours.moves)
        for row, n, ours in zip(published, nearest, planner, strict=True)
    ]
    print_table(("stage", "reference", "best", "nearest", "planner", "moves"), with_total(rows))
    print(f"planner beats the reference on {sum(row[4] > row[1] for row in rows)} stages,")
    print(f"matches or beats the best on {sum(row[4] >= row[2] for row in rows)},")
    print(f"and took {seconds:.1f} s of CPU")


def seeds():
    for bot in ("nearest", "planner"):
        totals = [sum(result.grade for result in simulate(bot, seed)) for seed in OTHER_SEEDS]
        print(f"{bot}: mean {statistics.mean(totals):,.0f}, {min(totals):,} to {max(totals):,}")


def socket(round_trip="0"):
    def play(stage):
        with TemporaryDirectory() as folder:
            options = "--db", f"{folder}/saves.db"
            with started_server(stage, "--maps", MAPS, before=options) as (server, port):
                delay = float(round_trip) / 2000
                with bad_network(port, delay) if delay else nullcontext(port) as route:
                    run_json("pokemon", "connect", "--port", route)
                return json.loads(server.communicate(timeout=30)[0])

    with ThreadPoolExecutor(SIDE_BY_SIDE) as pool:
        real = list(pool.map(play, range(16)))
    pairs = zip(simulate("planner"), real, strict=True)
    rows = with_total([(s.stage, s.grade, r["grade"], r["moves"]) for s, r in pairs])
    print_table(("stage", "simulated", "socket", "moves"), rows)
    print(f"kept {rows[-1][2] / rows[-1][1]:.1%}")


if __name__ == "__main__":
    name, *arguments = sys.argv[1:] or ["stages"]
    {"stages": stages, "seeds": seeds, "socket": socket}[name](*arguments)
