"""Programs that play through `exec:`, most of them badly."""

import gc
import json
import os
import sys
import threading
import tracemalloc

import pytest

from tests.match.children import PRELUDE, exec_bot, play, python_bot, take_turn, until, virus_match
from tests.windows import NO_SIGNALS, WINDOWS, skip_on_windows
from vwtui.bots import bot_log

EVERY_TURN = [[0], [1], [2], [3], [4]]
BUT_TICK_2 = [[0], [1], [], [3], [4]]
SHORT = 0.7
"""A turn limit that a prompt bot meets on a busy machine."""


def test_a_bot_hears_the_start_each_turn_and_the_end(tmp_path):
    heard = tmp_path / "heard"
    source = f"""
        with open({str(heard)!r}, "w", buffering=1) as file:
            for line in sys.stdin:
                file.write(line)
                say(ready=True, orders=[], unknown="ignored")
    """
    assert play(exec_bot(tmp_path, source), ticks=2, seed=918273645).errors == 0
    start, first, second, end = map(json.loads, heard.read_text().splitlines())
    expected = {"type": "start", "protocol": 1, "game": "virus", "you": "Red", "rules": "standard"}
    assert expected.items() <= start.items()
    assert start["seed"] != 918273645
    assert (first["type"], first["tick"], second["tick"]) == ("turn", 0, 1)
    assert len(first["cells"]) == 20
    assert (end["type"], end["ticks"], set(end["scores"])) == ("end", 2, {"bot", "idle"})


def test_an_order_that_the_rules_refuse_is_no_error(tmp_path):
    played = play(exec_bot(tmp_path, "for tick in ticks(): answer(999)"))
    assert (played.errors, played.told) == (0, "")


def test_a_mark_crlf_and_blank_lines_are_passed_over(tmp_path):
    source = r"""
        sys.stdout.reconfigure(newline="\r\n", encoding="utf-8-sig")
        for tick in ticks():
            print("\n  ")
            answer(tick)
    """
    played = play(exec_bot(tmp_path, source))
    assert (played.orders, played.errors) == (EVERY_TURN, 0)


def test_a_stray_line_is_quoted_once_and_is_not_the_reply(tmp_path):
    source = r"""
        for tick in ticks():
            print("thinking \x1b[2J hard")
            answer(tick)
    """
    played = play(exec_bot(tmp_path, source))
    assert (played.orders, played.errors) == (EVERY_TURN, 5)
    assert played.told.count(r"'thinking \x1b[2J hard'") == 1


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ('{"orders": [', "not valid JSON"),
        ('{"moves": []}', 'no "orders"'),
        ('{"orders": [{"cell": 2, "mood": "Busy"}, {"cell": "x"}]}', "order 2: cell must be"),
        ('{"orders": [], "tick": 40}', "tick 40, which has not come"),
        ('{"orders": [], "pad": "' + "x" * 500 + '"}', "longer than 200 bytes (--line-limit)"),
    ],
)
def test_a_malformed_reply_costs_one_turn(tmp_path, line, cause):
    source = f"for tick in ticks(): print({line!r}, flush=True) if tick == 2 else answer(tick)"
    played = play(exec_bot(tmp_path, source), line_bytes=200)
    assert (played.orders, played.errors) == (BUT_TICK_2, 1)
    assert cause in played.told
    assert "tick 2 (--seed 3)" in played.told


def test_garbage_in_place_of_one_reply_costs_one_turn(tmp_path):
    source = "for tick in ticks(): print('oops', flush=True) if tick == 2 else answer(tick)"
    played = play(exec_bot(tmp_path, source), turn_seconds=SHORT)
    assert (played.orders, played.errors) == (BUT_TICK_2, 1)
    assert "'oops'" in played.told


def test_a_bot_may_own_up_to_an_error_and_still_play(tmp_path):
    played = play(exec_bot(tmp_path, "for tick in ticks(): answer(tick, error='at Main.java:7')"))
    assert (played.orders, played.errors) == (EVERY_TURN, 5)
    assert played.told.count("at Main.java:7") == 1


