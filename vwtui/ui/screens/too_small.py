"""What covers a screen until the window has room for it."""

from textual.app import ComposeResult
from textual.containers import Center, Vertical
from textual.widgets import Button, Static


class TooSmall(Vertical):
    """Its `name` says why. Over a screen that needs more room than most, it offers a way back."""

    DEFAULT_CSS = """
    TooSmall {
        layer: notice;
        dock: top;
        width: 100vw;
        height: 100vh;
        align: center middle;
        background: $background;

        Static {
            text-align: center;
        }

        Button {
            margin: 1 0 0 0;
        }
    }
    """

    def compose(self) -> ComposeResult:
        yield Static(self.name or "")
        if self.screen.classes & {"-wide-only", "-crowded"}:
            (back := Button("Back")).can_focus = False  # the screen under it keeps the focus
            yield Center(back)

    async def on_button_pressed(self, event: Button.Pressed) -> None:
        event.stop()
        await self.screen.run_action("leave" if hasattr(self.screen, "action_leave") else "back")
