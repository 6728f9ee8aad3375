"""The top of the ladder: bots that fight with all their cells as one."""

import heapq
from collections.abc import Sequence

from vwtui.games.virus.api import NEUTRAL, CellView, Order, View, VirusBot
from vwtui.games.virus.bots.board import Board
from vwtui.games.virus.bots.campaign import ALWAYS, NEVER, WALKERS_WATCHED, Style, plan
from vwtui.games.virus.bots.foresight import Line, best_line


class Hard(VirusBot):
    """Attacks from several cells at once, holds its front, and walks around what is in the way."""

    def turn(self, view: View) -> list[Order]:
        # Its nerve grows faster than the price of a neutral cell, so it sits out no stand-off.
        nerve = view.tick**2 / 16
        style = Style(spends=-nerve, stalks=40, front_mood="Stoic", hops=4, sweeps=False)
        return plan(Board.of(view, self.rng), view.you, style)


# It spends only when it would still be ahead if the rival broke through in the same tick.
WARY = Style(spends=15, fights=35, breaks_through=10, halts=True)
GREEDY = Style(spends=ALWAYS, halts=True)
SAVING = Style(spends=NEVER, halts=True)

LONG_GAME = 100
NERVE = 0.5
"""How much more it risks with each tick of a long game, so that a stand-off ends."""
ALARM_DISTANCE = 3.5
"""Out of range by this much, an Angry cell arrives before a neutral one has paid for itself."""
CLOSE_QUARTERS = 1.2
"""Once it has walked this near to range, the rival can close the gap as well as it can."""


class Master(VirusBot):
    """Plays its plans out in simulated games, and can sweep a whole territory in one tick."""

    thinks_long = True

    OPTIONS = (
        WARY,
        WARY._replace(spends=ALWAYS),
        GREEDY._replace(forward=True),
        GREEDY._replace(breaks_through=ALWAYS),
        SAVING,
        SAVING._replace(fights=NEVER),
        SAVING._replace(raids=True),
    )
    """Each is tried for one tick, with wary play after it."""
    CAMPAIGNS = (WARY._replace(stalks=-40),)
    """Each takes several ticks to pay off, so it is tried for the whole look ahead."""
    GUESSES = (
        Style(spends=-30, breaks_through=0),
        Style(spends=ALWAYS, forward=True),
        Style(spends=0, fights=30, breaks_through=10),
        Style(spends=NEVER, raids=True),
    )

    def turn(self, view: View) -> tuple[Order, ...]:
        board, you = Board.of(view, self.rng), view.you
        # In classic rules the tick limit is a draw, whoever is ahead.
        limit = self.briefing.settings.get("ticks") if view.rules == "standard" else None
        ticks_left = limit - view.tick if limit else None
        styles = [(now, WARY) for now in self.OPTIONS]
        styles += [(style, style) for style in self.CAMPAIGNS]
        if view.tick > LONG_GAME:
            styles[0] = WARY._replace(spends=WARY.spends - NERVE * (view.tick - LONG_GAME)), WARY
        if ticks_left != 1 and _is_stalked(view):
            styles = [(_on_guard(now), _on_guard(then)) for now, then in styles]
        if ticks_left != 1 and _is_lull(view, board):
            del styles[1:]
        lines = (Line(you, tuple(plan(board, you, now)), then) for now, then in styles)
        return best_line(board, lines, self.GUESSES, ticks_left).orders


def _is_stalked(view: View) -> bool:
    """Whether a rival may walk past the neutral cells, later than the look ahead can see."""
    if view.rules == "classic":  # where every cell is on the move
        return False
    walkers = [c for c in view.rivals if c.mood == "Angry" or (c.x, c.y) != (c.dx, c.dy)]
    scouts = [cell for cell in view.mine if cell.mood == "Angry"]
    return _is_near(walkers, view.mine, ALARM_DISTANCE) or _is_near(
        scouts, view.rivals, CLOSE_QUARTERS
    )


def _is_near(walkers: list[CellView], cells: Sequence[CellView], gap: float) -> bool:
    watched = heapq.nlargest(WALKERS_WATCHED, walkers, key=lambda walker: walker.viruses)
    return any(w.distance(cell) < w.attackRange + gap for w in watched for cell in cells)


def _on_guard(style: Style) -> Style:
    return style._replace(spends=max(style.spends, -30), trusts_toll=False)


def _is_lull(view: View, board: Board) -> bool:
    """A long game with no rival in range changes slowly, so a look ahead now and then will do."""
    if view.tick < LONG_GAME or view.tick % 10 == 0:
        return False
    targets = (target for number in board.owned(view.you) for target in board.targets(number))
    return all(view.cells[target].colour == NEUTRAL for target in targets)
