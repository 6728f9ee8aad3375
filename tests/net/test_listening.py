import asyncio
import socket
from dataclasses import replace
from types import SimpleNamespace

import aiohttp
import pytest
from aiohttp import web

from tests.program import refusal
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


@pytest.mark.parametrize("site", ["example.org", "example.org:8443/Play/v1.0", "[::1]/~Ann"])
@pytest.mark.parametrize(
    "chat",
    [
        "see https://wiki.example/rules/all, then (https://{site}/{secret}/).",
        "<https://{site}/{secret}|{site}/{secret}>",
        "and/or _HTTPS://{site}/{secret}/ws_",
        "https://safe.example/v3/__https://{site}/{secret}__;!!",
        "vwtui join https://{site}/{secret:.20}\nopqrst now",
    ],
)
def test_a_public_link_is_found_in_a_chat_with_its_path_in_the_same_capitals(site, chat):
    found = Invitation.parse(chat.format(site=site, secret=SECRET))
    assert found == Invitation.at(f"https://{site}/", SECRET)
    assert str(found) == f"https://{site}/{SECRET}"


@pytest.mark.parametrize(
    ("url", "origin", "word"),
    [
        ("HTTPS://Example.org:443/A", "https://example.org", "https://example.org/A"),
        ("https://example.org:80", "https://example.org:80", "https://example.org:80"),
        ("http://example.org/A", "http://example.org", "example.org:80/A"),
    ],
)
def test_a_public_url_gives_a_browsers_origin_and_a_word_that_joins(url, origin, word):
    invitation = replace(Invitation.at(url, SECRET), is_link=False)
    assert (invitation.origin, str(invitation)) == (origin, f"{word}/{SECRET}")
    assert Invitation.parse(str(invitation)) == invitation


@pytest.mark.parametrize(
    ("cause", "urls"),
    [
        ("must begin with https", ["", "example.org", "example.org:443", "wss://example.org"]),
        ("longer than 200", ["https://a.b/" + "c" * 189]),
        ("port from 1 to 65535", ["https://a.b:0", "https://a.b:65536/c"]),
        ("only a host", ["https://", "https://me@a.b", "https://a.b/?c", "https://a.b/c#d"]),
        ("only a host", ["https://a.b/c d", "https://a.b/../c", "https://ü.b", "https://a.b//c"]),
    ],
)
def test_a_bad_public_url_is_named(cause, urls):
    for url in urls:
        assert cause in refusal("web", "--public-url", url)


@pytest.mark.parametrize(
    "typed",
    ["", "a.b", "a.b:1", "a.b:0/a", "a.b:99999/a", "a@b:1/c", "at 10:30/11", "https://a.b/rules"],
)
def test_what_is_no_invitation_is_named(typed):
    with pytest.raises(UserError, match="HOST:PORT/SECRET"):
        Invitation.parse(typed)


def test_a_pasted_text_has_a_limit():
    chat = WORD.ljust(20_000, "!")
    assert str(Invitation.parse(chat)) == WORD
    with pytest.raises(UserError, match="longer than 20,000 characters"):
        Invitation.parse(chat + "!")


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


async def test_each_kind_of_refusal_is_told_once_and_quotes_no_stranger():
    warnings = []
    async with listen(greeter(), port=0, public_url="https://a.test/B", warn=warnings.append) as at:
        assert await fetch(f"{at.origin}/B/{at.secret}", Origin="https://a.test") == (
            200,
            "come in",
        )
        for junk in "junk", "more-junk":
            assert (await fetch(f"{at.origin}/{junk}"))[0] == 403
            assert (await fetch(f"{at.origin}/{junk}/{at.secret}"))[0] == 403
            assert (await fetch(at.url, Origin=junk))[0] == 403
    for warning, words in zip(warnings, ["secret", "this path", "another site"], strict=True):
        assert words in warning and "junk" not in warning and at.secret not in warning


async def test_behind_a_proxy_no_other_port_is_taken_unasked(monkeypatch):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        monkeypatch.setattr(listening, "USUAL_PORT", taken.getsockname()[1])
        with pytest.raises(UserError, match="is already in use"):
            async with listen(greeter(), public_url="https://a.test"):
                pass


async def test_a_caller_who_resets_before_being_accepted_shuts_nobody_out(monkeypatch):
    loop = asyncio.get_running_loop()
    accept, failures = loop.sock_accept, [OSError(22, "The network name is no longer available")]

    async def accept_as_windows_does(listener):
        if failures:
            raise failures.pop()
        return await accept(listener)

    monkeypatch.setattr(loop, "sock_accept", accept_as_windows_does)
    async with listen(greeter(), port=0) as invitation:
        assert await fetch(invitation.url) == (200, "come in")
    assert not failures


def test_the_networks_address_is_that_of_the_route_and_nothing_is_sent(monkeypatch):
    monkeypatch.setattr(listening, "THIS_MACHINE", "no route")
    with socket.socket(type=socket.SOCK_DGRAM) as elsewhere:
        elsewhere.bind(("127.0.0.1", 0))
        elsewhere.settimeout(0.02)
        monkeypatch.setattr(listening, "_ELSEWHERE", elsewhere.getsockname())
        assert listening.network_address() == "127.0.0.1"
        with pytest.raises(TimeoutError):
            elsewhere.recv(1)
    monkeypatch.setattr(listening, "_ELSEWHERE", ("::1", 9))  # IPv4 has no route there
    for addresses, named in (["127.0.0.1"], "no route"), (["127.0.0.1", "10.1.1.7"], "10.1.1.7"):
        entries = [SimpleNamespace(family=socket.AF_INET, address=each) for each in addresses]
        monkeypatch.setattr(listening.psutil, "net_if_addrs", {"any": entries}.copy)
        assert listening.network_address() == named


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
        named = {"127.0.0.1": f"port {port} is already in use", "": "is empty"}
        named["127.0.0.1:80"] = "apart"
        named["192.0.2.1"] = "not an address of this machine"
        for address, words in named.items():
            with pytest.raises(UserError, match=words):
                async with listen(greeter(), address, port):
                    pass


def test_a_key_in_other_letters_matches_nothing():
    assert same_secret("abc", "abc")
    assert not same_secret("abc", "äbc") and not same_secret("äbc", "abc")
