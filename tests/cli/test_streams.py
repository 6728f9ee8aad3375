"""Standard output and error that are full, closed, a broken pipe or not UTF-8."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

from tests.program import VWTUI, call_json, refusal
from tests.windows import WINDOWS, skip_on_windows
from vwtui.cli import main

MATCH = ["match", "virus", "idle", "idle", "--ticks", "3"]
needs_dev_full = pytest.mark.skipif(
    WINDOWS or not Path("/dev/full").exists(), reason="needs /dev/full"
)


def redirected(redirection, *arguments):
    command = ["sh", "-c", f'exec "$@" {redirection}', "sh", *VWTUI, *arguments]
    return subprocess.run(command, capture_output=True, text=True, timeout=120)


@pytest.fixture
def writing_to(monkeypatch, tmp_path):
    """Runs the program here with these files as its streams, and returns its code and both."""

    def command(*arguments, out=tmp_path / "out", err=tmp_path / "err", encoding="utf-8"):
        with (
            Path(out).open("w", encoding=encoding) as stdout,
            Path(err).open("w") as stderr,
            monkeypatch.context() as patch,
            pytest.raises(SystemExit) as ended,
        ):
            patch.setattr(sys, "argv", ["vwtui", *arguments])
            patch.setattr(sys, "stdout", stdout)
            patch.setattr(sys, "stderr", stderr)
            main()
        texts = (Path(file).is_file() and file.read_text(encoding) for file in (out, err))
        return ended.value.code, *texts

    return command


@needs_dev_full
@pytest.mark.parametrize(
    ("redirection", "why"),
    [(">/dev/full", "No space left on device"), (">&-", "Bad file descriptor")],
)
def test_output_that_is_lost_is_one_line_and_a_failure(redirection, why):
    done = redirected(redirection, "--version")
    assert done.stderr == f"vwtui: cannot write to standard output: {why}\n"
    assert done.returncode == 1


@needs_dev_full
@pytest.mark.parametrize("arguments", [["--help"], ["saves", "list", "--json"]])
def test_help_and_json_that_are_lost_are_reported_too(writing_to, arguments):
    code, _, said = writing_to(*arguments, out="/dev/full")
    assert (code, said) == (1, "vwtui: cannot write to standard output: No space left on device\n")


def test_a_broken_pipe_is_one_line_and_a_failure():
    reading, writing = os.pipe()
    os.close(reading)
    done = subprocess.run([*VWTUI, "--version"], stdout=writing, stderr=subprocess.PIPE, text=True)
    os.close(writing)
    assert done.returncode == 1 and done.stderr.count("\n") == 1
    assert done.stderr.startswith("vwtui: cannot write to standard output")


@needs_dev_full
def test_a_match_is_saved_with_every_stream_closed():
    assert redirected("<&- >&- 2>&-", *MATCH, "--save", "kept").returncode == 1
    assert call_json("saves", "show", "kept")["tick"] == 3


@needs_dev_full
def test_a_result_is_printed_without_standard_error(writing_to):
    tournament = "tournament", *MATCH[1:], "--games", "2", "--jobs", "1", "--json"
    code, printed, _ = writing_to(*tournament, err="/dev/full")
    assert code == 1 and json.loads(printed)
    assert writing_to("--no-such-flag", err="/dev/full")[0] == 2
    closed = redirected("2>&-", *tournament)
    assert closed.returncode == 1 and json.loads(closed.stdout)
    assert redirected("2>&-", "--no-such-flag").returncode == 2


@pytest.mark.parametrize(("encoding", "name"), [("ascii", "Zo? ??"), ("latin-1", "Zoë ??")])
def test_other_encodings_get_question_marks_and_exact_json(writing_to, encoding, name):
    call_json(*MATCH, "--save", "Zoë 日本")
    assert name in writing_to("saves", "list", encoding=encoding)[1]
    _, printed, _ = writing_to("saves", "list", "--json", encoding=encoding)
    assert json.loads(printed)[0]["name"] == "Zoë 日本"


@pytest.mark.parametrize("command", ["maps check", "saves import", "zombies standings"])
def test_a_file_in_a_current_folder_that_was_deleted_is_named(
    writing_to, tmp_path, monkeypatch, command
):
    skip_on_windows("Windows lets nobody delete a current folder")
    (gone := tmp_path / "gone").mkdir()
    monkeypatch.chdir(gone)
    gone.rmdir()
    code, _, said = writing_to(*command.split(), "lost.txt")
    assert code != 0 and "lost.txt: cannot read it" in said


@pytest.mark.parametrize("words", [["--bot-log", "log"], ["--allow-read", "."], ["."]])
def test_a_path_from_a_current_folder_that_was_deleted_is_refused(
    writing_to, tmp_path, monkeypatch, words
):
    skip_on_windows("Windows lets nobody delete a current folder")
    (gone := tmp_path / "gone").mkdir()
    monkeypatch.chdir(gone)
    gone.rmdir()
    code, _, said = writing_to(*MATCH, *words)
    assert code == 1 and "the current folder has been deleted" in said


@pytest.mark.parametrize(
    ("words", "cause"),
    [(["maps", "check"], "cannot read it"), (["puzzle"], "not a valid integer")],
)
def test_an_error_does_not_echo_a_huge_argument_whole(words, cause):
    said = refusal(*words, "x" * 32_000)  # a Windows command line holds no more than 32,767
    assert cause in said and len(said) < 2_000