def test_starting_may_take_longer_than_a_turn(tmp_path):
    bot = exec_bot(tmp_path, f"time.sleep({SHORT * 1.5})\nfor tick in ticks(): answer(tick)")
    played = play(bot, turn_seconds=SHORT)
    assert (played.orders, played.errors) == (EVERY_TURN, 0)


@pytest.mark.parametrize("chatter", ["pass", "print('hmm', flush=True)"])
@pytest.mark.parametrize("missed", [1, 2])
def test_a_late_reply_is_never_taken_for_a_later_turn(tmp_path, chatter, missed):
    go = tmp_path / "go"
    source = f"""
        for tick in ticks():
            if tick == 1:
                {chatter}
                wait_for({str(go)!r})
            answer(tick)
    """
    with virus_match(exec_bot(tmp_path, source), "idle", ticks=9, turn_seconds=SHORT) as match:
        assert take_turn(match) == [0]
        assert [take_turn(match) for _ in range(missed)] == [[]] * missed
        threading.Timer(0.1, go.touch).start()  # the late reply lands in the next turn's time
        assert [take_turn(match) for _ in range(3)] == [[missed + n] for n in (1, 2, 3)]
    assert match.errors[0] == missed


@pytest.mark.parametrize("chatter", ["pass", "print('hmm', flush=True)"])
def test_a_bot_that_is_always_late_never_plays(tmp_path, chatter):
    source = f"""
        for tick in ticks():
            {chatter}
            time.sleep({SHORT * 1.8})
            answer(tick)
    """
    gc.collect()  # a pause of ours is not counted against a bot, and could put this one on time
    played = play(exec_bot(tmp_path, source), ticks=3, turn_seconds=SHORT)
    assert (played.orders, played.errors) == ([[]] * 3, 3)


def test_a_bot_that_names_its_ticks_gets_over_a_missing_reply(tmp_path):
    bot = exec_bot(tmp_path, "for tick in ticks(): tick == 1 or answer(tick, tick=tick)")
    played = play(bot, turn_seconds=SHORT)
    assert (played.orders, played.errors) == ([[0], [], [], [3], [4]], 2)


def test_a_second_reply_to_one_turn_is_dropped(tmp_path):
    source = "for tick in ticks(): answer(tick, tick=tick); tick == 1 and answer(tick, tick=tick)"
    played = play(exec_bot(tmp_path, source))
    assert (played.orders, played.errors) == (EVERY_TURN, 1)
    assert "a turn that was over" in played.told


@pytest.mark.slow
@pytest.mark.parametrize(
    ("source", "cause"),
    [
        ("next(ticks()); time.sleep(600)", "--hang-limit"),
        ("for tick in ticks(): print('no idea', flush=True)", "'no idea'"),
        ("say(ready=True); time.sleep(600)", "--hang-limit"),
        ("say(ready=True)\nwhile True: print('y' * 50)", "'yyyy"),
        ("say(ready=True)\nwhile True: sys.stdout.write('{' * 9999)", "--hang-limit"),
        ("next(ticks()); sys.exit(3)", "exited with status 3"),
        ("next(ticks()); os.kill(os.getpid(), signal.SIGKILL)", "killed by SIGKILL"),
        ("next(ticks()); os.close(1); time.sleep(600)", "closed its standard output"),
        ("say(ready='soon'); time.sleep(600)", 'must be {"ready":true}'),
    ],
)
def test_a_hopeless_bot_is_given_up_on(tmp_path, source, cause):
    skip_on_windows(NO_SIGNALS, when="SIGKILL" in source)
    faults, limits = [], {"turn_seconds": 0.3, "hang_seconds": 0.1}
    with virus_match(exec_bot(tmp_path, source), "idle", on_fault=faults.append, **limits) as match:
        match.play()
    assert (match.errors[0], match.health(0).stopped) == (5, True)
    assert cause in "".join(map(str, faults))


def test_a_bot_that_never_gets_ready_plays_empty_turns(tmp_path):
    played = play(exec_bot(tmp_path, "time.sleep(600)"), start_seconds=0.1)
    assert (played.orders, played.errors) == ([[]] * 5, 5)
    assert "--start-limit" in played.told


