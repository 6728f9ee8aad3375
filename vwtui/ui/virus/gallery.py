"""The New game form's pictures: the map that will be played, and the gallery to pick it from."""

import asyncio
import os
from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

from rich.cells import cell_len
from textual import events, work

from vwtui import grants
from vwtui.errors import UserError
from vwtui.files import expand_home
from vwtui.games.virus.core import NEUTRAL
from vwtui.games.virus.definition import RULES
from vwtui.games.virus.editing.folders import own_maps, titled
from vwtui.games.virus.maps.mapfile import read_map
from vwtui.games.virus.maps.terrain import KINDS
from vwtui.games.virus.rules.battle import Battle
from vwtui.games.virus.rules.rulesets import DEFAULT_RULES, rule_set_named
from vwtui.games.virus.rules.view import CellView
from vwtui.games.virus.setup import new_battle
from vwtui.grants import Grant
from vwtui.match.setup import Setup
from vwtui.text import counted, quoted, shortened
from vwtui.ui.keys import bindings
from vwtui.ui.new_game.pictures import Gallery, MapPicture
from vwtui.ui.new_game.recent import keep_recent, recent
from vwtui.ui.shape import shape
from vwtui.ui.swipe import Swiped
from vwtui.ui.themes import blend, text_on
from vwtui.ui.virus.field import MAX_SCALE, bounds_of
from vwtui.ui.virus.looks import colour_of, letter_of
from vwtui.ui.virus.painter import Painter
from vwtui.ui.widgets.board import next_in
from vwtui.ui.widgets.camera import Camera
from vwtui.ui.widgets.canvas import Canvas

TALL_PICTURE = 15
MOST_CELLS_SKETCHED = 40
"""More would be a smudge, and slow to deal."""


class BattlePicture(MapPicture):
    def paint_game(self, canvas: Canvas, game: Battle) -> None:
        camera = Camera(bounds_of(game.cells), MAX_SCALE, canvas.width, canvas.height, stretch_to=2)
        camera.turned = camera.bounds.is_wide and shape().is_tall and canvas.height > TALL_PICTURE
        Painter(canvas, camera, game.cells).paint()

    def describe(self, setup: Setup, game: Battle) -> str:
        bots = (each.bot for each in setup.entrants if each.bot)
        rivals = dict.fromkeys(bot if bot in RULES.bots else "your bot" for bot in bots)
        against = f" against {', '.join(rivals)}" if rivals else ""
        you = "" if setup.person is None else f"{game.seats[setup.person]}{against} · "
        return f"{you}{counted(len(game.cells), 'cell')} · {game.rule_set.name}"


class Tile(NamedTuple):
    """A kind of map, a file, or neither: whatever the seed deals."""

    terrain: str | None = None
    map: str | None = None


def _own_maps() -> dict[Tile, str]:
    """With their titles."""
    paths = own_maps()
    if grants.allows(Grant.PATHS):
        paths += map(Path, recent(RULES.name, "maps"))
    titles = titled(dict.fromkeys(filter(os.path.isfile, paths)))
    return {Tile(map=str(path)): title for path, title in titles.items()}


def _deal(tile: Tile, seed: int, options: Mapping[str, Any]) -> Sequence[CellView]:
    """No cells if the map cannot be played."""
    chosen = {**({} if tile.map else options), **tile._asdict()}
    with suppress(UserError):
        setup = Setup.for_person(RULES.name, seed, chosen)
        return new_battle(seed, setup.settings, setup.names).cells
    return ()


