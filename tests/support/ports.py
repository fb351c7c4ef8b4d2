"""Ports on loopback that no other test can take, even while their server is down."""

import contextlib
import socket


def reserve_port(stack: contextlib.ExitStack) -> int:
    """Bound but not listening, it refuses connections, and only a server that asks for it by number can have it."""
    holder = stack.enter_context(socket.socket())
    holder.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
    holder.bind(("127.0.0.1", 0))
    return int(holder.getsockname()[1])
