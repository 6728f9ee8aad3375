"""What a game may add to the form, in its `ui/GAME/gallery.py`: a map's picture, and a gallery."""

from collections.abc import Mapping
from importlib import import_module
from importlib.util import find_spec
from typing import Any, ClassVar

from textual.message import Message

from vwtui.game import AnyGame
from vwtui.match.setup import Setup
from vwtui.ui.widgets.canvas import Canvas, CanvasView


class MapPicture(CanvasView):
    """A game's map as it starts, at any size. Subclasses write `paint_game` and `describe`."""

    game: AnyGame | None = None

    def show(self, game: AnyGame | None) -> None:
        self.game = game
        self.redraw()

    def paint(self, canvas: Canvas) -> None:
        if self.game:
            self.paint_game(canvas, self.game)

    def paint_game(self, canvas: Canvas, game: Any) -> None:
        raise NotImplementedError

    def describe(self, setup: Setup, game: Any) -> str:
        """Returns the caption under the picture."""
        raise NotImplementedError


class Gallery(CanvasView, can_focus=True):
    """A row of maps to pick from. It takes the place of the fields of its `OPTIONS`."""

    OPTIONS: ClassVar[tuple[str, ...]]

    class Changed(Message):
        pass

    def __init__(self, choices: Mapping[str, str]) -> None:
        """`choices` are the player's last choices in the form."""
        super().__init__()

    @property
    def values(self) -> dict[str, str | None]:
        raise NotImplementedError

    @property
    def fixed(self) -> tuple[str, ...]:
        """The options that the chosen map leaves no choice in."""
        raise NotImplementedError

    def meaning(self) -> str:
        raise NotImplementedError

    def follow(self, seed: int, values: Mapping[str, Any]) -> None:
        """Bring the gallery up to date with the rest of the form."""
        raise NotImplementedError

    def add_file(self, typed: str) -> str:
        """Offer and choose the map file `typed`. Returns its path, or raises `UserError`."""
        raise NotImplementedError


def _part_of(game: str, name: str) -> Any:
    module = f"vwtui.ui.{game}.gallery"
    return getattr(import_module(module), name) if find_spec(module) else None


def picture_for(game: str) -> MapPicture | None:
    picture = _part_of(game, "PICTURE")
    return picture() if picture else None


def gallery_for(game: str, choices: Mapping[str, str]) -> Gallery | None:
    gallery = _part_of(game, "GALLERY")
    return gallery(choices) if gallery else None
