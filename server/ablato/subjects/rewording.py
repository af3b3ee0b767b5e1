"""Tries other wordings of one segment in place. The model may propose; only measurement chooses."""

import re
from collections.abc import Sequence
from dataclasses import replace

from ablato.chat import Message, estimate_tokens
from ablato.measure.features.distance import MakeSpace
from ablato.measure.policy import DRAFTED_WORDINGS, Design
from ablato.measure.tasks import together
from ablato.prompt.passages import wording
from ablato.prompt.rewording import fits, reworded, variables_of
from ablato.results import Wording
from ablato.subjects.asking import Asker
from ablato.subjects.drafts import ask_to_write
from ablato.subjects.experiments import compare_versions
from ablato.text.secrets import masked

_ITEM = re.compile(r"(?m)^\W{0,3}\d[.):][^\w{$<%]*\s([^\n]+?)[\s\"”*]*$")
_SHORTER = 0.75
"""Of the tokens. A smaller saving is no reason to touch a line that works."""


async def drafted_wordings(asker: Asker, position: int) -> list[str]:
    text = masked(wording(asker.prompt, position))
    variables = masked(", ".join(variables_of(asker.prompt, position)))
    keeping = f"Keep {variables} exactly as written. " if variables else ""
    task = (
        f"Reword this instruction for an AI assistant in {DRAFTED_WORDINGS} ways, so that it "
        f"is shorter or harder to overlook. Keep its meaning and its language. {keeping}Reply with "
        f"a numbered list, and nothing else.\n\n{text}"
    )
    reply = await ask_to_write(asker, Message("user", task))
    found = [x.strip('"“') for x in _ITEM.findall(reply.text[:5000] if reply else "")]
    found = found[: -1 if reply and reply.truncated else None]
    usable = (x for x in found if x.isprintable() and x != text and len(x) < 3 * len(text) + 100)
    return [x for x in dict.fromkeys(usable) if fits(asker.prompt, position, x)][:DRAFTED_WORDINGS]


async def try_wordings(
    position: int,
    given: Sequence[str],
    may_shorten: bool,
    design: Design,
    asker: Asker,
    make_space: MakeSpace,
) -> tuple[list[Wording], Wording | None]:
    """Each wording's figures, and the best if it is better twice over.

    With `may_shorten`, fewer tokens for the same replies count as better.
    """
    prompt = asker.prompt
    tokens = estimate_tokens(wording(prompt, position))

    async def tried(text: str, series: str) -> Wording:
        new = replace(asker, prompt=reworded(prompt, position, text))
        difference = await compare_versions(asker, new, design, make_space, series)
        return Wording(text, estimate_tokens(text), difference, not given)

    def gain(option: Wording) -> float:
        found = option.difference
        if (
            not found
            or found.worse
            or any(x.kind in ("rule-fails", "wrong") for x in found.changes)
        ):
            return 0.0
        if found.better:
            rise = found.accuracy.after - found.accuracy.before if found.accuracy else 0.0
            return 1 + rise + sum(rule.rise for rule in found.rules if rule.changed)
        is_shorter = may_shorten and found.bound and option.tokens <= _SHORTER * tokens
        return 1 - option.tokens / tokens if is_shorter else 0.0

    texts = given or await drafted_wordings(asker, position)
    options = await together(tried(text, "compare") for text in texts)
    best = max(options, key=gain, default=None)
    if best is None or not gain(best):
        return options, None
    confirmed = await tried(best.text, "confirm")
    return options, confirmed if gain(confirmed) else None
