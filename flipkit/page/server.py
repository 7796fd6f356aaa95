"""Serves the page on loopback, to a browser on this machine alone."""

import asyncio
import json
import socket
import sys
import threading
import traceback
import webbrowser
from collections.abc import Awaitable, Callable
from functools import partial
from pathlib import Path
from typing import Any

import uvicorn
from starlette.applications import Starlette
from starlette.concurrency import run_in_threadpool
from starlette.middleware import Middleware
from starlette.middleware.trustedhost import TrustedHostMiddleware
from starlette.requests import ClientDisconnect, Request
from starlette.responses import JSONResponse, Response
from starlette.routing import Route

from flipkit.backends.shared.limits import IS_ABANDONED
from flipkit.model.errors import PuzzleError
from flipkit.model.puzzle import Puzzle
from flipkit.page import actions
from flipkit.page.builder import MOST_CHARACTERS, PuzzleBuilder
from flipkit.page.request import Json

HOST = "127.0.0.1"
MOST_BYTES = 4 * MOST_CHARACTERS  # a puzzle, with room for its escapes, a board and presses
MOST_SCREENSHOT_BYTES = 2**24  # the pixels of the largest picture that is read, in base 64
STATIC = Path(__file__).parent / "static"
MEDIA_TYPES = {".html": "text/html", ".css": "text/css", ".js": "text/javascript"}
HEADERS = {
    "Content-Security-Policy": "default-src 'self'; img-src data: blob:; frame-ancestors 'none'",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-store",
}

Endpoint = Callable[[Request], Awaitable[Response]]


def application(puzzle: Puzzle | None, is_changed: bool) -> Starlette:
    """`puzzle` is the one to open first, and `is_changed` says whether flags have changed it."""
    builder = PuzzleBuilder(puzzle, is_changed)
    files = {"/": STATIC / "index.html"} | {
        f"/{path.relative_to(STATIC).as_posix()}": path for path in STATIC.rglob("*") if path.suffix in MEDIA_TYPES
    }
    routes = [Route(url, _constant(path.read_bytes(), MEDIA_TYPES[path.suffix])) for url, path in files.items()]
    for name, action in actions.ACTIONS.items():
        most_bytes = MOST_SCREENSHOT_BYTES if name in ("locate", "recognise") else MOST_BYTES
        endpoint = _posted(partial(actions.answer, action, builder), most_bytes)
        routes.append(Route(f"/api/{name}", endpoint, methods=["POST"]))
    hosts = Middleware(TrustedHostMiddleware, allowed_hosts=[HOST, "localhost"], www_redirect=False)
    return Starlette(routes=routes, middleware=[hosts])


def serve(puzzle: Puzzle | None, is_changed: bool, port: int, open_browser: bool) -> None:
    app = application(puzzle, is_changed)
    try:
        listener = socket.create_server((HOST, port))
    except OSError:
        raise PuzzleError(f"cannot listen on port {port}; choose another with --port, or leave that out") from None
    address = f"http://{HOST}:{listener.getsockname()[1]}/"
    print(address, flush=True)
    print("Open that address to play. Press Ctrl-C to stop.", file=sys.stderr)
    if open_browser:
        threading.Thread(target=webbrowser.open, args=[address], daemon=True).start()
    config = uvicorn.Config(app, log_level="critical", lifespan="off", timeout_graceful_shutdown=0)
    uvicorn.Server(config).run([listener])


def _constant(content: bytes, kind: str) -> Endpoint:
    async def endpoint(_: Request) -> Response:
        return Response(content, media_type=kind, headers=HEADERS)

    return endpoint


def _posted(action: Callable[[Any], Json], most_bytes: int) -> Endpoint:
    """An endpoint that gives the posted JSON to the action, and turns each failure into an HTTP error."""

    async def endpoint(request: Request) -> Response:
        # Another origin cannot send this type without a CORS preflight, which this server never grants.
        if request.headers.get("content-type", "").partition(";")[0] != "application/json":
            return _refusal(415, "send JSON")
        try:
            body = bytearray()
            async for chunk in request.stream():
                body += chunk
                if len(body) > most_bytes:
                    return _refusal(413, f"this is too much: the limit is {most_bytes >> 10:,} kB")
            posted = json.loads(body)
        except (ValueError, RecursionError, ClientDisconnect):
            return _refusal(400, "send JSON")
        try:
            answer = await while_awaited(partial(action, posted), request)
        except (PuzzleError, TimeoutError) as error:
            return _refusal(422, str(error))
        except Exception:
            traceback.print_exc()
            return _refusal(500, "flipkit met a fault of its own; please report it, with what its terminal shows")
        return Response(json.dumps(answer), media_type="application/json", headers=HEADERS)

    return endpoint


async def while_awaited(work: Callable[[], Json], request: Request) -> Json:
    """Do the work on a thread. It stops as at a time limit if the browser hangs up, or the server shuts down."""
    abandoned = threading.Event()
    IS_ABANDONED.set(abandoned.is_set)
    hanging_up = asyncio.ensure_future(request.receive())  # the body has been read, so nothing else can come
    hanging_up.add_done_callback(lambda _: abandoned.set())
    try:
        return await run_in_threadpool(work)
    finally:
        abandoned.set()
        hanging_up.cancel()


def _refusal(status: int, cause: str) -> Response:
    return JSONResponse({"error": cause}, status, HEADERS)
