"""Puts missions in order, to make a campaign. Every change is written at once."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path

from vwtui.errors import UserError
from vwtui.games.virus.campaigns.campaign import map_files, read_missions
from vwtui.games.virus.editing import folders
from vwtui.text import printable
from vwtui.ui.keys import bindings
from vwtui.ui.screens.base import flow
from vwtui.ui.virus.campaign.screen import show_missions
from vwtui.ui.virus.editor.shelf import Entry, Shelf, map_entries, under_headings


class CampaignEditor(Shelf):
    BINDINGS = bindings("order", "shelf.delete", "shelf.back")

    def __init__(self, folder: Path) -> None:
        super().__init__()
        self.folder = folder
        self.missions: list[Path] = []

    def listing(self) -> tuple[str, Sequence[Entry | str]]:
        try:
            self.missions = map_files(self.folder)[0]
        except UserError as error:
            self.missions = []
            self.app.complain(error)
        missions = [
            entry._replace(
                label=f"{number}. {entry.label}",
                detail="Enter edits the campaign's own copy.",
                delete=partial(self._take_out, path),
            )
            for number, (path, entry) in enumerate(map_entries(self.missions).items(), 1)
        ]
        add = Entry("Add a mission…", "One of your maps, or a built-in mission.", choose=self._add)
        return f"Campaign: {self.folder.resolve().name}", [*missions, add]

    def action_add(self) -> None:
        self.run_flow(self._add())

    async def _add(self) -> None:
        await self.app.push_screen(MissionPicker(self.folder))

    async def _take_out(self, mission: Path) -> None:
        if moved := folders.take_out(mission):
            self.notify(f"It is now among your maps, as {printable(moved.name)}.", markup=False)
        self.relist()

    @flow
    async def action_move(self, step: int) -> None:
        order, place = self.missions.copy(), self.list.highlighted or 0
        if place < len(order) and 0 <= place + step < len(order):
            order.insert(place + step, order.pop(place))
            folders.put_in_order(self.folder, order)
            self.relist()

    @flow
    async def action_play(self) -> None:
        if not self.missions:
            raise UserError("Add a mission first.")
        await show_missions(self.app, read_missions(self.folder))


class MissionPicker(Shelf):
    BINDINGS = bindings("shelf.back")

    def __init__(self, folder: Path) -> None:
        super().__init__()
        self.folder = folder

    def listing(self) -> tuple[str, Sequence[Entry | str]]:
        shelves = {"Your maps": folders.own_maps(), **folders.built_in_missions()}
        sections = {
            title: [e._replace(choose=partial(self._add, p)) for p, e in map_entries(paths).items()]
            for title, paths in shelves.items()
        }
        return "Add a mission", under_headings(sections)

    async def _add(self, path: Path) -> None:
        folders.add_mission(self.folder, path)
        await self.go_back()
