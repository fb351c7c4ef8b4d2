"""Makes the Flask application."""

import logging
from typing import Any

from flask import Flask
from jinja2 import StrictUndefined

from app import teaching
from app.account_pages import api as account_api
from app.account_pages import pages as account_pages
from app.account_pages import single_sign_on
from app.catalog import prose
from app.catalog.catalog import Catalog
from app.catalog.problems import Problem
from app.checking.oracle import AuthorsResults
from app.checking.store import DatabaseStore
from app.grading import sittings
from app.learning import api, downloads, pages
from app.server import health, secret_key
from app.server.proxies import BehindProxies
from app.settings import Settings, open_files, paths
from app.storage.database import Database
from app.text import template_messages
from app.web import assets, entry, error_replies, headers, request_log, session
from app.web.services import Services
from app.web.waiting import WaitingRoom
from sandbox.client import RunnerClient

log = logging.getLogger(__name__)


class _Rung(Flask):
    def log_exception(self, *arguments: Any) -> None:
        """Logs a crash with its route. Flask's own message has the request's path, which may hold a token."""
        log.error("A request has crashed.", exc_info=arguments[-1], extra={"fields": {"route": request_log.route()}})


def create_app(settings: Settings, runner: RunnerClient, *, preview: bool = False) -> Flask:
    """Makes the application. It creates the data folder, secret key and database if need be, and migrates."""
    settings.data.mkdir(mode=0o700, parents=True, exist_ok=True)
    secret = settings.secret_key or secret_key.stored(settings.data / "secret-key")
    database = Database(settings)
    database.migrate()
    catalog = Catalog(settings.lessons, report=_report)
    catalog.problems()  # loads every lesson now, so that bad files are reported at once
    sittings.catch_up_at_start(database, catalog)

    app = _Rung("app", root_path=str(paths.PACKAGE), static_folder=None)
    app.secret_key = secret
    app.json.sort_keys = False  # type: ignore[attr-defined]
    app.extensions["rung"] = Services(
        settings=settings,
        secret=secret.encode(),
        database=database,
        catalog=catalog,
        runner=runner,
        authors_results=AuthorsResults(DatabaseStore(database)),
        waiting_room=WaitingRoom(open_files.most_waiting(settings.web_threads)),
        preview=preview,
    )
    template_messages.install(app.jinja_env)
    app.jinja_env.undefined = StrictUndefined
    app.jinja_env.trim_blocks = app.jinja_env.lstrip_blocks = True
    app.jinja_env.globals.update(settings=settings, who=session.describe, preview=preview)
    app.jinja_env.filters.update(markdown=prose.render, highlight=prose.highlight, sentence=prose.sentence)
    request_log.install(app)
    headers.install(app)
    entry.install(app)
    error_replies.install(app)
    if preview:  # cookies ignore ports, so it would otherwise sign its author out of a server on the same machine
        app.config["SESSION_COOKIE_NAME"] = "rung-preview"
    for module in (account_pages, account_api, single_sign_on, teaching, pages, api, downloads, assets, health):
        app.register_blueprint(module.blueprint)
    if preview:
        from app.learning import author_preview

        app.register_blueprint(author_preview.blueprint)
    if settings.proxies:
        app.wsgi_app = BehindProxies(app.wsgi_app, settings)  # type: ignore[method-assign]
    return app


def _report(problem: Problem) -> None:
    log.log(logging.WARNING if problem.warning else logging.ERROR, "%s", problem)
