"""`--public-url`, through a real nginx with https."""

import asyncio
import json
import os
import ssl
from asyncio.subprocess import PIPE
from dataclasses import replace

import aiohttp
import pytest

from tests.net.friends.table import Table, hosted, plan_for
from tests.net.web.visiting import Window, program, until
from tests.program import VWTUI, call_json
from tests.proxy import BROWSER_OPTIONS, behind_nginx
from vwtui.errors import UserError
from vwtui.net import listening
from vwtui.net.friends.messages import Goodbye
from vwtui.net.invitation import Invitation
from vwtui.net.listening import listen
from vwtui.net.web.extra import application_with_pages

KEEPS_HOST = {"access_log off;": "proxy_set_header Host $host;"}
STRIPS_PATH = {"7457;": "7457/;"}
NO_UPGRADE = {"proxy_set_header Upgrade $http_upgrade;": ""}
SHARES_CONNECTIONS = {
    "http://127.0.0.1:7457": "http://game",
    "server {": "upstream game { server 127.0.0.1:7457; keepalive 4; } server {",
}


@pytest.fixture
def trust(monkeypatch):
    """What SSL_CERT_FILE does for a new process, this does for the tests' own."""

    def trust(proxy):
        context = ssl.create_default_context(cafile=proxy.ca_file)
        monkeypatch.setattr(aiohttp.connector, "_SSL_CONTEXT_VERIFIED", context)

    return trust


def plan_behind(proxy):
    plan = plan_for()
    return replace(plan, hosting=replace(plan.hosting, port=proxy.port, public_url=proxy.url))


async def ask(url, **headers):
    async with aiohttp.ClientSession() as session, session.get(url, headers=headers) as reply:
        return reply.status, await reply.text()


@pytest.mark.parametrize(
    ("changes", "path"),
    [
        (KEEPS_HOST, "/Play/vw"),
        (KEEPS_HOST, ""),
        (STRIPS_PATH, "/Play/vw"),
        (STRIPS_PATH | {"/games/ {": "/games {"}, "/~ann"),
        (SHARES_CONNECTIONS | {"$http_connection": "upgrade"}, "/Play/vw"),
    ],
    ids=["own host", "no path", "stripped", "stripped to two slashes", "kept alive"],
)
async def test_a_guest_gets_through_and_no_stranger_does(tmp_path, trust, changes, path):
    with behind_nginx(tmp_path, changes, path) as proxy:
        trust(proxy)
        async with hosted(tmp_path, plan_behind(proxy)) as table:
            link = f"{proxy.url}/{table.invitation.secret}"
            assert str(table.invitation) == link
            await table.join("Ann", through=Invitation.parse(f"Bob: vwtui join {link}."))
            assert (await table.join("Eye", watch=True)).seat is None
            assert "ask the host to add --web" in (await ask(link, Origin=proxy.origin))[1]
            with pytest.raises(UserError, match="secret in this invitation is wrong"):
                await table.join("Eve", through=replace(table.invitation, secret="a" * 26))
            direct = f"http://127.0.0.1:{proxy.port}"
            for origin in direct, proxy.origin.replace("https", "http"), "https://127.0.0.1":
                scheme, _, host = origin.partition("://")
                claims = {"Host": host, "X-Forwarded-Host": host, "X-Forwarded-Proto": scheme}
                status, text = await ask(link, Origin=origin, **claims)
                assert status == 403 and "another site" in text


async def test_a_connection_that_the_proxy_shares_lets_in_no_more_and_no_fewer(
    tmp_path, trust, monkeypatch
):
    monkeypatch.setattr(listening, "MOST_CONNECTIONS", 1)
    monkeypatch.setattr(listening, "MOST_STRANGERS", 8)
    with behind_nginx(tmp_path, SHARES_CONNECTIONS) as proxy:
        trust(proxy)
        async with hosted(tmp_path, plan_behind(proxy)) as table:
            link = table.invitation.url
            statuses = [(await ask(url))[0] for url in (link, link, link[:-1], link[:-1], link)]
            assert statuses == [200, 200, 403, 403, 200]
            ann = await table.join("Ann")
            await asyncio.gather(*(ask(link[:-1]) for _ in range(20)))
            with pytest.raises(UserError, match="limit of 1 connections"):
                await table.join("Bob")
            assert ann.is_connected


