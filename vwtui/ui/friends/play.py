"""A hosted game on screen. It draws what the host sends, and sends back the player's orders."""

from textual.app import ComposeResult
from textual.content import Content

from vwtui.errors import UserError
from vwtui.net.friends import messages
from vwtui.text import printable, sentence
from vwtui.ui.friends.lobby import Party, style_of
from vwtui.ui.keys import bindings, with_keys
from vwtui.ui.screens.game import NOT_SAVED, UNRATED, PlayerScreen, leave_game
from vwtui.ui.screens.replay import watch_replay
from vwtui.ui.themes import MUTED
from vwtui.ui.widgets.board import Tone, board_for
from vwtui.ui.widgets.readout import Readout

_REMARKS = {"away": " (away)", "handed over": " (bot)"}


class FriendsScreen(PlayerScreen):
    DEFAULT_CSS = "FriendsScreen #party { height: 1; padding: 0 1; background: $panel; }"
    BINDINGS = bindings("friends", "play.leave")

    def __init__(self, party: Party) -> None:
        self.party, self.guest = party, (guest := party.guest)
        super().__init__(board_for(guest.game, guest.setup, guest), guest.clock, guest)
        self._state = guest.state
        """This round's latest state. The guest's own may already be of the next round."""
        self._row = Readout(id="party")
        self._ending_seen: str | None = None
        self._wants_rematch = False
        self._keys_followed: object = None
        self._live = self.app.live if party.is_host else None

    @property
    def is_done(self) -> bool:
        """Whether to move on: the player has seen the result, or is needed in the next game."""
        guest = self.guest
        is_needed = guest.state.phase == "playing" and guest.seat is not None and not guest.is_away
        may_go_on = self._wants_rematch or is_needed or self.board.game.outcome is None
        return may_go_on and guest.state.round != self._state.round

    def follow_tab(self, is_unseen: bool) -> None:
        """The host holds the game for whoever is away, so nothing is paused here."""

    def compose_extras(self) -> ComposeResult:
        yield self._row

    def hear(self, message: messages.FromHost | None) -> None:
        guest, board = self.guest, self.board
        if guest.state.round == self._state.round:
            self._state, board.game = guest.state, guest.game
        keys_follow = self._state.waiting_for, self._state.phase, self.party.trouble
        if keys_follow != self._keys_followed:
            self._keys_followed = keys_follow
            self.refresh_bindings()
        if isinstance(message, messages.Refusal) and message.why:
            board.note_reply(printable(sentence(f"Refused: {message.why}")), "bad")
        self.show()
        is_out = board.seat is not None and board.game.is_out(board.seat)
        ending = "over" if board.game.outcome else "out" if is_out else None
        if ending and ending != self._ending_seen:
            self._ending_seen = ending
            self.announce_end()

    def say(self, text: str, tone: Tone = "plain") -> None:
        """Replaces the board's advice at the start and the end, which assumes a lone player."""
        if self.board.game.outcome:
            text = with_keys("The game is over. {game.pause} shows the result.")
        elif self.board.game.tick == 0 and not self.clock.paused:
            text = text.partition(with_keys(" {game.pause} starts"))[0]
        super().say(text, tone)

    def caption(self) -> Content:
        if self._live and self._live.autosave and self._live.autosave.error:
            return NOT_SAVED
        return UNRATED

    def show_status(self) -> None:
        super().show_status()
        seats = zip(self._state.seats, self.board.game.seats, strict=False)
        letters = (self.app.size.width - len("(you) ")) // len(self._state.seats) - len("R:  ")
        names = Content("  ").join(
            Content.styled(
                f"{side[0]}:{self.party.name_of(number, letters)}{_REMARKS.get(seat.status, '')}",
                style_of(side, self.app),
            )
            for number, (seat, side) in enumerate(seats)
        )
        if self._state.onlookers:
            names += Content.styled(f"  {self._state.onlookers} watching", MUTED)
        words = self._notice()
        notice = Content.styled(f" {words} ", "bold reverse $warning") if words else Content()
        room = max(0, self.app.size.width - 2 - notice.cell_length)
        if self.app.shape.is_narrow:
            self._row.show(names, notice)
        else:
            self._row.show(names.truncate(room, ellipsis=True, pad=True) + notice)

    def _notice(self) -> str | None:
        state, seat = self._state, self.board.seat
        if state.phase == "over":
            wants = self.guest.state.phase == "lobby" and not self.party.trouble
            return "A rematch is open" if wants else self.party.trouble
        if trouble := self.party.trouble:
            return trouble
        if state.waiting_for:
            way_on = with_keys(": {friends.hand_over} lets a bot play") * self.party.can_hand_over
            return f"Waiting for {printable(' and '.join(state.waiting_for))}{way_on}"
        if state.clock.paused:
            return f"Paused by {printable(state.paused_by)}" if state.paused_by else None
        side = "" if seat is None else f"You are {self.board.game.seats[seat]}. "
        return f"{side}Go in {state.countdown}" if state.countdown else None

    async def finish(self) -> None:
        guest, choices = self.guest, {}
        if self.board.game.outcome is None:
            choices["watch"] = "Watch on"
        elif self._state.offers_rematch and not guest.is_dismissed:
            choices["rematch"] = "Stay" if guest.seat is None else "Rematch"
        if self.board.game.outcome and self._has_replay:
            choices = self.with_replay(choices)
        match await self.ask_what_next(self.end_report(**choices, leave="Leave")):
            case "rematch":
                await self._ask_for_rematch()
            case "replay":
                await watch_replay(self.app, await self._save_name())
            case "leave":
                await leave_game(self.app)

    async def _ask_for_rematch(self) -> None:
        guest = self.guest
        if guest.seat is not None and guest.state.phase != "playing":
            guest.ask(messages.Ready(ready=True))
        if self.party.trouble:
            raise UserError(self.party.trouble)
        self._wants_rematch = True
        guest.tell(None)

    @property
    def _has_replay(self) -> bool:
        """Whether there is a save to replay. A guest's copy that is still on its way counts."""
        if self._live:
            return bool(self._live.autosave and not self._live.autosave.error)
        kept = self.guest.final_record(self._state.round)
        return bool(kept.save_name) if kept else self.party.can_act

    async def _save_name(self) -> str:
        live = self._live
        if live is None:
            return await self.guest.own_copy(self._state.round)
        return str(live.autosave.name) if live.closed and live.autosave else await live.save()

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        state = self._state
        if action not in ("toggle_pause", "step", "speed", "resign"):
            return self.party.offers(action)
        if state.phase == "over":
            return action == "toggle_pause"  # which shows the result
        # Under a finger the buttons stay, or another would slide under it. The host says why not.
        is_held = state.waiting_for and not self.app.shape.by_touch
        return self.party.can_act and (action in ("speed", "resign") or not is_held)

    def action_hand_over(self) -> None:
        self.guest.ask(messages.HandOver())

    def action_copy_invitation(self) -> None:
        self.party.copy_invitation(self.app)
