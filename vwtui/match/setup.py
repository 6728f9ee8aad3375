"""A game's seed, settings and players: all that is needed to start it, or to start it again."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, replace
from typing import Any, Self

from vwtui import checks
from vwtui.bots.entrants import LONGEST_COMMAND, bot_entrants, resolve_entrants
from vwtui.errors import UserError
from vwtui.game import AnyRules, Entrant, Friends, Json
from vwtui.games import rules_of
from vwtui.rng import fresh_seed

MAX_SEED = 2**64 - 1
MISSION_SEED = 1
"""Every try at a mission has this seed, so that a player can improve on a plan."""


@dataclass(frozen=True)
class Setup:
    game: str
    seed: int
    settings: Json
    entrants: tuple[Entrant, ...]
    rated: bool = False
    """Whether the game was begun as a rated one, which only Quick match does."""
    targets: tuple[int, ...] | None = None
    """For a daily map, the most ticks for each medal. It is empty if 0.2.0 began the game."""

    @classmethod
    def for_person(cls, game: str, seed: int | None, options: Mapping[str, Any]) -> Self:
        rules = rules_of(game)
        settings = rules.settings(options, None)
        entrants = resolve_entrants(rules, rules.lineup(options, settings))
        return cls(rules.name, seed_for(rules, seed), settings, entrants)

    @classmethod
    def for_bots(
        cls, game: str, seed: int | None, options: Mapping[str, Any], bots: Sequence[str]
    ) -> Self:
        rules = rules_of(game)
        entrants = bot_entrants(rules, options, bots)
        return cls(rules.name, seed_for(rules, seed), rules.settings(options, entrants), entrants)

    @classmethod
    def for_friends(
        cls, game: str, seed: int | None, options: Mapping[str, Any], people: int
    ) -> Self:
        """The first seats are for people, who get their names as they join."""
        rules = rules_of(game)
        options = friends_of(rules).options(options, people)
        settings = rules.settings(options, None)
        lineup = rules.lineup(options, settings)
        if people > len(lineup):
            raise UserError(f"a game of {len(lineup)} sides has no room for {people} people")
        entrants = (Entrant("", person=True),) * people + resolve_entrants(rules, lineup[people:])
        return cls(rules.name, seed_for(rules, seed), settings, entrants)

    @classmethod
    def for_mission(cls, game: str, document: Json) -> Self:
        """The setup for a campaign's mission. Raises `UserError` if it cannot be played."""
        rules = rules_of(game)
        if rules.missions is None:
            raise UserError(f"{game} has no missions")
        settings = rules.missions.settings(document)
        entrants = resolve_entrants(rules, rules.lineup({}, settings))
        return cls(rules.name, MISSION_SEED, settings, entrants)

    @property
    def rules(self) -> AnyRules:
        return rules_of(self.game)

    @property
    def names(self) -> list[str]:
        return [entrant.name for entrant in self.entrants]

    @property
    def person(self) -> int | None:
        """The first seat that a person plays at this machine, if any."""
        return next((seat for seat in self.people if not self.entrants[seat].remote), None)

    @property
    def people(self) -> list[int]:
        return [seat for seat, entrant in enumerate(self.entrants) if entrant.person]

    @property
    def outside_bots(self) -> list[str]:
        """The programs that this game would run. Ask before running those that a save names."""
        bots = [entrant.bot for entrant in self.entrants if entrant.bot]
        return list(dict.fromkeys(bot for bot in bots if bot not in self.rules.bots))

    @property
    def outside_seats(self) -> list[int]:
        outside = self.outside_bots
        return [seat for seat, entrant in enumerate(self.entrants) if entrant.bot in outside]

    def without_outside_bots(self) -> Self:
        outside, stand_in = self.outside_bots, self.rules.stand_in
        entrants = [_with_bot(e, stand_in) if e.bot in outside else e for e in self.entrants]
        return replace(self, entrants=tuple(entrants))

    def without_friends(self) -> Self:
        """Returns this setup with the built-in stand-in in the seat of each remote person."""
        bot = self.rules.stand_in
        entrants = [Entrant(e.name, bot) if e.remote else e for e in self.entrants]
        return replace(self, entrants=tuple(entrants))

    def taken_over(self, seat: int) -> Self:
        """Returns this setup with a person playing `seat`."""
        entrants = list(self.entrants)
        entrants[seat] = replace(entrants[seat], person=True, remote=False)
        if not self.rules.assisted:
            entrants[seat] = _with_bot(entrants[seat], None)
        return replace(self, entrants=tuple(entrants))

    def dump(self) -> Json:
        return {
            "game": self.game,
            "seed": self.seed,
            "settings": self.settings,
            "entrants": [_dump_entrant(entrant) for entrant in self.entrants],
            **({"rated": True} if self.rated else {}),
            **({} if self.targets is None else {"targets": list(self.targets)}),
        }

    @classmethod
    def load(cls, data: Json) -> Self:
        entrants = tuple(map(_load_entrant, checks.array(data["entrants"], "entrants")))
        seed = checks.integer(data["seed"], "seed", -MAX_SEED, MAX_SEED)
        settings = checks.table(data["settings"], "settings")
        rated = checks.flag(data.get("rated", False), "rated")
        if (targets := data.get("targets")) is not None:
            targets = tuple(checks.integer(n, "a target") for n in checks.array(targets, "targets"))
        return cls(rules_of(data["game"]).name, seed, settings, entrants, rated, targets)


def _with_bot(entrant: Entrant, bot: str | None) -> Entrant:
    return replace(entrant, bot=bot, folder=None, owns_folder=False)


def _dump_entrant(entrant: Entrant) -> Json:
    always = ("name", "bot", "person")
    return {key: value for key, value in asdict(entrant).items() if value or key in always}


def _load_entrant(data: Json) -> Entrant:
    name, bot, folder = data["name"], data["bot"], data.get("folder")
    return Entrant(
        checks.string(name, "a name"),
        None if bot is None else checks.string(bot, "a bot", LONGEST_COMMAND),
        checks.flag(data["person"], "person"),
        None if folder is None else checks.string(folder, "a bot's folder", 10_000),
        checks.flag(data.get("remote", False), "remote"),
        checks.flag(data.get("owns_folder", False), "owns_folder"),
    )


def friends_of(rules: AnyRules) -> Friends:
    if rules.friends is None:
        raise UserError(f"{rules.name} cannot be hosted")
    return rules.friends


def seed_for(rules: AnyRules, seed: int | None) -> int:
    if seed is not None:
        return checks.integer(seed, "the seed", -MAX_SEED, MAX_SEED)
    return fresh_seed() if rules.default_seed is None else rules.default_seed