class MapGallery(Gallery):
    OPTIONS = ("terrain", "map")
    BINDINGS = bindings("field")

    def __init__(self, choices: Mapping[str, str]) -> None:
        super().__init__(choices)
        self._own, self._kinds = _own_maps(), DEFAULT_RULES.terrains
        last = Tile(choices.get("terrain"), choices.get("map"))
        self.chosen = last if last in self.tiles else Tile()
        self._first = 0
        """The leftmost tile on show."""
        self._dealt_from: tuple[int, dict[str, Any]] | None = None
        self._sketches: dict[Tile, Sequence[CellView]] = {}

    @property
    def tiles(self) -> list[Tile]:
        return [Tile(), *self._own, *map(Tile, self._kinds)]

    @property
    def values(self) -> dict[str, str | None]:
        return self.chosen._asdict()

    @property
    def fixed(self) -> tuple[str, ...]:
        return ("cells", "teams") if self.chosen.map else ()

    def meaning(self) -> str:
        if self.chosen.map:
            file = grants.shown_path(Path(self.chosen.map))
            return f"Your own map {quoted(self._own[self.chosen])}: {file}"
        if self.chosen.terrain:
            return KINDS[self.chosen.terrain].summary
        return "The seed picks the map, and Shuffle picks another seed."

    def follow(self, seed: int, values: Mapping[str, Any]) -> None:
        rules = values.get("rules") or DEFAULT_RULES.name
        cells = values.get("cells") and min(values["cells"], MOST_CELLS_SKETCHED)
        dealt_from = seed, {"rules": rules, "cells": cells, "teams": values.get("teams")}
        if dealt_from != self._dealt_from:
            self._dealt_from, self._kinds = dealt_from, rule_set_named(rules).terrains
            self._sketches = {tile: cells for tile, cells in self._sketches.items() if tile.map}
            if self.chosen not in self.tiles:
                self.chosen = Tile()
            self._scroll_to_chosen()

    def add_file(self, typed: str) -> str:
        path = Path(expand_home(typed)).absolute()
        read_map(path)
        keep_recent(RULES.name, "maps", str(path))
        tile = Tile(map=str(path))
        self._own[tile] = titled([path])[path]
        self._sketches.pop(tile, None)
        self.choose(tile)
        return str(path)

    def choose(self, tile: Tile) -> None:
        self.chosen = tile
        self._scroll_to_chosen()
        self.post_message(self.Changed())

    def action_turn(self, step: int) -> None:
        self.choose(next_in(self.tiles, self.chosen, step))

    def on_click(self, event: events.Click) -> None:
        tiles, place = self.tiles, self._first + (event.x - 1) // self._pitch
        if 0 <= place < len(tiles):  # the arrows at the ends stand for the tiles beyond them
            self.choose(tiles[place])

    def on_mouse_scroll_down(self) -> None:
        self.action_turn(1)

    def on_mouse_scroll_up(self) -> None:
        self.action_turn(-1)

    def on_swiped(self, event: Swiped) -> None:
        if tiles := event.steps(self._pitch, 0):
            self._first = max(0, min(self._first + tiles, len(self.tiles) - self._room))
            self.redraw()
            self._sketch()

    def on_resize(self) -> None:
        self._scroll_to_chosen()

    def watch_has_focus(self, _has_focus: bool) -> None:
        super().watch_has_focus(_has_focus)
        self.redraw()

    @property
    def _room(self) -> int:
        """How many tiles fit."""
        return max(1, (self.size.width - 1) // (2 * self.size.height + 1))

    @property
    def _pitch(self) -> int:
        return max(2, (self.size.width - 1) // self._room)

    @property
    def _in_view(self) -> list[Tile]:
        return self.tiles[self._first : self._first + self._room]

    def _scroll_to_chosen(self) -> None:
        place, room = self.tiles.index(self.chosen), self._room
        self._first = max(0, place - room + 1, min(self._first, place, len(self.tiles) - room))
        self.redraw()
        self._sketch()

    @work(exclusive=True)
    async def _sketch(self) -> None:
        for tile in self._in_view:
            if self._dealt_from and tile not in self._sketches:
                self._sketches[tile] = await asyncio.to_thread(_deal, tile, *self._dealt_from)
                self.redraw()

    def paint(self, canvas: Canvas) -> None:
        for place, tile in enumerate(self._in_view):
            self._paint_tile(canvas, tile, 1 + place * self._pitch, self._pitch - 1)
        middle, accent = (canvas.height - 1) // 2, canvas.palette.accent
        if self._first:
            canvas.put(0, middle, "‹", accent, bold=True)
        if self._first + self._room < len(self.tiles):
            canvas.put(canvas.width - 1, middle, "›", accent, bold=True)

    def _paint_tile(self, canvas: Canvas, tile: Tile, left: int, width: int) -> None:
        palette, height, chosen = canvas.palette, canvas.height - 1, tile == self.chosen
        tint, strength = (palette.accent, 0.2) if chosen else (palette.muted, 0.12)
        ground = blend(palette.ground, tint, strength)
        for row in range(height):
            canvas.write(left, row, " " * width, palette.muted, ground)
        title = self._own.get(tile) or tile.terrain or "any"
        narrow = "".join(c if c.isprintable() and cell_len(c) == 1 else "?" for c in title)
        label = shortened(narrow, width - 2)
        if chosen:
            lit = palette.accent if self.has_focus else ground
            ink = text_on(lit) if self.has_focus else palette.text
            canvas.write(left, height, f"‹{label:^{width - 2}}›", ink, lit, bold=True)
        else:
            canvas.write(left, height, label.center(width), palette.muted, ground)
        if cells := self._sketches.get(tile):
            camera = Camera(bounds_of(cells, 0.5), MAX_SCALE, width, height, stretch_to=0.6)
            for cell in sorted(cells, key=lambda cell: cell.colour != NEUTRAL):
                x, y = camera.to_screen(cell.x, cell.y)
                if cell.colour == NEUTRAL:
                    canvas.dot(left + x, y, palette.text)
                else:
                    colour = colour_of(cell.colour, palette)
                    canvas.put(left + int(x), int(y), letter_of(cell.colour), colour, bold=True)
        elif tile in self._sketches:
            canvas.put(left + width // 2, height // 2, "!", palette.alarm, bold=True)


PICTURE, GALLERY = BattlePicture, MapGallery
