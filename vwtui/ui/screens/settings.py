"""The Settings screen. A change takes effect, and is written to the file, at once."""

from textual import events, on
from textual.app import ComposeResult
from textual.content import Content
from textual.widgets import Input, OptionList, Static
from textual.widgets.option_list import Option as Row

from vwtui import grants
from vwtui.errors import UserError
from vwtui.grants import Grant
from vwtui.settings import LONGEST_NAME, SPEEDS, THEMES, checked_name, login_name, settings_file
from vwtui.text import printable
from vwtui.ui.keys import (
    ACTIONS,
    AREAS,
    Keymap,
    actions_in,
    bindings,
    description_of,
    key_of,
    keys_of,
    usual_keys,
    with_keys,
)
from vwtui.ui.keys.keymap import INTERRUPT, checked_keys, clashes, taken
from vwtui.ui.keys.names import NO_KEY, spell
from vwtui.ui.screens.base import AppScreen, KeyBar, flow
from vwtui.ui.screens.dialogs import FORMS_CSS, Dialog, buttons, confirm
from vwtui.ui.themes import MUTED, palette_of, text_on
from vwtui.ui.widgets.fields import Chooser, Field
from vwtui.ui.widgets.readout import Readout

# For each setting that is a choice: its label, its meaning, and the value of each word.
_CHOICES: dict[str, tuple[str, str, dict[str, object]]] = {
    "theme": ("Theme", "", {theme: theme for theme in THEMES}),
    "colour_blind": ("Colours", "", {"usual": False, "colour-blind": True}),
    "speed": ("Speed", "How fast a new game runs.", {f"{speed}×": speed for speed in SPEEDS}),
    "less_motion": (
        "Motion",
        "With less, nothing glides or bursts.",
        {"full": False, "less": True},
    ),
}


class AskKey(Dialog[str]):
    """Answers with the next key that is pressed."""

    AUTO_FOCUS = ""

    def compose_body(self) -> ComposeResult:
        yield Static("Press the new key. Esc keeps the old one.")
        yield buttons(cancel="Cancel")

    def on_key(self, event: events.Key) -> None:
        event.stop()
        # An unbound Q arrives as q, so take the letter from the typed character.
        letter = event.character if len(event.key) == 1 else None
        self.answer(None if event.key == "escape" else letter or event.key)


class KeyList(OptionList):
    def action_cursor_up(self) -> None:
        if (self.highlighted or 0) > 1:
            super().action_cursor_up()
        else:
            self.screen.focus_previous()


