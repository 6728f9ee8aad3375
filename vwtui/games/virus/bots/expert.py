"""The top of the ladder: bots that fight with all their cells as one."""

from vwtui.games.virus.api import NEUTRAL, Order, View, VirusBot
from vwtui.games.virus.bots.board import Board
from vwtui.games.virus.bots.campaign import ALWAYS, NEVER, Style, plan
from vwtui.games.virus.bots.foresight import Line, best_line


class Hard(VirusBot):
    """Attacks from several cells at once, holds its front, and walks around what is in the way."""

    def turn(self, view: View) -> list[Order]:
        # Its nerve grows faster than the price of a neutral cell, so it sits out no stand-off.
        nerve = view.tick**2 / 16
        style = Style(spends=-nerve, stalks=40, front_mood="Stoic", hops=4, sweeps=False)
        return plan(Board.of(view, self.rng), view.you, style)


# It spends only when it would still be ahead if the rival broke through in the same tick.
WARY = Style(spends=15, fights=35, breaks_through=10)
GREEDY = Style(spends=ALWAYS)

LONG_GAME = 100
ALARM_DISTANCE = 3.5
"""Out of range by this much, an Angry cell arrives before a neutral one has paid for itself."""
WALKERS_WATCHED = 10


class Master(VirusBot):
    """Plays its plans out in simulated games, and can sweep a whole territory in one tick."""

    thinks_long = True

    OPTIONS = (
        WARY,
        WARY._replace(spends=ALWAYS),
        GREEDY._replace(forward=True),
        GREEDY._replace(breaks_through=ALWAYS),
        Style(spends=NEVER),
        Style(spends=NEVER, fights=NEVER),
        Style(spends=NEVER, raids=True),
    )
    """Each is tried for one tick, with wary play after it."""
    CAMPAIGNS = (WARY._replace(stalks=-40),)
    """Each takes several ticks to pay off, so it is tried for the whole look ahead."""
    GUESSES = (
        Style(spends=-30, breaks_through=0),
        GREEDY._replace(forward=True),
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
    walkers.sort(key=lambda cell: -cell.viruses)
    return any(
        walker.distance(cell) < walker.attackRange + ALARM_DISTANCE
        for walker in walkers[:WALKERS_WATCHED]
        for cell in view.mine
    )


def _on_guard(style: Style) -> Style:
    return style._replace(spends=max(style.spends, -30), trusts_toll=False)


def _is_lull(view: View, board: Board) -> bool:
    """A long game with no rival in range changes slowly, so a look ahead now and then will do."""
    if view.tick < LONG_GAME or view.tick % 10 == 0:
        return False
    targets = (target for number in board.owned(view.you) for target in board.targets(number))
    return all(view.cells[target].colour == NEUTRAL for target in targets)
