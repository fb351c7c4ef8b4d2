"""Sets gunicorn up to serve one Flask application behind its asynchronous front."""

import contextlib
import logging
import threading
import time
from collections.abc import Awaitable, Callable
from typing import Any

from aiohttp import web
from aiohttp.worker import GunicornWebWorker
from flask import Flask
from gunicorn.app.base import BaseApplication
from gunicorn.glogging import Logger

from app.server import housekeeping
from app.server.front import handler
from app.settings import open_files
from app.storage.database import UNAVAILABLE, Database
from app.web.services import Services

_RECONNECT_SECONDS = 5
_Front = Callable[[], Awaitable[web.AppRunner]]


def serve(app: Flask, listener: int) -> None:
    services: Services = app.extensions["rung"]
    threads = services.settings.web_threads

    async def front() -> web.AppRunner:
        return handler.runner_for(app, threads=threads, most_connections=open_files.most_connections(threads))

    _Gunicorn(
        front,
        bind=f"fd://{listener}",
        worker_class=_Worker,
        workers=services.settings.web_workers,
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

    def __init__(self, app: _Front, **options: Any) -> None:
        self._app = app
        self._options = options
        super().__init__()

    def load_config(self) -> None:
        for name, value in self._options.items():
            self.cfg.set(name, value)

    def load(self) -> _Front:
        return self._app


class _Worker(GunicornWebWorker):
    def notify(self) -> None:
        """This is the first hook after aiohttp has cut the backlog to 128, which is too few for a lecture hall."""
        super().notify()
        for listener in self.sockets:
            listener.listen(self.cfg.backlog)


class _Logger(Logger):  # type: ignore[misc]
    def setup(self, cfg: Any) -> None:
        super().setup(cfg)
        self.error_log.handlers.clear()
        self.error_log.propagate = True
        self.error_log.setLevel(logging.WARNING)
