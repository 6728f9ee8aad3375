import ast
import graphlib
import re
import subprocess
import sys
from functools import cache
from pathlib import Path
from pkgutil import resolve_name

import pytest
from textual.app import App
from textual.screen import Screen

from vwtui.cli import COMMANDS
from vwtui.cli import vwtui as command_line
from vwtui.games import HEADLINE, TITLES

ROOT = Path(__file__).parents[1]
MODULES = {
    ".".join(path.relative_to(ROOT).with_suffix("").parts).removesuffix(".__init__"): path
    for path in (ROOT / "vwtui").rglob("*.py")
}
# The lists of what there is, and the package's own exports of the Virus Wars core.
REGISTRIES = {"vwtui", "vwtui.games", "vwtui.cli", "vwtui.env"}


def game_of(module):
    return next((part for part in module.split(".") if part in TITLES), None)


@cache
def nodes_of(module):
    """Only the kinds that are checked here, so that the trees need not be kept."""
    tree = ast.parse(MODULES[module].read_text(encoding="utf-8"))
    kinds = ast.Import, ast.ImportFrom, ast.Constant, ast.Attribute, ast.FunctionDef
    return [node for node in ast.walk(tree) if isinstance(node, kinds)]


def imports_of(module):
    """Those of ours, wherever they stand: inside functions and for type checking too."""
    found = set()
    for node in nodes_of(module):
        if isinstance(node, ast.Import):
            found |= {alias.name for alias in node.names}
        elif isinstance(node, ast.ImportFrom):
            inner = (f"{node.module}.{alias.name}" for alias in node.names)
            found |= {name if name in MODULES else node.module for name in inner}
    return found & MODULES.keys()


def test_imports_point_down_and_no_game_imports_another():
    lint = "import sys; from importlinter import cli; sys.exit(cli.lint_imports(no_cache=True))"
    done = subprocess.run([sys.executable, "-c", lint], cwd=ROOT, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout


def test_no_modules_import_each_other_in_a_circle():
    graph = {module: imports_of(module) for module in MODULES}
    try:
        graphlib.TopologicalSorter(graph).prepare()
    except graphlib.CycleError as error:
        pytest.fail(" <- ".join(error.args[1]))


def test_every_screen_and_flow_that_is_opened_by_name_is_there():
    source = "".join(path.read_text(encoding="utf-8") for path in (ROOT / "vwtui/ui").rglob("*.py"))
    names = set(re.findall(r'"((?:{[\w.]+})?[a-z_.]+:\w[\w.]+)"', source))
    assert {"screens.menu:MenuScreen", "{HEADLINE}.editor.home:EditorHome"} < names
    for name in names:
        assert callable(resolve_name("vwtui.ui." + re.sub("{.*}", HEADLINE, name))), name


def test_only_what_sits_under_a_games_name_imports_or_names_that_game():
    strays = []
    for module in MODULES.keys() - REGISTRIES:
        own = game_of(module)
        strays += [
            (module, other) for other in imports_of(module) if game_of(other) not in (own, None)
        ]
        strays += [
            (module, node.value)
            for node in nodes_of(module)
            if isinstance(node, ast.Constant) and node.value in list(TITLES) and own is None
        ]
    assert not strays


def private_parts_in(module, private):
    """A name that the module gives to a method or an attribute of its own is not Textual's."""
    nodes = nodes_of(module)
    uses = [node for node in nodes if isinstance(node, ast.Attribute) and node.attr in private]
    own = {f"self.{node.name}" for node in nodes if isinstance(node, ast.FunctionDef)}
    own |= {f"self.{node.attr}" for node in uses if isinstance(node.ctx, ast.Store)}
    imports = [ast.unparse(node) for node in nodes if isinstance(node, ast.Import | ast.ImportFrom)]
    inner = {line for line in imports if re.search(r" textual\b.*([. ]_|\.drivers)", line)}
    return inner | set(map(ast.unparse, uses)) - own - {"os._exit"}


def test_only_one_folder_touches_textuals_private_parts():
    private = {
        "run_test",
        *(name for name in dir(App()) + dir(Screen()) if re.match("_[a-z]", name)),
    }
    found = {m: private_parts_in(m, private) for m in MODULES if m.startswith("vwtui.ui")}
    assert {"screen._compositor", "app.run_test"} < found["vwtui.ui.internals.offscreen"]
    assert not {m: parts for m, parts in found.items() if parts and ".internals" not in m}


def loaded_by(*modules):
    code = f"import sys, {', '.join(modules)}; print(*sys.modules)"
    return set(subprocess.check_output([sys.executable, "-c", code], text=True).split())


def test_the_first_frame_comes_before_the_store_and_the_menus_before_any_game():
    start = "vwtui.cli.terminal", "vwtui.ui.app"
    heavy = {"sqlalchemy", "numpy", "joblib"}
    menu = loaded_by(*start, "vwtui.ui.screens.menu")
    assert not menu & {
        *heavy,
        "vwtui.match.runner",
        *(f"vwtui.games.{g}.definition" for g in TITLES),
    }
    game = loaded_by(*start, "vwtui.cli.play", "vwtui.ui.screens.play", "vwtui.ui.virus.board")
    assert not game & heavy


def test_the_help_loads_no_heavy_library_and_lists_only_real_commands():
    code = "import sys, vwtui.cli as c; c.run_command(['--help']); print(*sys.modules)"
    words = set(subprocess.check_output([sys.executable, "-c", code], text=True).split())
    assert {*COMMANDS, "vwtui.cli"} <= words
    assert not words & {"aiohttp", "sqlalchemy", "textual"}
    assert all(command_line.get_command(None, name).name == name for name in COMMANDS)
