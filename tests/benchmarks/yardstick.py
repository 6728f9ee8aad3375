"""The peers' speeds, scaled to this machine by a script that is not part of the project."""

import os
import runpy
from pathlib import Path


def versus(rate, peer):
    """`rate` against the peer whose description holds `peer`, in words."""
    shared = Path(os.environ.get("VWTUI_SHARED") or Path(__file__).parents[3] / "shared")
    if not (shared / "yardstick.py").exists():
        return "no baseline: set VWTUI_SHARED to the folder with yardstick.py"
    yardstick = runpy.run_path(str(shared / "yardstick.py"))
    share = next(share for name, share in yardstick["PEERS"].items() if peer in name)
    baseline = share * yardstick["loops_per_second"]()
    return f"{rate / baseline:.1f} times the peer's {baseline:,.0f}"
