"""The saved games: load, replay, rename, delete, export and import."""

import re
from collections.abc import Callable, Coroutine
from pathlib import Path
from typing import Any, ClassVar

from rich.text import Text
from textual import on
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.widgets import DataTable, Label

from vwtui import grants
from vwtui.files import expand_home
from vwtui.games import TITLES
from vwtui.grants import Grant
from vwtui.store import saves, transfer
from vwtui.store.names import NameInUse
from vwtui.store.saves import SaveInfo
from vwtui.text import printable, quoted
from vwtui.ui import places
from vwtui.ui.browser import Uploaded, ask_for_upload, download
from vwtui.ui.screens.base import AppScreen
from vwtui.ui.screens.dialogs import AskText, Confirm, confirm_replace
from vwtui.ui.widgets.key_bar import KeyBar
from vwtui.ui.widgets.readout import Readout
from vwtui.writing import FileInTheWay

COLUMNS = {"Game": 10, "Tick": 6, "Result": 14, "Saved": 12}
# Rows are added as the cursor nears the end, so a thousand saves open as fast as ten.
PAGE = 100


class SavesScreen(AppScreen):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("enter", "load", "Load", priority=True, id="saves.load"),
        Binding("w", "replay", "Watch", id="saves.watch"),
        Binding("r,f2", "rename", "Rename", id="saves.rename"),
        Binding("d,delete", "delete", "Delete", id="saves.delete"),
        Binding("e", "export", "Export", id="saves.export"),
        Binding("i", "import", "Import", id="saves.import"),
        Binding("escape,m", "back", "Back", id="saves.back"),
    ]

    def __init__(self) -> None:
        super().__init__()
        self._saves: list[SaveInfo] = []
        self._table = DataTable[Text](cursor_type="row", zebra_stripes=True)
        self._detail = Readout(id="hint")

    def compose(self) -> ComposeResult:
        yield Label("Saved games", classes="heading")
        yield self._table
        yield self._detail
        yield KeyBar()

    def on_screen_resume(self) -> None:
        self.app.run_flow(self._reload())

    def on_resize(self) -> None:
        self._fill()

    async def _reload(self) -> None:
        self._saves = await self.app.in_store(saves.list_saves)
        if self.is_attached:
            self._fill()

    def _fill(self) -> None:
        table, row = self._table, self._table.cursor_row
        table.clear(columns=True)
        others = sum(width + 2 for width in COLUMNS.values())
        table.add_column("Name", width=max(10, min(70, self.size.width - others - 4)))
        for heading, width in COLUMNS.items():
            table.add_column(heading, width=width)
        self._add_rows(row + PAGE)
        table.move_cursor(row=row)
        self._describe()

    def _add_rows(self, up_to: int) -> None:
        for save in self._saves[self._table.row_count : up_to]:
            name = _cell(save.name)
            if save.origin_name:
                name.append(printable(f" ↳ {save.origin_name} @{save.origin_tick}"), "dim")
            self._table.add_row(
                name,
                _cell(TITLES.get(save.game, save.game)),
                _cell(save.tick),
                _cell(save.result or ""),
                _cell(f"{save.updated.astimezone():%d %b %H:%M}"),
            )

    def on_data_table_row_highlighted(self, event: DataTable.RowHighlighted) -> None:
        self._add_rows(event.cursor_row + PAGE)
        self._describe()

    def _describe(self) -> None:
        save = self._chosen
        if save is None:
            self._detail.show("Nothing is saved yet. Every game that you start saves itself here.")
        elif save.origin_name:
            branch = f"Branched from {quoted(save.origin_name)} at tick {save.origin_tick}."
            self._detail.show(branch)
        else:
            self._detail.show(printable(save.name))

    @property
    def _chosen(self) -> SaveInfo | None:
        row = self._table.cursor_row
        return self._saves[row] if 0 <= row < len(self._saves) else None

    def _with_chosen(self, flow: Callable[[str], Coroutine[Any, Any, None]]) -> None:
        if self._chosen:
            self.run_flow(flow(self._chosen.name))

    @on(DataTable.RowSelected)
    def action_load(self) -> None:
        self._with_chosen(lambda name: self.app.go(places.Resume(name)))

    def action_replay(self) -> None:
        self._with_chosen(lambda name: self.app.go(places.WatchReplay(name)))

    def action_rename(self) -> None:
        self._with_chosen(self._rename)

    def action_delete(self) -> None:
        self._with_chosen(self._delete)

    def action_export(self) -> None:
        self._with_chosen(self._export)

    def action_import(self) -> None:
        if self.app.is_web:
            ask_for_upload(self.app, "Choose the exported game or campaign to import:")
        else:
            self.run_flow(self._import())

    def on_uploaded(self, event: Uploaded) -> None:
        self.run_flow(self._import(event.path))

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return action not in ("export", "import") or self.app.is_web or grants.allows(Grant.PATHS)

    async def _ask_path(self, heading: str, prompt: str, value: str = "") -> Path | None:
        typed = await self.app.push_screen_wait(AskText(heading, prompt, value))
        # A file that is dropped on a terminal arrives in quotes.
        return Path(expand_home(typed.strip(" '\""))) if typed else None

    async def _export(self, name: str) -> None:
        app, suggestion = self.app, re.sub(r"\W+", "-", name) + ".json"
        if app.is_web:
            with download(app, suggestion) as file:
                if warning := await app.in_store(transfer.export_save, name, file):
                    app.complain(warning)
        elif path := await self._ask_path("Export", "The file to write:", suggestion):
            try:
                warning = await app.in_store(transfer.export_save, name, path)
            except FileInTheWay:
                question = f"{printable(str(path))} exists. Write over it?"
                if not await app.push_screen_wait(
                    Confirm("Export", question, "Write over", asked=True)
                ):
                    return
                warning = await app.in_store(transfer.export_save, name, path, overwrite=True)
            if warning:
                app.complain(warning)
            self.notify(printable(f"Exported to {path.absolute()}"), markup=False)

    async def _import(self, path: Path | None = None) -> None:
        if path := path or await self._ask_path("Import", "The exported game or campaign to read:"):
            imported = await self.app.in_store(transfer.import_file, path)
            self.notify(f"Imported the {imported.kind} {quoted(imported.name)}.", markup=False)
            await self._reload()

    async def _rename(self, name: str) -> None:
        app = self.app
        new_name = await app.push_screen_wait(AskText("Rename", "The save's new name:", name))
        if new_name is None:
            return
        try:
            await app.in_store(saves.rename_save, name, new_name)
        except NameInUse:
            if await app.push_screen_wait(confirm_replace(new_name)):
                await app.in_store(saves.rename_save, name, new_name, replace=True)
        await self._reload()

    async def _delete(self, name: str) -> None:
        question = f"Delete {quoted(name, 110)} for good?"
        if await self.app.push_screen_wait(Confirm("Delete", question, "Delete", asked=True)):
            await self.app.in_store(saves.delete_save, name)
            await self._reload()


def _cell(value: object) -> Text:
    return Text(printable(str(value)), no_wrap=True, overflow="ellipsis")
