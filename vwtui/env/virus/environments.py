"""The PettingZoo environment, where every team is an agent, and the Gymnasium one, where one is."""

from collections.abc import Mapping
from typing import Any, SupportsIndex

import gymnasium
import numpy as np
from gymnasium import Space
from numpy.typing import NDArray
from pettingzoo import ParallelEnv

from vwtui import checks
from vwtui.env.virus.episodes import METADATA, Episodes, checked_seed, plain
from vwtui.env.virus.pictures import Frame
from vwtui.errors import UserError
from vwtui.game import Json
from vwtui.games.virus.policy import Observation
from vwtui.text import quoted


class VirusWarsParallelEnv(ParallelEnv[str, Observation, SupportsIndex]):
    metadata = {"name": "virus_wars_v0", **METADATA}  # noqa: RUF012

    def __init__(
        self, *, shaping: float = 0.0, render_mode: str | None = None, **options: Any
    ) -> None:
        if "opponent" in options:
            raise UserError("every team is an agent here; for an opponent, use vwtui/VirusWars-v0")
        self._episodes = episodes = Episodes(options, shaping, render_mode)
        self._rng = np.random.default_rng()
        self.render_mode = render_mode
        self.encoder = episodes.encoder
        self.possible_agents = list(episodes.teams)
        self.agents = []
        self.observation_spaces = {team: episodes.observation_space() for team in episodes.teams}
        self.action_spaces = {team: episodes.action_space() for team in episodes.teams}

    def observation_space(self, agent: str) -> Space[Observation]:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> Space[SupportsIndex]:
        return self.action_spaces[agent]

    def reset(
        self, seed: SupportsIndex | None = None, options: Json | None = None
    ) -> tuple[dict[str, Observation], dict[str, Json]]:
        seed = checked_seed(seed)
        if seed is not None:
            self._rng = np.random.default_rng(seed)
        info = self._episodes.begin(seed, self._rng)
        self.agents = list(self._episodes.teams)
        observations = dict(zip(self.agents, self._episodes.observe_all(), strict=True))
        return observations, {agent: dict(info) for agent in self.agents}

    def step(
        self, actions: Mapping[str, SupportsIndex]
    ) -> tuple[
        dict[str, Observation], dict[str, float], dict[str, bool], dict[str, bool], dict[str, Json]
    ]:
        episodes, teams = self._episodes, self._episodes.teams
        if not isinstance(actions, Mapping):
            raise UserError(f"give the actions by agent, as in {{'Red': 0}}, not {quoted(actions)}")
        if strangers := [agent for agent in actions if agent not in teams]:
            raise UserError(f"there is no agent {quoted(strangers[0])} (use {', '.join(teams)})")
        feedback = episodes.step({teams.index(agent): action for agent, action in actions.items()})
        seen = episodes.observe_all()
        observations, rewards, terminations, truncations, infos = {}, {}, {}, {}, {}
        for seat, told in feedback.items():
            agent = teams[seat]
            observations[agent] = seen[seat]
            rewards[agent], terminations[agent], truncations[agent], infos[agent] = told
        self.agents = [teams[seat] for seat in episodes.playing]
        return observations, rewards, terminations, truncations, infos

    def render(self) -> str | Frame | None:
        return self._episodes.render()

    def close(self) -> None:
        self._episodes.close()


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
