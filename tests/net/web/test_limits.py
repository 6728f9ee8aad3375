"""The door and the limits, tried through bare sockets against real visitors' processes."""

import asyncio
import json
import os
import random
from functools import partial
from pathlib import Path

import aiohttp
import psutil
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.junk import mostly, spoilt
from tests.net.web.visiting import calling, serving, until
from tests.reach import must_reach, reached
from vwtui.errors import UserError
from vwtui.net.web import Limits
from vwtui.net.web.tab import Size, read_message

MENU = "Saved games"


@pytest.fixture
def folder(tmp_path):
    return tmp_path / "visitors"


def apps():
    ours = (p for p in psutil.process_iter(["ppid", "cmdline"]) if p.info["ppid"] == os.getpid())
    return [child for child in ours if "vwtui.cli.visitor" in (child.info["cmdline"] or ())]


async def test_nothing_is_served_or_started_without_the_secret_or_for_another_origin(folder):
    async with serving(folder) as link, aiohttp.ClientSession() as session:
        root = link.rpartition("/")[0]
        for path in "", "/", "/ws", "/static/js/textual.js", "/page/page.js", "/upload":
            for start in root, f"{root}/{'a' * 26}":
                async with session.get(start + path) as answer:
                    assert answer.status == 403
        for origin in "http://127.0.0.1:1", "null":
            with pytest.raises(aiohttp.WSServerHandshakeError, match="403"):
                await session.ws_connect(f"{link}/ws", origin=origin)
        async with session.get(f"{link}/page/..%2Fpages.py") as answer:
            assert answer.status in (403, 404)
        async with session.post(f"{link}/upload", data=b"{}") as answer:
            assert answer.status == 409
        async with session.get(link) as answer:
            assert answer.status == 200
    assert not folder.exists()


async def test_a_visitor_uploads_one_file_at_a_time_and_may_give_one_up(folder, caplog):
    async def never_ending():
        yield b"x"
        await asyncio.Future()

    async with serving(folder) as link, calling(link) as caller:
        await caller.until(MENU)
        upload = partial(caller.session.post, f"{link}/upload")
        both = [asyncio.ensure_future(upload(data=never_ending())) for _ in range(2)]
        [refused], [slow] = await asyncio.wait(both, timeout=10, return_when="FIRST_COMPLETED")
        assert refused.result().status == 429
        refused.result().close()
        slow.cancel()
        async with asyncio.timeout(10):
            while not (await upload(data=b"{}")).ok:
                await asyncio.sleep(0.02)
    assert "Traceback" not in caplog.text


async def test_a_tab_that_breaks_a_limit_is_told_so_and_its_game_goes_on(folder, monkeypatch):
    monkeypatch.setenv("OWNERS_TOKEN", "private")
    async with serving(folder, at_once=1, messages_a_second=50, upload_bytes=1_000) as link:
        async with calling(link) as first:
            await first.click("More")
            await first.until("Arena")
            [app] = apps()
            assert "OWNERS_TOKEN" not in app.environ()
            for size, status in (1_000, 200), (1_001, 413):
                async with first.session.post(f"{link}/upload", data=b"x" * size) as answer:
                    assert answer.status == status
            async with calling(link, "b") as one_more:
                assert await one_more.dismissal() == "the server has its limit of 1 visitors"
            async with calling(link, query="width=99999&height=x") as second:
                assert await first.dismissal() == "the game is now open in another tab"
                await second.send("resize", {"width": 10**6, "height": 30})
                second.reset(Limits.columns, 30)
                await second.until(
                    lambda: "Back" in second.last_line and " " * 150 + "Arena" in second.text
                )
        for frames, why in [
            ([json.dumps(["stdin", "x" * 16_000])], "may have 16,000 bytes"),
            (['["focus"]'] * 2_000, "may send 50 messages a second"),
            (['["deliver_chunk_request"]'], "no known kind"),
            (["[" * 5_000], "nested"),
            ([b"\xff"], "not text"),
        ]:
            async with calling(link) as caller:
                await caller.until("Arena")
                await caller.send_until_closed(frames)
                assert why in await caller.dismissal()
        async with calling(link) as caller:
            await caller.send_until_closed(["x" * 300_000])
            assert await caller.dismissal() is None
        async with calling(link) as caller:
            await caller.until("Arena")
            assert apps() == [app]
    assert not apps()


@pytest.mark.slow
@pytest.mark.parametrize(
    ("limit", "why"),
    [
        ({"idle_seconds": 0.6}, "nothing was typed or clicked for 0.01 minutes"),
        ({"memory_bytes": 2_000_000}, "the app needed more than its 2 MB of memory"),
        ({"remembered": 0}, "the server keeps the saves of 0 visitors, and no more"),
    ],
)
async def test_a_visit_that_takes_too_much_is_ended(folder, limit, why):
    async with serving(folder, **limit) as link, calling(link) as caller:
        assert await caller.dismissal() == why
        assert not apps()
    assert not list(folder.iterdir())


@pytest.mark.slow
async def test_an_app_whose_tab_has_gone_makes_room_and_in_time_ends(folder):
    async with serving(folder, at_once=1, absent_seconds=1) as link:
        async with calling(link, "../") as first:  # and a cookie spells no path
            await first.until(MENU)
            [earlier] = apps()
            assert Path(earlier.cwd()).parent == folder
        async with calling(link, "b") as second:
            await second.until(MENU)
            assert not earlier.is_running()
        await until(lambda: not apps())


_VALUES = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(st.characters()),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text(max_size=3), inner),
    max_leaves=4,
)
_SIZES = st.fixed_dictionaries({"width": _VALUES, "height": st.integers() | _VALUES})
_KINDS = st.sampled_from(["stdin", "resize", "ping", "focus"])


_NONSENSE = st.text() | (_VALUES | st.tuples(_KINDS, _SIZES | _VALUES)).map(json.dumps)
_RESIZES = spoilt({"width": 80, "height": 24}).map(lambda size: ["resize", size])
_TYPING = st.text(st.characters()).map(lambda typed: ["stdin", typed])


@must_reach(resized=0.05, typed=0.05)
@given(mostly((_RESIZES | _TYPING).map(json.dumps), _NONSENSE))
def test_any_message_is_read_or_refused(text):
    try:
        message = read_message(text)
    except UserError:
        return
    reached("resized", isinstance(message, Size))
    reached("typed", isinstance(message, bytes))
    if isinstance(message, Size):
        size = message.within(Limits())
        assert size.columns in range(1, 401) and size.rows in range(1, 151)
    else:
        assert isinstance(message, bytes | None)


async def test_no_typing_or_resizing_ends_the_app_or_stops_its_input(folder):
    rng = random.Random(1)
    pieces = ["\x1b", "\x1b[", "\x1b[<", ";", "9999", "0", "-1", "M", "m", "\0", "\ud800", "é"]
    pieces += ["\x1b[200~", "\x1b]", "\x1b[48;9999;9999;0;0t", "\x1b[<35;9999;0M", "\x1b[O"]
    async with serving(folder) as link, calling(link) as caller:
        await caller.until(MENU)
        for _ in range(200):
            await caller.type("".join(rng.choices(pieces, k=6)))
        for width, height in (0, 0), (5, 3), (2, 10**9), (60, 20):
            await caller.send("resize", {"width": width, "height": height})
        await caller.until("too small")
        async with calling(link) as again:
            await again.until(MENU)
            await again.type("\x1b[F\r")
            assert await again.dismissal() == "you have quit"
