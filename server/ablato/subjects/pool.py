"""Many scenarios are a pool, which is taken in one random order."""

import hashlib

from ablato.measure import policy
from ablato.prompt import Prompt, Scenario
from ablato.prompt.settings.scenario_lists import FEW_SCENARIOS


def is_pool(prompt: Prompt) -> bool:
    return len(prompt.settings.scenarios) > FEW_SCENARIOS


def shared_sample(prompt: Prompt) -> list[Scenario]:
    """Of a few scenarios, all."""
    scenarios = prompt.settings.scenarios
    if not is_pool(prompt):
        return list(scenarios)
    return [scenarios[at] for at in random_order(prompt)[: policy.SHARED_SAMPLE]]


def random_order(prompt: Prompt) -> list[int]:
    """Drawn by content, so that it changes little as the pool grows."""
    scenarios = prompt.settings.scenarios
    return sorted(range(len(scenarios)), key=lambda at: _sampling_key(scenarios[at]))


def _sampling_key(scenario: Scenario) -> bytes:
    name = scenario.private_name or scenario.name
    text = str(scenario.logged.key) if scenario.logged else name + scenario.latest_input
    return hashlib.sha256(text.encode(errors="replace")).digest()
