"""Sets gunicorn up to serve one Flask application, and to keep requests' paths and headers out of the log."""

import contextlib
import logging
import threading
import time
from typing import Any

from flask import Flask
from gunicorn.app.base import BaseApplication
from gunicorn.glogging import Logger

from app.server import housekeeping
from app.storage.database import UNAVAILABLE, Database
from app.web.services import Services

_RECONNECT_SECONDS = 5
# What follows these words in gunicorn's messages quotes the request's path or headers.
_BEFORE_REQUEST_DETAILS = ("Error handling request", "Invalid request")


def serve(app: Flask, listener: int) -> None:
    services: Services = app.extensions["rung"]
    _Gunicorn(
        app,
        bind=f"fd://{listener}",
        worker_class="gthread",
        workers=services.settings.web_workers,
        threads=services.settings.web_threads,
        keepalive=75,  # longer than a proxy's, so that we never close a connection that it is about to use
        forwarded_allow_ips="",  # app.server.proxies decides whom to believe
        logger_class=_Logger,
        control_socket_disable=True,
        post_worker_init=lambda worker: _start_background_threads(services),
    ).run()


def _start_background_threads(services: Services) -> None:
    housekeeping.start(services.database, services.settings)
    if not services.database.is_sqlite:
        threading.Thread(target=_stay_connected, args=[services.database], name="connection", daemon=True).start()


def _stay_connected(database: Database) -> None:
    """Reconnects to PostgreSQL whenever the connection is lost.

    A connection holds the locks that tell a restore, or a server with another key, that this server is running.
    """
    while True:
        time.sleep(_RECONNECT_SECONDS)
        with contextlib.suppress(*UNAVAILABLE):
            database.read().close()


class _Gunicorn(BaseApplication):  # type: ignore[misc]
    """Unlike gunicorn's command, this neither reads a config file from the working directory nor imports from it."""

    def __init__(self, app: Flask, **options: Any) -> None:
        self._app = app
        self._options = options
        super().__init__()

    def load_config(self) -> None:
        for name, value in self._options.items():
            self.cfg.set(name, value)

    def load(self) -> Flask:
        return self._app


class _Logger(Logger):  # type: ignore[misc]
    def setup(self, cfg: Any) -> None:
        super().setup(cfg)
        self.error_log.handlers.clear()
        self.error_log.propagate = True
        self.error_log.setLevel(logging.WARNING)
        self.error_log.addFilter(_drop_request_details)


def _drop_request_details(record: logging.LogRecord) -> bool:
    for opening in _BEFORE_REQUEST_DETAILS:
        if str(record.msg).startswith(opening):
            record.msg, record.args = f"{opening}.", ()
    return True
