"""The screens for friends, against a real host or real guests on loopback."""

from dataclasses import replace

import pytest
from textual.events import Paste

from tests.net.friends.relay import relay_to
from tests.net.friends.table import Table, hosted, own_cell, plan_for
from tests.net.friends.table import until as eventually
from tests.ui.driver import LARGE, SMALL, choose, drawing_done, make_app, screen_text, until
from vwtui.errors import UserError
from vwtui.games.virus.rules.orders import Resign
from vwtui.net.friends.host import Host
from vwtui.net.friends.messages import Ready
from vwtui.net.invitation import Invitation
from vwtui.net.web import fence
from vwtui.store.database import Database
from vwtui.store.hosting import key_for, last_invitation, remember_invitation
from vwtui.store.saves import list_saves
from vwtui.store.transfer import export_save, import_file
from vwtui.ui.friends.flows import host_game, join_game
from vwtui.ui.friends.lobby import invitation_in_words
from vwtui.ui.resume import resume
from vwtui.ui.screens.guard import GuardedScreen

both_sizes = pytest.mark.parametrize("size", [SMALL, LARGE], ids=["small", "large"])


def joining(invitation, name="Ann", **more):
    return make_app(lambda app: join_game(app, invitation, name, **more))


def hosting(plan):
    return make_app(lambda app: host_game(app, Host(plan, app.database), "Ann"))


async def table_at(pilot, folder):
    await until(pilot, "vwtui join")
    return Table(None, pilot.app.screen.party.invitation, folder)


async def begin(pilot, *guests):
    await until(pilot, "Ready")
    await pilot.press("space")
    for guest in guests:
        guest.ask(Ready(ready=True))
    await until(pilot, lambda: "Tick" in screen_text(pilot.app) and not guests[0].state.countdown)


def offered(pilot):
    return {each.binding.action for each in pilot.app.screen.active_bindings.values()}


@pytest.mark.parametrize("answer", ["yes", "no"])
async def test_where_visitors_cannot_be_fenced_browsers_need_a_yes(answer, tmp_path, monkeypatch):
    monkeypatch.setattr(fence, "UNFENCED", True)
    monkeypatch.setattr(GuardedScreen, "REST_SECONDS", 0)
    plan = plan_for()
    app = hosting(replace(plan, hosting=replace(plan.hosting, serves_pages=True)))
    async with app.run_test(size=SMALL) as pilot:
        await until(pilot, "cannot fence visitors")
        await pilot.click(f"#{answer}")
        table = await table_at(pilot, tmp_path)
        assert table.invitation.is_link == (answer == "yes")
        with pytest.raises(UserError):
            await table.join("Eve", through=replace(table.invitation, secret="wrong"))
        await until(pilot, lambda: any("was refused" in n.message for n in app._notifications))


async def test_the_menu_hosts_a_game_and_continue_hosts_it_again(tmp_path):
    app = make_app()
    async with app.run_test(size=SMALL) as pilot:
        await choose(pilot, "friends")
        await until(pilot, "Your name")
        await pilot.click("#host")
        await until(pilot, "this machine")
        await pilot.press("enter")
        table = await table_at(pilot, tmp_path)
        assert table.invitation.host == "127.0.0.1"
        bob = await table.join("Bob")
        await begin(pilot, bob)
        await pilot.press("m")
        await eventually(lambda: bob.goodbye and not bob.is_connected)
        await until(pilot, lambda: "Virus Wars, tick" in screen_text(app) and app.screen.is_idle)
        await choose(pilot, "continue")
        await until(pilot, lambda: bob.is_connected and "B:Bob " in screen_text(app))
        await table.leave_all()
        app.live.close()


async def test_the_menu_joins_and_names_what_is_wrong_with_an_invitation(tmp_path):
    async with hosted(tmp_path) as table, make_app().run_test(size=SMALL) as pilot:
        await choose(pilot, "friends")
        await until(pilot, "Your name")
        await pilot.press(*"oops", "enter")
        await until(pilot, "'oops' is not an invitation")
        pilot.app.screen.query_one("#invitation").value = f"vwtui join {table.invitation}"
        await pilot.press("enter")
        await until(pilot, "not ready")
        await pilot.press("n")
        await until(pilot, "The others see")
        await pilot.press(*"[red]Z", "enter")
        await until(pilot, "[red]Z (you)")
        await pilot.press("escape")
        await until(pilot, lambda: not table.host.visitors and pilot.app.screen.is_idle)
        await choose(pilot, "friends")
        await until(pilot, str(table.invitation))


