"""The campaigns in progress: load, begin, rename, delete."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import TYPE_CHECKING, ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.content import Content
from textual.widgets import Button, OptionList

from vwtui.errors import UserError
from vwtui.games.virus.mission import read_pack
from vwtui.store import campaigns
from vwtui.store.campaigns import CampaignInfo
from vwtui.store.names import LONGEST_NAME, fresh
from vwtui.text import printable, quoted
from vwtui.ui.app import VwtuiApp
from vwtui.ui.campaign import flows
from vwtui.ui.screens.dialogs import AskText, Choose, Confirm, Dialog, buttons

if TYPE_CHECKING:
    from vwtui.ui.campaign.screen import CampaignScreen


class Shelf(Dialog[tuple[str, CampaignInfo]]):
    """Answers with what to do, and the campaign that is highlighted."""

    AUTO_FOCUS = "OptionList"
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("n", "do('new')", "New"),
        Binding("r,f2", "do('rename')", "Rename"),
        Binding("d,delete", "do('delete')", "Delete"),
    ]

    def __init__(self, infos: Sequence[CampaignInfo], current_id: int) -> None:
        super().__init__("Campaigns")
        self._infos = infos
        self._list = OptionList(*map(_row, infos), compact=True)
        self._list.highlighted = next((n for n, i in enumerate(infos) if i.id == current_id), 0)

    def compose_body(self) -> ComposeResult:
        yield self._list
        yield buttons(new="New (n)", rename="Rename (r)", delete="Delete (d)", close="Close")

    def action_do(self, deed: str) -> None:
        self.answer((deed, self._infos[self._list.highlighted or 0]))

    def on_option_list_option_selected(self) -> None:
        self.action_do("load")

    def on_button_pressed(self, event: Button.Pressed) -> None:
        self.action_do(str(event.button.id))


def _row(info: CampaignInfo) -> Content:
    name = Content(printable(info.name)).truncate(36, ellipsis=True, pad=True)
    progress = f"{info.won}/{info.mission_count} won"
    return name + f"{progress:>12}  ★ {info.stars}"


async def browse(screen: "CampaignScreen") -> None:
    """Over the campaign screen, which ends up showing a campaign that still exists."""
    app = screen.app
    while infos := await app.in_store(campaigns.list_campaigns):
        shown = screen.campaign.info
        current = next((info for info in infos if info.id == shown.id), infos[0])
        with _complaining(app):  # one that is damaged can still be deleted
            if current != shown:
                await _load(app, current)
        with _complaining(app):
            match await app.push_screen_wait(Shelf(infos, current.id)):
                case ("load", info):
                    await _load(app, info)
                    return
                case ("new", _):
                    if await _begin(app, infos):
                        return
                case ("rename", info):
                    await _rename(app, info.name)
                case ("delete", info):
                    await _delete(app, info)
                case _:
                    return
    app.go_back()


@contextmanager
def _complaining(app: VwtuiApp) -> Iterator[None]:
    try:
        yield
    except UserError as error:
        app.complain(error)


async def _load(app: VwtuiApp, info: CampaignInfo) -> None:
    await flows.show_path(app, await app.in_store(campaigns.open_campaign, info.name))


async def _begin(app: VwtuiApp, infos: Sequence[CampaignInfo]) -> bool:
    """On the built-in missions, or on those that another campaign carries."""
    pack = read_pack()
    others = {info.title: info.name for info in reversed(infos) if info.title != pack.title}
    if others:
        picked = await app.push_screen_wait(Choose("Which missions?", [pack.title, *others]))
        if picked is None:
            return False
        if picked:
            model = list(others.values())[picked - 1]
            pack = flows.pack_of(await app.in_store(campaigns.open_campaign, model))
    suggested = fresh(pack.title[:LONGEST_NAME], {info.name for info in infos})
    name = await app.push_screen_wait(AskText("New campaign", "Its name:", suggested))
    if name is not None:
        await flows.show_path(app, await app.in_store(flows.begin_campaign, name, pack))
    return name is not None


async def _rename(app: VwtuiApp, name: str) -> None:
    new_name = await app.push_screen_wait(AskText("Rename", "The campaign's new name:", name))
    if new_name is not None:
        await app.in_store(campaigns.rename_campaign, name, new_name)


async def _delete(app: VwtuiApp, info: CampaignInfo) -> None:
    question = f"Delete {quoted(info.name, 110)} and its stars for good? Its saved games stay."
    if await app.push_screen_wait(Confirm("Delete", question, "Delete")):
        await app.in_store(campaigns.delete_campaign, info.name)
