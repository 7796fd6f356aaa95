"""Serves the page on loopback. The puzzle is fixed at the start, so no request names a file or builds a puzzle."""

import json
import socket
import sys
import threading
import webbrowser
from collections.abc import Awaitable, Callable
from pathlib import Path

import uvicorn
from starlette.applications import Starlette
from starlette.concurrency import run_in_threadpool
from starlette.middleware import Middleware
from starlette.middleware.trustedhost import TrustedHostMiddleware
from starlette.requests import ClientDisconnect, Request
from starlette.responses import JSONResponse, Response
from starlette.routing import Route

from flipkit.model.errors import PuzzleError
from flipkit.model.puzzle import Puzzle
from flipkit.page import actions

HOST = "127.0.0.1"
MOST_BYTES = 2**18
FILES = {
    "/": ("index.html", "text/html"),
    "/page.css": ("page.css", "text/css"),
    "/page.js": ("page.js", "text/javascript"),
}
HEADERS = {
    "Content-Security-Policy": "default-src 'self'; img-src data:; frame-ancestors 'none'",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-store",
}

Endpoint = Callable[[Request], Awaitable[Response]]


def application(puzzle: Puzzle) -> Starlette:
    routes = [
        Route(path, _constant((Path(__file__).parent / name).read_bytes(), kind))
        for path, (name, kind) in FILES.items()
    ]
    routes.append(Route("/puzzle", _constant(json.dumps(actions.describe(puzzle)).encode(), "application/json")))
    routes += [Route(f"/{name}", _action(puzzle, action), methods=["POST"]) for name, action in actions.ACTIONS.items()]
    hosts = Middleware(TrustedHostMiddleware, allowed_hosts=[HOST, "localhost"], www_redirect=False)
    return Starlette(routes=routes, middleware=[hosts])


def serve(puzzle: Puzzle, port: int, open_browser: bool) -> None:
    app = application(puzzle)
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


def _action(puzzle: Puzzle, action: actions.Action) -> Endpoint:
    async def endpoint(request: Request) -> Response:
        # A page from elsewhere cannot send this type without asking first, and it gets no leave.
        if request.headers.get("content-type", "").partition(";")[0] != "application/json":
            return _refusal(415, "send JSON")
        try:
            body = b""
            async for chunk in request.stream():
                if len(body := body + chunk) > MOST_BYTES:
                    return _refusal(413, f"this is too much: the limit is {MOST_BYTES >> 10} kB")
            given = json.loads(body)
        except (ValueError, RecursionError, ClientDisconnect):
            return _refusal(400, "send JSON")
        try:
            answer = await run_in_threadpool(action, puzzle, given)
        except (PuzzleError, TimeoutError) as error:
            return _refusal(422, str(error))
        return Response(json.dumps(answer), media_type="application/json", headers=HEADERS)

    return endpoint


def _refusal(status: int, cause: str) -> Response:
    return JSONResponse({"error": cause}, status, HEADERS)
