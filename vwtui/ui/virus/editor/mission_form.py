"""All of a map but its cells: the rules, and what makes it a mission."""

from collections.abc import Callable
from functools import partial
from typing import Any

from textual import events
from textual.app import ComposeResult
from textual.containers import Grid
from textual.content import Content
from textual.widgets import Button, Static, TextArea

from vwtui.bots.entrants import bot_summary
from vwtui.errors import UserError
from vwtui.game import PLAIN
from vwtui.games.virus.bots import BOTS, opponents
from vwtui.games.virus.core import TEAMS
from vwtui.games.virus.definition import RULES
from vwtui.games.virus.editing.draft import Draft
from vwtui.games.virus.editing.work import Work
from vwtui.games.virus.rules.objective import KINDS
from vwtui.games.virus.rules.rulesets import DEFAULT_TICKS, RULE_SETS
from vwtui.games.virus.setup import DEFAULT_OPPONENT
from vwtui.text import printable, sentence
from vwtui.ui.app import VwtuiApp
from vwtui.ui.screens.dialogs import AskText, Choose, Dialog, buttons
from vwtui.ui.virus.editor.inspector import NONE, map_value
from vwtui.ui.widgets.fields import Chooser, Field, offer_styles, style_option

_OBJECTIVES = {
    None: "A plain map, with no marks, opponents, stars, briefing or hints.",
    "eliminate": "Take every rival cell.",
    "capture": "Hold all the cells marked ◆ at once. Mark them in the inspector.",
    "survive": "Hold out until the tick limit.",
    "lead": "Win the tug of war. It needs the swarm rules.",
}
_STARS = "The last tick for {} stars; in survive, the fewest cells held."
_STYLE = style_option(RULES)


def _map_fields(draft: Draft) -> list[Field]:
    """In the order of a grid of two columns."""
    fields = [
        Field("name", "Name", "The map's title."),
        Field("rules", "Rules", "", Chooser(list(RULE_SETS))),
        Field("lead", "Lead", "Under the swarm rules, the lead in points that wins."),
        Field("objective", "Objective", "", Chooser([NONE, *KINDS])),
        Field("ticks", "Ticks", "The limit. Reaching it wins survive, and loses the others."),
        Field("three", "★★★", _STARS.format("three")),
        Field("two", "★★", _STARS.format("two")),
    ]
    for team in TEAMS[1:]:
        if team in draft.teams:
            fields.append(Field(team, team, "", Chooser([DEFAULT_OPPONENT])))
            fields.append(Field(f"{team}-style", "Style", "", Chooser([PLAIN])))
    return fields


