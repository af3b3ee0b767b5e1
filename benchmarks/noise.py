"""False effects and missed ones, where a whole prompt shares its noise. The model is simulated.

python -m benchmarks.noise
"""

import asyncio
import random
from concurrent.futures import ProcessPoolExecutor

from benchmarks.measuring import print_means
from benchmarks.scoring import NEEDED
from benchmarks.simulation.phrases import BY_LANGUAGE
from tests.support.runs import measure_text, prompt_text, wording

_SEEDS = range(1000, 1100)
_QUESTIONS = [f"Question about {x}?" for x in "hats boats maps tea keys ink rope salt".split()]  # noqa: SIM905
_HABITS = ("Sure.", "Well then, here it is.", "Yes, right away.", "", "Good question! - Note:")
_CLOSING = "Ticket closed."


def _verdicts(seed: int, rate: float, is_shared: bool) -> list[str]:
    """Without the first line, the closing is lost in `rate` of the replies."""
    lines = random.Random(seed).sample(BY_LANGUAGE["en"].filler, 8)

    def answer(system: str, user: str) -> str:
        dice = random.Random(f"{seed} {system} {'' if is_shared else user}")
        is_astray = dice.random() < 0.02 + rate * (lines[0] not in system)
        closing = "" if is_astray else _CLOSING
        return f"{dice.choice(_HABITS)} {wording(f'{seed} {system}', user)} {closing}".strip()

    text = prompt_text(lines, _QUESTIONS, rules=[{"ends_with": _CLOSING}])
    return [result.verdict for result in asyncio.run(measure_text(text, answer)).segments]


def figures(seed: int) -> dict[str, float]:
    filler = _verdicts(seed, 0, is_shared=True)
    return {
        "All filler, shared noise: runs with a false effect": any(x in NEEDED for x in filler),
        "All filler, shared noise: lines called ignored": filler.count("ignored") / len(filler),
        "One in five called ignored, shared noise": _verdicts(seed, 0.2, True)[0] == "ignored",
        "One in five called ignored, own noise": _verdicts(seed, 0.2, False)[0] == "ignored",
    }


if __name__ == "__main__":
    with ProcessPoolExecutor() as pool:
        print_means(list(pool.map(figures, _SEEDS)))
