import pytest

from tests.games.virus.editing.drafts import TABLES, duel
from tests.terminal import Terminal
from tests.ui.driver import (
    LARGE,
    SMALL,
    at_rest,
    choose,
    make_app,
    refused,
    screen_text,
    submit,
    until,
)
from tests.ui.virus.editor.desk import (
    drag,
    editing,
    editor_app,
    fill,
    in_editor,
    layout,
    pick,
    reply,
)
from vwtui.games.virus.editing import cells, folders
from vwtui.games.virus.editing.work import Work, empty_draft, generated_draft, unsaved_work
from vwtui.games.virus.maps.mapfile import read_map
from vwtui.games.virus.rules.swarm import TRAITS
from vwtui.grants import Grants
from vwtui.ui.virus.editor.home import edit
from vwtui.ui.virus.editor.inspector import CellInspector


@pytest.fixture
def path(tmp_path):
    (path := tmp_path / "raid.toml").write_text(TABLES)
    return path


async def test_a_map_is_made_by_keys_from_the_menu_then_saved_and_played(config_folder, db_path):
    async with make_app().run_test(size=SMALL) as pilot:
        await choose(pilot, "editor")
        await pick(pilot, "Empty map")
        screen = await in_editor(pilot)
        await pilot.press("right", "right", "enter", "right", "right", "up", "up", "enter")
        await pilot.press("c", "right", "right", "enter", "plus", "s")
        await submit(pilot, "Its name", "Duo")
        await until(pilot, "Saved to your maps")
        await pilot.press("p")
        await reply(pilot, "Tick 0", "m")
        assert await in_editor(pilot) is screen
    saved = read_map(config_folder / "maps/duo.toml")
    assert (saved.name, saved.rules, saved.teams) == ("Duo", "swarm", ["Red", "Blue"])
    assert [(c.x, c.y, c.viruses) for c in saved.cells[::2]] == [
        (-5, 0, 30),
        (-3, 2, 10),
        (-1, 2, 15),
    ]
    assert unsaved_work() == ([], [])


async def test_the_mouse_places_drags_and_deletes_and_each_is_one_undo():
    async with editing(empty_draft()) as (pilot, screen):
        await drag(pilot, -5 + 0j)
        await drag(pilot, -5 + 0j, -4 + 2j, -3 + 3j)
        (_, red), (_, blue) = moved = layout(screen)
        assert abs(red - (-3 + 3j)) <= 0.5 and blue == -red
        await drag(pilot, red, 2j, red)
        assert layout(screen) == moved
        await drag(pilot, blue, button=3)
        assert layout(screen) == []
        await pilot.press("u", "u")
        assert layout(screen) == [("Red", -5), ("Blue", 5)]
        await pilot.press("y")
        assert layout(screen) == moved


async def test_escape_puts_a_carried_cell_back_and_a_fatal_problem_stops_play():
    async with editing(duel().with_mark(-2, "keep")) as (pilot, screen):
        await pilot.press("enter", "down")
        assert layout(screen)[:2] == [("Red", -3 - 1j), ("Blue", 3 + 1j)]
        await pilot.press("escape")
        assert not screen.work.is_unsaved and screen.is_active
        await pilot.press("p")
        await until(pilot, "It cannot be played yet")
        await pilot.press("e")
        assert (screen.controls.selected, pilot.app.live) == (-2, None)


async def test_the_inspector_sets_fields_and_names_a_bad_value():
    async with editing(duel()) as (pilot, screen):
        await fill(pilot, "size", "2")
        await fill(pilot, "mood", None, "right")
        await fill(pilot, "name", "[b]q")
        await fill(pilot, "mark", None, "left")
        await fill(pilot, "defense", "x")
        await until(pilot, "Defense must be a whole number, not 'x'.")
        await pilot.press("escape", "l", "n", "enter", "g", "down", "enter")
        assert screen.work.draft.cells[-1] == {
            "x": -3, "y": 0, "colour": "Red", "viruses": 30, "size": 2, "mood": "Busy",
            "name": "[b]q", "mark": "keep", "supply": "target 1", "to": [-3, -1],
        }  # fmt: skip


def test_a_new_trait_gets_a_field_and_a_row_in_the_inspector(monkeypatch):
    rows = CellInspector().styles.height.value
    monkeypatch.setitem(TRAITS, "armour", TRAITS["size"]._replace(low=0, high=2.5))
    inspector = CellInspector()
    assert inspector.fields["armour"].meaning.plain.startswith("0 to 2.5.")
    assert inspector.styles.height.value == rows + 1


