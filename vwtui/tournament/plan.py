"""Which games a tournament plays. Every seed is dealt here, before any work is spread."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import combinations
from math import comb
from typing import Any, Self

from vwtui import checks
from vwtui.bots.entrants import as_typed, bot_entrants, is_student
from vwtui.bots.files import BotFiles
from vwtui.errors import UserError
from vwtui.game import AnyRules, Entrant
from vwtui.games import rules_of
from vwtui.match.seats import LIMIT_FLAGS, Limits
from vwtui.match.setup import Setup, seed_for
from vwtui.rng import derive_seed
from vwtui.text import shell_command

DEFAULT_GAMES = 20
MAX_GAMES = 1_000_000
_SAMPLE_SEED = 1


@dataclass(frozen=True)
class Fixture:
    """One game of a tournament."""

    number: int
    seed: int
    seats: tuple[int, ...]
    """For each seat, the entrant's place in the tournament's list."""
    round: int = 0
    limits: Limits | None = None
    """The limits that it is played under, if they are not the plan's."""


@dataclass(frozen=True)
class Plan:
    setup: Setup
    """All the entrants, the settings of every game, and the seed that the games' seeds are from."""
    games: int
    """The number of games for each pairing."""
    limits: Limits
    flags: tuple[str, ...]
    """The flags that give `vwtui match` the same settings."""
    alone: bool = False
    """Whether each game is split into a fixture for each bot, where bots never meet in it."""

    @classmethod
    def make(
        cls,
        game: str,
        bots: Sequence[str],
        games: int = DEFAULT_GAMES,
        seed: int | None = None,
        options: Mapping[str, Any] | None = None,
        limits: Limits | None = None,
        alone: bool = False,
    ) -> Self:
        rules, options, limits = rules_of(game), options or {}, limits or Limits()
        entrants = bot_entrants(rules, options, bots)
        if rules.contest == "duel" and len(entrants) < 2:
            raise UserError(f"a tournament needs at least 2 bots, not {len(entrants)}")
        seats = 2 if rules.contest == "duel" else 1 if alone else None
        settings = rules.settings(options, entrants[:seats])
        plan = cls(
            Setup(rules.name, seed_for(rules, seed), settings, entrants),
            checks.integer(games, "the number of games", 1, MAX_GAMES),
            limits.confined_unless_trusted(),
            option_flags(rules, options),
            alone,
        )
        if plan.total > MAX_GAMES:
            raise UserError(f"that is {plan.total:,} games in all, and the limit is {MAX_GAMES:,}")
        first = plan.setup_of(next(plan.fixtures()))
        rules.new(first.seed, settings, first.names)  # fail now if every game would
        return plan

    @property
    def is_duel(self) -> bool:
        return self.setup.rules.contest == "duel"

    @property
    def planned(self) -> int:
        """The number of games."""
        return self.games * (comb(len(self.setup.entrants), 2) if self.is_duel else 1)

    @property
    def total(self) -> int:
        """The number of fixtures."""
        return self.planned * (len(self.setup.entrants) if self.alone else 1)

    def fixtures(self) -> Iterator[Fixture]:
        """Yields round by round, so an interrupted tournament has treated all pairings alike.

        A round's pairings share its seed: they meet the same maps, whoever else has entered.
        """
        everyone = tuple(range(len(self.setup.entrants)))
        groups = list(combinations(everyone, 2)) if self.is_duel else [everyone]
        for round_ in range(self.games):
            seed = derive_seed(self.setup.seed, "game", round_)
            swapped = self.is_duel and round_ % 2 == 1
            for number, group in enumerate(groups, round_ * len(groups) + 1):
                if self.alone:
                    yield from (Fixture(number, seed, (place,), round_) for place in group)
                else:
                    yield Fixture(number, seed, group[::-1] if swapped else group, round_)

    def setup_of(self, fixture: Fixture) -> Setup:
        entrants = tuple(self.setup.entrants[place] for place in fixture.seats)
        return replace(self.setup, seed=fixture.seed, entrants=entrants)

    def with_files(self, files: Mapping[Entrant, BotFiles]) -> Self:
        return replace(self, limits=replace(self.limits, files=files))

    def files_in(self, fixture: Fixture) -> dict[Entrant, BotFiles]:
        """Returns the files of this game's bots, as far as they have been read."""
        files = self.limits.files
        return {who: files[who] for who in self.setup_of(fixture).entrants if who in files}

    def command(self, fixture: Fixture) -> str:
        """The shell command that plays this game again."""
        setup = self.setup_of(fixture)
        bots = list(map(as_typed, setup.entrants))
        limits = fixture.limits or self.limits
        flags = ["--seed", str(fixture.seed), *self.flags, *_limit_flags(limits)]
        shared = [word for path in limits.readable for word in ("--allow-read", path)]
        if setup.outside_bots and limits.confine is not False:
            flags += ["--confine", *shared]
        elif any(map(is_student, setup.entrants)):
            flags += ["--trust", *shared]
        dashed = any(bot.startswith("-") for bot in bots)
        words = [*flags, "--", *bots] if dashed else [*bots, *flags]
        return shell_command("vwtui", "match", setup.game, *words)


def sample_setup(rules: AnyRules, options: Mapping[str, Any], bot: str | None = None) -> Setup:
    """Sets up a game against a built-in bot. Raises `UserError` if the options cannot be played."""
    bots = [bot or rules.stand_in, rules.stand_in]
    setup = Setup.for_bots(rules.name, _SAMPLE_SEED, options, bots)
    rules.new(setup.seed, setup.settings, setup.names)
    return setup


def games_help(rules: AnyRules) -> str:
    whose = "each pair of bots" if rules.contest == "duel" else "the whole field"
    return f"A tournament's games for {whose}."


def option_flags(rules: AnyRules, options: Mapping[str, Any]) -> tuple[str, ...]:
    given = [option.name for option in rules.options if options.get(option.name) is not None]
    return tuple(word for name in given for word in (f"--{name}", str(options[name])))


def _limit_flags(limits: Limits) -> Iterator[str]:
    for name, flag in LIMIT_FLAGS.items():
        if getattr(limits, name) != getattr(Limits, name):
            yield from (flag, str(getattr(limits, name)))
