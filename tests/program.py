"""Runs the real program: `run` in a process of its own, `call` in this one, a second sooner."""

import json
import os
import shlex
import subprocess
import sys
from contextlib import chdir
from itertools import pairwise

from click.testing import CliRunner

from tests.windows import WINDOWS
from vwtui.bots.entrants import split_command
from vwtui.cli import run_command

VWTUI = [sys.executable, "-m", "vwtui"]
TRUSTING = WINDOWS
"""Windows confines no bot and fences no visitor, so there the commands that ask get --trust."""
_ASKING = {"tournament", "web", "--web"}


def words_of(arguments):
    words = list(map(str, arguments))
    if TRUSTING and (_ASKING.intersection(words) or ("bots", "check") in pairwise(words)):
        words.insert(words.index("--") if "--" in words else len(words), "--trust")
    return words


def words_in(command):
    """The words of a command that the program has printed for this system's shell."""
    return split_command(command) if WINDOWS else shlex.split(command)


def run(*arguments, **options):
    options.setdefault("timeout", 120)
    if "stdin" not in options:
        options.setdefault("input", "")  # the null device of Windows passes for a terminal
    return subprocess.run([*VWTUI, *words_of(arguments)], capture_output=True, text=True, **options)


def call(*arguments, cwd=".", input=None):
    words = words_of(arguments)
    with chdir(cwd), CliRunner().isolation(input) as (out, said, _):
        try:
            code = run_command(words) or 0
        except SystemExit as ending:
            code = ending.code
        sys.stdout.flush()
        sys.stderr.flush()
        texts = [each.getvalue().decode().replace(os.linesep, "\n") for each in (out, said)]
    return subprocess.CompletedProcess(words, code, *texts)


def run_json(*arguments, by=run, **options):
    done = by(*arguments, "--json", **options)
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout)


def call_json(*arguments, **options):
    return run_json(*arguments, by=call, **options)


def refusal(*arguments, by=call, **options):
    """The message with which the program turns a command down."""
    done = by(*arguments, **options)
    assert done.returncode != 0, done.stdout
    assert "Traceback" not in done.stderr
    return done.stderr
