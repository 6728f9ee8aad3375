"""A live game on screen. It is one of the game's clients, and keeps only what is drawn."""

from contextlib import suppress
from dataclasses import replace
from typing import Literal, NamedTuple

from textual.content import Content

from vwtui.errors import UserError
from vwtui.files import naming
from vwtui.game import Json
from vwtui.live import news
from vwtui.live.autosave import new_save
from vwtui.live.game import LiveGame
from vwtui.match.ladder import MEDALS, is_daily_map, today
from vwtui.match.seats import Limits
from vwtui.match.setup import Setup
from vwtui.rng import fresh_seed
from vwtui.text import counted, printable, quoted
from vwtui.ui.app import VwtuiApp
from vwtui.ui.keys import bindings
from vwtui.ui.screens.base import flow
from vwtui.ui.screens.dialogs import Dialog, Report, ask_for_name
from vwtui.ui.screens.game import NOT_SAVED, UNRATED, GameScreen, PlayerScreen, leave_game
from vwtui.ui.themes import MUTED
from vwtui.ui.widgets.board import board_for

# A rewind goes back this many ticks or this many seconds, whichever is further.
REWIND_TICKS, REWIND_SECONDS = 10, 3


class Counted(NamedTuple):
    """What a finished game's dialog says about the rating or the daily map."""

    note: str = ""
    offer: tuple[str, str] | None = None
    """A button for the dialog, and the name of the flow that it starts."""


def warn_of_taking_over(app: VwtuiApp, live: LiveGame) -> None:
    """Warns a player who rewinds a game that still counts, for the rating or the daily map."""
    if live.game.outcome or not (live.autosave and live.autosave.is_original):
        return
    if live.setup.rated:
        app.notify("Watching is free. To take over, you must resign.")
    elif is_daily_map(live.setup, today()):
        app.notify("Taking over from here makes the game practice.")


async def ask_to_resign(
    app: VwtuiApp, name: str | None, then: str
) -> Literal["free", "resigned"] | None:
    """Asks about the rated game under way, if `name` is its save or None, before doing `then`.

    Returns `free` if there is none, `resigned`, or None if the player will not do it after all.
    """
    from vwtui.store.rated import rated_under_way
    from vwtui.store.records import result_of_save
    from vwtui.store.writer import resign_save

    if (rated := await app.in_store(rated_under_way, name)) is None:
        return "free"
    save, rival = rated.info, rated.setup.names[-1]
    about = f"{quoted(save.name, 110)}, against {rival}, is at tick {save.tick}."
    body = Content(f"{printable(about)}\nTo {then}, you must resign it and take the loss.")
    choices = {"resume": "Go on with it", "resign": "Resign", "cancel": "Cancel"}
    match await app.push_screen_wait(Report("A rated game is under way", body, "plain", **choices)):
        case "resign":
            await app.in_store(resign_save, save.name)
            records, result = await app.in_store(result_of_save, save.name)
            if result:
                app.notify(f"Resigned: {records.counts_as(result)}.")
            return "resigned"
        case "resume":
            await app.go("resume:resume", save.name)
    return None


async def how_it_counted(app: VwtuiApp, live: LiveGame) -> Counted:
    """Says how a finished game counts. It is empty if the game has no rating or no save."""
    if live.setup.person is None or live.setup.rules.ladder is None:
        return Counted()
    from vwtui.store.records import against_first_try, day_of, result_of_save

    try:
        name = await live.save()
        if compared := await app.in_store(against_first_try, name, live.setup, live.game):
            return Counted(f"Practice. {compared}")
        records, result = await app.in_store(result_of_save, name)
    except UserError:
        return Counted()
    if result is None:
        return Counted()
    if result.uid in records.moves:
        before, after = records.moves[result.uid]
        note = (
            f"Rating {after} ({after - before:+}). Your next match is against {records.even_level}."
        )
        return Counted(note, ("Next match", "screens.challenges:play_quick_match"))
    if result.kind == "daily":
        notes = [f"{result.medal.capitalize()} medal!"] if result.medal else []
        if above := list(zip(MEDALS, result.targets, strict=False))[: result.missed]:
            medal, ticks = above[-1]
            notes.append(f"{medal.capitalize()} needs a win in {counted(ticks, 'tick')}.")
        if best := records.daily.best.get(day_of(result)):
            notes.append(f"Your best: {best.ticks}.")
        return Counted(" ".join(notes), ("Daily map", "screens.challenges:offer_daily_map"))
    return Counted(f"Practice: {result.why}." if result.why else "")