@pytest.mark.parametrize("focus", [[], ["home"], ["shift+tab"], ["tab", "tab", "tab"]])
async def test_a_paste_is_searched_wherever_it_lands_and_enter_joins(tmp_path, database, focus):
    key_for(database, "old")
    remember_invitation(database, f"127.0.0.1:1/{'a' * 26}")
    async with hosted(tmp_path) as table, make_app().run_test(size=SMALL) as pilot:
        await choose(pilot, "friends")
        await until(pilot, "a" * 26)
        await pilot.press(*focus)
        pilot.app.post_message(Paste(f"\r\rAnn: come!\r<{table.invitation}>.\rbye\r"))
        await until(pilot, str(table.invitation))
        await pilot.press("enter")
        await until(pilot, "not ready")


async def test_the_form_keeps_what_was_typed_and_remembers_no_failed_invitation(
    database, deaf_address
):
    async with make_app().run_test(size=SMALL) as pilot:
        await choose(pilot, "friends")
        await until(pilot, "Your name")
        await pilot.press("enter")
        await until(pilot, "Paste the line")
        await pilot.press("shift+tab")
        pilot.app.post_message(Paste("\nZoë\nB\n"))
        await until(pilot, "Zoë B")
        pilot.app.post_message(Paste(f"{deaf_address}/abc"))
        await until(pilot, "/abc")
        await pilot.press("enter")
        await until(pilot, "cannot reach")
        await pilot.click("#host")
        await until(pilot, "Opponent")
        await pilot.press("escape")
        await until(pilot, lambda: all(t in screen_text(pilot.app) for t in ("Zoë B", "/abc")))
    assert last_invitation(database) == ""


async def test_a_guests_keys_order_their_own_cells_and_help_stops_no_clock(tmp_path):
    async with hosted(tmp_path, plan_for(speed=8)) as table:
        bob = await table.join("Bob")
        async with joining(table.invitation).run_test(size=SMALL) as pilot:
            await begin(pilot, bob)
            await pilot.press("tab", "1")
            await eventually(lambda: any(cell.mood == "Busy" for cell in bob.game.cells))
            assert own_cell(bob).mood == "Happy"
            await pilot.press("space", "question_mark")
            await until(pilot, "Keys in every game")
            tick = bob.game.tick
            await eventually(lambda: bob.game.tick > tick + 1)


async def test_a_game_that_begins_while_help_is_open_comes_to_the_front(tmp_path):
    async with hosted(tmp_path) as table, joining(table.invitation).run_test(size=SMALL) as pilot:
        await until(pilot, "Ready")
        await pilot.press("space", "question_mark")
        await until(pilot, "Keys in every game")
        await table.begin(await table.join("Bob"))
        await until(pilot, "Tick 0")


async def test_a_guest_is_told_of_a_lost_connection(tmp_path):
    async with hosted(tmp_path) as table, relay_to(table.invitation) as line:
        bob = await table.join("Bob")
        async with joining(line.invitation).run_test(size=SMALL) as pilot:
            await begin(pilot, bob)
            line.cut(stay_down=True)
            await until(pilot, "The connection is lost")
            assert not {"toggle_pause", "step", "speed(1)", "resign"} & offered(pilot)
            await pilot.press("tab", "1")
            await until(pilot, "no connection to the host")
            line.answer_while_down = b"HTTP/1.1 502 Bad Gateway\r\nContent-Length: 0\r\n\r\n"
            await until(pilot, "The connection is lost: its proxy answers 502. Trying again")
            line.is_down = False
            await until(pilot, lambda: "is lost" not in screen_text(pilot.app))
            await until(pilot, lambda: "toggle_pause" in offered(pilot))


async def test_a_name_is_not_dropped_when_it_is_too_long_or_there_is_no_connection(tmp_path):
    async with (
        hosted(tmp_path) as table,
        relay_to(table.invitation) as line,
        joining(line.invitation).run_test(size=SMALL) as pilot,
    ):
        await until(pilot, "not ready")
        await pilot.press("i")
        await until(pilot, lambda: pilot.app.clipboard == f"vwtui join {line.invitation}")
        assert [note.title for note in pilot.app._notifications] == ["Asked the terminal to copy"]
        await pilot.press("n")
        await until(pilot, "The others see")
        pilot.app.post_message(Paste("z" * 21))
        await pilot.press("enter")
        await until(pilot, "1 to 20 characters")
        line.cut(stay_down=True)
        guest = pilot.app.screen_stack[-2].guest
        await until(pilot, lambda: not guest.is_connected)
        await pilot.press("backspace", "enter")
        await until(pilot, lambda: "characters" not in screen_text(pilot.app))
        line.is_down = False
        await until(pilot, lambda: guest.is_connected)
        await pilot.press("enter")
        await until(pilot, lambda: guest.state.seats[0].name == "z" * 20)


