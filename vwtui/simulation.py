"""A game that a Python program steps itself: to test a bot, or to look ahead inside one.

It starts no process, and needs no library that the game's own bots lack.
"""

import copy
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any, Self

from vwtui import checks
from vwtui.bots.python.bot_file import FunctionBot
from vwtui.errors import UserError
from vwtui.game import AnyBot, AnyGame, AnyRules, Bot, Briefing, Entrant, Outcome, Refusal
from vwtui.games import rules_of
from vwtui.rng import derive_seed
from vwtui.text import numbered_apart, quoted

__all__ = ["Simulation"]

Player = str | Callable[..., Any] | AnyBot | None
"""A built-in bot's name, a `turn` function, a bot or its class. None plays only given orders."""
Players = Sequence[Player] | Mapping[str, Player]


class Simulation:
    """A game stepped by hand. It has no time limits, and a bot's exception reaches the caller."""

    def __init__(self, game: str, players: Players, /, seed: int = 1, **options: Any) -> None:
        """Starts the game of `vwtui match GAME --seed SEED`. `options` are its flags."""
        rules, named = rules_of(game), _named(players)
        _check_options(rules, options)
        settings = rules.settings(options, [Entrant(name) for name in named])
        self._seat(rules, rules.new(seed, settings, list(named)), named.values(), seed)

    @classmethod
    def from_view(
        cls, game: str, view: Any, players: Players = (), /, briefing: Briefing | None = None
    ) -> Self:
        """The position that a bot sees. Seats beyond `players` play only what they are given."""
        rules, made = rules_of(game), cls.__new__(cls)
        if rules.imagine is None:
            raise UserError(f"a view of {rules.name} hides too much to make a game of it")
        position = rules.imagine(view, briefing.settings if briefing else {})
        if isinstance(players, Mapping):
            by_seat = {
                checks.choice(seat, "seat", position.seats): players[seat] for seat in players
            }
            players = [by_seat.get(seat) for seat in position.seats]
        if len(players) > len(position.seats):
            raise UserError(f"there are {len(position.seats)} seats, not {len(players)}")
        made._seat(rules, position, players, briefing.seed if briefing else 1)
        return made

    def _seat(self, rules: AnyRules, game: AnyGame, players: Iterable[Player], seed: int) -> None:
        self._rules, self._game = rules, game
        self._bots = {n: _bot_for(rules, p) for n, p in enumerate(players) if p is not None}
        for seat, bot in self._bots.items():
            bot.join(Briefing(game.seats[seat], derive_seed(seed, "bot", seat), game.briefing()))

    @property
    def tick(self) -> int:
        return self._game.tick

    @property
    def seats(self) -> Sequence[str]:
        return self._game.seats

    @property
    def outcome(self) -> Outcome | None:
        return self._game.outcome

    def view(self, seat: int | str = 0) -> Any:
        """What that seat's bot would be shown. It holds until the next step."""
        return self._game.view(self._number(seat))

    def step(self, orders: Mapping[Any, Iterable[Any]] | None = None) -> list[Refusal]:
        """Play one tick, and return what the rules refused. A seat's `orders` replace its bot's."""
        if self.outcome:
            raise UserError("the game is over")
        orders = {} if orders is None else orders
        if not isinstance(orders, Mapping) or not all(
            isinstance(o, Iterable) for o in orders.values()
        ):
            raise UserError(f"give the orders by seat, as in {{0: [order]}}, not {quoted(orders)}")
        given = {self._number(seat): list(each) for seat, each in orders.items()}
        asked = [seat for seat in self._game.to_move() if seat in self._bots and seat not in given]
        given |= {seat: self._ask(seat) for seat in asked}
        checked = [list(map(self._checked, given.get(seat, ()))) for seat in range(len(self.seats))]
        refusals = list(self._game.step(checked) or ())
        for seat in given.keys() & self._bots.keys():
            self._bots[seat].refused = [each for each in refusals if each.seat == seat]
        return refusals

    def run(self, ticks: int | None = None) -> Outcome | None:
        """Let the bots play so many ticks, or to the end."""
        last = None if ticks is None else self.tick + ticks
        while self.outcome is None and (last is None or self.tick < last):
            self.step()
        return self.outcome

    def copy(self) -> Self:
        """Returns a separate copy, whose bots remember all that these do."""
        twin = copy.copy(self)
        twin._game = self._rules.load(self._game.dump())
        twin._bots = {seat: self._copy_of(bot) for seat, bot in self._bots.items()}
        return twin

    def _copy_of(self, bot: AnyBot) -> AnyBot:
        if type(bot) not in self._rules.bots.values():
            return copy.deepcopy(bot)
        twin = type(bot)()
        twin.join(bot.briefing)
        if (memory := bot.memory()) is not None:
            twin.recall(memory)
        return twin

    def _ask(self, seat: int) -> list[Any]:
        bot = self._bots[seat]
        orders = bot.play(self.tick, self._game.view(seat))
        slips, bot.slips = bot.slips, []
        if slips:
            raise slips[0]
        return orders

    def _checked(self, order: object) -> Any:
        """Passes an order through the protocol, to reject whatever a match would reject."""
        rules = self._rules
        return rules.decode_order(order if isinstance(order, dict) else rules.encode_order(order))

    def _number(self, seat: int | str) -> int:
        if isinstance(seat, str):
            return self.seats.index(checks.choice(seat, "seat", self.seats))
        return checks.integer(seat, "the seat", 0, len(self.seats) - 1)


def _named(players: Players) -> dict[str, Player]:
    if isinstance(players, Mapping):
        return dict(players)
    if isinstance(players, str):
        raise UserError(f"give a list of players, not {quoted(players)}")
    named: dict[str, Player] = {}
    for player in players:
        name = player or "you"
        name = name if isinstance(name, str) else getattr(name, "__name__", type(name).__name__)
        named[numbered_apart(name, named)] = player
    return named


def _check_options(rules: AnyRules, options: Mapping[str, Any]) -> None:
    known = {option.name: option for option in rules.options if option.kind != "bot"}
    for name, value in options.items():
        if name not in known:
            raise UserError(f"{rules.name} has no option {quoted(name)}, only {', '.join(known)}")
        if known[name].kind == "integer" and value is not None:
            checks.integer(value, name, known[name].low, known[name].high)


def _bot_for(rules: AnyRules, player: Player) -> AnyBot:
    if isinstance(player, str):
        return rules.bots[checks.built_in_bot(player, f"built-in {rules.name} bot", rules.bots)]()
    if isinstance(player, Bot):
        return player
    if not callable(player):
        raise UserError(f"{quoted(player)} is no bot: give a name, a function or a bot class")
    return _bot_for(rules, player()) if isinstance(player, type) else FunctionBot(player)
