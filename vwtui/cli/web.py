"""`web`: the app in a browser."""

import asyncio
from contextlib import suppress

import click

from vwtui.cli.common import tell
from vwtui.cli.database import database_path
from vwtui.cli.signals import run_until_told_to_end
from vwtui.net.invitation import THIS_MACHINE
from vwtui.net.listening import listen
from vwtui.net.web.extra import application_with_pages
from vwtui.settings import database_file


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
def web(address: str, port: int | None) -> None:
    """Serve the app to browsers. Each visitor has saves of their own."""
    with suppress(KeyboardInterrupt):
        run_until_told_to_end(_serve(address, port))


async def _serve(address: str, port: int | None) -> None:
    async with listen(
        application_with_pages(database_file(database_path())), address, port
    ) as invitation:
        tell(f"Open this link in a browser:\n  {invitation.url}")
        tell("Whoever has it can play. Traffic is not encrypted. Ctrl+C stops the server.")
        await asyncio.Event().wait()
