"""What the server refused or ignored, for its console. The course's client never shows a reply."""

from collections import Counter, defaultdict
from collections.abc import Callable

from vwtui.text import counted

EXAMPLES = 3


class RefusalLog:
    """Clients repeat a mistake on every frame, so each kind gets a few lines and then a count."""

    def __init__(self, tell: Callable[[str], None]) -> None:
        self._tell = tell
        self._shown: defaultdict[str, set[str]] = defaultdict(set)
        self._not_shown: Counter[str] = Counter()

    def add(self, kind: str, message: str) -> None:
        """`kind` is one of a few fixed phrases; `message` may quote the client."""
        shown = self._shown[kind]
        if message in shown or len(shown) == EXAMPLES:
            self._not_shown[kind] += 1
        else:
            shown.add(message)
            self._tell(message)

    def tell_counts(self) -> None:
        for kind, count in self._not_shown.items():
            self._tell(f"{counted(count, 'more time')}: {kind}.")
