"""Commands that are printed for the user to paste into a shell."""

import re
import shlex
import sys

WINDOWS = sys.platform == "win32"


def shell_command(*words: object) -> str:
    quote = _quote_for_windows if WINDOWS else shlex.quote
    return " ".join(quote(str(word)) for word in words)


def _quote_for_windows(word: str) -> str:
    """cmd knows only double quotes. A backslash escapes there only where it comes before one."""
    if re.fullmatch(r"[\w+=:./\\-]+", word):
        return word
    return '"' + re.sub(r'(\\+)(?="|\Z)', r"\1\1", word).replace('"', '""') + '"'
