"""`record`: runs a command behind the proxy, and keeps the prompts that it sent."""

import asyncio
import json
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryFile
from typing import IO

from ablato.app.recording.keeping import Spool, keep_prompts
from ablato.app.recording.process import program_of, run_in_foreground, upstreams_here
from ablato.chat import Reply, Sent
from ablato.models.proxy.server import MOST_BYTES, Call, Forward, open_proxy
from ablato.prompt.recordings.types import RecordedRequest
from ablato.store import open_store
from ablato.store.connection import home_folder
from ablato.text.secrets import crossed_out
from ablato.wire.prose import acts_outside
from ablato.wire.requests import model_of, without_credentials
from ablato.workspace.boundary import workspace_of
from ablato.workspace.recordings import announce


@dataclass(frozen=True)
class Recorded:
    exit_code: int
    prompts: list[Path]
    left_out: Counter[str]
    """Requests that were passed on and not kept, by why."""
    notes: list[str]


def record(command: Sequence[str]) -> Recorded:
    program_of(command)
    root = workspace_of(Path.cwd())
    upstreams, notes = upstreams_here(root)
    with open_store() as store, TemporaryFile(dir=home_folder()) as file:
        listener = _Listener(file)

        async def run() -> int:
            async with open_proxy(upstreams, listener.hear) as variables:
                return await run_in_foreground(command, variables)

        code = asyncio.run(run())
        kept = keep_prompts(store, listener.spool, root, command)
    if kept:
        announce(root)
    left_out = listener.left_out
    left_out["with no instructions that recur"] = listener.spool.size - sum(kept.values())
    return Recorded(code, list(kept), +left_out, notes)


class _Listener:
    def __init__(self, file: IO[bytes]) -> None:
        self.spool, self.left_out = Spool(file), Counter[str]()
        self._calls = 0

    async def hear(self, call: Call, forward: Forward) -> None:
        self._calls += 1
        number = self._calls
        status, completion = await forward(None)
        if call.api is None:
            self.left_out["that asked for no reply, such as for embeddings"] += 1
        elif call.size > MOST_BYTES:
            self.left_out[f"over {MOST_BYTES // 10**6} MB"] += 1
        elif call.body is None or not (model := model_of(call.path, call.body)):
            self.left_out["that could not be read"] += 1
        elif status != 200:
            self.left_out[f"that got the status {status}" if status else "that got no answer"] += 1
        elif acts_outside(call.body):
            self.left_out["that would act on a stored conversation or a remote tool again"] += 1
        else:
            reply = completion.reply if completion else Reply("")
            body, said = (_cleared(x, call.keys) for x in (json.dumps(call.body), reply.text))
            sent = Sent(call.api, without_credentials(call.path), body)
            request = RecordedRequest(number, sent, said, tuple(x.name for x in reply.tool_calls))
            self.spool.add(
                f"{call.provider.prefix}/{model}", call.provider.url_variable or "", request
            )


def _cleared(text: str, keys: Sequence[str]) -> str:
    for key in keys:
        text = text.replace(key, "[key]")
    return crossed_out.__wrapped__(text)
