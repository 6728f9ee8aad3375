"""The Gymnasium environment: one agent, and a bot in each other seat."""

from typing import Any, SupportsIndex

import gymnasium
import numpy as np
from numpy.typing import NDArray

from vwtui import checks
from vwtui.env.virus.episodes import METADATA, Episodes, checked_seed, plain
from vwtui.game import Json
from vwtui.games.virus.policy import Observation


class VirusWarsEnv(gymnasium.Env[Observation, SupportsIndex]):
    metadata = METADATA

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
        self, *, seed: SupportsIndex | None = None, options: Json | None = None
    ) -> tuple[Observation, Json]:
        seed = checked_seed(seed)
        super().reset(seed=seed)
        info = self._episodes.begin(seed, self.np_random)
        return self._episodes.observe(self._seat), info

    def step(self, action: SupportsIndex) -> tuple[Observation, float, bool, bool, Json]:
        feedback = self._episodes.step({self._seat: action})[self._seat]
        return self._episodes.observe(self._seat), *feedback

    def action_masks(self) -> NDArray[np.bool_]:
        """The observation's mask, under the name by which sb3-contrib's MaskablePPO asks for it."""
        return self._episodes.observe(self._seat)["action_mask"].astype(bool)

    def render(self) -> Any:
        return self._episodes.render()

    def close(self) -> None:
        self._episodes.close()
