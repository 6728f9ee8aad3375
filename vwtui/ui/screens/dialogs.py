"""Small questions. Escape answers None. Their text is never read as markup."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, ClassVar, TypeVar

from textual import getters, on
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import HorizontalGroup, VerticalGroup, VerticalScroll
from textual.content import Content
from textual.screen import ModalScreen
from textual.widgets import Button, Input, OptionList, Static

from vwtui.text import printable, printable_lines, quoted
from vwtui.ui.app import VwtuiApp

Answer = TypeVar("Answer")


class Dialog(ModalScreen[Answer | None]):
    """A titled box. Subclasses write `compose_body`, and end with `answer`."""

    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("escape", "cancel", "Cancel"),
        Binding("q", "app.quit", "Quit"),
        Binding("left,up", "app.focus_previous", "Previous", show=False),
        Binding("right,down", "app.focus_next", "Next", show=False),
    ]

    if TYPE_CHECKING:
        app = getters.app(VwtuiApp)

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


def buttons(**labels: str) -> HorizontalGroup:
    """A row of buttons, each with its keyword for an id."""
    row = (Button(Content(label), id=name, compact=True) for name, label in labels.items())
    return HorizontalGroup(*row, classes="buttons")


class Confirm(Dialog[bool]):
    """The safe answer has the focus."""

    AUTO_FOCUS = "#no"
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("y", "reply(True)", "Yes"),
        Binding("n", "reply(False)", "No"),
    ]

    def __init__(self, heading: str, question: str, yes: str, no: str = "Cancel") -> None:
        super().__init__(heading)
        self._question, self._yes, self._no = question, yes, no

    def compose_body(self) -> ComposeResult:
        yield VerticalScroll(Static(Content(printable_lines(self._question))), classes="text")
        yield buttons(yes=f"{self._yes} (y)", no=f"{self._no} (n)")

    def action_reply(self, yes: bool) -> None:
        self.answer(yes)

    def on_button_pressed(self, event: Button.Pressed) -> None:
        self.answer(event.button.id == "yes")


class AskText(Dialog[str]):
    def __init__(self, heading: str, prompt: str, value: str = "") -> None:
        super().__init__(heading)
        self._prompt, self._value = prompt, value

    def compose_body(self) -> ComposeResult:
        yield Static(Content(printable_lines(self._prompt)))
        yield Input(printable(self._value), compact=True)
        yield buttons(ok="OK", cancel="Cancel")

    @on(Input.Submitted)
    @on(Button.Pressed, "#ok")
    def submit(self) -> None:
        self.answer(self.query_one(Input).value)

    @on(Button.Pressed, "#cancel")
    def cancel(self) -> None:
        self.answer(None)


class Choose(Dialog[int]):
    """Answers with the index of the choice."""

    def __init__(self, heading: str, choices: Sequence[str]) -> None:
        super().__init__(heading)
        self._choices = choices

    def compose_body(self) -> ComposeResult:
        yield OptionList(*(Content(printable(choice)) for choice in self._choices), compact=True)

    def on_option_list_option_selected(self, event: OptionList.OptionSelected) -> None:
        self.answer(event.option_index)


class Report(Dialog[str]):
    """Something to read, and what to do next. Answers with the keyword of the button."""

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


def confirm_replace(name: str) -> Confirm:
    question = f"There is already a save named {quoted(name, 110)}. Replace it for good?"
    return Confirm("Name in use", question, "Replace")
