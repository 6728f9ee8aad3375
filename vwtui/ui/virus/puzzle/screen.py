"""A try at a puzzle. It is no saved game: only the tries, the help and the solves are kept."""

import re
from time import monotonic
from typing import Literal

from textual.app import ComposeResult
from textual.containers import HorizontalGroup
from textual.content import Content
from textual.widgets import Static

from vwtui.errors import UserError
from vwtui.games.virus.analysis.puzzles import Puzzle, puzzle, puzzle_of, puzzles, why_failed
from vwtui.games.virus.definition import RULES
from vwtui.games.virus.rules.battle import Battle
from vwtui.live.game import LiveGame
from vwtui.match.ladder import today
from vwtui.match.setup import Setup
from vwtui.store.puzzles import PuzzleEvent
from vwtui.ui.app import VwtuiApp
from vwtui.ui.browser import copy
from vwtui.ui.keys import bindings, with_keys
from vwtui.ui.screens.base import flow
from vwtui.ui.screens.dialogs import Report, ask_until_accepted, confirm
from vwtui.ui.screens.game import leave_game
from vwtui.ui.screens.guard import GuardedScreen
from vwtui.ui.screens.play import PlayScreen, show_game
from vwtui.ui.themes import MUTED
from vwtui.ui.virus.board import VirusBoard
from vwtui.ui.virus.drawn_orders import DrawnOrder
from vwtui.ui.virus.looks import MARKS
from vwtui.ui.virus.puzzle.answer import next_step
from vwtui.ui.virus.puzzle.progress import Progress
from vwtui.ui.widgets.board import Tone
from vwtui.ui.widgets.toolbar import Tool, Toolbar

Help = Literal["hint", "answer"] | None
HOW_TO_PLAY = (
    "Click your cell, and then a target or a mood. Timing matters: One tick ({game.step}) "
    "lets time pass, and Run ({game.pause}) plays it out."
)


def _goal_in_words(battle: Battle) -> str:
    if battle.objective and battle.objective.keep:
        return f"Keep {MARKS['keep']} until tick {battle.tick_limit}."
    return f"Take {MARKS['capture']} by tick {battle.tick_limit}."


