"""The keys along the bottom of a screen."""

from textual.binding import Binding
from textual.widgets import Footer


class KeyBar(Footer):
    """Textual rebuilds a footer at each change of focus. This one waits until its keys differ."""

    def __init__(self) -> None:
        super().__init__(compact=True, show_command_palette=False)
        self._keys: list[tuple[Binding, str, bool]] = []

    async def recompose(self) -> None:
        if not self.is_attached:
            return
        keys = [
            (binding, self.app.get_key_display(binding), enabled)
            for _, binding, enabled, _ in self.screen.active_bindings.values()
            if binding.show
        ]
        if keys != self._keys:
            self._keys = keys
            await super().recompose()
