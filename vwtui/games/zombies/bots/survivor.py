"""The champion. It knows no rival by name.

Nothing protects a player from a zombie that rises next to it, so a team lasts by having many
players who can die of nothing else. Each therefore gets through the gunfight, gathers bullets,
picks a corner among the bodies, and shuts its remaining lanes with the zombies that come.
"""

import numpy as np

from vwtui import checks
from vwtui.game import Json
from vwtui.games.zombies.board import BODY, FIRST_TEAM
from vwtui.games.zombies.bots import melee
from vwtui.games.zombies.bots.errands import DANGEROUS, Errands
from vwtui.games.zombies.bots.intel import Intel
from vwtui.games.zombies.bots.melee import DISTANCE, STAND, STRIDES, Deed, Melee, Scene
from vwtui.games.zombies.bots.scout import CELLS, SPOTS, Scout, Stranger
from vwtui.games.zombies.bots.walls import SITE_RADIUS, WALL_CELLS, open_lanes
from vwtui.games.zombies.orders import Fire, Order, Walk
from vwtui.games.zombies.pieces import SHOOT_RANGE
from vwtui.games.zombies.player import TeamBot
from vwtui.games.zombies.torus import cells_within
from vwtui.games.zombies.view import View

_MELEE_CELLS = cells_within(melee.RADIUS)

# Deeds are weighed in steps of progress toward the player's goal.
UNDER_FIRE = 30
"""The cost of standing at the edge of a sure killer's range."""
OUT_OF_RANGE = {6: 0.6, 7: 0.2, 8: 0.05}
"""The share of that cost which remains at each greater distance."""
PINCER = 20
"""The cost of having no line of retreat from a sure killer."""
CHASE_TURNS = 3
CHASED = {gap: (8 - gap) / 3 for gap in range(-CHASE_TURNS, 6)} | {6: 0.3, 7: 0.1}
FEUD, VISITOR, PREY = 6, 3, 6
"""The worth of killing a sure killer, a stranger near home, and one whose bullets we would get."""
BULLET, PRESSURE, CROWDING, BOUNCE, ON_THE_RUN, DOOMED = 3, 2, 1.2, 2, 12, 100


