"""Tracks the followed player and what may be shown, and turns clicks and keys into orders."""

from vwtui.games.zombies.contest import Contest
from vwtui.games.zombies.grid import BODY, EMPTY, FIRST_TEAM, ZOMBIE
from vwtui.games.zombies.orders import Fire, Steer, Walk
from vwtui.games.zombies.pieces import MOVES, SHOOT_RANGE, Move
from vwtui.games.zombies.torus import Flags, Ints
from vwtui.ui.keys import with_keys
from vwtui.ui.widgets.board import Reply, next_in

FATES = {
    "shot": "was shot by {shooter}",
    "bitten": "was bitten",
    "risen": "was taken by a zombie that rose there",
}

_WATCHING = (
    "Click a player to follow it, or {zombies.next_player}; {zombies.next_target} next team; "
    "{map.zoom_in map.zoom_out} zoom; {map.fit} all."
)
_WALKING = (
    "{zombies.arrows:Arrows} and "
    "{zombies.northwest zombies.northeast zombies.southwest zombies.southeast} move, "
    "{game.step} waits. Bodies hold bullets. {zombies.steer}: bot."
)
_SHOOTING = (
    "Click a target, or {zombies.shoot} for the marked one; {zombies.next_target} picks another. "
    "{zombies.steer}: bot."
)
_NO_TARGET = Reply("Nothing in range to shoot.", "bad")


