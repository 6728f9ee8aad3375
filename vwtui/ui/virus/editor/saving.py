"""The questions that come with saving a map, and with leaving one that is unsaved."""

import asyncio
from pathlib import Path

from textual.content import Content

from vwtui import grants
from vwtui.errors import UserError
from vwtui.files import expand_home
from vwtui.games.virus.editing.folders import path_for
from vwtui.games.virus.editing.work import ChangedMeanwhile, Work
from vwtui.store.names import NameInUse
from vwtui.text import printable, quoted
from vwtui.ui.app import VwtuiApp
from vwtui.ui.screens.dialogs import Report, ask_for_name
from vwtui.writing import FileInTheWay, refuse_database


async def save(app: VwtuiApp, work: Work) -> bool:
    """Returns whether it was saved."""
    if work.path is None:
        return await save_as(app, work)
    refuse_database(work.path, app.database_path)
    try:
        await asyncio.to_thread(work.save, work.path)
    except ChangedMeanwhile:
        name = quoted(work.path.name)
        text = f"{name} has changed since you opened it. Replacing it loses those changes."
        choices = {"elsewhere": "Save as…", "replace": "Replace it", "cancel": "Cancel"}
        answer = await app.push_screen_wait(Report("Changed meanwhile", Content(text), **choices))
        if answer != "replace":
            return answer == "elsewhere" and await save_as(app, work)
        await asyncio.to_thread(work.save, work.path, overwrite=True)
    except UserError as error:
        return await save_as(app, work, f"Not saved: {error}\n\n")
    return True


async def save_as(app: VwtuiApp, work: Work, why: str = "") -> bool:
    prompt = f"{why}Its name. It goes among your maps, which New game offers."
    if grants.allows(grants.Grant.PATHS):
        prompt += "\nFor another place, give a path that ends in .toml, such as ./raid.toml."

    async def write(typed: str, *, replace: bool = False) -> bool:
        path, name = _destination(printable(typed))
        refuse_database(path, app.database_path)
        try:
            await asyncio.to_thread(work.save, path, name=name, overwrite=replace)
        except (FileInTheWay, ChangedMeanwhile):
            raise NameInUse(f"there is already a map named {quoted(name or path.name)}") from None
        return True

    present = str(work.draft.keys.get("name", ""))
    return bool(await ask_for_name(app, "Save as", prompt, present, write))


def _destination(typed: str) -> tuple[Path, str | None]:
    """The file, and the map's new name. A path has a folder in it, and ends in .toml."""
    name = typed[: -len(".toml")].strip() if typed.lower().endswith(".toml") else typed
    if name != typed and Path(typed).name != typed:
        grants.require(grants.Grant.PATHS)
        return Path(expand_home(typed)), None
    return path_for(name or typed), name or typed


async def may_leave(app: VwtuiApp, work: Work) -> bool:
    if not work.is_unsaved:
        return True
    text = f"{quoted(work.title)} has unsaved changes. Later keeps them on the editor's first page."
    choices = {"save": "Save", "later": "Later", "discard": "Discard", "cancel": "Cancel"}
    match await app.push_screen_wait(Report("Unsaved changes", Content(text), **choices)):
        case "save":
            return await save(app, work)
        case "later":
            work.keep()
        case "discard":
            work.discard()
        case _:
            return False
    return True
