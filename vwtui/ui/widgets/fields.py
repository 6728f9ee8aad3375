"""Form fields, one line each, made from a game's options."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from textual import events, on
from textual.app import ComposeResult
from textual.containers import HorizontalGroup
from textual.content import Content
from textual.message import Message
from textual.reactive import reactive
from textual.widget import Widget
from textual.widgets import Input, Label

from vwtui import checks, grants
from vwtui.bots.entrants import bot_summary
from vwtui.errors import UserError
from vwtui.game import AnyRules, Option
from vwtui.grants import Grant
from vwtui.match.setup import MAX_SEED
from vwtui.text import printable, quoted
from vwtui.ui.keys import bindings

SEED = Option("seed", "integer", "The same seed, the same game.", low=-MAX_SEED, high=MAX_SEED)
_IN_THOUSANDS = re.compile(r"-?\d{1,3}(,\d{3})+")


class Chooser(Widget, can_focus=True):
    """One of a few words. Left and Right change it, which leaves Up and Down to the form."""

    BINDINGS = bindings("field")

    value = reactive("")
    cover = reactive("")
    """Shown in place of the value while that does not count. The first turn only lifts it."""

    @dataclass
    class Changed(Message):
        chooser: "Chooser"

    def __init__(self, choices: Sequence[str], value: str) -> None:
        super().__init__()
        self.choices = list(choices)
        self.value = value
        self.labels: Mapping[str, str] = {}
        """Shown in place of those choices."""

    def render(self) -> Content:
        room = max(1, self.size.width - 4)
        label = Content(printable(self.cover or self.labels.get(self.value, self.value)))
        label = label.pad_left(max(0, room - label.cell_length) // 2)
        return Content.assemble("‹ ", label.truncate(room, ellipsis=True, pad=True), " ›")

    def action_turn(self, step: int) -> None:
        place = self.choices.index(self.value) + (0 if self.cover else step)
        self.value = self.choices[place % len(self.choices)]
        self.post_message(self.Changed(self))

    def on_click(self, event: events.Click) -> None:
        self.action_turn(-1 if event.x < self.size.width // 3 else 1)


class OptionField(HorizontalGroup):
    """An option's name, its value, and a word on what it means."""

    def __init__(
        self,
        rules: AnyRules | None,
        option: Option,
        typed: str | None = None,
        own_bots: Mapping[str, str] | None = None,
    ) -> None:
        """`typed` is filled in as if by the player. `own_bots` are offered, under their names."""
        super().__init__(id=f"option-{option.name}", classes=f"-{option.kind}")
        self._bots = rules.bots if rules else {}
        self.option = option
        choices = list(self._bots) if option.kind == "bot" else option.choices
        default = option.suggested or ("" if option.default is None else str(option.default))
        self.entry: Chooser | Input = (
            Chooser(choices, default or choices[0])
            if choices
            else Input(default, placeholder="default", compact=True)
        )
        self.display = option.kind != "path" or grants.allows(Grant.PATHS)
        self._initial = self.entry.value
        self._touched = False
        self._warning: str | None = None
        self._illustration: Content | None = None
        self.beside: Mapping[str, str | None] = {}
        """What is typed for the options that have no field."""
        self._offer(own_bots or {})
        if typed and (isinstance(self.entry, Input) or typed in self.entry.choices):
            self._touched = True
            if isinstance(self.entry, Input):  # its watcher would want the app
                self.entry = Input(printable(typed), placeholder="default", compact=True)
            else:
                self.entry.value = typed

    def _offer(self, own_bots: Mapping[str, str]) -> None:
        if self.option.kind == "bot" and isinstance(self.entry, Chooser):
            self.entry.choices = [*self._bots, *own_bots]
            self.entry.labels = own_bots

    def choose_bot(self, bot: str, own_bots: Mapping[str, str]) -> None:
        self._offer(own_bots)
        if isinstance(self.entry, Chooser) and bot in self.entry.choices:
            self.entry.value = bot
            self.entry.action_turn(0)

    def yield_to_map(self, playing: Sequence[str]) -> None:
        """A mission brings its own bots, unless the player picks one."""
        if isinstance(self.entry, Chooser):
            differs = self.typed is None and any(bot != self.entry.value for bot in playing)
            self.entry.cover = "the map's own" if differs else ""

    def reset(self) -> None:
        self.entry.value, self._touched = self._initial, False

    def compose(self) -> ComposeResult:
        yield Label(self.option.name.capitalize(), classes="name")
        yield self.entry
        yield Label(self.meaning(), classes="meaning")

    @on(Chooser.Changed)
    @on(Input.Changed)
    def _note_change(self, event: Chooser.Changed | Input.Changed) -> None:
        self._touched |= isinstance(event, Chooser.Changed) or event.value != self._initial
        self.consider_others()

    def consider_others(self) -> None:
        fields = [self, *(other for other in self.siblings if isinstance(other, OptionField))]
        typed = {**self.beside, **{f.option.name: f.typed for f in fields if not f.disabled}}
        for field in fields:
            decider = field.option.suggested_unless
            if decider and isinstance(field.entry, Chooser):
                decided = typed.get(decider) and field.typed is None
                field.entry.cover = f"the {decider}'s own" if decided else ""
            field.explain(field.option.warning(typed))

    def explain(self, warning: str | None) -> None:
        """Show what the option means, or why it will have no effect."""
        warning = warning and warning.capitalize()
        is_new, self._warning = warning != self._warning, warning
        for label in self.query(".meaning").results(Label):
            label.update(self.meaning())
            if warning and is_new and not label.display:
                self.notify(warning, severity="warning", markup=False)

    def illustrate(self, illustration: Content) -> None:
        self._illustration = illustration
        self.explain(None)

    def meaning(self) -> Content:
        if self._illustration:
            return self._illustration
        if self._warning:
            return Content.styled(self._warning, "$text-warning")
        if self._is_covered:
            return Content(self.option.help)
        if self.option.kind == "bot":
            bot = self._bots.get(self.entry.value)
            about = bot_summary(bot) if bot else f"Your own: {printable(self.entry.value)}"
            return Content(f"{self.option.help} {about}")
        return Content(self.option.meanings.get(self.entry.value, self.option.help))

    @property
    def _is_covered(self) -> bool:
        return isinstance(self.entry, Chooser) and bool(self.entry.cover)

    @property
    def typed(self) -> str | None:
        """None if left blank or untouched: the default on show must not overrule a map's own."""
        given = self._touched or self.entry.value != self._initial
        return self.entry.value.strip() or None if given else None

    @property
    def value(self) -> Any:
        """None if not given. Raises `UserError`."""
        option, typed = self.option, self.typed
        if typed is None and not self._is_covered:
            typed = option.suggested
        if typed is None or option.kind != "integer":
            return typed
        try:
            number = int(typed.replace(",", "") if _IN_THOUSANDS.fullmatch(typed) else typed)
        except ValueError:
            raise UserError(f"{option.name} must be a whole number, not {quoted(typed)}") from None
        return checks.integer(number, option.name, option.low, option.high)
