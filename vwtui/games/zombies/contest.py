"""One game of Zombies: its turns, scores and randomness, and the player that a person steers."""

import hashlib
from bisect import bisect_right
from collections.abc import Sequence
from typing import NamedTuple, Self

import numpy as np

from vwtui import checks
from vwtui.errors import Refused, UserError
from vwtui.game import Json, Outcome, Refusal
from vwtui.games.zombies.grid import FIRST_TEAM, WANDER, ZOMBIE, Death, Grid, integers
from vwtui.games.zombies.orders import Fire, Order, Steer, Walk, decode_order, encode_order
from vwtui.games.zombies.pieces import (
    MAX_TEAMS,
    MOVES,
    PLAYERS_PER_SPECIES,
    SHOOT_RANGE,
    STARTING_BULLETS,
    board_side,
    is_dead_or_undead,
)
from vwtui.games.zombies.torus import Flags, Ints
from vwtui.games.zombies.view import View
from vwtui.rng import Rng
from vwtui.text import counted, quoted

SECONDS_A_TURN = 0.25
_NO_BULLETS = "no bullets left: step next to a fresh body to loot it"


def check_teams(names: Sequence[str]) -> None:
    if not 1 <= len(names) <= MAX_TEAMS:
        raise UserError(f"Zombies takes 1 to {MAX_TEAMS} teams, not {len(names):,}")
    for seat, name in enumerate(names):
        if is_dead_or_undead(checks.string(name, "a team's name")):
            raise UserError(f"the name {quoted(name)} is reserved: give the team another")
        if not name or name in names[:seat]:
            raise UserError(f"the name {quoted(name)} is empty or given twice")


class Fall(NamedTuple):
    """The death of a player."""

    tick: int
    seat: int
    number: int
    cause: str
    shooter: int | None
    """The seat that shot it."""


