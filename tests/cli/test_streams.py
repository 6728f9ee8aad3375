"""Standard output and error that are full, closed, a broken pipe or not UTF-8."""

import json
import os
import subprocess
from pathlib import Path

import pytest

from tests.program import VWTUI, run, run_json

MATCH = ["match", "virus", "idle", "idle", "--ticks", "3"]
needs_dev_full = pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs /dev/full")


def redirected(redirection, *arguments):
    command = ["sh", "-c", f'exec "$@" {redirection}', "sh", *VWTUI, *arguments]
    return subprocess.run(command, capture_output=True, text=True, timeout=120)


@needs_dev_full
@pytest.mark.parametrize(
    ("redirection", "arguments", "why"),
    [
        (">/dev/full", ["--help"], "No space left on device"),
        (">/dev/full", ["saves", "list", "--json"], "No space left on device"),
        (">&-", ["--version"], "Bad file descriptor"),
    ],
)
def test_output_that_is_lost_is_one_line_and_a_failure(redirection, arguments, why):
    done = redirected(redirection, *arguments)
    assert done.stderr == f"vwtui: cannot write to standard output: {why}\n"
    assert done.returncode == 1


def test_a_broken_pipe_is_one_line_and_a_failure():
    reading, writing = os.pipe()
    os.close(reading)
    done = subprocess.run([*VWTUI, "--help"], stdout=writing, stderr=subprocess.PIPE, text=True)
    os.close(writing)
    assert done.returncode == 1 and done.stderr.count("\n") == 1
    assert done.stderr.startswith("vwtui: cannot write to standard output")


@needs_dev_full
def test_a_match_is_saved_with_every_stream_closed():
    assert redirected("<&- >&- 2>&-", *MATCH, "--save", "kept").returncode == 1
    assert run_json("saves", "show", "kept")["tick"] == 3


@needs_dev_full
@pytest.mark.parametrize("redirection", ["2>/dev/full", "2>&-"])
def test_a_result_is_printed_without_standard_error(redirection):
    done = redirected(redirection, "tournament", *MATCH[1:], "--games", "2", "--json")
    assert done.returncode == 1 and json.loads(done.stdout)
    assert redirected(redirection, "--no-such-flag").returncode == 2


@pytest.mark.parametrize(("encoding", "name"), [("ascii", "Zo? ??"), ("latin-1", "Zoë ??")])
def test_other_encodings_get_question_marks_and_exact_json(encoding, name):
    run_json(*MATCH, "--save", "Zoë 日本")
    options = {"env": {**os.environ, "PYTHONIOENCODING": encoding}, "encoding": encoding}
    assert name in run("saves", "list", **options).stdout
    assert run_json("saves", "list", **options)[0]["name"] == "Zoë 日本"


@pytest.mark.parametrize("command", ["maps check", "saves import", "zombies standings"])
def test_a_file_in_a_current_folder_that_was_deleted_is_named(tmp_path, command):
    (gone := tmp_path / "gone").mkdir()
    words = ["sh", "-c", 'rmdir "$0" && exec "$@"', gone, *VWTUI, *command.split(), "lost.txt"]
    done = subprocess.run(words, cwd=gone, capture_output=True, text=True, timeout=120)
    assert done.returncode != 0 and "Traceback" not in done.stderr
    assert "lost.txt: cannot read it" in done.stderr
