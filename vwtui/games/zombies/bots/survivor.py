"""The strongest bot, called the champion. It knows no rival by name.

Nothing protects a player from a zombie that rises next to it, so a team lasts by having many
players who can die of nothing else. Each therefore gets through the gunfight, gathers bullets,
picks a corner among the bodies, and shuts its remaining lanes with the zombies that come.
"""

import numpy as np

from vwtui import checks
from vwtui.arithmetic import float_sum
from vwtui.game import Json
from vwtui.games.zombies.api import TeamBot
from vwtui.games.zombies.bots import lookahead
from vwtui.games.zombies.bots.goals import CELLS, DANGEROUS, SPOTS, Goals, Member, Stranger
from vwtui.games.zombies.bots.knowledge import Knowledge
from vwtui.games.zombies.bots.lookahead import (
    DISTANCE,
    SITE_RADIUS,
    STAND,
    STRIDES,
    WALL_CELLS,
    Choice,
    Lookahead,
    Scene,
    open_lanes,
)
from vwtui.games.zombies.grid import BODY, FIRST_TEAM
from vwtui.games.zombies.orders import Fire, Order, Walk
from vwtui.games.zombies.pieces import SHOOT_RANGE
from vwtui.games.zombies.torus import cells_within
from vwtui.games.zombies.view import View

_LOOKAHEAD_CELLS = cells_within(lookahead.RADIUS)

# Choices are weighed in steps of progress toward the player's goal.
UNDER_FIRE = 30
"""The cost of standing at the edge of a sure killer's range."""
OUT_OF_RANGE = {6: 0.6, 7: 0.2, 8: 0.05}
"""The share of that cost which remains at each greater distance."""
PINCER = 20
"""The cost of having no line of retreat from a sure killer."""
CHASE_TURNS = 3
CHASED = {gap: (8 - gap) / 3 for gap in range(-CHASE_TURNS, 6)} | {6: 0.3, 7: 0.1}
"""The share of that cost for each gap that is left after a chase of `CHASE_TURNS`."""
FEUD, VISITOR, PREY = 6, 3, 6
"""The worth of killing a sure killer, a stranger near home, and one whose bullets we would get."""
BULLET, PRESSURE, CROWDING, BOUNCE, ON_THE_RUN, DOOMED = 3, 2, 1.2, 2, 12, 100


