"""The people in a hosted game, and the lobby where they get ready."""

from dataclasses import dataclass, replace
from pathlib import Path

from textual.app import ComposeResult
from textual.containers import Container, Horizontal, Vertical
from textual.content import Content
from textual.widgets import Button, Static

from vwtui.errors import UserError
from vwtui.games import TITLES
from vwtui.net.friends import messages
from vwtui.net.friends.guest import Guest
from vwtui.net.invitation import Invitation
from vwtui.text import counted, printable, sentence, shortened
from vwtui.ui.app import VwtuiApp
from vwtui.ui.browser import copy
from vwtui.ui.keys import bindings, with_keys
from vwtui.ui.new_game.pictures import picture_for
from vwtui.ui.screens.base import AppScreen, KeyBar, flow
from vwtui.ui.screens.dialogs import AskText
from vwtui.ui.shape import shape
from vwtui.ui.themes import MUTED, palette_of
from vwtui.ui.widgets.readout import Readout

_STATUSES = {
    "open": ("open", MUTED),
    "here": ("not ready", "$text-warning"),
    "ready": ("✓ ready", "bold $text-success"),
    "away": ("dropped out", "$text-error"),
    "handed over": ("a bot will play", MUTED),
    "bot": ("bot", MUTED),
}


@dataclass(frozen=True)
class Party:
    """What the lobby and the game screen both know of a hosted game."""

    guest: Guest
    invitation: Invitation
    is_host: bool = False

    @property
    def trouble(self) -> str | None:
        """What is wrong with the connection, if anything."""
        guest = self.guest
        if guest.goodbye:
            hope = "" if guest.is_dismissed else " Waiting for them…"
            return printable(sentence(guest.goodbye.why)) + hope
        why = guest.obstacle and f": {guest.obstacle}"
        return None if guest.is_connected else f"The connection is lost{why}. Trying again…"

    @property
    def can_hand_over(self) -> bool:
        guest = self.guest
        is_missing = any(seat.status in ("open", "away") for seat in guest.state.seats)
        is_needed = guest.state.waiting_for or (guest.state.phase == "lobby" and is_missing)
        return bool(is_needed) and guest.may_hand_over and guest.is_connected

    def offers(self, action: str) -> bool:
        """Whether to offer an action that the lobby and the game screen share."""
        if action == "hand_over":
            return self.can_hand_over
        return action != "copy_invitation" or not self.guest.is_dismissed

    @property
    def can_act(self) -> bool:
        return self.guest.seat is not None and self.trouble is None

    def copy_invitation(self, app: VwtuiApp) -> None:
        copy(app, f"{'' if self.invitation.is_link else 'vwtui join '}{self.invitation}")

    def name_of(self, seat: int, letters: int) -> str:
        """A narrow window cuts it to so many letters, to leave room for the "(you)" after it."""
        name = printable(self.guest.state.seats[seat].name)
        name = shortened(name, max(2, letters)) if shape().is_narrow else name
        return name + " (you)" * (seat == self.guest.seat)


def style_of(side: str, app: VwtuiApp) -> str:
    palette = palette_of(app)
    return f"bold {palette.by_team.get(side, palette.text)}"


def invitation_in_words(invitation: Invitation) -> Content:
    who = "Friends on this machine" if invitation.is_for_this_machine else "Friends"
    how = "open the link in a browser, or type" if invitation.is_link else "type"
    return Content.assemble(f"{who} {how}:\n", (f"vwtui join {invitation}", "bold $text-accent"))