class Contest:
    """A game in progress, as `vwtui.game.Game` describes. It rests where the players decide.

    So a step finishes one turn (shots, moves, looting) and opens the next (spawn, infection).
    """

    def __init__(self, board: Grid, rng: Rng) -> None:
        self.board = board
        self.rng = rng
        self.seats = board.names[FIRST_TEAM:]
        self.tick = 0
        self.losses: list[list[int]] = [[] for _ in self.seats]
        """For each seat, the first tick at which each of its dead players was missing."""
        self.steered: dict[int, int] = {}
        """For each seat where a person steers, that player's number."""
        self.committed: dict[int, Walk | Fire] = {}
        """What each steered player will do in the coming step."""
        self.hits: list[tuple[int, int]] = []
        self.deaths: list[Death] = []
        """The last step's hits and deaths are for drawing, and are not saved."""
        self.falls: list[Fall] = []
        """The players' deaths since the game was dealt or loaded, for the event log."""
        self.outcome: Outcome | None = None

    @classmethod
    def deal(cls, seed: int, teams: Sequence[str]) -> Self:
        check_teams(teams)
        board, rng = Grid(board_side(len(teams)), teams), Rng(seed)
        for kind in range(FIRST_TEAM, len(board.names)):
            while board.last_number < (kind - FIRST_TEAM + 1) * PLAYERS_PER_SPECIES:
                square = rng.next64() % board.torus.area
                if not board.kinds.item(square):
                    board.place(square, kind, STARTING_BULLETS)
        contest = cls(board, rng)
        contest._open_turn({})
        return contest

    @property
    def elapsed(self) -> float:
        return self.tick * SECONDS_A_TURN

    def briefing(self) -> Json:
        return {"size": self.board.size}

    def alive(self, seat: int) -> int:
        return PLAYERS_PER_SPECIES - len(self.losses[seat])

    def score(self, seat: int) -> int:
        """The last turn on which the team had a player to score."""
        return self.tick if self.alive(seat) else max(0, self.losses[seat][-1] - 1)

    def alive_at(self, seat: int, tick: int) -> int:
        return PLAYERS_PER_SPECIES - bisect_right(self.losses[seat], tick)

    def ranking(self) -> list[int]:
        """The seats by score, and those still playing by how many players they have."""
        return sorted(range(len(self.seats)), key=lambda s: (-self.score(s), -self.alive(s)))

    def visible(self, seat: int) -> Flags:
        """For each square, whether one of the seat's players sees it."""
        seen = np.zeros(self.board.torus.area, np.bool_)
        seen[self.view(seat).sight().squares] = True
        return seen

    def to_move(self) -> list[int]:
        return [seat for seat, lost in enumerate(self.losses) if len(lost) < PLAYERS_PER_SPECIES]

    def is_out(self, seat: int) -> bool:
        return not self.alive(seat)

    def view(self, seat: int) -> View:
        return View(self.board, FIRST_TEAM + seat, self.tick)

    def players(self, seat: int) -> dict[int, int]:
        """The square of each of the seat's living players, by number."""
        roster = self.board.roster
        rows = roster.of(FIRST_TEAM + seat)
        return dict(zip(roster.numbers[rows], roster.squares[rows], strict=True))

    def describe(self) -> Json:
        board = self.board
        return {
            "size": board.size,
            "teams": [
                {"name": name, "alive": self.alive(seat), "score": self.score(seat)}
                for seat, name in enumerate(self.seats)
            ],
            "zombies": int((board.kinds == ZOMBIE).sum()),
            "pieces": [
                [*board.torus.point(at), board.names[board.kinds[at]], board.bullets.item(at)]
                for at in board.kinds.nonzero()[0].tolist()
            ],
        }

    def apply(self, seat: int, order: Order) -> None:
        """Steer the order's player from now on, and commit its action for the coming turn."""
        if order.player is None:
            self.steered.pop(seat, None)
            self.committed.pop(seat, None)
            return
        square = self.players(seat).get(order.player)
        if square is None:
            raise Refused(f"you have no living player {order.player}")
        if isinstance(order, Fire):
            if not self.board.bullets[square]:
                raise Refused(_NO_BULLETS)
            target = self.board.find(order.target)
            if target is None or self.board.torus.distance(square, target) > SHOOT_RANGE:
                raise Refused(f"out of range: shots carry {SHOOT_RANGE} squares")
        self.steered[seat] = order.player
        self.committed.pop(seat, None)
        if not isinstance(order, Steer):
            self.committed[seat] = order

    def step(self, orders: Sequence[Sequence[Order]]) -> list[Refusal]:
        refusals = []
        walkers: list[int] = []
        moves: list[int] = []
        shooters: list[int] = []
        targets: list[int] = []
        for seat, given in enumerate(orders):
            if seat in self.steered:
                given = [order for order in given if order.player != self.steered[seat]]
                given += [self.committed.pop(seat)] if seat in self.committed else []
            # A player is taken off this list by its first order, so any further one is skipped.
            undecided = self.players(seat) if given else {}
            for order in given:
                if type(order) is Walk and order.player in undecided:
                    walkers.append(undecided.pop(order.player))
                    moves.append(order.move.ordinal)
                elif type(order) is Fire and order.player in undecided:
                    shooters.append(undecided.pop(order.player))
                    targets.append(order.target)
                    if not self.board.bullets.item(shooters[-1]):
                        refusals.append(Refusal(seat, order, _NO_BULLETS))
                else:
                    refusals.append(Refusal(seat, order, self._why_skipped(seat, order)))
        board = self.board
        zombies, shambles = board.chase()
        wandering = (shambles == WANDER).nonzero()[0]
        shambles[wandering] = dice(self.rng, len(wandering))
        sides = {square: board.kinds.item(square) - FIRST_TEAM for square in shooters}
        self.hits = board.shoot(shooters, targets)
        board.move(
            np.concatenate((zombies, np.array(walkers, np.int64))),
            np.concatenate((shambles, np.array(moves, np.int64))),
        )
        board.loot()
        self.tick += 1
        self._open_turn({square: sides[origin] for origin, square in self.hits})
        return refusals

    def _why_skipped(self, seat: int, order: Order) -> str:
        if isinstance(order, Steer):
            return "only a person steers a player"
        if order.player in self.players(seat):
            return f"player {order.player} already has an order this turn"
        return f"you have no living player {order.player}"

    def _open_turn(self, shot_by: dict[int, int]) -> None:
        board = self.board
        board.rise(self.rng.next64() % board.torus.area)
        self.deaths, board.deaths = board.deaths, []
        for death in self.deaths:
            seat = death.kind - FIRST_TEAM
            self.losses[seat].append(self.tick)
            shooter = shot_by[death.square] if death.cause == "shot" else None
            self.falls.append(Fall(self.tick, seat, death.number, death.cause, shooter))
            if self.steered.get(seat) == death.number:
                del self.steered[seat]
                if (heir := self.nearest_player(seat, death.square)) is not None:
                    self.steered[seat] = heir
        self._judge()

    def nearest_player(self, seat: int, square: int) -> int | None:
        players, distance = self.players(seat), self.board.torus.distance
        return min(players, key=lambda number: distance(square, players[number]), default=None)

    def _judge(self) -> None:
        if self.board.roster.numbers:
            return
        scores = tuple(self.score(seat) for seat in range(len(self.seats)))
        best = max(scores)
        winner = scores.index(best) if scores.count(best) == 1 else None
        who = counted(scores.count(best), "team") if winner is None else self.seats[winner]
        self.outcome = Outcome(winner, scores, f"{who} lasted until turn {best:,}")

    def dump(self) -> Json:
        return {
            "tick": self.tick,
            "teams": list(self.seats),
            "rng": self.rng.state,
            "board": self.board.dump(),
            "losses": [list(lost) for lost in self.losses],
            "steering": [
                {"seat": seat, **encode_order(self.committed.get(seat) or Steer(player))}
                for seat, player in sorted(self.steered.items())
            ],
        }

    @classmethod
    def load(cls, state: Json) -> Self:
        teams = checks.array(state["teams"], "teams")
        check_teams(teams)
        board = Grid.load(checks.table(state["board"], "board"), board_side(len(teams)), teams)
        contest = cls(board, Rng(checks.integer(state["rng"], "rng", high=2**64)))
        contest.tick = checks.integer(state["tick"], "tick")
        contest.losses = [
            sorted(integers(lost, "losses", 0, contest.tick, PLAYERS_PER_SPECIES).tolist())
            for lost in checks.array(state["losses"], "losses", len(teams))
        ]
        living = [len(contest.players(seat)) for seat in range(len(teams))]
        if [contest.alive(seat) for seat in range(len(contest.losses))] != living:
            raise UserError("its losses and its living players do not agree")
        for order in checks.array(state["steering"], "steering", len(teams)):
            seat = checks.table(order, "an order").get("seat")
            contest.apply(checks.integer(seat, "a seat", high=len(teams) - 1), decode_order(order))
        contest._judge()
        return contest


def dice(rng: Rng, count: int, faces: int = len(MOVES)) -> Ints:
    """`count` numbers below `faces`. Unlike numpy's streams, a hash is the same in any version."""
    noise = hashlib.shake_128(rng.next64().to_bytes(8)).digest(4 * count)
    rolls: Ints = np.frombuffer(noise, "<u4") % faces
    return rolls
