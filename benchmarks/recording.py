"""Recording: the proxy's delay, its memory, locating in a large workspace, and `--command`.

python -m benchmarks.recording [delay] [memory] [locating] [command]
"""

import asyncio
import os
import random
import subprocess
import sys
import sysconfig
import time
from collections import Counter
from itertools import cycle
from pathlib import Path
from statistics import fmean, median
from tempfile import TemporaryDirectory

from ablato.measure.by_tests import measure_by_tests
from ablato.measure.subject import WHOLE, Variant
from ablato.prompt.recordings.locating import matches_of, sieve
from ablato.results import SegmentResult
from ablato.text.spans import Source
from ablato.workspace.searching import workspace_texts
from tests.support.provider import Provider

_APP = """
import http.client, json, os, statistics, sys, time, urllib.parse
url = urllib.parse.urlsplit(os.environ["OPENAI_BASE_URL"])
connection, waits = http.client.HTTPConnection(url.netloc), []
system = " ".join(f"Keep to rule number {n} of the shop." for n in range(200))
for n in range(int(sys.argv[1])):
    messages = [{"role": "system", "content": system}, {"role": "user", "content": f"Case {n}?"}]
    body = json.dumps({"model": "m", "messages": messages, "stream": True})
    began = time.perf_counter()
    connection.request("POST", url.path + "/chat/completions", body.encode())
    response = connection.getresponse()
    response.read(1)
    waits.append(time.perf_counter() - began)
    response.read()
print(statistics.median(waits))
"""
_LINES, _NEEDED, _TESTS, _FLAKE = 100, 8, 20, 0.05


def _app(requests: int, is_recorded: bool) -> tuple[float, int]:
    """The median wait for a first byte, and the peak of memory in MB."""
    prefix = [sys.executable, "-m", "ablato", "record", "--"] * is_recorded
    with Provider() as provider, TemporaryDirectory() as folder:
        environment = {"PATH": os.environ["PATH"], "ABLATO_HOME": folder} | provider.environment
        command = [*prefix, sys.executable, "-c", _APP, str(requests)]
        with subprocess.Popen(
            command, cwd=folder, env=environment, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL
        ) as process:
            assert process.stdout
            return float(process.stdout.read()), os.wait4(process.pid, 0)[2].ru_maxrss // 1024


def delay() -> None:
    direct, proxied = (median(_app(300, x)[0] for _ in range(3)) * 1000 for x in (False, True))
    print(f"First byte: {proxied:.1f} ms through the proxy, {direct:.1f} ms without")


def memory() -> None:
    sizes = {count: _app(count, True)[1] for count in (1000, 5000, 10_000)}
    print(f"Megabytes by requests: {sizes}; the last two, {sizes[10_000] / sizes[5000]:.2f}×")


def locating() -> None:
    """The files are those of Python's own library, over and over."""
    library = sorted(Path(sysconfig.get_path("stdlib")).glob("*/*.py"))
    sentences = [f"If the guest asks for room {n}, say that it is not free." for n in range(200)]
    with TemporaryDirectory() as folder:
        for number, file in zip(range(10_000), cycle(library), strict=False):
            Path(folder, f"{number}.py").write_bytes(file.read_bytes())
        Path(folder, "app.py").write_text(repr("\n".join(sentences)))
        began = time.perf_counter()
        size = sum(len(file.read_bytes()) for file in Path(folder).iterdir())
        reading, began = time.perf_counter() - began, time.perf_counter()
        found = matches_of(
            sentences,
            (Source(str(x), y) for x, y in workspace_texts(Path(folder), sieve(sentences))),
        )
        seconds = time.perf_counter() - began
    located = sum(len(matches) == 1 for matches in found.values())
    print(
        f"Located {located} of 200 in 10,000 files of {size / 1e6:.0f} MB: {seconds:.1f} s, "
        f"{seconds / reading:.0f}× reading them"
    )


async def simulated_suite(
    dice: random.Random, fails_without: float = 1.0
) -> tuple[set[int], list[SegmentResult], int]:
    """Each needed line is needed by one test or two, so a test may need several."""
    needed = set(dice.sample(range(_LINES), _NEEDED))
    needs: list[set[int]] = [set() for _ in range(_TESTS)]
    for line in needed:
        for test in dice.sample(needs, dice.randint(1, 2)):
            test.add(line)
    runs = []

    async def run(variant: Variant) -> dict[str, bool]:
        runs.append(variant)
        return {
            str(number): dice.random() >= _FLAKE
            and not (own & variant and dice.random() < fails_without)
            for number, own in enumerate(needs)
        }

    unedited = [await run(WHOLE)]
    while len(unedited) < 3 and not all(any(x[name] for x in unedited) for name in unedited[0]):
        unedited.append(await run(WHOLE))
    return needed, await measure_by_tests(run, unedited, _LINES, None), len(runs)


def command(seeds: range = range(1000, 1100)) -> None:
    for fails_without in (1.0, 0.8):
        counts, runs = Counter[str](), []
        for seed in seeds:
            needed, results, made = asyncio.run(simulated_suite(random.Random(seed), fails_without))
            verdicts = [
                f"{'needed' if at in needed else 'other'} {x.verdict}"
                for at, x in enumerate(results)
            ]
            counts.update(verdicts)
            counts["suites with 7 and no false one"] += (
                verdicts.count("needed critical") >= 7 and "other critical" not in verdicts
            )
            runs.append(made)
        print(
            f"{len(seeds)} simulated suites, failing {fails_without:.0%} of the time without a "
            f"needed line:"
        )
        print(f"  {fmean(runs):.0f} runs, at most {max(runs)}; {dict(sorted(counts.items()))}")


if __name__ == "__main__":
    parts = {x.__name__: x for x in (delay, memory, locating, command)}
    for chosen in sys.argv[1:] or parts:
        parts[chosen]()