class LobbyScreen(AppScreen):
    DEFAULT_CSS = Path(__file__).with_suffix(".tcss").read_text(encoding="utf-8")
    AUTO_FOCUS = "#ready"
    BINDINGS = bindings(
        "lobby.ready",
        "friends.copy_invitation",
        "lobby.rename",
        "friends.hand_over",
        "lobby.leave",
        "lobby.help",
    )

    def __init__(self, party: Party, *, asks_name: bool = False) -> None:
        super().__init__()
        self.party, self.guest = party, party.guest
        self._asks_name = asks_name
        self._round = self.guest.state.round
        self._map = picture_for(self.guest.setup.game)
        self._seats, self._hint = Readout(id="seats"), Readout(id="hint")
        self._ready = Button("Ready", id="ready", compact=True)

    @property
    def is_done(self) -> bool:
        return self.guest.state.phase != "lobby" or self.guest.state.round != self._round

    def compose(self) -> ComposeResult:
        yield Static(f"{TITLES[self.guest.setup.game]} with friends", classes="heading")
        yield Static(invitation_in_words(self.party.invitation), id="invitation")
        with Horizontal():
            yield Container(*filter(None, [self._map]), id="map")
            yield Vertical(self._seats, self._ready, id="who")
        yield self._hint
        yield KeyBar()

    def on_mount(self) -> None:
        self.app.theme_changed_signal.subscribe(self, lambda _: self.hear(None))
        self.watch(self.app, "shape", lambda: self.hear(None), init=False)
        if self._map:
            self._map.show(self.guest.game)
        if self._asks_name and self.guest.seat is not None and not self.app.settings.name:
            self.call_after_refresh(self.action_rename)

    def hear(self, message: messages.FromHost | None) -> None:
        if isinstance(message, messages.Refusal):
            self.app.complain(sentence(message.why))
        self._seats.show(*self._seat_lines())
        self._ready.label = "Not ready" if self.guest.is_ready else "Ready"
        self._ready.display = self.party.can_act
        trouble = self.party.trouble
        self._hint.show(Content.styled(trouble, "bold $text-error") if trouble else self._advice())
        self.refresh_bindings()

    def _seat_lines(self) -> list[Content]:
        guest, lines = self.guest, []
        for number, side in enumerate(guest.game.seats):
            status = Content.styled(*_STATUSES[guest.state.seats[number].status])
            heading = Content.styled(f"● {side:<8}", style_of(side, self.app)) + status
            name = Content(f"  {self.party.name_of(number, self.app.size.width - 35)}")
            is_narrow = self.app.shape.is_narrow
            lines += (
                [heading.truncate(25, pad=True) + name] if is_narrow else [heading, name, Content()]
            )
        nobody = replace(guest.setup, entrants=())  # the seats above say who plays
        about = [self._map.describe(nobody, guest.game)] if self._map else []
        if guest.state.last_game:
            about.insert(0, printable(f"Last game: {guest.state.last_game}"))
        if guest.state.onlookers:
            about.append(counted(guest.state.onlookers, "onlooker"))
        return [*lines, *(Content.styled(line, MUTED) for line in about)]

    def _advice(self) -> str:
        if self.guest.seat is None:
            return "You are watching. The game begins when everyone is ready."
        if not self.guest.is_ready:
            return with_keys("{lobby.ready} says that you are ready.")
        if self.party.can_hand_over:
            return with_keys("Waiting for friends. {friends.hand_over} lets bots take their seats.")
        return "The game begins when everyone is ready."

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        if action in ("toggle_ready", "rename"):
            return self.party.can_act
        return self.party.offers(action)

    def on_button_pressed(self) -> None:
        self.action_toggle_ready()

    def action_toggle_ready(self) -> None:
        self.guest.ask(messages.Ready(ready=not self.guest.is_ready))

    def action_hand_over(self) -> None:
        self.guest.ask(messages.HandOver())

    def action_copy_invitation(self) -> None:
        self.party.copy_invitation(self.app)

    @flow
    async def action_rename(self) -> None:
        def accept(typed: str) -> None:
            name = messages.check_player_name(typed)
            if self.party.trouble:
                raise UserError(self.party.trouble)
            self.guest.ask(messages.Rename(name=name))
            if self.app.is_web:  # a visitor has no other way to be known by it next time
                self.app.change_settings({"name": name})

        self.guest.ask(messages.Ready(ready=False))  # or the game could begin over the question
        present = self.guest.state.seats[self.guest.seat or 0].name
        await self.app.push_screen_wait(AskText("Your name", "The others see:", present, accept))

    def action_help(self, game: str | None = None) -> None:
        super().action_help(self.guest.setup.game)
