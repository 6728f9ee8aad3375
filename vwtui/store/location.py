"""Finds the database's file. It imports no SQLModel, so it may run before the first frame."""

import os
from pathlib import Path

from vwtui.files import expand_home

FILE_NAME = "saves.db"


def locate(chosen: Path | None = None) -> Path:
    """`chosen`, else `$VWTUI_DB`, else the user's data folder."""
    if named := chosen or os.environ.get("VWTUI_DB"):
        return Path(expand_home(named)).absolute()
    data_home = Path(os.environ.get("XDG_DATA_HOME", ""))
    if data_home.is_absolute():  # honoured on every platform, not on Linux alone
        return data_home / "vwtui" / FILE_NAME
    from platformdirs import user_data_path

    return user_data_path("vwtui", appauthor=False) / FILE_NAME
