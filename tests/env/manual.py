"""The code that docs/learning.md shows."""

import re
from pathlib import Path

PAGE = (Path(__file__).parents[2] / "docs" / "learning.md").read_text(encoding="utf-8")
OPENING, BASELINES, AGENT, TRAIN = re.findall(r"```python\n(.*?)```", PAGE, re.DOTALL)


def save_example(folder):
    Path(folder, "agent.py").write_text(AGENT, encoding="utf-8")
    Path(folder, "train.py").write_text(TRAIN, encoding="utf-8")
