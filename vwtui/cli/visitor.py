"""The process that `vwtui.net.web` starts for a visitor, in that visitor's own folder."""

import os
import sys
from dataclasses import replace
from pathlib import Path

from vwtui import grants
from vwtui.errors import UserError
from vwtui.net.invitation import Invitation
from vwtui.net.web import INVITATION_VARIABLE, PUBLIC_VARIABLE, SAYS_WHY
from vwtui.net.web.fence import raise_fence
from vwtui.ui.app import VwtuiApp
from vwtui.ui.running import run_safely

DATABASE_BYTES = 200_000_000


def visit(invitation: Invitation | None) -> int:
    """Show the menu, or else only the hosted game. Returns the exit code."""
    own_host = (invitation.host, invitation.port) if invitation else None
    few = grants.Grants(own_folder=Path.cwd(), own_host=own_host, database_bytes=DATABASE_BYTES)
    grants.hold(few)
    raise_fence(Path.cwd())
    failures: list[UserError] = []

    async def join(app: VwtuiApp) -> None:
        from vwtui.ui.friends.flows import join_game

        assert invitation
        public = os.environ.get(PUBLIC_VARIABLE)
        shown = replace(Invitation.parse(public), is_link=True) if public else None
        try:
            await join_game(app, invitation, asks_name=True, shown=shown)
        except UserError as error:
            failures.append(error)
        app.exit()

    code = run_safely(VwtuiApp(None, join if invitation else None, few))
    if failures:
        raise failures[0]
    return code


if __name__ == "__main__":
    try:
        word = os.environ.get(INVITATION_VARIABLE)
        sys.exit(visit(Invitation.parse(word) if word else None))
    except UserError as error:
        print("\n" + " ".join(str(error).split()), file=sys.stderr)
        sys.exit(SAYS_WHY)
