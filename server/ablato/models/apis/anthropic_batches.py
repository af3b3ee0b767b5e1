"""Anthropic's Message Batches on the wire. Slow to import."""

import asyncio
import json
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import count
from typing import Any
from urllib.parse import urlsplit

import anthropic
from anthropic.types.messages import MessageBatch, MessageBatchIndividualResponse

from ablato.chat import FILTERED, Reply, Request
from ablato.errors import SetupError
from ablato.models.apis import anthropic_messages
from ablato.models.apis.replies import completion_of
from ablato.models.calling.retries import pause_after
from ablato.models.completion import Completion, Tokens
from ablato.models.faults import (
    CallError,
    FilteredError,
    LostReplyError,
    RateLimitError,
    RejectedError,
    UnreachableError,
    lost_reply,
    status_fault,
    unreachable,
)
from ablato.models.provider import ModelName

FIRST_POLL_SECONDS = 0.2
_LONGEST_POLL_SECONDS = 60.0
_FAILED_POLLS_IN_A_ROW = 12
_STATUS_OF = {
    "invalid_request_error": 400,
    "authentication_error": 401,
    "billing_error": 402,
    "permission_error": 403,
    "not_found_error": 404,
    "rate_limit_error": 429,
}

Outcome = Completion | CallError | SetupError


class BatchService:
    def __init__(self, model: ModelName) -> None:
        self._model = model
        self._bodies = anthropic_messages.Bodies(model)
        self._client = anthropic_messages.client_for(model)  # which never retries by itself
        self._batches = self._client.messages.batches

    @property
    def notes(self) -> tuple[str, ...]:
        return tuple(self._bodies.notes)

    def entry(self, key: str, request: Request) -> dict[str, Any]:
        return {"custom_id": key, "params": self._bodies.of(request)}

    async def submit(self, entries: list[Any]) -> str:
        """Tries again only where no batch can have been made: a second one would be billed too."""
        headers = self._bodies.headers
        attempts = count(1)
        while True:
            try:
                with self._sorting_faults():
                    return (await self._batches.create(requests=entries, extra_headers=headers)).id
            except (RateLimitError, UnreachableError, RejectedError) as error:
                if (pause := pause_after(error, next(attempts))) is None:
                    raise SetupError(f"The batch was not submitted. {error}") from None
                await asyncio.sleep(pause)
            except CallError as error:
                raise SetupError(
                    f"{error} The batch may have been created all the same: "
                    "look in Anthropic's console before you run it again."
                ) from None

    async def outcomes(self, batch_id: str) -> dict[str, Outcome] | None:
        """Waits for the batch to end. None where the server does not know it."""
        pause, failures = FIRST_POLL_SECONDS, 0
        while True:
            try:
                with self._sorting_faults():
                    try:
                        batch = await self._batches.retrieve(batch_id)
                        if batch.processing_status == "ended":
                            return await self._download(batch)
                    except anthropic.NotFoundError:
                        return None
                failures = 0
            except CallError as error:
                failures += 1
                if failures == _FAILED_POLLS_IN_A_ROW:
                    raise SetupError(
                        f"{error} The batch goes on: run it again later to pick it up."
                    ) from None
            await asyncio.sleep(pause)
            pause = min(pause * 1.5, _LONGEST_POLL_SECONDS)

    async def close(self) -> None:
        await self._client.close()

    async def _download(self, batch: MessageBatch) -> dict[str, Outcome]:
        # Not `batches.results`, which sends the key to whatever address the server names.
        if not batch.results_url:
            raise CallError("The batch has ended without results.")
        url = str(self._client.base_url.join(batch.results_url))
        if _origin(url) != _origin(self._model.url):
            raise SetupError(
                f"The server of {self._model} keeps the batch's results at another origin, which "
                f"is not given your key. Check {self._model.provider.url_variable}, and run again."
            )
        body = await self._client.get(url, cast_to=bytes)
        return await asyncio.to_thread(self._read, body)

    def _read(self, body: bytes) -> dict[str, Outcome]:
        rows = [json.loads(line) for line in body.splitlines() if line.strip()]
        return {row["custom_id"]: self._outcome(row) for row in rows}

    def _outcome(self, row: dict[str, Any]) -> Outcome:
        try:
            result = MessageBatchIndividualResponse.construct(**row).result
            if result.type == "succeeded":
                return completion_of("anthropic", result.message.to_dict(warnings=False))
            if result.type != "errored":
                return CallError("The batch expired or was cancelled before the call was made.")
            status = _STATUS_OF.get(result.error.error.type, 500)
        except (ValueError, TypeError, AttributeError) as error:
            return lost_reply(error)
        except CallError as error:
            return error
        said = row["result"]["error"]
        if status == 400:
            self._bodies.adapt({"temperature": 0, "output_config": {}}, str(said))
        fault = status_fault(self._model, status, said, None)
        if isinstance(fault, FilteredError):
            return Completion(Reply(FILTERED), Tokens(0, 0))
        # A batch bills no request that it reports as failed.
        return CallError(str(fault)) if isinstance(fault, LostReplyError) else fault

    @contextmanager
    def _sorting_faults(self) -> Iterator[None]:
        try:
            yield
        except anthropic.APIStatusError as error:
            retry_after = error.response.headers.get("retry-after")
            raise status_fault(self._model, error.status_code, error.body, retry_after) from None
        except (anthropic.APIError, ValueError, TypeError, AttributeError, KeyError) as error:
            if type(error.__cause__).__name__ in ("ConnectError", "ConnectTimeout", "ProxyError"):
                raise unreachable(self._model) from None
            raise lost_reply(error) from None


def _origin(url: str) -> tuple[str, str | None, int | None]:
    parts = urlsplit(url)
    return parts.scheme, parts.hostname, parts.port or {"http": 80, "https": 443}.get(parts.scheme)
