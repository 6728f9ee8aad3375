"""Changes the settings file, and leaves the rest of it as the player wrote it."""

import tomllib
from collections.abc import Mapping, MutableMapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

import tomlkit
from tomlkit.exceptions import TOMLKitError

from vwtui import grants
from vwtui.errors import UserError
from vwtui.files import MAX_TOML_BYTES, naming, parse_toml, read_text, read_toml
from vwtui.settings import ALIASES, THEMES, settings_file
from vwtui.writing import plain_write_errors, write_whole

_TEMPLATE = Path(__file__).with_name("settings.toml")
Table = MutableMapping[str, Any]
Keys = Mapping[str, Sequence[str]]
"""The keys for each binding, by its id. An empty list stands for the usual keys."""


def write_settings(values: Mapping[str, object], keys: Keys) -> None:
    path = settings_file()
    grants.require_path(path, writing=True)
    with naming(path), plain_write_errors():
        old = read_text(path if path.exists() else _TEMPLATE, MAX_TOML_BYTES)
        wanted = _changed(parse_toml(old), values, keys)  # a file with a slip is not written over
        text = _edit(old, wanted, values, keys)
        if path.parent.is_file():
            raise UserError("cannot write it: its folder is a file")
        path.parent.mkdir(parents=True, exist_ok=True)
        write_whole(path, text.encode())


def move_old_theme(file: Path) -> None:
    """Release 0.1.0 kept the theme in this file. It stays there if it cannot be moved."""
    with suppress(UserError, OSError):
        own = read_toml(settings_file()) if settings_file().exists() else {}
        theme = read_text(file, MAX_TOML_BYTES).strip()
        if theme in THEMES and _as_spelt(own, "theme") not in own:
            write_settings({"theme": theme}, {})
        file.unlink()


def _edit(text: str, wanted: Table, values: Mapping[str, object], keys: Keys) -> str:
    with suppress(TOMLKitError, tomllib.TOMLDecodeError):
        edited = tomlkit.dumps(_changed(tomlkit.parse(text), values, keys))
        if tomllib.loads(edited) == wanted:
            return edited
    # tomlkit misplaces lines among scattered dotted keys, so the keys are laid out afresh.
    document = tomlkit.parse(text)
    name = _as_spelt(wanted, "keys")
    document.pop(name, None)
    _changed(document, values, {}).update({name: wanted[name]} if name in wanted else {})
    return tomlkit.dumps(document)


def _changed(document: Table, values: Mapping[str, object], keys: Keys) -> Table:
    for name, value in values.items():
        document[_as_spelt(document, name)] = value
    for binding_id, chosen in keys.items():
        _set_keys(_table_in(document, "keys"), binding_id, chosen)
    return document


def _as_spelt(table: Table, name: str) -> str:
    plain = {ALIASES.get(key.strip().lower(), key.strip().lower()): key for key in table}
    return plain.get(name, name)


def _table_in(table: Table, name: str) -> Table:
    key = _as_spelt(table, name)
    if not isinstance(table.get(key), MutableMapping):
        table[key] = {}
    inner: Table = table[key]
    return inner


def _set_keys(table: Table, binding_id: str, chosen: Sequence[str]) -> None:
    area, _, name = binding_id.partition(".")
    if _as_spelt(table, binding_id) in table:  # written as "game.pause", in quotes
        name = binding_id
    elif chosen or _as_spelt(table, area) in table:
        table = _table_in(table, area)
    if chosen:
        table[_as_spelt(table, name)] = chosen[0] if len(chosen) == 1 else list(chosen)
    else:
        table.pop(_as_spelt(table, name), None)
