import cmath
import math
from itertools import combinations

from hypothesis import example, given
from hypothesis import strategies as st

from vwtui.games.virus.core import TEAMS
from vwtui.games.virus.maps.mapgen import deal


def place(x, y):
    return round(x, 6), round(y, 6)


@given(st.integers(4, 60), st.integers(2, 4), st.integers())
@example(2, 2, 0)
@example(3, 2, 0)
@example(3, 3, 0)
def test_maps_are_symmetric_spaced_and_playable(count, teams, seed):
    cells = deal(count, teams, seed)
    assert len(cells) == count - max(0, count % teams - 1)
    assert [cell.colour for cell in cells] == [*TEAMS[:teams], *["None"] * (len(cells) - teams)]
    assert all(a.distance(b) >= 2 for a, b in combinations(cells, 2))

    def turned(cell):
        point = complex(cell.x, cell.y) * cmath.rect(1, math.tau / teams)
        return place(point.real, point.imag)

    assert {turned(cell) for cell in cells} == {place(cell.x, cell.y) for cell in cells}
    for seat, start in enumerate(cells[:teams]):
        following = cells[(seat + 1) % teams]
        assert turned(start) == place(following.x, following.y)
        assert any(start.reaches(other) for other in cells if other is not start)


def test_a_seed_decides_the_map():
    assert deal(20, 2, 1) == deal(20, 2, 1) != deal(20, 2, 2)


def test_the_field_grows_with_the_cell_count():
    small, large = (deal(count, 2, 1) for count in (20, 2000))
    assert len(large) == 2000
    assert 7 < max(cell.x for cell in large) / max(cell.x for cell in small) < 13
