"""A map that is open in the editor: its undo history, its file, and a copy against a crash."""

import base64
import os
import secrets
from collections import deque
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Self

import psutil

from vwtui import checks
from vwtui.errors import UserError
from vwtui.files import (
    MAX_TOML_BYTES,
    compact_json,
    naming,
    parse_json,
    parse_toml,
    read_bytes,
    text_of,
)
from vwtui.game import Json
from vwtui.games.virus.core import DEFAULT_RANGE, NEUTRAL
from vwtui.games.virus.editing.cells import coordinates, own_mirror
from vwtui.games.virus.editing.draft import Draft, Rows
from vwtui.games.virus.editing.toml_text import rewritten
from vwtui.games.virus.rules.rulesets import DEFAULT_RULES
from vwtui.games.virus.rules.swarm import TRAITS
from vwtui.settings import config_folder
from vwtui.text import printable
from vwtui.writing import check_new_name, encode_like, plain_write_errors, write_whole

MOST_UNDOS = 1_000
_MAX_KEPT_BYTES = 10 * MAX_TOML_BYTES


class ChangedMeanwhile(UserError):
    """The file is not as the editor last saw it. Ask the user, then save with `overwrite`."""


class Work:
    def __init__(self, draft: Draft, source: bytes = b"", path: Path | None = None) -> None:
        self.draft = draft
        self.path = path and path.absolute()
        """The map's file, or None until it is first saved."""
        self.source = source
        """The file as it was opened. Each save starts from this, so undo brings comments back."""
        self._on_disk: bytes | None = source if path and source else None
        self._saved: Json | None = draft.document
        self._past: deque[Draft] = deque(maxlen=MOST_UNDOS)
        self._future: list[Draft] = []
        self._run: object = None
        self.kept = _kept_folder() / f"{secrets.token_hex(6)}.json"
        """Where `keep` writes."""

    @classmethod
    def open(cls, path: Path, *, as_copy: bool = False) -> Self:
        """Pass `as_copy` to forget the file's path, so that saving asks for another name."""
        with naming(path):
            source = read_bytes(path, MAX_TOML_BYTES)
            draft = Draft.of(parse_toml(text_of(source)))
        return cls(replace(draft, mirror=own_mirror(draft)), source, None if as_copy else path)

    @property
    def title(self) -> str:
        return str(self.draft.keys.get("name") or (self.path.stem if self.path else "Untitled"))

    @property
    def is_unsaved(self) -> bool:
        return self.draft.document != self._saved

    def edit(self, change: Callable[[Draft], Draft], run: object = None) -> None:
        """Changes of one `run`, such as the letters of a name, replace each other: one undo."""
        goes_on = run is not None and run == self._run
        before = self._past[-1] if goes_on else self.draft
        draft = change(before)
        if draft != self.draft:
            if not goes_on:
                self._past.append(before)
            self.draft, self._run, self._future = draft, run, []

    def type_in(self, change: Callable[[Draft], Draft], field: object) -> None:
        """Apply a field's text so far. If it is refused, the value from before typing returns."""
        try:
            self.edit(change, run=field)
        except UserError:
            if self._run == field:
                self.cancel_run()
            raise

    def end_run(self) -> None:
        self._run = None

    def cancel_run(self) -> None:
        if self._run is not None:
            self.draft, self._run = self._past.pop(), None

    def undo(self) -> bool:
        if not self._past:
            return False
        self._future.append(self.draft)
        self.draft, self._run = self._past.pop(), None
        return True

    def redo(self) -> bool:
        if not self._future:
            return False
        self._past.append(self.draft)
        self.draft, self._run = self._future.pop(), None
        return True

    def save(self, path: Path, *, name: str | None = None, overwrite: bool = False) -> None:
        """Raises `ChangedMeanwhile` for its own file, and `FileInTheWay` for any other.

        The map takes the `name` only if it is saved.
        """
        draft = self.draft if name is None else self.draft.with_key("name", name)
        path = path.absolute()
        with naming(path):
            data = encode_like(self.source, rewritten(text_of(self.source), draft))
            if len(data) > MAX_TOML_BYTES:
                raise UserError(f"it would be too large: the limit is {MAX_TOML_BYTES:,} bytes")
            if not os.path.isfile(path):
                check_new_name(path.parent, path.name)
            else:
                text_of(on_disk := read_bytes(path, _MAX_KEPT_BYTES))  # only UTF-8 is written over
                if path == self.path and not overwrite:
                    if on_disk != (self._on_disk or b""):
                        raise ChangedMeanwhile("it has changed since the editor read it")
                    overwrite = True
            write_whole(path, data, overwrite=overwrite)
        if name is not None:
            self.edit(lambda now: now.with_key("name", name))
        self.path, self._on_disk, self._saved = path, data, draft.document
        self.discard()

    def keep(self) -> None:
        """Write what is unsaved where `unsaved_work` finds it, however this program ends."""
        if not self.is_unsaved:
            self.discard()
            return
        state = {
            "editor": _identity(os.getpid()),
            "path": self.path and str(self.path),
            "source": base64.b64encode(self.source).decode(),
            "on_disk": base64.b64encode(self._on_disk or b"").decode(),
            "document": self.draft.document,
            "ids": [[*rows] for rows in self.draft.lists.values()],
            "mirror": self.draft.mirror,
        }
        with naming(self.kept.parent):
            with plain_write_errors():
                self.kept.parent.mkdir(parents=True, exist_ok=True)
            write_whole(self.kept, compact_json(state).encode())

    def discard(self) -> None:
        """Drop the copy that `keep` wrote."""
        with suppress(OSError):
            self.kept.unlink()

    @classmethod
    def _recover(cls, kept: Path) -> Self | None:
        """Reads what `keep` wrote. Returns None if another editor is still at work on it."""
        state = parse_json(read_bytes(kept, _MAX_KEPT_BYTES))
        if editor := state["editor"]:  # a visitor's process cannot look itself up, and is alone
            process = checks.integer(editor[0], "editor", 1, 2**31 - 1)
            if process != os.getpid() and _identity(process) == editor:
                return None
        draft, source = Draft.of(state["document"]), base64.b64decode(state["source"])
        try:
            text_of(source)
        except UserError:  # the file is not UTF-8, so its comments cannot be kept
            source = b""
        lists: Json = {
            name: _with_ids(rows, state["ids"][place])
            for place, (name, rows) in enumerate(draft.lists.items())
            if rows  # a copy from 0.2.0 has no place for the ids of swarms and orders
        }
        draft = replace(draft, mirror=checks.integer(state["mirror"], "mirror", 1, 4), **lists)
        work = cls(draft, source, Path(state["path"]) if state["path"] else None)
        work._on_disk, work._saved, work.kept = base64.b64decode(state["on_disk"]), None, kept
        return work


