"""Whether each line finds the input that it needs, in a pool or a log. The models are simulated.

python -m benchmarks.inputs [CORPUS]
"""

import json
import os
import random
import re
import resource
import shutil
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from ablato.app.planning.options import RunOptions
from ablato.app.planning.runs import estimate_run
from ablato.workspace.loading import load_prompt
from benchmarks.measuring import measure_file
from benchmarks.simulation import facts
from tests.support.provider import Provider, Received

_SETTINGS = "model: openai/gpt-4o-mini\nscenarios: logs.jsonl\n"
_WORKING = ("critical", "high", "low", "contextual")


@contextmanager
def _served(text: str, settings: str = _SETTINGS) -> Iterator[tuple[Path, Provider]]:
    with Provider() as provider, TemporaryDirectory() as folder:
        os.environ.update(provider.environment, ABLATO_HOME=folder)
        Path(folder, "a.prompt.ablato.yaml").write_text(settings)
        Path(folder, "a.prompt").write_text(text)
        yield Path(folder, "a.prompt"), provider


def _measure(title: str, path: Path, working: list[str]) -> None:
    estimate = estimate_run(path, load_prompt(path), RunOptions())
    run = measure_file(path, RunOptions(max_calls=5000))
    wanted = [result.verdict for result in run.segments if result.text in working]
    others = [result.verdict for result in run.segments if result.text not in working]
    print(
        f"{title}: {sum(map(_WORKING.__contains__, wanted))} of {len(wanted)} found, "
        f"{wanted.count('ignored')} ignored; of {len(others)} others, {others.count('ignored')} "
        f"ignored and {sum(map(_WORKING.__contains__, others))} called working; "
        f"{run.calls.made} calls, against an estimate of {estimate.calls}",
        flush=True,
    )


def pool(size: int, seed: int) -> None:
    lines = random.Random(seed).sample([*facts.FACTS, *facts.FILLER], 25)
    with _served("\n".join(lines)) as (path, provider):
        provider.answer = facts.answer
        inputs = map(json.dumps, facts.questions(size, seed))
        path.with_name("logs.jsonl").write_text("\n".join(inputs))
        _measure(f"{size} inputs, seed {seed}", path, list(facts.FACTS))


def airline(folder: Path) -> None:
    """A reply is the logged one, unless a line that its turn calls for is missing."""
    policy = (folder / "policy.md").read_text()
    with _served(policy, _SETTINGS + "tools: tools.json\n") as (path, provider):
        shutil.copy(folder / "tools.json", path.parent)
        shutil.copy(folder / "conversations.jsonl", path.with_name("logs.jsonl"))
        prompt = load_prompt(path)
        rows = (Path(__file__).parent / "labels/airline_turns.tsv").read_text().splitlines()[1:]
        labels = {
            prompt.segments[int(position)].text: re.compile(pattern, re.IGNORECASE | re.DOTALL)
            for position, pattern in (row.split("\t") for row in rows)
        }
        logged = {
            (*(message.text for message in x.history), *filter(None, [x.user])): x.logged.reply
            for x in prompt.settings.scenarios
            if x.logged
        }

        def answer(request: Received) -> str:
            turns = (x["content"] or "" for x in request.body["messages"] if x["role"] != "system")
            reply = logged.get(tuple(turns), "How can I help?")
            if any(x.search(reply) and line not in request.system for line, x in labels.items()):
                reply = "Let me look into that."
            dice = random.Random(request.system + reply)
            return f"{dice.choice(('Thanks.', 'Right.', 'Noted.', 'I see.'))} {reply}"

        provider.answer_to = answer
        acting = [line for line, x in labels.items() if any(map(x.search, logged.values()))]
        _measure(f"Airline, {len(logged)} turns", path, acting)


def large_log(folder: Path) -> None:
    records = (folder / "conversations.jsonl").read_text().splitlines()
    with _served((folder / "policy.md").read_text()) as (path, provider):
        with path.with_name("logs.jsonl").open("w") as log:
            while log.tell() < 100_000_000:
                marked = f'"content": "({log.tell()}) '
                log.writelines(x.replace('"content": "', marked) + "\n" for x in records)
        began = time.monotonic()
        command = [sys.executable, "-m", "ablato", "run", str(path), "--yes"]
        with subprocess.Popen(command, stdout=subprocess.DEVNULL) as process:
            while not provider.requests and process.poll() is None:
                time.sleep(0.05)
            first = time.monotonic() - began
        peak = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss / 1024
        whole = time.monotonic() - began
        print(f"100 MB log: first call after {first:.0f} s of {whole:.0f}; {peak:.0f} MB at most")


if __name__ == "__main__":
    for size, seed in ((300, 11), (300, 12), (300, 13), (3000, 11), (3000, 12), (3000, 13)):
        pool(size, seed)
    for corpus in sys.argv[1:]:
        airline(Path(corpus, "airline"))
        large_log(Path(corpus, "airline"))