async def test_the_hosts_replay_cannot_end_the_party_and_later_it_can_be_taken_over(tmp_path):
    async with hosting(plan_for()).run_test(size=SMALL) as pilot:
        table = await table_at(pilot, tmp_path)
        bob = await table.join("Bob")
        await begin(pilot, bob)
        bob.step()
        await eventually(lambda: bob.game.tick)
        bob.order([Resign()])
        await until(pilot, "Victory")
        await pilot.click("#replay")
        await until(pilot, "To try again, leave your friends")
        await pilot.press("home", "b", "escape")
        await until(pilot, "B:Bob")
        assert bob.is_connected and not {"step", "speed(1)"} & offered(pilot)
        await pilot.press("m")
        await eventually(lambda: bob.is_dismissed)
        await choose(pilot, "saves")
        await until(pilot, "party")
        await pilot.press("w")
        await until(pilot, "b Try again")
        await table.leave_all()


async def test_a_replay_that_could_not_be_kept_is_named_and_not_offered(tmp_path, db_path):
    db_path.mkdir()
    async with hosted(tmp_path) as table, joining(table.invitation).run_test(size=SMALL) as pilot:
        await begin(pilot, bob := await table.join("Bob"))
        bob.order([Resign()])
        await until(pilot, "Victory")
        await until(pilot, lambda: any("not among" in n.title for n in pilot.app._notifications))
        await pilot.press("escape")
        await until(pilot, lambda: pilot.app.screen.is_idle)
        await pilot.press("space")
        await until(pilot, "Victory")
        assert not pilot.app.screen.query("#replay")


async def test_the_end_offers_the_review_and_a_rematch(tmp_path):
    async with hosted(tmp_path) as table:
        bob = await table.join("Bob")
        async with joining(table.invitation).run_test(size=SMALL) as pilot:
            await begin(pilot, bob)
            bob.order([Resign()])
            await until(pilot, "Victory")
            assert pilot.app.focused.label == "Review"
            await pilot.click("#replay")
            await until(pilot, "To try again, leave your friends")
            await until(pilot, "The graph is Blue's chance")
            assert "take_over" not in offered(pilot) and "plays on" not in screen_text(pilot.app)
            await pilot.press("escape")
            bob.ask(Ready(ready=True))
            await until(pilot, "A rematch is open")
            await pilot.press("space")
            await until(pilot, "Victory")
            await pilot.click("#rematch")
            await until(
                pilot, lambda: "Tick 0" in (s := screen_text(pilot.app)) and "OVER" not in s
            )


async def test_whoever_finds_no_seat_may_watch(tmp_path):
    async with hosted(tmp_path) as table:
        await table.pair()
        async with joining(table.invitation, "Cat").run_test(size=SMALL) as pilot:
            await until(pilot, "No seat")
            await pilot.press("y")
            await until(pilot, "1 watching")
            assert not {"toggle_pause", "resign"} & offered(pilot)


async def test_an_exported_hosted_game_goes_on_against_a_bot(tmp_path, database):
    async with hosted(tmp_path) as table:
        await table.pair()
    export_save(Database(tmp_path / "host.db"), "party", tmp_path / "party.json")
    import_file(database, tmp_path / "party.json")
    app = make_app(lambda app: resume(app, list_saves(database)[0].name))
    async with app.run_test(size=SMALL) as pilot:
        await until(pilot, "Tick 0")
        assert [entrant.bot for entrant in app.live.setup.entrants] == ["normal", "normal"]
        app.live.close()


@both_sizes
def test_picture_of_the_forms(snap_compare, size, monkeypatch):
    monkeypatch.setattr("getpass.getuser", lambda: "ann")

    async def prepare(pilot):
        await choose(pilot, "friends")
        await until(pilot, "Your name")
        pilot.app.screen.query_one("#invitation").cursor_blink = False
        if size == SMALL:
            await pilot.click("#host")
            await until(pilot, "Opponent")
            pilot.app.screen.query_one("#field-seed Input").value = "3"
        await drawing_done(pilot)

    assert snap_compare(make_app(), terminal_size=size, run_before=prepare)


@both_sizes
@pytest.mark.parametrize("moment", ["lobby", "waiting"])
def test_picture(snap_compare, size, moment, tmp_path):
    async def prepare(pilot):
        table = await table_at(pilot, tmp_path)
        bob = await table.join("Bob")
        if moment == "lobby":
            bob.ask(Ready(ready=True))
            await until(pilot, "✓ ready")
            line = pilot.app.screen.query_one("#invitation")
            line.update(invitation_in_words(Invitation("192.168.1.20", 7457, "a" * 26)))
        else:
            await begin(pilot, bob, await table.join("Cat"))
            await table.leave(bob)
            await until(pilot, "Waiting for Bob")
        await drawing_done(pilot)

    app = hosting(plan_for(3, teams=4, speed=8))
    assert snap_compare(app, terminal_size=size, run_before=prepare)