def _with_ids(rows: Rows, ids: list[object]) -> Rows:
    distinct = dict.fromkeys(checks.integer(each, "an id", -checks.LARGEST) for each in ids)
    return dict(zip(distinct, rows.values(), strict=True))


def unsaved_work() -> tuple[list[Work], list[Path]]:
    """What editors left unsaved, newest first; and any such copies that are damaged."""
    found: list[Work] = []
    damaged = []
    with suppress(OSError):
        for kept in sorted(_kept_folder().glob("*.json"), key=os.path.getmtime, reverse=True):
            try:
                found += filter(None, [Work._recover(kept)])
            except (UserError, LookupError, TypeError, ValueError):
                damaged.append(kept)
    return found, damaged


def _kept_folder() -> Path:
    return config_folder() / "unsaved"


def _identity(process: int) -> list[float] | None:
    """A process's id and start time, since an id alone may be reused. None if it has ended."""
    with suppress(psutil.Error):
        if (running := psutil.Process(process)).status() != psutil.STATUS_ZOMBIE:
            return [process, running.create_time()]
    return None


def empty_draft() -> Draft:
    return Draft({"rules": DEFAULT_RULES.name}, mirror=2)


def generated_draft(kind: str, count: int, teams: int, seed: int) -> Draft:
    """Values that are the default are left out, as a person would write the file."""
    plain = DEFAULT_RULES.new_cell(0, 0, NEUTRAL, DEFAULT_RANGE)
    keys = "colour", "viruses", "mood", "defense", "attackRange", *TRAITS
    cells = {}
    for number, cell in enumerate(DEFAULT_RULES.deal(count, teams, seed, kind), 1):
        own = {key: getattr(cell, key) for key in keys if getattr(cell, key) != getattr(plain, key)}
        cells[-number] = coordinates(complex(cell.x, cell.y)) | own
    draft = replace(empty_draft(), cells=cells)
    return replace(draft, mirror=own_mirror(draft))


def work_on(path: Path) -> Work:
    """The map in a file, or an empty one that will be saved there."""
    if os.path.isfile(path):  # on Windows "aux.toml" exists everywhere, as a device
        return Work.open(path)
    if not os.path.isdir(path.parent):
        raise UserError(f"{printable(str(path))}: there is no such folder to make it in")
    if path.suffix.lower() != ".toml":  # a mistyped folder, or a map that no campaign would find
        problem = "there is no such file or folder, and a new map's name ends in .toml"
        raise UserError(f"{printable(str(path))}: {problem}")
    with naming(path):
        check_new_name(path.parent, path.name)
    return Work(empty_draft(), path=path)
