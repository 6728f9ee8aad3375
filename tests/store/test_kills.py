import pytest

from tests.windows import NO_PTY, skip_on_windows


@pytest.mark.slow
def test_a_kill_during_a_write_harms_no_save(monkeypatch):
    """The checks are the benchmark's own. How many seconds are lost is left to it."""
    skip_on_windows(NO_PTY)
    from tests.benchmarks import store_kills

    monkeypatch.setattr(store_kills, "LONGEST_PLAY_SECONDS", 0.3)
    done = store_kills.kills(count=len(store_kills.ACTIVITIES), seed=7)
    assert tuple(kill.activity for kill in done) == store_kills.ACTIVITIES
