"""The entry points of this package. They load the rest only if the `web` extra is there."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING

from aiohttp.web import Application

from vwtui.errors import UserError
from vwtui.net.invitation import Invitation
from vwtui.net.listening import Warn
from vwtui.net.web import Limits

if TYPE_CHECKING:
    from vwtui.net.friends.host import Host


def has_extra() -> bool:
    return find_spec("textual_serve") is not None


def require_extra() -> None:
    if not has_extra():
        raise UserError(
            "the browser needs textual-serve: in vwtui's clone, run: uv tool install '.[web]'"
        )


def application_with_pages(database: Path, *, joins: bool = False) -> Application:
    """Call `require_extra` first. Visitors' folders lie beside `database`."""
    from vwtui.net.web.pages import Pages

    return Pages(database.with_name("visitors"), Limits(), joins=joins).application


@asynccontextmanager
async def serve_game(host: "Host", database: Path, warn: Warn) -> AsyncIterator[Invitation]:
    """Serve a host to terminals, and to browsers if it asks and the `web` extra is installed."""
    from vwtui.net.friends.server import serve

    is_link = host.hosting.serves_pages and has_extra()
    application = application_with_pages(database, joins=True) if is_link else None
    async with serve(host, application, warn) as invitation:
        yield invitation
