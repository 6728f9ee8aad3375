"""What the lobby and the game screen share."""

from dataclasses import dataclass

from vwtui.net.friends.guest import Guest
from vwtui.net.invitation import Invitation
from vwtui.text import printable, sentence
from vwtui.ui.app import VwtuiApp
from vwtui.ui.browser import copy
from vwtui.ui.themes import palette_of


@dataclass(frozen=True)
class Party:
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
        return None if guest.is_connected else "The connection is lost. Trying again…"

    @property
    def can_hand_over(self) -> bool:
        guest = self.guest
        is_missing = any(seat.status in ("open", "away") for seat in guest.state.seats)
        is_needed = guest.state.waiting_for or (guest.state.phase == "lobby" and is_missing)
        return bool(is_needed) and guest.may_hand_over and guest.is_connected

    def offers(self, action: str) -> bool:
        """For the keys that both screens have."""
        if action == "hand_over":
            return self.can_hand_over
        return action != "copy_invitation" or not self.guest.is_dismissed

    @property
    def can_act(self) -> bool:
        return self.guest.seat is not None and self.trouble is None

    def copy_invitation(self, app: VwtuiApp) -> None:
        copy(app, f"{'' if self.invitation.is_link else 'vwtui join '}{self.invitation}")

    def name_of(self, seat: int) -> str:
        return printable(self.guest.state.seats[seat].name) + " (you)" * (seat == self.guest.seat)


def style_of(side: str, app: VwtuiApp) -> str:
    palette = palette_of(app.current_theme)
    colours = dict(zip(("Red", "Blue", "Green", "Yellow"), palette.teams, strict=True))
    return f"bold {colours.get(side, palette.text)}"
