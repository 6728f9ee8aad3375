"""Who plays what: all that is needed to begin a game, or to begin it again."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, replace
from typing import Any, Self

from vwtui import checks
from vwtui.game import AnyRules, Entrant, Json
from vwtui.games import rules_of
from vwtui.match.entrants import bot_entrants, is_outside, resolve_entrants
from vwtui.rng import fresh_seed

MAX_SEED = 2**64 - 1


@dataclass(frozen=True)
class Setup:
    game: str
    seed: int
    settings: Json
    entrants: tuple[Entrant, ...]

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

    @property
    def rules(self) -> AnyRules:
        return rules_of(self.game)

    @property
    def names(self) -> list[str]:
        return [entrant.name for entrant in self.entrants]

    @property
    def person(self) -> int | None:
        """The seat that a person plays, if any."""
        return next((seat for seat, entrant in enumerate(self.entrants) if entrant.person), None)

    @property
    def outside_bots(self) -> list[str]:
        """The programs that this game would run. Ask before running those that a save names."""
        bots = [entrant.bot for entrant in self.entrants if entrant.bot]
        return list(dict.fromkeys(bot for bot in bots if is_outside(self.rules, bot)))

    def without_outside_bots(self) -> Self:
        outside, stand_in = self.outside_bots, self.rules.stand_in
        entrants = [replace(e, bot=stand_in) if e.bot in outside else e for e in self.entrants]
        return replace(self, entrants=tuple(entrants))

    def taken_over(self, seat: int) -> Self:
        """This game with a person in `seat`."""
        entrants = list(self.entrants)
        helper = entrants[seat].bot if self.rules.assisted else None
        entrants[seat] = replace(entrants[seat], bot=helper, person=True)
        return replace(self, entrants=tuple(entrants))

    def dump(self) -> Json:
        return {
            "game": self.game,
            "seed": self.seed,
            "settings": self.settings,
            "entrants": [asdict(entrant) for entrant in self.entrants],
        }

    @classmethod
    def load(cls, data: Json) -> Self:
        entrants = tuple(
            Entrant(
                checks.string(entrant["name"], "a name"),
                None if entrant["bot"] is None else checks.string(entrant["bot"], "a bot", 10_000),
                checks.flag(entrant["person"], "person"),
            )
            for entrant in checks.array(data["entrants"], "entrants")
        )
        seed = checks.integer(data["seed"], "seed", -MAX_SEED, MAX_SEED)
        settings = checks.table(data["settings"], "settings")
        return cls(rules_of(data["game"]).name, seed, settings, entrants)


def seed_for(rules: AnyRules, seed: int | None) -> int:
    if seed is not None:
        return checks.integer(seed, "the seed", -MAX_SEED, MAX_SEED)
    return fresh_seed() if rules.default_seed is None else rules.default_seed