def test_a_bot_that_never_reads_blocks_nothing(tmp_path):
    bot = exec_bot(tmp_path, "say(ready=True); time.sleep(600)")
    played = play(bot, cells=1000, turn_seconds=0.05)  # one view is more than a pipe holds
    assert played.errors == 5


def test_a_crash_is_shown_once_even_after_other_faults(tmp_path):
    source = """
        for tick in ticks():
            print("noise")
            answer(1 // (2 - tick))
    """
    played = play(exec_bot(tmp_path, source))
    assert played.told.count("ZeroDivisionError") == 1
    assert "answer(1 // (2 - tick))" in played.told
    assert "tick 2 (--seed 3)" in played.told


def test_a_program_that_cannot_run_is_named(tmp_path):
    program = tmp_path / "broken"
    program.write_text("#!/no/such/interpreter\n")
    program.chmod(0o755)
    played = play(f"exec:{program}")
    assert played.errors == 5
    assert "could not be started" in played.told
    assert str(program) in played.told


def test_floods_fill_no_memory(tmp_path):
    source = """
        for tick in ticks():
            for _ in range(200):
                sys.stderr.write("e" * 100_000)
            print("o" * 20_000_000)
            answer(tick)
    """
    bot = exec_bot(tmp_path, source)
    tracemalloc.start()
    try:
        played = play(bot, ticks=2, line_bytes=1000)
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert played.orders == [[0], [1]]
    assert peak < 10_000_000  # of the 80 MB written


def test_the_log_is_copied_under_the_bots_name_up_to_a_limit(tmp_path, monkeypatch):
    monkeypatch.setattr(bot_log, "MAX_LOG_BYTES", 1000)
    source = r"""
        for tick in ticks():
            print("tick", tick, "\x1b[31m", "line\n" * 100_000 * tick, file=sys.stderr, end="\r\n")
            answer(tick)
    """
    log = tmp_path / "log"
    assert play(exec_bot(tmp_path, source), ticks=2, log_file=str(log)).errors == 0
    lines = log.read_text().splitlines()
    assert lines[0] == r"bot | tick 0 \x1b[31m"
    assert lines[-1] == "bot | (the log is cut off after 1,000 bytes)"
    assert len(lines) < 20_000


def test_bots_think_at_the_same_time(tmp_path):
    # Each answers only once the other has been asked.
    def bot(me, other):
        source = f"""
            for tick in ticks():
                if tick:
                    open({str(tmp_path / me)!r}, "w").close()
                    wait_for({str(tmp_path / other)!r})
                answer(tick)
        """
        return exec_bot(tmp_path, source, me)

    with virus_match(bot("one", "two"), bot("two", "one"), ticks=2, turn_seconds=20) as match:
        match.play()
    assert match.errors == [0, 0]


def test_closing_cuts_a_wait_short(tmp_path):
    asked, faults = tmp_path / "asked", []
    bot = exec_bot(tmp_path, f"next(ticks()); open({str(asked)!r}, 'w'); time.sleep(600)")
    match = virus_match(bot, "idle", turn_seconds=600, on_fault=faults.append)
    match.ask()
    waiter = threading.Thread(target=match.wait, daemon=True)
    waiter.start()
    until(asked.exists)
    match.close()
    waiter.join(30)
    match.close()
    assert not waiter.is_alive()
    assert (match.answers(), faults) == ([[], []], [])


def test_a_script_on_the_path_plays_by_its_bare_name(tmp_path, monkeypatch):
    bot = python_bot(tmp_path, f"{PRELUDE}for tick in ticks(): answer(tick)")
    script = tmp_path / ("wrapped.cmd" if WINDOWS else "wrapped")
    script.write_text(("@" if WINDOWS else "#!/bin/sh\n") + f'"{sys.executable}" -S "{bot}"\n')
    script.chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path), prepend=os.pathsep)
    assert play("exec:wrapped", ticks=2).orders == [[0], [1]]