async def test_a_refused_value_stays_in_its_field_and_out_of_the_map():
    async with editing(duel()) as (pilot, screen):
        await fill(pilot, "size", "3", "enter")
        await fill(pilot, "size", "2", "end", "5", "enter")
        await until(pilot, "Size must be")
        assert pilot.app.focused.value == "25" and screen.work.draft.cells[-1]["size"] == 3
        await pilot.press("escape", "r")
        await until(pilot, "Objective")
        await fill(pilot, "ticks", "6", "end", "x", "tab")
        await pilot.click("#done")
        await until(pilot, "Ticks must be")
        assert pilot.app.focused.value == "6x" and "ticks" not in screen.work.draft.keys
        await pilot.press("end", "backspace", "0")
        await until(pilot, lambda: screen.work.draft.keys.get("ticks") == 60)
        pilot.app.screen.query_one("#done").press()  # a second click this soon would be ignored
        await in_editor(pilot)


async def test_save_as_replaces_a_map_only_under_its_own_name_and_when_told_to():
    async def save_as(name):
        await pilot.press("plus", "a")
        await submit(pilot, "Its name", name)

    def viruses():
        return {m.name: m.cells[0].viruses for m in map(read_map, folders.own_maps())}

    async with editing(duel()) as (pilot, _):
        for name in ("Raid", "Raid+"):
            await save_as(name)
            await until(pilot, f"Saved to your maps, as '{name}'")
        await save_as("Raid")
        await reply(pilot, "Replace it for good?", "escape")
        await until(pilot, "Its name")
        assert viruses() == {"Raid": 35, "Raid+": 40}
        for typed, why in (("x" * 200, "at most 200 bytes"), ("", "cannot be empty")):
            await submit(pilot, "Its name", typed)
            await refused(pilot, why)
            assert pilot.app.screen.query_one("Input").value == typed
        await submit(pilot, "Its name", "Raid")
        await reply(pilot, "Replace it for good?", "left", "enter")
        await until(pilot, "Saved to your maps, as 'Raid'")
        assert viruses() == {"Raid": 45, "Raid+": 40}


async def test_the_form_makes_a_mission(path):
    async with editing(Work(duel(), path=path.with_name("new.toml"))) as (pilot, screen):
        await pilot.press("r")
        await until(pilot, "Objective")
        await fill(pilot, "objective", None, "left", "left")
        assert screen.problems[0].text.startswith("Survive needs ticks")
        await fill(pilot, "ticks", "60", "enter", "2")
        await fill(pilot, "two", "1", "enter", "right", "tab", "right", "tab", "H")
        await pilot.click("#hints")
        await reply(pilot, "Add a hint", "enter")
        await submit(pilot, "What it says", "Go")
        await reply(pilot, "1. Go", "escape")
        await reply(pilot, "Hints (1)", "escape")
        await in_editor(pilot)
        await pilot.press("s")
        await until(pilot, "Saved to")
    made = read_map(path.with_name("new.toml"))
    assert (made.objective.kind, made.ticks, made.par) == ("survive", 60, (2, 1))
    assert made.opponent == {"Blue": "level4:hornet"}
    assert (made.briefing, made.hints[0].text) == ("H", "Go")


async def test_the_bots_time_becomes_the_stars_and_a_change_outdates_it():
    quick = duel(-5, -3 + 1.5j, -3 - 1.5j, -1.2, 2.5j).with_key("rules", "standard")
    async with editing(quick) as (pilot, screen):
        await pilot.press("b")
        await until(pilot, "★★★ by tick", seconds=120)
        screen.bots.stop()
        await pilot.press("b")
        await reply(pilot, "Use for the stars", "right", "enter")
        await in_editor(pilot)
        assert screen.work.draft.keys["par"] == screen.bots.findings.par._asdict()
        await pilot.press("plus")
        await until(pilot, "Bots: before a change")


async def test_it_asks_before_replacing_a_file_that_changed(path):
    async with editing(Work.open(path)) as (pilot, _):
        path.write_text(theirs := f"{TABLES}# theirs\n")
        await pilot.press("plus", "s")
        await reply(pilot, "has changed since", "escape")
        await in_editor(pilot)
        assert path.read_text() == theirs
        await pilot.press("s")
        await reply(pilot, "has changed since", "right", "enter")
        await until(pilot, "Saved to")
    assert path.read_text() == TABLES.replace("1_00", "105")


