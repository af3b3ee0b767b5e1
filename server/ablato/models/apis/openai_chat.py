"""Any server that speaks OpenAI's chat completions, the embedded engine among them."""

import asyncio
import re
from collections.abc import Callable
from dataclasses import replace

from ablato.chat import Api, Request
from ablato.models.apis import openai_responses
from ablato.models.apis.http import client_for, post
from ablato.models.apis.openai_bodies import ChatBodies
from ablato.models.apis.replies import completion_of, outcome_of
from ablato.models.completion import Completion
from ablato.models.cut_prompts import counts_whole_prompt
from ablato.models.faults import (
    is_filtered,
    status_fault,
)
from ablato.models.provider import ModelName

_ASKS_FOR_RESPONSES = re.compile("v1/responses|Responses API")


class OpenAIChat:
    def __init__(
        self,
        model: ModelName,
        url: str,
        headers: dict[str, str],
        sign: Callable[[], dict[str, str]] | None = None,
    ) -> None:
        """`sign` gives headers that expire. It may block."""
        self._model, self._sign, self._bodies = model, sign, ChatBodies(model)
        self._client = client_for(url, headers)
        self._api: Api = "chat"

    @property
    def notes(self) -> list[str]:
        return self._bodies.notes

    async def complete(self, request: Request) -> Completion:
        api, sent = self._api, self._bodies.of(request)
        path, wire = "chat/completions", sent
        if api == "responses":
            self._bodies.unsent |= sent.keys() & openai_responses.UNSUPPORTED
            path, wire = "responses", openai_responses.request_of(sent)
        headers = await asyncio.to_thread(self._sign) if self._sign else {}
        response = await post(self._client, self._model, path, json=wire, headers=headers)
        status, body = outcome_of(api, response.status_code, response.text)
        if status == 200:
            done = completion_of(api, body)
            return replace(done, counts_whole_prompt=counts_whole_prompt(request, done.usage))
        if status in (400, 404) and api == "chat" and _needs_responses(request, str(body)):
            self._api = "responses"
            return await self.complete(request)
        if status in (400, 422) and not is_filtered(status, body):
            self._bodies.adapt(sent, str(body), request.sampling.reasoning)
            # Judged by what was sent, since a call beside this one may have adapted already.
            if self._bodies.of(request) != sent:
                return await self.complete(request)
        raise status_fault(self._model, status, body, response.headers.get("retry-after"))

    async def close(self) -> None:
        await self._client.aclose()


def _needs_responses(request: Request, complaint: str) -> bool:
    """Some models take tools and reasoning together only there."""
    wants_both = request.tools and request.sampling.reasoning not in (None, "none")
    refuses_both = "reasoning_effort" in complaint and "tool" in complaint
    return bool(_ASKS_FOR_RESPONSES.search(complaint) or (wants_both and refuses_both))