class Survivor(TeamBot):
    """Learns who is hostile, loots, and then walls each player in with dead zombies."""

    def start(self) -> None:
        self._intel = Intel(self.briefing.settings["size"])
        self._errands = Errands(self._intel)
        self._clock = 0
        self._taken: set[int] = set()
        """The squares that team-mates step to on this turn."""

    def memory(self) -> Json:
        homes = [list(home) for home in self._errands.homes.items()]
        return {"intel": self._intel.dump(), "homes": homes}

    def recall(self, memory: Json) -> None:
        self._intel.load(memory["intel"])
        self._errands.homes = {
            checks.integer(player, "a player"): checks.integer(square, "a home")
            for player, square in memory["homes"]
        }

    def turn(self, view: View) -> list[Order]:
        sight, intel = view.sight(), self._intel
        intel.update(view, sight)
        self._errands.open_turn(view.clock, view.numbers)
        self._clock, self._taken = view.clock, set()
        kinds = np.minimum(sight.kinds, FIRST_TEAM).astype(np.uint8)
        lanes = open_lanes(kinds[:, WALL_CELLS] != BODY, SITE_RADIUS)[:, 0].tolist()
        orders: list[Order] = []
        for row, player in enumerate(zip(view.numbers, view.squares, view.bullets, strict=True)):
            strangers = [
                Stranger(SPOTS[cell], intel.hostility(rival.name), intel.threat(rival))
                for cell, rival in intel.in_sight[row]
                if kinds.item(row, cell) != BODY
            ]
            if view.clock == 0:
                strangers = _diluted(strangers)
            scout = Scout(*player, sight.squares[row], kinds[row], strangers)
            deed = self._decide(scout, thrifty=scout.bullets < lanes[row])
            if deed.target is not None:
                target = sight.numbers.item(row, CELLS[deed.target])
                orders.append(Fire(scout.number, target))
                # The others now plan round a body, so nothing is shot twice.
                kinds[sight.numbers == target] = BODY
            elif deed.stride:
                orders.append(Walk(scout.number, STRIDES[deed.stride]))
                self._taken.add(scout.squares.item(CELLS[deed.stride]))
        return orders

    def _decide(self, scout: Scout, thrifty: bool) -> Deed:
        picture = scout.kinds[_MELEE_CELLS].tobytes()
        # A player at home looks round for a better square only now and then.
        resting = self._errands.is_home(scout) and (self._clock + scout.number) % 8
        progress = None if resting else self._errands.progress(scout)
        if self._errands.is_home(scout) and not any(
            self._exposure(stranger, 0) > 0.5 or self._bounty(scout, stranger) > 0
            for stranger in scout.strangers
        ):
            deed = melee.hold(picture, min(scout.bullets, 3), thrifty)
            if deed is not None:
                return deed
        progress = progress or self._errands.progress(scout)
        fight = Melee(picture, scout.bullets)
        gunmen = [s for s in scout.strangers if s.threat > DANGEROUS and self._clock >= 2]
        worths = {
            stride: progress[stride]
            + 0.3 * self.rng.random()
            - CROWDING * fight.crowding(stride)
            - PINCER * _pincer(gunmen, stride)
            - sum(self._exposure(stranger, stride) for stranger in scout.strangers)
            for stride in STRIDES
        }
        return self._best(scout, fight, worths)

    def _exposure(self, stranger: Stranger, at: int) -> float:
        """The cost of ending this turn at `at` with the stranger alive."""
        gap = DISTANCE[stranger.at - at]
        if gap <= SHOOT_RANGE:
            nearness = 1 + 0.05 * (SHOOT_RANGE - gap)
        else:  # in the first turns every gunman has a target, and so stands still
            nearness = OUT_OF_RANGE.get(gap, 0) if self._clock >= 2 else 0
        return UNDER_FIRE * max(0, stranger.threat - 0.05) * nearness

    def _bounty(self, scout: Scout, stranger: Stranger) -> float:
        """What the stranger's death is worth beyond this turn's safety, less the bullet."""
        distance = DISTANCE[stranger.at]
        if distance > SHOOT_RANGE or not scout.bullets:
            return 0
        worth = FEUD * stranger.hostility if self._clock >= 2 else 0
        if self._errands.is_home(scout):
            # A visitor lures zombies off their lanes, or becomes one.
            worth += VISITOR * (distance <= 3)
        elif self._errands.is_prey(stranger) and distance <= 3:
            others = [other.at for other in scout.strangers if other is not stranger]
            worth += PREY * all(DISTANCE[other - stranger.at] > distance for other in others)
        return worth - _price(scout.bullets)

    def _best(self, scout: Scout, fight: Melee, worths: dict[int, float]) -> Deed:
        now = fight.now
        deeds = {
            Deed(stride): 0.0
            for stride in STRIDES
            if stride not in now.walls and scout.squares.item(CELLS[stride]) not in self._taken
        } | {STAND: 0.0}
        for stranger in scout.strangers if scout.bullets else ():
            if DISTANCE[stranger.at] <= SHOOT_RANGE:
                gain = self._exposure(stranger, 0) + self._bounty(scout, stranger)
                deeds[Deed(0, stranger.at)] = gain
        deeds |= dict.fromkeys(fight.shots(now), -_price(scout.bullets))
        if not now.zombies:
            return max(deeds, key=lambda deed: deeds[deed] + worths[deed.stride])
        options = []
        for deed, gain in deeds.items():
            if (scene := fight.after(now, deed)) is not None:
                cost = BOUNCE * (scene.me != deed.stride) + PRESSURE * fight.pressure(scene)
                options.append((gain + worths[scene.me] - cost, deed, scene))
        best, best_worth = STAND, -np.inf
        for worth, deed, scene in sorted(options, key=lambda option: -option[0]):
            if worth <= best_worth:
                break
            worth -= _peril(fight, scene)
            if fight.is_contested(deed):  # it may be sent back, which is as if it had stood
                worth -= _peril(fight, fight.after(now, STAND)) / 2
            if worth > best_worth:
                best, best_worth = deed, worth
        return best


def _diluted(strangers: list[Stranger]) -> list[Stranger]:
    """A stranger in a crowd is less likely to live through the first turn, or to pick on us."""
    crowds = [sum(DISTANCE[o.at - s.at] <= SHOOT_RANGE for o in strangers) for s in strangers]
    return [
        stranger._replace(threat=stranger.threat * 5 / (1 + crowd))
        for stranger, crowd in zip(strangers, crowds, strict=True)
    ]


def _pincer(gunmen: list[Stranger], at: int) -> float:
    """How near they would be after a chase from `at`, along the best straight line of retreat."""
    if len(gunmen) < 2:
        return 0
    return min(
        sum(
            gunman.threat
            * CHASED.get(DISTANCE[gunman.at - at - CHASE_TURNS * way] - CHASE_TURNS, 0)
            for gunman in gunmen
        )
        for way in STRIDES
        if way
    )


def _price(bullets: int) -> float:
    return BULLET * min(1, 4 / max(1, bullets))


def _peril(fight: Melee, scene: Scene | None) -> float:
    """Nothing if the player could stand its ground there; running is a poor second."""
    if scene and fight.survives(scene, 2, root=scene.me):
        return 0
    if fight.survives(scene, 3):
        return ON_THE_RUN
    return DOOMED if fight.survives(scene, 1) else 2 * DOOMED
