"""With this folder on `sys.path`, any Python imports this copy of vwtui, and nothing beside it."""

import sys
from importlib.machinery import PathFinder
from importlib.util import module_from_spec
from pathlib import Path

spec = PathFinder.find_spec("vwtui", [str(Path(__file__).parents[4])])
assert spec and spec.loader
package = sys.modules["vwtui"] = module_from_spec(spec)
spec.loader.exec_module(package)
