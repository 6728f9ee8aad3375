"""Going on with what was saved: a game, a campaign, or a replay from one of its ticks."""

import asyncio
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from functools import partial
from importlib import import_module
from typing import cast

from vwtui import grants
from vwtui.bots.entrants import relocate_all
from vwtui.errors import UserError
from vwtui.games import rules_of
from vwtui.grants import Grant
from vwtui.live.autosave import MakeWriter
from vwtui.live.game import LiveGame
from vwtui.match.records import Moment
from vwtui.match.replay import Replay, seat_labels
from vwtui.match.seats import Limits
from vwtui.match.setup import Setup
from vwtui.store.campaigns import CampaignInfo
from vwtui.store.hosting import hosting_of
from vwtui.store.rated import why_no_review
from vwtui.store.saves import OpenedSave, SaveInfo, open_save, read_recording, to_resume
from vwtui.store.sharing import WITHHELD
from vwtui.store.writer import SaveWriter
from vwtui.ui.app import VwtuiApp
from vwtui.ui.screens.dialogs import Choose, Confirm
from vwtui.ui.screens.play import PlayScreen, ask_to_resign, show_game

MakeScreen = Callable[[LiveGame], PlayScreen]


async def resume(app: VwtuiApp, name: str | None = None) -> None:
    """Resumes the game of that name, else the campaign. With no name, the latest of either."""
    if isinstance(found := await app.in_store(to_resume, name), CampaignInfo):
        await resume_campaign(app, found)
    else:
        await resume_game(app, await app.in_store(open_save, name))


async def resume_campaign(app: VwtuiApp, info: CampaignInfo) -> None:
    if rules_of(info.game).missions is None:  # only a damaged campaign names such a game
        raise UserError(f"{info.game} has no campaigns")
    await app.go(f"{info.game}.campaign.screen:show_saved", info.name)


async def resume_game(app: VwtuiApp, opened: OpenedSave, limits: Limits | None = None) -> None:
    setup = await _with_consent(app, opened.setup)
    if opened.warning:
        app.complain(opened.warning)
    if any(entrant.remote for entrant in setup.entrants) and opened.info.result is None:
        if hosting := await app.in_store(hosting_of, opened.info):
            await app.go("friends.flows:host_again", opened, setup, hosting, limits)
            return
        app.notify(
            f"This game was played with friends. Here {setup.rules.stand_in} plays for them."
        )
    make_writer = partial(SaveWriter.resuming, app.database, opened)
    screen = await _screen_for(app, opened)
    await _play_from(app, opened.info, setup, make_writer, opened.moment, limits, screen)


async def _screen_for(app: VwtuiApp, opened: OpenedSave) -> MakeScreen:
    """A second try at a finished game that has a review is compared with the first."""
    setup, origin = opened.setup, opened.info.origin_name
    if origin is None or setup.person is None or opened.info.result:
        return PlayScreen
    with suppress(UserError):  # the first try may be gone, or damaged
        save, first = await app.in_store(read_recording, origin)
        is_same = (first.setup.seed, first.setup.settings) == (setup.seed, setup.settings)
        if is_same and save.result and not await app.in_store(why_no_review, save, first):
            compare = import_module(f"vwtui.ui.{setup.game}.review").screen_to_compare_with
            return cast(MakeScreen, await asyncio.to_thread(compare, first, setup.person))
    return PlayScreen


async def _play_from(
    app: VwtuiApp,
    save: SaveInfo,
    setup: Setup,
    make_writer: MakeWriter,
    moment: Moment,
    limits: Limits | None,
    screen: MakeScreen,
) -> None:
    if save.attempt and setup.rules.missions:
        await app.go(
            f"{setup.game}.campaign.screen:resume_mission", save, setup, make_writer, moment
        )
    else:
        live = LiveGame(setup.without_friends(), make_writer, moment, limits=limits)
        await show_game(app, screen(live))


async def take_over(
    app: VwtuiApp,
    parent: SaveInfo,
    replay: Replay,
    seat: int | None = None,
    screen: MakeScreen = PlayScreen,
) -> None:
    """Go on from the replay's tick as a new save. `seat` is for a game that had no person."""
    setup, game = replay.setup.without_friends(), replay.game
    if game.outcome is not None:
        raise UserError("The game is over at this tick: step back first.")
    if setup.person is None:
        if seat is None:
            seats = [seat for seat in range(len(setup.entrants)) if not game.is_out(seat)]
            labels = seat_labels(game.seats, setup.names)
            picked = await app.push_screen_wait(Choose("Play as", [labels[n] for n in seats]))
            if picked is None:
                return
            seat = seats[picked]
        setup = setup.taken_over(seat)
    if game.is_out(setup.person or 0):
        raise UserError("You are out of the game at this tick: step back first.")
    moment = replay.moment()
    if setup.rated and not await ask_to_resign(app, parent.name, "take over here"):
        return
    moment.snapshot.pop("screen", None)
    app.clear_notifications()  # they are about the game that is being left
    make_writer = partial(SaveWriter.branching, app.database, setup, parent, moment.tick)
    allowed = await _with_consent(app, setup)
    await _play_from(app, parent, allowed, make_writer, moment, None, screen)


async def _with_consent(app: VwtuiApp, setup: Setup) -> Setup:
    """A save may come from anyone, so the programs that it names run only on a yes."""
    if setup.outside_bots and not grants.allows(Grant.PROGRAMS):
        app.notify(f"Outside bots do not run here: the built-in {setup.rules.stand_in} plays.")
        return setup.without_outside_bots()
    if WITHHELD in setup.outside_bots:
        stand_in = setup.rules.stand_in
        question = f"A bot's command was left out of this export. Let the built-in {stand_in} play?"
        if not await app.push_screen_wait(Confirm("No command", question, "Go on")):
            raise UserError("An export that is made with --prints keeps its bots' commands.")
        entrants = (replace(e, bot=stand_in) if e.bot == WITHHELD else e for e in setup.entrants)
        setup = replace(setup, entrants=tuple(entrants))
    found, question = relocate_all(setup.rules, setup.entrants)
    located, live = replace(setup, entrants=found), app.live
    unconfined = live.setup.entrants if live and not live.match.limits.confine else ()
    running = {(each.bot, each.folder) for each in unconfined}
    outside = (located.entrants[seat] for seat in located.outside_seats)
    if all((each.bot, each.folder) in running for each in outside):
        return located
    agreed = await app.push_screen_wait(Confirm("Run an outside bot?", question, "Run it", "No"))
    return located if agreed else setup.without_outside_bots()