class MissionForm(Dialog[bool]):
    """Each change is made at once, and `changed` is told. It answers True to go on to the hints."""

    AUTO_FOCUS = "#field-rules Chooser"

    def __init__(self, work: Work, changed: Callable[[], None]) -> None:
        super().__init__("Rules and mission")
        self._work, self._changed = work, changed
        self._fields = {field.key: field for field in _map_fields(work.draft)}
        self._briefing = TextArea(
            compact=True, placeholder="The briefing: one paragraph, shown before the start."
        )
        self._meaning = Static(id="meaning")
        self._refused: dict[str, UserError] = {}
        """The fields whose text is not in the map. It stays on screen, to be corrected."""

    def compose_body(self) -> ComposeResult:
        yield Grid(*self._fields.values())
        yield self._briefing
        yield self._meaning
        yield buttons(done="Done", hints=f"Hints ({len(self._work.draft.hints)})")

    def on_mount(self) -> None:
        self._show()

    def _show(self, typing: str | None = None) -> None:
        draft = self._work.draft
        values = draft.keys | draft.keys.get("par", {}) | {"objective": draft.objective}
        usual, offered = {"three": "any win", "two": "any win"}, opponents(draft.rule_set)
        usual |= {"rules": draft.rule_set.name, "ticks": str(DEFAULT_TICKS)}
        usual["lead"] = str(draft.rule_set.winning_lead(len(draft.cells)) or "")
        for key, field in self._fields.items():
            if key in TEAMS and isinstance(field.entry, Chooser):
                bot, _, style = (draft.opponent_of(key) or DEFAULT_OPPONENT).partition(":")
                field.entry.offer(offered, RULES.as_offered(bot, offered))
                self._fields[f"{key}-style"].show(style, PLAIN)
                offer_styles(self._fields[f"{key}-style"], RULES, field.entry.value)
            elif key != typing and key not in self._refused and not key.endswith("-style"):
                field.show(values.get(key), usual.get(key, ""))
        if typing != "briefing" and "briefing" not in self._refused:
            with self._briefing.prevent(TextArea.Changed):
                self._briefing.text = printable(values.get("briefing", ""))
        self._explain()

    def _explain(self) -> None:
        draft = self._work.draft
        field = next((each for each in self._fields.values() if each.entry is self.focused), None)
        key, meaning = (field.key, field.meaning.plain) if field else ("", "")
        if key in TEAMS:
            bot = BOTS[draft.opponent_of(key) or DEFAULT_OPPONENT]
            meaning = f"The bot that plays {key}. {bot_summary(bot)}"
        elif field and key.endswith("-style"):
            meaning = _STYLE.meanings.get(field.entry.value, _STYLE.help).replace("\n", " ")
        meanings = {"rules": draft.rule_set.summary, "objective": _OBJECTIVES[draft.objective]}
        if refusal := self._refused.get(key) or next(iter(self._refused.values()), None):
            self._meaning.update(Content.styled(sentence(refusal), "bold $text-error"))
        else:
            self._meaning.update(Content(meanings.get(key, meaning)))

    def _set(self, key: str, value: Any) -> None:
        # A refused number goes back to its old value, but a briefing keeps what fitted.
        edit = self._work.edit if key == "briefing" else self._work.type_in
        self._refused.pop(key, None)
        try:
            edit(lambda draft: draft.with_key(key, value), (self, key))
        except UserError as error:
            self._refused[key] = error
        self._show(typing=key)
        self._changed()

    def on_field_changed(self, event: Field.Changed) -> None:
        key, value = event.field.key.removesuffix("-style"), map_value(event)
        if key in TEAMS:
            bot, style = (self._fields[each].entry.value for each in (key, f"{key}-style"))
            value = f"{bot}:{style}" if style in RULES.styles_of(bot) else bot
        self._set(key, value)

    def on_text_area_changed(self) -> None:
        self._set("briefing", printable(" ".join(self._briefing.text.split())) or None)

    def on_descendant_focus(self, event: events.DescendantFocus) -> None:
        self._work.end_run()
        self._show()

    def on_input_submitted(self) -> None:
        if not self._back_to_refused():
            self.focus_next()

    def on_button_pressed(self, event: Button.Pressed) -> None:
        if not self._back_to_refused():
            self.answer(event.button.id == "hints")

    def _back_to_refused(self) -> bool:
        """Returns whether there is a refused field."""
        if key := next(iter(self._refused), None):
            self.set_focus(self._fields[key].entry if key in self._fields else self._briefing)
        return bool(key)


async def edit_hints(app: VwtuiApp, work: Work, changed: Callable[[], None]) -> None:
    """Their words only. A hint's conditions are kept, and written in the file."""
    while True:
        hints = work.draft.hints
        texts = [" ".join(hint["text"].split()) for hint in hints.values()]
        listed = [*(f"{n}. {text}" for n, text in enumerate(texts, 1)), "Add a hint…"]
        picked = await app.push_screen_wait(Choose("Hints", listed))
        if picked is None:
            return
        number, text = [*zip(hints, texts, strict=True), (None, "")][picked]
        prompt, reword = "What it says. A blank one is deleted.", partial(_reword, work, number)
        await app.push_screen_wait(AskText("Hint", prompt, text, reword))
        changed()


def _reword(work: Work, hint: int | None, text: str) -> None:
    work.edit(partial(Draft.with_hint, number=hint, text=printable(text)))
