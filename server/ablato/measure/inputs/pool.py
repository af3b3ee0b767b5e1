"""Many scenarios are a pool, of which all segments share one random sample."""

import hashlib

from ablato.measure import policy
from ablato.prompt import Prompt, Scenario


def is_pool(prompt: Prompt) -> bool:
    return len(prompt.settings.scenarios) > policy.FEW_SCENARIOS


def shared_sample(prompt: Prompt) -> list[Scenario]:
    """Drawn by content, so that it seldom changes as the pool grows. Of a few scenarios, all."""
    scenarios = prompt.settings.scenarios
    if not is_pool(prompt):
        return list(scenarios)
    return sorted(scenarios, key=_lot)[: policy.SHARED_SAMPLE]


def labelled_sample(prompt: Prompt, size: int) -> list[Scenario]:
    labelled = (x for x in prompt.settings.scenarios if x.expected is not None)
    return sorted(labelled, key=_lot)[:size]


def _lot(scenario: Scenario) -> bytes:
    name = scenario.private_name or scenario.name
    text = str(scenario.logged.key) if scenario.logged else name + scenario.latest_input
    return hashlib.sha256(text.encode(errors="replace")).digest()