class Survivor(TeamBot):
    """Learns who is hostile, loots, and then walls each player in with dead zombies."""

    def start(self) -> None:
        self._knowledge = Knowledge(self.briefing.settings["size"])
        self._goals = Goals(self._knowledge)
        self._clock = 0
        self._taken: set[int] = set()
        """The squares that team-mates step to on this turn."""

    def memory(self) -> Json:
        homes = [list(home) for home in self._goals.homes.items()]
        return {"intel": self._knowledge.dump(), "homes": homes}

    def recall(self, memory: Json) -> None:
        self._knowledge.load(memory["intel"])
        self._goals.homes = {
            checks.integer(player, "a player"): checks.integer(square, "a home")
            for player, square in memory["homes"]
        }

    def turn(self, view: View) -> list[Order]:
        sight, knowledge = view.sight(), self._knowledge
        knowledge.update(view, sight)
        self._goals.open_turn(view.clock, view.numbers)
        self._clock, self._taken = view.clock, set()
        kinds = np.minimum(sight.kinds, FIRST_TEAM).astype(np.uint8)
        lanes = open_lanes(kinds[:, WALL_CELLS] != BODY, SITE_RADIUS)[:, 0].tolist()
        orders: list[Order] = []
        for row, player in enumerate(zip(view.numbers, view.squares, view.bullets, strict=True)):
            strangers = [
                Stranger(SPOTS[cell], knowledge.hostility(rival.name), knowledge.threat(rival))
                for cell, rival in knowledge.in_sight[row]
                if kinds.item(row, cell) != BODY
            ]
            if view.clock == 0:
                strangers = _diluted(strangers)
            member = Member(*player, sight.squares[row], kinds[row], strangers)
            choice = self._decide(member, thrifty=member.bullets < lanes[row])
            if choice.target is not None:
                target = sight.numbers.item(row, CELLS[choice.target])
                orders.append(Fire(member.number, target))
                # The others now plan round a body, so nothing is shot twice.
                kinds[sight.numbers == target] = BODY
            elif choice.stride:
                orders.append(Walk(member.number, STRIDES[choice.stride]))
                self._taken.add(member.squares.item(CELLS[choice.stride]))
        return orders

    def _decide(self, member: Member, thrifty: bool) -> Choice:
        picture = member.kinds[_LOOKAHEAD_CELLS].tobytes()
        # A player at home looks round for a better square only now and then.
        resting = self._goals.is_home(member) and (self._clock + member.number) % 8
        progress = None if resting else self._goals.progress(member)
        if self._goals.is_home(member) and not any(
            self._exposure(stranger, 0) > 0.5 or self._bounty(member, stranger) > 0
            for stranger in member.strangers
        ):
            choice = lookahead.hold(picture, min(member.bullets, 3), thrifty)
            if choice is not None:
                return choice
        progress = progress or self._goals.progress(member)
        fight = Lookahead(picture, member.bullets)
        gunmen = [s for s in member.strangers if s.threat > DANGEROUS and self._clock >= 2]
        worths = {
            stride: progress[stride]
            + 0.3 * self.rng.random()
            - CROWDING * fight.crowding(stride)
            - PINCER * _pincer(gunmen, stride)
            - float_sum(self._exposure(stranger, stride) for stranger in member.strangers)
            for stride in STRIDES
        }
        return self._best(member, fight, worths)

    def _exposure(self, stranger: Stranger, at: int) -> float:
        """The cost of ending this turn at `at` with the stranger alive."""
        gap = DISTANCE[stranger.at - at]
        if gap <= SHOOT_RANGE:
            nearness = 1 + 0.05 * (SHOOT_RANGE - gap)
        else:  # in the first turns every gunman has a target, and so stands still
            nearness = OUT_OF_RANGE.get(gap, 0) if self._clock >= 2 else 0
        return UNDER_FIRE * max(0, stranger.threat - 0.05) * nearness

    def _bounty(self, member: Member, stranger: Stranger) -> float:
        """What the stranger's death is worth beyond this turn's safety, less the bullet."""
        distance = DISTANCE[stranger.at]
        if distance > SHOOT_RANGE or not member.bullets:
            return 0
        worth = FEUD * stranger.hostility if self._clock >= 2 else 0
        if self._goals.is_home(member):
            # A visitor lures zombies off their lanes, or becomes one.
            worth += VISITOR * (distance <= 3)
        elif self._goals.is_prey(stranger) and distance <= 3:
            others = [other.at for other in member.strangers if other is not stranger]
            worth += PREY * all(DISTANCE[other - stranger.at] > distance for other in others)
        return worth - _price(member.bullets)

    def _best(self, member: Member, fight: Lookahead, worths: dict[int, float]) -> Choice:
        now = fight.now
        choices = {
            Choice(stride): 0.0
            for stride in STRIDES
            if stride not in now.walls and member.squares.item(CELLS[stride]) not in self._taken
        } | {STAND: 0.0}
        for stranger in member.strangers if member.bullets else ():
            if DISTANCE[stranger.at] <= SHOOT_RANGE:
                gain = self._exposure(stranger, 0) + self._bounty(member, stranger)
                choices[Choice(0, stranger.at)] = gain
        choices |= dict.fromkeys(fight.shots(now), -_price(member.bullets))
        if not now.zombies:
            return max(choices, key=lambda choice: choices[choice] + worths[choice.stride])
        options = []
        for choice, gain in choices.items():
            if (scene := fight.after(now, choice)) is not None:
                cost = BOUNCE * (scene.me != choice.stride) + PRESSURE * fight.pressure(scene)
                options.append((gain + worths[scene.me] - cost, choice, scene))
        best, best_worth = STAND, -np.inf
        for worth, choice, scene in sorted(options, key=lambda option: -option[0]):
            if worth <= best_worth:
                break
            worth -= _peril(fight, scene)
            if fight.is_contested(choice):  # it may be sent back, which is as if it had stood
                worth -= _peril(fight, fight.after(now, STAND)) / 2
            if worth > best_worth:
                best, best_worth = choice, worth
        return best


def _diluted(strangers: list[Stranger]) -> list[Stranger]:
    """A stranger in a crowd is less likely to live through the first turn, or to pick on us."""
    crowds = [sum(DISTANCE[o.at - s.at] <= SHOOT_RANGE for o in strangers) for s in strangers]
    return [
        stranger._replace(threat=stranger.threat * 5 / (1 + crowd))
        for stranger, crowd in zip(strangers, crowds, strict=True)
    ]


def _pincer(gunmen: list[Stranger], at: int) -> float:
    """Rates how near the gunmen would be after a chase from `at`, on the best straight retreat."""
    if len(gunmen) < 2:
        return 0
    return min(
        float_sum(
            gunman.threat
            * CHASED.get(DISTANCE[gunman.at - at - CHASE_TURNS * way] - CHASE_TURNS, 0)
            for gunman in gunmen
        )
        for way in STRIDES
        if way
    )


def _price(bullets: int) -> float:
    return BULLET * min(1, 4 / max(1, bullets))


def _peril(fight: Lookahead, scene: Scene | None) -> float:
    """The cost of the danger: 0 if the player can hold its square, more if it must run or die."""
    if scene and fight.survives(scene, 2, root=scene.me):
        return 0
    if fight.survives(scene, 3):
        return ON_THE_RUN
    return DOOMED if fight.survives(scene, 1) else 2 * DOOMED
