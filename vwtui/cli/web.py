"""`web`: the app in a browser."""

import asyncio
from contextlib import suppress

import click

from vwtui.cli.database import database_path
from vwtui.cli.printing import confirmed, tell
from vwtui.cli.signals import run_until_told_to_end
from vwtui.errors import UserError
from vwtui.net.invitation import THIS_MACHINE, Invitation, fresh_secret
from vwtui.net.listening import PUBLIC, listen
from vwtui.net.web import fence
from vwtui.net.web.extra import application_with_pages, require_extra


def _checked_url(_: click.Context, __: click.Parameter, url: str | None) -> str | None:
    if url not in (None, "none"):
        Invitation.at(url, fresh_secret())
    return "" if url == "none" else url


public_url_option = click.option(
    "--public-url",
    metavar="URL",
    help="Where a proxy or a tunnel shows this server, such as https://example.org/games.",
    callback=_checked_url,
)
trust_visitors_option = click.option(
    "--trust", is_flag=True, help="Serve browsers where they cannot be fenced, with no question."
)


def require_consent(trust: bool) -> None:
    """If this system cannot fence visitors, ask first."""
    if fence.UNFENCED and not trust and not confirmed(fence.RISK, "Let them in?"):
        raise UserError(f"{fence.RISK}. If you trust all who get the link, add --trust")


@click.command()
@click.option(
    "--listen",
    "address",
    metavar="ADDRESS",
    default=THIS_MACHINE,
    show_default=True,
    help="Where to listen. 0.0.0.0 lets in your whole network.",
)
@click.option("--port", type=click.IntRange(0, 65_535), help="Default: 7457, or a free one.")
@public_url_option
@trust_visitors_option
def web(address: str, port: int | None, public_url: str | None, trust: bool) -> None:
    """Serve the app to browsers. Each visitor has saves of their own."""
    require_extra()
    require_consent(trust)
    with suppress(KeyboardInterrupt):
        run_until_told_to_end(_serve(address, port, public_url))


async def _serve(address: str, port: int | None, public_url: str | None) -> None:
    application = application_with_pages(database_path())
    async with listen(application, address, port, public_url=public_url, warn=tell) as direct:
        invitation = application[PUBLIC] or direct
        tell(f"Open this link in a browser:\n  {invitation.url}")
        if public_url:
            tell(f"The proxy must forward to port {direct.port}.")
        traffic = "encrypted as far as the proxy" if invitation.is_https else "not encrypted"
        tell(f"Whoever has the link can play. Traffic is {traffic}. Ctrl+C stops the server.")
        await asyncio.Event().wait()
