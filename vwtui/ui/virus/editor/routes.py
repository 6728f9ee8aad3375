"""The ways into the editor, and between its screens."""

from vwtui.games.virus.editing.work import Work, unsaved_work
from vwtui.live.game import LiveGame
from vwtui.text import quoted
from vwtui.ui.base_app import BaseApp
from vwtui.ui.places import Editor, EditorPlace
from vwtui.ui.routes import games
from vwtui.ui.screens.dialogs import Choose
from vwtui.ui.screens.help import HelpScreen
from vwtui.ui.virus.editor.campaign import CampaignEditor
from vwtui.ui.virus.editor.home import EditorHome
from vwtui.ui.virus.editor.places import EditCampaign, EditMap, EditorHelp, TryOut
from vwtui.ui.virus.editor.screen import EditorScreen
from vwtui.ui.virus.editor.try_out import TryOutScreen
from vwtui.writing import same_file


async def go(app: BaseApp, place: EditorPlace) -> None:
    match place:
        case Editor():
            await app.push_screen(EditorHome())
        case EditMap(work):
            if chosen := await _or_unsaved(app, work):
                await app.push_screen(EditorScreen(chosen))
        case EditCampaign(folder):
            await app.push_screen(CampaignEditor(folder))
        case TryOut(setup):
            await games.show_game(app, TryOutScreen(LiveGame(setup, None)))
        case EditorHelp():
            await app.push_screen(HelpScreen("virus-editor", {"virus-editor": "Editor"}))


async def _or_unsaved(app: BaseApp, work: Work) -> Work | None:
    """Offer the changes to this file that an earlier editor left unsaved."""
    path = None if work.is_unsaved else work.path
    left = (kept for kept in unsaved_work()[0] if path and kept.path and same_file(kept.path, path))
    if (unsaved := next(left, None)) is None:
        return work
    choices = ["Go on with the unsaved changes", "Open the file as it is, and keep them for later"]
    picked = await app.push_screen_wait(
        Choose(f"Unsaved work on {quoted(work.title, 30)}", choices)
    )
    return None if picked is None else (unsaved, work)[picked]
