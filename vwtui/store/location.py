"""Where the database is. Light enough to ask before the first frame."""

import os
from pathlib import Path

FILE_NAME = "saves.db"


def locate(chosen: Path | None = None) -> Path:
    """`chosen`, else `$VWTUI_DB`, else the user's data folder."""
    if named := chosen or os.environ.get("VWTUI_DB"):
        return Path(os.path.expanduser(named)).absolute()  # noqa: PTH111 (Path's raises on ~typo)
    data_home = Path(os.environ.get("XDG_DATA_HOME", ""))
    if data_home.is_absolute():  # honoured on every platform, not on Linux alone
        return data_home / "vwtui" / FILE_NAME
    from platformdirs import user_data_path

    return user_data_path("vwtui", appauthor=False) / FILE_NAME
