"""For the fuzzers of stored formats: one place in a document, and nonsense to put there."""

import copy
from functools import reduce
from operator import getitem

from hypothesis import strategies as st

_ANY = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(max_size=3),
    lambda junk: st.lists(junk, max_size=3) | st.dictionaries(st.text(max_size=3), junk),
    max_leaves=3,
)
JUNK = _ANY | st.integers(-2, 40) | st.sampled_from([10**11, 2**53])


@st.composite
def paths_into(draw, document, step_into=getitem):
    path = []
    for _ in range(draw(st.integers(1, 12))):
        node = reduce(step_into, path, document)
        if node and isinstance(node, dict | list):
            keys = list(node) if isinstance(node, dict) else range(len(node))
            deep = [key for key in keys if isinstance(step_into(node, key), dict | list)]
            path.append(draw(st.sampled_from([*deep * 5, *keys])))
    return path


@st.composite
def spoilt(draw, document, junk=JUNK):
    """A copy with one value changed."""
    *outer, last = draw(paths_into(document))
    document = copy.deepcopy(document)
    reduce(getitem, outer, document)[last] = draw(junk)
    return document
