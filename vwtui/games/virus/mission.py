"""A mission as it is played, and the folders of them that make campaigns."""

import re
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple, Self

from vwtui.errors import UserError
from vwtui.files import naming
from vwtui.game import Json
from vwtui.games.virus.battle import Battle
from vwtui.games.virus.hints import Hint, build_hint
from vwtui.games.virus.mapfile import check_map, check_mission, ids_of, objective_of, read_map
from vwtui.games.virus.objective import Objective
from vwtui.text import counted

BUILT_IN = Path(__file__).with_name("outbreak")
MAX_MISSIONS = 200


class Par(NamedTuple):
    """What three stars and two take: a win by this tick, or in `survive` this many cells."""

    three: int
    two: int


@dataclass(frozen=True)
class Mission:
    name: str
    briefing: str
    objective: Objective
    ticks: int | None
    par: Par | None
    hints: tuple[Hint, ...]

    @classmethod
    def of(cls, document: object) -> Self:
        """From a file's contents, or from the copy that a save or a campaign carries."""
        checked = check_mission(document)
        ids = ids_of(checked["cells"])
        return cls(
            checked["name"],
            checked["briefing"],
            objective_of(checked),
            checked.get("ticks"),
            Par(**checked["par"]) if "par" in checked else None,
            tuple(build_hint(hint, ids) for hint in checked["hints"]),
        )

    @classmethod
    def played_with(cls, settings: Json) -> Self | None:
        """The mission in a game's settings, if there is one."""
        if "map" in settings and "objective" in check_map(settings["map"]):
            return cls.of(settings["map"])
        return None

    @property
    def goal(self) -> str:
        if self.objective.kind == "survive":
            return f"Survive for {counted(self.ticks or 0, 'tick')}"
        marked = len(self.objective.capture)
        task = {0: "Take every rival cell", 1: "Capture the marked cell"}.get(
            marked, f"Hold all {marked} marked cells"
        )
        return task if self.ticks is None else f"{task} by tick {self.ticks:,}"

    def terms(self, stars: int) -> str:
        """What it takes to earn this many stars."""
        if self.par is None or stars == 1:
            return "any win"
        figure = self.par.three if stars == 3 else self.par.two
        if self.objective.kind == "survive":
            return f"with {counted(figure, 'cell')}"
        return f"by tick {figure:,}"

    def prospect(self, battle: Battle) -> int:
        """The stars that a win would earn just now."""
        if self.par is None:
            return 3
        if self.objective.kind == "survive":
            return 1 + sum(battle.holdings[0].cells >= cells for cells in self.par)
        return 1 + sum(battle.tick <= tick for tick in self.par)

    def stars(self, battle: Battle) -> int:
        """0 unless it is won."""
        return self.prospect(battle) if battle.outcome and battle.outcome.winner == 0 else 0


class Pack(NamedTuple):
    """A campaign that nobody has begun."""

    title: str
    missions: dict[str, Json]
    """Checked documents in the order of play, by the names of their files."""


def read_pack(folder: Path | None = None) -> Pack:
    """Every `.toml` file in `folder`, or the built-in campaign."""
    title = "Outbreak" if folder is None else folder.resolve().name or "Campaign"
    missions = {}
    for path in _mission_files(folder or BUILT_IN):
        document = read_map(path)
        with naming(path):
            missions[_as_text(path.name)] = check_mission(
                {**document, "name": document["name"] or _as_text(path.stem)[:200]}
            )
    return Pack(_as_text(title)[:200], missions)


def _mission_files(folder: Path) -> list[Path]:
    with naming(folder):
        try:
            found = [path for path in folder.iterdir() if path.suffix.lower() == ".toml"]
        except NotADirectoryError:
            raise UserError("it is not a folder; play one file with `play virus --map`") from None
        except OSError as error:
            raise UserError(f"cannot read it: {error.strerror}") from None
        # Editors and macOS leave hidden companions beside a file.
        files = [path for path in found if not path.name.startswith(".")]
        if not 1 <= len(files) <= MAX_MISSIONS:
            raise UserError(f"a campaign is 1 to {MAX_MISSIONS} .toml files, not {len(files):,}")
    return sorted(files, key=_natural_order)


def _natural_order(path: Path) -> tuple[str, str]:
    """2 comes before 10."""
    return re.sub(r"\d+", lambda digits: digits[0].zfill(20), path.stem.casefold()), path.name


def _as_text(file_name: str) -> str:
    """A file's name may hold bytes that no database takes."""
    return file_name.encode(errors="replace").decode()
