"""Replies that have no length, through the real front."""

import asyncio
import itertools
import threading

import aiohttp
import pytest
from aiohttp import web
from flask import Flask

from app.server.front.handler import runner_for


def fetch(chunks, read):
    app = Flask("streams")
    app.add_url_rule("/", "stream", lambda: chunks)

    async def main():
        runner = runner_for(app, threads=2, most_connections=10)
        await runner.setup()
        await web.TCPSite(runner, "127.0.0.1", 0).start()
        try:
            async with aiohttp.ClientSession() as client:
                return await read(await client.get(f"http://127.0.0.1:{runner.addresses[0][1]}/"))
        finally:
            await runner.cleanup()

    return asyncio.run(main())


def test_a_stream_arrives_whole():
    assert fetch((f"{number}," for number in range(500)), lambda reply: reply.text()).count(",") == 500


def test_a_stream_that_fails_cannot_pass_for_a_whole_one():
    with pytest.raises(aiohttp.ClientPayloadError):
        fetch((str(1 / number) for number in (2, 1, 0)), lambda reply: reply.read())


def test_a_stream_ends_when_its_client_leaves():
    ended = threading.Event()

    def endless():
        try:
            yield from itertools.repeat(b"x" * 65536)
        finally:
            ended.set()

    async def leave(reply):
        await reply.content.readany()
        reply.close()
        return await asyncio.to_thread(ended.wait, 60)

    assert fetch(endless(), leave)
