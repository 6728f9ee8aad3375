from math import comb

import pytest

from vwtui.tournament.intervals import median_interval, share_interval


@pytest.mark.parametrize(
    ("points", "games", "expected"),
    [(50, 100, (0.4038, 0.5962)), (0, 20, (0, 0.1611)), (20, 20, (0.8389, 1)), (0, 0, (0, 1))],
)
def test_wilsons_interval(points, games, expected):
    assert share_interval(points, games) == pytest.approx(expected, abs=1e-4)


@pytest.mark.parametrize("count", [6, 9, 19, 20, 100, 1500])
def test_the_medians_interval_is_the_narrowest_that_reaches_95_percent(count):
    def coverage(low):
        return sum(comb(count, below) for below in range(low + 1, count - low)) / 2**count

    low, high = median_interval(range(count)[::-1])
    assert high == count - 1 - low
    assert coverage(low) >= 0.95 > coverage(low + 1)


def test_a_few_scores_give_their_range():
    assert median_interval([7]) == (7, 7)
    assert median_interval([3, 9, 1, 4, 5]) == (1, 9)
