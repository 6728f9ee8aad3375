"""Plays one match after another, with actions in and rewards out, for both environments."""

import operator
import warnings
from collections.abc import Mapping, Sequence
from contextlib import suppress
from functools import cached_property
from typing import Any, NamedTuple, SupportsIndex, cast

import numpy as np
from gymnasium import spaces
from gymnasium.error import ResetNeeded

from vwtui import checks
from vwtui.bots.entrants import resolve_entrants
from vwtui.env.virus.pictures import Frame, frame, picture
from vwtui.errors import UserError
from vwtui.game import Entrant, Json, Refusal
from vwtui.games.virus.definition import RULES
from vwtui.games.virus.policy import Encoder, Observation
from vwtui.games.virus.rules.battle import Battle
from vwtui.match.runner import Fault, Match
from vwtui.match.setup import Setup
from vwtui.text import quoted

RENDER_MODES = ["ansi", "human", "rgb_array"]
METADATA = {"render_modes": RENDER_MODES, "render_fps": 10}
_OPTIONS = {option.name: option for option in RULES.options}


class Feedback(NamedTuple):
    """What a step tells an agent, beside its observation."""

    reward: float
    terminated: bool
    truncated: bool
    info: Json


class Episodes:
    def __init__(
        self,
        options: Mapping[str, Any],
        shaping: float,
        render_mode: str | None,
        only_seat: int | None = None,
    ) -> None:
        """Agents play every seat. With `only_seat`, one agent plays that seat and bots the rest."""
        values = dict(_checked(*option) for option in options.items() if option[1] is not None)
        for option in RULES.options:
            if warning := option.warning(values):
                warnings.warn(warning, stacklevel=3)
        # Ask for the settings of a game between bots, since those always have a tick limit.
        self._settings = RULES.settings(values, [Entrant("")] * 2)
        self._shaping = checks.number(plain(shaping), "shaping")
        self._render_mode = render_mode and checks.choice(render_mode, "render_mode", RENDER_MODES)

        # The teams and the number of cells do not depend on the seed.
        sample = RULES.new(0, self._settings, [""] * self._settings["teams"])
        self.teams = list(sample.seats)
        self.encoder = Encoder(sample.briefing(), len(sample.view(0).cells))
        entrants = [Entrant(team) for team in self.teams]
        if only_seat is not None:
            checks.integer(only_seat, "seat", high=len(entrants) - 1)
            entrants = list(RULES.lineup(values, self._settings))[1:]
            entrants.insert(only_seat, Entrant("agent"))
        self._entrants = resolve_entrants(RULES, entrants)
        self._start: tuple[Setup, Json | None] | None = None
        self._played: list[Sequence[Sequence[Any]]] = []
        """Every seat's orders in each tick since `_start`."""
        self.playing: list[int] = []
        """The seats of the agents whose episode is not over."""

    def observation_space(self) -> spaces.Space[Any]:
        cells = spaces.Box(-checks.LARGEST, checks.LARGEST, self.encoder.shape, np.float32)
        mask = spaces.MultiBinary(self.encoder.action_count)
        return spaces.Dict({"observation": cells, "action_mask": mask})

    def action_space(self) -> spaces.Space[Any]:
        return spaces.Discrete(self.encoder.action_count)

    @cached_property
    def _match(self) -> Match:
        """The match starts at first use, so a copy that is never played starts no process."""
        if self._start is None:
            raise ResetNeeded("there is no game: call reset()")
        match = Match(*self._start, on_fault=_warn)
        for orders in self._played:
            _ask(match)
            match.step(orders)
        match.on_tick = self._note_tick
        return match

    def __getstate__(self) -> dict[str, Any]:
        """No snapshot holds an outside bot's memory, so a copy replays the whole game to it."""
        state = dict(vars(self))
        match = state.pop("_match", None)
        if match and not (self.playing and match.setup.outside_bots):
            state.update(_start=(match.setup.without_outside_bots(), match.snapshot()), _played=[])
        return state

    @property
    def _battle(self) -> Battle:
        return cast(Battle, self._match.game)

    def begin(self, seed: int | None, rng: np.random.Generator) -> Json:
        """Start the game that `vwtui match --seed` would, or else one that `rng` draws."""
        self.close()
        seed = int(rng.integers(2**32, 2**53)) if seed is None else seed
        self._start = Setup(RULES.name, seed, self._settings, self._entrants), None
        self._first_places = [complex(cell.x, cell.y) for cell in self._battle.cells]
        self.playing = [seat for seat, entrant in enumerate(self._entrants) if not entrant.bot]
        self._show()
        return {"seed": seed}

    def observe(self, seat: int) -> Observation:
        return self.encoder.observe(self._battle.view(seat))

    def observe_all(self) -> list[Observation]:
        return self.encoder.observe_all(self._battle.view(0))

    def step(self, actions: Mapping[int, SupportsIndex]) -> dict[int, Feedback]:
        """Play a tick, in which an agent with no action waits."""
        match, battle = self._match, self._battle
        if not self.playing:
            raise ResetNeeded("the episode is over: call reset()")
        given = {
            seat: self.encoder.orders(battle.view(seat), actions.get(seat, 0))
            for seat in self.playing
        }
        before = [holding.cells for holding in battle.holdings]
        match.step([given.get(seat, orders) for seat, orders in enumerate(_ask(match))])
        feedback = {seat: self._feedback(battle, seat, before) for seat in self.playing}
        self.playing = [seat for seat, told in feedback.items() if "result" not in told.info]
        self._show()
        return feedback

    def _note_tick(self, orders: Sequence[Sequence[Any]], refusals: Sequence[Refusal]) -> None:
        self._played.append(orders)
        self._refused = {refusal.seat: refusal.why for refusal in refusals}

    def _feedback(self, battle: Battle, seat: int, before: list[int]) -> Feedback:
        info = {"refused": self._refused[seat]} if seat in self._refused else {}
        reward, outcome = 0.0, battle.outcome
        if self._shaping:
            now = [holding.cells for holding in battle.holdings]
            reward = self._shaping * (_lead(now, seat) - _lead(before, seat)) / len(battle.cells)
        if outcome is None and not battle.is_out(seat):
            return Feedback(reward, False, False, info)
        if outcome is None or (_stopped_by_limit(battle) and battle.is_out(seat)):
            reason = f"{self.teams[seat]} has nothing left"
            return Feedback(reward - 1, True, False, info | {"result": "loss", "reason": reason})
        score = 0 if outcome.winner is None else 1 if outcome.winner == seat else -1
        info |= {"result": ("loss", "draw", "win")[score + 1], "reason": outcome.reason}
        if _stopped_by_limit(battle):  # a learner estimates the rest, so the verdict earns nothing
            return Feedback(reward, False, True, info)
        return Feedback(reward + score, True, False, info)

    def render(self) -> str | Frame | None:
        if self._render_mode == "rgb_array":
            return frame(self._battle, self._first_places)
        self._show()
        return picture(self._battle) if self._render_mode == "ansi" else None

    def _show(self) -> None:
        if self._render_mode == "human":
            print(picture(self._battle))

    def close(self) -> None:
        if match := vars(self).pop("_match", None):
            match.close()
        self._start, self._played, self.playing = None, [], []


