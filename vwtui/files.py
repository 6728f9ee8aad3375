"""The one place that reads users' files. Text is UTF-8, with or without a byte-order mark."""

import json
import os
import re
import tomllib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from vwtui import grants
from vwtui.errors import UserError
from vwtui.text import printable

MAX_NESTING = 32
MAX_TOML_BYTES = 1_000_000
NOT_UTF8 = "it is not UTF-8 text; save it as UTF-8"

# tomllib takes time and memory quadratic in the length of a dotted key.
_KEY_PART = r"""(?:[\w-]++|"(?:[^"\\\n]|\\.)*+"|'[^'\n]*+')"""
_DEEP_KEY = re.compile(
    rf"(?:^|[{{,\[])[ \t]*+(?:{_KEY_PART}[ \t]*+\.[ \t]*+){{{MAX_NESTING}}}", re.MULTILINE
)
_TOO_DEEP = f"it is nested more than {MAX_NESTING} levels deep"


@contextmanager
def naming(place: object) -> Iterator[None]:
    """Put `place` (a file, a cell, a line) before the message of any `UserError` inside."""
    try:
        yield
    except UserError as error:
        place = grants.shown_path(place) if isinstance(place, Path) else place
        raise type(error)(f"{printable(str(place))}: {error}") from None


def expand_home(path: str | Path) -> str:
    """Expand a leading `~`. `Path.expanduser` would raise on `~typo`, and drop a `./`."""
    try:
        return os.path.expanduser(path)
    except ValueError:  # the path holds a null character
        return str(path)


def read_text(path: Path, max_bytes: int) -> str:
    """A file's text with `\\n` line ends. Use it under `naming(path)`."""
    return text_of(read_bytes(path, max_bytes))


def read_bytes(path: Path, max_bytes: int) -> bytes:
    grants.require_path(path)
    if os.path.isdir(path):  # Windows would say "Permission denied"
        raise UserError("it is a folder, not a file")
    try:
        with path.open("rb") as file:
            data = file.read(max_bytes + 1)
    except (OSError, ValueError) as error:
        raise UserError(f"cannot read it: {getattr(error, 'strerror', None) or error}") from None
    if len(data) > max_bytes:
        raise UserError(f"it is too large: the limit is {max_bytes:,} bytes")
    return data


def text_of(data: bytes) -> str:
    try:
        text = data.decode("utf-8-sig")
    except UnicodeDecodeError:
        raise UserError(NOT_UTF8) from None
    if "\0" in text:  # UTF-16 with no mark passes for UTF-8
        raise UserError(NOT_UTF8)
    return text.replace("\r\n", "\n").replace("\r", "\n")


def read_toml(path: Path) -> dict[str, Any]:
    return parse_toml(read_text(path, MAX_TOML_BYTES))


def parse_toml(text: str) -> dict[str, Any]:
    if _DEEP_KEY.search(text):
        raise UserError(_TOO_DEEP)
    return dict(_parse(tomllib.loads, text, "TOML"))


def read_json(path: Path, max_bytes: int) -> Any:
    return parse_json(read_bytes(path, max_bytes))


def parse_json(text: str | bytes) -> Any:
    return _parse(json.loads, text, "JSON")


def compact_json(value: object) -> str:
    return json.dumps(value, separators=(",", ":"), allow_nan=False)


def _parse(loads: Callable[[Any], Any], text: str | bytes, language: str) -> Any:
    try:
        document = loads(text)
    except RecursionError:
        raise UserError(_TOO_DEEP) from None
    except UnicodeDecodeError:
        raise UserError(NOT_UTF8) from None
    except ValueError as error:
        raise UserError(f"it is not valid {language}: {printable(str(error)[:200])}") from None
    level: list[Any] = [document] if isinstance(document, dict | list) else []
    for _ in range(MAX_NESTING):
        level = [
            child
            for parent in level
            for child in (parent.values() if isinstance(parent, dict) else parent)
            if isinstance(child, dict | list)
        ]
        if not level:
            return document
    raise UserError(_TOO_DEEP)
