"""What a bot's source shows without being run: whether it is a bot, and which files it needs."""

import os
import re
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from vwtui.bots.python.bot_file import read_source
from vwtui.bots.python.imports import bot_files
from vwtui.errors import UserError
from vwtui.match.moved_bots import SCRIPTS
from vwtui.tournament.submissions.copies import files_in, is_clutter

_PYTHON_BOT = re.compile(
    r"def (do_)?turn\(|^from .* import .*\bturn\b|^turn *=|^class \w+\(.*(Bot|Player)\b",
    re.MULTILINE,
)
_QUOTED_NAME = re.compile(r"""(?<=["'])(?:\./)?([^"'/\\\n\0]{1,100})["'/\\]""")
_NOT_JAVA_CODE = re.compile(r"""//.*|/\*(?s:.*?)\*/|"(?:\\.|[^"\\\n])*"|'\\?.'""")


def is_java(file: Path) -> bool:
    return file.suffix.lower() == ".java"


def text_of(file: Path) -> str:
    with suppress(UserError):  # its trial will say why it cannot be read
        return read_source(file)
    return ""


def java_code(file: Path) -> str:
    """Without its comments and strings, in which entries name their rivals."""
    return _NOT_JAVA_CODE.sub(" ", text_of(file))


def looks_like_a_bot(file: Path) -> bool:
    if is_java(file):
        return bool(re.search(r"\bimplements\s[^{]*\bPlayer\b|\bdoTurn\s*\(", java_code(file)))
    return bool(_PYTHON_BOT.search(text_of(file)))


def files_needed(main: Path) -> list[Path]:
    """`main`, with the code and the data in its folder that it names, and that those name."""
    needed = {main: None}
    if main.suffix.lower() == ".py":
        with suppress(UserError):
            needed.update((file, None) for file, _ in bot_files(main))
    pending = list(needed)
    while pending:
        file = pending.pop()
        named = _classes_named(file) if is_java(file) else _files_quoted(file, main)
        news = [found for found in dict.fromkeys(named) if found not in needed]
        needed |= dict.fromkeys(news)
        pending += (found for found in news if found.suffix.lower() in SCRIPTS)
    return list(needed)


def _classes_named(file: Path) -> Iterator[Path]:
    words = set(re.findall(r"[\w$]+", java_code(file)))
    return (other for other in sorted(file.parent.glob("*.java")) if other.stem in words)


def _files_quoted(file: Path, main: Path) -> Iterator[Path]:
    for word in sorted(set(_QUOTED_NAME.findall(text_of(file)))):
        names = [word, main.stem + word] if word.startswith(".") else [word]  # `with_suffix`
        if main.suffix.lower() != ".py":
            names.append(word + main.suffix)  # `require("./helper")`
        for path in map(main.parent.joinpath, names):
            if path == main.parent:  # as in `split(".")`, which does not name the whole class
                continue
            if os.path.exists(path) and not is_clutter(path):  # noqa: PTH110 - any text may come
                yield from files_in(path)
