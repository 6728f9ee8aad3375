"""The player's results: one for each finished game, and what kind of game it counts as."""

import json
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Annotated, Literal, NamedTuple

from pydantic import Field, TypeAdapter, ValidationError
from sqlmodel import Session, col, select

from vwtui.errors import UserError
from vwtui.files import parse_json
from vwtui.game import AnyGame
from vwtui.match.ladder import MEDALS, is_daily_map, shape_of
from vwtui.match.setup import Setup
from vwtui.store.database import Database
from vwtui.store.tables import ResultRow

Verdict = Literal["win", "draw", "loss"]
Kind = Literal["rated", "daily", "friend", "practice"]
_NOT_ORIGINAL = "it was rewound, copied or imported"


@dataclass(frozen=True)
class Result:
    """A `ResultRow` whose values have been checked."""

    uid: str
    ended: datetime
    game: str
    seed: str
    opponents: tuple[str, ...]
    result: Verdict
    ticks: int
    kind: Kind
    why: str | None
    strength: Annotated[int, Field(ge=-10_000, le=10_000)] | None
    targets: tuple[int, ...] = ()
    shape: str | None = None

    @property
    def missed(self) -> int:
        """How many medals the game fell short of: 0 for gold, and all of them for none."""
        met = sum(self.ticks <= target for target in self.targets[: len(MEDALS)])
        return len(MEDALS) - (met if self.result == "win" else 0)

    @property
    def medal(self) -> str | None:
        return (*MEDALS, None)[self.missed]

    @property
    def opponent(self) -> str:
        return ", ".join(self.opponents)


class _Standing(NamedTuple):
    """What a game counts as."""

    kind: Kind
    opponents: list[str]
    why: str | None = None
    strength: int | None = None


def verdict_of(setup: Setup, game: AnyGame) -> Verdict | None:
    """Returns how the game ended for `setup.person`; None if it has not, or if it is solo."""
    if setup.person is None or len(setup.entrants) == 1:
        return None
    if game.outcome is None:
        return "loss" if game.is_out(setup.person) else None
    if game.outcome.winner is None:
        return "draw"
    return "win" if game.outcome.winner == setup.person else "loss"


def add_result(
    session: Session, uid: str, setup: Setup, game: AnyGame, begun: datetime | None
) -> None:
    """Record a result, in the game's own transaction. `uid` and `begun` are its save's."""
    verdict = verdict_of(setup, game)
    if verdict is None or session.exec(select(ResultRow.id).where(ResultRow.uid == uid)).first():
        return
    kind, opponents, why, strength = _standing(setup, begun)
    row = ResultRow(
        uid=uid,
        ended=datetime.now(UTC),
        game=setup.game,
        seed=str(setup.seed),
        opponents=json.dumps(opponents),
        result=verdict,
        ticks=game.tick,
        kind=kind,
        why=why,
        strength=strength,
    )
    if kind == "daily":
        row.targets, row.shape = json.dumps(setup.targets), shape_of(setup, game)
    session.add(row)


def list_results(database: Database) -> list[Result]:
    """Lists the results, oldest first. A damaged row is left out."""
    with database.reading() as session:
        rows = session.exec(select(ResultRow).order_by(col(ResultRow.id))).all()
    results, checker = [], TypeAdapter(Result)
    for row in rows:
        with suppress(UserError, ValidationError):
            lists = {key: parse_json(getattr(row, key) or "[]") for key in ("opponents", "targets")}
            results.append(checker.validate_python(vars(row) | lists))
    return results


def _standing(setup: Setup, begun: datetime | None) -> _Standing:
    others = [entrant for seat, entrant in enumerate(setup.entrants) if seat != setup.person]
    if friends := [entrant.name for entrant in others if entrant.person]:
        if begun is None:
            return _Standing("practice", friends, _NOT_ORIGINAL)
        return _Standing("friend", friends)
    names, ladder = [entrant.name for entrant in others], setup.rules.ladder
    if ladder is None:
        return _Standing("practice", names, "this game has no rating")
    if begun is None:
        return _Standing("practice", names, _NOT_ORIGINAL)
    level = ladder.levels.get(others[0].bot or "")
    if level and setup.rated:
        return _Standing("rated", [level], strength=ladder.ratings[level])
    if level and is_daily_map(setup, begun.date()):
        return _Standing("daily", [level])
    return _Standing("practice", names, "only Quick match is rated")
