"""What the editor's screen tests share."""

from contextlib import asynccontextmanager

from textual import events

from tests.ui.driver import SMALL, make_app, until
from tests.ui.monkey import mouse
from vwtui.games.virus.editing.draft import place_of, team_of
from vwtui.games.virus.editing.work import Work
from vwtui.ui.virus.editor.screen import EditorScreen, edit_map


def editor_app(start, **options):
    """On a draft, or on work that is open."""
    work = start if isinstance(start, Work) else Work(start)
    return make_app(lambda app: edit_map(app, work), **options)


async def in_editor(pilot):
    await until(
        pilot, lambda: isinstance(pilot.app.screen, EditorScreen) and pilot.app.screen.is_idle
    )
    await until(pilot, "Undo")
    return pilot.app.screen


@asynccontextmanager
async def editing(start, **options):
    async with editor_app(start, **options).run_test(size=SMALL, notifications=True) as pilot:
        yield pilot, await in_editor(pilot)


def layout(screen):
    return [(team_of(cell), place_of(cell)) for cell in screen.work.draft.cells.values()]


async def drag(pilot, *points, button=1):
    """Between points of the map. With one point, it is a click."""
    sheet = pilot.app.screen.sheet
    spots = [sheet.region.offset + sheet.camera.to_character(p.real, p.imag) for p in points]
    mouse(pilot.app, events.MouseDown, spots[0], button)
    for spot in spots[1:]:
        mouse(pilot.app, events.MouseMove, spot, button)
        await pilot.pause()
    mouse(pilot.app, events.MouseUp, spots[-1], button)
    await pilot.pause()
    await pilot.pause()


async def fill(pilot, key, text, *keys):
    """Put a whole text into a field, and then press keys there. A chooser takes keys only."""
    entry = pilot.app.screen.query_one(f"#field-{key}").entry
    pilot.app.screen.set_focus(entry)
    await pilot.pause()
    if text is not None:
        entry.value = text
        await pilot.pause()
    for pressed in keys:
        await pilot.press(pressed)
        await pilot.pause()  # Enter moves the focus only when its message has reached the form


async def reply(pilot, question, *keys):
    await until(pilot, question)
    await pilot.press(*keys)


async def pick(pilot, label):
    """An entry of the list on screen."""
    await until(
        pilot,
        lambda: (
            any(getattr(e, "label", "") == label for e in getattr(pilot.app.screen, "entries", ()))
            and pilot.app.screen.is_idle
        ),
    )
    shelf = pilot.app.screen
    shelf.list.highlighted = [getattr(e, "label", "") for e in shelf.entries].index(label)
    await pilot.press("enter")
