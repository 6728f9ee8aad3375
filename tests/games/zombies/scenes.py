"""Small games drawn as text, in which chance does nothing."""

from vwtui.game import Briefing
from vwtui.games.zombies.contest import Contest
from vwtui.games.zombies.grid import BODY, FIRST_TEAM, ZOMBIE, Grid
from vwtui.games.zombies.pieces import PLAYERS_PER_SPECIES, board_side
from vwtui.rng import Rng

SIZE = board_side(3)
MARKS = ".#zabc"
FAR = 30 * SIZE + 30


class FarRng(Rng):
    """Every spawn lands on one far square."""

    def next64(self):
        return FAR


def scene(picture, bullets=3, teams=("Ash", "Birch", "Cedar"), left=0, top=0):
    """`#` is a body, `z` a zombie, and `a`, `b`, `c` are players, numbered in reading order."""
    board = Grid(SIZE, teams)
    for y, row in enumerate(picture.split()):
        for x, mark in enumerate(row):
            if kind := MARKS.index(mark):
                held = 0 if kind in (BODY, ZOMBIE) else bullets
                board.place(board.torus.square(left + x, top + y), kind, held)
    game = Contest(board, FarRng())
    for seat, lost in enumerate(game.losses):
        lost += [0] * (PLAYERS_PER_SPECIES - len(game.players(seat)))
    return game


def drawn(game, width, height=1, left=0, top=0):
    board = game.board
    return " ".join(
        "".join(MARKS[board.kinds[board.torus.square(left + x, top + y)]] for x in range(width))
        for y in range(height)
    )


def play(game, *orders):
    """One turn, with each order given by the team that owns its player."""
    seats = [[] for _ in game.seats]
    for order in orders:
        seats[game.board.kinds[game.board.find(order.player)] - FIRST_TEAM].append(order)
    game.step(seats)
    return game


def bullets_at(game, x, y=0):
    return game.board.bullets[game.board.torus.square(x, y)]


def seated(bot_class, game, seat=0):
    bot = bot_class()
    bot.join(Briefing(game.seats[seat], 1, game.briefing()))
    return bot


def orders_of(bot, game, seat=0):
    return bot.play(game.tick, game.view(seat))
