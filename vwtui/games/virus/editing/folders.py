"""The player's own maps and campaigns. A campaign is a folder with its own copy of each mission."""

import unicodedata
from collections import Counter
from collections.abc import Iterable
from contextlib import suppress
from itertools import chain, count
from pathlib import Path

from vwtui import grants
from vwtui.errors import UserError
from vwtui.files import MAX_TOML_BYTES, naming, read_bytes, read_toml
from vwtui.game import MAX_MISSIONS
from vwtui.games.virus.campaigns.campaign import ORDER_FILE, TITLES, map_files
from vwtui.settings import config_folder, maps_folder
from vwtui.text import quoted
from vwtui.writing import check_new_name, file_name_for, namesake, plain_write_errors, write_whole

LONGEST_CAMPAIGN_NAME = 60


def own_maps() -> list[Path]:
    with suppress(UserError):  # there is no such folder yet
        return map_files(maps_folder())[0]
    return []


def built_in_missions() -> dict[str, list[Path]]:
    """The missions' files, by the titles of their campaigns."""
    return {title: map_files(folder)[0] for folder, title in TITLES.items()}


def titled(paths: Iterable[Path]) -> dict[Path, str]:
    """The label of each map in a list. Maps that share a name show their files' names too."""
    names = {path: _name_of(path) for path in paths}
    shared = {name for name, maps in Counter(names.values()).items() if maps > 1}
    return {p: f"{name} ({p.name})" if name in shared else name for p, name in names.items()}


def _name_of(path: Path) -> str:
    with suppress(UserError):
        keys = {key.strip().casefold(): value for key, value in read_toml(path).items()}
        if isinstance(name := keys.get("name"), str) and name.strip():
            return unicodedata.normalize("NFC", name.strip())
    return path.stem


def path_for(name: str) -> Path:
    """The file of the player's own map of this name; if there is none, a file that is free."""
    named = (path for path in own_maps() if _name_of(path) == unicodedata.normalize("NFC", name))
    return next(named, None) or _free_path(_made(maps_folder()), name.lower())


def _free_path(folder: Path, name: str) -> Path:
    stem = file_name_for(name)
    paths = (folder / f"{stem}{f'-{number}' * (number > 1)}.toml" for number in count(1))
    return next(path for path in paths if not namesake(path))


def _made(folder: Path) -> Path:
    with naming(folder), plain_write_errors():
        folder.mkdir(parents=True, exist_ok=True)
    return folder


def delete_map(path: Path) -> None:
    with naming(path), plain_write_errors():
        grants.require_path(path, writing=True)
        path.unlink(missing_ok=True)


def campaigns_folder() -> Path:
    return config_folder() / "campaigns"


def own_campaigns() -> list[Path]:
    with suppress(OSError):
        folders = (p for p in campaigns_folder().iterdir() if p.is_dir() and p.name[0] != ".")
        return sorted(folders, key=lambda folder: folder.name.casefold())
    return []


def new_campaign(typed: str) -> Path:
    """Makes a campaign's folder, whose name is the campaign's title."""
    title = typed.strip()
    if not 0 < len(title) <= LONGEST_CAMPAIGN_NAME:
        raise UserError(f"a campaign's name has 1 to {LONGEST_CAMPAIGN_NAME} characters")
    taken = (*TITLES.values(), *(folder.name for folder in own_campaigns()))
    if title.casefold() in map(str.casefold, taken):
        raise UserError(f"there is already a campaign named {quoted(title)}")
    check_new_name(campaigns_folder(), title)
    return _made(campaigns_folder() / title)


def delete_campaign(folder: Path) -> None:
    for mission in map_files(folder)[0]:
        take_out(mission)
    delete_map(folder / ORDER_FILE)
    with naming(folder), plain_write_errors():
        folder.rmdir()


def put_in_order(folder: Path, missions: list[Path]) -> None:
    """No file is renamed, since a player's stars go by the files' names."""
    names = "".join(f"{mission.name}\n" for mission in missions)
    with naming(folder / ORDER_FILE):
        write_whole(folder / ORDER_FILE, names.encode(errors="replace"))


def add_mission(folder: Path, source: Path) -> None:
    """Copies `source` into the campaign, as its last mission."""
    missions = map_files(folder)[0]
    if len(missions) >= MAX_MISSIONS:
        raise UserError(f"a campaign has at most {MAX_MISSIONS} missions")
    put_in_order(folder, [*missions, _copy(source, folder)])


def take_out(mission: Path) -> Path | None:
    """Unless the same file is among the maps, it goes there, and this returns its new path."""
    others = [path for path in map_files(mission.parent)[0] if path != mission]
    contents, moved = _contents(mission), None
    same_size = (
        p for p in chain(own_maps(), *built_in_missions().values()) if _size(p) == len(contents)
    )
    if all(path.samefile(mission) or _contents(path) != contents for path in same_size):
        moved = _copy(mission, _made(maps_folder()))
    delete_map(mission)
    put_in_order(mission.parent, others)
    return moved


def _size(path: Path) -> int | None:
    with suppress(OSError):
        return path.stat().st_size
    return None


def _contents(path: Path) -> bytes:
    with naming(path):
        return read_bytes(path, MAX_TOML_BYTES)


def _copy(source: Path, folder: Path) -> Path:
    """Copies a map under its own name, or under the first like it that is free."""
    with naming(copy := _free_path(folder, source.stem)):
        write_whole(copy, _contents(source), overwrite=False)
    return copy
