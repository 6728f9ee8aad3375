"""The routes that start, resume and leave a game. What the first frame can lack loads late."""

from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING

from vwtui import grants
from vwtui.bots.moved import relocate_all
from vwtui.errors import UserError
from vwtui.grants import Grant
from vwtui.live.autosave import MakeWriter, new_save
from vwtui.live.game import LiveGame
from vwtui.match.history.records import Moment
from vwtui.match.history.replay import Replay
from vwtui.match.seats import Limits
from vwtui.match.setup import Setup
from vwtui.ui import places
from vwtui.ui.base_app import BaseApp
from vwtui.ui.screens.dialogs import Choose, Confirm, Dialog
from vwtui.ui.screens.game import GameScreen
from vwtui.ui.screens.play import PlayScreen

if TYPE_CHECKING:
    from vwtui.store.saves import OpenedSave, SaveInfo


async def go(app: BaseApp, place: places.Place) -> None:
    match place:
        case places.Play(setup, saved, paused, limits):
            make_writer = new_save(app.database_path, setup) if saved else None
            await play(app, LiveGame(setup, make_writer, limits=limits, paused=paused))
        case places.Resume(name):
            from vwtui.store.campaigns import CampaignInfo
            from vwtui.store.saves import open_save, to_resume

            if isinstance(found := await app.in_store(to_resume, name), CampaignInfo):
                await app.go(places.SavedCampaign(found.game, found.name))
            else:
                await resume(app, await app.in_store(open_save, name))
        case places.WatchReplay(name, tick):
            from vwtui.store.saves import read_recording

            save, recording = await app.in_store(read_recording, name)
            replay = Replay(recording)
            replay.seek(tick or 0)
            await watch_replay(app, save, replay, paused=tick is not None)
        case places.TakeOver(save, replay):
            await _take_over(app, save, replay)
        case places.OutOfGame():
            await leave_game(app)
        case places.Quit():
            if await _may_leave_game(app):
                app.exit()


async def play(app: BaseApp, live: LiveGame) -> None:
    await show_game(app, PlayScreen(live))


async def show_game(app: BaseApp, screen: PlayScreen) -> None:
    """Put a game on screen in place of any other, and set it going."""
    if not await _may_leave_game(app):
        screen.live.match.close()
        return
    _close_game(app)
    app.live = screen.live
    app.live.start_at(app.settings.speed)
    with app.batch_update():
        while isinstance(app.screen, GameScreen | Dialog):
            app.pop_screen()
        mounted = app.push_screen(screen)
    await mounted
    screen.call_after_refresh(app.run_worker, screen.live.run)


async def leave_game(app: BaseApp) -> bool:
    """Save and close the game. Returns False if saving failed and the player chose to stay."""
    if not await _may_leave_game(app):
        return False
    _close_game(app)
    if isinstance(app.screen, GameScreen):
        app.pop_screen()
    return True


async def _may_leave_game(app: BaseApp) -> bool:
    """Save the game being played; if that fails, ask whether to give it up."""
    live, earlier = app.live, app.unsaved_warning
    if live is None or live.autosave is None or live.closed:
        return True
    try:
        await live.save()
    except UserError as error:
        if earlier is not app.unsaved_warning or earlier in app.screen_stack:
            return False  # the player is already being asked
        question = f"{error}\n\nLeave anyway, and lose what is not saved?"
        app.unsaved_warning = Confirm("Not saved", question, "Leave")
        return bool(await app.push_screen_wait(app.unsaved_warning))
    return True


def _close_game(app: BaseApp) -> None:
    live, app.live = app.live, None
    if live:
        with suppress(UserError):  # the player has just agreed to lose it
            live.close()


async def resume(app: BaseApp, opened: "OpenedSave", limits: Limits | None = None) -> None:
    from vwtui.store.hosting import hosting_of
    from vwtui.store.writer import SaveWriter

    setup = await _with_consent(app, opened.setup)
    if opened.warning:
        app.complain(opened.warning)
    if any(entrant.remote for entrant in setup.entrants) and opened.info.result is None:
        if hosting := await app.in_store(hosting_of, opened.info):
            await app.go(places.HostAgain(opened, setup, hosting, limits))
            return
        app.notify(
            f"This game was played with friends. Here {setup.rules.stand_in} plays for them."
        )
    make_writer = partial(SaveWriter.resuming, app.database, opened)
    await _play_from(app, opened.info, setup, make_writer, opened.moment, limits)


async def _play_from(
    app: BaseApp,
    save: "SaveInfo",
    setup: Setup,
    make_writer: MakeWriter,
    moment: Moment,
    limits: Limits | None = None,
) -> None:
    if save.attempt and setup.rules.missions:
        await app.go(places.ResumeMission(setup.game, save, setup, make_writer, moment))
    else:
        await play(app, LiveGame(setup.without_friends(), make_writer, moment, limits=limits))


async def watch_replay(app: BaseApp, save: "SaveInfo", replay: Replay, *, paused: bool) -> None:
    from vwtui.ui.screens.replay import ReplayScreen

    await app.push_screen(ReplayScreen(save, replay, paused=paused))


async def _take_over(app: BaseApp, parent: "SaveInfo", replay: Replay) -> None:
    """Go on from the replay's tick as a new save, leaving the old one whole."""
    from vwtui.match.history.commentary import seat_labels
    from vwtui.store.writer import SaveWriter

    setup, game = replay.setup.without_friends(), replay.game
    if game.outcome is not None:
        raise UserError("The game is over at this tick: step back first.")
    if setup.person is None:
        seats = [seat for seat in range(len(setup.entrants)) if not game.is_out(seat)]
        labels = seat_labels(game.seats, setup.names)
        picked = await app.push_screen_wait(Choose("Play as", [labels[seat] for seat in seats]))
        if picked is None:
            return
        setup = setup.taken_over(seats[picked])
    elif game.is_out(setup.person):
        raise UserError("You are out of the game at this tick: step back first.")
    moment = replay.moment()
    moment.snapshot.pop("screen", None)
    make_writer = partial(SaveWriter.branching, app.database, setup, parent, moment.tick)
    await _play_from(app, parent, await _with_consent(app, setup), make_writer, moment)


async def _with_consent(app: BaseApp, setup: Setup) -> Setup:
    """A save may come from anyone, so the programs that it names run only on a yes."""
    from vwtui.store.sharing import WITHHELD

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
