"""The one word that says where a server is, and lets its holder in."""

import base64
import re
import secrets
from dataclasses import dataclass
from typing import Self

from vwtui.errors import UserError
from vwtui.text import quoted

THIS_MACHINE, MY_NETWORK = "127.0.0.1", "0.0.0.0"

_FORM = re.compile(
    r"(?P<link>http://)?(?:\[(?P<ipv6>[0-9a-f:.]+)\]|(?P<host>[a-z0-9_-]{1,63}(?:\.[a-z0-9_-]{1,63})*))"
    r":(?P<port>[0-9]{1,5})/(?P<secret>[a-z0-9]+)/?"
)


def fresh_secret() -> str:
    """128 random bits, in letters and digits, which no chat program or shell breaks up."""
    return base64.b32encode(secrets.token_bytes(16)).decode().rstrip("=").lower()


def same_secret(given: str, real: str) -> bool:
    return (given + real).isascii() and secrets.compare_digest(given, real)


@dataclass(frozen=True)
class Invitation:
    host: str
    port: int
    secret: str
    is_link: bool = False
    """Whether a browser can open it too."""

    @classmethod
    def parse(cls, typed: str) -> Self:
        """Takes it as it is pasted: alone or after `vwtui join`, with quotes or a full stop."""
        word = "".join(typed.split()[-1:]).strip("<>()'\"`\u2018\u2019\u201c\u201d.,!").lower()
        found = _FORM.fullmatch(word)
        if not found or not 0 < int(found["port"]) < 2**16:
            raise UserError(f"{quoted(typed)} is not an invitation, which is HOST:PORT/SECRET")
        host = found["ipv6"] or found["host"]
        return cls(host, int(found["port"]), found["secret"], bool(found["link"]))

    @property
    def address(self) -> str:
        return f"[{self.host}]:{self.port}" if ":" in self.host else f"{self.host}:{self.port}"

    @property
    def is_for_this_machine(self) -> bool:
        return self.host.startswith("127.") or self.host in ("::1", "localhost")

    @property
    def url(self) -> str:
        return f"http://{self.address}/{self.secret}"

    def __str__(self) -> str:
        return self.url if self.is_link else self.url.removeprefix("http://")
