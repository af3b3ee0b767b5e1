"""Server start, edit to hints, and how parsing grows. In CPU time, which other load barely moves.

python -m benchmarks.responsiveness [start] [hints] [neighbour] [code] [growth] [repeats]
"""

import json
import os
import resource
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import count, product
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from typing import Any

from ablato.prompt import parse
from tests.support.texts import DIALECT_SAMPLES, REPEATS, repeated, sample

_SERVER = ("-m", "ablato", "lsp")
_BARE_IMPORT = ("-c", "import pygls.lsp.server; print(flush=True); input()")
_STARTS = 5
_EDITS = 40


class _Client:
    """The least that speaks the protocol, so that the time is the server's."""

    def __init__(self, process: subprocess.Popen[bytes]) -> None:
        assert process.stdin and process.stdout
        self.input, self.output = process.stdin, process.stdout
        self._ids = count()

    def send(self, method: str, params: object, **more: int) -> None:
        body = json.dumps({"jsonrpc": "2.0", "method": method, "params": params, **more}).encode()
        self.input.write(b"Content-Length: %d\r\n\r\n%b" % (len(body), body))
        self.input.flush()

    def ask(self, method: str, params: object) -> Any:
        request = next(self._ids)
        self.send(method, params, id=request)
        while True:
            length = int(self.output.readline().partition(b":")[2])
            while self.output.readline().strip():
                pass
            message = json.loads(self.output.read(length))
            if message.get("id") == request and "method" not in message:
                return message["result"]

    def initialize(self) -> None:
        self.ask("initialize", {"processId": None, "rootUri": None, "capabilities": {}})


@contextmanager
def _python(arguments: tuple[str, ...], cpu: list[float]) -> Iterator[_Client]:
    """Adds to `cpu` the seconds that the process has used when the block ends."""
    before = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
    with (
        TemporaryDirectory() as home,
        subprocess.Popen(
            [sys.executable, *arguments],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            env=os.environ | {"ABLATO_HOME": home},
        ) as process,
    ):
        try:
            yield _Client(process)
        finally:
            process.kill()
    cpu.append(sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - before)


def start() -> None:
    bare: list[float] = []
    ours: list[float] = []
    for _ in range(_STARTS):
        with _python(_BARE_IMPORT, bare) as client:
            client.output.readline()
        with _python(_SERVER, ours) as client:
            client.initialize()
    ratio = median(ours) / median(bare)
    print(f"Server start: {ratio:.2f}× a bare pygls import ({median(bare):.2f} s)")


def _edit_to_hints(client: _Client, path: Path, text: str, edits: int) -> list[float]:
    document = {"uri": path.as_uri()}
    lines = {"start": {"line": 0, "character": 0}, "end": {"line": 10_000, "character": 0}}
    request = {"textDocument": document, "range": lines}
    client.initialize()
    client.send("initialized", {})
    opened = document | {"languageId": "plaintext", "version": 0, "text": text}
    client.send("textDocument/didOpen", {"textDocument": opened})
    hints = len(client.ask("textDocument/inlayHint", request))
    waits = []
    for version in range(1, edits + 1):
        began = time.perf_counter()
        changes = [
            {"text": f"{text}\n      # Style\n      Always use at most {version + 1} sentences.\n"}
        ]
        changed = {"textDocument": document | {"version": version}, "contentChanges": changes}
        client.send("textDocument/didChange", changed)
        assert len(client.ask("textDocument/inlayHint", request)) == hints + 1
        waits.append(time.perf_counter() - began)
    return waits


def hints() -> None:
    """A session with edits less one without, so the first parse and its imports do not count."""
    for size, (dialect, (name, _, _)) in product((10_000, 100_000), DIALECT_SAMPLES.items()):
        cpu: list[float] = []
        for edits in (0, _EDITS):
            with TemporaryDirectory() as folder, _python(_SERVER, cpu) as client:
                waits = _edit_to_hints(client, Path(folder) / name, sample(dialect, size), edits)
        print(
            f"Edit to hints at {size // 1000} KB, {dialect}:"
            f" {(cpu[1] - cpu[0]) / _EDITS * 1000:.0f} ms of CPU,"
            f" {median(waits) * 1000:.0f} ms by the clock"
        )


