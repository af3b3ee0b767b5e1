"""Bedrock's Converse API, which serves the models there that are not Claude."""

import asyncio
import json
from itertools import groupby
from typing import Any
from urllib.parse import quote

import boto3
from botocore.auth import SigV4Auth
from botocore.awsrequest import AWSRequest
from botocore.exceptions import BotoCoreError

from ablato.chat import Message, Request, Tool, with_call_ids
from ablato.errors import SetupError
from ablato.models.adapter import encodable, no_reasoning, unsent_note
from ablato.models.apis import bearer
from ablato.models.apis.http import client_for, post
from ablato.models.apis.replies import completion_of, outcome_of
from ablato.models.completion import Completion
from ablato.models.faults import lost_reply, status_fault
from ablato.models.provider import ModelName, from_environment


class BedrockConverse:
    def __init__(self, model: ModelName) -> None:
        self._model, self._unsent = model, set[str]()
        try:
            self._session = boto3.Session(region_name=from_environment("AWS_REGION") or None)
        except BotoCoreError as error:
            raise SetupError(
                f"{model} is not set up ({type(error).__name__}). Check AWS_PROFILE."
            ) from None
        if not (region := self._session.region_name):
            raise SetupError(f"{model} is not set up. Set AWS_REGION.")
        base = model.custom_url or f"https://bedrock-runtime.{region}.amazonaws.com"
        self._url = f"{base}/model/{quote(model.name, safe='')}/converse"
        self._client = client_for(base, {"content-type": "application/json"})

    @property
    def notes(self) -> list[str]:
        return unsent_note(self._model, self._unsent)

    async def complete(self, request: Request) -> Completion:
        if request.sampling.reasoning not in (None, "none"):
            raise no_reasoning(self._model, request.sampling.reasoning)
        body = json.dumps(self._body(request))
        headers = bearer(self._model.key) or await asyncio.to_thread(self._signed, body)
        response = await post(self._client, self._model, self._url, content=body, headers=headers)
        status, reply = outcome_of("chat", response.status_code, response.text)
        if status != 200:
            raise status_fault(self._model, status, reply, response.headers.get("retry-after"))
        try:
            return completion_of("anthropic", _as_anthropic(reply))
        except (LookupError, TypeError) as error:
            raise lost_reply(error) from None

    async def close(self) -> None:
        await self._client.aclose()

    def _body(self, request: Request) -> dict[str, Any]:
        sampling, others = request.sampling, dict(request.sampling.others)
        inference: dict[str, Any] = {
            "maxTokens": request.max_tokens,
            "temperature": sampling.temperature,
        }
        inference |= {"stopSequences": list(sampling.stop)} if sampling.stop else {}
        inference |= {"topP": others.pop("top_p")} if "top_p" in others else {}
        self._unsent |= others.keys() | ({"output schema"} if sampling.schema else set())
        said = [x for x in with_call_ids(request.messages) if x[0].role != "system" and _blocks(*x)]
        # Roles must take turns, and a tool's result is the user's.
        turns = groupby(said, lambda x: "assistant" if x[0].role == "assistant" else "user")
        system = [x for x in request.messages if x.role == "system"]
        body = {
            "system": [block for message in system for block in _blocks(message, [])],
            "messages": [
                {"role": role, "content": [y for x in run for y in _blocks(*x)]}
                for role, run in turns
            ],
            "inferenceConfig": inference,
            "toolConfig": request.tools and {"tools": list(map(_tool, request.tools))},
        }
        return {key: value for key, value in body.items() if value}

    def _signed(self, body: str) -> dict[str, str]:
        request = AWSRequest("POST", self._url, {"content-type": "application/json"}, body)
        try:
            SigV4Auth(
                self._session.get_credentials(), "bedrock", self._session.region_name
            ).add_auth(request)
        except BotoCoreError as error:
            raise SetupError(
                f"{self._model} found no usable credentials ({type(error).__name__}). "
                "Sign in with your cloud's own tool, or set its variables."
            ) from None
        return dict(request.headers)


def _blocks(message: Message, ids: list[str]) -> list[dict[str, Any]]:
    text = [{"text": encodable(message.text)}] if message.text.strip() else []
    if message.role == "tool":
        return [{"toolResult": {"toolUseId": ids[0], "content": text}}]
    uses = (
        {"toolUseId": call_id, "name": call.wire_name, "input": json.loads(call.arguments)}
        for call, call_id in zip(message.tool_calls, ids, strict=True)
    )
    return [*text, *({"toolUse": use} for use in uses)]


def _tool(tool: Tool) -> dict[str, Any]:
    described = {"description": encodable(tool.description)} if tool.description else {}
    schema = {"json": json.loads(tool.parameters)}
    return {"toolSpec": {"name": tool.wire_name, **described, "inputSchema": schema}}


def _as_anthropic(reply: Any) -> dict[str, Any]:
    blocks, usage = reply["output"]["message"]["content"], reply["usage"]
    texts = [{"type": "text", **x} for x in blocks if "text" in x]
    return {
        "content": [
            *texts,
            *({**x["toolUse"], "type": "tool_use"} for x in blocks if "toolUse" in x),
        ],
        "stop_reason": reply["stopReason"].replace("guardrail_intervened", "refusal"),
        "usage": {"input_tokens": usage["inputTokens"], "output_tokens": usage["outputTokens"]},
    }
