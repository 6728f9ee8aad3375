"""The peers' speeds, scaled to this machine by a script that is not part of the project."""

import os
import runpy
from pathlib import Path
from statistics import fmean, median

ROUNDS = 9


def spread(figures, form=".1f"):
    return f"{median(figures):{form}} ({min(figures):{form}} to {max(figures):{form}})"


def versus(parts, peer):
    """Our rate against that of the peer whose description holds `peer`, in words.

    Each part does some work, and returns how much and in how many seconds. A machine's speed drifts
    within seconds, so the peer's rate is taken anew between the parts.
    """
    shared = Path(os.environ.get("VWTUI_SHARED") or Path(__file__).parents[3] / "shared")
    if not (shared / "yardstick.py").exists():
        rates = [_rate([part() for part in parts]) for _ in range(ROUNDS)]
        return f"{spread(rates, ',.0f')} a second; for the peer's rate, set VWTUI_SHARED"
    yardstick = runpy.run_path(str(shared / "yardstick.py"))
    share = next(share for name, share in yardstick["PEERS"].items() if peer in name)
    rates, leads = [], []
    for _ in range(ROUNDS):
        ours, loops = zip(
            *[(part(), yardstick["loops_per_second"]()) for part in parts], strict=True
        )
        rates.append(_rate(ours))
        leads.append(rates[-1] / (share * fmean(loops)))
    return f"{spread(rates, ',.0f')} a second: {spread(leads)} times the peer"


def _rate(done):
    amounts, seconds = zip(*done, strict=True)
    return sum(amounts) / sum(seconds)
