"""The saved games and campaigns: load, replay, rename, delete, export and import."""

import asyncio
from collections.abc import Awaitable, Callable
from functools import partial
from pathlib import Path

from rich.text import Text
from textual import on
from textual.app import ComposeResult
from textual.widgets import DataTable, Label

from vwtui import grants
from vwtui.files import expand_home
from vwtui.games import TITLES
from vwtui.grants import Grant
from vwtui.store import transfer
from vwtui.store.campaigns import CampaignInfo
from vwtui.store.catalogue import Catalogue, Entry, Kind, kind_of
from vwtui.store.saves import SaveInfo
from vwtui.text import counted, printable, printable_lines, quoted
from vwtui.ui.browser import ask_for_upload, download
from vwtui.ui.internals.browser import Uploaded
from vwtui.ui.keys import bindings
from vwtui.ui.resume import resume, resume_campaign
from vwtui.ui.screens.base import AppScreen, KeyBar, flow
from vwtui.ui.screens.dialogs import ask_for_name, ask_until_accepted, confirm
from vwtui.ui.screens.play import ask_to_resign
from vwtui.ui.screens.replay import watch_replay
from vwtui.ui.widgets.readout import Readout
from vwtui.ui.widgets.row_table import RowTable
from vwtui.writing import FileInTheWay, file_name_for

COLUMNS = {"Game": 10, "Tick": 6, "Result": 14, "Saved": 12}
NARROW_COLUMNS = {"Tick": 5, "Result": 14}
# Rows are added as the cursor nears the end, so a thousand saves open as fast as ten.
PAGE = 100


