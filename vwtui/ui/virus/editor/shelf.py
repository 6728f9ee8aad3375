"""A list beside a picture of the map that is highlighted in it."""

import asyncio
from collections.abc import Awaitable, Callable, Iterable, Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import NamedTuple

from textual import work
from textual.app import ComposeResult
from textual.containers import Horizontal
from textual.content import Content
from textual.widgets import OptionList
from textual.widgets.option_list import Option

from vwtui.errors import UserError
from vwtui.games.virus.editing.draft import Draft
from vwtui.games.virus.editing.folders import titled
from vwtui.games.virus.editing.work import Work
from vwtui.games.virus.maps.mapfile import mistakes_in
from vwtui.text import printable
from vwtui.ui.screens.base import AppScreen, KeyBar, flow
from vwtui.ui.virus.editor.screen import edit_map
from vwtui.ui.virus.editor.sheet import DraftPicture
from vwtui.ui.widgets.readout import Readout

Flow = Callable[[], Awaitable[object]]


class Entry(NamedTuple):
    label: str
    detail: str = ""
    load: Callable[[], Work] | None = None
    """Opens the map that it stands for, to be pictured or edited."""
    choose: Flow | None = None
    """What choosing it does, if not editing that map."""
    delete: Flow | None = None
    file: Path | None = None

    @property
    def identity(self) -> object:
        """What stays the same when the list changes around it."""
        return self.file or self.label


def under_headings(sections: Mapping[str, Sequence[Entry]]) -> list[Entry | str]:
    """An empty section is left out."""
    lines: list[Entry | str] = []
    for title, entries in sections.items():
        lines += [title, *entries] if entries else []
    return lines


def map_entries(paths: Iterable[Path], *, as_copy: bool = False) -> dict[Path, Entry]:
    return {
        path: Entry(title, load=partial(Work.open, path, as_copy=as_copy), file=path)
        for path, title in titled(paths).items()
    }


class Shelf(AppScreen):
    """Subclasses write `listing`. It is listed anew whenever the screen comes back on top."""

    CSS_PATH = Path(__file__).with_name("editor.tcss")
    DEFAULT_CLASSES = "-wide-only -crowded"

    def __init__(self) -> None:
        super().__init__()
        self.entries: Sequence[Entry | str] = []
        self.list = OptionList(compact=True)
        self._picture = DraftPicture()
        self._heading, self._hint = Readout(id="status"), Readout(id="hint")

    def listing(self) -> tuple[str, Sequence[Entry | str]]:
        """The screen's heading, and its entries. A string among those is a heading too."""
        raise NotImplementedError

    def compose(self) -> ComposeResult:
        yield self._heading
        yield Horizontal(self.list, self._picture)
        yield self._hint
        yield KeyBar()

    def on_screen_resume(self) -> None:
        self.relist()

    def relist(self) -> None:
        """The highlight goes to a new entry, else stays with its own, else stays in its place."""
        place, chosen = self.list.highlighted or 0, self.entry and self.entry.identity
        known = {entry.identity for entry in self.entries if isinstance(entry, Entry)}
        heading, self.entries = self.listing()
        self._heading.show(Content.styled(f" {printable(heading)}", "bold"))
        self.list.set_options(
            Option(Content.styled(entry, "bold $primary"), disabled=True)
            if isinstance(entry, str)
            else Option(Content(f" {printable(entry.label)}"))
            for entry in self.entries
        )
        usable = {n: e.identity for n, e in enumerate(self.entries) if isinstance(e, Entry)}
        self.list.highlighted = [
            *(n for n in usable if usable[n] not in known),
            *(n for n in usable if usable[n] == chosen),
            *(n for n in usable if n >= place),
            max(usable),
        ][0]

    @property
    def entry(self) -> Entry | None:
        found = self.entries[self.list.highlighted or 0] if self.entries else None
        return found if isinstance(found, Entry) else None

    def on_option_list_option_highlighted(self) -> None:
        self.refresh_bindings()
        if self.entry:
            self._preview(self.entry)

    @work(exclusive=True)
    async def _preview(self, entry: Entry) -> None:
        try:
            draft, words = await asyncio.to_thread(_describe, entry)
            self._hint.show(printable(words))
        except UserError:
            draft = None
            self._hint.show(Content.styled("It cannot be opened. Enter says why.", "$text-error"))
        self._picture.draft = draft
        self._picture.redraw()

    def on_option_list_option_selected(self) -> None:
        if self.entry:
            self._choose(self.entry)

    @flow
    async def _choose(self, entry: Entry) -> None:
        if entry.choose:
            await entry.choose()
        elif entry.load:
            await edit_map(self.app, await asyncio.to_thread(entry.load))

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool | None:
        return action != "delete" or bool(self.entry and self.entry.delete)

    @flow
    async def action_delete(self) -> None:
        if self.entry and self.entry.delete:
            await self.entry.delete()


def _describe(entry: Entry) -> tuple[Draft | None, str]:
    if entry.load is None:
        return None, entry.detail
    draft = entry.load().draft
    unfinished = " · it cannot be played yet" if mistakes_in(draft.document) else ""
    return draft, entry.detail or draft.summary + unfinished
