"""A host and its guests on loopback, with no screen."""

import asyncio
import base64
import json
import sys
from dataclasses import replace

import pytest

from tests.net.friends.relay import relay_to
from tests.net.friends.table import hosted, next_of, own_cell, plan_for, statuses, until
from vwtui.errors import UserError
from vwtui.games.virus.api import Move, SetMood
from vwtui.games.virus.rules.orders import Resign
from vwtui.match.records import unpack
from vwtui.match.setup import Setup
from vwtui.net.friends import messages, seating
from vwtui.net.friends.client import sit_at_host
from vwtui.net.friends.seating import GameIsFull
from vwtui.store.hosting import hosting_of
from vwtui.store.results import list_results
from vwtui.store.saves import check_save, list_saves, open_save
from vwtui.store.transfer import MAX_EXPORT_BYTES, export_save


@pytest.fixture
def host(tmp_path):
    return lambda *people, **options: hosted(tmp_path, plan_for(*people, **options))


def walk(guest):
    return [Move(own_cell(guest).id, 1.5, 2.5)]


def test_a_hosted_game_is_swarm_unless_told_and_has_a_side_for_each_person(tmp_path):
    def settings(people=2, **options):
        return Setup.for_friends("virus", 1, options, people).settings

    cells = "[[cells]]\nx=0\ny=0\ncolour='Red'\n[[cells]]\nx=2\ny=0\ncolour='Blue'\n"
    (classic := tmp_path / "classic.toml").write_text(f"rules='classic'\n{cells}")
    assert (settings()["rules"], settings(3)["teams"]) == ("swarm", 3)
    assert settings(rules="standard")["rules"] == "standard"
    assert settings(map=classic)["rules"] == "classic"
    with pytest.raises(UserError, match="2 sides has no room for 3 people"):
        settings(3, map=classic)


async def test_everyone_has_the_same_picture_of_the_lobby_as_people_come_and_go(host):
    async with host(3, teams=4) as table, relay_to(table.invitation) as line:
        ann, bob = await table.join("Ann"), await table.join("Bob", through=line.invitation)
        eye = await table.join("Eye", watch=True)

        async def all_see(*seats, among=(ann, bob, eye)):
            await until(lambda: all(statuses(g) == [*seats, ("easy", "bot")] for g in among))

        bob.ask(messages.Ready(ready=True))
        await all_see(("Ann", "here"), ("Bob", "ready"), ("", "open"))
        line.cut(stay_down=True)
        await all_see(("Ann", "here"), ("Bob", "away"), ("", "open"), among=(ann, eye))
        cat = await table.join("Cat")
        line.is_down = False
        await all_see(("Ann", "here"), ("Bob", "here"), ("Cat", "here"))
        await table.leave(cat)
        await all_see(("Ann", "here"), ("Bob", "here"), ("", "open"))
        assert ann.state.onlookers == 1


async def test_names_are_told_apart_and_are_only_text(host):
    async with host(3, teams=4) as table:
        first, _ = await table.join("one", "easy"), await table.join("two", "easy")
        async with table.raw(name="\x1b[2J\n[b]"):
            await until(lambda: first.state.seats[2].name)
            assert [name for name, _ in statuses(first)] == [
                *("easy-2", "easy-3", r"\x1b[2J\n[b]", "easy")
            ]
            first.ask(messages.Rename(name="Zoë"))
            await until(lambda: first.state.seats[0].name == "Zoë")


@pytest.mark.parametrize("rules", ["swarm", "standard", "classic"])
async def test_a_guest_sees_the_hosts_game_but_not_what_foretells_it(host, rules):
    async with host(rules=rules, seed=77) as table:
        ann, bob = await table.pair()
        ann.order(walk(ann))
        bob.step()
        live = table.host.live
        await until(lambda: ann.game.tick == bob.game.tick == 1 and own_cell(ann).dx == 1.5)
        assert ann.game.cells == live.game.cells
        assert (bob.setup.seed, bob.state.game["rng"], live.setup.seed) == (0, 0, 77)


