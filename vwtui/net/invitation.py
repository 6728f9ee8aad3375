"""The one word that says where a server is, and lets its holder in."""

import base64
import re
import secrets
from dataclasses import dataclass
from typing import Self
from urllib.parse import unquote

from vwtui.errors import UserError
from vwtui.text import quoted

THIS_MACHINE, MY_NETWORK = "127.0.0.1", "0.0.0.0"

_SECRET_LENGTH = 26
_LABEL = "[a-z0-9][a-z0-9_-]{0,62}"
_FORM = re.compile(
    rf"""(?P<link>http://)?
    (?: \[(?P<ipv6>[0-9a-f:.]+)\] | (?<![a-z0-9])(?P<host>{_LABEL}(?:\.{_LABEL}){{0,9}}) )
    :(?P<port>[0-9]{{1,5}})/(?P<secret>[a-z0-9]+)
    (?=\s+(?P<next_word>[a-z0-9]+)|)""",
    re.VERBOSE,
)
_NUMBERS = re.compile(r"(?:[0-9]{1,3}\.){3}[0-9]{1,3}$")
_INVISIBLE = re.compile("[\u00ad\u200b-\u200f\u2060\ufeff]")


def fresh_secret() -> str:
    """Returns 128 random bits as letters and digits, which no chat program or shell breaks up."""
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
        """Find the one invitation in any text, such as a piece of a chat."""
        matches = _FORM.finditer(_INVISIBLE.sub("", unquote(typed)).lower())
        found = [cls._of(match) for match in matches if 0 < int(match["port"]) < 2**16]
        whole = [each for each in found if len(each.secret) == _SECRET_LENGTH]
        # One that was cut short is still tried, so that its host can say what is wrong with it.
        cut = [each for each in found if re.search("[.:]|^localhost$", each.host)]
        different = list({each.url: each for each in whole or cut}.values())
        if not different:
            raise UserError(f"{quoted(typed)} is not an invitation, which is HOST:PORT/SECRET")
        if len(different) > 1:
            raise UserError(f"there are {len(different)} invitations here: keep only one")
        return different[0]

    @classmethod
    def _of(cls, match: re.Match[str]) -> Self:
        host, secret = match["ipv6"] or match["host"], match["secret"]
        if match["host"] and (numbers := _NUMBERS.search(host)):  # a word may run into them
            host = numbers[0]
        if len(unwrapped := secret + (match["next_word"] or "")) == _SECRET_LENGTH:
            secret = unwrapped
        return cls(host, int(match["port"]), secret, bool(match["link"]))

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
