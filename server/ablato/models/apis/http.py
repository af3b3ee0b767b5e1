"""The HTTP client for a provider's endpoint. It follows no redirect."""

import os
import ssl
from typing import Any
from urllib.parse import urlsplit

import httpx
import truststore

from ablato.models.adapter import CONNECT_SECONDS, REPLY_SECONDS, bound_reply
from ablato.models.faults import lost_reply, unreachable
from ablato.models.provider import ModelName


def client_for(url: str, headers: dict[str, str]) -> httpx.AsyncClient:
    return httpx.AsyncClient(
        base_url=url,
        headers=headers,
        verify=_certificates(),
        timeout=httpx.Timeout(REPLY_SECONDS, connect=CONNECT_SECONDS),
        limits=httpx.Limits(max_connections=None),
        event_hooks={"response": [bound_reply]},
        trust_env=not _is_on_this_machine(url),  # a proxy cannot reach it
    )


async def post(
    client: httpx.AsyncClient, model: ModelName, path: str, **content: Any
) -> httpx.Response:
    try:
        return await client.post(path, **content)
    except (httpx.ConnectError, httpx.ConnectTimeout, httpx.ProxyError):
        raise unreachable(model) from None
    except httpx.HTTPError as error:
        raise lost_reply(error) from None


def _certificates() -> ssl.SSLContext | bool:
    """The system's, which hold a company's own, unless the environment names others."""
    is_named = os.environ.get("SSL_CERT_FILE") or os.environ.get("SSL_CERT_DIR")
    return True if is_named else truststore.SSLContext(ssl.PROTOCOL_TLS_CLIENT)


def _is_on_this_machine(url: str) -> bool:
    parts = urlsplit(url)
    return parts.scheme == "http" and parts.hostname in ("localhost", "127.0.0.1", "::1")
