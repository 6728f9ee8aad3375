"""The folder of `--keep`: a tournament's settings, each game as it ends, and a copy of each bot.

A game is known by its round, and by the names and the code of its bots. So whatever has changed
since, those games that are still the same are found, and no others. Built-in bots and maps may
differ between releases, so each game also names the release that played it.
"""

import json
import math
import re
from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping
from contextlib import ExitStack, suppress
from dataclasses import asdict, replace
from importlib import metadata
from pathlib import Path
from typing import Any, NamedTuple

from vwtui import checks
from vwtui.bots import confinement
from vwtui.bots.entrants import EXEC, split_command
from vwtui.bots.files import KEPT_MARK, BotFiles, is_clutter, paths_in, read_files
from vwtui.bots.own_files import playing_from
from vwtui.errors import UserError
from vwtui.files import compact_json, expand_home, naming, parse_json, read_json
from vwtui.game import AnyRules, Entrant, Json, Outcome
from vwtui.match.runner import Fault
from vwtui.match.seats import LIMIT_FLAGS, LINE_BYTES_RANGE, SECONDS_RANGE, Health, Limits
from vwtui.match.setup import seed_for
from vwtui.text import shell_command
from vwtui.tournament.plan import Fixture, Plan, option_flags, sample_setup
from vwtui.tournament.playing import Record
from vwtui.writing import plain_write_errors, write_whole

FORMAT = 1
RELEASE = metadata.version("vwtui")
_RELEASE_THAT_WROTE_NO_NAME = "0.2.0"
_LOCK = ".vwtui-lock"
_MAX_SETTINGS_BYTES = 20_000_000
_LONGEST_PATH = 4096
_DAMAGE = (UserError, LookupError, TypeError, ValueError, AttributeError)

Version = tuple[str, str]
"""A bot's name and its code."""
_COPY = re.compile(r"\./bots/([\w-]+)/?")


class _Game(NamedTuple):
    seats: list[Version]
    record: Record
    release: str


class Remainder(NamedTuple):
    """How far one release's kept games go towards a plan."""

    release: str
    kept: list[Record]
    to_play: list[Fixture]
    outdated: int
    """How many of the games to play are kept, but under limits that might have changed them."""
    played_elsewhere: int
    """How many of the games to play another release has played."""


