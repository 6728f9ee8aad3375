import subprocess

import pytest

from tests.match.children import exec_bot
from tests.program import VWTUI
from tests.windows import NO_SHELL, skip_on_windows


@pytest.mark.parametrize("closed", ["<&-", "<&- >&- 2>&-"])
def test_a_bot_plays_with_standard_streams_closed(tmp_path, closed):
    """joblib 1.4 closes descriptor 0 in its workers."""
    skip_on_windows(NO_SHELL)
    bot = exec_bot(tmp_path, "for tick in ticks(): print(1, file=sys.stderr); answer(tick)")
    script = f"""
import pathlib
from vwtui.cli.streams import run_with_safe_streams
from vwtui.match.seats import Limits
from vwtui.tournament.playing import play_locally
from vwtui.tournament.plan import Plan
limits = Limits(60, 60, log_file="-")
plan = Plan.make("virus", [{bot!r}, "idle"], 2, options={{"ticks": 2}}, limits=limits)
errors = [record.errors for record in play_locally(plan, 1)]  # as in a program that uses `Match`
run_with_safe_streams(lambda: errors.extend(record.errors for record in play_locally(plan, 2)))
pathlib.Path("errors").write_text(str(errors))
"""
    command = ["sh", "-c", f'exec "$@" {closed}', "sh", VWTUI[0], "-c", script]
    subprocess.run(command, cwd=tmp_path, check=True, timeout=120)
    assert (tmp_path / "errors").read_text() == str([(0, 0)] * 4)
