"""The top of the ladder."""

import math

from vwtui.games.virus.api import NEUTRAL, Order, View, VirusBot
from vwtui.games.virus.bots.board import Board
from vwtui.games.virus.bots.campaign import Campaign, Style


class Hard(VirusBot):
    """Strikes from several cells at once, and guards its front."""

    def turn(self, view: View) -> list[Order]:
        style = Style(nerve=2 * view.tick, hops=3, chains=False, patrols=False)
        return Campaign(Board.of(view, self.rng), view.you, style).orders()


class Master(VirusBot):
    """Tries its plans out in simulated games, and can sweep a whole front in one tick."""

    thinks_long = True
    STYLES = (
        Style(nerve=30),
        Style(nerve=math.inf),
        Style(nerve=math.inf, lean=-1),
        Style(nerve=math.inf, narrow=True),
        Style(nerve=0),
        Style(nerve=-math.inf),
        Style(nerve=-math.inf, fights=False),
    )
    MODELS = (
        Style(nerve=30),
        Style(nerve=math.inf),
        Style(nerve=math.inf, narrow=True),
        Style(nerve=0, narrow=True),
    )
    THEN = Style(nerve=30)
    HORIZON = 8
    WORTH = 10
    FEAR = 0.5
    WIN = 400

    def turn(self, view: View) -> list[Order]:
        board = Board.of(view, self.rng)
        you = view.you
        plans = list(dict.fromkeys(tuple(Campaign(board, you, s).orders()) for s in self.STYLES))
        if len(plans) == 1 or len(board.cells) > 60:
            return list(plans[0])
        rivals = list(dict.fromkeys(c.colour for c in view.rivals))
        scores = [[] for _ in plans]
        for model in self.MODELS:
            replies = [(r, Campaign(board, r, model).orders()) for r in rivals]
            for flip in (0, 1):
                for plan, score in zip(plans, scores):
                    score.append(self.rollout(board, you, plan, replies, model, flip))
        values = [self.FEAR * min(s) + (1 - self.FEAR) * sum(s) / len(s) for s in scores]
        return list(plans[values.index(max(values))])

    def rollout(self, board, you, plan, replies, model, flip):
        board = board.fork()
        turns = [(you, plan), *replies]
        for step in range(self.HORIZON):
            if step:
                turns = [
                    (c, Campaign(board, c, self.THEN if c == you else model).orders())
                    for c, _ in turns
                ]
            for colour, orders in turns[::-1] if (step + flip) % 2 else turns:
                board.obey(colour, orders)
            board.tick()
            alive = {c.colour for c in board.cells} - {NEUTRAL}
            if you not in alive:
                return -self.WIN + step
            if len(alive) == 1 and replies:
                return self.WIN - step
        worth = {}
        for c in board.cells:
            worth[c.colour] = (
                worth.get(c.colour, 0)
                + c.viruses
                + self.WORTH * {"Happy": 5, "Busy": 8}.get(c.mood, 6)
            )
        worth.pop(NEUTRAL, None)
        own = worth.pop(you)
        other = max(worth.values(), default=0)
        return self.WIN * (own - other) / (own + other + 1)