class Keep:
    """Holds the folder, so that no other tournament can use it until `close`."""

    def __init__(self, folder: Path) -> None:
        import filelock  # it is slow to import, and only `--keep` needs it

        self.folder = folder.resolve()
        self.games_file = self.folder / "games.jsonl"
        self.damaged = 0
        """The number of kept games that cannot be read. They are played again."""
        self._copies = self.folder / "bots"
        self._settings_file = self.folder / "tournament.json"
        self._codes: dict[str, str] = {}
        """The code of each bot that `hold` has copied, by the bot's name."""
        self._last_limits = Limits()
        self._cut_short = False
        self._games: dict[tuple[int, frozenset[Version]], list[_Game]] = defaultdict(list)
        """The kept games by round and bots. One may be there for several limits or releases."""
        self._lock = filelock.FileLock(self.folder / _LOCK, timeout=0)
        with naming(f"--keep {folder}"), plain_write_errors(), ExitStack() as on_failure:
            if self.folder.is_file():
                raise UserError("it is a file, not a folder")
            self.folder.mkdir(parents=True, exist_ok=True)
            if not (self.folder / KEPT_MARK).exists() and not self._is_ours_or_empty():
                raise UserError("that folder holds other files; name a new one")
            (self.folder / KEPT_MARK).open("ab").close()
            on_failure.callback(self.close)
            with suppress(OSError, NotImplementedError):  # some network file systems have no locks
                try:
                    self._lock.acquire()
                except filelock.Timeout:
                    raise UserError("another tournament is using it") from None
            self._read_games()
            on_failure.pop_all()

    def _is_ours_or_empty(self) -> bool:
        """Whether the folder is safe to use. A `cp DIR/* ...` copy lacks the hidden mark."""
        with suppress(*_DAMAGE):  # the name alone is no sign: `--json` may have been sent there
            kept = read_json(self._settings_file, _MAX_SETTINGS_BYTES)
            if {"format", "typed"} <= kept.keys():
                return True
        return all(map(is_clutter, self.folder.iterdir()))

    def close(self) -> None:
        self._lock.release()

    def settle(
        self, rules: AnyRules, seed: int | None, options: Mapping[str, Any]
    ) -> tuple[int, dict[str, Any]]:
        """Returns the seed and the options of the first run. Given ones must agree with them."""
        given = {name: value for name, value in options.items() if value is not None}
        if not (self._games or self.damaged):
            self._begin(rules, seed_for(rules, seed), given)
        with naming(self._settings_file):
            try:
                kept = read_json(self._settings_file, _MAX_SETTINGS_BYTES)
                if checks.integer(kept["format"], "its format", low=1) > FORMAT:
                    raise UserError("a newer version of vwtui wrote it")
                game, kept_seed, typed = kept["game"], seed_for(rules, kept["seed"]), kept["typed"]
                copied = {name: str(self.folder / path) for name, path in kept["files"].items()}
                kept_options, known = kept["options"] | copied, list(kept["settings"])
                if game == rules.name:
                    kept_options = _checked_options(rules, kept_options)
                    changed = _defaults_that_changed(rules, kept_options, known[0])
                    kept_options |= changed
                    typed += "".join(f" --{name} {value}" for name, value in changed.items())
            except (LookupError, TypeError, AttributeError):
                raise UserError("it is damaged; use another folder") from None
        # What is left out is as it was kept, unless it would override an option that is given.
        overriding = {option.overridden_by for option in rules.options if option.name in given}
        asked = {k: v for k, v in kept_options.items() if k not in overriding} | given
        if not (
            game == rules.name
            and seed in (None, kept_seed)
            and sample_setup(rules, asked).settings in known
        ):
            raise UserError(
                f"{self.folder} holds a tournament with other settings, or on a map that has "
                f"changed since: {typed}. Give those or none, or --keep another folder"
            )
        return kept_seed, kept_options

    def _begin(self, rules: AnyRules, seed: int, options: dict[str, Any]) -> None:
        settings, copied = sample_setup(rules, options).settings, {}
        for option in rules.options:
            if option.kind == "path" and option.name in options:
                path = Path(expand_home(options[option.name])).resolve()
                with naming(path):
                    inside = paths_in(path, any_link=True) if path.is_dir() else {"": path}
                    paths = {
                        Path(path.name, name).as_posix(): file for name, file in inside.items()
                    }
                    copy = BotFiles("", read_files(paths)).store(self._copies, option.name)
                copied[option.name] = copy / path.name
        from_copies = sample_setup(rules, options | {k: str(v) for k, v in copied.items()}).settings
        document = {
            "format": FORMAT,
            "game": rules.name,
            "seed": seed,
            "typed": shell_command(rules.name, "--seed", seed, *option_flags(rules, options)),
            "options": options,
            "files": {k: path.relative_to(self.folder).as_posix() for k, path in copied.items()},
            "settings": [settings] if from_copies == settings else [settings, from_copies],
        }
        with naming(self._settings_file):
            write_whole(self._settings_file, json.dumps(document).encode())

    def limits_as_before(self, limits: Limits, typed: Collection[str]) -> Limits:
        """A limit whose flag was left out stays as it was in the latest game."""
        left_out = [name for name in LIMIT_FLAGS if name not in typed]
        return replace(limits, **{name: getattr(self._last_limits, name) for name in left_out})

    def hold(self, entrant: Entrant, bot: BotFiles) -> Entrant:
        """Returns the entrant as it plays from its copy, or unchanged if it has no files."""
        if not bot.files:
            return entrant
        copy = bot.store(self._copies, entrant.name)
        place = f"./bots/{copy.name}"  # it is named after its contents, so it stands for the code
        words = _words(bot.command) if bot.command.startswith(EXEC) else [f"{place}/{bot.command}"]
        self._codes[entrant.name] = " ".join([f"{place}/{bot.folder}".rstrip("/"), *words])
        return playing_from(copy, bot, entrant)

    def holds(self, entrant: Entrant) -> bool:
        return entrant.name in self._codes

    def _code(self, entrant: Entrant) -> str:
        return self._codes.get(entrant.name) or " ".join(_words(str(entrant.bot)))

    def has_seen_play(self, entrant: Entrant, limits: Limits) -> bool:
        """Whether the bot, as it is now, has answered a turn in a kept game that stands."""
        version = _version(entrant.name, self._code(entrant))
        return any(
            record.health[seats.index(version)].answered and _still_stands(record, limits)
            for games in self._games.values()
            for seats, record, _ in games
            if version in seats
        )

    def remainders(self, plan: Plan) -> list[Remainder]:
        """Returns a remainder for each release that has played here, and this release's first."""
        releases = {game.release for games in self._games.values() for game in games}
        return [self._remainder(plan, each) for each in [RELEASE, *sorted(releases - {RELEASE})]]

    def _remainder(self, plan: Plan, release: str) -> Remainder:
        versions = [_version(each.name, self._code(each)) for each in plan.setup.entrants]
        kept, to_play, outdated, played_elsewhere = [], [], 0, 0
        for fixture in plan.fixtures():
            key = fixture.round, frozenset(versions[place] for place in fixture.seats)
            every = self._games.get(key, [])
            standing = own = [game for game in every if game.release == release]
            if own and plan.setup_of(fixture).outside_bots:
                standing = [game for game in own if _still_stands(game.record, plan.limits)]
            if standing:
                seats, record, _ = standing[-1]
                places = tuple(map(versions.index, seats))  # as they sat, whatever today's order
                fixture = replace(fixture, seats=places, limits=record.fixture.limits)
                kept.append(replace(record, fixture=fixture))
            else:
                to_play.append(fixture)
                outdated += bool(own)
                played_elsewhere += bool(every and not own)
        return Remainder(release, kept, to_play, outdated, played_elsewhere)

    def add(self, plan: Plan, record: Record) -> None:
        fixture, limits = record.fixture, record.fixture.limits or plan.limits
        line = {
            "round": fixture.round,
            "seats": [(each.name, self._code(each)) for each in plan.setup_of(fixture).entrants],
            "outcome": asdict(record.outcome),
            "ticks": record.ticks,
            "errors": record.errors,
            "health": record.health,
            "faults": [asdict(fault) for fault in record.faults],
            "limits": {name: getattr(limits, name) for name in LIMIT_FLAGS},
            "confined": limits.confine,
            "readable": limits.readable,
            "command": plan.command(fixture),
            "release": RELEASE,
        }
        with naming(self.games_file), plain_write_errors(), self.games_file.open("ab") as file:
            file.write(b"\n" * self._cut_short + compact_json(line).encode() + b"\n")
        self._cut_short = False

    def _read_games(self) -> None:
        for line in _lines(self.games_file):
            self._cut_short = not line.endswith(b"\n")
            try:
                game = _load_game(parse_json(line))
            except _DAMAGE:
                self.damaged += 1
            else:
                self._games[game.record.fixture.round, frozenset(game.seats)].append(game)
                self._last_limits = game.record.fixture.limits or self._last_limits


