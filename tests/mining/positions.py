"""Plays games between the levels, and crops small positions out of them."""

import math
from itertools import combinations, product
from typing import NamedTuple

from tests.games.virus.bots.duels import dealt, turns
from vwtui.games.virus.analysis.puzzles import Puzzle
from vwtui.games.virus.bots import BOTS
from vwtui.games.virus.core import DEFAULT_RANGE, NEUTRAL, TEAMS
from vwtui.games.virus.rules.objective import PLAYER
from vwtui.games.virus.rules.orders import Attack, Send, SetMood
from vwtui.games.virus.rules.swarm import ANGRY_RANGE
from vwtui.games.virus.setup import new_battle

LEVELS = ("level4", "level5", "level6", "level7")
TERRAINS = ("field", "ring", "heart", "pass", "islands", *["forts"] * 3)
"""Nearly every puzzle that needs a half send is a fight for a Stoic fort."""
GAME_TICKS, LONGEST, CELLS = 60, 12, range(4, 8)
LEADS = (range(2), range(2, 4), range(4, 7))
"""How many ticks before an attack a position is taken: one of each."""
MOST_OWN_CELLS, MOST_SWARMS, MOST_ORDERS, MOST_VIRUSES = 3, 3, 3, 150
WIDEST, TALLEST, LEAST_GAP = 14, 7, 2.2


class Moment(NamedTuple):
    cells: tuple
    swarms: tuple
    orders: list
    """Those that the teams gave in this tick, each with its team."""


def battle_of(puzzle):
    teams = len({cell[2] for cell in puzzle.cells} - {NEUTRAL})
    settings = {"rules": "swarm", "ticks": puzzle.ticks, "teams": teams, "map": puzzle.document}
    return new_battle(1, settings, ["idle"] * teams)


def play_game(rng):
    teams, seed = rng.choice((2, 3, 3, 4)), rng.randrange(2**32)
    battle = dealt(seed, teams, rng.randrange(10, 17), "swarm", GAME_TICKS, rng.choice(TERRAINS))
    bots = [BOTS[rng.choice(LEVELS)] for _ in range(teams)]
    return [
        Moment(
            battle.cells,
            tuple(battle.swarms),
            [(team, o) for team, given in zip(battle.seats, orders, strict=True) for o in given],
        )
        for orders in turns(battle, bots, seed)
    ]


def positions_in(game, rng):
    """Each cell that is about to be attacked is marked in turn, and each team is the player."""
    attacks = {
        (tick // 2 * 2, order.target)
        for tick, moment in enumerate(game)
        for team, order in moment.orders
        if isinstance(order, Attack) and moment.cells[order.target].colour != team
    }
    for (tick, marked), player, lead in product(sorted(attacks), TEAMS, LEADS):
        start = max(0, tick - rng.choice(lead))
        if position := crop(
            game[start : start + LONGEST], start, marked, player, rng.choice(CELLS)
        ):
            yield position


def crop(moments, start, marked, player, count):
    """The cells nearest to the marked one, with the player as Red. None if they will not do."""
    now = moments[0]
    cells = sorted(now.cells, key=now.cells[marked].distance)[:count]
    teams = [team for team in TEAMS if any(cell.colour == team for cell in cells)]
    if len(teams) not in (2, 3) or player not in teams:
        return None
    if min(cell.distance(cells[0]) for cell in cells if cell.colour == player) > ANGRY_RANGE:
        return None
    teams.remove(player)
    colours = dict(zip((NEUTRAL, player, *teams), (NEUTRAL, *TEAMS), strict=False))
    places = _places(cells)
    cells.sort(key=lambda cell: places[cell.id])
    ids = {cell.id: number for number, cell in enumerate(cells)}
    rows = [
        [*places[c.id], colours[c.colour], c.viruses, c.mood, c.defense, _short(c.size)]
        for c in cells
    ]
    swarms = [
        [ids[s.source], ids[s.target], s.viruses, s.arrives - start, colours[s.colour], s.angry]
        for s in now.swarms
        if {s.source, s.target} <= ids.keys() and s.colour in colours
    ]
    orders = [
        [tick, [ids[order.cell]], *aim]
        for tick, moment in enumerate(moments[: LONGEST - 3])
        for team, order in moment.orders
        if team != player and order.cell in ids and now.cells[order.cell].colour == team
        if (aim := _aim(order, ids))
    ]
    # With one send for each cell, it is plain on the map which sign belongs to which arrow.
    firsts = {(row[1][0], isinstance(row[2], str)): row for row in reversed(orders)}
    orders = [row for row in orders if row in firsts.values()][:MOST_ORDERS]
    position = Puzzle(0, "", 0, LONGEST, ids[marked], rows, swarms, orders, [])
    is_plain = all(cell.attackRange == DEFAULT_RANGE or cell.mood == "Angry" for cell in cells)
    return position if is_plain and is_readable(position) else None


def cut_at(puzzle, ticks):
    """With this tick limit, and without what comes too late to matter."""
    return puzzle._replace(
        ticks=ticks,
        swarms=[swarm for swarm in puzzle.swarms if swarm[3] <= ticks],
        orders=[order for order in puzzle.orders if order[0] < ticks - 1],
    )


def _aim(order, ids):
    """A level sends exact numbers. A player can follow all or half, so it gets the nearer one."""
    if isinstance(order, SetMood):
        return [order.mood]
    if not isinstance(order, Attack) or order.target not in ids:
        return None
    is_half = isinstance(order, Send) and order.share < 0.75
    return [ids[order.target], 0.5] if is_half else [ids[order.target]]


def _places(cells):
    """From the bottom left, and turned if need be, since the screen is wider than it is tall."""
    xs, ys = [cell.x for cell in cells], [cell.y for cell in cells]
    if max(xs) - min(xs) < max(ys) - min(ys):
        xs, ys = ys, xs
    points = ((_short(x - min(xs)), _short(y - min(ys))) for x, y in zip(xs, ys, strict=True))
    return dict(zip((cell.id for cell in cells), points, strict=True))


def _short(number):
    rounded = round(float(number), 1)
    return int(rounded) if rounded.is_integer() else rounded


def is_readable(puzzle):
    xs, ys, colours, viruses, *_ = zip(*puzzle.cells, strict=True)
    return (
        max(xs) <= WIDEST
        and max(ys) <= TALLEST
        and all(math.dist(a[:2], b[:2]) >= LEAST_GAP for a, b in combinations(puzzle.cells, 2))
        and colours.count(PLAYER) <= MOST_OWN_CELLS
        and max(*viruses, *(swarm[2] for swarm in puzzle.swarms)) <= MOST_VIRUSES
        and len(puzzle.swarms) <= MOST_SWARMS
        and len(puzzle.orders) <= MOST_ORDERS
    )
