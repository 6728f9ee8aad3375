"""The folder of `--keep`: a tournament's settings, each game as it ends, and a copy of each bot.

A game is known by its round, and by the names and the code of its bots. So whatever has changed
since, those games that are still the same are found, and no others.
"""

import json
import math
import re
import sys
from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping
from contextlib import suppress
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any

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
from vwtui.shell_quoting import shell_command
from vwtui.tournament.plan import Fixture, Plan, option_flags
from vwtui.tournament.record import Record
from vwtui.tournament.trial import sample_setup
from vwtui.writing import plain_write_errors, write_whole

FORMAT = 1
_MAX_SETTINGS_BYTES = 20_000_000
_LONGEST_PATH = 4096
_DAMAGE = (UserError, LookupError, TypeError, ValueError, AttributeError)

Version = tuple[str, str]
"""A bot's name and its code."""
_Game = tuple[list[Version], Record]
_COPY = re.compile(r"\./bots/([\w-]+)/?")


class Keep:
    """Use it in a `closing`: until then, no other tournament can use the folder."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder.resolve()
        self.copies = self.folder / "bots"
        self._codes: dict[str, str] = {}
        """By name, for the bots that it holds today."""
        self._last_limits = Limits()
        self.damaged = 0
        """The lines of the results that cannot be read. Their games are played again."""
        self._settings_file = self.folder / "tournament.json"
        self.games_file = self.folder / "games.jsonl"
        self._cut_short = False
        self._games: dict[tuple[int, frozenset[Version]], list[_Game]] = defaultdict(list)
        """One game may have been played under several limits."""
        with naming(f"--keep {folder}"), plain_write_errors():
            if self.folder.is_file():
                raise UserError("it is a file, not a folder")
            self.folder.mkdir(parents=True, exist_ok=True)
            if not (self.folder / KEPT_MARK).exists() and not self._is_ours_or_empty():
                raise UserError("that folder holds other files; name a new one")
            self._lock = (self.folder / KEPT_MARK).open("ab")
            try:
                self._take_lock()
                self._read_games()
            except BaseException:
                self.close()
                raise

    def _is_ours_or_empty(self) -> bool:
        """A copy made with `cp DIR/* ...` lacks the hidden mark, and is still ours."""
        with suppress(*_DAMAGE):  # the name alone is no sign: `--json` may have been sent there
            kept = read_json(self._settings_file, _MAX_SETTINGS_BYTES)
            if {"format", "typed"} <= kept.keys():
                return True
        return all(map(is_clutter, self.folder.iterdir()))

    def _take_lock(self) -> None:
        if sys.platform != "win32":
            import fcntl

            with suppress(OSError):  # some network file systems have no locks
                try:
                    fcntl.flock(self._lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
                except BlockingIOError:
                    raise UserError("another tournament is using it") from None

    def close(self) -> None:
        self._lock.close()

    def settle(
        self, rules: AnyRules, seed: int | None, options: Mapping[str, Any]
    ) -> tuple[int, dict[str, Any]]:
        """The seed and the game's options: those that the first run had. Others are refused."""
        given = {name: value for name, value in options.items() if value is not None}
        if not self._games:
            self._begin(rules, seed_for(rules, seed), given)
        with naming(self._settings_file):
            try:
                kept = read_json(self._settings_file, _MAX_SETTINGS_BYTES)
                if checks.integer(kept["format"], "its format", low=1) > FORMAT:
                    raise UserError("a newer version of vwtui wrote it")
                game, kept_seed, typed = kept["game"], seed_for(rules, kept["seed"]), kept["typed"]
                copied = {name: str(self.folder / path) for name, path in kept["files"].items()}
                kept_options, known = kept["options"] | copied, list(kept["settings"])
                _check_options(rules, kept_options)
            except (LookupError, TypeError, AttributeError):
                raise UserError("it is damaged; use another folder") from None
        if not (
            game == rules.name
            and seed in (None, kept_seed)
            and sample_setup(rules, given or kept_options).settings in known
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
                    copy = BotFiles("", read_files(paths)).store(self.copies, option.name)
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
        copy = bot.store(self.copies, entrant.name)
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
            for seats, record in games
            if version in seats
        )

    def split(self, plan: Plan) -> tuple[list[Record], list[Fixture], int]:
        """The plan's games that are kept, those to play, and how many of these it outdates."""
        versions = [_version(each.name, self._code(each)) for each in plan.setup.entrants]
        kept, to_play, outdated = [], [], 0
        for fixture in plan.fixtures():
            key = fixture.round, frozenset(versions[place] for place in fixture.seats)
            games = self._games.get(key, [])
            if games and plan.setup_of(fixture).outside_bots:
                games = [game for game in games if _still_stands(game[1], plan.limits)]
                outdated += not games
            if games:
                seats, record = games[-1]
                places = tuple(map(versions.index, seats))  # as they sat, whatever today's order
                fixture = replace(fixture, seats=places, limits=record.fixture.limits)
                kept.append(replace(record, fixture=fixture))
            else:
                to_play.append(fixture)
        return kept, to_play, outdated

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
        }
        with naming(self.games_file), plain_write_errors(), self.games_file.open("ab") as file:
            file.write(b"\n" * self._cut_short + compact_json(line).encode() + b"\n")
        self._cut_short = False

    def _read_games(self) -> None:
        for line in _lines(self.games_file):
            self._cut_short = not line.endswith(b"\n")
            try:
                seats, record = _load_game(parse_json(line))
            except _DAMAGE:
                self.damaged += 1
            else:
                self._games[record.fixture.round, frozenset(seats)].append((seats, record))
                self._last_limits = record.fixture.limits or self._last_limits


