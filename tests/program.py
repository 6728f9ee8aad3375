"""Runs the real program: `run` in a process of its own, `call` in this one, a second sooner."""

import json
import subprocess
import sys
from contextlib import chdir

from click.testing import CliRunner

from vwtui.cli import run_command

VWTUI = [sys.executable, "-m", "vwtui"]


def run(*arguments, **options):
    options.setdefault("timeout", 120)
    if "input" not in options:
        options.setdefault("stdin", subprocess.DEVNULL)
    return subprocess.run([*VWTUI, *map(str, arguments)], capture_output=True, text=True, **options)


def call(*arguments, cwd=".", input=None):
    words = list(map(str, arguments))
    with chdir(cwd), CliRunner().isolation(input) as (out, said, _):
        try:
            code = run_command(words) or 0
        except SystemExit as ending:
            code = ending.code
        sys.stdout.flush()
        sys.stderr.flush()
        texts = out.getvalue().decode(), said.getvalue().decode()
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
