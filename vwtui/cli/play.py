"""`play`, `resume` and `replay`. A mistake is reported before the app takes the terminal."""

from pathlib import Path
from typing import Any

import click

from vwtui.cli.database import open_database
from vwtui.cli.options import (
    PerGame,
    allow_read_option,
    bot_limits,
    campaign_option,
    game_options,
    limit_options,
    seed_option,
)
from vwtui.cli.outputs import check_outputs, output_option, save_named
from vwtui.cli.printing import progress_of, tell
from vwtui.cli.terminal import require_terminal, run_app, show_game
from vwtui.files import naming
from vwtui.game import AnyRules
from vwtui.live.game import LiveGame
from vwtui.match.records import without_notes
from vwtui.match.replay import Replay
from vwtui.match.setup import Setup
from vwtui.writing import write_whole


def _play_command(rules: AnyRules) -> click.Command:
    @click.command(rules.name)
    @seed_option
    @click.option("--paused", is_flag=True, help="Wait for the space bar.")
    @click.option("--name", metavar="NAME", help="The name of the save.")
    @game_options(rules, person=True)
    def command(seed: int | None, paused: bool, name: str | None, **options: Any) -> None:
        """Start a new game. In it, ? shows the rules and the keys, and q saves and quits."""
        setup = Setup.for_person(rules.name, seed, options)
        require_terminal()
        check_outputs(setup, options)
        show_game(LiveGame(setup, save_named(setup, name), limits=bot_limits(), paused=paused))

    return command


play = PerGame("play", _play_command, help="Start a new game.")


@click.command()
@click.argument("name", required=False)
@campaign_option
@limit_options
@allow_read_option
def resume(name: str | None, campaign: bool) -> None:
    """Go on with the game or the campaign NAME, or with the latest."""
    from vwtui.store.campaigns import CampaignInfo, open_campaign
    from vwtui.store.saves import open_save, to_resume
    from vwtui.ui.resume import resume_campaign, resume_game

    database = open_database()
    found = open_campaign(database, name).info if campaign and name else to_resume(database, name)
    if isinstance(found, CampaignInfo):
        run_app(lambda app: resume_campaign(app, found))
        return
    opened, limits = open_save(database, name), bot_limits()
    check_outputs(opened.setup, {})
    run_app(lambda app: resume_game(app, opened, limits))


@click.command()
@click.argument("name")
@output_option("--html", help="Write the game as one web page, instead of showing it.")
@click.option("--every", type=click.IntRange(1), metavar="N", help="Draw every Nth tick on it.")
@click.option("--prints", is_flag=True, help="Put the bots' prints and errors on it.")
def replay(name: str, html: Path | None, every: int | None, prints: bool) -> None:
    """Watch the save NAME with each seat's orders, and take over at any tick."""
    from vwtui.store.saves import read_recording

    if not html and (every or prints):
        raise click.UsageError(f"{'--every' if every else '--prints'} needs --html")
    save, recording = read_recording(open_database(), name)
    if html:
        shared = recording if prints else without_notes(recording)
        _write_page(save.name, Replay(shared), html, every)
        if shared != recording:
            tell("The bots' prints and errors are left out; --prints adds them.")
    else:
        from vwtui.ui.screens.replay import show_replay

        start = Replay(recording)
        run_app(lambda app: show_replay(app, save, start, playing=True))


def _write_page(name: str, start: Replay, file: Path, every: int | None) -> None:
    from vwtui.ui.film.page import replay_page, ticks_to_draw

    check_outputs(start.setup, {}, {"--html": file})
    ticks = ticks_to_draw(start, every)
    with progress_of(len(ticks), "tick", "Drawing", "Drew") as drawn:
        page = replay_page(name, start, ticks, drawn)
    with naming(file):
        write_whole(file, page)
    tell(f"Wrote {file} ({len(page) / 1e6:.2f} MB).")
    if not every and len(ticks) <= start.last_tick - start.first_tick:
        tell(
            f"The game is long, so one tick in {ticks[1] - ticks[0]} is drawn; --every 1 draws all."
        )
