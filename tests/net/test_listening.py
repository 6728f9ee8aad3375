import asyncio
import socket

import aiohttp
import pytest
from aiohttp import web

from vwtui.errors import UserError
from vwtui.net import listening
from vwtui.net.invitation import Invitation, fresh_secret, same_secret
from vwtui.net.listening import listen


def greeter():
    async def greet(_):
        return web.Response(text="come in")

    application = web.Application()
    application.router.add_get("", greet)
    return application


async def fetch(url, **headers):
    async with aiohttp.ClientSession() as session, session.get(url, headers=headers) as reply:
        return reply.status, await reply.text()


SECRET = "abcdefghijklm234567nopqrst"
WORD = f"10.0.0.2:7457/{SECRET}"


@pytest.mark.parametrize(
    "typed",
    [
        WORD,
        f"\n\n vwtui join {WORD}\r\n\r\nsee you there",
        f"\u201cvwtui join {WORD}\u201d,",
        f"<http://{WORD}/>",
        f"`vwtui join HTTP://{WORD.upper()}`.",
        f"> [10:30/11] Ann: join me @{WORD}?! Rules at http://wiki.example:8080/rules",
        f"<http://{WORD}|{WORD}> or [this](http://{WORD}?from=chat);",
        f"**_{WORD}_**",
        f"here...it.is-{WORD}\u2026",
        f"\u300c\u6765{WORD}\u5427\u300d\u3002",
        f"{WORD[:9]}\u200b{WORD[9:]}",
        f"{WORD[:30]}\n{WORD[30:]} thanks",
        f"https://safe.example/?url=http%3A%2F%2F10.0.0.2%3A7457%2F{SECRET}&data=1",
    ],
)
def test_an_invitation_is_found_in_whatever_it_was_pasted_with(typed):
    assert Invitation.parse(typed).url == f"http://{WORD}"


@pytest.mark.parametrize(
    "typed", ["", "a.b", "a.b:1", "a.b:0/a", "a.b:99999/a", "a@b:1/c", "at 10:30/11"]
)
def test_what_is_no_invitation_is_named(typed):
    with pytest.raises(UserError, match="HOST:PORT/SECRET"):
        Invitation.parse(typed)


def test_of_two_invitations_neither_is_guessed():
    with pytest.raises(UserError, match="2 invitations"):
        Invitation.parse(f"{WORD} no, wait: 10.0.0.2:7457/{SECRET[::-1]}")


@pytest.mark.parametrize("host", ["::1", "my-laptop.local"])
def test_an_invitation_is_one_word_that_ends_in_the_secret(host):
    invitation = Invitation(host, 80, fresh_secret())
    assert str(invitation).endswith(invitation.secret) and len(invitation.secret) == 26
    assert Invitation.parse(str(invitation)) == invitation


async def test_only_the_secret_and_our_own_origin_get_in():
    async with listen(greeter(), port=0) as invitation:
        own = f"http://{invitation.address}"
        assert invitation.host == "127.0.0.1"
        assert await fetch(invitation.url) == (200, "come in")
        assert await fetch(invitation.url, Origin=own) == (200, "come in")
        for url in (own, f"{own}/é", invitation.url[:-1], invitation.url + "a"):
            status, text = await fetch(url)
            assert status == 403 and "secret" in text
        for origin in ("http://example.invalid", "null", "http://127.0.0.1:1", ""):
            status, text = await fetch(invitation.url, Origin=origin)
            assert status == 403 and "another site" in text


async def test_silent_strangers_and_garbage_keep_nobody_out(monkeypatch, caplog):
    monkeypatch.setattr(listening, "MOST_STRANGERS", 3)
    async with listen(greeter(), port=0) as invitation:
        place = invitation.host, invitation.port
        silent = [await asyncio.open_connection(*place) for _ in range(5)]
        assert await asyncio.wait_for(silent[0][0].read(), 5) == b""
        silent[-1][1].write(b"\xff\x00 garbage\r\n\r\n")
        assert b" 400 " in await silent[-1][0].read()
        assert await fetch(invitation.url) == (200, "come in")
        for _, writer in silent:
            writer.close()
    assert not caplog.records


async def test_past_the_limit_of_connections_one_is_told_so(monkeypatch):
    monkeypatch.setattr(listening, "MOST_CONNECTIONS", 1)
    async with listen(greeter(), port=0) as invitation, aiohttp.ClientSession() as staying:
        assert await (await staying.get(invitation.url)).text() == "come in"
        assert await fetch(invitation.url) == (503, "The server has its limit of 1 connections.")


async def test_a_port_in_use_and_a_bad_address_are_named():
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        named = {"127.0.0.1": f"port {port} is in use", "": "is empty", "127.0.0.1:80": "apart"}
        for address, words in named.items():
            with pytest.raises(UserError, match=words):
                async with listen(greeter(), address, port):
                    pass


def test_a_key_in_other_letters_matches_nothing():
    assert same_secret("abc", "abc")
    assert not same_secret("abc", "äbc") and not same_secret("äbc", "abc")
