"""What stands in for the bar of keys under a finger: buttons, and the rest behind More."""

from typing import NamedTuple

from textual.content import Content
from textual.dom import DOMNode

from vwtui.ui.keys import BEHIND_MORE, BUTTONS
from vwtui.ui.screens.dialogs import Report
from vwtui.ui.widgets.toolbar import Tool, Toolbar

_MORE = Tool("", "More", "more")
_SPEEDS = ("game.slower", "game.faster")


class Command(NamedTuple):
    tool: Tool
    node: DOMNode
    """The widget or the screen whose action it is."""
    is_shown: bool


class TouchBar(Toolbar):
    _commands: dict[str, Command]

    def on_resize(self) -> None:
        active = {each.binding.id: each for each in self.screen.active_bindings.values()}
        self._commands = {}
        for name, (node, binding, enabled, _) in active.items():
            if name == _SPEEDS[1] and binding.show:  # the keys for speed share one entry
                for each in filter(active.get, _SPEEDS):
                    tool = Tool(each, BUTTONS[each], active[each].binding.action)
                    self._commands[tool.action] = Command(tool, node, True)
            # An entry for several other keys, such as the arrows, is for what a finger just taps.
            elif name in BEHIND_MORE or (binding.show and enabled and not binding.key_display):
                tool = Tool(name or "", binding.description, binding.action)
                self._commands[tool.action] = Command(tool, node, binding.show)
        first = [each.tool for each in self._commands.values() if each.is_shown]
        if len(first) < len(self._commands) or not self._fits(first):
            first = [tool for tool in first if tool.binding_id not in BEHIND_MORE] + [_MORE]
        while len(first) > 1 and not self._fits(first):
            del first[-2]
        self.offer(first)

    def _fits(self, tools: list[Tool]) -> bool:
        return sum(len(tool.label) + 2 for tool in tools) <= self.size.width + 1

    async def on_toolbar_pressed(self, event: Toolbar.Pressed) -> None:
        event.stop()
        if event.action != _MORE.action:
            await self._run(self._commands.get(event.action))
        elif self.screen.is_active:  # a double tap asks twice
            rest = [each for each in self._commands.values() if each.tool not in self.tools]
            rest.sort(key=lambda each: each.node is not self.screen)  # the map's own come last
            by_id = {f"command{number}": each for number, each in enumerate(rest)}
            labels = {name: each.tool.label for name, each in by_id.items()}
            more = Report("More", Content(), "more", **labels, cancel="Cancel")
            self.app.push_screen(more, lambda name: self._run(by_id.get(name or "")))

    async def _run(self, command: Command | None) -> None:
        if command:
            await self.app.run_action(command.tool.action, command.node)
