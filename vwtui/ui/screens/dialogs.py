"""Modal dialogs. Escape answers None, and their text is never read as markup."""

from collections.abc import Awaitable, Callable, Sequence
from pathlib import Path
from typing import Any, TypeVar

from textual import on
from textual.app import App, ComposeResult
from textual.containers import HorizontalGroup, VerticalGroup, VerticalScroll
from textual.content import Content
from textual.widgets import Button, Input, OptionList, Static

from vwtui.errors import UserError
from vwtui.store.names import NameInUse
from vwtui.text import printable, printable_lines, sentence
from vwtui.ui.keys import bindings, key_of
from vwtui.ui.screens.guard import GuardedScreen
from vwtui.ui.shape import shape

Answer = TypeVar("Answer")
Accept = Callable[[str], Awaitable[Answer] | Answer]
FORMS_CSS = Path(__file__).parents[1] / "widgets" / "forms.tcss"


class Dialog(GuardedScreen[Answer | None]):
    """A titled box. Subclasses write `compose_body`, and end with `answer`.

    A button with the id `cancel` does what Escape does.
    """

    CSS_PATH = FORMS_CSS
    BINDINGS = bindings("dialog.cancel", "app.quit", "dialog.previous", "dialog.next")

    def __init__(self, heading: str) -> None:
        super().__init__()
        self.heading = heading

    def compose(self) -> ComposeResult:
        with VerticalGroup(classes="box") as box:
            box.border_title = Content(printable(self.heading))
            yield from self.compose_body()

    def compose_body(self) -> ComposeResult:
        raise NotImplementedError

    def answer(self, answer: Answer | None) -> None:
        if self.is_active:  # a double click answers twice
            self.dismiss(answer)

    def action_cancel(self) -> None:
        self.answer(None)

    @on(Button.Pressed, "#cancel")
    def _press_cancel(self) -> None:
        self.action_cancel()


def buttons(**labels: str) -> HorizontalGroup:
    """A row of buttons, each with its keyword for an id."""
    row = (Button(Content(label), id=name, compact=True) for name, label in labels.items())
    return HorizontalGroup(*row, classes="buttons")


class Confirm(Dialog[bool]):
    """Yes or no, with the focus on no. Set `asked` if the player's own action opened it."""

    AUTO_FOCUS = "#no"
    BINDINGS = bindings("dialog.yes", "dialog.no")

    def __init__(
        self, heading: str, question: str, yes: str, no: str = "Cancel", *, asked: bool = False
    ) -> None:
        super().__init__(heading)
        self.asked = asked
        self._question, self._yes, self._no = question, yes, no

    def compose_body(self) -> ComposeResult:
        yield VerticalScroll(Static(Content(printable_lines(self._question))), classes="text")
        yes, no = (
            f" ({key_of(key)})" * (not shape().by_touch) for key in ("dialog.yes", "dialog.no")
        )
        yield buttons(yes=self._yes + yes, no=self._no + no)

    def action_reply(self, yes: bool) -> None:
        self.answer(yes)

    def on_button_pressed(self, event: Button.Pressed) -> None:
        self.answer(event.button.id == "yes")


async def confirm(app: App[Any], heading: str, question: str, yes: str) -> bool:
    """Asks the player to confirm something that they have just done."""
    return bool(await app.push_screen_wait(Confirm(heading, question, yes, asked=True)))


class AskText(Dialog[Answer]):
    """Answers with what `accept` makes of a line of text, or stays open and shows its `UserError`.

    `accept` may be async, and may ask a question of its own. It must not lead to another screen.
    """

    def __init__(self, heading: str, prompt: str, value: str, accept: Accept[Answer]) -> None:
        super().__init__(heading)
        self._prompt, self._accept, self._checking = prompt, accept, False
        self._input = Input(printable(value), compact=True)
        self._reason = Static(classes="reason")

    def compose_body(self) -> ComposeResult:
        yield Static(Content(printable_lines(self._prompt)))
        yield from (self._input, self._reason)
        yield buttons(ok="OK", cancel="Cancel")

    @on(Input.Submitted)
    @on(Button.Pressed, "#ok")
    def _submit(self) -> None:
        if not self._checking:
            self._checking = True
            self.run_worker(self._answer_if_accepted(self._input.value))

    async def _answer_if_accepted(self, typed: str) -> None:
        try:
            accepted = self._accept(typed)
            self.answer(await accepted if isinstance(accepted, Awaitable) else accepted)
        except UserError as error:
            self._reason.update(Content(printable_lines(str(error))))
            self._input.focus()
            self._checking = False

    def action_cancel(self) -> None:
        if not self._checking:  # it is too late: `accept` may already have done the work
            self.answer(None)


async def ask_until_accepted(
    app: App[Any], heading: str, prompt: str, accept: Accept[Answer], value: str = ""
) -> Answer | None:
    """Like `AskText`, for a text that is stripped and must not be empty."""

    def accept_stripped(typed: str) -> Awaitable[Answer] | Answer:
        if not typed.strip():
            raise UserError("it cannot be empty")
        return accept(typed.strip())

    return await app.push_screen_wait(AskText[Answer](heading, prompt, value, accept_stripped))


async def ask_for_name(
    app: App[Any], heading: str, prompt: str, value: str, save: Callable[..., Awaitable[Answer]]
) -> Answer | None:
    """Calls `save(name)`. If the name is in use, a yes calls `save(name, replace=True)`."""

    async def accept(name: str) -> Answer:
        try:
            return await save(name)
        except NameInUse as error:
            question = f"{sentence(error)} Replace it for good?"
            if await confirm(app, "Name in use", question, "Replace"):
                return await save(name, replace=True)
            raise

    return await ask_until_accepted(app, heading, prompt, accept, value)


class Choose(Dialog[int]):
    """Answers with the index of the choice."""

    def __init__(self, heading: str, choices: Sequence[str]) -> None:
        super().__init__(heading)
        self._choices = choices

    def compose_body(self) -> ComposeResult:
        gap = "\n " * (shape().target_rows - 1)
        yield OptionList(*(Content(printable(each) + gap) for each in self._choices), compact=True)
        if shape().by_touch:
            yield buttons(cancel="Cancel")

    def on_option_list_option_selected(self, event: OptionList.OptionSelected) -> None:
        self.answer(event.option_index)


class Report(Dialog[str]):
    """A text with a row of buttons. It answers with the keyword of the button pressed."""

    AUTO_FOCUS = "Button"

    def __init__(self, heading: str, body: Content, tone: str = "plain", **choices: str) -> None:
        super().__init__(heading)
        self._body, self._choices = body, choices
        self.add_class(f"-{tone}")

    def compose_body(self) -> ComposeResult:
        yield VerticalScroll(Static(self._body), classes="text")
        yield buttons(**self._choices)

    def on_button_pressed(self, event: Button.Pressed) -> None:
        self.answer(event.button.id)
