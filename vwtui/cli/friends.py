"""`vwtui host` and `vwtui join`, with a screen or without."""

import asyncio
import re
import sys
from contextlib import suppress
from dataclasses import replace
from typing import TYPE_CHECKING, Any

import click

from vwtui.bots.entrants import relocate_all, resolve_entrants
from vwtui.cli.database import database_path, open_database
from vwtui.cli.match import Console, print_match_result
from vwtui.cli.options import (
    PerGame,
    bot_limits,
    game_options,
    json_option,
    limit_options,
    seed_option,
)
from vwtui.cli.outputs import check_outputs, may_replace
from vwtui.cli.printing import tell
from vwtui.cli.signals import run_until_told_to_end
from vwtui.cli.terminal import run_app
from vwtui.cli.web import public_url_option, require_consent, trust_visitors_option
from vwtui.errors import UserError
from vwtui.files import naming
from vwtui.game import AnyRules, Entrant, Json
from vwtui.games import HEADLINE, rules_of
from vwtui.live import news
from vwtui.match.runner import Fault
from vwtui.match.setup import Setup
from vwtui.net.friends.client import BotGuest, new_guest, visit
from vwtui.net.friends.host import MOST_PEOPLE, Host, Plan
from vwtui.net.friends.messages import check_player_name
from vwtui.net.invitation import THIS_MACHINE, Invitation
from vwtui.net.web.extra import require_extra, serve_game
from vwtui.settings import LONGEST_NAME, SPEEDS
from vwtui.store.hosting import Hosting, hosting_of
from vwtui.store.saves import open_save
from vwtui.text import printable, quoted, shell_command

if TYPE_CHECKING:
    from vwtui.ui.app import Flow, VwtuiApp

REMATCH_SECONDS = 30
"""How long a host with no screen waits for somebody to ask for a rematch."""
RESULT_SECONDS = 3

_as_option = click.option(
    "--as",
    "player",
    metavar="NAME",
    help="Your name, as the others see it.",
    callback=lambda _, __, name: None if name is None else check_player_name(name),
)


def _host_command(rules: AnyRules) -> click.Command:
    @click.command(rules.name)
    @click.option(
        "--people",
        type=click.IntRange(1, MOST_PEOPLE),
        metavar="N",
        help="How many people play. Default: 2. Bots take any other seats.",
    )
    @click.option(
        "--listen", metavar="ADDRESS", help="0.0.0.0 lets your network in. Default: this machine."
    )
    @click.option("--port", type=click.IntRange(0, 65535), metavar="N", help="0 picks a free one.")
    @public_url_option
    @click.option("--headless", is_flag=True, help="Only host: take no seat, and show no screen.")
    @click.option("--web", is_flag=True, help="Let friends join with only a browser.")
    @trust_visitors_option
    @_as_option
    @click.option("--name", metavar="NAME", help="The name of the save.")
    @click.option("--resume", metavar="NAME", help="Host this save again, for the same people.")
    @seed_option
    @click.option("--paused", is_flag=True, help="Begin paused.")
    @click.option("--speed", type=click.Choice([f"{s:g}" for s in SPEEDS]), help="Default: 1.")
    @game_options(rules, person=True)
    @json_option
    def command(
        listen: str | None,
        port: int | None,
        public_url: str | None,
        headless: bool,
        web: bool,
        trust: bool,
        player: str | None,
        resume: str | None,
        paused: bool,
        speed: str | None,
        as_json: bool,
        **choices: Any,
    ) -> None:
        """Host a game for friends."""
        if web:
            require_extra()
        plan = _new(rules, choices) if resume is None else _resumed(resume, choices, headless)
        check_outputs(plan.setup, choices)
        if web or plan.hosting.serves_pages:
            require_consent(trust)
        given: dict[str, Any] = {"address": listen, "port": port, "public_url": public_url}
        given["serves_pages"] = web or None
        plan = replace(
            plan,
            hosting=replace(plan.hosting, **{k: v for k, v in given.items() if v is not None}),
            offers_rematch=not as_json,
            paused=paused,
            speed=float(speed) if speed else None,
            limits=bot_limits(),
        )
        game = Host(plan, open_database())
        if headless:
            run_until_told_to_end(_host_unseen(game, as_json))
            return
        from vwtui.ui.friends.flows import host_game

        _run_or_fail(lambda app: host_game(app, game, player, trusts_visitors=True), as_json)
        if as_json:
            print_match_result(game.result, as_json)

    return command


host = PerGame("host", _host_command, "Host a game for friends.", lambda rules: rules.friends)


def _new(rules: AnyRules, choices: dict[str, Any]) -> Plan:
    seed, name = choices["seed"], choices["name"]
    options = {option.name: choices[option.name] for option in rules.options}
    setup = Setup.for_friends(rules.name, seed, options, choices["people"] or 2)
    replaces = name is not None and may_replace(name)
    keeps_seed = seed is not None
    return Plan(setup, Hosting(THIS_MACHINE), None, name, replaces, keeps_seed)


def _resumed(name: str, choices: dict[str, Any], headless: bool) -> Plan:
    if given := [flag for flag, value in choices.items() if value not in (None, name)]:
        raise UserError(f"--{given[0]} is for a new game, and --resume goes on with a saved one")
    database = open_database()
    opened = open_save(database, name)
    with naming(f"save {quoted(name)}"):
        if (hosting := hosting_of(database, opened.info)) is None:
            raise UserError("it was not hosted here; `vwtui resume` goes on with it alone")
        if headless and opened.setup.person is not None:
            raise UserError("you have a seat in it, so leave out --headless")
    if opened.warning:
        tell(opened.warning)
    return Plan(_with_consent(opened.setup), hosting, opened, name)


