"""What a game's screen says of how the game counts."""

from typing import NamedTuple

from vwtui.errors import UserError
from vwtui.live.game import LiveGame
from vwtui.text import counted
from vwtui.ui.app import VwtuiApp


class Counted(NamedTuple):
    note: str = ""
    offer: tuple[str, str] | None = None
    """A button for the dialog, and the name of the flow that it starts."""


def warn_of_practice(app: VwtuiApp, live: LiveGame) -> None:
    """At a rewind, in a game that may still count."""
    ladder = live.setup.rules.ladder
    if (
        live.setup.people
        and ladder
        and not (live.game.outcome or ladder.objection(live.setup.settings))
    ):
        app.notify("Taking over from here makes the game practice.")


async def how_it_counted(app: VwtuiApp, live: LiveGame) -> Counted:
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
        return Counted(note, ("Next match", "records.challenges:play_quick_match"))
    if result.kind == "daily":
        day = day_of(result)
        best = records.daily.best.get(day)
        note = f"Your best on this daily map is {counted(best, 'tick')}." if best else ""
        return Counted(note, ("Daily map", "records.challenges:offer_daily_map"))
    return Counted(f"Practice: {result.why}." if result.why else "")
