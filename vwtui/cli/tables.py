"""Fits tables and prose to the terminal."""

import os
import shutil
import sys
import textwrap
from collections.abc import Iterator, Sequence

import click
from rich.cells import cell_len, set_cell_size

from vwtui.cli.common import column_widths, print_table
from vwtui.text import shown

USUAL_WIDTH = 80
ENOUGH_OF_A_NAME = 24
_GAP = "  "
_NARROWEST_TEXT = 20

Rows = Sequence[Sequence[object]]


def terminal_width() -> int | None:
    """None for a pipe or a file, unless $COLUMNS gives a width."""
    if os.environ.get("COLUMNS") or (sys.stdout and sys.stdout.isatty()):
        return shutil.get_terminal_size().columns
    return None


def table_width(headings: Sequence[str], rows: Rows) -> int:
    return sum(width + len(_GAP) for width in column_widths(headings, rows)) - len(_GAP)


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
        room = width - table_width(headings, rows) + column_widths(headings, rows)[-1]
        rows = [line for row in rows for line in _folded(row, max(room, _NARROWEST_TEXT))]
    print_table(headings, rows)


def _folded(row: Sequence[object], width: int) -> Iterator[Sequence[object]]:
    *start, text = row
    for line in textwrap.wrap(shown(text), width, break_on_hyphens=False) or [""]:
        yield [*start, line]
        start = [""] * len(start)


def print_prose(text: str) -> None:
    click.echo(textwrap.fill(text, terminal_width() or USUAL_WIDTH, break_on_hyphens=False))
