"""A Python bot file with the sibling modules that it imports, packed for another machine."""

import ast
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Self

from vwtui.errors import UserError
from vwtui.files import naming, read_text

MAX_PARCEL_BYTES = 10_000_000


@dataclass(frozen=True)
class Parcel:
    main: str
    files: dict[str, bytes]
    """By path from the bot's folder."""

    @classmethod
    def pack(cls, bot: Path) -> Self:
        files: dict[str, bytes] = {}
        pending, room = [bot], MAX_PARCEL_BYTES
        while pending:
            path = pending.pop()
            name = path.relative_to(bot.parent).as_posix()
            if name in files:
                continue
            with naming(path):
                source = read_text(path, MAX_PARCEL_BYTES)
            files[name] = path.read_bytes()
            room -= len(files[name])
            if room < 0:
                raise UserError(f"{bot} and its modules are over {MAX_PARCEL_BYTES:,} bytes")
            for module in set(_imported(source)) - {"vwtui"}:
                siblings = [bot.with_name(f"{module}.py"), *(bot.parent / module).rglob("*.py")]
                pending += filter(Path.is_file, siblings)
        return cls(bot.name, files)

    def unpack(self, folder: Path) -> Path:
        """Write the files into `folder`, and return the bot's."""
        for name, data in self.files.items():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / name).write_bytes(data)
        return folder / self.main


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
