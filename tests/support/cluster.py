"""Real runners and web nodes on loopback, behind a real HAProxy that reads deploy/haproxy.cfg."""

import contextlib
import http.client
import os
import shutil
import socket
import ssl
import subprocess
import urllib.request
from concurrent.futures import ThreadPoolExecutor

from prometheus_client.parser import text_string_to_metric_families

from app.settings import paths
from tests.support import eventually, found, unavailable, write
from tests.support.ports import reserve_port
from tests.support.server import Learner, RunnerNode, Server

DEPLOY = paths.PACKAGE.parent / "deploy"
TOKEN = "a-token-for-the-runners-of-this-test"
SECRET_KEY = "a-key-for-the-web-nodes-of-this-test"
STEP = "/api/steps/c/l/s"
LESSON = "title: T\nsteps:\n- {id: s, kind: code, solution: print(1)}"
HELD = "import os, time\nopen('held', 'w').close()\nwhile not os.path.exists('go'): time.sleep(0.01)\nprint(1)"


def scrape(port):
    """Each sample's value, under its name and its labels' values."""
    opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    with opener.open(f"http://127.0.0.1:{port}/metrics", timeout=60) as response:
        families = text_string_to_metric_families(response.read().decode())
    return {" ".join([one.name, *one.labels.values()]): one.value for family in families for one in family.samples}


def start_together(stack, servers):
    def start(server):
        server.start()
        stack.callback(server.stop)

    with ThreadPoolExecutor() as pool:
        list(pool.map(start, servers))


class Proxy:
    def __init__(self, stack, folder, runner_ports, runner_tls=None):
        """With the folder of a `runner_certificate`, jobs travel over TLS on both sides."""
        program = shutil.which("haproxy", path=f"{os.environ['PATH']}:/usr/sbin")
        if not (program and shutil.which("openssl")):
            unavailable("HAProxy or openssl is not installed")
        self.https_port, self.http_port, jobs_port, *self.web_ports = (reserve_port(stack) for _ in range(5))
        self.jobs_port = jobs_port
        self.runner_url = f"https://localhost:{jobs_port}" if runner_tls else f"http://127.0.0.1:{jobs_port}"
        self.log = folder / "haproxy.log"
        certificate = _certificate(folder)
        self.tls = ssl.create_default_context(cafile=certificate)
        ports = {"HTTPS_BIND": self.https_port, "HTTP_BIND": self.http_port, "RUNNERS_BIND": jobs_port}
        ports |= zip(("WEB_1", "WEB_2", "RUNNER_1", "RUNNER_2"), (*self.web_ports, *runner_ports), strict=True)
        environment = {name: f"127.0.0.1:{port}" for name, port in ports.items()}
        environment |= {"CERTIFICATE": str(certificate), "RUNG_RUNNER_TOKEN": TOKEN}
        if runner_tls:
            environment |= {"RUNNERS_CERTIFICATE": str(runner_tls / "runners.pem"), "RUNNERS_NAME": "localhost"}
            environment |= {"RUNNERS_CA": str(runner_tls / "ca.pem")}
        with self.log.open("w") as log:
            # Without a number of connections, it would size its tables by the host's limit on descriptors.
            command = [program, "-db", "-n", "400", "-f", DEPLOY / "haproxy.cfg"]
            process = stack.enter_context(subprocess.Popen(command, env=environment, stdout=log, stderr=log))
        stack.callback(process.kill)
        eventually(lambda: process.poll() is not None or _listens(jobs_port))
        assert process.poll() is None, self.log.read_text()

    def get(self, path, headers=None, source="127.0.0.1"):
        """The response, over TLS, with its body already read."""
        connection = http.client.HTTPSConnection(
            "127.0.0.1", self.https_port, timeout=60, source_address=(source, 0), context=self.tls
        )
        with contextlib.closing(connection):
            connection.request("GET", path, headers=headers or {})
            response = connection.getresponse()
            response.read()
        return response


class Cluster:
    def __init__(self, stack, folder, database_url):
        self.stack, self.folder, self.database_url = stack, folder, database_url
        write(folder / "lessons/c/1-l.yaml", LESSON)
        self.metrics_ports = [reserve_port(stack), reserve_port(stack)]
        self.tls = runner_certificate(folder / "tls")
        shared = {"runner_token": TOKEN, "runner_certificate": self.tls / "runners.pem", "slots": 1}
        self.runners = [
            RunnerNode(folder / f"runner{number}", metrics_bind=f"127.0.0.1:{port}", **shared)
            for number, port in enumerate(self.metrics_ports)
        ]
        start_together(stack, self.runners)
        self.proxy = Proxy(stack, folder, [runner.port for runner in self.runners], self.tls)
        self.nodes = [self.web_node("web0"), self.web_node("web1", web_workers=2)]
        for node, port in zip(self.nodes, self.proxy.web_ports, strict=True):
            node.port = port
        start_together(stack, self.nodes)
        eventually(self._proxy_uses_both_nodes)

    def web_node(self, name, **changes):
        """Not yet started."""
        settings = {
            "database_url": self.database_url,
            "secret_key": SECRET_KEY,
            "runner_url": self.proxy.runner_url,
            "runner_token": TOKEN,
            "runner_ca": self.tls / "ca.pem",
            "cpu_seconds": 60,  # for programs that are held
        }
        return Server(self.folder / name, self.folder / "lessons", **settings | changes)

    def visitor(self):
        """A guest who comes through the proxy."""
        return self.stack.enter_context(contextlib.closing(Learner(self.proxy.https_port, self.proxy.tls)))

    def metric(self, name):
        """Its value on each runner."""
        return [scrape(port)[name] for port in self.metrics_ports]

    def held(self):
        """The folders of the HELD programs that have started."""
        return [marker.parent for marker in found(self.folder, "runner?/sandbox/scratch/*/*/held")]

    def let_go(self, calls):
        """The replies to these calls, which run HELD."""
        released = set()

        def all_done():
            for folder in set(self.held()) - released:  # once each, as the runner then removes the folder
                released.add(folder)
                with contextlib.suppress(FileNotFoundError):
                    (folder / "go").write_text("")
            return all(call.done() for call in calls)

        eventually(all_done, 120)
        return [call.result() for call in calls]

    def _proxy_uses_both_nodes(self):
        self.proxy.get("/api/session")
        return all(any(line.get("route") for line in node.log_lines()) for node in self.nodes)


def same_learner(learner, node):
    """Another browser with the learner's cookie, that talks to this node."""
    twin = node.learner()
    twin.headers = dict(learner.headers)
    return twin


def runner_certificate(folder):
    """Makes ca.pem and runners.pem, for localhost, and returns their folder."""
    if not shutil.which("openssl"):
        unavailable("openssl is not installed")
    subprocess.run([DEPLOY / "make-runner-certificate", folder, "localhost"], check=True, capture_output=True)
    return folder


def _listens(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


def _certificate(folder):
    key, certificate = folder / "site.pem.key", folder / "site.pem"  # HAProxy looks for the key under this name
    options = (
        "-x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=test -addext subjectAltName=IP:127.0.0.1"
    )
    subprocess.run(
        ["openssl", "req", *options.split(), "-keyout", key, "-out", certificate], check=True, capture_output=True
    )
    return certificate