async def test_a_guest_is_told_what_is_wrong_with_the_proxy(tmp_path, trust):
    with behind_nginx(tmp_path, NO_UPGRADE) as proxy:
        invitation = Invitation.at(proxy.url, "a" * 26)
        with pytest.raises(UserError, match=r"certificate of 127.0.0.1 cannot be trusted: self"):
            await Table(None, invitation, tmp_path).join("Ann")
        trust(proxy)
        with pytest.raises(UserError, match="its proxy answers 502"):
            await Table(None, invitation, tmp_path).join("Ann")
        async with hosted(tmp_path, plan_behind(proxy)) as table:
            for change, words in [
                ({}, "must pass on the headers Upgrade"),
                ({"path": "/play/vw"}, "no game is hosted at this invitation: the answer is 404"),
                ({"port": proxy.port}, "does not speak https"),
            ]:
                with pytest.raises(UserError, match=words):
                    await table.join("Ann", through=replace(table.invitation, **change))


async def test_a_guest_stops_coming_back_when_the_certificate_turns_bad(tmp_path, trust):
    with behind_nginx(tmp_path) as proxy:
        trust(proxy)
        async with hosted(tmp_path, plan_behind(proxy)) as table:
            ann = await table.join("Ann")
            # With no list of revocations to check it against, it now fails.
            aiohttp.connector._SSL_CONTEXT_VERIFIED.verify_flags |= ssl.VERIFY_CRL_CHECK_LEAF
            table.host.visitors[0].dismiss(Goodbye(why="back soon", cause="interrupted"))
            await until(lambda: ann.is_dismissed)
            assert "cannot be trusted" in ann.goodbye.why


@pytest.mark.slow
async def test_a_browser_and_a_terminal_play_on_after_the_host_is_killed(browser, tmp_path):
    with behind_nginx(tmp_path) as proxy:
        hosting = "host", "virus", "--headless", "--json", "--speed", 64
        game = "--web", "--name", "cup", "--ticks", 5, "--paused", *proxy.flags
        async with program(*hosting, *game) as host:
            assert host.link.rpartition("/")[0] == proxy.url
            joining = "--db", tmp_path / "bot.db", "join", host.link, "--bot", "idle", "--json"
            bot = await asyncio.create_subprocess_exec(
                *VWTUI, *joining, stdout=PIPE, env=os.environ | proxy.variables
            )
            try:
                allowed = {"permissions": ["clipboard-read", "clipboard-write"]}
                window = await Window.open(browser, host.link, **BROWSER_OPTIONS, **allowed)
                tab = window.tab
                await window.until("The others see")
                await tab.keyboard.type("Zoë\n")
                await window.until("Zoë (you)")
                assert f"open the link in a browser, or type: vwtui join {host.link}" in " ".join(
                    window.text.split()
                )
                await window.press("i")
                await tab.get_by_text("Copied.").wait_for()
                assert await tab.evaluate("navigator.clipboard.readText()") == host.link
                [cookie] = await tab.context.cookies()
                assert cookie["secure"] and cookie["httpOnly"] and cookie["path"] == "/Play/vw/"
                await window.press("Space")
                await until(lambda: call_json("saves", "list"))
                host.kill()
                await tab.get_by_text("proxy cannot reach it (502). Trying again").wait_for()
                window.reset(80, 24)
                async with program(*hosting, "--resume", "cup") as again:
                    assert again.link == host.link
                    result = json.loads(await asyncio.wait_for(bot.stdout.read(), 60))
            finally:
                if bot.returncode is None:
                    bot.kill()
                await bot.wait()
    assert set(result["scores"]) == {"Zoë", "idle"} and result["ticks"] == 5


@pytest.mark.slow
async def test_a_page_and_its_server_both_name_a_refusal(browser, tmp_path):
    tiny = {"client_max_body_size 8m": "client_max_body_size 1k"}
    (file := tmp_path / "large.json").write_bytes(b" " * 2_000)
    window = None
    for changes, is_told_its_url, on_page, at_server in [
        (KEEPS_HOST | STRIPS_PATH, False, "the server needs --public-url", "needs --public-url"),
        (NO_UPGRADE | tiny, True, "no WebSocket gets through", "pass on the headers Upgrade"),
    ]:
        with behind_nginx(tmp_path, changes) as proxy:
            pages, warnings = application_with_pages(tmp_path / "saves.db"), []
            options = {"public_url": proxy.url * is_told_its_url, "warn": warnings.append}
            async with listen(pages, port=proxy.port, **options) as direct:
                link = f"{proxy.url}/{direct.secret}/"
                window = await Window.open(browser, link, beside=window, **BROWSER_OPTIONS)
                tab = window.tab
                await tab.get_by_text(on_page).wait_for()
                [warning] = warnings
                assert at_server in warning and direct.secret not in warning
                if is_told_its_url:
                    await tab.locator("#upload input").set_input_files(file)
                    await tab.get_by_text("proxy takes no file this large (413)").wait_for()
