"""How good the review is: python -m tests.benchmarks.review [PART...]

It prints figures for docs/measurements.md. None of its seeds was used in fitting or tuning.
"""

import asyncio
import os
import statistics
import time
from itertools import count, islice
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from joblib import Parallel, delayed

from tests.benchmarks.ladder import FIRST_SEED, head, row, run_parts
from tests.browser import chromium
from tests.fitting.chance import even_game, fitted
from tests.games.virus.blunders import BLUNDERS, planted, recorded
from tests.games.virus.bots.duels import played
from tests.net.web.visiting import Window, program
from tests.store.saving import Sitting
from tests.ui.driver import SMALL, at_rest, open_saves, screen_text, until
from vwtui.games.virus.analysis.chance import chance_of
from vwtui.games.virus.analysis.forecast import after
from vwtui.games.virus.analysis.review import Review
from vwtui.games.virus.bots import BOTS
from vwtui.grants import EVERYTHING
from vwtui.match.setup import Setup
from vwtui.store.database import Database
from vwtui.store.transfer import export_save
from vwtui.ui.app import VwtuiApp

GAMES_ON = 12
"""The pairs of whole games that are played from each moment."""


def each_seed(job, games):
    return Parallel(-1)(delayed(job)(FIRST_SEED + 10_000 + number) for number in range(games))


def searched(turns, seat):
    review = Review(turns, seat)
    list(review.search())
    return review


