"""The Gymnasium environment: one agent, and a bot in each other seat."""

from typing import Any, SupportsIndex

import gymnasium

from vwtui import checks
from vwtui.env.virus.episodes import RENDER_MODES, Episodes, plain
from vwtui.game import Json
from vwtui.games.virus.policy import Observation


class VirusWarsEnv(gymnasium.Env[Observation, SupportsIndex]):
    metadata = {"render_modes": RENDER_MODES, "render_fps": 1}  # noqa: RUF012

    def __init__(
        self, *, seat: int = 0, shaping: float = 0.0, render_mode: str | None = None, **options: Any
    ) -> None:
        self._seat = checks.integer(plain(seat), "seat")
        self._episodes = Episodes(options, shaping, render_mode, self._seat)
        self.render_mode = render_mode
        self.encoder = self._episodes.encoder
        self.observation_space = self._episodes.observation_space()
        self.action_space = self._episodes.action_space()

    def reset(
        self, *, seed: int | None = None, options: Json | None = None
    ) -> tuple[Observation, Json]:
        super().reset(seed=seed)
        info = self._episodes.begin(seed, self.np_random)
        return self._episodes.observe(self._seat), info

    def step(self, action: SupportsIndex) -> tuple[Observation, float, bool, bool, Json]:
        feedback = self._episodes.step({self._seat: action})[self._seat]
        return self._episodes.observe(self._seat), *feedback

    def render(self) -> Any:
        return self._episodes.render()

    def close(self) -> None:
        self._episodes.close()
