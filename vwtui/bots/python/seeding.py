"""Seeds the random generators of a bot's process. numpy's are seeded if the bot imports it."""

import os
import random
import sys
from collections.abc import Sequence
from importlib.machinery import ModuleSpec, PathFinder
from types import ModuleType
from typing import Any

_NUMPY_RANDOM = "numpy.random"


def seed_generators(seed: int) -> None:
    random.seed(seed)
    seed_numpy(seed)
    sys.meta_path.insert(0, _SeedNumpyOnImport(seed))


def seed_numpy(seed: int) -> None:
    """Does nothing until numpy's generators have been imported."""
    if generators := sys.modules.get(_NUMPY_RANDOM):
        generators.seed(seed)
        # `default_rng()` takes its seed from `randbits`. Forked workers must not all draw alike.
        entropy = random.Random(seed)
        generators.bit_generator.randbits = entropy.getrandbits
        if sys.platform != "win32":
            os.register_at_fork(after_in_child=entropy.seed)


class _SeedNumpyOnImport:
    def __init__(self, seed: int) -> None:
        self._seed = seed

    def find_spec(
        self, name: str, path: Sequence[str] | None, target: ModuleType | None = None
    ) -> ModuleSpec | None:
        spec = PathFinder.find_spec(name, path) if name == _NUMPY_RANDOM else None
        if spec and spec.loader:
            loader: Any = spec.loader
            execute = loader.exec_module

            def execute_and_seed(module: ModuleType) -> None:
                execute(module)
                seed_numpy(self._seed)

            loader.exec_module = execute_and_seed
        return spec
