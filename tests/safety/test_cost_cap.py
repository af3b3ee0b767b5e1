import asyncio
import json

import pytest

from ablato.app.check_on_save import renew_baselines
from ablato.app.compare import models_job, versions_job
from ablato.app.planning.options import RunOptions
from ablato.app.prune import prune_job
from ablato.app.reword import reword_job
from ablato.app.run import run_job
from ablato.errors import SetupError
from ablato.models.prices import price_of
from ablato.models.providers import resolve_model
from ablato.prompt import parse
from ablato.workspace.history import logged_runs
from ablato.workspace.loading import load_prompt
from tests.support.provider import INPUT_TOKENS, OUTPUT_TOKENS, Fault
from tests.support.runs import prompt_text, wording

UNKNOWN = "openai/our-deployment"
ASSUMED_A_CALL = (INPUT_TOKENS * 15 + OUTPUT_TOKENS * 75) / 1e6
JOBS = {
    "run": run_job,
    "prune": prune_job,
    "reword": lambda path, prompt, options: reword_job(path, prompt, 0, ["Be short."], options),
    "versions": lambda *job: versions_job(parse("Be long."), *job),
    "models": lambda path, prompt, options: models_job(
        path, prompt, (UNKNOWN, "openai/other"), options
    ),
}


def saved(tmp_path, **settings):
    path = tmp_path / "shop.prompt"
    settings = {"model": UNKNOWN, "max_tokens": 20, **settings}
    path.write_text(prompt_text(["Be brief.", "Be kind."], ["Hi", "Tea?", "Maps?"], **settings))
    return path, load_prompt(path)


@pytest.mark.parametrize("kind", JOBS)
def test_the_cost_cap_holds_at_an_assumed_price(tmp_path, provider, kind):
    provider.answer = wording
    job = JOBS[kind](*saved(tmp_path), RunOptions(max_cost=0.02))
    steps = []
    asyncio.run(job.run(on_step=steps.append))
    assert 0.01 < len(provider.requests) * ASSUMED_A_CALL <= 0.02
    for message in (job.terms, steps[0].incomplete):
        assert "an assumed $15" in message
        assert "--price" in message
    assert (job.estimate.cost, job.estimate.cost_ceiling, steps[0].cost) == (None, None, None)
    assert {each.entry.cost for each in logged_runs()} == {None}


def test_a_given_price_replaces_the_assumed_one(tmp_path, provider):
    job = run_job(*saved(tmp_path), RunOptions(max_cost=0.001, price=(0, 0)))
    run = asyncio.run(job.run())
    assert "assumed" not in job.terms
    assert (run.cost, run.incomplete) == (0, None)


def test_an_assumed_price_gives_no_saving(tmp_path, provider):
    pruning = asyncio.run(prune_job(*saved(tmp_path), RunOptions()).run())
    assert (pruning.usage.cost, pruning.saving.dollars_a_thousand_calls) == (None, None)


def test_a_save_names_the_assumed_price_that_stops_it(tmp_path, provider):
    with pytest.raises(SetupError, match="an assumed"):
        asyncio.run(renew_baselines(*saved(tmp_path, max_tokens=2000), RunOptions()))
    assert provider.requests == []


@pytest.mark.parametrize("counts", [(0, 0), (20, -1000)])
def test_a_server_that_counts_no_tokens_does_not_lift_the_cap(tmp_path, provider, counts):
    usage = dict(zip(("prompt_tokens", "completion_tokens"), counts, strict=True))
    body = {"choices": [{"message": {"content": "Hi."}, "finish_reason": "stop"}], "usage": usage}
    provider.fault_for = lambda _request: Fault(200, body=json.dumps(body))
    options = RunOptions(max_cost=0.01, price=(15, 75))
    run = asyncio.run(run_job(*saved(tmp_path), options).run())
    assert "cap of $0.01" in run.incomplete
    assert 0 < len(provider.requests) * ASSUMED_A_CALL <= 0.01


def test_only_what_runs_on_the_users_hardware_needs_no_consent(tmp_path, provider):
    def job(**settings):
        return run_job(*saved(tmp_path, **settings), RunOptions())

    assert not job(model="ollama/gemma4").estimate.needs_consent
    assert "assumed" in job(model="ollama/gpt-oss:120b-cloud").terms
    embedded = job(model="ollama/gemma4", embeddings="voyage")
    assert embedded.estimate.needs_consent
    assert "go to voyage" in embedded.terms


def test_a_listed_model_without_a_figure_has_no_known_price():
    assert price_of(resolve_model("openai/text-embedding-3-small")) is None
    assert price_of(resolve_model("openrouter/deepseek/deepseek-r1:free")).cost(1000, 1000) == 0
