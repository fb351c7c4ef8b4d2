"""Small applications behind the real front."""

import asyncio
import contextlib
import itertools
import threading

import aiohttp
import pytest
from aiohttp import web
from flask import Flask, Response, request, send_file, stream_with_context

from app.server.front import handler

LARGE = b"x" * 200_000


def play(view, scene, threads=2):
    """Calls `scene` with a client and the front's runner. The view answers at every address."""
    app = Flask("front")
    app.add_url_rule("/<path:_>", "view", lambda _: view(), methods=["GET", "POST"])

    async def main():
        runner = handler.runner_for(app, threads=threads, most_connections=10)
        await runner.setup()
        await web.TCPSite(runner, "127.0.0.1", 0).start()
        try:
            async with (
                asyncio.timeout(20),
                aiohttp.ClientSession(f"http://127.0.0.1:{runner.addresses[0][1]}") as client,
            ):
                return await scene(client, runner)
        finally:
            await runner.cleanup()

    return asyncio.run(main())


async def read(client, _):
    return await (await client.get("/page?word=abc")).read()


def test_a_stream_arrives_whole_and_keeps_its_request():
    assert play(lambda: stream_with_context(request.args["word"] for _ in range(60_000)), read) == b"abc" * 60_000


def test_a_stream_that_fails_cannot_pass_for_a_whole_one():
    with pytest.raises(aiohttp.ClientPayloadError):
        play(lambda: (LARGE * (1 // number) for number in (1, 1, 0)), read)


@pytest.mark.parametrize("headers", [{}, {"Content-Length": str(1000 * len(LARGE))}])
def test_a_client_that_stops_reading_holds_no_thread_and_little_memory_and_its_stream_ends_when_it_leaves(headers):
    made, ended = itertools.count(), threading.Event()

    def chunks():
        try:
            while next(made) < 1000:
                yield LARGE
        finally:
            ended.set()

    async def scene(client, runner):
        stalled = await client.get("/download")
        assert await read(client, runner) == b"page"
        stalled.close()
        return await asyncio.to_thread(ended.wait, 20)

    assert play(lambda: "page" if request.args else Response(chunks(), headers=headers), scene, threads=1)
    assert next(made) < 500


def test_files_come_whole_in_part_or_not_at_all_with_every_cookie(tmp_path):
    (path := tmp_path / "data.csv").write_bytes(LARGE)

    def view():
        response = send_file(path)
        response.set_cookie("a")
        response.set_cookie("b")
        return response

    async def scene(client, _):
        async def ask(method, **headers):
            reply = await client.request(method, "/file", headers=headers)
            assert set(reply.cookies) == {"a", "b"}
            return reply.status, reply.content_length, len(await reply.read())

        assert await ask("HEAD") == (200, len(LARGE), 0)
        assert await ask("GET", Range="bytes=100000-") == (206, 100_000, 100_000)
        assert await ask("GET", **{"If-None-Match": "*"}) == (304, None, 0)
        assert await ask("GET") == (200, len(LARGE), len(LARGE))

    play(view, scene)


def test_bodies_that_wait_for_their_replies_share_the_limit_on_memory(monkeypatch):
    monkeypatch.setattr(handler, "_MOST_BODY_BYTES", 1.5 * len(LARGE))
    arrived, may_answer = threading.Event(), threading.Event()

    def view():
        if request.path == "/waits":
            arrived.set()
            may_answer.wait(20)
        return ""

    async def scene(client, _):
        first = asyncio.ensure_future(client.post("/waits", data=LARGE))
        await asyncio.to_thread(arrived.wait, 20)
        large, small = await client.post("/page", data=LARGE), await client.post("/page", data=b"x")
        may_answer.set()
        return [reply.status for reply in (large, small, await first, await client.post("/page", data=LARGE))]

    assert play(view, scene) == [503, 200, 200, 200]


def test_a_stalled_upload_does_not_hold_up_a_stop():
    async def scene(_, runner):
        reader, writer = await asyncio.open_connection(*runner.addresses[0])
        with contextlib.closing(writer):
            writer.write(b"POST /page HTTP/1.1\r\nHost: rung\r\nExpect: 100-continue\r\nContent-Length: 9\r\n\r\n")
            assert b"100 Continue" in await reader.readuntil(b"\r\n\r\n")
            await runner.shutdown()
            return await reader.read()

    assert play(lambda: "", scene) == b""
