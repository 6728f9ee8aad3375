"""The app in a browser. Each visitor gets a process and a folder of their own."""

from dataclasses import dataclass

UPLOAD_NAME = "upload"
"""The file, in a visitor's folder, that holds what they last uploaded."""
SAYS_WHY = 3
"""The exit code of an app that has ended its standard error with a line for its visitor."""
INVITATION_VARIABLE = "VWTUI_INVITATION"
"""Names the game that a visitor joins. On a command line, other users could read its secret."""
PUBLIC_VARIABLE = "VWTUI_PUBLIC_INVITATION"
"""Names the same game at its public URL, for the visitor to pass on."""


@dataclass(frozen=True)
class Limits:
    """What one visitor, and all of them together, may take of the server."""

    at_once: int = 16
    """Visitors whose app is running."""
    remembered: int = 1_000
    """Visitors who have a folder."""
    message_bytes: int = 16_000
    messages_a_second: int = 500
    upload_bytes: int = 8_000_000
    columns: int = 400
    rows: int = 150
    idle_seconds: float = 3_600
    stalled_seconds: float = 20
    """How long a tab may leave what is sent to it unread."""
    absent_seconds: float = 120
    """How long an app waits for a tab that was closed or is reloading."""
    memory_bytes: int = 1_000_000_000