class PlayScreen(PlayerScreen):
    BINDINGS = bindings("play.rewind", "play.save_as") + bindings("play.leave", description="Menu")

    def __init__(self, live: LiveGame) -> None:
        self.live, self._is_going = live, False
        player = live.join(self, live.setup.person)
        super().__init__(board_for(live.game, live.setup, player), live.clock, player)
        with suppress(Exception):  # a zoom or a selection that is damaged is no loss
            self.board.restore(player.remembered)

    def on_screen_resume(self) -> None:
        # Asked each time, since the call is lost if a dialog opens and closes before a refresh.
        self.call_after_refresh(self._set_going)

    def _set_going(self) -> None:
        if not self._is_going:
            self._is_going = True
            self.app.run_worker(self.live.run())

    def remember(self) -> Json:
        return self.board.remember()

    def hear(self, item: news.News) -> None:
        match item:
            case news.Changed() | news.ClockSet():
                self.board.game = self.live.game
                self.show()
            case news.Ended():
                self.board.note_reply("", "plain")  # it lasts by game time, which has stopped
                self.show()
                self.announce_end()
            case news.KnockedOut(seat) if seat == self.board.seat:
                self.announce_end()
            case news.BotFailed(fault):
                self.app.report_fault(fault)
            case news.SaveFailed(error):
                from vwtui.store.rated import RatedUnderWay

                if isinstance(error, RatedUnderWay):
                    self.app.run_flow(self.give_way(error.name))
                    return
                self.app.complain(f"{error}\nPlay goes on.", "Not saved")
                self.show_status()
            case news.Saved(name, displaced):
                self.show_status()
                if displaced:
                    text = "Another program changed this save, so your game goes on as "
                    self.notify(f"{text}{quoted(name)}.", severity="warning", markup=False)

    async def give_way(self, name: str) -> None:
        """Another program has the rated game, so to play on here would be to rehearse it."""
        app = self.app
        if app.live is not self.live:
            return
        app.live = None
        with suppress(UserError):
            self.live.close()
        while self in app.screen_stack:
            app.pop_screen()
        app.complain(f"The rated game {quoted(name, 110)} has gone on in another window.")

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool | None:
        return action not in ("rewind", "save_as") or self.live.autosave is not None

    def caption(self) -> Content:
        autosave = self.live.autosave
        if autosave and autosave.error:
            return NOT_SAVED
        name, setup = printable((autosave and autosave.name) or ""), self.live.setup
        if setup.person is None or setup.rules.ladder is None or (autosave and not name):
            return Content.styled(name, MUTED)
        targets = zip(MEDALS, setup.targets or (), strict=False)
        medals = (f"{medal} ≤{ticks}" for medal, ticks in targets if self.live.game.tick <= ticks)
        stake = "rated" if setup.rated else next(medals, None)
        counts = autosave and autosave.is_original
        words = Content.styled(stake, "bold $text-warning") if stake and counts else UNRATED
        return words + Content.styled(
            f" · {name}" if name and self.has_class("-wide") else "", MUTED
        )

    async def finish(self) -> None:
        live, saved = self.live, self.live.autosave is not None
        note, offer = await how_it_counted(self.app, live)
        choices = {"offer": offer[0]} if offer else {}
        choices |= {"rematch": "Rematch", "fresh": "New seed"}
        choices = self.with_replay(choices) if saved else choices
        choices["menu"] = "Menu"
        if live.game.outcome is None:
            choices["watch"] = "Watch on"
        match await self.ask_what_next(self.end_report(note, **choices)):
            case "offer" if offer:
                await self.app.go(offer[1])
            case "rematch" | "fresh" as again:
                setup = replace(live.setup, rated=False, targets=live.setup.targets or None)
                if again == "fresh":
                    setup = replace(setup, seed=fresh_seed(), targets=None)
                await start_game(self.app, setup, saved=saved, limits=live.match.limits)
            case "replay":
                await self.open_replay(None)
            case "menu":
                await leave_game(self.app)
            case "watch":
                self.timekeeper.pause(False)

    def action_rewind(self) -> None:
        self.run_flow(self.rewind())

    async def rewind(self) -> None:
        self.timekeeper.pause(True)
        game = self.live.game
        ticks = round(REWIND_SECONDS * game.tick / game.elapsed) if game.elapsed else 0
        await self.open_replay(game.tick - max(REWIND_TICKS, ticks))
        warn_of_taking_over(self.app, self.live)

    async def open_replay(self, tick: int | None) -> None:
        from vwtui.ui.screens.replay import watch_replay

        with naming("A replay needs the game to be saved"):
            name = await self.live.save()
        if self.is_active:
            await watch_replay(self.app, name, tick)

    @flow
    async def action_save_as(self) -> None:
        live, app = self.live, self.app
        prompt = "The game saves itself as you play. Go on under this name:"
        present = (live.autosave and live.autosave.name) or ""
        if name := await ask_for_name(app, "Save as", prompt, present, live.save_as):
            self.notify(f"Saved as {quoted(name, 110)}.", markup=False)


async def start_game(
    app: VwtuiApp,
    setup: Setup,
    *,
    saved: bool = True,
    paused: bool = True,
    limits: Limits | None = None,
) -> None:
    make_writer = new_save(app.database_path, setup) if saved else None
    await play(app, LiveGame(setup, make_writer, limits=limits, paused=paused))


async def play(app: VwtuiApp, live: LiveGame) -> None:
    await show_game(app, PlayScreen(live))


async def brief(app: VwtuiApp, setup: Setup) -> None:
    """Call this once a new game is on screen. A mission shows its briefing."""
    if setup.rules.missions:
        await app.go(f"{setup.game}.campaign.words:show_briefing")


async def show_game(app: VwtuiApp, screen: PlayScreen) -> None:
    """Put a game on screen in place of any other, and set it going."""
    if not await app.close_game():
        screen.live.match.close()
        return
    app.live = screen.live
    app.live.start_at(app.settings.speed)
    with app.batch_update():
        while isinstance(app.screen, GameScreen | Dialog):
            app.pop_screen()
        mounted = app.push_screen(screen)
    await mounted
