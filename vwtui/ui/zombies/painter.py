"""Draws the board through a camera: as tiles when close, as pixels from afar.

Teams are told apart by colour, and always by a two-letter tag as well.
"""

import string
from functools import lru_cache
from itertools import product
from typing import Any

import numpy as np
from numpy.typing import NDArray
from textual.content import Content
from textual.geometry import Offset

from vwtui.games.zombies.grid import BODY, EMPTY, FIRST_TEAM, ZOMBIE
from vwtui.games.zombies.orders import Fire, Walk
from vwtui.games.zombies.pieces import SHOOT_RANGE, VISION_RANGE
from vwtui.games.zombies.torus import Ints
from vwtui.text import printable
from vwtui.ui.themes import Palette, blend, text_on
from vwtui.ui.widgets.canvas import Canvas
from vwtui.ui.zombies.camera import GridCamera
from vwtui.ui.zombies.controls import Controls

# A tile is a kind of piece or, counting back from the end of the table, a kind of ground.
FOG, SEAM, IN_SIGHT, IN_RANGE, LOOT = range(-5, 0)
ARROWS = "↗↑↖→·←↘↓↙"
SHADES = " ·░▒▓"
LEVELS = len(SHADES)
MOST_PLAYERS_TAGGED = 70
OWN_TAG = "@ "

# Green belongs to the zombies and teal to the player, so the rivals share the other hues.
_COLOURS = (
    *("#ffd23f", "#3d9bff", "#ff5468", "#c77dff", "#ff9233", "#7fdcff", "#ff7ad9", "#e9d8b4"),
    *("#7b6cff", "#d1603d", "#b5c7ff", "#ff2e9a", "#c9a227", "#ffb4a2", "#2bb3d9", "#b23bd6"),
    *("#fff38a", "#5872d9", "#c2415b", "#e3b8ff", "#b98356", "#8fa9bd", "#ff6b2b"),
)


class Looks:
    """The colours and tags of one game. `own` is the person's seat, if any."""

    def __init__(self, teams: tuple[str, ...], own: int | None, palette: Palette) -> None:
        self.palette = palette
        self.names = [printable(team) for team in teams]
        self.tags = _tags(teams)
        self.colours = [_colour(seat, palette.dark) for seat in range(len(teams))]
        if own is not None:
            self.tags[own], self.colours[own] = OWN_TAG, palette.accent
        self.blood, _, self.zombie, self.flash = palette.teams
        self.rot = blend(palette.ground, self.zombie, 0.42)
        self.gore = blend(palette.ground, self.blood, 0.3)
        self.body = blend(palette.ground, palette.muted, 0.85)
        self.fog = blend(palette.ground, "#000000", 0.6 if palette.dark else 0.14)
        self.sight = blend(palette.ground, palette.teams[1], 0.07)
        self.range = blend(palette.ground, palette.teams[1], 0.15)

    def label(self, seat: int, width: int, style: str = "") -> Content:
        """The team's badge and name, in exactly `width` columns."""
        badge = self.tags[seat], f"bold {text_on(self.colours[seat])} on {self.colours[seat]}"
        label = Content.assemble(badge, (f" {self.names[seat]}", style))
        return label.truncate(width, ellipsis=True, pad=True)


looks_of = lru_cache(maxsize=8)(Looks)


def _colour(seat: int, on_dark: bool) -> str:
    colour = _COLOURS[seat % len(_COLOURS)]
    return colour if on_dark else blend(colour, "#000000", 0.25)


def _tags(teams: tuple[str, ...]) -> list[str]:
    """A different pair of characters for each team, taken from its name where possible."""
    tags: list[str] = []
    for team in teams:
        letters = [char for char in team.lower() if char.isascii() and char.isalnum()]
        pairs = product(
            [*letters[:1], *string.ascii_lowercase], [*letters[1:], *string.ascii_lowercase]
        )
        tags.append(next(tag for a, b in pairs if (tag := a.upper() + b) not in tags))
    return tags