class PuzzleScreen(PlayScreen):
    CSS = """
    PuzzleScreen {
        #bars {
            display: none;
        }

        #task {
            width: auto;
            padding: 0 1;
            text-style: bold;
        }

        HorizontalGroup Toolbar {
            width: 1fr;
            height: 1;
        }

        #advice {
            height: 2;
            padding: 0 1;
            background: $primary 25%;

            &.-failed {
                text-style: bold;
                background: $error 35%;
            }
        }
    }
    """
    BINDINGS = bindings("play.rewind", description="Retry") + bindings("puzzle")

    board: VirusBoard

    def __init__(self, puzzle: Puzzle, progress: Progress, shown: Help = None) -> None:
        setup = Setup.for_mission(RULES.name, puzzle.document)
        super().__init__(LiveGame(setup, None, on_tick=self._after_tick))
        self.puzzle, self.progress, self._shown = puzzle, progress, shown
        self.board.controls.in_puzzle = True
        self._day, self._shown_at = today(), monotonic()
        self._is_todays = puzzle.number == puzzle_of(self._day).number
        self._advice = Static(id="advice")
        self._buttons, self._goal = Toolbar(), _goal_in_words(self.board.game)

    def compose(self) -> ComposeResult:
        status, *others = super().compose()
        top = HorizontalGroup(Static(self._goal, id="task"), self._buttons, id="top")
        yield from (status, top, self._advice, *others)

    def standing(self, width: int) -> Content:
        number, dots = self.puzzle.number, ("●" * self.puzzle.difficulty).ljust(5, "○")
        title = Content.styled(f"Puzzle {number} of {len(puzzles())}", "bold")
        return Content.assemble(title, ("  difficulty ", MUTED), dots)

    def caption(self) -> Content:
        is_solved = self.puzzle.number in self.progress.history.solved
        return Content.styled("today's" if self._is_todays else "solved" * is_solved, MUTED)

    @property
    def _has_failed(self) -> bool:
        outcome = self.board.game.outcome
        return outcome is not None and outcome.winner != self.board.seat

    def show(self) -> None:
        if not (self.board.is_mounted and self.board.is_attached):
            return
        battle = self.board.game
        words, self.board.controls.drawn_orders = self._advise()
        self._advice.update(Content(self.board.as_shown(with_keys(words))), layout=False)
        self._advice.set_class(self._has_failed, "-failed")
        tools = [
            Tool("game.step", "One tick", "step"),
            Tool("game.pause", "Run" if self.clock.paused else "Pause", "toggle_pause"),
            Tool("play.rewind", "Retry", "rewind", urgent=self._has_failed),
            Tool("puzzle.hint", "Answer" if self._shown else "Hint", "hint"),
        ]
        self._buttons.offer(tools[2:] if battle.outcome else tools)
        super().show()

    def _advise(self) -> tuple[str, list[DrawnOrder]]:
        battle = self.board.game
        if battle.outcome:
            return f"Not solved. {why_failed(battle)}" if self._has_failed else "Solved!", []
        if self._shown == "answer":
            return next_step(self.puzzle, battle)
        if self._shown:
            return f"Hint: {self.puzzle.hint}", []
        return with_keys(HOW_TO_PLAY, re.sub(r" \(.*?\)", "", HOW_TO_PLAY)), []

    def say(self, text: str, tone: Tone = "plain") -> None:
        if self.board.game.outcome:  # the board's own words are about rewinding
            text = with_keys("{play.rewind} tries again, and {play.leave} leaves.", " ")
            tone = "plain"
        super().say(text, tone)

    def _note(self, kind: str) -> None:
        self.progress.add(PuzzleEvent(self.puzzle.number, self._day, kind))

    def _after_tick(self, *_: object) -> None:
        battle = self.board.game
        if battle.tick == 1:
            self._note("try")
        if battle.outcome and not self._has_failed:
            self._note("daily" if self._is_todays else "solve")
        elif self._shown == "answer" and battle.tick in dict(self.puzzle.solution):
            self.live.clock.pause(True)

    async def finish(self) -> None:
        if self._has_failed:
            self._end_seen = True
            return
        await self.progress.read()  # the answer may have been seen in another window
        history, total = self.progress.history, len(puzzles())
        following = history.next_unsolved(total, 0 if self._is_todays else self.puzzle.number)
        line = history.line(self._day) if self._is_todays else None
        choices = {"next": f"Next: puzzle {following}"} if following else {}
        choices |= {"copy": "Copy the line"} if line else {}
        choices |= {"pick": "Pick one", "menu": "Menu"}
        tally = f"You have solved {len(history.solved)} of {total}."
        body = Content.assemble(tally, (f"\n\n{line}" if line else "", "bold"))
        report = Report("Solved", body, "good", **choices).set_class(bool(line), "-broad")
        match await self.ask_what_next(report):
            case "next" if following:
                await show_game(self.app, PuzzleScreen(puzzle(following), self.progress))
            case "copy" if line:
                copy(self.app, line)
                await self.finish()
            case "pick":
                await self._pick()
            case "menu":
                await leave_game(self.app)

    async def on_toolbar_pressed(self, event: Toolbar.Pressed) -> None:
        await self.run_action(event.action)

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return action not in ("save_as", "resign")

    async def rewind(self) -> None:
        await show_game(self.app, PuzzleScreen(self.puzzle, self.progress, self._shown))

    @flow
    async def action_hint(self) -> None:
        """The hint, and then the answer, which is followed from the start."""
        if self._shown == "hint" and monotonic() < self._shown_at + GuardedScreen.REST_SECONDS:
            return  # a double click on Hint must not give the answer away
        is_at_stake = self._is_todays and self._day not in self.progress.history.efforts()
        if self._shown == "hint" and is_at_stake:
            question = "With the answer, today's puzzle does not count for your streak."
            if not await confirm(self.app, "Show the answer?", question, "Show it"):
                return
        self._shown, self._shown_at = "answer" if self._shown else "hint", monotonic()
        self._note(self._shown)
        if self._shown == "answer" or self.board.game.outcome:
            await self.rewind()
        else:
            self.show()

    async def _pick(self) -> None:
        def numbered(typed: str) -> Puzzle:
            if not (typed.isdecimal() and len(typed) < 10):
                raise UserError("type a number")
            return puzzle(int(typed))

        total = len(puzzles())
        prompt = f"They go from 1 to {total}, and get harder."
        first = str(self.progress.history.next_unsolved(total) or 1)
        if picked := await ask_until_accepted(self.app, "Pick a puzzle", prompt, numbered, first):
            await show_game(self.app, PuzzleScreen(picked, self.progress))

    def action_pick(self) -> None:
        self.run_flow(self._pick())


async def play_puzzle(app: VwtuiApp, chosen: Puzzle | None = None) -> None:
    """With None it opens the first that is not solved."""
    await (progress := Progress(app)).read()
    chosen = chosen or puzzle(progress.history.next_unsolved(len(puzzles())) or 1)
    await show_game(app, PuzzleScreen(chosen, progress))


async def play_todays(app: VwtuiApp) -> None:
    await play_puzzle(app, puzzle_of(today()))
