"""The ways into and out of a game. Run them with `app.follow`."""

from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import TYPE_CHECKING

from vwtui.errors import UserError
from vwtui.match.history import Moment
from vwtui.match.seats import Limits
from vwtui.match.setup import Setup
from vwtui.text import printable
from vwtui.ui.app import VwtuiApp
from vwtui.ui.screens.dialogs import Choose, Confirm, Dialog
from vwtui.ui.screens.stage import Stage
from vwtui.ui.session import Session

if TYPE_CHECKING:
    from vwtui.match.replay import Replay
    from vwtui.store.saves import OpenedSave, SaveInfo
    from vwtui.store.writer import SaveWriter
    from vwtui.ui.screens.play import PlayScreen


async def show_game(app: VwtuiApp, screen: "PlayScreen") -> None:
    """Put a game on screen in place of any other."""
    if not await app.may_leave_game():
        screen.session.match.close()
        return
    _close_game(app)
    app.session = screen.session
    with app.batch_update():
        while isinstance(app.screen, Stage | Dialog):
            app.pop_screen()
        await app.push_screen(screen)


async def play(app: VwtuiApp, session: Session, *, paused: bool = True) -> None:
    from vwtui.ui.screens.play import PlayScreen

    await show_game(app, PlayScreen(session, paused=paused))


async def leave_game(app: VwtuiApp) -> None:
    if await app.may_leave_game():
        _close_game(app)
        if isinstance(app.screen, Stage):
            app.go_back()


def _close_game(app: VwtuiApp) -> None:
    session, app.session = app.session, None
    if session:
        with suppress(UserError):  # the player has just agreed to lose it
            session.close()


async def resume(app: VwtuiApp, name: str | None) -> None:
    from vwtui.store.saves import open_save

    await resume_opened(app, await app.in_store(open_save, name))


async def resume_opened(app: VwtuiApp, opened: "OpenedSave", limits: Limits | None = None) -> None:
    from vwtui.store.writer import SaveWriter

    setup = await _with_consent(app, opened.setup)
    make_writer = partial(SaveWriter.resuming, app.database, opened)
    await _go_on(app, opened.info, setup, make_writer, opened.moment, limits)
    if opened.warning:
        app.complain(opened.warning)


async def _go_on(
    app: VwtuiApp,
    save: "SaveInfo",
    setup: Setup,
    make_writer: Callable[[], "SaveWriter"],
    moment: Moment,
    limits: Limits | None = None,
) -> None:
    """From a moment of a save: in its campaign, if it is a try at a mission."""
    if save.attempt:
        from vwtui.ui.campaign.flows import go_on

        if await go_on(app, save, setup, make_writer, moment):
            return
    await play(app, Session.begin(setup, make_writer, moment, limits))


async def watch_replay(app: VwtuiApp, name: str, tick: int | None = None) -> None:
    """From the start and running, or paused at `tick`."""
    from vwtui.match.replay import Replay
    from vwtui.store.saves import read_recording
    from vwtui.ui.screens.replay import ReplayScreen

    info, recording = await app.in_store(read_recording, name)
    replay = Replay(recording)
    if tick is not None:
        replay.seek(tick)
    await app.push_screen(ReplayScreen(info, replay, paused=tick is not None))


async def take_over(app: VwtuiApp, parent: "SaveInfo", replay: "Replay") -> None:
    """Go on from the replay's tick as a new save, leaving the old one whole."""
    from vwtui.store.writer import SaveWriter

    setup, game = replay.setup, replay.game
    if game.outcome is not None:
        raise UserError("The game is over at this tick: step back first.")
    if setup.person is None:
        seats = [seat for seat in range(len(setup.entrants)) if not game.is_out(seat)]
        labels = [": ".join(dict.fromkeys((game.seats[n], setup.names[n]))) for n in seats]
        picked = await app.push_screen_wait(Choose("Play as", labels))
        if picked is None:
            return
        setup = setup.taken_over(seats[picked])
    elif game.is_out(setup.person):
        raise UserError("You are out of the game at this tick: step back first.")
    moment = replay.moment()
    moment.snapshot.pop("screen", None)
    make_writer = partial(SaveWriter.branching, app.database, setup, parent, moment.tick)
    await _go_on(app, parent, await _with_consent(app, setup), make_writer, moment)


async def _with_consent(app: VwtuiApp, setup: Setup) -> Setup:
    """A save may come from anyone, so the programs that it names run only on a yes."""
    running = app.session.match.setup.outside_bots if app.session else []
    if not set(setup.outside_bots) - set(running):
        return setup
    programs = "\n".join(f"  {printable(bot)}" for bot in setup.outside_bots)
    question = (
        f"This game was played with:\n\n{programs}\n\nA bot is a program with all your rights. "
        f"Run it? If not, the built-in {setup.rules.stand_in} plays instead."
    )
    agreed = await app.push_screen_wait(Confirm("Run an outside bot?", question, "Run it", "No"))
    return setup if agreed else setup.without_outside_bots()