def neighbour() -> None:
    """Hovers in a small file, while someone types in one of 1 MB and before."""
    with TemporaryDirectory() as folder, _python(_SERVER, []) as client:
        _edit_to_hints(client, Path(folder, "small.prompt"), sample("plain", 1000), 1)
        small, large = ({"uri": Path(folder, x).as_uri()} for x in ("small.prompt", "big.prompt"))

        def hovers() -> Iterator[float]:
            for _ in range(10):
                began, place = time.perf_counter(), {"line": 1, "character": 5}
                assert client.ask("textDocument/hover", {"textDocument": small, "position": place})
                yield time.perf_counter() - began
                time.sleep(0.05)

        alone, text, waits = median(hovers()), sample("plain", 1_000_000), list[float]()
        opened = large | {"languageId": "plaintext", "version": 0, "text": text}
        client.send("textDocument/didOpen", {"textDocument": opened})
        for version in range(1, _EDITS):
            changes = [{"text": text + "x" * version}]
            changed = {"textDocument": large | {"version": version}, "contentChanges": changes}
            client.send("textDocument/didChange", changed)
            client.send("textDocument/codeLens", {"textDocument": large}, id=-version)
            waits += hovers()
    usual, slow, worst = (sorted(waits)[int(x * (len(waits) - 1))] * 1000 for x in (0.5, 0.99, 1))
    print(
        f"Hover beside 1 MB: median {usual:.0f} ms, 99th percentile {slow:.0f} ms, "
        f"worst {worst:.0f} ms; alone {alone * 1000:.0f} ms"
    )


def code() -> None:
    """Typing at the end of 5,000 lines of code that hold one prompt."""
    prompt = (
        "You are the assistant of a small bakery with very good bread. Answer in at most 12 words."
    )
    sources = {
        "bot.py": (f'SYSTEM = "{prompt}"\n', "def f{0}(x):\n    return x + {0}\n"),
        "bot.ts": (f'const SYSTEM = "{prompt}";\n', "function f{0}(x) {{\n  return x + {0}; }}\n"),
    }
    lines = {"start": {"line": 0, "character": 0}, "end": {"line": 50, "character": 0}}
    for name, (head, function) in sources.items():
        text, waits = head + "".join(map(function.format, range(2500))), []
        with TemporaryDirectory() as folder, _python(_SERVER, []) as client:
            document = {"uri": Path(folder, name).as_uri()}
            client.initialize()
            opened = document | {"languageId": "plaintext", "version": 0, "text": text}
            client.send("textDocument/didOpen", {"textDocument": opened})
            for version in range(1, _EDITS):
                began, changes = time.perf_counter(), [{"text": text + "x" * version}]
                edited = document | {"version": version}
                client.send(
                    "textDocument/didChange", {"textDocument": edited, "contentChanges": changes}
                )
                assert client.ask(
                    "textDocument/inlayHint", {"textDocument": document, "range": lines}
                )
                waits.append(time.perf_counter() - began)
        print(f"Edit to hints in 5,000 lines of {name}: {median(waits) * 1000:.0f} ms by the clock")


def _parse_seconds(text: str, name: str) -> float:
    began = time.process_time()
    prompt = parse(text, name)
    seconds = time.process_time() - began
    assert prompt.segments or len(text) < 1_000_000, "A refusal is not a parse."
    return seconds


def growth() -> None:
    for dialect, (name, _, _) in DIALECT_SAMPLES.items():
        _parse_seconds(sample(dialect, 1000), name)
        small, large = (_parse_seconds(sample(dialect, n), name) for n in (100_000, 1_000_000))
        print(f"Parse, {dialect}: {large:.1f} s at 1 MB, {large / small:.1f}× the time of 100 KB")


def repeats() -> None:
    """Four times the text takes 4× the time where parsing is linear, and 16× where quadratic."""
    for shape in REPEATS:
        small, large = (_parse_seconds(repeated(shape, n), "a.prompt") for n in (10_000, 40_000))
        print(f"Repeats of {shape!r}: {large * 1000:.0f} ms at 40 KB, {large / small:.1f}× 10 KB")


if __name__ == "__main__":
    parts = {part.__name__: part for part in (start, hints, neighbour, code, growth, repeats)}
    for chosen in sys.argv[1:] or parts:
        parts[chosen]()
