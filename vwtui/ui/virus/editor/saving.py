"""The questions that come with saving a map, and with leaving one that is unsaved."""

import asyncio
from functools import partial
from pathlib import Path

from textual.content import Content

from vwtui import grants
from vwtui.errors import UserError
from vwtui.games.virus.editing.draft import Draft
from vwtui.games.virus.editing.folders import is_path, path_for
from vwtui.games.virus.editing.work import ChangedMeanwhile, Work
from vwtui.text import printable, quoted
from vwtui.ui.base_app import BaseApp
from vwtui.ui.screens.dialogs import AskText, Confirm, Report
from vwtui.writing import FileInTheWay, refuse_database


async def save(app: BaseApp, work: Work) -> bool:
    """Returns whether it was saved."""
    return await (_write(app, work, work.path) if work.path else save_as(app, work))


async def save_as(app: BaseApp, work: Work) -> bool:
    prompt = "Its name. It goes among your maps, which New game offers."
    if grants.allows(grants.Grant.PATHS):
        prompt += "\nFor another place, give a path that ends in .toml."
    typed, trouble = str(work.draft.keys.get("name", "")), ""
    while answer := await app.push_screen_wait(AskText("Save as", prompt + trouble, typed)):
        typed = printable(answer.strip())
        try:
            if not is_path(typed):
                work.edit(partial(Draft.with_key, key="name", value=typed), run=save_as)
            if await _write(app, work, path_for(typed)):
                work.end_run()
                return True
        except UserError as error:
            trouble = f"\n\nNot saved: {error}"
    work.cancel_run()
    return False


async def _write(app: BaseApp, work: Work, path: Path) -> bool:
    refuse_database(path, app.database_path)
    name = quoted(path.name)
    try:
        await asyncio.to_thread(work.save, path)
    except ChangedMeanwhile:
        text = f"{name} has changed since you opened it. Replacing it loses those changes."
        choices = {"elsewhere": "Save as…", "replace": "Replace it", "cancel": "Cancel"}
        answer = await app.push_screen_wait(Report("Changed meanwhile", Content(text), **choices))
        if answer != "replace":
            return answer == "elsewhere" and await save_as(app, work)
    except FileInTheWay:
        question = f"There is already a file named {name}. Replace it for good?"
        if not await app.push_screen_wait(Confirm("Name in use", question, "Replace", asked=True)):
            return False
    else:
        return True
    await asyncio.to_thread(work.save, path, overwrite=True)
    return True


async def may_leave(app: BaseApp, work: Work) -> bool:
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
