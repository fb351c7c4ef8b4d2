"""The runner process that `sandbox.launch` starts.

It reads its options on stdin, and says on stdout when it is ready.
"""

import asyncio
import socket
import sys

from pydantic import TypeAdapter

from sandbox import logs
from sandbox.child import give_up, report_ready
from sandbox.confine import kernel
from sandbox.launch import Orders
from sandbox.protocol import UnsafeHostError
from sandbox.server import serve


def main() -> None:
    orders = TypeAdapter(Orders).validate_json(sys.stdin.read())
    kernel.die_with_parent(orders.parent)
    logs.configure(orders.log_level)
    listener = socket.socket(fileno=orders.listener)
    metrics_listener = None if orders.metrics_listener is None else socket.socket(fileno=orders.metrics_listener)

    try:
        asyncio.run(serve(orders.config, listener, orders.token, report_ready, metrics_listener))
    except (UnsafeHostError, OSError) as error:
        give_up(f"Rung will not run code here. {error}")


main()
