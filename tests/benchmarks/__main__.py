"""Every speed and memory figure beside its baseline: python -m tests.benchmarks

Each part has a process of its own, so that none inherits another's caches. The bots' strength
takes much longer to measure, and has commands of its own: see docs/measurements.md.
"""

import subprocess
import sys

for part in ("screen", "virus", "env", "zombies", "tournament", "classroom", "store", "friends"):
    print(f"\n== {part}", flush=True)
    subprocess.run([sys.executable, "-m", f"tests.benchmarks.{part}"], check=True)
