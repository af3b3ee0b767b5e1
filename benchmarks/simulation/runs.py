"""Runs Ablato on a simulated world, over a real loopback server and a store of its own."""

import json
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from benchmarks.simulation.bots import Bot
from benchmarks.simulation.recordings import Replay
from benchmarks.simulation.world import World
from tests.support.provider import Provider
from tests.support.runs import prompt_text

MODEL = "openai/gpt-4o-mini"
"""For its price: the replies are simulated."""
Simulated = World | Bot | Replay


def text_of(world: Simulated, scenarios: int | None = None) -> str:
    questions = list(world.questions)
    # Beyond the domain's own questions, the same ones are asked by numbered customers.
    questions += [f"{questions[n % 8]} #{n}" for n in range(len(questions), scenarios or 0)]
    return prompt_text(
        [line.text for line in world.lines], questions, model=MODEL, **world.settings
    )


@contextmanager
def served(world: Simulated, scenarios: int | None = None) -> Iterator[tuple[Path, Provider]]:
    """The prompt's file, with this process's environment pointed at the world's model."""
    with Provider() as provider, tempfile.TemporaryDirectory() as folder:
        provider.answer = lambda system, user: world.answer(system, user.partition(" #")[0])
        os.environ.update(provider.environment, ABLATO_HOME=folder)
        path = Path(folder, "world.prompt")
        path.write_text(text_of(world, scenarios), encoding="utf-8")
        yield path, provider


@dataclass(frozen=True)
class Footprint:
    calls: int
    seconds: float
    megabytes: float


def run_command(path: Path, *flags: str) -> Footprint:
    """`ablato run` in a process of its own, start-up included."""
    command = [sys.executable, "-m", "ablato", "run", str(path), "--yes", "--format=json", *flags]
    started = time.monotonic()
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as process:
        assert process.stdout
        result = json.load(process.stdout)
        usage = os.wait4(process.pid, 0)[2]
    assert result["incomplete"] is None, result["incomplete"]
    return Footprint(result["calls"]["made"], time.monotonic() - started, usage.ru_maxrss / 1024)
