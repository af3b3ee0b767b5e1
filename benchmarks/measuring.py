"""Measures or prunes a prompt file the way the commands do, in this process."""

import asyncio
from collections.abc import Mapping, Sequence
from pathlib import Path
from statistics import fmean, median

from ablato.app.planning.options import RunOptions
from ablato.app.prune import prune_job
from ablato.app.run import run_job
from ablato.results import Pruning, RunResult
from ablato.workspace.loading import load_prompt


def measure_file(path: Path, options: RunOptions) -> RunResult:
    result = asyncio.run(run_job(path, load_prompt(path), options).run())
    assert result.incomplete is None, result.incomplete
    return result


def prune_file(path: Path) -> Pruning:
    pruning = asyncio.run(prune_job(path, load_prompt(path), RunOptions()).run())
    assert pruning.usage.incomplete is None, pruning.usage.incomplete
    return pruning


def print_means(trials: Sequence[Mapping[str, float]]) -> None:
    for name in trials[0]:
        values = [trial[name] for trial in trials]
        spread = f"{min(values):.2f} to {max(values):.2f}, median {median(values):.2f}"
        print(f"{name}: {fmean(values):.3f} ({spread}; {len(values)} runs)", flush=True)
