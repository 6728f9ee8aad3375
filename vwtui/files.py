"""The one place that reads users' files, however their editors saved them."""

import codecs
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

# UTF-32 comes first because its little-endian mark begins with UTF-16's.
_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32-le"),
    (codecs.BOM_UTF32_BE, "utf-32-be"),
    (codecs.BOM_UTF16_LE, "utf-16-le"),
    (codecs.BOM_UTF16_BE, "utf-16-be"),
)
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
        raise type(error)(f"{printable(str(place))}: {error}") from None


def expand_home(path: str | Path) -> str:
    """Expand a leading `~`. `Path.expanduser` would raise on `~typo`, and drop a `./`."""
    try:
        return os.path.expanduser(path)  # noqa: PTH111
    except ValueError:  # the path holds a null character
        return str(path)


def read_text(path: Path, max_bytes: int) -> str:
    """A file's text with `\\n` line ends. Use it under `naming(path)`."""
    return text_of(read_bytes(path, max_bytes))


def read_bytes(path: Path, max_bytes: int) -> bytes:
    grants.require_path(path)
    try:
        with path.open("rb") as file:
            data = file.read(max_bytes + 1)
    except IsADirectoryError:
        raise UserError("it is a folder, not a file") from None
    except (OSError, ValueError) as error:
        raise UserError(f"cannot read it: {getattr(error, 'strerror', None) or error}") from None
    if len(data) > max_bytes:
        raise UserError(f"it is too large: the limit is {max_bytes:,} bytes")
    return data


def text_of(data: bytes) -> str:
    text = decode(data)[0].lstrip("\ufeff").removesuffix("\x1a")
    return text.replace("\r\n", "\n").replace("\r", "\n")


def decode(data: bytes) -> tuple[str, str]:
    """The text, with its byte-order mark if it has one, and the encoding that it was in."""
    encodings = [encoding for mark, encoding in _MARKS if data.startswith(mark)][:1]
    if not encodings and b"\0" in data[:2]:
        encodings = ["utf-16-be" if data[0] == 0 else "utf-16-le"]
    for encoding in encodings or ["utf-8", "cp1252"]:
        try:
            text = data.decode(encoding)
        except UnicodeDecodeError:
            continue
        if "\0" in text:
            raise UserError("it is not a text file")
        return text, encoding
    raise UserError("it is not a text file, or it is cut short; save it as UTF-8")


def read_toml(path: Path) -> dict[str, Any]:
    return parse_toml(read_text(path, MAX_TOML_BYTES))


def parse_toml(text: str) -> dict[str, Any]:
    if _DEEP_KEY.search(text):
        raise UserError(_TOO_DEEP)
    return dict(_parse(tomllib.loads, text, "TOML"))


def parse_json(text: str | bytes) -> Any:
    return _parse(json.loads, text, "JSON")


def compact_json(value: object) -> str:
    return json.dumps(value, separators=(",", ":"), allow_nan=False)


def _parse(loads: Callable[[Any], Any], text: str | bytes, language: str) -> Any:
    try:
        document = loads(text)
    except RecursionError:
        raise UserError(_TOO_DEEP) from None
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
