"""A real https proxy on loopback: Debian's nginx, with the configuration that the manual shows.

with behind_nginx(tmp_path) as proxy:
    async with program("host", "virus", "--headless", "--web", *proxy.flags) as host:
        await Window.open(browser, host.link, **BROWSER_OPTIONS)
        Terminal("join", host.link, env=proxy.variables)
"""

import re
import shutil
import socket
import subprocess
import tempfile
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

import pytest

from tests.match.children import until

NGINX = shutil.which("nginx") or shutil.which("nginx", path="/usr/sbin")
BROWSER_OPTIONS = {"ignore_https_errors": True}
_MANUAL = Path(__file__).parents[1] / "docs" / "friends.md"
_SCRATCH = "client_body", "proxy", "fastcgi", "uwsgi", "scgi"


class Proxy(NamedTuple):
    origin: str
    url: str
    """The public URL, which has a path."""
    port: int
    """Where the proxy expects the server."""
    ca_file: Path

    @property
    def flags(self):
        """For `vwtui web` and `vwtui host`."""
        return "--port", self.port, "--public-url", self.url

    @property
    def variables(self):
        """With these, `vwtui join` trusts the proxy's certificate."""
        return {"SSL_CERT_FILE": str(self.ca_file)}


@contextmanager
def behind_nginx(folder, changes=None, path="/Play/vw"):
    """`changes` maps texts of the manual's configuration to what should stand in their place.

    In those, `7457` is the server's port and `/games` is `path`.
    """
    if not (NGINX and shutil.which("openssl")):
        pytest.skip("no proxy: install Debian's packages nginx and openssl")
    folder = Path(tempfile.mkdtemp(prefix="nginx", dir=folder))
    certificate, key = _make_certificate(folder)
    with _held_port() as outer, _held_port() as inner:
        site = re.search(r"```nginx\n(.*?)```", _MANUAL.read_text("utf-8"), re.DOTALL)[1]
        ours = {
            "7457": str(inner),
            "listen 443": f"listen 127.0.0.1:{outer}",
            "/games": path,
            "/etc/ssl/example.org/fullchain.pem": str(certificate),
            "/etc/ssl/example.org/privkey.pem": str(key),
        }
        for old, new in [*(changes or {}).items(), *ours.items()]:
            assert old in site, old
            site = site.replace(old, new)
        scratch = "".join(f"{kind}_temp_path {kind};" for kind in _SCRATCH)
        (folder / "nginx.conf").write_text(
            "daemon off; master_process off; pid nginx.pid; events {}\n"
            f"http {{ access_log off; {scratch}\n{site}}}"
        )
        command = [NGINX, "-p", folder, "-c", "nginx.conf", "-e", "error.log"]
        with subprocess.Popen(command) as nginx:
            try:
                until(lambda: (folder / "nginx.pid").exists() or nginx.poll() is not None)
                assert nginx.poll() is None, (folder / "error.log").read_text()
                origin = f"https://127.0.0.1:{outer}"
                yield Proxy(origin, origin + path, inner, certificate)
            finally:
                nginx.kill()


@contextmanager
def _held_port():
    """The system gives it to no other program, but a server that names it may listen on it."""
    with socket.socket() as holder:
        holder.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
        holder.bind(("127.0.0.1", 0))
        yield holder.getsockname()[1]


def _make_certificate(folder):
    """It is its own authority."""
    certificate, key = folder / "certificate.pem", folder / "key.pem"
    command = "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=test"
    uses = " -addext subjectAltName=IP:127.0.0.1 -addext keyUsage=digitalSignature,keyCertSign"
    files = "-out", certificate, "-keyout", key
    subprocess.run([*(command + uses).split(), *files], check=True, capture_output=True)
    return certificate, key
