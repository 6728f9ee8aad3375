"""The campaigns in progress: load, begin, rename, delete."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.content import Content
from textual.widgets import Button, OptionList

from vwtui.errors import UserError
from vwtui.games.virus.campaign import AIRBORNE, OUTBREAK, TITLES, read_missions
from vwtui.games.virus.editing.folders import own_campaigns
from vwtui.store import campaigns
from vwtui.store.campaigns import Campaign, CampaignInfo
from vwtui.store.names import LONGEST_NAME, fresh
from vwtui.text import printable, quoted
from vwtui.ui.base_app import BaseApp
from vwtui.ui.keys import key_of
from vwtui.ui.screens.dialogs import AskText, Choose, Confirm, Dialog, buttons
from vwtui.ui.virus.campaign.finding import begin_campaign, missions_of


class CampaignList(Dialog[tuple[str, CampaignInfo]]):
    """Answers with what to do, and the campaign that is highlighted."""

    AUTO_FOCUS = "OptionList"
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("n", "do('new')", "New", id="campaigns.new"),
        Binding("r,f2", "do('rename')", "Rename", id="campaigns.rename"),
        Binding("d,delete", "do('delete')", "Delete", id="campaigns.delete"),
    ]

    def __init__(self, infos: Sequence[CampaignInfo], current_id: int) -> None:
        super().__init__("Campaigns")
        self._infos = infos
        self._list = OptionList(*map(_row, infos), compact=True)
        self._list.highlighted = next((n for n, i in enumerate(infos) if i.id == current_id), 0)

    def compose_body(self) -> ComposeResult:
        yield self._list
        verbs = "new", "rename", "delete"
        labels = {verb: f"{verb.title()} ({key_of(f'campaigns.{verb}')})" for verb in verbs}
        yield buttons(**labels, close="Close")

    def action_do(self, action: str) -> None:
        self.answer((action, self._infos[self._list.highlighted or 0]))

    def on_option_list_option_selected(self) -> None:
        self.action_do("load")

    def on_button_pressed(self, event: Button.Pressed) -> None:
        self.action_do(str(event.button.id))


def _row(info: CampaignInfo) -> Content:
    name = Content(printable(info.name)).truncate(36, ellipsis=True, pad=True)
    progress = f"{info.won}/{info.mission_count} won"
    return name + f"{progress:>12}  ★ {info.stars}"


async def browse(app: BaseApp, shown: CampaignInfo, show: Callable[[Campaign], None]) -> bool:
    """Has `show` end up on a campaign that still exists. False if none does."""
    while infos := await app.in_store(campaigns.list_campaigns):
        current = next((info for info in infos if info.id == shown.id), infos[0])
        with _complaining(app):  # one that is damaged can still be deleted
            if current != shown:
                show(await app.in_store(campaigns.open_campaign, current.name))
                shown = current
        with _complaining(app):
            match await app.push_screen_wait(CampaignList(infos, current.id)):
                case ("load", info):
                    show(await app.in_store(campaigns.open_campaign, info.name))
                    return True
                case ("new", _):
                    if begun := await _begin(app, infos):
                        show(begun)
                        return True
                case ("rename", info):
                    await _rename(app, info.name)
                case ("delete", info):
                    await _delete(app, info)
                case _:
                    return True
    return False


@contextmanager
def _complaining(app: BaseApp) -> Iterator[None]:
    try:
        yield
    except UserError as error:
        app.complain(error)


async def _begin(app: BaseApp, infos: Sequence[CampaignInfo]) -> Campaign | None:
    """On built-in missions, the player's own, or those that another campaign carries."""
    others: dict[str, str | Path] = {
        **{i.title: i.name for i in reversed(infos) if i.title not in TITLES.values()},
        **{folder.name: folder for folder in own_campaigns()},
    }
    choices = ["Airborne: the swarm rules", "Outbreak: the standard rules", *others]
    picked = await app.push_screen_wait(Choose("Which missions?", choices))
    if picked is None:
        return None
    source = [AIRBORNE, OUTBREAK, *others.values()][picked]
    if isinstance(source, Path):
        missions = read_missions(source)
    else:
        missions = missions_of(await app.in_store(campaigns.open_campaign, str(source)))
    suggested = fresh(missions.title[:LONGEST_NAME], {info.name for info in infos})
    name = await app.push_screen_wait(AskText("New campaign", "Its name:", suggested))
    return None if name is None else await app.in_store(begin_campaign, name, missions)


async def _rename(app: BaseApp, name: str) -> None:
    new_name = await app.push_screen_wait(AskText("Rename", "The campaign's new name:", name))
    if new_name is not None:
        await app.in_store(campaigns.rename_campaign, name, new_name)


async def _delete(app: BaseApp, info: CampaignInfo) -> None:
    question = f"Delete {quoted(info.name, 110)} and its stars for good? Its saved games stay."
    if await app.push_screen_wait(Confirm("Delete", question, "Delete", asked=True)):
        await app.in_store(campaigns.delete_campaign, info.name)
