"""The options, the settings and the error handling that the commands share."""

import contextlib
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

if TYPE_CHECKING:
    from app.settings import Settings

FOLDER = click.Path(exists=True, file_okay=False, path_type=Path)

data_option = click.option(
    "--data",
    type=click.Path(file_okay=False, path_type=Path),
    help="Where the database and the secret key are kept.  [default: ~/.local/share/rung]",
)
lessons_option = click.option("--lessons", type=FOLDER, help="The folder of courses.  [default: the shipped courses]")
bind_option = click.option("--bind", metavar="HOST:PORT", help="Where to listen.  [default: 127.0.0.1:8000]")

# These messages replace pydantic's, which would quote a regular expression.
_FORMAT_ADVICE = {
    "bind": "write it as HOST:PORT, such as 127.0.0.1:8000",
    "metrics_bind": "write it as HOST:PORT, such as 127.0.0.1:9400",
    "database_url": "write it as postgresql://USER:PASSWORD@HOST:PORT/NAME",
    "runner_url": "write it as https://HOST:PORT or http://HOST:PORT",
    "runner_token": "it needs 32 or more characters of hex or base64. `openssl rand -hex 32` makes one",
}


def load_settings(**options: Any) -> "Settings":
    """Reads the settings from the environment. An option that was given on the command line wins."""
    from pydantic import ValidationError

    from app.settings import Settings

    given = {name: value for name, value in options.items() if value is not None}
    try:
        settings = Settings(**given)
    except ValidationError as error:
        details = error.errors()[0]
        if not details["loc"]:
            raise click.UsageError(f"{details['ctx']['error']}.") from None
        name = str(details["loc"][0])
        reason = _FORMAT_ADVICE.get(name, details["msg"])
        raise click.UsageError(f"{f'--{name}' if name in given else f'RUNG_{name.upper()}'}: {reason}.") from None
    if not settings.lessons.is_dir():
        raise click.UsageError(f"RUNG_LESSONS: there is no folder {settings.lessons}.")
    return settings


@contextlib.contextmanager
def plain_errors() -> Iterator[None]:
    """Turns an error of the host or the sandbox into a message, so that the user sees no traceback."""
    from sandbox.child import StartError
    from sandbox.protocol import RunnerError, UnsafeHostError

    try:
        yield
    except UnsafeHostError as error:
        raise click.ClickException(f"Rung will not run code here. {error}") from None
    except (RunnerError, StartError, OSError) as error:
        raise click.ClickException(str(error)) from None


@contextlib.contextmanager
def throwaway_data() -> Iterator[Path]:
    # /tmp is often in memory, where the sandbox cannot limit what a program writes.
    with tempfile.TemporaryDirectory(prefix="rung-", dir="/var/tmp") as folder:
        yield Path(folder)
