"""A loopback server that speaks the Anthropic, OpenAI-compatible and Voyage wire formats."""

import base64
import json
import re
import struct
import threading
import zlib
from collections import deque
from contextlib import suppress
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from uuid import uuid4

from tests.support.streaming import streamed

KEY = "sk-test-0123456789abcdef"
KEY_VARIABLES = (
    "ANTHROPIC_API_KEY",
    "OPENAI_API_KEY",
    "GEMINI_API_KEY",
    "OPENROUTER_API_KEY",
    "VOYAGE_API_KEY",
)
INPUT_TOKENS, OUTPUT_TOKENS = 20, 10
_APIS = {
    r"/v1/messages(\?beta=true)?": "anthropic",
    "(/openai)?/v1(beta/openai|/projects/.+/openapi)?/chat/completions": "openai",
    "/v1/responses": "responses",
    "/v1(beta)?/models/.+": "gemini",
    "/model/.+/converse": "converse",
    "/v1/embeddings": "voyage",
    "/model/.+/invoke|/v1/projects/.+:rawPredict": "anthropic",
}


def endpoints(url):
    """The variables that point every provider at `url`."""
    versioned = ("OPENAI", "GEMINI", "OLLAMA", "OPENROUTER", "VOYAGE", "ANTHROPIC_VERTEX")
    bare = ("ANTHROPIC_BASE_URL", "ANTHROPIC_BEDROCK_BASE_URL", "AZURE_OPENAI_ENDPOINT")
    bare += ("GOOGLE_GEMINI_BASE_URL",)
    return dict.fromkeys(bare, url) | {f"{name}_BASE_URL": f"{url}/v1" for name in versioned}


@dataclass(frozen=True)
class Received:
    api: str
    headers: dict
    body: dict
    path: str = ""

    @property
    def system(self):
        """With an agent's file, which goes as a message of the user's ahead of the first."""
        roles = [turn["role"] for turn in self.body.get("messages", [])[:2]]
        if roles == ["user", "user"] and "system" not in self.body:
            return self._turns("user")[0]
        apart = self.body.get("system") or self.body.get("instructions")
        apart = apart or self.body.get("systemInstruction", {}).get("parts")
        return "\n\n".join(
            [_text(apart), *self._turns("system"), *self._turns("developer")]
        ).strip()

    @property
    def user(self):
        return "".join(self._turns("user")[-1:])

    @property
    def tools(self):
        """The schema of each tool that was offered, by its name."""
        offered = self.body.get("tools", [])
        functions = (
            y for x in offered for y in x.get("functionDeclarations", [x.get("function", x)])
        )
        return {x["name"]: x.get("input_schema", x.get("parameters")) for x in functions}

    def _turns(self, role):
        turns = self.body.get("messages") or self.body.get("input") or self.body.get("contents", [])
        turns = [{"role": "user", "content": turns}] if isinstance(turns, str) else turns
        return [_text(x.get("content", x.get("parts"))) for x in turns if x.get("role") == role]


@dataclass(frozen=True)
class Fault:
    """An error in the API's own format, or `body` exactly as given."""

    status: int
    message: str = "Something went wrong."
    body: str | None = None
    headers: dict = field(default_factory=dict)


@dataclass(frozen=True)
class Answer:
    """For `Provider.answer` to return where plain text is not enough."""

    text: str
    truncated: bool = False
    refused: bool = False
    thinking: str = ""
    calls: tuple = ()
    """Pairs of a tool's name and its arguments. Only a tool that was offered is called."""
    model: str | None = None
    """The name that it reports, if not the one that was asked for."""
    usage: dict | None = None
    """Anthropic's count of tokens, if not the fixed one."""


