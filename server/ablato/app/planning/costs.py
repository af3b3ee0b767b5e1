"""From a number of calls to an estimate in dollars, and the limits that hold a job to it."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path
from statistics import fmean

from ablato.app.planning.counts import ceiling_for
from ablato.app.planning.options import RunOptions
from ablato.app.planning.plan import USUAL_REPLY_TOKENS, Plan
from ablato.chat import Request, estimate_tokens
from ablato.models.cache import reply_key
from ablato.models.calling.budget import Limits, most_a_call_can_cost
from ablato.models.prices import Price, price_for_caps
from ablato.models.provider import ModelName
from ablato.models.traits import (
    cache_minimum,
    claude_version,
    needs_cache_breakpoint,
    thinking_tokens,
)
from ablato.prompt import Prompt
from ablato.results import Estimate
from ablato.store import open_store

_CONTROL_EDIT_MARGIN = 2
"""Controls lengthen a prompt, by at most about its own size."""
_USUALLY_DROPPED = 0.45
_WARM_SHARE = 0.9


def plan_extra_calls(plan: Plan, calls: int, ceiling: int | None = None) -> Plan:
    """For other work on the same prompt and model, with calls of about a baseline's size."""
    plan.model.require_setup()
    return replace(with_budget(plan, calls, ceiling or ceiling_for(calls)), total_calls=calls)


def plan_requests(
    path: Path, prompt: Prompt, model: ModelName, options: RunOptions, requests: Iterable[Request]
) -> Plan:
    """For work whose every request is known beforehand."""
    distinct = list(dict.fromkeys(requests))
    with open_store() as store:
        unasked = [
            request for request in distinct if not store.has_reply(reply_key(model, request))
        ]
    estimate = Estimate(0, 0, None, None, model.is_free)
    if unasked:
        model.require_setup()
        ceiling = min(len(unasked), options.max_calls)
        estimate = _priced(len(unasked), ceiling, model, options, unasked)
    limits = _limits(options, estimate)
    tokens = model.provider.max_tokens
    return Plan(path, prompt, model, options, tokens, limits, estimate, len(distinct))


def combined(estimates: Sequence[Estimate], options: RunOptions) -> Estimate:
    """For steps that follow one another under the same caps."""

    def total(costs: list[float | None], most: float = math.inf) -> float | None:
        return None if None in costs else min(sum(filter(None, costs)), most)

    calls, cost = sum(x.calls for x in estimates), total([x.cost for x in estimates])
    return Estimate(
        calls,
        min(sum(estimate.ceiling for estimate in estimates), options.max_calls),
        cost,
        total([estimate.cost_ceiling for estimate in estimates], options.max_cost),
        all(estimate.is_free for estimate in estimates),
        _within_caps(calls, cost or 0.0, options),
    )


def usual_cost(plan: Plan) -> float | None:
    """Of one call. None where the price is unknown."""
    price = price_for_caps(plan.model, plan.options.price, plan.options.batch)
    return (
        None if price.is_assumed else _usual_cost(price, plan.requests(plan.examples), plan.options)
    )


def with_budget(plan: Plan, calls: int, ceiling: int) -> Plan:
    options, ceiling = plan.options, min(ceiling, plan.options.max_calls)
    usual = plan.requests(plan.examples)
    # An aimed input may be the longest of a pool.
    longest = sorted(plan.prompt.settings.scenarios, key=lambda x: len(x.history))[-1:]
    estimate = _priced(calls, ceiling, plan.model, options, usual, plan.requests(longest))
    if plan.paid_embedder:
        estimate = replace(estimate, is_free=False)
    return replace(plan, limits=_limits(options, estimate), estimate=estimate)


def _limits(options: RunOptions, estimate: Estimate) -> Limits:
    return Limits(
        options.max_calls,
        options.max_cost,
        options.concurrency,
        options.price,
        estimated_calls=estimate.ceiling,
        estimated_cost=estimate.cost_ceiling,
    )


def _priced(
    calls: int,
    ceiling: int,
    model: ModelName,
    options: RunOptions,
    usual: list[Request],
    rare: Sequence[Request] = (),
) -> Estimate:
    price = price_for_caps(model, options.price, options.batch)
    most = max(
        most_a_call_can_cost(price, replace(x, messages=x.messages * _CONTROL_EDIT_MARGIN))
        for x in (*usual, *rare)
    )
    cost = calls * _usual_cost(price, usual, options)
    within = _within_caps(calls, cost, options)
    if price.is_assumed:
        return Estimate(calls, ceiling, None, None, model.is_free, within)
    cost_ceiling = min(ceiling * most, options.max_cost)
    return Estimate(calls, ceiling, cost, cost_ceiling, model.is_free, within)


def _within_caps(calls: int, cost: float, options: RunOptions) -> int | None:
    most = min(options.max_calls, calls * options.max_cost / cost if cost else math.inf)
    return int(most) if most < calls else None


def _usual_cost(price: Price, requests: list[Request], options: RunOptions) -> float:
    """The experiment's variants lack many lines, and most of its calls meet a warm cache."""

    def cost(request: Request) -> float:
        thinking = thinking_tokens(price.model, request.sampling.reasoning)
        tokens, reply = (
            request.estimated_tokens,
            min(request.max_tokens, USUAL_REPLY_TOKENS + thinking),
        )
        if options.method == "classic":
            return price.cost(tokens, reply)
        system = sum(estimate_tokens(x.text) for x in request.messages if x.instructs)
        tokens -= round(_USUALLY_DROPPED * system)
        prefix = tokens - sum(
            estimate_tokens(x.content) for x in request.messages if not x.instructs
        )
        if (
            prefix < cache_minimum(price.model)
            or options.batch
            or _is_unmarked(price.model, request)
        ):
            return price.cost(tokens, reply)
        warm, cold = price.cost(tokens, reply, prefix), price.cost(tokens, reply, 0, prefix)
        return _WARM_SHARE * warm + (1 - _WARM_SHARE) * cold

    return fmean(map(cost, requests))


def _is_unmarked(model: ModelName, request: Request) -> bool:
    """A recorded request is cached only as far as the app asked for that."""
    needs_mark = claude_version(model) or needs_cache_breakpoint(model)
    marks = ("cache_control", "prompt_cache_breakpoint")
    return bool(needs_mark and request.sent and not any(x in request.sent.body for x in marks))
