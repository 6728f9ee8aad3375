"""The one word that says where a server is, and lets its holder in."""

import base64
import re
import secrets
from dataclasses import dataclass
from typing import Self
from urllib.parse import unquote

from vwtui import checks
from vwtui.errors import UserError
from vwtui.text import quoted

THIS_MACHINE, MY_NETWORK = "127.0.0.1", "0.0.0.0"

_SECRET_LENGTH = 26
_LONGEST_PUBLIC_URL, _LONGEST_PASTE = 200, 20_000
_LABEL = "[a-z0-9][a-z0-9_-]{0,62}"
_PATH = r"(?:/(?!\.\.?/)[\w.~-]+)*"
# A link needs no port. Its path ends before a whole secret, or else before its last step.
_FORM = re.compile(
    rf"""(?:(?P<scheme>https?)://)?
    (?: \[(?P<ipv6>[0-9a-f:.]+)\] | (?<![a-z0-9])(?P<host>{_LABEL}(?:\.{_LABEL}){{0,9}}) )
    (?: :(?P<port>[0-9]{{1,5}}) | (?(scheme)|(?!)) )
    (?P<path> {_PATH}(?=/[a-z0-9]{{{_SECRET_LENGTH}}}) | {_PATH} )/(?P<secret>[a-z0-9]+)
    (?=\s+(?P<next_word>[a-z0-9]+)|)""",
    re.VERBOSE | re.IGNORECASE | re.ASCII,
)
_WHOLE_SECRET = re.compile(f"[a-z2-7]{{{_SECRET_LENGTH}}}")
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
    """Whether a browser is known to open it too."""
    is_https: bool = False
    path: str = ""
    """What a proxy puts before the secret, such as `/games`."""

    @classmethod
    def parse(cls, typed: str) -> Self:
        """Find the one invitation in any text, such as a piece of a chat."""
        checks.string(typed, "the text with the invitation", _LONGEST_PASTE)
        matches = _FORM.finditer(_INVISIBLE.sub("", unquote(typed)))
        found = [(cls._of(match), match["port"]) for match in matches if _has_a_real_port(match)]
        whole = [each for each, _ in found if _WHOLE_SECRET.fullmatch(each.secret)]
        # One that was cut short is still tried, so that its host can say what is wrong with it.
        # With no port it would look like any other link.
        cut = [each for each, port in found if port and re.search("[.:]|^localhost$", each.host)]
        # A chat may repeat a link without its https, and then the safe one counts.
        safest_last = sorted(whole or cut, key=lambda each: each.is_https)
        different = list({(e.address, e.path, e.secret): e for e in safest_last}.values())
        if not different:
            forms = f"HOST:PORT/SECRET, or a link with a secret of {_SECRET_LENGTH} characters"
            raise UserError(f"{quoted(typed)} is not an invitation, which is {forms}")
        if len(different) > 1:
            raise UserError(f"there are {len(different)} invitations here: keep only one")
        return different[0]

    @classmethod
    def at(cls, public_url: str, secret: str) -> Self:
        """The invitation to a server that a proxy shows at `public_url`."""
        checks.string(public_url, "the public URL", _LONGEST_PUBLIC_URL)
        match = _FORM.fullmatch(f"{public_url.strip().rstrip('/')}/{secret}")
        if not re.match(r"(?i)\s*https?://", public_url):
            why = "must begin with https:// or http://"
        elif not match:
            why = "may have only a host, a port and a path, in ASCII letters, digits and - . _ ~"
        elif not _has_a_real_port(match):
            why = "needs a port from 1 to 65535"
        else:
            return cls._of(match)
        raise UserError(f"the public URL {quoted(public_url)} {why}")

    @classmethod
    def _of(cls, match: re.Match[str]) -> Self:
        host, secret = (match["ipv6"] or match["host"]).lower(), match["secret"]
        if match["host"] and (numbers := _NUMBERS.search(host)):  # a word may run into them
            host = numbers[0]
        if len(unwrapped := secret + (match["next_word"] or "")) == _SECRET_LENGTH:
            secret = unwrapped
        scheme = (match["scheme"] or "").lower()
        port = int(match["port"] or (443 if scheme == "https" else 80))
        return cls(host, port, secret.lower(), scheme == "http", scheme == "https", match["path"])

    @property
    def address(self) -> str:
        return f"[{self.host}]:{self.port}" if ":" in self.host else f"{self.host}:{self.port}"

    @property
    def is_for_this_machine(self) -> bool:
        return self.host.startswith("127.") or self.host in ("::1", "localhost")

    @property
    def origin(self) -> str:
        """The site as a browser names it, which is without the scheme's usual port."""
        scheme, usual = ("https", ":443") if self.is_https else ("http", ":80")
        return f"{scheme}://{self.address.removesuffix(usual)}"

    @property
    def url(self) -> str:
        return f"{self.origin}{self.path}/{self.secret}"

    def __str__(self) -> str:
        bare = f"{self.address}{self.path}/{self.secret}"
        return self.url if self.is_link or self.is_https else bare


def _has_a_real_port(match: re.Match[str]) -> bool:
    return not match["port"] or 0 < int(match["port"]) < 2**16
