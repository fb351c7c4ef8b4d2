import json
from pathlib import Path

import pytest
from argon2 import PasswordHasher
from hypothesis import HealthCheck, settings
from sqlalchemy import Engine, event

from app.accounts import passwords
from sandbox.config import RunnerConfig
from sandbox.launch import LocalRunner
from sandbox.protocol import Caller, Job, Limits
from tests.support import old_sqlite, postgres
from tests.support.site import Site

settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=200,
    suppress_health_check=[HealthCheck.too_slow],
)
settings.load_profile("seeded")
event.listen(Engine, "before_cursor_execute", old_sqlite.refuse_newer_sql)

_SLOWEST_FOLDERS = ("sandbox", "lessons", "install", "browser", "cluster", "operating")


def pytest_addoption(parser):
    parser.addoption("--firefox", action="store_true", help="Run the browser tests in Firefox instead of Chromium.")


def pytest_collection_modifyitems(items):
    """Workers take whole files in this order. With the short files last, they all finish at about the same time."""
    ranks = {Path(__file__).with_name(name): rank for rank, name in enumerate(_SLOWEST_FOLDERS)}
    items.sort(key=lambda item: min(ranks.get(folder, len(ranks)) for folder in item.path.parents))


@pytest.fixture(scope="session", autouse=True)
def cheap_password_hashes():
    """Still Argon2, at its lowest cost. Servers and commands in processes of their own pay the real one."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(passwords, "_hasher", PasswordHasher(time_cost=1, memory_cost=8, parallelism=1))
        yield


@pytest.fixture(scope="session")
def runner(tmp_path_factory):
    with LocalRunner(RunnerConfig(tmp_path_factory.mktemp("runner"), slots=2)) as runner:
        yield runner


@pytest.fixture(scope="session")
def run(runner):
    def run(source, stdin="", limits=Limits(), **job):  # noqa: B008
        return runner.client.run(Job(source, stdin, limits, **job), Caller("test"))

    return run


@pytest.fixture
def make_site(tmp_path, runner):
    sites = []

    def make_site(**settings):
        sites.append(Site(tmp_path, runner, **settings))
        return sites[-1]

    yield make_site
    for site in sites:
        site.close()


@pytest.fixture
def site(make_site):
    return make_site()


@pytest.fixture(scope="session")
def new_postgres_database():
    with postgres.server() as create:
        yield create


@pytest.fixture(params=["sqlite", "postgresql"])
def database_url(request):
    return request.getfixturevalue("new_postgres_database")() if request.param == "postgresql" else None


@pytest.fixture
def one_step(site):
    """Writes a lesson of one step, `s`, from its keys, and gives a learner's browser."""

    def one_step(kind="code", lesson=None, **keys):
        document = {"title": "T", **(lesson or {}), "steps": [{"id": "s", "kind": kind, **keys}]}
        site.add(json.dumps(document, ensure_ascii=False))
        assert site.services.catalog.problems() == []
        return site.browser()

    return one_step
