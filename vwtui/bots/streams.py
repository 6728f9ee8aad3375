"""This process's standard input, output and error, as descriptors."""

import os
import sys
from typing import TextIO


def fill_closed_streams(mode: int = os.O_RDWR) -> None:
    """Put the null device in their place, or the next file or pipe opened would be used as one."""
    while (descriptor := os.open(os.devnull, mode)) <= 2:
        os.set_inheritable(descriptor, True)
    os.close(descriptor)


def take_pipes() -> tuple[TextIO, TextIO]:
    """Make the pipes from and to the parent private: no `print`, library or child reaches them."""
    incoming = os.fdopen(os.dup(0), encoding="utf-8")
    outgoing = os.fdopen(os.dup(1), "w", encoding="utf-8", buffering=1)
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    sys.stdout = sys.stderr = os.fdopen(
        2, "w", encoding="utf-8", errors="backslashreplace", buffering=1, closefd=False
    )
    return incoming, outgoing
