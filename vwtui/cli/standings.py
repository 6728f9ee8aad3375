"""Prints a tournament's games and standings, fitted to the terminal."""

import click
from rich.cells import cell_len, set_cell_size

from vwtui.cli.printing import (
    ENOUGH_OF_A_NAME,
    USUAL_WIDTH,
    column_widths,
    print_folded,
    print_prose,
    print_table,
    room_for,
    short_name,
    terminal_width,
)
from vwtui.tournament import report
from vwtui.tournament.report import Table
from vwtui.tournament.standings import Results

_NAME = 1
_SHORT_NAME = 12
_LEAST_NEEDED_FIRST = ("mean", "median", "games", "drawn", "lost", "won", "errors", "95% interval")


def print_games(results: Results) -> None:
    """A command is never cut or folded, so that it can be pasted."""
    games = [report.game_entry(results.plan, record) for record in results.records]
    if results.plan.alone:
        rows = [(g["number"], *g["seats"], *g["scores"].values(), g["command"]) for g in games]
        print_table(("game", "bot", "score", "to play it again"), rows)
    else:
        rows = [(g["number"], _verdict(g), g["ticks"], g["command"]) for g in games]
        print_table(("game", "winner", "ticks", "to play it again"), rows)


def _verdict(game: dict[str, object]) -> object:
    return game["winner"] or ("(nobody)" if game["not_started"] == game["seats"] else "(draw)")


def print_standings(results: Results) -> None:
    print_prose(report.games_played(results))
    if results.games:
        table, width = report.standings_table(results), terminal_width()
        print_table(*(_narrowed(table, width) if width else table))
    if results.games and len(results.plan.setup.entrants) > 1:
        click.echo()
        _print_head_to_head(results, terminal_width() or USUAL_WIDTH)
    if results.set_aside:
        click.echo()
        rows = [(short_name(bot), report.gist(problem)) for bot, problem in results.set_aside]
        print_folded(("set aside", "why"), rows)
    if results.skipped:
        click.echo()
        print_folded(("skipped", "why"), [(short_name(e), why) for e, why in results.skipped])


def _with_names_cut(table: Table, width: int) -> Table:
    return Table(table.headings, [[r[0], short_name(r[_NAME], width), *r[2:]] for r in table.rows])


def _narrowed(table: Table, width: int) -> Table:
    """Drop columns until the names have room. The figure that ranks, in the third, always stays."""
    wanted = min(column_widths(*table)[_NAME], ENOUGH_OF_A_NAME, width // 3)
    for heading in _LEAST_NEEDED_FIRST:
        if room_for(_NAME, *table, width) < wanted and heading in table.headings[3:]:
            kept = [n for n, other in enumerate(table.headings) if other != heading]
            rows = [[row[n] for n in kept] for row in table.rows]
            table = Table([table.headings[n] for n in kept], rows)
    return _with_names_cut(table, max(3, room_for(_NAME, *table, width)))


def _print_head_to_head(results: Results, width: int) -> None:
    table = report.head_to_head_table(results)
    room = room_for(_NAME, *table, width)
    if room >= min(column_widths(*table)[_NAME], _SHORT_NAME):
        print_prose(report.head_to_head_caption(results.plan))
        print_table(*_with_names_cut(table, room))
    else:
        print_prose("Each row's share against each column, in tenths: + is all, and - is none")
        _print_grid(results, width)


def _print_grid(results: Results, width: int) -> None:
    """A character for each pair, under ranks that read downward. A wider field goes in blocks."""
    names = [line.bot for line in results.standings()]
    digits = len(str(len(names)))
    room = width - digits - 4
    name_width = min(_SHORT_NAME, width // 4)
    gap = " " if name_width + 2 * len(names) <= room else ""
    across = max(1, min(len(names), (room - name_width) // (1 + len(gap))))
    name_width = min(max(map(cell_len, names)), max(name_width, room - across * (1 + len(gap))))
    for first in range(0, len(names), across):
        rivals = names[first : first + across]
        ranks = [str(first + n + 1).rjust(digits) for n in range(len(rivals))]
        for row in zip(*ranks, strict=True):
            click.echo(" " * (digits + name_width + 4) + gap.join(row))
        for rank, bot in enumerate(names, 1):
            name = set_cell_size(short_name(bot, name_width), name_width)
            marks = gap.join(_mark(results, bot, rival) for rival in rivals)
            click.echo(f"{rank:>{digits}}  {name}  {marks}".rstrip())


def _mark(results: Results, bot: str, rival: str) -> str:
    share = results.head_to_head(bot, rival).share
    if share is None:
        return report.ITSELF if bot == rival else " "
    return {0.0: "-", 1.0: "+"}.get(share) or str(int(share * 10 + 1e-9))
