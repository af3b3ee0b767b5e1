"""What a prompt of production size yields and costs. The model is simulated.

python -m benchmarks.production [FIRST_SEED [COUNT]]
"""

import asyncio
import os
import sys
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

from ablato.app.planning.options import RunOptions
from ablato.app.prune import prune_job
from ablato.app.run import run_job
from ablato.results import RunResult
from ablato.workspace.loading import load_prompt
from benchmarks.measuring import print_means
from benchmarks.scoring import NEEDED
from benchmarks.simulation.production import Shop, make_shop
from tests.support.provider import Provider
from tests.support.runs import prompt_text

_UNCAPPED = RunOptions(max_calls=20_000, max_cost=100)


@contextmanager
def _served(shop: Shop) -> Iterator[Path]:
    with Provider() as provider, TemporaryDirectory() as folder:
        provider.answer_to = shop.answer_to
        os.environ.update(provider.environment, ABLATO_HOME=folder)
        yield Path(folder, "shop.prompt")


def _run(path: Path, shop: Shop, options: RunOptions) -> tuple[RunResult, int, float]:
    """With the calls and dollars of its estimate."""
    path.write_text(prompt_text([x.text for x in shop.lines], shop.questions, **shop.settings))
    job = run_job(path, load_prompt(path), options)
    return asyncio.run(job.run()), job.estimate.calls, job.estimate.cost or 0.0


def _count(shop: Shop, run: RunResult, works: bool, verdicts: tuple[str, ...]) -> int:
    pairs = zip(shop.lines, run.segments, strict=True)
    return sum(bool(line.effect) == works and x.verdict in verdicts for line, x in pairs)


def figures(seed: int) -> dict[str, float]:
    shop = make_shop(seed)
    with _served(shop) as path:
        run, calls, dollars = _run(path, shop, _UNCAPPED)
        assert run.cost and not run.incomplete, run.incomplete
        also = frozenset({"unused"})
        pruning = asyncio.run(prune_job(path, load_prompt(path), _UNCAPPED, also).run())
        left = {line.effect for line in shop.lines if line.text in pruning.texts[None]}
        found = {
            "Working lines found, of 28": _count(shop, run, True, NEEDED),
            "Working lines called ignored": _count(shop, run, True, ("ignored",)),
            "Working lines called unused": _count(shop, run, True, ("unused",)),
            "Other lines ignored or unused, of 132": _count(
                shop, run, False, ("ignored", "unused")
            ),
            "Other lines called working": _count(shop, run, False, NEEDED),
            "Calls": run.calls.made,
            "Dollars": run.cost,
            "Estimated calls over calls": calls / run.calls.made,
            "Estimated dollars over dollars": dollars / run.cost,
            "prune --also unused: share of tokens cut": 1
            - pruning.saving.tokens_after / pruning.saving.tokens_before,
            "prune: effects lost": len({line.effect for line in shop.lines} - left),
            "prune: dollars": pruning.usage.cost or 0.0,
        }
        at = seed % len(shop.lines)
        shop.lines[at] = replace(shop.lines[at], text=f"Note: {shop.lines[at].text}")
        found["Calls after an edit, over the run's"] = (
            _run(path, shop, _UNCAPPED)[0].calls.made / run.calls.made
        )
    shop = make_shop(seed)
    with _served(shop) as path:
        runs = [_run(path, shop, RunOptions())[0]]
        while runs[-1].incomplete:
            runs.append(_run(path, shop, RunOptions())[0])
    return found | {
        "Default caps: working lines found": _count(shop, runs[0], True, NEEDED),
        "Default caps: dollars of going on, over one run's": sum(x.cost or 0 for x in runs)
        / run.cost,
    }


def main(first_seed: int = 1000, count: int = 4) -> None:
    with ProcessPoolExecutor() as pool:
        print_means(list(pool.map(figures, range(first_seed, first_seed + count))))


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
