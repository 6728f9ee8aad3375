"""Where the editor's screens can ask to go."""

from dataclasses import dataclass
from pathlib import Path

from vwtui.games.virus.definition import RULES
from vwtui.games.virus.editing.work import Work
from vwtui.match.setup import Setup
from vwtui.ui.places import EditorPlace


class _Own(EditorPlace):
    game = RULES.name


@dataclass
class EditMap(_Own):
    work: Work


@dataclass
class EditCampaign(_Own):
    folder: Path


@dataclass
class TryOut(_Own):
    setup: Setup


class EditorHelp(_Own):
    pass
