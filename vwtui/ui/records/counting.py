"""What a game's screen says of how the game counts."""

from typing import NamedTuple

from vwtui.errors import UserError
from vwtui.live.game import LiveGame
from vwtui.text import counted
from vwtui.ui import places
from vwtui.ui.base_app import BaseApp


class Counted(NamedTuple):
    note: str = ""
    offer: tuple[str, places.Place] | None = None
    """A button for the dialog, and where it leads."""


def warn_of_practice(app: BaseApp, live: LiveGame) -> None:
    """At a rewind, in a game that may still count."""
    ladder = live.setup.rules.ladder
    if (
        live.setup.people
        and ladder
        and not (live.game.outcome or ladder.objection(live.setup.settings))
    ):
        app.notify("Taking over from here makes the game practice.")


async def how_it_counted(app: BaseApp, live: LiveGame) -> Counted:
    """Nothing is said of a game that could never be rated, or that cannot be saved."""
    if live.setup.person is None or live.setup.rules.ladder is None:
        return Counted()
    from vwtui.store.records import day_of, result_of_save

    try:
        records, result = await app.in_store(result_of_save, await live.save())
    except UserError:
        return Counted()
    if result is None:
        return Counted()
    if result.uid in records.moves:
        before, after = records.moves[result.uid]
        note = f"Rating {after} ({after - before:+}). Your next match is {records.even_level}."
        return Counted(note, ("Next match", places.QuickMatch()))
    if result.kind == "daily":
        day = day_of(result)
        best = records.daily.best.get(day)
        note = f"Your best on this daily map is {counted(best, 'tick')}." if best else ""
        return Counted(note, ("Daily map", places.DailyMap()))
    return Counted(f"Practice: {result.why}." if result.why else "")
