"""The menu's way to play a friend: one form to join their game, and one to host your own."""

from contextlib import suppress
from typing import NamedTuple

from textual import events, on
from textual.app import ComposeResult
from textual.widgets import Button, Input

from vwtui.errors import UserError
from vwtui.game import Option
from vwtui.match.setup import Setup
from vwtui.net.friends.host import MOST_PEOPLE, Host, Plan
from vwtui.net.friends.messages import check_player_name
from vwtui.net.invitation import MY_NETWORK, THIS_MACHINE, Invitation
from vwtui.net.web.extra import has_extra
from vwtui.settings import player_name
from vwtui.store.database import Database
from vwtui.store.hosting import Hosting
from vwtui.text import printable
from vwtui.ui.new_game.form import GameForm, Values
from vwtui.ui.screens.dialogs import Dialog, buttons
from vwtui.ui.widgets.fields import Field
from vwtui.ui.widgets.readout import Readout

_ADDRESSES = {"this machine": THIS_MACHINE, "my network": MY_NETWORK}
_PEOPLE = Option(
    "people",
    "choice",
    "How many play, you among them. Bots play any other teams.",
    "2",
    tuple(str(count) for count in range(2, MOST_PEOPLE + 1)),
)
_FROM = Option(
    "from",
    "choice",
    "Where friends may join from.",
    "this machine",
    tuple(_ADDRESSES),
    meanings={
        "this machine": "Only here. For the internet, see `vwtui host` and its --public-url.",
        "my network": "Anyone on your network who has the invitation. It is not encrypted.",
    },
)
_WITH = Option(
    "with",
    "choice",
    "What friends need in order to join.",
    "vwtui",
    ("vwtui", "a browser too"),
    meanings={
        "vwtui": "Friends join from their own vwtui.",
        "a browser too": "The invitation is also a link. A browser's game runs on this machine.",
    },
)


class Joining(NamedTuple):
    invitation: Invitation
    name: str | None
    watch: bool


class _PasteInput(Input):
    def on_paste(self, event: events.Paste) -> None:
        """Let a pasted invitation bubble up to the form, whichever field has the cursor."""
        with suppress(UserError):
            Invitation.parse(event.text)
            event.prevent_default()


class FriendsForm(Dialog[Joining | str]):
    """Answers with where to join, or with the name under which to host."""

    AUTO_FOCUS = "#invitation"

    def __init__(self, name: str, invitation: str, problem: str = "") -> None:
        super().__init__("Play a friend")
        self.player = _PasteInput(name, compact=True)
        hint = "paste what your friend sent"
        self.invitation = _PasteInput(printable(invitation), hint, id="invitation", compact=True)
        self._problem = Readout(id="problem")
        self._problem.show(printable(problem))

    def compose_body(self) -> ComposeResult:
        yield Field("name", "Your name", entry=self.player)
        yield Field("invitation", "Invitation", entry=self.invitation)
        yield self._problem
        yield buttons(join="Join", watch="Watch", host="Host a game", cancel="Cancel")

    def on_paste(self, event: events.Paste) -> None:
        with suppress(UserError):
            self.invitation.value = str(Invitation.parse(event.text))
            self.invitation.focus()
            self._problem.show()

    @on(Input.Submitted)
    def _submit(self, event: Input.Submitted) -> None:
        if event.input is self.player:
            self.invitation.focus()
        else:
            self._choose("join")

    @on(Button.Pressed, "#join, #watch, #host")
    def _press(self, event: Button.Pressed) -> None:
        self._choose(event.button.id)

    def _choose(self, choice: str | None) -> None:
        try:
            self.answer(self._answer_for(choice))
        except UserError as error:
            self._problem.show(printable(str(error)))

    def _answer_for(self, choice: str | None) -> Joining | str:
        name = check_player_name(self.player.value)
        if choice == "host":
            return name
        if not self.invitation.value.strip():
            raise UserError("Paste the line that your friend sent, or pick Host a game.")
        invitation = Invitation.parse(self.invitation.value)
        return Joining(invitation, None if name == player_name() else name, choice == "watch")


class HostForm(GameForm[Host]):
    def __init__(self, game: str, database: Database) -> None:
        self._database = database
        super().__init__(game, "Host a game", "Host", (_PEOPLE, _FROM, *[_WITH] * has_extra()))

    def make_setup(self, values: Values) -> Setup:
        options = {option.name: values.get(option.name) for option in self.rules.options}
        people = int(values["people"] or str(_PEOPLE.default))
        return Setup.for_friends(self.rules.name, values["seed"], options, people)

    def answer_for(self, setup: Setup, values: Values) -> Host:
        address = _ADDRESSES[values["from"] or str(_FROM.default)]
        hosting = Hosting(address, serves_pages=values.get("with") == _WITH.choices[1])
        plan = Plan(setup, hosting, keeps_seed=self.fields["seed"].typed is not None)
        return Host(plan, self._database)
