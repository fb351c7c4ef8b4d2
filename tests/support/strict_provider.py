"""A second real OpenID Connect provider on loopback: the npm package oidc-provider, which enforces PKCE."""

import contextlib
import fcntl
import json
import shutil
import subprocess
from pathlib import Path

import requests

from tests.support import unavailable

CALLBACK = "http://localhost/oidc/callback"
SECRET = "a secret+with/all%20of:these&signs="
_SCRIPTS = Path(__file__).parents[2] / "scripts"


class StrictProvider:
    def __init__(self, url):
        self.url = url
        self.reset()

    def reset(self):
        self._arranged = {}
        self.arrange(secret=SECRET)

    def arrange(self, **changes):
        """`id_token` and `userinfo` are the claims that everybody has there, and `metadata` overrides its own."""
        self._arranged.update(changes)
        requests.put(f"{self.url}/arrange", json=self._arranged, timeout=60).raise_for_status()

    def reply(self, path, status, body):
        """Makes an endpoint answer with this instead."""
        self.arrange(replies={path: [status, body if isinstance(body, str) else json.dumps(body)]})

    def replace_key(self, key_id):
        """From now on it signs with a new key of this name, and publishes no other."""
        requests.put(f"{self.url}/key", json={"kid": key_id}, timeout=60).raise_for_status()

    def register(self, method="client_secret_basic", callback=CALLBACK):
        """The settings for a new client, which has to authenticate in this way."""
        wanted = {"redirect_uris": [callback], "token_endpoint_auth_method": method}
        client = requests.post(f"{self.url}/reg", json=wanted, timeout=60).json()
        return {"oidc_issuer": self.url, "oidc_client_id": client["client_id"], "oidc_client_secret": SECRET}

    def answer(self, address, **form):
        """Signs in at that address as `sub`, or refuses with an `error`, and gives the callback's address."""
        assert address.startswith(self.url)
        with requests.Session() as browser:
            while address.startswith(self.url):
                method, data = ("POST", form) if "/interaction/" in address else ("GET", None)
                reply = browser.request(method, address, data=data, allow_redirects=False, timeout=60)
                assert reply.is_redirect, reply.text
                address = reply.next.url
        return address


@contextlib.contextmanager
def running():
    if not (shutil.which("node") and shutil.which("npm")):
        unavailable("Node and npm are not installed")
    with (_SCRIPTS / "oidc-provider/package.json").open() as lock:  # several test files may start at once
        fcntl.flock(lock, fcntl.LOCK_EX)
        subprocess.run([_SCRIPTS / "install-npm", _SCRIPTS / "oidc-provider"], check=True)
    command = ["node", Path(__file__).with_suffix(".mjs")]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as process:
        url = next((line.split()[1] for line in process.stdout if line.startswith("issuer ")), None)
        assert url, "oidc-provider did not start"
        try:
            yield StrictProvider(url)
        finally:
            process.stdin.close()
            process.stdout.read()  # a notice that it has yet to print must not meet a closed pipe
