"""A game as plain JSON lines, for other programs to read: `match --trace`."""

from collections.abc import Sequence
from typing import Any, BinaryIO

from vwtui.bots.protocol import encode_refused
from vwtui.files import compact_json
from vwtui.game import Json, Refusal
from vwtui.match.runner import Match


class Trace:
    """Call `begin`, then `tick` after each tick, then `end`. Only `end` raises on a full disk."""

    _match: Match
    _view: Json

    def __init__(self, file: BinaryIO) -> None:
        self._file = file
        self._failure: OSError | None = None

    def begin(self, match: Match) -> None:
        self._match, self._view = match, match.game.describe()
        setup, seats = match.setup, list(match.game.seats)
        about = {"game": setup.game, "seed": setup.seed, "seats": seats, "names": setup.names}
        self._write({"type": "start", **about, "settings": match.game.briefing() | setup.settings})

    def tick(self, orders: Sequence[Sequence[Any]], refusals: Sequence[Refusal]) -> None:
        game, encode = self._match.game, self._match.rules.encode_order
        refused = encode_refused(self._match.rules, refusals)
        given = [[encode(order) for order in seat] for seat in orders]
        played = {"view": self._view, "orders": given, "refused": refused}
        self._write({"type": "tick", "tick": game.tick - 1, **played})
        self._view = game.describe()

    def end(self) -> None:
        """A game that was left unfinished has no last line. Raises `OSError` if a line was lost."""
        if result := self._match.result():
            self._write({"type": "end", "view": self._view, **result})
        if self._failure:
            raise self._failure

    def _write(self, line: Json) -> None:
        if self._failure is None:
            try:
                self._file.write(compact_json(line).encode() + b"\n")
            except OSError as error:
                self._failure = error
