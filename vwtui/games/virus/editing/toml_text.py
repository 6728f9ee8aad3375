"""Writes a draft into the TOML that it was read from, touching only what has changed."""

import re
import textwrap
from collections.abc import Iterable
from typing import Any

import tomlkit
from tomlkit.exceptions import TOMLKitError
from tomlkit.items import AoT, Array, Comment, InlineTable, Item, Key, Table, Whitespace

from vwtui.errors import UserError
from vwtui.files import parse_toml
from vwtui.game import Json
from vwtui.games.virus.editing.draft import Draft, Rows
from vwtui.games.virus.maps.mapfile import ALIASES, MAP_KEYS

Body = list[tuple[Key | None, Item]]
"""A table's lines as tomlkit holds them. Comments and blank lines have no key."""

_LONGEST_LINE = 90


def rewritten(text: str, draft: Draft) -> str:
    """`text` is the file that the draft's ids count in; empty for a new one."""
    try:
        result = _rewrite(text if text.endswith("\n") or not text else f"{text}\n", draft)
        if Draft.of(parse_toml(result)).document == draft.document:
            return result
    except (TOMLKitError, UserError):
        pass
    # A layout that tomlkit cannot edit. Its comments go to the top, so that none is lost.
    comments = [line.strip() + "\n" for line in text.splitlines() if line.lstrip().startswith("#")]
    return _rewrite("".join(comments), draft)


def _rewrite(text: str, draft: Draft) -> str:
    old, document = Draft.of(parse_toml(text)), tomlkit.parse(text)
    rows = {name: (old.lists[name], new) for name, new in draft.lists.items()}
    body: Body = []
    for key, item in document.body:
        if key is None or _name(key) not in rows:
            body.append((key, item))
        elif isinstance(item, AoT):
            body += _edit_tables(key, item, *rows.pop(_name(key)))
        elif isinstance(item, Array):
            body.append((key, _edit_array(item, *rows.pop(_name(key)))))
    if draft.cells and "cells" in rows:
        body.insert(_end_of_keys(body), _raw(f"\ncells = [{_listed(draft.cells.values())}\n"))
    for name in (name for name in rows if name != "cells"):
        body += [_raw(f"\n[[{name}]]\n{_lines(row)}") for row in draft.lists[name].values()]
    in_order = {key: draft.keys[key] for key in MAP_KEYS if key in draft.keys}
    document.body[:] = _edit_lines(body, old.keys, in_order)
    return document.as_string() if text else document.as_string().lstrip("\n")


def _name(key: Key) -> str:
    """The key's name in lower case, however the file spells it."""
    typed = key.key.strip().casefold()
    return ALIASES.get(typed, typed).casefold()


def _raw(text: str) -> tuple[None, Item]:
    return None, Whitespace(text)


def _value(value: Any) -> str:
    if isinstance(value, dict):
        pairs = ", ".join(f"{key} = {_value(each)}" for key, each in value.items())
        return f"{{ {pairs} }}" if pairs else "{}"
    return str(tomlkit.item(value).as_string())


def _text_of(key: str, value: Any) -> str:
    if key != "briefing" or len(value) <= _LONGEST_LINE:
        return _value(value)
    lines = textwrap.wrap(value, _LONGEST_LINE, break_long_words=False, break_on_hyphens=False)
    return '"""' + "".join(f"\n{_value(line)[1:-1]}" for line in lines) + '"""'


def _lines(table: Json) -> str:
    return "".join(f"{key} = {_text_of(key, value)}\n" for key, value in table.items())


def _changes(old: Json, new: Json) -> dict[str, tuple[str, Any]]:
    """Each key that differs and its new value, None if it has gone, under its `_name`."""
    return {
        key.casefold(): (key, new.get(key)) for key in new | old if old.get(key) != new.get(key)
    }


