import pytest

from tests.match.children import PATIENT_FLAGS, exec_bot, python_bot, virus_match
from tests.program import call, refusal
from vwtui.match.seats import Health

HOARD = "hoard = b'x' * 150_000_000; time.sleep(600)"
IN_A_CHILD = f"subprocess.run([sys.executable, '-c', {'import time; ' + HOARD!r}])"
# Two gigabytes that are never touched, and 50 MB that four processes share.
MODEST = """
    import mmap
    reserved, shared = mmap.mmap(-1, 2 * 10**9), b"x" * 50_000_000
    for _ in range(3 * hasattr(os, "fork")):
        if not os.fork():
            time.sleep(600)
    for tick in ticks():
        time.sleep(0.1)
        answer(tick)
"""


@pytest.mark.slow
@pytest.mark.parametrize("greed", [HOARD, IN_A_CHILD], ids=["itself", "in a child"])
def test_a_greedy_bot_is_stopped_and_nobody_else(tmp_path, greed):
    source = f"for tick in ticks():\n    if tick == 2: {greed}\n    answer(tick)"
    bots, faults = (exec_bot(tmp_path, source, "greedy"), exec_bot(tmp_path, MODEST)), []
    with virus_match(*bots, ticks=6, megabytes=100, on_fault=faults.append) as match:
        match.play()
    assert match.errors == [4, 0]
    assert [f.message for f in faults] == [
        "it held more than 100 MB (--memory-limit), and was stopped"
    ]
    assert [match.health(0), match.health(1)] == [Health(stopped=True), Health()]


def test_the_flag_takes_megabytes_or_gigabytes(tmp_path):
    words = ["match", "virus", python_bot(tmp_path, f"import time\n{HOARD}"), "idle", "--ticks", 3]
    assert "more than 100 MB" in call(*words, *PATIENT_FLAGS, "--memory-limit", "0.1 gb").stderr
    assert "write megabytes" in refusal(*words, "--memory-limit", "lots")