def _defaults_that_changed(rules: AnyRules, options: Json, settings: Json) -> Json:
    """The options that the first run left out, and whose defaults would now give other settings."""
    today = sample_setup(rules, options).settings
    plain = {option.name for option in rules.options if option.kind in ("choice", "integer")}
    left_out = (plain - options.keys()) & settings.keys() & today.keys()
    changed = {name: settings[name] for name in left_out if settings[name] != today[name]}
    return _checked_options(rules, changed)


def _checked_options(rules: AnyRules, options: Json) -> Json:
    checked = dict(options)
    for option in (option for option in rules.options if option.name in options):
        name = option.name
        if option.kind == "integer":
            checked[name] = checks.integer(options[name], name, option.low, option.high)
        else:
            checks.string(options[name], name, _LONGEST_PATH)
    return checked


def _words(bot: str) -> list[str]:
    return split_command(bot) if bot.startswith(EXEC) else [bot]


def _version(name: str, code: str) -> Version:
    """Spells a bot's code so that `./bots/a-1 python3 a.py` equals `python3 ./bots/a-1/a.py`."""
    words = [word.removeprefix("./") for word in _COPY.sub("", code).split()]
    return name, " ".join([*sorted(set(_COPY.findall(code))), *words])


def _still_stands(record: Record, now: Limits) -> bool:
    """Whether a kept game holds under `now`: the same limits, or wider ones that it never hit."""
    then = record.fixture.limits or now
    # A game from 0.2.0 does not say how it was confined.
    if then.confine is not None and (then.confine, then.readable) != (now.confine, now.readable):
        return False
    unset = confinement.MEGABYTES if now.confine else math.inf
    pairs = [(getattr(then, name) or unset, getattr(now, name) or unset) for name in LIMIT_FLAGS]
    return all(old == new or (old < new and not any(record.errors)) for old, new in pairs)


def _lines(path: Path) -> Iterator[bytes]:
    with suppress(FileNotFoundError), path.open("rb") as file:
        yield from filter(bytes.strip, file)


def _load_game(line: Json) -> _Game:
    seats = [_version(str(name), str(code)) for name, code in line["seats"]]
    outcome = Outcome(**line["outcome"])
    for score in outcome.scores:
        checks.number(score, "a score")
    if outcome.winner is not None:
        winner = checks.integer(outcome.winner, "the winner", 0, len(seats) - 1)
        outcome = replace(outcome, winner=winner)
    errors = tuple(checks.integer(count, "errors") for count in line["errors"])
    health = tuple(Health(*each) for each in line["health"])
    if not len(seats) == len(outcome.scores) == len(errors) == len(health):
        raise ValueError
    faults = tuple(Fault(**fault) for fault in line["faults"])
    if not all(isinstance(fault.bot, str) and isinstance(fault.message, str) for fault in faults):
        raise TypeError
    fixture = Fixture(0, 0, (), checks.integer(line["round"], "round"), _load_limits(line))
    outcome = replace(outcome, scores=tuple(outcome.scores))
    ticks = checks.integer(line["ticks"], "ticks")
    release = checks.string(line.get("release", _RELEASE_THAT_WROTE_NO_NAME), "release")
    return _Game(seats, Record(fixture, outcome, ticks, errors, faults, health), release)


def _load_limits(line: Json) -> Limits:
    limits = {name: line["limits"][name] for name in LIMIT_FLAGS}
    for name in "start_seconds", "turn_seconds", "hang_seconds":
        checks.number(limits[name], name, *SECONDS_RANGE)
    limits["line_bytes"] = checks.integer(limits["line_bytes"], "line_bytes", *LINE_BYTES_RANGE)
    if limits["megabytes"] is not None:
        limits["megabytes"] = checks.integer(limits["megabytes"], "megabytes", 1, 10**10)
    confined = checks.flag(line["confined"], "confined") if "confined" in line else None
    return Limits(**limits, confine=confined, readable=tuple(map(str, line.get("readable", ()))))
