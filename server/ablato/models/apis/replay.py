"""Sends a recorded request again, as the app sent it, with the user's key."""

from ablato.chat import Request
from ablato.errors import InputError
from ablato.models.apis import bearer
from ablato.models.apis.http import client_for, post
from ablato.models.apis.replies import completion_of, outcome_of
from ablato.models.completion import Completion
from ablato.models.faults import status_fault
from ablato.models.provider import ModelName, from_environment
from ablato.wire.requests import for_model

_KEY_HEADERS = {"azure": "api-key", "googleai": "x-goog-api-key"}


class Replay:
    notes = ()

    def __init__(self, model: ModelName) -> None:
        self._model = model
        name, key = (
            _KEY_HEADERS.get(model.provider.prefix),
            from_environment(model.provider.key_variable),
        )
        is_token = model.provider.prefix == "azure" and not key
        credentials = {name: model.key} if name and not is_token else bearer(model.key)
        self._client = client_for(model.url, credentials | model.custom_headers)

    async def complete(self, request: Request) -> Completion:
        if request.sent is None:
            raise InputError("Only its own requests can be sent for a recording.")
        sent, headers = (
            for_model(request.sent, self._model.name),
            {"content-type": "application/json"},
        )
        if sent.api == "anthropic":
            # No header is recorded. Only the older version of the API takes these.
            is_older = any(f'"{key}":' in sent.body for key in ("temperature", "top_p", "top_k"))
            headers["anthropic-version"] = "2023-06-01" if is_older else "2026-10-21"
        response = await post(
            self._client, self._model, sent.path, content=sent.body, headers=headers
        )
        status, body = outcome_of(sent.api, response.status_code, response.text)
        if status != 200:
            raise status_fault(self._model, status, body, response.headers.get("retry-after"))
        return completion_of(sent.api, body)

    async def close(self) -> None:
        await self._client.aclose()
