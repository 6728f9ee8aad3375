"""With this folder on `sys.path`, any Python imports this copy of vwtui, and nothing beside it."""

import sys
from importlib.util import module_from_spec, spec_from_file_location
from pathlib import Path

spec = spec_from_file_location("vwtui", Path(__file__).parents[3] / "__init__.py")
assert spec and spec.loader
package = sys.modules["vwtui"] = module_from_spec(spec)
spec.loader.exec_module(package)