class SavesScreen(AppScreen):
    HEADING = "Saved games"
    WHEN_EMPTY = "Nothing is saved yet. Every game that you start saves itself here."
    BINDINGS = bindings("saves")

    def __init__(self, highlighted: Entry | None = None) -> None:
        super().__init__()
        self.entries: list[Entry] = []
        self._first_highlighted = highlighted
        self._campaign_names: dict[int, str] = {}
        self._reloading = asyncio.Lock()
        self._table = RowTable(zebra_stripes=True)
        self._detail = Readout(id="hint")

    def compose(self) -> ComposeResult:
        yield Label(self.HEADING, classes="heading")
        yield self._table
        yield self._detail
        yield KeyBar()

    def lists(self, entry: Entry) -> bool:
        return True

    def on_screen_resume(self) -> None:
        self.app.run_flow(self._reload())

    def on_resize(self) -> None:
        if self._table.columns:  # until the list has been read, it must not be called empty
            self._fill(self._table.cursor_row)

    async def _reload(self, go_to: tuple[Kind, str] | None = None) -> None:
        """Read the list again. The highlight keeps its entry, or moves to the one in `go_to`."""
        async with self._reloading:  # or a slow reload could put an older list back
            entries = await asyncio.to_thread(Catalogue(self.app.database).entries)
            if not self.is_attached:
                return
            was = self._chosen or self._first_highlighted
            self.entries = list(filter(self.lists, entries))
            self._campaign_names = {e.id: e.name for e in entries if isinstance(e, CampaignInfo)}
            by_name = {(kind_of(e), e.name): row for row, e in enumerate(self.entries)}
            by_id = {(kind_of(e), e.id): row for row, e in enumerate(self.entries)}
            row = self._table.cursor_row
            if go_to in by_name:
                row = by_name[go_to]
            elif was:
                row = by_id.get((kind_of(was), was.id), row)
            self._fill(row)

    def _fill(self, row: int) -> None:
        table = self._table
        table.clear(columns=True)
        columns = NARROW_COLUMNS if self.app.shape.is_narrow else COLUMNS
        others = sum(width + 2 for width in columns.values())
        table.add_column("Name", width=max(10, min(70, self.size.width - others - 4)))
        for heading, width in columns.items():
            table.add_column(heading, width=width, key=heading)
        self._add_rows(row + PAGE)
        table.move_cursor(row=row)
        self._describe()

    def _add_rows(self, up_to: int) -> None:
        for entry in self.entries[self._table.row_count : up_to]:
            name = _cell(entry.name)
            if isinstance(entry, CampaignInfo):
                tick = entry.under_way[0].tick if entry.under_way else ""
                about = "Campaign", tick, f"{entry.won}/{entry.mission_count} won ★{entry.stars}"
            else:
                about = TITLES.get(entry.game, entry.game), entry.tick, entry.result or ""
                if campaign := self._campaign_of(entry):
                    name.append(printable(f" · {campaign}"), "dim")
                if entry.origin_name:
                    name.append(printable(f" ↳ {entry.origin_name} @{entry.origin_tick}"), "dim")
            saved = f"{entry.updated.astimezone():%d %b %H:%M}"
            cells = zip(COLUMNS, (*about, saved), strict=True)
            shown = (_cell(cell) for heading, cell in cells if heading in self._table.columns)
            self._table.add_row(name, *shown, height=self.app.shape.target_rows)

    def _campaign_of(self, save: SaveInfo) -> str | None:
        return self._campaign_names.get(save.attempt.campaign_id) if save.attempt else None

    def on_data_table_row_highlighted(self, event: DataTable.RowHighlighted) -> None:
        self._add_rows(event.cursor_row + PAGE)
        self._describe()

    def _describe(self) -> None:
        self.refresh_bindings()
        if (entry := self._chosen) is None:
            self._detail.show(self.WHEN_EMPTY)
            return
        notes = []
        if isinstance(entry, CampaignInfo):
            notes += [entry.title] * (entry.title != entry.name)
            if entry.under_way:
                notes.append(f"{counted(len(entry.under_way), 'mission')} under way")
        else:
            if campaign := self._campaign_of(entry):
                notes.append(f"a try in the campaign {quoted(campaign)}")
            if entry.origin_name:
                notes.append(
                    f"branched from {quoted(entry.origin_name)} at tick {entry.origin_tick}"
                )
        self._detail.show(printable(" · ".join([entry.name, *notes])))

    @property
    def _chosen(self) -> Entry | None:
        row = self._table.cursor_row
        return self.entries[row] if 0 <= row < len(self.entries) else None

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        has_files = self.app.is_web or grants.allows(Grant.PATHS)
        offered = {
            **dict.fromkeys(("load", "rename", "delete"), self._chosen is not None),
            "replay": isinstance(self._chosen, SaveInfo),
            "export": has_files and self._chosen is not None,
            "import": has_files,
        }
        return offered.get(action, True)

    def action_import(self) -> None:
        if self.app.is_web:
            ask_for_upload(self.app, "Choose the exported game or campaign to import:")
        else:
            prompt = "The exported game or campaign to read:"
            self.run_flow(self._ask_path("Import", prompt, self._import))

    def on_uploaded(self, event: Uploaded) -> None:
        self.run_flow(self._import(event.path))

    @flow
    async def action_replay(self) -> None:
        if self._chosen:
            await watch_replay(self.app, self._chosen.name)

    @on(DataTable.RowSelected)
    @flow
    async def action_load(self) -> None:
        if isinstance(entry := self._chosen, CampaignInfo):
            await resume_campaign(self.app, entry)
        elif entry:
            await resume(self.app, entry.name)

    async def _ask_path(
        self, heading: str, prompt: str, use: Callable[[Path], Awaitable[None]], value: str = ""
    ) -> None:
        def accept(typed: str) -> object:
            # A file that is dropped on a terminal arrives in quotes.
            return use(Path(expand_home(typed.strip(" '\""))))

        await ask_until_accepted(self.app, heading, prompt, accept, value)

    @flow
    async def action_export(self) -> None:
        if (entry := self._chosen) is None:
            return
        app, suggestion = self.app, f"{file_name_for(entry.name)}.json"
        if isinstance(entry, SaveInfo) and not await ask_to_resign(app, entry.name, "export it"):
            return

        async def export(path: Path, *, overwrite: bool) -> None:
            write = partial(Catalogue(app.database).export, kind_of(entry), entry.name)
            if warning := await asyncio.to_thread(write, path, overwrite=overwrite):
                self.notify(printable_lines(warning), severity="warning", timeout=10, markup=False)

        async def export_or_ask(path: Path) -> None:
            try:
                await export(path, overwrite=False)
            except FileInTheWay:
                question = f"{printable(str(path))} exists. Write over it?"
                if not await confirm(app, "Export", question, "Write over"):
                    raise
                await export(path, overwrite=True)
            self.notify(printable(f"Exported to {path.absolute()}"), markup=False)

        if app.is_web:
            with download(app, suggestion) as file:
                await export(file, overwrite=False)
        else:
            await self._ask_path("Export", "The file to write:", export_or_ask, suggestion)

    async def _import(self, path: Path) -> None:
        imported = await self.app.in_store(transfer.import_file, path)
        self.notify(imported.in_words, markup=False)
        await self._reload((imported.kind, imported.name))

    @flow
    async def action_rename(self) -> None:
        if (entry := self._chosen) is None:
            return
        kind, catalogue = kind_of(entry), Catalogue(self.app.database)

        async def rename(name: str, *, replace: bool = False) -> None:
            await asyncio.to_thread(catalogue.rename, kind, entry.name, name, replace=replace)

        await ask_for_name(self.app, "Rename", f"The {kind}'s new name:", entry.name, rename)

    @flow
    async def action_delete(self) -> None:
        if (entry := self._chosen) is None:
            return
        kind, name = kind_of(entry), quoted(entry.name, 110)
        question = f"Delete {name} for good?"
        if kind == "campaign":
            question = f"Delete {name} and its stars for good? Its saved games stay."
        rated = await ask_to_resign(self.app, entry.name, "delete it") if kind == "game" else "free"
        if rated == "resigned" or (rated and await confirm(self.app, "Delete", question, "Delete")):
            await asyncio.to_thread(Catalogue(self.app.database).delete, kind, entry.name)
            await self._reload()


def _cell(value: object) -> Text:
    return Text(printable(str(value)), no_wrap=True, overflow="ellipsis")
