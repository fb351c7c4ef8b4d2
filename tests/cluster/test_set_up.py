"""Set-ups that would go wrong later are refused at once, and the compose file makes none of these mistakes."""

import os
import re
import subprocess

import pytest
import yaml

from app.settings import Settings
from tests.support.cluster import DEPLOY, SECRET_KEY, TOKEN
from tests.support.server import RUNG

NODE = {
    "RUNNER_URL": "http://127.0.0.1:0",
    "RUNNER_TOKEN": TOKEN,
    "DATABASE_URL": "postgresql://rung:hush@/rung?host=/nonexistent",
    "SECRET_KEY": SECRET_KEY,
}


@pytest.mark.parametrize(
    ("command", "settings", "message"),
    [
        ("runner", {}, "Set RUNG_RUNNER_TOKEN"),
        ("runner", {"RUNNER_TOKEN": "hush"}, "RUNG_RUNNER_TOKEN: it needs 32 or more"),
        ("runner", NODE, "Unset RUNG_DATABASE_URL"),
        ("serve", NODE | {"RUNNER_TOKEN": ""}, "RUNG_RUNNER_URL needs RUNG_RUNNER_TOKEN"),
        ("serve", NODE | {"RUNNER_URL": "runners:8100"}, "RUNG_RUNNER_URL: write it as https://HOST:PORT"),
        ("serve", NODE | {"RUNNER_CA": __file__}, "until RUNG_RUNNER_URL starts with https"),
        ("runner", {"RUNNER_TOKEN": TOKEN, "RUNNER_KEY": __file__}, "RUNG_RUNNER_KEY needs RUNG_RUNNER_CERTIFICATE"),
        ("runner", {"RUNNER_TOKEN": TOKEN, "RUNNER_CERTIFICATE": __file__}, "Cannot serve TLS with the certificate in"),
        ("serve", NODE | {"DATABASE_URL": ""}, "Set RUNG_DATABASE_URL"),
        ("serve", {"DATABASE_URL": "postgresql://u:p@h:x/db"}, "RUNG_DATABASE_URL: write it as postgresql://"),
        ("serve", {"DATABASE_URL": "mysql://h/db"}, "RUNG_DATABASE_URL: write it as postgresql://"),
        ("serve", NODE | {"SECRET_KEY": ""}, "Set RUNG_SECRET_KEY"),
        ("serve", NODE | {"METRICS_BIND": "127.0.0.1:0"}, "Metrics come from the runners"),
    ],
)
def test_a_mistake_is_named_and_no_secret_is_shown(tmp_path, command, settings, message):
    environment = os.environ | {f"RUNG_{name}": value for name, value in settings.items()}
    arguments = [RUNG, command, "--data", tmp_path, "--bind", "127.0.0.1:0"]
    result = subprocess.run(arguments, env=environment, capture_output=True, text=True, timeout=120)
    assert result.returncode != 0
    assert message in result.stderr
    assert [secret for secret in ("hush", TOKEN, SECRET_KEY) if secret in result.stderr] == []


@pytest.fixture
def services():
    return yaml.safe_load((DEPLOY / "compose.yaml").read_text())["services"]


def test_compose_gives_haproxy_what_its_file_asks_for(services):
    assert set(re.findall(r"\$(\w+)", (DEPLOY / "haproxy.cfg").read_text())) == set(services["proxy"]["environment"])


def test_compose_uses_real_settings_and_keeps_runners_from_the_database(services):
    nodes = [service for service in services.values() if "build" in service and "environment" in service]
    assert {name.removeprefix("RUNG_").lower() for node in nodes for name in node["environment"]} <= set(
        Settings.model_fields
    )
    runners = [node for node in nodes if node.get("command") == ["runner"]]
    assert len(runners) == 2
    for runner in runners:
        assert set(runner["networks"]).isdisjoint(services["database"]["networks"])
        assert "RUNG_DATABASE_URL" not in runner["environment"]
    assert [name for name, service in services.items() if "ports" in service] == ["proxy"]