class SettingsScreen(AppScreen):
    CSS_PATH = FORMS_CSS
    BINDINGS = bindings("settings")

    def __init__(self) -> None:
        super().__init__()
        self.app.load_settings()  # the file may have been edited meanwhile
        name = Input(self.app.settings.name, login_name(), max_length=LONGEST_NAME, compact=True)
        self._fields = {"name": Field("name", "Name", "What other players see.", name)}
        for setting, (label, meaning, values) in _CHOICES.items():
            self._fields[setting] = Field(setting, label, meaning, Chooser(list(values)))
        self._keys, self._hint = KeyList(compact=True), Readout(id="hint")
        self._problems = Static(id="problems", markup=False)

    def compose(self) -> ComposeResult:
        where = f"  {printable(str(settings_file()))}" if grants.allows(Grant.PATHS) else ""
        yield Static(Content.assemble("Settings", (where, f"not bold {MUTED}")), classes="heading")
        yield from self._fields.values()
        self._keys.border_title = "Keys"
        yield from (self._problems, self._keys, self._hint)
        yield KeyBar()

    def on_mount(self) -> None:
        self.app.theme_changed_signal.subscribe(self, lambda _: self._show_choices())
        self._show_choices()
        self._list_keys()
        if self.app.shape.by_touch:  # the name's field would raise the keyboard
            self.set_focus(self._fields["theme"].entry)

    def _show_choices(self) -> None:
        """Show the current settings, which the command palette can change too."""
        for setting, (_, _, values) in _CHOICES.items():
            chosen = getattr(self.app.settings, setting)
            self._fields[setting].show(next(word for word in values if values[word] == chosen))
        swatches = (
            Content.styled(f" {name} ", f"bold {text_on(colour)} on {colour}")
            for name, colour in palette_of(self.app).by_team.items()
        )
        self._fields["colour_blind"].explain(Content(" ").join(swatches))

    def _list_keys(self) -> None:
        rows, highlighted, scrolled = [], self._keys.highlighted, self._keys.scroll_y
        for area, table in AREAS.items():
            heading = Content.styled(table["heading"], "bold $text-accent")
            rows.append(Row(heading, disabled=True))
            rows += [Row(self._key_line(each), each) for each in actions_in(area)]
        self._keys.set_options(rows)
        self._keys.scroll_to(y=scrolled, animate=False, immediate=True)
        self._keys.highlighted = highlighted or 1
        self._show_problems()

    def _key_line(self, binding_id: str) -> Content:
        changed = " (changed)" if binding_id in self.app.keymap else ""
        keys = "  ".join(map(spell, keys_of(binding_id)))
        width = 20 if self.app.shape.is_narrow else 32
        return Content.assemble(
            f"  {description_of(binding_id):<{width}} ", (keys, "bold"), (changed, "dim")
        )

    def _show_problems(self) -> None:
        problems = self.app.settings_problems
        self._problems.display = bool(problems)
        self._problems.update("\n".join(f"Not used: {problem}" for problem in problems))

    def on_field_changed(self, event: Field.Changed) -> None:
        setting, text = event.field.key, event.text
        try:
            value = _CHOICES[setting][2][text] if setting in _CHOICES else checked_name(text)
        except UserError as error:
            self.app.complain(error)
            return
        if value != getattr(self.app.settings, setting):
            self.app.change_settings({setting: value})
            self._show_problems()

    @property
    def _chosen(self) -> str | None:
        """The id of the action under the cursor."""
        row = self._keys.highlighted_option
        return row.id if row and self._keys.has_focus else None

    @on(OptionList.OptionHighlighted)
    @on(events.DescendantFocus)
    def _advise(self) -> None:
        if self._chosen:
            self._hint.show(f"Enter or a click changes the key. In the file: keys.{self._chosen}")
        elif isinstance(self.focused, Chooser):
            self._hint.show(with_keys("{field.previous} and {field.next} change it, at once."))
        else:
            self._hint.show(f"Type your name. {key_of('settings.down')} goes to the next row.")

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return action not in ("add_key", "usual_key", "usual_keys") or self._keys.has_focus

    def on_option_list_option_selected(self, event: OptionList.OptionSelected) -> None:
        self.run_flow(self._ask_for_key(str(event.option.id), ()))

    def action_add_key(self) -> None:
        if self._chosen:
            kept = (key for key in keys_of(self._chosen) if key != NO_KEY)
            self.run_flow(self._ask_for_key(self._chosen, tuple(kept)))

    def action_usual_key(self) -> None:
        if self._chosen:
            self.run_flow(self._bind(self._chosen, usual_keys(self._chosen)))

    @flow
    async def action_usual_keys(self) -> None:
        if await confirm(self.app, "Usual keys", "Undo every change to the keys?", "Undo"):
            self._keep({each: usual_keys(each) for each in ACTIONS})

    async def _ask_for_key(self, binding_id: str, kept: tuple[str, ...]) -> None:
        if binding_id == INTERRUPT:
            raise UserError("Ctrl+C always saves and quits.")
        if key := await self.app.push_screen_wait(AskKey(description_of(binding_id))):
            await self._bind(binding_id, checked_keys(binding_id, [*kept, key]))

    async def _bind(self, binding_id: str, keys: tuple[str, ...]) -> None:
        """If another action has the key, offer it this one's old keys in exchange."""
        changes = {binding_id: keys}
        if clash := self._clash(changes):
            _, key, other = clash
            left = [each for each in keys_of(other) if each != key] if other in ACTIONS else []
            changes[other] = tuple(
                left or (k for k in keys_of(binding_id) if k not in (*keys, NO_KEY))
            )
            fixed = other == INTERRUPT or other not in ACTIONS
            if fixed or not changes[other] or self._clash(changes):
                raise UserError(f"{taken(key, other)}.")
            question = (
                f"{taken(key, other)}. Take it, and leave that with {spell(changes[other][0])}?"
            )
            if not await confirm(self.app, "Key in use", question, "Take it"):
                return
        self._keep(changes)

    def _clash(self, changes: Keymap) -> tuple[str, str, str] | None:
        others = {each: keys for each, keys in self.app.keymap.items() if each not in changes}
        return next(clashes({**others, **changes}), None)

    def _keep(self, changes: Keymap) -> None:
        self.app.change_settings({}, changes)
        self._list_keys()
