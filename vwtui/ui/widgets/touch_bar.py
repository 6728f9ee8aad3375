"""What stands in for the bar of keys under a finger: buttons, and the rest behind More."""

from collections.abc import Iterator
from typing import NamedTuple

from textual import events
from textual.content import Content
from textual.dom import DOMNode

from vwtui.ui.keys import BEHIND_MORE, BUTTONS
from vwtui.ui.screens.dialogs import Report
from vwtui.ui.widgets.toolbar import Tool, Toolbar

_MORE = Tool("", "More", "more")
_SPEEDS = ("game.slower", "game.faster")
_WAYS_OUT = ("back", "leave", "take_over")


class Command(NamedTuple):
    tool: Tool
    node: DOMNode
    """The widget or the screen whose action it is."""
    is_shown: bool


class More(Report):
    def on_click(self, event: events.Click) -> None:
        if event.widget is self and event.chain == 1:  # outside the box, and not More tapped twice
            self.answer(None)


class TouchBar(Toolbar):
    def _commands(self) -> Iterator[Command]:
        active = {each.binding.id or "": each for each in self.screen.active_bindings.values()}
        active.pop("app.quit", None)  # a tab is simply closed
        for name, (node, binding, enabled, _) in active.items():
            if name == _SPEEDS[1] and binding.show:  # the keys for speed share one entry
                for each in filter(active.get, _SPEEDS):
                    tool = Tool(each, BUTTONS[each], active[each].binding.action)
                    yield Command(tool, node, is_shown=True)
            # An entry for several other keys, such as the arrows, is for what a finger just taps.
            elif name in BEHIND_MORE or (binding.show and enabled and not binding.key_display):
                label = BUTTONS.get(name, binding.description)
                yield Command(Tool(name, label, binding.action), node, binding.show)

    def on_resize(self) -> None:
        commands = list(self._commands())
        tools = [each.tool for each in commands if each.is_shown]
        more = [_MORE] if len(tools) < len(commands) else []
        # The last go first, but those that the table puts behind More go before any other.
        spare = sorted(
            tools, key=lambda tool: (tool.action not in _WAYS_OUT, tool.binding_id in BEHIND_MORE)
        )
        while spare and sum(len(tool.label) + 3 for tool in tools + more) > self.size.width + 1:
            last = spare.pop().binding_id
            leaving = _SPEEDS if last in _SPEEDS else [last]
            tools, more = [tool for tool in tools if tool.binding_id not in leaving], [_MORE]
        self.offer(tools + more)

    async def on_toolbar_pressed(self, event: Toolbar.Pressed) -> None:
        event.stop()
        commands = {each.tool.action: each for each in self._commands()}
        if event.action != _MORE.action:
            await self._run(commands.get(event.action))
        elif self.screen.is_active:  # a double tap asks twice
            rest = [each for each in commands.values() if each.tool not in self.tools]
            rest.sort(key=lambda each: each.node is not self.screen)  # the map's own come last
            by_id = {f"command{number}": each for number, each in enumerate(rest)}
            labels = {name: each.tool.label for name, each in by_id.items()}
            more = More("More", Content(), "plain", **labels, dismiss="Never mind")
            self.app.push_screen(more, lambda name: self._run(by_id.get(name or "")))

    async def _run(self, command: Command | None) -> None:
        if command:
            await self.app.run_action(command.tool.action, command.node)