async def test_a_guest_orders_only_their_own_cells_and_an_onlooker_none(host):
    async with host() as table:
        ann, bob = await table.pair()
        eye, before = await table.join("Eye", watch=True), table.host.live.game.cells
        bob.order(walk(ann))
        eye.order(walk(ann))
        await until(lambda: bob.refusals and eye.refusals)
        for request in (messages.SetPace(change="go"), messages.HandOver()):
            eye.refusals.clear()
            eye.ask(request)
            await until(lambda: eye.refusals)
        assert "not yours" in bob.refusals[0]
        assert table.host.live.game.cells == before
        assert table.host.live.clock.paused


async def test_anyone_can_pause_and_all_see_who_did(host):
    async with host(paused=False) as table:
        ann, bob = await table.pair()
        ann.hold(True)  # she reads the help
        await until(lambda: bob.game.tick > 3)
        bob.pause(True)
        await until(lambda: ann.state.paused_by == "Bob" and not ann.clock.is_running)
        stopped = ann.game.tick
        ann.pause(False)
        await until(lambda: bob.game.tick > stopped + 1 and not bob.state.paused_by)


async def test_the_game_waits_for_a_guest_who_reconnects_by_itself(host):
    async with host(paused=False, speed=16) as table, relay_to(table.invitation) as line:
        ann, bob = await table.join("Ann"), await table.join("Bob", through=line.invitation)
        await table.begin(ann, bob)
        line.cut(stay_down=True)
        await until(lambda: ann.state.waiting_for == ["Bob"] and not bob.is_connected)
        assert ann.clock.paused and not table.host.live.clock.is_running
        ann.order(walk(ann))
        assert await until(lambda: ann.refusals) == ["the game is waiting for Bob"]
        with pytest.raises(GameIsFull):
            await table.join("Mallory", "Bob")
        stopped, line.is_down = ann.game.tick, False
        await until(lambda: bob.game.tick > stopped + 1)
        assert bob.seat == 1


async def test_a_silent_guest_delays_no_tick_and_is_found_out(host, monkeypatch):
    async with host(paused=False) as table, relay_to(table.invitation) as line:
        ann = await table.join("Ann")
        monkeypatch.setattr("vwtui.net.listening.HEARTBEAT_SECONDS", 1.5)
        bob = await table.join("Bob", through=line.invitation)
        await table.begin(ann, bob)
        line.flowing.clear()
        stalled = bob.game.tick
        await until(lambda: ann.state.waiting_for == ["Bob"])
        assert ann.game.tick > stalled + 3
        line.flowing.set()


async def test_only_the_host_hands_a_seat_to_a_bot_and_its_owner_gets_it_back(host):
    async with host(3, paused=False) as table, sit_at_host(table.host, "Hal") as hal:
        ann, bob = await table.join("Ann"), await table.join("Bob")
        await table.begin(hal, ann, bob)
        await table.leave(bob)
        await until(lambda: ann.state.waiting_for)
        ann.ask(messages.HandOver())
        assert "only the host" in (await until(lambda: ann.refusals))[0]
        hal.ask(messages.HandOver())
        await until(lambda: ann.game.holdings[2].cells > 1)  # nobody else gives any order
        hal.pause(True)
        assert statuses(ann)[2] == ("Bob", "handed over")
        bob = await table.join("Bob", None)
        hal.step()
        await until(lambda: not table.host.live.absent and statuses(ann)[2] == ("Bob", "here"))
        assert bob.seat == 2


async def test_a_game_can_begin_without_a_friend_who_never_came(host):
    async with host(3) as table:
        ann, bob = await table.join("Ann"), await table.join("Bob")
        ann.ask(messages.HandOver())
        await table.begin(ann, bob)
        assert [e.bot for e in table.host.live.setup.entrants] == [None, None, "normal"]


async def test_two_terminals_with_one_database_are_two_people(host):
    async with host() as table:
        first, second = await table.join("Ann", None), await table.join("Ann", None)
        await table.begin(first, second)
        await table.leave(second)
        await until(lambda: first.state.waiting_for)
        with pytest.raises(GameIsFull):
            await table.join("Ann", "Somebody else")
        assert (await table.join("Ann", None)).seat == 1
        assert first.is_connected


async def test_a_new_window_takes_over_from_one_that_hangs(host):
    async with host() as table:
        _, bob = await table.pair()
        assert (await table.join("Bob")).seat == 1
        await until(lambda: bob.is_dismissed)
        assert "another window" in bob.goodbye.why


