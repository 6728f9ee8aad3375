"""Environments for reinforcement learning. Importing this registers ours with Gymnasium."""

from typing import Any

from vwtui import checks

try:
    import gymnasium
    import pettingzoo
except ModuleNotFoundError as error:
    raise ModuleNotFoundError(
        f"vwtui.env needs {error.name}, which comes with the learn extra: "
        "in vwtui's clone, run: pip install '.[learn]', or: uv sync --extra learn",
        name=error.name,
    ) from None

from vwtui.env.virus.environments import VirusWarsParallelEnv

__all__ = ["parallel_env"]

gymnasium.register("vwtui/VirusWars-v0", "vwtui.env.virus.environments:VirusWarsEnv")


def parallel_env(game: str = "virus", **options: Any) -> "pettingzoo.ParallelEnv[str, Any, Any]":
    """A PettingZoo environment in which every team is an agent."""
    checks.choice(game, "game to learn", ["virus"])
    return VirusWarsParallelEnv(**options)
