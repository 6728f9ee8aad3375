"""A Zombies bot. Try it: vwtui match zombies THIS_FILE stand-still move-randomly"""

from vwtui.games.zombies.api import ZOMBIENAME, Action, Move, Player, PlayerContext, Shoot


class Starter(Player):
    """One object plays the whole team, so whatever it remembers, every player knows."""

    def start(self) -> None:
        self.already_shot: set[int] = set()

    def do_turn(self, context: PlayerContext) -> Action:
        zombies = [
            (max(abs(dx), abs(dy)), dx, dy, piece)
            for dx, dy, piece in context.sees()
            if piece.name == ZOMBIENAME and piece.number not in self.already_shot
        ]
        if not zombies:
            return Move.random_move()
        distance, dx, dy, zombie = min(zombies)
        if distance == 2 and context.bullets:
            self.already_shot.add(zombie.number)
            return Shoot(zombie)
        return Move.in_direction(-dx, -dy)
