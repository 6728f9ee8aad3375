import ast
import subprocess
import sys
from pathlib import Path

from vwtui.games import TITLES

ROOT = Path(__file__).parents[1]


def test_imports_point_down_and_no_game_imports_another():
    lint = "import sys; from importlinter import cli; sys.exit(cli.lint_imports(no_cache=True))"
    done = subprocess.run([sys.executable, "-c", lint], cwd=ROOT, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout


def test_no_shared_layer_holds_a_game_s_name():
    # The campaign is Virus Wars' own, and the course's socket protocol is Pokémon's.
    own = {*TITLES, "campaign", "course"}
    registry = ROOT / "vwtui/games/__init__.py"
    shared = [
        path
        for path in (ROOT / "vwtui").rglob("*.py")
        if path != registry and not own & {*path.relative_to(ROOT).parts, path.stem}
    ]
    named = [
        f"{path}:{node.lineno}"
        for path in shared
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8")))
        if isinstance(node, ast.Constant) and node.value in list(TITLES)
    ]
    assert shared and not named


def test_the_menu_draws_before_the_store_or_any_game_is_imported():
    code = """
import sys, vwtui.cli, vwtui.cli.terminal, vwtui.ui.signals, vwtui.ui.screens.menu
print([name for name in sys.modules if name in ("sqlalchemy", "numpy") or name.endswith(".rules")])
import vwtui.cli.play, vwtui.ui.screens.play, vwtui.ui.virus.board
print([name for name in sys.modules if name in ("sqlalchemy", "numpy", "joblib")])
"""
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "[]\n[]\n"
