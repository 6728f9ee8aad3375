"""The process that `vwtui.net.web` starts for a visitor, in that visitor's own folder."""

import os
import sys
from pathlib import Path

from vwtui import grants
from vwtui.errors import UserError
from vwtui.net.invitation import Invitation
from vwtui.net.web import INVITATION_VARIABLE, SAYS_WHY
from vwtui.net.web.fence import raise_fence
from vwtui.ui.app import VwtuiApp
from vwtui.ui.running import run_safely


def visit(invitation: Invitation | None) -> int:
    """Show the menu, or else only the hosted game. Returns the exit code."""
    few = grants.Grants(
        own_folder=Path.cwd(), own_host=(invitation.host, invitation.port) if invitation else None
    )
    grants.hold(few)
    raise_fence(Path.cwd())
    failures: list[UserError] = []

    async def join(app: VwtuiApp) -> None:
        from vwtui.ui.friends.flows import join_game

        assert invitation
        try:
            await join_game(app, invitation, asks_name=True)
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