def _with_consent(setup: Setup) -> Setup:
    """A save's programs run only on a yes, even one that was hosted here."""
    if not setup.outside_bots:
        return setup
    entrants, question = relocate_all(setup.rules, setup.entrants)
    if sys.stdin.isatty() and click.confirm(question, err=True):
        return replace(setup, entrants=entrants)
    tell(f"The save's outside bots are not run: the built-in {setup.rules.stand_in} plays instead.")
    return setup.without_outside_bots()


async def _host_unseen(game: Host, as_json: bool) -> None:
    console = Console()

    def report(item: news.News | str) -> None:
        tell(item) if isinstance(item, str) else console.hear(item)

    game.report = report
    try:
        async with serve_game(game, database_path(), tell) as invitation:
            tell(f"Send this line to your friends:\n  vwtui join {invitation}")
            if invitation.is_link:
                tell("Or they open that link in a browser.")
            if game.hosting.public_url:
                tell(f"The proxy must forward to port {game.hosting.port}.")
            while True:
                await game.changes.until(lambda: game.result)
                print_match_result(game.result, as_json)
                game.result = None
                if not await _is_rematch_agreed(game):
                    break
            if invitation.is_link:  # a browser's screen is drawn here, and has the result to show
                await asyncio.sleep(RESULT_SECONDS)
    finally:
        if game.live:
            with naming("the game was not saved"):
                game.live.close()
            _tell_how_to_go_on(game)


async def _is_rematch_agreed(game: Host) -> bool:
    """It waits, too, for whoever was away at the end and has yet to get the result."""

    def is_deserted() -> bool:
        return not any(seat.is_taken for seat in game.seating.seats)

    def is_settled() -> bool:
        if game.plan.offers_rematch:
            return game.phase != "over" or is_deserted()
        return not any(seat.is_awaited for seat in game.seating.seats)

    await game.changes.until(is_settled, REMATCH_SECONDS)
    while game.phase == "lobby" and not is_deserted():
        with suppress(TimeoutError):  # nothing is noted when a kept seat's time runs out
            await asyncio.wait_for(game.changes.next(), 1)
    return game.phase == "playing"


def _tell_how_to_go_on(game: Host) -> None:
    if game.live and game.live.autosave and (name := game.live.autosave.name):
        again = shell_command("vwtui", "host", game.plan.setup.game, "--headless", "--resume", name)
        advice = "" if game.live.game.outcome else f" To go on: {again}"
        tell(f"Saved as {quoted(name, 110)}.{advice}")


class _TakesChat(click.Command):
    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        """Pasted text may begin with a dash, as in `-> here`. After a space it is no flag."""
        is_text = re.compile(r"-(?!-$|-?[a-zA-Z][\w-]*(=|$))").match
        return super().parse_args(ctx, [f" {word}" if is_text(word) else word for word in args])


@click.command(cls=_TakesChat)
@click.argument("invitation", nargs=-1, required=True, metavar="INVITATION")
@_as_option
@click.option("--watch", is_flag=True, help="Look on, and take no seat.")
@click.option("--bot", metavar="BOT", help="Let this bot play the seat, with no screen.")
@limit_options
@json_option
def join(
    invitation: tuple[str, ...], player: str | None, watch: bool, bot: str | None, as_json: bool
) -> None:
    """Join the game that a friend hosts, or come back to your seat in it."""
    invited = Invitation.parse(" ".join(invitation))
    if bot is None:
        if as_json:
            raise click.UsageError("--json needs --bot")
        from vwtui.ui.friends.flows import join_game

        _run_or_fail(lambda app: join_game(app, invited, player, watch=watch))
    elif watch:
        raise click.UsageError("--bot takes a seat, so it cannot go with --watch")
    else:
        print_match_result(run_until_told_to_end(_join_as_bot(invited, player, bot)), as_json)


async def _join_as_bot(invitation: Invitation, name: str | None, bot: str) -> Json:
    (entrant,) = resolve_entrants(rules_of(HEADLINE), [Entrant("", bot)])
    database = open_database()
    name = name or printable(entrant.name)[:LONGEST_NAME]
    guest = await new_guest(database, invitation, name)

    def report(fault: Fault) -> None:
        tell(f"{fault.bot} failed at tick {fault.tick}:\n{fault.message}")

    async with visit(guest, invitation, database):
        tell(f"{printable(name)} has joined as {guest.game.seats[guest.seat or 0]}.")
        player = BotGuest(guest)
        result = await player.play(entrant, bot_limits(), report)
        try:
            tell(f"Saved as {quoted(await player.own_copy(), 110)}.")
        except UserError as error:
            tell(f"Warning: {error}")
    return result


def _run_or_fail(flow: "Flow", as_json: bool = False) -> None:
    """If the flow raises `UserError`, the command fails instead of falling back to the menu."""
    failures: list[UserError] = []

    async def opening(app: "VwtuiApp") -> None:
        try:
            await flow(app)
        except UserError as error:
            failures.append(error)
            app.exit()

    run_app(opening, as_json)
    if failures:
        raise failures[0]
