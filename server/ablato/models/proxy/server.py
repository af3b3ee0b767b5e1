"""Passes a command's requests on to its providers, and their replies back, byte for byte."""

import json
import os
import re
import secrets
from collections.abc import AsyncIterator, Awaitable, Callable, Mapping
from contextlib import AsyncExitStack, asynccontextmanager, suppress
from dataclasses import dataclass
from functools import partial
from typing import Any

import httpx
from aiohttp import web

from ablato.chat import Api
from ablato.models.apis.http import client_for
from ablato.models.apis.replies import completion_of, outcome_of
from ablato.models.completion import Completion
from ablato.models.faults import CallError
from ablato.models.provider import ModelName, Provider
from ablato.models.proxy.upstreams import whole_path
from ablato.wire.requests import api_at

MOST_BYTES = 20_000_000
"""A longer request or reply is passed on unread."""
_OF_ONE_HOP = frozenset(
    {"host", "connection", "keep-alive", "transfer-encoding", "te", "trailer", "expect"}
    | {"proxy-authorization", "proxy-connection", "proxy-authenticate"}
)
_HOLDS_A_KEY = re.compile("auth|key|token|secret|cookie", re.IGNORECASE)
_SHORTEST_KEY = 12
_LOOPBACK = "127.0.0.1"


@dataclass(frozen=True)
class Call:
    """One request of the command's."""

    provider: Provider
    api: Api | None
    """None where it asks no model for a reply."""
    path: str
    body: dict[str, Any] | None
    """None where it is too long, or no JSON object."""
    keys: tuple[str, ...]
    """The credentials that came with it, so that a copy can be cleared of them."""
    size: int
    is_post: bool


Forward = Callable[[dict[str, Any] | None], Awaitable[tuple[int, Completion | None]]]
"""Sends this body, or else the original bytes. Gives the status (0 for none), and any reply."""
Handler = Callable[[Call, Forward], Awaitable[None]]
"""A call that it does not forward is refused."""


@asynccontextmanager
async def open_proxy(
    upstreams: Mapping[str, Provider], handle: Handler
) -> AsyncIterator[dict[str, str]]:
    """Gives the variables for the command. Their addresses hold a secret that only it is told."""
    token, application = secrets.token_urlsafe(18), web.Application()
    async with AsyncExitStack() as stack:
        clients: dict[str, httpx.AsyncClient] = {}
        for number, provider in enumerate(upstreams.values()):
            if (url := ModelName(provider, "").url) not in clients:
                clients[url] = await stack.enter_async_context(client_for(url, {}))
            relay = partial(_relay, provider, clients[url], handle)
            application.router.add_route("*", f"/{token}/{number}/{{path:.*}}", relay)
        runner = web.AppRunner(
            application,
            access_log=None,
            auto_decompress=False,
            shutdown_timeout=1,
        )
        await runner.setup()
        stack.push_async_callback(runner.cleanup)
        await web.TCPSite(runner, _LOOPBACK, 0).start()
        base = f"http://{_LOOPBACK}:{runner.addresses[0][1]}/{token}"
        spared = os.environ.get("no_proxy") or os.environ.get("NO_PROXY")
        direct = ",".join(filter(None, (spared, _LOOPBACK * (spared != "*"))))
        variables = {name: f"{base}/{number}" for number, name in enumerate(upstreams)}
        yield variables | dict.fromkeys(("NO_PROXY", "no_proxy"), direct)


async def _relay(
    provider: Provider, client: httpx.AsyncClient, handle: Handler, request: web.Request
) -> web.StreamResponse:
    if request.headers.get("upgrade", "").lower() == "websocket":
        return _refusal(501, "Ablato's proxy passes no WebSocket on.")
    path = whole_path(provider, "/" + request.raw_path.split("/", 3)[3])
    head = bytearray()
    while len(head) <= MOST_BYTES and (chunk := await request.content.readany()):
        head += chunk
    api = api_at(path) if request.method == "POST" else None
    body = None
    with suppress(ValueError, RecursionError):
        body = json.loads(head) if len(head) <= MOST_BYTES else None
    secret = (
        x
        for name, x in (*request.headers.items(), *request.query.items())
        if _HOLDS_A_KEY.search(name)
    )
    keys = tuple(word for value in secret for word in value.split() if len(word) >= _SHORTEST_KEY)
    response = _refusal(403, "Ablato has stopped this run.")

    async def forward(edited: dict[str, Any] | None) -> tuple[int, Completion | None]:
        nonlocal response
        response = web.StreamResponse()
        outgoing = _outgoing(request, str(client.base_url).rstrip("/") + path, bytes(head), edited)
        try:
            return await _exchange(client, outgoing, request, response, api)
        except (httpx.HTTPError, ConnectionError):
            if request.transport:  # So that the app meets a broken connection too.
                request.transport.abort()
            return 0, None

    fields = body if isinstance(body, dict) else None
    await handle(
        Call(provider, api, path, fields, keys, len(head), request.method == "POST"), forward
    )
    return response


def _outgoing(
    request: web.Request, url: str, head: bytes, edited: dict[str, Any] | None
) -> httpx.Request:
    async def whole() -> AsyncIterator[bytes]:
        yield head
        async for chunk in request.content.iter_any():
            yield chunk

    dropped = _OF_ONE_HOP | {"accept-encoding", "content-length" if edited else ""}
    headers = [(name, x) for name, x in request.raw_headers if name.decode().lower() not in dropped]
    content = (
        json.dumps(edited).encode() if edited else head if len(head) <= MOST_BYTES else whole()
    )
    headers.append((b"accept-encoding", b"identity"))
    return httpx.Request(request.method, url, headers=headers, content=content)


async def _exchange(
    client: httpx.AsyncClient,
    outgoing: httpx.Request,
    request: web.Request,
    response: web.StreamResponse,
    api: Api | None,
) -> tuple[int, Completion | None]:
    outgoing.extensions["timeout"] = httpx.Timeout(None).as_dict()  # The app has its own.
    answer, copy = await client.send(outgoing, stream=True), bytearray()
    try:
        response.set_status(answer.status_code)
        response.headers.extend(x for x in answer.headers.multi_items() if x[0] not in _OF_ONE_HOP)
        with suppress(ConnectionError):  # The app has hung up, which ends the provider's reply too.
            await response.prepare(request)
            async for chunk in answer.aiter_raw():
                copy += chunk if api and len(copy) <= MOST_BYTES else b""
                await response.write(chunk)
            await response.write_eof()
    finally:
        await answer.aclose()
    with suppress(CallError, httpx.DecodingError):
        if api and len(copy) <= MOST_BYTES:
            text = httpx.Response(200, headers=answer.headers, content=bytes(copy)).text
            status, body = outcome_of(api, answer.status_code, text)
            return status, completion_of(api, body) if status == 200 else None
    return answer.status_code, None


def _refusal(status: int, message: str) -> web.StreamResponse:
    return web.json_response({"error": {"message": message}}, status=status)
