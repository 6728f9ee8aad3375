"""The editor: the map, the inspector, and what is wrong with the map so far."""

from collections.abc import Awaitable, Callable
from typing import ClassVar, Literal

from textual import events
from textual.app import ComposeResult
from textual.containers import Horizontal, Vertical
from textual.content import Content
from textual.types import CSSPathType

from vwtui import grants
from vwtui.errors import UserError
from vwtui.games.virus.editing.cells import mirrored
from vwtui.games.virus.editing.draft import Draft
from vwtui.games.virus.editing.problems import problems_of
from vwtui.games.virus.editing.work import Work, unsaved_work
from vwtui.games.virus.maps.mapfile import Problem
from vwtui.settings import maps_folder
from vwtui.text import counted, printable, quoted, sentence
from vwtui.ui.app import VwtuiApp
from vwtui.ui.keys import bindings, with_keys
from vwtui.ui.screens.base import AppScreen, KeyBar, flow
from vwtui.ui.screens.dialogs import FORMS_CSS, Choose
from vwtui.ui.themes import MUTED
from vwtui.ui.virus.editor import saving
from vwtui.ui.virus.editor.controls import Controls, advice
from vwtui.ui.virus.editor.inspector import CellInspector, map_value, with_field
from vwtui.ui.virus.editor.mission_form import MissionForm, edit_hints
from vwtui.ui.virus.editor.sheet import Sheet
from vwtui.ui.virus.editor.try_out import BotsPanel, setup_for, try_out
from vwtui.ui.widgets.fields import Field
from vwtui.ui.widgets.readout import Panel, Readout
from vwtui.writing import same_file

MOST_CELLS_CHECKED_IN_A_DRAG = 200
_MIRRORS = ("No mirror", *(f"Mirror Red's side for {teams} teams" for teams in (2, 3, 4)))


class ProblemsPanel(Panel):
    async def on_click(self) -> None:
        await self.run_action("screen.next_problem")

    def list_problems(self, problems: list[Problem]) -> None:
        self.retitle(counted(len(problems), "problem") if problems else "No problems")
        lines = [
            Content.styled(printable(text), "$text-error" if fatal else "$text-warning")
            for text, _, fatal in problems[:30]
        ]
        all_well = Content.styled(with_keys("✓ {editor.play} plays it."), "$text-success")
        self.show(*lines or [all_well])


