"""What a run will take, in words, before anything is spent."""

from ablato.present.verdicts import count
from ablato.results import Calls, Estimate, Usage


def describe(estimate: Estimate) -> str:
    """The calls and cost to expect: `about 310 calls, $0.04`."""
    if estimate.ceiling == 0:
        return "no calls: every reply is already stored"
    if estimate.calls == 0:
        return f"mostly stored: {describe_ceiling(estimate)}"
    about = "" if estimate.calls == estimate.ceiling else "about "
    return f"{about}{count(estimate.calls, 'call')}, {_price(estimate, estimate.cost)}"


def describe_ceiling(estimate: Estimate) -> str:
    """What the run cannot pass: `at most 900 calls, $0.12`."""
    if estimate.ceiling == 0:
        return "no calls"
    return f"at most {count(estimate.ceiling, 'call')}, {_price(estimate, estimate.cost_ceiling)}"


def dollars(amount: float) -> str:
    return "under $0.01" if 0 < amount < 0.005 else f"${amount:,.2f}"


def _price(estimate: Estimate, cost: float | None) -> str:
    if estimate.is_free:
        return "free"
    return "price unknown" if cost is None else dollars(cost)


def describe_in_full(estimate: Estimate) -> str:
    """What to expect, and the ceiling where that says more."""
    says_more = estimate.calls > 0 and not estimate.is_free
    return describe(estimate) + f" ({describe_ceiling(estimate)})" * says_more


def describe_caps(estimate: Estimate) -> str:
    """What the caps buy, where they cannot pay for the whole job."""
    if estimate.within_caps is None:
        return ""
    return (
        f"The caps pay for about {estimate.within_caps:,} of these calls, so it will stop early. "
        "A run finds the widest effects first, and any job goes on from where it stopped."
    )


def describe_spending(calls: Calls, spent: float | None) -> str:
    failed = f", {calls.failed:,} failed" if calls.failed else ""
    cost = "price unknown" if spent is None else dollars(spent)
    return f"{count(calls.made, 'call')} made, {calls.cached:,} already stored{failed}; {cost}."


def describe_cancelling(usage: Usage) -> str:
    cost = "at an unknown price" if usage.cost is None else f"for {dollars(usage.cost)}"
    return (
        f"Cancelled after {count(usage.calls.made, 'call')}, {cost}, and any that were under way. "
        "The replies are kept for the next run, and so are the earlier verdicts."
    )
