"""The runner process that `sandbox.launch` starts.

It reads its options on stdin, and says on stdout when it is ready.
"""

import asyncio
import socket
import sys

from pydantic import TypeAdapter

from sandbox import logs
from sandbox.child import report_ready, report_start_failure
from sandbox.confine import kernel
from sandbox.launch import LaunchOptions
from sandbox.protocol import UnsafeHostError
from sandbox.server import serve


def main() -> None:
    options = TypeAdapter(LaunchOptions).validate_json(sys.stdin.read())
    kernel.die_with_parent(options.parent)
    logs.configure(options.log_level)
    listener = socket.socket(fileno=options.listener)
    metrics_listener = None if options.metrics_listener is None else socket.socket(fileno=options.metrics_listener)

    try:
        tls = options.certificate.server_context() if options.certificate else None
        asyncio.run(serve(options.config, listener, options.token, report_ready, metrics_listener, tls))
    except (UnsafeHostError, OSError) as error:
        report_start_failure(f"Rung will not run code here. {error}")


main()
