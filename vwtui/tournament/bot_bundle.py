"""A Python bot file with the sibling modules that it imports, packed for another machine."""

from dataclasses import dataclass
from pathlib import Path
from typing import Self

from vwtui.bots.python.imports import bot_files
from vwtui.errors import UserError

MAX_BUNDLE_BYTES = 10_000_000


@dataclass(frozen=True)
class BotBundle:
    main: str
    files: dict[str, bytes]
    """By path from the bot's folder."""

    @classmethod
    def pack(cls, bot: Path) -> Self:
        files: dict[str, bytes] = {}
        room = MAX_BUNDLE_BYTES
        for path, _ in bot_files(bot):
            name = path.relative_to(bot.parent).as_posix()
            files[name] = path.read_bytes()
            room -= len(files[name])
            if room < 0:
                raise UserError(f"{bot} and its modules are over {MAX_BUNDLE_BYTES:,} bytes")
        return cls(bot.name, files)

    def unpack(self, folder: Path) -> Path:
        """Write the files into `folder`, and return the bot's."""
        for name, data in self.files.items():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / name).write_bytes(data)
        return folder / self.main
