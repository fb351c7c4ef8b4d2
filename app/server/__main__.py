"""The gunicorn process that the supervisor starts."""

import gc
import signal
import sys

from sqlalchemy.exc import SQLAlchemyError

from app.server import gunicorn_app, secret_key
from app.server.factory import create_app
from app.server.web_config import WebConfig
from app.settings import Settings
from app.storage.database import MigrationError
from sandbox import logs
from sandbox.child import StartError, report_ready, report_start_failure
from sandbox.client import RunnerClient
from sandbox.confine import kernel


def main() -> None:
    config = WebConfig.model_validate_json(sys.stdin.read())
    kernel.die_with_parent(config.parent, signal.SIGTERM)
    settings = Settings.model_validate(config.settings)
    logs.configure(settings.log_level)
    try:
        runner = RunnerClient(config.runner_address, config.runner_token, settings.runner_ca)
        app = create_app(settings, runner, preview=config.preview)
        services = app.extensions["rung"]
        if not services.database.is_sqlite:
            # The workers inherit this connection but never use it. psycopg closes it only in the process that opened
            # it.
            app.extensions["rung.claim"] = secret_key.claim(services.database, services.secret)
    except (OSError, MigrationError, StartError) as error:
        report_start_failure(str(error))
    except SQLAlchemyError as error:
        report_start_failure(f"The database cannot be opened: {getattr(error, 'orig', error)}")
    services.database.engine.dispose()  # a pooled connection must not cross a fork
    gc.freeze()
    report_ready()
    gunicorn_app.serve(app, config.listener)


main()
