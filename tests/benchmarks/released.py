"""The `level10` of 0.2.0, read from the project's git history, as a bot for today's engine."""

import io
import subprocess
import sys
import tempfile
from functools import cache
from importlib import import_module
from pathlib import Path
from unittest.mock import patch
from zipfile import ZipFile

from vwtui.games.virus.api import VirusBot
from vwtui.games.virus.rules.orders import decode_order

RELEASE = "ec191b1"


@cache
def released_rules():
    """Imports 0.2.0 beside today's package, which has the same name."""
    command = ["git", "-C", Path(__file__).parents[2], "archive", "--format=zip", RELEASE, "vwtui"]
    archive = subprocess.run(command, capture_output=True, check=True).stdout
    with tempfile.TemporaryDirectory() as folder, patch.dict(sys.modules):
        ZipFile(io.BytesIO(archive)).extractall(folder)
        for name in [name for name in sys.modules if name.split(".")[0] == "vwtui"]:
            del sys.modules[name]
        with patch.object(sys, "path", [folder, *sys.path]):
            rules = import_module("vwtui.games").rules_of("virus")
        assert rules.starter.is_relative_to(folder)
        return rules


class Released(VirusBot):
    def start(self):
        self.rules = released_rules()
        self.bot = self.rules.bots["level10"]()
        self.bot.join(self.briefing)

    def turn(self, view):
        seen = self.rules.decode_view({"tick": view.tick, **view.encode()}, self.briefing)
        return [decode_order(self.rules.encode_order(o)) for o in self.bot.play(view.tick, seen)]