def _checked(name: str, value: Any) -> tuple[str, Any]:
    option = _OPTIONS[checks.choice(name, "option", _OPTIONS)]
    if option.kind == "integer":
        return option.name, checks.integer(plain(value), name, option.low, option.high)
    if option.kind == "choice":
        return option.name, checks.choice(value, name, option.choices)
    return option.name, str(value)


def plain(value: Any) -> Any:
    """Converts one of numpy's numbers to Python's own."""
    return value.item() if isinstance(value, np.generic) else value


def checked_seed(seed: SupportsIndex | None) -> int | None:
    """Checks a seed and returns it as an `int`, the only kind that Gymnasium takes."""
    if seed is None:
        return None
    with suppress(TypeError):
        if (number := operator.index(seed)) >= 0:
            return number
    raise UserError(f"a seed is a whole number from 0 up, not {quoted(seed)}")


def _ask(match: Match) -> list[Sequence[Any]]:
    match.ask()
    match.wait()
    return match.answers()


def _warn(fault: Fault) -> None:
    warnings.warn(str(fault), stacklevel=1)


def _lead(cells: list[int], seat: int) -> int:
    return cells[seat] - max(cells[:seat] + cells[seat + 1 :])


def _stopped_by_limit(battle: Battle) -> bool:
    """Whether a finished game would have gone on. In a mission, time is part of the objective."""
    unhurried = battle.standing._replace(at_limit=False)
    return not battle.objective and not battle.rule_set.verdict(battle.core.cells, unhurried)