def _check_options(rules: AnyRules, options: Mapping[str, Any]) -> None:
    for option in (option for option in rules.options if option.name in options):
        if option.kind == "integer":
            checks.integer(options[option.name], option.name, option.low, option.high)
        else:
            checks.string(options[option.name], option.name, _LONGEST_PATH)


def _words(bot: str) -> list[str]:
    return split_command(bot) if bot.startswith(EXEC) else [bot]


def _version(name: str, code: str) -> Version:
    """Alike for `./bots/a-1 python3 a.py` and for `python3 ./bots/a-1/a.py`, which 0.2.0 wrote."""
    words = [word.removeprefix("./") for word in _COPY.sub("", code).split()]
    return name, " ".join([*sorted(set(_COPY.findall(code))), *words])


def _still_stands(record: Record, now: Limits) -> bool:
    """Whether these limits would give the same game: they are its own, or wider than it needed."""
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
        checks.integer(outcome.winner, "the winner", 0, len(seats) - 1)
    errors = tuple(checks.integer(count, "errors") for count in line["errors"])
    health = tuple(Health(*each) for each in line["health"])
    if not len(seats) == len(outcome.scores) == len(errors) == len(health):
        raise ValueError
    faults = tuple(Fault(**fault) for fault in line["faults"])
    fixture = Fixture(0, 0, (), checks.integer(line["round"], "round"), _load_limits(line))
    outcome = replace(outcome, scores=tuple(outcome.scores))
    return seats, Record(
        fixture, outcome, checks.integer(line["ticks"], "ticks"), errors, faults, health
    )


def _load_limits(line: Json) -> Limits:
    limits = {name: line["limits"][name] for name in LIMIT_FLAGS}
    for name in "start_seconds", "turn_seconds", "hang_seconds":
        checks.number(limits[name], name, *SECONDS_RANGE)
    checks.integer(limits["line_bytes"], "line_bytes", *LINE_BYTES_RANGE)
    if limits["megabytes"] is not None:
        checks.integer(limits["megabytes"], "megabytes", 1, 10**10)
    confined = checks.flag(line["confined"], "confined") if "confined" in line else None
    return Limits(**limits, confine=confined, readable=tuple(map(str, line.get("readable", ()))))
