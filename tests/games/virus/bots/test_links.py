from hypothesis import given
from hypothesis import strategies as st

from tests.reach import must_reach, reached
from vwtui import Cell
from vwtui.games.virus.bots.instant.sandbox import SMALLEST_SAMPLE, links_of
from vwtui.games.virus.maps import mapgen

# Rounded, as the bots' grid may miss a cell that is in range only by a rounding error.
coordinates = st.floats(-12, 12).map(lambda x: round(x, 6)) | st.integers(-6, 6)
cells = st.builds(
    Cell, coordinates, coordinates, st.just("None"), st.sampled_from([0, 0.5, 2, 3, 7.5, 10_000])
)


@must_reach(linked=0.15)
@given(st.lists(cells, min_size=1, max_size=40))
def test_links_agree_with_the_rules_and_list_the_nearest_first(field):
    links = links_of(field)
    for number, cell in enumerate(field):
        others = sorted(range(len(field)), key=lambda n: cell.distance(field[n]))
        others.remove(number)
        reached("linked", 0 < len(links.reach[number]) < len(others))
        assert links.reach[number] == [n for n in others if cell.reaches(field[n])]
        assert links.reached_by[number] == [n for n in others if field[n].reaches(cell)]


def test_a_heap_has_few_links_for_each_cell_and_still_hangs_together():
    reach = links_of([Cell(0, 0, "None", 3) for _ in range(600)]).reach
    assert max(map(len, reach)) <= SMALLEST_SAMPLE
    found = {0}
    for _ in range(5):
        found |= {other for number in found for other in reach[number]}
    assert len(found) == 600


def test_a_long_range_cell_hides_no_neighbour_from_the_others():
    row = [Cell(2.5 * n, 0, "None", 3) for n in range(300)]
    reach = links_of([*row, Cell(0, 50, "None", 10_000)]).reach
    assert all(sorted(reach[n]) == [n - 1, n + 1] for n in range(1, 299))


def test_no_link_is_missed_on_a_big_dealt_map():
    field = mapgen.deal(600, 2, seed=1)
    for cell, reach in zip(field, links_of(field).reach, strict=True):
        assert len(reach) == sum(cell.reaches(other) for other in field) - 1
