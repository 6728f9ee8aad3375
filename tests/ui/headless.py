"""Spares Textual the work that a test never looks at. Tests on a real terminal run it unchanged."""

import asyncio
import time
from contextlib import suppress
from weakref import WeakSet

import textual.app
import textual.pilot
from textual._compositor import Compositor
from textual._context import active_app, visible_screen_stack
from textual.app import App, ScreenStackError
from textual.css.stylesheet import Stylesheet
from textual.dom import DOMNode

_render_update = Compositor.render_update
_parse_rules = Stylesheet._parse_rules
_shutdown = App._shutdown
_parsed = {}
_painted = WeakSet()


def speed_up(monkeypatch):
    monkeypatch.setattr(Compositor, "render_update", skip_unseen_frame)
    monkeypatch.setattr(App, "_shutdown", paint_and_shut_down)
    monkeypatch.setattr(Stylesheet, "_parse_rules", parse_once)
    monkeypatch.setattr(Stylesheet, "_process_component_classes", style_components_on_demand)
    monkeypatch.setattr(textual.app, "wait_for_idle", wait_for_idle)
    monkeypatch.setattr(textual.pilot, "wait_for_idle", wait_for_idle)


def paint_every_frame(monkeypatch):
    monkeypatch.setattr(Compositor, "render_update", _render_update)


def screen_strips(app):
    """What the terminal shows. A dialog that is first drawn without what is behind it stays so."""
    visible_screen_stack.set(app._background_screens)
    _painted.add(app.screen)
    return app.screen._compositor.render_strips()


def paint_if_new(app):
    """So that a fault in painting a screen fails even a test that never reads it."""
    if app.screen not in _painted:
        screen_strips(app)


def skip_unseen_frame(compositor, full=False, screen_stack=None, simplify=False):
    """A frame is painted when a test meets or reads a screen, takes a picture or ends its app."""
    if full:
        return _render_update(compositor, full, screen_stack, simplify)
    visible_screen_stack.set(screen_stack or [])
    compositor._dirty_regions.clear()
    return None


async def paint_and_shut_down(app):
    try:
        if app.screen_stack and not app._exit and not app._exception:
            app.screen._on_timer_update()
            screen_strips(app)
    finally:
        await _shutdown(app)


def parse_once(sheet, css, read_from, is_default_rules=False, tie_breaker=0, scope=""):
    """Apps with the same theme share their parsed CSS."""
    source = css, read_from, is_default_rules, tie_breaker, scope
    if source not in sheet._parse_cache:
        key = source, frozenset(sheet._variables.items())
        if key not in _parsed:
            _parsed[key] = _parse_rules(sheet, *source)
        sheet._parse_cache[source] = _parsed[key]
    return sheet._parse_cache[source]


class ComponentStyles(dict):
    """The styles of a widget's parts. Textual works out all of them, and few are ever drawn."""

    def __init__(self, sheet, node):
        self.sheet, self.node = sheet, node

    def __contains__(self, name):
        return name in self.node._get_component_classes()

    def __missing__(self, name):
        part = DOMNode(classes=name)
        part._attach(self.node)
        self.sheet.apply(part)
        self[name] = part.styles
        return part.styles


def style_components_on_demand(sheet, node):
    old, node._component_styles = node._component_styles, ComponentStyles(sheet, node)
    if any(node._component_styles[name] != styles for name, styles in old.items()):
        node.refresh()


async def wait_for_idle(min_sleep=0, max_sleep=1):
    """Wait until no message, layout or thread is under way. Textual's own sleeps 40 ms a key."""
    loop, deadline = asyncio.get_running_loop(), time.monotonic() + max_sleep
    while time.monotonic() < deadline:
        await asyncio.sleep(0)
        if loop._ready or _lay_out_now():
            continue
        before = time.process_time()
        await asyncio.sleep(0.003)
        if time.process_time() - before < 0.001 and not loop._ready and not _lay_out_now():
            return


def _lay_out_now():
    """Do what the screen has put off until its next frame. Returns whether there was anything."""
    with suppress(LookupError, ScreenStackError):
        screen = active_app.get().screen
        if screen.is_running and screen._update_timer._active.is_set():
            with screen._context():
                screen._on_timer_update()
            return True
    return False