def chances(games):
    """The lead in cells gets a curve that is fitted to these very games, to be fair to it."""

    def measure(battle):
        seats = range(len(battle.seats))
        return [chance_of(battle, seat) for seat in seats], [h.cells for h in battle.holdings]

    fifths = [f"{low} to {low + 20}%" for low in range(0, 100, 20)]
    head("teams", "games", *(f"{each}: said, won" for each in fifths), "Brier", "by cells alone")
    for teams, number in ((2, 2 * games), (3, games // 2), (4, games // 2)):
        results = each_seed(lambda seed, teams=teams: even_game(seed, measure, teams), number)
        results = [(winner, measures) for winner, measures in results if winner is not None]
        said, cells = np.array([each for _, measures in results for each in measures]).swapaxes(
            0, 1
        )
        won = np.eye(teams)[[winner for winner, measures in results for _ in measures]]
        (weight,) = fitted(
            (winner, [{seat: [n] for seat, n in enumerate(held)} for _, held in measures])
            for winner, measures in results
        )
        odds = np.exp(weight * cells)
        by_cells = odds / odds.sum(1, keepdims=True)
        parts = [np.minimum(5 * said, 4).astype(int) == fifth for fifth in range(5)]
        pairs = [f"{said[part].mean():.0%}, {won[part].mean():.0%}" for part in parts]
        briers = [f"{((each - won) ** 2).mean():.3f}" for each in (said, by_cells)]
        row(teams, len(results), *pairs, *briers)


def blunders(games):
    def finds(kind, number):
        seeds = count(FIRST_SEED + 100 * number)
        turns, tick = next(filter(None, (planted(kind, seed) for seed in seeds)))
        return any(abs(moment.tick - tick) <= 3 for moment in searched(turns, 0).moments)

    head("blunder", "games", "found")
    for kind in BLUNDERS:
        found = Parallel(-1)(delayed(finds)(kind, number) for number in range(games // 5))
        row(kind, len(found), f"{statistics.fmean(found):.0%}")


def winners(games):
    def moments(seed):
        turns = recorded(seed, ["level10", "level5"][:: 1 if seed % 2 else -1])
        return len(searched(turns, turns[-1][0].outcome.winner).moments)

    found = each_seed(moments, games // 4)
    print(
        f"\nlevel10 against level5: {sum(found)} moments in the winner's play in {len(found)} games"
    )


def gain(turns, seat, moment, seed):
    """How much more often `level7` wins for the seat from the better command."""
    battle, orders = turns[moment.tick]

    def wins(command, trial):
        game = after(battle)
        game.step([moment.kept + command if n == seat else own for n, own in enumerate(orders)])
        return played(game, [BOTS["level7"]] * 2, seed * GAMES_ON + trial).outcome.winner == seat

    trials = range(GAMES_ON)
    return statistics.fmean(wins(moment.better, n) - wins(moment.played, n) for n in trials)


def better(games):
    def gains(seed):
        turns = recorded(seed, [f"level{3 + seed % 6}"] * 2)
        seat = 1 - turns[-1][0].outcome.winner
        return [(m.cost, gain(turns, seat, m, seed)) for m in searched(turns, seat).moments]

    found = each_seed(gains, games // 5)
    costs, gained = zip(*(moment for moments in found for moment in moments), strict=True)
    error = statistics.stdev(gained) / len(gained) ** 0.5
    head("lost games", "with a moment", "moments", "points said", "points won")
    won = f"{100 * statistics.fmean(gained):.1f} ± {100 * error:.1f}"
    row(len(found), sum(map(bool, found)), len(costs), f"{100 * statistics.fmean(costs):.1f}", won)


def long_games(folder, number):
    """Yields a database and a name, for saves of the first 150 ticks of games on 20 cells."""
    database = Database(folder / "saves.db")
    setups = (Setup.for_bots("virus", seed, {}, ["level6"] * 2) for seed in count(FIRST_SEED))
    sittings = (Sitting.new(database, None, setup).play(150) for setup in setups)
    for sitting in islice((each for each in sittings if not each.match.game.outcome), number):
        yield database, sitting.save().writer.name


def print_times(where, times):
    head(f"seconds {where}, until", "median", "slowest")
    for what, seconds in zip(("the graph", "all moments"), zip(*times, strict=True), strict=True):
        row(what, f"{statistics.median(seconds):.2f}", f"{max(seconds):.2f}")


def speed(games):
    """From the key in Saved games, on screen at 80x24. Run it on a quiet machine."""

    async def timed(database):
        app = VwtuiApp(database.path, open_saves, EVERYTHING)
        async with app.run_test(size=SMALL) as pilot:
            await until(pilot, "Virus Wars")
            await at_rest(pilot)
            began = time.perf_counter()
            app.simulate_key("w")  # the pilot would wait for the search to leave the CPU idle
            await until(pilot, "As Red: ")
            graph = time.perf_counter() - began
            await until(pilot, lambda: "Looking for" not in screen_text(app))
            return graph, time.perf_counter() - began

    with TemporaryDirectory() as folder:
        saves = long_games(Path(folder), games // 25)
        print_times("in a terminal", [asyncio.run(timed(database)) for database, _ in saves])


def browser(games):
    """The same for a visitor of `vwtui web`, in chromium on the same machine."""

    async def timed(export):
        async with program("web", "--port", 0) as server, chromium() as opened:
            window = await Window.open(opened, server.link)
            await window.click("Saved games")
            await window.until("Nothing is saved yet")
            await window.press("i")
            await window.tab.locator("dialog[open] input").set_input_files(export)
            await window.until("Imported")
            await asyncio.sleep(1)
            began = time.perf_counter()
            await window.press("w")
            await window.until("As Red: ")
            graph = time.perf_counter() - began
            await window.until(lambda: "istakes, worst" in window.text or "No one" in window.text)
            return graph, time.perf_counter() - began

    with TemporaryDirectory() as folder:
        os.environ["VWTUI_DB"], times = f"{folder}/server.db", []
        for database, name in long_games(Path(folder), games // 50):
            export_save(database, name, export := Path(folder, f"{name}.json"))
            times.append(asyncio.run(timed(export)))
        print_times("in a browser", times)


if __name__ == "__main__":
    run_parts(__doc__, chances, blunders, winners, better, speed, browser, fewest_games=50)