def _edit_lines(body: Body, old: Json, new: Json) -> Body:
    changes, done = _changes(old, new), set()
    edited: Body = []
    for key, item in body:
        if key is None or _name(key) not in changes:
            edited.append((key, item))
            continue
        name, value = changes[_name(key)]
        if isinstance(item, Table) and isinstance(value, dict) and not key.is_dotted():
            item.value.body[:] = _edit_lines(item.value.body, old[name], value)
        elif isinstance(item, Table) or value is None:
            edited += _comments_of(item)
            continue
        else:
            item = _in_place_of(item, _text_of(name, value))
        edited.append((key, item))
        done.add(name)
    added = {name: value for name, value in changes.values() if name not in done}
    added = {name: value for name, value in added.items() if value is not None}
    if added:
        edited.insert(_end_of_keys(edited, before="cells"), _raw(_lines(added)))
    return edited


def _end_of_keys(body: Body, before: str = "") -> int:
    """Where a new line goes: after the last key, and above a comment on the table that follows."""
    last_key = last_gap = 0
    for index, (key, item) in enumerate(body, 1):
        is_section = isinstance(item, AoT | Table) and not (key and key.is_dotted())
        is_ours = isinstance(item, Whitespace) and item.s.strip()
        if is_section or is_ours or (key and _name(key) == before):
            return last_key or last_gap or (index - 1 if is_ours else 0)
        if key:
            last_key = index
        elif isinstance(item, Whitespace):
            last_gap = index
    return last_key or len(body)


def _comments_of(item: Item) -> Body:
    """The comments on lines of their own in a table that goes. They may be about what follows."""
    lines = item.value.body if isinstance(item, Table) else []
    first = next((n for n, (_, each) in enumerate(lines) if isinstance(each, Comment)), len(lines))
    return [(key, each) for key, each in lines[first:] if key is None]


def _edit_tables(key: Key, tables: AoT, old: Rows, new: Rows) -> Body:
    """Edits a list that is written as `[[cells]]` tables."""
    body: Body = []
    tail: Body = []
    for number, table in enumerate(tables.body):
        if number in new or any(isinstance(item, Comment) for _, item in tail):
            body += tail  # what stood between this table and the one before
        lines = table.value.body
        end = _end_of_keys(lines)
        lines[:], tail = lines[:end], lines[end:]
        if number in new:
            lines[:] = _edit_lines(lines, old[number], new[number])
            body.append((key, AoT([table], parsed=True)))
        else:
            body += _comments_of(table)
    added = [row for number, row in new.items() if number not in old]
    return body + [_raw(f"\n[[{key.as_string()}]]\n{_lines(row)}") for row in added] + tail


def _edit_array(array: Array, old: Rows, new: Rows) -> Item:
    """Edits a list that is written as `cells = [{ ... }]`."""
    for number in reversed(old):
        if number not in new:
            del array[number]
        elif new[number] != old[number]:
            array[number] = _edit_inline(array[number], old[number], new[number])
    if not (added := [row for number, row in new.items() if number not in old]):
        return array
    # tomlkit's `append` leaves out a comma when a comment follows the last entry.
    last_entry = array[-1].as_string() if array else "["
    before, last_entry, after = array.as_string().rpartition(last_entry)
    comma = "," if array and "," not in re.sub("#.*", "", after) else ""
    return _in_place_of(array, f"{before}{last_entry}{comma}{after[:-1].rstrip()}{_listed(added)}")


def _listed(rows: Iterable[Json]) -> str:
    return "".join(f"\n  {_value(row)}," for row in rows) + "\n]"


def _in_place_of(old: Item, text: str) -> Item:
    """A value with the indent of the old one, and the comment at the end of its line."""
    new = tomlkit.value(text)
    vars(new.trivia).update(vars(old.trivia))
    return new


def _edit_inline(table: InlineTable, old: Json, new: Json) -> Item:
    changes, pairs = _changes(old, new), []
    for key, item in table.value.body:
        if key is not None:
            _, value = changes.pop(_name(key), (None, item))
            pairs.append((key.as_string().strip(), value))
    listed = (f"{k} = {_value(v)}" for k, v in (*pairs, *changes.values()) if v is not None)
    return tomlkit.value(f"{{ {', '.join(listed)} }}")
