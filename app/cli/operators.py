"""Commands for those who run a server."""

from pathlib import Path

import click

from app.cli.common import bind_option, data_option, lessons_option, load_settings, plain_errors


@click.command()
@lessons_option
@data_option
@bind_option
def serve(lessons: Path | None, data: Path | None, bind: str | None) -> None:
    """Serve the lessons, until Ctrl+C or SIGTERM."""
    from app.server.supervisor import supervise

    with plain_errors():
        supervise(load_settings(lessons=lessons, data=data, bind=bind))


@click.command()
@lessons_option
@data_option
def doctor(lessons: Path | None, data: Path | None) -> None:
    """Try each of the sandbox's promises on this host."""
    import asyncio

    from sandbox.launch import require_linux

    async def examine_host() -> int:
        from sandbox.doctor import examine
        from sandbox.runner.host import landlock_abi
        from sandbox.runner.runner import start_runner

        settings = load_settings(lessons=lessons, data=data)
        settings.data.mkdir(mode=0o700, parents=True, exist_ok=True)
        config = settings.runner_config()
        click.echo(f"Landlock version {landlock_abi()}. A learner's program:")
        failures = 0
        async with start_runner(config) as runner:
            async for finding in examine(runner, config):
                failures += not finding.held
                mark = click.style("holds", fg="green") if finding.held else click.style("FAILS", fg="red", bold=True)
                click.echo(f"  {mark}  {finding.promise}" + ("" if finding.held else f" ({finding.evidence})"))
        return failures

    with plain_errors():
        require_linux()
        if failures := asyncio.run(examine_host()):
            raise click.ClickException(f"{failures} of the promises do not hold. Do not let strangers run code here.")
    click.echo("Every promise holds.")


@click.command()
@click.option("--data", type=click.Path(file_okay=False, path_type=Path), help="Where runs' scratch folders are kept.")
@bind_option
def runner(data: Path | None, bind: str | None) -> None:
    """Run code for web nodes on other machines, until Ctrl+C or SIGTERM.

    Callers need the token in RUNG_RUNNER_TOKEN. With RUNG_RUNNER_CERTIFICATE it serves TLS. Without, traffic is
    plain HTTP, so keep it on a private network.
    """
    from app.server.supervisor import supervise_runner

    with plain_errors():
        supervise_runner(load_settings(data=data, bind=bind))
