"""The top of the ladder: bots that fight with all their cells as one."""

from vwtui.games.virus.api import Order, View, VirusBot
from vwtui.games.virus.bots.board import Board
from vwtui.games.virus.bots.campaign import ALWAYS, NEVER, Style, plan
from vwtui.games.virus.bots.foresight import BUDGET, Line, best_line, work_of_a_plan


class Hard(VirusBot):
    """Attacks from several cells at once, holds its front, and walks around what is in the way."""

    def turn(self, view: View) -> list[Order]:
        # It grows bolder by the tick, so that it never sits out a stand-off.
        style = Style(spends=-2 * view.tick, stalks=40, front_mood="Stoic", hops=4, sweeps=False)
        return plan(Board.of(view, self.rng), view.you, style)


# It spends only when it would still be ahead if the rival broke through in the same tick.
WARY = Style(spends=15, fights=35, breaks_through=10)
GREEDY = Style(spends=ALWAYS)


class Master(VirusBot):
    """Plays its plans out in simulated games, and can sweep a whole territory in one tick."""

    thinks_long = True

    THEN = WARY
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
    )

    def turn(self, view: View) -> tuple[Order, ...]:
        board, you = Board.of(view, self.rng), view.you
        styles = [(now, self.THEN) for now in self.OPTIONS]
        styles += [(style, style) for style in self.CAMPAIGNS]
        affordable = max(1, BUDGET // (8 * work_of_a_plan(board)))
        lines: dict[tuple[Order, ...], Line] = {}
        for now, then in styles[:affordable]:
            orders = tuple(plan(board, you, now))
            if orders not in lines:
                lines[orders] = Line(you, orders, then)
        limit = self.briefing.settings.get("ticks")
        ticks_left = limit - view.tick if limit else None
        return best_line(board, list(lines.values()), self.GUESSES, ticks_left).orders