async def test_each_player_keeps_the_replay_and_the_result_from_their_own_side(host):
    async with host() as table:
        ann, bob = await table.pair()
        ann.order([SetMood(own_cell(ann).id, "Busy")])
        ann.step()
        await until(lambda: bob.game.tick)
        bob.order([Resign()])
        await until(lambda: ann.kept and bob.kept and table.host.result)
        assert table.host.result["winner"] == "Ann"
        for person, words, verdict in (("Ann", "Won", "win"), ("Bob", "Lost", "loss")):
            database = table.database_of(person)
            assert [(s.name, s.result) for s in list_saves(database)] == [("party", words)]
            assert [(r.kind, r.result) for r in list_results(database)] == [("friend", verdict)]
            check_save(database, "party")


async def test_a_guest_who_was_knocked_out_or_cut_off_still_gets_one_replay(host):
    async with host(3) as table:
        ann, bob, cat = [await table.join(name) for name in ("Ann", "Bob", "Cat")]
        await table.begin(ann, bob, cat)
        cat.order([Resign()])
        await until(lambda: cat.kept)
        await table.leave(cat)
        await until(lambda: statuses(ann)[2] == ("Cat", "away"))
        assert not ann.state.waiting_for and ann.kept is None
        bob.order([Resign()])
        await until(lambda: table.host.result)
        cat = await table.join("Cat")
        await until(lambda: cat.kept)
        assert [save.result for save in list_saves(table.database_of("Cat"))] == ["Lost"]
        assert len(list_results(table.database_of("Cat"))) == 1


async def test_a_rematch_has_the_same_people_on_a_new_map(host):
    async with host() as table:
        ann, bob = await table.pair()
        first = table.host.live
        bob.order([Resign()])
        await until(lambda: ann.state.phase == "over")
        ann.ask(messages.Ready(ready=True))
        await until(lambda: statuses(bob) == [("Ann", "ready"), ("Bob", "here")])
        await table.begin(bob)
        await until(lambda: table.host.live.autosave.name == "party-2")
        assert table.host.live.setup.seed != first.setup.seed
        assert table.host.live.setup.names == ["Ann", "Bob"]


async def away_at_the_end(table, line):
    """Bob wins while his line is down."""
    ann, bob = await table.join("Ann"), await table.join("Bob", through=line.invitation)
    await table.begin(ann, bob)
    line.cut(stay_down=True)
    await until(lambda: ann.state.waiting_for)
    ann.order([Resign()])
    await until(lambda: ann.kept)
    return ann, bob


def verdicts(table, person):
    return sorted(result.result for result in list_results(table.database_of(person)))


async def test_a_guest_who_was_away_at_the_end_keeps_the_seat_and_is_shown_the_result(host):
    async with host() as table, relay_to(table.invitation) as line:
        ann, bob = await away_at_the_end(table, line)
        for _ in "before", "after a rematch is asked for":
            with pytest.raises(GameIsFull, match="kept for Bob"):
                await table.join("Eye")
            ann.ask(messages.Ready(ready=True))
            await until(lambda: ann.state.phase == "lobby")
        phases = []
        bob.listeners.append(lambda _: phases.append(bob.state.phase))
        line.is_down = False
        await until(lambda: bob.kept and "lobby" in phases)
        assert phases[0] == "over" and bob.state.last_game == "Bob won"
        assert (bob.seat, verdicts(table, "Bob")) == (1, ["win"])


async def test_after_a_long_absence_the_seat_may_go_but_not_the_result(host, monkeypatch):
    monkeypatch.setattr(seating, "KEPT_SECONDS", 0)
    async with host() as table, relay_to(table.invitation) as line:
        _, bob = await away_at_the_end(table, line)
        assert (await table.join("Cat")).seat == 1
        line.is_down = False
        await until(lambda: bob.is_dismissed)
        assert (verdicts(table, "Bob"), verdicts(table, "Cat")) == (["win"], [])


