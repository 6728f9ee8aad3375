"""Hosting and joining a game with friends. Each of these flows lasts until the player leaves."""

import asyncio
from contextlib import suppress
from dataclasses import replace
from functools import partial

from vwtui.errors import UserError
from vwtui.live import news
from vwtui.match.seats import Limits
from vwtui.match.setup import Setup
from vwtui.net.friends.client import new_guest, sit_at_host, visit
from vwtui.net.friends.guest import Guest
from vwtui.net.friends.host import Host, Plan
from vwtui.net.friends.seating import GameIsFull
from vwtui.net.invitation import Invitation
from vwtui.net.web import fence
from vwtui.net.web.extra import serve_game
from vwtui.settings import player_name
from vwtui.store.hosting import Hosting, last_invitation
from vwtui.store.saves import OpenedSave
from vwtui.text import printable, sentence
from vwtui.ui.app import VwtuiApp
from vwtui.ui.friends.forms import FriendsForm, HostForm, Joining
from vwtui.ui.friends.lobby import LobbyScreen, Party
from vwtui.ui.friends.play import FriendsScreen
from vwtui.ui.screens.dialogs import Confirm


async def host_or_join(app: VwtuiApp, game: str) -> None:
    """Offers to host or join. If either fails, the form returns with what was typed."""
    form = FriendsForm(player_name(), await app.in_store(last_invitation))
    while answer := await app.push_screen_wait(form):
        problem = ""
        try:
            if isinstance(answer, Joining):
                app.notify(f"Calling {answer.invitation.address}…", markup=False, timeout=2)
                await join_game(app, answer.invitation, answer.name, watch=answer.watch)
                return
            if host := await app.push_screen_wait(HostForm(game, app.database)):
                await host_game(app, host, answer)
                return
        except UserError as error:
            problem = str(error)
        form = FriendsForm(form.player.value, form.invitation.value, problem)


async def host_again(
    app: VwtuiApp, opened: OpenedSave, setup: Setup, hosting: Hosting, limits: Limits | None
) -> None:
    """Host a save again. `setup` lacks the outside bots that the player declined to run."""
    await host_game(app, Host(Plan(setup, hosting, opened, limits=limits), app.database))


async def host_game(
    app: VwtuiApp, host: Host, name: str | None = None, *, trusts_visitors: bool = False
) -> None:
    if host.hosting.serves_pages and fence.UNFENCED and not trusts_visitors:
        question = Confirm("Let browsers in?", sentence(fence.RISK), "Let them in", "Only vwtui")
        if not await app.push_screen_wait(question):
            host.hosting = replace(host.hosting, serves_pages=False)
    host.report = partial(_report, app)

    def follow_game(_: object) -> None:
        if host.live and not host.live.closed:
            app.live = host.live

    try:
        async with (
            serve_game(host, app.database_path, app.complain) as invitation,
            sit_at_host(host, name or player_name()) as guest,
        ):
            guest.listeners.append(follow_game)
            follow_game(None)
            await _attend(app, Party(guest, invitation, is_host=True))
        if app.live is host.live:
            app.live = None
    finally:
        if host.live and host.live is not app.live:
            with suppress(UserError):  # the player has been told that it cannot be saved
                host.live.close()


def _report(app: VwtuiApp, item: news.News | str) -> None:
    if isinstance(item, news.BotFailed):
        app.report_fault(item.fault)
    elif isinstance(item, news.SaveFailed):
        app.complain(f"{item.error}\nPlay goes on.", "Not saved")


async def join_game(
    app: VwtuiApp,
    invitation: Invitation,
    name: str | None = None,
    *,
    watch: bool = False,
    asks_name: bool = False,
    shown: Invitation | None = None,
) -> None:
    """`shown` is the invitation to pass on, if others come by another way than this guest."""
    guest = await new_guest(app.database, invitation, name, watch=watch)
    told = None

    def tell_if_not_kept(_: object) -> None:
        nonlocal told
        if guest.kept is not told and (told := guest.kept) and told.problem:
            app.complain(sentence(told.problem), "The game is not among your saves")

    guest.listeners.append(tell_if_not_kept)
    try:
        async with visit(guest, invitation, app.database):
            try:
                await _attend(app, Party(guest, shown or invitation), asks_name=asks_name)
            finally:
                guest.means_to_leave = not app.return_code  # after a signal or crash, keep the seat
                _tell_the_way_back(app, guest, invitation)
    except GameIsFull as full:
        question = Confirm("No seat", f"{printable(sentence(full))} Watch it?", "Watch")
        if watch or not await app.push_screen_wait(question):
            raise
        await join_game(app, invitation, name, watch=True, shown=shown)


def _tell_the_way_back(app: VwtuiApp, guest: Guest, invitation: Invitation) -> None:
    if guest.seat is not None and guest.state.phase == "playing" and not guest.is_dismissed:
        app.parting_words = f"Your seat is kept. `vwtui join {invitation}` takes you back."
        app.notify("Your seat is kept. Play a friend, in the menu, takes you back.")


async def _attend(app: VwtuiApp, party: Party, *, asks_name: bool = False) -> None:
    """Show each lobby and each game in turn, until the player closes one."""
    guest, shown = party.guest, None
    app.party, app.parting_words = asyncio.current_task(), None
    while shown is None or shown in app.screen_stack:
        screen: LobbyScreen | FriendsScreen
        if guest.state.phase == "lobby":
            screen = LobbyScreen(party, asks_name=asks_name and shown is None)
        else:
            screen = FriendsScreen(party)
            if guest.state.last_game and not isinstance(shown, LobbyScreen):
                app.notify(printable(f"Last game: {guest.state.last_game}."), markup=False)
        with app.batch_update():
            while shown and app.screen is not shown:  # help, or a question
                app.pop_screen()
            await (app.switch_screen if shown else app.push_screen)(screen)
        await _follow(app, party, shown := screen)


async def _follow(app: VwtuiApp, party: Party, screen: LobbyScreen | FriendsScreen) -> None:
    guest = party.guest
    guest.listeners.append(screen.hear)
    app.screen_change_signal.subscribe(screen, lambda _: guest.changes.note(), immediate=True)
    # Textual drops a callback that equals an earlier screen's, so each screen needs its own.
    for cause in "is_unseen", "too_small":
        screen.watch(app, cause, lambda: guest.set_away(app.is_unseen or app.too_small))
    try:
        screen.hear(None)
        await guest.changes.until(lambda: screen.is_done or screen not in app.screen_stack)
    finally:
        guest.listeners.remove(screen.hear)
