"""The one-line field that every form is made of, and one that is made from a game's option."""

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
from vwtui.game import PLAIN, AnyRules, Option
from vwtui.grants import Grant
from vwtui.match.setup import MAX_SEED, Setup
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
        value: str

    def __init__(self, choices: Sequence[str], value: str = "") -> None:
        super().__init__()
        self.choices = list(choices)
        self.value = value or choices[0]
        self.labels: Mapping[str, str] = {}
        """What to show in place of some of the choices."""

    def offer(self, labels: Mapping[str, str], value: str) -> None:
        """Replace the choices. A `value` that is not among them is added at the end."""
        self.labels, self.choices = labels, list(dict.fromkeys([*labels, value]))
        self.value = value
        self.refresh()

    def render(self) -> Content:
        room = max(1, self.size.width - 4)
        label = Content(printable(self.cover or self.labels.get(self.value, self.value)))
        label = label.pad_left(max(0, room - label.cell_length) // 2)
        return Content.assemble("‹ ", label.truncate(room, ellipsis=True, pad=True), " ›")

    def action_turn(self, step: int) -> None:
        place = self.choices.index(self.value) + (0 if self.cover else step)
        self.value = self.choices[place % len(self.choices)]
        self.post_message(self.Changed(self.value))

    def on_click(self, event: events.Click) -> None:
        self.action_turn(-1 if event.x < self.size.width // 3 else 1)


class Field(HorizontalGroup):
    """A label beside a `Chooser` or an `Input`. It reports each turn and each letter at once."""

    @dataclass
    class Changed(Message):
        field: "Field"
        text: str

    def __init__(
        self, key: str, label: str, meaning: str = "", entry: Chooser | Input | None = None
    ) -> None:
        """`meaning` is shown beside the entry in the forms whose style has room for it."""
        super().__init__(id=f"field-{key}")
        self.key, self._label = key, label
        self.entry = Input(compact=True) if entry is None else entry
        self.meaning = Content(meaning)

    def compose(self) -> ComposeResult:
        yield Label(self._label, classes="name")
        yield self.entry
        yield Label(self.meaning, classes="meaning")

    def explain(self, meaning: Content) -> None:
        self.meaning = meaning
        for label in self.query(".meaning").results(Label):
            label.update(meaning)

    def show(self, value: object, usual: object = "") -> None:
        """Sets the entry and reports no change. `usual` is what holds while there is no value."""
        if isinstance(self.entry, Chooser):
            self.entry.value = str(value or usual or self.entry.choices[0])
            return
        self.entry.placeholder = _text_of(usual)
        with self.entry.prevent(Input.Changed):
            self.entry.value = _text_of(value)

    @on(Chooser.Changed)
    @on(Input.Changed)
    def _report(self, event: Chooser.Changed | Input.Changed) -> None:
        event.stop()
        self.post_message(self.Changed(self, event.value))


def style_option(rules: AnyRules) -> Option:
    """For forms only: elsewhere, a style is a part of its bot's name."""
    meanings = {key: f"{s.habit}\nWeakness: {s.weakness}" for key, s in rules.styles.items()}
    about = "A level plays plain, or in a style with a habit and a weakness."
    return Option("style", "choice", about, PLAIN, (PLAIN, *meanings), meanings=meanings)


def offer_styles(field: Field, rules: AnyRules, bot: str) -> None:
    """Has a field of `style_option` show the faces, or turns it off if `bot` has no styles."""
    assert isinstance(field.entry, Chooser)
    titles = {key: style.title for key, style in rules.styles.items()}
    field.entry.offer({PLAIN: PLAIN} | titles, field.entry.value)
    field.disabled = not rules.styles_of(bot)
    field.entry.cover = "none" * field.disabled


def _text_of(value: object) -> str:
    if isinstance(value, float):
        return f"{value:.10g}"
    return "" if value is None else printable(str(value))


class OptionField(Field):
    """A game's option. It tells a value that the player gave from a default that is on show."""

    def __init__(
        self,
        rules: AnyRules,
        option: Option,
        typed: str | None = None,
        own_bots: Mapping[str, str] | None = None,
    ) -> None:
        """`typed` is filled in as if by the player. `own_bots` are offered, under their names."""
        self._rules, self.option, self._own_bots = rules, option, own_bots or {}
        self._built_in = rules.offered_bots({})
        choices = [*self._built_in, *self._own_bots] if option.kind == "bot" else option.choices
        default = option.suggested or ("" if option.default is None else str(option.default))
        self._initial = self._as_offered(default) or (choices[0] if choices else "")
        typed = typed and self._as_offered(typed)
        self._touched = bool(typed and (not choices or typed in choices))
        text = typed if typed and self._touched else self._initial
        entry = (
            Chooser(choices, text) if choices else Input(printable(text), "default", compact=True)
        )
        super().__init__(option.name, option.name.capitalize(), entry=entry)
        self.add_class(f"-{option.kind}")
        self.display = option.kind != "path" or grants.allows(Grant.PATHS)
        self.beside: Mapping[str, str | None] = {}
        """What is typed for the options that have no field."""
        self._warning: str | None = None
        self._offer()
        self.meaning = self._meaning_now()

    def _as_offered(self, typed: str) -> str:
        return self._rules.as_offered(typed, self._built_in) if self.option.kind == "bot" else typed

    def _offer(self) -> None:
        if self.option.kind == "bot" and isinstance(self.entry, Chooser):
            chosen = self._as_offered(self.entry.value)
            self._initial = self._as_offered(self._initial)
            self.entry.offer({**self._built_in, **self._own_bots}, chosen)

    def choose_bot(self, bot: str, own_bots: Mapping[str, str] | None = None) -> None:
        self._own_bots, self.entry.value = own_bots or self._own_bots, bot
        self._offer()
        self.post_message(self.Changed(self, bot))

    def follow(self, setup: Setup) -> None:
        """The rules decide which bots are offered. A mission's own play unless one is picked."""
        self._built_in, typed = self._rules.offered_bots(setup.settings), self.typed
        self._offer()
        if self.typed != typed:
            self.post_message(self.Changed(self, self.entry.value))
        if isinstance(self.entry, Chooser):
            playing = {self._as_offered(each.bot) for each in setup.entrants if each.bot}
            differs = self.typed is None and playing - {self.entry.value}
            self.entry.cover = "the map's own" if differs else ""
            self.explain(self._meaning_now())

    def reset(self) -> None:
        self.entry.value, self._touched = self._initial, False

    def on_field_changed(self, event: Field.Changed) -> None:
        self._touched |= isinstance(self.entry, Chooser) or event.text != self._initial
        self.consider_others()

    def consider_others(self) -> None:
        fields = [self, *(other for other in self.siblings if isinstance(other, OptionField))]
        typed = {**self.beside, **{f.option.name: f.typed for f in fields if not f.disabled}}
        for field in fields:
            decider = field.option.default_from
            if decider and isinstance(field.entry, Chooser):
                decided = typed.get(decider) and field.typed is None
                field.entry.cover = f"the {decider}'s own" if decided else ""
            field._warn(field.option.warning(typed))

    def _warn(self, warning: str | None) -> None:
        """Show why the option will have no effect, or else what it means."""
        warning = warning and warning.capitalize()
        is_new, self._warning = warning != self._warning, warning
        self.explain(self._meaning_now())
        if warning and is_new and any(not label.display for label in self.query(".meaning")):
            self.notify(warning, severity="warning", markup=False)

    def _meaning_now(self) -> Content:
        if self._warning:
            return Content.styled(self._warning, "$text-warning")
        if self._is_covered:
            return Content(self.option.help)
        if self.option.kind == "bot":
            bot = self._rules.bots.get(self.entry.value)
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
