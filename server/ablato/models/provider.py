"""The one type for a service that runs models, and a model's name on it."""

import hashlib
import os
from collections.abc import Callable
from contextlib import AbstractAsyncContextManager
from dataclasses import dataclass, field
from importlib.util import find_spec
from itertools import chain
from urllib.parse import urlsplit

from ablato.errors import SetupError
from ablato.models.completion import Adapter
from ablato.models.events import OnEvent


@dataclass(frozen=True, slots=True)
class Extra:
    """An optional part of the installation."""

    name: str
    modules: tuple[str, ...]

    @property
    def is_missing(self) -> bool:
        return not all(find_spec(module) for module in self.modules)


@dataclass(frozen=True, slots=True)
class Provider:
    """Its endpoint and key come from the user's environment, and never from a workspace."""

    prefix: str
    example: str
    """One of its models."""
    connect: "Connect"
    url: str = ""
    url_variable: str | None = None
    root_variable: str | None = None
    """Its SDK's name for the endpoint, without the path that `url` has."""
    key_variable: str | None = None
    token_variable: str | None = None
    """A bearer token, or another name for the key."""
    headers_variable: str | None = None
    """Further headers for a gateway, a `Name: value` to a line. The vendor never gets them."""
    finds_credentials: bool = False
    """Its SDK looks for them in the vendor's usual places."""
    key_is_optional_elsewhere: bool = False
    """A server of the user's own may need no key."""
    extra: Extra | None = None
    has_batches: bool = False
    is_free: Callable[[str], bool] = lambda _name: False
    """Whether the model of this name runs on the user's own hardware."""
    priced_as: str | None = None
    """Its name in genai-prices, if not the prefix."""
    concurrency: int = 8
    max_tokens: int = 2048
    """By default. Thinking counts against it."""
    identity: Callable[[str], str] = str
    """From a model's name to what its stored replies are filed under."""
    takes_prefill: Callable[["ModelName"], bool] = lambda _model: False
    cure_if_unreachable: str | None = None
    cure_if_not_found: str | None = None
    cure_if_cut: str = "Give the server a longer context"


@dataclass(frozen=True, slots=True)
class ModelName:
    provider: Provider = field(repr=False)
    name: str

    def __str__(self) -> str:
        return f"{self.provider.prefix}/{self.name}"

    @property
    def key(self) -> str:
        provider = self.provider
        return from_environment(provider.key_variable) or from_environment(provider.token_variable)

    @property
    def custom_headers(self) -> dict[str, str]:
        lines = (
            from_environment(self.provider.headers_variable).splitlines() if self.custom_url else ()
        )
        pairs = (line.partition(":") for line in lines)
        return {name.strip(): value.strip() for name, colon, value in pairs if colon}

    @property
    def is_free(self) -> bool:
        return self.provider.is_free(self.name)

    @property
    def takes_prefill(self) -> bool:
        return self.provider.takes_prefill(self)

    @property
    def custom_url(self) -> str | None:
        """The endpoint, where the environment names another than the provider's own."""
        url = from_environment(self.provider.url_variable).rstrip("/")
        if not url and (root := from_environment(self.provider.root_variable)):
            url = root.rstrip("/") + urlsplit(self.provider.url).path
        return url if url and url != self.provider.url else None

    @property
    def url(self) -> str:
        return self.custom_url or self.provider.url

    @property
    def endpoint(self) -> str:
        """Tells addresses apart, without any password that one holds."""
        return hashlib.sha256((self.custom_url or "").encode(errors="replace")).hexdigest()[:16]

    @property
    def host(self) -> str:
        """The endpoint's host and port, without any password. Empty where it has none."""
        return urlsplit(self.url).netloc.rpartition("@")[2] if _is_web_address(self.url) else ""

    @property
    def missing_key(self) -> str | None:
        """The variable that has yet to be set."""
        provider = self.provider
        is_optional = provider.key_is_optional_elsewhere and self.custom_url
        return (
            None if self.key or is_optional or provider.finds_credentials else provider.key_variable
        )

    def require_setup(self) -> None:
        """Checks all that can be checked without the network."""
        provider = self.provider
        if (extra := provider.extra) and extra.is_missing:
            raise SetupError(
                f'{self} needs Ablato\'s extra "{extra.name}": pip install "ablato[{extra.name}]".'
            )
        if provider.url_variable and not (self.url or provider.finds_credentials):
            raise SetupError(f"{self} needs an endpoint. Set {provider.url_variable}.")
        if self.url and not _is_web_address(self.url):
            example = provider.url or "https://example.com"
            raise SetupError(
                f"{provider.url_variable} is not a web address. Write it like {example}."
            )
        if not all(x.isascii() and x.isprintable() for x in chain(*self.custom_headers.items())):
            raise SetupError(f"{provider.headers_variable} holds odd characters. Set it again.")
        if variable := self.missing_key:
            raise SetupError(f"{self} needs a key. Set {variable} in your environment.", "key")
        if not (self.key.isascii() and self.key.isprintable()):
            raise SetupError(
                f"{provider.key_variable} holds characters that no key has. Set it again.", "key"
            )


Connect = Callable[[ModelName, OnEvent], AbstractAsyncContextManager[Adapter]]


def from_environment(variable: str | None) -> str:
    return os.environ.get(variable, "").strip() if variable else ""


def _is_web_address(url: str) -> bool:
    try:
        parts = urlsplit(url)
        has_host = bool(parts.hostname) and parts.port != 0
    except ValueError:
        return False
    return has_host and parts.scheme in ("http", "https") and url.isprintable()