class Controls:
    """`seat` is None for an onlooker. `own` is the person's team, even in a replay."""

    def __init__(self, game: Contest, seat: int | None, own: int | None) -> None:
        self.game = game
        self.seat = seat
        self.own = own
        self.followed: int | None = None
        """The number of the player that the screen follows."""
        self.square: int | None = None
        """Where that player stands."""
        self.team = own or 0
        """That player's team."""
        self.pointed: int | None = None
        """The square under the mouse or the cursor."""
        self.target: int | None = None
        """The number of the piece that the person has picked to shoot next."""
        self.destination: int | None = None
        self.visible: Flags | None = None
        """None when the whole board may be shown."""
        self.kinds: Ints = game.board.kinds
        """The board, less whatever the person's team cannot see."""
        if own is not None:
            self.followed = game.steered.get(own) or game.nearest_player(own, 0)
        self.catch_up(game)

    @property
    def plays(self) -> bool:
        return self.seat is not None and not self.game.is_out(self.seat)

    @property
    def steers(self) -> bool:
        return self.seat in self.game.steered

    @property
    def featured(self) -> int | None:
        """The team that the standings and the chart always include."""
        return self.team if self.followed else self.own

    def catch_up(self, game: Contest) -> Reply | None:
        """Follow the game. If the followed player has died, say so and pass to another."""
        self.game = game
        self.visible = game.visible(self.seat) if self.seat is not None and self.plays else None
        self.kinds = game.board.kinds if self.visible is None else game.board.kinds * self.visible
        before, players = self.followed, game.players(self.team)
        if self.seat is not None and self.steers:
            self.followed = game.steered[self.seat]
        elif before is not None and before not in players:
            self.followed = game.nearest_player(self.team, self.square or 0)
        self.square = None if self.followed is None else players[self.followed]
        if self.target not in self.targets():
            self.target = None
        if before is None or before in players:
            return None
        self.destination = None
        fall = next((fall for fall in reversed(game.falls) if fall.number == before), None)
        shooter = "its own team"
        if fall and fall.shooter is not None and fall.shooter != self.team:
            shooter = game.seats[fall.shooter]
        fate = FATES[fall.cause].format(shooter=shooter) if fall else "is dead"
        heir = f" Now with player {self.followed}." if self.followed else ""
        return Reply(f"Player {before} {fate}.{heir}", "bad")

    def knows_bullets(self, square: int) -> bool:
        return self.visible is None or self.kinds.item(square) == FIRST_TEAM + self.team

    def may_follow(self, square: int) -> bool:
        return self.kinds.item(square) >= FIRST_TEAM and self.knows_bullets(square)

    def follow(self, square: int) -> Reply:
        before, self.team = self.followed, self.kinds.item(square) - FIRST_TEAM
        self.followed, self.square = self.game.board.numbers.item(square), square
        if self.followed == before:
            return Reply()
        self.destination = self.target = None
        return Reply(orders=[Steer(self.followed)] if self.steers else [])

    def follow_team(self, seat: int) -> Reply:
        squares = self.game.players(seat).values()
        return self.follow(next(iter(squares))) if squares else Reply()

    def follow_next(self, step: int) -> Reply:
        """The next player of the same team."""
        players = self.game.players(self.team)
        if self.followed not in players:
            return self.follow_team(self.team if players else self.game.ranking()[0])
        return self.follow(players[next_in(list(players), self.followed, step)])

    def follow_next_team(self, step: int) -> Reply:
        playing = [seat for seat in self.game.ranking() if not self.game.is_out(seat)]
        if not playing:
            return Reply()
        is_following = self.followed is not None and self.team in playing
        return self.follow_team(next_in(playing, self.team, step) if is_following else playing[0])

    def targets(self) -> dict[int, int]:
        """The square of each zombie and rival in range, by number, the most pressing first."""
        if self.square is None or not self.plays:
            return {}
        board, origin = self.game.board, self.square
        squares = [
            square
            for square in board.torus.windows([origin], SHOOT_RANGE)[0].tolist()
            if self.kinds.item(square) not in (EMPTY, BODY, FIRST_TEAM + self.team)
        ]
        squares.sort(
            key=lambda square: (self._is_harmless(square), board.torus.distance(origin, square))
        )
        return {board.numbers.item(square): square for square in squares}

    def _is_harmless(self, square: int) -> bool:
        is_zombie = self.kinds.item(square) == ZOMBIE
        return is_zombie and self.game.board.is_held_up(square, self.square or 0)

    def aim(self) -> int | None:
        """The square that Enter would shoot at."""
        targets = self.targets()
        return targets.get(self.target or 0, next(iter(targets.values()), None))

    def aim_next(self, step: int) -> Reply:
        numbers = list(self.targets())
        if not numbers:
            return _NO_TARGET
        self.target = next_in(numbers, self.target or numbers[0], step)
        return Reply()

    def walk(self, move: Move) -> Reply:
        self.destination = self.pointed = None
        return Reply(orders=[Walk(self.followed, move)] if self.followed else [])

    def shoot(self, square: int | None) -> Reply:
        if square is None or self.followed is None or not self.kinds[square]:
            return _NO_TARGET
        self.destination = None
        return Reply(orders=[Fire(self.followed, self.game.board.numbers.item(square))])

    def pick(self, square: int) -> Reply:
        """A click: follow a friend, shoot a foe, or walk to anything else."""
        kind = self.kinds.item(square)
        if not self.plays:
            return self.follow(square) if kind >= FIRST_TEAM else Reply()
        if square == self.square:
            return self.walk(Move.STAY)
        if kind == FIRST_TEAM + self.team:
            return self.follow(square)
        if kind >= ZOMBIE:
            return self.shoot(square)
        self.destination = square
        return self.walk_on()

    def walk_on(self) -> Reply:
        """One step toward the destination, which is given up when no step leads nearer."""
        if self.destination is None or self.square is None or self.followed is None:
            return Reply()
        torus, goal = self.game.board.torus, self.destination
        ways = {
            move: sum(part * part for part in torus.offset(square, goal))
            for move, square in zip(MOVES, torus.steps[self.square].tolist(), strict=True)
            if move is Move.STAY or not self.kinds[square]
        }
        best = min(ways, key=lambda move: (ways[move], move is not Move.STAY))
        if best is Move.STAY:
            self.destination = None
            return Reply()
        return Reply(orders=[Walk(self.followed, best)])

    def halt(self) -> Reply:
        """Forget the target and the destination, and take back any step toward it."""
        walking, self.destination, self.target = self.destination is not None, None, None
        return Reply(orders=[Steer(self.followed)] if walking and self.steers else [])

    def toggle_steering(self) -> Reply:
        self.destination = None
        return Reply(orders=[Steer(None if self.steers else self.followed)])

    def advice(self) -> Reply:
        if not self.plays:
            return Reply(
                with_keys(_WATCHING, "Tap a player to follow it. Pinch to zoom, and drag to pan.")
            )
        if not self.steers:
            return Reply(
                with_keys(
                    "Your bot is playing. Take over with {zombies.arrows:an arrow key} or a click.",
                    "Your bot is playing. Take over with a tap.",
                )
            )
        board, aim = self.game.board, self.aim()
        if self.square is None or aim is None:
            return Reply(
                with_keys(
                    _WALKING,
                    "Tap a square to walk there, or yourself to wait. Bodies hold bullets.",
                )
            )
        if not board.bullets[self.square]:
            return Reply("No bullets. Keep your distance, and loot a fresh body.", "bad")
        is_close = board.torus.distance(self.square, aim) <= 2 and not self._is_harmless(aim)
        if is_close and self.kinds[aim] == ZOMBIE:
            return Reply(
                "A zombie is about to bite! "
                + with_keys("{zombies.shoot} shoots it, or step away.", "Tap it to shoot."),
                "bad",
            )
        return Reply(with_keys(_SHOOTING, "Tap a target to shoot it, or a square to walk there."))
