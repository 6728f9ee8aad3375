"""Hand-written maps in each style, and random edits to make to a draft."""

from contextlib import suppress

from hypothesis import strategies as st

from vwtui.errors import UserError
from vwtui.games.virus.editing import cells
from vwtui.games.virus.editing.work import empty_draft

TABLES = """\
# My raid, second try.

Name = 'Raid'  # working title
rules = "swarm"

# Our side
[[Cells]]
x = -4
y = 0   # on the axis
Color = "red"
# plenty, for the opening
viruses = 1_00
name = "mill"

# Their side
[[Cells]]
  x = 4.50
  y = 0
  colour = "Blue"
  supply = "Mill"

[[Cells]]
x = 0
y = 0

# Stars
[par]
three = 25 # tight
two = 40

# Advice
[[hints]]
text = "Hold the mill."
point = "mill"
mine = ["MILL"]
# The end
"""
INLINE = """\
# Short and sweet
opponent.blue = "idle" # a puzzle
briefing = '''
Take it.'''
cells = [
  # Ours
  {x=-2,y=0,color='Red',name='home'}, # the start
  # Theirs
  {x=2,y=0,color='Blue',to=[0,0]},
  {x=0,y=2}
  # No more
]
hints = [{text = "Go!", point = "home"}]
# The end"""


def duel(*points):
    """Mirrored for two: Red's home is at the first point."""
    draft = empty_draft()
    for point in points or (-3, -1 + 2j):
        draft, _ = cells.add(draft, complex(point))
    return draft


_points = st.builds(complex, st.integers(-9, 9), st.integers(-9, 9))
_texts = st.text(st.sampled_from("ab \"'\\#[]é火="), max_size=30)
_fields = st.one_of(
    st.fixed_dictionaries({"colour": st.sampled_from([None, "Red", "Blue", "Green"])}),
    st.fixed_dictionaries({"viruses": st.none() | st.integers(0, 99)}),
    st.fixed_dictionaries({"mood": st.sampled_from([None, "Busy"]), "size": st.just(2)}),
    st.fixed_dictionaries({"to": st.sampled_from([None, [1.5, -2]])}),
)
_keys = st.one_of(
    st.tuples(st.just("name"), st.none() | _texts),
    st.tuples(st.just("briefing"), _texts.map(lambda text: f"{text} " * 9)),
    st.tuples(st.just("objective"), st.sampled_from([None, "survive"])),
    st.tuples(st.sampled_from(["three", "two", "ticks"]), st.none() | st.integers(1, 99)),
    st.tuples(st.sampled_from(["Blue", "Green"]), st.sampled_from(["easy", "level4"])),
)


def _cell(draft, index):
    return list(draft.cells)[index % len(draft.cells)]


def _snap(draft, point):
    return cells.snapped(point, 0.5, draft.mirror)


_EDITS = {
    "add": lambda d, point, **_: cells.add(d, _snap(d, point))[0],
    "move": lambda d, n, point, **_: cells.change(
        d, _cell(d, n), **cells.coordinates(_snap(d, point))
    ),
    "change": lambda d, n, fields, **_: cells.change(d, _cell(d, n), **fields),
    "delete": lambda d, n, **_: cells.delete(d, _cell(d, n)),
    "supply": lambda d, n, **_: cells.supply(d, _cell(d, n), _cell(d, n + 1)),
    "name": lambda d, n, text, **_: d.with_name(_cell(d, n), text),
    "mark": lambda d, n, **_: d.with_mark(_cell(d, n), "capture"),
    "key": lambda d, key, **_: d.with_key(*key),
    "hint": lambda d, n, text, **_: d.with_hint([None, *d.hints][n % (len(d.hints) + 1)], text),
    "mirror": lambda d, n, **_: cells.mirrored(d, 2 + n % 3),
}
edits = st.lists(
    st.tuples(
        st.sampled_from(list(_EDITS)),
        st.fixed_dictionaries(
            {
                "n": st.integers(0, 9),
                "point": _points,
                "fields": _fields,
                "text": _texts,
                "key": _keys,
            }
        ),
    ),
    max_size=10,
)


def edited(draft, chosen):
    for name, arguments in chosen:
        if draft.cells or name in ("add", "key", "hint", "mirror"):
            with suppress(UserError):
                draft = _EDITS[name](draft, **arguments)
    return draft
