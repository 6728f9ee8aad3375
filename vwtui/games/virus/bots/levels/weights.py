"""What each consideration adds to a command's rating.

The weights were fitted by play under the numbers in `swarm.py`; see docs/opponents.md. Several
measure much the same thing, so one weight's sign says little without its neighbours.
"""

from typing import NamedTuple


class Sending(NamedTuple):
    """The weights that apply to every send."""

    base: float
    frontline: float  # the target is near a rival
    crowding: float  # breeding that the target loses by filling up
    breeding: float  # breeding that the sources gain by emptying
    source: float  # for each cell that sends
    happy_source: float  # sending delays its first change of mood
    threat: float  # the change in what sources and target could capture next
    amount: float  # this and the rest count for each `Survey.unit` of viruses sent
    flight: float
    to_rivals: float
    to_neutrals: float
    to_heat: float
    from_doomed: float  # out of a cell that is about to fall


class Capturing(NamedTuple):
    """The weights for a send that wins or saves a cell."""

    worth: float
    delay: float  # until the cell is ours
    unstoppable: float  # no help can reach it in time
    holds: float  # it cannot be taken straight back
    garrison: float
    losses: float
    opens: float  # further cells come into reach
    has_mood: float  # somebody has already paid for one


class Gathering(NamedTuple):
    """The weights for a send to a cell that we keep anyway."""

    relief: float  # the danger taken off the target
    quick_relief: float
    delay: float
    into_angry: float


class Turning(NamedTuple):
    """The weights for a change to one mood."""

    base: float
    from_happy: float
    from_angry: float
    from_stoic: float
    growth: float
    size: float
    fullness: float
    pile: float  # it holds more than most cells do
    exposure: float
    danger: float
    frontline: float
    heat: float
    saves: float  # it would fall, and in this mood does not
    doomed: float  # it falls in this mood too
    hostile_swarms: float
    friendly_swarms: float
    range: float  # the cells that only its anger reaches
    early: float  # the share of cells that are still neutral


class Walking(NamedTuple):
    """The weights for a walk."""

    base: float
    short: float
    angry: float
    exposure: float
    pile: float
    frontline: float
    early: float


SIEGE = 1
"""The rating of an attack that only wears its target down: a little better than waiting."""
IMPATIENCE = 0.2
"""What an attack gains for each tick that a stand-off lasts."""
STRANDED = 60
"""The bonus for the step that crosses a gap, when nothing is left in reach."""
MARK_PULL, TO_MARKS = 25, 12
"""A mission's bonuses for a capture near a contested marked cell, and for a send toward one."""
MARK_RISK = 80
"""The penalty for leaving a marked cell of ours in danger."""

# fmt: off
EXPAND = (
    Capturing(
        worth=19.0, delay=-33.0, unstoppable=44.8, holds=11.8, garrison=-2.1, losses=6.5,
        opens=14.3, has_mood=11.9,
    ),
    Sending(
        base=11.4, frontline=-26.3, crowding=-25.3, breeding=15.5, source=-3.4, happy_source=-14.3,
        threat=8.3, amount=-15.4, flight=-0.2, to_rivals=28.9, to_neutrals=7.0, to_heat=16.9,
        from_doomed=-5.2,
    ),
)
ATTACK = (
    Capturing(
        worth=11.1, delay=-21.9, unstoppable=17.4, holds=12.5, garrison=-83.1, losses=-8.6,
        opens=-15.1, has_mood=12.0,
    ),
    Sending(
        base=51.9, frontline=-21.1, crowding=2.6, breeding=0.2, source=-0.5, happy_source=3.1,
        threat=18.8, amount=2.0, flight=-25.4, to_rivals=-1.2, to_neutrals=0.5, to_heat=14.0,
        from_doomed=-14.5,
    ),
)
RESCUE = (
    Capturing(
        worth=9.2, delay=-47.6, unstoppable=20.6, holds=6.3, garrison=-12.0, losses=-8.4,
        opens=-10.0, has_mood=18.1,
    ),
    Sending(
        base=45.4, frontline=-29.0, crowding=-5.7, breeding=2.1, source=-0.2, happy_source=-0.3,
        threat=10.9, amount=-6.5, flight=-4.2, to_rivals=6.2, to_neutrals=-0.1, to_heat=10.5,
        from_doomed=-5.8,
    ),
)
GATHER = (
    Gathering(
        relief=7.2, quick_relief=4.3, delay=0.4, into_angry=6.9,
    ),
    Sending(
        base=5.7, frontline=-8.6, crowding=-2.0, breeding=-0.4, source=-0.1, happy_source=-25.8,
        threat=19.1, amount=-0.5, flight=-18.0, to_rivals=13.3, to_neutrals=10.2, to_heat=19.5,
        from_doomed=-15.7,
    ),
)
MOODS = {
    "Busy": Turning(
        base=1.0, from_happy=9.8, from_angry=-2.1, from_stoic=-4.9, growth=15.4, size=-6.0,
        fullness=-2.4, pile=-11.4, exposure=-2.2, danger=-18.4, frontline=-1.5, heat=8.5, saves=0.9,
        doomed=-4.7, hostile_swarms=-4.9, friendly_swarms=-5.1, range=-8.1, early=-5.6,
    ),
    "Angry": Turning(
        base=-7.2, from_happy=8.4, from_angry=0.0, from_stoic=-11.0, growth=10.2, size=6.4,
        fullness=11.4, pile=14.4, exposure=11.4, danger=-26.2, frontline=-15.9, heat=-2.5,
        saves=-0.9, doomed=-0.7, hostile_swarms=-36.1, friendly_swarms=18.9, range=31.7, early=8.8,
    ),
    "Stoic": Turning(
        base=-15.8, from_happy=12.5, from_angry=2.7, from_stoic=0.0, growth=5.0, size=3.1,
        fullness=2.6, pile=-28.0, exposure=-2.8, danger=11.1, frontline=16.6, heat=-3.3, saves=49.3,
        doomed=9.7, hostile_swarms=71.4, friendly_swarms=-16.9, range=-9.8, early=1.5,
    ),
}
WALK = Walking(
    base=-4.0, short=-3.0, angry=1.8, exposure=-3.4, pile=15.2, frontline=3.4, early=15.8,
)
# fmt: on