async def test_work_left_for_later_is_on_the_first_page():
    async with make_app(edit).run_test(size=SMALL) as pilot:
        await pick(pilot, "Built-in mission…")
        await pick(pilot, "Incoming!")
        work = (await in_editor(pilot)).work
        assert work.path is None
        await pilot.press("minus", "escape")
        await reply(pilot, "Unsaved changes", "right", "enter")
        await reply(pilot, "Built-in missions", "escape")
        await pick(pilot, "Incoming!")
        assert (await in_editor(pilot)).work.draft == work.draft
        await pilot.press("escape")
        await reply(pilot, "Unsaved changes", "right", "right", "enter")
        await until(pilot, lambda: unsaved_work() == ([], []))


async def test_a_campaign_is_put_in_order_and_played_from_the_menu():
    Work(duel().with_key("name", "Mine")).save(folders.path_for("Mine"))
    async with make_app().run_test(size=SMALL) as pilot:
        await choose(pilot, "editor")
        await pick(pilot, "Campaign…")
        await submit(pilot, "Its name", "War")
        for mission in ("Triangle", "Mine"):
            await pick(pilot, "Add a mission…")
            await pick(pilot, mission)
        await reply(pilot, "2. Mine", "k")
        await reply(pilot, "1. Mine", "p")
        await reply(pilot, "0 of 2 won", "s")
        await reply(pilot, "under this name", "enter")
        await until(pilot, lambda: "under this name" not in screen_text(pilot.app))
        await pilot.press("escape")
        await reply(pilot, "Campaign: War", "j")
        await reply(pilot, "2. Mine", "escape")
        await reply(pilot, "Your campaigns", "escape")
        await choose(pilot, "campaign")
        await reply(pilot, "The missions have changed", "enter")
        await reply(pilot, "1. Triangle", "enter")
        await reply(pilot, "Start", "enter")
        await until(pilot, "Tick 0")


async def test_a_visitor_saves_among_their_own_maps_and_nowhere_else(tmp_path, config_folder):
    async with editing(duel(), grants=Grants(own_folder=config_folder)) as (pilot, _):
        await pilot.press("s")
        await until(pilot, "Its name")
        assert "path" not in screen_text(pilot.app)
        await submit(pilot, "Its name", str(tmp_path / "out.toml"))
        await submit(pilot, "a visitor may not name files", "ok")
        await until(pilot, "Saved to your maps")
    assert [*tmp_path.glob("*.toml")] == [] and len(folders.own_maps()) == 1


@pytest.mark.slow
def test_closing_the_terminal_loses_nothing(path):
    with Terminal("edit", path) as terminal:
        terminal.until("Cell 0")
        terminal.type("+")
        terminal.until("105")
        terminal.hang_up()
        terminal.exit_code()
    assert path.read_text() == TABLES
    with Terminal("edit", path) as terminal:
        terminal.until("Unsaved work on 'Raid'")
        terminal.rest()
        terminal.type("\r")
        terminal.until("105")
        terminal.type("s")
        terminal.until("Saved to")
    assert path.read_text() == TABLES.replace("1_00", "105")


@pytest.mark.parametrize("size", [SMALL, LARGE], ids=["small", "large"])
def test_how_the_editor_looks(snap_compare, size):
    draft = cells.add(generated_draft("ring", 12, 2, seed=1), 9 + 9j)[0].with_mark(-2, "capture")
    assert snap_compare(editor_app(draft), terminal_size=size, run_before=in_editor)


def test_how_the_form_looks(snap_compare, path):
    async def open_form(pilot):
        await in_editor(pilot)
        await pilot.press("r")
        await until(pilot, "Objective")

    assert snap_compare(editor_app(Work.open(path)), terminal_size=SMALL, run_before=open_form)


def test_how_the_first_page_looks(snap_compare):
    async def highlight(pilot):
        await reply(pilot, "Your maps", "end")
        await until(pilot, "swarm map")

    Work(generated_draft("ring", 20, 2, seed=1)).save(folders.path_for("My ring"))
    app = make_app(edit)
    assert snap_compare(app, terminal_size=SMALL, run_before=highlight)


async def test_a_path_that_is_too_long_to_open_is_refused():
    async with make_app(edit).run_test(size=SMALL) as pilot:
        await until(pilot, lambda: "Empty map" in screen_text(pilot.app))
        await at_rest(pilot)
        pilot.app.screen.action_open()
        await submit(pilot, "The path of a map", "x" * 300)
        await until(pilot, lambda: str(pilot.app.screen.query_one(".reason").content))
