"""Reads a campaign: a folder of missions, or a built-in one."""

import hashlib
import json
import os
import re
from collections.abc import Mapping
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import NamedTuple

from vwtui import grants
from vwtui.errors import UserError
from vwtui.files import MAX_TOML_BYTES, naming, read_text
from vwtui.game import MAX_MISSIONS, Json
from vwtui.games.virus.maps.mapfile import read_map
from vwtui.text import quoted
from vwtui.writing import folded

AIRBORNE = Path(__file__).with_name("airborne")
OUTBREAK = Path(__file__).with_name("outbreak")
TITLES = {AIRBORNE: "Airborne", OUTBREAK: "Outbreak"}
"""The built-in campaigns: one for the swarm rules, and one for the standard rules."""
EDITIONS = {
    "Airborne": {"0.2.0": "11a7cfc9c54af86b", "0.3.0": "9b71fdcf1d917f75"},
    "Outbreak": {
        "0.1.0": "9ad84e993c696d83",
        "0.2.0": "7679e7866b1e8e8b",
        "0.3.0": "7b5c9d22c7d4b669",
    },
}
"""The `digest_of` each release's missions, which tells a saved built-in from an edited copy."""
ORDER_FILE = "order.txt"
_SKIPPED = "Skipped {}: a mission is a visible NAME.toml file in the folder itself."
_CELLS_KEY = re.compile(r"^\s*(\[\[\s*cells\s*]]|cells\s*=)", re.IGNORECASE | re.MULTILINE)


class MissionSet(NamedTuple):
    """A campaign's missions, without any player's progress."""

    title: str
    missions: dict[str, Json]
    """Checked documents in the order of play, by the names of their files."""
    warning: str | None = None
    """Names the files that were skipped but look like missions."""


def read_missions(folder: Path) -> MissionSet:
    """Reads every `.toml` file in `folder` as a mission."""
    title = TITLES.get(folder) or folder.resolve().name or "Campaign"
    files, warning = map_files(folder)
    if not 1 <= len(files) <= MAX_MISSIONS:
        problem = f"a campaign is 1 to {MAX_MISSIONS} .toml files, not {len(files):,}"
        with naming(folder):
            raise UserError(f"{problem}. {warning}" if warning else problem)
    missions = {}
    for path in files:
        mission = read_map(path, as_mission=True)
        name = mission.name or _as_text(path.stem)[:200]
        missions[_as_text(path.name)] = mission.dump() | {"name": name}
    return MissionSet(_as_text(title)[:200], missions, warning)


@cache
def built_in(folder: Path) -> MissionSet:
    """Reads a built-in campaign once, as its screen asks often. Callers must not change it."""
    return read_missions(folder)


def built_in_named(title: str) -> MissionSet | None:
    return next((built_in(folder) for folder in TITLES if TITLES[folder] == title), None)


def digest_of(missions: Mapping[str, Json]) -> str:
    text = json.dumps(list(missions.items()), sort_keys=True)
    return hashlib.sha256(text.encode()).hexdigest()[:16]


def newest_edition(saved: MissionSet) -> MissionSet | None:
    """Returns today's built-in missions if `saved` are some release's, and otherwise None."""
    is_ours = digest_of(saved.missions) in EDITIONS.get(saved.title, {}).values()
    return built_in_named(saved.title) if is_ours else None


def map_files(folder: Path) -> tuple[list[Path], str | None]:
    """Returns a folder's maps, those in `order.txt` first, and a warning of any that it skips."""
    with naming(folder):
        grants.require_path(folder)
        if os.path.isfile(folder):
            raise UserError("it is not a folder; play one file with `play virus --map`")
        try:
            found = sorted(folder.iterdir(), key=_natural_order)
        except OSError as error:
            raise UserError(f"cannot read it: {error.strerror}") from None
    files = [p for p in found if p.suffix.lower() == ".toml" and not p.name.startswith(".")]
    skipped = [quoted(p.name) for p in found if p not in files and _looks_like_mission(p)]
    warnings = [_SKIPPED.format(", ".join(skipped))] if skipped else []
    by_name = {folded(name): path for path in files for name in (path.stem, path.name)}
    listed = _listed_names(folder)
    if unknown := [quoted(name) for name in listed if folded(name) not in by_name]:
        warnings.append(f"{ORDER_FILE} names {', '.join(unknown[:5])}, which the folder lacks.")
    first = [by_name[folded(name)] for name in listed if folded(name) in by_name]
    return list(dict.fromkeys(first + files)), " ".join(warnings) or None


def _listed_names(folder: Path) -> list[str]:
    if not (order := folder / ORDER_FILE).exists():
        return []
    with naming(order):
        lines = read_text(order, MAX_TOML_BYTES).split("\n")
    return [line.strip() for line in lines if line.strip()]


def _looks_like_mission(path: Path) -> bool:
    name, extension = path.name.lower(), path.suffix.lower()[1:]
    if name.startswith("."):  # editors and macOS leave hidden companions beside a file
        return extension == "toml" and not name.startswith(("._", ".#"))
    if "toml" in name or (len(extension) >= 3 and set(extension) <= set("toml")):
        return True
    with suppress(UserError, OSError):
        if path.is_dir():
            return any(inner.suffix.lower() == ".toml" for inner in path.iterdir())
        if path.is_file() and extension != "md":  # a README may quote a mission
            return bool(_CELLS_KEY.search(read_text(path, MAX_TOML_BYTES)))
    return False


def _natural_order(path: Path) -> tuple[str, str]:
    """A sort key by which 2 comes before 10."""
    return re.sub(r"\d+", lambda digits: digits[0].zfill(20), path.stem.casefold()), path.name


def _as_text(file_name: str) -> str:
    """Replaces the bytes in a file's name that no database takes."""
    return file_name.encode(errors="replace").decode()