class Painter:
    def __init__(self, canvas: Canvas, camera: GridCamera, controls: Controls) -> None:
        self.canvas, self.camera, self.controls = canvas, camera, controls
        self.looks = looks_of(controls.game.seats, controls.own, canvas.palette)
        self.board = controls.game.board
        self.frame, self.scale = camera.frame, camera.scale
        self.tags: dict[Offset, int] = {}
        """When zoomed out, the square of the player whose tag covers each character."""

    def paint(self, *, tagged: bool = True) -> None:
        if self.camera.has_tiles:
            self._tiles()
            self._shots()
            self._marks()
        else:
            self._pixels()
            self._players_from_afar(tagged)
        if tagged and (pointed := self.controls.pointed) is not None:
            self._highlight(pointed, self.looks.palette.text, "+")

    def _from_corner(self, grid: NDArray[Any]) -> NDArray[Any]:
        """A grid by rows and columns, turned so that the camera's corner comes first."""
        left, top = self.camera.corner
        return np.roll(grid.reshape(self.board.size, -1).T, (-top, -left), (0, 1))

    def _write(self, chars: list[list[str]], inks: list[list[Any]]) -> None:
        columns = slice(self.frame.x, self.frame.right)
        for row in range(self.frame.height):
            self.canvas.chars[self.frame.y + row][columns] = chars[row]
            self.canvas.inks[self.frame.y + row][columns] = inks[row]

    def _tiles(self) -> None:
        board, controls = self.board, self.controls
        tiles = np.zeros(board.torus.area, np.int16)
        tiles[: board.size] = tiles[:: board.size] = SEAM
        if controls.square is not None:
            tiles[board.torus.windows([controls.square], VISION_RANGE)] = IN_SIGHT
            tiles[board.torus.windows([controls.square], SHOOT_RANGE)] = IN_RANGE
        tiles = np.where(controls.kinds != EMPTY, controls.kinds, tiles)
        if controls.visible is None:
            tiles[(board.kinds == BODY) & (board.bullets > 0)] = LOOT
        else:
            tiles[~controls.visible] = FOG
        scale = int(self.scale)
        across, down = self.camera.edges()
        shown = self._from_corner(tiles)[down[::2, None], across]
        glyphs, inks = _tile_table(self.looks, scale)
        rows, columns = np.arange(len(shown)) % (scale // 2), np.arange(len(across)) % scale
        self._write(glyphs[shown, rows[:, None], columns].tolist(), inks[shown].tolist())

    def _shots(self) -> None:
        visible, scale = self.controls.visible, self.scale
        for origin, target in self.controls.game.hits:
            end = self.camera.place(target)
            if end is None or (visible is not None and not visible[target]):
                continue
            if visible is None or visible[origin]:
                dx, dy = self.board.torus.offset(target, origin)
                x, y = end.x + scale / 2, end.y + scale / 4
                steps = round(2 * scale * max(abs(dx), abs(dy)))
                for step in range(steps):
                    self._tracer(x + dx * scale * step / steps, y + dy * scale / 2 * step / steps)
            splash = ["><"] if scale == 2 else [" ╲╱ ", " ╱╲ "]
            for row, line in enumerate(splash):
                self.canvas.write(end.x, end.y + row, line, self.looks.blood, self.looks.gore, True)

    def _tracer(self, x: float, y: float) -> None:
        """A dot of a bullet's path, which passes behind any piece."""
        if self.frame.contains(int(x), int(y)):
            char, (*_, bold) = self.canvas.chars[int(y)][int(x)], self.canvas.inks[int(y)][int(x)]
            if not bold and char != "▒":
                self.canvas.dot(x, y, self.looks.flash)

    def _marks(self) -> None:
        controls, board, looks = self.controls, self.board, self.looks
        for square, at in self.camera.places(board.roster.array).items():
            is_own = board.kinds.item(square) - FIRST_TEAM == controls.own
            if is_own or (self.scale > 2 and controls.knows_bullets(square)):
                self._bullets(at.x, at.y, board.bullets.item(square))
        if controls.square is None:
            return
        self._highlight(controls.square, looks.palette.text, "")
        order = controls.game.committed.get(controls.team) if controls.plays else None
        if controls.destination is not None:
            self._highlight(controls.destination, looks.palette.accent, "◎")
        if isinstance(order, Walk) and order.move.value != (0, 0):
            ahead = board.torus.steps.item(controls.square, order.move.ordinal)
            self._highlight(ahead, looks.palette.accent, ARROWS[order.move.ordinal])
        aim = board.find(order.target) if isinstance(order, Fire) else controls.aim()
        if aim is not None and controls.steers:
            self._bracket(aim)

    def _bracket(self, square: int) -> None:
        if (at := self.camera.place(square)) is None:
            return
        for row in range(at.y, at.y + int(self.scale) // 2):
            self.canvas.put(at.x - 1, row, "[", self.looks.flash, bold=True)
            self.canvas.put(at.x + int(self.scale), row, "]", self.looks.flash, bold=True)

    def _bullets(self, column: int, row: int, bullets: int) -> None:
        ink = self.canvas.inks[row][column]
        if self.scale > 2:
            self.canvas.write(column, row + 1, f"{min(bullets, 999)}•".center(4), *ink)
        else:
            self.canvas.put(column + 1, row, str(bullets) if bullets < 10 else "+", *ink)

    def _highlight(self, square: int, colour: str, mark: str) -> None:
        """Colour a square. An empty one gets `mark`, and a piece keeps its face."""
        at = self.camera.place(square)
        if at is None:
            return
        tag_width = list(self.tags.values()).count(square)
        width = int(self.scale) if self.camera.has_tiles else tag_width or 1
        bare = not (self.controls.kinds[square] if self.camera.has_tiles else tag_width)
        for row in range(at.y, min(at.y + max(1, width // 2), self.frame.bottom)):
            face = "".join(self.canvas.chars[row][at.x : min(at.x + width, self.frame.right)])
            if bare:
                face = (mark if row == at.y else "").center(width)[: len(face)]
            self.canvas.write(at.x, row, face, text_on(colour), colour, bold=True)

    def _pixels(self) -> None:
        kinds, visible = self._from_corner(self.controls.kinds), self.controls.visible
        area = self._gather(np.add, np.ones(kinds.shape, np.int16))
        zombies, bodies = (
            np.ceil(np.sqrt(self._gather(np.add, kinds == kind) / area) * (LEVELS - 1)).astype(int)
            for kind in (ZOMBIE, BODY)
        )
        pixels = zombies * LEVELS + bodies
        if visible is not None:
            pixels[self._gather(np.add, self._from_corner(visible)) == 0] = -1
        teams = self._gather(np.maximum, kinds) - FIRST_TEAM
        # Where teams share a pixel, the person's or the followed one is on top.
        on_top = self.controls.team
        teams[self._gather(np.add, kinds == FIRST_TEAM + on_top) > 0] = on_top
        colours = _pixel_table(self.looks)[np.where(teams < 0, pixels, LEVELS**2 + teams)].tolist()
        halves = list(zip(colours[::2], colours[1::2], strict=True))
        if self.looks.palette.in_colour:
            chars = [[" " if a == b else "▀" for a, b in zip(*p, strict=True)] for p in halves]
            inks = [[(a, b, False) for a, b in zip(*pair, strict=True)] for pair in halves]
        else:
            chars = np.array([*SHADES])[np.maximum(zombies[::2], zombies[1::2])].tolist()
            inks = [[(self.looks.zombie, self.looks.fog, False)] * self.frame.width for _ in halves]
        self._write(chars, inks)

    def _gather(self, how: np.ufunc, grid: NDArray[Any]) -> Ints:
        """Combine the squares that fall in each pixel."""
        across, down = self.camera.edges()
        span = max(1, round(1 / self.scale + 0.49))
        grid = grid[: down[-1] + span, : across[-1] + span].astype(np.int16)
        gathered: Ints = how.reduceat(how.reduceat(grid, down, axis=0), across, axis=1)
        return gathered

    def _players_from_afar(self, tagged: bool) -> None:
        """Mark players with their teams' tags, when few are left or the terminal has no colour."""
        controls, looks = self.controls, self.looks
        players = (controls.kinds >= FIRST_TEAM).nonzero()[0]
        if (tagged and len(players) <= MOST_PLAYERS_TAGGED) or not looks.palette.in_colour:
            for square, at in self.camera.places(players).items():
                seat = controls.kinds.item(square) - FIRST_TEAM
                tag = looks.tags[seat].strip()[: self.frame.right - at.x] if tagged else "•"
                colour = looks.colours[seat]
                self.canvas.write(at.x, at.y, tag, text_on(colour), colour, bold=True)
                self.tags |= {at + Offset(column, 0): square for column in range(len(tag))}
        if controls.square is not None:
            self._highlight(controls.square, looks.palette.text, "@")


@lru_cache(maxsize=8)
def _tile_table(looks: Looks, scale: int) -> tuple[NDArray[Any], NDArray[Any]]:
    """For each tile, its characters by row and column, and its ink."""
    palette = looks.palette
    dots = blend(looks.range, palette.muted, 0.45)
    tiles = [
        ("", "", palette.grid, palette.ground, False),
        ("▒▒▒▒", "▒▒▒▒", looks.body, palette.ground, False),
        ("°°", "ww", palette.text, looks.rot, True),
        *((t, "", text_on(c), c, True) for t, c in zip(looks.tags, looks.colours, strict=True)),
        ("", "", palette.grid, looks.fog, False),
        ("·", "", palette.grid, palette.ground, False),
        ("", "", dots, looks.sight, False),
        ("·", "", dots, looks.range, False),
        ("▒▒▒▒", "▒▒▒▒", blend(looks.body, looks.flash, 0.6), palette.ground, False),
    ]
    glyphs = [[[*line.center(scale)[:scale]] for line in tile[:2][: scale // 2]] for tile in tiles]
    inks = np.empty(len(tiles), object)
    inks[:] = [tile[2:] for tile in tiles]
    return np.array(glyphs), inks


@lru_cache(maxsize=8)
def _pixel_table(looks: Looks) -> NDArray[Any]:
    """Each mix of zombies and bodies, then the teams, then the fog."""
    ground = blend(looks.palette.ground, looks.palette.grid, 0.25)
    mixes = [
        blend(ground, looks.zombie, (0, 0.22, 0.36, 0.55, 0.75)[zombies])
        if zombies
        else blend(ground, looks.body, (0, 0, 0.14, 0.28, 0.48)[bodies])
        for zombies in range(LEVELS)
        for bodies in range(LEVELS)
    ]
    return np.array([*mixes, *looks.colours, looks.fog], object)
