"""What a Python bot imports, found by reading its files and running none of them."""

import ast
from collections.abc import Iterator
from pathlib import Path

from vwtui.bots.python.bot_file import read_source


def bot_files(bot: Path) -> Iterator[tuple[Path, set[str]]]:
    """The bot's file and those that it imports from its folder, each with the modules it names."""
    pending, seen = [bot], set()
    while pending:
        if (path := pending.pop()) in seen:
            continue
        seen.add(path)
        modules = set(_imported(read_source(path))) - {"vwtui"}
        yield path, modules
        for module in modules:
            siblings = [bot.with_name(f"{module}.py"), *(bot.parent / module).rglob("*.py")]
            pending += filter(Path.is_file, siblings)


def _imported(source: str) -> Iterator[str]:
    try:
        tree = ast.parse(source)
    except (SyntaxError, RecursionError, MemoryError):  # the bot's first game will say so
        return
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            yield from (alias.name.partition(".")[0] for alias in node.names)
        elif isinstance(node, ast.ImportFrom) and node.module and node.level == 0:
            yield node.module.partition(".")[0]
