"""From the menu's form into a game."""

from pathlib import Path

from textual.content import Content

from vwtui.games import TITLES
from vwtui.ui import places
from vwtui.ui.base_app import BaseApp
from vwtui.ui.keys import with_keys
from vwtui.ui.new_game.form import NewGameScreen
from vwtui.ui.new_game.memory import is_first_time
from vwtui.ui.screens.dialogs import Report


async def start_new_game(app: BaseApp, game: str) -> None:
    """A game that has no campaign to teach it says its goal, the first time."""
    goal, is_first = Path(__file__).parents[1] / game / "goal.txt", is_first_time(game)
    if setup := await app.push_screen_wait(NewGameScreen(game)):
        await app.go(places.Play(setup))
        if is_first and goal.exists():
            words = Content(with_keys(goal.read_text(encoding="utf-8").strip()))
            await app.push_screen(Report(TITLES[game], words, play="Play"))
