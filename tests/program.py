"""Runs the real program."""

import json
import subprocess
import sys

VWTUI = [sys.executable, "-m", "vwtui"]


def run(*arguments, **options):
    options.setdefault("timeout", 120)
    if "input" not in options:
        options.setdefault("stdin", subprocess.DEVNULL)
    return subprocess.run([*VWTUI, *map(str, arguments)], capture_output=True, text=True, **options)


def run_json(*arguments, **options):
    done = run(*arguments, "--json", **options)
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout)


def refusal(*arguments, **options):
    """The message with which the program turns a command down."""
    done = run(*arguments, **options)
    assert done.returncode != 0, done.stdout
    assert "Traceback" not in done.stderr
    return done.stderr
