"""Form fields, one line each, made from a game's options."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, ClassVar

from textual import events
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import HorizontalGroup
from textual.content import Content
from textual.message import Message
from textual.reactive import reactive
from textual.widget import Widget
from textual.widgets import Input, Label

from vwtui import checks
from vwtui.errors import UserError
from vwtui.game import AnyRules, Option
from vwtui.match.entrants import bot_summary
from vwtui.match.setup import MAX_SEED
from vwtui.text import quoted

SEED = Option("seed", "integer", "The same seed, the same game.", low=-MAX_SEED, high=MAX_SEED)


class Chooser(Widget, can_focus=True):
    """One of a few words. Left and Right change it, which leaves Up and Down to the form."""

    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("left", "turn(-1)", "Previous", show=False),
        Binding("right,space", "turn(1)", "Next", show=False),
    ]

    value = reactive("")

    @dataclass
    class Changed(Message):
        chooser: "Chooser"

    def __init__(self, choices: Sequence[str], value: str) -> None:
        super().__init__()
        self.choices = list(choices)
        self.value = value

    def render(self) -> Content:
        return Content(f"‹ {self.value:^{max(0, self.size.width - 4)}} ›")

    def action_turn(self, step: int) -> None:
        self.value = self.choices[(self.choices.index(self.value) + step) % len(self.choices)]
        self.post_message(self.Changed(self))

    def on_click(self, event: events.Click) -> None:
        self.action_turn(-1 if event.x < self.size.width // 3 else 1)


class OptionField(HorizontalGroup):
    """An option's name, its value, and a word on what it means."""

    def __init__(self, rules: AnyRules, option: Option) -> None:
        super().__init__(id=f"option-{option.name}", classes=f"-{option.kind}")
        self.rules = rules
        self.option = option
        choices = list(rules.bots) if option.kind == "bot" else option.choices
        default = "" if option.default is None else str(option.default)
        self.entry: Chooser | Input = (
            Chooser(choices, default or choices[0])
            if choices
            else Input(default, placeholder="default", compact=True)
        )

    def compose(self) -> ComposeResult:
        yield Label(self.option.name.capitalize(), classes="name")
        yield self.entry
        yield Label(self._meaning(), classes="meaning")

    def on_chooser_changed(self) -> None:
        self.query_one(".meaning", Label).update(self._meaning())

    def _meaning(self) -> Content:
        if self.option.kind == "bot":
            return Content(f"{self.option.help} {bot_summary(self.rules.bots[self.entry.value])}")
        return Content(self.option.help)

    @property
    def value(self) -> Any:
        """None if left blank. Raises `UserError`."""
        option, typed = self.option, self.entry.value.strip()
        if not typed or option.kind != "integer":
            return typed or None
        try:
            number = int(typed.replace(",", ""))
        except ValueError:
            raise UserError(f"{option.name} must be a whole number, not {quoted(typed)}") from None
        return checks.integer(number, option.name, option.low, option.high)