class Provider:
    """Set `answer`, `embed` and `delay`; read `requests` and `most_at_once`.

    Each item of `faults` spoils one request. `fault_for` may spoil any that it chooses.
    """

    def __init__(self):
        self.answer = lambda system, user: "Hello."
        self.answer_to = lambda request: self.answer(request.system, request.user)
        self.embed = _count_words
        self.delay = 0.0
        self.faults = deque()
        self.fault_for = lambda request: None
        self.requests = []
        self.most_at_once = 0
        self._at_once = 0
        self._lock = threading.Lock()
        self._closing = threading.Event()
        self._server = _Server(("127.0.0.1", 0), _Handler)
        self._server.provider = self
        self.url = f"http://127.0.0.1:{self._server.server_port}"

    @property
    def environment(self):
        return endpoints(self.url) | dict.fromkeys(KEY_VARIABLES, KEY)

    def __enter__(self):
        threading.Thread(target=self._server.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self._closing.set()
        self._server.shutdown()
        self._server.server_close()

    def respond(self, request):
        with self._lock:
            self.requests.append(request)
            self._at_once += 1
            self.most_at_once = max(self.most_at_once, self._at_once)
            fault = self.faults.popleft() if self.faults else None
        self._closing.wait(self.delay)
        with self._lock:
            self._at_once -= 1
        if fault := fault or self.fault_for(request) or _refusal(request):
            body = _error(request.api, fault) if fault.body is None else fault.body
            return fault.status, fault.headers, body
        if request.api == "voyage":
            return 200, {}, json.dumps(_embeddings(request, self.embed))
        answer = self.answer_to(request)
        render = {
            "anthropic": _message,
            "openai": _completion,
            "responses": _response,
            "gemini": _candidates,
            "converse": _converse,
        }
        reply = render[request.api](request, Answer(answer) if isinstance(answer, str) else answer)
        if request.body.get("stream") or "alt=sse" in request.path:
            return 200, {"Content-Type": "text/event-stream"}, streamed(request.api, reply)
        return 200, {}, json.dumps(reply)


class _Server(ThreadingHTTPServer):
    request_queue_size = 128


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def handle(self):
        with suppress(ConnectionError):  # a cancelled client hangs up
            super().handle()

    def do_POST(self):
        length = int(self.headers["Content-Length"])
        sent = self.rfile.read(length)
        if len(sent) < length:
            return
        api = next((api for path, api in _APIS.items() if re.fullmatch(path, self.path)), None)
        if api is None:
            self.send_error(404)
            return
        headers = {name.lower(): value for name, value in self.headers.items()}
        request = Received(api, headers, json.loads(sent), self.path)
        status, extra_headers, body = self.server.provider.respond(request)
        self.send_response(status)
        usual = {"Content-Type": "application/json", "Content-Length": len(body.encode())}
        for name, value in (usual | extra_headers).items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(body.encode())

    def log_message(self, *_):
        pass


def _text(content):
    if isinstance(content, str):
        return content
    return "\n\n".join(part.get("text") or json.dumps(part) for part in content or ())


def _refusal(request):
    """What the real services are documented to refuse."""
    body = request.body
    if request.api == "voyage" and (len(body["input"]) > 1000 or "" in body["input"]):
        return Fault(400, "Input must be at most 1000 strings, none of them empty.")
    if request.api != "anthropic":
        return None
    if "temperature" in body and request.headers.get("anthropic-version") != "2023-06-01":
        return Fault(400, "temperature: Extra inputs are not permitted")
    if not body["messages"] or any(turn["role"] == "system" for turn in body["messages"]):
        return Fault(400, "messages: at least one user or assistant message is required")
    contents = [body.get("system", "absent"), *(turn["content"] for turn in body["messages"])]
    if not all(_text(content).strip() for content in contents):
        return Fault(400, "text content blocks must contain non-whitespace text")
    return None


def _error(api, fault):
    kinds = {401: "authentication_error", 404: "not_found_error", 429: "rate_limit_error"}
    other = "invalid_request_error" if fault.status < 500 else "api_error"
    error = {"type": kinds.get(fault.status, other), "message": fault.message}
    bodies = {
        "anthropic": {"type": "error", "error": error},
        "openai": {"error": error | {"param": None, "code": None}},
        "voyage": {"detail": fault.message},
    }
    return json.dumps(bodies.get(api, bodies["openai"]))


def _calls(request, answer):
    return [(f"call_{uuid4().hex}", *call) for call in answer.calls if call[0] in request.tools]


def _message(request, answer):
    content = [{"type": "thinking", "thinking": answer.thinking}] if answer.thinking else []
    content += [{"type": "text", "text": answer.text}] if answer.text else []
    content += [
        {"type": "tool_use", "id": call, "name": name, "input": arguments}
        for call, name, arguments in _calls(request, answer)
    ]
    ending = "refusal" if answer.refused else "end_turn"
    return {
        "id": "msg_1",
        "type": "message",
        "role": "assistant",
        "model": answer.model or request.body.get("model"),
        "content": content,
        "stop_reason": "max_tokens" if answer.truncated else ending,
        "stop_sequence": None,
        "usage": answer.usage or {"input_tokens": INPUT_TOKENS, "output_tokens": OUTPUT_TOKENS},
    }


def _completion(request, answer):
    message = {"role": "assistant", "content": answer.text or None, "reasoning": answer.thinking}
    message["tool_calls"] = [
        {"id": call, "type": "function", "function": {"name": name, "arguments": json.dumps(given)}}
        for call, name, given in _calls(request, answer)
    ]
    ending = "content_filter" if answer.refused else "stop"
    # Too few tokens for a long prompt would mean that the server had cut it.
    size = sum(len(_text(turn["content"]).encode()) for turn in request.body["messages"])
    read = INPUT_TOKENS if size < 1000 else size // 2
    choice = {
        "index": 0,
        "message": message,
        "finish_reason": "length" if answer.truncated else ending,
    }
    return {
        "id": "chatcmpl-1",
        "object": "chat.completion",
        "created": 1,
        "model": answer.model or request.body["model"],
        "choices": [choice],
        "usage": {
            "prompt_tokens": read,
            "completion_tokens": OUTPUT_TOKENS,
            "total_tokens": read + OUTPUT_TOKENS,
        },
    }


def _response(request, answer):
    said = {"type": "output_text", "text": answer.text, "annotations": []}
    message = {"type": "message", "id": "msg_1", "role": "assistant", "content": [said]}
    output = [message] * bool(answer.text) + [
        {
            "type": "function_call",
            "id": call,
            "call_id": call,
            "name": name,
            "arguments": json.dumps(given),
        }
        for call, name, given in _calls(request, answer)
    ]
    return {
        "id": "resp_1",
        "object": "response",
        "created_at": 1,
        "model": answer.model or request.body["model"],
        "status": "completed",
        "output": [item | {"status": "completed"} for item in output],
        "usage": {
            "input_tokens": INPUT_TOKENS,
            "output_tokens": OUTPUT_TOKENS,
            "total_tokens": INPUT_TOKENS + OUTPUT_TOKENS,
            "input_tokens_details": {"cached_tokens": 0},
            "output_tokens_details": {"reasoning_tokens": 0},
        },
    }


def _candidates(request, answer):
    calls = [
        {"functionCall": {"name": x, "args": given}} for _, x, given in _calls(request, answer)
    ]
    parts = [{"text": answer.text}] * bool(answer.text) + calls
    return {
        "candidates": [{"content": {"role": "model", "parts": parts}, "finishReason": "STOP"}],
        "usageMetadata": {"promptTokenCount": INPUT_TOKENS, "candidatesTokenCount": OUTPUT_TOKENS},
    }


def _converse(_request, answer):
    calls = [
        {"toolUse": {"toolUseId": "a", "name": x, "input": given}} for x, given in answer.calls
    ]
    return {
        "output": {"message": {"role": "assistant", "content": [{"text": answer.text}, *calls]}},
        "stopReason": "end_turn",
        "usage": {"inputTokens": INPUT_TOKENS, "outputTokens": OUTPUT_TOKENS},
    }


def _embeddings(request, embed):
    def encode(vector):
        if request.body.get("encoding_format") != "base64":
            return vector
        return base64.b64encode(struct.pack(f"<{len(vector)}f", *vector)).decode()

    data = [
        {"object": "embedding", "index": index, "embedding": encode(embed(text))}
        for index, text in enumerate(request.body["input"])
    ]
    usage = {"total_tokens": INPUT_TOKENS}
    return {"object": "list", "data": data, "model": request.body["model"], "usage": usage}


def _count_words(text):
    vector = [0.0] * 64
    for word in text.lower().split():
        vector[zlib.crc32(word.encode()) % len(vector)] += 1
    return vector