class EditorScreen(AppScreen):
    CSS_PATH: ClassVar[CSSPathType] = [FORMS_CSS, "editor.tcss"]
    AUTO_FOCUS = "Sheet"
    DEFAULT_CLASSES = "-wide-only -crowded"
    HORIZONTAL_BREAKPOINTS = [(0, "-usual"), (120, "-wide")]  # noqa: RUF012
    BINDINGS = bindings("editor") + bindings("app.quit", action="quit", show=False)

    def __init__(self, work: Work) -> None:
        super().__init__()
        self.work = work
        self.controls = Controls(work)
        self.sheet = Sheet(self.controls)
        self.inspector, self.bots = CellInspector(), BotsPanel()
        self.problems: list[Problem] = []
        self._problems = ProblemsPanel("", id="problems")
        self._status, self._hint = Readout(id="status"), Readout(id="hint")
        self._checked: Draft | None = None
        self._kept: Draft | None = None
        self._keeping_failed = False
        self._last_problem = -1
        self._refusal: UserError | None = None
        self.bots.display = grants.allows(grants.Grant.PROGRAMS)  # they play in other processes

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool | None:
        return (action != "bots" or self.bots.display) and super().check_action(action, parameters)

    def compose(self) -> ComposeResult:
        yield self._status
        with Horizontal():
            yield self.sheet
            yield Vertical(self.inspector, self._problems, self.bots, classes="side")
        yield self._hint
        yield KeyBar()

    def on_mount(self) -> None:
        self.show()

    def show(self, refusal: UserError | None = None, typing: str | None = None) -> None:
        controls, draft = self.controls, self.work.draft
        carrying, self._refusal = controls.mode == "carry", refusal
        if not carrying:
            self._keep()
        is_too_slow = carrying and len(draft.cells) > MOST_CELLS_CHECKED_IN_A_DRAG
        if draft is not self._checked and not is_too_slow:
            self._checked, self.problems = draft, problems_of(draft)
            self.sheet.flagged = {cell for problem in self.problems for cell in problem.cells}
            self._problems.list_problems(self.problems)
            self.bots.follow(draft)
            self.sheet.redraw()
        self.inspector.show(draft, controls.selected, typing)
        self._status.show(self._status_line())
        field = self.focused and self.focused.parent
        if refusal:
            self.say(sentence(refusal), "bold $text-error")
        else:
            self.say(
                field.meaning.plain if isinstance(field, Field) else with_keys(advice(controls))
            )

    def _keep(self) -> None:
        """Write the unsaved work now, not on a timer: a closing terminal leaves no time."""
        if self._kept is self.work.draft:
            return
        self._kept = self.work.draft
        try:
            self.work.keep()
        except UserError as error:
            if not self._keeping_failed:
                self.app.complain(f"{error}\nSave before you leave.", "Your changes are not kept")
            self._keeping_failed = True
        else:
            self._keeping_failed = False

    def _status_line(self) -> Content:
        work, draft = self.work, self.work.draft
        facts = [draft.summary, f"mirror {draft.mirror}" if draft.mirror > 1 else "no mirror"]
        facts += ["fine"] if self.controls.fine else []
        return Content.assemble(
            " ",
            Content.styled(printable(work.title), "bold").truncate(20, ellipsis=True),
            (" unsaved" if work.is_unsaved else "", "$text-warning"),
            (f"  {' · '.join(facts)}", MUTED),
        )

    def say(self, text: str, style: str = MUTED) -> None:
        self._hint.show(Content.styled(printable(text), style))

    def on_sheet_worked(self, event: Sheet.Worked) -> None:
        self.show(event.refusal)

    def on_descendant_focus(self, event: events.DescendantFocus) -> None:
        if event.widget is not self.sheet:
            self._settle()

    def _settle(self) -> None:
        """Put down what is being carried, and show the map as it now is."""
        self.controls.stop()
        self.sheet.follow_cursor()
        self.sheet.redraw()
        self.show()

    def on_field_changed(self, event: Field.Changed) -> None:
        key, value, refusal = event.field.key, map_value(event), None
        try:
            cell = self.controls.chosen
            self.work.type_in(lambda draft: with_field(draft, cell, key, value), (cell, key))
        except UserError as error:
            refusal = error
        self.controls.select(self.controls.selected)
        self.show(refusal, typing=key)

    def on_input_submitted(self) -> None:
        if not self._refusal:  # refused text stays, to be corrected
            self.action_cancel()

    def action_line(self, mode: Literal["supply", "walk"]) -> None:
        self.set_focus(self.sheet)
        with self.sheet.working(interrupting=True):
            self.controls.begin_line(mode)

    def action_cancel(self) -> None:
        if self.focused is not self.sheet:
            self.set_focus(self.sheet)
        elif self.controls.mode == "point":
            self.action_back()
        self.controls.cancel()
        self._settle()

    def action_undo(self) -> None:
        self._undo_or_redo(self.work.undo, "There is nothing to undo.")

    def action_redo(self) -> None:
        self._undo_or_redo(self.work.redo, "There is nothing to redo.")

    def _undo_or_redo(self, step: Callable[[], bool], otherwise: str) -> None:
        self.controls.stop()
        stepped = step()
        self._settle()
        if not stepped:
            self.say(otherwise)

    def action_next_problem(self) -> None:
        if not self.problems:
            return
        self._last_problem = (self._last_problem + 1) % len(self.problems)
        problem = self.problems[self._last_problem]
        self.controls.stop()
        for place in problem.cells[:1]:
            self.controls.select(list(self.work.draft.cells)[place])
        self._settle()
        self.app.clear_notifications()
        self.notify(printable(problem.text), severity="warning", markup=False)

    def _playable(self) -> Draft:
        self._settle()
        if self.problems and self.problems[0].fatal:
            raise UserError(f"It cannot be played yet. {self.problems[0].text}")
        return self.work.draft

    @flow
    async def action_play(self) -> None:
        await try_out(self.app, setup_for(self._playable()))

    @flow
    async def action_bots(self) -> None:
        """Start the bots or, if they have played the map as it is, say what they found."""
        self._playable()
        found = self.bots.findings
        match await self.app.push_screen_wait(self.bots.report(found)) if found else "again":
            case "again":
                self.bots.start()
            case "stop":
                self.bots.stop()
            case "stars" if found and (par := found.par):
                self.work.edit(lambda d: d.with_key("three", par.three).with_key("two", par.two))
        self.bots.follow(self.work.draft)
        self.show()

    @flow
    async def action_rules(self) -> None:
        self._settle()
        while await self.app.push_screen_wait(MissionForm(self.work, self.show)):
            await edit_hints(self.app, self.work, self.show)

    @flow
    async def action_mirror(self) -> None:
        self._settle()
        picked = await self.app.push_screen_wait(Choose("Mirror", _MIRRORS))
        if picked is not None:
            self.work.edit(lambda draft: mirrored(draft, picked + 1))
            self.sheet.fit()
            self._settle()

    def action_save(self) -> None:
        self.run_flow(self._save(saving.save))

    def action_save_as(self) -> None:
        self.run_flow(self._save(saving.save_as))

    async def _save(self, save: Callable[[VwtuiApp, Work], Awaitable[bool]]) -> None:
        self._settle()
        saved, path = await save(self.app, self.work), self.work.path
        self._kept = None  # it may have been edited while it was written
        self.show()
        if saved and path:
            own = path.parent == maps_folder()
            place = f"your maps, as {quoted(self.work.title)}" if own else grants.shown_path(path)
            fatal = any(problem.fatal for problem in self.problems)
            self.say(f"Saved to {place}.{' It cannot be played yet.' * fatal}", "$text-success")

    def action_help(self, game: str | None = None) -> None:
        pages = {"virus-editor": "Editor"}
        self.run_flow(self.app.go("screens.help:HelpScreen", "virus-editor", pages))

    async def go_back(self) -> None:
        if await saving.may_leave(self.app, self.work):
            await super().go_back()

    @flow
    async def action_quit(self) -> None:
        self._settle()
        if await saving.may_leave(self.app, self.work):
            await self.app.save_and_quit()


async def edit_map(app: VwtuiApp, work: Work) -> None:
    """First offers any changes to this file that an earlier editor left unsaved."""
    path = None if work.is_unsaved else work.path
    left = (kept for kept in unsaved_work()[0] if path and kept.path and same_file(kept.path, path))
    if (unsaved := next(left, None)) is not None:
        heading = f"Unsaved work on {quoted(work.title, 30)}"
        choices = (
            "Go on with the unsaved changes",
            "Open the file as it is, and keep them for later",
        )
        picked = await app.push_screen_wait(Choose(heading, choices))
        if picked is None:
            return
        work = (unsaved, work)[picked]
    await app.push_screen(EditorScreen(work))