async def test_a_rematch_begun_without_a_guest_is_still_theirs_and_so_is_each_result(host):
    async with host() as table, relay_to(table.invitation) as line:
        ann, bob = await away_at_the_end(table, line)
        first = ann.kept
        ann.ask(messages.Ready(ready=True))
        ann.ask(messages.HandOver())
        await until(lambda: ann.state.phase == "playing")
        assert not ann.state.waiting_for
        ann.order([Resign()])
        await until(lambda: ann.kept is not first)
        line.is_down = False
        await until(lambda: bob.kept and bob.kept.record.round == ann.state.round)
        assert (bob.seat, verdicts(table, "Bob")) == (1, ["win", "win"])


async def test_a_guest_who_left_with_a_promise_of_the_seat_has_it_after_the_end(host):
    async with host() as table:
        ann, bob = await table.pair()
        await table.leave(bob)
        ann.order([Resign()])
        ann.ask(messages.Ready(ready=True))
        await until(lambda: statuses(ann) == [("Ann", "ready"), ("Bob", "away")])
        assert (await table.join("Bob", None)).seat == 1


async def test_guests_learn_nothing_of_a_hosted_bots_command_prints_or_crash(host, tmp_path):
    (tmp_path / "private").mkdir()
    (bot := tmp_path / "private/rival.py").write_text("print('private'); raise OSError(__file__)")
    command = f"exec:{sys.executable} -X KEY=private.key {bot} --token=private.token"
    async with host(teams=3, opponent=command) as table:
        ann, bob = await table.join("Ann"), await table.join("Bob")
        heard = []
        bob.listeners.append(lambda message: message and heard.append(message.model_dump_json()))
        await table.begin(ann, bob)
        ann.step()
        await until(lambda: bob.game.tick)
        for guest in ann, bob:
            guest.order([Resign()])
        await until(lambda: bob.kept and bob.kept.record.is_over)
    assert bob.state.result["errors"]["rival"]
    assert "private" not in "".join(heard) + unpacked(bob.kept.record.game)


async def test_a_record_that_is_too_large_to_send_costs_a_guest_only_the_replay(host, monkeypatch):
    huge = {"name": "x" * (MAX_EXPORT_BYTES + 2_000)}
    monkeypatch.setattr("vwtui.store.hosting.dump_game", lambda *_, **__: [huge])
    async with host() as table:
        ann, bob = await table.pair()
        ann.order([Resign()])
        await until(lambda: bob.kept or not bob.is_connected)
        with pytest.raises(UserError, match="too large to send"):
            await bob.own_copy(bob.state.round)


async def test_a_save_keeps_the_invitation_and_neither_export_nor_record_has_a_secret(
    host, tmp_path
):
    (bot := tmp_path / "private_bot.py").write_text("def turn(view):\n    print('private')\n")
    async with host(teams=3, opponent=f"Robo={bot}") as table:
        ann, bob = await table.pair()
        ann.step()
        await until(lambda: bob.game.tick)
        bob.order([Resign()])
        await until(lambda: bob.kept)
        assert "private" not in bob.state.model_dump_json()
    database = table.database_of("host")
    hosting = hosting_of(database, open_save(database, "party").info)
    assert (hosting.secret, hosting.port) == (table.invitation.secret, table.invitation.port)
    export_save(database, "party", export := tmp_path / "party.json")
    exported = unpacked(json.loads(export.read_text())["content"])
    assert "Bob" in exported
    assert not any(secret in exported for secret in (hosting.secret, ann.hello.key))
    assert "private" not in unpacked(bob.kept.record.game)


def unpacked(game):

    parts = [game["setup"], *(s[key] for s in game["snapshots"] for key in ("data", "log"))]
    return json.dumps(game) + "".join(unpack(base64.b64decode(part)) for part in parts if part)


async def test_another_version_is_told_so_with_both_numbers(host):
    async with host() as table, table.raw(version="9.9", key=["a shape", "of the future"]) as raw:
        why = (await next_of(raw, "goodbye"))["why"]
        assert messages.VERSION in why and "9.9" in why


async def test_a_wrong_secret_and_a_closed_port_are_named(host):
    async with host() as table:
        with pytest.raises(UserError, match="secret in this invitation is wrong"):
            await table.join("Eve", through=replace(table.invitation, secret="guess"))
    with pytest.raises(UserError, match=r"cannot reach .* refused"):
        await asyncio.wait_for(table.join("Ann"), 30)
