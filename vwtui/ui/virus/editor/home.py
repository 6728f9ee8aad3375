"""The editor's lists: its first page, the maps to start from, and a campaign's missions."""

import os
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

from vwtui import grants
from vwtui.errors import UserError
from vwtui.files import expand_home
from vwtui.games.virus.campaigns.campaign import map_files, read_missions
from vwtui.games.virus.core import TEAMS
from vwtui.games.virus.editing import folders
from vwtui.games.virus.editing.work import Work, empty_draft, generated_draft, unsaved_work
from vwtui.games.virus.maps.terrain import KINDS
from vwtui.games.virus.setup import DEFAULT_CELLS
from vwtui.rng import fresh_seed
from vwtui.text import printable, quoted
from vwtui.ui.app import VwtuiApp
from vwtui.ui.keys import bindings
from vwtui.ui.screens.base import flow
from vwtui.ui.screens.dialogs import ask_until_accepted, confirm
from vwtui.ui.virus.campaign.screen import show_missions
from vwtui.ui.virus.editor.screen import edit_map
from vwtui.ui.virus.editor.shelf import Entry, Flow, Shelf, map_entries, under_headings
from vwtui.ui.widgets.board import next_in

CELL_COUNTS = (DEFAULT_CELLS, 30, 50, 12)


class EditorHome(Shelf):
    BINDINGS = (
        bindings("shelf.open")
        + bindings("shelf.delete", description="Delete")
        + bindings("shelf.back", description="Menu")
    )

    def listing(self) -> tuple[str, Sequence[Entry | str]]:
        unsaved, damaged = unsaved_work()
        push = self.app.push_screen
        generated, built_in = lambda: push(GeneratedMaps()), lambda: push(BuiltInMissions())
        sections = {
            "Unsaved work": [*map(self._unsaved, unsaved), *map(self._damaged, damaged)],
            "New": [
                Entry("Empty map", "A blank sheet, mirrored for two.", lambda: Work(empty_draft())),
                Entry("Generated map…", "Start from a random map.", _a_dealt_map, generated),
                Entry("Built-in mission…", "Change a copy of any.", _a_mission, built_in),
                Entry("Campaign…", "Put missions in order, and play them.", choose=self._campaign),
            ],
            "Your maps": [self._map(*each) for each in map_entries(folders.own_maps()).items()],
            "Your campaigns": [*map(self._own_campaign, folders.own_campaigns())],
        }
        return "Editor", under_headings(sections)

    def _unsaved(self, work: Work) -> Entry:
        question = f"Discard the unsaved changes to {quoted(work.title)} for good?"
        detail = "Go on with the changes that were not saved."
        delete = self._asking(question, work.discard)
        return Entry(work.title, detail, lambda: work, delete=delete, file=work.kept)

    def _damaged(self, kept: Path) -> Entry:
        delete = self._asking("Delete this damaged copy?", partial(folders.delete_map, kept))
        detail = f"It cannot be read: {grants.shown_path(kept)}"
        return Entry("A damaged copy", detail, choose=delete, delete=delete, file=kept)

    def _map(self, path: Path, entry: Entry) -> Entry:
        question = f"Delete {quoted(entry.label)} for good?"
        return entry._replace(delete=self._asking(question, partial(folders.delete_map, path)))

    def _own_campaign(self, folder: Path) -> Entry:
        question = f"Delete {quoted(folder.name)}? Missions that only it has go to your maps."
        return Entry(
            folder.name,
            "Order its missions, or play it.",
            choose=partial(edit, self.app, folder),
            delete=self._asking(question, partial(folders.delete_campaign, folder)),
            file=folder,
        )

    def _asking(self, question: str, delete: Callable[[], None]) -> Flow:
        async def ask() -> None:
            if await confirm(self.app, "Delete", question, "Delete"):
                delete()
                self.relist()

        return ask

    async def _campaign(self) -> None:
        begin = folders.new_campaign
        if folder := await ask_until_accepted(self.app, "New campaign", "Its name:", begin):
            await edit(self.app, folder)

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool | None:
        may_open = action != "open" or grants.allows(grants.Grant.PATHS)
        return may_open and super().check_action(action, parameters)

    @flow
    async def action_open(self) -> None:
        prompt = "The path of a map, or of a campaign's folder:"
        if opened := await ask_until_accepted(self.app, "Open a file", prompt, _opened_at):
            await edit(self.app, opened)


async def edit(app: VwtuiApp, what: Work | Path | None = None) -> None:
    """Opens the editor on a map, on a campaign's folder, or else on its first page."""
    if isinstance(what, Work):
        await edit_map(app, what)
    else:
        await app.push_screen(CampaignEditor(what) if what else EditorHome())


def _a_dealt_map() -> Work:
    return Work(generated_draft(next(iter(KINDS)), DEFAULT_CELLS, teams=2, seed=1))


def _a_mission() -> Work:
    first_campaign, *_ = folders.built_in_missions().values()
    return Work.open(first_campaign[0], as_copy=True)


def _opened_at(typed: str) -> Work | Path:
    grants.require(grants.Grant.PATHS)
    path = Path(expand_home(typed))
    return path if os.path.isdir(path) else Work.open(path)


class GeneratedMaps(Shelf):
    BINDINGS = bindings("generated", "shelf.back")

    def __init__(self) -> None:
        super().__init__()
        self.seed, self.teams, self.count = fresh_seed(), 2, DEFAULT_CELLS

    def listing(self) -> tuple[str, Sequence[Entry | str]]:
        deal = partial(generated_draft, count=self.count, teams=self.teams, seed=self.seed)
        return f"Generated maps: {self.teams} teams, up to {self.count} cells", [
            Entry(name, kind.summary, partial(lambda name: Work(deal(name)), name))
            for name, kind in KINDS.items()
        ]

    def action_shuffle(self) -> None:
        self.seed = fresh_seed()
        self.relist()

    def action_teams(self) -> None:
        self.teams = next_in(range(2, len(TEAMS) + 1), self.teams, 1)
        self.relist()

    def action_cells(self) -> None:
        self.count = next_in(CELL_COUNTS, self.count, 1)
        self.relist()


class BuiltInMissions(Shelf):
    BINDINGS = bindings("shelf.back")

    def listing(self) -> tuple[str, Sequence[Entry | str]]:
        sections = {
            title: [*map_entries(paths, as_copy=True).values()]
            for title, paths in folders.built_in_missions().items()
        }
        return "Built-in missions", under_headings(sections)


class CampaignEditor(Shelf):
    """Puts missions in order. Every change is written at once."""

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
