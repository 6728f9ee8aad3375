"""The top of the ladder: bots that fight with all their cells as one."""

import heapq
from collections.abc import Sequence

from vwtui.games.virus.api import NEUTRAL, CellView, Order, View
from vwtui.games.virus.bots.levels import SKILLS, Opponent
from vwtui.games.virus.bots.lookahead import Strategy, best_strategy
from vwtui.games.virus.bots.planner import ALWAYS, NEVER, WALKERS_WATCHED, Style, plan
from vwtui.games.virus.bots.sandbox import Sandbox
from vwtui.games.virus.rules.rulesets import RULE_SETS


class Hard(Opponent):
    """Attacks from several cells at once, and holds its front. In swarm, level7."""

    skill = SKILLS[7]

    def instant_turn(self, view: View) -> list[Order]:
        # The risk that it takes grows faster than the price of a neutral cell, so stand-offs end.
        risk = view.tick**2 / 16
        style = Style(spends=-risk, stalks=40, front_mood="Stoic", hops=4, sweeps=False)
        return plan(Sandbox.of(view, self.rng), view.you, style)


# It spends only when it would still be ahead if the rival broke through in the same tick.
WARY = Style(spends=15, fights=35, breaks_through=10, halts=True)
GREEDY = Style(spends=ALWAYS, halts=True)
SAVING = Style(spends=NEVER, halts=True)

LONG_GAME = 100
RISK_PER_TICK = 0.5  # in a long game, so that a stand-off ends
ALARM_DISTANCE = 3.5
"""From this far out of range, an Angry rival arrives before a capture has paid for itself."""
CLOSE_QUARTERS = 1.2
"""When our walker is this near to being in range, the rival can also close the gap first."""


class Master(Opponent):
    """Looks far ahead, and punishes any slip at once. In swarm, level10."""

    skill = SKILLS[10]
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
    LONG_PLANS = (WARY._replace(stalks=-40),)
    """Each takes several ticks to pay off, so it is tried for the whole look ahead."""
    GUESSES = (
        Style(spends=-30, breaks_through=0),
        Style(spends=ALWAYS, forward=True),
        Style(spends=0, fights=30, breaks_through=10),
        Style(spends=NEVER, raids=True),
    )

    def instant_turn(self, view: View) -> tuple[Order, ...]:
        sandbox, you = Sandbox.of(view, self.rng), view.you
        limit = sandbox.rule_set.leader_wins_at_limit and self.briefing.settings.get("ticks")
        ticks_left = limit - view.tick if limit else None
        styles = [(now, WARY) for now in self.OPTIONS]
        styles += [(style, style) for style in self.LONG_PLANS]
        if view.tick > LONG_GAME:
            risk = RISK_PER_TICK * (view.tick - LONG_GAME)
            styles[0] = WARY._replace(spends=WARY.spends - risk), WARY
        if ticks_left != 1 and _is_stalked(view):
            styles = [(_on_guard(now), _on_guard(then)) for now, then in styles]
        if ticks_left != 1 and _is_lull(view, sandbox):
            del styles[1:]
        choices = (Strategy(you, tuple(plan(sandbox, you, now)), then) for now, then in styles)
        return best_strategy(sandbox, choices, self.GUESSES, ticks_left).orders


def _is_stalked(view: View) -> bool:
    """Whether a rival may walk past the neutral cells, later than the look ahead can see."""
    if RULE_SETS[view.rules].drift:  # every cell is on the move
        return False
    walkers = [c for c in view.rivals if c.mood == "Angry" or (c.x, c.y) != (c.dx, c.dy)]
    scouts = [cell for cell in view.mine if cell.mood == "Angry"]
    watches = (walkers, view.mine, ALARM_DISTANCE), (scouts, view.rivals, CLOSE_QUARTERS)
    return any(_is_near(*watch) for watch in watches)


def _is_near(walkers: list[CellView], cells: Sequence[CellView], gap: float) -> bool:
    watched = heapq.nlargest(WALKERS_WATCHED, walkers, key=lambda walker: walker.viruses)
    return any(w.distance(cell) < w.attackRange + gap for w in watched for cell in cells)


def _on_guard(style: Style) -> Style:
    return style._replace(spends=max(style.spends, -30), trusts_toll=False)


def _is_lull(view: View, sandbox: Sandbox) -> bool:
    """A long game with no rival in range changes slowly, so a look ahead now and then will do."""
    if view.tick < LONG_GAME or view.tick % 10 == 0:
        return False
    targets = (target for number in sandbox.owned(view.you) for target in sandbox.targets(number))
    return all(view.cells[target].colour == NEUTRAL for target in targets)
