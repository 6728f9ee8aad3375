"""How commands talk to their user: messages, questions, JSON, tables and progress."""

import json
import os
import shutil
import sys
import textwrap
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager

import click
from rich.cells import cell_len, set_cell_size

from vwtui.errors import UserError
from vwtui.text import counted, printable, printable_lines, sentence, shown

USUAL_WIDTH = 80
ENOUGH_OF_A_NAME = 24
_GAP = 2
_NARROWEST_TEXT = 20
_PLAIN_PROGRESS_SECONDS = 10

Rows = Sequence[Sequence[object]]


def tell(message: object) -> None:
    """Print a message on standard error, apart from the command's result."""
    click.echo(printable_lines(str(message)), sys.stderr)  # a progress bar may have replaced stderr


def confirmed(problem: str, question: str) -> bool:
    """Ask a yes-or-no question. With no terminal to ask on, the answer is no."""
    asked = printable(f"{sentence(problem)} {question}")
    return sys.stdin.isatty() and click.confirm(asked, err=True)


def require_yes(question: str) -> None:
    """Ask before a loss, in a command that has `--yes`. Raises unless the answer is yes."""
    if not sys.stdin.isatty():
        raise UserError(printable(f"{question} There is no terminal to ask in; add --yes for yes."))
    if not click.confirm(printable(question), err=True):
        raise UserError("nothing was changed")


def print_json(document: object) -> None:
    click.echo(json.dumps(document, indent=2))


def print_result(as_json: bool, document: object, *lines: str) -> None:
    """Print the document if `--json` was given, and otherwise the lines."""
    if as_json:
        print_json(document)
    else:
        click.echo("\n".join(map(printable, lines)))


def column_widths(headings: Sequence[str], rows: Rows) -> list[int]:
    columns = zip(headings, *rows, strict=True)
    return [max(cell_len(shown(value)) for value in column) for column in columns]


def print_table(headings: Sequence[str], rows: Rows) -> None:
    """Print a plain table. No cell is cut short, and columns of numbers align right."""
    numeric = [any(isinstance(row[n], int | float) for row in rows) for n in range(len(headings))]
    lines = [list(headings), *([shown(value) for value in row] for row in rows)]
    widths = column_widths(headings, rows)
    for line in lines:
        pads = [" " * (width - cell_len(text)) for text, width in zip(line, widths, strict=True)]
        cells = zip(line, pads, numeric, strict=True)
        click.echo("  ".join(p + text if right else text + p for text, p, right in cells).rstrip())


def terminal_width() -> int | None:
    """Returns None for a pipe or a file, unless $COLUMNS gives a width."""
    if os.environ.get("COLUMNS") or (sys.stdout and sys.stdout.isatty()):
        return shutil.get_terminal_size().columns
    return None


def room_for(column: int, headings: Sequence[str], rows: Rows, width: int) -> int:
    """The width that the other columns leave for this one."""
    widths = column_widths(headings, rows)
    return width - sum(widths) + widths[column] - _GAP * (len(widths) - 1)


def short_name(name: object, width: int = ENOUGH_OF_A_NAME) -> str:
    """Cut in the middle, since names often differ only at the end."""
    text = shown(name)
    if cell_len(text) <= width:
        return text
    end = set_cell_size(text[::-1], (width - 1) // 3)[::-1].lstrip()
    return set_cell_size(text, width - 1 - cell_len(end)).rstrip() + "…" + end


def print_folded(headings: Sequence[str], rows: Rows) -> None:
    """A table whose last column is prose. For a pipe, each row stays on one line."""
    if width := terminal_width():
        room = room_for(-1, headings, rows, width)
        rows = [line for row in rows for line in _folded(row, max(room, _NARROWEST_TEXT))]
    print_table(headings, rows)


def _folded(row: Sequence[object], width: int) -> Iterator[Sequence[object]]:
    *start, text = row
    for line in textwrap.wrap(shown(text), width, break_on_hyphens=False) or [""]:
        yield [*start, line]
        start = [""] * len(start)


def print_prose(text: str) -> None:
    click.echo(textwrap.fill(text, terminal_width() or USUAL_WIDTH, break_on_hyphens=False))


@contextmanager
def progress_of(total: int, noun: str, doing: str, did: str) -> Iterator[Callable[[int], None]]:
    """Yields a function to call with the count. It draws a bar, or logs a line now and then."""
    if not sys.stderr.isatty():
        told = time.monotonic()

        def tell_now_and_then(done: int) -> None:
            nonlocal told
            if done == total or time.monotonic() - told >= _PLAIN_PROGRESS_SECONDS:
                told = time.monotonic()
                tell(f"{did} {done:,} of {counted(total, noun)}")

        yield tell_now_and_then
        return

    from rich import progress
    from rich.console import Console

    with progress.Progress(
        doing,
        progress.BarColumn(),
        progress.MofNCompleteColumn(),
        progress.TimeRemainingColumn(),
        console=Console(stderr=True, soft_wrap=True),
        transient=True,
        redirect_stdout=False,
        refresh_per_second=4,
    ) as bar:
        task = bar.add_task("", total=total)
        yield lambda done: bar.update(task, completed=done)
