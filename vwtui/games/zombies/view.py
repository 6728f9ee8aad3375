"""What a team sees. Nothing is built until a bot asks for it."""

from typing import NamedTuple

import numpy as np

from vwtui.game import Briefing, Json
from vwtui.games.zombies.grid import FIRST_TEAM, Grid
from vwtui.games.zombies.pieces import (
    CENTRE_OF_VISION,
    SHOOT_RANGE,
    VISION_RANGE,
    VISION_WIDTH,
    PlayerId,
    is_dead_or_undead,
)
from vwtui.games.zombies.torus import Ints, offsets, reach


class Sight(NamedTuple):
    """A row for each of the team's players, and a column for each of `offsets(radius)`."""

    squares: Ints
    kinds: Ints
    """Each piece's kind, as an index into `View.names`."""
    numbers: Ints


class View:
    """One team's turn: its living players, and the pieces within their sight."""

    __slots__ = ("_board", "_rows", "clock", "kind")

    def __init__(self, board: Grid, kind: int, clock: int) -> None:
        self._board = board
        self._rows = board.roster.of(kind)
        self.kind = kind
        self.clock = clock

    @property
    def size(self) -> int:
        return self._board.size

    @property
    def names(self) -> tuple[str, ...]:
        """What each kind is called: nothing, a body, a zombie, and then teams."""
        return self._board.names

    @property
    def numbers(self) -> list[int]:
        """The living players' numbers. `squares`, `bullets` and `sight` keep their order."""
        return self._board.roster.numbers[self._rows]

    @property
    def squares(self) -> list[int]:
        return self._board.roster.squares[self._rows]

    @property
    def bullets(self) -> list[int]:
        return list(map(self._board.bullets.item, self.squares))

    @property
    def players(self) -> list["PlayerContext"]:
        return [PlayerContext(self._board, square, self.clock) for square in self.squares]

    def sight(self, radius: int = VISION_RANGE) -> Sight:
        """What all the players see, as arrays, for a bot that plans for the whole team at once."""
        board = self._board
        squares = board.torus.windows(board.roster.array[self._rows], min(radius, VISION_RANGE))
        return Sight(squares, board.kinds.take(squares), board.numbers.take(squares))


class PlayerContext:
    """What one player knows on its turn."""

    __slots__ = ("_board", "_field", "_square", "board_size", "bullets", "game_clock", "x", "y")

    def __init__(self, board: Grid, square: int, clock: int) -> None:
        self._board = board
        self._square = square
        self._field: list[list[PlayerId | None]] | None = None
        self.game_clock = clock
        self.board_size = board.size
        self.bullets: int = board.bullets.item(square)
        self.x, self.y = divmod(square, board.size)

    @property
    def id(self) -> PlayerId:
        board, square = self._board, self._square
        return PlayerId(board.names[board.kinds.item(square)], board.numbers.item(square))

    @property
    def play_field(self) -> list[list[PlayerId | None]]:
        """17 by 17, `[x][y]`, with this player at `[8][8]` and None on empty squares."""
        if self._field is None:
            self._field = [[None] * VISION_WIDTH for _ in range(VISION_WIDTH)]
            for dx, dy, piece in self._within(VISION_RANGE):
                self._field[CENTRE_OF_VISION + dx][CENTRE_OF_VISION + dy] = piece
        return self._field

    def look_around(self, dx: int, dy: int) -> PlayerId | None:
        """The piece at this offset; None if the square is empty or out of sight."""
        if reach(dx, dy) > VISION_RANGE:
            return None
        x, y = divmod(self._square, self._board.size)
        return self._board.piece(self._board.torus.square(x + dx, y + dy))

    def shootable_players(self) -> set[PlayerId]:
        """Every piece in range: bodies, zombies, team-mates and this player too."""
        return {piece for _, _, piece in self._within(SHOOT_RANGE)}

    def sees(self) -> list[tuple[int, int, PlayerId]]:
        """Every other piece in sight as `(dx, dy, piece)`, by dx and then by dy."""
        return [seen for seen in self._within(VISION_RANGE) if seen[0] or seen[1]]

    def _within(self, radius: int) -> list[tuple[int, int, PlayerId]]:
        board, window = self._board, offsets(radius)
        squares = board.torus.windows([self._square], radius)[0]
        kinds = board.kinds[squares]
        cells = kinds.nonzero()[0]
        found = cells.tolist(), kinds[cells].tolist(), board.numbers[squares[cells]].tolist()
        return [
            (window[cell][0], window[cell][1], PlayerId(board.names[kind], number))
            for cell, kind, number in zip(*found, strict=True)
        ]


def encode_view(view: View) -> Json:
    players = [
        {
            "id": player.id.number,
            "x": player.x,
            "y": player.y,
            "bullets": player.bullets,
            "sees": [[dx, dy, *piece] for dx, dy, piece in player.sees()],
        }
        for player in view.players
    ]
    return {"size": view.size, "players": players}


def decode_view(message: Json, briefing: Briefing) -> View:
    """The view of a board that holds only what the message shows."""
    players = message["players"]
    seen = {name for player in players for _, _, name, _ in player["sees"]} - {briefing.you}
    rivals = sorted(name for name in seen if not is_dead_or_undead(name))
    board = Grid(message["size"], [briefing.you, *rivals])
    kinds = {name: kind for kind, name in enumerate(board.names)}
    for player in players:
        pieces = [[0, 0, briefing.you, player["id"]], *player["sees"]]
        dx, dy, names, numbers = zip(*pieces, strict=True)
        squares = board.torus.square(player["x"] + np.array(dx), player["y"] + np.array(dy))
        board.kinds[squares] = [kinds[name] for name in names]
        board.numbers[squares] = numbers
        board.bullets[squares[0]] = player["bullets"]
    return View(board, FIRST_TEAM, message["tick"])
